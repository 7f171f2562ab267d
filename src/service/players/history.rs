//! The games of a player's history: what is stored of each, reading them back, and removing them.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Move, Position, uci::UciMove};
use strum::AsRefStr;
use utoipa::ToSchema;

use super::{GameSelection, Page, Player, Players, not_found, read_id};
use crate::{
    chess::{
        Side, fen,
        openings::Opening,
        pgn::{Header, PgnGame, Speed},
        rating::Rating,
    },
    coach::{
        Language,
        players::rebuild,
        report::{Pairing, kind, winner},
        review::ReviewedGame,
    },
    service::{
        Error, JobContext, Result,
        reviews::{Source, is_review_id},
    },
    store::players::{GamePart, HistoryRow, WholeGame},
};

/// Games held in memory at once while a whole history is read.
const PAGE: i64 = 500;

/// For the player.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum GameResult {
    Win,
    Draw,
    Loss,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct HistoryGame {
    pub id: String,
    #[schema(required, format = Date)]
    pub date: Option<String>,
    pub side: Side,
    /// `null` for a game without one.
    #[schema(required)]
    pub result: Option<GameResult>,
    /// The player's, as are the counts; `null` if they made no move.
    #[schema(required)]
    pub accuracy: Option<f64>,
    pub mistakes: usize,
    pub blunders: usize,
    pub moves: usize,
    #[schema(required)]
    pub speed: Option<Speed>,
    /// Where the tags do not say, a game between two rated players counts as rated.
    #[serde(default)]
    #[schema(required)]
    pub rated: bool,
    /// Whether the opponent was a program.
    #[serde(default)]
    #[schema(required)]
    pub bot: bool,
    #[schema(required)]
    pub rating: Option<Rating>,
    #[schema(required)]
    pub opponent: Option<String>,
    #[schema(required)]
    pub opponent_rating: Option<Rating>,
    #[schema(required)]
    pub opening: Option<Opening>,
    /// The review that brought it, which may since have expired.
    pub review: String,
}

impl HistoryGame {
    pub(super) fn new(id: String, review: &str, game: &ReviewedGame, color: Color) -> Self {
        let (header, figures) = (Header(&game.tags), &game.summary(color).overall);
        let result = |winner| match winner {
            None => GameResult::Draw,
            Some(side) if side == Side::from(color) => GameResult::Win,
            Some(_) => GameResult::Loss,
        };
        let counts = !kind::is_aborted_game(game);
        Self {
            id,
            date: header.date().map(|date| date.to_string()),
            side: color.into(),
            result: winner(game).map(result).filter(|_| counts),
            accuracy: figures.accuracy.filter(|_| counts),
            mistakes: figures.mistakes,
            blunders: figures.blunders,
            moves: figures.moves,
            speed: header.speed(),
            rated: kind::is_rated(header),
            bot: kind::is_against_bot(header, color),
            rating: game.ratings.get(color),
            opponent: header.player(!color).map(str::to_owned),
            opponent_rating: game.ratings.get(!color),
            opening: game.opening.clone(),
            review: review.to_owned(),
        }
    }
}

/// Like the other stored records here, it only gains fields, with defaults.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub game: HistoryGame,
    pub encounter: Pairing,
}

/// A game's moves, to be laid beside a repertoire.
#[derive(Serialize, Deserialize)]
pub(super) struct PlayedLine {
    start_fen: String,
    chess960: bool,
    /// In UCI, between spaces.
    moves: String,
}

impl PlayedLine {
    pub fn of(game: &ReviewedGame) -> Self {
        let moves: Vec<&str> = game.moves.iter().map(|m| m.uci.as_str()).collect();
        Self { start_fen: game.start_fen.clone(), chess960: game.chess960, moves: moves.join(" ") }
    }

    /// `Less` if `other` goes on from this line, and `Greater` if this goes on from `other`.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let agree = self.moves.split_whitespace().zip(other.moves.split_whitespace()).all(|(a, b)| a == b);
        (agree && self.start_fen == other.start_fen).then(|| self.moves.len().cmp(&other.moves.len()))
    }

    pub fn replay(&self) -> Result<(Chess, Vec<Move>)> {
        let start = fen::parse(&self.start_fen, Some(self.chess960)).map_err(Error::internal)?.position;
        let mut position = start.clone();
        let play = |text: &str| {
            let m = text
                .parse::<UciMove>()
                .map_err(Error::internal)?
                .to_move(&position)
                .map_err(Error::internal)?;
            position.play_unchecked(m);
            Ok(m)
        };
        Ok((start, self.moves.split_whitespace().map(play).collect::<Result<_>>()?))
    }
}

/// All that a history holds of one game.
pub(super) struct StoredGame {
    pub listed: HistoryGame,
    pub reviewed: ReviewedGame,
    pub pgn: PgnGame,
}

impl StoredGame {
    pub fn read(row: &WholeGame, context: &JobContext) -> Result<Self> {
        context.checkpoint()?;
        let reviewed = row.review.read()?;
        let pgn = match &row.source {
            Some(source) => source.read::<Source>()?.into_game(context)?,
            None => rebuild::game(&reviewed).map_err(Error::internal)?,
        };
        Ok(Self { listed: row.summary.read::<Summary>()?.game, reviewed, pgn })
    }
}

impl Players {
    /// Newest first, with their number in all.
    pub async fn history(
        &self,
        player: &Player,
        games: GameSelection,
        page: Page,
    ) -> Result<(i64, Vec<HistoryGame>)> {
        let (store, filter) = (&self.store, games.listing_filter());
        let (total, _) = store.count_history(player.key, &filter).await?;
        let rows = store.list_history(player.key, &filter, page.offset, page.limit).await?;
        Ok((total, rows.iter().map(|row| Ok(row.body.read::<Summary>()?.game)).collect::<Result<_>>()?))
    }

    pub async fn history_game(&self, player: &Player, id: &str, language: Language) -> Result<ReviewedGame> {
        let key = read_id(id).ok_or_else(|| not_found("game", id))?;
        let body = self.store.history_review(player.key, key).await?.ok_or_else(|| not_found("game", id))?;
        let read = move |_: &JobContext| {
            let mut game: ReviewedGame = body.read()?;
            game.word(language);
            Ok(game)
        };
        self.pool.run(player, read).await
    }

    pub async fn remove_game(&self, player: &Player, id: &str) -> Result<()> {
        let key = read_id(id).ok_or_else(|| not_found("game", id))?;
        let was_there = self.store.remove_history_game(player.key, key).await?;
        self.store.wipe_deleted().await;
        if was_there { Ok(()) } else { Err(not_found("game", id)) }
    }

    /// Removes the games that the review brought.
    pub async fn remove_upload(&self, player: &Player, review: &str) -> Result<()> {
        let was_there = is_review_id(review) && self.store.remove_upload(player.key, review).await?;
        self.store.wipe_deleted().await;
        if was_there { Ok(()) } else { Err(not_found("upload of this player's with the id", review)) }
    }

    /// Applies `step` to each game, oldest first, a page at a time and on the pool.
    pub(super) async fn fold_history<State: Send + 'static>(
        &self,
        player: &Player,
        games: &GameSelection,
        part: GamePart,
        mut state: State,
        step: fn(&mut State, &HistoryRow) -> Result<()>,
    ) -> Result<State> {
        let (filter, mut after) = (games.filter(), None);
        loop {
            let rows = self.store.scan_history(player.key, &filter, part, after, PAGE).await?;
            let (is_first, is_last) = (after.is_none(), rows.len() < PAGE as usize);
            after = rows.last().map(HistoryRow::cursor);
            let fold = move |context: &JobContext| {
                for row in &rows {
                    context.checkpoint()?;
                    step(&mut state, row)?;
                }
                Ok(state)
            };
            state = if is_first {
                self.pool.run(player, fold).await?
            } else {
                self.pool.run_accepted(player, fold).await?
            };
            if is_last {
                return Ok(state);
            }
        }
    }
}
