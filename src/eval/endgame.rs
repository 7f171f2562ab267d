//! What is known about bare endgames, laid over any evaluator's score.

use shakmaty::{Bitboard, Board, Chess, Color, File, Position, Rank, Role, Square};

use super::king_and_pawn;
use crate::chess::exchange::{material, value};

/// More than a network gives for material, so that a search heads for an ending that it knows how to win.
const KNOWN_WIN: i32 = 3_000;
/// What a rook against a bare king is reported as. It is also what a mate counts as in a game's accuracy.
pub const WON: i32 = 1_000;
/// Networks seldom give as much as this, and a known win gives more until the fifty-move draw is near.
pub const MORE_THAN_EVALUATED: i32 = 2_000;
/// The most that a side gets when its pieces cannot normally win.
const DRAWISH_CAP: i32 = 40;

/// Corrects `score`, which is for the side to move.
#[inline]
pub fn adjust(position: &Chess, score: i32) -> i32 {
    let board = position.board();
    let turn = position.turn();
    let strong = if score > 0 { turn } else { !turn };
    if board.pawns().intersects(board.white()) && board.pawns().intersects(board.black()) {
        // A pawn on the file beside the rook's can be made to run into a capture, which ends that fortress.
        let holds = board.rooks_and_queens().is_empty()
            && if board.pawns().is_disjoint(Bitboard::from_file(File::B) | Bitboard::from_file(File::G)) {
                is_rook_pawn_fortress(board, strong)
            } else {
                is_knight_pawn_fortress(board, strong)
            };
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
    if ours <= 300 || has_only_like_bishops(board, strong) {
        return 0;
    }
    let is_hard_to_win =
        (ours - their_pieces < 400 && ours <= 800 && !is_two_bishops_against_knight(board, strong))
            || (ours == 600 && board.by_piece(strong.knight()).count() == 2)
            || is_queen_held_by_pawn(board, strong);
    if is_hard_to_win { (score / 8).clamp(-DRAWISH_CAP, DRAWISH_CAP) } else { score }
}

/// The side that can force mate against a bare king, and its lead as people are shown it.
pub fn known_win(board: &Board) -> Option<(Color, i32)> {
    let strong = Color::ALL.into_iter().find(|&color| !board.by_color(!color).more_than_one())?;
    can_force_mate(board, strong).then(|| (strong, WON + (material(board, strong) - value(Role::Rook)) / 2))
}

/// Against a bare king.
fn can_force_mate(board: &Board, strong: Color) -> bool {
    board.rooks_and_queens().any()
        || has_both_bishops(board, strong)
        || (board.knights().any() && board.bishops().any())
        || board.knights().count() > 2
}

/// Bishops on one colour cannot force mate, however many there are.
fn has_only_like_bishops(board: &Board, color: Color) -> bool {
    (board.by_color(color) & !board.kings()).is_subset(board.bishops()) && !has_both_bishops(board, color)
}

/// A bishop and a knight's pawn on the sixth rank, against a king in the corner behind an unmoved pawn. The king
/// steps between two squares, and taking one away is stalemate.
fn is_knight_pawn_fortress(board: &Board, strong: Color) -> bool {
    let holds = |(file, edge): (File, File)| {
        let square = |file, rank| Square::from_coords(file, strong.relative_rank(rank));
        let corner = Bitboard::from(square(file, Rank::Eighth)).with(square(edge, Rank::Eighth));
        board.by_piece(strong.pawn()) == square(file, Rank::Sixth).into()
            && board.by_piece((!strong).pawn()) == square(file, Rank::Seventh).into()
            && board.by_piece((!strong).king()).is_subset(corner)
    };
    board.by_color(!strong).count() == 2
        && (board.by_color(strong) & !board.kings() & !board.pawns()).is_subset(board.bishops())
        && !has_both_bishops(board, strong)
        && [(File::B, File::A), (File::G, File::H)].into_iter().any(holds)
}

/// A bishop shut in behind its own knight's pawn, as on h7 and g6, with the bare king in that corner.
fn is_shut_in_bishop_fortress(board: &Board, strong: Color, lone: Square) -> bool {
    let holds = |(file, edge): (File, File)| {
        let square = |file, rank| Square::from_coords(file, strong.relative_rank(rank));
        board.pawns() == square(file, Rank::Sixth).into()
            && board.bishops() == square(edge, Rank::Seventh).into()
            && [square(edge, Rank::Eighth), square(file, Rank::Seventh)].contains(&lone)
    };
    board.occupied().count() == 4 && [(File::B, File::A), (File::G, File::H)].into_iter().any(holds)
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
    if can_force_mate(board, strong) {
        let closeness = 14 - taxicab(king, lone);
        return Some(KNOWN_WIN + material(board, strong) / 2 + 12 * closeness + cornering(board, lone));
    }
    if board.pawns().is_empty()
        || is_rook_pawn_fortress(board, strong)
        || is_shut_in_bishop_fortress(board, strong, lone)
    {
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
