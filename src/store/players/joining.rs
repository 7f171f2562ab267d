//! A reviewed game joins a history or replaces its earlier review, with its exercises, in one transaction.

use super::{
    GameFilter, GameIdentity, KnownGame, Lookup, NewDrill, NewTask, ROWS_PER_STATEMENT, Transaction,
    uploads::{HistoryOutcome, UploadedGame},
};
use crate::store::{BULK_TIMEOUT, Body, Result, Store};

/// A row of `player_games`.
pub struct GameRecord {
    pub id: i64,
    pub upload: String,
    pub identity: GameIdentity,
    pub engine: String,
    pub nodes: i64,
    pub played_at: Option<i64>,
    pub speed: Option<String>,
    pub result: Option<String>,
    pub accuracy: Option<f64>,
    pub is_rated: bool,
    pub is_against_bot: bool,
    pub is_aborted: bool,
    pub eco: Option<String>,
    pub opening: Option<String>,
    pub summary: Body,
    pub facts: Body,
    pub line: Body,
}

pub struct NewHistoryGame {
    pub record: GameRecord,
    pub review: Body,
    pub source: Body,
    /// By ply.
    pub examples: Vec<(i64, Body)>,
    /// Distinct positions, each with the move played there.
    pub opening: Vec<(i64, String)>,
    pub tasks: Vec<NewTask>,
    /// The revision of the side's searched repertoire, if it has one.
    pub repertoire: Option<i64>,
    pub drill: Option<NewDrill>,
}

/// What is to become of a game. It was decided without a lock, so it comes with what it rests on.
pub enum Decision<'a> {
    LeaveOut,
    Keep(Lookup<'a>, &'a KnownGame),
    Add(Lookup<'a>, &'a NewHistoryGame),
    Replace(Lookup<'a>, &'a KnownGame, &'a NewHistoryGame),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joined {
    AsDecided,
    /// An earlier attempt has joined the game, or its player or its review has been erased.
    NotNeeded,
    /// What the decision rests on has changed, so nothing was written.
    Stale,
    /// It was left out, as is the next.
    HistoryFull,
    UploadWithdrawn,
}

impl Store {
    /// Carries out the decision, which was made on the player's `profile`, and counts it for the upload. The history
    /// may hold `most` games.
    pub async fn join_history(
        &self,
        player: i64,
        profile: &Body,
        game: &UploadedGame<'_>,
        decision: Decision<'_>,
        most: i64,
    ) -> Result<Joined> {
        let work = async {
            let Some(mut transaction) = self.lock_player(player).await? else { return Ok(Joined::NotNeeded) };
            let Some(upload) = transaction.upload_state(game).await?.filter(|upload| !upload.has_joined())
            else {
                return Ok(Joined::NotNeeded);
            };
            if !transaction.is_current(player, profile, &decision).await? {
                return Ok(Joined::Stale);
            }
            let (outcome, joined) = match decision {
                Decision::LeaveOut => (HistoryOutcome::LeftOut, Joined::AsDecided),
                _ if upload.is_withdrawn => (HistoryOutcome::LeftOut, Joined::UploadWithdrawn),
                Decision::Keep(..) => (HistoryOutcome::Known, Joined::AsDecided),
                Decision::Add(_, new) => {
                    if transaction.add_game(player, new, most).await? {
                        (HistoryOutcome::Added, Joined::AsDecided)
                    } else {
                        (HistoryOutcome::LeftOut, Joined::HistoryFull)
                    }
                }
                Decision::Replace(_, _, new) => {
                    transaction.replace_game(player, new).await?;
                    (HistoryOutcome::Replaced, Joined::AsDecided)
                }
            };
            transaction.count_outcome(game, &upload, outcome).await?;
            transaction.commit().await?;
            Ok(joined)
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }

    /// Adds those of the unreviewed `games` that the history lacks, while it holds fewer than `most`. Returns how many were
    /// added, and how many it knew.
    pub async fn import_games(
        &self,
        player: i64,
        games: &[(Lookup<'_>, &NewHistoryGame)],
        most: i64,
    ) -> Result<(i64, i64)> {
        let work = async {
            let Some(mut transaction) = self.lock_player(player).await? else { return Ok((0, 0)) };
            let (mut added, mut known) = (0, 0);
            for &(lookup, new) in games {
                if transaction.find_game(player, lookup).await?.is_some() {
                    known += 1;
                } else if transaction.add_game(player, new, most).await? {
                    added += 1;
                }
            }
            transaction.commit().await?;
            Ok((added, known))
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }
}

impl Transaction {
    /// `false` if the history holds `most` games already.
    async fn add_game(&mut self, player: i64, new: &NewHistoryGame, most: i64) -> Result<bool> {
        let fits = execute!(
            self,
            "UPDATE players SET games = games + 1 WHERE key = $1 AND games < $2",
            player,
            most
        ) > 0;
        if fits {
            self.write_game(player, new, true).await?;
        }
        Ok(fits)
    }

    async fn is_current(&mut self, player: i64, profile: &Body, decision: &Decision<'_>) -> Result<bool> {
        let same: Vec<(i64,)> =
            fetch!(self, "SELECT key FROM players WHERE key = $1 AND profile = $2", player, profile);
        let (lookup, known, new) = match *decision {
            _ if same.is_empty() => return Ok(false),
            Decision::LeaveOut => return Ok(true),
            Decision::Keep(lookup, known) => (lookup, Some(known), None),
            Decision::Add(lookup, new) => (lookup, None, Some(new)),
            Decision::Replace(lookup, known, new) => (lookup, Some(known), Some(new)),
        };
        if let Some(new) = new
            && self.searched_revision(player, &new.record.identity.side).await? != new.repertoire
        {
            return Ok(false);
        }
        let found = self.find_game(player, lookup).await?;
        Ok(found.as_ref().map(KnownGame::version) == known.map(KnownGame::version))
    }

    /// The exercises that both reviews give keep their schedules.
    async fn replace_game(&mut self, player: i64, new: &NewHistoryGame) -> Result<()> {
        let game = new.record.id;
        let delete = "DELETE FROM player_tasks WHERE player = $1 AND game = $2 RETURNING position";
        let positions: Vec<(i64,)> = fetch!(self, delete, player, game);
        for delete in [
            "DELETE FROM player_reviews WHERE player = $1 AND game = $2",
            "DELETE FROM player_examples WHERE player = $1 AND game = $2",
            "DELETE FROM player_moves WHERE player = $1 AND game = $2",
        ] {
            execute!(self, delete, player, game);
        }
        self.write_game(player, new, false).await?;
        for (position,) in positions {
            self.update_exercise(player, position).await?;
        }
        Ok(())
    }

    async fn write_game(&mut self, player: i64, new: &NewHistoryGame, is_new: bool) -> Result<()> {
        let (game, side) = (new.record.id, &new.record.identity.side);
        self.write_record(player, &new.record).await?;
        let insert = "INSERT INTO player_reviews (player, game, review, source) VALUES ($1, $2, $3, $4)";
        execute!(self, insert, player, game, &new.review, &new.source);
        self.write_examples(player, game, &new.examples).await?;
        on_connection!(self, |connection| {
            for moves in new.opening.chunks(ROWS_PER_STATEMENT) {
                let mut rows =
                    sqlx::QueryBuilder::new("INSERT INTO player_moves (player, game, position, uci) ");
                rows.push_values(moves, |mut row, (position, uci)| {
                    row.push_bind(player).push_bind(game).push_bind(position).push_bind(uci);
                });
                rows.build().execute(&mut *connection).await?;
            }
        });
        for task in &new.tasks {
            self.set_task(player, game, side, task, is_new).await?;
        }
        if let Some((revision, drill)) = new.repertoire.zip(new.drill.as_ref()) {
            self.set_drill(player, side, revision, drill, is_new).await?;
        }
        Ok(())
    }

    pub(super) async fn write_examples(
        &mut self,
        player: i64,
        game: i64,
        examples: &[(i64, Body)],
    ) -> Result<()> {
        on_connection!(self, |connection| {
            for examples in examples.chunks(ROWS_PER_STATEMENT) {
                let mut rows =
                    sqlx::QueryBuilder::new("INSERT INTO player_examples (player, game, ply, body) ");
                rows.push_values(examples, |mut row, (ply, body)| {
                    row.push_bind(player).push_bind(game).push_bind(ply).push_bind(body);
                });
                rows.build().execute(&mut *connection).await?;
            }
        });
        Ok(())
    }

    /// In place of any row with its id.
    pub(super) async fn write_record(&mut self, player: i64, record: &GameRecord) -> Result<()> {
        let insert = "INSERT INTO player_games (player, id, upload, engine, nodes, played_at, speed, result, accuracy,
                is_rated, is_against_bot, is_aborted, eco, opening, summary, facts, line,
                moves_key, side, opponent_key, link_key, date_key, time_key, round_key, end_time_key, zone_key)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17,
                $18, $19, $20, $21, $22, $23, $24, $25, $26)";
        execute!(self, "DELETE FROM player_games WHERE player = $1 AND id = $2", player, record.id);
        let (identity, played_at) = (&record.identity, record.played_at.unwrap_or(GameFilter::UNDATED));
        on_connection!(self, |connection| {
            let query = sqlx::query(insert).bind(player).bind(record.id).bind(&record.upload);
            let query = query.bind(&record.engine).bind(record.nodes).bind(played_at);
            let query = query.bind(&record.speed).bind(&record.result).bind(record.accuracy);
            let query = query.bind(record.is_rated).bind(record.is_against_bot).bind(record.is_aborted);
            let query = query.bind(&record.eco).bind(&record.opening);
            let query = query.bind(&record.summary).bind(&record.facts).bind(&record.line);
            let query = query.bind(&identity.moves_key).bind(&identity.side).bind(&identity.opponent);
            let query = query.bind(&identity.link).bind(&identity.date).bind(&identity.time);
            let query = query.bind(&identity.round).bind(&identity.end_time).bind(&identity.zone);
            query.execute(connection).await?;
        });
        Ok(())
    }
}
