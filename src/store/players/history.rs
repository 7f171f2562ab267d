//! Reading a player's games: as a list, as a stream for reports, and as a tree of moves.

use super::ROWS_PER_STATEMENT;
use crate::store::{Body, QUERY_TIMEOUT, Result, Store};

/// Which of a player's games.
#[derive(Clone, Debug, Default)]
pub struct GameFilter {
    /// The first and the last moment. With either, games that have no date are left out.
    pub from: Option<i64>,
    pub to: Option<i64>,
    pub speed: Option<String>,
    pub side: Option<String>,
    pub is_rated: Option<bool>,
    pub is_against_bot: Option<bool>,
    /// An ECO code or the start of a name, in lower case.
    pub opening: Option<String>,
    /// An earlier release let aborted games in. They are listed and exported, and count for nothing.
    pub with_aborted: bool,
    /// Games that were imported without a review have no figures and give no homework.
    pub only_reviewed: bool,
}

impl GameFilter {
    pub(super) const UNDATED: i64 = i64::MIN + 1;
    /// The `engine` of a game that has not been reviewed.
    pub const NO_ENGINE: &str = "none";

    fn times(&self) -> (i64, i64) {
        let earliest = if self.to.is_some() { Self::UNDATED + 1 } else { Self::UNDATED };
        (self.from.unwrap_or(earliest), self.to.unwrap_or(i64::MAX))
    }
}

/// SQL around the condition that `filtered!` binds, as `$1` to `$9`. The last has a bit for each of the filter's flags.
macro_rules! matching {
    ($before:expr, $after:literal) => {
        concat!(
            $before,
            " WHERE g.player = $1 AND g.played_at BETWEEN $2 AND $3",
            " AND ($4 IS NULL OR g.speed = $4) AND ($5 IS NULL OR g.side = $5)",
            " AND ($6 IS NULL OR g.is_rated = $6) AND ($7 IS NULL OR g.is_against_bot = $7)",
            " AND ($8 IS NULL OR lower(g.eco) = $8 OR substr(g.opening, 1, length($8)) = $8)",
            " AND ($9 & 1 = 1 OR NOT g.is_aborted) AND ($9 & 2 = 0 OR g.engine IS DISTINCT FROM 'none') ",
            $after
        )
    };
}

macro_rules! filtered {
    ($sql:expr, $player:expr, $filter:expr) => {{
        let (from, to) = $filter.times();
        let query = sqlx::query_as($sql).bind($player).bind(from).bind(to);
        let query = query.bind(&$filter.speed).bind(&$filter.side).bind($filter.is_rated);
        query
            .bind($filter.is_against_bot)
            .bind(&$filter.opening)
            .bind(i64::from($filter.with_aborted) + 2 * i64::from($filter.only_reviewed))
    }};
}

macro_rules! select_whole_games {
    () => {
        "SELECT g.id, g.played_at, g.nodes, g.summary, r.review, r.source
        FROM player_games g JOIN player_reviews r ON r.player = g.player AND r.game = g.id"
    };
}

/// One of the records that are kept for each game.
#[derive(Clone, Copy)]
pub enum GamePart {
    Facts,
    Line,
}

#[derive(sqlx::FromRow)]
pub struct HistoryRow {
    pub id: i64,
    played_at: i64,
    pub result: Option<String>,
    pub body: Body,
}

/// A place in a history, which is ordered by time with the undated games first.
#[derive(Clone, Copy)]
pub struct Cursor {
    played_at: i64,
    id: i64,
}

impl Cursor {
    /// The filter for the games from here on, and the place before the first of them.
    fn resume(after: Option<Self>, filter: &GameFilter) -> (GameFilter, Self) {
        let rest = GameFilter { from: after.map(|after| after.played_at).or(filter.from), ..filter.clone() };
        (rest, after.unwrap_or(Self { played_at: i64::MIN, id: 0 }))
    }
}

/// A game with its review.
#[derive(sqlx::FromRow)]
pub struct WholeGame {
    pub id: i64,
    played_at: i64,
    pub nodes: i64,
    pub summary: Body,
    /// It holds `null` for a game that has not been reviewed.
    pub review: Body,
    /// `None` if an earlier release stored the game, and its upload was gone by the upgrade.
    pub source: Option<Body>,
}

impl WholeGame {
    pub fn cursor(&self) -> Cursor {
        Cursor { played_at: self.played_at, id: self.id }
    }
}

impl HistoryRow {
    pub fn played_at(&self) -> Option<i64> {
        Some(self.played_at).filter(|&time| time != GameFilter::UNDATED)
    }

    pub fn cursor(&self) -> Cursor {
        Cursor { played_at: self.played_at, id: self.id }
    }
}

#[derive(sqlx::FromRow)]
pub struct TreeRow {
    pub uci: String,
    pub games: i64,
    pub wins: i64,
    pub draws: i64,
    pub losses: i64,
    pub accuracy: Option<f64>,
}

impl Store {
    /// How many games match, and how many of those have a date.
    pub async fn count_history(&self, player: i64, filter: &GameFilter) -> Result<(i64, i64)> {
        let select = matching!("SELECT COUNT(*), COUNT(NULLIF(g.played_at, $10)) FROM player_games g", "");
        let work = async {
            Ok(on_pool!(self, |pool| {
                filtered!(select, player, filter).bind(GameFilter::UNDATED).fetch_one(pool).await?
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Summaries, newest first.
    pub async fn list_history(
        &self,
        player: i64,
        filter: &GameFilter,
        offset: i64,
        limit: i64,
    ) -> Result<Vec<HistoryRow>> {
        let select = matching!(
            "SELECT id, played_at, result, summary AS body FROM player_games g",
            "ORDER BY played_at DESC, id DESC LIMIT $10 OFFSET $11"
        );
        let work = async {
            Ok(on_pool!(self, |pool| {
                filtered!(select, player, filter).bind(limit).bind(offset).fetch_all(pool).await?
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The next `limit` games, oldest first.
    pub async fn scan_history(
        &self,
        player: i64,
        filter: &GameFilter,
        part: GamePart,
        after: Option<Cursor>,
        limit: i64,
    ) -> Result<Vec<HistoryRow>> {
        let select = match part {
            GamePart::Facts => matching!(
                "SELECT id, played_at, result, facts AS body FROM player_games g",
                "AND (played_at > $10 OR id > $11) ORDER BY played_at, id LIMIT $12"
            ),
            GamePart::Line => matching!(
                "SELECT id, played_at, result, line AS body FROM player_games g",
                "AND (played_at > $10 OR id > $11) ORDER BY played_at, id LIMIT $12"
            ),
        };
        let (rest, after) = Cursor::resume(after, filter);
        let work = async {
            Ok(on_pool!(self, |pool| {
                let query = filtered!(select, player, rest).bind(after.played_at).bind(after.id);
                query.bind(limit).fetch_all(pool).await?
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The next `limit` games, oldest first. With `short_of`, only those whose review had another engine or fewer nodes.
    pub async fn scan_whole_games(
        &self,
        player: i64,
        filter: &GameFilter,
        short_of: Option<(&str, i64)>,
        after: Option<Cursor>,
        limit: i64,
    ) -> Result<Vec<WholeGame>> {
        let select = matching!(
            select_whole_games!(),
            "AND (g.played_at > $10 OR g.id > $11) AND ($12 IS NULL OR g.engine <> $12 OR g.nodes < $13)
            ORDER BY g.played_at, g.id LIMIT $14"
        );
        let ((rest, after), (engine, nodes)) = (Cursor::resume(after, filter), short_of.unzip());
        let work = async {
            Ok(on_pool!(self, |pool| {
                let query = filtered!(select, player, rest).bind(after.played_at).bind(after.id);
                query.bind(engine).bind(nodes).bind(limit).fetch_all(pool).await?
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn whole_game(&self, player: i64, game: i64) -> Result<Option<WholeGame>> {
        let select = concat!(select_whole_games!(), " WHERE g.player = $1 AND g.id = $2");
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(player)
                .bind(game)
                .fetch_optional(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn history_summary(&self, player: i64, game: i64) -> Result<Option<Body>> {
        let select = "SELECT summary FROM player_games WHERE player = $1 AND id = $2";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar(select)
                .bind(player)
                .bind(game)
                .fetch_optional(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn history_review(&self, player: i64, game: i64) -> Result<Option<Body>> {
        let select = "SELECT review FROM player_reviews WHERE player = $1 AND game = $2";
        let work = async {
            Ok(on_pool!(self, |pool| {
                sqlx::query_scalar(select).bind(player).bind(game).fetch_optional(pool).await?
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The examples at these games and plies, each with its game and ply.
    pub async fn history_examples(
        &self,
        player: i64,
        places: &[(i64, i64)],
    ) -> Result<Vec<(i64, i64, Body)>> {
        let work = async {
            let mut found = Vec::new();
            for places in places.chunks(ROWS_PER_STATEMENT) {
                found.extend(on_pool!(self, |pool| {
                    let mut select = sqlx::QueryBuilder::new("WITH wanted (game, ply) AS (");
                    select.push_values(places, |mut row, (game, ply)| _ = row.push_bind(game).push_bind(ply));
                    // SQLite takes the tables of a cross join in the order given.
                    select.push(") SELECT e.game, e.ply, e.body FROM wanted CROSS JOIN player_examples e");
                    select.push(" WHERE e.game = wanted.game AND e.ply = wanted.ply AND e.player = ");
                    select.push_bind(player).build_query_as::<(i64, i64, Body)>().fetch_all(pool).await?
                }));
            }
            Ok(found)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The moves played from a position, commonest first.
    pub async fn opening_tree(
        &self,
        player: i64,
        filter: &GameFilter,
        position: i64,
    ) -> Result<Vec<TreeRow>> {
        let select = matching!(
            "SELECT m.uci, COUNT(*) AS games, AVG(g.accuracy) AS accuracy,
                COUNT(*) FILTER (WHERE g.result = 'win') AS wins,
                COUNT(*) FILTER (WHERE g.result = 'draw') AS draws,
                COUNT(*) FILTER (WHERE g.result = 'loss') AS losses
            FROM player_moves m CROSS JOIN player_games g",
            "AND m.player = $1 AND m.position = $10 AND g.id = m.game GROUP BY m.uci ORDER BY games DESC, m.uci"
        );
        let work = async {
            Ok(on_pool!(self, |pool| filtered!(select, player, filter)
                .bind(position)
                .fetch_all(pool)
                .await?))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
