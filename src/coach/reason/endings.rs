//! Faults that change what kind of game is left: a draw, or a pawn ending.

use shakmaty::{Chess, Move, Position};

use super::{Fault, PAWN, Reason, ReasonKind};
use crate::{
    chess::{Game, Line, MoveText, Outcome, Score, Side, exchange},
    search::RankedLine,
};

/// Plies within which a draw must be claimable, or the last pieces gone, for the first move to be the cause.
const SOON: usize = 5;
const WON_CP: i32 = 300;

/// A move that ends the game as a draw, or lets it be claimed.
pub fn immediate_draw(fault: Fault) -> Option<Reason> {
    let after = fault.after();
    let draw = draw_at(&after).filter(|_| fault.reply.score == Score::Cp(0))?;
    let words = match after.status().outcome {
        Some(Outcome::Stalemate) => "is stalemate".to_owned(),
        Some(_) => "leaves too little material to mate".to_owned(),
        None => format!("allows {draw}"),
    };
    Some(Reason {
        theme: super::Theme::Draw,
        concept: None,
        certainty: super::Certainty::Proved,
        kind: ReasonKind::Allowed,
        motifs: Vec::new(),
        squares: vec![fault.played.to().to_string()],
        line: Line::new(after.position(), &[], Some(Score::Cp(0))),
        material: 0,
        text: format!("{} {words}.", fault.san()),
    })
}

pub fn reason(fault: Fault) -> Option<Reason> {
    let (before, after) = (fault.game.position(), fault.after());
    let cases = [(ReasonKind::Allowed, &after, fault.reply), (ReasonKind::Missed, fault.game, fault.best)];
    cases.into_iter().find_map(|(kind, game, line)| {
        let (plies, point) = forced_draw(game, line).or_else(|| won_pawn_ending(before, game, line))?;
        let (start, proof) = (game.position(), &line.moves[..plies]);
        let lead = |position: &Chess| exchange::balance(position.board(), start.turn());
        Some(Reason {
            theme: super::Theme::Draw,
            concept: None,
            certainty: super::Certainty::Proved,
            kind,
            motifs: Vec::new(),
            squares: vec![proof[0].to().to_string()],
            line: Line::new(start, proof, Some(line.score.for_side(start.turn()))),
            material: (lead(along(game, proof).last()?.position()) - lead(before)).max(0) / PAWN,
            text: format!("{} {}, {point}.", fault.opening(kind), MoveText::new(start, proof[0]).san),
        })
    })
}

/// The game after each of `moves`.
fn along(game: &Game, moves: &[Move]) -> impl Iterator<Item = Game> {
    moves.iter().scan(game.clone(), |current, &m| {
        current.play(m);
        Some(current.clone())
    })
}

fn draw_at(game: &Game) -> Option<&'static str> {
    let status = game.status();
    match status.outcome {
        Some(Outcome::Stalemate) => Some("stalemate"),
        Some(Outcome::InsufficientMaterial) => Some("too little material to mate"),
        None if game.position().halfmoves() >= 100 => Some("a draw by the fifty-move rule"),
        None if status.can_claim_draw => Some("a draw by repetition"),
        _ => None,
    }
}

/// The plies that show it, and the end of the sentence.
fn forced_draw(game: &Game, line: &RankedLine) -> Option<(usize, String)> {
    if line.score != Score::Cp(0) {
        return None;
    }
    let mut only_checks = true;
    (1..).zip(along(game, &line.moves)).find_map(|(plies, current)| {
        let position = current.position();
        only_checks &= plies % 2 == 0 || position.is_check();
        let recurs = current
            .repeatable_history()
            .iter()
            .rev()
            .take(plies)
            .any(|&hash| hash == Game::hash_of(position));
        if only_checks && recurs {
            return Some((plies, "with perpetual check".to_owned()));
        }
        draw_at(&current).filter(|_| plies <= SOON).map(|draw| (plies, format!("leading to {draw}")))
    })
}

fn won_pawn_ending(before: &Chess, game: &Game, line: &RankedLine) -> Option<(usize, String)> {
    let has_pieces =
        |position: &Chess| position.board().occupied() != position.board().pawns() | position.board().kings();
    if line.score.capped_cp() < WON_CP || !has_pieces(before) {
        return None;
    }
    let plies =
        1 + along(game, &line.moves).take(SOON).position(|current| !has_pieces(current.position()))?;
    Some((plies, format!("leading to a pawn ending that {} wins", Side::from(game.position().turn()))))
}
