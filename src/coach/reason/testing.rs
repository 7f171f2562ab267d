//! Runs the motifs' detectors on given lines, so that their tests do not depend on which lines a search finds.

use shakmaty::Move;

use super::{Motif, ReasonKind, motifs_of, propose::tactical, tactic::Tactic};
use crate::chess::{Game, Score, fen, notation};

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
pub fn start(position: &str, line: &str) -> (Game, Vec<Move>) {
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
        tactical::gain(ReasonKind::Idea, &tactic(position, line), None, Score::Cp(300))
    };
    assert!(reason.motifs.contains(&motif), "{:?}", reason.motifs);
    reason.in_english().text
}

pub fn shows(motif: Motif, position: &str, line: &str) -> bool {
    let (game, line) = start(position, line);
    motifs_of(&game, &line).contains(&motif)
}
