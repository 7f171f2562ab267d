//! What became of each game that was uploaded for a player.

use strum::IntoStaticStr;

use super::Transaction;
use crate::store::{Body, QUERY_TIMEOUT, Result, Store, now_ms};

/// Each is also the name of its count in `reviews`.
#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum HistoryOutcome {
    Added,
    Replaced,
    Known,
    LeftOut,
}

/// A game of a review.
pub struct UploadedGame<'a> {
    pub review: &'a str,
    pub number: i64,
    /// The engine that reviewed it.
    pub engine: &'a str,
    /// For a finished game: what replaces its stored result if it joins the history.
    pub result: Option<&'a Body>,
}

#[derive(sqlx::FromRow)]
pub(super) struct UploadState {
    history: Option<String>,
    pub is_withdrawn: bool,
}

impl UploadState {
    pub fn has_joined(&self) -> bool {
        self.history.as_deref().is_some_and(|outcome| outcome != <&str>::from(HistoryOutcome::LeftOut))
    }
}

/// A game of an upload that is not known to be in the history.
#[derive(sqlx::FromRow)]
pub struct UnjoinedGame {
    pub number: i64,
    /// False until its job has decided, and for the games of earlier releases.
    pub is_left_out: bool,
    pub engine: Option<String>,
    pub source: Body,
    /// `None` until it is finished.
    pub result: Option<Body>,
}

/// The uploads of a player that hold games which have not joined their history.
macro_rules! incomplete_uploads {
    () => {
        " FROM reviews r JOIN players p ON p.tenant = r.tenant AND p.id = r.player WHERE p.key = $1
            AND NOT r.is_withdrawn AND r.added + r.replaced + r.known + r.failed < r.total"
    };
}

impl Transaction {
    /// `None` if the review has been erased.
    pub(super) async fn upload_state(&mut self, game: &UploadedGame<'_>) -> Result<Option<UploadState>> {
        let select =
            "SELECT g.history, r.is_withdrawn FROM review_games g JOIN reviews r ON r.id = g.review_id
            WHERE g.review_id = $1 AND g.number = $2";
        let mut found: Vec<_> = fetch!(self, select, game.review, game.number);
        Ok(found.pop())
    }

    /// `before` has not joined. The game's row goes first, in the order in which finishing it takes its locks.
    pub(super) async fn count_outcome(
        &mut self,
        game: &UploadedGame<'_>,
        before: &UploadState,
        outcome: HistoryOutcome,
    ) -> Result<()> {
        let mark = "UPDATE review_games SET history = $3, engine = $4, result = COALESCE($5, result)
            WHERE review_id = $1 AND number = $2";
        let count = "UPDATE reviews SET added = added + $2, replaced = replaced + $3, known = known + $4,
            left_out = left_out + $5 WHERE id = $1";
        let result = game.result.filter(|_| outcome != HistoryOutcome::LeftOut);
        execute!(self, mark, game.review, game.number, <&str>::from(outcome), game.engine, result);
        let [added, replaced, known, left_out] =
            [HistoryOutcome::Added, HistoryOutcome::Replaced, HistoryOutcome::Known, HistoryOutcome::LeftOut]
                .map(|counted| i64::from(counted == outcome));
        execute!(
            self,
            count,
            game.review,
            added,
            replaced,
            known,
            left_out - i64::from(before.history.is_some())
        );
        Ok(())
    }

    pub(super) async fn has_incomplete_uploads(&mut self, player: i64) -> Result<bool> {
        let found: Vec<(String,)> =
            fetch!(self, concat!("SELECT r.id", incomplete_uploads!(), " LIMIT 1"), player);
        Ok(!found.is_empty())
    }
}

impl Store {
    /// The ids of the player's uploads, oldest first.
    pub async fn uploads(&self, player: i64) -> Result<Vec<String>> {
        let select = "SELECT r.id FROM reviews r JOIN players p ON p.tenant = r.tenant AND p.id = r.player
            WHERE p.key = $1 ORDER BY r.created_at, r.id";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar(select).bind(player).fetch_all(pool).await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The ids of the kept uploads that hold games which have not joined the history, oldest first.
    pub async fn incomplete_uploads(&self, player: i64) -> Result<Vec<String>> {
        let select = concat!(
            "SELECT r.id",
            incomplete_uploads!(),
            " AND (r.expires_at IS NULL OR r.expires_at > $2) ORDER BY r.created_at, r.id"
        );
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar(select)
                .bind(player)
                .bind(now_ms())
                .fetch_all(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The next `limit` of them after game `after`.
    pub async fn unjoined_games(&self, review: &str, after: i64, limit: i64) -> Result<Vec<UnjoinedGame>> {
        let select = "SELECT number, history IS NOT NULL AS is_left_out, engine, source, result FROM review_games
            WHERE review_id = $1 AND number > $2 AND state <> 'failed' AND (history IS NULL OR history = 'left_out')
            ORDER BY number LIMIT $3";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(review)
                .bind(after)
                .bind(limit)
                .fetch_all(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
