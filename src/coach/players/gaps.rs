//! The opponents' moves that a repertoire has no answer to, and how often a player will meet each.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Serialize;
use shakmaty::{Chess, Color, Move, Position};
use utoipa::ToSchema;

use super::repertoire::Repertoire;
use crate::{
    chess::{Game, Line, MoveText, fen},
    coach::round_to,
    engines::Prediction,
};

/// A position that is reached less often than this is not followed, and such a gap is not listed.
const RAREST: f64 = 0.0001;
const MAX_PLIES: usize = 60;

#[derive(Serialize, ToSchema)]
pub struct Gap {
    /// The opponent is to move.
    pub fen: String,
    /// The likeliest way there from the initial position.
    pub line: Line,
    #[serde(rename = "move")]
    pub played: MoveText,
    /// The share of all games with this colour in which the player meets it.
    pub probability: f64,
    /// The share of opponents who choose it in that position.
    pub frequency: f64,
    /// Whether the repertoire simply ends there, with no move of the opponent's at all.
    pub at_end_of_line: bool,
}

/// The share of games in which the player still has a prepared move at a move number.
#[derive(Serialize, ToSchema)]
pub struct Coverage {
    pub move_number: u32,
    pub share: f64,
}

/// One way to a position, and the share of games that reach it by any way of the same length.
struct Reached {
    game: Game,
    share: f64,
}

/// The gaps, likeliest first, and the coverage of each move. Where the repertoire gives the player several moves, each
/// is taken to be as likely. `predict` says what opponents play.
pub fn find<E>(
    repertoire: &Repertoire,
    side: Color,
    mut predict: impl FnMut(&Game) -> Result<Prediction, E>,
) -> Result<(Vec<Gap>, Vec<Coverage>), E> {
    let mut level = vec![Reached { game: Game::new(Chess::new()), share: 1.0 }];
    let (mut gaps, mut coverage) = (IndexMap::<(u64, Move), Gap>::new(), Vec::new());
    while level.first().is_some_and(|first| first.game.moves().len() < MAX_PLIES) {
        let mut next = IndexMap::<u64, Reached>::new();
        let mut reach = |game: Game, share: f64| {
            next.entry(Game::hash_of(game.position())).or_insert(Reached { game, share: 0.0 }).share += share;
        };
        let (number, mut prepared) = (level[0].game.position().fullmoves().get(), None);
        for Reached { game, share } in &level {
            let (position, expected) = (game.position(), repertoire.expected(game.position()));
            if position.turn() == side {
                *prepared.get_or_insert(0.0) += if expected.is_empty() { 0.0 } else { *share };
                expected.iter().for_each(|&m| reach(game.after(m), share / expected.len() as f64));
                continue;
            } else if game.status().outcome.is_some() {
                continue;
            }
            for (m, frequency) in predict(game)? {
                let (after, frequency) = (game.after(m), f64::from(frequency));
                if !repertoire.expected(after.position()).is_empty() {
                    reach(after, share * frequency);
                } else if share * frequency >= RAREST && after.status().outcome.is_none() {
                    let new = || Gap {
                        fen: fen::write(position),
                        line: Line::new(game.start(), game.moves(), None),
                        played: MoveText::new(position, m),
                        probability: 0.0,
                        frequency: round_to(frequency, 4),
                        at_end_of_line: expected.is_empty(),
                    };
                    gaps.entry((Game::hash_of(position), m)).or_insert_with(new).probability +=
                        share * frequency;
                }
            }
        }
        coverage.extend(prepared.map(|share| Coverage { move_number: number, share: round_to(share, 4) }));
        level =
            next.into_values().filter(|reached| reached.share >= RAREST && !repeats(&reached.game)).collect();
        level.sort_by(|a, b| b.share.total_cmp(&a.share));
    }
    let mut gaps: Vec<Gap> =
        gaps.into_values().map(|gap| Gap { probability: round_to(gap.probability, 5), ..gap }).collect();
    gaps.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    Ok((gaps, coverage))
}

/// A line that goes round in a circle brings nothing new.
fn repeats(game: &Game) -> bool {
    HashSet::<&u64>::from_iter(game.repeatable_history()).contains(&Game::hash_of(game.position()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::{notation::parse_move, pgn},
        coach::players::repertoire::RepertoireBuilder,
    };

    /// Opponents choose evenly among those of `habits` that are legal.
    fn gaps_of(study: &str, side: Color, habits: &[&str]) -> (Vec<(String, f64)>, Vec<f64>) {
        let mut builder = RepertoireBuilder::new(side);
        builder.add(1, &pgn::read_one(study, pgn::Limits::default(), false).unwrap());
        let predict = |game: &Game| {
            let moves = Vec::from_iter(habits.iter().filter_map(|san| parse_move(game.position(), san).ok()));
            Ok::<_, ()>(moves.iter().map(|&m| (m, 1.0 / moves.len() as f32)).collect())
        };
        let (gaps, coverage) = find(&builder.finish().0, side, predict).unwrap();
        let name = |gap: Gap| ([gap.line.san, vec![gap.played.san]].concat().join(" "), gap.probability);
        (gaps.into_iter().map(name).collect(), coverage.iter().map(|it| it.share).collect())
    }

    #[test]
    fn a_gap_is_as_likely_as_the_moves_that_lead_to_it() {
        let (gaps, coverage) = gaps_of("1. e4 c6 2. d4 d5", Color::Black, &["e4", "d4", "c4", "Nf3"]);
        assert_eq!(gaps[0], ("d4".to_owned(), 0.25));
        assert!(gaps.contains(&("e4 c6 c4".to_owned(), 0.08333)) && gaps.iter().all(|gap| gap.0 != "e4"));
        assert_eq!(coverage, [0.25, 0.0833]);
    }

    #[test]
    fn a_move_that_transposes_into_the_repertoire_is_no_gap() {
        let (gaps, coverage) =
            gaps_of("1. d4 Nf6 (1... e6 2. c4) 2. c4 e6 3. Nc3", Color::White, &["Nf6", "e6"]);
        assert_eq!((gaps, coverage), (Vec::new(), vec![1.0, 1.0, 1.0]));
    }
}
