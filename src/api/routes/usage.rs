use axum::Json;
use jiff::{ToSpan, civil::Date};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    api::{
        State,
        access::KeyScope,
        extract::Query,
        problem::{Problem, Result},
    },
    chess::excerpt,
    service::Code,
    store::{UsageDay, today},
};

const DEFAULT_DAYS: i64 = 31;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct UsageQuery {
    /// The first day. By default the range has 31 days.
    #[param(format = Date)]
    from: Option<String>,
    /// The last day; today by default.
    #[param(format = Date)]
    to: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Usage {
    /// Oldest first. A day with no use is left out.
    days: Vec<UsageDay>,
}

fn date(field: &str, text: Option<String>) -> Result<Option<Date>> {
    let read = |text: String| {
        Date::strptime("%Y-%m-%d", &text).map_err(|_| {
            Problem::new(
                Code::InvalidValue,
                format!("{field}: \"{}\" is not a date such as 2025-03-01", excerpt(&text)),
            )
        })
    };
    text.map(read).transpose()
}

/// What the tenant has used
///
/// By day in UTC, on all replicas together. Another replica's last second may be missing.
#[utoipa::path(get, path = "/v1/usage", tag = "Operations", params(UsageQuery),
    responses((status = 200, description = "The days with any use", body = Usage)))]
pub async fn usage(
    KeyScope(caller): KeyScope,
    app: State,
    Query(query): Query<UsageQuery>,
) -> Result<Json<Usage>> {
    let (from, to) = (date("from", query.from)?, date("to", query.to)?);
    let to = to.unwrap_or_else(|| today().max(from.unwrap_or(Date::MIN)));
    let from = from.unwrap_or_else(|| to.saturating_sub((DEFAULT_DAYS - 1).days()));
    if from > to {
        return Err(Problem::new(Code::InvalidValue, format!("from ({from}) is after to ({to})")));
    }
    Ok(Json(Usage { days: app.service.usage.between(&app.service.store, &caller.tenant, from, to).await? }))
}
