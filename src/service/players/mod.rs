//! Players: their profiles, histories, progress, homework and repertoires.

mod attempts;
mod deviations;
mod exercises;
mod history;
mod joining;
mod openings;
mod progress;
mod repertoires;
mod selection;

use std::sync::Arc;

pub use attempts::{Attempt, AttemptRequest};
pub use deviations::Deviation;
pub use exercises::{ExerciseSelection, ListedExercise};
pub use history::HistoryGame;
pub use openings::OpeningTree;
pub use repertoires::RepertoireSummary;
pub use selection::{GameSelection, Page};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Caller, CallerId, Code, Error, Result, Service,
    coaching::Staff,
    counted,
    pool::{Class, Order},
    reviews::Owner,
};
use crate::{
    chess::{
        excerpt,
        rating::{Rating, RatingScale},
    },
    coach::{
        Analyst, Budget,
        report::{MAX_NAME_CHARS, name_key},
    },
    store::{Body, players::PlayerRow, timestamp},
};

const MAX_ID_CHARS: usize = 128;
const MAX_NAMES: usize = 100;
const RATINGS: std::ops::RangeInclusive<i64> = 1..=4_000;

/// It is also what is stored, so fields are only added, with defaults.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct PlayerProfile {
    /// Spellings in PGN tags; case, spacing and the encoding of accents are ignored.
    pub names: Vec<String>,
    #[schema(required)]
    pub rating: Option<i64>,
    pub rating_scale: RatingScale,
}

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = FollowedPlayer)]
pub struct Player {
    #[serde(skip)]
    pub key: i64,
    #[serde(skip)]
    tenant: String,
    /// The token that the player is being read with, whose share the work on their data is charged to.
    #[serde(skip)]
    token: Option<Arc<str>>,
    pub id: String,
    #[serde(flatten)]
    pub profile: PlayerProfile,
    /// The rating as it was understood.
    #[schema(required)]
    pub lichess_rapid: Option<i64>,
    /// In the history.
    pub games: i64,
    #[schema(format = DateTime)]
    pub created_at: String,
}

impl Player {
    fn new(tenant: &str, row: PlayerRow) -> Result<Self> {
        let profile: PlayerProfile = row.profile.read()?;
        Ok(Self {
            key: row.key,
            tenant: tenant.to_owned(),
            token: None,
            id: row.id,
            lichess_rapid: profile
                .rating
                .map(|rating| Rating::new(rating, profile.rating_scale).lichess_rapid),
            profile,
            games: row.games,
            created_at: timestamp(row.created_at),
        })
    }

    pub fn read_by(self, caller: &Caller) -> Self {
        Self { token: caller.token.clone(), ..self }
    }
}

impl From<&Player> for CallerId {
    fn from(player: &Player) -> Self {
        Self { tenant: player.tenant.as_str().into(), token: player.token.clone() }
    }
}

fn is_valid_id(id: &str) -> bool {
    let is_path_segment = !matches!(id, "" | "." | "..") && !id.contains('/');
    is_path_segment && id == id.trim() && id.chars().count() <= MAX_ID_CHARS && !id.contains(char::is_control)
}

fn check(id: &str, profile: &PlayerProfile) -> Result<()> {
    let invalid = |detail: String| Err(Error::new(Code::InvalidValue, detail));
    if !is_valid_id(id) {
        return invalid(format!(
            "the id \"{}\" must be 1 to {MAX_ID_CHARS} characters, with no slash, no control character and no space at either end",
            excerpt(id)
        ));
    }
    counted("names", profile.names.len(), MAX_NAMES)?;
    for (index, name) in profile.names.iter().enumerate() {
        // A question mark is PGN's word for an unknown player.
        if name.chars().count() > MAX_NAME_CHARS || matches!(name_key(name).as_str(), "" | "?") {
            return invalid(format!(
                "names[{index}], \"{}\", is no name of 1 to {MAX_NAME_CHARS} characters",
                excerpt(name)
            ));
        }
    }
    match profile.rating.filter(|rating| !RATINGS.contains(rating)) {
        Some(rating) => {
            invalid(format!("rating must be {} to {}, got {rating}", RATINGS.start(), RATINGS.end()))
        }
        None => Ok(()),
    }
}

/// The ids of games and exercises are their keys in hexadecimal.
fn write_id(key: i64) -> String {
    format!("{key:016x}")
}

fn read_id(id: &str) -> Option<i64> {
    u64::from_str_radix(id, 16).ok().map(u64::cast_signed).filter(|&key| write_id(key) == id)
}

fn not_found(kind: &str, id: &str) -> Error {
    Error::new(Code::NotFound, format!("there is no {kind} {}", excerpt(id)))
}

impl Service {
    /// Creates the player, or replaces their profile and keeps the rest.
    pub async fn put_player(&self, tenant: &str, id: &str, profile: &PlayerProfile) -> Result<Player> {
        check(id, profile)?;
        let most = self.limits.max_players;
        if !self.store()?.put_player(tenant, id, &Body::new(profile), as_count(most)).await? {
            return Err(Error::new(Code::LimitExceeded, format!("a tenant may have at most {most} players")));
        }
        self.player(tenant, id).await
    }

    pub async fn player(&self, tenant: &str, id: &str) -> Result<Player> {
        let row = if is_valid_id(id) { self.store()?.player(tenant, id).await? } else { None };
        Player::new(tenant, row.ok_or_else(|| not_found("player", id))?)
    }

    /// With their number in all.
    pub async fn players(&self, tenant: &str, page: Page) -> Result<(i64, Vec<Player>)> {
        let (total, rows) = self.store()?.players(tenant, page.offset, page.limit).await?;
        Ok((total, rows.into_iter().map(|row| Player::new(tenant, row)).collect::<Result<_>>()?))
    }

    pub async fn delete_player(&self, player: &Player) -> Result<()> {
        self.store()?.delete_player(&player.tenant, &player.id).await?;
        self.store()?.wipe_deleted().await;
        Ok(())
    }

    /// The player as the owner of an upload.
    pub fn owner(&self, player: &Player) -> Owner {
        let is_full = player.games >= as_count(self.limits.max_player_games);
        let no_room = is_full.then(|| Error::new(Code::LimitExceeded, self.history_is_full()));
        Owner { id: player.id.clone(), names: player.profile.names.clone(), no_room }
    }

    fn history_is_full(&self) -> String {
        format!("the player's history is full: it may hold at most {} games", self.limits.max_player_games)
    }

    /// Runs `work` on the pool with a budget of `nodes` and an empty hash table, and says if it was cut short.
    async fn with_analyst<T: Send + 'static>(
        &self,
        player: &Player,
        class: Class,
        nodes: u64,
        work: impl FnOnce(&mut Analyst) -> T + Send + 'static,
    ) -> Result<(T, bool)> {
        let (staff, budget) = (Staff::new(&self.registry)?, Budget::nodes(nodes));
        let order = Order { class, caller: player.into(), deadline: None };
        let work = self.pool.submit(order, move |turn, memory| {
            memory.reset(turn.allow_table(budget.table_bytes()));
            let analyst = &mut staff.analyst(memory, turn, budget);
            (work(analyst), analyst.is_degraded())
        })?;
        work.await
    }
}

fn as_count(limit: usize) -> i64 {
    limit.try_into().unwrap_or(i64::MAX)
}
