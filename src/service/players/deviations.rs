//! Where games leave the repertoire.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, VecDeque},
};

use serde::Serialize;
use shakmaty::{Chess, Move, Position};
use utoipa::ToSchema;

use super::{
    GameSelection, Page, Player, Players,
    history::{PlayedLine, Summary},
    read_id, write_id,
};
use crate::{
    chess::{Line, MoveText, Side, Warning, fen, notation},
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
    /// The moves that led there in the latest game.
    pub line: Line,
    /// The latest game's.
    #[schema(required)]
    pub opponent: Option<String>,
    #[schema(required, format = Date)]
    pub date: Option<String>,
}

/// The games that left a repertoire by one move from one position.
struct Exit {
    latest: Departure,
    /// The start of that game, and its moves up to there.
    way: (Chess, Vec<Move>),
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
        self.exits.insert(
            key,
            Exit { way: (start, moves[..latest.ply - 1].to_vec()), latest, count: count + 1, games },
        );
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
            line: Line::new(&exit.way.0, &exit.way.1, None),
            opponent: None,
            date: None,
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
                    games.on_side(side).filter(),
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
        let (total, mut listed, warnings): (_, Vec<Deviation>, _) =
            self.pool.run_accepted(player, list).await?;
        for deviation in &mut listed {
            let Some(latest) = deviation.games.first().and_then(|id| read_id(id)) else { continue };
            if let Some(summary) = self.store.history_summary(player.key, latest).await? {
                let game = summary.read::<Summary>()?.game;
                (deviation.opponent, deviation.date) = (game.opponent, game.date);
            }
        }
        Ok((total, listed, warnings))
    }
}
