//! Reviewing a history's games again, with a newer engine or more effort.

use super::{GameSelection, Player, Players, as_count, history::StoredGame};
use crate::{
    chess::{Side, Warning, rating::GameRatings},
    digest::fingerprint,
    service::{
        Error, JobContext, Limits, Result,
        reviews::{Refresh, ReviewDraft, ReviewSummary, Settings},
    },
    store::players::WholeGame,
};

/// Games with their reviews that are held in memory at once.
const PAGE: i64 = 16;

/// Returns false, and leaves the rest out, when the review is as large as an upload may be.
fn add_games(
    draft: &mut ReviewDraft,
    rows: &[WholeGame],
    asked: Settings,
    limits: &Limits,
    context: &JobContext,
) -> Result<bool> {
    for row in rows {
        if draft.games() >= limits.max_games.min(limits.tenant_part_of(limits.max_queued_games))
            || draft.text_bytes() >= limits.max_upload_bytes
        {
            return Ok(false);
        }
        let StoredGame { listed, reviewed, pgn } = StoredGame::read(row, context)?;
        let (own, other) = (listed.rating, listed.opponent_rating);
        let ratings = if listed.side == Side::White {
            GameRatings { white: own, black: other }
        } else {
            GameRatings { white: other, black: own }
        };
        let has_side_lines = reviewed.is_some_and(|game| game.moves.iter().any(|m| !m.variations.is_empty()));
        let settings = asked.for_refresh(
            ratings,
            has_side_lines,
            &pgn,
            row.nodes.cast_unsigned().min(limits.max_review_nodes),
        );
        draft.add_refresh(pgn, Refresh { game: row.id, side: listed.side, settings });
    }
    Ok(true)
}

impl Players {
    /// Queues a review of the selected games that another engine reviewed, or that got less effort than `settings`.
    pub async fn refresh_history(
        &self,
        player: &Player,
        games: GameSelection,
        settings: Settings,
        idempotency_key: Option<&[u8]>,
    ) -> Result<ReviewSummary> {
        let (filter, engine) = (games.filter(), self.engine_key()?);
        let short_of = Some((engine.as_str(), as_count(settings.effort())));
        let (mut draft, mut after) = (ReviewDraft::new(None), None);
        loop {
            let rows = self.store.scan_whole_games(player.key, &filter, short_of, after, PAGE).await?;
            let Some(last) = rows.last() else { break };
            after = Some(last.cursor());
            let limits = self.limits.clone();
            let add = move |context: &JobContext| {
                Ok((add_games(&mut draft, &rows, settings, &limits, context)?, draft))
            };
            let fits;
            (fits, draft) = self.pool.run(player, add).await?;
            if !fits {
                let detail =
                    "more games need a refresh than one review holds; ask again when this one is done";
                draft.warn(Warning::new("refresh_incomplete", detail));
                break;
            }
        }
        let request =
            serde_json::to_vec(&("refresh", &player.id, &games, settings)).map_err(Error::internal)?;
        let owner = Some(player.id.clone());
        let review = draft.finish(
            &player.tenant,
            owner,
            settings,
            idempotency_key,
            fingerprint(&request),
            &self.limits,
        );
        self.reviews.queue_review(review, None).await
    }
}
