//! A game, move by move.

mod choices;
mod label;
mod side_lines;
mod survey;
mod types;

use label::Theory;
use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color, Position};
pub use side_lines::{review_side_lines, side_lines};
use survey::{Step, Stop};
pub use types::{Figures, Flag, HumanView, Label, ReviewedGame, ReviewedMove, SideSummary};

use super::{
    Analyst, ByPhase, Phase,
    arithmetic::{self, MoveFigures},
    puzzle::{self, Puzzle},
    round_to,
};
use crate::{
    chess::{Game, Line, MoveText, Outcome, fen, notation, openings, pgn::PgnGame},
    engines::Provenance,
    nets::batcher::BatchError,
};

const KEY_MOMENTS: usize = 4;
/// What a moment counts for even if nobody would find the remedy, beside 1 for a sure find.
const UNFINDABLE_WORTH: f64 = 0.35;

pub type Ratings = ByColor<Option<u16>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub game: ReviewedGame,
    pub puzzles: Vec<Puzzle>,
}

impl Review {
    /// Fills in all that comes from the upload and not from the search, so that a review can serve the same moves again.
    pub fn attach(&mut self, index: usize, pgn: &PgnGame) {
        (self.game.index, self.game.tags, self.game.warnings) =
            (index, pgn.tags.clone(), pgn.warnings.clone());
        self.game
            .moves
            .iter_mut()
            .zip(pgn.clocks_ms())
            .for_each(|(reviewed, clock)| reviewed.clock_ms = clock);
        if self.game.moves.iter().any(|m| !m.variations.is_empty()) {
            self.game.warnings.extend(side_lines::pass_warning(pgn));
        }
        self.puzzles.iter_mut().for_each(|puzzle| puzzle.game = index);
    }
}

/// What the review of so many moves may spend, in shares of a budget. A single move needs more than its part.
pub fn allowance(plies: usize) -> f64 {
    1.4 * plies as f64 + 9.0
}

/// `on_progress` hears how many plies have been searched.
pub fn review_game(
    game: &Game,
    ratings: Ratings,
    engine: Provenance,
    analyst: &mut Analyst,
    on_progress: impl FnMut(usize),
) -> Result<Review, BatchError> {
    let stops = survey::survey(game, 0, analyst, on_progress);
    let (moves, figures) = review_steps(game, &stops, ratings, analyst)?;
    let mut puzzles = Vec::new();
    for step in steps(&stops).filter(|step| puzzle::is_chance(step.scores())) {
        let reply = game.moves().get(step.after.game.moves().len()).copied();
        puzzles.extend(puzzle::mine(&step.after.game, reply, analyst)?);
    }
    let summary = |color| summarise(color, &moves, &figures);
    let game = ReviewedGame {
        index: 1,
        tags: Default::default(),
        start_fen: fen::write(game.start()),
        chess960: game.is_chess960(),
        warnings: Vec::new(),
        rating_scale: None,
        ratings: Default::default(),
        engine,
        degraded: analyst.is_degraded(),
        opening: openings::named_positions(game).pop(),
        white: summary(Color::White),
        black: summary(Color::Black),
        key_moments: key_moments(&moves),
        moves,
    };
    Ok(Review { game, puzzles })
}

/// Reviews the last move of `game` alone.
pub fn review_last_move(
    game: &Game,
    rating: Option<u16>,
    analyst: &mut Analyst,
) -> Result<Option<ReviewedMove>, BatchError> {
    let stops = survey::survey(game, game.moves().len().saturating_sub(1), analyst, |_| {});
    let reviewed = review_steps(game, &stops, ByColor::new_with(|_| rating), analyst)?.0.pop();
    Ok(reviewed.zip(steps(&stops).next()).map(|(reviewed, step)| ReviewedMove {
        reason: reviewed.reason.or_else(|| step.as_fault().quicker_mate()),
        ..reviewed
    }))
}

fn review_line(
    game: &Game,
    first_ply: usize,
    ratings: Ratings,
    analyst: &mut Analyst,
) -> Result<Vec<ReviewedMove>, BatchError> {
    let stops = survey::survey(game, first_ply, analyst, |_| {});
    Ok(review_steps(game, &stops, ratings, analyst)?.0)
}

fn steps(stops: &[Stop]) -> impl Iterator<Item = Step<'_>> {
    stops.windows(2).map(|pair| Step { before: &pair[0], after: &pair[1] })
}

fn review_steps(
    game: &Game,
    stops: &[Stop],
    ratings: Ratings,
    analyst: &mut Analyst,
) -> Result<(Vec<ReviewedMove>, Vec<MoveFigures>), BatchError> {
    let named = openings::named_positions(game);
    let theory = |ply: usize| match named.iter().find(|opening| opening.ply >= ply) {
        Some(opening) if opening.ply == ply => Theory::Named,
        Some(_) => Theory::Passing,
        None => Theory::Past,
    };
    // Every label is settled before any other search, so that ratings cannot change them through the hash table.
    let labels: Vec<Label> =
        steps(stops).map(|step| label::label(step, theory(step.after.game.moves().len()), analyst)).collect();
    let scores: Vec<_> =
        stops.iter().map(|stop| stop.line.score.for_side(stop.game.position().turn())).collect();
    let figures =
        arithmetic::move_figures(&scores, stops[0].game.position().turn(), game.position().is_checkmate());

    let mut phase = Phase::Opening;
    let mut moves = Vec::new();
    for ((step, label), figures) in steps(stops).zip(labels).zip(&figures) {
        phase = phase.max(Phase::of(step.position().board()));
        moves.push(describe(step, label, phase, figures.accuracy, ratings[figures.mover], analyst)?);
    }
    Ok((moves, figures))
}

fn describe(
    step: Step,
    label: Label,
    phase: Phase,
    accuracy: f64,
    rating: Option<u16>,
    analyst: &mut Analyst,
) -> Result<ReviewedMove, BatchError> {
    let (position, after, played) = (step.position(), step.after.game.position(), step.played());
    let mover = position.turn();
    let acceptable = if label.is_fault() { choices::acceptable_moves(step, analyst) } else { Vec::new() };
    let mut human = None;
    if let Some(rating) = rating {
        let prediction = analyst.predictor.predict_blocking(&step.before.game, rating)?;
        let good = if label.is_fault() {
            acceptable.clone()
        } else {
            choices::likely_good_moves(step, &prediction, analyst)
        };
        human = Some(choices::human_view(step, rating, &prediction, &good));
    }
    let (score_before, score_after) = (step.scores().0.for_side(mover), step.scores().1.for_side(mover));
    let outcome = Outcome::of(after);
    Ok(ReviewedMove {
        ply: step.after.game.moves().len(),
        move_number: position.fullmoves().get(),
        side: mover.into(),
        uci: notation::uci(position, played),
        san: notation::san(position, played),
        fen_before: fen::write(position),
        fen: fen::write(after),
        score: outcome.map_or(Some(score_after), Outcome::score),
        win_percent: score_after.rounded_win_percent(),
        outcome,
        phase,
        clock_ms: None,
        accuracy: round_to(accuracy, 1),
        label,
        best: Line::new(position, &step.before.line.moves, Some(score_before)),
        acceptable_moves: acceptable.into_iter().map(|m| MoveText::new(position, m)).collect(),
        reason: label.is_fault().then(|| step.as_fault().reason(analyst)).flatten(),
        reasons: Vec::new(),
        refutation: None,
        idea: None,
        flags: Vec::new(),
        variations: Vec::new(),
        human,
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
        overall: within(None),
        phases: ByPhase::new_with(|phase| Some(within(Some(phase))).filter(|figures| figures.moves > 0)),
    }
}

fn key_moments(moves: &[ReviewedMove]) -> Vec<usize> {
    let worth = |m: &ReviewedMove| {
        let (before, after) = m.chances();
        (before - after)
            * (UNFINDABLE_WORTH + m.human.as_ref().map_or(0.5, |human| human.good_move_probability))
    };
    let mut serious: Vec<_> = moves.iter().filter(|m| m.label.is_serious()).collect();
    serious.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    serious.into_iter().take(KEY_MOMENTS).map(|m| m.ply).collect()
}
