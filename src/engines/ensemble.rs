use serde::{Deserialize, Serialize};
use shakmaty::Chess;

use super::{
    model::{Ability, Cause, Entry, Parts, Runtime},
    scorers,
};
use crate::{
    eval::classic::{self, Classic, Weights},
    nets::scorer::{MLP, Scorer},
};

pub const ENTRY: Entry = Entry {
    name: Blend::NAME,
    description: "A blend of mlp and classic",
    abilities: &[Ability::Analyze, Ability::Evaluate],
    file: Blend::FILE,
    built_in: include_bytes!("../../models/ensemble.json"),
    builds_on: &[MLP.name, classic::NAME],
    runs_on_candle: true,
    inspect: |bytes| Blend::read(bytes).map(|_| 1),
    load,
};

/// All that `ensemble` adds to its two members.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blend {
    format: u32,
    /// The rest is `classic`'s.
    pub mlp_share: f64,
}

impl Blend {
    pub const NAME: &str = "ensemble";
    pub const FILE: &str = "ensemble.json";
    const FORMAT: u32 = 1;

    pub fn new(mlp_share: f64) -> Self {
        Self { format: Self::FORMAT, mlp_share }
    }

    fn read(bytes: &[u8]) -> Result<Self, Cause> {
        let blend: Self = serde_json::from_str(&crate::chess::pgn::decode(bytes))?;
        if blend.format > Self::FORMAT {
            return Err(format!(
                "it has format {}, and this version reads up to {}",
                blend.format,
                Self::FORMAT
            )
            .into());
        }
        if !(0.0..=1.0).contains(&blend.mlp_share) {
            return Err(format!("mlp_share must be from 0 to 1, got {}", blend.mlp_share).into());
        }
        Ok(blend)
    }

    pub fn mix(self, mlp: i32, classic: i32) -> i32 {
        (self.mlp_share * f64::from(mlp) + (1.0 - self.mlp_share) * f64::from(classic)).round() as i32
    }
}

fn load(bytes: &[u8], runtime: &Runtime) -> Result<Parts, Cause> {
    let blend = Blend::read(bytes)?;
    scorers::parts(Blend::NAME, runtime, |device| {
        let mlp = Scorer::read(&MLP, &runtime.weights[MLP.name], device)?;
        let classic = Classic::new(&Weights::read(&runtime.weights[classic::NAME])?);
        Ok(move |positions: &[Chess]| {
            let scores = mlp.evaluate(positions)?.into_iter().zip(positions);
            Ok(scores.map(|(score, position)| blend.mix(score, classic.score(position))).collect())
        })
    })
}
