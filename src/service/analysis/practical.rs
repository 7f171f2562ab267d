//! Practical chances in one position, through the pool and the cache like an analysis.

use std::sync::Arc;

use futures_util::FutureExt;
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use super::{
    Analysis,
    cache::{Entry, SearchKey},
};
use crate::{
    chess::{Game, Status, Warning, fen, notation, pgn::Speed, rating::RatingScale},
    coach::{
        self, Budget,
        practical::{self, ALLOWANCE, Chances, DEFAULT_NODES, Mover},
        rating,
    },
    digest::content_key,
    engines::{Provenance, human::Timing},
    search::{Memory, StopReason},
    service::{
        Caller, CoachModels, JobContext, Result,
        effort::Effort,
        position::{Resolved, position_request},
    },
};

position_request!(searching PracticalRequest {
    /// The mover's; 1500 on Lichess's rapid scale by default.
    pub rating: Option<i64>,
    /// The mover's by default.
    pub opponent_rating: Option<i64>,
    /// The scale of both; `lichess_rapid` by default.
    pub rating_scale: Option<RatingScale>,
    /// Of the game; `rapid` by default.
    pub speed: Option<Speed>,
    /// The mover's time left. It counts below a minute.
    pub clock_ms: Option<u64>,
    /// `false` neither reads nor writes the cache.
    pub cache: Option<bool>,
});

#[derive(Serialize, ToSchema)]
pub struct PracticalChances {
    pub fen: String,
    #[serde(flatten)]
    pub status: Status,
    /// As it was understood, on Lichess's rapid scale.
    pub rating: u16,
    pub opponent_rating: u16,
    #[serde(flatten)]
    pub chances: Chances,
    /// Whether load left the answer less work than was asked for.
    pub degraded: bool,
    pub cached: bool,
    pub engine: Provenance,
    pub warnings: Vec<Warning>,
}

impl Analysis {
    pub async fn practical(&self, caller: &Caller, request: &PracticalRequest) -> Result<PracticalChances> {
        let Resolved { game, mut warnings } = self.resolve(caller, request).await?;
        let limits = self.limits.for_caller(caller);
        let effort = match (request.movetime_ms, request.depth, request.nodes) {
            (None, None, None) => {
                Effort::new(None, None, Some(DEFAULT_NODES.min(limits.max_nodes)), &limits)?
            }
            _ => request.effort(&limits)?,
        };
        let [rating, opponent_rating] = [request.rating, request.opponent_rating].map(|asked| {
            asked.map(|asked| rating::on_model_scale(asked, request.rating_scale, &mut warnings))
        });
        let (rating, timing) =
            (rating.unwrap_or(rating::DEFAULT), Timing { speed: request.speed, clock_ms: request.clock_ms });
        let mover = Mover { rating, opponent_rating: opponent_rating.unwrap_or(rating), timing };
        let (models, status) = (CoachModels::new(&self.registry)?, game.status());
        let answer = PracticalChances {
            fen: fen::write(game.position()),
            status,
            rating,
            opponent_rating: mover.opponent_rating,
            chances: Chances::default(),
            degraded: false,
            cached: false,
            engine: models.engine.clone(),
            warnings,
        };
        if status.outcome.is_some() {
            return Ok(answer);
        }
        let key = cache_key(&game, mover, &models.engine, limits.cache_owner(&caller.tenant));
        let use_cache = request.cache != Some(false);
        let known = if use_cache { self.cache.find(&key, 0, effort).await } else { None };
        let (cached, spec) = (known.is_some(), effort.spec(caller, &self.limits));
        let starts_now = self.pool.has_thread_for(&spec);
        let (cache, stored_key, due) = (self.cache.clone(), key.clone(), effort.due(caller, &self.limits));
        let start = || {
            let work = self.pool.submit(spec, move |context, memory| {
                assess(&game, mover, &models, effort, context, memory)
            })?;
            let store = async move {
                let entry = Arc::new(work.await??);
                if use_cache && entry.meets(effort).is_some() {
                    cache.put(stored_key, entry.clone(), due.into()).await;
                }
                Ok(entry)
            };
            Ok(store.boxed())
        };
        let entry = match known {
            Some(entry) => entry,
            None if use_cache => {
                self.cache
                    .coalesce(
                        SearchKey { key, effort, lines: 0, threads: 1 },
                        caller.into(),
                        starts_now,
                        start,
                    )
                    .await?
            }
            None => start()?.await?,
        };
        Ok(PracticalChances {
            chances: entry.chances.clone().unwrap_or_default(),
            degraded: entry.meets(effort).is_none(),
            cached,
            ..answer
        })
    }
}

/// People's choices depend on the moves that led here, so those are part of the key.
fn cache_key(game: &Game, mover: Mover, engine: &Provenance, owner: Option<&str>) -> String {
    content_key(&json!({
        "owner": owner,
        "practical": [mover.rating, mover.opponent_rating],
        "timing": [mover.timing.speed, mover.timing.clock_ms],
        "start": fen::write(game.start()),
        "chess960": game.is_chess960(),
        "moves": Vec::from_iter(game.moves().iter().map(|&m| notation::uci(game.start(), m))),
        "versions": [engine.version, engine.fingerprint, coach::VERSION],
    }))
}

/// The entry records the limits that were asked for, or none if load cut the work short.
fn assess(
    game: &Game,
    mover: Mover,
    models: &CoachModels,
    effort: Effort,
    context: &JobContext,
    memory: &mut Memory,
) -> Result<Entry> {
    memory.reset(effort.table_bytes(context));
    let budget = Budget {
        // A part of the time stays free for the networks, which the budget does not count.
        time: effort.movetime_ms.and(context.expected_time()).map(|time| time.div_f64(1.2 * ALLOWANCE)),
        nodes: effort.nodes.map(|nodes| (nodes / ALLOWANCE as u64).max(1)),
        depth: effort.depth,
    };
    let analyst = &mut models.analyst(memory, context, budget);
    let chances = analyst.within(ALLOWANCE, |analyst| practical::chances(game, mover, analyst))?;
    let is_whole = !analyst.is_degraded() && !context.was_starved();
    // Of several limits, only the first to be reached was met, and that is not known.
    let limits = [effort.movetime_ms, effort.nodes, effort.depth.map(u64::from)];
    let first = limits.iter().position(Option::is_some).filter(|_| is_whole);
    let [time, nodes, depth] =
        std::array::from_fn(|index| limits[index].filter(|_| first == Some(index)).unwrap_or(0));
    Ok(Entry {
        lines: Vec::new(),
        depth: depth as u32,
        nodes,
        search_ms: time as f64,
        stopped_by: StopReason::Nodes,
        tablebase: false,
        chances: Some(chances),
    })
}
