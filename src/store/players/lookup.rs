//! Finding a game that a history already holds. The indexes answer it, however many games share their moves.

use sqlx::AssertSqlSafe;

use super::Transaction;
use crate::{
    digest::fingerprint,
    store::{Body, QUERY_TIMEOUT, Result, Store},
};

/// Games with one link and other moves that are compared with a new one. A real link has one.
const MAX_VERSIONS: i64 = 8;

/// A tag's value in a form that fits an index. It is empty if the game lacks the tag.
#[derive(sqlx::Type)]
#[sqlx(transparent, no_pg_array)]
pub struct TagKey(String);

impl TagKey {
    pub fn new(value: Option<&str>) -> Self {
        Self(value.map_or(String::new(), |value| fingerprint(value.as_bytes())))
    }

    fn is_known(&self) -> bool {
        !self.0.is_empty()
    }
}

/// What tells a game from every other.
pub struct GameIdentity {
    pub moves_key: String,
    pub side: String,
    pub opponent: TagKey,
    pub link: TagKey,
    /// Whether no other game can have that link.
    pub has_game_link: bool,
    pub date: TagKey,
    pub time: TagKey,
    pub round: TagKey,
    pub end_time: TagKey,
    /// End times are compared only within one zone.
    pub zone: TagKey,
}

#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    Id(i64),
    /// The closure says whether a stored line is the same game at an earlier or a later stage.
    Identity(&'a GameIdentity, &'a (dyn Fn(&Body) -> bool + Sync)),
}

#[derive(sqlx::FromRow)]
pub struct KnownGame {
    pub id: i64,
    pub upload: String,
    pub moves_key: String,
    pub engine: Option<String>,
    pub nodes: i64,
    pub has_result: bool,
    pub line: Body,
}

impl KnownGame {
    /// Changes whenever the game is replaced.
    pub(super) fn version(&self) -> (i64, &str, Option<&str>, i64, bool) {
        (self.id, &self.moves_key, self.engine.as_deref(), self.nodes, self.has_result)
    }
}

const SELECT: &str = "SELECT id, upload, moves_key, engine, nodes, result IS NOT NULL AS has_result, line FROM player_games WHERE player = $1";

impl Transaction {
    /// The rules are those of `Encounter::could_be`.
    pub(super) async fn find_game(&mut self, player: i64, lookup: Lookup<'_>) -> Result<Option<KnownGame>> {
        let (game, is_other_stage) = match lookup {
            Lookup::Id(id) => {
                let select = AssertSqlSafe(format!("{SELECT} AND id = $2"));
                let mut found: Vec<_> = fetch!(self, select, player, id);
                return Ok(found.pop());
            }
            Lookup::Identity(game, is_other_stage) => (game, is_other_stage),
        };
        let occasion = agreement(game);
        let conditions = match (game.link.is_known(), game.has_game_link) {
            (false, _) => vec![format!("opponent_key = $4 AND {occasion}")],
            (true, has_game_link) => vec![
                if has_game_link {
                    "link_key = $5".to_owned()
                } else {
                    format!("link_key = $5 AND {occasion}")
                },
                format!("link_key = '' AND opponent_key = $4 AND {occasion}"),
            ],
        };
        for condition in conditions {
            // Postgres refuses more values than a statement has places for, so the last one is always named.
            let select = format!(
                "{SELECT} AND moves_key = $2 AND side = $3 AND {condition} AND $10 IS NOT NULL LIMIT 1"
            );
            let GameIdentity { moves_key, side, opponent, link, date, time, round, end_time, zone, .. } =
                game;
            let mut found: Vec<_> = fetch!(
                self,
                AssertSqlSafe(select),
                player,
                moves_key,
                side,
                opponent,
                link,
                date,
                time,
                round,
                end_time,
                zone
            );
            if !found.is_empty() {
                return Ok(found.pop());
            }
        }
        if !game.has_game_link {
            return Ok(None);
        }
        let select =
            AssertSqlSafe(format!("{SELECT} AND link_key = $2 AND side = $3 ORDER BY moves_key LIMIT $4"));
        let versions: Vec<KnownGame> = fetch!(self, select, player, &game.link, &game.side, MAX_VERSIONS);
        Ok(versions.into_iter().find(|known| is_other_stage(&known.line)))
    }
}

/// The condition that no tag which both games have differs, on `$6` to `$10`. It names only the tags that `game` has,
/// so that an index can serve it.
fn agreement(game: &GameIdentity) -> String {
    let conditions = [
        (&game.date, "date_key IN ('', $6)"),
        (&game.time, "time_key IN ('', $7)"),
        (&game.round, "round_key IN ('', $8)"),
        (&game.end_time, "(end_time_key IN ('', $9) OR zone_key <> $10)"),
    ];
    let known = conditions.into_iter().filter(|(key, _)| key.is_known()).map(|(_, condition)| condition);
    Vec::from_iter(known.chain(["TRUE"])).join(" AND ")
}

impl Store {
    pub async fn find_history_game(&self, player: i64, lookup: Lookup<'_>) -> Result<Option<KnownGame>> {
        let work = async {
            let mut transaction = self.begin().await?;
            let found = transaction.find_game(player, lookup).await?;
            transaction.commit().await?;
            Ok(found)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
