//! Where games leave the repertoire, and the drills for the positions that the player got wrong.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, VecDeque},
};

use serde::Serialize;
use shakmaty::{Chess, Move, Position};
use utoipa::ToSchema;

use super::{GameSelection, Page, Player, history::PlayedLine, write_id};
use crate::{
    chess::{MoveText, Side, Warning, fen, notation},
    coach::players::{
        exercise::position_key,
        name_of,
        repertoire::{Departure, Repertoire},
        setting,
    },
    service::{Result, Service, Turn, coaching::Staff},
    store::{
        Body,
        players::{GamePart, HistoryRow, NewDrill},
    },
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
struct Survey {
    side: Side,
    revision: i64,
    repertoire: Repertoire,
    exits: BTreeMap<(i64, String), Exit>,
}

impl Survey {
    fn add(&mut self, id: i64, start: &Chess, moves: &[Move]) {
        let Some(latest) = self.repertoire.departure(start, moves) else { return };
        let key = (position_key(&latest.position), notation::uci(&latest.position, latest.played));
        let (count, mut games) =
            self.exits.remove(&key).map(|exit| (exit.count, exit.games)).unwrap_or_default();
        games.push_front(id);
        games.truncate(GAMES_LISTED);
        self.exits.insert(key, Exit { latest, count: count + 1, games });
    }

    fn add_row(&mut self, row: &HistoryRow) -> Result<()> {
        let (start, moves) = row.body.read::<PlayedLine>()?.replay()?;
        self.add(row.id, &start, &moves);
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

    fn drills(&self, staff: &Staff, turn: &Turn) -> Result<Vec<NewDrill>> {
        let own = self.exits.iter().filter(|(_, exit)| self.is_players(exit));
        let one_for_each_position: BTreeMap<i64, &Exit> =
            own.map(|(&(position, _), exit)| (position, exit)).collect();
        let drill = |(position, exit): (i64, &Exit)| {
            turn.checkpoint()?;
            let expected = self.repertoire.expected(&exit.latest.position);
            let drill = setting::drill(&exit.latest, &expected, &write_id(exit.games[0]), &staff.predictor)?;
            Ok(NewDrill { position, drill: Body::new(&drill) })
        };
        one_for_each_position.into_iter().map(drill).collect()
    }
}

impl Service {
    /// Commonest first, with their number in all.
    pub async fn deviations(
        &self,
        player: &Player,
        games: GameSelection,
        page: Page,
    ) -> Result<(i64, Vec<Deviation>, Vec<Warning>)> {
        let (mut surveys, mut warnings) = (Vec::new(), Vec::new());
        for side in [Side::White, Side::Black]
            .into_iter()
            .filter(|&side| games.side.is_none_or(|asked| asked == side))
        {
            match self.survey_history(player, side, games).await? {
                Some(survey) => surveys.push(survey),
                None => warnings
                    .push(Warning::new("no_repertoire", format!("the player has no repertoire as {side}"))),
            }
        }
        let list = move |_: &Turn| {
            let mut all: Vec<_> = surveys
                .iter()
                .flat_map(|survey| survey.exits.values().map(move |exit| (survey, exit)))
                .collect();
            all.sort_by_key(|(_, exit)| (Reverse(exit.count), exit.latest.ply));
            let listed = all.iter().skip(page.offset as usize).take(page.limit as usize);
            Ok((all.len() as i64, listed.map(|(survey, exit)| survey.deviation(exit)).collect(), warnings))
        };
        self.run_accepted(&player.tenant, list).await
    }

    pub(super) async fn drill_history(&self, player: &Player, side: Side) -> Result<()> {
        let Some(survey) = self.survey_history(player, side, GameSelection::default()).await? else {
            return Ok(());
        };
        self.set_drills(player, survey, false).await
    }

    /// `game` is its id, its start and its moves.
    pub(super) async fn drill_game(
        &self,
        player: &Player,
        side: Side,
        game: (i64, Chess, Vec<Move>),
        is_new: bool,
    ) -> Result<()> {
        let Some(mut survey) = self.start_survey(player, side).await? else { return Ok(()) };
        survey.add(game.0, &game.1, &game.2);
        self.set_drills(player, survey, is_new).await
    }

    /// `None`, like the next, if the side has no repertoire.
    async fn start_survey(&self, player: &Player, side: Side) -> Result<Option<Survey>> {
        let stored = self.stored_repertoire(player, side).await?;
        Ok(stored.map(|(revision, stored)| Survey {
            side,
            revision,
            repertoire: stored.graph,
            exits: BTreeMap::new(),
        }))
    }

    async fn survey_history(
        &self,
        player: &Player,
        side: Side,
        games: GameSelection,
    ) -> Result<Option<Survey>> {
        let Some(survey) = self.start_survey(player, side).await? else { return Ok(None) };
        self.fold_history(player, games.on_side(side), GamePart::Line, survey, Survey::add_row)
            .await
            .map(Some)
    }

    async fn set_drills(&self, player: &Player, survey: Survey, is_missed_again: bool) -> Result<()> {
        let (staff, side, revision) = (Staff::new(&self.registry)?, name_of(&survey.side), survey.revision);
        let drills = self.run_accepted(&player.tenant, move |turn| survey.drills(&staff, turn)).await?;
        Ok(self.store()?.set_drills(player.key, &side, revision, &drills, is_missed_again).await?)
    }
}
