//! One player's strengths and weaknesses over many reviewed games.

mod ending_type;
mod facts;
mod findings;
mod identity;
pub mod kind;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

pub use ending_type::EndingType;
pub use facts::{ClockUse, FaultFacts, GameFacts, GameResult, Moment, Play};
use findings::{AccuracyFinding, MotifFinding, OpeningFinding, ResultFinding, SMALL_SAMPLE, TimeTrouble};
pub use findings::{ExamplePosition, Finding, PlayerReport, Results};
pub use identity::{MAX_NAME_CHARS, Pairing, color_of, moves_key, name_key};
use serde::{Deserialize, Serialize};

use super::{
    ByPhase, Language, Phase,
    reason::{Motif, Reason, ReasonKind},
    review::{Diagnosis, ReviewedGame},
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
    #[serde(default)]
    uci: String,
    san: String,
    reason: Option<Reason>,
    opponent: Option<String>,
    date: Option<String>,
}

impl StoredExample {
    pub fn new(review: &str, game: &ReviewedGame, ply: usize) -> Self {
        let (m, header) = (&game.moves[ply - 1], Header(&game.tags));
        Self {
            review: review.to_owned(),
            game: game.index,
            ply,
            fen: m.fen_before.clone(),
            uci: m.uci.clone(),
            san: m.san.clone(),
            reason: m.reason.clone(),
            opponent: header.player((!m.side).into()).map(|name| name.chars().take(MAX_NAME_CHARS).collect()),
            date: header.date().map(|date| date.to_string()),
        }
    }

    pub fn word(self, language: Language) -> ExamplePosition {
        let Self { review, game, ply, fen, uci, san, reason, opponent, date } = self;
        let text = reason.map(|reason| reason.worded(language).text);
        ExamplePosition { review, game, game_id: None, ply, fen, uci, san, text, opponent, date }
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
        let (seen, encounter) =
            (self.seen.entry(moves_key(game)).or_default(), Pairing::of(Header(&game.tags), color));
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
    results: Results,
    openings: BTreeMap<(String, Side), (Results, AccuracyFinding)>,
    allowed: BTreeMap<Motif, Finding>,
    missed: BTreeMap<Motif, Finding>,
    winning: Option<ResultFinding>,
    lost: Option<ResultFinding>,
    time_trouble: Option<TimeTrouble>,
}

impl Findings {
    pub fn add(&mut self, game: &GameFacts, example_at: ExampleAt) {
        self.results.add(game.result);
        for finding in [self.overall.get_or_insert_default(), self.sides.entry(game.side).or_default()] {
            finding.add(game.overall.accuracy, game.errors().map(|error| error.at), example_at);
        }
        if let Some(family) = game.opening.clone() {
            let (results, finding) = self.openings.entry((family, game.side)).or_default();
            results.add(game.result);
            let faults = game.faults.iter().filter(|fault| fault.is_in_opening());
            finding.add(game.overall.accuracy, faults.map(|fault| fault.at), example_at);
        }
        for phase in Phase::ALL {
            if let Some(play) = game.phases.get(phase) {
                let errors = game.errors().filter(|error| error.phase == phase).map(|error| error.at);
                self.phases.entry(phase).or_default().add(play.accuracy, errors, example_at);
            }
        }
        for (fault, cause) in game.faults.iter().filter_map(|fault| Some((fault, fault.cause.as_ref()?))) {
            let findings =
                if cause.kind == ReasonKind::Missed { &mut self.missed } else { &mut self.allowed };
            for &motif in &cause.motifs {
                let finding = findings.entry(motif).or_default();
                finding.add(1);
                finding.show(fault.at, example_at);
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
        if let Some(clock) = &game.clock {
            let trouble = self.time_trouble.get_or_insert_default();
            trouble.moves.add(clock.hurried_moves);
            trouble.other_moves += clock.other_moves;
            trouble.other_errors += clock.other_errors;
            for error in game.errors().filter(|error| error.is(Diagnosis::TimeTrouble)) {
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
            .map(|((name, side), (results, finding))| OpeningFinding { name, side, results, finding })
            .collect();
        openings.sort_by_key(|opening| Reverse(opening.finding.games.count));
        let games = self.overall.as_ref().map_or(0, |overall| overall.games.count);
        PlayerReport {
            games,
            results: self.results,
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
