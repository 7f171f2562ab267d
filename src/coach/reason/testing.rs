//! Runs the detectors on given lines, so that their tests do not depend on which lines a search finds.

use shakmaty::Move;

use super::{
    Concept, Fault, Motif, ReasonKind, motifs_of,
    positional::{self, Candidate},
    proof::Proof,
    tactic::Tactic,
    tactical,
};
use crate::{
    chess::{Game, Score, fen, notation},
    coach::{Analyst, Budget},
    engines::{DEFAULT_MODEL, ModelOptions, Registry},
    search::{Memory, RankedLine, Unmonitored},
};

fn moves(game: &Game, sans: &str) -> Vec<Move> {
    let mut end = game.clone();
    for san in sans.split_whitespace() {
        end.play(
            notation::parse_move(end.position(), san)
                .unwrap_or_else(|error| panic!("{san} in {sans}: {error}")),
        );
    }
    end.moves()[game.moves().len()..].to_vec()
}

/// A line may start with the opponent's move before it, as in `Bxf3 | Qxf3`.
fn start(position: &str, line: &str) -> (Game, Vec<Move>) {
    let (previous, line) = line.split_once('|').unwrap_or(("", line));
    let mut game = Game::new(fen::position(position));
    moves(&game, previous).into_iter().for_each(|m| game.play(m));
    let line = moves(&game, line);
    (game, line)
}

pub fn tactic(position: &str, line: &str) -> Tactic {
    let (game, line) = start(position, line);
    Tactic::new(&game, &line, game.start())
}

pub fn until_prize(position: &str, line: &str) -> Option<Tactic> {
    let (game, line) = start(position, line);
    Tactic::until_prize(&game, &line)
}

/// Asserts that the line has the motif, and returns its sentences as an idea.
#[track_caller]
pub fn told(motif: Motif, position: &str, line: &str) -> String {
    let (game, moves) = start(position, line);
    let reason = if Tactic::whole(&game, &moves).mates() {
        tactical::mate(ReasonKind::Idea, &game, &moves, 1)
    } else {
        tactical::gain(
            ReasonKind::Idea,
            &Proof { tactic: tactic(position, line), holds: true, if_taken: None },
            Score::Cp(300),
        )
    };
    assert!(reason.motifs.contains(&motif), "{:?}", reason.motifs);
    reason.in_english().text
}

pub fn shows(motif: Motif, position: &str, line: &str) -> bool {
    let (game, line) = start(position, line);
    motifs_of(&game, &line).contains(&motif)
}

/// What one concept's detector says of the first move of `played`, beside the line `best`.
pub fn judged(concept: Concept, position: &str, played: &str, best: &str) -> Option<String> {
    said(concept, position, played, best, positional::on_the_board)
}

/// The same with the small searches that find threats, and that drop what does not matter.
pub fn searched(concept: Concept, position: &str, played: &str, best: &str) -> Option<String> {
    let registry = Registry::open(&ModelOptions::default()).unwrap();
    let (searcher, predictor) =
        (registry.searcher(DEFAULT_MODEL).unwrap().1, registry.predictor().unwrap().1);
    let (mut memory, budget) = (Memory::with_bytes(1 << 20), Budget::nodes(100_000));
    let mut analyst = Analyst::new(&*searcher, &predictor, None, &mut memory, &Unmonitored, budget);
    said(concept, position, played, best, |fault| positional::candidates(fault, &mut analyst))
}

fn said(
    concept: Concept,
    position: &str,
    played: &str,
    best: &str,
    find: impl FnOnce(Fault) -> Vec<Candidate>,
) -> Option<String> {
    let (game, played) = start(position, played);
    let line = |moves: &[Move]| RankedLine { score: Score::Cp(0), is_scored: true, moves: moves.to_vec() };
    let (best, reply) = (line(&moves(&game, best)), line(&played[1..]));
    let fault = Fault { game: &game, played: played[0], best: &best, reply: &reply };
    let found = find(fault).into_iter().find(|found| found.reason.concept == Some(concept))?;
    let san = notation::san(game.position(), played[0]);
    Some(found.reason.amend(|facts| facts.played = Some(san)).in_english().text)
}
