//! A threat that takes a search to see, such as a trap or a fork to come: what the winner would do after a pass.

use shakmaty::{Chess, Position, Role, Square};

use super::{Claim, Contrast, Feature, Finding};
use crate::{
    chess::{Game, Outcome, Score, attacks::attackers, notation},
    coach::{
        Analyst,
        reason::{
            PAWN,
            motifs::newly_attacked,
            tactic::{Tactic, after_pass},
        },
    },
};

/// Shares of a budget: for the threat, and for the move that makes it.
const THREAT_SHARE: f64 = 0.05;
const MOVE_SHARE: f64 = 0.02;
/// A threat must make its point in three moves.
const MOST_PLIES: usize = 5;

pub fn detect(contrast: &Contrast, analyst: &mut Analyst) -> Option<Finding> {
    let ((before, m, after), ply) = (contrast.own_move()?, contrast.first_index() + 1);
    let passed =
        after_pass(after).filter(|passed| Outcome::of(passed).is_none() && contrast.survives(m.to(), ply))?;
    let passed = Game::new(passed);
    let line = analyst.best(&passed, THREAT_SHARE);
    let tactic = match line.score {
        // A mate in one is on the board, for `king_attack` to find.
        Score::Mate(2..) => Some(Tactic::whole(&passed, &line.moves)).filter(Tactic::mates),
        Score::Mate(_) => None,
        Score::Cp(_) => {
            Some(Tactic::new(&passed, &line.moves, passed.position())).filter(|tactic| tactic.gain >= PAWN)
        }
    };
    let tactic = tactic.filter(|tactic| tactic.moves.len() <= MOST_PLIES && tactic.idle_moves() == 0)?;
    // A threat that scores no more than the move itself was there before it.
    let own = analyst.line_of(&Game::new(before.clone()), MOVE_SHARE, m).score;
    if line.score.capped_cp() - own.capped_cp() < PAWN {
        return None;
    }
    let (blow, bites) = (tactic.moves[0], 45 * i32::from(contrast.material_edge() > 0));
    let found =
        |claim, size, target| Feature::new(claim, size + bites).by([m.to()]).against([target]).at(ply);
    let takes_a_piece = blow.capture().is_some_and(|role| role != Role::Pawn);
    if !tactic.mates() && (takes_a_piece || tactic.gain < 2 * PAWN) {
        let on_it = |position: &Chess| attackers(position.board(), blow.to(), contrast.winner).count();
        let is_attack = blow.is_capture() && !blow.is_en_passant() && on_it(after) > on_it(before);
        return is_attack.then(|| found(Claim::Attack, if takes_a_piece { 44 } else { 28 }, blow.to()));
    }
    let threat = Some(notation::san(passed.position(), blow));
    Some(Finding { threat, ..found(Claim::Threat, 64, target(&tactic)?) })
}

/// The king that is mated, or else the piece that the first move goes for.
fn target(tactic: &Tactic) -> Option<Square> {
    let (start, blow) = (&tactic.positions[0], tactic.moves[0]);
    if tactic.mates() {
        return start.board().king_of(!tactic.winner);
    }
    let is_piece = |square: &Square| !(start.board().kings() | start.board().pawns()).contains(*square);
    let attacked: Vec<Square> = newly_attacked(start, blow).into_iter().filter(is_piece).collect();
    let (&reply, prize) = (tactic.moves.get(1)?, tactic.prize()?.to());
    // A check can win a piece that it does not attack, as in a skewer.
    let is_won_by_check = tactic.positions[1].is_check()
        && tactic.moves.len() == 3
        && ![blow.to(), prize].contains(&reply.to());
    let is_prey =
        attacked.contains(&prize) || (is_won_by_check && is_piece(&prize) && start.them().contains(prize));
    if is_prey { Some(prize) } else { attacked.first().copied() }
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::Initiative, testing::searched};

    #[test]
    fn a_pawn_threatens_a_bishop_only_if_it_has_no_way_out() {
        let judge = |position| searched(Initiative, position, "h3 c5 a4 c4 Ba2", "c4 bxc4 Bxc4 h6");
        assert_eq!(
            judge("r5k1/1b3ppp/p1p1p3/1p6/8/1B6/PPP2PPP/3R2K1 w - -").unwrap(),
            "h3 allows c5, with the threat of c4 against the bishop on b3."
        );
        let has_room = "r5k1/1b3ppp/p1p1p3/1p6/8/PB6/1PP2PPP/3R2K1 w - -";
        assert_eq!(judge(has_room), None);
    }
}
