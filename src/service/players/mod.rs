//! Players: their profiles, histories, progress, homework and repertoires.

mod assignments;
mod attempt_log;
mod attempt_types;
mod attempts;
mod chapters;
mod conversions;
mod deviations;
mod drills;
mod exercises;
mod export;
mod gaps;
mod groups;
mod history;
mod import;
mod jobs;
mod joining;
mod left_out;
mod openings;
mod opponents;
mod profiles;
mod progress;
mod records;
mod refresh;
mod repertoire_check;
mod repertoires;
mod selection;
mod upgrade;

use std::sync::Arc;

pub use assignments::{AssignRequest, Assignment};
pub use attempt_log::PastAttempt;
pub use attempt_types::{Attempt, AttemptRequest};
pub use deviations::Deviation;
pub use exercises::{ExerciseSelection, ListedExercise};
pub use export::PlayerExport;
pub use gaps::{GapOptions, Gaps};
pub use groups::Group;
pub use history::HistoryGame;
pub use joining::ReviewedUpload;
pub use openings::OpeningTree;
pub use opponents::OpponentPreparation;
use profiles::{PlayerProfile, is_valid_id};
pub use profiles::{ProfileChange, check_id};
pub use repertoires::{RepertoireStatus, RepertoireSummary};
pub use selection::{GameSelection, Page, parse_date};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Caller, CallerId, CoachModels, Code, Error, Jobs, Limits, Pool, Result, Reviews,
    pool::{Class, JobSpec},
    reviews::Owner,
};
use crate::{
    chess::{excerpt, rating::Rating},
    coach::{self, Analyst, Budget},
    engines::Registry,
    store::{Body, Store, players::PlayerRow, timestamp},
};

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
    /// A change that rests on the profile is written only while this is still what is stored.
    #[serde(skip)]
    stored_profile: Body,
    #[serde(skip)]
    is_outdated: bool,
    pub id: String,
    #[serde(flatten)]
    pub profile: PlayerProfile,
    /// The rating as it was understood.
    #[schema(required)]
    pub lichess_rapid: Option<i64>,
    /// In the history.
    pub games: i64,
    /// Whether games that were left out are still joining the history, after a name was added.
    pub adding_games: bool,
    #[schema(format = DateTime)]
    pub created_at: String,
}

impl Player {
    fn new(row: PlayerRow) -> Result<Self> {
        let profile: PlayerProfile = row.profile.read()?;
        Ok(Self {
            key: row.key,
            tenant: row.tenant,
            token: None,
            stored_profile: row.profile,
            is_outdated: row.is_outdated,
            id: row.id,
            lichess_rapid: profile
                .rating
                .map(|rating| Rating::new(rating, profile.rating_scale).lichess_rapid),
            profile,
            games: row.games,
            adding_games: row.names_job.is_some(),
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

/// A handle, which is cheap to clone.
#[derive(Clone)]
pub struct Players {
    registry: Arc<Registry>,
    pub limits: Arc<Limits>,
    pool: Pool,
    store: Store,
    jobs: Jobs,
    reviews: Reviews,
}

impl Players {
    pub fn new(
        registry: &Arc<Registry>,
        limits: &Arc<Limits>,
        pool: &Pool,
        store: &Store,
        jobs: &Jobs,
        reviews: &Reviews,
    ) -> Self {
        Self {
            registry: registry.clone(),
            limits: limits.clone(),
            pool: pool.clone(),
            store: store.clone(),
            jobs: jobs.clone(),
            reviews: reviews.clone(),
        }
    }

    pub async fn player(&self, tenant: &str, id: &str) -> Result<Player> {
        let row = if is_valid_id(id) { self.store.player(tenant, id).await? } else { None };
        Player::new(row.ok_or_else(|| not_found("player", id))?)
    }

    async fn player_by_key(&self, key: i64) -> Result<Option<Player>> {
        self.store.player_by_key(key).await?.map(Player::new).transpose()
    }

    /// With their number in all.
    pub async fn players(&self, tenant: &str, group: Option<&str>, page: Page) -> Result<(i64, Vec<Player>)> {
        group.into_iter().try_for_each(|group| check_id("group", group))?;
        let (total, rows) = self.store.players(tenant, group, page.offset, page.limit).await?;
        Ok((total, rows.into_iter().map(Player::new).collect::<Result<_>>()?))
    }

    /// The player with their stored data brought up to date, and with the work on it charged to `caller`.
    pub async fn open(&self, caller: &Caller, id: &str) -> Result<Player> {
        let player = self.player(&caller.tenant, id).await?;
        self.upgrade_player(&player).await?;
        Ok(player.read_by(caller))
    }

    pub async fn delete_player(&self, player: &Player) -> Result<()> {
        self.store.delete_player(&player.tenant, &player.id).await?;
        self.store.wipe_deleted().await;
        Ok(())
    }

    /// The player as the owner of an upload.
    pub fn owner(&self, player: &Player) -> Owner {
        let is_full = player.games >= as_count(self.limits.max_player_games);
        let refusal = is_full.then(|| Error::new(Code::LimitExceeded, self.history_is_full()));
        Owner { id: player.id.clone(), names: player.profile.names.clone(), refusal }
    }

    fn history_is_full(&self) -> String {
        format!("the player's history is full: it may hold at most {} games", self.limits.max_player_games)
    }

    /// Names the weights, the search and the coach that review games now.
    fn engine_key(&self) -> Result<String> {
        Ok(format!("{}/{}", CoachModels::new(&self.registry)?.engine.fingerprint, coach::VERSION))
    }

    /// Runs `work` on the pool with a budget of `nodes` and an empty hash table, and says if it was cut short.
    async fn with_analyst<T: Send + 'static>(
        &self,
        player: &Player,
        class: Class,
        nodes: u64,
        work: impl FnOnce(&mut Analyst) -> T + Send + 'static,
    ) -> Result<(T, bool)> {
        let (models, budget) = (CoachModels::new(&self.registry)?, Budget::nodes(nodes));
        let spec = JobSpec { class, caller: player.into(), deadline: None };
        let work = self.pool.submit(spec, move |context, memory| {
            memory.reset(context.allow_table(budget.table_bytes()));
            let analyst = &mut models.analyst(memory, context, budget);
            (work(analyst), analyst.is_degraded())
        })?;
        work.await
    }
}

fn as_count(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}
