//! Puzzles from the chances that arose in a game.

use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};
use utoipa::ToSchema;

use super::{
    Analyst, arithmetic, best_line, difficulty,
    reason::{self, Motif},
};
use crate::{
    chess::{Game, MoveText, Outcome, Score, Side, fen},
    nets::batcher::BatchError,
    search::RankedLine,
};

/// Points of win percent that the mistake must give away.
const SWING: f64 = 30.0;
/// The rule asks for 200 centipawns and a lead of 35 points. The margins allow for a deeper search's second thoughts.
const WINNING_CP: i32 = 250;
const LEAD: f64 = 42.0;
const MAX_TURNS: usize = 6;
const MAX_MATES: usize = 6;
/// Shares of a position's budget.
const BEST_SHARE: f64 = 2.0;
const RIVAL_SHARE: f64 = 4.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Puzzle {
    /// The solver is to move.
    pub fen: String,
    pub side: Side,
    /// The solver's moves and the replies between them.
    pub solution: Vec<MoveText>,
    /// For each of the solver's turns: the other moves that must be accepted.
    pub alternatives: Vec<Vec<MoveText>>,
    pub motifs: Vec<Motif>,
    /// The difficulty, on the scale of Lichess's puzzles.
    pub rating: u16,
    /// The game's index in the review.
    pub game: usize,
    /// The ply that the solver had to play.
    pub ply: usize,
    /// Whether the first move was found in the game.
    pub found: bool,
}

/// Whether a move with these scores, its player's before and after, may have left a puzzle.
pub fn is_chance((before, after): (Score, Score)) -> bool {
    arithmetic::loss(before, after) >= SWING && -after.capped_cp() >= WINNING_CP
}

/// The puzzle at the end of `game`, if one move wins there. `played` is what the player did.
pub fn mine(game: &Game, played: Option<Move>, analyst: &mut Analyst) -> Result<Option<Puzzle>, BatchError> {
    let (mut line, mut alternatives, mut real_turns) = (Vec::new(), Vec::new(), 0);
    let mut current = game.clone();
    while alternatives.len() < MAX_TURNS && Outcome::of(current.position()).is_none() {
        // A turn that cannot be checked at full strength is not set.
        if analyst.left() < BEST_SHARE + 2.0 * RIVAL_SHARE {
            break;
        }
        let Some((best, others)) = only_win(&current, analyst) else { break };
        alternatives.push(others.iter().map(|&m| MoveText::new(current.position(), m)).collect::<Vec<_>>());
        if current.position().legal_moves().len() > 1 {
            real_turns = alternatives.len();
        }
        for &m in best.moves.iter().take(2) {
            line.push(m);
            current.play(m);
        }
        if best.moves.len() < 2 {
            break;
        }
    }
    if real_turns == 0 || game.position().legal_moves().len() == 1 {
        return Ok(None);
    }
    line.truncate(2 * real_turns - 1);
    alternatives.truncate(real_turns);

    let played = played.map(|m| MoveText::new(game.position(), m));
    let solution = MoveText::along(game.position(), line.iter().copied());
    Ok(Some(Puzzle {
        fen: fen::write(game.position()),
        side: game.position().turn().into(),
        found: played.is_some_and(|played| played == solution[0] || alternatives[0].contains(&played)),
        solution,
        alternatives,
        motifs: reason::motifs_of(game, &line),
        rating: difficulty::Formula::built_in().rate(&difficulty::features(game, &line, analyst.predictor)?),
        game: 1,
        ply: game.moves().len() + 1,
    }))
}

/// The winning line and the other moves that mate, if nothing else comes close.
fn only_win(game: &Game, analyst: &mut Analyst) -> Option<(RankedLine, Vec<Move>)> {
    let best =
        Some(best_line(game, BEST_SHARE, analyst)).filter(|best| best.score.capped_cp() >= WINNING_CP)?;
    let mut accepted = vec![best.moves[0]];
    while let Some(rival) = analyst.best_without(game, RIVAL_SHARE, &accepted) {
        match (best.score, rival.score) {
            (Score::Mate(_), Score::Mate(1..)) if accepted.len() < MAX_MATES => accepted.push(rival.moves[0]),
            _ if best.score.win_percent() - rival.score.win_percent() >= LEAD => break,
            _ => return None,
        }
    }
    Some((best, accepted.split_off(1)))
}
