//! Discord's interactions endpoint.

use std::sync::Arc;

use axum::Router;

use super::App;

pub(super) fn routes(_app: &App) -> anyhow::Result<Router<Arc<App>>> {
    Ok(Router::new())
}
