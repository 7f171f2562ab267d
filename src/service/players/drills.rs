//! The drills for the positions in which the player left their repertoire.

use std::collections::{HashMap, hash_map::Entry};

use shakmaty::{Chess, Move, Position};

use super::{GameSelection, Player, Players, history::PlayedLine, write_id};
use crate::{
    chess::{MoveText, Side, fen},
    coach::players::{
        exercise::{Exercise, position_key},
        repertoire::Repertoire,
        setting,
    },
    service::{CoachModels, JobContext, Result},
    store::{
        Body,
        players::{GamePart, HistoryRow, NewDrill},
    },
};

/// Games whose drills are set in one transaction.
const PAGE: i64 = 200;

struct DrillMaker {
    side: Side,
    revision: i64,
    repertoire: Repertoire,
    models: CoachModels,
    /// By position, because rating a drill runs a network.
    made: HashMap<i64, Exercise>,
}

impl DrillMaker {
    fn drill(&mut self, game: i64, start: &Chess, moves: &[Move]) -> Result<Option<NewDrill>> {
        let departure = self.repertoire.departure(start, moves);
        let Some(left) = departure.filter(|left| Side::from(left.position.turn()) == self.side) else {
            return Ok(None);
        };
        let position = position_key(&left.position);
        let drill = match self.made.entry(position) {
            Entry::Occupied(made) => made.into_mut(),
            Entry::Vacant(place) => {
                let expected = self.repertoire.expected(&left.position);
                place.insert(setting::drill(&left.position, &expected, &self.models.predictor)?)
            }
        };
        drill.fen = fen::write(&left.position);
        (drill.game, drill.ply, drill.played) =
            (Some(write_id(game)), Some(left.ply), Some(MoveText::new(&left.position, left.played)));
        Ok(Some(NewDrill { game, position, usefulness: drill.usefulness, drill: Body::new(drill) }))
    }

    fn drills(&mut self, rows: &[HistoryRow], context: &JobContext) -> Result<Vec<NewDrill>> {
        let mut drills = Vec::new();
        for row in rows {
            context.checkpoint()?;
            let (start, moves) = row.body.read::<PlayedLine>()?.replay()?;
            drills.extend(self.drill(row.id, &start, &moves)?);
        }
        Ok(drills)
    }
}

impl Players {
    /// Sets the drills of all the side's games, unless `revision` has been replaced.
    pub(super) async fn drill_history(&self, player: &Player, side: Side, revision: i64) -> Result<()> {
        let maker = self.drill_maker(player, side).await?;
        let Some(mut maker) = maker.filter(|maker| maker.revision == revision) else { return Ok(()) };
        let (store, filter, mut after) =
            (&self.store, GameSelection::default().on_side(side).reviewed_filter(), None);
        loop {
            let rows = store.scan_history(player.key, &filter, GamePart::Line, after, PAGE).await?;
            let Some(last) = rows.last() else { return Ok(()) };
            after = Some(last.cursor());
            let drills;
            (drills, maker) = self
                .pool
                .run_accepted(player, move |context| Ok((maker.drills(&rows, context)?, maker)))
                .await?;
            store.set_drills(player.key, side.as_ref(), revision, &drills).await?;
        }
    }

    /// The revision of the side's repertoire if that gives drills, and the drill for this game.
    pub(super) async fn drill_game(
        &self,
        player: &Player,
        side: Side,
        game: i64,
        start: Chess,
        moves: Vec<Move>,
    ) -> Result<(Option<i64>, Option<NewDrill>)> {
        let Some(mut maker) = self.drill_maker(player, side).await? else { return Ok((None, None)) };
        self.pool
            .run_accepted(player, move |_| Ok((Some(maker.revision), maker.drill(game, &start, &moves)?)))
            .await
    }

    /// `None` until the repertoire has been searched, so that no drill asks for a move that loses.
    async fn drill_maker(&self, player: &Player, side: Side) -> Result<Option<DrillMaker>> {
        let saved = self.saved_repertoire(player, side).await?;
        let Some(saved) = saved.filter(|saved| saved.state.is_searched()) else { return Ok(None) };
        let (revision, repertoire, models) =
            (saved.revision, saved.stored.graph, CoachModels::new(&self.registry)?);
        Ok(Some(DrillMaker { side, revision, repertoire, models, made: HashMap::new() }))
    }
}
