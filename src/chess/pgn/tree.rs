use shakmaty::{Chess, Color, Move};

use super::{Header, Tags, clock::duration_ms};
use crate::chess::{Game, Score, Warning, rating::RatingScale};

/// A game with everything that was written about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PgnGame {
    pub tags: Tags,
    pub start: Chess,
    pub main_line: Variation,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variation {
    /// Comments before the first move.
    pub comments: Vec<String>,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// `None` is a pass, which only side lines have.
    pub played: Option<Move>,
    pub nags: Vec<u8>,
    pub comments: Vec<String>,
    /// Lines that replace this move.
    pub variations: Vec<Variation>,
}

impl PgnGame {
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name).map(String::as_str)
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.main_line.nodes.iter().filter_map(|node| node.played)
    }

    /// The final position with its history.
    pub fn to_game(&self) -> Game {
        let mut game = Game::new(self.start.clone());
        self.moves().for_each(|m| game.play(m));
        game
    }

    pub fn header(&self) -> Header<'_> {
        Header(&self.tags)
    }

    pub fn winner(&self) -> Option<Color> {
        self.header().result()?.winner()
    }

    /// The number in the tag, on whichever scale.
    pub fn rating(&self, color: Color) -> Option<i64> {
        Some(self.header().rating(color, RatingScale::LichessRapid)?.given)
    }

    /// The starting time and the increment of the `TimeControl` tag, in seconds.
    pub fn time_control(&self) -> Option<(u32, u32)> {
        self.header().time_control()
    }
}

impl Variation {
    pub fn from_moves(moves: impl IntoIterator<Item = Move>) -> Self {
        let nodes = moves.into_iter().map(|m| Node { played: Some(m), ..Node::default() }).collect();
        Self { comments: Vec::new(), nodes }
    }

    /// Puts a comment after the last move, unless it is empty.
    pub(super) fn add_comment(&mut self, comment: String) {
        let comments = self.nodes.last_mut().map_or(&mut self.comments, |node| &mut node.comments);
        comments.extend(Some(comment).filter(|comment| !comment.is_empty()));
    }

    /// Whether both have the same moves, in their side lines too.
    pub(super) fn has_moves_of(&self, other: &Self) -> bool {
        let same = |(a, b): (&Node, &Node)| {
            a.played == b.played
                && a.variations.len() == b.variations.len()
                && a.variations.iter().zip(&b.variations).all(|(a, b)| a.has_moves_of(b))
        };
        self.nodes.len() == other.nodes.len() && self.nodes.iter().zip(&other.nodes).all(same)
    }
}

impl Node {
    /// The argument of an embedded command such as `[%clk 0:01:00]`.
    pub(super) fn command(&self, opening: &str) -> Option<&str> {
        self.comments
            .iter()
            .find_map(|comment| Some(comment.split_once(opening)?.1.split_once(']')?.0.trim()))
    }

    /// White's score after this move.
    pub fn eval(&self) -> Option<Score> {
        Score::from_pgn(self.command("[%eval")?)
    }

    /// The mover's time left after this move, as written. [`PgnGame::clocks_ms`] reads more forms.
    pub fn clock_ms(&self) -> Option<u64> {
        duration_ms(self.command("[%clk")?)
    }

    /// The time that this move took.
    pub fn elapsed_ms(&self) -> Option<u64> {
        duration_ms(self.command("[%emt")?)
    }
}
