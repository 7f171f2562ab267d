use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};

use super::{GamesQuery, PGN, Path, RepertoirePath};
use crate::{
    api::{access::PlayerScope, extract::Query, language::LanguageQuery, problem::Result},
    chess::Side,
    coach::Language,
    service::Players,
    service::players::{Player, PlayerExport},
};

fn attachment(content_type: &str, file_name: &str, body: Body) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    ([(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)], body)
        .into_response()
}

/// A player's games as annotated PGN
///
/// Oldest first. If the player is erased meanwhile, the download breaks off.
#[utoipa::path(get, path = "/v1/players/{id}/games/pgn", tag = "Players", params(("id" = String, Path), GamesQuery, LanguageQuery),
    responses((status = 200, description = "UTF-8 PGN", content_type = "application/x-chess-pgn", body = String)))]
pub async fn player_games_pgn(
    _: PlayerScope,
    players: Players,
    player: Player,
    language: Language,
    Query(query): Query<GamesQuery>,
) -> Result<Response> {
    Ok(attachment(PGN, "games.pgn", Body::from_stream(players.history_pgn(player, query.games()?, language))))
}

/// A repertoire as PGN
///
/// Every chapter that was uploaded, with its comments.
#[utoipa::path(get, path = "/v1/players/{id}/repertoires/{side}/pgn", tag = "Players",
    params(("id" = String, Path), ("side" = inline(Side), Path)),
    responses((status = 200, description = "UTF-8 PGN", content_type = "application/x-chess-pgn", body = String)))]
pub async fn repertoire_pgn(
    _: PlayerScope,
    players: Players,
    player: Player,
    Path(path): Path<RepertoirePath>,
) -> Result<Response> {
    let pgn = players.download_repertoire(player, path.side).await?;
    Ok(attachment(PGN, &format!("repertoire-{}.pgn", path.side.as_ref().to_owned()), Body::from_stream(pgn)))
}

/// Export a player
///
/// Everything that is stored about them, as one JSON file. If they are erased meanwhile, the download breaks off.
#[utoipa::path(get, path = "/v1/players/{id}/export", tag = "Players", params(("id" = String, Path), LanguageQuery),
    responses((status = 200, description = "The player's data", body = PlayerExport)))]
pub async fn export_player(
    _: PlayerScope,
    players: Players,
    player: Player,
    language: Language,
) -> Result<Response> {
    let json = players.export_player(player, language).await?;
    Ok(attachment("application/json", "player.json", Body::from_stream(json)))
}
