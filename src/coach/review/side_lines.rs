//! The variations of a study, reviewed like its main line.

use super::{Ratings, Review, ReviewedMove, review_line};
use crate::{
    chess::{
        Game, Warning,
        pgn::{PgnGame, Variation},
    },
    coach::{Analyst, earlier_review},
    nets::batcher::BatchError,
};

/// A variation, as far as its first pass.
struct SideLine {
    /// From the start of the game to the end of the variation.
    game: Game,
    /// The plies before the variation's own moves.
    first_ply: usize,
    /// The way to the move that it replaces: a move's index in its line and one of its variations, in turn.
    branches: Vec<(usize, usize)>,
    replaced: usize,
}

/// Every variation with a move to review, each before those inside it. An earlier review's own are left out.
fn side_lines(pgn: &PgnGame) -> Vec<SideLine> {
    let mut found = Vec::new();
    let own = earlier_review::without_earlier_review(pgn.clone());
    collect(&own.main_line, Game::new(own.start.clone()), &[], &mut found);
    found
}

fn collect(line: &Variation, mut game: Game, branches: &[(usize, usize)], found: &mut Vec<SideLine>) {
    for (replaced, node) in line.nodes.iter().enumerate() {
        let Some(played) = node.played else { return };
        let starts_with_move =
            |line: &&Variation| line.nodes.first().is_some_and(|node| node.played.is_some());
        for (index, variation) in node.variations.iter().filter(starts_with_move).enumerate() {
            let mut end = game.clone();
            variation.nodes.iter().map_while(|node| node.played).for_each(|m| end.play(m));
            found.push(SideLine {
                game: end,
                first_ply: game.moves().len(),
                branches: branches.to_vec(),
                replaced,
            });
            collect(variation, game.clone(), &[branches, &[(replaced, index)]].concat(), found);
        }
        game.play(played);
    }
}

/// Adds the variations of `pgn` to the review of its main line.
pub fn review_side_lines(
    review: &mut Review,
    pgn: &PgnGame,
    ratings: Ratings,
    analyst: &mut Analyst,
) -> Result<(), BatchError> {
    for SideLine { game, first_ply, branches, replaced } in side_lines(pgn) {
        let reviewed = review_line(&game, first_ply, ratings, analyst, |_| {})?.moves;
        let parent = (branches.into_iter())
            .fold(&mut review.game.moves, |line: &mut Vec<ReviewedMove>, (at, index)| {
                &mut line[at].variations[index]
            });
        parent[replaced].variations.push(reviewed);
    }
    review.game.degraded = analyst.is_degraded();
    Ok(())
}

/// Says that a review of side lines stopped at a pass, if the game has one.
pub(super) fn pass_warning(pgn: &PgnGame) -> Option<Warning> {
    fn has_pass(line: &Variation) -> bool {
        line.nodes.iter().any(|node| node.played.is_none() || node.variations.iter().any(has_pass))
    }
    has_pass(&pgn.main_line).then(|| {
        Warning::new("side_line_cut", "a side line with a null move is reviewed only up to that move")
    })
}
