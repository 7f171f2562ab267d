//! Test suites and opening lists: one position a line, with optional operations.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result, ensure};
use shakmaty::{Chess, Move};

use super::files;
use crate::chess::{fen, notation, pgn};

pub struct Record {
    pub position: Chess,
    operations: HashMap<String, String>,
}

impl Record {
    pub fn operand(&self, operation: &str) -> Option<&str> {
        self.operations.get(operation).map(String::as_str)
    }

    pub fn moves(&self, operation: &str) -> Vec<Move> {
        let words = self.operand(operation).unwrap_or_default().split_whitespace();
        words.filter_map(|word| notation::parse_move(&self.position, word).ok()).collect()
    }
}

pub fn read(path: &Path) -> Result<Vec<Record>> {
    let bytes = files::read(path)?;
    let text = pgn::decode(&bytes);
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    let records =
        lines.map(|(number, line)| parse(line).with_context(|| format!("{}, line {number}", path.display())));
    // Suites hold a few composed positions that no game could reach.
    let is_unreachable =
        |error: &anyhow::Error| error.downcast_ref() == Some(&fen::FenError::ImpossibleCheck);
    let records = records.filter(|record| match record {
        Err(error) if is_unreachable(error) => {
            tracing::warn!("skipped {error:#}");
            false
        }
        _ => true,
    });
    let records = records.collect::<Result<Vec<_>>>()?;
    ensure!(!records.is_empty(), "{} holds no positions", path.display());
    Ok(records)
}

fn parse(line: &str) -> Result<Record> {
    let after_position = line.split_whitespace().skip(4).skip_while(|word| word.parse::<u32>().is_ok());
    let operations = after_position.collect::<Vec<_>>().join(" ");
    let operations = operations.split(';').filter_map(|operation| operation.trim().split_once(' '));
    Ok(Record {
        position: fen::parse(line, None)?.position,
        operations: operations
            .map(|(name, operand)| (name.to_owned(), operand.trim_matches('"').to_owned()))
            .collect(),
    })
}
