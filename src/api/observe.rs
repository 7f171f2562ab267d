//! Request ids, the access log and metrics.

use std::{sync::OnceLock, time::Instant};

use axum::{
    extract::{MatchedPath, Request},
    http::{HeaderName, HeaderValue, header},
    middleware::Next,
    response::Response,
};
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use tracing::Instrument;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const BATCH_BUCKETS: [f64; 11] = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0, 1_024.0];
const SECONDS_BUCKETS: [f64; 12] = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 30.0];

/// The process has one recorder, however many servers it starts.
pub fn recorder() -> &'static PrometheusHandle {
    static HANDLE: OnceLock<PrometheusHandle> = OnceLock::new();
    HANDLE.get_or_init(|| {
        let builder = PrometheusBuilder::new().set_buckets(&SECONDS_BUCKETS).and_then(|builder| {
            builder.set_buckets_for_metric(Matcher::Full("kibitz_batch_size".to_owned()), &BATCH_BUCKETS)
        });
        let recorder = builder.expect("neither list of buckets is empty").build_recorder();
        let handle = recorder.handle();
        _ = metrics::set_global_recorder(recorder);
        handle
    })
}

pub async fn observe(request: Request, next: Next) -> Response {
    let started = Instant::now();
    let is_plain = |id: &&str| {
        (1..=128).contains(&id.len())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte))
    };
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(is_plain);
    let id = given.map_or_else(|| format!("{:016x}", rand::random::<u64>()), str::to_owned);
    // The route's pattern, never the URL: that may hold a token or a review's id.
    let route = request.extensions().get::<MatchedPath>().map_or("unknown", MatchedPath::as_str).to_owned();
    let span = tracing::info_span!("request", id, method = %request.method(), route);

    let mut response = next.run(request).instrument(span.clone()).await;
    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    if route.starts_with("/v1") || route.starts_with("/api") {
        span.in_scope(|| tracing::info!(status, ms = started.elapsed().as_millis() as u64, "answered"));
    }
    metrics::histogram!("kibitz_request_seconds", "route" => route.clone()).record(seconds);
    metrics::counter!("kibitz_requests_total", "route" => route, "status" => status.to_string()).increment(1);
    response.headers_mut().extend(HeaderValue::from_str(&id).ok().map(|id| (REQUEST_ID, id)));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
