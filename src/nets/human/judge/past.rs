//! What the last moves tell about the player's mind. People go on with their plans, and overlook a thing twice.

use shakmaty::{Bitboard, Chess, Move, Position, Square};

use super::Opinion;
use crate::nets::human::{
    ShallowScore,
    move_features::Played,
    scene::{Rows, Scene, Tension, bucket, kind, kind_or_none},
};

/// Plies since a piece arrived. A longer stay reads like an unknown one.
const AGE_EDGES: [i32; 6] = [2, 4, 6, 10, 14, REMEMBERED_PLIES as i32];
const REMEMBERED_PLIES: usize = 20;
/// In thousandths.
const CHANCE_EDGES: [i32; 8] = [3, 10, 25, 50, 100, 180, 300, 500];
const LOSS_EDGES: [i32; 5] = [20, 60, 120, 250, 500];

/// The same player's turn, two plies ago. The situation's recent moves include the two since.
#[derive(Clone, Copy)]
pub struct LastTurn<'a> {
    pub position: &'a Chess,
    pub opinion: Opinion<'a>,
}

pub struct Past<'a> {
    scene: &'a Scene<'a>,
    then: Option<Then<'a>>,
}

struct Then<'a> {
    opinion: Opinion<'a>,
    best_settled: i32,
    played: Move,
    /// 0 to 4, from a surprise to a forced move.
    played_chance: usize,
    played_loss: usize,
    /// The pieces that hung before the player's move, and after it.
    hanging: [Bitboard; 2],
}

/// 0 to 8.
fn chance(probability: f32) -> usize {
    bucket((1_000.0 * probability) as i32, &CHANCE_EDGES)
}

impl<'a> Then<'a> {
    fn new(LastTurn { position, opinion }: LastTurn<'a>, played: Move) -> Option<Self> {
        let place = opinion.shallow_scores.iter().position(|shallow_score| shallow_score.m == played)?;
        let best_settled = opinion.shallow_scores.iter().map(|shallow_score| shallow_score.settled).max()?;
        let mut after = position.clone();
        after.play_unchecked(played);
        Some(Self {
            opinion,
            best_settled,
            played,
            played_chance: bucket((1_000.0 * opinion.probabilities[place]) as i32, &[30, 120, 350, 700]),
            played_loss: bucket(best_settled - opinion.shallow_scores[place].settled, &LOSS_EDGES),
            hanging: [position, &after].map(|position| Tension::of(position.board()).hanging),
        })
    }

    /// 0 to 3: a bit for each of the two moments.
    fn hung(&self, square: Square) -> usize {
        usize::from(self.hanging[0].contains(square)) + 2 * usize::from(self.hanging[1].contains(square))
    }

    /// How likely the player was to make a move of some kind.
    fn chance_of(&self, is_of_kind: impl Fn(Move) -> bool) -> usize {
        let moves = self.opinion.shallow_scores.iter().zip(self.opinion.probabilities);
        chance(
            moves
                .filter(|(shallow_score, _)| is_of_kind(shallow_score.m))
                .map(|(_, probability)| probability)
                .sum(),
        )
    }
}

impl<'a> Past<'a> {
    pub fn new(scene: &'a Scene<'a>, last_turn: Option<LastTurn<'a>>) -> Self {
        Self {
            scene,
            then: last_turn.zip(scene.recent(2)).and_then(|(turn, played)| Then::new(turn, played)),
        }
    }

    /// The last move to a square, with its age from 0 to 5.
    fn arrival(&self, square: Square) -> Option<(usize, Move)> {
        let recent = self.scene.situation.recent.iter().rev().take(REMEMBERED_PLIES);
        (0..).zip(recent).find(|(_, m)| m.to() == square).map(|(back, &m)| (bucket(back, &AGE_EDGES), m))
    }

    fn age(&self, square: Square) -> usize {
        self.arrival(square).map_or(AGE_EDGES.len(), |(age, _)| age)
    }

    pub fn write_board(&self, rows: &mut Rows) {
        let (scene, then) = (self.scene, self.then.as_ref());
        for back in [4, 6] {
            rows.many([6, 64], scene.recent(back).map(|m| [kind(m.role()), scene.square(m.to())]));
        }
        rows.many([5, 6], then.map(|then| [then.played_chance, then.played_loss]));
        let gift = |then: &Then| {
            let swing = scene.best_settled - then.best_settled;
            [bucket(swing, &[-500, -250, -120, -50, -15, 15, 50, 120, 250, 500]), then.played_loss]
        };
        rows.many([11, 6], then.map(gift));
        let stale = |then: &'_ Then, square: Square| {
            [usize::from(scene.board.color_at(square) == Some(scene.us)), then.hung(square)]
        };
        let hanging = scene.tension.hanging;
        rows.many(
            [2, 4],
            then.into_iter().flat_map(|then| hanging.into_iter().map(move |at| stale(then, at))),
        );
    }

    pub fn write_move(&self, played: &Played, shallow_score_loss: i32, rows: &mut Rows) {
        let Played { scene, m, from, role, safety, .. } = *played;
        let (to, is_capture) = (m.to(), usize::from(m.is_capture()));
        let arrival = self.arrival(from);
        let goes_back = arrival.is_some_and(|(_, last)| last.from() == Some(to));
        let is_hanging = usize::from(scene.tension.hanging.contains(from));
        rows.one([(role, 6), (self.age(from), 7), (usize::from(goes_back), 2), (is_hanging, 2)]);
        rows.many([7, 6, 3], m.capture().map(|victim| [self.age(to), kind(victim), safety]));
        let targets = played.new_reach & !played.old_reach & scene.board.by_color(!scene.us);
        rows.many(
            [7, 7],
            targets.into_iter().map(|at| [kind_or_none(scene.board.role_at(at)), self.age(at)]),
        );

        let then = self.then.as_ref();
        let is_same = |old: Move| (old.from(), old.to(), old.promotion()) == (m.from(), to, m.promotion());
        let same = then.and_then(|then| {
            let place =
                then.opinion.shallow_scores.iter().position(|shallow_score| is_same(shallow_score.m))?;
            Some((then, then.opinion.shallow_scores[place], chance(then.opinion.probabilities[place])))
        });
        rows.many(
            [9, 5, 2],
            same.map(|(then, _, chance)| [chance, then.played_chance, usize::from(then.played.is_capture())]),
        );
        rows.many(
            [9, 2, 2],
            same.map(|(_, old, chance)| [chance, usize::from(old.m.is_capture()), is_capture]),
        );
        let losses = |(then, old, _): (&Then, ShallowScore, _)| {
            [
                bucket(then.best_settled - old.settled, &LOSS_EDGES),
                bucket(shallow_score_loss, &LOSS_EDGES),
                is_capture,
            ]
        };
        rows.many([6, 6, 2], same.map(losses));
        let is_new = |then: &Then| [role, usize::from(then.played.to() == from), is_capture];
        rows.many([6, 2, 2], then.filter(|_| same.is_none()).map(is_new));
        rows.many([9, 2], then.map(|then| [then.chance_of(|old| old.from() == m.from()), is_hanging]));
        rows.many(
            [9, 2],
            then.map(|then| [then.chance_of(|old| old.to() == to && !is_same(old)), is_capture]),
        );

        rows.many([6, 4, 2], then.map(|then| [role, then.hung(from), is_hanging]));
        rows.many(
            [6, 4, 3],
            then.zip(m.capture()).map(|(then, victim)| [kind(victim), then.hung(to), safety]),
        );
        let left = then.zip(played.tension.worst[scene.us].1);
        rows.many([5, 4], left.map(|(then, victim)| [played.tension.stake(scene.us), then.hung(victim)]));
    }
}
