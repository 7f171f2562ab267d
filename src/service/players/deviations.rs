//! Where games leave the repertoire.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, VecDeque},
};

use serde::Serialize;
use shakmaty::Position;
use utoipa::ToSchema;

use super::{GameSelection, Page, Player, Players, history::PlayedLine, write_id};
use crate::{
    chess::{MoveText, Side, Warning, fen, notation},
    coach::players::{
        exercise::position_key,
        repertoire::{Departure, Repertoire},
    },
    service::{JobContext, Result},
    store::players::{GamePart, HistoryRow},
};

const GAMES_LISTED: usize = 20;

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Deviator {
    Player,
    Opponent,
}

#[derive(Serialize, ToSchema)]
pub struct Deviation {
    /// The last position of the repertoire that the games reached.
    pub fen: String,
    /// The player's.
    pub side: Side,
    pub by: Deviator,
    pub played: MoveText,
    pub expected: Vec<MoveText>,
    pub count: usize,
    /// The ids of the latest 20, newest first.
    pub games: Vec<String>,
}

/// The games that left a repertoire by one move from one position.
struct Exit {
    latest: Departure,
    count: usize,
    /// Newest first.
    games: VecDeque<i64>,
}

/// One side's games laid beside its repertoire.
struct RepertoireComparison {
    side: Side,
    repertoire: Repertoire,
    exits: BTreeMap<(i64, String), Exit>,
}

impl RepertoireComparison {
    fn add(&mut self, row: &HistoryRow) -> Result<()> {
        let (start, moves) = row.body.read::<PlayedLine>()?.replay()?;
        let Some(latest) = self.repertoire.departure(&start, &moves) else { return Ok(()) };
        let key = (position_key(&latest.position), notation::uci(&latest.position, latest.played));
        let (count, mut games) =
            self.exits.remove(&key).map(|exit| (exit.count, exit.games)).unwrap_or_default();
        games.push_front(row.id);
        games.truncate(GAMES_LISTED);
        self.exits.insert(key, Exit { latest, count: count + 1, games });
        Ok(())
    }

    fn is_players(&self, exit: &Exit) -> bool {
        Side::from(exit.latest.position.turn()) == self.side
    }

    fn deviation(&self, exit: &Exit) -> Deviation {
        let position = &exit.latest.position;
        Deviation {
            fen: fen::write(position),
            side: self.side,
            by: if self.is_players(exit) { Deviator::Player } else { Deviator::Opponent },
            played: MoveText::new(position, exit.latest.played),
            expected: self
                .repertoire
                .expected(position)
                .into_iter()
                .map(|m| MoveText::new(position, m))
                .collect(),
            count: exit.count,
            games: exit.games.iter().copied().map(write_id).collect(),
        }
    }
}

impl Players {
    /// Commonest first, with their number in all.
    pub async fn deviations(
        &self,
        player: &Player,
        games: GameSelection,
        page: Page,
    ) -> Result<(i64, Vec<Deviation>, Vec<Warning>)> {
        let (mut comparisons, mut warnings) = (Vec::new(), Vec::new());
        for side in [Side::White, Side::Black]
            .into_iter()
            .filter(|&side| games.side.is_none_or(|asked| asked == side))
        {
            let Some(saved) = self.saved_repertoire(player, side).await? else {
                warnings
                    .push(Warning::new("no_repertoire", format!("the player has no repertoire as {side}")));
                continue;
            };
            // Until then, it may expect a move that loses.
            if !saved.state.is_searched() {
                let detail = format!(
                    "the repertoire as {side} has not been checked, so its deviations are not listed yet"
                );
                warnings.push(Warning::new("repertoire_unchecked", detail));
                continue;
            }
            let comparison =
                RepertoireComparison { side, repertoire: saved.stored.graph, exits: BTreeMap::new() };
            comparisons.push(
                self.fold_history(
                    player,
                    &games.on_side(side),
                    GamePart::Line,
                    comparison,
                    RepertoireComparison::add,
                )
                .await?,
            );
        }
        let list = move |_: &JobContext| {
            let mut all: Vec<_> = comparisons
                .iter()
                .flat_map(|comparison| comparison.exits.values().map(move |exit| (comparison, exit)))
                .collect();
            all.sort_by_key(|(_, exit)| (Reverse(exit.count), exit.latest.ply));
            let listed = all.iter().skip(page.offset as usize).take(page.limit as usize);
            Ok((
                all.len() as i64,
                listed.map(|(comparison, exit)| comparison.deviation(exit)).collect(),
                warnings,
            ))
        };
        self.pool.run_accepted(player, list).await
    }
}
