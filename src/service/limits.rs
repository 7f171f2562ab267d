use clap::{Parser, builder::BoolishValueParser};

use super::{Caller, Code, Error, Result, Shares};
use crate::{chess::pgn, positive};

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// How much work a request, a token, a tenant and everyone together may ask for.
#[derive(Clone, Debug, Parser)]
#[command(about = None, long_about = None)]
pub struct Limits {
    /// Searches that run at once; the default is the number of cores
    #[arg(long, env = "KIBITZ_WORKERS", default_value_t = cores(), hide_default_value = true, value_parser = positive)]
    pub workers: usize,
    /// Searches that may wait for a worker
    #[arg(long, env = "KIBITZ_MAX_QUEUE", default_value_t = 256, value_parser = positive)]
    pub max_queue: usize,
    /// The percentage of each queue, and of the streams, that one tenant may fill; the default is 100 with one tenant and 50 with more
    #[arg(long, env = "KIBITZ_TENANT_SHARE", value_parser = clap::value_parser!(u8).range(1..=100))]
    pub tenant_share: Option<u8>,
    /// The percentage of its tenant's rate, queue and streams that one browser token may use
    #[arg(long, env = "KIBITZ_TOKEN_SHARE", default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..=100))]
    pub token_share: u8,
    /// The longest search for a browser token
    #[arg(long, env = "KIBITZ_MAX_TOKEN_MOVETIME_MS", default_value_t = 5_000, value_parser = clap::value_parser!(u64).range(1..=86_400_000))]
    pub max_token_movetime_ms: u64,
    /// The most nodes that a browser token may ask for
    #[arg(long, env = "KIBITZ_MAX_TOKEN_NODES", default_value_t = 10_000_000)]
    pub max_token_nodes: u64,
    /// The longest search
    #[arg(long, env = "KIBITZ_MAX_MOVETIME_MS", default_value_t = 30_000, value_parser = clap::value_parser!(u64).range(1..=86_400_000))]
    pub max_movetime_ms: u64,
    /// The most nodes that a search may ask for
    #[arg(long, env = "KIBITZ_MAX_NODES", default_value_t = 1_000_000_000)]
    pub max_nodes: u64,
    /// The most lines that a search may ask for
    #[arg(long, env = "KIBITZ_MAX_MULTIPV", default_value_t = 64)]
    pub max_multipv: u64,
    /// Let tenants reuse each other's analyses and reviews, and so learn which positions the others have studied
    #[arg(long, env = "KIBITZ_SHARE_CACHE", value_parser = BoolishValueParser::new())]
    pub share_cache: bool,
    /// Analyses kept in the database; the oldest go first
    #[arg(long, env = "KIBITZ_CACHE_ENTRIES", default_value_t = 1_000_000)]
    pub cache_entries: u64,
    /// Megabytes of analyses kept in memory
    #[arg(long, env = "KIBITZ_CACHE_MEMORY_MB", default_value_t = 64)]
    pub cache_memory_mb: u64,
    /// Megabytes for the hash tables of all searches together; the default is 64 a worker, and 192 at the least
    #[arg(long, env = "KIBITZ_HASH_MEMORY_MB", value_parser = positive)]
    pub hash_memory_mb: Option<usize>,
    /// The largest PGN upload
    #[arg(long, env = "KIBITZ_MAX_UPLOAD_BYTES", default_value_t = 20 << 20, value_parser = positive)]
    pub max_upload_bytes: usize,
    /// The most games in one upload
    #[arg(long, env = "KIBITZ_MAX_GAMES", default_value_t = 10_000, value_parser = positive)]
    pub max_games: usize,
    /// The longest game
    #[arg(long, env = "KIBITZ_MAX_PLIES", default_value_t = 1_000, value_parser = positive)]
    pub max_plies: usize,
    /// The most text in one game, which may also have an eighth as many moves, numbers, comments and symbols
    #[arg(long, env = "KIBITZ_MAX_GAME_BYTES", default_value_t = pgn::Limits::GAME_BYTES, value_parser = positive)]
    pub max_game_bytes: usize,
    /// The deepest nesting of variations, up to 200
    #[arg(long, env = "KIBITZ_MAX_VARIATION_DEPTH", default_value_t = 100, value_parser = clap::value_parser!(u16).range(..=pgn::Limits::DEEPEST as i64))]
    pub max_variation_depth: u16,
    /// Games that may wait for review, on all replicas together
    #[arg(long, env = "KIBITZ_MAX_QUEUED_GAMES", default_value_t = 50_000, value_parser = positive)]
    pub max_queued_games: usize,
    /// The most nodes that a review may ask for a position
    #[arg(long, env = "KIBITZ_MAX_REVIEW_NODES", default_value_t = 10_000_000)]
    pub max_review_nodes: u64,
    /// The most time that a review may ask for a position
    #[arg(long, env = "KIBITZ_MAX_REVIEW_MOVETIME_MS", default_value_t = 5_000)]
    pub max_review_movetime_ms: u64,
    /// Players that one tenant may have
    #[arg(long, env = "KIBITZ_MAX_PLAYERS", default_value_t = 100_000, value_parser = positive)]
    pub max_players: usize,
    /// Games in one player's history
    #[arg(long, env = "KIBITZ_MAX_PLAYER_GAMES", default_value_t = 20_000, value_parser = positive)]
    pub max_player_games: usize,
    /// Positions in one repertoire
    #[arg(long, env = "KIBITZ_MAX_REPERTOIRE_POSITIONS", default_value_t = 10_000, value_parser = positive)]
    pub max_repertoire_positions: usize,
    /// Nodes for judging a move in an exercise; a close call gets several times as many
    #[arg(long, env = "KIBITZ_ATTEMPT_NODES", default_value_t = 300_000, value_parser = clap::value_parser!(u64).range(1..))]
    pub attempt_nodes: u64,
    /// Days until a review is erased; 0 keeps it for ever
    #[arg(long, env = "KIBITZ_RETENTION_DAYS", default_value_t = 90.0, value_parser = days)]
    pub retention_days: f64,
}

fn days(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|days| (0.0..=36_500.0).contains(days)).ok_or("expected 0 to 36500 days")
}

impl Limits {
    /// The defaults, as the `KIBITZ_*` variables change them.
    pub fn from_env() -> Result<Self, clap::Error> {
        Self::try_parse_from(["kibitz"])
    }

    pub fn pgn(&self) -> pgn::Limits {
        pgn::Limits {
            plies: self.max_plies,
            variation_depth: self.max_variation_depth.into(),
            game_bytes: self.max_game_bytes,
            ..pgn::Limits::default()
        }
    }

    pub(super) fn hash_memory_bytes(&self) -> usize {
        self.hash_memory_mb.unwrap_or((64 * self.workers).max(192)).saturating_mul(1 << 20)
    }

    pub fn tenant_part_of(&self, whole: usize) -> usize {
        whole.saturating_mul(self.tenant_share.unwrap_or(100).into()).div_ceil(100)
    }

    pub fn token_part_of(&self, tenants_part: usize) -> usize {
        tenants_part.saturating_mul(self.token_share.into()).div_ceil(100)
    }

    /// Of something that the whole server has `whole` of.
    pub fn shares_of(&self, whole: usize) -> Shares {
        let tenant = self.tenant_part_of(whole);
        Shares { token: self.token_part_of(tenant), tenant, everyone: whole }
    }

    /// The limits that hold for this caller: a browser token's searches have lower ones.
    pub fn for_caller(&self, caller: &Caller) -> Self {
        if caller.token.is_none() {
            return self.clone();
        }
        Self {
            max_movetime_ms: self.max_movetime_ms.min(self.max_token_movetime_ms),
            max_nodes: self.max_nodes.min(self.max_token_nodes),
            ..self.clone()
        }
    }

    /// Whose stored analyses and reviews the tenant may reuse: its own, or with `None` everyone's.
    pub(super) fn cache_owner<'a>(&self, tenant: &'a str) -> Option<&'a str> {
        (!self.share_cache).then_some(tenant)
    }
}

/// Checks an optional field against its range.
pub fn bounded(field: &str, value: Option<u64>, least: u64, most: u64) -> Result<Option<u64>> {
    match value {
        Some(value) if value < least => {
            Err(Error::new(Code::InvalidValue, format!("{field} must be at least {least}, got {value}")))
        }
        Some(value) if value > most => {
            Err(Error::new(Code::LimitExceeded, format!("{field} may be at most {most}, got {value}")))
        }
        _ => Ok(value),
    }
}

/// Checks the length of a list that may not be empty.
pub fn counted(field: &str, length: usize, most: usize) -> Result<()> {
    bounded(&format!("the length of {field}"), Some(length as u64), 1, most as u64).map(drop)
}
