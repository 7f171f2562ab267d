//! Practical chances: how likely each player is to err, and which moves set a trap.

mod assessment;
pub mod model;

pub use assessment::{Assessment, Mover};
use assessment::{loss, probability};
use model::{Model, predict};
use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};
use utoipa::ToSchema;

use super::{Analyst, arithmetic, round_to};
use crate::{
    chess::{Game, Line, MoveText, Score},
    nets::batcher::BatchError,
};

/// For a whole answer. The fit of the risk holds for this effort.
pub const DEFAULT_NODES: u64 = 120_000;
/// Shares of a budget: for the position, for each candidate, and for each of the two searches that check a trap.
pub const POSITION_SHARE: f64 = 3.0;
const CANDIDATE_SHARE: f64 = 0.8;
const TRAP_SHARE: f64 = 1.0;
/// What a whole answer may spend.
pub const ALLOWANCE: f64 = 12.0;
const ENGINE_MOVES: usize = 2;
const MAX_CANDIDATES: usize = 5;
/// A person's move is listed from this probability.
const LIKELY_MOVE: f32 = 0.05;
/// A trap's reply is at least this likely, and loses so many points at a first look and at a second.
const NATURAL_REPLY: f64 = 0.15;
const SUSPECT_LOSS: f64 = 13.0;
const TRAP_LOSS: f64 = 21.0;

/// It is cached, so fields are only added, with defaults.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Chances {
    /// The chance that the mover makes a mistake or a blunder here; 0 when the game is over.
    pub risk: f64,
    /// The engine's best moves and the likeliest human ones, best first.
    pub moves: Vec<PracticalMove>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PracticalMove {
    #[serde(flatten)]
    pub text: MoveText,
    /// From White's side. A mate is counted from before the move.
    pub score: Score,
    /// The chance that the mover plays it.
    pub probability: f64,
    /// The chance that the opponent answers it with a mistake or a blunder.
    pub opponent_risk: f64,
    /// The mover's share of the point after it, from 0 to 1.
    pub expected_score: f64,
    #[schema(required)]
    pub trap: Option<Trap>,
}

/// A natural reply that loses.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Trap {
    pub reply: MoveText,
    /// The chance that the opponent plays it.
    pub probability: f64,
    /// The mover's best line after that reply.
    pub refutation: Line,
}

/// The game must not be over.
pub fn chances(game: &Game, mover: Mover, analyst: &mut Analyst) -> Result<Chances, BatchError> {
    let here = Assessment::new(game, mover, POSITION_SHARE, analyst)?;
    let engines =
        analyst.lines(game, CANDIDATE_SHARE, ENGINE_MOVES, &[]).into_iter().map(|line| line.moves[0]);
    let peoples = here.prediction.iter().filter(|(_, chance)| *chance >= LIKELY_MOVE).map(|&(m, _)| m);
    let candidates: indexmap::IndexSet<Move> =
        std::iter::once(here.lines[0].moves[0]).chain(engines).chain(peoples).collect();
    let (mut moves, mut suspects) = (Vec::new(), Vec::new());
    for m in candidates.into_iter().take(MAX_CANDIDATES) {
        let (listed, suspect) = candidate(game, m, probability(&here.prediction, m), mover, analyst)?;
        suspects.extend(suspect.map(|suspect| (moves.len(), m, suspect)));
        moves.push(listed);
    }
    // A trap is checked at full strength or not named, so the likeliest go first.
    suspects.sort_by(|a, b| b.2.1.total_cmp(&a.2.1));
    for (index, m, (reply, chance)) in suspects {
        if analyst.left() >= 2.5 * TRAP_SHARE {
            moves[index].trap = confirm_trap(&game.after(m), reply, chance, analyst);
        }
    }
    let own = |listed: &PracticalMove| listed.score.for_side(game.position().turn());
    moves.sort_by_key(|listed| std::cmp::Reverse(rank(own(listed))));
    let risk = if game.position().legal_moves().len() == 1 {
        0.0
    } else {
        predict(&Model::built_in().risk, &here.risk_features)
    };
    Ok(Chances { risk: round_to(risk, 3), moves })
}

/// Orders scores, with a quicker mate above a slower one.
fn rank(score: Score) -> i32 {
    match score {
        Score::Cp(cp) => cp,
        Score::Mate(moves) => 1_000_000 * moves.signum() - moves,
    }
}

/// A reply that may be a trap, with its probability.
type Suspect = (Move, f64);

fn candidate(
    game: &Game,
    m: Move,
    chance: f64,
    mover: Mover,
    analyst: &mut Analyst,
) -> Result<(PracticalMove, Option<Suspect>), BatchError> {
    let (position, after) = (game.position(), game.after(m));
    let listed = |score: Score, opponent_risk: f64, expected_score: f64| PracticalMove {
        text: MoveText::new(position, m),
        score: score.for_side(position.turn()),
        probability: round_to(chance, 4),
        opponent_risk: round_to(opponent_risk, 3),
        expected_score: round_to(expected_score, 3),
        trap: None,
    };
    let status = after.status();
    if status.winner.is_some() {
        return Ok((listed(Score::Mate(1), 0.0, 1.0), None));
    } else if status.outcome.is_some() || status.can_claim_draw {
        return Ok((listed(Score::Cp(0), 0.0, 0.5), None));
    }
    let (there, model) =
        (Assessment::new(&after, mover.opponent(), CANDIDATE_SHARE, analyst)?, Model::built_in());
    let best = there.lines[0].score;
    let score = match -best {
        Score::Mate(moves @ 1..) => Score::Mate(moves + 1),
        score => score,
    };
    let losing = there.lines.iter().filter(|line| loss(best, line.score) >= SUSPECT_LOSS);
    let replies = losing.map(|line| (line.moves[0], probability(&there.prediction, line.moves[0])));
    let suspect = replies.filter(|reply| reply.1 >= NATURAL_REPLY).max_by(|a, b| a.1.total_cmp(&b.1));
    let risk = if after.position().legal_moves().len() == 1 {
        0.0
    } else {
        predict(&model.risk, &there.risk_features)
    };
    Ok((listed(score, risk, 1.0 - predict(&model.expected_score, &there.score_features)), suspect))
}

/// `game` ends with the move that sets the trap. A reply that only fails to punish a bad move is no trap, so it must
/// leave the opponent worse off than level.
fn confirm_trap(game: &Game, reply: Move, chance: f64, analyst: &mut Analyst) -> Option<Trap> {
    let sprung = Some(game.after(reply)).filter(|sprung| sprung.status().outcome.is_none())?;
    let refutation = analyst.best(&sprung, TRAP_SHARE);
    let defence = analyst.best_without(game, TRAP_SHARE, &[reply])?;
    let loses = arithmetic::loss(defence.score, -refutation.score) >= TRAP_LOSS
        && refutation.score.win_percent() >= 60.0;
    loses.then(|| Trap {
        reply: MoveText::new(game.position(), reply),
        probability: round_to(chance, 4),
        refutation: Line::new(
            sprung.position(),
            &refutation.moves,
            Some(refutation.score.for_side(sprung.position().turn())),
        ),
    })
}
