//! Reading requests, with refusals that name the field.

use std::{sync::Arc, time::Duration};

use axum::{
    body::Body,
    extract::{FromRequest, FromRequestParts, Path, Request},
    http::{HeaderMap, header, request::Parts},
};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use super::{
    App,
    body_quota::BodyReservation,
    content_encoding,
    problem::{Problem, Result},
};
use crate::{
    chess::pgn,
    service::{Analysis, Caller, Code, Error, Players, Reviews, Sparring, reviews::ReviewSummary},
};

/// So much past the limit is still read, or the client would see a broken connection instead of the refusal.
const DRAINED_BYTES: usize = 64 << 20;
const MAX_MESSAGE_CHARS: usize = 400;

pub fn declared_length(headers: &HeaderMap) -> Option<usize> {
    headers.get(header::CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

pub fn too_large(most: usize) -> Problem {
    Problem::new(Code::TooLarge, format!("the request is larger than the limit of {most} bytes"))
}

/// Reads up to `most` bytes. `fits` is asked before the body grows to so many bytes.
pub async fn read_body_within(
    headers: &HeaderMap,
    body: Body,
    most: usize,
    app: &App,
    mut fits: impl FnMut(usize) -> bool,
) -> Result<Vec<u8>> {
    let (declared, drained) = (declared_length(headers).unwrap_or(0), most.saturating_add(DRAINED_BYTES));
    if declared > drained || (declared > most && headers.contains_key(header::EXPECT)) {
        return Err(too_large(most));
    }
    let (started, wait) = (Instant::now(), Duration::from_secs(app.options.client_timeout_s));
    let (mut chunks, mut bytes, mut length) = (body.into_data_stream(), Some(Vec::new()), 0);
    while length <= drained {
        let next = timeout_at(started + wait * (1 + (length >> 20) as u32), chunks.next()).await;
        let Some(chunk) =
            next.map_err(|_| Problem::new(Code::RequestTimeout, "the request's body came too slowly"))?
        else {
            break;
        };
        let chunk =
            chunk.map_err(|_| Problem::new(Code::MalformedRequest, "the request's body broke off"))?;
        length += chunk.len();
        bytes = bytes.filter(|_| length.max(declared) <= most && fits(length));
        bytes.iter_mut().for_each(|bytes| bytes.extend_from_slice(&chunk));
    }
    if length > most {
        return Err(too_large(most));
    }
    bytes.ok_or_else(|| {
        Problem::new(Code::QueueFull, "too many large requests are in hand; try again shortly")
    })
}

fn field_problem(path: &serde_path_to_error::Path, cause: &dyn std::fmt::Display) -> Problem {
    let cause = cause.to_string();
    let code = if cause.starts_with("unknown field") { Code::UnknownField } else { Code::InvalidValue };
    let detail = if code == Code::UnknownField || path.iter().next().is_none() {
        cause
    } else {
        format!("{path}: {cause}")
    };
    Problem::new(code, detail.chars().take(MAX_MESSAGE_CHARS).collect::<String>())
}

/// Reads a JSON object, also one saved with a byte order mark or in a Windows encoding.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let text = pgn::decode(bytes);
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let malformed = |error| Problem::new(Code::MalformedJson, format!("the body is not valid JSON: {error}"));
    serde_json::from_str::<serde::de::IgnoredAny>(text).map_err(malformed)?;
    if !text.starts_with('{') {
        return Err(Problem::new(Code::InvalidValue, "expected a JSON object"));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
        .map_err(|error| field_problem(error.path(), error.inner()))
}

pub fn parse_fields<T: DeserializeOwned>(pairs: &[(String, String)]) -> Result<T> {
    let query = serde_urlencoded::to_string(pairs).map_err(Error::internal)?;
    let fields = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    serde_path_to_error::deserialize(fields).map_err(|error| field_problem(error.path(), error.inner()))
}

/// The query's fields, without the access token and the language, which have extractors of their own.
pub fn query_fields(parts: &Parts) -> Vec<(String, String)> {
    let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
    pairs.into_owned().filter(|(name, _)| name != "token" && name != "lang").collect()
}

/// A JSON body, whatever the `Content-Type` says.
pub struct Payload<T>(pub T);

impl<T: DeserializeOwned + Send + 'static> FromRequest<Arc<App>> for Payload<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self> {
        let (mut parts, body) = request.into_parts();
        let caller = Caller::from_request_parts(&mut parts, app).await?;
        let reservation: BodyReservation = parts.extensions.remove().unwrap_or_default();
        let fits = |bytes| reservation.grow_to(bytes, &app.body_quota, &caller);
        let bytes = read_body_within(&parts.headers, body, app.options.max_body_bytes, app, fits).await?;
        let bytes =
            content_encoding::decode_payload(&parts.headers, bytes, app, &caller, reservation).await?;
        app.service.pool.read_text(&caller, bytes.len(), move |_| Ok(parse_json(&bytes))).await?.map(Self)
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Arc<App>> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self> {
        parse_fields(&query_fields(parts)).map(Self)
    }
}

/// For extractors, which run after the handler's scope has admitted the request.
impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self> {
        Ok(parts.extensions.get().cloned().ok_or_else(|| Error::internal("a request was not admitted"))?)
    }
}

/// The review that the path names, if it is the caller's.
impl FromRequestParts<Arc<App>> for ReviewSummary {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let caller = Caller::from_request_parts(parts, app).await?;
        let id = Path::<String>::from_request_parts(parts, app).await.map_or(String::new(), |path| path.0);
        Ok(app.service.reviews.review(&caller.tenant, &id).await?.read_by(&caller))
    }
}

/// Lets a handler take the part of the service that it uses as an argument, which shows what it can touch.
macro_rules! service_parts {
    ($($field:ident: $part:ty),+) => {
        $(impl FromRequestParts<Arc<App>> for $part {
            type Rejection = Problem;

            async fn from_request_parts(_: &mut Parts, app: &Arc<App>) -> Result<Self> {
                Ok(app.service.$field.clone())
            }
        })+
    };
}
service_parts!(analysis: Analysis, reviews: Reviews, players: Players, sparring: Sparring);
