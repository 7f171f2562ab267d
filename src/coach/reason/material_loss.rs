//! The material that a move cost in the game itself, whatever the best play would have been.

use shakmaty::{Chess, Move};

use super::{
    facts::{Facts, ReasonKind},
    propose::tactical,
    sentence,
    settled::{PAWN, taking},
    tactic::Tactic,
};
use crate::{
    chess::{Game, Score},
    coach::Language,
};

/// What falls later than this has other causes too.
const MOST_PLIES: usize = 8;
const MOST_PLIES_FOR_A_PAWN: usize = 3;

pub struct MaterialLoss {
    /// The moves after the error, up to the last recapture.
    pub plies: usize,
    pub pawns: i32,
    facts: Facts,
}

impl MaterialLoss {
    /// `moves` start with the error, which is played in `before`.
    pub fn along(before: &Chess, moves: &[Move]) -> Option<Self> {
        let (&error, sequel) = moves.split_first()?;
        let tactic = Tactic::new(&Game::new(before.clone()).after(error), sequel, before);
        let most_plies = if tactic.gain > PAWN { MOST_PLIES } else { MOST_PLIES_FOR_A_PAWN };
        // A new queen is not a lost one, and a mate is more than what falls on the way.
        let is_plain = !tactic.mates() && !tactic.proof.iter().any(|m| m.is_promotion());
        // A piece that could have been taken back was lost by not doing so.
        let is_settled = tactic.proof.len() > tactic.moves.len()
            || tactic
                .moves
                .last()
                .is_some_and(|last| taking(&tactic.positions[tactic.moves.len()], last.to()).is_none());
        if tactic.gain < PAWN || tactic.proof.len() > most_plies || !is_plain || !is_settled {
            return None;
        }
        let facts = tactical::gain(ReasonKind::Allowed, &tactic, None, Score::Cp(0)).facts?;
        Some(Self { plies: tactic.proof.len(), pawns: tactic.gain / PAWN, facts })
    }

    /// Such as "the exchange", as the object of a sentence.
    pub fn in_words(&self, language: Language) -> String {
        sentence::material(&self.facts, language)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coach::reason::testing::start;

    fn lost(position: &str, line: &str) -> Option<(usize, String)> {
        let (game, moves) = start(position, line);
        MaterialLoss::along(game.position(), &moves)
            .map(|loss| (loss.plies, loss.in_words(Language::English)))
    }

    #[test]
    fn a_loss_is_counted_after_the_recaptures_and_a_trade_is_none() {
        let position = "r3k2r/ppp2ppp/2n5/4b3/8/2N5/PPP2PPP/R3K1NR w - -";
        assert_eq!(lost(position, "a3 Bxc3+ bxc3 a6 Nf3 h6"), None);
        assert_eq!(lost(position, "b3 Bxc3+ Ke2 Bf6 Nf3 h6 h3 a6"), Some((1, "a knight".to_owned())));
    }

    #[test]
    fn a_trade_is_no_loss_though_the_player_never_took_back() {
        let position = "r3k2r/ppp2ppp/2n5/4b3/8/2N5/PPP2PPP/R3K1NR w - -";
        assert_eq!(lost(position, "a3 Bxc3+ Ke2 Bf6 Nf3 h6 h3 a6"), None);
    }

    #[test]
    fn a_promotion_is_not_told_as_a_lost_queen() {
        assert_eq!(lost("4k3/8/8/8/8/8/p6P/4K3 w - -", "h3 a1=Q+ Ke2 Qa2+ Ke3 Ke7"), None);
    }
}
