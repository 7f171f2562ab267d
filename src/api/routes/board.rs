use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use shakmaty::{Color, Square};
use utoipa::{IntoParams, ToSchema};

use crate::{
    api::{
        access::PublicScope,
        extract::Query,
        problem::{Problem, Result},
    },
    chess::{Side, diagram::Diagram, excerpt, fen},
    service::{Code, Error, bounded},
};

const MAX_ARROWS: u64 = 32;

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Svg,
    Text,
    Emoji,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct BoardQuery {
    /// The piece placement is enough, and it need not be a legal position.
    fen: String,
    /// `svg` by default.
    #[param(inline)]
    format: Option<Format>,
    /// The side at the bottom; `white` by default.
    #[param(inline)]
    orientation: Option<Side>,
    /// In UCI, such as `e2e4`.
    last_move: Option<String>,
    /// Up to 32, separated by commas, such as `g1f3,d2d4`. Only the SVG shows them.
    arrows: Option<String>,
}

fn squares(field: &str, text: &str) -> Result<(Square, Square)> {
    let square = |range: std::ops::Range<usize>| text.get(range)?.parse::<Square>().ok();
    let read =
        square(0..2).zip(square(2..4)).filter(|_| matches!(text.get(4..), Some("" | "q" | "r" | "b" | "n")));
    read.ok_or_else(|| {
        Problem::new(
            Code::InvalidValue,
            format!("{field} takes two squares, such as e2e4, got {}", excerpt(text)),
        )
    })
}

/// A picture of a position
///
/// For a page, an e-mail or a chat message. It needs no key.
#[utoipa::path(get, path = "/v1/board", tag = "Positions", params(BoardQuery),
    responses((status = 200, description = "The board", content((String = "image/svg+xml"), (String = "text/plain")))))]
pub async fn draw_board(_: PublicScope, Query(query): Query<BoardQuery>) -> Result<Response> {
    let arrows: Vec<&str> = query
        .arrows
        .iter()
        .flat_map(|list| list.split([',', ' ']))
        .filter(|arrow| !arrow.is_empty())
        .collect();
    bounded("the number of arrows", Some(arrows.len() as u64), 0, MAX_ARROWS)?;
    let diagram = Diagram {
        board: fen::parse_placement(&query.fen).map_err(Error::from)?,
        bottom: Color::from_white(query.orientation != Some(Side::Black)),
        last_move: query
            .last_move
            .as_deref()
            .filter(|text| !text.is_empty())
            .map(|text| squares("last_move", text))
            .transpose()?,
        arrows: arrows.into_iter().map(|text| squares("arrows", text)).collect::<Result<_>>()?,
    };
    let (content_type, body) = match query.format.unwrap_or_default() {
        Format::Svg => ("image/svg+xml", diagram.svg()),
        Format::Text => ("text/plain; charset=utf-8", diagram.text()),
        Format::Emoji => ("text/plain; charset=utf-8", diagram.emoji()),
    };
    Ok(([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "public, max-age=86400")], body)
        .into_response())
}
