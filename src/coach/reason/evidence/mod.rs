//! The first stage: every search that a fault needs. The later stages only read what is gathered here.

mod branch;
mod draws;
mod perpetual;

pub use branch::{Branch, Continuation};
pub use draws::draw_at;
use shakmaty::{Move, Position};

use super::{
    facts::ReasonKind,
    fault::{Fault, centipawns},
    settled::PAWN,
};
use crate::{
    chess::{Game, Score, exchange},
    coach::Analyst,
    search::RankedLine,
};

/// About what the evidence of one fault costs, in shares of a budget. With less in hand, every search shrinks alike.
const SHARES: f64 = 1.6;
const RIVALS_SHARE: f64 = 0.1;
const PROBE_SHARE: f64 = 0.05;
/// A plainer move than the engine's can make the point if it keeps this part of the advantage.
const KEPT_PART: f64 = 0.7;

pub struct Evidence<'a> {
    pub fault: Fault<'a>,
    /// The opponent's best reply, then the best move, and then any plainer moves that do about as well as these.
    pub branches: Vec<Branch>,
    /// What the opponent would have done had the player passed.
    pub pass: Option<Continuation>,
}

impl<'a> Evidence<'a> {
    pub fn gather(fault: Fault<'a>, analyst: &mut Analyst) -> Self {
        analyst.scaled_to(SHARES, |analyst| {
            let (after, before) = (fault.after(), fault.game.position());
            let mut branches = vec![
                Branch::gather(ReasonKind::Allowed, before, &after, fault.reply, analyst),
                Branch::gather(ReasonKind::Missed, before, fault.game, fault.best, analyst),
            ];
            for index in 0..2 {
                let (lead, plainer) = rivals(&branches[index], fault, analyst);
                let Branch { kind, game, .. } = &branches[index];
                let plainer = plainer.map(|(line, cost)| Branch {
                    lead: -cost,
                    ..Branch::gather(*kind, before, game, &line, analyst)
                });
                branches[index].lead = lead;
                branches.extend(plainer);
            }
            let passed = Continuation::passed(fault.game);
            let after_best = fault.best.moves.first().map(|&best| fault.game.after(best));
            for branch in &mut branches {
                branch.probe_replies(analyst);
                if let Some(reply) = branch.key_move().filter(|_| branch.kind == ReasonKind::Allowed) {
                    branch.after_a_pass = same_move_in(passed.as_ref(), reply, analyst);
                    branch.after_the_best = same_move_in(after_best.as_ref(), reply, analyst);
                }
            }
            let pass = passed.map(|game| Continuation { line: analyst.best(&game, PROBE_SHARE), game });
            Self { fault, branches, pass }
        })
    }

    /// The engine's own choice on the other side of the fault, which `branch` is set against.
    pub fn opposite(&self, branch: &Branch) -> &Branch {
        &self.branches[usize::from(branch.kind == ReasonKind::Allowed)]
    }

    /// How much more material the branch's winner ends with there than in the opposite one, on average.
    pub fn material_edge(&self, branch: &Branch) -> f64 {
        branch.mean_gain() + self.opposite(branch).mean_gain()
    }
}

/// How far the branch's first move leads the next best, and a capture that does nearly as well, with what it costs.
fn rivals(branch: &Branch, fault: Fault, analyst: &mut Analyst) -> (i32, Option<(RankedLine, i32)>) {
    let (game, position) = (&branch.game, branch.game.position());
    let Some(key) = branch.key_move().filter(|_| game.status().outcome.is_none()) else { return (0, None) };
    let cost = |line: &RankedLine| centipawns(branch.score) - centipawns(line.score);
    let excluded = [key, if branch.kind == ReasonKind::Missed { fault.played } else { key }];
    let Some(second) = analyst.best_without(game, RIVALS_SHARE, &excluded) else { return (0, None) };
    let lead = cost(&second).max(0);

    let takes = |m: &Move| exchange::gain(position.board(), position.turn(), *m);
    let capture = position.legal_moves().into_iter().filter(|m| !excluded.contains(m)).max_by_key(takes);
    let plainer = match capture.filter(|m| takes(m) >= PAWN.max(takes(&key) + 1)) {
        _ if matches!(branch.score, Score::Mate(1..=2)) => None,
        Some(m) if m != second.moves[0] => Some(analyst.line_of(game, RIVALS_SHARE, m)),
        Some(_) => Some(second),
        None => Some(second).filter(|line| line.moves[0].is_capture() && !key.is_capture()),
    };
    let other_score = if branch.kind == ReasonKind::Allowed { fault.best.score } else { fault.reply.score };
    let advantage = |score: Score| f64::from(score.capped_cp() + other_score.capped_cp());
    let does_as_well = |line: &RankedLine| advantage(line.score) >= KEPT_PART * advantage(branch.score);
    (lead, plainer.filter(does_as_well).map(|line| (line.clone(), cost(&line).max(0))))
}

/// The line that starts with `m`, if it can be played in `game` and takes the same there.
fn same_move_in(game: Option<&Game>, m: Move, analyst: &mut Analyst) -> Option<Continuation> {
    let game = game.filter(|game| game.position().legal_moves().contains(&m))?;
    Some(Continuation { line: analyst.line_of(game, PROBE_SHARE, m), game: game.clone() })
}
