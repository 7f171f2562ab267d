//! The tree of what a player really plays.

use serde::Serialize;
use shakmaty::{Chess, Position};
use utoipa::ToSchema;

use super::{GameSelection, Player, Players};
use crate::{
    chess::{Game, MoveText, Warning, fen, notation, openings},
    coach::{players::exercise::position_key, round_to},
    service::{JobContext, Result},
    store::players::TreeRow,
};

#[derive(Serialize, ToSchema)]
pub struct OpeningMove {
    #[serde(flatten)]
    pub text: MoveText,
    /// After the move.
    pub fen: String,
    /// The name of that position, where it has one.
    #[schema(required)]
    pub opening: Option<String>,
    /// Games without a result count only here.
    pub games: i64,
    /// For the player, whoever made the move.
    pub wins: i64,
    pub draws: i64,
    pub losses: i64,
    /// The player's mean over those games.
    #[schema(required)]
    pub accuracy: Option<f64>,
}

#[derive(Serialize, ToSchema)]
pub struct OpeningTree {
    pub fen: String,
    /// Commonest first.
    pub moves: Vec<OpeningMove>,
    pub warnings: Vec<Warning>,
}

impl OpeningMove {
    fn new(position: &Chess, row: TreeRow) -> Option<Self> {
        let m = notation::parse_move(position, &row.uci).ok()?;
        let after = Game::new(position.clone().play(m).ok()?);
        Some(Self {
            text: MoveText::new(position, m),
            fen: fen::write(after.position()),
            opening: openings::named_positions(&after).pop().map(|opening| opening.name),
            games: row.games,
            wins: row.wins,
            draws: row.draws,
            losses: row.losses,
            accuracy: row.accuracy.map(|accuracy| round_to(accuracy, 1)),
        })
    }
}

impl Players {
    pub async fn opening_tree(
        &self,
        player: &Player,
        games: GameSelection,
        at: Option<&str>,
    ) -> Result<OpeningTree> {
        let parsed = at.map(|text| fen::parse(text, None)).transpose()?;
        let (position, warnings) =
            parsed.map(|parsed| (parsed.position, parsed.warnings)).unwrap_or_default();
        let rows = self.store.opening_tree(player.key, &games.filter(), position_key(&position)).await?;
        // On the pool, because the first name to be looked up builds the index of openings.
        let describe = move |_: &JobContext| {
            let moves = rows.into_iter().filter_map(|row| OpeningMove::new(&position, row)).collect();
            Ok(OpeningTree { fen: fen::write(&position), moves, warnings })
        };
        self.pool.run(player, describe).await
    }
}
