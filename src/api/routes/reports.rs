use axum::Json;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    api::{
        access::KeyScope,
        extract::Payload,
        language::LanguageQuery,
        problem::{Problem, Result},
    },
    chess::Warning,
    coach::{Language, report::PlayerReport},
    service::{Code, Reviews, counted, reviews::ReviewSummary},
};

const MAX_ITEMS: usize = 100;
const NAMES_SUGGESTED: usize = 10;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportRequest {
    /// Review ids.
    #[schema(min_items = 1, max_items = 100)]
    reviews: Vec<String>,
    /// One player's spellings; case and spacing are ignored.
    #[schema(min_items = 1, max_items = 100)]
    names: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Report {
    #[serde(flatten)]
    report: PlayerReport,
    warnings: Vec<Warning>,
}

/// One player's strengths and weaknesses
///
/// A game that is in several of the reviews counts once.
#[utoipa::path(post, path = "/v1/reports", tag = "Coaching", params(LanguageQuery), request_body = ReportRequest,
    responses((status = 200, description = "The findings, each with its count and examples", body = Report)))]
pub async fn create_report(
    KeyScope(caller): KeyScope,

    reviews: Reviews,
    language: Language,
    Payload(request): Payload<ReportRequest>,
) -> Result<Json<Report>> {
    counted("reviews", request.reviews.len(), MAX_ITEMS)?;
    counted("names", request.names.len(), MAX_ITEMS)?;
    let mut listed: Vec<ReviewSummary> = Vec::new();
    for id in &request.reviews {
        if listed.iter().all(|review| review.id != *id) {
            listed.push(reviews.review(&caller.tenant, id).await?);
        }
    }
    let report = reviews.report(&listed, &request.names, language).await?;
    let unfinished = listed.iter().filter(|review| !review.is_finished());
    let warnings: Vec<_> = unfinished
        .map(|review| {
            Warning::new("review_unfinished", format!("review {} has games still to come", review.id))
        })
        .collect();
    if report.games == 0 && warnings.is_empty() {
        let known: Vec<_> = listed
            .iter()
            .flat_map(|review| &review.players)
            .take(NAMES_SUGGESTED)
            .map(|player| player.name.as_str())
            .collect();
        return Err(Problem::new(
            Code::UnknownPlayer,
            format!(
                "no reviewed game was played under those names; the players include: {}",
                known.join("; ")
            ),
        ));
    }
    Ok(Json(Report { report, warnings }))
}
