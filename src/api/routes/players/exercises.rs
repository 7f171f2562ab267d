use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{PGN, Path, page};
use crate::{
    api::{
        access::{KeyScope, PlayerScope},
        extract::{Payload, Query},
        language::LanguageQuery,
        problem::Result,
    },
    coach::{
        Language,
        players::exercise::ExerciseKind,
        reason::{Motif, Theme},
        review::Diagnosis,
    },
    service::Players,
    service::players::{
        AssignRequest, Assignment, Attempt, AttemptRequest, ExerciseSelection, ListedExercise, PastAttempt,
        Player,
    },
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
    #[param(inline)]
    diagnosis: Option<Diagnosis>,
    offset: Option<u32>,
    /// 20 by default, and 64 for PGN.
    #[param(minimum = 1, maximum = 100)]
    limit: Option<u64>,
}

impl ExercisesQuery {
    fn selection(&self) -> ExerciseSelection {
        ExerciseSelection {
            due: self.due,
            kind: self.kind,
            theme: self.theme,
            motif: self.motif,
            diagnosis: self.diagnosis,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ExerciseList {
    total: i64,
    /// Those that are due come first: a coach's own, and then the most useful. The others follow as they fall due.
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

/// Assign an exercise
///
/// A position, with the coach's solution or else the engine's. It replaces any exercise that the player has in that position.
#[utoipa::path(post, path = "/v1/players/{id}/exercises", tag = "Players", request_body = AssignRequest, params(("id" = String, Path), LanguageQuery),
    responses((status = 200, description = "The exercise, with its solution", body = Assignment)))]
pub async fn assign_exercise(
    _: KeyScope,
    players: Players,
    player: Player,
    language: Language,
    Payload(request): Payload<AssignRequest>,
) -> Result<Json<Assignment>> {
    Ok(Json(players.assign(&[player], request, language).await?))
}

/// Remove an exercise
///
/// A later upload does not bring it back. Assigning its position does.
#[utoipa::path(delete, path = "/v1/players/{id}/exercises/{exercise}", tag = "Players", params(("id" = String, Path), ("exercise" = String, Path)),
    responses((status = 204, description = "It is gone")))]
pub async fn delete_exercise(
    _: KeyScope,
    players: Players,
    player: Player,
    Path(path): Path<ExercisePath>,
) -> Result<StatusCode> {
    players.remove_exercise(&player, &path.exercise).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct AttemptsQuery {
    /// Only the attempts at the exercise with this id.
    exercise: Option<String>,
    offset: Option<u32>,
    /// 20 by default.
    #[param(minimum = 1, maximum = 100)]
    limit: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct AttemptList {
    total: i64,
    /// Newest first.
    attempts: Vec<PastAttempt>,
    /// `null` on the last page.
    #[schema(required)]
    next_offset: Option<i64>,
}

/// List a player's attempts
///
/// The latest 50,000 that have ended.
#[utoipa::path(get, path = "/v1/players/{id}/attempts", tag = "Players", params(("id" = String, Path), AttemptsQuery),
    responses((status = 200, description = "One page", body = AttemptList)))]
pub async fn list_attempts(
    _: PlayerScope,
    players: Players,
    player: Player,
    Query(query): Query<AttemptsQuery>,
) -> Result<Json<AttemptList>> {
    let page = page(query.offset, query.limit)?;
    let (total, attempts) = players.attempts(&player, query.exercise.as_deref(), page).await?;
    Ok(Json(AttemptList { total, attempts, next_offset: page.next_offset(total) }))
}
