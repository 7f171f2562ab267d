//! A player's report.

use std::collections::{BTreeSet, HashMap};

use super::{GameSelection, Player, Players, read_id, selection::date_of, write_id};
use crate::{
    chess::rating::RatingScale,
    coach::{
        Language,
        progress::{Bucket, Homework, ProgressBuilder, ProgressReport},
        report::{ExamplePosition, StoredExample},
    },
    service::{JobContext, Result},
    store::{
        players::{GamePart, HistoryRow},
        timestamp,
    },
};

/// Examples are noted by their game and ply alone, and the few that last to the end are then looked up.
fn add_game(builder: &mut ProgressBuilder, row: &HistoryRow) -> Result<()> {
    let note = |ply| ExamplePosition { game_id: Some(write_id(row.id)), ply, ..ExamplePosition::default() };
    builder.add(row.played_at().map(date_of), &row.body.read()?, &note);
    Ok(())
}

fn place(example: &ExamplePosition) -> Option<(i64, i64)> {
    Some((read_id(example.game_id.as_ref()?)?, example.ply as i64))
}

impl Players {
    pub async fn homework(&self, player: &Player) -> Result<Homework> {
        let row = self.store.homework(player.key).await?;
        Ok(Homework {
            set: row.total,
            assigned: row.assigned,
            due: row.due,
            tried: row.tried,
            solved: row.solved,
            attempts: row.attempts,
            last_attempt_at: row.last_attempt_at.map(timestamp),
        })
    }

    /// The report without its examples and its summary, and without a trend unless there is a `bucket`. `scale` is the
    /// profile's by default.
    pub(super) async fn figures(
        &self,
        player: &Player,
        games: &GameSelection,
        bucket: Option<Bucket>,
        scale: Option<RatingScale>,
        language: Language,
    ) -> Result<ProgressReport> {
        let (rating, scale) = (player.lichess_rapid, scale.unwrap_or(player.profile.rating_scale));
        let (_, dated) = self.store.count_history(player.key, &games.reviewed_filter()).await?;
        let builder = ProgressBuilder::new(bucket, dated as usize);
        let builder =
            self.fold_history(player, games.reviewed_filter(), GamePart::Facts, builder, add_game).await?;
        let report =
            self.pool.run_accepted(player, move |_| Ok(builder.finish(rating, scale, language))).await?;
        Ok(report.with_homework(self.homework(player).await?))
    }

    pub async fn progress(
        &self,
        player: &Player,
        games: GameSelection,
        bucket: Bucket,
        scale: Option<RatingScale>,
        language: Language,
    ) -> Result<ProgressReport> {
        let mut report = self.figures(player, &games, Some(bucket), scale, language).await?;
        let places: BTreeSet<_> = report.examples_mut().filter_map(|example| place(example)).collect();
        let stored = self.store.history_examples(player.key, &Vec::from_iter(places)).await?;
        let fill_in = move |_: &JobContext| {
            let mut examples = HashMap::new();
            for (game, ply, body) in stored {
                let example = ExamplePosition {
                    game_id: Some(write_id(game)),
                    ..body.read::<StoredExample>()?.word(language)
                };
                examples.insert((game, ply), example);
            }
            for example in report.examples_mut() {
                if let Some(whole) = place(example).and_then(|place| examples.get(&place)) {
                    example.clone_from(whole);
                }
            }
            report.summarise(language);
            Ok(report)
        };
        self.pool.run_accepted(player, fill_in).await
    }
}
