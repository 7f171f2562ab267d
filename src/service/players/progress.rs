//! A player's report.

use std::collections::{BTreeSet, HashMap};

use super::{GameSelection, Player, Players, read_id, selection::date_of, write_id};
use crate::{
    coach::{
        Language,
        players::{
            Bucket,
            progress::{ProgressBuilder, ProgressReport},
        },
        report::{ExamplePosition, StoredExample},
    },
    service::{JobContext, Result},
    store::players::{GamePart, HistoryRow},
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
    pub async fn progress(
        &self,
        player: &Player,
        games: GameSelection,
        bucket: Bucket,
        language: Language,
    ) -> Result<ProgressReport> {
        let (store, rating) = (&self.store, player.lichess_rapid);
        let (_, dated) = store.count_history(player.key, &games.filter()).await?;
        let builder = ProgressBuilder::new(bucket, dated as usize);
        let builder = self.fold_history(player, &games, GamePart::Facts, builder, add_game).await?;
        let mut report =
            self.pool.run_accepted(player, move |_| Ok(builder.finish(rating, language))).await?;

        let places: BTreeSet<_> = report.examples_mut().filter_map(|example| place(example)).collect();
        let stored = store.history_examples(player.key, &Vec::from_iter(places)).await?;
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
            Ok(report)
        };
        self.pool.run_accepted(player, fill_in).await
    }
}
