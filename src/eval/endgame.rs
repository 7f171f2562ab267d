//! What is known about bare endgames, laid over any evaluator's score.

use shakmaty::{Bitboard, Board, Chess, Color, File, Position, Square};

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
    if (board.pawns() & board.white()).any() && (board.pawns() & board.black()).any() {
        return score;
    }
    let turn = position.turn();
    for (strong, sign) in [(turn, 1), (!turn, -1)] {
        if !board.by_color(!strong).more_than_one()
            && let Some(known) = against_bare_king(board, strong, turn, sign * score)
        {
            return sign * known;
        }
    }
    let strong = if score > 0 { turn } else { !turn };
    let (ours, theirs) = (material(board, strong), material(board, !strong));
    let their_pieces = theirs - 100 * board.by_piece((!strong).pawn()).count() as i32;
    if board.by_piece(strong.pawn()).any() {
        score
    } else if ours <= 300 {
        0
    } else if ours - their_pieces < 400 && ours <= 800 && !is_two_bishops_against_knight(board, strong) {
        (score / 8).clamp(-DRAWISH_CAP, DRAWISH_CAP)
    } else {
        score
    }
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
    if board.pawns().is_empty() || is_rook_pawn_fortress(board, strong, lone) {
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

/// Pawns on one rook's file, no piece that controls their queening square, and the lone king beside it.
fn is_rook_pawn_fortress(board: &Board, strong: Color, lone: Square) -> bool {
    [File::A, File::H].into_iter().any(|file| {
        let corner = Square::from_coords(file, (!strong).backrank());
        let its_colour = if corner.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
        board.pawns().is_subset(Bitboard::from_file(file))
            && (board.knights() | (board.bishops() & its_colour)).is_empty()
            && lone.distance(corner) <= 1
    })
}

fn taxicab(a: Square, b: Square) -> i32 {
    (a.file().distance(b.file()) + a.rank().distance(b.rank())) as i32
}
