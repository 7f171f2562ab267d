//! The games of a review.

use super::{Body, QUERY_TIMEOUT, Result, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameState {
    Queued,
    Done,
    Failed,
}

impl GameState {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }
}

pub struct NewGame {
    pub number: i64,
    pub plies: i64,
    pub source: Body,
    /// Why it could not be read.
    pub error: Option<Body>,
}

impl NewGame {
    pub(super) fn state(&self) -> GameState {
        if self.error.is_none() { GameState::Queued } else { GameState::Failed }
    }
}

#[derive(sqlx::FromRow)]
pub struct GameRow {
    pub number: i64,
    state: String,
    pub source: Option<Body>,
    pub result: Option<Body>,
}

impl GameRow {
    /// A game that is being worked on counts as queued.
    pub fn state(&self) -> GameState {
        [GameState::Done, GameState::Failed]
            .into_iter()
            .find(|state| state.name() == self.state)
            .unwrap_or(GameState::Queued)
    }
}

impl Store {
    /// In upload order, after the first `offset`. Sources can be large, and come only if asked for.
    pub async fn games(
        &self,
        review: &str,
        offset: i64,
        limit: i64,
        with_sources: bool,
    ) -> Result<Vec<GameRow>> {
        let select = "SELECT number, state, CASE WHEN $4 THEN source END AS source, result FROM review_games
            WHERE review_id = $1 AND number > $2 ORDER BY number LIMIT $3";
        let work = async {
            Ok(on_pool!(self, |pool| {
                let query = sqlx::query_as(select).bind(review).bind(offset).bind(limit);
                query.bind(with_sources).fetch_all(pool).await?
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// An earlier result of the same work.
    pub async fn result_of(&self, work_key: &str) -> Result<Option<Body>> {
        let select = "SELECT result FROM review_games WHERE work_key = $1 LIMIT 1";
        self.with_timeout(QUERY_TIMEOUT, async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar(select).bind(work_key).fetch_optional(pool).await)?)
        })
        .await
    }
}
