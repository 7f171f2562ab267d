//! An engine's line, played out and cut where its point is made.

use shakmaty::{Board, ByRole, Chess, Color, Move, Position, Role};

use super::settled::{PAWN, SettledLine, taking};
use crate::chess::{Game, attacks, exchange, positions_along};

/// How far along a line a gain is looked for.
const HORIZON: usize = 11;
/// Plies for which a gain must then stay in hand.
const MUST_LAST: usize = 4;
/// Material that was lost within so many plies can be won back.
const RECENT_PLIES: usize = 10;

/// A line that the side to move at its start profits from.
#[derive(Clone)]
pub struct Tactic {
    pub winner: Color,
    /// The opponent's move before the line.
    pub previous: Option<Move>,
    /// Up to the winner's last move that matters.
    pub moves: Vec<Move>,
    /// One more than `moves`.
    pub positions: Vec<Chess>,
    /// Up to the last recapture: `moves`, and perhaps a reply.
    pub proof: Vec<Move>,
    /// Centipawns of material won, counting from the baseline; 0 or less if the line wins nothing that lasts.
    pub gain: i32,
    /// Pieces that the winner is up, and down, at the end of the proof.
    pub won: ByRole<i32>,
    /// Whether the winner lately lost such a piece as the dearest one won, and is hardly ahead with it back.
    pub regains: bool,
}

impl Tactic {
    /// Plays `line` from `game` and cuts it after its first large gain that lasts.
    /// Material is counted from `baseline`, which is that position or the one before.
    pub fn new(game: &Game, line: &[Move], baseline: &Chess) -> Self {
        let settled = Self::settled(game, line, baseline);
        if settled.gain > 0 {
            return settled;
        }
        Self::with_recapture_made(game, line, baseline).unwrap_or(settled)
    }

    /// A loser who puts a recapture off for the whole line never lets it settle, so it is made at once.
    fn with_recapture_made(game: &Game, line: &[Move], baseline: &Chess) -> Option<Self> {
        let positions = positions_along(game.position(), line);
        let put_off = |ply: usize| {
            let (last, later) = (line[ply - 1], line.get(ply..ply + MUST_LAST + 2)?);
            let is_left = later.iter().all(|m| m.to() != last.to() && m.from() != Some(last.to()));
            taking(&positions[ply], last.to()).filter(|_| last.is_capture() && is_left).map(|m| (ply, m))
        };
        let (ply, recapture) = (1..line.len().min(HORIZON)).step_by(2).find_map(put_off)?;
        let made = Self::settled(game, &[&line[..ply], &[recapture]].concat(), baseline);
        let lead = |position: &Chess| exchange::balance(position.board(), made.winner);
        let lasts = positions[ply..].iter().all(|position| lead(position) - lead(baseline) >= made.gain);
        (made.gain >= 2 * PAWN && lasts).then_some(made)
    }

    fn settled(game: &Game, line: &[Move], baseline: &Chess) -> Self {
        let (winner, positions) = (game.position().turn(), positions_along(game.position(), line));
        let start = exchange::balance(baseline.board(), winner);
        let gain_at = |ply: usize| exchange::balance(positions[ply].board(), winner) - start;
        let changes_material = |&ply: &usize| exchange::immediate_gain(line[ply - 1]) > 0;
        let last_change = |end: usize| (1..=end).rfind(changes_material).unwrap_or(0);
        let takes_back = |ply: usize| line[ply - 2].is_capture() && line[ply - 2].to() == line[ply - 1].to();
        let mut proven = last_change(settling_ply(line, &positions, gain_at));
        // An even trade that follows the gain is no part of it.
        while proven > 2
            && takes_back(proven)
            && !takes_back(proven - 1)
            && gain_at(proven - 2) == gain_at(proven)
        {
            proven = last_change(proven - 2);
        }
        let length = (1..=proven).filter(|ply| ply % 2 == 1).rfind(changes_material).unwrap_or(0);
        Self::cut(game, &line[..proven], length, baseline)
    }

    /// A line that is already cut where it should be, such as a mate.
    pub fn whole(game: &Game, line: &[Move]) -> Self {
        Self::cut(game, line, line.len(), game.position())
    }

    /// The line up to the winner's first capture that leaves it well ahead, whatever is then given back.
    pub fn until_prize(game: &Game, line: &[Move]) -> Option<Self> {
        let is_ahead = |tactic: &Self| {
            let (last, m) = (tactic.moves.len() - 1, tactic.moves[tactic.moves.len() - 1]);
            let taken_back = exchange::loss_on(tactic.board(last + 1), m.to());
            m.is_capture() && tactic.gain - taken_back >= 2 * PAWN
        };
        (3..=line.len().min(HORIZON)).step_by(2).map(|end| Self::whole(game, &line[..end])).find(is_ahead)
    }

    /// The line up to the capture from which the winner is ahead for good, however slowly that comes.
    pub fn slow(game: &Game, line: &[Move], baseline: &Chess) -> Option<Self> {
        let (winner, settled) = (game.position().turn(), SettledLine::new(game.position(), line));
        let start = exchange::balance(baseline.board(), winner);
        let gain_at = |ply: usize| exchange::balance(settled.positions[ply].board(), winner) - start;
        let enough = PAWN.max(gain_at(settled.moves.len()) / 2);
        let &ahead_from = settled.quiet.iter().rev().take_while(|&&ply| gain_at(ply) >= enough).last()?;
        let changes_material = |&ply: &usize| exchange::immediate_gain(line[ply - 1]) > 0;
        let proven = (1..=ahead_from).rfind(changes_material)?;
        let length = (1..=proven).filter(|ply| ply % 2 == 1).rfind(changes_material)?;
        Some(Self::cut(game, &line[..proven], length, baseline))
    }

    /// After a move that threatens nothing the loser has choices, so a line with such moves proves little.
    pub fn is_forcing(&self) -> bool {
        let (plies, idle) = (self.moves.len(), self.idle_moves());
        match self.gain / PAWN {
            ..=1 => idle == 0 && plies <= 5,
            2 => idle == 0 && plies <= 9 || idle == 1 && plies <= 5,
            _ => idle == 0 || idle == 1 && plies <= 7,
        }
    }

    fn cut(game: &Game, proof: &[Move], length: usize, baseline: &Chess) -> Self {
        let (winner, mut positions) = (game.position().turn(), positions_along(game.position(), proof));
        let [now, before] = [&positions[proof.len()], baseline].map(|it| surplus(it.board(), winner));
        let won = net_of_trades(ByRole::new_with(|role| now[role] - before[role]));
        positions.truncate(length + 1);
        let gain = Role::ALL.into_iter().map(|role| won[role] * exchange::value(role)).sum();
        let lead_before = exchange::balance(baseline.board(), winner);
        Self {
            winner,
            previous: game.moves().last().copied(),
            moves: proof[..length].to_vec(),
            positions,
            proof: proof.to_vec(),
            gain: if length == 0 { 0 } else { gain },
            won,
            regains: lead_before < 0 && lead_before + gain <= PAWN && has_lately_lost(game, won),
        }
    }

    /// The board before the move with this index.
    pub fn board(&self, index: usize) -> &Board {
        self.positions[index].board()
    }

    pub fn mates(&self) -> bool {
        let last = &self.positions[self.moves.len()];
        last.is_checkmate() && last.turn() != self.winner
    }

    /// The winner's moves, each with its index.
    pub fn winners_moves(&self) -> impl Iterator<Item = (usize, Move)> {
        self.moves.iter().copied().enumerate().step_by(2)
    }

    /// The winner's dearest capture or promotion.
    pub fn prize(&self) -> Option<Move> {
        self.winners_moves().map(|(_, m)| m).max_by_key(|&m| exchange::immediate_gain(m))
    }

    /// The index of the first move by which the loser gives material away, with less than that at stake on the board.
    /// An engine does so in a lost position, or at the shallow end of its line, and a student need not.
    pub fn first_gift(&self) -> Option<usize> {
        let is_gift = |&index: &usize| {
            let (position, m) = (&self.positions[index], self.moves[index]);
            let given = -exchange::gain(position.board(), position.turn(), m);
            let at_stake =
                position.us().into_iter().map(|square| exchange::loss_on(position.board(), square));
            given > at_stake.max().unwrap_or(0)
                && self.moves[index + 1].to() == m.to()
                && !position.is_check()
                && mate_threat(position).is_none()
                && after_pass(position).is_none_or(|passed| passed.promotion_moves().is_empty())
        };
        (1..self.moves.len().saturating_sub(1)).step_by(2).find(is_gift)
    }

    /// The winner's moves that leave the loser a free hand: they take, check and threaten nothing, and answer no check.
    pub fn idle_moves(&self) -> usize {
        let is_idle = |&(index, m): &(usize, Move)| {
            let (after, board) = (&self.positions[index + 1], self.board(index + 1));
            let attacks_more = (board.by_color(!self.winner).into_iter()).any(|square| {
                exchange::loss_on(board, square) > exchange::loss_on(self.board(index), square)
            });
            let pins = (board.by_color(!self.winner) & (board.kings() | board.queens()))
                .into_iter()
                .any(|behind| attacks::pins(board, !self.winner, behind).any(|(_, pinner)| pinner == m.to()));
            let runs = m.role() == Role::Pawn && self.moves.iter().any(|later| later.is_promotion());
            let answers_check = self.positions[index].is_check() && index > 0;
            exchange::immediate_gain(m) == 0
                && !answers_check
                && !(after.is_check() || attacks_more || pins || runs || mate_threat(after).is_some())
        };
        self.winners_moves().filter(is_idle).count()
    }
}

/// How many more pieces of each kind `color` has than the opponent.
pub fn surplus(board: &Board, color: Color) -> ByRole<i32> {
    let count = |role: Role, color| board.by_piece(role.of(color)).count() as i32;
    ByRole::new_with(|role| count(role, color) - count(role, !color))
}

/// Whether the side to move has lately lost a piece worth as much as the dearest that it has `won`.
fn has_lately_lost(game: &Game, won: ByRole<i32>) -> bool {
    let dearest = Role::ALL.into_iter().rfind(|&role| won[role] > 0).map(exchange::value);
    let opponents_moves = game.moves().iter().rev().take(RECENT_PLIES).step_by(2);
    opponents_moves.filter_map(|m| m.capture()).any(|role| Some(exchange::value(role)) == dearest)
}

/// A bishop for a knight is a plain trade.
pub fn net_of_trades(mut won: ByRole<i32>) -> ByRole<i32> {
    if won.bishop * won.knight < 0 {
        let traded = won.bishop.abs().min(won.knight.abs()) * won.bishop.signum();
        (won.bishop, won.knight) = (won.bishop - traded, won.knight + traded);
    }
    won
}

/// The position with the other side to move, unless this one is in check.
pub fn after_pass(position: &Chess) -> Option<Chess> {
    position.clone().swap_turn().or_else(shakmaty::PositionError::ignore_too_much_material).ok()
}

/// The mate in one that the side which has just moved threatens.
pub fn mate_threat(position: &Chess) -> Option<Move> {
    let passed = after_pass(position)?;
    passed.legal_moves().into_iter().find(|&m| positions_along(&passed, &[m])[1].is_checkmate())
}

/// The first quiet turn of the loser at which most of the line's lasting gain is in hand, or 0.
fn settling_ply(line: &[Move], positions: &[Chess], gain_at: impl Fn(usize) -> i32) -> usize {
    let is_quiet = |&ply: &usize| {
        let position = &positions[ply];
        // A recapture that the loser puts off is still to come, unless the line shows the piece getting away.
        let is_owed = |m: &Move| {
            let has_taken = line[..ply]
                .iter()
                .step_by(2)
                .any(|own| own.to() == m.to() && exchange::immediate_gain(*own) > 0);
            let gain = exchange::gain(position.board(), position.turn(), *m);
            gain > 0 && (has_taken || ply == line.len())
        };
        line.get(ply).is_none_or(|&next| exchange::immediate_gain(next) == 0)
            && !position.legal_moves().iter().any(is_owed)
    };
    let mut quiet: Vec<usize> =
        (1..=line.len().min(HORIZON + MUST_LAST)).step_by(2).filter(is_quiet).collect();
    // A line that ends on the loser's recapture has settled too.
    let ends_on_recapture = line.len().is_multiple_of(2) && line.last().is_some_and(|last| last.is_capture());
    quiet.extend((ends_on_recapture && line.len() <= HORIZON + 1).then_some(line.len()));
    let lasting = |from: usize| {
        let next = quiet.iter().find(|&&ply| ply > from);
        let soon = quiet.iter().filter(|&ply| (from..=from + MUST_LAST).contains(ply) || Some(ply) == next);
        soon.map(|&ply| gain_at(ply)).min().unwrap_or(0)
    };
    // A pawn given back later does not undo the win of a piece.
    let stays = |&ply: &usize| gain_at(ply) - lasting(ply) <= if gain_at(ply) >= 3 * PAWN { PAWN } else { 0 };
    let stable: Vec<usize> = quiet.iter().copied().filter(|&ply| ply <= HORIZON + 1).filter(stays).collect();
    // Pawns that drop off late in a line are no part of its point.
    let counts = |&&ply: &&usize| ply <= 7 || gain_at(ply) >= 2 * PAWN;
    let most = stable.iter().filter(counts).map(|&ply| gain_at(ply)).max().unwrap_or(0);
    let enough = if most >= 2 * PAWN { (most / 2).max(2 * PAWN) } else { PAWN };
    stable.into_iter().find(|&ply| gain_at(ply) >= enough).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::Tactic;
    use crate::coach::reason::testing::{start, tactic, until_prize};

    #[test]
    fn a_piece_is_regained_only_if_the_game_shows_its_loss() {
        let regains = |position: &str, line: &str, played: usize| {
            let (mut game, moves) = start(position, line);
            moves[..played].iter().for_each(|&m| game.play(m));
            Tactic::new(&game, &moves[played..], game.position()).regains
        };
        assert!(regains("r3k3/pp4b1/8/8/3N4/8/PP6/3RK3 b - -", "Bxd4 Rxd4 Ke7 Ke2 Ke6", 1));
        assert!(!regains("r3k3/pp6/8/8/3b4/8/PP6/3RK3 w - -", "Rxd4 Ke7 Ke2 Ke6", 0));
    }

    #[test]
    fn a_gain_is_counted_after_the_last_recapture_even_if_that_is_put_off() {
        let start = "2r2rk1/p5b1/1p2p1Np/1P6/6P1/7P/P4P2/4QRK1 w - -";
        assert_eq!(tactic(start, "Nxf8 Rxf8 Kg2 Kh8").gain, 200);
        assert_eq!(tactic(start, "Nxf8 e5 Kg2 Rxf8 Kg1 Kh8").gain, 200);
        assert_eq!(tactic(start, "Nxf8 e5").gain, 0);
    }

    #[test]
    fn an_even_trade_after_the_gain_is_left_out() {
        let start = "r4qk1/pR4b1/2p3p1/3p1b2/6PQ/8/PPP4P/5RK1 b - -";
        let found = tactic(start, "Bd4+ Rf2 Bxf2+ Qxf2 Be4 Qxf8+ Kxf8 c3");
        assert_eq!((found.gain, found.moves.len(), found.proof.len()), (200, 3, 4));
    }

    #[test]
    fn a_prize_counts_before_what_is_given_back() {
        let start = "6k1/pp3ppp/3q4/8/8/8/PP3PPb/4QK2 w - -";
        let prize = |line| until_prize(start, line).map(|tactic| (tactic.moves.len(), tactic.gain));
        assert_eq!(prize("g3 Bxg3 fxg3 Qd3+"), Some((3, 200)));
        assert_eq!(prize("a3 a6 b3 b6"), None);
    }

    #[test]
    fn a_pawn_that_is_soon_won_back_is_no_gain() {
        let start = "rnbqkbnr/pppp1ppp/8/4p3/3PP3/8/PPP2PPP/RNBQKBNR b KQkq -";
        assert_eq!(tactic(start, "exd4 Nf3 Nc6 Nxd4 Nf6 Nc3").gain, 0);
    }

    #[test]
    fn a_recapture_that_is_never_made_is_counted_all_the_same() {
        let start = "r1bqk1nr/1pp2ppp/p1np4/1Bb5/3PP3/5N2/PP3PPP/RNBQK2R w KQkq -";
        let found = tactic(start, "Bxc6+ bxc6 dxc5 Nf6 Nc3 O-O O-O Re8 Re1 h6");
        assert_eq!((found.gain, found.proof.len()), (200, 4));
    }
}
