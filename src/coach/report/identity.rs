//! Whose game it is, and whether it has been seen before.

use icu_casemap::CaseMapper;
use icu_normalizer::ComposingNormalizer;
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use crate::{
    chess::{
        Side,
        pgn::{self, Header, Occasion},
    },
    coach::review::ReviewedGame,
};

pub const MAX_NAME_CHARS: usize = 255;
/// Lichess's pages whose addresses start as a game's do, with eight letters.
const LICHESS_PAGES: [&str; 5] = ["analysis", "practice", "streamer", "tourname", "training"];

/// A name with its case, its spacing and the way its accents are encoded taken out.
pub fn name_key(name: &str) -> String {
    let normalizer = ComposingNormalizer::new_nfkc();
    let folded = CaseMapper::new().fold_string(&normalizer.normalize(name)).into_owned();
    normalizer.normalize(&folded).chars().filter(|c| !c.is_whitespace()).collect()
}

/// The colour that one of `names` played.
pub fn color_of(names: &[String], header: Header) -> Option<Color> {
    let is_named = |player: String| names.iter().any(|name| name_key(name) == player);
    [Color::White, Color::Black]
        .into_iter()
        .find(|&color| header.player(color).map(name_key).is_some_and(is_named))
}

pub fn moves_key(game: &ReviewedGame) -> String {
    pgn::moves_key(&game.start_fen, game.moves.iter().map(|m| m.uci.as_str()))
}

/// What tells a rematch with the same moves from a second upload, however the player's own name is spelt in each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pairing {
    pub side: Side,
    /// A name key.
    pub opponent: String,
    pub occasion: Occasion,
}

impl Pairing {
    pub fn of(header: Header, color: Color) -> Self {
        Self {
            side: color.into(),
            opponent: name_key(
                header.0.get(color.fold_wb("Black", "White")).map(String::as_str).unwrap_or_default(),
            ),
            occasion: header.occasion(),
        }
    }

    /// Whether its link is known to be that of one game. Any other may be an event's, which its games share.
    pub fn has_game_link(&self) -> bool {
        match self.occasion.link.as_deref().and_then(|link| link.split_once('/')) {
            Some(("lichess.org", id)) => id.len() == 8 && !LICHESS_PAGES.contains(&id),
            Some(("chess.com", id)) => id.parse::<u64>().is_ok(),
            _ => false,
        }
    }

    /// For two games with the same moves. A shared link outweighs the opponent's name, which may have changed.
    pub fn could_be(&self, other: &Self) -> bool {
        let shares_link = self.occasion.link.is_some() && self.occasion.link == other.occasion.link;
        let agrees =
            (shares_link || self.opponent == other.opponent) && self.occasion.could_be(&other.occasion);
        self.side == other.side && (agrees || shares_link && self.has_game_link())
    }
}

#[cfg(test)]
mod tests {
    use super::name_key;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        assert_eq!(name_key("Nu\u{301}n\u{303}ez,  Jose\u{301}"), name_key("NÚÑEZ,JOSÉ"));
        assert_eq!(name_key("Weiß"), name_key("WEISS"));
        assert_ne!(name_key("Jose"), name_key("José"));
    }
}
