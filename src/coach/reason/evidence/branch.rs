//! One key move, and the sensible ways in which the game can go on after it.

use shakmaty::{Chess, Color, Move, Position};

use super::draws::{self, Draw};
use crate::{
    chess::{Game, Outcome, Score, exchange},
    coach::{
        Analyst,
        reason::{
            facts::ReasonKind,
            fault::centipawns,
            settled::{PAWN, SettledLine, game_after, taking},
            tactic::{Tactic, after_pass},
        },
    },
    search::RankedLine,
};

/// For each of the defender's first turns: how many defences are tried, and the share of a budget for them.
const DEFENCES: [(usize, f64); 3] = [(3, 0.18), (2, 0.09), (2, 0.06)];
const EXTENDING_SHARE: f64 = 0.025;
const PROBE_SHARE: f64 = 0.04;
/// A line is carried on until it is this long.
const LEAST_PLIES: usize = 12;
/// A defence is sensible within this many centipawns of the best, and an eighth of the score.
const SENSIBLE_CP: i32 = 35;
/// A student keeps a piece even at this cost to the position.
const RESCUE_CP: i32 = 120;
/// A reply is natural if a club player chooses it this often.
const NATURAL_PROBABILITY: f32 = 0.2;

/// A position with the engine's line from it.
pub struct Continuation {
    pub game: Game,
    pub line: RankedLine,
}

impl Continuation {
    /// The game after a pass, if one is possible and leaves the opponent a move.
    pub fn passed(game: &Game) -> Option<Game> {
        after_pass(game.position()).filter(|passed| Outcome::of(passed).is_none()).map(Game::new)
    }

    /// The mate or the gain that the line shows, with material counted from `baseline`.
    pub fn tactic(&self, baseline: &Chess) -> Option<Tactic> {
        match self.line.score {
            Score::Mate(1..) => Some(Tactic::whole(&self.game, &self.line.moves)).filter(Tactic::mates),
            Score::Mate(_) => None,
            Score::Cp(_) => {
                Some(Tactic::new(&self.game, &self.line.moves, baseline)).filter(|tactic| tactic.gain >= PAWN)
            }
        }
    }
}

pub struct Branch {
    pub kind: ReasonKind,
    /// Up to the key move. The side to move is the branch's winner.
    pub game: Game,
    /// The winner's.
    pub score: Score,
    /// From the key move on. The first is the engine's own line, and the others are other defences.
    pub lines: Vec<Vec<Move>>,
    /// The same lines from the position before the fault.
    pub settled: Vec<SettledLine>,
    pub draw: Option<Draw>,
    /// The centipawns by which the key move leads every other; below 0 where it is not the engine's choice.
    pub lead: i32,
    /// What the winner would do next if the defender passed.
    pub threat: Option<Continuation>,
    /// The winner's answer to the reply that suggests itself, where no sensible line has that reply.
    pub natural: Option<Continuation>,
    /// For an opponent's reply: the same move had the player passed, and had they played the best move.
    pub after_a_pass: Option<Continuation>,
    pub after_the_best: Option<Continuation>,
}

impl Branch {
    /// `line` starts in `game`, which is the position `before` the fault or the one after it.
    pub fn gather(
        kind: ReasonKind,
        before: &Chess,
        game: &Game,
        line: &RankedLine,
        analyst: &mut Analyst,
    ) -> Self {
        let mut lines = vec![line.moves.clone()];
        // A good move is explained at a glance, unless it seems to win something.
        let is_needed = matches!(kind, ReasonKind::Allowed | ReasonKind::Missed)
            || Tactic::new(game, &line.moves, before).gain >= PAWN;
        if is_needed && !line.moves.is_empty() && matches!(line.score, Score::Cp(_) | Score::Mate(..0)) {
            lines = sensible_lines(before, game, &line.moves, analyst);
        }
        let fault = game.moves().last().filter(|_| kind == ReasonKind::Allowed);
        let from_before = |line: &Vec<Move>| Vec::from_iter(fault.into_iter().chain(line).copied());
        Self {
            kind,
            game: game.clone(),
            score: line.score,
            settled: lines.iter().map(|line| SettledLine::new(before, &from_before(line))).collect(),
            lines,
            draw: draws::find(game, line, analyst),
            lead: 0,
            threat: None,
            natural: None,
            after_a_pass: None,
            after_the_best: None,
        }
    }

    /// Finds what the key move threatens, and what happens to the natural reply.
    pub fn probe_replies(&mut self, analyst: &mut Analyst) {
        let Some(key) = self.key_move().filter(|_| matches!(self.score, Score::Cp(_))) else { return };
        let after = self.game.after(key);
        if after.status().outcome.is_some() {
            return;
        }
        let is_new = |reply: &Move| self.lines.iter().all(|line| line.get(1) != Some(reply));
        let capture = taking(after.position(), key.to());
        let takes_anyway = self.lines[0].get(1).is_some_and(|reply| reply.to() == key.to());
        let likeliest = |analyst: &mut Analyst| {
            analyst
                .likeliest_move(&after)
                .filter(|&(_, chance)| chance >= NATURAL_PROBABILITY)
                .map(|(m, _)| m)
        };
        let natural = capture.filter(|_| !takes_anyway).or_else(|| likeliest(analyst).filter(is_new));
        let mut probe = |game: Game| Continuation { line: analyst.best(&game, PROBE_SHARE), game };
        let replied = natural.map(|reply| after.after(reply)).filter(|game| game.status().outcome.is_none());
        self.natural = replied.map(&mut probe);
        self.threat = Continuation::passed(&after).filter(|_| !takes_anyway).map(probe);
    }

    pub fn winner(&self) -> Color {
        self.game.position().turn()
    }

    /// `None` where the fault ends the game.
    pub fn key_move(&self) -> Option<Move> {
        self.lines[0].first().copied()
    }

    /// The index of the key move in the settled lines.
    pub fn key_index(&self) -> usize {
        usize::from(self.kind == ReasonKind::Allowed)
    }

    /// The material that the winner has won since before the fault, on average over the lines.
    pub fn mean_gain(&self) -> f64 {
        let total: i32 = self.settled.iter().map(|line| line.gain(self.winner())).sum();
        f64::from(total) / self.settled.len() as f64
    }
}

/// The line, and those that leave it at the defender's first turns. Past the first, only a gain is worth testing.
fn sensible_lines(before: &Chess, game: &Game, line: &[Move], analyst: &mut Analyst) -> Vec<Vec<Move>> {
    let mut lines = vec![extended(game, line, analyst)];
    let tactic = Tactic::new(game, &lines[0], before);
    // One capture of a rook or a queen shows its gain by the exchange on its square.
    let takes = exchange::gain(game.position().board(), tactic.winner, line[0]);
    if tactic.moves.len() == 1 && (5 * PAWN..=takes).contains(&tactic.gain) {
        return lines;
    }
    for (turn, (count, share)) in DEFENCES.into_iter().enumerate() {
        let ply = 2 * turn + 1;
        if ply >= lines[0].len() || (ply > tactic.moves.len() && (turn > 1 || lines.len() > 1)) {
            break;
        }
        let (stem, main) = (lines[0][..ply].to_vec(), lines[0][ply]);
        for defence in sensible_defences(&game_after(game, &stem), count, share, analyst) {
            if defence[0] != main {
                lines.push(extended(game, &[&stem[..], &defence].concat(), analyst));
            }
        }
    }
    let rescued = rescue(game, &tactic, analyst).map(|line| extended(game, &line, analyst));
    lines.extend(rescued);
    lines
}

/// A line in which the defender saves the piece that the engine leaves to be taken, if that is not much worse.
fn rescue(game: &Game, tactic: &Tactic, analyst: &mut Analyst) -> Option<Vec<Move>> {
    let (index, prize) = tactic.winners_moves().max_by_key(|&(_, m)| exchange::immediate_gain(m))?;
    let ply = index.checked_sub(1).filter(|_| exchange::immediate_gain(prize) >= 3 * PAWN)?;
    let (stem, given_up) = (&tactic.moves[..ply], tactic.moves[ply]);
    let at = game_after(game, stem);
    let mut moves = at.position().legal_moves();
    moves.retain(|&mut m| {
        let after = at.after(m);
        let is_safe = |square| exchange::loss_on(after.position().board(), square) < 2 * PAWN;
        m != given_up && after.position().them().into_iter().all(is_safe)
    });
    if moves.is_empty() {
        return None;
    }
    let (engines, line) = (
        analyst.line_of(&at, PROBE_SHARE, given_up),
        analyst.lines(&at, PROBE_SHARE, 1, &moves).swap_remove(0),
    );
    (centipawns(engines.score) - centipawns(line.score) <= RESCUE_CP).then(|| [stem, &line.moves].concat())
}

/// The line, carried on by small searches if it stops too soon to show what lasts.
fn extended(game: &Game, line: &[Move], analyst: &mut Analyst) -> Vec<Move> {
    let mut line = line.to_vec();
    for _ in 0..2 {
        let end = game_after(game, &line);
        let status = end.status();
        if line.len() >= LEAST_PLIES || status.outcome.is_some() || status.can_claim_draw {
            break;
        }
        line.extend(analyst.best(&end, EXTENDING_SHARE).moves);
    }
    line
}

fn sensible_defences(game: &Game, count: usize, share: f64, analyst: &mut Analyst) -> Vec<Vec<Move>> {
    if game.position().legal_moves().len() < 2 {
        return Vec::new();
    }
    let lines = analyst.lines(game, share, count, &[]);
    let Score::Cp(best) = lines[0].score else { return Vec::new() };
    let is_sensible = |score| matches!(score, Score::Cp(cp) if best - cp <= SENSIBLE_CP + best.abs() / 8);
    let mut defences: Vec<_> =
        lines.into_iter().filter(|line| is_sensible(line.score)).map(|line| line.moves).collect();
    // A student takes back first, even where the engine would rather play a gambit.
    if let Some(m) = recapture(game).filter(|m| defences.iter().all(|defence| defence[0].to() != m.to())) {
        let line = analyst.line_of(game, share / count as f64, m);
        defences.extend(matches!(line.score, Score::Cp(cp) if best - cp <= PAWN).then_some(line.moves));
    }
    defences
}

/// The best way to take back what the last move took, if that wins something on the square.
fn recapture(game: &Game) -> Option<Move> {
    taking(game.position(), game.moves().last().filter(|last| last.is_capture())?.to())
}
