use std::time::Duration;

use axum::{
    Json,
    body::Body,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use futures_util::stream;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use utoipa::{IntoParams, ToSchema};

use super::{games, reports, usage};
use crate::{
    api::{
        State,
        access::{KeyScope, ReviewScope},
        extract::Query,
        language::LanguageQuery,
        problem::{Problem, Result},
        routing::{Routes, scoped_routes},
        sse,
        upload::{ReviewRequest, Upload},
    },
    coach::{
        Language,
        puzzle::Puzzle,
        review::{ReviewedGame, ReviewedMove},
    },
    service::{
        Caller, Code, Error, Players, Reviews, bounded,
        players::{Player, check_id},
        reviews::{GameSlot, Progress, ReviewOptions, ReviewStatus, ReviewSummary, Settings, Submission},
    },
};

const DEFAULT_PAGE: u64 = 20;
const MAX_PAGE: u64 = 100;
pub(super) const MAX_WAIT_MS: u64 = 300_000;

pub(super) fn routes() -> Routes {
    scoped_routes![
        games::parse_games,
        create_review,
        list_reviews,
        get_review,
        delete_review,
        review_events,
        review_pgn,
        review_puzzles,
        reports::create_report,
        usage::usage,
    ]
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum GameEntry {
    Reviewed(Box<ReviewedGame>),
    Pending { index: usize, pending: bool },
    Failed { index: usize, error: Problem },
}

#[derive(Serialize, ToSchema)]
pub struct Review {
    #[serde(flatten)]
    summary: ReviewSummary,
    /// One page, in upload order.
    #[schema(value_type = Vec<GameEntry>)]
    games: Vec<Box<RawValue>>,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    pub offset: Option<u32>,
    /// 20 by default.
    #[param(maximum = 100)]
    pub limit: Option<u64>,
    /// How long to wait for the review to finish.
    #[param(maximum = 300_000)]
    pub wait_ms: Option<u64>,
    /// Leave out the lines and the facts, which are most of a review's size.
    pub brief: Option<bool>,
}

pub(super) fn page_size(limit: Option<u64>, least: u64) -> Result<i64> {
    Ok(bounded("limit", limit, least, MAX_PAGE)?.unwrap_or(DEFAULT_PAGE) as i64)
}

pub(super) fn wait_time(wait_ms: Option<u64>) -> Result<Duration> {
    Ok(Duration::from_millis(bounded("wait_ms", wait_ms, 0, MAX_WAIT_MS)?.unwrap_or(0)))
}

async fn read_page(
    reviews: &Reviews,
    caller: &Caller,
    mut summary: ReviewSummary,
    query: PageQuery,
    language: Language,
) -> Result<Review> {
    let (limit, wait) = (page_size(query.limit, 0)?, wait_time(query.wait_ms)?);
    if !wait.is_zero() {
        summary = reviews
            .await_review(&caller.tenant, &summary.id, wait.saturating_sub(caller.arrived.elapsed()), |_| {
                false
            })
            .await?
            .read_by(caller);
    }
    // Each game becomes JSON on the pool, as that is most of the work.
    let entry = move |index, slot| {
        let entry = match slot {
            GameSlot::Reviewed(mut review) => {
                review.game.word(language);
                review
                    .game
                    .moves
                    .iter_mut()
                    .filter(|_| query.brief == Some(true))
                    .for_each(ReviewedMove::abridge);
                GameEntry::Reviewed(Box::new(review.game))
            }
            GameSlot::Pending => GameEntry::Pending { index, pending: true },
            GameSlot::Failed(error) => GameEntry::Failed { index, error: error.into() },
        };
        to_raw_value(&entry).map_err(Error::internal)
    };
    let games = reviews.games(&summary, query.offset.unwrap_or(0).into(), limit, entry).await?;
    Ok(Review { summary, games })
}

/// Review games
///
/// Takes a JSON request, a multipart form, or a file's own bytes: PGN, or the JSON that chess.com or Lichess exports.
/// The review is stored before it is acknowledged.
#[utoipa::path(post, path = "/v1/reviews", tag = "Games",
    params(ReviewRequest, LanguageQuery, ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A retry with the same key and request gets the same review")),
    request_body(content((ReviewRequest = "application/json"), (ReviewRequest = "multipart/form-data"), (String = "application/x-chess-pgn"))),
    responses((status = 200, description = "It finished within `wait_ms`", body = Review),
        (status = 202, description = "It is under way", body = Review, headers(("Location" = String, description = "Where to read it")))))]
pub async fn create_review(
    KeyScope(caller): KeyScope,
    reviews: Reviews,
    headers: HeaderMap,
    language: Language,
    upload: Upload,
) -> Result<Response> {
    accept_upload(&reviews, caller, &headers, language, upload, None).await
}

/// Stores the upload as a review, and answers with its first page.
pub(super) async fn accept_upload(
    reviews: &Reviews,
    caller: Caller,
    headers: &HeaderMap,
    language: Language,
    upload: Upload,
    owner: Option<(&Players, &Player)>,
) -> Result<Response> {
    let Upload { files, options, reservation } = upload;
    let ReviewRequest {
        nodes,
        movetime_ms,
        wait_ms,
        white_rating,
        black_rating,
        rating_scale,
        on_error,
        brief,
        review,
        ..
    } = options;
    let variations = options.variations == Some(true);
    let options =
        ReviewOptions { nodes, movetime_ms, white_rating, black_rating, rating_scale, variations, on_error };
    let settings = Settings::new(options, &reviews.limits)?;
    wait_time(wait_ms)?;
    let idempotency_key = idempotency_key(headers).map(<[u8]>::to_vec);
    let submission = Submission {
        files,
        settings,
        owner: owner.map(|(players, player)| players.owner(player)),
        idempotency_key,
    };
    let summary = match (review, owner) {
        (Some(false), Some((players, player))) => players.import(player, submission).await?,
        (Some(false), None) => {
            return Err(Problem::new(Code::InvalidValue, "review=false is only for a player's games"));
        }
        _ => reviews.submit_review(&caller.tenant, submission).await?,
    };
    drop(reservation);
    Ok(answer_with_review(
        reviews,
        &caller,
        summary,
        PageQuery { wait_ms, brief, ..PageQuery::default() },
        language,
    )
    .await)
}

pub(super) fn idempotency_key(headers: &HeaderMap) -> Option<&[u8]> {
    headers.get("idempotency-key").map(|key| key.as_bytes()).filter(|key| !key.is_empty())
}

/// The first page of a review that has just been stored.
pub(super) async fn answer_with_review(
    reviews: &Reviews,
    caller: &Caller,
    summary: ReviewSummary,
    query: PageQuery,
    language: Language,
) -> Response {
    let location = [(header::LOCATION, format!("/v1/reviews/{}", summary.id))];
    // The review is stored, so the caller must learn its id even if the database has gone since.
    let page = read_page(reviews, caller, summary.clone(), query, language).await;
    let (is_finished, review) = page.map_or((false, Review { summary, games: Vec::new() }), |review| {
        (review.summary.is_finished(), review)
    });
    (if is_finished { StatusCode::OK } else { StatusCode::ACCEPTED }, location, Json(review)).into_response()
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ListQuery {
    /// Only the reviews that were uploaded for the player with this id.
    player: Option<String>,
    offset: Option<u32>,
    /// 20 by default.
    #[param(minimum = 1, maximum = 100)]
    limit: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct ReviewList {
    /// Newest first.
    reviews: Vec<ReviewSummary>,
    /// `null` on the last page.
    #[schema(required)]
    next_offset: Option<i64>,
}

/// List the tenant's reviews
#[utoipa::path(get, path = "/v1/reviews", tag = "Games", params(ListQuery), responses((status = 200, description = "One page", body = ReviewList)))]
pub async fn list_reviews(
    KeyScope(caller): KeyScope,
    reviews: Reviews,
    Query(query): Query<ListQuery>,
) -> Result<Json<ReviewList>> {
    let (offset, limit) = (query.offset.unwrap_or(0).into(), page_size(query.limit, 1)?);
    query.player.iter().try_for_each(|id| check_id("player", id))?;
    let mut listed = reviews.reviews(&caller.tenant, query.player.as_deref(), offset, limit + 1).await?;
    let next_offset = (listed.len() as i64 > limit).then_some(offset + limit);
    listed.truncate(limit as usize);
    Ok(Json(ReviewList { reviews: listed, next_offset }))
}

/// Read a review
#[utoipa::path(get, path = "/v1/reviews/{id}", tag = "Games", params(("id" = String, Path), PageQuery, LanguageQuery),
    responses((status = 200, description = "Its progress and one page of its games", body = Review)))]
pub async fn get_review(
    ReviewScope(caller): ReviewScope,
    reviews: Reviews,
    summary: ReviewSummary,
    language: Language,
    Query(query): Query<PageQuery>,
) -> Result<Json<Review>> {
    read_page(&reviews, &caller, summary, query, language).await.map(Json)
}

/// Stop and erase a review
#[utoipa::path(delete, path = "/v1/reviews/{id}", tag = "Games", params(("id" = String, Path)), responses((status = 204, description = "It is gone")))]
pub async fn delete_review(_: ReviewScope, reviews: Reviews, summary: ReviewSummary) -> Result<StatusCode> {
    reviews.delete_review(&summary).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The data of a `progress` event.
#[derive(Serialize, ToSchema)]
pub struct ProgressEvent {
    status: ReviewStatus,
    #[serde(flatten)]
    progress: Progress,
}

/// Follow a review
///
/// `progress` events (each a `ProgressEvent`), then `done` with the `ReviewSummary`, or `problem`. Any replica can serve them.
#[utoipa::path(get, path = "/v1/reviews/{id}/events", tag = "Games", params(("id" = String, Path)),
    responses((status = 200, description = "Server-sent events", content_type = "text/event-stream", body = sse::StreamEvent),
        (status = 204, description = "`Last-Event-ID` says that the stream has ended")))]
pub async fn review_events(
    ReviewScope(caller): ReviewScope,
    app: State,
    headers: HeaderMap,
    summary: ReviewSummary,
) -> Result<Response> {
    if let Some(done) = sse::already_done(&headers) {
        return Ok(done);
    }
    let (permit, reviews) = (sse::reserve(&app, &caller)?, app.service.reviews.clone());
    // The state is the last summary, and whether it has been sent.
    let events = stream::unfold(Some((summary, false)), move |state| {
        let (reviews, tenant) = (reviews.clone(), caller.tenant.clone());
        async move {
            let (last, is_sent) = state?;
            let has_news = |now: &ReviewSummary| now.progress != last.progress;
            let next = match (is_sent, last.is_finished()) {
                (false, _) => Ok(last.clone()),
                (true, true) => return Some((sse::last_event(Ok(&last)), None)),
                (true, false) => {
                    reviews
                        .await_review(&tenant, &last.id, Duration::from_millis(MAX_WAIT_MS), has_news)
                        .await
                }
            };
            Some(match next {
                Ok(now) => {
                    let data = ProgressEvent { status: now.status, progress: now.progress.clone() };
                    (sse::event("progress", now.progress.percent, &data), Some((now, true)))
                }
                failed => (sse::last_event(failed), None),
            })
        }
    });
    Ok(sse::respond(&app, permit, events))
}

/// The games as annotated PGN
///
/// A game that is pending or failed is there too, with a comment that says so. If the review is erased
/// meanwhile, the download breaks off.
#[utoipa::path(get, path = "/v1/reviews/{id}/pgn", tag = "Games", params(("id" = String, Path), LanguageQuery),
    responses((status = 200, description = "UTF-8 PGN", content_type = "application/x-chess-pgn", body = String)))]
pub async fn review_pgn(
    _: ReviewScope,
    reviews: Reviews,
    summary: ReviewSummary,
    language: Language,
) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "application/x-chess-pgn; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"review-{}.pgn\"", &summary.id[..8])),
    ];
    (headers, Body::from_stream(reviews.annotated_pgn(summary, language))).into_response()
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PuzzleQuery {
    /// Only the puzzles that this player had to solve; case and spacing are ignored.
    player: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Puzzles {
    puzzles: Vec<Puzzle>,
}

/// Puzzles from the finished games
#[utoipa::path(get, path = "/v1/reviews/{id}/puzzles", tag = "Coaching", params(("id" = String, Path), PuzzleQuery),
    responses((status = 200, description = "In the order of the games", body = Puzzles)))]
pub async fn review_puzzles(
    _: ReviewScope,
    reviews: Reviews,
    summary: ReviewSummary,
    Query(query): Query<PuzzleQuery>,
) -> Result<Json<Puzzles>> {
    Ok(Json(Puzzles { puzzles: reviews.puzzles(&summary, query.player.as_deref()).await? }))
}
