//! An exercise as a chapter that a Lichess study imports.

use shakmaty::Position;

use super::exercise::{Exercise, ExerciseKind, worded};
use crate::{
    chess::{
        MoveText,
        fen::FenError,
        notation,
        pgn::{PgnGame, Variation},
    },
    coach::wording::player_texts,
    coach::{
        Language,
        reason::{Reason, ReasonKind},
    },
};

const MISTAKE_GLYPH: u8 = 2;
const REFUTATION_PLIES: usize = 6;

/// How to import the chapters so that their solutions are hidden. Lichess ignores the tags that say so.
pub fn import_note(language: Language) -> String {
    player_texts::say(language, "study-import", &[])
}

/// The solution is the main line. The game's move, and a repertoire's other answers, are side lines.
pub fn chapter(exercise: &Exercise, number: i64, language: Language) -> Result<PgnGame, FenError> {
    let start = exercise.start()?;
    let line_of = |moves: &[MoveText]| {
        let mut position = start.clone();
        let play = |m: &MoveText| {
            notation::parse_move(&position, &m.uci).ok().inspect(|&m| position.play_unchecked(m))
        };
        Variation::from_moves(moves.iter().map_while(play))
    };
    let words = |reason: &Option<Reason>| worded(reason.clone(), language).map(|reason| reason.text);

    let mut in_game = line_of(exercise.played.as_slice());
    if let Some(node) = in_game.nodes.first_mut() {
        node.nags.extend(
            matches!(exercise.kind, ExerciseKind::Find | ExerciseKind::Avoid).then_some(MISTAKE_GLYPH),
        );
        node.comments.push(player_texts::say(language, "study-played", &[]));
        node.comments.extend(words(&exercise.fault));
        let punishment = exercise.fault.as_ref().filter(|fault| fault.kind == ReasonKind::Allowed);
        if let Some((fault, after)) = punishment.zip(node.played.and_then(|m| start.clone().play(m).ok())) {
            in_game.nodes.extend(
                Variation::from_moves(fault.line.moves(&after).into_iter().take(REFUTATION_PLIES)).nodes,
            );
        }
    }
    let in_game =
        Some(in_game).filter(|line| !line.nodes.is_empty() && exercise.kind != ExerciseKind::Convert);
    let mut main_line = line_of(&exercise.solution());
    main_line.comments.extend(std::iter::once(exercise.prompt(language)).chain(exercise.note.clone()));
    if let Some(first) = main_line.nodes.first_mut() {
        first.comments.extend(words(&exercise.idea));
        first.variations.extend(exercise.answers.chunks(1).skip(1).map(line_of).chain(in_game));
    }

    let name = player_texts::say(language, "study-chapter", &[("number", &number.to_string())]);
    let mut tags = vec![("Event", name.clone()), ("ChapterName", name), ("Result", "*".to_owned())];
    tags.push(("Orientation", exercise.side.as_ref().to_owned()));
    // As Lichess exports an interactive lesson.
    tags.push(("ChapterMode", "gamebook".to_owned()));
    let tags = tags.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    Ok(PgnGame { tags, start, main_line, ..PgnGame::default() })
}
