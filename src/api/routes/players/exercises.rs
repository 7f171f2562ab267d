use axum::{
    Json,
    http::header,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{PGN, Path, page};
use crate::{
    api::{
        access::PlayerScope,
        extract::{Payload, Query},
        language::LanguageQuery,
        problem::Result,
    },
    coach::{
        Language,
        players::exercise::ExerciseKind,
        reason::{Motif, Theme},
    },
    service::Players,
    service::players::{Attempt, AttemptRequest, ExerciseSelection, ListedExercise, Player},
};

/// The most that a Lichess study holds.
const STUDY_CHAPTERS: u64 = 64;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ExercisesQuery {
    /// Only those that are due now, or with `false` only those that are not.
    due: Option<bool>,
    #[param(inline)]
    kind: Option<ExerciseKind>,
    #[param(inline)]
    motif: Option<Motif>,
    #[param(inline)]
    theme: Option<Theme>,
    offset: Option<u32>,
    /// 20 by default, and 64 for PGN.
    #[param(minimum = 1, maximum = 100)]
    limit: Option<u64>,
}

impl ExercisesQuery {
    fn selection(&self) -> ExerciseSelection {
        ExerciseSelection { due: self.due, kind: self.kind, theme: self.theme, motif: self.motif }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ExerciseList {
    total: i64,
    /// The longest due first.
    exercises: Vec<ListedExercise>,
    /// `null` on the last page.
    #[schema(required)]
    next_offset: Option<i64>,
}

/// List a player's exercises
#[utoipa::path(get, path = "/v1/players/{id}/exercises", tag = "Players", params(("id" = String, Path), ExercisesQuery, LanguageQuery),
    responses((status = 200, description = "One page, without solutions", body = ExerciseList)))]
pub async fn list_exercises(
    _: PlayerScope,
    players: Players,
    player: Player,
    language: Language,
    Query(query): Query<ExercisesQuery>,
) -> Result<Json<ExerciseList>> {
    let page = page(query.offset, query.limit)?;
    let (total, exercises) = players.exercises(&player, query.selection(), page, language).await?;
    Ok(Json(ExerciseList { total, exercises, next_offset: page.next_offset(total) }))
}

/// Exercises as a study
///
/// One chapter each, with its solution, for a Lichess study to import. The default page is as many as a study holds.
/// Import it with the analysis mode "Interactive lesson" and the orientation "Automatic", or Lichess shows the solutions.
#[utoipa::path(get, path = "/v1/players/{id}/exercises/pgn", tag = "Players", params(("id" = String, Path), ExercisesQuery, LanguageQuery),
    responses((status = 200, description = "UTF-8 PGN", content_type = "application/x-chess-pgn", body = String,
        headers(("X-Total-Count" = i64, description = "The exercises on all pages")))))]
pub async fn exercises_pgn(
    _: PlayerScope,
    players: Players,
    player: Player,
    language: Language,
    Query(query): Query<ExercisesQuery>,
) -> Result<Response> {
    let page = page(query.offset, query.limit.or(Some(STUDY_CHAPTERS)))?;
    let (total, pgn) = players.exercises_as_study(&player, query.selection(), page, language).await?;
    let headers = [
        (header::CONTENT_TYPE, PGN),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"exercises.pgn\""),
    ];
    Ok((headers, [("x-total-count", total.to_string())], pgn).into_response())
}

#[derive(Deserialize)]
pub struct ExercisePath {
    exercise: String,
}

/// Read an exercise
#[utoipa::path(get, path = "/v1/players/{id}/exercises/{exercise}", tag = "Players",
    params(("id" = String, Path), ("exercise" = String, Path), LanguageQuery),
    responses((status = 200, description = "The exercise, without its solution", body = ListedExercise)))]
pub async fn get_exercise(
    _: PlayerScope,
    players: Players,
    player: Player,
    Path(path): Path<ExercisePath>,
    language: Language,
) -> Result<Json<ListedExercise>> {
    Ok(Json(players.exercise(&player, &path.exercise, language).await?))
}

/// Attempt an exercise
///
/// Send all the solver's moves so far, ask for a hint, or give up. A move that is not the known answer is searched.
/// When the attempt is over, the exercise gets a new `due_at`.
#[utoipa::path(post, path = "/v1/players/{id}/exercises/{exercise}/attempts", tag = "Players", request_body = AttemptRequest,
    params(("id" = String, Path), ("exercise" = String, Path), LanguageQuery),
    responses((status = 200, description = "The verdict", body = Attempt)))]
pub async fn attempt_exercise(
    _: PlayerScope,
    players: Players,
    player: Player,
    Path(path): Path<ExercisePath>,
    language: Language,
    Payload(request): Payload<AttemptRequest>,
) -> Result<Json<Attempt>> {
    Ok(Json(players.attempt_exercise(&player, &path.exercise, request, language).await?))
}
