//! The routes under `/v1/players` and `/v1/groups`, and what they read from a request's path.

mod corrections;
mod exercises;
mod export;
mod games;
mod groups;
mod openings;
mod preparation;
mod profiles;

use std::{sync::Arc, time::Duration};

use axum::{
    extract::{FromRequestParts, RawPathParams},
    http::request::Parts,
};
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::IntoParams;

use crate::{
    api::{
        App,
        extract::parse_fields,
        problem::{Problem, Result},
        routing::{Routes, scoped_routes},
    },
    chess::Side,
    service::{
        Caller, Code,
        players::{Page, Player},
    },
};

const PGN: &str = "application/x-chess-pgn; charset=utf-8";

pub(super) fn routes() -> Routes {
    scoped_routes![
        profiles::put_player,
        profiles::patch_player,
        profiles::get_player,
        profiles::list_players,
        profiles::delete_player,
        games::add_player_games,
        games::list_player_games,
        games::get_player_game,
        games::player_report,
        corrections::delete_player_game,
        corrections::delete_player_games,
        corrections::refresh_player_games,
        export::player_games_pgn,
        export::repertoire_pgn,
        export::export_player,
        exercises::list_exercises,
        exercises::exercises_pgn,
        exercises::get_exercise,
        exercises::attempt_exercise,
        exercises::assign_exercise,
        exercises::delete_exercise,
        exercises::list_attempts,
        openings::put_repertoire,
        openings::get_repertoire,
        openings::delete_repertoire,
        openings::list_deviations,
        openings::opening_tree,
        preparation::repertoire_gaps,
        preparation::prepare_for_opponent,
        groups::list_groups,
        groups::group_report,
        groups::assign_to_group,
    ]
}

/// Those of the path's parameters that `T` has fields for.
pub struct Path<T>(T);

impl<T: DeserializeOwned> FromRequestParts<Arc<App>> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let parameters = RawPathParams::from_request_parts(parts, app).await;
        let parameters = parameters.map_err(|error| Problem::new(Code::InvalidValue, error.body_text()))?;
        let fields: Vec<_> =
            parameters.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        parse_fields(&fields).map(Self)
    }
}

#[derive(Deserialize)]
pub struct PlayerPath {
    id: String,
}

#[derive(Deserialize)]
pub struct GamePath {
    game: String,
}

#[derive(Deserialize)]
pub struct RepertoirePath {
    side: Side,
}

/// For a change that is saved at once, and finished by a job.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct WaitQuery {
    /// How long to wait for the work that follows the change; five minutes by default.
    #[param(maximum = 300_000)]
    wait_ms: Option<u64>,
}

fn wait_for_job(wait_ms: Option<u64>) -> Result<Duration> {
    super::reviews::wait_time(wait_ms.or(Some(super::reviews::MAX_WAIT_MS)))
}

/// The player that the path names, if they are the caller's.
impl FromRequestParts<Arc<App>> for Player {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let caller = Caller::from_request_parts(parts, app).await?;
        let Path(PlayerPath { id }) = Path::from_request_parts(parts, app).await?;
        Ok(app.service.players.open(&caller, &id).await?)
    }
}

fn page(offset: Option<u32>, limit: Option<u64>) -> Result<Page> {
    Ok(Page { offset: offset.unwrap_or(0).into(), limit: super::reviews::page_size(limit, 1)? })
}

/// Declares a query that has the filters on games. serde cannot both flatten a struct and refuse unknown fields.
macro_rules! games_query {
    ($name:ident { $($fields:tt)* }) => {
        #[derive(serde::Deserialize, utoipa::IntoParams)]
        #[serde(deny_unknown_fields)]
        #[into_params(parameter_in = Query)]
        pub struct $name {
            /// The first day. With `from` or `to`, games without a date are left out.
            #[param(format = Date)]
            from: Option<String>,
            /// The last day.
            #[param(format = Date)]
            to: Option<String>,
            #[param(inline)]
            speed: Option<$crate::chess::pgn::Speed>,
            /// The player's.
            #[param(inline)]
            side: Option<$crate::chess::Side>,
            /// Only the rated games, or with `false` only the casual ones.
            rated: Option<bool>,
            /// Only the games against bots, or with `false` only those against people.
            bots: Option<bool>,
            /// An ECO code such as `B90`, or the start of a name such as `Sicilian`, in any case.
            opening: Option<String>,
            $($fields)*
        }

        impl $name {
            fn games(&self) -> $crate::service::Result<$crate::service::players::GameSelection> {
                use $crate::service::players::{GameSelection, parse_date};
                let (from, to) = (parse_date("from", self.from.as_deref())?, parse_date("to", self.to.as_deref())?);
                let Self { speed, side, rated, bots, .. } = *self;
                GameSelection { from, to, speed, side, rated, bots, opening: self.opening.clone() }.checked()
            }
        }
    };
}
use games_query;

games_query!(GamesQuery {});

games_query!(PagedGamesQuery {
    offset: Option<u32>,
    /// 20 by default.
    #[param(minimum = 1, maximum = 100)]
    limit: Option<u64>,
});
