//! The judge's inputs: the first network's, and more. Their order is part of the weights' format.

use shakmaty::{Bitboard, Board, ByColor, Color, Position, Square, attacks::king_attacks};

use super::{Case, past::Past, shortlist, tactics::Tactics};
use crate::{
    chess::attacks,
    nets::human::{
        Encoded, board_features,
        move_features::Played,
        scene::{Rows, Scene, bucket, kind, kind_or_none},
    },
};

/// With the sizes of the two tables.
pub fn encode(case: &Case) -> (Encoded, [usize; 2]) {
    let (scene, mut encoded) = (Scene::new(case.situation, case.opinion.shallow_scores), Encoded::default());
    let (past, position) = (Past::new(&scene, case.last_turn), case.situation.position);
    let tactics = ByColor::new_with(|color| Tactics::of(position, &scene.tension, color));

    let mut rows = Rows::new(&mut encoded.boards);
    board_features::write(&scene, &mut rows);
    past.write_board(&mut rows);
    rows.one([(usize::from(case.is_atypical), 2)]);
    for Tactics { safe_checks, fork, mates, .. } in [tactics[scene.us], tactics[!scene.us]] {
        rows.one([(safe_checks, 16)]);
        rows.one([(fork, 5), (usize::from(mates), 2)]);
    }
    let mut sizes = [rows.close(), 0];

    let places = shortlist(case.opinion.probabilities);
    for shallow_score in places.iter().map(|&place| &scene.shallow_scores[place]) {
        let (played, mut rows) = (Played::new(&scene, shallow_score.m), Rows::new(&mut encoded.moves));
        played.write(shallow_score, &mut rows);
        surroundings::<3>(&played, shallow_score.m.to(), &mut rows);
        surroundings::<2>(&played, played.from, &mut rows);
        control(&played, &mut rows);
        threats(&played, &tactics, &mut rows);
        past.write_move(&played, scene.best_settled - shallow_score.settled, &mut rows);
        sizes[1] = rows.close();
    }
    encoded.move_counts.push(places.len());
    (encoded, sizes)
}

/// The pieces near a square, by their place relative to it, as a convolution would read them.
fn surroundings<const RADIUS: usize>(played: &Played, centre: Square, rows: &mut Rows) {
    let scene = played.scene;
    let near = (scene.board.occupied().without(played.from).into_iter())
        .filter(|&square| square.distance(centre) as usize <= RADIUS);
    let place = |square| {
        let (piece, offset) = (scene.board.piece_at(square)?, scene.offset(centre, square));
        let [rank, file] = [offset / 15, offset % 15].map(|step| step + RADIUS - 7);
        Some([played.role, usize::from(piece.color == scene.us), kind(piece.role), rank, file])
    };
    rows.many([6, 2, 6, 2 * RADIUS + 1, 2 * RADIUS + 1], near.filter_map(place));
}

/// What the move does to each side's hold on squares.
fn control(played: &Played, rows: &mut Rows) {
    let Played { scene, m, role, safety, .. } = *played;
    let (us, before, board, now) = (scene.us, &scene.tension, played.after.board(), &played.tension);
    let [friends, foes] = [us, !us].map(|color| attacks::attackers(board, m.to(), color));
    rows.one([(role, 6), (friends.count(), 4), (foes.count(), 4), (usize::from(m.is_capture()), 2)]);
    let cheapest =
        |pieces: Bitboard| kind_or_none(pieces.into_iter().filter_map(|at| board.role_at(at)).min());
    rows.many([6, 6, 7], m.capture().map(|victim| [role, kind(victim), cheapest(friends)]));
    for color in [us, !us] {
        let gain = now.attacked_by[color].count() as i32 - before.attacked_by[color].count() as i32;
        rows.one([(role, 6), (bucket(gain, &[-5, -2, 0, 1, 3, 6]), 7)]);
    }
    let deserted = board.by_color(us).without(m.to()) & !board.kings() & played.old_reach & !played.new_reach;
    let desertion = |square| {
        let state =
            [now.attacked_by[us], now.attacked_by[!us]].map(|held| usize::from(held.contains(square)));
        [role, kind_or_none(board.role_at(square)), state[0], state[1]]
    };
    rows.many([6, 6, 2, 2], deserted.into_iter().map(desertion));
    let flights = |board: &Board, color: Color| {
        let ring = board.king_of(color).map_or(Bitboard::EMPTY, king_attacks);
        (ring & !board.by_color(color) & !now.attacked_by[!color]).count()
    };
    rows.one([(flights(board, !us), 5), (usize::from(played.after.is_check()), 2), (safety, 3)]);
    rows.one([(flights(board, us), 5), (role, 6)]);
    let cornered = |square| {
        let escapes = board.attacks_from(square) & !board.by_color(!us) & !now.attacked_by[us];
        [kind_or_none(board.role_at(square)), escapes.count()]
    };
    rows.many([6, 4], (now.hanging & board.by_color(!us) & !board.pawns()).into_iter().map(cornered));
}

/// Each side's tactics before the move and after it.
fn threats(played: &Played, before: &ByColor<Tactics>, rows: &mut Rows) {
    for color in [played.scene.us, !played.scene.us] {
        let (old, new) = (before[color], Tactics::of(&played.after, &played.tension, color));
        rows.one([(new.safe_checks, 16), (usize::from(new.safe_checks & !old.safe_checks != 0), 2)]);
        rows.one([(old.fork, 5), (new.fork, 5)]);
        rows.one([(old.pawn_targets, 3), (new.pawn_targets, 3)]);
        rows.one([(usize::from(old.mates), 2), (usize::from(new.mates), 2), (played.safety, 3)]);
    }
}
