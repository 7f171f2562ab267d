//! Finding the moves of a repertoire that are mistakes: a quick look at each, and a deep one at the suspects.

use serde::{Deserialize, Serialize};
use shakmaty::Position;
use utoipa::ToSchema;

use super::{
    repertoire::OwnMove,
    trial::{Trial, shown},
};
use crate::{
    chess::{Game, Line, MoveText, Warning, fen},
    coach::{Analyst, arithmetic::THRESHOLDS, reason::Reason, round_to},
};

/// Nodes that the quick looks at one repertoire share, and the bounds for one look.
const QUICK_NODES: u64 = 4_000_000;
const QUICK_NODES_EACH: (u64, u64) = (1_500, 20_000);
pub const DEEP_NODES: u64 = 150_000;
/// The suspects that get a deep look.
pub const MAX_SUSPECTS: usize = 50;
/// Points of win percent.
const SUSPICIOUS_LOSS: f64 = 7.0;

/// A move of the player's that the repertoire should not ask for.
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

fn try_move<'a>(game: &'a Game, own: &OwnMove, analyst: &mut Analyst) -> Trial<'a> {
    Trial::new(game, own.played, analyst.best(game, 1.0), 1.0, analyst)
}

/// The loss, where it is enough to look again.
pub fn suspicion(own: &OwnMove, analyst: &mut Analyst) -> Option<f64> {
    Some(try_move(&Game::new(own.position.clone()), own, analyst).loss())
        .filter(|&loss| loss >= SUSPICIOUS_LOSS)
}

pub fn confirm(own: &OwnMove, analyst: &mut Analyst) -> Option<RepertoireMistake> {
    let game = Game::new(own.position.clone());
    let trial = try_move(&game, own, analyst);
    (trial.loss() >= THRESHOLDS[1]).then(|| RepertoireMistake {
        chapter: own.chapter,
        fen: fen::write(&own.position),
        move_number: own.position.fullmoves().get(),
        played: MoveText::new(&own.position, own.played),
        loss: round_to(trial.loss(), 1),
        best: shown(&game, &trial.best),
        refutation: trial.refutation(),
        reason: trial.reason(analyst),
    })
}
