//! Mends the scores of neighbouring positions where they contradict each other. Both searches erred a little.

use super::searched::{Searched, Step};
use crate::{chess::Score, search::RankedLine};

/// The parts of a contradiction that the scores before and after the move take up: for the engine's own choice, and
/// for a move that seems to beat it.
const FOR_ITS_CHOICE: [f64; 2] = [1.0 / 3.0, 1.0 / 3.0];
const FOR_A_BETTER_MOVE: [f64; 2] = [2.0 / 3.0, 1.0 / 3.0];
/// If the engine's own choice loses so many points, the later search has seen something that the first did not.
const OVERSIGHT: f64 = 7.0;

/// From the end of the game, so that what a later search saw reaches the moves that led there.
pub fn reconcile(positions: &mut [Searched]) {
    for index in (1..positions.len()).rev() {
        let step = Step { before: &positions[index - 1], after: &positions[index] };
        let (contradiction, is_its_choice) = (step.contradiction(), step.is_engines_choice());
        // An exact score takes up none of the fall, so less of it is too much.
        let oversight =
            if step.before.is_exact() || step.after.is_exact() { OVERSIGHT / 2.0 } else { OVERSIGHT };
        if is_its_choice && contradiction >= oversight {
            positions[index - 1].line = backed_up(step);
        } else {
            let parts = if is_its_choice { FOR_ITS_CHOICE } else { FOR_A_BETTER_MOVE };
            for (position, part) in positions[index - 1..].iter_mut().zip(parts) {
                lower(position, part * contradiction);
            }
        }
    }
}

/// The move with the later search's line and score.
fn backed_up(step: Step) -> RankedLine {
    let score = match step.scores().1 {
        Score::Mate(moves @ 1..) => Score::Mate(moves + 1),
        score => score,
    };
    RankedLine { score, is_scored: true, moves: [&[step.played()], &step.reply().moves[..]].concat() }
}

/// Takes `points` of win percent from the side to move.
fn lower(position: &mut Searched, points: f64) {
    if !position.is_exact() {
        let [least, most] = [1 - Score::MAX_CP, Score::MAX_CP - 1].map(|cp| Score::Cp(cp).win_percent());
        position.line.score =
            Score::from_win_percent((position.line.score.win_percent() - points).clamp(least, most));
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Chess;

    use super::*;
    use crate::chess::{Game, notation};

    /// White's scores before and after 1... e5, where the engine chose `best`.
    fn reconciled(best: &str, before: Score, after: Score) -> [Score; 2] {
        let then = |game: &Game, san| game.after(notation::parse_move(game.position(), san).unwrap());
        let searched = |game: Game, san, score| {
            let moves = vec![notation::parse_move(game.position(), san).unwrap()];
            Searched::known(game, RankedLine { score, is_scored: true, moves })
        };
        let first = then(&Game::new(Chess::new()), "e4");
        let mut positions =
            [searched(first.clone(), best, -before), searched(then(&first, "e5"), "Nf3", after)];
        reconcile(&mut positions);
        [-positions[0].line.score, positions[1].line.score]
    }

    #[test]
    fn only_scores_that_contradict_each_other_change() {
        use Score::{Cp, Mate};
        assert_eq!(reconciled("c5", Cp(20), Cp(80)), [Cp(20), Cp(80)]);
        assert_eq!(reconciled("e5", Cp(20), Cp(50)), [Cp(30), Cp(40)]);
        assert_eq!(reconciled("c5", Cp(50), Cp(20)), [Cp(30), Cp(30)]);
        assert_eq!(reconciled("e5", Cp(20), Mate(3)), [Mate(3), Mate(3)]);
        assert_eq!(reconciled("e5", Cp(-20), Cp(0)), [Cp(-13), Cp(0)]);
    }
}
