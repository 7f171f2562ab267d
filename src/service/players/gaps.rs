//! The gaps in one of a player's repertoires.

use serde::Serialize;
use shakmaty::Chess;
use utoipa::ToSchema;

use super::{Page, Player, Players, repertoires::no_repertoire};
use crate::{
    chess::{Side, Warning, pgn::Speed, rating::RatingScale},
    coach::{
        players::gaps::{self, Coverage, Gap},
        rating,
    },
    engines::human::Timing,
    service::{CoachModels, Error, JobContext, Result},
};

/// Whom the player meets.
pub struct GapOptions {
    pub rating: Option<i64>,
    pub rating_scale: Option<RatingScale>,
    pub speed: Option<Speed>,
}

#[derive(Serialize, ToSchema)]
pub struct Gaps {
    /// The opponents', on Lichess's rapid scale.
    pub rating: u16,
    pub total: i64,
    /// The likeliest to be met first.
    pub gaps: Vec<Gap>,
    /// `null` on the last page.
    #[schema(required)]
    pub next_offset: Option<i64>,
    pub coverage: Vec<Coverage>,
    pub warnings: Vec<Warning>,
}

impl Players {
    pub async fn gaps(&self, player: &Player, side: Side, options: GapOptions, page: Page) -> Result<Gaps> {
        let repertoire =
            self.saved_repertoire(player, side).await?.ok_or_else(|| no_repertoire(side))?.stored.graph;
        let mut warnings = Vec::new();
        let rating = match options.rating {
            Some(asked) => rating::on_model_scale(asked, options.rating_scale, &mut warnings),
            None => self.playing_rating(player, &mut warnings).await?,
        };
        if repertoire.expected(&Chess::new()).is_empty() {
            warnings.push(Warning::new(
                "repertoire_unreachable",
                "gaps are looked for from the initial position, where no chapter of this repertoire starts",
            ));
        }
        let predictor = CoachModels::new(&self.registry)?
            .predictor
            .timed(Timing { speed: options.speed, clock_ms: None });
        let find = move |context: &JobContext| {
            gaps::find(&repertoire, side.into(), |game| {
                context.checkpoint()?;
                Ok::<_, Error>(predictor.predict_blocking(game, rating)?)
            })
        };
        let (gaps, coverage) = self.pool.run(player, find).await?;
        let total = gaps.len() as i64;
        let gaps = gaps.into_iter().skip(page.offset as usize).take(page.limit as usize).collect();
        Ok(Gaps { rating, total, gaps, next_offset: page.next_offset(total), coverage, warnings })
    }
}
