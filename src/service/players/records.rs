//! The rows that a history stores for a reviewed game.

use std::collections::BTreeMap;

use jiff::civil::Time;
use shakmaty::{Chess, Color};

use super::{
    HistoryGame, as_count,
    history::{PlayedLine, Summary},
    selection::to_ms,
    write_id,
};
use crate::{
    chess::pgn::Header,
    coach::{
        players::{
            exercise::{Exercise, position_key},
            progress::PlayedGame,
        },
        report::{GameFacts, Pairing, StoredExample, kind, moves_key},
        review::ReviewedGame,
    },
    store::{
        Body,
        players::{GameIdentity, GameRecord, NewTask, TagKey},
    },
};

/// How much of each game the opening tree holds.
const TREE_PLIES: usize = 60;

/// What a review was made with.
#[derive(Clone)]
pub(super) struct Quality {
    /// Names the weights, the search and the coach. It is empty for an earlier release's.
    pub engine: String,
    /// For a position; 0 if a search got less than was asked for.
    pub nodes: i64,
}

impl Quality {
    pub fn new(engine: &str, nodes: u64, game: &ReviewedGame) -> Self {
        Self { engine: engine.to_owned(), nodes: if game.degraded { 0 } else { as_count(nodes) } }
    }
}

pub(super) fn identity(game: &ReviewedGame, color: Color) -> GameIdentity {
    let encounter = Pairing::of(game, color);
    let (occasion, key) = (&encounter.occasion, |tag: &Option<String>| TagKey::new(tag.as_deref()));
    GameIdentity {
        moves_key: moves_key(game),
        side: encounter.side.as_ref().to_owned(),
        opponent: TagKey::new(Some(&encounter.opponent)),
        link: key(&occasion.link),
        has_game_link: encounter.has_game_link(),
        date: key(&occasion.date),
        time: key(&occasion.time),
        round: key(&occasion.round),
        end_time: key(&occasion.end_time),
        zone: key(&occasion.zone),
    }
}

/// `upload` is the review that brought the game.
pub(super) fn record(
    id: i64,
    upload: &str,
    game: &ReviewedGame,
    color: Color,
    quality: Quality,
) -> GameRecord {
    let (header, listed) = (Header(&game.tags), HistoryGame::new(write_id(id), upload, game, color));
    let rating = listed.rating.map(|rating| rating.lichess_rapid);
    GameRecord {
        id,
        upload: upload.to_owned(),
        identity: identity(game, color),
        engine: quality.engine,
        nodes: quality.nodes,
        played_at: header.date().map(|date| to_ms(date, header.time().unwrap_or(Time::MIN))),
        speed: listed.speed.map(|value| value.as_ref().to_owned()),
        result: listed.result.map(|value| value.as_ref().to_owned()),
        accuracy: listed.accuracy,
        is_rated: listed.rated,
        is_against_bot: listed.bot,
        is_aborted: kind::is_aborted_game(game),
        eco: game.opening.as_ref().map(|opening| opening.eco.clone()),
        opening: game.opening.as_ref().map(|opening| opening.name.to_lowercase()),
        facts: Body::new(&PlayedGame { rating, speed: listed.speed, facts: GameFacts::of(game, color) }),
        summary: Body::new(&Summary { game: listed, encounter: Pairing::of(game, color) }),
        line: Body::new(&PlayedLine::of(game)),
    }
}

/// The moves that a report may show, by ply. `review` is the one that `game` is from.
pub(super) fn examples(review: &str, game: &ReviewedGame, color: Color) -> Vec<(i64, Body)> {
    let plies = GameFacts::of(game, color).map(|facts| facts.example_plies()).unwrap_or_default();
    plies.into_iter().map(|ply| (ply as i64, Body::new(&StoredExample::new(review, game, ply)))).collect()
}

/// What was played when the game first reached each position of its opening.
pub(super) fn opening(game: &ReviewedGame, positions: &[Chess]) -> Vec<(i64, String)> {
    let mut opening = BTreeMap::new();
    for (position, m) in positions.iter().zip(&game.moves).take(TREE_PLIES) {
        opening.entry(position_key(position)).or_insert_with(|| m.uci.clone());
    }
    opening.into_iter().collect()
}

pub(super) fn task(position: i64, exercise: &Exercise) -> NewTask {
    NewTask {
        position,
        kind: exercise.kind.as_ref().to_owned(),
        theme: exercise.theme.map(|value| value.as_ref().to_owned()),
        motifs: exercise.motifs.iter().map(|value| value.as_ref().to_owned()).collect(),
        task: Body::new(exercise),
    }
}
