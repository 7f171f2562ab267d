//! A move in reply: from a line that is being rehearsed, as a person of some rating, or as a model.

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use shakmaty::{Move, Position};
use utoipa::ToSchema;

use super::{
    Analysis, Caller, CoachModels, Code, Error, Players, Result,
    analysis::{AnalysisResult, AnalyzeRequest},
    effort::Effort,
    position::{PositionRequest, Resolved, position_request, read_move},
};
use crate::{
    chess::{Game, MoveText, Side, Status, Warning, fen, pgn::Speed, rating::RatingScale},
    coach::{rating, sparring},
    engines::human::Timing,
};

position_request!(searching PlayRequest {
    /// Play as a person of this rating would.
    pub rating: Option<i64>,
    /// `lichess_rapid` by default.
    pub rating_scale: Option<RatingScale>,
    /// Of the game in which that person plays; `rapid` by default.
    pub speed: Option<Speed>,
    /// That person's time left.
    pub clock_ms: Option<u64>,
    /// Play this model's best move; `nnue` if neither is given.
    pub model: Option<String>,
    /// Makes a move by `rating` or from a repertoire repeatable.
    pub seed: Option<u64>,
    /// A line to rehearse. Its next move is played whenever the position is one of its own, by any order of moves.
    pub follow: Option<PositionRequest>,
    /// Follow this player's repertoire while it has a move. It needs an API key, or that player's token.
    pub player: Option<String>,
    /// Which of the player's repertoires; by default that of the side that is not to move.
    pub repertoire: Option<Side>,
    /// Play as this player does: a move from their own games while there is one, and then at their rating, unless `rating` or `model` is given. It needs an API key, or a token that names them.
    pub opponent: Option<String>,
});

/// Where a move came from.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MoveSource {
    Line,
    Repertoire,
    /// From the games of `opponent`.
    Opponent,
    Rating,
    Model,
}

#[derive(Serialize, ToSchema)]
pub struct PlayedMove {
    #[serde(rename = "move")]
    pub played: MoveText,
    pub source: MoveSource,
    /// Whether the model's search got less than was asked for.
    pub degraded: bool,
    /// After the move, as are the outcome and the legal moves.
    pub fen: String,
    #[serde(flatten)]
    pub status: Status,
    pub legal_moves: Vec<MoveText>,
    pub warnings: Vec<Warning>,
}

impl PlayRequest {
    fn check(&self) -> Result<()> {
        let faults = [
            (self.rating.is_some() && self.model.is_some(), "give rating or model, not both"),
            (self.follow.is_some() && self.player.is_some(), "give follow or player, not both"),
            (
                self.opponent.is_some() && (self.follow.is_some() || self.player.is_some()),
                "give opponent without follow and player",
            ),
            (self.repertoire.is_some() && self.player.is_none(), "repertoire needs player"),
            (
                (self.speed.is_some() || self.clock_ms.is_some())
                    && self.rating.is_none()
                    && self.opponent.is_none(),
                "speed and clock_ms need rating",
            ),
        ];
        faults
            .iter()
            .find(|fault| fault.0)
            .map_or(Ok(()), |(_, detail)| Err(Error::new(Code::InvalidValue, detail)))
    }
}

/// Where a line passes through the position more than once, the game is taken to have kept pace with it.
fn next_move(line: &Game, game: &Game) -> Option<Move> {
    let (here, positions) = (Game::hash_of(game.position()), line.positions());
    let visits = (0..positions.len()).filter(|&ply| Game::hash_of(&positions[ply]) == here);
    let next = line.moves().get(visits.min_by_key(|ply| ply.abs_diff(game.moves().len()))?)?;
    Some(*next).filter(|&next| game.position().is_legal(next))
}

/// A handle, which is cheap to clone.
#[derive(Clone)]
pub struct Sparring {
    analysis: Analysis,
    players: Players,
}

impl Sparring {
    pub fn new(analysis: &Analysis, players: &Players) -> Self {
        Self { analysis: analysis.clone(), players: players.clone() }
    }

    pub async fn play_move(&self, caller: &Caller, request: PlayRequest) -> Result<PlayedMove> {
        let Resolved { game, mut warnings } = self.analysis.resolve(caller, &request).await?;
        request.effort(&self.analysis.limits.for_caller(caller))?;
        if game.status().outcome.is_some() {
            return Err(Error::new(Code::GameOver, "the game is over: there is no move to play"));
        }
        request.check()?;
        let mut rating =
            request.rating.map(|asked| rating::on_model_scale(asked, request.rating_scale, &mut warnings));
        let seed = request.seed.unwrap_or_else(rand::random);
        let mut degraded = false;
        let mut rehearsed = self.rehearsed_move(caller, &game, &request, seed, &mut warnings).await?;
        if let Some(id) = &request.opponent {
            let opponent = self.players.open(caller, id).await?;
            let mut rng = ChaCha8Rng::seed_from_u64(seed ^ Game::hash_of(game.position()));
            rehearsed = self
                .players
                .move_from_games(&opponent, game.position(), &mut rng)
                .await?
                .map(|m| (m, MoveSource::Opponent));
            if rehearsed.is_none() && rating.is_none() && request.model.is_none() {
                rating = Some(self.players.playing_rating(&opponent, &mut warnings).await?);
            }
        }
        let (played, source) = match (rehearsed, rating) {
            (Some(rehearsed), _) => rehearsed,
            (None, Some(rating)) => {
                let timing = Timing { speed: request.speed, clock_ms: request.clock_ms };
                (self.move_by_rating(caller, game.clone(), rating, timing, seed).await?, MoveSource::Rating)
            }
            (None, None) => {
                let analysis = self.search_for_move(caller, request).await?;
                let best = analysis.best_move.ok_or_else(|| Error::internal("a search gave no move"))?;
                degraded = analysis.degraded;
                (read_move(game.position(), &best.uci, "move")?, MoveSource::Model)
            }
        };
        let after = game.after(played);
        Ok(PlayedMove {
            played: MoveText::new(game.position(), played),
            source,
            degraded,
            fen: fen::write(after.position()),
            status: after.status(),
            legal_moves: MoveText::all_legal(after.position()),
            warnings,
        })
    }

    /// A repertoire's branches are equally likely, so that the rare ones get practice too.
    async fn rehearsed_move(
        &self,
        caller: &Caller,
        game: &Game,
        request: &PlayRequest,
        seed: u64,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<(Move, MoveSource)>> {
        if let Some(line) = &request.follow {
            let located = |detail: String| format!("follow: {detail}");
            let line = self
                .analysis
                .resolve(caller, line)
                .await
                .map_err(|error| Error { detail: located(error.detail), ..error })?;
            warnings.extend(
                line.warnings
                    .into_iter()
                    .map(|warning| Warning { detail: located(warning.detail), ..warning }),
            );
            return Ok(next_move(&line.game, game).map(|next| (next, MoveSource::Line)));
        }
        let Some(id) = &request.player else { return Ok(None) };
        let (player, position) = (self.players.player(&caller.tenant, id).await?, game.position());
        let side = request.repertoire.unwrap_or((!position.turn()).into());
        let moves = self.players.repertoire_moves(&player, side, position).await?;
        let mut rng = ChaCha8Rng::seed_from_u64(seed ^ Game::hash_of(position));
        Ok(moves.choose(&mut rng).map(|&chosen| (chosen, MoveSource::Repertoire)))
    }

    async fn move_by_rating(
        &self,
        caller: &Caller,
        game: Game,
        rating: u16,
        timing: Timing,
        seed: u64,
    ) -> Result<Move> {
        let mut models = CoachModels::new(&self.analysis.registry)?;
        models.predictor = models.predictor.timed(timing);
        let effort = Effort { movetime_ms: None, depth: None, nodes: sparring::BUDGET.nodes };
        let chosen = self.analysis.pool.submit(
            effort.spec(caller, &self.analysis.limits),
            move |context, memory| {
                memory.reset(effort.table_bytes(context));
                sparring::choose(
                    &game,
                    rating,
                    &[],
                    seed,
                    &mut models.analyst(memory, context, sparring::BUDGET),
                )
            },
        )?;
        Ok(chosen.await??)
    }

    async fn search_for_move(&self, caller: &Caller, request: PlayRequest) -> Result<AnalysisResult> {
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
        self.analysis.analyze(caller, &request).await
    }
}
