//! A capture that leaves its side ahead in the line, though not against every defence.

use shakmaty::{Chess, Position, Role, Square};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest};
use crate::{
    chess::exchange,
    coach::reason::{PAWN, motifs::newly_attacked},
};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    heaviest([taken_at_once(contrast), falls_later(contrast), hunted_down(contrast), taken_next(contrast)])
}

/// After a check or a trade, the winner's second move takes a piece and is well ahead.
fn taken_next(contrast: &Contrast) -> Option<Finding> {
    let index = contrast.follow_up()?;
    let (before, m, _) = contrast.move_at(index)?;
    let lead = |position: &Chess| exchange::balance(position.board(), contrast.winner);
    let gain = lead(before) + exchange::gain(before.board(), contrast.winner, m) - lead(contrast.before());
    let is_piece = m.capture().is_some_and(|role| role != Role::Pawn);
    let is_more = gain - contrast.other?.gain(contrast.winner) >= 2 * PAWN;
    (is_piece && gain >= 2 * PAWN && is_more)
        .then(|| Feature::new(Claim::Capture, 105).by([m.to()]).against([m.to()]).at(index + 1))
}

/// One of the loser's men stays on its square until it is won there, and the other line keeps it.
fn falls_later(contrast: &Contrast) -> Option<Finding> {
    let other = contrast.other?;
    let (line, first) = (contrast.shown, contrast.first_index());
    let is_won = |&index: &usize| {
        let m = line.moves[index];
        let has_stayed = line.moves[first..index].iter().all(|earlier| earlier.to() != m.to());
        let is_kept_elsewhere = other.moves_of(contrast.winner).all(|also| also.to() != m.to());
        let is_free = m.is_capture() && !m.is_en_passant() && contrast.survives(m.to(), index + 1);
        // Taking back, even on another square, wins nothing.
        is_free && has_stayed && is_kept_elsewhere && !line.moves[index - 1].is_capture()
    };
    let taking = line.moves[(first + 2..line.moves.len()).step_by(2).take(3).find(is_won)?];
    let edge = contrast.material_edge().min(line.gain(contrast.winner));
    (edge > 0 && 2 * edge >= exchange::immediate_gain(taking)).then(|| {
        Feature::new(Claim::HardToKeep, 50 + edge.min(300) / 10).against([taking.to()]).at(first + 1)
    })
}

/// The winner's first move attacks a piece, which is lost further on wherever it runs.
fn hunted_down(contrast: &Contrast) -> Option<Finding> {
    let ((before, m, _), ply) = (contrast.first_move()?, contrast.first_index() + 1);
    let (line, other) = (contrast.shown.continued(), contrast.other?.continued());
    let edge = (line.gain(contrast.winner) - other.gain(contrast.winner)).min(line.gain(contrast.winner));
    let is_lost = |&square: &Square| {
        let mut at = square;
        (ply..line.moves.len()).any(|index| {
            let next = line.moves[index];
            let is_taken = next.to() == at;
            at = if next.from() == Some(at) { next.to() } else { at };
            // Not as half of a trade.
            is_taken
                && !line.moves[index - 1].is_capture()
                && exchange::gain(line.positions[index].board(), contrast.winner, next) >= 2 * PAWN
        })
    };
    let prey = newly_attacked(before, m).into_iter().find(is_lost)?;
    (edge >= PAWN).then(|| Feature::new(Claim::HardToKeep, 110).against([prey]).at(ply))
}

fn taken_at_once(contrast: &Contrast) -> Option<Finding> {
    let ((before, m, _), index) = (contrast.first_move()?, contrast.first_index());
    let victim = m.capture().filter(|_| !m.is_en_passant())?;
    let just_taken =
        contrast.shown.moves[..index].iter().map(|&played| exchange::immediate_gain(played)).sum::<i32>();
    let (on_the_square, edge) =
        (exchange::gain(before.board(), before.turn(), m) - just_taken, contrast.material_edge());
    let is_trade =
        on_the_square <= 0 && (just_taken > 0 || exchange::value(victim) >= exchange::value(m.role()));
    let falls_anyway = contrast.other.is_some_and(|other| {
        other.moves_of(contrast.winner).any(|also| also.to() == m.to() && also.capture() == m.capture())
    });
    let size = 60 + edge.max(on_the_square).min(600) / 3;
    (!is_trade && !falls_anyway && (edge > 0 || on_the_square >= 200))
        .then(|| Feature::new(Claim::Capture, size).by([m.to()]).against([m.to()]).at(index + 1))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::LooseMaterial, testing::judged};

    #[test]
    fn a_capture_counts_unless_it_is_a_trade() {
        let position = "rnbqkbnr/ppp1pppp/8/3p4/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
        assert_eq!(
            judged(LooseMaterial, position, "g4 Bxg4 Bg2 c6", "d4 Nf6 c4 e6").unwrap(),
            "g4 allows Bxg4, taking the pawn on g4."
        );
        assert_eq!(judged(LooseMaterial, position, "e4 dxe4 Nc3 e6 Nxe4", "d4 Nf6 c4 e6"), None);
    }

    #[test]
    fn a_pawn_is_hard_to_keep_only_if_the_best_line_keeps_it() {
        let position = "6k1/pp3ppp/2p5/8/3p4/8/PP3PPP/1N4K1 b - -";
        let played = "h6 Nd2 Kf8 Nb3 Ke7 Nxd4 Kd6";
        assert_eq!(
            judged(LooseMaterial, position, played, "c5 Nd2 Kf8 Nb3 b6 Kf1").unwrap(),
            "After h6 Nd2, Black will find it hard to keep the pawn on d4."
        );
        assert_eq!(judged(LooseMaterial, position, played, "g6 Nd2 Kf8 Nb3 Ke7 Nxd4 Kd6"), None);
    }

    #[test]
    fn a_piece_is_followed_as_it_runs() {
        let position = "2kr3r/p1q5/1p1p1n1p/3Pp1p1/4P3/R4N2/1P3PPP/2Q2RK1 b - -";
        let judge = |played| judged(LooseMaterial, position, played, "Qxc1 Rxc1+ Kb8 Nd2 Rc8 Rac3");
        assert_eq!(
            judge("Nxe4 Nd2 Qxc1 Rxc1+ Nc5 b4 Kb7 Rca1 a5 bxc5 Rhf8 Nf3").unwrap(),
            "After Nxe4 Nd2, Black will find it hard to keep the knight on e4."
        );
        assert_eq!(judge("Nxe4 Nd2 Qxc1 Rxc1+ Kb8 f3 Nf6 Ne4"), None);
    }

    #[test]
    fn a_piece_may_be_taken_after_a_trade_of_queens() {
        let position = "r1bq1rk1/p1p3pp/4p3/8/3N4/8/PP3PPP/R1BQKB1R w KQ -";
        let judge = |played| judged(LooseMaterial, position, played, "Bc4 c5 Nf3 Qxd1+ Kxd1 h6");
        assert_eq!(
            judge("Nxe6 Qxd1+ Kxd1 Bxe6 Be3 a5").unwrap(),
            "Nxe6 allows Qxd1+ Kxd1 Bxe6, taking the knight on e6."
        );
        assert_eq!(judge("Nf3 Qxd1+ Kxd1 Bb7 Be3 a5"), None);
    }
}
