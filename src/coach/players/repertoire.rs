//! A repertoire as a graph of positions, so that any order of moves that reaches one counts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Move, Position};

use super::exercise::is_chess960;
use crate::chess::{
    Game, fen, notation,
    pgn::{PgnGame, Variation},
};

/// The glyphs `?` and `??`.
const FAULT_GLYPHS: [u8; 2] = [2, 4];

/// What the repertoire says in one position. Moves are in UCI, in the order of the file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Choices {
    moves: Vec<String>,
    /// The player's moves that the author marked as mistakes, or that a search found to be. They are never expected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    marked: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Repertoire {
    /// By [`Game::hash_of`].
    positions: BTreeMap<u64, Choices>,
}

/// A move that the repertoire asks of the player. It is stored until it has been checked.
#[derive(Serialize, Deserialize)]
pub struct OwnMove {
    /// Before the move.
    pub fen: String,
    pub chess960: bool,
    pub uci: String,
    /// Counted from 1.
    pub chapter: usize,
}

/// Where a game left the repertoire for good.
pub struct Departure {
    pub position: Chess,
    pub played: Move,
    /// Counted from 1, like a reviewed move's.
    pub ply: usize,
}

/// Collects the chapters of a study.
pub struct RepertoireBuilder {
    side: Color,
    repertoire: Repertoire,
    own_moves: Vec<OwnMove>,
}

impl RepertoireBuilder {
    pub fn new(side: Color) -> Self {
        Self { side, repertoire: Repertoire::default(), own_moves: Vec::new() }
    }

    pub fn positions(&self) -> usize {
        self.repertoire.positions.len()
    }

    pub fn add(&mut self, chapter: usize, game: &PgnGame) {
        self.add_line(chapter, &game.main_line, game.start.clone());
    }

    fn add_line(&mut self, chapter: usize, line: &Variation, mut position: Chess) {
        // A line ends at a pass: what follows one is a threat, and no game can reach it.
        for (node, played) in line.nodes.iter().map_while(|node| Some((node, node.played?))) {
            let is_own = position.turn() == self.side;
            let is_marked = is_own && node.nags.iter().any(|glyph| FAULT_GLYPHS.contains(glyph));
            let choices = self.repertoire.positions.entry(Game::hash_of(&position)).or_default();
            let (known, uci) = (
                if is_marked { &mut choices.marked } else { &mut choices.moves },
                notation::uci(&position, played),
            );
            if !known.contains(&uci) {
                known.push(uci.clone());
                self.own_moves.extend((is_own && !is_marked).then(|| OwnMove {
                    fen: fen::write(&position),
                    chess960: is_chess960(&position),
                    uci,
                    chapter,
                }));
            }
            for side_line in &node.variations {
                self.add_line(chapter, side_line, position.clone());
            }
            position.play_unchecked(played);
            self.repertoire.positions.entry(Game::hash_of(&position)).or_default();
        }
    }

    /// A move that is marked in one chapter is a mistake in all of them.
    pub fn finish(mut self) -> (Repertoire, Vec<OwnMove>) {
        for Choices { moves, marked } in self.repertoire.positions.values_mut() {
            moves.retain(|uci| !marked.contains(uci));
        }
        (self.repertoire, self.own_moves)
    }
}

impl Repertoire {
    pub fn positions(&self) -> usize {
        self.positions.len()
    }

    pub fn expected(&self, position: &Chess) -> Vec<Move> {
        let texts = self.positions.get(&Game::hash_of(position)).map_or(&[][..], |choices| &choices.moves);
        texts.iter().filter_map(|text| notation::parse_move(position, text).ok()).collect()
    }

    /// Each with whether it is a mistake. `None` if the repertoire does not hold the position.
    pub(super) fn all_moves(&self, position: &Chess) -> Option<Vec<(Move, bool)>> {
        let Choices { moves, marked } = self.positions.get(&Game::hash_of(position))?;
        let mistakes = marked.iter().filter(|uci| !moves.contains(uci));
        let read = |uci: &String| Some((notation::parse_move(position, uci).ok()?, !moves.contains(uci)));
        Some(moves.iter().chain(mistakes).filter_map(read).collect())
    }

    /// Stops asking for a move, as if the author had marked it.
    pub fn reject(&mut self, position: &Chess, uci: &str) {
        if let Some(choices) = self.positions.get_mut(&Game::hash_of(position))
            && let Some(index) = choices.moves.iter().position(|known| known == uci)
        {
            choices.marked.push(choices.moves.remove(index));
        }
    }

    /// `None` for a game that follows the repertoire to its end, or never meets it.
    /// Leaving it and transposing back is no departure.
    pub fn departure(&self, start: &Chess, moves: &[Move]) -> Option<Departure> {
        let (mut position, mut departure) = (start.clone(), None);
        for (ply, &played) in (1..).zip(moves) {
            if let Some(choices) = self.positions.get(&Game::hash_of(&position)) {
                let (expected, uci) = (&choices.moves, notation::uci(&position, played));
                let leaves = !expected.is_empty() && !expected.contains(&uci);
                departure = leaves.then(|| Departure { position: position.clone(), played, ply });
                // The line that punishes a marked move is in the graph, but reaching it is no return.
                if leaves && choices.marked.contains(&uci) {
                    return departure;
                }
            }
            position.play_unchecked(played);
        }
        departure.filter(|_| !self.positions.contains_key(&Game::hash_of(&position)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::pgn;

    fn read(text: &str) -> PgnGame {
        pgn::read_one(text, pgn::Limits::default(), false).unwrap()
    }

    fn departure(repertoire: &str, game: &str) -> Option<(usize, String)> {
        let mut builder = RepertoireBuilder::new(Color::White);
        builder.add(1, &read(repertoire));
        let game = read(game).to_game();
        let left = builder.finish().0.departure(game.start(), game.moves())?;
        Some((left.ply, notation::san(&left.position, left.played)))
    }

    #[test]
    fn the_stored_hash_is_polyglots() {
        assert_eq!(Game::hash_of(&Chess::new()), 0x463b_9618_1691_fc9c);
    }

    #[test]
    fn a_marked_or_rejected_move_is_never_expected() {
        assert_eq!(departure("1. f3 e5 2. g4?? Qh4#", "1. f3 e5 2. e4"), None);
        let mut builder = RepertoireBuilder::new(Color::White);
        builder.add(1, &read("1. g4 (1. e4)"));
        let (mut repertoire, start) = (builder.finish().0, Chess::new());
        repertoire.reject(&start, "g2g4");
        assert_eq!(repertoire.expected(&start), [notation::parse_move(&start, "e4").unwrap()]);
    }

    #[test]
    fn a_game_leaves_where_it_does_not_come_back() {
        let london = "1. d4 d5 (1... Nf6 2. Bf4) 2. Nf3 Nf6 3. Bf4 (3. g4?? Bxg4) e6";
        for (game, expected) in [
            ("1. d4 d5 2. Nf3 Nf6 3. Bf4 e6 4. e3", None),
            ("1. d4 d5", None),
            ("1. Nf3 d5 2. d4", None),
            ("1. Nf3 Nf6 2. d4 d5 3. c4 e6", Some((5, "c4"))),
            ("1. d4 Nf6 2. Bf4 g6", None),
            ("1. d4 f5", Some((2, "f5"))),
            ("1. d4 d5 2. Nf3 Nf6 3. g4 Bxg4", Some((5, "g4"))),
        ] {
            assert_eq!(departure(london, game), expected.map(|(ply, san)| (ply, san.to_owned())), "{game}");
        }
    }
}
