//! "Why not this move?": several moves of one position, judged in one search against one best move.

use fluent_bundle::FluentArgs;
use serde::Serialize;
use shakmaty::{Move, Position};
use utoipa::ToSchema;

use super::{
    comment::BadMove,
    label::{self, Theory},
    moves::{bare_move, criticise},
    survey::{Searched, Step},
    types::{Label, ReviewedMove},
};
use crate::{
    chess::{Game, Line, MoveText, Outcome, Score, openings},
    coach::{
        Analyst, Language, Phase, arithmetic, best_line,
        reason::{self, Reason, SentenceStart},
        round_to,
        wording::TEXTS,
    },
    nets::batcher::BatchError,
    search::RankedLine,
};

/// Shares of a position's budget, for each move: for the common search, and for what is said of it.
const SEARCH_SHARE: f64 = 1.0;
const WORDS_SHARE: f64 = 2.5;
/// Two searches can differ by this many points of win percent, so a smaller loss is called none.
const NOISE: f64 = 1.5;

#[derive(Serialize, ToSchema)]
pub struct Candidate {
    #[serde(rename = "move")]
    pub played: MoveText,
    /// From White's side. A mate is counted from before the move.
    pub score: Score,
    /// The points of win percent that it gives away beside the best move.
    pub loss: f64,
    pub label: Label,
    /// The opponent's best line after it, which is empty if the move ends the game.
    pub reply: Line,
    /// What is wrong with it, if anything sure can be said.
    pub reasons: Vec<Reason>,
    /// What this move does.
    #[schema(required)]
    pub idea: Option<Reason>,
    /// Its purpose, its reply, and how it differs from the best move.
    pub comment: String,
    /// The chance that a player of `rating`, or else of 1500, chooses it.
    pub probability: f64,
}

impl Candidate {
    /// What so many candidates may spend, in shares of a budget.
    pub fn allowance(count: usize) -> f64 {
        (count + 2) as f64 * (SEARCH_SHARE + WORDS_SHARE)
    }
}

/// The best line of the position, and each of `moves` beside it, in their order.
pub fn compare_candidates(
    game: &Game,
    moves: &[Move],
    rating: u16,
    language: Language,
    analyst: &mut Analyst,
) -> Result<(RankedLine, Vec<Candidate>), BatchError> {
    let engines_choice = best_line(game, SEARCH_SHARE, analyst).moves[0];
    let mut searched = game.position().legal_moves();
    searched.retain(|m| *m == engines_choice || moves.contains(m));
    let lines = analyst.lines(game, SEARCH_SHARE * searched.len() as f64, searched.len(), &searched);
    let (before, prediction) =
        (Searched::known(game.clone(), lines[0].clone()), analyst.predictor.predict_blocking(game, rating)?);
    let mut candidates = Vec::new();
    for (done, &m) in moves.iter().enumerate() {
        let line = lines.iter().find(|line| line.moves[0] == m).cloned();
        let line = line.unwrap_or_else(|| analyst.line_of(game, SEARCH_SHARE, m));
        let probability = prediction.iter().find(|(other, _)| *other == m).map_or(0.0, |found| found.1);
        let part = 1.0 / (moves.len() - done + 1) as f64;
        candidates
            .push(analyst.with_part(part, |analyst| judge(&before, &line, probability, language, analyst)));
    }
    Ok((before.line, candidates))
}

fn judge(
    before: &Searched,
    line: &RankedLine,
    probability: f32,
    language: Language,
    analyst: &mut Analyst,
) -> Candidate {
    let (game, position) = (&before.game, before.game.position());
    let after = game.after(line.moves[0]);
    let score = match line.score {
        Score::Mate(moves @ 2..) => Score::Mate(1 - moves),
        score => -score,
    };
    let mut reply = RankedLine { score, is_scored: true, moves: line.moves[1..].to_vec() };
    if reply.moves.is_empty() && Outcome::of(after.position()).is_none() {
        reply.moves = analyst.best(&after, SEARCH_SHARE / 4.0).moves;
    }
    let is_named =
        openings::named_positions(&after).last().is_some_and(|named| named.ply == after.moves().len());
    let after = Searched::known(after, reply);
    let step = Step { before, after: &after };
    let theory = if is_named && step.judgment().is_none() { Theory::Named } else { Theory::Past };
    let mut reviewed = bare_move(step, label::label(step, theory, analyst), Phase::of(position.board()), 0.0);
    let fault = step.as_fault(&after.line);
    let criticism = match (reviewed.label.is_fault(), step.is_engines_choice()) {
        (true, _) => fault.criticism(analyst),
        (false, false) => fault.oversights(analyst),
        (false, true) => Default::default(),
    };
    criticise(step, &mut reviewed, criticism);
    // What a mistake tries to do is no help beside what is wrong with it.
    let idea = (!reviewed.label.is_serious()).then(|| reason::idea(game, line, analyst)).flatten();
    let idea = idea.map(|idea| idea.into_played().worded(language));
    reviewed.word(language);
    let loss = arithmetic::loss(before.line.score, line.score);
    let comment =
        reviewed.comment.clone().filter(|_| reviewed.label.is_fault() || !reviewed.reasons.is_empty());
    Candidate {
        played: MoveText::new(position, line.moves[0]),
        score: line.score.for_side(position.turn()),
        loss: round_to(loss, 1),
        label: reviewed.label,
        reply: Line::new(after.game.position(), &after.line.moves, Some(score.for_side(!position.turn()))),
        comment: comment.unwrap_or_else(|| describe_sound_move(&reviewed, idea.as_ref(), loss, language)),
        reasons: reviewed.reasons,
        idea,
        probability: round_to(probability.into(), 4),
    }
}

/// How it stands to the best move, what it does, and what follows.
fn describe_sound_move(m: &ReviewedMove, idea: Option<&Reason>, loss: f64, language: Language) -> String {
    let id = match () {
        () if m.best.san.first() == Some(&m.san) => "candidate_best",
        () if loss < NOISE => "candidate_equal",
        () => "candidate_second",
    };
    let best = m.best.san.first().map_or(String::new(), |san| language.san(san));
    let rank =
        TEXTS.say(language, id, &FluentArgs::from_iter([("move", language.san(&m.san)), ("best", best)]));
    let outlook =
        BadMove { played: &m.san, reasons: &[], refutation: m.refutation.as_ref() }.best_reply(language);
    let purpose = idea.and_then(|idea| idea.summary(SentenceStart::Found, language));
    [Some(rank), purpose, outlook].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
