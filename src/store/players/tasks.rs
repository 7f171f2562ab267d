//! The tasks and drills that each game gives, and keeping the exercises in step with them.
//!
//! A position is one exercise, however many games give it. When the last of them is gone, the exercise is no longer
//! listed, but a schedule that attempts have earned is kept in case it comes back.

use super::Transaction;
use crate::store::{Body, Result, now_ms};

/// An exercise from an error.
pub struct NewTask {
    pub position: i64,
    pub kind: String,
    pub theme: Option<String>,
    /// With the error's diagnoses among them.
    pub motifs: Vec<String>,
    pub usefulness: i64,
    pub task: Body,
}

impl NewTask {
    /// Each name between commas.
    fn motifs(&self) -> String {
        format!(",{},", self.motifs.join(","))
    }
}

/// An exercise from a game that left the repertoire.
pub struct NewDrill {
    pub game: i64,
    pub position: i64,
    pub usefulness: i64,
    pub drill: Body,
}

/// The tasks or the drills that games give for the position of the exercise at hand.
macro_rules! given {
    ($is_drill:literal) => {
        concat!(
            " FROM player_tasks t WHERE t.player = $1 AND t.position = player_exercises.position AND t.is_drill = ",
            $is_drill
        )
    };
}

/// An exercise that nothing gives any more, and that has no schedule to keep.
macro_rules! delete_unused {
    ($rest:literal) => {
        concat!("DELETE FROM player_exercises WHERE player = $1 AND task IS NULL AND drill IS NULL AND attempts = 0 AND NOT is_assigned AND NOT is_removed", $rest)
    };
}

impl Transaction {
    /// Records that the game gives the task, and leaves the exercise as it is.
    pub(super) async fn record_task(
        &mut self,
        player: i64,
        game: i64,
        side: &str,
        new: &NewTask,
    ) -> Result<()> {
        let insert = "INSERT INTO player_tasks (player, position, is_drill, game, side, kind, theme, motifs, body, usefulness)
            VALUES ($1, $2, FALSE, $3, $4, $5, $6, $7, $8, $9)
            ON CONFLICT (player, position, is_drill, game) DO UPDATE SET kind = $5, theme = $6, motifs = $7, body = $8, usefulness = $9";
        execute!(
            self,
            insert,
            player,
            new.position,
            game,
            side,
            &new.kind,
            &new.theme,
            new.motifs(),
            &new.task,
            new.usefulness
        );
        Ok(())
    }

    pub(super) async fn add_up_usefulness(&mut self, player: i64, position: i64) -> Result<()> {
        let update = "UPDATE player_exercises SET usefulness = (SELECT COALESCE(SUM(usefulness), 0) FROM player_tasks WHERE player = $1 AND position = $2)
            WHERE player = $1 AND position = $2";
        execute!(self, update, player, position);
        Ok(())
    }

    /// An error that `is_made_again` is due at once.
    pub(super) async fn set_task(
        &mut self,
        player: i64,
        game: i64,
        side: &str,
        new: &NewTask,
        is_made_again: bool,
    ) -> Result<()> {
        let upsert = "INSERT INTO player_exercises AS e (player, position, side, task_kind, theme, motifs, task, due_at)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
            ON CONFLICT (player, position) DO UPDATE SET task_kind = $4, theme = $5, motifs = $6, task = $7,
                due_at = CASE WHEN $9 AND NOT e.is_assigned AND e.due_at > $8 AND (e.task IS NOT NULL OR e.drill IS NOT NULL) THEN $8 ELSE e.due_at END";
        self.record_task(player, game, side, new).await?;
        let NewTask { position, kind, theme, task, .. } = new;
        execute!(
            self,
            upsert,
            player,
            position,
            side,
            kind,
            theme,
            new.motifs(),
            task,
            now_ms(),
            is_made_again
        );
        self.add_up_usefulness(player, *position).await
    }

    /// Does nothing if the game has been removed. A drill is due at once if it is new, or if it `is_missed_again`.
    pub(super) async fn set_drill(
        &mut self,
        player: i64,
        side: &str,
        revision: i64,
        new: &NewDrill,
        is_missed_again: bool,
    ) -> Result<()> {
        let record = "INSERT INTO player_tasks (player, position, is_drill, game, side, body, usefulness)
            SELECT player, $2, TRUE, id, side, $4, $5 FROM player_games WHERE player = $1 AND id = $3
            ON CONFLICT (player, position, is_drill, game) DO UPDATE SET body = $4";
        let upsert = "INSERT INTO player_exercises AS e (player, position, side, drill_revision, drill, due_at)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (player, position) DO UPDATE SET drill_revision = $4, drill = $5,
                due_at = CASE WHEN e.due_at > $6 AND NOT e.is_assigned AND (CASE WHEN e.drill IS NULL THEN NOT e.was_drilled ELSE $7 END)
                    THEN $6 ELSE e.due_at END";
        let NewDrill { game, position, usefulness, drill } = new;
        if execute!(self, record, player, position, game, drill, usefulness) > 0 {
            execute!(self, upsert, player, position, side, revision, drill, now_ms(), is_missed_again);
        }
        self.add_up_usefulness(player, *position).await
    }

    /// After tasks or drills at the position were deleted, the exercise shows those of another game, or none.
    pub(super) async fn update_exercise(&mut self, player: i64, position: i64) -> Result<()> {
        let update_task = concat!(
            "UPDATE player_exercises SET (task, task_kind, theme) = (SELECT t.body, t.kind, t.theme",
            given!("FALSE ORDER BY t.game LIMIT 1), "),
            "motifs = COALESCE((SELECT t.motifs",
            given!("FALSE ORDER BY t.game LIMIT 1), '')"),
            " WHERE player = $1 AND position = $2 AND task IS NOT NULL AND NOT EXISTS (SELECT 1",
            given!("FALSE AND t.body = player_exercises.task)"),
        );
        let update_drill = concat!(
            "UPDATE player_exercises SET was_drilled = TRUE, (drill, drill_revision) = (SELECT t.body, player_exercises.drill_revision",
            given!("TRUE ORDER BY t.game LIMIT 1)"),
            " WHERE player = $1 AND position = $2 AND drill IS NOT NULL AND NOT EXISTS (SELECT 1",
            given!("TRUE AND t.body = player_exercises.drill)"),
        );
        for statement in [update_task, update_drill, delete_unused!(" AND position = $2")] {
            execute!(self, statement, player, position);
        }
        self.add_up_usefulness(player, position).await
    }

    /// Withdraws the side's drills that no game gives.
    pub(super) async fn withdraw_drills(&mut self, player: i64, side: &str) -> Result<()> {
        let withdraw = concat!(
            "UPDATE player_exercises SET drill = NULL, drill_revision = NULL, was_drilled = TRUE
            WHERE player = $1 AND side = $2 AND drill IS NOT NULL AND NOT EXISTS (SELECT 1",
            given!("TRUE)"),
        );
        for statement in [withdraw, delete_unused!(" AND side = $2")] {
            execute!(self, statement, player, side);
        }
        Ok(())
    }
}
