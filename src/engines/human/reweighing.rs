//! The stage after the networks: a fitted correction to each move's log probability.
//!
//! It adds up products of a fact about the move and a fact about the player's circumstances. The order of both
//! lists is part of the file's format.

use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};

use super::{
    Prediction, rank,
    reply_search::{MATE, ReplySearch},
};
use crate::{
    chess::{Game, pgn::Speed, win_percent},
    engines::model::Cause,
    eval::Evaluator,
    nets::human::{ShallowScore, judge},
};

const FORMAT: u32 = 1;
pub const MOVE_FACTS: usize = 20;
pub const CIRCUMSTANCES: usize = 6;
/// So many of the likeliest moves get a reply search, if they are at least this likely.
const CANDIDATES: usize = 6;
const LEAST_CANDIDATE: f32 = 0.015;
/// With less than this on the clock, people begin to hurry.
const HURRY_MS: f64 = 60_000.0;

/// Written by `kibitz train human-reweighing`.
#[derive(Serialize, Deserialize)]
pub struct Reweighing {
    format: u32,
    /// The fingerprint of the weights whose errors it corrects.
    pub network: String,
    weights: [[f64; CIRCUMSTANCES]; MOVE_FACTS],
}

/// How fast the game is, and the mover's time left.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    /// Rapid, if it is not given.
    pub speed: Option<Speed>,
    pub clock_ms: Option<u64>,
}

/// All that the stage knows of one position at one rating.
pub struct Evidence {
    /// The first is the networks' log probability.
    pub moves: Vec<(Move, [f32; MOVE_FACTS])>,
    pub circumstances: [f64; CIRCUMSTANCES],
}

impl Reweighing {
    pub fn new(network: String, weights: [[f64; CIRCUMSTANCES]; MOVE_FACTS]) -> Self {
        Self { format: FORMAT, network, weights }
    }

    pub(super) fn read(bytes: &[u8]) -> Result<Self, Cause> {
        let value: serde_json::Value = serde_json::from_slice(bytes)?;
        if value["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err("a newer version of Kibitz wrote it".into());
        }
        Ok(serde_json::from_value(value)?)
    }

    pub fn predict(&self, evidence: &Evidence) -> Prediction {
        let weights: [f64; MOVE_FACTS] =
            self.weights.map(|row| row.iter().zip(evidence.circumstances).map(|(a, b)| a * b).sum());
        let logit = |facts: &[f32; MOVE_FACTS]| {
            f64::from(facts[0]) + facts.iter().zip(weights).map(|(&a, b)| f64::from(a) * b).sum::<f64>()
        };
        let (moves, logits): (Vec<_>, Vec<_>) =
            evidence.moves.iter().map(|(m, facts)| (*m, logit(facts))).unzip();
        let most = logits.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = logits.iter().map(|logit| (logit - most).exp()).sum();
        rank(&moves, logits.iter().map(|logit| ((logit - most).exp() / total) as f32).collect())
    }
}

/// One position's moves, with the reply searches that have been taken so far. They serve every rating.
pub(super) struct Survey<'a, E> {
    game: &'a Game,
    pub shallow_scores: Vec<ShallowScore>,
    looks: Vec<Option<ReplySearch>>,
    repeats: Vec<bool>,
    evaluator: E,
}

/// A difference in centipawns, on a scale where the first pawn matters most.
fn pawns(cp: i32) -> f32 {
    (cp.abs() as f32 / 100.0).ln_1p().copysign(cp as f32)
}

/// From 0 to 1.
fn chances(cp: i32) -> f32 {
    win_percent(cp.into()) as f32 / 100.0
}

impl<'a, E: Evaluator> Survey<'a, E> {
    pub fn new(game: &'a Game, mut evaluator: E) -> Self {
        let shallow_scores = crate::search::shallow_scores(game.position(), &mut evaluator);
        let history = game.repeatable_history();
        let repeats = |shallow_score: &ShallowScore| {
            let mut after = game.position().clone();
            after.play_unchecked(shallow_score.m);
            history.len() >= 3 && history.contains(&Game::hash_of(&after))
        };
        let (looks, repeats) =
            (vec![None; shallow_scores.len()], shallow_scores.iter().map(repeats).collect());
        Self { game, shallow_scores, looks, repeats, evaluator }
    }

    /// `first` are the first network's probabilities and the others the judge's, in the order of the shallow scores.
    pub fn evidence(
        &mut self,
        first: &[f32],
        probabilities: &[f32],
        rating: u16,
        timing: Timing,
    ) -> Evidence {
        let position = self.game.position();
        let mut likeliest = Vec::from_iter(0..probabilities.len());
        likeliest.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
        let mut looks = vec![None; probabilities.len()];
        for &index in
            likeliest.iter().take(CANDIDATES).filter(|&&index| probabilities[index] >= LEAST_CANDIDATE)
        {
            let look = || ReplySearch::new(position, self.shallow_scores[index].m, &mut self.evaluator);
            looks[index] = Some(*self.looks[index].get_or_insert_with(look));
        }
        let best_look = looks.iter().flatten().map(|look| look.score).max().unwrap_or(0);
        let best_shallow_score =
            self.shallow_scores.iter().map(|shallow_score| shallow_score.settled).max().unwrap_or(0);
        let shortlist = judge::shortlist(first);

        let facts = |(index, shallow_score): (usize, &ShallowScore)| {
            let (probability, repeats) = (probabilities[index].max(1e-9), f32::from(self.repeats[index]));
            let of_any_move = [
                probability.ln(),
                probability,
                probability.sqrt(),
                // Two networks that were trained apart are better together than either.
                (first[index].max(1e-9) / probability).ln(),
                shortlist.contains(&index).into(),
                pawns(best_shallow_score - shallow_score.settled),
                repeats,
                repeats * (2.0 * chances(best_shallow_score) - 1.0),
            ];
            let mut facts = [0.0; MOVE_FACTS];
            let of_a_candidate =
                looks[index].map(|look| candidate_facts(look, shallow_score, best_look, probability));
            let given = of_any_move.into_iter().chain(of_a_candidate.into_iter().flatten());
            facts.iter_mut().zip(given).for_each(|(slot, fact)| *slot = fact);
            (shallow_score.m, facts)
        };
        let pieces = (position.board().occupied() & !position.board().pawns()).count() as f64;
        let circumstances = [
            1.0,
            (f64::from(rating) - 1_600.0) / 500.0,
            (10.0 - pieces) / 6.0,
            (timing.speed == Some(Speed::Bullet)).into(),
            (timing.speed == Some(Speed::Blitz)).into(),
            timing.clock_ms.map_or(0.0, |left| (HURRY_MS / (left as f64 + 2_000.0)).ln().max(0.0)),
        ];
        Evidence { moves: self.shallow_scores.iter().enumerate().map(facts).collect(), circumstances }
    }
}

fn candidate_facts(
    look: ReplySearch,
    shallow_score: &ShallowScore,
    best: i32,
    probability: f32,
) -> [f32; 12] {
    let (loss, chances_lost) = (pawns(best - look.score), chances(best) - chances(look.score));
    [
        1.0,
        loss,
        loss * probability,
        // A move that loses to a capture is easier to see through than one that loses to a quiet move.
        loss * f32::from(look.reply_captures),
        chances_lost,
        chances_lost.sqrt(),
        pawns(look.score - shallow_score.settled).max(0.0),
        pawns(look.score - shallow_score.settled).min(0.0),
        pawns(look.threat.min(look.score + 1_000) - look.score),
        look.gives_check.into(),
        (look.threat == MATE && look.score < MATE).into(),
        (look.score == -MATE).into(),
    ]
}
