//! Groups: the players whose profiles name the same label.

use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use utoipa::ToSchema;

use super::{GameSelection, Page, Player, Players, not_found};
use crate::{
    chess::rating::RatingScale,
    coach::{
        Language,
        progress::{GroupMember, GroupReport},
    },
    service::{Code, Error, Result},
};

const MAX_MEMBERS: i64 = 1_000;

#[derive(Serialize, ToSchema)]
pub struct Group {
    pub name: String,
    /// How many players it has.
    pub players: i64,
}

impl Players {
    /// By name, with their number in all.
    pub async fn groups(&self, tenant: &str, page: Page) -> Result<(i64, Vec<Group>)> {
        let (total, rows) = self.store.groups(tenant, page.offset, page.limit).await?;
        Ok((total, rows.into_iter().map(|(name, players)| Group { name, players }).collect()))
    }

    /// By id. A group exists for as long as it has a player.
    pub async fn members(&self, tenant: &str, group: &str) -> Result<Vec<Player>> {
        match self.players(tenant, Some(group), Page { offset: 0, limit: MAX_MEMBERS }).await? {
            (0, _) => Err(not_found("group", group)),
            (..=MAX_MEMBERS, members) if !members.is_empty() => Ok(members),
            (count, _) => Err(Error::new(
                Code::LimitExceeded,
                format!(
                    "a group's report or homework may be for at most {MAX_MEMBERS} players, and this one has {count}"
                ),
            )),
        }
    }

    pub async fn group_report(
        &self,
        tenant: &str,
        group: &str,
        games: GameSelection,
        scale: Option<RatingScale>,
        language: Language,
    ) -> Result<GroupReport> {
        let games = &games;
        let describe = |player: Player| async move {
            self.upgrade_player(&player).await?;
            let report = self.figures(&player, games, None, scale, language).await?;
            Ok::<_, Error>(GroupMember::new(player.id, player.profile.names, report))
        };
        // Twice the cores, so that some are read from the database while others are added up.
        let at_once = (2 * self.limits.workers).min(8);
        let members = stream::iter(self.members(tenant, group).await?)
            .map(describe)
            .buffered(at_once)
            .try_collect()
            .await?;
        Ok(GroupReport::new(group.to_owned(), members, language))
    }
}
