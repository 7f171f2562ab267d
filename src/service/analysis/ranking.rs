//! How likely each move is to be the one good move, through the model's batcher.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Analysis, coaching::LikelyMove};
use crate::{
    chess::{Status, Warning, fen},
    engines,
    nets::puzzle::{self, Family},
    service::{
        Caller, Result,
        position::{Resolved, position_request},
    },
};

position_request!(RankMovesRequest {
    /// `puzzle-cnn` by default.
    pub model: Option<String>,
});

#[derive(Serialize, ToSchema)]
pub struct RankedMoves {
    pub fen: String,
    pub model: &'static str,
    #[serde(flatten)]
    pub status: Status,
    /// Every legal move, likeliest first. Each is judged alone, so the probabilities do not sum to 1.
    pub moves: Vec<LikelyMove>,
    pub warnings: Vec<Warning>,
}

impl Analysis {
    pub async fn rank_moves(&self, caller: &Caller, request: &RankMovesRequest) -> Result<RankedMoves> {
        let Resolved { game, warnings } = self.resolve(caller, request).await?;
        let name = request.model.as_deref().unwrap_or(Family::Convolutional.name());
        self.load_model(caller, name).await?;
        let (model, batcher) = self.registry.ranker(name)?;
        let (moves, candidates) = puzzle::candidates(game.position());
        let ranked = engines::rank(&moves, self.forward(caller, batcher, candidates).await?);
        Ok(RankedMoves {
            fen: fen::write(game.position()),
            model: model.name,
            status: game.status(),
            moves: LikelyMove::list(game.position(), ranked),
            warnings,
        })
    }
}
