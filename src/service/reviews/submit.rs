//! Accepting an upload.

use std::{cmp::Reverse, collections::HashSet, time::Duration};

use indexmap::IndexMap;
use shakmaty::Color;

use super::{Player, ReviewSummary, Settings, Source, read_upload};
use crate::{
    chess::{Warning, excerpt, import::Import, pgn::PgnGame},
    coach::report::{MAX_NAME_CHARS, name_key},
    digest::fingerprint,
    service::{Code, Error, Limits, Result, Service, Turn},
    store::{Body, NewGame, NewReview, ReviewRow, now_ms},
};

const MAX_PLAYERS: usize = 200;
/// Games that a review's own warnings name as left out. The others are only counted there.
const MAX_LEFT_OUT_WARNINGS: usize = 20;
const DAY_MS: f64 = 86_400_000.0;
/// On one core, at the default effort.
const TYPICAL_GAME: Duration = Duration::from_secs(5);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3_600);

/// The player whose games a review holds.
pub struct Owner {
    pub id: String,
    /// Their spellings in tags.
    pub names: Vec<String>,
    /// Refuses a new upload, though not the retry of one that was accepted.
    pub no_room: Option<Error>,
}

pub struct Submission {
    pub files: Vec<String>,
    pub settings: Settings,
    pub owner: Option<Owner>,
    pub idempotency_key: Option<Vec<u8>>,
}

impl Service {
    /// Returns once the review is safely stored.
    pub async fn submit_review(&self, tenant: &str, mut submission: Submission) -> Result<ReviewSummary> {
        let no_room = submission.owner.as_mut().and_then(|owner| owner.no_room.take());
        let (store, limits, own_tenant) = (self.store()?, self.limits.clone(), tenant.to_owned());
        let review = self.run(tenant, move |turn| prepare(own_tenant, submission, &limits, turn)).await?;
        if let Some(earlier) = self.earlier_attempt(&review).await? {
            return Ok(earlier);
        }
        no_room.map_or(Ok(()), Err)?;
        let (everyones, tenants) = store.backlog(tenant).await?;
        let (new, most) =
            (review.games.iter().filter(|game| game.error.is_none()).count(), self.limits.max_queued_games);
        let tenants_most = self.limits.tenant_part_of(most);
        let excess = (everyones as usize + new)
            .saturating_sub(most)
            .max((tenants as usize + new).saturating_sub(tenants_most));
        if excess > 0 {
            let detail = format!(
                "{new} more games do not fit in the review queue, which holds {most}, and {tenants_most} for one tenant"
            );
            let wait = TYPICAL_GAME.mul_f64(excess as f64 / self.limits.workers as f64);
            return Err(Error::new(Code::QueueFull, detail).retry_after(wait.min(LONGEST_RETRY_AFTER)));
        }
        if !store.create_review(&review).await? {
            let conflict = || {
                Error::new(
                    Code::IdempotencyConflict,
                    "another request with this Idempotency-Key is under way",
                )
            };
            return self.earlier_attempt(&review).await?.ok_or_else(conflict);
        }
        // The player may have been erased while the upload was being read.
        if let Some(player) = &review.player
            && let Err(error) = self.player(tenant, player).await
        {
            store.delete_review(&review.id).await?;
            return Err(error);
        }
        self.review_bell.send_replace(());
        self.review(tenant, &review.id).await
    }

    async fn earlier_attempt(&self, review: &NewReview) -> Result<Option<ReviewSummary>> {
        let Some(key) = &review.idempotency_key else { return Ok(None) };
        let check = |earlier: ReviewRow| {
            if earlier.request_hash != review.request_hash {
                return Err(Error::new(
                    Code::IdempotencyConflict,
                    "this Idempotency-Key was used for a different request",
                ));
            }
            ReviewSummary::new(earlier)
        };
        self.store()?.review_by_key(&review.tenant, key).await?.map(check).transpose()
    }
}

fn prepare(tenant: String, submission: Submission, limits: &Limits, turn: &Turn) -> Result<NewReview> {
    let Submission { files, settings, owner, idempotency_key } = submission;
    let mut roster = Roster::new(owner.as_ref());
    let import = Import { should_stop: &|| turn.checkpoint().is_err(), ..settings.import(limits) };
    let games = read_upload(&files, import, limits.max_games, |number, game| {
        let (plies, source, error) = match game {
            Ok(mut game) => {
                roster.add(number, &mut game);
                (game.main_line.nodes.len(), Source::new(game), None)
            }
            Err(mut error) => {
                (0, Source::refused(*error.unread.take().unwrap_or_default()), Some(Error::from(error)))
            }
        };
        let (source, error) = (Body::new(&source), error.as_ref().map(Body::new));
        Ok(NewGame { number: number as i64, plies: plies as i64, source, error })
    })?;
    let (players, warnings) = roster.finish();
    let (player, settings_json) =
        (owner.map(|owner| owner.id), serde_json::to_vec(&settings).map_err(Error::internal)?);
    let request = files
        .iter()
        .map(String::as_bytes)
        .chain([&settings_json[..]])
        .chain(player.as_ref().map(String::as_bytes));
    Ok(NewReview {
        id: format!("{:032x}", rand::random::<u128>()),
        tenant,
        expires_at: (limits.retention_days > 0.0).then(|| now_ms() + (limits.retention_days * DAY_MS) as i64),
        idempotency_key: idempotency_key.as_deref().map(fingerprint),
        request_hash: request.map(fingerprint).collect(),
        player,
        settings: Body::new(&settings),
        players: Body::new(&players),
        warnings: Body::new(&warnings),
        games,
    })
}

/// Whole where it can be, since a report is asked for by this name.
fn listed(name: &str) -> String {
    let is_plain = name.chars().count() <= MAX_NAME_CHARS && !name.contains(char::is_control);
    if is_plain { name.to_owned() } else { excerpt(name) }
}

/// Who played an upload's games, and which of them its owner did not.
struct Roster {
    /// By name key, as are `owners_names`.
    players: IndexMap<String, Player>,
    owners_names: Option<HashSet<String>>,
    left_out: Vec<Warning>,
}

impl Roster {
    fn new(owner: Option<&Owner>) -> Self {
        let owners_names = owner.map(|owner| owner.names.iter().map(|name| name_key(name)).collect());
        Self { players: IndexMap::new(), owners_names, left_out: Vec::new() }
    }

    fn add(&mut self, number: usize, game: &mut PgnGame) {
        let names = [Color::White, Color::Black].map(|color| game.header().player(color));
        let mut is_left_out = self.owners_names.is_some();
        for name in names.into_iter().flatten() {
            let key = name_key(name);
            is_left_out &= self.owners_names.as_ref().is_some_and(|owners| !owners.contains(&key));
            self.players.entry(key).or_insert_with(|| Player { name: listed(name), games: 0 }).games += 1;
        }
        if is_left_out {
            let [white, black] = names.map(|name| excerpt(name.unwrap_or("?")));
            let detail = format!(
                "game {number} ({white} - {black}) was played by none of the player's names and is left out of their history"
            );
            self.left_out.push(Warning::new("left_out", detail));
            game.warnings.extend(self.left_out.last().cloned());
        }
    }

    fn finish(self) -> (Vec<Player>, Vec<Warning>) {
        let (mut players, mut warnings): (Vec<Player>, _) =
            (self.players.into_values().collect(), self.left_out);
        players.sort_by_key(|player| Reverse(player.games));
        players.truncate(MAX_PLAYERS);
        let more = warnings.len().saturating_sub(MAX_LEFT_OUT_WARNINGS);
        warnings.truncate(MAX_LEFT_OUT_WARNINGS);
        if more > 0 {
            warnings.push(Warning::new(
                "left_out",
                format!("{more} more games are left out; each has its own warning"),
            ));
        }
        (players, warnings)
    }
}
