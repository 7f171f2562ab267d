//! A capture that leaves its side ahead in the line, though not against every defence.

use shakmaty::Position;

use super::{Claim, Contrast, Feature, Finding};
use crate::chess::exchange;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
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
}
