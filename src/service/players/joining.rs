//! A reviewed game joins a history, with its exercises.
//!
//! This is a step of the game's own job, so it is as durable as the review, and done when the review says so.
//! It may run twice for one game, and takes effect once.

use std::collections::BTreeMap;

use jiff::civil::Time;
use shakmaty::{Chess, Color};

use super::{
    HistoryGame, Player, as_count,
    history::{PlayedLine, Summary},
    selection::to_ms,
    write_id,
};
use crate::{
    chess::{Warning, pgn::Header, positions_along},
    coach::{
        players::{exercise::position_key, name_of, progress::PlayedGame, setting},
        report::{Encounter, Exhibit, GameFacts, color_of, moves_key},
        review::{ReviewedGame, ReviewedMove},
    },
    service::{
        Code, Result, Service, Turn,
        pool::Class,
        reviews::{Arrival, DEFAULT_NODES},
    },
    store::{
        Body,
        players::{Joined, NewHistoryGame, NewTask},
    },
};

/// How much of each game the opening tree holds.
const TREE_PLIES: usize = 60;

impl Service {
    /// Returns a warning for the game if it is left out.
    pub async fn add_to_history(&self, arrival: Arrival<'_>) -> Result<Option<Warning>> {
        let (store, game) = (self.store()?, arrival.game);
        let player = match self.player(arrival.tenant, arrival.player).await {
            Err(error) if error.code == Code::NotFound => return Ok(None),
            found => found?,
        };
        let Some(color) = color_of(&player.profile.names, game) else {
            // The names may have changed since the upload, which warns of the games that it can tell are left out.
            let is_warned = game.warnings.iter().any(|warning| warning.code == "left_out");
            let detail =
                "none of the player's present names played this game, so it is left out of their history";
            return Ok((!is_warned).then(|| Warning::new("left_out", detail)));
        };
        let encounter = Encounter::of(game, color);
        let is_same = |summary: &Body| {
            summary.read::<Summary>().is_ok_and(|known| known.encounter.could_be(&encounter))
        };
        let (start, moves) = PlayedLine::of(game).replay()?;

        let (id, is_new) = match store.find_history_game(player.key, &moves_key(game), is_same).await? {
            Some(id) => (id, false),
            None => {
                let (id, positions) = (rand::random(), positions_along(&start, &moves));
                let tasks = self.set_tasks(&player, arrival, color, id, &positions).await?;
                let (review_id, game) = (arrival.review_id.to_owned(), game.clone());
                let rows = move |_: &Turn| Ok(rows(id, &review_id, &game, color, &positions, tasks));
                let new = self.run_accepted(arrival.tenant, rows).await?;
                match store
                    .join_history(player.key, &new, as_count(self.limits.max_player_games), is_same)
                    .await?
                {
                    Joined::Now => (id, true),
                    Joined::Before(id) => (id, false),
                    Joined::NoRoom => return Ok(Some(Warning::new("left_out", self.history_is_full()))),
                }
            }
        };
        // After the game is stored, so that a repertoire put meanwhile either finds it or is found here.
        self.drill_game(&player, color.into(), (id, start, moves), is_new).await?;
        Ok(None)
    }

    async fn set_tasks(
        &self,
        player: &Player,
        arrival: Arrival<'_>,
        color: Color,
        id: i64,
        positions: &[Chess],
    ) -> Result<Vec<NewTask>> {
        let errors: Vec<(Chess, ReviewedMove)> = (positions.iter().zip(&arrival.game.moves))
            .filter(|(_, m)| m.side == color.into() && setting::is_candidate(m))
            .map(|(position, m)| (position.clone(), m.clone()))
            .collect();
        if errors.is_empty() {
            return Ok(Vec::new());
        }
        let nodes = setting::nodes(arrival.nodes.unwrap_or(DEFAULT_NODES));
        let work = self.with_analyst(player, Class::Background, nodes, move |analyst| {
            let mut tasks = Vec::new();
            for (position, error) in &errors {
                let exercise = setting::from_error(position, error, &write_id(id), nodes, analyst)?;
                tasks.extend(exercise.map(|exercise| NewTask {
                    position: position_key(position),
                    kind: name_of(&exercise.kind),
                    theme: exercise.theme.as_ref().map(name_of),
                    motifs: exercise.motifs.iter().map(name_of).collect(),
                    task: Body::new(&exercise),
                }));
            }
            Ok(tasks)
        });
        work.await?.0
    }
}

fn rows(
    id: i64,
    review_id: &str,
    game: &ReviewedGame,
    color: Color,
    positions: &[Chess],
    tasks: Vec<NewTask>,
) -> NewHistoryGame {
    let (header, listed) = (Header(&game.tags), HistoryGame::new(write_id(id), review_id, game, color));
    let facts = GameFacts::of(game, color);
    let examples = facts.iter().flat_map(GameFacts::example_plies);
    let mut opening = BTreeMap::new();
    for (position, m) in positions.iter().zip(&game.moves).take(TREE_PLIES) {
        opening.entry(position_key(position)).or_insert_with(|| m.uci.clone());
    }
    NewHistoryGame {
        id,
        moves_key: moves_key(game),
        played_at: header.date().map(|date| to_ms(date, header.time().unwrap_or(Time::MIN))),
        side: name_of(&listed.side),
        speed: listed.speed.as_ref().map(name_of),
        result: listed.result.as_ref().map(name_of),
        accuracy: listed.accuracy,
        examples: examples.map(|ply| (ply as i64, Body::new(&Exhibit::new(review_id, game, ply)))).collect(),
        facts: Body::new(&PlayedGame {
            rating: listed.rating.map(|rating| rating.lichess_rapid),
            speed: listed.speed,
            facts,
        }),
        summary: Body::new(&Summary { game: listed, encounter: Encounter::of(game, color) }),
        line: Body::new(&PlayedLine::of(game)),
        review: Body::new(game),
        opening: opening.into_iter().collect(),
        tasks,
    }
}
