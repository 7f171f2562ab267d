//! Lichess's puzzle file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use shakmaty::{Chess, Move, MoveList, Position};

use super::files;
use crate::chess::{Game, fen, notation, positions_along};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Row {
    #[serde(rename = "FEN")]
    fen: String,
    moves: String,
    rating: u16,
    themes: String,
}

pub struct Puzzle {
    /// Its one move is the mistake that the solver punishes.
    pub game: Game,
    pub solution: Vec<Move>,
    pub rating: u16,
    themes: String,
}

pub struct PuzzleStep {
    pub position: Chess,
    pub right: Move,
}

impl PuzzleStep {
    /// The most wrong moves that are set against a right one.
    pub const WRONG: usize = 4;

    /// The other legal moves. Any mate solves a puzzle, so none is among them.
    pub fn wrong_moves(&self) -> MoveList {
        let mates = |m: Move| {
            let mut after = self.position.clone();
            after.play_unchecked(m);
            after.is_checkmate()
        };
        let (mut moves, is_mate) = (self.position.legal_moves(), mates(self.right));
        moves.retain(|m| *m != self.right && !(is_mate && mates(*m)));
        moves
    }
}

impl Puzzle {
    fn new(row: Row) -> Result<Self> {
        let mut replay = Game::new(fen::parse(&row.fen, None)?.position);
        for text in row.moves.split_whitespace() {
            replay.play(notation::parse_move(replay.position(), text).context(text.to_owned())?);
        }
        ensure!(replay.moves().len() >= 2, "a puzzle needs a mistake and a solution");
        let game = Game::new(replay.start().clone()).after(replay.moves()[0]);
        Ok(Self { game, solution: replay.moves()[1..].to_vec(), rating: row.rating, themes: row.themes })
    }

    /// Each position in which the solver moves.
    pub fn turns(&self) -> Vec<PuzzleStep> {
        let positions = positions_along(self.game.position(), &self.solution).into_iter();
        positions
            .zip(&self.solution)
            .step_by(2)
            .map(|(position, &right)| PuzzleStep { position, right })
            .collect()
    }

    pub fn has_theme(&self, theme: &str) -> bool {
        self.themes.split_whitespace().any(|known| known == theme)
    }
}

/// The first `most` puzzles whose rating is `wanted`.
pub fn read(path: &Path, most: usize, wanted: impl Fn(u16) -> bool) -> Result<Vec<Puzzle>> {
    let rows = (2..).zip(csv::Reader::from_reader(files::open(path)?).into_deserialize::<Row>());
    let chosen = rows.filter(|(_, row)| row.as_ref().map_or(true, |row| wanted(row.rating))).take(most);
    let puzzle = |(line, row): (usize, csv::Result<Row>)| {
        row.map_err(Into::into)
            .and_then(Puzzle::new)
            .with_context(|| format!("{}, line {line}", path.display()))
    };
    let puzzles = chosen.map(puzzle).collect::<Result<Vec<_>>>()?;
    ensure!(!puzzles.is_empty(), "{} holds no such puzzles", path.display());
    Ok(puzzles)
}
