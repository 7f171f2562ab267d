//! ThreatFeatures: what a player sees without a search, and a network is slow to work out from where the pieces stand.
//!
//! A threat feature is a kind of fact and a square, and switches on one row of a narrow table. Each side's view gets the threat features
//! about what the other side is doing to it. They are found afresh for each position.
//!
//! The kinds and their order are a part of the format of the weights.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, ByColor, ByRole, Color, Role, Square, attacks};

use super::View;
use crate::chess::attacks::{pawn_attacks, reach};

/// For knights, bishops, rooks and queens: the numbers of safe moves at which a new grade of mobility starts.
const MOBILITY_STEPS: [[u8; 5]; 4] = [[1, 2, 3, 4, 6], [1, 2, 3, 5, 7], [1, 2, 4, 6, 9], [1, 3, 5, 8, 12]];
const MOBILITY_KINDS: usize = 4 * 6;
/// By the piece attacked, his cheapest attacker, and how well he is guarded.
const THREAT_KINDS: usize = 5 * 6 * 3;
const SQUARE_SET_KINDS: usize = 32;
const KINDS: usize = MOBILITY_KINDS + THREAT_KINDS + SQUARE_SET_KINDS;
pub const THREAT_ROWS: usize = 64 * KINDS;
/// How many of a view's neurons the threat features feed.
pub const THREAT_WIDTH: usize = 128;

/// What one side attacks.
struct SideAttacks {
    occupied: Bitboard,
    king: Square,
    attacks: ByRole<Bitboard>,
    once: Bitboard,
    twice: Bitboard,
    pieces: ArrayVec<(Role, Square, Bitboard), 15>,
}

impl SideAttacks {
    #[inline(always)]
    fn new(board: &Board, color: Color) -> Self {
        let king = board.king_of(color).unwrap_or(Square::A1);
        let attacks = ByRole {
            pawn: pawn_attacks(board, color),
            king: attacks::king_attacks(king),
            ..ByRole::default()
        };
        let (once, twice) = (attacks.pawn | attacks.king, attacks.pawn & attacks.king);
        Self { occupied: board.by_color(color), king, attacks, once, twice, pieces: ArrayVec::new() }
    }

    #[inline(always)]
    fn enlist_pieces(&mut self, board: &Board) {
        self.enlist(board, Role::Knight);
        self.enlist(board, Role::Bishop);
        self.enlist(board, Role::Rook);
        self.enlist(board, Role::Queen);
    }

    #[inline(always)]
    fn enlist(&mut self, board: &Board, role: Role) {
        for square in self.occupied & board.by_role(role) {
            let attacked = reach(role, square, board.occupied());
            self.attacks[role] |= attacked;
            self.twice |= self.once & attacked;
            self.once |= attacked;
            _ = self.pieces.try_push((role, square, attacked));
        }
    }
}

/// A board with what both sides attack. It is much faster where the processor counts bits, so all of it is inlined
/// into callers that are compiled for that.
pub struct ThreatFeatures<'a> {
    board: &'a Board,
    armies: ByColor<SideAttacks>,
}

impl<'a> ThreatFeatures<'a> {
    #[inline(always)]
    pub fn of(board: &'a Board) -> Self {
        let armies = ByColor {
            white: SideAttacks::new(board, Color::White),
            black: SideAttacks::new(board, Color::Black),
        };
        let mut threat_features = Self { board, armies };
        threat_features.armies.white.enlist_pieces(board);
        threat_features.armies.black.enlist_pieces(board);
        threat_features
    }

    /// Calls `found` with each row for `color`'s view. About ten are usual.
    #[inline(always)]
    pub fn for_each_row(&self, color: Color, view: View, found: impl FnMut(usize)) {
        let (board, attacker, defender) = (self.board, &self.armies[!color], &self.armies[color]);
        Finder { board, us: !color, attacker, defender, view, found }.find();
    }
}

struct Finder<'a, F> {
    board: &'a Board,
    /// The attacker.
    us: Color,
    attacker: &'a SideAttacks,
    defender: &'a SideAttacks,
    view: View,
    found: F,
}

impl<F: FnMut(usize)> Finder<'_, F> {
    #[inline(always)]
    fn find(mut self) {
        self.mobility();
        self.threats();
        let mut sets = [Bitboard::EMPTY; SQUARE_SET_KINDS];
        sets[..14].copy_from_slice(&self.king_danger());
        sets[14..21].copy_from_slice(&self.tactics());
        sets[21..].copy_from_slice(&self.structure());
        let mut filled = 0_u32;
        for (kind, set) in sets.iter().enumerate() {
            filled |= u32::from(set.any()) << kind;
        }
        // One loop for all the sets, since the processor would misjudge the end of each set's own.
        while filled != 0 {
            let kind = filled.trailing_zeros() as usize;
            let squares = sets[kind].0;
            self.add(MOBILITY_KINDS + THREAT_KINDS + kind, Square::new(squares.trailing_zeros() % 64));
            sets[kind].0 = squares & (squares - 1);
            filled ^= u32::from(sets[kind].is_empty()) << kind;
        }
    }

    #[inline(always)]
    fn add(&mut self, kind: usize, square: Square) {
        (self.found)(kind * 64 + self.view.square(square));
    }

    #[inline(always)]
    fn mobility(&mut self) {
        const GRADES: [[u8; 32]; 4] = grades();
        let (ours, theirs) = (self.attacker, self.defender);
        let for_minors = !ours.occupied & !theirs.attacks.pawn & (!theirs.once | ours.twice);
        let for_rooks = for_minors & !theirs.attacks.knight & !theirs.attacks.bishop;
        let safe = [for_minors, for_minors, for_rooks, for_rooks & !theirs.attacks.rook];
        for &(role, square, attacked) in &ours.pieces {
            let piece = (role as usize - Role::Knight as usize) % 4;
            self.add(6 * piece + usize::from(GRADES[piece][(attacked & safe[piece]).count() % 32]), square);
        }
    }

    #[inline(always)]
    fn threats(&mut self) {
        let (board, ours, theirs) = (self.board, self.attacker, self.defender);
        let outnumbered = ours.twice & !theirs.twice;
        for square in ours.once & theirs.occupied & !board.kings() {
            let has = |squares: Bitboard| usize::from(squares.contains(square));
            let victim = has(board.knights())
                + 2 * has(board.bishops())
                + 3 * has(board.rooks())
                + 4 * has(board.queens());
            let ByRole { pawn, knight, bishop, rook, queen, .. } = ours.attacks;
            let attackers =
                has(pawn) | has(knight) << 1 | has(bishop) << 2 | has(rook) << 3 | has(queen) << 4 | 32;
            let guard = has(theirs.once) + has(theirs.once & !outnumbered);
            self.add(MOBILITY_KINDS + (victim * 6 + attackers.trailing_zeros() as usize) * 3 + guard, square);
        }
    }

    #[inline(always)]
    fn king_danger(&self) -> [Bitboard; 14] {
        let (ours, theirs, king) = (self.attacker, self.defender, self.defender.king);
        let (ring, ByRole { pawn, knight, bishop, rook, queen, .. }) = (theirs.attacks.king, ours.attacks);
        let guarded =
            theirs.attacks.pawn | theirs.attacks.knight | theirs.attacks.bishop | theirs.attacks.rook;
        let diagonal = attacks::bishop_attacks(king, self.board.occupied());
        let straight = attacks::rook_attacks(king, self.board.occupied());
        let checks = [knight & attacks::knight_attacks(king), bishop & diagonal, rook & straight];
        let safe = !theirs.once & !ours.occupied;
        let flights = (ring & !theirs.occupied & !ours.once).count();
        let king_if = |holds: bool| Bitboard(u64::from(holds) << king as u32);
        [
            ring & pawn,
            ring & knight,
            ring & bishop,
            ring & rook,
            ring & queen,
            ring & ours.once & !guarded,
            ring & ours.twice,
            checks[0] & safe,
            checks[1] & safe,
            checks[2] & safe,
            queen & (diagonal | straight) & safe,
            (checks[0] | checks[1] | checks[2]) & !ours.occupied & theirs.once,
            king_if(flights == 0),
            king_if(flights == 1),
        ]
    }

    /// Discovered checks, pins, threats by a pawn's step, and loose pieces.
    #[inline(always)]
    fn tactics(&self) -> [Bitboard; 7] {
        let (board, ours, theirs, king) = (self.board, self.attacker, self.defender, self.defender.king);
        let snipers = (attacks::bishop_attacks(king, Bitboard::EMPTY) & board.bishops_and_queens())
            | (attacks::rook_attacks(king, Bitboard::EMPTY) & board.rooks_and_queens());
        let mut shields = Bitboard::EMPTY;
        for sniper in snipers & ours.occupied {
            let between = attacks::between(king, sniper) & board.occupied();
            shields |= if between.more_than_one() { Bitboard::EMPTY } else { between };
        }
        let steps =
            ahead(ours.occupied & board.pawns(), self.us) & !board.occupied() & (ours.once | !theirs.once);
        let (pieces, loose) = (theirs.occupied & !board.pawns(), theirs.occupied & !ours.once & !theirs.once);
        [
            shields & ours.occupied,
            shields & theirs.occupied & board.pawns(),
            shields & pieces,
            beside(ahead(steps, self.us)) & pieces,
            loose & board.knights(),
            loose & board.bishops(),
            loose & board.rooks(),
        ]
    }

    /// Passed, isolated and doubled pawns, open files, outposts, and bishops of opposite colours.
    #[inline(always)]
    fn structure(&self) -> [Bitboard; 11] {
        let (board, ours, theirs, us) = (self.board, self.attacker, self.defender, self.us);
        let (pawns, their_pawns) = (ours.occupied & board.pawns(), theirs.occupied & board.pawns());
        let (front, their_front) = (onwards(pawns, us), onwards(their_pawns, !us));
        let (files, their_files) = (onwards(front, !us), onwards(their_front, us));
        let within_their_reach = beside(ahead(their_front, !us));
        let passed = pawns & !their_front & !within_their_reach;
        let (stops, rooks, king) =
            (ahead(passed, us), ours.occupied & board.rooks(), Bitboard::from(theirs.king));
        let [light, dark] =
            [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES].map(|half| half & board.bishops());
        let are_opposite =
            [light, dark].contains(&(ours.occupied & board.bishops())) && light.any() && dark.any();
        [
            passed,
            stops & !board.occupied() & !theirs.once,
            stops & theirs.occupied,
            stops & ours.once,
            pawns & !beside(files),
            pawns & ahead(front, us),
            rooks & !files & their_files,
            rooks & !files & !their_files,
            ours.occupied & (board.knights() | board.bishops()) & ours.attacks.pawn & !within_their_reach,
            (king | beside(king)) & !their_files,
            if are_opposite { ours.occupied & board.bishops() } else { Bitboard::EMPTY },
        ]
    }
}

const fn grades() -> [[u8; 32]; 4] {
    let (mut grades, mut index) = ([[0; 32]; 4], 0);
    while index < 4 * 32 {
        let (piece, moves, mut grade) = (index / 32, index % 32, 0);
        while grade < 5 && MOBILITY_STEPS[piece][grade] as usize <= moves {
            grade += 1;
        }
        grades[piece][moves] = grade as u8;
        index += 1;
    }
    grades
}

#[inline(always)]
fn ahead(squares: Bitboard, color: Color) -> Bitboard {
    Bitboard(color.fold_wb(squares.0 << 8, squares.0 >> 8))
}

/// The squares, and all that lie ahead of them.
#[inline(always)]
fn onwards(squares: Bitboard, color: Color) -> Bitboard {
    Bitboard(
        [8, 16, 32].into_iter().fold(squares.0, |all, shift| all | color.fold_wb(all << shift, all >> shift)),
    )
}

#[inline(always)]
fn beside(squares: Bitboard) -> Bitboard {
    Bitboard((squares.0 & !0x0101_0101_0101_0101) >> 1 | (squares.0 & !0x8080_8080_8080_8080) << 1)
}

#[cfg(test)]
mod tests {
    use shakmaty::Position;

    use super::*;
    use crate::{
        chess::{fen, random},
        nets::nnue::Layout,
    };

    fn sorted_threat_features(board: &Board) -> ByColor<Vec<usize>> {
        let views = Layout { width: 128, king_buckets: 1, output_buckets: 1 }.views(board);
        ByColor::new_with(|color| {
            let mut rows = Vec::new();
            ThreatFeatures::of(board).for_each_row(color, views[color], |row| rows.push(row));
            rows.sort_unstable();
            rows
        })
    }

    #[test]
    fn threat_features_follow_the_board_when_it_is_mirrored_or_the_colours_change() {
        for position in random::positions(1, 500) {
            let (mut turned, threat_features) =
                (position.board().clone(), sorted_threat_features(position.board()));
            turned.flip_horizontal();
            assert_eq!(sorted_threat_features(&turned), threat_features);
            assert_eq!(sorted_threat_features(&turned.into_mirrored()), threat_features.into_swapped());
        }
    }

    #[test]
    fn a_pinned_knight_is_seen_by_its_owner() {
        let threat_features =
            sorted_threat_features(fen::position("k2r4/8/8/8/8/8/3N4/3K4 w - -").board()).white;
        let kinds_on = |square| {
            threat_features.iter().filter(move |&row| row % 64 == square as usize).map(|row| row / 64)
        };
        let (knight, rook, guarded, square_sets) = (1, 3, 2, MOBILITY_KINDS + THREAT_KINDS);
        let attacked = MOBILITY_KINDS + (knight * 6 + rook) * 3 + guarded;
        let [by_rook, weak, check, pinned] = [3, 5, 11, 16].map(|kind| square_sets + kind);
        assert_eq!(kinds_on(Square::D2).collect::<Vec<_>>(), [attacked, by_rook, weak, check, pinned]);
    }
}
