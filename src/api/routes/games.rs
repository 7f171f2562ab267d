use std::io::{self, Read, Write};

use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::stream;
use serde::Serialize;
use shakmaty::{Chess, Position};
use utoipa::{IntoParams, ToSchema};

use crate::{
    api::{
        State,
        access::KeyScope,
        problem::{Result, Slot},
        upload::{ReviewRequest, Upload, UploadReservation},
    },
    chess::{
        MoveText, Warning, fen,
        import::{GameFile, Import},
        pgn::{OnError, PgnGame, Tags, Variation, advance},
    },
    service::{self, Error, JobContext, Limits, reviews::read_upload},
};

const CHUNK_BYTES: u64 = 64 << 10;

#[derive(ToSchema, IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "it describes what `Upload` reads")]
pub struct ParseRequest {
    /// The games, as PGN or as chess.com's or Lichess's JSON.
    #[param(ignore)]
    pgn: String,
    /// Return the side lines, comments and glyphs too.
    variations: Option<bool>,
    /// What becomes of a game with a bad move; `refuse` by default.
    #[param(inline)]
    on_error: Option<OnError>,
}

#[derive(Serialize, ToSchema)]
pub struct ParsedMove {
    /// A pass, which only a side line may have, is `0000` and `--`.
    #[serde(flatten)]
    played: MoveText,
    /// The mover's time left, where the game gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    clock_ms: Option<u64>,
    /// With `variations`, where there are any: before the first move of a line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    comments_before: Vec<String>,
    /// With `variations`, where there are any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    comments: Vec<String>,
    /// With `variations`, where there are any: numeric annotation glyphs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<u32>)]
    nags: Vec<u8>,
    /// With `variations`: the lines that replace this move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(no_recursion, nullable = false)]
    variations: Option<Vec<Vec<ParsedMove>>>,
}

#[derive(Serialize, ToSchema)]
pub struct ParsedGame {
    #[schema(value_type = std::collections::HashMap<String, String>)]
    tags: Tags,
    start_fen: String,
    chess960: bool,
    /// The main line.
    moves: Vec<ParsedMove>,
    warnings: Vec<Warning>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes what `write_games` writes")]
pub struct ParsedGames {
    games: Vec<Slot<ParsedGame>>,
}

fn parsed_line(line: Variation, mut position: Chess, with_variations: bool) -> Vec<ParsedMove> {
    let mut comments_before = line.comments;
    let mut moves = Vec::with_capacity(line.nodes.len());
    for node in line.nodes {
        let pass = || MoveText { uci: "0000".to_owned(), san: "--".to_owned() };
        let mut parsed = ParsedMove {
            played: node.played.map_or_else(pass, |m| MoveText::new(&position, m)),
            clock_ms: None,
            comments_before: Vec::new(),
            comments: Vec::new(),
            nags: Vec::new(),
            variations: None,
        };
        if with_variations {
            let side_lines =
                node.variations.into_iter().map(|line| parsed_line(line, position.clone(), true));
            parsed.variations = Some(side_lines.collect());
            (parsed.comments, parsed.nags) = (node.comments, node.nags);
            parsed.comments_before = std::mem::take(&mut comments_before);
        }
        moves.push(parsed);
        position = advance(position, node.played);
    }
    moves
}

impl ParsedGame {
    fn new(game: PgnGame, with_variations: bool) -> Self {
        let clocks = game.clocks_ms();
        let mut moves = parsed_line(game.main_line, game.start.clone(), with_variations);
        moves.iter_mut().zip(clocks).for_each(|(parsed, clock_ms)| parsed.clock_ms = clock_ms);
        Self {
            start_fen: fen::write(&game.start),
            chess960: game.start.castles().mode().is_chess960(),
            moves,
            tags: game.tags,
            warnings: game.warnings,
        }
    }
}

/// The response's JSON, compressed: it can be twenty times as large as the upload.
fn write_games(
    files: &[GameFile],
    options: &ReviewRequest,
    limits: &Limits,
    context: &JobContext,
) -> service::Result<Vec<u8>> {
    let import = Import {
        limits: limits.pgn(),
        on_error: options.on_error.unwrap_or_default(),
        should_stop: &|| context.checkpoint().is_err(),
    };
    let mut packed = zstd::Encoder::new(Vec::new(), 1).map_err(Error::internal)?;
    read_upload(files, import, limits.max_games, |number, game| {
        let game = game.map(|game| ParsedGame::new(game, options.variations == Some(true)));
        let mut json = Vec::from(if number == 1 { "{\"games\":[" } else { "," });
        serde_json::to_writer(&mut json, &Slot::from(game.map_err(Error::from))).map_err(Error::internal)?;
        packed.write_all(&json).map_err(Error::internal)
    })?;
    packed.write_all(b"]}").and_then(|()| packed.finish()).map_err(Error::internal)
}

/// Unpacks as the client reads. Until then the packed text takes the upload's quota.
fn unpacking(packed: Vec<u8>, reservation: UploadReservation) -> io::Result<Body> {
    let mut json = zstd::Decoder::with_buffer(io::Cursor::new(packed))?;
    let chunks = std::iter::from_fn(move || {
        let (mut chunk, _held) = (Vec::new(), &reservation);
        let read = json.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk);
        read.map(|length| (length > 0).then_some(chunk)).transpose()
    });
    Ok(Body::from_stream(stream::iter(chunks)))
}

/// Read games
///
/// Takes a JSON request, a multipart form, or a file's own bytes: PGN, or the JSON that chess.com or Lichess exports.
/// A file may be a zip, gzip, zstd or bzip2 archive.
#[utoipa::path(post, path = "/v1/games/parse", tag = "Games", params(ParseRequest),
    request_body(content((ParseRequest = "application/json"), (ParseRequest = "multipart/form-data"), (String = "application/x-chess-pgn"))),
    responses((status = 200, description = "A slot for each game, in order", body = ParsedGames)))]
pub async fn parse_games(KeyScope(caller): KeyScope, app: State, upload: Upload) -> Result<Response> {
    let (Upload { files, options, reservation }, limits) = (upload, app.service.limits.clone());
    let write = move |context: &JobContext| {
        unpacking(write_games(&files, &options, &limits, context)?, reservation).map_err(Error::internal)
    };
    Ok(([(header::CONTENT_TYPE, "application/json")], app.service.pool.run(&caller.tenant, write).await?)
        .into_response())
}
