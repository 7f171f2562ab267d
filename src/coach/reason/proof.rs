//! Whether a gain holds against every sensible defence, and not just the one in the engine's line.

use shakmaty::{Chess, Move, Position};

use super::{
    PAWN,
    settled::{SettledLine, taking},
    tactic::{HORIZON, Tactic},
};
use crate::{
    chess::{Game, Score, exchange},
    coach::Analyst,
};

/// For each of the defender's first turns: how many defences are tried, and the share of a budget for them.
const DEFENCES: [(usize, f64); 3] = [(3, 0.3), (2, 0.15), (2, 0.1)];
const EXTENDING_SHARE: f64 = 0.05;
const ILLUSTRATING_SHARE: f64 = 0.1;
/// A defence is sensible within this many centipawns of the best, and a twelfth of the score.
const SENSIBLE_CP: i32 = 35;

pub struct Proof {
    /// The line of the defence that keeps most, or the engine's own line if the gain does not hold.
    pub tactic: Tactic,
    pub holds: bool,
    /// Where the first move seems to lose its piece and the defender declines: what taking it would run into.
    pub if_taken: Option<Tactic>,
}

/// `line` starts in `game`, and material is counted from `baseline`.
pub fn prove(game: &Game, line: &[Move], baseline: &Chess, analyst: &mut Analyst) -> Option<Proof> {
    attempt(game, line, baseline, analyst).filter(|proof| proof.holds)
}

/// As [`prove`], but a gain that the line shows and some defence may avoid is returned too.
pub fn attempt(game: &Game, line: &[Move], baseline: &Chess, analyst: &mut Analyst) -> Option<Proof> {
    let line = extended(game, line, analyst);
    let shown = Some(Tactic::new(game, &line, baseline)).filter(|tactic| tactic.gain >= PAWN)?;
    let held = is_forcing(&shown).then(|| best_defended(game, line, baseline, analyst)).flatten();
    Some(match held {
        Some(tactic) => Proof { if_taken: illustrate(game, &tactic, baseline, analyst), tactic, holds: true },
        None => Proof { tactic: shown, holds: false, if_taken: None },
    })
}

/// The line against the sensible defence that keeps most, unless that keeps everything.
fn best_defended(
    game: &Game,
    mut line: Vec<Move>,
    baseline: &Chess,
    analyst: &mut Analyst,
) -> Option<Tactic> {
    let mut tactic = Tactic::new(game, &line, baseline);
    for (turn, (count, share)) in DEFENCES.into_iter().enumerate() {
        let ply = 2 * turn + 1;
        if ply > tactic.moves.len() || is_plain_capture(&tactic) {
            break;
        }
        let stem = line[..ply].to_vec();
        for defence in sensible_defences(&after(game, &stem), count, share, analyst) {
            let other = extended(game, &[&stem[..], &defence].concat(), analyst);
            let outcome = Tactic::new(game, &other, baseline);
            // A defence that is mated has kept nothing, nor has one that only takes longer to lose as much.
            let end = SettledLine::whole(game.position(), &other);
            let lost = exchange::balance(end.end().board(), tactic.winner)
                - exchange::balance(baseline.board(), tactic.winner);
            if outcome.gain < tactic.gain && lost < tactic.gain && !Tactic::whole(game, &other).mates() {
                (tactic, line) = (outcome, other);
            }
        }
        if tactic.gain < PAWN {
            return None;
        }
    }
    Some(tactic)
}

/// After a move that threatens nothing the loser has choices, so a line with such moves proves little.
fn is_forcing(tactic: &Tactic) -> bool {
    let (plies, idle) = (tactic.moves.len(), tactic.idle_moves());
    match tactic.gain / PAWN {
        ..=1 => idle == 0 && plies <= 5,
        2 => idle == 0 && plies <= 9 || idle == 1 && plies <= 5,
        _ => idle == 0 || idle == 1 && plies <= 7,
    }
}

/// One capture of a piece, whose gain the exchange on its square shows by itself.
fn is_plain_capture(tactic: &Tactic) -> bool {
    tactic.moves.len() == 1
        && tactic.gain >= 5 * PAWN
        && exchange::gain(tactic.board(0), tactic.winner, tactic.moves[0]) >= tactic.gain
}

pub fn after(game: &Game, moves: &[Move]) -> Game {
    let mut end = game.clone();
    moves.iter().for_each(|&m| end.play(m));
    end
}

/// The line, carried on by a small search if it stops too soon to show what lasts.
pub fn extended(game: &Game, line: &[Move], analyst: &mut Analyst) -> Vec<Move> {
    let end = after(game, line);
    let status = end.status();
    if line.len() >= HORIZON || status.outcome.is_some() || status.can_claim_draw {
        return line.to_vec();
    }
    [line, &analyst.best(&end, EXTENDING_SHARE).moves].concat()
}

fn sensible_defences(game: &Game, count: usize, share: f64, analyst: &mut Analyst) -> Vec<Vec<Move>> {
    if game.position().legal_moves().len() < 2 {
        return Vec::new();
    }
    let lines = analyst.lines(game, share, count, &[]);
    let Score::Cp(best) = lines[0].score else { return Vec::new() };
    let is_sensible = |score| matches!(score, Score::Cp(cp) if best - cp <= SENSIBLE_CP + best.abs() / 12);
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

fn illustrate(game: &Game, tactic: &Tactic, baseline: &Chess, analyst: &mut Analyst) -> Option<Tactic> {
    let first = tactic.moves[0];
    let taking = taking(&tactic.positions[1], first.to())?;
    if tactic.proof.get(1).is_some_and(|reply| reply.to() == first.to()) {
        return None;
    }
    let stem = [first, taking];
    let taken = Some(after(game, &stem)).filter(|taken| taken.status().outcome.is_none())?;
    let line = [&stem[..], &analyst.best(&taken, ILLUSTRATING_SHARE).moves].concat();
    let (whole, cut) = (Tactic::whole(game, &line), Tactic::new(game, &line, baseline));
    if whole.mates() { Some(whole) } else { Some(cut).filter(|cut| cut.gain >= tactic.gain) }
}
