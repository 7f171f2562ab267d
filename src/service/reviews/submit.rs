//! Accepting an upload.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::{Player, ReviewSummary, Settings, Source};
use crate::{
    chess::{
        excerpt,
        pgn::{Fault, PgnError, PgnGame, Reader},
    },
    coach::report::name_key,
    nets::weights::fingerprint,
    service::{Code, Error, Limits, Result, Service, blocking},
    store::{Body, NewGame, NewReview, ReviewRow, now_ms},
};

const MAX_PLAYERS: usize = 200;
const DAY_MS: f64 = 86_400_000.0;

/// Applies `keep` to each game that reads. Fails if there are too many games, or if none reads.
pub fn read_games<T>(
    text: &str,
    limits: &Limits,
    mut keep: impl FnMut(PgnGame) -> T,
) -> Result<Vec<Result<T>>> {
    if Reader::new(text, limits.pgn()).count_up_to(limits.max_games.saturating_add(1)) > limits.max_games {
        return Err(Error::new(
            Code::TooManyGames,
            format!("an upload may hold at most {} games; split the file", limits.max_games),
        ));
    }
    let games: Vec<Result<T>> = Reader::new(text, limits.pgn()).map(|game| Ok(keep(game?))).collect();
    match games.first() {
        None => Err(PgnError::from(Fault::NoGame).into()),
        Some(Err(first)) if games.iter().all(Result::is_err) => Err(first.clone()),
        _ => Ok(games),
    }
}

impl Service {
    /// Returns once the review is safely stored.
    pub async fn submit_review(
        &self,
        tenant: &str,
        text: String,
        settings: Settings,
        idempotency_key: Option<&[u8]>,
    ) -> Result<ReviewSummary> {
        let (store, limits) = (self.store()?, self.limits.clone());
        let (owner, key) = (tenant.to_owned(), idempotency_key.map(fingerprint));
        let review = blocking(move || prepare(owner, &text, settings, key, &limits)).await?;
        if let Some(earlier) = self.earlier_attempt(&review).await? {
            return Ok(earlier);
        }
        let (everyones, tenants) = store.backlog(tenant).await?;
        let (new, most) =
            (review.games.iter().filter(|game| game.content.is_ok()).count(), self.limits.max_queued_games);
        let tenants_most = self.limits.tenant_part_of(most);
        if everyones as usize + new > most || tenants as usize + new > tenants_most {
            let detail = format!(
                "{new} more games do not fit in the review queue, which holds {most}, and {tenants_most} for one tenant"
            );
            return Err(Error::new(Code::QueueFull, detail));
        }
        if !store.create_review(&review).await? {
            let conflict = || {
                Error::new(
                    Code::IdempotencyConflict,
                    "another request with this Idempotency-Key is under way",
                )
            };
            return self.earlier_attempt(&review).await?.ok_or_else(conflict);
        }
        self.review_bell.send_replace(());
        self.review(tenant, &review.id).await
    }

    async fn earlier_attempt(&self, review: &NewReview) -> Result<Option<ReviewSummary>> {
        let Some(key) = &review.idempotency_key else { return Ok(None) };
        let check = |earlier: ReviewRow| {
            if earlier.request_hash != review.request_hash {
                return Err(Error::new(
                    Code::IdempotencyConflict,
                    "this Idempotency-Key was used for a different request",
                ));
            }
            ReviewSummary::new(earlier)
        };
        self.store()?.review_by_key(&review.tenant, key).await?.map(check).transpose()
    }
}

fn prepare(
    tenant: String,
    text: &str,
    settings: Settings,
    idempotency_key: Option<String>,
    limits: &Limits,
) -> Result<NewReview> {
    let mut players: IndexMap<String, Player> = IndexMap::new();
    let read = read_games(text, limits, |game| {
        for name in ["White", "Black"]
            .into_iter()
            .filter_map(|tag| game.tag(tag))
            .filter(|name| !matches!(name.trim(), "" | "?"))
        {
            players
                .entry(name_key(name))
                .or_insert_with(|| Player { name: excerpt(name), games: 0 })
                .games += 1;
        }
        (game.main_line.nodes.len() as i64, Body::new(&Source::new(game)))
    })?;
    let game = |(number, read): (i64, Result<(i64, Body)>)| match read {
        Ok((plies, source)) => NewGame { number, plies, content: Ok(source) },
        Err(error) => NewGame { number, plies: 0, content: Err(Body::new(&error)) },
    };
    let mut players: Vec<Player> = players.into_values().collect();
    players.sort_by_key(|player| Reverse(player.games));
    players.truncate(MAX_PLAYERS);
    Ok(NewReview {
        id: format!("{:032x}", rand::random::<u128>()),
        tenant,
        expires_at: (limits.retention_days > 0.0).then(|| now_ms() + (limits.retention_days * DAY_MS) as i64),
        idempotency_key,
        request_hash: fingerprint(text.as_bytes())
            + &fingerprint(&serde_json::to_vec(&settings).map_err(Error::internal)?),
        settings: Body::new(&settings),
        players: Body::new(&players),
        games: (1..).zip(read).map(game).collect(),
    })
}
