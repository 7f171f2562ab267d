//! A pawn that no pawn can stop, the more so the further it has come.

use shakmaty::{Chess, Color, Position, Role};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{is_passed, pawns, rank_of},
};
use crate::coach::reason::{facts::Claim, settled::SettledLine};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    let count = |position: &Chess| passed(position, contrast.winner).len();
    let is_new = |found: &Finding| count(&contrast.shown.positions[found.ply]) > count(contrast.before());
    all([contrast.new_or_grown_fact(passed).filter(is_new), runs(contrast), stops_a_pawn(contrast)])
}

/// A pawn that is passed already sets off within two moves, and gets further than any does in the other line.
fn runs(contrast: &Contrast) -> Option<Finding> {
    let own = steps(contrast.shown, contrast.winner);
    let others = contrast.other.map_or(Vec::new(), |other| steps(other, contrast.winner));
    let &(rank, index) = own.iter().filter(|(rank, _)| *rank < 7).max()?;
    let is_further = others.iter().all(|&(other, _)| other < rank);
    (own[0].1 <= contrast.key + 2 && is_further && rank >= 3).then(|| {
        Finding::new(Claim::PawnRuns)
            .with_size(rank)
            .with_actors([contrast.shown.moves[index].to()])
            .at(index + 1)
    })
}

/// The best move blocks or newly covers the square in front of a passed pawn that runs after the played one.
fn stops_a_pawn(contrast: &Contrast) -> Option<Finding> {
    let ((before, m, after), other) = (contrast.key_move().filter(|_| contrast.key == 0)?, contrast.other?);
    let &(rank, index) = steps(other, !contrast.winner).first().filter(|(_, index)| *index <= 3)?;
    let (pawn, stop) = (other.moves[index].from()?, other.moves[index].to());
    let covers = m.to() == stop
        || (after.board().attacks_from(m.to()).contains(stop)
            && !before.board().attacks_from(m.from()?).contains(stop));
    let stays = steps(contrast.shown, !contrast.winner).is_empty()
        && pawns(after.board(), !contrast.winner).contains(pawn);
    (covers && stays).then(|| {
        Finding::new(Claim::StopsPawn).with_size(rank).with_actors([m.to()]).with_targets([pawn]).at(1)
    })
}

/// The rank and the index of each of a side's first three moves that takes a passed pawn safely forward.
fn steps(line: &SettledLine, color: Color) -> Vec<(usize, usize)> {
    let step = |index: usize| {
        let (m, board) = (line.moves[index], line.positions[index].board());
        let is_taken = line.moves.get(index + 1).is_some_and(|reply| reply.to() == m.to());
        (m.role() == Role::Pawn && is_passed(board, m.from()?, color) && !m.is_capture() && !is_taken)
            .then(|| (rank_of(m.to(), color), index))
    };
    (usize::from(line.positions[0].turn() != color)..line.moves.len())
        .step_by(2)
        .take(3)
        .filter_map(step)
        .collect()
}

fn passed(position: &Chess, winner: Color) -> Vec<Finding> {
    let board = position.board();
    let finding = |pawn| Finding::new(Claim::PassedPawn).with_size(rank_of(pawn, winner)).with_actors([pawn]);
    pawns(board, winner).into_iter().filter(|&pawn| is_passed(board, pawn, winner)).map(finding).collect()
}
