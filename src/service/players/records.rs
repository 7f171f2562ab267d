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
    chess::{
        Side,
        openings::{self, Opening},
        pgn::{Header, PgnGame},
        rating::GameRatings,
    },
    coach::{
        performance::Evidence,
        players::exercise::{Exercise, position_key},
        progress::PlayedGame,
        report::{GameFacts, GameResult, Pairing, StoredExample, kind},
        review::ReviewedGame,
    },
    store::{
        Body,
        players::{GameFilter, GameIdentity, GameRecord, NewTask, TagKey},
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
    /// What White's and Black's moves say of their ratings. An older review has none.
    pub evidence: Option<[[Evidence; 3]; 2]>,
}

impl Quality {
    pub fn new(engine: &str, nodes: u64, game: &ReviewedGame) -> Self {
        Self {
            engine: engine.to_owned(),
            nodes: if game.degraded { 0 } else { as_count(nodes) },
            evidence: None,
        }
    }

    pub fn unreviewed() -> Self {
        Self { engine: GameFilter::NO_ENGINE.to_owned(), nodes: 0, evidence: None }
    }
}

/// One side of a game, with what is known of it whether or not it has been reviewed.
pub(super) struct Outline<'a> {
    pub header: Header<'a>,
    pub color: Color,
    pub line: PlayedLine,
    ratings: GameRatings,
    opening: Option<Opening>,
    /// `Some(None)` is a draw.
    winner: Option<Option<Side>>,
    is_aborted: bool,
    review: Option<&'a ReviewedGame>,
}

impl<'a> Outline<'a> {
    pub fn of_review(game: &'a ReviewedGame, color: Color) -> Self {
        Self {
            header: Header(&game.tags),
            color,
            line: PlayedLine::of(game),
            ratings: game.ratings,
            opening: game.opening.clone(),
            winner: game.winner(),
            is_aborted: kind::is_aborted_game(game),
            review: Some(game),
        }
    }

    /// The game must not have been aborted.
    pub fn of_pgn(pgn: &'a PgnGame, ratings: GameRatings, color: Color) -> Self {
        let (game, header) = (pgn.to_game(), pgn.header());
        let on_board = game.status().outcome.map(|_| game.status().winner);
        let winner = header.result().map(|result| result.winner().map(Side::from)).or(on_board);
        Self {
            header,
            color,
            line: PlayedLine::of_pgn(pgn),
            ratings,
            opening: openings::named_positions(&game).pop(),
            winner,
            is_aborted: false,
            review: None,
        }
    }

    pub fn identity(&self) -> GameIdentity {
        let pairing = Pairing::of(self.header, self.color);
        let (occasion, key) = (&pairing.occasion, |tag: &Option<String>| TagKey::new(tag.as_deref()));
        GameIdentity {
            moves_key: self.line.moves_key(),
            side: pairing.side.as_ref().to_owned(),
            opponent: TagKey::new(Some(&pairing.opponent)),
            link: key(&occasion.link),
            has_game_link: pairing.has_game_link(),
            date: key(&occasion.date),
            time: key(&occasion.time),
            round: key(&occasion.round),
            end_time: key(&occasion.end_time),
            zone: key(&occasion.zone),
        }
    }

    fn listed(&self, id: i64, upload: &str) -> HistoryGame {
        let Self { header, color, .. } = *self;
        let summary = self.review.map(|game| game.summary(color));
        let figures = summary.map(|summary| &summary.overall);
        HistoryGame {
            id: write_id(id),
            date: header.date().map(|date| date.to_string()),
            side: color.into(),
            result: self
                .winner
                .filter(|_| !self.is_aborted)
                .map(|winner| GameResult::of(color.into(), winner)),
            accuracy: figures.and_then(|figures| figures.accuracy).filter(|_| !self.is_aborted),
            mistakes: figures.map_or(0, |figures| figures.mistakes),
            blunders: figures.map_or(0, |figures| figures.blunders),
            moves: figures.map_or_else(|| self.line.moves_of(color), |figures| figures.moves),
            speed: header.speed(),
            rated: kind::is_rated(header),
            bot: kind::is_against_bot(header, color),
            rating: self.ratings.get(color),
            opponent: header.player(!color).map(str::to_owned),
            opponent_rating: self.ratings.get(!color),
            opening: self.opening.clone(),
            review: upload.to_owned(),
            reviewed: self.review.is_some(),
            performance: summary.and_then(|summary| summary.performance),
        }
    }

    /// `upload` is the review that brought the game.
    pub fn record(&self, id: i64, upload: &str, quality: Quality) -> GameRecord {
        let (header, listed) = (self.header, self.listed(id, upload));
        let played = PlayedGame {
            rating: listed.rating.map(|rating| rating.lichess_rapid),
            speed: listed.speed,
            facts: self.review.and_then(|game| GameFacts::of(game, self.color)),
            nodes: quality.evidence.map(|_| quality.nodes.max(1).cast_unsigned()),
            evidence: quality.evidence.map(|sides| sides[usize::from(self.color.is_black())]),
        };
        GameRecord {
            id,
            upload: upload.to_owned(),
            identity: self.identity(),
            engine: quality.engine,
            nodes: quality.nodes,
            played_at: header.date().map(|date| to_ms(date, header.time().unwrap_or(Time::MIN))),
            speed: listed.speed.map(|speed| speed.as_ref().to_owned()),
            result: listed.result.map(|result| result.as_ref().to_owned()),
            accuracy: listed.accuracy,
            is_rated: listed.rated,
            is_against_bot: listed.bot,
            is_aborted: self.is_aborted,
            eco: self.opening.as_ref().map(|opening| opening.eco.clone()),
            opening: self.opening.as_ref().map(|opening| opening.name.to_lowercase()),
            facts: Body::new(&played),
            summary: Body::new(&Summary { game: listed, pairing: Pairing::of(header, self.color) }),
            line: Body::new(&self.line),
        }
    }
}

/// The moves that a report may show, by ply. `review` is the one that `game` is from.
pub(super) fn examples(review: &str, game: &ReviewedGame, color: Color) -> Vec<(i64, Body)> {
    let plies = GameFacts::of(game, color).map(|facts| facts.example_plies()).unwrap_or_default();
    plies.into_iter().map(|ply| (ply as i64, Body::new(&StoredExample::new(review, game, ply)))).collect()
}

/// What was played when the game first reached each position of its opening.
pub(super) fn opening(line: &PlayedLine, positions: &[Chess]) -> Vec<(i64, String)> {
    let mut opening = BTreeMap::new();
    for (position, uci) in positions.iter().zip(line.moves()).take(TREE_PLIES) {
        opening.entry(position_key(position)).or_insert_with(|| uci.to_owned());
    }
    opening.into_iter().collect()
}

pub(super) fn task(position: i64, exercise: &Exercise) -> NewTask {
    NewTask {
        position,
        kind: exercise.kind.as_ref().to_owned(),
        theme: exercise.theme.map(|value| value.as_ref().to_owned()),
        motifs: exercise
            .motifs
            .iter()
            .map(AsRef::as_ref)
            .chain(exercise.diagnosis.iter().map(AsRef::as_ref))
            .map(str::to_owned)
            .collect(),
        usefulness: exercise.usefulness,
        task: Body::new(exercise),
    }
}
