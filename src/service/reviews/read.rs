//! Reading reviews back: progress, games, annotated PGN, puzzles and reports.

use std::{sync::Arc, time::Duration};

use futures_util::{Stream, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use shakmaty::Color;
use tokio::time::{Instant, timeout_at};
use utoipa::ToSchema;

use super::Source;
use crate::{
    chess::{Side, pgn::PgnGame},
    coach::{
        annotate::annotate,
        puzzle::Puzzle,
        report::{PlayerReport, ReportBuilder, name_key},
        review::Review,
        round_to,
    },
    service::{Code, Error, Result, Service, blocking},
    store::{GameRow, GameState, ReviewRow, timestamp},
};

/// Games held in memory at once while a whole review is read.
const PAGE: i64 = 50;
/// How soon another replica's progress is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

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

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Player {
    pub name: String,
    pub games: usize,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ReviewSummary {
    pub id: String,
    pub status: ReviewStatus,
    pub progress: Progress,
    /// Those with the most games first, up to 200.
    pub players: Vec<Player>,
    #[schema(format = DateTime)]
    pub created_at: String,
    /// `null` if it is kept for ever.
    #[schema(required, format = DateTime)]
    pub expires_at: Option<String>,
}

impl ReviewSummary {
    pub(super) fn new(row: ReviewRow) -> Result<Self> {
        let ReviewRow { done, failed, total, .. } = row;
        let status = match (done + failed == total, done > 0) {
            (true, true) => ReviewStatus::Done,
            (true, false) => ReviewStatus::Failed,
            (false, has_begun) if has_begun || row.running_plies.is_some() => ReviewStatus::Running,
            _ => ReviewStatus::Queued,
        };
        let share =
            (row.finished_plies + row.running_plies.unwrap_or(0)) as f64 / row.total_plies.max(1) as f64;
        let percent = if done + failed == total { 100.0 } else { round_to(100.0 * share, 1).min(99.9) };
        Ok(Self {
            id: row.id,
            status,
            progress: Progress { done, failed, total, percent },
            players: row.players.read()?,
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
    fn new(row: &GameRow) -> Result<Self> {
        Ok(match (row.state(), &row.result) {
            (GameState::Done, Some(body)) => Self::Reviewed(body.read()?),
            (GameState::Failed, Some(body)) => Self::Failed(body.read()?),
            _ => Self::Pending,
        })
    }

    /// The game with its review in it. One that has no review says so, and is not left out.
    pub fn to_pgn(&self, game: Option<PgnGame>) -> String {
        let mut game = game.unwrap_or_default();
        match self {
            Self::Reviewed(review) => game = annotate(game, &review.game),
            Self::Pending => game.main_line.comments.push("Not reviewed yet.".to_owned()),
            Self::Failed(error) => game.main_line.comments.push(format!("Not reviewed: {error}")),
        }
        format!("{game}\n")
    }
}

impl Service {
    pub async fn review(&self, tenant: &str, id: &str) -> Result<ReviewSummary> {
        let could_exist = id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let row = if could_exist { self.store()?.review(tenant, id).await? } else { None };
        ReviewSummary::new(row.ok_or_else(|| {
            Error::new(Code::NotFound, format!("there is no review {}", crate::chess::excerpt(id)))
        })?)
    }

    /// Waits until the review has finished or `has_news` says so, for `patience` at most.
    pub async fn await_review(
        &self,
        tenant: &str,
        id: &str,
        patience: Duration,
        has_news: impl Fn(&ReviewSummary) -> bool,
    ) -> Result<ReviewSummary> {
        let (mut bell, until) = (self.review_bell.subscribe(), Instant::now() + patience);
        loop {
            let summary = self.review(tenant, id).await?;
            if summary.is_finished()
                || has_news(&summary)
                || Instant::now() >= until
                || self.shutdown.is_cancelled()
            {
                return Ok(summary);
            }
            _ = timeout_at(until.min(Instant::now() + POLL_INTERVAL), bell.changed()).await;
        }
    }

    pub async fn reviews(&self, tenant: &str, offset: i64, limit: i64) -> Result<Vec<ReviewSummary>> {
        self.store()?.reviews(tenant, offset, limit).await?.into_iter().map(ReviewSummary::new).collect()
    }

    pub async fn delete_review(&self, review: &ReviewSummary) -> Result<()> {
        Ok(self.store()?.delete_review(&review.id).await?)
    }

    /// Each slot with its index.
    pub async fn games(
        &self,
        review: &ReviewSummary,
        offset: i64,
        limit: i64,
    ) -> Result<Vec<(usize, GameSlot)>> {
        let rows = self.store()?.games(&review.id, offset, limit).await?;
        blocking(move || rows.iter().map(|row| Ok((row.number as usize, GameSlot::new(row)?))).collect())
            .await
    }

    /// `convert` applied to the whole review, a page at a time and off the async threads.
    fn pages<T, F>(
        self: &Arc<Self>,
        review: &ReviewSummary,
        convert: F,
    ) -> impl Stream<Item = Result<Vec<T>>> + use<T, F>
    where
        T: Send + 'static,
        F: Fn(GameRow) -> Result<T> + Clone + Send + 'static,
    {
        let (service, id) = (self.clone(), review.id.clone());
        let offsets = stream::iter((0..review.progress.total).step_by(PAGE as usize).map(Ok));
        offsets.and_then(move |offset| {
            let (service, id, convert) = (service.clone(), id.clone(), convert.clone());
            async move {
                let rows = service.store()?.games(&id, offset, PAGE).await?;
                blocking(move || rows.into_iter().map(convert).collect()).await
            }
        })
    }

    pub fn annotated_pgn(
        self: &Arc<Self>,
        review: &ReviewSummary,
    ) -> impl Stream<Item = Result<String>> + use<> {
        let write = |row: GameRow| {
            let game = row.source.as_ref().map(|body| body.read::<Source>()?.into_game()).transpose()?;
            Ok(GameSlot::new(&row)?.to_pgn(game))
        };
        self.pages(review, write).map_ok(|games| games.concat())
    }

    /// With `player`, only those that this player had to solve.
    pub async fn puzzles(
        self: &Arc<Self>,
        review: &ReviewSummary,
        player: Option<&str>,
    ) -> Result<Vec<Puzzle>> {
        let wanted = player.map(name_key);
        let of_game = move |row: GameRow| {
            let GameSlot::Reviewed(review) = GameSlot::new(&row)? else { return Ok(Vec::new()) };
            let Review { game, mut puzzles } = *review;
            puzzles.retain(|puzzle| {
                wanted.is_none()
                    || game.player(Color::from_white(puzzle.side == Side::White)).map(name_key) == wanted
            });
            Ok(puzzles)
        };
        Ok(self.pages(review, of_game).try_concat().await?.concat())
    }

    pub async fn report(
        self: &Arc<Self>,
        reviews: &[ReviewSummary],
        names: &[String],
    ) -> Result<PlayerReport> {
        let mut builder = ReportBuilder::new(names);
        for review in reviews {
            let mut pages = std::pin::pin!(self.pages(review, |row| GameSlot::new(&row)));
            while let Some(slots) = pages.try_next().await? {
                for slot in slots {
                    if let GameSlot::Reviewed(reviewed) = slot {
                        builder.add(&review.id, &reviewed.game);
                    }
                }
            }
        }
        Ok(builder.finish())
    }
}
