//! Analysis of one position: from the cache where it can be, from the pool where not.

use std::{collections::HashSet, sync::Arc, time::Duration};

use futures_util::{FutureExt, future::BoxFuture};
use serde::Serialize;
use serde_json::json;
use shakmaty::{EnPassantMode, Move, Position, fen::Epd};
use tokio::sync::mpsc::UnboundedSender;
use utoipa::ToSchema;

use super::{
    Analysis,
    cache::{Entry, SearchKey},
};
use crate::{
    chess::{Game, Line, MoveText, Score, Status, Warning, fen, notation, pgn::ShouldStop, wdl::Wdl},
    digest::content_key,
    engines::{DEFAULT_MODEL, Provenance, Registry, Searcher},
    search::{self, Monitor, Report, StopReason, Tablebases, Task},
    service::{
        Caller, Limits, Result, bounded,
        effort::Effort,
        pool::JobContext,
        position::{HasPosition, Resolved, position_request, read_move, text_bytes},
    },
};

/// Several times the most moves that a position has.
const MAX_SEARCH_MOVES: u64 = 1_024;

position_request!(searching AnalyzeRequest {
    /// How many of the best moves get a line; 1 by default.
    #[schema(minimum = 1)]
    pub multipv: Option<u64>,
    /// Consider only these moves.
    pub search_moves: Option<Vec<String>>,
    /// `nnue` by default.
    pub model: Option<String>,
    /// Capped by the workers that are idle.
    #[schema(minimum = 1)]
    pub threads: Option<u64>,
    /// `false` neither reads nor writes the cache.
    pub cache: Option<bool>,
});

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Analysis)]
pub struct AnalysisResult {
    pub fen: String,
    pub chess960: bool,
    pub model: &'static str,
    pub engine: Provenance,
    #[serde(flatten)]
    pub status: Status,
    /// `null` when the game is over.
    #[schema(required)]
    pub best_move: Option<MoveText>,
    #[schema(required)]
    pub score: Option<Score>,
    /// White's chances at that score, in thousandths; `null` where the model gives no score.
    #[schema(required)]
    pub wdl: Option<Wdl>,
    /// Best first.
    pub lines: Vec<Line>,
    pub depth: u32,
    pub nodes: u64,
    /// The time that the search took, also when it is served from the cache.
    pub time_ms: u64,
    pub stopped_by: StopReason,
    /// Load or the maximum time cut the search short of every limit that was asked for.
    pub degraded: bool,
    pub cached: bool,
    /// Endgame tables had a part in the result.
    pub tablebase: bool,
    pub warnings: Vec<Warning>,
}

/// The lines at one finished depth.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Deepening)]
pub struct DepthResult {
    pub depth: u32,
    pub nodes: u64,
    pub lines: Vec<Line>,
}

/// A checked request.
pub struct Question {
    pub game: Game,
    warnings: Vec<Warning>,
    effort: Effort,
    lines: usize,
    root_moves: Vec<Move>,
    threads: usize,
    use_cache: bool,
    model: &'static str,
    engine: Provenance,
    searcher: Arc<dyn Searcher>,
}

impl Question {
    pub fn movetime(&self) -> Duration {
        Duration::from_millis(self.effort.movetime_ms.unwrap_or(0))
    }

    pub fn new(
        request: &AnalyzeRequest,
        registry: &Registry,
        limits: &Limits,
        should_stop: ShouldStop,
    ) -> Result<Arc<Self>> {
        let Resolved { game, warnings } = request.position_fields().resolve(limits, should_stop)?;
        let (model, searcher) = registry.searcher(request.model.as_deref().unwrap_or(DEFAULT_MODEL))?;
        let named = request.search_moves.iter().flatten().enumerate();
        let named = named
            .map(|(index, text)| read_move(game.position(), text, &format!("search_moves[{index}]")))
            .collect::<Result<HashSet<_>>>()?;
        let legal = game.position().legal_moves();
        let root_moves: Vec<Move> = legal.iter().copied().filter(|m| named.contains(m)).collect();
        let choices = if root_moves.is_empty() { legal.len() } else { root_moves.len() };
        let lines = bounded("multipv", request.multipv, 1, limits.max_multipv)?.unwrap_or(1) as usize;
        let threads = bounded("threads", request.threads, 1, u64::MAX)?.unwrap_or(1);
        Ok(Arc::new(Self {
            effort: request.effort(limits)?,
            lines: lines.min(choices),
            threads: threads.min(limits.workers as u64) as usize,
            use_cache: request.cache.unwrap_or(true),
            model: model.name,
            engine: registry.provenance(&[model]),
            game,
            warnings,
            root_moves,
            searcher,
        }))
    }

    fn task<'a>(&'a self, tablebases: Option<&'a Tablebases>) -> Task<'a> {
        let limits = search::Limits {
            depth: self.effort.depth,
            nodes: self.effort.nodes,
            ..search::Limits::default()
        };
        Task { lines: self.lines, root_moves: &self.root_moves, tablebases, ..Task::new(&self.game, limits) }
    }

    /// Names all that can change the answer, other than the effort and the number of lines.
    fn cache_key(&self, owner: Option<&str>, tablebases: Option<&Tablebases>) -> String {
        let (position, past) = (self.game.position(), self.task(tablebases).past());
        let root_moves: Vec<_> = self.root_moves.iter().map(|&m| notation::uci(position, m)).collect();
        let (epd, chess960) = (Epd::from_position(position, EnPassantMode::Legal), self.game.is_chess960());
        let Provenance { version, fingerprint } = &self.engine;
        content_key(&json!({
            "owner": owner,
            "position": epd.to_string(),
            "chess960": chess960,
            "clock": past.clock,
            "repeated": past.repeated,
            "root_moves": root_moves,
            "engine": [version, fingerprint],
        }))
    }

    fn lines_of(&self, report: &Report) -> Vec<Line> {
        let position = self.game.position();
        report
            .lines
            .iter()
            .map(|line| {
                Line::new(
                    position,
                    &line.moves,
                    line.known_score().map(|score| score.for_side(position.turn())),
                )
            })
            .collect()
    }

    fn answer(&self, entry: &Entry, cached: bool) -> AnalysisResult {
        let (status, met) = (self.game.status(), entry.meets(self.effort));
        let best = entry.lines.first();
        AnalysisResult {
            fen: fen::write(self.game.position()),
            chess960: self.game.is_chess960(),
            model: self.model,
            engine: self.engine.clone(),
            status,
            best_move: best.and_then(Line::first_move),
            score: status.outcome.map_or(best.and_then(|line| line.score), |outcome| outcome.score()),
            wdl: Wdl::of_game(status, best.and_then(|line| line.score), self.game.position().board()),
            lines: entry.lines.iter().take(self.lines).cloned().collect(),
            depth: entry.depth,
            nodes: entry.nodes,
            time_ms: entry.search_ms.round() as u64,
            stopped_by: met.filter(|_| cached).unwrap_or(entry.stopped_by),
            degraded: met.is_none(),
            cached,
            tablebase: entry.tablebase,
            warnings: self.warnings.clone(),
        }
    }
}

/// Passes each finished depth on to a stream.
struct Broadcast<'a> {
    context: &'a JobContext<'a>,
    question: &'a Question,
    listener: Option<UnboundedSender<DepthResult>>,
}

impl Monitor for Broadcast<'_> {
    fn should_stop(&self, thread: usize) -> bool {
        self.context.should_stop(thread)
    }

    fn search_finished(&self, nodes: u64) {
        self.context.search_finished(nodes);
    }

    fn depth_finished(&self, report: &Report) {
        if let Some(listener) = &self.listener {
            _ = listener.send(DepthResult {
                depth: report.depth,
                nodes: report.nodes,
                lines: self.question.lines_of(report),
            });
        }
    }
}

impl Analysis {
    /// Checks a request. A long one is read on the pool.
    pub async fn question(&self, caller: &Caller, request: &AnalyzeRequest) -> Result<Arc<Question>> {
        self.load_model(caller, request.model.as_deref().unwrap_or(DEFAULT_MODEL)).await?;
        let search_moves = request.search_moves.as_deref().unwrap_or_default();
        bounded("the length of search_moves", Some(search_moves.len() as u64), 0, MAX_SEARCH_MOVES)?;
        let bytes = request.position_fields().text_bytes(&self.limits)? + text_bytes(search_moves);
        let (request, registry, limits) =
            (request.clone(), self.registry.clone(), self.limits.for_caller(caller));
        self.pool
            .read_text(caller, bytes, move |should_stop| {
                Question::new(&request, &registry, &limits, should_stop)
            })
            .await
    }

    pub async fn analyze(&self, caller: &Caller, request: &AnalyzeRequest) -> Result<AnalysisResult> {
        self.answer(caller, self.question(caller, request).await?).await
    }

    pub async fn answer(&self, caller: &Caller, question: Arc<Question>) -> Result<AnalysisResult> {
        let key = self.key_of(caller, &question);
        if let Some(known) = self.known_answer(&question, key.as_deref()).await {
            return Ok(known);
        }
        let start = || self.start_search(caller, question.clone(), key.clone(), None);
        let entry = match &key {
            Some(key) => {
                let Question { effort, lines, threads, .. } = *question;
                let search = SearchKey { key: key.clone(), effort, lines, threads };
                let starts_now = self.pool.has_thread_for(&effort.spec(caller, &self.limits));
                self.cache.coalesce(search, caller.into(), starts_now, start).await
            }
            None => start()?.await,
        };
        Ok(question.answer(&*entry?, false))
    }

    /// Starts an analysis that tells `listener` of each depth. Refusals come first, and the answer from the future.
    pub async fn answer_streaming(
        &self,
        caller: &Caller,
        question: Arc<Question>,
        listener: UnboundedSender<DepthResult>,
    ) -> Result<BoxFuture<'static, Result<AnalysisResult>>> {
        let key = self.key_of(caller, &question);
        if let Some(known) = self.known_answer(&question, key.as_deref()).await {
            _ = listener.send(DepthResult {
                depth: known.depth,
                nodes: known.nodes,
                lines: known.lines.clone(),
            });
            return Ok(std::future::ready(Ok(known)).boxed());
        }
        let search = self.start_search(caller, question.clone(), key, Some(listener))?;
        Ok(async move { Ok(question.answer(&*search.await?, false)) }.boxed())
    }

    fn key_of(&self, caller: &Caller, question: &Question) -> Option<String> {
        let owner = self.limits.cache_owner(&caller.tenant);
        question.use_cache.then(|| question.cache_key(owner, self.registry.tablebases.as_ref()))
    }

    async fn known_answer(&self, question: &Question, key: Option<&str>) -> Option<AnalysisResult> {
        if question.game.status().outcome.is_some() {
            let nothing = Entry {
                lines: Vec::new(),
                depth: 0,
                nodes: 0,
                search_ms: 0.0,
                stopped_by: StopReason::Exhausted,
                tablebase: false,
                chances: None,
            };
            return Some(question.answer(&nothing, false));
        }
        let entry = self.cache.find(key?, question.lines, question.effort).await;
        metrics::counter!("kibitz_cache_lookups_total", "result" => if entry.is_some() { "hit" } else { "miss" }).increment(1);
        Some(question.answer(&*entry?, true))
    }

    fn start_search(
        &self,
        caller: &Caller,
        question: Arc<Question>,
        key: Option<String>,
        listener: Option<UnboundedSender<DepthResult>>,
    ) -> Result<BoxFuture<'static, Result<Arc<Entry>>>> {
        let (registry, cache, effort) = (self.registry.clone(), self.cache.clone(), question.effort);
        let search = self.pool.submit(effort.spec(caller, &self.limits), move |context, memory| {
            memory.reset(effort.table_bytes(context));
            let task = Task {
                threads: question.threads.min(1 + context.idle_cores()),
                ..question.task(registry.tablebases.as_ref())
            };
            let report = question.searcher.search(
                &task,
                memory,
                &Broadcast { context, question: &question, listener },
            );
            let entry = Arc::new(Entry {
                lines: question.lines_of(&report),
                depth: report.depth,
                nodes: report.nodes,
                search_ms: context.time_on_core().as_secs_f64() * 1_000.0,
                stopped_by: report.stopped_by.unwrap_or(StopReason::Movetime),
                tablebase: report.used_tablebases,
                chances: None,
            });
            let is_reusable = entry.meets(effort).is_some() && !context.has_small_table();
            (entry, is_reusable)
        })?;
        let due = effort.due(caller, &self.limits);
        let stored = async move {
            let (entry, is_reusable) = search.await?;
            if let Some(key) = key.filter(|_| is_reusable) {
                cache.put(key, entry.clone(), due.into()).await;
            }
            Ok(entry)
        };
        Ok(stored.boxed())
    }
}
