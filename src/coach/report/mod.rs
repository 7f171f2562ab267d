//! One player's strengths and weaknesses over many reviewed games.

mod facts;
mod findings;
mod identity;
pub mod kind;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

pub use facts::{FaultFacts, GameFacts, Moment, Play, winner};
use findings::{AccuracyFinding, MotifFinding, OpeningFinding, ResultFinding, SMALL_SAMPLE, TimeTrouble};
pub use findings::{ExamplePosition, Finding, PlayerReport};
pub use identity::{MAX_NAME_CHARS, Pairing, color_of, moves_key, name_key};
use serde::{Deserialize, Serialize};

use super::{
    ByPhase, Language, Phase,
    reason::{Motif, Reason, ReasonKind},
    review::ReviewedGame,
};
use crate::chess::{Side, pgn::Header};

/// Makes the example for a ply of the game in hand.
pub type ExampleAt<'a> = &'a dyn Fn(usize) -> ExamplePosition;

/// An example before it is put into words. It is stored, so fields are only added, with defaults.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredExample {
    review: String,
    game: usize,
    ply: usize,
    fen: String,
    san: String,
    reason: Option<Reason>,
}

impl StoredExample {
    pub fn new(review: &str, game: &ReviewedGame, ply: usize) -> Self {
        let m = &game.moves[ply - 1];
        let (fen, san, reason) = (m.fen_before.clone(), m.san.clone(), m.reason.clone());
        Self { review: review.to_owned(), game: game.index, ply, fen, san, reason }
    }

    pub fn word(self, language: Language) -> ExamplePosition {
        let Self { review, game, ply, fen, san, reason } = self;
        let text = reason.map(|mut reason| {
            reason.word(language);
            reason.text
        });
        ExamplePosition { review, game, game_id: None, ply, fen, san, text }
    }
}

/// A report on whole reviews, in which a game that was uploaded twice counts once.
pub struct ReportBuilder {
    names: Vec<String>,
    language: Language,
    seen: HashMap<String, Vec<Pairing>>,
    findings: Findings,
}

impl ReportBuilder {
    pub fn new(names: &[String]) -> Self {
        Self {
            names: names.to_vec(),
            language: Language::default(),
            seen: HashMap::new(),
            findings: Findings::default(),
        }
    }

    pub fn in_language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    pub fn add(&mut self, review: &str, game: &ReviewedGame) {
        let color = color_of(&self.names, Header(&game.tags));
        let Some(color) = color.filter(|_| !kind::is_aborted_game(game)) else { return };
        let Some(facts) = GameFacts::of(game, color) else { return };
        let (seen, encounter) = (self.seen.entry(moves_key(game)).or_default(), Pairing::of(game, color));
        if !seen.iter().any(|earlier| earlier.could_be(&encounter)) {
            seen.push(encounter);
            self.findings.add(&facts, &|ply| StoredExample::new(review, game, ply).word(self.language));
        }
    }

    pub fn finish(self) -> PlayerReport {
        self.findings.finish()
    }
}

/// Takes games one at a time, so that a season need not fit in memory.
#[derive(Default)]
pub struct Findings {
    overall: Option<AccuracyFinding>,
    phases: BTreeMap<Phase, AccuracyFinding>,
    sides: BTreeMap<Side, AccuracyFinding>,
    openings: BTreeMap<(String, Side), AccuracyFinding>,
    allowed: BTreeMap<Motif, Finding>,
    missed: BTreeMap<Motif, Finding>,
    winning: Option<ResultFinding>,
    lost: Option<ResultFinding>,
    time_trouble: Option<TimeTrouble>,
}

impl Findings {
    pub fn add(&mut self, game: &GameFacts, example_at: ExampleAt) {
        let opening =
            game.opening.clone().map(|family| self.openings.entry((family, game.side)).or_default());
        let whole_game = [self.overall.get_or_insert_default(), self.sides.entry(game.side).or_default()];
        for finding in whole_game.into_iter().chain(opening) {
            finding.add(game.overall.accuracy, game.errors().map(|error| error.at), example_at);
        }
        for phase in [Phase::Opening, Phase::Middlegame, Phase::Endgame] {
            if let Some(play) = game.phases.get(phase) {
                let errors = game.errors().filter(|error| error.phase == phase).map(|error| error.at);
                self.phases.entry(phase).or_default().add(play.accuracy, errors, example_at);
            }
        }
        for (slip, cause) in game.slips.iter().filter_map(|slip| Some((slip, slip.cause.as_ref()?))) {
            let findings =
                if cause.kind == ReasonKind::Missed { &mut self.missed } else { &mut self.allowed };
            for &motif in &cause.motifs {
                let finding = findings.entry(motif).or_default();
                finding.add(1);
                finding.show(slip.at, example_at);
            }
        }
        for (finding, conversion) in [(&mut self.winning, game.winning), (&mut self.lost, game.lost)] {
            let Some(conversion) = conversion else { continue };
            let finding = finding.get_or_insert_default();
            finding.games.add(1);
            match conversion.failed_at {
                Some(worst) => finding.games.show(worst, example_at),
                None => finding.succeeded += 1,
            }
        }
        if let Some(clock) = game.clock {
            let trouble = self.time_trouble.get_or_insert_default();
            trouble.moves.add(clock.hurried_moves);
            trouble.other_moves += clock.other_moves;
            trouble.other_errors += clock.other_errors;
            for error in game.errors().filter(|error| error.is_hurried) {
                trouble.errors += 1;
                trouble.moves.show(error.at, example_at);
            }
        }
    }

    pub fn finish(mut self) -> PlayerReport {
        let by_frequency = |findings: BTreeMap<Motif, Finding>| {
            let mut findings: Vec<_> =
                findings.into_iter().map(|(motif, finding)| MotifFinding { motif, finding }).collect();
            findings.sort_by_key(|found| Reverse(found.finding.count));
            findings
        };
        let mut openings: Vec<_> = self
            .openings
            .into_iter()
            .map(|((name, side), finding)| OpeningFinding { name, side, finding })
            .collect();
        openings.sort_by_key(|opening| Reverse(opening.finding.games.count));
        let games = self.overall.as_ref().map_or(0, |overall| overall.games.count);
        PlayerReport {
            games,
            small_sample: games < SMALL_SAMPLE,
            overall: self.overall,
            phases: ByPhase::new_with(|phase| self.phases.get(&phase).cloned()),
            as_white: self.sides.remove(&Side::White),
            as_black: self.sides.remove(&Side::Black),
            openings,
            motifs_allowed: by_frequency(self.allowed),
            motifs_missed: by_frequency(self.missed),
            winning_positions: self.winning,
            lost_positions: self.lost,
            time_trouble: self.time_trouble,
        }
    }
}
