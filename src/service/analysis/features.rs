//! A position taken apart: plain facts for each side, and the `classic` evaluation term by term.

use serde::Serialize;
use shakmaty::{Chess, Color};
use utoipa::ToSchema;

use super::Analysis;
use crate::{
    chess::{
        Game, MoveText, Score, Status, Warning,
        activity::Activity,
        fen,
        openings::{self, Opening},
    },
    coach::round_to,
    eval::classic::{self, Census, FULL_PHASE, TERMS},
    service::{
        Caller, Result,
        position::{PositionRequest, Resolved},
    },
};

#[derive(Serialize, ToSchema)]
pub struct TermScore {
    pub name: &'static str,
    /// How many of the term's things each side has.
    pub white: i32,
    pub black: i32,
    /// White's.
    pub cp: i32,
}

#[derive(Serialize, ToSchema)]
pub struct ItemisedScore {
    /// The sum of the terms; `null` after checkmate.
    #[schema(required)]
    pub score: Option<Score>,
    /// 1 with all pieces on the board, 0 with only kings and pawns.
    pub middlegame_share: f64,
    /// Empty when the game is over.
    pub terms: Vec<TermScore>,
}

#[derive(Serialize, ToSchema)]
pub struct Features {
    pub fen: String,
    pub chess960: bool,
    #[serde(flatten)]
    pub status: Status,
    pub legal_moves: Vec<MoveText>,
    /// The last named position on the way here.
    #[schema(required)]
    pub opening: Option<Opening>,
    pub white: Activity,
    pub black: Activity,
    pub evaluation: ItemisedScore,
    pub warnings: Vec<Warning>,
}

impl Analysis {
    pub async fn features(&self, caller: &Caller, request: &PositionRequest) -> Result<Features> {
        let Resolved { game, warnings } = self.resolve(caller, request).await?;
        // The first request loads `classic` and builds the index of openings. Later ones take microseconds.
        if !self.registry.is_loaded(classic::NAME) {
            let registry = self.registry.clone();
            self.pool
                .run(caller, move |_| {
                    openings::named_positions(&Game::new(Chess::new()));
                    Ok(registry.itemiser()?)
                })
                .await?;
        }
        let (position, status) = (game.position(), game.status());
        let census = Census::of(position);
        let scores = self.registry.itemiser()?.terms(&census);
        let term = |(index, cp): (usize, i32)| TermScore {
            name: TERMS[index].name,
            white: census.counts.white[index],
            black: census.counts.black[index],
            cp,
        };
        let evaluation = ItemisedScore {
            score: status.outcome.map_or(Some(Score::Cp(scores.iter().sum())), |outcome| outcome.score()),
            middlegame_share: round_to(f64::from(census.phase) / f64::from(FULL_PHASE), 3),
            terms: scores.into_iter().enumerate().filter(|_| status.outcome.is_none()).map(term).collect(),
        };
        Ok(Features {
            fen: fen::write(position),
            chess960: game.is_chess960(),
            status,
            legal_moves: MoveText::all_legal(position),
            opening: openings::named_positions(&game).pop(),
            white: Activity::of(&game, Color::White),
            black: Activity::of(&game, Color::Black),
            evaluation,
            warnings,
        })
    }
}
