//! The chances of a win, a draw and a loss, from a score and the material on the board.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shakmaty::{Board, Color};
use utoipa::ToSchema;

use super::{Score, Side, Status, exchange};

/// Both sides' material at the start, in centipawns.
const FULL_MATERIAL: f64 = 7_800.0;
/// The advantage at which a further pawn counts for half as much as the first did.
const SATURATION_CP: f64 = 300.0;
pub const TERMS: usize = 7;

/// White's chances in thousandths, which add up to 1,000, as club players' games turn out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Wdl {
    pub win: u16,
    pub draw: u16,
    pub loss: u16,
}

impl Wdl {
    const WON: Self = Self { win: 1_000, draw: 0, loss: 0 };
    const DRAWN: Self = Self { win: 0, draw: 1_000, loss: 0 };

    /// For the side whose score it is.
    pub fn new(score: Score, board: &Board) -> Self {
        match score {
            Score::Mate(moves) => Self::WON.for_side(Color::from_white(moves > 0)),
            Score::Cp(cp) => {
                let [win, _, loss] = WdlModel::built_in().chances(&terms(cp, board));
                let [win, loss] = [win, loss].map(|chance| (1_000.0 * chance) as u16);
                Self { win, draw: 1_000 - win - loss, loss }
            }
        }
    }

    /// White's: the result of a game that is over, and otherwise by White's score.
    pub fn of_game(status: Status, score: Option<Score>, board: &Board) -> Option<Self> {
        match (status.winner, status.outcome) {
            (Some(winner), _) => Some(Self::WON.for_side(Color::from_white(winner == Side::White))),
            (None, Some(_)) => Some(Self::DRAWN),
            (None, None) => score.map(|score| Self::new(score, board)),
        }
    }

    fn for_side(self, color: Color) -> Self {
        color.fold_wb(self, Self { win: self.loss, loss: self.win, ..self })
    }
}

/// What the model weighs, for a win and for a loss. Each is the other with the score turned round.
pub fn terms(cp: i32, board: &Board) -> [[f64; TERMS]; 2] {
    let material: i32 = Color::ALL.map(|color| exchange::material(board, color)).iter().sum();
    let material = (f64::from(material) / FULL_MATERIAL).min(1.0);
    let advantage = (f64::from(cp).abs() / SATURATION_CP).ln_1p().copysign(cp.into());
    [advantage, -advantage].map(|advantage| {
        let (lead, root) = (advantage.max(0.0), material.sqrt());
        [1.0, root, material, advantage, advantage * root, lead, lead * root]
    })
}

/// A multinomial logistic regression, written by `kibitz train wdl`.
#[derive(Serialize, Deserialize)]
pub struct WdlModel {
    /// One for each of [`terms`], giving the log of the odds against a draw.
    pub weights: [f64; TERMS],
}

impl WdlModel {
    fn built_in() -> &'static Self {
        static MODEL: LazyLock<WdlModel> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../models/wdl.json")).expect("the built-in model is valid")
        });
        &MODEL
    }

    /// Win, draw and loss.
    pub fn chances(&self, terms: &[[f64; TERMS]; 2]) -> [f64; 3] {
        let odds =
            |terms: [f64; TERMS]| terms.iter().zip(self.weights).map(|(a, b)| a * b).sum::<f64>().exp();
        let [win, loss] = terms.map(odds);
        [win, 1.0, loss].map(|odds| odds / (win + 1.0 + loss))
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Position;

    use super::*;
    use crate::chess::fen;

    #[test]
    fn a_better_score_never_has_worse_chances_and_endings_are_drawn_more() {
        let boards = [Board::new(), fen::position("r3k3/pp6/8/8/8/8/PP6/R3K3 w - - 0 1").board().clone()];
        for board in &boards {
            let chances =
                Vec::from_iter((-3_000..3_000).step_by(25).map(|cp| Wdl::new(Score::Cp(cp), board)));
            assert!(
                chances.windows(2).all(|pair| pair[0].win <= pair[1].win && pair[0].loss >= pair[1].loss)
            );
        }
        let [opening, ending] = boards.map(|board| Wdl::new(Score::Cp(0), &board));
        assert!(opening.win == opening.loss && opening.draw < ending.draw);
    }
}
