//! The trunk's inputs. Their order is part of the weights' format.

use shakmaty::{CastlingSide, Position};

use super::{
    RATINGS,
    scene::{Rows, Scene, bucket, kind, kind_or_none},
};
use crate::chess::exchange;

pub const SCORE_EDGES: [i32; 14] =
    [-2_000, -900, -600, -400, -250, -130, -40, 40, 130, 250, 400, 600, 900, 2_000];

pub fn write(scene: &Scene, rows: &mut Rows) {
    let Scene { board, us, tension, situation, .. } = scene;
    let (position, us) = (situation.position, *us);

    let place = |(square, piece): (_, shakmaty::Piece)| {
        [usize::from(piece.color == us), kind(piece.role), scene.square(square)]
    };
    let pieces = || board.iter();
    rows.many([2, 6, 64], pieces().map(place));
    rows.many(
        [2, 6, 64],
        pieces().filter(|&(square, piece)| tension.attacked_by[!piece.color].contains(square)).map(place),
    );
    rows.many(
        [2, 6, 64],
        pieces().filter(|&(square, piece)| !tension.attacked_by[piece.color].contains(square)).map(place),
    );
    rows.many(
        [2, 6],
        pieces()
            .filter(|&(square, _)| tension.hanging.contains(square))
            .map(place)
            .map(|[side, role, _]| [side, role]),
    );
    for back in 1..=3 {
        let m = scene.recent(back);
        rows.many([6, 64], m.map(|m| [kind(m.role()), scene.square(m.to())]));
        rows.many([64], m.and_then(|m| m.from()).map(|from| [scene.square(from)]));
        rows.one([(kind_or_none(m.map(|m| m.role())), 7), (kind_or_none(m.and_then(|m| m.capture())), 7)]);
    }

    // Every step up to the rating is on, so that neighbouring ratings share what they learn.
    let steps = usize::from(situation.rating.saturating_sub(*RATINGS.start()) + 50) / 100;
    rows.many([19], (0..=steps.min(18)).map(|step| [step]));
    rows.one([(situation.pace as usize, 5)]);
    for color in [us, !us] {
        rows.one(CastlingSide::ALL.map(|side| (usize::from(position.castles().has(color, side)), 2)));
    }
    rows.one([(usize::from(position.is_check()), 2), (scene.phase(), 8)]);
    rows.one([(tension.stake(us), 5), (tension.stake(!us), 5)]);
    rows.one([(bucket(scene.best_settled, &SCORE_EDGES), 15)]);
    rows.one([(bucket(exchange::balance(board, us), &SCORE_EDGES), 15)]);
    rows.one([(scene.shallow_scores.len() / 4, 14)]);
    let playable = scene
        .shallow_scores
        .iter()
        .filter(|shallow_score| shallow_score.settled > scene.best_settled - 120)
        .count();
    rows.one([(bucket(playable as i32, &[2, 3, 4, 6, 10, 16, 24]), 8)]);
}
