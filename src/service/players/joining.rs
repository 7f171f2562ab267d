//! A reviewed game joins a history, or replaces a worse review of itself, with its exercises.
//!
//! This is a step of the game's own job, so it is as durable as the review, and done when the review says so.
//! It may run twice for one game, and takes effect once.

use std::cmp::Ordering;

use shakmaty::{Chess, Color};

use super::{
    Player, Players, as_count,
    history::{PlayedLine, StoredGame},
    records::{self, Outline, Quality},
    write_id,
};
use crate::{
    chess::{Warning, pgn::PgnGame, positions_along},
    coach::{
        performance::Evidence,
        players::{conversion, exercise::position_key, setting},
        report::color_of,
        review::{ReviewedGame, ReviewedMove},
    },
    service::{
        Code, JobContext, Result,
        pool::Class,
        reviews::{DEFAULT_NODES, LEFT_OUT, OwnerNames, Refresh, Settings, Source, set_left_out},
    },
    store::{
        Body,
        players::{Decision, GameFilter, Joined, KnownGame, Lookup, NewHistoryGame, NewTask, UploadedGame},
    },
};

/// A game that has just been reviewed for a player.
#[derive(Clone, Copy)]
pub struct ReviewedUpload<'a> {
    pub tenant: &'a str,
    pub player: &'a str,
    pub review_id: &'a str,
    pub game: &'a ReviewedGame,
    pub pgn: &'a PgnGame,
    pub settings: Settings,
    pub refresh: Option<Refresh>,
    pub evidence: Option<[[Evidence; 3]; 2]>,
}

/// Which of the things that a replacement must not lose a copy of a game has.
fn details(pgn: &PgnGame, has_rating: bool) -> [bool; 7] {
    let (occasion, nodes) = (pgn.header().occasion(), &pgn.main_line.nodes);
    // Commands such as `[%clk]` are no remarks.
    let has_remark =
        |comment: &String| !comment.trim_start().starts_with("[%") || !comment.trim_end().ends_with(']');
    [
        occasion.link.is_some(),
        occasion.date.is_some(),
        has_rating,
        pgn.header().speed().is_some(),
        pgn.clocks_ms().iter().any(Option::is_some),
        nodes.iter().flat_map(|node| &node.comments).any(has_remark),
        nodes.iter().any(|node| !node.variations.is_empty()),
    ]
}

impl Players {
    /// Returns a warning for the game if it is left out.
    pub async fn add_to_history(&self, reviewed: ReviewedUpload<'_>) -> Result<Option<Warning>> {
        let engine = self.engine_key()?;
        let uploaded = UploadedGame {
            review: reviewed.review_id,
            number: reviewed.game.index as i64,
            engine: &engine,
            result: None,
        };
        self.join(reviewed, &uploaded).await
    }

    /// Deciding takes searches, so it holds no lock, and is done again if the history has changed meanwhile.
    pub(super) async fn join(
        &self,
        reviewed: ReviewedUpload<'_>,
        uploaded: &UploadedGame<'_>,
    ) -> Result<Option<Warning>> {
        loop {
            let player = match self.player(reviewed.tenant, reviewed.player).await {
                Err(error) if error.code == Code::NotFound => return Ok(None),
                found => found?,
            };
            self.upgrade_player(&player).await?;
            let left_out = |detail: &str| Ok(Some(Warning::new(LEFT_OUT, detail)));
            match self.try_to_join(&player, reviewed, uploaded).await? {
                (Joined::Stale, _) => {}
                (Joined::AsDecided, warning) => return Ok(warning),
                (Joined::NotNeeded, _) => return Ok(None),
                (Joined::HistoryFull, _) => return left_out(&self.history_is_full()),
                (Joined::UploadWithdrawn, _) => {
                    return left_out("the games of this upload were removed from the player's history");
                }
            }
        }
    }

    /// With the warning, if the decision was to leave the game out.
    async fn try_to_join(
        &self,
        player: &Player,
        reviewed: ReviewedUpload<'_>,
        uploaded: &UploadedGame<'_>,
    ) -> Result<(Joined, Option<Warning>)> {
        let (store, game, most) = (&self.store, reviewed.game, as_count(self.limits.max_player_games));
        let names = &player.profile.names;
        let (color, warning) = match reviewed.refresh {
            Some(refresh) => (Some(Color::from(refresh.side)), None),
            None => (
                color_of(names, reviewed.pgn.header()),
                OwnerNames::new(names).left_out(game.index, reviewed.pgn),
            ),
        };
        let leave_out =
            || store.join_history(player.key, &player.stored_profile, uploaded, Decision::LeaveOut, most);
        let Some(color) = color.filter(|_| warning.is_none()) else {
            return Ok((leave_out().await?, warning));
        };

        let outline = Outline::of_review(game, color);
        let (identity, line) = (outline.identity(), &outline.line);
        let is_other_stage = |known: &Body| known.read().is_ok_and(|known| line.compare(&known).is_some());
        let lookup = match reviewed.refresh {
            Some(refresh) => Lookup::Id(refresh.game),
            None => Lookup::Identity(&identity, &is_other_stage),
        };
        let known = store.find_history_game(player.key, lookup).await?;
        let quality = Quality {
            evidence: reviewed.evidence,
            ..Quality::new(uploaded.engine, reviewed.settings.effort(), game)
        };
        let new;
        let decision = match &known {
            None if reviewed.refresh.is_some() => {
                let warning = Warning::new(LEFT_OUT, "the game has been removed from the player's history");
                return Ok((leave_out().await?, Some(warning)));
            }
            None => {
                new = self
                    .history_rows(player, reviewed, color, (rand::random(), reviewed.review_id), quality)
                    .await?;
                Decision::Add(lookup, &new)
            }
            Some(known) if self.is_better(player, reviewed, color, &quality, known).await? => {
                new = self.history_rows(player, reviewed, color, (known.id, &known.upload), quality).await?;
                Decision::Replace(lookup, known, &new)
            }
            Some(known) => Decision::Keep(lookup, known),
        };
        Ok((store.join_history(player.key, &player.stored_profile, uploaded, decision, most).await?, None))
    }

    /// A review of more of the game is better, as when a correspondence game has gone on or ended. Otherwise it needs
    /// the present engine, and either more effort, or as much where the known one had another engine, and its
    /// copy of the game must say all that the known one does.
    async fn is_better(
        &self,
        player: &Player,
        reviewed: ReviewedUpload<'_>,
        color: Color,
        new: &Quality,
        known: &KnownGame,
    ) -> Result<bool> {
        // Any review is better than none, even of a copy that says less.
        let is_unreviewed = known.engine.as_deref() == Some(GameFilter::NO_ENGINE);
        if let Some(stage) =
            PlayedLine::of(reviewed.game).compare(&known.line.read()?).filter(|stage| stage.is_ne())
        {
            return Ok(stage == Ordering::Greater);
        }
        if is_unreviewed {
            return Ok(true);
        }
        if known.has_result != reviewed.game.winner().is_some() {
            return Ok(!known.has_result);
        }
        // A refresh asks for the known effort itself, and gets less only where the server's limit is lower now.
        let has_enough_effort = new.nodes >= known.nodes || reviewed.refresh.is_some();
        let has_newer_engine = known.engine.as_ref() != Some(&new.engine);
        let is_usable = new.engine == self.engine_key()? && !reviewed.game.degraded;
        if !is_usable || !(new.nodes > known.nodes || has_newer_engine && has_enough_effort) {
            return Ok(false);
        }
        let Some(row) = self.store.whole_game(player.key, known.id).await? else { return Ok(true) };
        let stored = self.pool.run_accepted(player, move |context| StoredGame::read(&row, context)).await?;
        let (had, has) = (
            details(&stored.pgn, stored.listed.rating.is_some()),
            details(reviewed.pgn, reviewed.game.ratings.get(color).is_some()),
        );
        Ok(had.into_iter().zip(has).all(|(had, has)| has || !had))
    }

    /// `place` is the game's id in the history, and the review that brought it.
    async fn history_rows(
        &self,
        player: &Player,
        reviewed: ReviewedUpload<'_>,
        color: Color,
        place: (i64, &str),
        quality: Quality,
    ) -> Result<NewHistoryGame> {
        let (id, upload, review_id) = (place.0, place.1.to_owned(), reviewed.review_id.to_owned());
        let (start, moves) = PlayedLine::of(reviewed.game).replay()?;
        let positions = positions_along(&start, &moves);
        let tasks = self.set_tasks(player, reviewed, color, id, &positions).await?;
        let (repertoire, drill) = self.drill_game(player, color.into(), id, start, moves).await?;
        let (mut game, mut pgn) = (reviewed.game.clone(), reviewed.pgn.clone());
        let rows = move |_: &JobContext| {
            set_left_out(&mut game.warnings, None);
            set_left_out(&mut pgn.warnings, None);
            Ok(NewHistoryGame {
                record: Outline::of_review(&game, color).record(id, &upload, quality),
                review: Body::new(&game),
                source: Body::new(&Source::new(pgn)),
                examples: records::examples(&review_id, &game, color),
                opening: records::opening(&PlayedLine::of(&game), &positions),
                tasks,
                repertoire,
                drill,
            })
        };
        self.pool.run_accepted(player, rows).await
    }

    async fn set_tasks(
        &self,
        player: &Player,
        reviewed: ReviewedUpload<'_>,
        color: Color,
        id: i64,
        positions: &[Chess],
    ) -> Result<Vec<NewTask>> {
        let errors: Vec<(Chess, ReviewedMove)> = (positions.iter().zip(&reviewed.game.moves))
            .filter(|(_, m)| m.side == color.into() && setting::is_candidate(m))
            .map(|(position, m)| (position.clone(), m.clone()))
            .collect();
        let unconverted = conversion::starting_move(reviewed.game, color.into())
            .map(|m| (positions[m.ply - 1].clone(), m.clone()));
        let opponent_rating = reviewed.game.ratings.get(!color).map(|rating| rating.lichess_rapid);
        if errors.is_empty() && unconverted.is_none() {
            return Ok(Vec::new());
        }
        let nodes = setting::nodes(reviewed.settings.nodes.unwrap_or(DEFAULT_NODES));
        let work = self.with_analyst(player, Class::Background, nodes, move |analyst| {
            let mut tasks = Vec::new();
            for (position, error) in &errors {
                let exercise = setting::from_error(position, error, &write_id(id), nodes, analyst)?;
                tasks.extend(exercise.map(|exercise| records::task(position_key(position), &exercise)));
            }
            if let Some((position, m)) = &unconverted {
                let exercise = conversion::exercise(position, m, &write_id(id), opponent_rating, analyst)?;
                tasks.extend(exercise.map(|exercise| records::task(position_key(position), &exercise)));
            }
            Ok(tasks)
        });
        work.await?.0
    }
}
