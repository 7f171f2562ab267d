//! An engine's line, played out and cut where its point is made.

use shakmaty::{ByRole, Chess, Color, Move, Position};

use crate::chess::{Game, exchange, positions_along};

/// How far along a line a gain is followed, to see that it stays.
const MAX_PLIES: usize = 11;

/// A line that the side to move at its start profits from.
pub struct Tactic {
    pub winner: Color,
    /// The opponent's move before the line.
    pub previous: Option<Move>,
    /// Up to the winner's last move that matters.
    pub moves: Vec<Move>,
    /// One more than `moves`.
    pub positions: Vec<Chess>,
    /// Up to where the gain stands with nothing left to take back: `moves`, and perhaps a reply or an exchange.
    pub proof: Vec<Move>,
    /// Centipawns of material won, counting from `baseline`; negative if the line loses some.
    pub gain: i32,
    /// Pieces that the winner is up, and down, at the end of the proof.
    pub won: ByRole<i32>,
}

impl Tactic {
    /// Plays `line` from `game`. Material is counted from `baseline`, which is that position or the one before.
    pub fn new(game: &Game, line: &[Move], baseline: &Chess) -> Self {
        let winner = game.position().turn();
        let mut positions = positions_along(game.position(), line);
        let gain_at = |ply: usize| {
            exchange::balance(positions[ply].board(), winner) - exchange::balance(baseline.board(), winner)
        };
        let proven = if positions[line.len()].is_checkmate() {
            line.len()
        } else {
            proof_length(line, &positions, gain_at)
        };
        let gain = gain_at(proven);
        let is_winners_gain = |&ply: &usize| ply % 2 == 1 && exchange::immediate_gain(line[ply - 1]) > 0;
        let length = if positions[proven].is_checkmate() {
            proven
        } else {
            (1..=proven).rfind(is_winners_gain).unwrap_or(proven.min(1))
        };

        let surplus = |position: &Chess, role| {
            let count =
                |color: Color| position.board().by_piece(shakmaty::Role::of(role, color)).count() as i32;
            count(winner) - count(!winner)
        };
        let won = ByRole::new_with(|role| surplus(&positions[proven], role) - surplus(baseline, role));
        positions.truncate(length + 1);
        Self {
            winner,
            previous: game.moves().last().copied(),
            moves: line[..length].to_vec(),
            positions,
            proof: line[..proven].to_vec(),
            gain,
            won,
        }
    }

    /// A line that is already cut where it should be.
    pub fn whole(game: &Game, line: &[Move]) -> Self {
        Self {
            moves: line.to_vec(),
            positions: positions_along(game.position(), line),
            ..Self::new(game, line, game.position())
        }
    }

    pub fn mates(&self) -> bool {
        let last = &self.positions[self.moves.len()];
        last.is_checkmate() && last.turn() != self.winner
    }

    /// The winner's moves that neither take, promote nor check.
    pub fn quiet_moves(&self) -> usize {
        let is_quiet = |&(index, m): &(usize, Move)| {
            exchange::immediate_gain(m) == 0 && !self.positions[index + 1].is_check()
        };
        self.winners_moves().filter(is_quiet).count()
    }

    /// The winner's moves, each with its index.
    pub fn winners_moves(&self) -> impl Iterator<Item = (usize, Move)> {
        self.moves.iter().copied().enumerate().step_by(2)
    }
}

/// The first calm point of the line at which most of its lasting gain is in hand.
fn proof_length(line: &[Move], positions: &[Chess], gain_at: impl Fn(usize) -> i32) -> usize {
    let is_calm = |&ply: &usize| {
        let position = &positions[ply];
        let wins_back = |&m: &Move| exchange::gain(position.board(), position.turn(), m) > 0;
        match line.get(ply) {
            // While the winner gives check or the loser takes, the count is not final.
            Some(&next) => exchange::immediate_gain(next) == 0 && !position.is_check(),
            None => ply % 2 == 0 || !position.legal_moves().iter().any(wins_back),
        }
    };
    let is_after_reply = |&ply: &usize| {
        ply % 2 == 0
            && line
                .get(ply)
                .is_some_and(|&next| next.to() != line[ply - 1].to() || !line[ply - 1].is_capture())
    };
    let reach = line.len().min(MAX_PLIES + 1);
    let calm: Vec<usize> = (1..=reach).filter(|ply| is_calm(ply) || is_after_reply(ply)).collect();
    // What is still held at every later calm point, where the winner is not merely in the middle of a sacrifice.
    let kept = |from: usize| {
        calm.iter()
            .filter(|&&ply| ply >= from && (ply == from || is_calm(&ply)))
            .map(|&ply| gain_at(ply))
            .min()
            .unwrap_or(0)
    };
    let most = calm.iter().map(|&ply| kept(ply)).max().unwrap_or(0);
    let enough = if most >= 200 { (most / 2).max(200) } else { most };
    calm.iter().copied().find(|&ply| kept(ply) >= enough).unwrap_or(0)
}
