//! One position on its way through `human`'s stages, for each of several ratings.

use std::sync::Arc;

use shakmaty::{Chess, Move};

use super::reweighing::{Evidence, Survey, Timing};
use crate::{
    chess::{Game, pgn::Speed, rating::RatingScale},
    eval::nnue::{NnueEvaluator, Quantised},
    nets::human::{
        Encoded, Pace, RATINGS, ShallowScore, Situation,
        judge::{self, Case, LastTurn, Opinion},
    },
    search,
};

pub struct Inference<'a> {
    game: &'a Game,
    /// On the scale of Lichess's rapid games.
    ratings: &'a [u16],
    timing: Timing,
    survey: Survey<'a, NnueEvaluator>,
    /// The mover's position two plies ago.
    last_turn: Option<(Chess, Vec<ShallowScore>)>,
}

impl<'a> Inference<'a> {
    pub fn new(game: &'a Game, ratings: &'a [u16], timing: Timing, shallow_scorer: &Arc<Quantised>) -> Self {
        let mut evaluator = NnueEvaluator::new(shallow_scorer.clone());
        let last_turn = game.moves().len().checked_sub(2).map(|ply| {
            let position = game.position_before(ply);
            let shallow_scores = search::shallow_scores(&position, &mut evaluator);
            (position, shallow_scores)
        });
        Self { game, ratings, timing, survey: Survey::new(game, evaluator), last_turn }
    }

    fn situation<'b>(&self, position: &'b Chess, recent: &'b [Move], rapid: u16) -> Situation<'b> {
        let (pace, scale) = match self.timing.speed {
            Some(Speed::Bullet) => (Pace::Bullet, RatingScale::LichessBullet),
            Some(Speed::Blitz) => (Pace::Blitz, RatingScale::LichessBlitz),
            Some(Speed::Rapid) | None => (Pace::Rapid, RatingScale::LichessRapid),
            Some(Speed::Classical | Speed::Correspondence) => {
                (Pace::Classical, RatingScale::LichessClassical)
            }
        };
        // The networks learnt each speed's games with that speed's own ratings.
        let rating = RATINGS.into_iter().find(|&own| scale.to_lichess_rapid(own.into()) >= rapid.into());
        Situation { position, recent, rating: rating.unwrap_or(*RATINGS.end()), pace }
    }

    /// For the first network: the position at each rating, and then the last turn at each.
    pub fn questions(&self) -> Vec<Encoded> {
        let moves = self.game.moves();
        let then = self
            .last_turn
            .as_ref()
            .map(|(position, shallow_scores)| (position, &moves[..moves.len() - 2], shallow_scores));
        let turns = std::iter::once((self.game.position(), moves, &self.survey.shallow_scores)).chain(then);
        let at_each_rating = |(position, recent, shallow_scores): (_, _, &Vec<_>)| {
            let encode = |&rating| Encoded::new(&self.situation(position, recent, rating), shallow_scores);
            Vec::from_iter(self.ratings.iter().map(encode))
        };
        turns.flat_map(at_each_rating).collect()
    }

    /// For the judge, from the `answers` to the questions.
    pub fn cases(&self, answers: &[Vec<f32>]) -> Vec<Encoded> {
        let (now, then) = answers.split_at(self.ratings.len());
        let encode = |(index, &rating): (usize, &u16)| {
            let case = Case {
                situation: &self.situation(self.game.position(), self.game.moves(), rating),
                opinion: Opinion { shallow_scores: &self.survey.shallow_scores, probabilities: &now[index] },
                last_turn: self.last_turn.as_ref().map(|(position, shallow_scores)| LastTurn {
                    position,
                    opinion: Opinion { shallow_scores, probabilities: &then[index] },
                }),
                is_atypical: false,
            };
            case.encode()
        };
        self.ratings.iter().enumerate().map(encode).collect()
    }

    /// For the re-weighing. Without a judge there are no `shares`.
    pub fn evidence(mut self, answers: &[Vec<f32>], shares: &[Vec<f32>]) -> Vec<Evidence> {
        let evidence = |(index, (first, &rating)): (usize, (&Vec<f32>, &u16))| {
            let revised = judge::revise(first, shares.get(index).map_or(&[], Vec::as_slice));
            self.survey.evidence(first, &revised, rating, self.timing)
        };
        answers.iter().zip(self.ratings).enumerate().map(evidence).collect()
    }
}
