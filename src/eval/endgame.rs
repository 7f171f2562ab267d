//! What is known about bare endgames, laid over any evaluator's score.

use shakmaty::{Bitboard, Board, Chess, Color, File, Position, Rank, Square};

use super::king_and_pawn;
use crate::chess::exchange::material;

/// More than a network gives for material, so that a search heads for an ending that it knows how to win.
const KNOWN_WIN: i32 = 3_000;
/// The most that a side gets when its pieces cannot normally win.
const DRAWISH_CAP: i32 = 40;

/// Corrects `score`, which is for the side to move.
#[inline]
pub fn adjust(position: &Chess, score: i32) -> i32 {
    let board = position.board();
    let turn = position.turn();
    let strong = if score > 0 { turn } else { !turn };
    if board.pawns().intersects(board.white()) && board.pawns().intersects(board.black()) {
        // A pawn on the file beside the rook's can be made to run into a capture, which ends the fortress.
        let holds = board.rooks_and_queens().is_empty()
            && is_rook_pawn_fortress(board, strong)
            && board.pawns().is_disjoint(Bitboard::from_file(File::B) | Bitboard::from_file(File::G));
        return if holds { 0 } else { score };
    }
    for (strong, sign) in [(turn, 1), (!turn, -1)] {
        if !board.by_color(!strong).more_than_one()
            && let Some(known) = against_bare_king(board, strong, turn, sign * score)
        {
            return sign * known;
        }
    }
    let (ours, theirs) = (material(board, strong), material(board, !strong));
    let their_pieces = theirs - 100 * board.by_piece((!strong).pawn()).count() as i32;
    if board.by_piece(strong.pawn()).any() {
        return if is_rook_pawn_fortress(board, strong) { 0 } else { score };
    }
    if ours <= 300 {
        return 0;
    }
    let is_hard_to_win =
        (ours - their_pieces < 400 && ours <= 800 && !is_two_bishops_against_knight(board, strong))
            || (ours == 600 && board.by_piece(strong.knight()).count() == 2)
            || is_queen_held_by_pawn(board, strong);
    if is_hard_to_win { (score / 8).clamp(-DRAWISH_CAP, DRAWISH_CAP) } else { score }
}

/// A rook's or a bishop's pawn one step from queening, beside its king, with the queen's king too far to help.
fn is_queen_held_by_pawn(board: &Board, strong: Color) -> bool {
    let holds = |pawn: Square| {
        let is_near = |color, reach| board.king_of(color).is_some_and(|king| king.distance(pawn) <= reach);
        pawn.rank() == strong.relative_rank(Rank::Second)
            && matches!(pawn.file(), File::A | File::C | File::F | File::H)
            // Checks drive the defender to and fro, as far as two squares from his pawn.
            && is_near(!strong, 2)
            && !is_near(strong, 3)
    };
    board.occupied().count() == 4 && board.queens().any() && board.pawns().single_square().is_some_and(holds)
}

fn is_two_bishops_against_knight(board: &Board, strong: Color) -> bool {
    has_both_bishops(board, strong) && board.by_piece((!strong).knight()).any()
}

fn has_both_bishops(board: &Board, color: Color) -> bool {
    let bishops = board.by_piece(color.bishop());
    (bishops & Bitboard::DARK_SQUARES).any() && (bishops & Bitboard::LIGHT_SQUARES).any()
}

/// The score for `strong`, where a rule knows better than the evaluator's `score`.
fn against_bare_king(board: &Board, strong: Color, turn: Color, score: i32) -> Option<i32> {
    let (king, lone) = (board.king_of(strong)?, board.king_of(!strong)?);
    let can_force_mate = board.rooks_and_queens().any()
        || has_both_bishops(board, strong)
        || (board.knights().any() && board.bishops().any())
        || board.knights().count() > 2;
    if can_force_mate {
        let closeness = 14 - taxicab(king, lone);
        return Some(KNOWN_WIN + material(board, strong) / 2 + 12 * closeness + cornering(board, lone));
    }
    if board.pawns().is_empty() || is_rook_pawn_fortress(board, strong) {
        return Some(0);
    }
    let pawn = board.pawns().single_square().filter(|_| board.occupied().count() == 3)?;
    let relative = |square: Square| strong.fold_wb(square, square.flip_vertical());
    let wins = king_and_pawn::wins(relative(king), relative(pawn), relative(lone), turn == strong);
    Some(if wins { score.max(600) + 20 * relative(pawn).rank() as i32 } else { 0 })
}

/// Grows as the lone king nears a corner in which it can be mated.
fn cornering(board: &Board, lone: Square) -> i32 {
    let one_bishop = board.bishops().single_square().filter(|_| board.rooks_and_queens().is_empty());
    let nearest =
        |squares: [Square; 2]| squares.into_iter().map(|square| taxicab(lone, square)).min().unwrap_or(0);
    match one_bishop {
        Some(bishop) if bishop.is_dark() => 60 * (7 - nearest([Square::A1, Square::H8])),
        Some(_) => 60 * (7 - nearest([Square::A8, Square::H1])),
        None => 30 * (6 - nearest([Square::A1, Square::H8]).min(nearest([Square::A8, Square::H1]))),
    }
}

/// Pawns on one rook's file, with the defending king beside their queening square and nothing to drive him out:
/// no piece, a bishop of the other colour, or a knight that must guard a pawn on the seventh rank.
fn is_rook_pawn_fortress(board: &Board, strong: Color) -> bool {
    let (pawns, pieces) =
        (board.by_piece(strong.pawn()), board.by_color(strong) & !board.pawns() & !board.kings());
    [File::A, File::H].into_iter().any(|file| {
        let corner = Square::from_coords(file, (!strong).backrank());
        let other_colour = if corner.is_dark() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES };
        let is_tied_knight = pieces.single_square().is_some_and(|square| board.knights().contains(square))
            && pawns.is_subset(Bitboard::from_rank(strong.relative_rank(Rank::Seventh)))
            && !board.by_color(!strong).more_than_one();
        pawns.is_subset(Bitboard::from_file(file))
            && (pieces.is_subset(board.bishops() & other_colour) || is_tied_knight)
            && board.king_of(!strong).is_some_and(|king| king.distance(corner) <= 1)
    })
}

fn taxicab(a: Square, b: Square) -> i32 {
    (a.file().distance(b.file()) + a.rank().distance(b.rank())) as i32
}
