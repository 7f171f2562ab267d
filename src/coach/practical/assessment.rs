//! What a player of some rating is likely to do in one position, and what each such move would cost.

use shakmaty::{Board, Move, Position};

use super::model::{RISK_FEATURES, SCORE_FEATURES};
use crate::{
    chess::{Game, Score, exchange},
    coach::{
        Analyst,
        arithmetic::{self, Judgment},
    },
    engines::{Prediction, human::Timing},
    nets::batcher::BatchError,
    search::RankedLine,
};

/// People's moves are searched if they are at least this likely, up to so many.
const LIKELY: f32 = 0.02;
const MAX_MOVES: usize = 7;
/// Of an assessment's nodes, for finding the best move. The rest compare the likely moves with it.
const BEST_MOVE_PART: f64 = 0.35;
/// Losses count up to this many points, so that one lost queen does not outweigh the rest.
const LARGEST_LOSS: f64 = 40.0;

/// The player to move.
#[derive(Clone, Copy)]
pub struct Mover {
    /// Both on Lichess's rapid scale.
    pub rating: u16,
    pub opponent_rating: u16,
    pub timing: Timing,
}

impl Mover {
    /// The other player, whose clock is not known.
    pub fn opponent(self) -> Self {
        Self {
            rating: self.opponent_rating,
            opponent_rating: self.rating,
            timing: Timing { clock_ms: None, ..self.timing },
        }
    }
}

pub struct Assessment {
    /// The best move and the likely ones, from one search, best first.
    pub lines: Vec<RankedLine>,
    pub prediction: Prediction,
    pub risk_features: [f64; RISK_FEATURES],
    pub score_features: [f64; SCORE_FEATURES],
}

/// The points of win percent that a move loses. A mate that is lost or allowed is a mistake, whatever it costs.
pub fn loss(best: Score, score: Score) -> f64 {
    let is_mistake = arithmetic::judge(best, score) >= Some(Judgment::Mistake);
    let is_mate = matches!(best, Score::Mate(_)) || matches!(score, Score::Mate(_));
    arithmetic::loss(best, score).max(if is_mistake && is_mate { arithmetic::THRESHOLDS[2] } else { 0.0 })
}

pub fn probability(prediction: &Prediction, m: Move) -> f64 {
    prediction.iter().find(|(other, _)| *other == m).map_or(0.0, |found| found.1.into())
}

impl Assessment {
    /// Spends `share` of the budget. The position must have a legal move.
    pub fn new(game: &Game, mover: Mover, share: f64, analyst: &mut Analyst) -> Result<Self, BatchError> {
        let prediction = analyst.predictor.timed(mover.timing).predict_blocking(game, mover.rating)?;
        let first = analyst.best(game, BEST_MOVE_PART * share);
        let likely =
            prediction.iter().take(MAX_MOVES).filter(|&&(m, chance)| chance >= LIKELY && m != first.moves[0]);
        let moves: Vec<Move> = likely.map(|&(m, _)| m).chain([first.moves[0]]).collect();
        let lines = analyst.lines(game, (1.0 - BEST_MOVE_PART) * share, moves.len(), &moves);
        let chances = Vec::from_iter(
            lines
                .iter()
                .map(|line| (probability(&prediction, line.moves[0]), loss(lines[0].score, line.score))),
        );
        let mean = |value: &dyn Fn(f64) -> f64| {
            chances.iter().map(|&(chance, loss)| chance * value(loss)).sum::<f64>()
        };
        // A shallow search is unsure near a threshold, so a loss passes it gradually.
        let share_losing = |points: f64| mean(&|loss| 1.0 / (1.0 + (4.0 * (points - loss) / points).exp()));
        let log_odds = |share: f64| ((share + 0.02) / (1.02 - share)).ln();
        let (position, best) = (game.position(), lines[0].score);
        let pawns = f64::from(best.capped_cp()) / 100.0;
        let pieces = position.board().occupied().count() as f64 / 16.0 - 1.0;
        let level = (f64::from(mover.rating) - 1_600.0) / 400.0;
        let (expected_loss, unsearched) =
            (mean(&|loss| loss.min(LARGEST_LOSS)), (1.0 - mean(&|_| 1.0)).max(0.0));
        // Far from level, a pawn is worth few points of win percent, so there is less to lose.
        let sharpness = best.win_percent() * (100.0 - best.win_percent()) / 2_500.0;
        // In the first moves the two armies hardly touch, so a move that looks doubtful seldom loses much.
        let at_home = Board::new()
            .into_iter()
            .filter(|&(square, piece)| position.board().piece_at(square) == Some(piece));
        let undeveloped = at_home.count().saturating_sub(20) as f64 / 12.0;
        let risk_features = [
            1.0,
            log_odds(share_losing(10.0)),
            log_odds(share_losing(5.0)),
            log_odds(share_losing(20.0)),
            (0.3 + expected_loss).ln(),
            (0.003 + unsearched).ln(),
            (0.003 + unsearched).ln() * sharpness,
            chances[0].0,
            sharpness,
            (best.win_percent() / 25.0).min(1.0),
            pawns / 10.0,
            f64::from(matches!(best, Score::Mate(1..))),
            (first.score.win_percent() - best.win_percent()).abs().ln_1p(),
            level,
            pieces,
            f64::from(position.board().queens().any()),
            (position.legal_moves().len() as f64).ln(),
            log_odds(share_losing(10.0)) * sharpness,
            undeveloped,
            undeveloped * log_odds(share_losing(10.0)),
        ];
        let (lead, gap) = (
            pawns.signum() * pawns.abs().sqrt(),
            (f64::from(mover.rating) - f64::from(mover.opponent_rating)) / 400.0,
        );
        let material =
            f64::from(exchange::balance(position.board(), position.turn()).clamp(-900, 900)) / 300.0;
        let score_features = [
            1.0,
            pawns / 4.0,
            lead,
            gap,
            lead * (level - gap / 2.0),
            lead * pieces,
            gap * pieces,
            material,
            expected_loss / 10.0,
            if matches!(best, Score::Mate(_)) { pawns.signum() } else { 0.0 },
        ];
        Ok(Self { lines, prediction, risk_features, score_features })
    }
}
