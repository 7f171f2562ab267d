//! Creating and changing a player.

use std::time::Duration;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Player, Players, as_count, not_found};
use crate::{
    chess::{excerpt, rating::RatingScale},
    coach::report::{MAX_NAME_CHARS, name_key},
    service::{Code, Error, Result, bounded, counted},
    store::{Body, players::NewProfile},
};

const MAX_ID_CHARS: usize = 128;
const MAX_NAMES: usize = 100;
const MAX_GROUPS: u64 = 100;
const RATINGS: std::ops::RangeInclusive<i64> = 1..=4_000;

/// It is also what is stored, so fields are only added, with defaults.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct PlayerProfile {
    /// Spellings in PGN tags; case, spacing and the encoding of accents are ignored.
    pub names: Vec<String>,
    #[schema(required)]
    pub rating: Option<i64>,
    pub rating_scale: RatingScale,
    /// The site's own labels, such as a class or a team.
    #[serde(default)]
    #[schema(required)]
    pub groups: Vec<String>,
}

impl PlayerProfile {
    fn to_store(&self) -> NewProfile<'_> {
        NewProfile { body: Body::new(self), groups: &self.groups }
    }
}

/// A field that is `None` stays as it is.
pub struct ProfileChange {
    pub names: Option<Vec<String>>,
    pub rating: Option<Option<i64>>,
    pub rating_scale: Option<RatingScale>,
    pub groups: Option<Vec<String>>,
}

impl ProfileChange {
    fn apply(&self, old: &PlayerProfile) -> PlayerProfile {
        let rating_scale = self.rating_scale.unwrap_or(old.rating_scale);
        let groups: IndexSet<&String> = self.groups.as_ref().unwrap_or(&old.groups).iter().collect();
        PlayerProfile {
            names: self.names.as_ref().unwrap_or(&old.names).clone(),
            rating: self.rating.unwrap_or(old.rating),
            rating_scale: if rating_scale == RatingScale::Auto {
                RatingScale::default()
            } else {
                rating_scale
            },
            groups: groups.into_iter().cloned().collect(),
        }
    }

    fn check(&self) -> Result<()> {
        let invalid = |detail: String| Err(Error::new(Code::InvalidValue, detail));
        if let Some(names) = &self.names {
            counted("names", names.len(), MAX_NAMES)?;
        }
        for (index, name) in self.names.iter().flatten().enumerate() {
            // A question mark is PGN's word for an unknown player.
            if name.chars().count() > MAX_NAME_CHARS || matches!(name_key(name).as_str(), "" | "?") {
                return invalid(format!(
                    "names[{index}], \"{}\", is no name of 1 to {MAX_NAME_CHARS} characters",
                    excerpt(name)
                ));
            }
        }
        bounded(
            "the length of groups",
            self.groups.as_ref().map(|groups| groups.len() as u64),
            0,
            MAX_GROUPS,
        )?;
        for (index, group) in self.groups.iter().flatten().enumerate() {
            check_id(&format!("groups[{index}]"), group)?;
        }
        match self.rating.flatten().filter(|rating| !RATINGS.contains(rating)) {
            Some(rating) => {
                invalid(format!("rating must be {} to {}, got {rating}", RATINGS.start(), RATINGS.end()))
            }
            None => Ok(()),
        }
    }
}

/// Whether it can be a part of a path.
pub fn is_valid_id(id: &str) -> bool {
    let is_path_segment = !matches!(id, "" | "." | "..") && !id.contains('/');
    is_path_segment && id == id.trim() && id.chars().count() <= MAX_ID_CHARS && !id.contains(char::is_control)
}

pub fn check_id(field: &str, id: &str) -> Result<()> {
    if is_valid_id(id) {
        return Ok(());
    }
    let detail = format!(
        "{field} \"{}\" must be 1 to {MAX_ID_CHARS} characters, with no slash, no control character and no space at either end",
        excerpt(id)
    );
    Err(Error::new(Code::InvalidValue, detail))
}

impl Players {
    /// As [`Self::change_player`], but creates the player if there is none. `change` must have names.
    pub async fn put_player(
        &self,
        tenant: &str,
        id: &str,
        change: &ProfileChange,
        wait: Duration,
    ) -> Result<Player> {
        check_id("the id", id)?;
        change.check()?;
        let (store, most) = (&self.store, self.limits.max_players);
        let profile = change.apply(&PlayerProfile::default());
        if store.create_player(tenant, id, &profile.to_store(), as_count(most)).await? {
            return self.player(tenant, id).await;
        }
        if store.player(tenant, id).await?.is_none() {
            return Err(Error::new(Code::LimitExceeded, format!("a tenant may have at most {most} players")));
        }
        self.change_player(tenant, id, change, wait).await
    }

    /// A new name brings in the games that were left out for want of it. That is a durable job, which this waits for.
    pub async fn change_player(
        &self,
        tenant: &str,
        id: &str,
        change: &ProfileChange,
        wait: Duration,
    ) -> Result<Player> {
        change.check()?;
        // Of two changes at once, the second is applied to the result of the first.
        let key = loop {
            let player = self.player(tenant, id).await?;
            let profile = change.apply(&player.profile);
            let old_names: IndexSet<String> =
                player.profile.names.iter().map(|name| name_key(name)).collect();
            let has_new_names = profile.names.iter().any(|name| !old_names.contains(&name_key(name)));
            let (old, new) = (&player.stored_profile, &profile.to_store());
            if self.store.change_profile(tenant, player.key, old, new, has_new_names).await? {
                break player.key;
            }
        };
        self.jobs.notify();
        let read = || async { self.player_by_key(key).await?.ok_or_else(|| not_found("player", id)) };
        self.jobs.poll_until(wait, read, |player| !player.adding_games).await
    }
}
