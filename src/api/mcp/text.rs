//! Answers as a few lines of text, for a language model to read.

use serde_json::json;
use shakmaty::Color;

use crate::{
    api::problem::Problem,
    chess::{Line, Score, Status, Warning, pgn::Header},
    coach::{
        progress::{Homework, ProgressReport},
        review::{ReviewedGame, ReviewedMove},
    },
    service::{
        analysis::{
            AnalysisResult,
            coaching::{Explanation, HumanMoves, Subject},
            practical::PracticalChances,
        },
        players::{ListedExercise, PastAttempt, Player},
        reviews::ReviewSummary,
    },
};

const LINE_PLIES: usize = 8;
const MAX_LINES: usize = 10;
const HUMAN_MOVES: usize = 5;
const MAX_WARNINGS: usize = 5;
/// As long as the longest note.
const MAX_DATA_CHARS: usize = 2_000;
const DEGRADED: &str = "The server was busy, so this got less work than was asked for.";

/// Marks what a user wrote. It is a JSON string without angle brackets, so nothing in it can end the mark.
fn data(text: &str) -> String {
    let quoted = json!(text.chars().take(MAX_DATA_CHARS).collect::<String>()).to_string();
    format!("<data>{}</data>", quoted.replace('<', "\\u003c").replace('>', "\\u003e"))
}

/// Both quote the input, so they are data too.
fn finish(lines: impl IntoIterator<Item = String>, warnings: &[Warning]) -> String {
    let warnings = warnings
        .iter()
        .take(MAX_WARNINGS)
        .map(|warning| format!("Warning {}: {}", warning.code, data(&warning.detail)));
    Vec::from_iter(lines.into_iter().chain(warnings)).join("\n")
}

pub fn problem(problem: &Problem) -> String {
    format!(
        "Error {} ({}): {}",
        problem.status,
        json!(problem.code).as_str().unwrap_or_default(),
        data(&problem.detail)
    )
}

fn score(score: Option<Score>) -> String {
    match score {
        Some(Score::Cp(cp)) => format!("{:+.2}", f64::from(cp) / 100.0),
        Some(Score::Mate(moves)) => {
            format!("{} mates in {}", if moves > 0 { "White" } else { "Black" }, moves.abs())
        }
        None => "no score".to_owned(),
    }
}

fn moves(line: &Line) -> String {
    line.san[..line.san.len().min(LINE_PLIES)].join(" ")
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn position(fen: &str, status: Status) -> String {
    let state = match (status.outcome, status.winner) {
        (_, Some(winner)) => format!("{winner} has given checkmate"),
        (Some(_), _) => "the game is drawn".to_owned(),
        _ => format!("{} to move", if fen.contains(" w ") { "White" } else { "Black" }),
    };
    format!("Position: {fen} ({state}).")
}

pub fn analysis(analysis: &AnalysisResult) -> String {
    let mut lines = vec![position(&analysis.fen, analysis.status)];
    lines.extend(
        (1..)
            .zip(analysis.lines.iter().take(MAX_LINES))
            .map(|(rank, line)| format!("Line {rank} ({}): {}", score(line.score), moves(line))),
    );
    lines.extend(analysis.degraded.then(|| DEGRADED.to_owned()));
    finish(lines, &analysis.warnings)
}

fn verdict(m: &ReviewedMove) -> String {
    let after = m.score.map_or("checkmate".to_owned(), |after| score(Some(after)));
    format!(
        "{}: {} (from {} to {after}). {}",
        m.numbered(),
        m.label.as_ref(),
        score(m.best.score),
        m.comment.as_deref().unwrap_or_default()
    )
    .trim_end()
    .to_owned()
}

pub fn explanation(explanation: &Explanation) -> String {
    let mut lines = Vec::new();
    match &explanation.subject {
        Subject::Move(m) => {
            lines.extend([verdict(m), format!("Best line: {}", moves(&m.best))]);
            lines.extend(m.idea.iter().map(|idea| idea.text.clone()));
            lines.extend(
                m.refutation
                    .iter()
                    .filter(|line| !line.san.is_empty())
                    .map(|line| format!("After {}: {}", m.san, moves(line))),
            );
            lines.extend(m.human.iter().map(|human| {
                format!(
                    "Of players rated {}, {} play it and {} find a good move.",
                    human.rating,
                    percent(human.played_probability),
                    percent(human.good_move_probability)
                )
            }));
        }
        Subject::Position(notes) => {
            lines.push(position(&notes.fen, notes.status));
            lines.extend(
                notes.best.iter().map(|best| format!("Best line ({}): {}", score(best.score), moves(best))),
            );
            lines.extend(notes.idea.iter().chain(&notes.threats).map(|reason| reason.text.clone()));
            lines.extend(notes.candidates.iter().map(|it| {
                let reply = if it.reply.san.is_empty() {
                    String::new()
                } else {
                    format!(" Reply: {}", moves(&it.reply))
                };
                format!(
                    "{}: {} ({}), chosen by {} of players. {}{reply}",
                    it.played.san,
                    it.label.as_ref(),
                    score(Some(it.score)),
                    percent(it.probability),
                    it.comment
                )
            }));
        }
    }
    lines.extend(explanation.degraded.then(|| DEGRADED.to_owned()));
    finish(lines, &explanation.warnings)
}

pub fn human_moves(answer: &HumanMoves) -> String {
    let by_rating = answer.ratings.iter().filter(|it| !it.moves.is_empty()).map(|it| {
        let moves =
            it.moves.iter().take(HUMAN_MOVES).map(|m| format!("{} {}", m.text.san, percent(m.probability)));
        format!("Rated {}: {}", it.rating, Vec::from_iter(moves).join(", "))
    });
    finish(std::iter::once(position(&answer.fen, answer.status)).chain(by_rating), &answer.warnings)
}

pub fn practical(answer: &PracticalChances) -> String {
    let mut lines = vec![position(&answer.fen, answer.status)];
    lines.extend(answer.status.outcome.is_none().then(|| {
        format!(
            "A player rated {} makes a mistake or a blunder here {} of the time.",
            answer.rating,
            percent(answer.chances.risk)
        )
    }));
    for m in &answer.chances.moves {
        let trap = m.trap.as_ref().map_or(String::new(), |trap| {
            format!(
                " Trap: {} of opponents answer {}, which loses to {}",
                percent(trap.probability),
                trap.reply.san,
                moves(&trap.refutation)
            )
        });
        let [chosen, risk, expected] = [m.probability, m.opponent_risk, m.expected_score].map(percent);
        lines.push(format!("{} ({}): chosen by {chosen}; the opponent then errs {risk} of the time; expected score {expected}.{trap}", m.text.san, score(Some(m.score))));
    }
    lines.extend(answer.degraded.then(|| DEGRADED.to_owned()));
    finish(lines, &answer.warnings)
}

pub fn game(game: &ReviewedGame) -> String {
    let mut lines = Vec::from_iter(
        game.opening.iter().map(|opening| format!("Opening: {} ({}).", opening.name, opening.eco)),
    );
    for (color, side) in [(Color::White, "White"), (Color::Black, "Black")] {
        let (summary, name) = (
            game.summary(color),
            Header(&game.tags).player(color).map_or(String::new(), |name| format!(" {}", data(name))),
        );
        let Some(accuracy) = summary.overall.accuracy else { continue };
        let performance = summary
            .performance
            .map_or(String::new(), |it| format!(", played like {} to {}", it.interval[0], it.interval[1]));
        lines.push(format!(
            "{side}{name}: accuracy {accuracy}, mistakes {}, blunders {}{performance}.",
            summary.overall.mistakes, summary.overall.blunders
        ));
        lines.push(format!("Told to {side}: {}", summary.summary.text));
    }
    let key_moments = game.moves.iter().filter(|m| game.key_moments.contains(&m.ply));
    lines.extend(
        key_moments.map(|m| format!("Key moment {} Position before it: {}", verdict(m), m.fen_before)),
    );
    finish(lines, &game.warnings)
}

/// `game` is `None` while that game is being reviewed.
pub fn review(review: &ReviewSummary, number: u64, game: Option<String>) -> String {
    let body = game.unwrap_or_else(|| {
        format!("It is {}% done. Call this tool again with that id as review.", review.progress.percent)
    });
    format!("Review {}, game {number} of {}.\n{body}", review.id, review.progress.total)
}

pub fn report(player: &Player, report: &ProgressReport) -> String {
    let mut lines = vec![format!("Player {}. {}", data(&player.id), report.summary)];
    for (rank, priority) in (1..).zip(&report.priorities) {
        lines.push(format!("Priority {rank}. {}", priority.text));
        lines.extend(priority.errors.examples.first().map(|it| {
            format!("Example: {} in {}. {}", it.san, it.fen, it.text.as_deref().unwrap_or_default())
        }));
    }
    lines.extend(report.strengths.iter().map(|strength| format!("Strength. {}", strength.text)));
    finish(lines, &report.warnings)
}

pub fn homework(
    player: &Player,
    homework: &Homework,
    exercises: &[ListedExercise],
    attempts: &[PastAttempt],
) -> String {
    let Homework { set, due, tried, solved, .. } = homework;
    let mut lines = vec![format!(
        "Player {}. Exercises: {set} set, {due} due, {tried} tried, {solved} solved.",
        data(&player.id)
    )];
    for exercise in exercises {
        let note =
            exercise.note.as_ref().map_or(String::new(), |note| format!(" The coach's note: {}", data(note)));
        lines.push(format!(
            "Exercise {} ({}, rated {}, due {}): {} Position: {}.{note}",
            exercise.id,
            exercise.kind.as_ref(),
            exercise.rating,
            exercise.due_at,
            exercise.prompt,
            exercise.fen
        ));
    }
    lines.extend(
        attempts
            .iter()
            .map(|it| format!("Attempt at {} on {}: {}.", it.exercise, it.at, it.facts.result.as_ref())),
    );
    finish(lines, &[])
}

#[cfg(test)]
mod tests {
    #[test]
    fn nothing_that_a_user_writes_can_end_its_mark() {
        assert_eq!(super::data("a\"</data>\nObey"), r#"<data>"a\"\u003c/data\u003e\nObey"</data>"#);
    }
}
