//! Pieces that gather round a king, or checks that drive it about.

use shakmaty::{Chess, Color, Position, Role, Square, attacks::king_attacks};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, shapes::*};
use crate::{chess::attacks::attackers, coach::reason::tactic::mate_threat};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let first = contrast.own_move().map(|_| contrast.first_index());
    let [at_once, later] = [first, contrast.follow_up()].map(|index| threatens_mate(contrast, index?));
    heaviest([driving_check(contrast), later, at_once, contrast.arises(attack), chase(contrast)])
}

fn threatens_mate(contrast: &Contrast, index: usize) -> Option<Finding> {
    let (_, m, after) = contrast.move_at(index)?;
    let (ply, mate) = (index + 1, mate_threat(after)?);
    contrast.survives(m.to(), ply).then(|| {
        Feature::new(Claim::MateThreat, 120)
            .by([m.to()])
            .against(after.our(Role::King))
            .about(mate.to())
            .at(ply)
    })
}

/// Two or more pieces that bear on the squares round the king, the more so where only the king guards those.
pub fn attack(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let Some(king) = board.king_of(!winner) else { return Vec::new() };
    let zone = king_attacks(king).with(king);
    let force = |square: Square| match board.role_at(square) {
        Some(Role::Queen) => 45,
        Some(Role::Rook) => 30,
        _ => 20,
    };
    let pieces = board.by_color(winner) & !board.pawns() & !board.kings();
    let mut attacking: Vec<Square> =
        pieces.into_iter().filter(|&piece| (board.attacks_from(piece) & zone).any()).collect();
    attacking.sort_by_key(|&piece| -force(piece));
    let is_weak = |&square: &Square| {
        attackers(board, square, winner).any() && attackers(board, square, !winner).without(king).is_empty()
    };
    let might: i32 = attacking.iter().map(|&piece| force(piece)).sum();
    let size = might + 10 * king_attacks(king).into_iter().filter(is_weak).count() as i32;
    let has_the_means = attacking.len() >= 2 && (has_queen(board, winner) || (size >= 80 && might >= 60));
    Vec::from_iter(has_the_means.then(|| Feature::new(Claim::KingAttack, size).by(attacking).against([king])))
}

/// A check that the other line lacks, and that the king does best to step out of.
fn driving_check(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, _), ply) = (contrast.own_move()?, contrast.first_index() + 1);
    let (after, reply, _) = contrast.move_at(ply)?;
    let is_driven = after.is_check() && reply.role() == Role::King && !reply.is_capture();
    let (king, size) = (reply.from()?, 50 + 30 * i32::from(contrast.material_edge() > 0));
    (is_driven && !m.is_capture() && contrast.other.is_some())
        .then(|| Feature::new(Claim::DrivingCheck, size).by([m.to()]).against([king]).about(king).at(ply))
}

/// The winner's first moves are checks, and the king has to walk.
fn chase(contrast: &Contrast) -> Option<Finding> {
    let (line, first) = (contrast.shown, contrast.first_index());
    contrast.own_move()?;
    let is_driven =
        |&index: &usize| line.positions[index].is_check() && line.moves[index].role() == Role::King;
    let steps = (first + 1..line.moves.len()).step_by(2).take(3).take_while(is_driven).count();
    let (ply, loser) = (first + 2 * steps, !contrast.winner);
    let (from, to) =
        (line.positions[first].board().king_of(loser)?, line.positions[ply].board().king_of(loser)?);
    let is_out = rank_of(to, loser) > rank_of(from, loser) || from.distance(to) >= 2;
    (steps > 0 && is_out && has_queen(line.end().board(), contrast.winner))
        .then(|| Feature::new(Claim::KingChase, 35 + 35 * steps as i32).against([to]).at(ply))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::KingAttack, testing::judged};

    #[test]
    fn a_check_counts_only_if_the_king_has_to_step_aside() {
        let position = "8/6p1/R6p/5k2/8/6KP/pr4P1/8 b - -";
        assert_eq!(
            judged(KingAttack, position, "g5 Ra5+ Ke6 h4", "Ke4 h4 g6 Ra8").unwrap(),
            "g5 allows Ra5+, a check that drives the king from f5."
        );
        assert_eq!(judged(KingAttack, position, "g5 Ra5+ Rb5 Rxa2", "Ke4 h4 g6 Ra8"), None);
    }

    #[test]
    fn an_attack_takes_more_than_one_piece() {
        let position = "r4rk1/ppq2ppp/4pn2/6N1/8/8/PPP2PPP/R2Q1RK1 b - -";
        assert_eq!(
            judged(KingAttack, position, "Nd7 Qh5 h6", "h6 Nf3 Rad8").unwrap(),
            "Nd7 allows Qh5, threatening mate on h7."
        );
        assert_eq!(
            judged(
                KingAttack,
                "r4rk1/ppq2ppp/4pn2/8/8/2N5/PPP2PPP/R2Q1RK1 b - -",
                "Nd7 Qh5 h6",
                "h6 Qf3 Rad8"
            ),
            None
        );
    }
}
