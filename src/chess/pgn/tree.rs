use indexmap::IndexMap;
use shakmaty::{Chess, Color, Move};

use crate::chess::{Game, Score, Warning};

/// A game with everything that was written about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PgnGame {
    pub tags: IndexMap<String, String>,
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

    pub fn winner(&self) -> Option<Color> {
        match self.tag("Result")? {
            "1-0" => Some(Color::White),
            "0-1" => Some(Color::Black),
            _ => None,
        }
    }

    pub fn rating(&self, color: Color) -> Option<i64> {
        let tag = self.tag(color.fold_wb("WhiteElo", "BlackElo"))?;
        // Provisional ratings end in a question mark, and 0 stands for unrated.
        tag.trim().trim_end_matches('?').parse().ok().filter(|&rating| rating > 0)
    }

    /// The starting time and the increment of the `TimeControl` tag, in seconds.
    pub fn time_control(&self) -> Option<(u32, u32)> {
        let tag = self.tag("TimeControl")?;
        let (base, increment) = tag.split_once('+').unwrap_or((tag, "0"));
        Some((base.trim().parse().ok()?, increment.trim().parse().ok()?))
    }
}

impl Variation {
    pub fn from_moves(moves: impl IntoIterator<Item = Move>) -> Self {
        let nodes = moves.into_iter().map(|m| Node { played: Some(m), ..Node::default() }).collect();
        Self { comments: Vec::new(), nodes }
    }
}

impl Node {
    /// The argument of an embedded command such as `[%clk 0:01:00]`.
    fn command(&self, opening: &str) -> Option<&str> {
        self.comments
            .iter()
            .find_map(|comment| Some(comment.split_once(opening)?.1.split_once(']')?.0.trim()))
    }

    /// White's score after this move.
    pub fn eval(&self) -> Option<Score> {
        Score::from_pgn(self.command("[%eval")?)
    }

    /// The mover's time left after this move.
    pub fn clock_ms(&self) -> Option<u64> {
        let mut parts = self.command("[%clk")?.split(':').map(|part| part.parse::<f64>().ok());
        let seconds = parts.try_fold(0.0, |total, part| Some(total * 60.0 + part?))?;
        (0.0..1e9).contains(&seconds).then(|| (seconds * 1000.0).round() as u64)
    }
}
