//! Reviews of uploaded games: accepted durably, worked on by any replica, and read back.

mod download;
mod draft;
mod import;
mod left_out;
mod read;
mod settings;
mod source;
mod submit;

use std::sync::Arc;

use download::Downloads;
pub use download::annotated_game;
pub use draft::ReviewDraft;
pub use import::read_upload;
pub use left_out::{LEFT_OUT, LeftOutList, OwnerNames, set_left_out};
pub use read::{GameSlot, NamedPlayer, Progress, ReviewStatus, ReviewSummary, is_review_id};
pub use settings::{DEFAULT_NODES, ReviewOptions, Settings};
pub use source::{Refresh, Source};
pub use submit::{Owner, Submission, prepare};

use super::{Jobs, Limits, Pool};
use crate::store::Store;

/// Accepts uploads and reads their reviews. A handle, which is cheap to clone.
#[derive(Clone)]
pub struct Reviews {
    pub limits: Arc<Limits>,
    pool: Pool,
    store: Store,
    jobs: Jobs,
    downloads: Arc<Downloads>,
}

impl Reviews {
    pub fn new(limits: &Arc<Limits>, pool: &Pool, store: &Store, jobs: &Jobs) -> Self {
        let (limits, pool, store, jobs) = (limits.clone(), pool.clone(), store.clone(), jobs.clone());
        Self { limits, pool, store, jobs, downloads: Arc::default() }
    }
}
