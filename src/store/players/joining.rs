//! A reviewed game joins a player's history, with its exercises, in one transaction.

use super::{GameFilter, ROWS_PER_STATEMENT};
use crate::store::{BULK_PATIENCE, Body, PATIENCE, Result, Store, now_ms};

pub struct NewHistoryGame {
    pub id: i64,
    pub moves_key: String,
    pub played_at: Option<i64>,
    pub side: String,
    pub speed: Option<String>,
    pub result: Option<String>,
    pub accuracy: Option<f64>,
    pub summary: Body,
    pub facts: Body,
    pub line: Body,
    pub review: Body,
    /// By ply.
    pub examples: Vec<(i64, Body)>,
    /// Distinct positions, each with the move played there.
    pub opening: Vec<(i64, String)>,
    pub tasks: Vec<NewTask>,
}

/// An exercise from an error.
pub struct NewTask {
    pub position: i64,
    pub kind: String,
    pub theme: Option<String>,
    pub motifs: Vec<String>,
    pub task: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joined {
    Now,
    /// Under this id.
    Before(i64),
    /// The player has been deleted, or their history is full.
    NoRoom,
}

const SELECT_NAMESAKES: &str = "SELECT id, summary FROM player_games WHERE player = $1 AND moves_key = $2";

fn find_same(namesakes: Vec<(i64, Body)>, is_same: impl Fn(&Body) -> bool) -> Option<i64> {
    namesakes.into_iter().find(|(_, summary)| is_same(summary)).map(|(id, _)| id)
}

impl Store {
    /// The id of a game with these moves whose summary `is_same`.
    pub async fn find_history_game(
        &self,
        player: i64,
        moves_key: &str,
        is_same: impl Fn(&Body) -> bool,
    ) -> Result<Option<i64>> {
        let work = async {
            let namesakes = on_pool!(self, |pool| {
                sqlx::query_as(SELECT_NAMESAKES).bind(player).bind(moves_key).fetch_all(pool).await?
            });
            Ok(find_same(namesakes, is_same))
        };
        self.within(PATIENCE, work).await
    }

    /// Adds the game, unless the history holds it or `most` others.
    pub async fn join_history(
        &self,
        player: i64,
        game: &NewHistoryGame,
        most: i64,
        is_same: impl Fn(&Body) -> bool,
    ) -> Result<Joined> {
        // This locks the player's row, so two replicas with the same game take turns.
        let count = "UPDATE players SET games = games + 1 WHERE key = $1 AND games < $2";
        let insert_game = "INSERT INTO player_games
            (player, id, moves_key, played_at, side, speed, result, accuracy, summary, facts, line)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)";
        let insert_review = "INSERT INTO player_reviews (player, game, review) VALUES ($1, $2, $3)";
        // An error that is made again is due again at once.
        let upsert_task = "INSERT INTO player_exercises (player, position, side, task_kind, theme, motifs, task, due_at)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
            ON CONFLICT (player, position) DO UPDATE SET
                task_kind = excluded.task_kind, theme = excluded.theme, motifs = excluded.motifs, task = excluded.task,
                due_at = CASE WHEN player_exercises.due_at < $8 THEN player_exercises.due_at ELSE $8 END";
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                let counted = sqlx::query(count).bind(player).bind(most).execute(&mut *transaction).await?;
                let namesakes = sqlx::query_as(SELECT_NAMESAKES).bind(player).bind(&game.moves_key);
                if let Some(id) = find_same(namesakes.fetch_all(&mut *transaction).await?, is_same) {
                    return Ok(Joined::Before(id));
                }
                if counted.rows_affected() == 0 {
                    return Ok(Joined::NoRoom);
                }

                let query = sqlx::query(insert_game).bind(player).bind(game.id).bind(&game.moves_key);
                let query = query.bind(game.played_at.unwrap_or(GameFilter::UNDATED)).bind(&game.side);
                let query = query.bind(&game.speed).bind(&game.result).bind(game.accuracy);
                let query = query.bind(&game.summary).bind(&game.facts).bind(&game.line);
                query.execute(&mut *transaction).await?;
                let query = sqlx::query(insert_review).bind(player).bind(game.id).bind(&game.review);
                query.execute(&mut *transaction).await?;

                for examples in game.examples.chunks(ROWS_PER_STATEMENT) {
                    let mut rows =
                        sqlx::QueryBuilder::new("INSERT INTO player_examples (player, game, ply, body) ");
                    rows.push_values(examples, |mut row, (ply, body)| {
                        row.push_bind(player).push_bind(game.id).push_bind(ply).push_bind(body);
                    });
                    rows.build().execute(&mut *transaction).await?;
                }
                for moves in game.opening.chunks(ROWS_PER_STATEMENT) {
                    let mut rows =
                        sqlx::QueryBuilder::new("INSERT INTO player_moves (player, game, position, uci) ");
                    rows.push_values(moves, |mut row, (position, uci)| {
                        row.push_bind(player).push_bind(game.id).push_bind(position).push_bind(uci);
                    });
                    rows.build().execute(&mut *transaction).await?;
                }
                for task in &game.tasks {
                    let query = sqlx::query(upsert_task).bind(player).bind(task.position).bind(&game.side);
                    let query = query.bind(&task.kind).bind(&task.theme);
                    let query = query.bind(format!(",{},", task.motifs.join(","))).bind(&task.task);
                    query.bind(now_ms()).execute(&mut *transaction).await?;
                }
                transaction.commit().await?;
            });
            Ok(Joined::Now)
        };
        self.within(BULK_PATIENCE, work).await
    }
}
