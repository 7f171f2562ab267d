//! What a report says.

use serde::Serialize;
use utoipa::ToSchema;

use super::{ExampleAt, GameResult, Moment};
use crate::{
    chess::Side,
    coach::{ByPhase, reason::Motif},
};

/// A finding from fewer games or cases than this is marked.
pub(super) const SMALL_SAMPLE: usize = 5;
const MAX_EXAMPLES: usize = 3;

#[derive(Clone, Default, Serialize, ToSchema)]
pub struct ExamplePosition {
    pub review: String,
    pub game: usize,
    /// In a player's report: the game's id in their history, where it outlives the review.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub game_id: Option<String>,
    pub ply: usize,
    /// Before the move.
    pub fen: String,
    pub uci: String,
    pub san: String,
    #[schema(required)]
    pub text: Option<String>,
    /// The other player's name, as the game gives it.
    #[schema(required)]
    pub opponent: Option<String>,
    #[schema(required, format = Date)]
    pub date: Option<String>,
}

/// How often something happened, and where to see it.
#[derive(Clone, Default, Serialize, ToSchema)]
pub struct Finding {
    pub count: usize,
    /// Too few cases to conclude from.
    pub small_sample: bool,
    /// The costliest first.
    pub examples: Vec<ExamplePosition>,
    #[serde(skip)]
    costs: Vec<f64>,
}

impl Finding {
    pub fn add(&mut self, cases: usize) {
        self.count += cases;
        self.small_sample = self.count < SMALL_SAMPLE;
    }

    /// Keeps the move as an example if it is among the costliest.
    pub fn show(&mut self, moment: Moment, example_at: ExampleAt) {
        let rank = self.costs.partition_point(|&earlier| earlier >= moment.cost);
        if rank < MAX_EXAMPLES {
            self.examples.insert(rank, example_at(moment.ply));
            self.costs.insert(rank, moment.cost);
            self.examples.truncate(MAX_EXAMPLES);
            self.costs.truncate(MAX_EXAMPLES);
        }
    }
}

/// Mean accuracy over `count` games, with their worst moves.
#[derive(Clone, Default, Serialize, ToSchema)]
pub struct AccuracyFinding {
    pub accuracy: f64,
    #[serde(flatten)]
    pub games: Finding,
    /// A whole number, so that the order of the games cannot tip the rounding of the mean.
    #[serde(skip)]
    sum_of_tenths: f64,
}

impl AccuracyFinding {
    pub(super) fn add(&mut self, accuracy: f64, errors: impl Iterator<Item = Moment>, example_at: ExampleAt) {
        self.games.add(1);
        self.sum_of_tenths += (10.0 * accuracy).round();
        self.accuracy = (self.sum_of_tenths / self.games.count as f64).round() / 10.0;
        errors.for_each(|error| self.games.show(error, example_at));
    }
}

/// For the player. A game without a result is in none of them.
#[derive(Clone, Copy, Default, Serialize, ToSchema)]
pub struct Results {
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
}

impl Results {
    pub fn add(&mut self, result: Option<GameResult>) {
        match result {
            Some(GameResult::Win) => self.wins += 1,
            Some(GameResult::Draw) => self.draws += 1,
            Some(GameResult::Loss) => self.losses += 1,
            None => {}
        }
    }

    pub fn games(self) -> usize {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, from 0 to 1.
    pub fn score(self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.games().max(1) as f64
    }
}

/// The examples are errors in the opening itself.
#[derive(Serialize, ToSchema)]
pub struct OpeningFinding {
    /// The family, such as `Sicilian Defense`.
    pub name: String,
    pub side: Side,
    #[serde(flatten)]
    pub results: Results,
    #[serde(flatten)]
    pub finding: AccuracyFinding,
}

#[derive(Serialize, ToSchema)]
pub struct MotifFinding {
    pub motif: Motif,
    #[serde(flatten)]
    pub finding: Finding,
}

/// `count` games reached such a position. The examples are the player's worst moves in those that went wrong.
#[derive(Default, Serialize, ToSchema)]
pub struct ResultFinding {
    /// Games won from a winning position, or not lost from a lost one.
    pub succeeded: usize,
    #[serde(flatten)]
    pub games: Finding,
}

/// `count` moves were made with under a tenth of the starting time.
#[derive(Default, Serialize, ToSchema)]
pub struct TimeTrouble {
    /// Mistakes and blunders among them.
    pub errors: usize,
    pub other_moves: usize,
    pub other_errors: usize,
    #[serde(flatten)]
    pub moves: Finding,
}

#[derive(Serialize, ToSchema)]
pub struct PlayerReport {
    pub games: usize,
    #[serde(flatten)]
    pub results: Results,
    pub small_sample: bool,
    #[schema(required)]
    pub overall: Option<AccuracyFinding>,
    pub phases: ByPhase<AccuracyFinding>,
    #[schema(required)]
    pub as_white: Option<AccuracyFinding>,
    #[schema(required)]
    pub as_black: Option<AccuracyFinding>,
    /// Most played first.
    pub openings: Vec<OpeningFinding>,
    /// Most frequent first.
    pub motifs_allowed: Vec<MotifFinding>,
    pub motifs_missed: Vec<MotifFinding>,
    #[schema(required)]
    pub winning_positions: Option<ResultFinding>,
    #[schema(required)]
    pub lost_positions: Option<ResultFinding>,
    /// `null` where no game has clocks.
    #[schema(required)]
    pub time_trouble: Option<TimeTrouble>,
}

impl PlayerReport {
    pub fn examples_mut(&mut self) -> impl Iterator<Item = &mut ExamplePosition> {
        let ByPhase { opening, middlegame, endgame } = &mut self.phases;
        let accuracies =
            [&mut self.overall, &mut self.as_white, &mut self.as_black, opening, middlegame, endgame];
        let openings = self.openings.iter_mut().map(|opening| &mut opening.finding);
        let motifs = self.motifs_allowed.iter_mut().chain(&mut self.motifs_missed);
        let results = self.winning_positions.iter_mut().chain(&mut self.lost_positions);
        (accuracies.into_iter().flatten().chain(openings).map(|found| &mut found.games))
            .chain(motifs.map(|found| &mut found.finding))
            .chain(results.map(|found| &mut found.games))
            .chain(self.time_trouble.iter_mut().map(|found| &mut found.moves))
            .flat_map(|finding| &mut finding.examples)
    }
}
