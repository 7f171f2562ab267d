//! When a player gains a name, the games that were left out for want of it join from their stored reviews.

use std::time::Duration;

use super::{Player, Players, ReviewedUpload};
use crate::{
    chess::{Warning, pgn::PgnGame},
    coach::review::Review,
    service::{
        Code, JobContext, Result,
        reviews::{LEFT_OUT, LeftOutList, OwnerNames, Settings, Source, set_left_out},
    },
    store::{
        Body,
        players::{UnjoinedGame, UploadedGame},
    },
};

/// Games held in memory at once.
const PAGE: i64 = 8;
const POLL_INTERVAL: Duration = Duration::from_millis(250);

enum NextStep {
    /// It is in the history, or its own job has yet to decide.
    NothingToDo,
    StillLeftOut(Warning),
    /// Its job has left it out, and is about to store its review.
    Finishing,
    /// With the review as it is to be stored.
    Joins(Box<(PgnGame, Review)>, Body),
}

fn judge(row: &UnjoinedGame, names: &OwnerNames, context: &JobContext) -> Result<NextStep> {
    let source: Source = row.source.read()?;
    if source.refresh.is_some() {
        return Ok(NextStep::NothingToDo);
    }
    let pgn = source.into_game(context)?;
    // An earlier release recorded nothing but the warning.
    let was_left_out =
        |warnings: &[Warning]| row.is_left_out || warnings.iter().any(|warning| warning.code == LEFT_OUT);
    Ok(match (names.left_out(row.number as usize, &pgn), &row.result) {
        (Some(warning), _) if was_left_out(&pgn.warnings) => NextStep::StillLeftOut(warning),
        (None, None) if row.is_left_out => NextStep::Finishing,
        (Some(_), _) | (None, None) => NextStep::NothingToDo,
        (None, Some(result)) => {
            let mut review: Review = result.read()?;
            if !was_left_out(&review.game.warnings) {
                return Ok(NextStep::NothingToDo);
            }
            set_left_out(&mut review.game.warnings, None);
            review.game.diagnose();
            let result = Body::new(&review);
            NextStep::Joins(Box::new((pgn, review)), result)
        }
    })
}

impl Players {
    /// The work of the job that has `revision`.
    pub(super) async fn join_left_out(&self, player: &Player, revision: i64) -> Result<()> {
        let store = &self.store;
        for review in store.incomplete_uploads(player.key).await? {
            // A later job starts from the beginning, with the later names.
            if store.player_by_key(player.key).await?.and_then(|row| row.names_job) != Some(revision) {
                return Ok(());
            }
            match self.join_left_out_of(player, &review).await {
                // The review has expired meanwhile.
                Err(error) if error.code == Code::NotFound => {}
                outcome => outcome?,
            }
        }
        Ok(store.finish_names_job(player.key, revision).await?)
    }

    async fn join_left_out_of(&self, player: &Player, review_id: &str) -> Result<()> {
        let store = &self.store;
        let Some(settings) = store.review_settings(review_id).await? else { return Ok(()) };
        let (settings, mut left_out, mut after): (Settings, _, _) =
            (settings.read()?, LeftOutList::default(), 0);
        loop {
            let rows = store.unjoined_games(review_id, after, PAGE).await?;
            if rows.is_empty() {
                break;
            }
            let names = OwnerNames::new(&player.profile.names);
            let judge_all = move |context: &JobContext| {
                rows.into_iter()
                    .map(|row| Ok((judge(&row, &names, context)?, row)))
                    .collect::<Result<Vec<_>>>()
            };
            for (step, row) in self.pool.run_accepted(player, judge_all).await? {
                match step {
                    NextStep::NothingToDo => {}
                    NextStep::StillLeftOut(warning) => left_out.push(warning),
                    NextStep::Finishing => {
                        tokio::time::sleep(POLL_INTERVAL).await;
                        break;
                    }
                    NextStep::Joins(reviewed, result) => {
                        let (pgn, Review { game, evidence, .. }) = &*reviewed;
                        let (tenant, refresh) = (&player.tenant, None);
                        let reviewed = ReviewedUpload {
                            tenant,
                            player: &player.id,
                            review_id,
                            game,
                            pgn,
                            settings,
                            refresh,
                            evidence: *evidence,
                        };
                        let engine = row.engine.as_deref().unwrap_or_default();
                        let uploaded = UploadedGame {
                            review: review_id,
                            number: row.number,
                            engine,
                            result: Some(&result),
                        };
                        self.join(reviewed, &uploaded)
                            .await?
                            .into_iter()
                            .for_each(|warning| left_out.push(warning));
                    }
                }
                after = row.number;
            }
        }
        let mut warnings = self.reviews.review(&player.tenant, review_id).await?.warnings;
        set_left_out(&mut warnings, None);
        warnings.extend(left_out.finish());
        Ok(store.set_review_warnings(review_id, &Body::new(&warnings)).await?)
    }
}
