use axum::{
    Json,
    http::header,
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        State,
        access::{PositionScope, PublicScope},
        observe,
    },
    engines::Model,
};

#[derive(Serialize, ToSchema)]
pub struct Models<'a> {
    /// The release of Kibitz.
    version: &'static str,
    #[schema(value_type = Vec<Model>)]
    models: Vec<&'a Model>,
}

/// The models and what each can do
#[utoipa::path(get, path = "/v1/models", tag = "Operations", responses((status = 200, description = "The default comes first", body = Models)))]
pub async fn list_models(_: PositionScope, app: State) -> Response {
    Json(Models { version: env!("CARGO_PKG_VERSION"), models: app.service.registry.models().collect() })
        .into_response()
}

#[derive(Serialize, ToSchema)]
pub struct Health {
    /// Always `ok`.
    status: &'static str,
}

/// Whether the process answers
#[utoipa::path(get, path = "/healthz", tag = "Operations", responses((status = 200, description = "It does", body = Health)))]
pub async fn health(_: PublicScope) -> Json<Health> {
    Json(Health { status: "ok" })
}

#[derive(Serialize, ToSchema)]
pub struct Readiness {
    /// `ok`, or `degraded` while the database is unavailable, takes no writes, as with a full disk, or has lately rejected a statement.
    status: &'static str,
    /// `up` or `down`.
    database: &'static str,
}

/// Whether everything works
///
/// With the database unavailable or full this is still 200, because analysis works. Reviews do not.
#[utoipa::path(get, path = "/readyz", tag = "Operations", responses((status = 200, description = "Ready for requests", body = Readiness)))]
pub async fn readiness(_: PublicScope, app: State) -> Json<Readiness> {
    let (status, database) = match (app.service.store.is_writable(), app.service.store.has_recent_errors()) {
        (true, false) => ("ok", "up"),
        (true, true) => ("degraded", "up"),
        (false, _) => ("degraded", "down"),
    };
    Json(Readiness { status, database })
}

/// Prometheus metrics
#[utoipa::path(get, path = "/metrics", tag = "Operations",
    responses((status = 200, description = "The text format", content_type = "text/plain", body = String)))]
pub async fn metrics(_: PublicScope, app: State) -> Response {
    let (waiting, busy) = app.service.pool.load();
    ::metrics::gauge!("kibitz_searches_waiting").set(waiting as f64);
    ::metrics::gauge!("kibitz_workers_busy").set(busy as f64);
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], observe::recorder().render()).into_response()
}
