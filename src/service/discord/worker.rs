//! The bot's own moves, and edits of the boards. What is due is in the database, so any replica can do it.

use std::{sync::Arc, time::Duration};

use tokio::time::{sleep, timeout};

use super::{
    Bot, board, caller,
    client::{self, Call, Delivery},
    table::{Seat, Table},
};
use crate::{
    service::{Result, sparring::PlayRequest},
    store::{Body, discord::ChannelRow, now_ms},
};

/// How soon work that another replica left is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const TIDY_INTERVAL: Duration = Duration::from_secs(3_600);
const DAY_MS: f64 = 86_400_000.0;

impl Bot {
    /// Runs for ever.
    pub(super) async fn work(self: &Arc<Self>) {
        loop {
            // While the database is unavailable, the store logs it.
            for row in self.claim().await.unwrap_or_default() {
                let bot = self.clone();
                self.service.jobs.tasks.spawn(async move {
                    if let Err(error) = bot.advance(row).await {
                        tracing::warn!(%error, "a Discord game will be taken up again");
                    }
                });
            }
            _ = timeout(POLL_INTERVAL, self.changes.notified()).await;
        }
    }

    /// Runs for ever.
    pub(super) async fn erase_old_games(&self) {
        let kept_ms = (self.service.limits.retention_days * DAY_MS) as i64;
        loop {
            if kept_ms > 0 {
                _ = self.service.store.delete_channel_games(now_ms() - kept_ms).await;
            }
            sleep(TIDY_INTERVAL).await;
        }
    }

    /// When a step that starts now counts as lost. One that is merely late does no harm, as only one can be stored.
    fn lease_end(&self) -> i64 {
        now_ms() + (self.move_time + 2 * client::REQUEST_TIMEOUT).as_millis() as i64
    }

    async fn claim(&self) -> Result<Vec<ChannelRow>> {
        if !self.service.store.is_writable() {
            return Ok(Vec::new());
        }
        Ok(self.service.store.claim_channel_games(self.lease_end()).await?)
    }

    /// One step: a move if it is the bot's turn and the last one has been seen, and then an edit of the board.
    async fn advance(&self, mut row: ChannelRow) -> Result<()> {
        let (store, mut table) = (&self.service.store, Table::read(&row.body)?);
        if row.is_drawn && table.awaits_the_bot() && table.record.board.age_ms() < client::TOKEN_LIFE_MS {
            let (chosen, ()) = tokio::join!(self.choose(&table), sleep(self.move_time));
            table.play(&chosen?)?;
            let (revision, body) = (row.revision + 1, Body::new(&table.record));
            row = ChannelRow { revision, body, is_drawn: false, due_at: Some(self.lease_end()), ..row };
            if !store.put_channel_game(&row).await? {
                return Ok(());
            }
        }
        let delivery =
            self.client.attempt(Call::EditOriginal, &table.record.board, &board::draw(&table)).await;
        (row.is_drawn, row.due_at) = match delivery {
            Delivery::Done => (true, table.awaits_the_bot().then(now_ms)),
            Delivery::Later(time) => (false, Some(time)),
            // Nobody would see more moves, so the game waits for a press of a button or for /show.
            Delivery::Impossible => (false, None),
        };
        if !store.release_channel_game(&row).await? {
            // The edit may have covered a newer board.
            store.redraw_channel_game(&row.channel).await?;
        }
        self.changes.notify_one();
        Ok(())
    }

    /// In UCI notation.
    async fn choose(&self, table: &Table) -> Result<String> {
        let mut request = PlayRequest {
            fen: Some(table.record.fen.clone()),
            chess960: Some(table.record.chess960),
            moves: Some(table.record.moves.clone()),
            movetime_ms: Some(self.move_time.as_millis() as u64),
            ..PlayRequest::default()
        };
        match table.to_move() {
            Some(Seat::Rating(rating)) => request.rating = Some((*rating).into()),
            Some(Seat::Model(name)) => request.model = Some(name.clone()),
            _ => {}
        }
        Ok(self.service.sparring.play_move(&caller(), request).await?.played.uci)
    }
}
