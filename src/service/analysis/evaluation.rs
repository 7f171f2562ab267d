//! Scores without search, through the model's batcher.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};
use utoipa::ToSchema;

use super::Analysis;
use crate::{
    chess::{
        Outcome, Score, Warning,
        fen::{self, ParsedFen},
        pgn::{Reader, ShouldStop},
    },
    engines::DEFAULT_MODEL,
    service::{Caller, Code, Error, Limits, Result, counted, position::text_bytes},
};

const MAX_FENS: usize = 1_024;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EvaluateRequest {
    #[schema(min_items = 1, max_items = 1024)]
    pub fens: Option<Vec<String>>,
    /// One game: its start, and the position after each move.
    pub pgn: Option<String>,
    pub chess960: Option<bool>,
    /// `nnue` by default.
    pub model: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Evaluation {
    pub fen: String,
    /// `null` in a checkmated position.
    #[schema(required)]
    pub score: Option<Score>,
    pub win_percent: f64,
    #[schema(required)]
    pub outcome: Option<Outcome>,
    pub warnings: Vec<Warning>,
}

/// What one model made of a list.
pub struct Answers<T> {
    pub model: &'static str,
    pub device: &'static str,
    pub results: Vec<Result<T>>,
}

impl Analysis {
    pub async fn evaluate(&self, caller: &Caller, request: EvaluateRequest) -> Result<Answers<Evaluation>> {
        let name = request.model.as_deref().unwrap_or(DEFAULT_MODEL);
        self.load_model(caller, name).await?;
        let (model, batcher) = self.registry.evaluator(name)?;
        let (bytes, limits) =
            (text_bytes(request.fens.iter().flatten().chain(&request.pgn)), self.limits.clone());
        let (mut results, positions) = self
            .pool
            .read_text(caller, bytes, move |should_stop| read(&request, &limits, should_stop))
            .await?;
        let turns: Vec<_> = positions.iter().map(Position::turn).collect();
        let open = results.iter_mut().flatten().filter(|result| result.outcome.is_none());
        for ((result, cp), turn) in open.zip(self.forward(caller, batcher, positions).await?).zip(turns) {
            let score = Score::Cp(cp).for_side(turn);
            (result.score, result.win_percent) = (Some(score), score.rounded_win_percent());
        }
        Ok(Answers { model: model.name, device: model.device, results })
    }
}

/// A result for each position, complete if its game is over, and the positions that still need the network.
fn read(
    request: &EvaluateRequest,
    limits: &Limits,
    should_stop: ShouldStop,
) -> Result<(Vec<Result<Evaluation>>, Vec<Chess>)> {
    let parsed: Vec<Result<ParsedFen>> = match (&request.fens, &request.pgn) {
        (Some(fens), None) => {
            counted("fens", fens.len(), MAX_FENS)?;
            fens.iter().map(|text| Ok(fen::parse(text, request.chess960)?)).collect()
        }
        (None, Some(text)) => {
            let game =
                Reader::new(text, limits.pgn()).paced(should_stop).one(request.chess960 == Some(true))?;
            let mut position = game.start.clone();
            let first = ParsedFen { position: position.clone(), warnings: game.warnings.clone() };
            let later = game.moves().map(|m| {
                position.play_unchecked(m);
                ParsedFen { position: position.clone(), warnings: Vec::new() }
            });
            std::iter::once(first).chain(later).map(Ok).collect()
        }
        _ => return Err(Error::new(Code::InvalidPosition, "give either fens or pgn")),
    };
    let mut open = Vec::new();
    let mut begin = |ParsedFen { position, warnings }| {
        let outcome = Outcome::of(&position);
        let win_percent =
            if outcome == Some(Outcome::Checkmate) { position.turn().fold_wb(0.0, 100.0) } else { 50.0 };
        let result = Evaluation {
            fen: fen::write(&position),
            score: outcome.and_then(Outcome::score),
            win_percent,
            outcome,
            warnings,
        };
        open.extend(outcome.is_none().then_some(position));
        result
    };
    Ok((parsed.into_iter().map(|item| item.map(&mut begin)).collect(), open))
}
