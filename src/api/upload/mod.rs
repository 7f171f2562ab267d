//! An upload of games: a JSON request, a form, or a file's own bytes.

mod quota;

use std::sync::Arc;

use axum::{
    body::{Body, Bytes},
    extract::{FromRequest, FromRequestParts, Multipart, Request},
    http::{header, request::Parts},
};
pub use quota::{UploadQuota, UploadReservation};
use serde::Deserialize;
use tokio::runtime::Handle;
use utoipa::{IntoParams, ToSchema};

use super::{
    App, content_encoding,
    extract::{declared_length, parse_fields, parse_json, query_fields, read_body_within},
    problem::{Problem, Result},
};
use crate::{
    archive::{self, UnpackError, Unpacker},
    chess::{
        import::{GameFile, is_export},
        pgn::{self, OnError},
        rating::RatingScale,
    },
    service::{Caller, Code, Error, JobContext, Limits},
};

/// The fields of an upload. With a file's own bytes as the body, the options go in the query.
#[derive(Debug, Default, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ReviewRequest {
    /// The games, as PGN or as chess.com's or Lichess's JSON. In a form, one or more files under any name,
    /// which may be zip, gzip, zstd or bzip2 archives.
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
    /// The scale of the ratings. By default, `auto` for tags and `lichess_rapid` for the two fields above.
    #[param(inline)]
    pub rating_scale: Option<RatingScale>,
    /// Review the side lines too.
    pub variations: Option<bool>,
    /// What becomes of a game with a bad move; `refuse` by default.
    #[param(inline)]
    pub on_error: Option<OnError>,
    /// Leave the lines and the facts out of the answer.
    pub brief: Option<bool>,
    /// For a player's games: `false` stores them for the opening tree, with no search and no homework.
    pub review: Option<bool>,
}

pub struct Upload {
    /// The texts to read games from.
    pub files: Vec<GameFile>,
    pub options: ReviewRequest,
    /// Held for as long as the upload is in memory.
    pub reservation: UploadReservation,
}

impl FromRequest<Arc<App>> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self> {
        let (mut parts, body) = request.into_parts();
        let tenant = Caller::from_request_parts(&mut parts, app).await?.tenant;
        let mut reservation = app.upload_quota.reserve(&tenant);
        // A declared length is reserved at once, so that the upload is not refused halfway.
        let declared = declared_length(&parts.headers).unwrap_or(0);
        let fits = |bytes: usize| reservation.grow_to(bytes.max(declared));
        let bytes =
            read_body_within(&parts.headers, body, app.service.limits.max_upload_bytes, app, fits).await?;
        let (runtime, limits) = (Handle::current(), app.service.limits.clone());
        app.service
            .pool
            .run(&tenant, move |context| Ok(unpack(parts, bytes, reservation, &limits, &runtime, context)))
            .await?
    }
}

fn unpack(
    parts: Parts,
    mut bytes: Vec<u8>,
    mut reservation: UploadReservation,
    limits: &Limits,
    runtime: &Handle,
    context: &JobContext,
) -> Result<Upload> {
    let should_stop = || context.checkpoint().is_err();
    let unpacker = || Unpacker::new(limits.max_upload_bytes, limits.max_games).paced(&should_stop);
    let mut reserve = |bytes| reservation.grow_to(bytes);
    if content_encoding::is_compressed(&parts.headers)? {
        bytes = unpacker().with_quota(&mut reserve).decompress(bytes).map_err(Error::from)?;
    }
    let mut fields = query_fields(&parts);
    let content_type = parts.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let media_type = content_type.and_then(|value| value.split(';').next()).unwrap_or_default();
    let mut given = ReviewRequest::default();
    let files = match media_type.trim().to_ascii_lowercase().as_str() {
        "multipart/form-data" => {
            // The form is in memory, so nothing waits here.
            let form = read_form(
                Request::from_parts(parts, Body::from(bytes)),
                &mut fields,
                limits.max_games,
                context,
            );
            let files = runtime.block_on(form)?;
            if files.is_empty() {
                None
            } else {
                Some(unpacker().with_quota(&mut reserve).unpack(files).map_err(Error::from)?)
            }
        }
        "application/json" if !archive::is_packed(&bytes) && !is_export(&pgn::decode(&bytes)) => {
            given = parse_json(&bytes)?;
            given.pgn.take().map(|text| vec![GameFile { name: None, text }])
        }
        _ => Some(unpacker().with_quota(&mut reserve).unpack_one(bytes).map_err(Error::from)?),
    };
    let others: ReviewRequest = parse_fields(&fields)?;
    let files = files.ok_or_else(|| Problem::new(Code::InvalidValue, "the pgn field is missing"))?;
    let options = ReviewRequest {
        pgn: None,
        nodes: given.nodes.or(others.nodes),
        movetime_ms: given.movetime_ms.or(others.movetime_ms),
        wait_ms: given.wait_ms.or(others.wait_ms),
        white_rating: given.white_rating.or(others.white_rating),
        black_rating: given.black_rating.or(others.black_rating),
        rating_scale: given.rating_scale.or(others.rating_scale),
        variations: given.variations.or(others.variations),
        on_error: given.on_error.or(others.on_error),
        brief: given.brief.or(others.brief),
        review: given.review.or(others.review),
    };
    Ok(Upload { files, options, reservation })
}

/// The form's files, with their names. Its other fields are added to `fields`.
async fn read_form(
    request: Request,
    fields: &mut Vec<(String, String)>,
    max_files: usize,
    context: &JobContext<'_>,
) -> Result<Vec<(String, Bytes)>> {
    let malformed = |cause: String| {
        Problem::new(Code::MalformedRequest, format!("the multipart form cannot be read: {cause}"))
    };
    let mut form =
        Multipart::from_request(request, &()).await.map_err(|error| malformed(error.body_text()))?;
    let mut files = Vec::new();
    while let Some(field) = form.next_field().await.map_err(|error| malformed(error.body_text()))? {
        context.checkpoint()?;
        let name = field.name().unwrap_or_default().to_owned();
        let is_file = field.file_name().is_some() || name == "pgn" || name == "file";
        let file_name = field.file_name().filter(|name| !name.is_empty()).map(str::to_owned);
        let bytes = field.bytes().await.map_err(|error| malformed(error.body_text()))?;
        if !is_file {
            fields.extend((!bytes.is_empty()).then(|| (name, pgn::decode(&bytes).into_owned())));
        } else if files.len() == max_files {
            return Err(Error::from(UnpackError::TooManyFiles(max_files)).into());
        } else if file_name.is_some() || !bytes.is_empty() {
            // A browser also sends the fields that were left empty.
            files.push((file_name.unwrap_or_else(|| format!("file {}", files.len() + 1)), bytes));
        }
    }
    Ok(files)
}
