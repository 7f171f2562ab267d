//! What a person can see about one move. The order is part of the weights' format.

use shakmaty::{Bitboard, Board, Chess, Color, File, Move, Position, Role, Square, attacks as reach};

use super::{
    board_features::SCORE_EDGES,
    scene::{Rows, Scene, ShallowScore, Tension, bucket, kind, kind_or_none},
};
use crate::chess::{attacks, exchange};

const LOSS_EDGES: [i32; 17] = [1, 8, 16, 26, 38, 52, 70, 92, 120, 160, 210, 280, 380, 520, 720, 1_000, 2_500];

/// A move, played.
pub struct Played<'a> {
    pub scene: &'a Scene<'a>,
    pub m: Move,
    pub from: Square,
    pub role: usize,
    pub after: Chess,
    pub tension: Tension,
    /// What the piece attacks before and after.
    pub old_reach: Bitboard,
    pub new_reach: Bitboard,
    /// By static exchange on the square.
    gain: i32,
    /// 0 if that exchange loses, 1 if it is level, 2 if it wins.
    pub safety: usize,
}

fn cheapest_attacker(board: &Board, square: Square, by: Color) -> Option<(Role, Square)> {
    let attackers = attacks::attackers(board, square, by);
    Role::ALL.into_iter().find_map(|role| Some((role, (attackers & board.by_role(role)).first()?)))
}

impl<'a> Played<'a> {
    pub fn new(scene: &'a Scene<'a>, m: Move) -> Self {
        let mut after = scene.situation.position.clone();
        after.play_unchecked(m);
        let (from, gain) = (m.from().unwrap_or(m.to()), exchange::gain(scene.board, scene.us, m));
        Self {
            scene,
            m,
            from,
            role: kind(m.role()),
            tension: Tension::of(after.board()),
            old_reach: scene.board.attacks_from(from),
            new_reach: after.board().attacks_from(m.to()),
            gain,
            safety: bucket(gain, &[0, 1]),
            after,
        }
    }

    pub fn write(&self, shallow_score: &ShallowScore, rows: &mut Rows) {
        rows.one([(self.role, 6), (bucket(self.gain, &[-500, -299, -199, -99, 1, 101, 201, 301, 501]), 10)]);
        self.geometry(rows);
        self.impression(shallow_score, rows);
        self.own_safety(rows);
        self.aggression(rows);
        self.continuity(rows);
    }

    fn geometry(&self, rows: &mut Rows) {
        let Self { scene, m, from, role, .. } = *self;
        let (to, board) = (m.to(), scene.board);
        rows.one([(role, 6), (scene.square(from), 64)]);
        rows.one([(usize::from(m.is_capture()), 2), (role, 6), (scene.square(to), 64)]);
        rows.one([(scene.square(from), 64), (scene.square(to), 64)]);
        rows.one([(role, 6), (scene.offset(from, to), 225)]);
        rows.one([(role, 6), (kind_or_none(m.capture()), 6), (self.safety, 3)]);
        rows.one([
            (
                kind_or_none(m.promotion()) + usize::from(m.is_castle()) + 6 * usize::from(m.is_en_passant()),
                7,
            ),
            (self.safety, 3),
        ]);
        rows.one([(role, 6), (scene.phase(), 8), (usize::from(scene.situation.position.is_check()), 2)]);
        for color in [scene.us, !scene.us] {
            rows.one([(role, 6), (scene.offset(board.king_of(color).unwrap_or(to), to), 225)]);
        }

        let pawns_on = |file: File, color: Color| board.by_piece(color.pawn()) & Bitboard::from_file(file);
        let openness = |square: Square| {
            Color::ALL.map(|color| usize::from(pawns_on(square.file(), color ^ scene.us.is_white()).any()))
        };
        let ([a, b], [c, d]) = (openness(from), openness(to));
        rows.one([(role, 6), (2 * a + b, 4), (2 * c + d, 4)]);
        let rank = scene.square(to) / 8;
        let can_stop = |pawn: Square| pawn.file().distance(to.file()) <= 1 && scene.square(pawn) / 8 > rank;
        let is_passed = !board.by_piece((!scene.us).pawn()).into_iter().any(can_stop);
        rows.one([(role, 6), (usize::from(is_passed), 2), (rank, 8)]);
        let freedom = |reach: Bitboard| {
            bucket((reach & !board.by_color(scene.us)).count() as i32, &[2, 4, 6, 8, 11, 15])
        };
        rows.one([(role, 6), (freedom(self.old_reach), 7), (freedom(self.new_reach), 7)]);
    }

    fn impression(&self, shallow_score: &ShallowScore, rows: &mut Rows) {
        let scene = self.scene;
        let loss = bucket(scene.best_settled - shallow_score.settled, &LOSS_EDGES);
        let rank = scene.shallow_scores.iter().filter(|other| other.settled > shallow_score.settled).count();
        rows.one([(loss, 18), (self.safety, 3), (usize::from(self.m.is_capture()), 2)]);
        rows.one([(bucket(rank as i32, &[1, 2, 3, 4, 5, 7, 10, 14, 20]), 10)]);
        rows.one([(bucket(scene.best_standing - shallow_score.standing, &LOSS_EDGES), 18), (self.safety, 3)]);
        rows.one([(bucket(shallow_score.settled, &SCORE_EDGES), 15), (loss / 3, 6)]);
        rows.one([
            (bucket(shallow_score.standing - shallow_score.settled, &[1, 60, 150, 300, 600]), 6),
            (self.role, 6),
        ]);
    }

    /// What the move rescues, guards and leaves to be taken.
    fn own_safety(&self, rows: &mut Rows) {
        let Self { scene, m, from, role, .. } = *self;
        let (us, board, before, now) = (scene.us, self.after.board(), &scene.tension, &self.tension);
        let danger = |board, tension: &Tension, square| {
            let attacker = tension.attacked_by[!us]
                .contains(square)
                .then(|| cheapest_attacker(board, square, !us))
                .flatten();
            [
                (role, 6),
                (kind_or_none(attacker.map(|(role, _)| role)), 7),
                (usize::from(tension.attacked_by[us].contains(square)), 2),
            ]
        };
        rows.one(danger(scene.board, before, from));
        rows.one(danger(board, now, m.to()));
        let change = [before.hanging.contains(from), now.hanging.contains(m.to())].map(usize::from);
        rows.one([(before.stake(us), 5), (now.stake(us), 5), (change[0], 2), (change[1], 2)]);

        // A capture from afar, or backwards, is the kind that people overlook.
        let punishment = now.worst[us].1.and_then(|victim| {
            let (attacker, origin) = cheapest_attacker(board, victim, !us)?;
            let is_backwards = scene.square(origin) / 8 < scene.square(victim) / 8;
            let cause = if victim == m.to() { 0 } else { 1 + usize::from(before.hanging.contains(victim)) };
            Some([kind(attacker), origin.distance(victim) as usize - 1, usize::from(is_backwards), cause])
        });
        rows.many([6, 5, 2, 3], punishment);

        let friends = board.by_color(us) & !board.kings() & now.attacked_by[!us];
        let guard = |square| {
            [role, kind_or_none(board.role_at(square)), usize::from(before.hanging.contains(square))]
        };
        rows.many([6, 6, 2], (friends & self.new_reach & !self.old_reach).into_iter().map(guard));
        let is_pinned = |board: &Board, square| {
            let royals = board.by_color(us) & (board.kings() | board.queens());
            royals
                .into_iter()
                .any(|royal| attacks::pins(board, us, royal).any(|(shield, _)| shield == square))
        };
        rows.one([
            (role, 6),
            (usize::from(is_pinned(scene.board, from)), 2),
            (usize::from(is_pinned(board, m.to())), 2),
        ]);
        let siege = |board: &Board, tension: &Tension| {
            board.king_of(us).map_or(0, |king| (reach::king_attacks(king) & tension.attacked_by[!us]).count())
        };
        rows.one([(siege(scene.board, before), 5), (siege(board, now), 5)]);
    }

    /// What the move checks and threatens.
    fn aggression(&self, rows: &mut Rows) {
        let Self { scene, m, role, safety, .. } = *self;
        let (us, board, before, now) = (scene.us, self.after.board(), &scene.tension, &self.tension);
        let checkers = self.after.checkers();
        let replies = if checkers.any() { 1 + self.after.legal_moves().len() } else { 0 };
        rows.one([(role, 6), (replies, 7), (safety, 3), (usize::from(checkers.without(m.to()).any()), 2)]);
        let new_victims = now.hanging & !before.hanging & board.by_color(!us);
        rows.one([(before.stake(!us), 5), (now.stake(!us), 5), (new_victims.count(), 3), (safety.min(1), 2)]);

        let targets = self.new_reach & board.by_color(!us);
        let target = |square| {
            let state = if now.hanging.contains(square) {
                2
            } else {
                usize::from(now.attacked_by[!us].contains(square))
            };
            [
                role,
                kind_or_none(board.role_at(square)) - 1,
                state,
                usize::from(self.old_reach.contains(square)),
                safety.min(1),
            ]
        };
        rows.many([6, 6, 3, 2, 2], targets.into_iter().map(target));
        let uncovered = now.attacked_by[us] & !before.attacked_by[us] & !self.new_reach & board.by_color(!us);
        rows.many([7], uncovered.into_iter().map(|square| [kind_or_none(board.role_at(square))]));
        let through =
            reach::attacks(m.to(), m.role().of(us), board.occupied() & !self.new_reach) & !self.new_reach;
        let lined_up = |behind: Square| {
            let front = (reach::between(m.to(), behind) & board.occupied()).first()?;
            Some([
                role,
                usize::from(!targets.contains(front)),
                kind_or_none(board.role_at(front)),
                kind_or_none(board.role_at(behind)),
            ])
        };
        rows.many([5, 2, 7, 7], (through & board.by_color(!us)).into_iter().filter_map(lined_up));

        let ring = board.king_of(!us).map_or(Bitboard::EMPTY, reach::king_attacks);
        let doubled = (ring & self.new_reach)
            .into_iter()
            .filter(|&square| attacks::attackers(board, square, us).more_than_one())
            .count();
        rows.one([
            (role, 6),
            ((ring & self.old_reach).count(), 3),
            ((ring & self.new_reach).count(), 4),
            (doubled, 3),
        ]);
    }

    /// How the move answers the opponent's last one, and follows the player's own.
    fn continuity(&self, rows: &mut Rows) {
        let Self { scene, m, from, role, .. } = *self;
        let (to, last) = (m.to(), scene.recent(1));
        rows.many([2, 225], last.map(|last| [usize::from(last.is_capture()), scene.offset(last.to(), to)]));
        rows.many([225], last.map(|last| [scene.offset(last.to(), from)]));
        let answer = |last: Move| {
            let contact = if last.to() == to { 2 } else { usize::from(self.new_reach.contains(last.to())) };
            [
                role,
                kind(last.role()),
                usize::from(scene.board.attacks_from(last.to()).contains(from)),
                contact,
            ]
        };
        rows.many([6, 6, 2, 3], last.map(answer));
        let opened = |last: Move| {
            last.from().map(|left| {
                [role, usize::from(left == to), usize::from(reach::between(from, to).contains(left))]
            })
        };
        rows.many([6, 2, 2], last.and_then(opened));
        for back in [2, 4] {
            let plan = |own: Move| {
                let vacated = own.from().unwrap_or(own.to());
                let square = if vacated == to {
                    1
                } else {
                    2 * usize::from(reach::between(from, to).contains(vacated))
                };
                let supported = scene.board.attacks_from(own.to()).contains(to);
                [
                    role,
                    usize::from(own.to() == from),
                    square,
                    usize::from(supported),
                    usize::from(m.is_capture()),
                ]
            };
            rows.many([6, 2, 3, 2, 2], scene.recent(back).map(plan));
        }
        rows.many(
            [6, 6, 8],
            scene.recent(2).map(|own| [role, kind(own.role()), own.to().distance(to) as usize]),
        );
    }
}
