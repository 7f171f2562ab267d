//! From searched positions to reviewed moves, in stages that each get a part of the allowance.

use shakmaty::Position;

use super::{
    Label, Ratings, ReviewedMove, allowance, choices,
    label::{self, Theory},
    survey::{self, Searched, Step, steps},
};
use crate::{
    chess::{Game, Line, MoveText, Outcome, fen, notation, openings},
    coach::{
        Analyst, Language, Phase,
        arithmetic::{self, MoveFigures},
        reason::{self, Criticism},
        round_to,
    },
    nets::batcher::BatchError,
};

/// What each stage may spend of what the earlier ones have left. The views of people get the rest.
const SURVEY_PART: f64 = 0.62;
const PRAISE_PART: f64 = 0.15;
const FAULTS_PART: f64 = 0.82;
const IDEAS_PART: f64 = 0.6;
/// Of one fault's part, for its reasons.
const REASONS_PART: f64 = 0.6;

pub struct ReviewedLine {
    pub positions: Vec<Searched>,
    pub moves: Vec<ReviewedMove>,
    pub figures: Vec<MoveFigures>,
}

/// Reviews the moves of `game` after the first `first_ply`, within their allowance.
pub fn review_line(
    game: &Game,
    first_ply: usize,
    ratings: Ratings,
    analyst: &mut Analyst,
    on_progress: impl FnMut(usize),
) -> Result<ReviewedLine, BatchError> {
    analyst.within(allowance(game.moves().len() - first_ply), |analyst| {
        let positions =
            analyst.with_part(SURVEY_PART, |analyst| survey::survey(game, first_ply, analyst, on_progress));
        let steps: Vec<Step> = steps(&positions).collect();
        let scores: Vec<_> = steps.iter().map(Step::scores).collect();
        let figures = arithmetic::figures_of_moves(
            &scores,
            positions[0].game.position().turn(),
            game.position().is_checkmate(),
        );
        let mut moves = analyst.with_part(PRAISE_PART, |analyst| labelled(game, &steps, &figures, analyst));

        let faults = moves.iter().filter(|m| m.label.is_fault()).count();
        let mut pairs: Vec<_> = steps.iter().copied().zip(&mut moves).collect();
        analyst.with_part(FAULTS_PART, |analyst| {
            for (done, (step, reviewed)) in pairs.iter_mut().filter(|(_, m)| m.label.is_fault()).enumerate() {
                // Most faults need less than their even part, so each may take more.
                analyst.with_part(1.5 / (faults - done) as f64, |analyst| {
                    explain_fault(*step, reviewed, analyst)
                });
            }
        });
        analyst.with_part(IDEAS_PART, |analyst| {
            pairs
                .iter_mut()
                .filter(|(_, m)| !m.label.is_fault())
                .for_each(|(step, reviewed)| remark_on(*step, reviewed, analyst));
        });
        // Last, so that ratings change nothing else, whether through the hash table or the allowance.
        for (step, reviewed) in pairs {
            let Some(rating) = ratings[step.position().turn()] else { continue };
            let prediction = analyst.predictor.predict_blocking(&step.before.game, rating)?;
            let good = if reviewed.label.is_fault() {
                let parse = |text: &MoveText| notation::parse_move(step.position(), &text.uci).ok();
                reviewed.acceptable_moves.iter().filter_map(parse).collect()
            } else {
                choices::likely_good_moves(step, &prediction, analyst)
            };
            reviewed.human = Some(choices::human_view(step, rating, &prediction, &good));
            reviewed.diagnose(None);
        }
        moves.iter_mut().for_each(|m| m.comment = m.comment_in(Language::English));
        Ok(ReviewedLine { positions, moves, figures })
    })
}

fn labelled(
    game: &Game,
    steps: &[Step],
    figures: &[MoveFigures],
    analyst: &mut Analyst,
) -> Vec<ReviewedMove> {
    let named = openings::named_positions(game);
    let theory = |ply: usize| match named.iter().find(|opening| opening.ply >= ply) {
        Some(opening) if opening.ply == ply => Theory::Named,
        Some(_) => Theory::Passing,
        None => Theory::Past,
    };
    let phases = Phase::along(&game.positions());
    let describe = |(&step, figures): (&Step, &MoveFigures)| {
        let ply = step.after.game.moves().len();
        bare_move(step, label::label(step, theory(ply), analyst), phases[ply - 1], figures.accuracy)
    };
    steps.iter().zip(figures).map(describe).collect()
}

pub(super) fn bare_move(step: Step, label: Label, phase: Phase, accuracy: f64) -> ReviewedMove {
    let (position, after, played) = (step.position(), step.after.game.position(), step.played());
    let (mover, outcome) = (position.turn(), Outcome::of(after));
    let (score_before, score_after) = (step.scores().0.for_side(mover), step.scores().1.for_side(mover));
    ReviewedMove {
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
        time_spent_ms: None,
        accuracy: round_to(accuracy, 1),
        label,
        best: Line::new(position, &step.before.line.moves, Some(score_before)),
        acceptable_moves: Vec::new(),
        comment: None,
        reason: None,
        reasons: Vec::new(),
        refutation: None,
        idea: None,
        flags: Vec::new(),
        diagnosis: Vec::new(),
        human: None,
        variations: Vec::new(),
    }
}

fn explain_fault(step: Step, reviewed: &mut ReviewedMove, analyst: &mut Analyst) {
    analyst.with_part(REASONS_PART, |analyst| {
        criticise(step, reviewed, step.as_fault(&step.reply()).criticism(analyst));
        reviewed.idea = reason::idea(&step.before.game, &step.before.line, analyst);
    });
    let acceptable = choices::acceptable_moves(step, analyst);
    reviewed.acceptable_moves = acceptable.into_iter().map(|m| MoveText::new(step.position(), m)).collect();
}

fn remark_on(step: Step, reviewed: &mut ReviewedMove, analyst: &mut Analyst) {
    if !step.is_engines_choice() {
        let criticism = step.as_fault(&step.reply()).oversights(analyst);
        if !criticism.flags.is_empty() {
            criticise(step, reviewed, criticism);
        }
    }
    let idea = reason::idea(&step.before.game, &step.before.line, analyst);
    reviewed.idea = idea.map(|idea| if step.is_engines_choice() { idea.into_played() } else { idea });
}

pub(super) fn criticise(step: Step, reviewed: &mut ReviewedMove, Criticism { reasons, flags }: Criticism) {
    let (after, reply) = (step.after.game.position(), step.reply());
    reviewed.refutation = Some(Line::new(after, &reply.moves, Some(reply.score.for_side(after.turn()))));
    (reviewed.reason, reviewed.reasons, reviewed.flags) = (reasons.first().cloned(), reasons, flags);
}
