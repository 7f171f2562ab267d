//! Counts each term's things on the board. No weights here.

use shakmaty::{Bitboard, Board, ByColor, Chess, Color, File, Position, Rank, Role, Square};

use super::terms::{COUNT, FULL_PHASE, Term};
use crate::chess::{
    activity,
    attacks::{attacked_by, pawn_attacks, reach},
    exchange,
};

const CENTRE_FILES: u64 = 0x1818_1818_1818_1818;
const OUTPOST_SQUARES: Bitboard = Bitboard(0x0000_7e7e_7e00_0000);

pub struct Census {
    pub counts: ByColor<[i32; COUNT]>,
    pub phase: i32,
}

impl Census {
    pub fn of(position: &Chess) -> Self {
        let board = position.board();
        let weighted = (board.knights() | board.bishops()).count()
            + 2 * board.rooks().count()
            + 4 * board.queens().count();
        let (white, black) = (
            count(position, board, Color::White),
            count(position, &board.clone().into_mirrored(), Color::Black),
        );
        Self { counts: ByColor { white, black }, phase: (weighted as i32).min(FULL_PHASE) }
    }
}

/// One side's pieces, on a board that is turned so that they are White's.
struct SidePieces<'a> {
    board: &'a Board,
    counts: [i32; COUNT],
    pawns: Bitboard,
    enemy_pawns: Bitboard,
    king: Square,
    enemy_king: Square,
}

fn count(position: &Chess, board: &Board, color: Color) -> [i32; COUNT] {
    let king = |color| board.king_of(color).unwrap_or(Square::A1);
    let (pawns, enemy_pawns) = (board.pawns() & board.white(), board.pawns() & board.black());
    let mut army = SidePieces {
        board,
        counts: [0; COUNT],
        pawns,
        enemy_pawns,
        king: king(Color::White),
        enemy_king: king(Color::Black),
    };
    let is_to_move = position.turn() == color;
    let lost = army.exchanges(is_to_move);
    army.pawn_structure();
    army.pieces(lost);
    army.king_safety();
    army.note(Term::Castled, activity::looks_castled(position, color));
    army.add_all(Term::CastlingRights, position.castles().castling_rights() & color.backrank());
    army.note(Term::InCheck, is_to_move && position.is_check());
    army.counts
}

/// The squares and all those above them.
fn northwards(squares: Bitboard) -> Bitboard {
    Bitboard([8, 16, 32].into_iter().fold(squares.0, |filled, step| filled | filled << step))
}

fn southwards(squares: Bitboard) -> Bitboard {
    northwards(squares.flip_vertical()).flip_vertical()
}

fn beside(squares: Bitboard) -> Bitboard {
    (squares & !Bitboard::from_file(File::A)).shift(-1) | (squares & !Bitboard::from_file(File::H)).shift(1)
}

/// 0 on the edge, 3 in the middle.
fn inwardness(index: u32) -> i32 {
    index.min(7 - index) as i32
}

/// From -3 in a corner to 3 in the centre.
fn centrality(square: Square) -> i32 {
    inwardness(square.file().to_u32()) + inwardness(square.rank().to_u32()) - 3
}

impl SidePieces<'_> {
    fn add(&mut self, term: Term, count: i32) {
        self.counts[term as usize] += count;
    }

    fn add_all(&mut self, term: Term, squares: Bitboard) {
        self.add(term, squares.count() as i32);
    }

    fn note(&mut self, term: Term, applies: bool) {
        self.add(term, applies.into());
    }

    /// Counts, in pawns, what the pieces that lose an exchange stand to lose, and returns them.
    fn exchanges(&mut self, is_to_move: bool) -> Bitboard {
        let (mut lost, mut worst, mut total) = (Bitboard::EMPTY, 0, 0);
        for square in self.board.white() & !self.board.kings() & attacked_by(self.board, Color::Black) {
            let loss = exchange::loss_on(self.board, square) / 100;
            lost.set(square, loss > 0);
            (worst, total) = (worst.max(loss), total + loss);
        }
        // The opponent takes one piece, and only if it is their turn.
        let taken = if is_to_move { 0 } else { worst };
        self.add(Term::PieceHanging, taken);
        self.add(Term::PieceThreatened, total - taken);
        lost
    }

    fn pawn_structure(&mut self) {
        let Self { pawns, enemy_pawns, board, .. } = *self;
        self.add_all(Term::PawnMiddlegame, pawns);
        self.add_all(Term::PawnEndgame, pawns);
        let neighboured = beside(northwards(southwards(pawns)));
        let stopped = pawn_attacks(board, Color::Black).shift(-8);
        self.add_all(Term::DoubledPawn, pawns & northwards(pawns.shift(8)));
        self.add_all(Term::IsolatedPawn, pawns & !neighboured);
        self.add_all(Term::BackwardPawn, pawns & neighboured & stopped & !northwards(beside(pawns)));
        self.add_all(Term::ConnectedPawn, pawns & (beside(pawns) | pawn_attacks(board, Color::White)));
        let contested = southwards((enemy_pawns | beside(enemy_pawns) | pawns).shift(-8));
        for pawn in pawns {
            let steps = pawn.rank() as i32 - 1;
            self.add(Term::PawnAdvance, steps);
            self.add(Term::PawnCentre, i32::from(Bitboard(CENTRE_FILES).contains(pawn)) * steps.min(2));
            let Some(ahead) = pawn.offset(8).filter(|_| !contested.contains(pawn)) else { continue };
            self.add(Term::PassedPawn, 1);
            self.add(Term::PassedPawnAdvance, steps * steps);
            self.add(Term::PassedPawnBlocked, steps * i32::from(board.black().contains(ahead)));
            self.add(
                Term::PassedPawnKings,
                steps * (self.enemy_king.distance(ahead) as i32 - self.king.distance(ahead) as i32),
            );
        }
    }

    /// The attacks of a piece in `lost` do not count.
    fn pieces(&mut self, lost: Bitboard) {
        let Self { pawns, enemy_pawns, board, .. } = *self;
        let safe = !board.white() & !pawn_attacks(board, Color::Black);
        let outposts =
            OUTPOST_SQUARES & pawn_attacks(board, Color::White) & !southwards(beside(enemy_pawns).shift(-8));
        let king_zone = reach(Role::King, self.enemy_king, Bitboard::EMPTY);
        let (mut attackers, mut hits) = (0, 0);
        // Mobility is counted from a usual number of squares, so that it does not stand in for the piece's value.
        let mut survey = |army: &mut Self, role, [piece, mobility]: [Term; 2], usual: i32, square| {
            let attacks =
                if lost.contains(square) { Bitboard::EMPTY } else { reach(role, square, board.occupied()) };
            army.add(piece, 1);
            army.add(mobility, (attacks & safe).count() as i32 - usual);
            attackers += i32::from((attacks & king_zone).any());
            hits += (attacks & king_zone).count() as i32;
            attacks
        };
        let [knights, bishops, rooks, queens] =
            [board.knights(), board.bishops(), board.rooks(), board.queens()].map(|all| all & board.white());
        for knight in knights {
            survey(self, Role::Knight, [Term::Knight, Term::KnightMobility], 4, knight);
            self.add(Term::KnightCentre, centrality(knight));
        }
        for bishop in bishops {
            survey(self, Role::Bishop, [Term::Bishop, Term::BishopMobility], 5, bishop);
            self.add(Term::BishopCentre, centrality(bishop));
            self.add_all(
                Term::BadBishop,
                pawns & if bishop.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES },
            );
        }
        for rook in rooks {
            let attacks = survey(self, Role::Rook, [Term::Rook, Term::RookMobility], 5, rook);
            let file = Bitboard::from_file(rook.file());
            self.add(Term::RookCentreFile, inwardness(rook.file().to_u32()));
            self.note(Term::RooksConnected, (attacks & rooks).any());
            self.note(
                if (file & enemy_pawns).any() { Term::RookHalfOpenFile } else { Term::RookOpenFile },
                (file & pawns).is_empty(),
            );
        }
        for queen in queens {
            survey(self, Role::Queen, [Term::Queen, Term::QueenMobility], 10, queen);
            self.add(Term::QueenCentre, centrality(queen));
        }
        let at_home = (knights | bishops) & Rank::First;
        self.add_all(Term::UndevelopedMinor, at_home);
        self.add(
            Term::EarlyQueen,
            ((queens & !Bitboard::from_rank(Rank::First)).count() * at_home.count()) as i32,
        );
        self.add_all(Term::KnightOutpost, knights & outposts);
        self.add_all(Term::BishopOutpost, bishops & outposts);
        self.add_all(Term::RookSeventhRank, rooks & Rank::Seventh & !lost);
        self.note(
            Term::BishopPair,
            (bishops & Bitboard::DARK_SQUARES).any() && (bishops & Bitboard::LIGHT_SQUARES).any(),
        );
        self.add(Term::KingPressure, attackers.min(4) * hits.min(12));
    }

    fn king_safety(&mut self) {
        let (king, pawns) = (self.king, self.pawns);
        let abreast = beside(king.into()).with(king);
        self.add(Term::KingCentre, centrality(king));
        self.add(
            Term::KingExposed,
            (king.rank() as i32).min(4) + i32::from(inwardness(king.file().to_u32()) == 3),
        );
        // A pawn one step ahead counts twice, and one two steps ahead once.
        self.add_all(Term::KingShelter, pawns & abreast.shift(8));
        self.add_all(Term::KingShelter, pawns & (abreast.shift(8) | abreast.shift(16)));
        self.add_all(Term::KingOpenFile, abreast & !southwards(pawns));
    }
}

#[cfg(test)]
mod tests {
    use super::{Term::*, *};
    use crate::chess::fen;

    #[test]
    fn terms_count_what_they_name() {
        for (position, expected) in [
            (
                "4k3/8/8/8/2P5/2P5/8/4K3 w - - 0 1",
                &[(DoubledPawn, 1), (IsolatedPawn, 2), (PassedPawn, 1)][..],
            ),
            (
                "4k3/8/8/4p3/4P3/3P4/8/4K3 w - - 0 1",
                &[(BackwardPawn, 1), (ConnectedPawn, 1), (PassedPawn, 0)],
            ),
            (
                "4k3/R7/3p4/3N4/4P3/8/8/2B1KB2 w - - 0 1",
                &[(KnightOutpost, 1), (RookSeventhRank, 1), (RookOpenFile, 1), (BishopPair, 1)],
            ),
            ("4k3/8/8/8/8/7P/5PP1/5RK1 w - - 0 1", &[(Castled, 1), (KingShelter, 5), (KingOpenFile, 0)]),
            (
                "4k3/8/2p5/3N4/8/8/8/4K3 b - - 0 1",
                &[(PieceHanging, 3), (PieceThreatened, 0), (KnightMobility, -4)],
            ),
            ("4k3/8/2p5/3N4/8/8/8/4K3 w - - 0 1", &[(PieceHanging, 0), (PieceThreatened, 3)]),
        ] {
            let counts = Census::of(&fen::position(position)).counts.white;
            for &(term, count) in expected {
                assert_eq!(
                    counts[term as usize],
                    count,
                    "{} in {position}",
                    super::super::TERMS[term as usize].name
                );
            }
        }
    }
}
