//! The job that follows the saving of a repertoire: it searches the player's moves, and then sets the drills.

use std::time::Duration;

use super::{Player, Players, repertoires::StoredRepertoire};
use crate::{
    chess::Side,
    coach::players::{
        repertoire::OwnMove,
        repertoire_check::{self, DEEP_NODES, RepertoireMistake},
    },
    service::{Error, Result, jobs::retry_transient, pool::Class},
    store::{Body, players::RepertoireState},
};

/// How soon the search stops when its repertoire has been replaced.
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

impl Players {
    /// Goes on from the step that the check has reached. It does nothing if `revision` has been replaced.
    pub(super) async fn check_repertoire(
        &self,
        player: &Player,
        side_name: &str,
        revision: i64,
    ) -> Result<()> {
        let (store, side) =
            (&self.store, if side_name == Side::White.as_ref() { Side::White } else { Side::Black });
        let saved = self.saved_repertoire(player, side).await?;
        let Some(saved) = saved.filter(|saved| saved.revision == revision) else { return Ok(()) };
        match saved.state {
            RepertoireState::Searching => {
                let body = tokio::select! {
                    searched = self.search_repertoire(player, saved.stored) => searched?,
                    () = self.await_replacement(player, side_name, revision) => return Ok(()),
                };
                let save = || async {
                    let state = RepertoireState::Drilling;
                    Ok(store.advance_repertoire(player.key, side_name, revision, state, Some(&body)).await?)
                };
                retry_transient(save).await?;
            }
            RepertoireState::Drilling => {}
            RepertoireState::Done | RepertoireState::Failed => return Ok(()),
        }
        // A game that joins from here on brings its own drill, and the scan finds every earlier one.
        self.drill_history(player, side, revision).await?;
        Ok(store.advance_repertoire(player.key, side_name, revision, RepertoireState::Done, None).await?)
    }

    pub(super) async fn fail_repertoire(&self, player: i64, side: &str, revision: i64) -> Result<()> {
        Ok(self.store.advance_repertoire(player, side, revision, RepertoireState::Failed, None).await?)
    }

    async fn await_replacement(&self, player: &Player, side: &str, revision: i64) {
        let is_replaced = || async {
            let state = self.store.repertoire_state(player.key, side).await?;
            Ok::<_, Error>(state.is_none_or(|(present, _)| present != revision))
        };
        while !is_replaced().await.unwrap_or(false) {
            tokio::time::sleep(WATCH_INTERVAL).await;
        }
    }

    /// Returns the repertoire as it is to be stored.
    async fn search_repertoire(&self, player: &Player, mut stored: StoredRepertoire) -> Result<Body> {
        stored.mistakes = self.find_mistakes(player, std::mem::take(&mut stored.unchecked)).await?;
        self.pool.run_accepted(player, move |_| Ok(Body::new(&stored))).await
    }

    /// In the background class, where load makes a search slower and no worse. Only a shutdown cuts one short.
    async fn find_mistakes(
        &self,
        player: &Player,
        mut moves: Vec<OwnMove>,
    ) -> Result<Vec<RepertoireMistake>> {
        let nodes = repertoire_check::quick_nodes(moves.len());
        let quick = self.with_analyst(player, Class::Background, nodes, move |analyst| {
            moves.retain(|own| !analyst.is_degraded() && repertoire_check::is_suspect(own, analyst));
            moves
        });
        let (suspects, false) = quick.await? else { return Err(Error::shutting_down()) };
        let deep = self.with_analyst(player, Class::Background, DEEP_NODES, move |analyst| {
            let confirm =
                |own| if analyst.is_degraded() { None } else { repertoire_check::confirm(own, analyst) };
            suspects.iter().filter_map(confirm).collect()
        });
        let (mistakes, false) = deep.await? else { return Err(Error::shutting_down()) };
        Ok(mistakes)
    }
}
