//! What one side's pieces can do, as they stand. Pins are ignored, so it holds for the side not to move too.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::{Bitboard, Board, Chess, Color, File, Position, Rank, Role, Square};
use utoipa::ToSchema;

use super::{Game, attacks, exchange};

/// Values are in pawns: 1, 3, 3, 5, 9.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Activity {
    pub material: i32,
    /// For each square that it can move to, the number of its pieces that can. Castling and en passant are left out.
    pub mobility_map: BTreeMap<String, usize>,
    /// The sum of the map.
    pub mobility: usize,
    /// The value of its own pieces that it defends.
    pub defends: i32,
    /// The value of the opponent's pieces that it attacks.
    pub attacks: i32,
    /// The value of the opponent's pieces that it would attack but for one piece in between.
    pub presses: i32,
    /// From the game's moves; where they do not reach back far enough, from how the king and rooks stand.
    pub castled: bool,
    pub in_check: bool,
}

impl Activity {
    pub fn of(game: &Game, color: Color) -> Self {
        let (position, board) = (game.position(), game.position().board());
        let Tally { material, mobility, defends, attacks, presses } = Tally::of(board, color);
        let mut mobility_map = BTreeMap::new();
        for to in destinations(board, color).flatten() {
            *mobility_map.entry(to.to_string()).or_insert(0) += 1;
        }
        let own_moves = game.moves().iter().skip(usize::from(game.start().turn() != color)).step_by(2);
        Self {
            material,
            mobility_map,
            mobility,
            defends,
            attacks,
            presses,
            castled: looks_castled(game.start(), color) || own_moves.into_iter().any(|m| m.is_castle()),
            in_check: position.turn() == color && position.is_check(),
        }
    }
}

/// The sums of [`Activity`], which need only the board.
pub struct Tally {
    pub material: i32,
    pub mobility: usize,
    pub defends: i32,
    pub attacks: i32,
    pub presses: i32,
}

impl Tally {
    pub fn of(board: &Board, color: Color) -> Self {
        let (attacked, mut pressed) = (attacks::attacked_by(board, color), Bitboard::EMPTY);
        for role in [Role::Bishop, Role::Rook, Role::Queen] {
            for from in board.by_piece(role.of(color)) {
                let direct = attacks::reach(role, from, board.occupied());
                pressed |= attacks::reach(role, from, board.occupied() & !direct) & !direct;
            }
        }
        let value = |squares: Bitboard| {
            let of_role = |role| exchange::value(role) / 100 * (squares & board.by_role(role)).count() as i32;
            Role::ALL.into_iter().map(of_role).sum()
        };
        Self {
            material: value(board.by_color(color)),
            mobility: destinations(board, color).map(Bitboard::count).sum(),
            defends: value(attacked & board.by_color(color)),
            attacks: value(attacked & board.by_color(!color)),
            presses: value(pressed & board.by_color(!color)),
        }
    }
}

/// The squares that each of `color`'s pieces can move to.
fn destinations(board: &Board, color: Color) -> impl Iterator<Item = Bitboard> {
    let enemy_attacks = attacks::attacked_by(board, !color);
    board.by_color(color).into_iter().map(move |from| {
        let direct = board.attacks_from(from);
        let targets = match board.role_at(from) {
            Some(Role::Pawn) => pawn_pushes(board, color, from) | (direct & board.by_color(!color)),
            Some(Role::King) => direct & !enemy_attacks,
            _ => direct,
        };
        targets & !board.by_color(color) & !board.kings()
    })
}

fn pawn_pushes(board: &Board, color: Color, from: Square) -> Bitboard {
    let step = |squares: Bitboard| squares.shift(color.fold_wb(8, -8)) & !board.occupied();
    let single = step(from.into());
    single | step(single & color.relative_rank(Rank::Third))
}

/// Whether the king stands where castling puts it, or further out, with no rights left and no rook shut in.
pub fn looks_castled(position: &Chess, color: Color) -> bool {
    let board = position.board();
    let home = Bitboard::from_rank(color.backrank());
    let Some(king) = (board.by_piece(color.king()) & home).first() else { return false };
    let rooks = board.by_piece(color.rook()) & home;
    let is_tucked_away = match king.file() {
        File::G | File::H => rooks.last().is_none_or(|rook| rook < king),
        File::A | File::B | File::C => rooks.first().is_none_or(|rook| rook > king),
        _ => false,
    };
    is_tucked_away && !position.castles().has_color(color)
}
