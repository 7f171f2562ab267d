//! PGN for a game or a repertoire that an earlier release stored without its text.

use std::collections::{HashSet, VecDeque};

use shakmaty::{Chess, Move, Position};

use super::repertoire::Repertoire;
use crate::{
    chess::{
        Game,
        fen::{self, FenError},
        notation,
        pgn::{Node, PgnGame, Variation},
    },
    coach::review::{ReviewedGame, ReviewedMove},
};

const MISTAKE_GLYPH: u8 = 2;
/// A line that would be nested deeper or run longer goes on in a chapter of its own, so that any reader loads it.
const MAX_DEPTH: usize = 30;
const MAX_PLIES: usize = 300;

/// The game's tags, moves and clocks, and the side lines that were reviewed.
pub fn game(reviewed: &ReviewedGame) -> Result<PgnGame, FenError> {
    let start = fen::parse(&reviewed.start_fen, Some(reviewed.chess960))?.position;
    let main_line = line(&reviewed.moves, start.clone());
    Ok(PgnGame { tags: reviewed.tags.clone(), start, main_line, warnings: reviewed.warnings.clone() })
}

fn line(moves: &[ReviewedMove], mut position: Chess) -> Variation {
    let node = |m: &ReviewedMove| {
        let played = notation::parse_move(&position, &m.uci).ok()?;
        let variations = m.variations.iter().map(|moves| line(moves, position.clone())).collect();
        position.play_unchecked(played);
        Some(Node {
            played: Some(played),
            comments: Vec::from_iter(m.clock_ms.map(clock)),
            variations,
            ..Node::default()
        })
    };
    Variation { comments: Vec::new(), nodes: moves.iter().map_while(node).collect() }
}

fn clock(ms: u64) -> String {
    let (seconds, fraction) = (ms / 1_000, ms % 1_000);
    let fraction = if fraction == 0 { String::new() } else { format!(".{fraction:03}") };
    format!("[%clk {}:{:02}:{:02}{fraction}]", seconds / 3_600, seconds / 60 % 60, seconds % 60)
}

/// The lines that lead on from `starts`, as chapters, and the number of positions that none of them reaches. A
/// repertoire holds its positions as hashes, so only a walk from a known position finds them.
pub fn repertoire(repertoire: &Repertoire, starts: impl IntoIterator<Item = Chess>) -> (Vec<PgnGame>, usize) {
    let mut walk = Walk { repertoire, seen: HashSet::new(), starts: starts.into_iter().collect() };
    let mut chapters = Vec::new();
    while let Some(start) = walk.starts.pop_front() {
        let nodes = walk.continuation(start.clone(), 0, 0);
        if !nodes.is_empty() {
            let tags = [("Event".to_owned(), format!("Chapter {}", chapters.len() + 1))].into();
            let main_line = Variation { comments: Vec::new(), nodes };
            chapters.push(PgnGame { tags, start, main_line, ..PgnGame::default() });
        }
    }
    (chapters, repertoire.positions() - walk.seen.len())
}

struct Walk<'a> {
    repertoire: &'a Repertoire,
    /// Positions of the repertoire whose moves have been written.
    seen: HashSet<u64>,
    starts: VecDeque<Chess>,
}

impl Walk<'_> {
    fn continuation(&mut self, mut position: Chess, depth: usize, mut ply: usize) -> Vec<Node> {
        let node = |(m, is_mistake): (Move, bool)| Node {
            played: Some(m),
            nags: Vec::from_iter(is_mistake.then_some(MISTAKE_GLYPH)),
            ..Node::default()
        };
        let mut nodes = Vec::new();
        while let Some(moves) = self.repertoire.all_moves(&position) {
            if depth > MAX_DEPTH || ply > MAX_PLIES {
                self.starts.push_back(position);
                break;
            }
            let is_new = self.seen.insert(Game::hash_of(&position));
            let Some((&first, others)) = moves.split_first().filter(|_| is_new) else { break };
            ply += 1;
            let mut side_line = |&other: &(Move, bool)| {
                let mut after = position.clone();
                after.play_unchecked(other.0);
                let rest = self.continuation(after, depth + 1, ply);
                Variation { comments: Vec::new(), nodes: [node(other)].into_iter().chain(rest).collect() }
            };
            nodes.push(Node { variations: others.iter().map(&mut side_line).collect(), ..node(first) });
            position.play_unchecked(first.0);
        }
        nodes
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;

    use super::*;
    use crate::{
        chess::pgn::{Limits, Reader},
        coach::players::repertoire::RepertoireBuilder,
    };

    fn build(pgn: &str) -> Repertoire {
        let mut builder = RepertoireBuilder::new(Color::White);
        Reader::new(pgn, Limits::default()).for_each(|chapter| builder.add(1, &chapter.unwrap()));
        builder.finish().0
    }

    #[test]
    fn a_repertoire_reads_back_the_same_and_counts_what_no_walk_reaches() {
        let lines =
            "1. d4 (1. Nf3 d5 2. d4) d5 (1... Nf6 2. Bf4) 2. Nf3 Nf6 3. Bf4 (3. g4?? Bxg4) (3. Ng1 Ng8) e6 *";
        let ending = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"] 1. Kd2 Kd7 *";
        let (chapters, unreached) = repertoire(&build(&format!("{lines}\n\n{ending}")), [Chess::new()]);
        let written: String = chapters.iter().map(PgnGame::to_string).collect();
        assert_eq!(serde_json::json!(build(&written)), serde_json::json!(build(lines)));
        assert_eq!(unreached, 3);
    }
}
