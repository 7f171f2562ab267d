//! Accepting an upload.

use std::time::Duration;

use super::{OwnerNames, ReviewDraft, ReviewSummary, Reviews, Settings, read_upload};
use crate::{
    chess::{
        excerpt,
        import::{GameFile, Import},
    },
    digest::fingerprint,
    service::{Code, Error, JobContext, Limits, Result},
    store::{NewReview, ReviewRow},
};

/// On one core, at the default effort.
const TYPICAL_GAME: Duration = Duration::from_secs(5);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3_600);

/// The player whose games a review holds.
pub struct Owner {
    pub id: String,
    /// Their spellings in tags.
    pub names: Vec<String>,
    /// Refuses a new upload, though not the retry of one that was accepted.
    pub refusal: Option<Error>,
}

pub struct Submission {
    pub files: Vec<GameFile>,
    pub settings: Settings,
    pub owner: Option<Owner>,
    pub idempotency_key: Option<Vec<u8>>,
}

impl Reviews {
    /// Returns once the review is safely stored.
    pub async fn submit_review(&self, tenant: &str, mut submission: Submission) -> Result<ReviewSummary> {
        let refusal = submission.owner.as_mut().and_then(|owner| owner.refusal.take());
        let (limits, own_tenant) = (self.limits.clone(), tenant.to_owned());
        let review =
            self.pool.run(tenant, move |context| prepare(&own_tenant, submission, &limits, context)).await?;
        self.queue_review(review, refusal).await
    }

    /// Stores the review and its jobs. `refusal` refuses it, unless it is the retry of one that was accepted.
    pub(in crate::service) async fn queue_review(
        &self,
        review: NewReview,
        refusal: Option<Error>,
    ) -> Result<ReviewSummary> {
        let (store, tenant) = (&self.store, &review.tenant);
        if let Some(earlier) = self.earlier_attempt(&review).await? {
            return Ok(earlier);
        }
        refusal.map_or(Ok(()), Err)?;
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
            && store.player(tenant, player).await?.is_none()
        {
            store.delete_review(&review.id).await?;
            return Err(Error::new(Code::NotFound, format!("there is no player {}", excerpt(player))));
        }
        self.jobs.notify();
        self.review(tenant, &review.id).await
    }

    pub(in crate::service) async fn earlier_attempt(
        &self,
        review: &NewReview,
    ) -> Result<Option<ReviewSummary>> {
        let Some(key) = &review.idempotency_key else { return Ok(None) };
        let check = |earlier: ReviewRow| {
            if earlier.request_hash.as_ref().is_some_and(|hash| *hash != review.request_hash) {
                return Err(Error::new(
                    Code::IdempotencyConflict,
                    "this Idempotency-Key was used for a different request",
                ));
            }
            ReviewSummary::new(earlier)
        };
        self.store.review_by_key(&review.tenant, key).await?.map(check).transpose()
    }
}

/// Reads the games, and makes the review that would hold them.
pub fn prepare(
    tenant: &str,
    submission: Submission,
    limits: &Limits,
    context: &JobContext,
) -> Result<NewReview> {
    let Submission { files, settings, owner, idempotency_key } = submission;
    let mut draft = ReviewDraft::new(owner.as_ref().map(|owner| OwnerNames::new(&owner.names)));
    let import = Import { should_stop: &|| context.checkpoint().is_err(), ..settings.import(limits) };
    read_upload(&files, import, limits.max_games, |_, game| {
        draft.add(game);
        Ok(())
    })?;
    let (player, settings_json) =
        (owner.map(|owner| owner.id), serde_json::to_vec(&settings).map_err(Error::internal)?);
    let request = files
        .iter()
        .map(|file| file.text.as_bytes())
        .chain([&settings_json[..]])
        .chain(player.as_ref().map(String::as_bytes));
    let request_hash = request.map(fingerprint).collect();
    Ok(draft.finish(tenant, player, settings, idempotency_key.as_deref(), request_hash, limits))
}
