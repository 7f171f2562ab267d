//! Which of two positions is better, through the model's batcher.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};
use utoipa::ToSchema;

use super::{Analysis, evaluation::Answers};
use crate::{
    chess::{Outcome, Warning, fen, pgn::ShouldStop},
    coach::round_to,
    nets::deepchess::{self, Bits, Pair, Subject},
    service::{Caller, Code, Error, Result, counted, position::text_bytes},
};

const MAX_PAIRS: usize = 512;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CompareRequest {
    /// Each is two FENs.
    #[schema(min_items = 1, max_items = 512)]
    pub pairs: Vec<Vec<String>>,
    pub chess960: Option<bool>,
    /// `deepchess` by default.
    pub model: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Comparison {
    /// The probability that the first position is better for White. Swapping the pair gives one minus this.
    pub first_is_better: f64,
    pub warnings: Vec<Warning>,
}

impl Analysis {
    pub async fn compare(&self, caller: &Caller, request: CompareRequest) -> Result<Answers<Comparison>> {
        let name = request.model.as_deref().unwrap_or(deepchess::NAME);
        self.load_model(caller, name).await?;
        let (model, batcher) = self.registry.comparer(name)?;
        counted("pairs", request.pairs.len(), MAX_PAIRS)?;
        let bytes = text_bytes(request.pairs.iter().flatten());
        let read_all = move |_: ShouldStop| {
            Ok(request.pairs.iter().map(|texts| read(texts, request.chess960)).collect())
        };
        let mut items: Vec<Result<(Comparison, Option<Pair>)>> =
            self.pool.read_text(caller, bytes, read_all).await?;
        let open = items.iter_mut().flatten().filter_map(|(result, pair)| Some((result, pair.take()?)));
        let (open, pairs): (Vec<_>, Vec<_>) = open.unzip();
        for (result, probability) in open.into_iter().zip(self.forward(caller, batcher, pairs).await?) {
            result.first_is_better = round_to(probability.into(), 8);
        }
        let results = items.into_iter().map(|item| Ok(item?.0)).collect();
        Ok(Answers { model: model.name, device: model.device, results })
    }
}

/// The result, and the pair for the network unless a checkmate has settled it.
fn read(texts: &[String], chess960: Option<bool>) -> Result<(Comparison, Option<Pair>)> {
    let [first, second] = texts else {
        return Err(Error::new(Code::InvalidValue, format!("a pair is two FENs, got {}", texts.len())));
    };
    let parse = |text: &str, which: &str| {
        let name_it =
            |error: Error| Error { detail: format!("the {which} position: {}", error.detail), ..error };
        fen::parse(text, chess960).map_err(|error| name_it(error.into()))
    };
    let (first, second) = (parse(first, "first")?, parse(second, "second")?);
    let positions = [&first.position, &second.position];
    let mates = positions
        .map(|position| if position.is_checkmate() { position.turn().fold_wb(-1, 1) } else { 0_i32 });
    let subject = |position: &Chess| {
        Outcome::of(position).map_or_else(|| Subject::new(Bits::of(position)), |_| Subject::level())
    };
    let pair = (mates == [0, 0]).then(|| positions.map(subject));
    let first_is_better = 0.5 + f64::from((mates[0] - mates[1]).signum()) / 2.0;
    Ok((Comparison { first_is_better, warnings: [first.warnings, second.warnings].concat() }, pair))
}
