//! Finding the moves of a repertoire that are mistakes: a quick look at each, and a deep one at the suspects.

use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};
use utoipa::ToSchema;

use super::{
    repertoire::OwnMove,
    searched_move::{SearchedMove, shown},
};
use crate::{
    chess::{Game, Line, MoveText, Warning, fen, notation},
    coach::{Analyst, arithmetic::THRESHOLDS, reason::Reason, round_to},
};

/// Nodes that the quick looks at one repertoire share, and the bounds for one look.
const QUICK_NODES: u64 = 4_000_000;
const QUICK_NODES_EACH: (u64, u64) = (1_500, 20_000);
pub const DEEP_NODES: u64 = 150_000;
/// Points of win percent.
const SUSPICIOUS_LOSS: f64 = 7.0;

/// A move of the player's that the check found to lose. No drill asks for it.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct RepertoireMistake {
    /// The game's place in the file, counted from 1.
    pub chapter: usize,
    /// Before the move.
    pub fen: String,
    pub move_number: u32,
    #[serde(rename = "move")]
    pub played: MoveText,
    /// In points of win percent.
    pub loss: f64,
    pub best: Line,
    #[schema(required)]
    pub refutation: Option<Line>,
    #[schema(required)]
    pub reason: Option<Reason>,
}

impl RepertoireMistake {
    pub fn warning(&self) -> Warning {
        let Self { chapter, fen, move_number, played, best, .. } = self;
        let reason = self.reason.as_ref().map_or(String::new(), |reason| format!(" {}", reason.text));
        let (san, best) = (&played.san, best.san.first().map_or("", String::as_str));
        Warning::new(
            "repertoire_mistake",
            format!(
                "game {chapter}, move {move_number}: {san} is a mistake, and {best} is better (the position is {fen}).{reason}"
            ),
        )
    }
}

pub fn quick_nodes(moves: usize) -> u64 {
    (QUICK_NODES / moves.max(1) as u64).clamp(QUICK_NODES_EACH.0, QUICK_NODES_EACH.1)
}

fn replay(own: &OwnMove) -> Option<(Game, Move)> {
    let position = fen::parse(&own.fen, Some(own.chess960)).ok()?.position;
    let played = notation::parse_move(&position, &own.uci).ok()?;
    Some((Game::new(position), played))
}

fn try_move<'a>(game: &'a Game, played: Move, analyst: &mut Analyst) -> SearchedMove<'a> {
    SearchedMove::new(game, played, analyst.best(game, 1.0), 1.0, analyst)
}

/// Whether the move loses enough to look again.
pub fn is_suspect(own: &OwnMove, analyst: &mut Analyst) -> bool {
    replay(own).is_some_and(|(game, played)| try_move(&game, played, analyst).loss() >= SUSPICIOUS_LOSS)
}

pub fn confirm(own: &OwnMove, analyst: &mut Analyst) -> Option<RepertoireMistake> {
    let (game, played) = replay(own)?;
    let searched = try_move(&game, played, analyst);
    (searched.loss() >= THRESHOLDS[1]).then(|| RepertoireMistake {
        chapter: own.chapter,
        fen: own.fen.clone(),
        move_number: game.position().fullmoves().get(),
        played: MoveText::new(game.position(), played),
        loss: round_to(searched.loss(), 1),
        best: shown(&game, &searched.best),
        refutation: searched.refutation(),
        reason: searched.reason(analyst),
    })
}
