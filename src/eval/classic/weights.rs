//! The weights file: JSON that a coach can read and edit.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::terms::{COUNT, TERMS};
use crate::chess::{excerpt, pgn};

const FORMAT: u32 = 1;
const SCALES: std::ops::RangeInclusive<f64> = 0.05..=20.0;

#[derive(Debug, Error)]
pub enum WeightsError {
    #[error("it is not a weights file: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("it has format {0}, and this version reads up to {FORMAT}")]
    TooNew(u32),
    #[error("the weight {0} is missing")]
    Missing(&'static str),
    #[error("the weight {0} is unknown")]
    Unknown(String),
    #[error("the weight {name} is out of range: it must be a whole number from 0 to {most}, got {value}")]
    OutOfRange { name: &'static str, most: i32, value: String },
    #[error("the scale is out of range: it must be from 0.05 to 20, got {0}")]
    Scale(f64),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    scale: f64,
    weights: IndexMap<String, serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub values: [i32; COUNT],
    /// Turns the weighted sum into centipawns.
    pub scale: f64,
}

impl Weights {
    pub fn by_hand() -> Self {
        Self { values: TERMS.map(|term| term.by_hand), scale: 1.0 }
    }

    pub fn read(bytes: &[u8]) -> Result<Self, WeightsError> {
        let File { format, scale, weights } =
            serde_json::from_str(pgn::decode(bytes).trim_start_matches('\u{feff}'))?;
        if format > FORMAT {
            return Err(WeightsError::TooNew(format));
        }
        if let Some(name) = weights.keys().find(|name| TERMS.iter().all(|term| term.name != *name)) {
            return Err(WeightsError::Unknown(excerpt(name)));
        }
        let mut values = [0; COUNT];
        for (value, term) in values.iter_mut().zip(&TERMS) {
            let given = weights.get(term.name).ok_or(WeightsError::Missing(term.name))?;
            let fitting = given
                .as_f64()
                .filter(|&number| number.fract() == 0.0 && (0.0..=term.most().into()).contains(&number));
            let refusal = || WeightsError::OutOfRange {
                name: term.name,
                most: term.most(),
                value: excerpt(&given.to_string()),
            };
            *value = fitting.ok_or_else(refusal)? as i32;
        }
        if SCALES.contains(&scale) { Ok(Self { values, scale }) } else { Err(WeightsError::Scale(scale)) }
    }

    pub fn to_json(&self) -> String {
        let weights =
            TERMS.iter().zip(self.values).map(|(term, value)| (term.name.to_owned(), value.into())).collect();
        serde_json::to_string_pretty(&File { format: FORMAT, scale: self.scale, weights })
            .expect("the keys are strings")
            + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_back_and_its_faults_are_named() {
        let json = Weights::by_hand().to_json();
        let as_notepad_saves = format!("\u{feff}{}", json.replace('\n', "\r\n"));
        assert_eq!(Weights::read(as_notepad_saves.as_bytes()).unwrap(), Weights::by_hand());
        for (old, new, message) in [
            ("\"knight\": 320,", "", "the weight knight is missing"),
            ("\"knight\":", "\"nightrider\":", "the weight nightrider is unknown"),
            ("320", "512", "the weight knight is out of range"),
            ("320", "-1", "the weight knight is out of range"),
            ("320", "3.2", "the weight knight is out of range"),
            ("1.0", "0", "the scale is out of range"),
        ] {
            let error = Weights::read(json.replace(old, new).as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
