//! A game, move by move.

mod candidates;
mod choices;
pub mod clock;
mod comment;
mod diagnosis;
mod label;
mod moves;
mod side_lines;
mod story;
pub mod survey;
mod types;

pub use super::reason::Flag;
pub use candidates::{Candidate, compare_candidates};
pub use comment::BadMove;
pub use diagnosis::{Diagnosis, FEW_FIND};
use moves::{ReviewedLine, review_line};
use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};
pub use side_lines::review_side_lines;

pub use types::{Figures, HumanView, Label, ReviewedGame, ReviewedMove, SideSummary};

use super::{
    Analyst, ByPhase, Language, Phase,
    arithmetic::{self, MoveFigures},
    performance::{self, Evidence, Model},
    puzzle::{self, Puzzle},
    reason::{Reason, Row},
    round_to,
};
use crate::{
    chess::{
        Game, Side, fen, openings,
        pgn::{PgnGame, Speed},
        rating::RatingScale,
    },
    engines::Provenance,
    nets::batcher::BatchError,
};

/// Shares of a budget: what the puzzles of a game may spend for each ply, and what one of them needs.
const PUZZLE_SHARES_FOR_A_PLY: f64 = 0.3;
const SHARES_FOR_A_PUZZLE: f64 = 20.0;
const KEY_MOMENTS: usize = 4;
/// What a moment counts for even if nobody would find the remedy, beside 1 for a sure find.
const UNFINDABLE_WORTH: f64 = 0.35;

pub type Ratings = ByColor<Option<u16>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub game: ReviewedGame,
    pub puzzles: Vec<Puzzle>,
    /// What White's and Black's moves say about their ratings, by phase. Older reviews have none.
    #[serde(default)]
    pub evidence: Option<[[Evidence; 3]; 2]>,
}

impl Review {
    /// Fills in all that comes from the upload and not from the search, so that a review can serve the same moves again.
    pub fn attach(&mut self, index: usize, pgn: &PgnGame) {
        (self.game.index, self.game.tags, self.game.warnings) =
            (index, pgn.tags.clone(), pgn.warnings.clone());
        let is_timed = pgn.header().speed() != Some(Speed::Correspondence);
        for ((m, clock), node) in self.game.moves.iter_mut().zip(pgn.clocks_ms()).zip(&pgn.main_line.nodes) {
            (m.clock_ms, m.time_spent_ms) = (clock, node.elapsed_ms().filter(|_| is_timed));
        }
        let ByColor { white, black } = pgn.starting_times_ms();
        self.game.start_clock_ms = types::StartClocks { white, black };
        if self.game.moves.iter().any(|m| !m.variations.is_empty()) {
            self.game.warnings.extend(side_lines::pass_warning(pgn));
        }
        self.puzzles.iter_mut().for_each(|puzzle| puzzle.game = index);
        self.game.word(Language::English);
    }

    /// Gathers the evidence for each side's rating, from the moves of `game` and its speed.
    pub fn weigh_moves(
        &mut self,
        game: &Game,
        speed: Option<Speed>,
        analyst: &mut Analyst,
    ) -> Result<(), BatchError> {
        let features = performance::features(game, speed, analyst)?;
        self.evidence = Some([&features.white, &features.black].map(|side| Model::built_in().weigh(side)));
        self.game.degraded |= analyst.is_degraded();
        Ok(())
    }

    /// Sets each side's `performance` from the evidence.
    pub fn rate_sides(&mut self, scale: RatingScale) {
        for (side, phases) in
            [&mut self.game.white, &mut self.game.black].into_iter().zip(self.evidence.into_iter().flatten())
        {
            side.performance = Model::built_in().estimate(phases.into_iter().sum(), 1, scale);
        }
    }
}

impl ReviewedGame {
    /// Puts every text into `language`, and tells each side's story.
    pub fn word(&mut self, language: Language) {
        self.diagnose();
        self.moves.iter_mut().for_each(|m| m.word(language));
        [self.white.summary, self.black.summary] =
            [Side::White, Side::Black].map(|side| story::tell(self, side, language));
    }
}

/// What the review of so many moves may spend, in shares of a budget. A single move needs more than its part.
pub fn allowance(plies: usize) -> f64 {
    1.35 * plies as f64 + 10.0
}

/// `on_progress` hears how many plies have been searched.
pub fn review_game(
    game: &Game,
    ratings: Ratings,
    engine: Provenance,
    analyst: &mut Analyst,
    on_progress: impl FnMut(usize),
) -> Result<Review, BatchError> {
    let ReviewedLine { positions, moves, figures } = review_line(game, 0, ratings, analyst, on_progress)?;
    let puzzles = mine_puzzles(game, &positions, analyst)?;
    let summary = |color| summarise(color, &moves, &figures);
    let game = ReviewedGame {
        index: 1,
        tags: Default::default(),
        start_fen: fen::write(game.start()),
        chess960: game.is_chess960(),
        warnings: Vec::new(),
        rating_scale: None,
        ratings: Default::default(),
        start_clock_ms: Default::default(),
        engine,
        degraded: analyst.is_degraded(),
        opening: openings::named_positions(game).pop(),
        white: summary(Color::White),
        black: summary(Color::Black),
        key_moments: key_moments(&moves),
        moves,
    };
    Ok(Review { game, puzzles, evidence: None })
}

/// Reviews the last move of `game` alone.
pub fn review_last_move(
    game: &Game,
    rating: Option<u16>,
    analyst: &mut Analyst,
) -> Result<Option<ReviewedMove>, BatchError> {
    let first_ply = game.moves().len().saturating_sub(1);
    Ok(review_line(game, first_ply, ByColor::new_with(|_| rating), analyst, |_| {})?.moves.pop())
}

/// All that could be said against the last move of `game`, if it is a fault, with what the ranking sees of each.
pub fn candidates_of_last_move(game: &Game, analyst: &mut Analyst) -> Vec<(Reason, Row)> {
    // Each of the two positions gets about what it gets round a fault in a whole game.
    let positions =
        analyst.within(2.7, |analyst| survey::survey(game, game.moves().len() - 1, analyst, |_| {}));
    let step = survey::steps(&positions).next().filter(|step| {
        !step.is_engines_choice() && arithmetic::judge(step.scores().0, step.scores().1).is_some()
    });
    step.map_or(Vec::new(), |step| step.as_fault(&step.reply()).candidates(analyst))
}

/// A puzzle is checked at full strength or not at all, so a game with many chances may leave the last ones out.
fn mine_puzzles(
    game: &Game,
    positions: &[survey::Searched],
    analyst: &mut Analyst,
) -> Result<Vec<Puzzle>, BatchError> {
    let allowed = PUZZLE_SHARES_FOR_A_PLY * game.moves().len() as f64 + 2.0 * SHARES_FOR_A_PUZZLE;
    analyst.within(allowed, |analyst| {
        let mut puzzles = Vec::new();
        for step in survey::steps(positions).filter(|step| puzzle::is_chance(step.scores())) {
            if analyst.left() < SHARES_FOR_A_PUZZLE {
                break;
            }
            let reply = game.moves().get(step.after.game.moves().len()).copied();
            puzzles.extend(puzzle::mine(&step.after.game, reply, analyst)?);
        }
        Ok(puzzles)
    })
}

fn summarise(color: Color, moves: &[ReviewedMove], figures: &[MoveFigures]) -> SideSummary {
    let within = |phase: Option<Phase>| {
        let counts = |(m, figures): &(&ReviewedMove, &MoveFigures)| {
            figures.mover == color && phase.is_none_or(|phase| m.phase == phase)
        };
        let (moves, figures): (Vec<&ReviewedMove>, Vec<MoveFigures>) =
            moves.iter().zip(figures).filter(counts).map(|(m, figures)| (m, *figures)).unzip();
        let count = |label| moves.iter().filter(|m| m.label == label).count();
        Figures {
            moves: moves.len(),
            accuracy: arithmetic::accuracy(&figures).map(|accuracy| round_to(accuracy, 1)),
            acpl: arithmetic::average_centipawn_loss(&figures),
            inaccuracies: count(Label::Inaccuracy),
            mistakes: count(Label::Mistake),
            blunders: count(Label::Blunder),
        }
    };
    SideSummary {
        performance: None,
        summary: Default::default(),
        overall: within(None),
        phases: ByPhase::new_with(|phase| Some(within(Some(phase))).filter(|figures| figures.moves > 0)),
    }
}

fn key_moments(moves: &[ReviewedMove]) -> Vec<usize> {
    let worth = |m: &ReviewedMove| {
        m.cost() * (UNFINDABLE_WORTH + m.human.as_ref().map_or(0.5, |human| human.good_move_probability))
    };
    let mut serious: Vec<_> = moves.iter().filter(|m| m.label.is_serious()).collect();
    serious.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    // Each side's worst error is among them, so that a winner has something to go over too.
    let other_side =
        serious.iter().position(|m| m.side != serious[0].side).filter(|&rank| rank >= KEY_MOMENTS);
    other_side.into_iter().for_each(|rank| serious.swap(rank, KEY_MOMENTS - 1));
    serious.into_iter().take(KEY_MOMENTS).map(|m| m.ply).collect()
}
