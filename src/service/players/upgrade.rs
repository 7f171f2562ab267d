//! Bringing up to date what an earlier release stored of a player. It is done in the background when a server starts,
//! and on the spot for a player who is asked for before that.

use shakmaty::Color;

use super::{
    Player, Players,
    history::{PlayedLine, Summary},
    records::{self, Outline, Quality},
    write_id,
};
use crate::{
    chess::{MoveText, Side, positions_along},
    coach::{
        players::{
            exercise::{Exercise, position_key},
            setting,
        },
        review::ReviewedGame,
    },
    service::{
        JobContext, Result,
        jobs::retry_transient,
        reviews::{DEFAULT_NODES, Settings},
    },
    store::{
        Body,
        players::{NewTask, UpgradedGame, WholeGame},
    },
};

/// Games of one transaction.
const PAGE: i64 = 32;

struct OldGame {
    id: i64,
    upload: String,
    color: Color,
    game: ReviewedGame,
    /// The moves that may have given an exercise: each one's position, and its index in the game.
    errors: Vec<(i64, usize)>,
}

impl OldGame {
    fn read(row: &WholeGame) -> Result<Self> {
        let (listed, mut game) = (row.summary.read::<Summary>()?.game, row.review.read::<ReviewedGame>()?);
        game.diagnose();
        let (start, moves) = PlayedLine::of(&game).replay()?;
        let errors = (positions_along(&start, &moves).iter().zip(&game.moves).enumerate())
            .filter(|(_, (_, m))| m.side == listed.side && setting::is_error(m))
            .map(|(index, (position, _))| (position_key(position), index))
            .collect();
        let color = Color::from(listed.side);
        Ok(Self { id: row.id, upload: listed.review, color, game, errors })
    }

    /// An exercise names only the last game that gave it, so each other game with that error gets its own copy.
    fn tasks(&self, stored: Vec<(i64, Body)>) -> Result<Vec<NewTask>> {
        let (game, mut tasks) = (write_id(self.id), Vec::new());
        for (position, body) in stored {
            let Some(&(_, index)) = self.errors.iter().find(|error| error.0 == position) else { continue };
            let (exercise, error): (Exercise, _) = (body.read()?, &self.game.moves[index]);
            let usefulness = setting::usefulness(error, exercise.rating);
            tasks.push(if exercise.game.as_ref() == Some(&game) {
                NewTask { task: body, usefulness, ..records::task(position, &exercise) }
            } else {
                let played = MoveText { uci: error.uci.clone(), san: error.san.clone() };
                let fault = error.reason.clone();
                records::task(
                    position,
                    &Exercise { fault, usefulness, ..exercise }.in_game(&game, error.ply, played),
                )
            });
        }
        Ok(tasks)
    }
}

impl Players {
    pub(super) async fn upgrade_all_players(&self) {
        let upgrade = |key| async move {
            let Some(player) = self.player_by_key(key).await? else { return Ok(()) };
            self.upgrade_player(&player).await
        };
        let keys = retry_transient(|| async { Ok(self.store.outdated_players().await?) }).await;
        for key in keys.into_iter().flatten() {
            if let Err(error) = retry_transient(|| upgrade(key)).await {
                tracing::warn!(%error, "a player of an earlier release could not be upgraded");
            }
        }
    }

    /// Does nothing for a player who is up to date.
    pub async fn upgrade_player(&self, player: &Player) -> Result<()> {
        if !player.is_outdated {
            return Ok(());
        }
        let store = &self.store;
        loop {
            let rows = store.outdated_games(player.key, PAGE).await?;
            if rows.is_empty() {
                break;
            }
            let mut games = Vec::new();
            for row in rows {
                games.push(self.upgrade_game(player, row).await?);
            }
            store.upgrade_games(player.key, &games).await?;
        }
        for side in [Side::White, Side::Black] {
            let side = side.as_ref().to_owned();
            if let Some(row) = store.repertoire(player.key, &side).await?.filter(|row| row.is_outdated()) {
                self.check_repertoire(player, &side, row.revision).await?;
            }
        }
        Ok(())
    }

    /// The game's text and its review's effort come from its upload, for as long as that is kept.
    async fn upgrade_game(&self, player: &Player, row: WholeGame) -> Result<UpgradedGame> {
        let (store, old) = (&self.store, self.pool.run_accepted(player, move |_| OldGame::read(&row)).await?);
        let settings =
            store.review_settings(&old.upload).await?.map(|body| body.read::<Settings>()).transpose()?;
        let uploaded = store.games(&old.upload, old.game.index as i64 - 1, 1, true).await?.pop();
        let stored =
            store.tasks_at(player.key, &Vec::from_iter(old.errors.iter().map(|error| error.0))).await?;
        let upgrade = move |_: &JobContext| {
            let quality = Quality::new("", settings.map_or(DEFAULT_NODES, Settings::effort), &old.game);
            Ok(UpgradedGame {
                record: Outline::of_review(&old.game, old.color).record(old.id, &old.upload, quality),
                examples: records::examples(&old.upload, &old.game, old.color),
                source: uploaded.and_then(|row| row.source),
                tasks: old.tasks(stored)?,
            })
        };
        self.pool.run_accepted(player, upgrade).await
    }
}
