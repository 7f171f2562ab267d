use super::{
    facts::{Claim, Facts},
    tactic::Tactic,
    types::{Flag, Reason},
};

/// A reason that has been proposed, on its way through the checks and the ranking.
pub struct Candidate {
    pub reason: Reason,
    pub flag: Option<Flag>,
    /// The index of the evidence's branch that shows it.
    pub branch: usize,
    pub basis: Basis,
    /// The share of that branch's lines in which it holds. The checks fill it in.
    pub support: f64,
}

/// What a candidate rests on, which decides how it is checked.
pub enum Basis {
    /// A mate or a draw, which the search has seen to its end.
    Forced,
    /// Material that the line wins. `credit` is what the fault itself took and the count leaves out.
    Gain { tactic: Box<Tactic>, credit: i32 },
    /// A tactic that takes something, though the line comes out about even.
    Motif(Box<Tactic>),
    /// The centipawns by which a side is ahead after an exchange, in every line.
    MaterialLead(i32),
    /// A fact about the board, and how much of it there is in its own unit, such as squares or ranks.
    Concept { claim: Claim, size: i32 },
}

impl Candidate {
    pub(super) fn new(reason: Reason, basis: Basis) -> Self {
        Self { reason, flag: None, branch: 0, basis, support: 1.0 }
    }

    pub fn facts(&self) -> &Facts {
        self.reason.facts.as_ref().expect("only stored reasons lack facts")
    }

    pub fn claim(&self) -> Claim {
        self.facts().claim
    }

    /// Whether the fault itself draws the game by the rules, which needs no model to be worth saying.
    pub(super) fn ends_the_game(&self) -> bool {
        matches!(self.basis, Basis::Forced) && self.facts().moves.is_empty()
    }

    pub(super) fn tactic(&self) -> Option<&Tactic> {
        match &self.basis {
            Basis::Gain { tactic, .. } | Basis::Motif(tactic) => Some(tactic),
            Basis::Forced | Basis::MaterialLead(_) | Basis::Concept { .. } => None,
        }
    }
}
