//! Everything that answers a request about positions, and stores nothing but its cache.

mod batches;
mod cache;
pub mod coaching;
pub mod comparison;
pub mod evaluation;
pub mod features;
pub mod practical;
pub mod ranking;
mod search;

use std::sync::Arc;

use cache::Cache;
pub use search::{AnalysisResult, AnalyzeRequest, DepthResult, Question};

use super::{
    Caller, CallerId, Limits, Pool, Quota, Result,
    position::{HasPosition, Resolved},
};
use crate::{engines::Registry, store::Store};

/// A handle, which is cheap to clone.
#[derive(Clone)]
pub struct Analysis {
    pub registry: Arc<Registry>,
    pub limits: Arc<Limits>,
    pub pool: Pool,
    direct_inputs: Arc<Quota>,
    cache: Cache,
}

impl Analysis {
    /// Without a `store`, the cache is in memory alone.
    pub fn new(registry: &Arc<Registry>, limits: &Arc<Limits>, pool: &Pool, store: Option<&Store>) -> Self {
        Self {
            registry: registry.clone(),
            limits: limits.clone(),
            pool: pool.clone(),
            direct_inputs: Arc::new(Quota::new(batches::DIRECT_INPUTS, batches::TOKEN_DIRECT_INPUTS)),
            cache: Cache::new(store.cloned(), limits.cache_memory_mb),
        }
    }

    /// A model is loaded when it is first used, which takes too long for the async threads.
    pub(super) async fn load_model(&self, caller: impl Into<CallerId>, name: &str) -> Result<()> {
        if self.registry.is_loaded(name) {
            return Ok(());
        }
        let (registry, name) = (self.registry.clone(), name.to_owned());
        self.pool
            .run(caller, move |_| {
                registry.load(&name);
                Ok(())
            })
            .await
    }

    pub(super) async fn resolve(&self, caller: &Caller, request: &impl HasPosition) -> Result<Resolved> {
        request.position_fields().resolve_on(&self.pool, caller, &self.limits).await
    }
}
