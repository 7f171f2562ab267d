//! Listing and exporting a player's exercises.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Page, Player, Players, not_found, read_id, write_id};
use crate::{
    chess::{MoveText, Side},
    coach::{
        Language,
        players::{
            exercise::{Exercise, ExerciseKind},
            study,
        },
        reason::{Motif, Theme},
        review::Diagnosis,
    },
    service::{Error, JobContext, Result},
    store::{
        now_ms,
        players::{ExerciseFilter, ExerciseRow},
        timestamp,
    },
};

#[derive(Clone, Copy, Default)]
pub struct ExerciseSelection {
    pub due: Option<bool>,
    pub kind: Option<ExerciseKind>,
    pub theme: Option<Theme>,
    pub motif: Option<Motif>,
    pub diagnosis: Option<Diagnosis>,
}

impl ExerciseSelection {
    fn filter(self) -> ExerciseFilter {
        ExerciseFilter {
            diagnosis: self.diagnosis.map(|diagnosis| diagnosis.as_ref().to_owned()),
            due: match self.due {
                Some(true) => (i64::MIN, now_ms()),
                Some(false) => (now_ms() + 1, i64::MAX),
                None => (i64::MIN, i64::MAX),
            },
            kind: self.kind.map(|value| value.as_ref().to_owned()),
            theme: self.theme.map(|value| value.as_ref().to_owned()),
            motif: self.motif.map(|value| value.as_ref().to_owned()),
        }
    }
}

/// An exercise without its solution.
#[derive(Serialize, ToSchema)]
#[schema(as = Exercise)]
pub struct ListedExercise {
    pub id: String,
    /// The solver is to move.
    pub fen: String,
    pub chess960: bool,
    pub side: Side,
    pub kind: ExerciseKind,
    /// The task in words.
    pub prompt: String,
    /// The difficulty, on the scale of Lichess's puzzles.
    pub rating: u16,
    #[schema(format = DateTime)]
    pub due_at: String,
    /// Those that have ended.
    pub attempts: i64,
    /// The id of the game that it comes from, in which `played` was the move at `ply`. All three are `null` if a coach assigned it.
    #[schema(required)]
    pub game: Option<String>,
    #[schema(required)]
    pub ply: Option<usize>,
    #[schema(required)]
    pub played: Option<MoveText>,
    /// The coach's words.
    #[schema(required)]
    pub note: Option<String>,
    /// Of the error.
    #[schema(required)]
    pub theme: Option<Theme>,
    pub motifs: Vec<Motif>,
    pub diagnosis: Vec<Diagnosis>,
}

impl ListedExercise {
    pub(super) fn new(row: &ExerciseRow, language: Language) -> Result<Self> {
        let exercise: Exercise = row.exercise.read()?;
        let prompt = exercise.prompt(language);
        let Exercise {
            fen,
            chess960,
            side,
            kind,
            rating,
            game,
            ply,
            played,
            theme,
            motifs,
            diagnosis,
            note,
            ..
        } = exercise;
        let (id, due_at, attempts) = (write_id(row.position), timestamp(row.due_at), row.attempts);
        Ok(Self {
            id,
            fen,
            chess960,
            side,
            kind,
            prompt,
            rating,
            due_at,
            attempts,
            game,
            ply,
            played,
            theme,
            motifs,
            diagnosis,
            note,
        })
    }
}

impl Players {
    /// Those that are due first, the most useful in front, with their number in all.
    pub async fn exercises(
        &self,
        player: &Player,
        selection: ExerciseSelection,
        page: Page,
        language: Language,
    ) -> Result<(i64, Vec<ListedExercise>)> {
        let (total, rows) =
            self.store.exercises(player.key, &selection.filter(), page.offset, page.limit).await?;
        let list = move |_: &JobContext| rows.iter().map(|row| ListedExercise::new(row, language)).collect();
        Ok((total, self.pool.run(player, list).await?))
    }

    pub async fn exercise(&self, player: &Player, id: &str, language: Language) -> Result<ListedExercise> {
        ListedExercise::new(&self.exercise_row(player, id).await?, language)
    }

    /// No later game brings it back.
    pub async fn remove_exercise(&self, player: &Player, id: &str) -> Result<()> {
        let key = read_id(id).ok_or_else(|| not_found("exercise", id))?;
        if self.store.remove_exercise(player.key, key).await? {
            Ok(())
        } else {
            Err(not_found("exercise", id))
        }
    }

    pub(super) async fn exercise_row(&self, player: &Player, id: &str) -> Result<ExerciseRow> {
        let key = read_id(id).ok_or_else(|| not_found("exercise", id))?;
        self.store.exercise(player.key, key).await?.ok_or_else(|| not_found("exercise", id))
    }

    /// A chapter for each exercise of the page, with their number in all.
    pub async fn exercises_as_study(
        &self,
        player: &Player,
        selection: ExerciseSelection,
        page: Page,
        language: Language,
    ) -> Result<(i64, String)> {
        let (total, rows) =
            self.store.exercises(player.key, &selection.filter(), page.offset, page.limit).await?;
        let chapter = move |(number, row): (i64, &ExerciseRow)| {
            let mut chapter =
                study::chapter(&row.exercise.read()?, number, language).map_err(Error::internal)?;
            if number == page.offset + 1 {
                chapter.main_line.comments.insert(0, study::import_note(language));
            }
            Ok(format!("{chapter}\n"))
        };
        let write = move |_: &JobContext| (page.offset + 1..).zip(&rows).map(chapter).collect();
        Ok((total, self.pool.run(player, write).await?))
    }
}
