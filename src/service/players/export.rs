//! A player's data as downloads, written a piece at a time as the client reads.

use std::{collections::VecDeque, sync::Arc};

use bytes::Bytes;
use futures_util::{
    Stream, StreamExt,
    stream::{self, BoxStream},
};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    GameSelection, HistoryGame, ListedExercise, PastAttempt, Player, Players, RepertoireSummary,
    history::StoredGame, not_found, repertoires::no_repertoire, write_id,
};
use crate::{
    chess::{MoveText, Side},
    coach::{
        Language,
        annotate::annotate_in,
        players::{
            exercise::{Exercise, worded},
            schedule::Recall,
        },
        reason::Reason,
        review::ReviewedGame,
    },
    service::{
        Code, Error, JobContext, Result,
        reviews::{ReviewSummary, annotated_game},
    },
    store::{
        Body, GameRow, now_ms,
        players::{Cursor, ExerciseRow, StoredExercise},
        timestamp,
    },
};

/// What one piece holds. A game with its review can take megabytes.
const PIECE_GAMES: i64 = 4;
const PIECE_EXERCISES: i64 = 100;

/// The shape of the download, which is never in memory as a whole.
#[derive(Serialize, ToSchema)]
pub struct PlayerExport {
    #[schema(format = DateTime)]
    exported_at: String,
    player: Player,
    /// Oldest first.
    games: Vec<ExportedGame>,
    exercises: Vec<ExportedExercise>,
    /// Of every exercise that has been tried or removed, also one that no game gives any more.
    schedules: Vec<ExportedSchedule>,
    /// Newest first.
    attempts: Vec<PastAttempt>,
    repertoires: Vec<ExportedRepertoire>,
    /// The uploads that are still kept. They may hold other people's games, so a browser token gets none.
    reviews: Vec<ReviewSummary>,
    /// The games of those uploads, whether or not they are in the history.
    uploaded_games: Vec<ExportedUpload>,
}

#[derive(Serialize, ToSchema)]
struct ExportedGame {
    #[serde(flatten)]
    listed: HistoryGame,
    /// As it was uploaded.
    pgn: String,
    /// `null` for a game that was imported without a review.
    #[schema(required)]
    analysis: Option<ReviewedGame>,
}

#[derive(Serialize, ToSchema)]
struct ExportedExercise {
    #[serde(flatten)]
    listed: ListedExercise,
    /// The solver's moves and the replies between them.
    solution: Vec<MoveText>,
    /// Why the game's move failed.
    #[schema(required)]
    fault: Option<Reason>,
    /// What the solution does.
    #[schema(required)]
    idea: Option<Reason>,
}

#[derive(Serialize, ToSchema)]
struct ExportedSchedule {
    exercise: String,
    #[schema(format = DateTime)]
    due_at: String,
    attempts: i64,
    /// The furthest hint since the last attempt ended.
    hint: i64,
    /// Whether a coach has removed the exercise.
    removed: bool,
    #[schema(required)]
    memory: Option<Recall>,
}

#[derive(Serialize, ToSchema)]
struct ExportedRepertoire {
    #[serde(flatten)]
    summary: RepertoireSummary,
    pgn: String,
}

#[derive(Serialize, ToSchema)]
struct ExportedUpload {
    review: String,
    index: i64,
    /// With its review in it.
    pgn: String,
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}

fn exercise_json(row: &StoredExercise, language: Language) -> Result<Option<String>> {
    let Some(body) = row.exercise.as_ref().filter(|_| !row.is_removed) else { return Ok(None) };
    let (exercise, &StoredExercise { position, due_at, attempts, hint, .. }): (Exercise, _) =
        (body.read()?, row);
    let row = ExerciseRow {
        position,
        due_at,
        attempts,
        hint,
        revealed_at: None,
        memory: None,
        exercise: body.clone(),
    };
    let (listed, solution) = (ListedExercise::new(&row, language)?, exercise.solution());
    let [fault, idea] = [exercise.fault, exercise.idea].map(|reason| worded(reason, language));
    to_json(&ExportedExercise { listed, solution, fault, idea }).map(Some)
}

fn schedule_json(row: &StoredExercise, _: Language) -> Result<Option<String>> {
    let schedule = ExportedSchedule {
        exercise: write_id(row.position),
        due_at: timestamp(row.due_at),
        attempts: row.attempts,
        hint: row.hint,
        removed: row.is_removed,
        memory: row.memory.as_ref().map(Body::read).transpose()?,
    };
    (row.attempts > 0 || row.hint > 0 || row.is_removed).then(|| to_json(&schedule)).transpose()
}

fn game_json(game: StoredGame, language: Language) -> Result<String> {
    let StoredGame { listed, mut reviewed, pgn } = game;
    reviewed.iter_mut().for_each(|game| game.word(language));
    to_json(&ExportedGame { listed, pgn: pgn.to_string(), analysis: reviewed })
}

fn game_pgn(game: StoredGame, language: Language) -> Result<String> {
    let pgn = match &game.reviewed {
        Some(reviewed) => annotate_in(game.pgn, reviewed, language),
        None => game.pgn,
    };
    Ok(format!("{pgn}\n"))
}

/// Some items of a list, and where the next ones start.
type Chunk<Place> = (Vec<String>, Option<Place>);

#[derive(Clone)]
struct Exporter {
    players: Players,
    player: Arc<Player>,
    language: Language,
}

impl Exporter {
    /// The items of all pages between `open` and `close`. It ends in an error if the player is erased meanwhile, so
    /// that a part cannot pass for the whole.
    fn list<Place: Send + 'static, F: Future<Output = Result<Chunk<Place>>> + Send + 'static>(
        &self,
        [open, separator, close]: [&'static str; 3],
        first: Place,
        page: impl Fn(Self, Place) -> F + Send + 'static,
    ) -> BoxStream<'static, Result<Bytes>> {
        let exporter = self.clone();
        let write = move |(place, mut has_items): (Place, bool)| {
            let (exporter, page) = (exporter.clone(), page(exporter.clone(), place));
            async move {
                let ((items, next), mut text) = (page.await?, String::new());
                for item in items {
                    text.extend([if has_items { separator } else { "" }, &item]);
                    has_items = true;
                }
                if next.is_none() {
                    let player = exporter.players.player_by_key(exporter.player.key).await?;
                    player.ok_or_else(|| not_found("player", &exporter.player.id))?;
                    text += close;
                }
                Ok((text, next.map(|place| (place, has_items))))
            }
        };
        let pieces = self.players.reviews.download((&*self.player).into(), (first, false), write);
        stream::iter([Ok(Bytes::from(open))]).chain(pieces).boxed()
    }

    async fn games(
        self,
        games: GameSelection,
        after: Option<Cursor>,
        write: fn(StoredGame, Language) -> Result<String>,
    ) -> Result<Chunk<Option<Cursor>>> {
        let Self { players, player, language } = self;
        let filter = games.listing_filter();
        let rows = players.store.scan_whole_games(player.key, &filter, None, after, PIECE_GAMES).await?;
        let next = rows.last().map(|last| Some(last.cursor()));
        let write_all = move |context: &JobContext| {
            rows.iter().map(|row| write(StoredGame::read(row, context)?, language)).collect()
        };
        Ok((players.pool.run_accepted(&*player, write_all).await?, next))
    }

    async fn exercises(
        self,
        from: i64,
        write: fn(&StoredExercise, Language) -> Result<Option<String>>,
    ) -> Result<Chunk<i64>> {
        let Self { players, player, language } = self;
        let rows = players.store.stored_exercises(player.key, from, PIECE_EXERCISES).await?;
        let next = rows.last().and_then(|last| last.position.checked_add(1));
        let write_all =
            move |_: &JobContext| rows.iter().filter_map(|row| write(row, language).transpose()).collect();
        Ok((players.pool.run_accepted(&*player, write_all).await?, next))
    }

    async fn attempts(self, below: i64) -> Result<Chunk<i64>> {
        let (_, rows) = self.players.store.attempts(self.player.key, None, below, 0, PIECE_EXERCISES).await?;
        let items = rows.iter().map(|row| to_json(&PastAttempt::new(row)?)).collect::<Result<_>>()?;
        Ok((items, rows.last().map(|last| last.number)))
    }

    async fn repertoire(self, side: Side) -> Result<Chunk<Side>> {
        let (Self { players, player, language }, next) = (self, (side == Side::White).then_some(Side::Black));
        let Some(saved) = players.saved_repertoire(&player, side).await? else {
            return Ok((Vec::new(), next));
        };
        let pgn = players.repertoire_pgn(&player, side).await?;
        let write = move |_: &JobContext| {
            to_json(&ExportedRepertoire { summary: RepertoireSummary::new(side, saved, language), pgn })
        };
        Ok((vec![players.pool.run_accepted(&*player, write).await?], next))
    }

    async fn review(self, mut ids: VecDeque<String>) -> Result<Chunk<VecDeque<String>>> {
        let Some(id) = ids.pop_front() else { return Ok((Vec::new(), None)) };
        let items = match self.players.reviews.review(&self.player.tenant, &id).await {
            // It has expired since the download began.
            Err(error) if error.code == Code::NotFound => Vec::new(),
            review => vec![to_json(&review?)?],
        };
        Ok((items, Some(ids)))
    }

    /// The games of the first review of `ids`, after game `after`.
    async fn uploaded_games(
        self,
        mut ids: VecDeque<String>,
        after: i64,
    ) -> Result<Chunk<(VecDeque<String>, i64)>> {
        let Self { players, player, language } = self;
        let Some(review) = ids.front().cloned() else { return Ok((Vec::new(), None)) };
        let rows = players.store.games(&review, after, PIECE_GAMES, true).await?;
        let Some(last) = rows.last().map(|row| row.number) else {
            ids.pop_front();
            return Ok((Vec::new(), Some((ids, 0))));
        };
        let write_all = move |context: &JobContext| {
            let write = |row: &GameRow| {
                let pgn = annotated_game(row, language, context)?;
                to_json(&ExportedUpload { review: review.clone(), index: row.number, pgn })
            };
            rows.iter().map(write).collect()
        };
        Ok((players.pool.run_accepted(&*player, write_all).await?, Some((ids, last))))
    }
}

impl Players {
    /// The selected games with their reviews in them, oldest first.
    pub fn history_pgn(
        &self,
        player: Player,
        games: GameSelection,
        language: Language,
    ) -> impl Stream<Item = Result<Bytes>> + use<> {
        let exporter = Exporter { players: self.clone(), player: Arc::new(player), language };
        exporter.list([""; 3], None, move |exporter, after| exporter.games(games.clone(), after, game_pgn))
    }

    pub async fn download_repertoire(
        &self,
        player: Player,
        side: Side,
    ) -> Result<impl Stream<Item = Result<Bytes>> + use<>> {
        self.store.repertoire_state(player.key, side.as_ref()).await?.ok_or_else(|| no_repertoire(side))?;
        let players = self.clone();
        Ok(self.reviews.download((&player).into(), player, move |player| {
            let players = players.clone();
            async move { Ok((players.repertoire_pgn(&player, side).await?, None)) }
        }))
    }

    /// The JSON of a [`PlayerExport`].
    pub async fn export_player(
        &self,
        player: Player,
        language: Language,
    ) -> Result<impl Stream<Item = Result<Bytes>> + use<>> {
        let reviews: VecDeque<String> = match player.token {
            Some(_) => VecDeque::new(),
            None => self.store.uploads(player.key).await?.into(),
        };
        let head = format!(r#"{{"exported_at":"{}","player":{}"#, timestamp(now_ms()), to_json(&player)?);
        let all = Exporter { players: self.clone(), player: Arc::new(player), language };
        let lists = [
            all.list([r#","games":["#, ",\n", "]"], None, |all, after| {
                all.games(GameSelection::default(), after, game_json)
            }),
            all.list([r#","exercises":["#, ",\n", "]"], i64::MIN, |all, from| {
                all.exercises(from, exercise_json)
            }),
            all.list([r#","schedules":["#, ",\n", "]"], i64::MIN, |all, from| {
                all.exercises(from, schedule_json)
            }),
            all.list([r#","attempts":["#, ",\n", "]"], i64::MAX, Exporter::attempts),
            all.list([r#","repertoires":["#, ",\n", "]"], Side::White, Exporter::repertoire),
            all.list([r#","reviews":["#, ",\n", "]"], reviews.clone(), Exporter::review),
            all.list([r#","uploaded_games":["#, ",\n", "]}\n"], (reviews, 0), |all, (ids, after)| {
                all.uploaded_games(ids, after)
            }),
        ];
        Ok(stream::iter([Ok(Bytes::from(head))]).chain(stream::iter(lists).flatten()))
    }
}
