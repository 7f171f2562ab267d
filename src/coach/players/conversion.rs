//! The exercise `convert`: win a position that the player once failed to win, against the sparring partner.

use shakmaty::{Chess, Move, Position};

use super::{
    exercise::{Exercise, ExerciseKind, Goal},
    searched_move::{SearchedMove, shown},
    setting::rate,
};
use crate::{
    chess::{Game, Line, MoveText, Score, Side},
    coach::{
        Analyst, rating,
        reason::Reason,
        review::{ReviewedGame, ReviewedMove},
        sparring,
    },
    engines::Predictor,
    nets::batcher::BatchError,
};

/// The win percent that a position must have to be set, and below which the win has gone.
const WINNING: f64 = 85.0;
const WIN_GONE: f64 = 60.0;
/// The solver's moves in one attempt.
pub const MAX_MOVES: usize = 200;
/// Of the budget, for a first look at each move.
const QUICK_SHARE: f64 = 0.2;
/// It takes much longer than a tactic, so it comes after those.
const USEFULNESS: i64 = 50;

/// In a game that `side` did not win: their first move in a calm, won position. The move itself was sound, so that the
/// win rests on technique and not on one shot.
pub fn starting_move(game: &ReviewedGame, side: Side) -> Option<&ReviewedMove> {
    let is_calm_win = |pair: &&[ReviewedMove]| {
        let (last, m) = (&pair[0], &pair[1]);
        let is_forcing = |san: &str| san.contains(['x', '+', '#']);
        let is_easy = m.human.as_ref().is_none_or(|human| human.good_move_probability >= 0.5);
        m.side == side
            && m.chances().1 >= WINNING
            && !m.label.is_fault()
            && m.flags.is_empty()
            && is_easy
            && !is_forcing(&last.san)
            && !is_forcing(&m.san)
    };
    game.winner().filter(|&winner| winner != Some(side))?;
    game.moves.windows(2).find(is_calm_win).map(|pair| &pair[1])
}

/// `None` if a deeper search does not confirm the win. The partner plays at `opponent_rating`.
pub fn exercise(
    position: &Chess,
    m: &ReviewedMove,
    game_id: &str,
    opponent_rating: Option<i64>,
    analyst: &mut Analyst,
) -> Result<Option<Exercise>, BatchError> {
    let game = Game::new(position.clone());
    let best = analyst.best(&game, 1.0);
    if best.score.win_percent() < WINNING || matches!(best.score, Score::Mate(..=2)) {
        return Ok(None);
    }
    let partner = opponent_rating.map_or(rating::DEFAULT, |rating| rating::clamp(rating, &mut Vec::new()));
    let exercise = Exercise {
        rating: rate(&game, &best.moves[..1], analyst.predictor)?,
        usefulness: USEFULNESS,
        ..Exercise::new(position, ExerciseKind::Convert, Goal::Win(partner), vec![shown(&game, &best)])
    };
    Ok(Some(exercise.in_game(game_id, m.ply, MoveText { uci: m.uci.clone(), san: m.san.clone() })))
}

pub fn is_over(game: &Game) -> bool {
    let status = game.status();
    status.outcome.is_some() || status.can_claim_draw
}

/// The partner always gives the same reply to the same moves, so that any replica can take an attempt up.
pub fn reply(game: &Game, rating: u16, predictor: &Predictor) -> Result<Move, BatchError> {
    sparring::sample(game, rating, 0, predictor)
}

/// What went wrong with the move that lost the win.
pub struct Failure {
    pub reason: Option<Reason>,
    pub refutation: Option<Line>,
    pub best: Move,
}

/// `None` while `played` keeps the win.
pub fn judge(game: &Game, played: Move, analyst: &mut Analyst) -> Option<Failure> {
    let after = game.after(played);
    let is_drawn = is_over(&after) && !after.position().is_checkmate();
    if after.position().is_checkmate()
        || !is_drawn && (-analyst.best(&after, QUICK_SHARE).score).win_percent() >= WINNING
    {
        return None;
    }
    let searched = SearchedMove::new(game, played, analyst.best(game, 1.0), 1.0, analyst);
    (is_drawn || searched.score().win_percent() < WIN_GONE).then(|| Failure {
        reason: (searched.best.moves[0] != played).then(|| searched.reason(analyst)).flatten(),
        refutation: searched.refutation().filter(|_| !is_drawn),
        best: searched.best.moves[0],
    })
}
