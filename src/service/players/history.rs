//! The games of a player's history: what is stored of each, reading them back, and removing them.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Move, Position, uci::UciMove};

use utoipa::ToSchema;

use super::{GameSelection, Page, Player, Players, not_found, read_id};
use crate::{
    chess::{
        Side, fen, notation,
        openings::Opening,
        pgn::{self, PgnGame, Speed},
        rating::Rating,
    },
    coach::{
        Language,
        performance::RatingEstimate,
        players::rebuild,
        report::{GameResult, Pairing},
        review::{ReviewedGame, ReviewedMove},
    },
    service::{
        Code, Error, JobContext, Result,
        reviews::{Source, is_review_id},
    },
    store::players::{GameFilter, GamePart, HistoryRow, WholeGame},
};

/// Games held in memory at once while a whole history is read.
const PAGE: i64 = 500;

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
    /// `false` for a game that was imported without a review. It has no figures until it is refreshed.
    #[serde(default = "yes")]
    #[schema(required)]
    pub reviewed: bool,
    /// The rating that the player's moves alone suggest.
    #[schema(required)]
    pub performance: Option<RatingEstimate>,
}

fn yes() -> bool {
    true
}

/// Like the other stored records here, it only gains fields, with defaults.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub game: HistoryGame,
    #[serde(rename = "encounter")]
    pub pairing: Pairing,
}

/// A game's moves, to be laid beside a repertoire.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PlayedLine {
    start_fen: String,
    chess960: bool,
    /// In UCI, between spaces.
    moves: String,
}

impl PlayedLine {
    pub fn of_pgn(game: &PgnGame) -> Self {
        let moves: Vec<String> = game.moves().map(|m| notation::uci(&game.start, m)).collect();
        Self {
            start_fen: fen::write(&game.start),
            chess960: game.start.castles().mode().is_chess960(),
            moves: moves.join(" "),
        }
    }

    /// In UCI.
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        self.moves.split_whitespace()
    }

    pub fn moves_of(&self, color: Color) -> usize {
        let moves_first = self.start_fen.contains(" w ") == color.is_white();
        (self.moves().count() + usize::from(moves_first)) / 2
    }

    pub fn moves_key(&self) -> String {
        pgn::moves_key(&self.start_fen, self.moves.split_whitespace())
    }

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
        self.replay_start(usize::MAX)
    }

    pub fn replay_start(&self, plies: usize) -> Result<(Chess, Vec<Move>)> {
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
        Ok((start, self.moves.split_whitespace().take(plies).map(play).collect::<Result<_>>()?))
    }
}

/// All that a history holds of one game.
pub(super) struct StoredGame {
    pub listed: HistoryGame,
    pub reviewed: Option<ReviewedGame>,
    pub pgn: PgnGame,
}

impl StoredGame {
    pub fn read(row: &WholeGame, context: &JobContext) -> Result<Self> {
        context.checkpoint()?;
        let reviewed: Option<ReviewedGame> = row.review.read()?;
        let pgn = match &row.source {
            Some(source) => source.read::<Source>()?.into_game(context)?,
            None => rebuild::game(reviewed.as_ref().ok_or_else(|| Error::internal("a game has no moves"))?)
                .map_err(Error::internal)?,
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

    /// With `brief`, it has no lines and no facts.
    pub async fn history_game(
        &self,
        player: &Player,
        id: &str,
        brief: bool,
        language: Language,
    ) -> Result<ReviewedGame> {
        let key = read_id(id).ok_or_else(|| not_found("game", id))?;
        let body = self.store.history_review(player.key, key).await?.ok_or_else(|| not_found("game", id))?;
        let read = move |_: &JobContext| {
            let unreviewed = || {
                Error::new(
                    Code::NotReviewed,
                    "this game was imported without a review; refresh the player's games to review it",
                )
            };
            let mut game = body.read::<Option<ReviewedGame>>()?.ok_or_else(unreviewed)?;
            game.word(language);
            game.moves.iter_mut().filter(|_| brief).for_each(ReviewedMove::abridge);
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
        filter: GameFilter,
        part: GamePart,
        mut state: State,
        step: fn(&mut State, &HistoryRow) -> Result<()>,
    ) -> Result<State> {
        let mut after = None;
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
