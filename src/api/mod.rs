//! HTTP: one file for each resource, and one mapping from errors to statuses.

mod access;
mod body_quota;
mod content_encoding;
mod discord;
mod extract;
pub mod language;
mod mcp;
mod observe;
mod openapi;
mod problem;
mod routes;
mod routing;
mod server;
mod sse;
mod unread_body;
mod upload;

use std::{path::PathBuf, sync::Arc, time::Duration};

use access::{Access, AccessOptions, TrustedSources};
use anyhow::{Context, Result, ensure};
use axum::{
    Router,
    extract::DefaultBodyLimit,
    http::{HeaderName, HeaderValue, Method, header},
    middleware::{from_fn, from_fn_with_state, map_response},
    response::{Html, IntoResponse, Response},
    routing::get,
};
pub use openapi::document;
pub use problem::Problem;
pub use server::serve;
use tower_http::{
    catch_panic::CatchPanicLayer,
    compression::{CompressionLayer, CompressionLevel, DefaultPredicate, Predicate, predicate::SizeAbove},
    cors::CorsLayer,
    services::{ServeDir, ServeFile},
};
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::service::{CallerQuota, Code, Error, Service, discord::DiscordOptions};

/// A smaller answer fits in one packet anyway.
const COMPRESSED_FROM: u64 = 1_024;
/// The longest that Chromium keeps the answer to a preflight.
const PREFLIGHT_LIFE: Duration = Duration::from_secs(7_200);

#[derive(Clone, Debug, clap::Args)]
pub struct HttpOptions {
    #[command(flatten)]
    pub access: AccessOptions,
    #[command(flatten)]
    pub discord: DiscordOptions,
    /// Origins whose pages may call the API, comma-separated, such as https://coach.example
    #[arg(long, env = "KIBITZ_CORS_ORIGINS", value_delimiter = ',')]
    pub cors_origins: Vec<String>,
    /// The built reference page, served at /; web/dist if that exists
    #[arg(long, env = "KIBITZ_WEB_DIR")]
    pub web_dir: Option<PathBuf>,
    /// The largest body of any request but an upload
    #[arg(long, env = "KIBITZ_MAX_BODY_BYTES", default_value_t = 1 << 20, value_parser = crate::positive)]
    pub max_body_bytes: usize,
    /// Event streams open at once
    #[arg(long, env = "KIBITZ_MAX_STREAMS", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..))]
    pub max_streams: u32,
    /// Connections open at once
    #[arg(long, env = "KIBITZ_MAX_CONNECTIONS", default_value_t = 4_096, value_parser = clap::value_parser!(u32).range(1..))]
    pub max_connections: u32,
    /// Seconds that a client gets to send its headers, and to send or take each further megabyte
    #[arg(long, env = "KIBITZ_CLIENT_TIMEOUT_S", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3_600))]
    pub client_timeout_s: u64,
}

/// What handlers share.
struct App {
    service: Arc<Service>,
    options: HttpOptions,
    access: Access,
    streams: CallerQuota,
    body_quota: CallerQuota,
    upload_quota: Arc<upload::UploadQuota>,
}

type State = axum::extract::State<Arc<App>>;

pub fn router(service: Arc<Service>, options: HttpOptions) -> Result<Router> {
    observe::recorder();
    let origins = origins(&options.cors_origins)?;
    let trusted = Arc::new(TrustedSources::new(&options.access.allowed_hosts, origins.clone())?);
    let pages = pages(options.web_dir.clone())?;
    let app = Arc::new(App {
        access: Access::new(&options.access, &service.limits, options.max_connections)?,
        streams: CallerQuota::new(service.limits.shares_of(options.max_streams as usize)),
        body_quota: body_quota::quota(options.max_body_bytes, &service.limits),
        upload_quota: upload::UploadQuota::new(&service.limits),
        service,
        options,
    });
    let refuse = |code, detail: &'static str| async move || Problem::from(Error::new(code, detail));
    // Event streams are left as they are, by default. The fastest level, since this runs on the async threads.
    let compression = CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(DefaultPredicate::new().and(SizeAbove::new(COMPRESSED_FROM)));
    let docs = SwaggerUi::new("/docs")
        .external_url_unchecked("/openapi.json", document())
        .config(Config::default().validator_url("none"));
    let mut router = (routes::all().into_router().merge(mcp::routes()).merge(docs).merge(pages))
        .fallback(refuse(Code::NotFound, "there is no such route; /docs lists them"));
    if !app.access.has_keys() {
        router = router.layer(from_fn_with_state(trusted, access::refuse_other_sources));
    }
    Ok(router
        // Discord signs its requests, so they may come under any name.
        .merge(discord::routes(&app)?)
        .method_not_allowed_fallback(refuse(Code::MethodNotAllowed, "this route does not take that method"))
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn(body_quota::hold_until_answered))
        .layer(from_fn(access::hold_until_sent))
        .layer(from_fn_with_state(app.clone(), unread_body::discard))
        .layer(CatchPanicLayer::custom(|_| {
            Problem::from(Error::internal("a handler panicked")).into_response()
        }))
        .layer(from_fn(sse::keep_browsers_trying))
        .layer(compression)
        .layer(cors(origins))
        .layer(from_fn(observe::observe))
        .with_state(app))
}

fn origins(origins: &[String]) -> Result<Vec<HeaderValue>> {
    let parse = |origin: &str| {
        ensure!(
            origin.split_once("://").is_some_and(|(_, host)| !host.contains(['/', '*'])),
            "--cors-origins takes origins such as https://coach.example, got {origin}"
        );
        HeaderValue::from_str(&origin.to_ascii_lowercase())
            .context("--cors-origins holds a character that no origin has")
    };
    let origins =
        origins.iter().map(|origin| origin.trim().trim_end_matches('/')).filter(|origin| !origin.is_empty());
    origins.map(parse).collect()
}

fn cors(origins: Vec<HeaderValue>) -> CorsLayer {
    let own = ["idempotency-key", "last-event-id", "mcp-protocol-version", "mcp-method", "mcp-name"]
        .map(HeaderName::from_static);
    let standard =
        [header::AUTHORIZATION, header::CONTENT_ENCODING, header::CONTENT_TYPE, observe::REQUEST_ID];
    CorsLayer::new()
        .allow_origin(origins)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers(Vec::from_iter(standard.into_iter().chain(own)))
        .expose_headers([header::LOCATION, header::RETRY_AFTER, observe::REQUEST_ID])
        .max_age(PREFLIGHT_LIFE)
}

fn pages(web_dir: Option<PathBuf>) -> Result<Router<Arc<App>>> {
    let folder = web_dir.clone().unwrap_or_else(|| "web/dist".into());
    let index = folder.join("index.html");
    if index.exists() {
        return Ok(Router::new()
            .route_service("/", ServeFile::new(index))
            .route_service("/kibitz.js", ServeFile::new(folder.join("kibitz.js")))
            // These two keep their names, so a browser must ask whether an upgrade has changed them.
            .route_layer(map_response(async |file: Response| ([(header::CACHE_CONTROL, "no-cache")], file)))
            .nest_service("/assets", ServeDir::new(folder.join("assets"))));
    }
    ensure!(web_dir.is_none(), "--web-dir: {} does not exist", index.display());
    Ok(Router::new().route("/", get(Html(include_str!("welcome.html")))))
}
