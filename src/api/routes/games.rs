use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use shakmaty::Position;
use utoipa::ToSchema;

use crate::{
    api::{
        State,
        problem::{Result, Slot},
        upload::Upload,
    },
    chess::{MoveText, Warning, fen, pgn::PgnGame},
    service::{Error, blocking, reviews::read_games},
};

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which `Upload` reads")]
pub struct ParseRequest {
    pgn: String,
}

#[derive(Serialize, ToSchema)]
pub struct ParsedGame {
    tags: IndexMap<String, String>,
    start_fen: String,
    chess960: bool,
    /// The main line.
    moves: Vec<MoveText>,
    warnings: Vec<Warning>,
}

#[derive(Serialize, ToSchema)]
pub struct ParsedGames {
    // Kept as JSON text, which is a third of the size.
    #[schema(value_type = Vec<Slot<ParsedGame>>)]
    games: Vec<Slot<Box<RawValue>>>,
}

impl From<PgnGame> for ParsedGame {
    fn from(game: PgnGame) -> Self {
        let moves = MoveText::along(&game.start, game.moves());
        Self {
            start_fen: fen::write(&game.start),
            chess960: game.start.castles().mode().is_chess960(),
            moves,
            tags: game.tags,
            warnings: game.warnings,
        }
    }
}

/// Read PGN
///
/// Takes JSON, a multipart form, or the file's own bytes under any other content type.
#[utoipa::path(post, path = "/v1/games/parse", tag = "Games",
    request_body(content((ParseRequest = "application/json"), (ParseRequest = "multipart/form-data"), (String = "application/x-chess-pgn"))),
    responses((status = 200, description = "A slot for each game, in order", body = ParsedGames)))]
pub async fn parse_games(app: State, upload: Upload) -> Result<Response> {
    let limits = app.service.limits.clone();
    let json = blocking(move || {
        let Upload { pgn, room: _room, .. } = upload;
        let games =
            read_games(&pgn, &limits, |game| to_raw_value(&ParsedGame::from(game)).map_err(Error::internal))?;
        serde_json::to_vec(&ParsedGames {
            games: games.into_iter().map(|game| game.flatten().into()).collect(),
        })
        .map_err(Error::internal)
    });
    Ok(([(header::CONTENT_TYPE, "application/json")], json.await?).into_response())
}
