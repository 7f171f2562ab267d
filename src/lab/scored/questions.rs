//! Chooses the positions that a labeller is asked about: those of games, and the odder ones that a search meets.

use std::sync::Arc;

use parking_lot::Mutex;
use rand::{Rng, distr::weighted::WeightedIndex, seq::IndexedRandom};
use shakmaty::{Board, CastlingMode, Chess, Color, Move, Position, Role, Setup, Square};

use crate::{
    chess::{Game, Outcome, Score, attacks::attacked_by, exchange, pgn::PgnGame, random},
    eval::{
        Evaluator,
        nnue::{NnueEvaluator, Quantised},
    },
    lab::labels::FIRST_PLY,
    search::{self, Limits, Memory, RankedLine, Task, Unmonitored},
};

/// Openings repeat from game to game, so the share that is asked about rises until this ply.
const OPENING_PLIES: usize = 24;
/// Of the positions chosen from a game: those that a search starts from, those that a branch is played from, and
/// those that random moves first spoil. The rest are asked about as they stand.
const SEARCHED_SHARE: f64 = 0.05;
const BRANCHED_SHARE: f64 = 0.03;
const SPOILED_SHARE: f64 = 0.54;
const MAX_SPOILING_MOVES: usize = 6;
/// Each search's nodes, and how many of the positions that it visits are asked about: when it explores a game's
/// position, and when it chooses a move to play.
const EXPLORING: (u64, usize) = (400, 12);
const PLAYING: (u64, usize) = (80, 2);
const MAX_GAME_PLIES: usize = 120;
/// Of a branch or a random endgame.
const MAX_SHORT_PLIES: usize = 12;
/// A game of self-play ends at this score, or after so many plies without a capture or a pawn move.
const DECIDED_CP: i32 = 700;
const MAX_IDLE_PLIES: u32 = 16;
/// Games are decided in level positions, so beyond this score the share that is kept falls in proportion.
const LEVEL_CP: f64 = 250.0;

pub struct Explorer<'a, R> {
    judge: NnueEvaluator,
    memory: Memory,
    rng: &'a mut R,
    chosen: Vec<Chess>,
}

/// Notes each position that a search evaluates.
struct Recorder<'a, 'b> {
    evaluator: &'a Mutex<(&'b mut NnueEvaluator, Vec<Chess>)>,
}

impl Evaluator for Recorder<'_, '_> {
    fn set_root(&mut self, root: &Chess) {
        self.evaluator.lock().0.set_root(root);
    }

    fn push(&mut self, m: Move, after: &Chess) {
        self.evaluator.lock().0.push(m, after);
    }

    fn pop(&mut self) {
        self.evaluator.lock().0.pop();
    }

    fn evaluate(&mut self, position: &Chess) -> i32 {
        let (evaluator, visited) = &mut *self.evaluator.lock();
        visited.push(position.clone());
        evaluator.evaluate(position)
    }
}

impl<'a, R: Rng> Explorer<'a, R> {
    pub fn new(net: Arc<Quantised>, rng: &'a mut R) -> Self {
        let memory = Memory::with_bytes(Memory::bytes_for(EXPLORING.0));
        Self { judge: NnueEvaluator::new(net), memory, rng, chosen: Vec::new() }
    }

    /// What has been chosen since the last call.
    pub fn take(&mut self) -> Vec<Chess> {
        std::mem::take(&mut self.chosen)
    }

    /// Chooses from around `share` of the game's positions.
    pub fn read(&mut self, game: &PgnGame, share: f64) {
        let mut position = game.start.clone();
        for (ply, m) in game.moves().enumerate() {
            position.play_unchecked(m);
            let novelty = ((ply + 1) as f64 / OPENING_PLIES as f64).min(1.0);
            if self.rng.random::<f64>() >= share * novelty {
                continue;
            }
            let kind: f64 = self.rng.random();
            if kind < SEARCHED_SHARE {
                self.search(&position, EXPLORING);
            } else if kind < SEARCHED_SHARE + BRANCHED_SHARE {
                let spoiled = self.after_random_moves(position.clone(), MAX_SPOILING_MOVES);
                self.play(spoiled, MAX_SHORT_PLIES);
            } else if kind < SEARCHED_SHARE + BRANCHED_SHARE + SPOILED_SHARE || ply < FIRST_PLY {
                let spoiled = self.after_random_moves(position.clone(), MAX_SPOILING_MOVES);
                self.offer(spoiled);
            } else {
                self.offer(position.clone());
            }
        }
    }

    pub fn play_chess960(&mut self) {
        let start = random::chess960_start(self.rng);
        let start = self.after_random_moves(start, 12);
        self.play(start, MAX_GAME_PLIES);
    }

    pub fn play_endgame(&mut self) {
        let start = std::iter::repeat_with(|| random_endgame(self.rng)).flatten().next();
        start.into_iter().for_each(|start| self.play(start, MAX_SHORT_PLIES));
    }

    fn play(&mut self, mut position: Chess, plies: usize) {
        for _ in 0..plies {
            let Some(best) = self.search(&position, PLAYING) else { return };
            position.play_unchecked(best.moves[0]);
            if self.rng.random() {
                self.offer(position.clone());
            }
            if !matches!(best.score, Score::Cp(cp) if cp.abs() < DECIDED_CP)
                || position.halfmoves() > MAX_IDLE_PLIES
            {
                return;
            }
        }
    }

    /// Chooses some of the positions that a short search visits.
    fn search(&mut self, position: &Chess, (nodes, kept): (u64, usize)) -> Option<RankedLine> {
        if Outcome::of(position).is_some() {
            return None;
        }
        let (game, evaluator) = (Game::new(position.clone()), Mutex::new((&mut self.judge, Vec::new())));
        let task = Task::new(&game, Limits::nodes(nodes));
        let mut report =
            search::run(&task, || Recorder { evaluator: &evaluator }, &mut self.memory, &Unmonitored);
        let visited = std::mem::take(&mut evaluator.lock().1);
        // The later visits are the deeper ones.
        for visit in visited[visited.len() / 2..].choose_multiple(self.rng, kept) {
            self.offer(visit.clone());
        }
        Some(report.lines.swap_remove(0))
    }

    /// From one to `most` moves, which seldom give material away.
    fn after_random_moves(&mut self, mut position: Chess, most: usize) -> Chess {
        for _ in 0..self.rng.random_range(1..=most) {
            let gain = gains(&position);
            let appeal = |&m: &Move| match gain(m) {
                ..0 => 1,
                0 => 6,
                1.. => 150,
            };
            let legal = position.legal_moves();
            if let Ok(odds) = WeightedIndex::new(legal.iter().map(appeal)) {
                position.play_unchecked(legal[self.rng.sample(odds)]);
            }
        }
        position
    }

    fn offer(&mut self, position: Chess) {
        self.judge.set_root(&position);
        let lead = f64::from(self.judge.evaluate(&position).abs());
        if self.rng.random::<f64>() * lead < LEVEL_CP && Outcome::of(&position).is_none() {
            self.chosen.push(position);
        }
    }
}

/// What each move gains by the exchange on its square, which is not played out for a move that is out of reach.
pub fn gains(position: &Chess) -> impl Fn(Move) -> i32 + use<> {
    let (board, turn) = (position.board().clone(), position.turn());
    let attacked = attacked_by(&board, !turn);
    move |m| {
        let is_in_reach = attacked.contains(m.to()) || m.from().is_some_and(|from| attacked.contains(from));
        if is_in_reach { exchange::gain(&board, turn, m) } else { exchange::immediate_gain(m) }
    }
}

/// Up to two pieces and five pawns a side, with no more than a minor piece between them. `None` if it is illegal.
fn random_endgame(rng: &mut impl Rng) -> Option<Chess> {
    let mut board = Board::empty();
    let pawns: usize = rng.random_range(0..=4);
    for color in Color::ALL {
        let mut roles = vec![Role::Pawn; pawns + rng.random_range(0..=1)];
        let pieces = [Role::Knight, Role::Bishop, Role::Rook, Role::Rook, Role::Queen];
        let count = rng.random_range(0..=2);
        roles.extend(pieces.choose_multiple(rng, count));
        for role in roles.into_iter().chain([Role::King]) {
            let index = if role == Role::Pawn { rng.random_range(8..48) } else { rng.random_range(0..64) };
            board.set_piece_at(Square::new(index ^ color.fold_wb(0, 56)), role.of(color));
        }
    }
    let is_close = exchange::balance(&board, Color::White).abs() <= exchange::value(Role::Knight);
    let setup = Setup { board, turn: Color::from_white(rng.random()), ..Setup::empty() };
    setup.position(CastlingMode::Standard).ok().filter(|_| is_close)
}
