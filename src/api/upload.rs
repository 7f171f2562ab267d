//! A PGN upload: JSON, a form, or the file's own bytes.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{FromRequest, Multipart, Request},
    http::header,
};
use serde::Deserialize;
use tokio::sync::OwnedSemaphorePermit;
use utoipa::{IntoParams, ToSchema};

use super::{
    App,
    extract::{declared_length, parse_fields, parse_json, query_fields, read_body},
    problem::{Problem, Result},
};
use crate::{
    chess::pgn,
    service::{Code, Limits, blocking},
};

/// Largest uploads that may be in memory at once.
const LARGEST_AT_ONCE: usize = 2;

fn kilobytes(bytes: usize) -> u32 {
    u32::try_from(bytes.div_ceil(1_024)).unwrap_or(u32::MAX)
}

pub fn room(limits: &Limits) -> usize {
    // With a little over, so that single games still get in beside the largest uploads.
    LARGEST_AT_ONCE * kilobytes(limits.max_upload_bytes) as usize + 4_096
}

/// The fields of an upload. With raw PGN as the body, the options go in the query.
#[derive(Debug, Default, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ReviewRequest {
    /// The games. In a form, one or more files under any name.
    #[param(ignore)]
    #[schema(required, nullable = false)]
    pub pgn: Option<String>,
    /// For a position, on average; 60,000 by default.
    #[schema(minimum = 1)]
    #[param(minimum = 1)]
    pub nodes: Option<u64>,
    /// For a position, on average, in place of `nodes`.
    #[schema(minimum = 1)]
    #[param(minimum = 1)]
    pub movetime_ms: Option<u64>,
    /// How long to wait for the review to finish.
    #[schema(maximum = 300_000)]
    #[param(maximum = 300_000)]
    pub wait_ms: Option<u64>,
    /// For games with no `WhiteElo` tag.
    pub white_rating: Option<i64>,
    /// For games with no `BlackElo` tag.
    pub black_rating: Option<i64>,
}

pub struct Upload {
    pub pgn: String,
    pub options: ReviewRequest,
    /// Held for as long as the upload is in memory.
    pub room: OwnedSemaphorePermit,
}

impl FromRequest<Arc<App>> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self> {
        let (parts, body) = request.into_parts();
        let most = app.service.limits.max_upload_bytes;
        let size =
            declared_length(&parts.headers).map_or(most, |length| if length > most { 0 } else { length });
        let Ok(room) = app.upload_room.clone().try_acquire_many_owned(kilobytes(size)) else {
            _ = read_body(&parts.headers, body, 0, app).await;
            return Err(Problem::new(Code::QueueFull, "too many uploads are being read; try again shortly"));
        };
        let bytes = read_body(&parts.headers, body, most, app).await?;
        let mut fields = query_fields(&parts);
        let content_type =
            parts.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let media_type = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();

        let mut given = ReviewRequest::default();
        let pgn = match media_type.as_str() {
            "application/json" => {
                given = blocking(move || Ok(parse_json::<ReviewRequest>(&bytes))).await??;
                given.pgn.take()
            }
            "multipart/form-data" => {
                read_form(Request::from_parts(parts, Body::from(bytes)), &mut fields).await?
            }
            _ => Some(blocking(move || Ok(pgn::decode(&bytes).into_owned())).await?),
        };
        let others: ReviewRequest = parse_fields(&fields)?;
        let options = ReviewRequest {
            pgn: None,
            nodes: given.nodes.or(others.nodes),
            movetime_ms: given.movetime_ms.or(others.movetime_ms),
            wait_ms: given.wait_ms.or(others.wait_ms),
            white_rating: given.white_rating.or(others.white_rating),
            black_rating: given.black_rating.or(others.black_rating),
        };
        Ok(Self {
            pgn: pgn.ok_or_else(|| Problem::new(Code::InvalidValue, "the pgn field is missing"))?,
            options,
            room,
        })
    }
}

/// Joins the form's files, each in its own encoding, and adds its other fields to `fields`.
async fn read_form(request: Request, fields: &mut Vec<(String, String)>) -> Result<Option<String>> {
    let malformed = |cause: String| {
        Problem::new(Code::MalformedRequest, format!("the multipart form cannot be read: {cause}"))
    };
    let mut form =
        Multipart::from_request(request, &()).await.map_err(|error| malformed(error.body_text()))?;
    let mut files = Vec::new();
    while let Some(field) = form.next_field().await.map_err(|error| malformed(error.body_text()))? {
        let name = field.name().unwrap_or_default().to_owned();
        let is_pgn = field.file_name().is_some() || name == "pgn" || name == "file";
        let text =
            pgn::decode(&field.bytes().await.map_err(|error| malformed(error.body_text()))?).into_owned();
        if is_pgn {
            files.push(text);
        } else if !text.is_empty() {
            fields.push((name, text));
        }
    }
    Ok((!files.is_empty()).then(|| files.join("\n\n")))
}
