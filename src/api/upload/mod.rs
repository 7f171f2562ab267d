//! An upload of games: a JSON request, a form, or a file's own bytes.

mod room;

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{FromRequest, FromRequestParts, Multipart, Request},
    http::{header, request::Parts},
};
pub use room::{Reservation, Room};
use serde::Deserialize;
use tokio::runtime::Handle;
use utoipa::{IntoParams, ToSchema};

use super::{
    App,
    extract::{declared_length, parse_fields, parse_json, query_fields, read_body_within},
    problem::{Problem, Result},
};
use crate::{
    chess::{
        import::{is_export, is_json},
        pgn::{self, OnError},
        rating::RatingScale,
    },
    service::{Caller, Code, Turn},
};

/// The fields of an upload. With a file's own bytes as the body, the options go in the query.
#[derive(Debug, Default, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ReviewRequest {
    /// The games, as PGN or as chess.com's or Lichess's JSON. In a form, one or more files under any name.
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
}

pub struct Upload {
    /// The texts to read games from.
    pub files: Vec<String>,
    pub options: ReviewRequest,
    /// Held for as long as the upload is in memory.
    pub room: Reservation,
}

impl FromRequest<Arc<App>> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self> {
        let (mut parts, body) = request.into_parts();
        let tenant = Caller::from_request_parts(&mut parts, app).await?.tenant;
        let mut room = app.upload_room.reserve(&tenant);
        // A declared length is reserved at once, so that the upload is not refused halfway.
        let declared = declared_length(&parts.headers).unwrap_or(0);
        let has_room = |bytes: usize| room.grow_to(bytes.max(declared));
        let bytes =
            read_body_within(&parts.headers, body, app.service.limits.max_upload_bytes, app, has_room)
                .await?;
        let runtime = Handle::current();
        app.service.run(&tenant, move |turn| Ok(unpack(parts, bytes, room, &runtime, turn))).await?
    }
}

fn unpack(parts: Parts, bytes: Vec<u8>, room: Reservation, runtime: &Handle, turn: &Turn) -> Result<Upload> {
    let mut fields = query_fields(&parts);
    let content_type = parts.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let media_type = content_type.and_then(|value| value.split(';').next()).unwrap_or_default();
    let mut given = ReviewRequest::default();
    let files = match media_type.trim().to_ascii_lowercase().as_str() {
        // The form is in memory, so nothing waits here.
        "multipart/form-data" => {
            runtime.block_on(read_form(Request::from_parts(parts, Body::from(bytes)), &mut fields, turn))?
        }
        "application/json" if !is_export(&pgn::decode(&bytes)) => {
            given = parse_json(&bytes)?;
            Vec::from_iter(given.pgn.take())
        }
        _ => vec![pgn::decode(&bytes).into_owned()],
    };
    let others: ReviewRequest = parse_fields(&fields)?;
    if files.is_empty() {
        return Err(Problem::new(Code::InvalidValue, "the pgn field is missing"));
    }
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
    };
    Ok(Upload { files, options, room })
}

/// The form's files, each in its own encoding. Its other fields are added to `fields`.
async fn read_form(
    request: Request,
    fields: &mut Vec<(String, String)>,
    turn: &Turn<'_>,
) -> Result<Vec<String>> {
    let malformed = |cause: String| {
        Problem::new(Code::MalformedRequest, format!("the multipart form cannot be read: {cause}"))
    };
    let mut form =
        Multipart::from_request(request, &()).await.map_err(|error| malformed(error.body_text()))?;
    let (mut files, mut last_is_pgn) = (Vec::<String>::new(), false);
    while let Some(field) = form.next_field().await.map_err(|error| malformed(error.body_text()))? {
        turn.checkpoint()?;
        let name = field.name().unwrap_or_default().to_owned();
        let is_file = field.file_name().is_some() || name == "pgn" || name == "file";
        let text =
            pgn::decode(&field.bytes().await.map_err(|error| malformed(error.body_text()))?).into_owned();
        if !is_file {
            fields.extend(Some((name, text)).filter(|(_, text)| !text.is_empty()));
            continue;
        }
        // PGN files are joined, so that one with no game in it is reported on its neighbour's.
        let is_pgn = !is_json(&text);
        match files.last_mut().filter(|_| is_pgn && last_is_pgn) {
            Some(last) => last.extend(["\n\n", &text]),
            None => files.push(text),
        }
        last_is_pgn = is_pgn;
    }
    Ok(files)
}
