//! The labelled faults, as `scripts/reasons/label.py` writes them.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::{
    chess::{Game, fen, notation},
    coach::{
        Analyst,
        reason::{Reason, Row},
        review,
    },
    lab::files,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Grade {
    /// Makes the point, and is the one that the reader would show.
    #[serde(rename = "P*")]
    Best,
    #[serde(rename = "P")]
    Point,
    #[serde(rename = "B")]
    Beside,
    #[serde(rename = "F")]
    False,
}

impl Grade {
    pub fn makes_the_point(self) -> bool {
        matches!(self, Self::Best | Self::Point)
    }
}

#[derive(Deserialize)]
pub struct LabelledFault {
    /// The number of its game, by which faults are held out.
    pub game: usize,
    pub fen: String,
    /// In UCI. The last is the fault.
    moves: Vec<String>,
    /// The grade and the graded sentence of each candidate, by its key.
    #[serde(default)]
    grades: BTreeMap<String, (Grade, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct Proposal {
    /// What the sentence claims, so that a grade outlives a change of wording or of a line's later moves.
    key: String,
    text: String,
    pub row: Row,
}

pub fn read(path: &Path) -> Result<Vec<LabelledFault>> {
    let faults =
        serde_json::Deserializer::from_reader(files::open(path)?).into_iter().collect::<Result<_, _>>();
    faults.with_context(|| format!("cannot read {}", path.display()))
}

impl LabelledFault {
    pub fn grade(&self, proposal: &Proposal) -> Option<Grade> {
        self.grades.get(&proposal.key).map(|(grade, _)| *grade)
    }

    /// It ends with the fault.
    pub fn game(&self) -> Result<Game> {
        let mut game = Game::new(fen::parse(&self.fen, None)?.position);
        for uci in &self.moves {
            game.play(notation::parse_move(game.position(), uci)?);
        }
        Ok(game)
    }

    /// What the present engine and detectors can say of it.
    pub fn proposals(&self, analyst: &mut Analyst) -> Result<Vec<Proposal>> {
        let proposal =
            |(reason, row): (Reason, Row)| Proposal { key: key(&reason, &row), text: reason.text, row };
        Ok(review::candidates_of_last_move(&self.game()?, analyst).into_iter().map(proposal).collect())
    }
}

fn key(reason: &Reason, row: &Row) -> String {
    let facts = reason.facts.iter();
    let parts = facts.flat_map(|facts| {
        let pieces = facts.won.iter().chain(&facts.given).map(|kind| <&str>::from(kind).to_owned());
        facts
            .moves
            .first()
            .cloned()
            .into_iter()
            .chain(facts.targets.first().map(|it| it.square.clone()))
            .chain(pieces)
    });
    [row.class.clone()].into_iter().chain(parts).collect::<Vec<_>>().join(" ")
}
