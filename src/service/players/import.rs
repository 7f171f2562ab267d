//! Adding games to a history without reviewing them, as for an opponent's opening tree.

use shakmaty::Color;

use super::{
    Player, Players, as_count,
    history::PlayedLine,
    records::{self, Outline, Quality},
};
use crate::{
    chess::{Warning, pgn::PgnGame},
    coach::report::color_of,
    service::{
        Error, JobContext, Result,
        reviews::{self, LEFT_OUT, ReviewSummary, Settings, Source, Submission},
    },
    store::{
        Body, NewGame, NewReview,
        players::{Lookup, NewHistoryGame},
    },
};

/// Games of one transaction.
const PAGE: usize = 100;
/// Refused games that the warnings name. The others are only counted.
const MAX_REFUSALS: usize = 20;

/// `None` for a game that is left out.
fn rows(
    game: &NewGame,
    names: &[String],
    upload: &str,
    settings: Settings,
    context: &JobContext,
) -> Result<Option<(PlayedLine, NewHistoryGame)>> {
    let pgn: PgnGame = game.source.read::<Source>()?.into_game(context)?;
    let color: Option<Color> =
        color_of(names, pgn.header()).filter(|_| pgn.warnings.iter().all(|warning| warning.code != LEFT_OUT));
    Ok(color.map(|color| {
        let outline = Outline::of_pgn(&pgn, settings.given_ratings(&pgn), color);
        let new = NewHistoryGame {
            record: outline.record(rand::random(), upload, Quality::unreviewed()),
            review: Body::new(&()),
            source: game.source.clone(),
            examples: Vec::new(),
            opening: records::opening(&outline.line, &pgn.to_game().positions()),
            tasks: Vec::new(),
            repertoire: None,
            drill: None,
        };
        (outline.line, new)
    }))
}

fn refusals(games: &[NewGame]) -> Result<Vec<Warning>> {
    let describe = |error: &Body| Ok(Warning::new("game_refused", error.read::<Error>()?.detail));
    let errors = Vec::from_iter(games.iter().filter_map(|game| game.error.as_ref()));
    let more = errors
        .len()
        .checked_sub(MAX_REFUSALS + 1)
        .map(|more| Ok(Warning::new("game_refused", format!("{} more games were refused", more + 1))));
    errors.into_iter().take(MAX_REFUSALS).map(describe).chain(more).collect()
}

impl Players {
    /// Answers with a review that holds no games of its own, but counts them, and by whose id they can be removed.
    pub async fn import(&self, player: &Player, mut submission: Submission) -> Result<ReviewSummary> {
        let (refusal, settings) =
            (submission.owner.as_mut().and_then(|owner| owner.refusal.take()), submission.settings);
        let (tenant, limits) = (player.tenant.clone(), self.limits.clone());
        let mut review = self
            .pool
            .run(player, move |context| reviews::prepare(&tenant, submission, &limits, context))
            .await?;
        review.request_hash += "import";
        if let Some(earlier) = self.reviews.earlier_attempt(&review).await? {
            return Ok(earlier);
        }
        refusal.map_or(Ok(()), Err)?;
        // On a task of its own, so that a client that hangs up leaves no import half done.
        let (players, player) = (self.clone(), player.clone());
        self.jobs
            .tasks
            .spawn(async move { players.store_import(&player, review, settings).await })
            .await
            .map_err(Error::internal)?
    }

    async fn store_import(
        &self,
        player: &Player,
        mut review: NewReview,
        settings: Settings,
    ) -> Result<ReviewSummary> {
        let mut games = std::mem::take(&mut review.games);
        let mut warnings = [review.warnings.read()?, refusals(&games)?].concat();
        games.retain(|game| game.error.is_none());
        let (total, mut rest) = (games.len() as i64, games.into_iter());
        let (mut added, mut known, mut offered) = (0, 0, 0);
        while rest.len() > 0 {
            let (page, names, upload) =
                (Vec::from_iter(rest.by_ref().take(PAGE)), player.profile.names.clone(), review.id.clone());
            let read = move |context: &JobContext| {
                page.iter()
                    .filter_map(|game| rows(game, &names, &upload, settings, context).transpose())
                    .collect()
            };
            let page: Vec<(PlayedLine, NewHistoryGame)> = self.pool.run_accepted(player, read).await?;
            let same_game = Vec::from_iter(page.iter().map(|(line, _)| {
                move |known: &Body| known.read().is_ok_and(|known| line.compare(&known).is_some())
            }));
            let games = Vec::from_iter(
                page.iter()
                    .zip(&same_game)
                    .map(|((_, new), is_same)| (Lookup::Identity(&new.record.identity, is_same), new)),
            );
            let counts =
                self.store.import_games(player.key, &games, as_count(self.limits.max_player_games)).await?;
            (added, known, offered) = (added + counts.0, known + counts.1, offered + games.len() as i64);
        }
        if let count @ 1.. = offered - added - known {
            warnings.push(Warning::new(
                LEFT_OUT,
                format!("{count} games are left out, because {}", self.history_is_full()),
            ));
        }
        (review.imported, review.warnings) = ([added, known, total - added - known], Body::new(&warnings));
        self.reviews.queue_review(review, None).await
    }
}
