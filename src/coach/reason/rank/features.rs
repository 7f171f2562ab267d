//! What the model knows of a candidate. Scores are in pawns, from the side of the branch's winner.

use shakmaty::{Move, Position, Role};

use super::model::Row;
use crate::{
    chess::{Score, exchange},
    coach::reason::{
        candidate::{Basis, Candidate},
        check::prize_falls_in,
        evidence::{Branch, Continuation, Evidence},
        facts::{Cause, ReasonKind},
        propose::motifs::newly_attacked,
        settled::PAWN,
        topics::{Concept, Theme},
        types::Certainty,
    },
};

/// Stands for a measure that could not be taken, such as a pass while in check.
const MISSING: f32 = -20.0;
/// A mate, beside material.
const MATE_PAWNS: f32 = 12.0;
/// A forced draw, or a won pawn ending.
const RESULT_PAWNS: f32 = 4.0;

struct Case<'a> {
    candidate: &'a Candidate,
    all: &'a [Candidate],
    evidence: &'a Evidence<'a>,
    branch: &'a Branch,
}

type Feature = (&'static str, fn(&Case) -> f32);

const FEATURES: &[Feature] = &[
    // The candidate.
    ("allowed", |it| flag(it.branch.kind == ReasonKind::Allowed)),
    ("proved", |it| flag(it.candidate.reason.certainty == Certainty::Proved)),
    ("forced", |it| flag(matches!(it.candidate.basis, Basis::Forced))),
    ("concept", |it| flag(matches!(it.candidate.basis, Basis::Concept { .. }))),
    ("initiative", |it| flag(it.candidate.reason.concept == Some(Concept::Initiative))),
    ("about_material", |it| flag(it.candidate.reason.theme == Theme::Material)),
    ("about_the_king", |it| flag(it.candidate.reason.theme == Theme::KingSafety)),
    ("size", |it| match it.candidate.basis {
        Basis::Concept { size, .. } => size as f32,
        Basis::MaterialLead(lead) => (lead / PAWN) as f32,
        _ => MISSING,
    }),
    ("support", |it| it.candidate.support as f32),
    ("lines", |it| it.branch.lines.len() as f32),
    ("quoted_plies", |it| it.candidate.facts().moves.len() as f32),
    ("sequel_plies", |it| it.candidate.facts().sequel.len() as f32),
    ("idle_moves", |it| it.candidate.tactic().map_or(MISSING, |tactic| tactic.idle_moves() as f32)),
    ("gain", |it| worth(it.candidate)),
    ("gain_for_drop", |it| worth(it.candidate) / it.drop()),
    ("has_threat", |it| flag(it.candidate.facts().threat.is_some())),
    ("threat_plies", |it| it.candidate.facts().threat_sequel.len() as f32),
    ("also_takes", |it| flag(it.candidate.facts().also_takes.is_some())),
    ("also_attacks", |it| it.candidate.facts().also_attacks.len() as f32),
    ("has_prevention", |it| flag(it.candidate.facts().prevention.is_some())),
    ("gift", |it| flag(it.candidate.tactic().is_some_and(|tactic| tactic.first_gift().is_some()))),
    ("target_has_just_moved", |it| {
        let moved = it.evidence.fault.played.to().to_string();
        flag(it.candidate.facts().targets.iter().any(|piece| piece.square == moved))
    }),
    ("has_side_line", |it| flag(it.candidate.reason.side_line.is_some())),
    ("was_threatened", |it| flag(it.candidate.facts().cause == Some(Cause::IgnoresThreat))),
    ("has_cause", |it| flag(it.candidate.facts().cause.is_some())),
    ("target", |it| {
        it.candidate.facts().targets.first().map_or(MISSING, |piece| f32::from(piece.role as u8))
    }),
    ("target_is_taken", |it| it.target_is_taken()),
    ("prize_falls_anyway", |it| it.prize_falls_anyway()),
    // The other candidates.
    ("draw_opposite", |it| {
        flag(
            it.all
                .iter()
                .any(|other| other.reason.theme == Theme::Draw && other.reason.kind != it.branch.kind),
        )
    }),
    ("best_gain_here", |it| it.best_gain(true)),
    ("best_gain_opposite", |it| it.best_gain(false)),
    ("gain_beyond_opposite", |it| worth(it.candidate) - it.best_gain(false)),
    ("rivals_here", |it| it.all.iter().filter(|other| other.branch == it.candidate.branch).count() as f32),
    ("rivals", |it| it.all.len() as f32),
    // The fault.
    ("best_moves_same_piece", |it| {
        flag(
            it.evidence
                .fault
                .best
                .moves
                .first()
                .is_some_and(|best| best.from() == it.evidence.fault.played.from()),
        )
    }),
    ("loss", |it| it.evidence.fault.loss() as f32),
    ("drop", |it| it.drop()),
    ("score", |it| pawns(it.branch.score)),
    ("opposite_score", |it| -pawns(it.opposite().score)),
    ("pieces", |it| it.evidence.fault.game.position().board().occupied().count() as f32),
    ("fault_takes", |it| exchange::immediate_gain(it.evidence.fault.played) as f32 / PAWN as f32),
    ("fault_is_pawn_move", |it| flag(it.evidence.fault.played.role() == Role::Pawn)),
    ("fault_over_pass", |it| it.over_pass(-pawns(it.evidence.fault.reply.score))),
    ("best_over_pass", |it| it.over_pass(pawns(it.evidence.fault.best.score))),
    // The material in the lines.
    ("line_gain", |it| it.branch.mean_gain() as f32 / PAWN as f32),
    ("opposite_line_gain", |it| it.opposite().mean_gain() as f32 / PAWN as f32),
    ("least_line_gain", |it| {
        it.branch.settled.iter().map(|line| line.gain(it.branch.winner()) / PAWN).min().unwrap_or(0) as f32
    }),
    ("early_line_gain", |it| {
        (it.branch.settled[0].gain_at(it.branch.settled[0].first_quiet_ply(), it.branch.winner()) / PAWN)
            as f32
    }),
    ("material_edge", |it| it.edge()),
    ("edge_for_drop", |it| it.edge() / it.drop()),
    ("gain_beyond_edge", |it| worth(it.candidate) - it.edge()),
    // The key move.
    ("lead", |it| it.lead(it.branch)),
    ("opposite_lead", |it| it.lead(it.opposite())),
    ("key_takes", |it| {
        it.key(it.branch, |branch, m| {
            exchange::gain(branch.game.position().board(), branch.winner(), m) / PAWN
        })
    }),
    ("key_role", |it| it.key(it.branch, |_, m| m.role() as i32)),
    ("key_is_the_engines", |it| flag(it.candidate.branch < 2)),
    ("key_checks", |it| it.key(it.branch, |branch, m| branch.game.after(m).position().is_check().into())),
    ("key_force", |it| it.key(it.branch, force)),
    ("opposite_key_force", |it| it.key(it.opposite(), force)),
    ("key_comes_anyway", |it| it.key_comes_anyway()),
    ("key_threat", |it| it.beside(it.branch.threat.as_ref())),
    ("natural_reply_loses", |it| it.beside(it.branch.natural.as_ref())),
    ("key_after_pass", |it| it.beside(it.branch.after_a_pass.as_ref())),
    ("key_after_best", |it| it.key_after_best()),
];

pub fn names() -> Vec<String> {
    FEATURES.iter().map(|(name, _)| (*name).to_owned()).collect()
}

pub fn of_all(all: &[Candidate], evidence: &Evidence) -> Vec<Row> {
    let row = |candidate: &Candidate| {
        let case = Case { candidate, all, evidence, branch: &evidence.branches[candidate.branch] };
        let values = FEATURES.iter().map(|(_, value)| value(&case)).collect();
        Row { class: class(candidate.reason.kind, candidate), values }
    };
    all.iter().map(row).collect()
}

pub fn class(kind: ReasonKind, candidate: &Candidate) -> String {
    let basis = match (&candidate.basis, candidate.reason.certainty) {
        (_, Certainty::Proved) => "proved",
        (Basis::Gain { .. }, Certainty::Likely) => "gain",
        (_, Certainty::Likely) => "likely",
    };
    [kind.into(), basis, candidate.claim().into()].join("/")
}

fn flag(is_true: bool) -> f32 {
    is_true.into()
}

fn pawns(score: Score) -> f32 {
    score.capped_cp() as f32 / PAWN as f32
}

/// What the candidate says is won, in pawns. A long mate counts for less than a short one.
fn worth(candidate: &Candidate) -> f32 {
    match (&candidate.basis, candidate.reason.line.score) {
        (Basis::Gain { tactic, .. }, _) => tactic.gain as f32 / PAWN as f32,
        (Basis::Forced, Some(Score::Mate(moves))) => (MATE_PAWNS + 2.0 - 2.0 * moves.abs() as f32).max(3.0),
        (Basis::Forced, _) => RESULT_PAWNS,
        _ => 0.0,
    }
}

/// How many of these the move does: it takes, it checks, and it attacks.
fn force(branch: &Branch, m: Move) -> i32 {
    i32::from(m.is_capture()) + newly_attacked(branch.game.position(), m).len() as i32
}

impl Case<'_> {
    fn opposite(&self) -> &Branch {
        self.evidence.opposite(self.branch)
    }

    fn drop(&self) -> f32 {
        (self.evidence.fault.drop_cp() as f32 / PAWN as f32).clamp(0.3, MATE_PAWNS)
    }

    fn edge(&self) -> f32 {
        self.evidence.material_edge(self.branch) as f32 / PAWN as f32
    }

    /// As a part of the drop.
    fn lead(&self, branch: &Branch) -> f32 {
        (branch.lead as f32 / PAWN as f32 / self.drop()).clamp(-2.0, 2.0)
    }

    /// How much better than a pass the mover's `score` is, as a part of the drop.
    fn over_pass(&self, score: f32) -> f32 {
        self.evidence.pass.as_ref().map_or(MISSING, |pass| (score + pawns(pass.line.score)) / self.drop())
    }

    /// How much more the winner scores there than in the branch.
    fn beside(&self, other: Option<&Continuation>) -> f32 {
        other.map_or(MISSING, |other| pawns(other.line.score) - pawns(self.branch.score))
    }

    fn key(&self, branch: &Branch, value: fn(&Branch, Move) -> i32) -> f32 {
        branch.key_move().map_or(MISSING, |m| value(branch, m) as f32)
    }

    /// The most that another candidate wins, on this side of the fault or on the other.
    fn best_gain(&self, is_same_kind: bool) -> f32 {
        let counts = |other: &&Candidate| {
            !std::ptr::eq(*other, self.candidate) && (other.reason.kind == self.branch.kind) == is_same_kind
        };
        self.all.iter().filter(counts).map(worth).fold(0.0, f32::max)
    }

    /// Which of the winner's moves in the opposite line is the key move, if any is.
    fn key_comes_anyway(&self) -> f32 {
        let is_key =
            |m: Move| self.branch.key_move().is_some_and(|key| (key.role(), key.to()) == (m.role(), m.to()));
        self.opposite().settled[0]
            .moves_of(self.branch.winner())
            .position(is_key)
            .map_or(10.0, |at| at as f32)
    }

    /// How much worse than the opponent's best the same reply is after the best move.
    fn key_after_best(&self) -> f32 {
        let other = self.branch.after_the_best.as_ref();
        other.map_or(MISSING, |other| pawns(other.line.score) + pawns(self.evidence.fault.best.score))
    }

    fn prize_falls_anyway(&self) -> f32 {
        let (Some(tactic), lines) = (self.candidate.tactic(), &self.opposite().settled) else {
            return MISSING;
        };
        lines.iter().filter(|line| prize_falls_in(line, tactic)).count() as f32 / lines.len() as f32
    }

    fn target_is_taken(&self) -> f32 {
        let targets = &self.candidate.facts().targets;
        let takes_one =
            |m: Move| m.is_capture() && targets.iter().any(|piece| piece.square == m.to().to_string());
        flag(self.branch.settled[0].moves_of(self.branch.winner()).any(takes_one))
    }
}

#[cfg(test)]
mod tests {
    use super::{super::model::Model, *};

    #[test]
    fn the_built_in_model_was_fitted_to_these_features() {
        assert_eq!(Model::built_in().features, names(), "run `kibitz train reasons`");
    }
}
