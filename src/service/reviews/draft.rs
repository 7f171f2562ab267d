//! A review that is being put together, game by game, before it is stored.

use std::cmp::Reverse;

use indexmap::IndexMap;
use shakmaty::Color;

use super::{LeftOutList, NamedPlayer, OwnerNames, Refresh, Settings, Source};
use crate::{
    chess::{
        Warning, excerpt,
        pgn::{PgnError, PgnGame},
    },
    coach::report::{MAX_NAME_CHARS, name_key},
    digest::fingerprint,
    service::{Error, Limits},
    store::{Body, NewGame, NewReview, now_ms},
};

const MAX_PLAYERS: usize = 200;
const DAY_MS: f64 = 86_400_000.0;

pub struct ReviewDraft {
    games: Vec<NewGame>,
    text_bytes: usize,
    /// By name key.
    players: IndexMap<String, NamedPlayer>,
    owner: Option<OwnerNames>,
    left_out: LeftOutList,
    warnings: Vec<Warning>,
}

/// Whole where it can be, since a report is asked for by this name.
fn listed(name: &str) -> String {
    let is_plain = name.chars().count() <= MAX_NAME_CHARS && !name.contains(char::is_control);
    if is_plain { name.to_owned() } else { excerpt(name) }
}

impl ReviewDraft {
    /// With an `owner`, the games that will not join their history are warned of.
    pub fn new(owner: Option<OwnerNames>) -> Self {
        let (games, players, left_out, warnings) = Default::default();
        Self { games, text_bytes: 0, players, owner, left_out, warnings }
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    pub fn text_bytes(&self) -> usize {
        self.text_bytes
    }

    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// A game of an upload, read or refused.
    pub fn add(&mut self, game: Result<PgnGame, PgnError>) {
        match game {
            Ok(mut game) => {
                if let Some(warning) =
                    self.owner.as_ref().and_then(|owner| owner.left_out(self.games() + 1, &game))
                {
                    game.warnings.push(warning.clone());
                    self.left_out.push(warning);
                }
                self.add_game(game, None);
            }
            Err(mut error) => {
                let source = Source::refused(*error.unread.take().unwrap_or_default());
                self.push(0, &source, Some(Error::from(error)));
            }
        }
    }

    pub fn add_refresh(&mut self, game: PgnGame, refresh: Refresh) {
        self.add_game(game, Some(refresh));
    }

    fn add_game(&mut self, game: PgnGame, refresh: Option<Refresh>) {
        for name in [Color::White, Color::Black].into_iter().filter_map(|color| game.header().player(color)) {
            self.players
                .entry(name_key(name))
                .or_insert_with(|| NamedPlayer { name: listed(name), games: 0 })
                .games += 1;
        }
        self.push(game.main_line.nodes.len(), &Source { refresh, ..Source::new(game) }, None);
    }

    fn push(&mut self, plies: usize, source: &Source, error: Option<Error>) {
        self.text_bytes += source.pgn.len();
        let (number, error) = (self.games() as i64 + 1, error.as_ref().map(Body::new));
        self.games.push(NewGame { number, plies: plies as i64, source: Body::new(source), error });
    }

    /// `request_hash` tells a retry with the same `idempotency_key` from another request.
    pub fn finish(
        self,
        tenant: &str,
        player: Option<String>,
        settings: Settings,
        idempotency_key: Option<&[u8]>,
        request_hash: String,
        limits: &Limits,
    ) -> NewReview {
        let mut players: Vec<NamedPlayer> = self.players.into_values().collect();
        players.sort_by_key(|player| Reverse(player.games));
        players.truncate(MAX_PLAYERS);
        NewReview {
            id: format!("{:032x}", rand::random::<u128>()),
            tenant: tenant.to_owned(),
            expires_at: (limits.retention_days > 0.0)
                .then(|| now_ms() + (limits.retention_days * DAY_MS) as i64),
            idempotency_key: idempotency_key.map(fingerprint),
            request_hash,
            player,
            settings: Body::new(&settings),
            players: Body::new(&players),
            warnings: Body::new(&[self.warnings, self.left_out.finish()].concat()),
            games: self.games,
            imported: [0; 3],
        }
    }
}
