//! The coach on one position: what people play, and why a move is good or bad.

use serde::Serialize;
use shakmaty::{Chess, Move, Position};
use utoipa::ToSchema;

use super::Analysis;
use crate::{
    chess::{Game, Line, MoveText, Status, Warning, fen, pgn::Speed, rating::RatingScale},
    coach::{
        Analyst, Budget, Language, best_line, rating,
        reason::{self, Reason},
        review::{self, Candidate, ReviewedMove},
        round_to,
    },
    engines::{Prediction, Provenance, human::Timing},
    search::RankedLine,
    service::{
        Caller, CoachModels, Code, Error, Result, counted,
        effort::Effort,
        position::{Resolved, position_request, read_move},
    },
};

const DEFAULT_RATINGS: [i64; 3] = [1_000, 1_500, 2_000];
const MAX_CANDIDATES: usize = 8;
const MAX_RATINGS: usize = 32;
/// What the notes on a position may spend, in shares of a budget.
const NOTES_ALLOWANCE: f64 = 6.0;

position_request!(HumanMovesRequest {
    /// 1000, 1500 and 2000 on Lichess's rapid scale by default.
    #[schema(min_items = 1, max_items = 32)]
    pub ratings: Option<Vec<i64>>,
    /// The scale of `ratings`; `lichess_rapid` by default.
    pub rating_scale: Option<RatingScale>,
    /// Of the game; `rapid` by default.
    pub speed: Option<Speed>,
    /// The mover's time left. It counts below a minute.
    pub clock_ms: Option<u64>,
});

position_request!(searching ExplainRequest {
    /// The move to judge. Without it, the answer is about the position.
    #[serde(rename = "move")]
    pub played: Option<String>,
    /// Up to 8 moves to compare with the best one in one search, in place of `move`.
    #[schema(min_items = 1, max_items = 8)]
    pub candidates: Option<Vec<String>>,
    /// The mover's.
    pub rating: Option<i64>,
    /// The scale of `rating`; `lichess_rapid` by default.
    pub rating_scale: Option<RatingScale>,
});

#[derive(Serialize, ToSchema)]
pub struct LikelyMove {
    #[serde(flatten)]
    pub text: MoveText,
    pub probability: f64,
}

impl LikelyMove {
    pub(super) fn list(position: &Chess, moves: Prediction) -> Vec<Self> {
        let likely = |(m, probability): (Move, f32)| Self {
            text: MoveText::new(position, m),
            probability: round_to(probability.into(), 8),
        };
        moves.into_iter().map(likely).collect()
    }
}

#[derive(Serialize, ToSchema)]
pub struct RatingMoves {
    /// On Lichess's rapid scale.
    pub rating: u16,
    /// Every legal move, likeliest first.
    pub moves: Vec<LikelyMove>,
}

#[derive(Serialize, ToSchema)]
pub struct HumanMoves {
    pub fen: String,
    #[serde(flatten)]
    pub status: Status,
    pub ratings: Vec<RatingMoves>,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize, ToSchema)]
pub struct PositionNotes {
    pub fen: String,
    #[serde(flatten)]
    pub status: Status,
    /// `null` when the game is over.
    #[schema(required)]
    pub best: Option<Line>,
    /// What the best move does.
    #[schema(required)]
    pub idea: Option<Reason>,
    pub threats: Vec<Reason>,
    /// The squares of both sides' undefended pieces and pawns.
    pub loose_pieces: Vec<String>,
    /// One for each of the request's, in its order. All are measured against `best`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum Subject {
    Move(Box<ReviewedMove>),
    Position(Box<PositionNotes>),
}

#[derive(Serialize, ToSchema)]
pub struct Explanation {
    #[serde(flatten)]
    pub subject: Subject,
    /// Whether load left the answer less work than was asked for.
    pub degraded: bool,
    pub engine: Provenance,
    pub warnings: Vec<Warning>,
}

impl Analysis {
    pub async fn human_moves(&self, caller: &Caller, request: &HumanMovesRequest) -> Result<HumanMoves> {
        let Resolved { game, mut warnings } = self.resolve(caller, request).await?;
        let asked = request.ratings.as_deref().unwrap_or(&DEFAULT_RATINGS);
        let scale = request.rating_scale.filter(|_| request.ratings.is_some());
        counted("ratings", asked.len(), MAX_RATINGS)?;
        let ratings: Vec<u16> =
            asked.iter().map(|&asked| rating::on_model_scale(asked, scale, &mut warnings)).collect();
        let position = game.position();
        let predictions = if position.legal_moves().is_empty() {
            vec![Vec::new(); ratings.len()]
        } else {
            let timing = Timing { speed: request.speed, clock_ms: request.clock_ms };
            self.predict(caller, &game, &ratings, timing).await?
        };

        let ratings = ratings
            .into_iter()
            .zip(predictions)
            .map(|(rating, moves)| RatingMoves { rating, moves: LikelyMove::list(position, moves) });
        Ok(HumanMoves {
            fen: fen::write(position),
            status: game.status(),
            ratings: ratings.collect(),
            warnings,
        })
    }

    pub async fn explain(
        &self,
        caller: &Caller,
        request: &ExplainRequest,
        language: Language,
    ) -> Result<Explanation> {
        let Resolved { game, mut warnings } = self.resolve(caller, request).await?;
        let (effort, models) =
            (request.effort(&self.limits.for_caller(caller))?, CoachModels::new(&self.registry)?);
        let played =
            request.played.as_deref().map(|text| read_move(game.position(), text, "move")).transpose()?;
        let rating =
            request.rating.map(|asked| rating::on_model_scale(asked, request.rating_scale, &mut warnings));
        let (engine, candidates) = (models.engine.clone(), read_candidates(request, &game)?);
        let work = self.pool.submit(effort.spec(caller, &self.limits), move |context, memory| {
            memory.reset(
                Effort { nodes: effort.nodes.map(|nodes| nodes.saturating_mul(16)), ..effort }
                    .table_bytes(context),
            );
            let allowance = match (played, candidates.len()) {
                (Some(_), _) => review::allowance(1),
                (None, 0) => NOTES_ALLOWANCE,
                (None, count) => NOTES_ALLOWANCE + Candidate::allowance(count),
            };
            let time = effort.movetime_ms.and(context.expected_time()).map(|time| time.div_f64(allowance));
            let analyst = &mut models.analyst(
                memory,
                context,
                Budget { time, nodes: effort.nodes, depth: effort.depth },
            );
            let subject = match played {
                None => Subject::Position(Box::new(analyst.within(allowance, |analyst| {
                    if candidates.is_empty() {
                        let best = game.status().outcome.is_none().then(|| best_line(&game, 1.0, analyst));
                        return Ok(take_notes(&game, best, language, analyst));
                    }
                    let rating = rating.unwrap_or(rating::DEFAULT);
                    let (best, candidates) = analyst
                        .within(Candidate::allowance(candidates.len()), |analyst| {
                            review::compare_candidates(&game, &candidates, rating, language, analyst)
                        })?;
                    Ok::<_, Error>(PositionNotes {
                        candidates,
                        ..take_notes(&game, Some(best), language, analyst)
                    })
                })?)),
                Some(played) => {
                    let mut reviewed = review::review_last_move(&game.after(played), rating, analyst)?
                        .ok_or_else(|| Error::internal("a move went unreviewed"))?;
                    reviewed.word(language);
                    Subject::Move(Box::new(reviewed))
                }
            };
            Ok::<_, Error>((subject, analyst.is_degraded() || context.was_starved()))
        })?;
        let (subject, degraded) = work.await??;
        Ok(Explanation { subject, degraded, engine, warnings })
    }
}

fn read_candidates(request: &ExplainRequest, game: &Game) -> Result<Vec<Move>> {
    let Some(texts) = &request.candidates else { return Ok(Vec::new()) };
    if request.played.is_some() {
        return Err(Error::new(Code::InvalidValue, "give move or candidates, not both"));
    }
    counted("candidates", texts.len(), MAX_CANDIDATES)?;
    if game.status().outcome.is_some() {
        return Err(Error::new(Code::GameOver, "the game is over: there are no moves to compare"));
    }
    let read =
        |(index, text): (usize, &String)| read_move(game.position(), text, &format!("candidates[{index}]"));
    texts.iter().enumerate().map(read).collect()
}

/// `best` is `None` if the game is over.
fn take_notes(
    game: &Game,
    best: Option<RankedLine>,
    language: Language,
    analyst: &mut Analyst,
) -> PositionNotes {
    let (position, status) = (game.position(), game.status());
    let mut idea = best.as_ref().and_then(|best| reason::idea(game, best, analyst));
    let mut threats = best.as_ref().map_or(Vec::new(), |best| reason::threats(game, best, analyst));
    idea.iter_mut().chain(&mut threats).for_each(|reason| reason.word(language));
    PositionNotes {
        fen: fen::write(position),
        status,
        best: best.map(|best| Line::new(position, &best.moves, Some(best.score.for_side(position.turn())))),
        idea,
        threats,
        loose_pieces: reason::loose_pieces(position),
        candidates: Vec::new(),
    }
}
