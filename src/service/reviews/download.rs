//! Downloads that are written a piece at a time, such as a review as annotated PGN.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::{Stream, stream};

use super::{GameSlot, ReviewSummary, Reviews, Source};
use crate::{
    chess::pgn::{PgnGame, UnreadGame},
    coach::{Language, annotate::annotate_in},
    service::{CallerId, JobContext, Quota, Reservation, Result},
    store::GameRow,
};

/// A piece holds this many games at most, and ends with the game that takes it past so many bytes.
const PIECE_GAMES: i64 = 16;
const PIECE_BYTES: usize = 256 << 10;
/// Bytes of pieces that one tenant may have in memory. Its other downloads wait, and hold nothing.
const TENANT_BYTES: usize = 48 << 20;
/// What a piece counts as until its size is known. Writing the largest takes much memory, so two fit at once.
const WRITING_BYTES: u32 = 20 << 20;

/// Each tenant's quota for pieces. A token has quota for one at a time.
pub struct Downloads(Quota);

impl Default for Downloads {
    fn default() -> Self {
        Self(Quota::new(TENANT_BYTES, WRITING_BYTES as usize))
    }
}

/// Keeps its quota until the connection has sent it.
struct Piece {
    text: String,
    _reservation: Reservation,
}

impl AsRef<[u8]> for Piece {
    fn as_ref(&self) -> &[u8] {
        self.text.as_bytes()
    }
}

impl GameSlot {
    /// The game with its review in it. One that has no review says so, and is not left out.
    pub fn annotated(&self, game: Result<PgnGame, UnreadGame>, language: Language) -> String {
        let remark = match self {
            Self::Failed(error) => format!("Not reviewed: {error}"),
            _ => "Not reviewed yet.".to_owned(),
        };
        let pgn = match (self, game) {
            (Self::Reviewed(review), Ok(game)) => annotate_in(game, &review.game, language).to_string(),
            (_, Ok(mut game)) => {
                game.main_line.comments.push(remark);
                game.to_string()
            }
            (_, Err(unread)) => unread.to_pgn(&remark),
        };
        pgn + "\n"
    }
}

/// `row` must have its source.
pub fn annotated_game(row: &GameRow, language: Language, context: &JobContext) -> Result<String> {
    // An old review may hold no source for a refused game.
    let game = match row.source.as_ref().map(|body| body.read::<Source>()).transpose()? {
        Some(source @ Source { unread: None, .. }) => Ok(source.into_game(context)?),
        refused => Err(refused.and_then(|source| source.unread).unwrap_or_default()),
    };
    Ok(GameSlot::new(row)?.annotated(game, language))
}

/// The text of the first rows, and the number of the last game in it.
fn write_piece(rows: Vec<GameRow>, language: Language, context: &JobContext) -> Result<(String, i64)> {
    let (mut text, mut last) = (String::new(), 0);
    for row in rows {
        text += &annotated_game(&row, language, context)?;
        last = row.number;
        if text.len() >= PIECE_BYTES {
            break;
        }
    }
    Ok((text, last))
}

impl Reviews {
    /// The pieces that `write` makes as the client reads, each within the caller's quota. Given a place, it returns
    /// the piece from there, and the next place if there is one.
    pub(in crate::service) fn download<Place, Write, F>(
        &self,
        caller: CallerId,
        first: Place,
        write: Write,
    ) -> impl Stream<Item = Result<Bytes>> + use<Place, Write, F>
    where
        Write: Fn(Place) -> F,
        F: Future<Output = Result<(String, Option<Place>)>>,
    {
        let reviews = self.clone();
        stream::try_unfold(Some(first), move |place| {
            let (reviews, caller, piece) = (reviews.clone(), caller.clone(), place.map(&write));
            async move {
                let Some(piece) = piece else { return Ok(None) };
                let reservation = reviews.downloads.0.wait_for(&caller, WRITING_BYTES).await;
                let (text, next) = piece.await?;
                let reservation = reservation.shrink_to(text.len());
                Ok(Some((Bytes::from_owner(Piece { text, _reservation: reservation }), next)))
            }
        })
    }

    /// Ends in an error if the review is erased meanwhile, so that a part cannot pass for the whole.
    pub fn annotated_pgn(
        &self,
        review: ReviewSummary,
        language: Language,
    ) -> impl Stream<Item = Result<Bytes>> + use<> {
        let (reviews, review) = (self.clone(), Arc::new(review));
        self.download(review.reader.clone(), 0, move |written| {
            let (reviews, review) = (reviews.clone(), review.clone());
            async move {
                if written >= review.progress.total {
                    return Ok((String::new(), None));
                }
                let rows = reviews.rows_from(&review, written, PIECE_GAMES, true).await?;
                let (text, written) = reviews
                    .pool
                    .run_accepted(review.reader.clone(), move |context| write_piece(rows, language, context))
                    .await?;
                Ok((text, Some(written)))
            }
        })
    }
}
