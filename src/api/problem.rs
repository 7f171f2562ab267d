//! Errors as RFC 9457 problems.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    chess::pgn::Location,
    service::{Code, Error},
};

pub const CONTENT_TYPE: &str = "application/problem+json";

pub type Result<T> = std::result::Result<T, Problem>;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    pub title: &'static str,
    pub status: u16,
    pub detail: String,
    pub code: Code,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub at: Option<Box<Location>>,
    #[serde(skip)]
    retry_after_s: Option<u32>,
}

fn status(code: Code) -> StatusCode {
    match code {
        Code::MalformedJson | Code::MalformedRequest => StatusCode::BAD_REQUEST,
        Code::Unauthorized => StatusCode::UNAUTHORIZED,
        Code::Forbidden => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Code::RequestTimeout => StatusCode::REQUEST_TIMEOUT,
        Code::IdempotencyConflict => StatusCode::CONFLICT,
        Code::TooLarge | Code::TooManyGames => StatusCode::PAYLOAD_TOO_LARGE,
        Code::UnknownField
        | Code::InvalidValue
        | Code::LimitExceeded
        | Code::InvalidPosition
        | Code::InvalidFen
        | Code::InvalidPgn
        | Code::InvalidArchive
        | Code::NoGame
        | Code::UnsupportedVariant
        | Code::IllegalMove
        | Code::AmbiguousMove
        | Code::GameOver
        | Code::NotReviewed
        | Code::UnknownModel
        | Code::UnsupportedModel
        | Code::UnknownPlayer => StatusCode::UNPROCESSABLE_ENTITY,
        Code::QueueFull | Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Code::DatabaseUnavailable | Code::ShuttingDown => StatusCode::SERVICE_UNAVAILABLE,
        Code::ReviewFailed | Code::DatabaseError | Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

impl From<Error> for Problem {
    fn from(Error { code, detail, at, retry_after_s }: Error) -> Self {
        let status = status(code);
        Self {
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail,
            code,
            at,
            retry_after_s,
        }
    }
}

impl Problem {
    pub fn new(code: Code, detail: impl ToString) -> Self {
        Error::new(code, detail).into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let (status, wait) = (status(self.code), self.retry_after_s);
        let mut response = (status, [(header::CONTENT_TYPE, CONTENT_TYPE)], Json(&self)).into_response();
        response.extensions_mut().insert(self);
        let extra = match status {
            StatusCode::TOO_MANY_REQUESTS => Some((header::RETRY_AFTER, wait.unwrap_or(1).into())),
            StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, wait.unwrap_or(5).into())),
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            _ => None,
        };
        response.headers_mut().extend(extra);
        response
    }
}

/// A list's item, or why that item alone failed.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum Slot<T> {
    Ok(T),
    Failed { error: Problem },
}

impl<T, E: Into<Problem>> From<std::result::Result<T, E>> for Slot<T> {
    fn from(result: std::result::Result<T, E>) -> Self {
        result.map_or_else(|error| Self::Failed { error: error.into() }, Self::Ok)
    }
}
