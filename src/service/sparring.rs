//! A move in reply: from a line that is being rehearsed, as a person of some rating, or as a model.

use serde::Serialize;
use shakmaty::Move;
use utoipa::ToSchema;

use super::{
    Caller, Code, Error, Result, Service,
    analysis::{AnalyzeRequest, Effort},
    coaching::Staff,
    position::{Resolved, position_request, read_move},
};
use crate::{
    chess::{Game, MoveText, Status, Warning, fen, rating::RatingScale},
    coach::{rating, sparring},
};

position_request!(searching PlayRequest {
    /// Play as a person of this rating would.
    pub rating: Option<i64>,
    /// `lichess_rapid` by default.
    pub rating_scale: Option<RatingScale>,
    /// Play this model's best move; `nnue` if neither is given.
    pub model: Option<String>,
    /// Makes a move by `rating` repeatable.
    pub seed: Option<u64>,
    /// Follow this player's repertoire while it has a move. It needs an API key.
    pub player: Option<String>,
});

#[derive(Serialize, ToSchema)]
pub struct PlayedMove {
    #[serde(rename = "move")]
    pub played: MoveText,
    /// After the move, as are the outcome and the legal moves.
    pub fen: String,
    #[serde(flatten)]
    pub status: Status,
    pub legal_moves: Vec<MoveText>,
    pub warnings: Vec<Warning>,
}

impl Service {
    pub async fn play_move(&self, caller: &Caller, request: PlayRequest) -> Result<PlayedMove> {
        let Resolved { game, mut warnings } = self.resolve(caller, &request).await?;
        request.effort(&self.limits)?;
        if game.status().outcome.is_some() {
            return Err(Error::new(Code::GameOver, "the game is over: there is no move to play"));
        }
        let played = match (request.rating, &request.model) {
            (Some(_), Some(_)) => {
                return Err(Error::new(Code::InvalidValue, "give rating or model, not both"));
            }
            (Some(asked), None) => {
                let asked = request.rating_scale.unwrap_or_default().to_lichess_rapid(asked);
                self.move_by_rating(caller, game.clone(), rating::clamp(asked, &mut warnings), request.seed)
                    .await?
            }
            (None, _) => self.move_by_model(caller, &game, request).await?,
        };
        let after = game.after(played);
        Ok(PlayedMove {
            played: MoveText::new(game.position(), played),
            fen: fen::write(after.position()),
            status: after.status(),
            legal_moves: MoveText::all_legal(after.position()),
            warnings,
        })
    }

    async fn move_by_rating(
        &self,
        caller: &Caller,
        game: Game,
        rating: u16,
        seed: Option<u64>,
    ) -> Result<Move> {
        let (staff, seed) = (Staff::new(&self.registry)?, seed.unwrap_or_else(rand::random));
        let effort = Effort { movetime_ms: None, depth: None, nodes: sparring::BUDGET.nodes };
        let chosen = self.pool.submit(effort.order(caller, &self.limits), move |turn, memory| {
            memory.reset(effort.table_bytes(turn));
            sparring::choose(&game, rating, seed, &mut staff.analyst(memory, turn, sparring::BUDGET))
        })?;
        Ok(chosen.await??)
    }

    async fn move_by_model(&self, caller: &Caller, game: &Game, request: PlayRequest) -> Result<Move> {
        let PlayRequest { fen, pgn, moves, chess960, movetime_ms, depth, nodes, model, seed, .. } = request;
        // A cached search may be deeper than was asked for, which a seeded game could not repeat.
        let cache = Some(seed.is_none() && movetime_ms.is_some());
        let request = AnalyzeRequest {
            fen,
            pgn,
            moves,
            chess960,
            movetime_ms,
            depth,
            nodes,
            model,
            cache,
            ..AnalyzeRequest::default()
        };
        let best = self.analyze(caller, &request).await?.best_move;
        read_move(game.position(), &best.ok_or_else(|| Error::internal("a search gave no move"))?.uci, "move")
    }
}
