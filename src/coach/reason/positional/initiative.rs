//! A threat that has to be answered, though no defence need lose material to it.

use shakmaty::{Chess, Move, Position, Role};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, shapes::*};
use crate::{
    chess::{attacks, exchange},
    coach::reason::{motifs::newly_attacked, tactic::after_pass},
};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    heaviest([later_threat(contrast), threat_at(contrast, contrast.first_index())])
}

/// After a trade or a check the point may come a move later, if that is a quiet move against more than pawns.
fn later_threat(contrast: &Contrast) -> Option<Finding> {
    let index = contrast.follow_up()?;
    let ((_, m, after), found) = (contrast.move_at(index)?, threat_at(contrast, index)?);
    let is_against_a_piece =
        found.feature.targets.iter().any(|&target| !after.board().pawns().contains(target));
    (!m.is_capture() && is_against_a_piece).then(|| Finding { weight: found.weight - 5, ..found })
}

fn threat_at(contrast: &Contrast, index: usize) -> Option<Finding> {
    let ((before, m, after), ply) = (contrast.move_at(index)?, index + 1);
    let mut attacked = newly_attacked(before, m);
    let comes_anyway =
        contrast.in_other_line(m).is_some_and(|(position, also)| newly_attacked(position, also) == attacked);
    // A piece that was attacked before the move was no safer then.
    attacked.retain(|&square| {
        let start = contrast.before().board();
        start.piece_at(square) != after.board().piece_at(square) || is_safe(start, square)
    });
    // A threat that leads to more material is worth more.
    let bites = contrast.material_edge() > 0;
    if comes_anyway || !contrast.survives(m.to(), ply) {
        return None;
    }
    let reply = contrast.shown.moves.get(ply);
    let threat = match attacked[..] {
        [first, second, ..] => Some(
            Feature::new(Claim::DoubleAttack, if after.board().pawns().contains(first) { 50 } else { 100 })
                .against([first, second]),
        ),
        [piece]
            if !after.is_check()
                && !after.board().pawns().contains(piece)
                && reply.is_some_and(|reply| reply.from() == Some(piece)) =>
        {
            // To chase the piece that has just moved shows that the move lost time.
            let has_just_moved = ply == 2 && contrast.shown.moves[0].to() == piece;
            Some(Feature::new(Claim::GainsTime, 45 + 20 * i32::from(has_just_moved)).against([piece]))
        }
        [target] if !after.is_check() => {
            let falls = contrast.shown.moves[ply..]
                .iter()
                .any(|later| later.to() == target && later.from() == Some(m.to()));
            Some(Feature::new(Claim::Attack, 30 + 10 * i32::from(falls)).against([target]))
        }
        _ => None,
    };
    let features = [threat, pin(after, m), fork_threat(after, m)];
    let found = heaviest(features.map(|feature| Some(feature?.by([m.to()]).at(ply))))?;
    Some(Finding { weight: found.weight + 45 * i32::from(bites), ..found })
}

/// The knight or pawn that moved could next go safely to a square where it attacks two pieces.
fn fork_threat(after: &Chess, m: Move) -> Option<Feature> {
    let is_forker = matches!(m.role(), Role::Knight | Role::Pawn) && is_safe(after.board(), m.to());
    let passed = after_pass(after).filter(|_| is_forker)?;
    let (board, winner) = (passed.board(), passed.turn());
    // Where the step takes a piece, the capture is the threat.
    let is_safe_step = |next: &Move| {
        next.from() == Some(m.to())
            && exchange::immediate_gain(*next) <= exchange::value(Role::Pawn)
            && exchange::gain(board, winner, *next) >= 0
    };
    passed.legal_moves().into_iter().filter(is_safe_step).find_map(|next| {
        let reach = shakmaty::attacks::attacks(next.to(), m.role().of(winner), board.occupied());
        let mut prey = newly_attacked(&passed, next);
        prey.retain(|&square| reach.contains(square) && !board.pawns().contains(square));
        (prey.len() > 1).then(|| Feature::new(Claim::ForkThreat, 75).against(prey).about(next.to()))
    })
}

/// The move pins a piece to the king, or to a queen that is dearer than the pinner.
fn pin(after: &Chess, m: Move) -> Option<Feature> {
    let (board, loser) = (after.board(), after.turn());
    let behind = if m.role() == Role::Queen {
        after.our(Role::King)
    } else {
        after.our(Role::King) | after.our(Role::Queen)
    };
    behind.into_iter().find_map(|behind| {
        let (shield, _) = attacks::pins(board, loser, behind).find(|&(_, pinner)| pinner == m.to())?;
        let is_held = !board.pawns().contains(shield) && !board.attacks_from(shield).contains(m.to());
        let size = if exchange::loss_on(board, shield) > 0 { 105 } else { 32 };
        (is_held && is_safe(board, m.to())).then(|| Feature::new(Claim::Pin, size).against([shield, behind]))
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::Initiative, testing::judged};

    #[test]
    fn a_queen_that_comes_out_early_is_chased() {
        let position = "rnbqkb1r/ppp1pppp/5n2/3P4/8/8/PPPP1PPP/RNBQKBNR b KQkq -";
        assert_eq!(
            judged(Initiative, position, "Qxd5 Nc3 Qa5", "Nxd5 d4 g6").unwrap(),
            "Qxd5 allows Nc3, gaining time by attacking the queen on d5."
        );
        assert_eq!(judged(Initiative, position, "Qxd5 Nf3 Bg4", "Nxd5 d4 g6"), None);
    }

    #[test]
    fn a_threat_may_follow_a_trade_but_not_a_quiet_move() {
        let position = "r2q1rk1/pp3ppp/2p2n2/6B1/8/2N5/PP2QPPP/4R1K1 b - -";
        assert_eq!(
            judged(Initiative, position, "a6 Bxf6 Qxf6 Ne4 Qg6", "Rc8 h3 a6").unwrap(),
            "a6 allows Bxf6 Qxf6 Ne4, gaining time by attacking the queen on f6."
        );
        assert_eq!(judged(Initiative, position, "a6 h3 Qd6 Ne4 Qe6", "Rc8 h3 a6"), None);
    }

    #[test]
    fn a_fork_is_threatened_only_on_a_square_that_nothing_guards() {
        assert_eq!(
            judged(Initiative, "r3k3/pp3ppp/8/8/8/2N5/PP3PPP/6K1 b - -", "h6 Nd5 Kd7", "Kd7 Kf1 h6").unwrap(),
            "h6 allows Nd5, threatening a fork on c7."
        );
        assert_eq!(
            judged(Initiative, "r2bk3/pp3ppp/8/8/8/2N5/PP3PPP/6K1 b - -", "h6 Nd5 Kd7", "Kd7 Kf1 h6"),
            None
        );
    }

    #[test]
    fn an_attack_on_a_pawn_counts_only_if_the_attacker_takes_it() {
        let position = "2r3k1/p4pp1/7p/8/8/6P1/1P3P1P/5RK1 w - -";
        let judge = |best| judged(Initiative, position, "h3 g6 Kh2 Kh7", best);
        assert_eq!(judge("Ra1 Rb8 Rxa7 Rxb2 h3 g6").unwrap(), "h3 misses Ra1, attacking the pawn on a7.");
        assert_eq!(judge("Ra1 Rc7 Kg2 g6"), None);
    }
}
