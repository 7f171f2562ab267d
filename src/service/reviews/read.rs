//! Reading reviews back: progress, games, puzzles and reports.

use super::Reviews;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use shakmaty::Color;

use utoipa::ToSchema;

use crate::{
    chess::Warning,
    coach::{
        Language,
        puzzle::Puzzle,
        report::{PlayerReport, ReportBuilder, name_key},
        review::Review,
        round_to,
    },
    service::{Caller, CallerId, Code, Error, JobContext, Result},
    store::{GameRow, GameState, ReviewRow, timestamp},
};

/// Games held in memory at once while a whole review is read.
const PAGE: i64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReviewStatus {
    Queued,
    Running,
    Done,
    /// Every game failed.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Progress {
    /// Games, as are `failed` and `total`.
    pub done: i64,
    pub failed: i64,
    pub total: i64,
    /// By plies.
    pub percent: f64,
}

/// What became of an upload's arrival games in the player's history.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct HistoryCounts {
    pub added: i64,
    /// The history had them, and this review is better.
    pub replaced: i64,
    /// The history had them, with as good a review.
    pub known: i64,
    /// Each has a warning with this code, which says why.
    pub left_out: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Player)]
pub struct NamedPlayer {
    pub name: String,
    pub games: usize,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ReviewSummary {
    pub id: String,
    #[serde(skip)]
    pub(super) reader: CallerId,
    /// The player whose games these are, if they were sent as theirs.
    #[schema(required)]
    pub player: Option<String>,
    pub status: ReviewStatus,
    pub progress: Progress,
    /// `null` without a `player`, and for an upload that an earlier release reviewed.
    #[schema(required)]
    pub history: Option<HistoryCounts>,
    /// Those with the most games first, up to 200.
    pub players: Vec<NamedPlayer>,
    /// About the upload as a whole. Each game has its own too.
    pub warnings: Vec<Warning>,
    #[schema(format = DateTime)]
    pub created_at: String,
    /// `null` if it is kept for ever.
    #[schema(required, format = DateTime)]
    pub expires_at: Option<String>,
}

impl ReviewSummary {
    /// The work of reading it is charged to `caller`, and not to the tenant's keys.
    pub fn read_by(self, caller: &Caller) -> Self {
        Self { reader: caller.into(), ..self }
    }

    pub(super) fn new(row: ReviewRow) -> Result<Self> {
        let ReviewRow { done, failed, total, added, replaced, known, left_out, .. } = row;
        let is_counted = row.player.is_some() && added + replaced + known + left_out >= done;
        let status = match (done + failed == total, done > 0) {
            (true, false) if failed > 0 => ReviewStatus::Failed,
            (true, _) => ReviewStatus::Done,
            (false, has_begun) if has_begun || row.running_plies.is_some() => ReviewStatus::Running,
            _ => ReviewStatus::Queued,
        };
        let share =
            (row.finished_plies + row.running_plies.unwrap_or(0)) as f64 / row.total_plies.max(1) as f64;
        let percent = if done + failed == total { 100.0 } else { round_to(100.0 * share, 1).min(99.9) };
        Ok(Self {
            id: row.id,
            reader: (&row.tenant).into(),
            player: row.player,
            status,
            progress: Progress { done, failed, total, percent },
            history: is_counted.then_some(HistoryCounts { added, replaced, known, left_out }),
            players: row.players.read()?,
            warnings: row.warnings.map(|body| body.read()).transpose()?.unwrap_or_default(),
            created_at: timestamp(row.created_at),
            expires_at: row.expires_at.map(timestamp),
        })
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.status, ReviewStatus::Done | ReviewStatus::Failed)
    }
}

pub enum GameSlot {
    Pending,
    Reviewed(Box<Review>),
    Failed(Error),
}

impl GameSlot {
    pub(super) fn new(row: &GameRow) -> Result<Self> {
        Ok(match (row.state(), &row.result) {
            (GameState::Done, Some(body)) => Self::Reviewed(body.read()?),
            (GameState::Failed, Some(body)) => Self::Failed(body.read()?),
            _ => Self::Pending,
        })
    }
}

/// Whether it has the form of one.
pub fn is_review_id(id: &str) -> bool {
    id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Reviews {
    pub async fn review(&self, tenant: &str, id: &str) -> Result<ReviewSummary> {
        let row = if is_review_id(id) { self.store.review(tenant, id).await? } else { None };
        ReviewSummary::new(row.ok_or_else(|| {
            Error::new(Code::NotFound, format!("there is no review {}", crate::chess::excerpt(id)))
        })?)
    }

    /// Waits until the review has finished or `has_news` says so, for `wait` at most.
    pub async fn await_review(
        &self,
        tenant: &str,
        id: &str,
        wait: Duration,
        has_news: impl Fn(&ReviewSummary) -> bool,
    ) -> Result<ReviewSummary> {
        let is_ready = |summary: &ReviewSummary| summary.is_finished() || has_news(summary);
        self.jobs.poll_until(wait, || self.review(tenant, id), is_ready).await
    }

    /// Newest first. With `player`, only that player's.
    pub async fn reviews(
        &self,
        tenant: &str,
        player: Option<&str>,
        offset: i64,
        limit: i64,
    ) -> Result<Vec<ReviewSummary>> {
        self.store.reviews(tenant, player, offset, limit).await?.into_iter().map(ReviewSummary::new).collect()
    }

    pub async fn delete_review(&self, review: &ReviewSummary) -> Result<()> {
        Ok(self.store.delete_review(&review.id).await?)
    }

    /// One page of games, each made into what `convert` makes of its index and its slot.
    pub async fn games<T: Send + 'static>(
        &self,
        review: &ReviewSummary,
        offset: i64,
        limit: i64,
        convert: impl Fn(usize, GameSlot) -> Result<T> + Send + 'static,
    ) -> Result<Vec<T>> {
        let rows = self.store.games(&review.id, offset, limit, false).await?;
        let convert_all = move |context: &JobContext| {
            let convert = |row: &GameRow| {
                context.checkpoint()?;
                convert(row.number as usize, GameSlot::new(row)?)
            };
            rows.iter().map(convert).collect()
        };
        self.pool.run_accepted(review.reader.clone(), convert_all).await
    }

    /// Rows that the review must have. If it has none, it was erased while it was being read.
    pub(super) async fn rows_from(
        &self,
        review: &ReviewSummary,
        offset: i64,
        limit: i64,
        with_sources: bool,
    ) -> Result<Vec<GameRow>> {
        let rows = self.store.games(&review.id, offset, limit, with_sources).await?;
        if rows.is_empty() {
            return Err(Error::new(
                Code::NotFound,
                format!("review {} was erased while it was being read", review.id),
            ));
        }
        Ok(rows)
    }

    /// Adds each reviewed game to `state`, a page at a time and on the pool.
    async fn fold_reviewed<S: Send + 'static>(
        &self,
        review: &ReviewSummary,
        mut state: S,
        add: impl Fn(&mut S, Review) + Clone + Send + 'static,
    ) -> Result<S> {
        for offset in (0..review.progress.total).step_by(PAGE as usize) {
            let (rows, add) = (self.rows_from(review, offset, PAGE, false).await?, add.clone());
            let add_page = move |context: &JobContext| {
                for row in rows {
                    context.checkpoint()?;
                    if let GameSlot::Reviewed(reviewed) = GameSlot::new(&row)? {
                        add(&mut state, *reviewed);
                    }
                }
                Ok(state)
            };
            state = self.pool.run_accepted(review.reader.clone(), add_page).await?;
        }
        Ok(state)
    }

    /// With `player`, only those that this player had to solve.
    pub async fn puzzles(&self, review: &ReviewSummary, player: Option<&str>) -> Result<Vec<Puzzle>> {
        let wanted = player.map(name_key);
        let add = move |found: &mut Vec<Puzzle>, Review { game, puzzles, .. }| {
            found.extend(puzzles.into_iter().filter(|puzzle| {
                wanted.is_none() || game.player(Color::from(puzzle.side)).map(name_key) == wanted
            }));
        };
        self.fold_reviewed(review, Vec::new(), add).await
    }

    pub async fn report(
        &self,
        reviews: &[ReviewSummary],
        names: &[String],
        language: Language,
    ) -> Result<PlayerReport> {
        let mut builder = ReportBuilder::new(names).in_language(language);
        for review in reviews {
            let id = review.id.clone();
            let add = move |builder: &mut ReportBuilder, mut reviewed: Review| {
                reviewed.game.diagnose();
                builder.add(&id, &reviewed.game);
            };
            builder = self.fold_reviewed(review, builder, add).await?;
        }
        Ok(builder.finish())
    }
}
