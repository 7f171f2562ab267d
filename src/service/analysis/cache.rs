//! Finished analyses: in memory, in the database behind that, and shared while still being searched.

use std::{sync::Arc, time::Duration};

use futures_util::future::{BoxFuture, FutureExt, WeakShared};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout, timeout_at};

use crate::{
    chess::Line,
    coach::practical::Chances,
    search::StopReason,
    service::{CallerId, Result, effort::Effort, pool::FULL_TIME_SHARE},
    store::{Body, Store, Strength},
};

const LONGEST_LOOKUP: Duration = Duration::from_millis(100);

/// A search's result and the effort that it really took.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub lines: Vec<Line>,
    pub depth: u32,
    pub nodes: u64,
    pub search_ms: f64,
    pub stopped_by: StopReason,
    pub tablebase: bool,
    /// The answer to `/v1/practical`, whose entries have no lines.
    #[serde(default)]
    pub chances: Option<Chances>,
}

impl Entry {
    /// The limit of `effort` that this entry meets, if any.
    pub fn meets(&self, effort: Effort) -> Option<StopReason> {
        let met = [
            (self.stopped_by == StopReason::Exhausted, StopReason::Exhausted),
            (effort.depth.is_some_and(|depth| self.depth >= depth), StopReason::Depth),
            (effort.nodes.is_some_and(|nodes| self.nodes >= nodes), StopReason::Nodes),
            (
                effort.movetime_ms.is_some_and(|ms| self.search_ms >= FULL_TIME_SHARE * ms as f64),
                StopReason::Movetime,
            ),
        ];
        met.into_iter().find_map(|(is_met, limit)| is_met.then_some(limit))
    }

    fn strength(&self) -> Strength {
        Strength { exhausted: self.stopped_by == StopReason::Exhausted, depth: self.depth, nodes: self.nodes }
    }

    fn bytes(&self) -> usize {
        let chances = self.chances.as_ref().map_or(0, |chances| 400 * chances.moves.len());
        200 + chances + self.lines.iter().map(|line| 100 + 64 * line.uci.len()).sum::<usize>()
    }
}

type Search = BoxFuture<'static, Result<Arc<Entry>>>;

/// Equal for two requests that one search can answer.
#[derive(PartialEq, Eq)]
pub struct SearchKey {
    pub key: String,
    pub effort: Effort,
    pub lines: usize,
    pub threads: usize,
}

struct InFlight {
    key: SearchKey,
    owner: CallerId,
    started_at_once: bool,
    search: WeakShared<Search>,
}

impl InFlight {
    /// A search runs on its owner's share and under its owner's limits. So another token of the tenant's joins only
    /// a token's search that did not have to queue.
    fn is_open_to(&self, caller: &CallerId) -> bool {
        let are_tokens = self.owner.token.is_some() && caller.token.is_some();
        self.owner == *caller || (self.owner.tenant == caller.tenant && are_tokens && self.started_at_once)
    }
}

#[derive(Clone)]
pub struct Cache {
    /// For each key, one entry for each number of lines.
    memory: moka::sync::Cache<String, Arc<[Arc<Entry>]>>,
    store: Option<Store>,
    in_flight: Arc<Mutex<Vec<InFlight>>>,
}

impl Cache {
    pub fn new(store: Option<Store>, megabytes: u64) -> Self {
        let weigh =
            |_: &String, entries: &Arc<[Arc<Entry>]>| entries.iter().map(|entry| entry.bytes() as u32).sum();
        let memory = moka::sync::Cache::builder()
            .weigher(weigh)
            .max_capacity(megabytes.saturating_mul(1 << 20))
            .build();
        Self { memory, store, in_flight: Arc::default() }
    }

    /// The strongest entry with enough lines that meets `effort`. The database gets a small part of the time allowed.
    pub async fn find(&self, key: &str, lines: usize, effort: Effort) -> Option<Arc<Entry>> {
        let choose = |entries: &[Arc<Entry>]| {
            let fitting =
                entries.iter().filter(|entry| entry.lines.len() >= lines && entry.meets(effort).is_some());
            fitting.max_by_key(|entry| entry.strength()).cloned()
        };
        if let Some(entry) = self.memory.get(key).and_then(|entries| choose(&entries)) {
            return Some(entry);
        }
        let wait = effort
            .movetime_ms
            .map_or(LONGEST_LOOKUP, |ms| (Duration::from_millis(ms) / 8).min(LONGEST_LOOKUP));
        let bodies = timeout(wait, self.store.as_ref()?.analyses(key)).await.ok()?.ok()?;
        let entries: Vec<Arc<Entry>> = bodies.iter().filter_map(|body| body.read().ok()).collect();
        entries.iter().for_each(|entry| self.remember(key, entry));
        choose(&entries)
    }

    fn remember(&self, key: &str, new: &Arc<Entry>) {
        self.memory.entry_by_ref(key).and_upsert_with(|old| {
            let mut entries = old.map_or(Vec::new(), |old| old.value().to_vec());
            match entries.iter_mut().find(|old| old.lines.len() == new.lines.len()) {
                Some(old) if old.strength() <= new.strength() => *old = new.clone(),
                Some(_) => {}
                None => entries.push(new.clone()),
            }
            entries.into()
        });
    }

    /// Waits for the database until `wait_until` at most; the write goes on regardless.
    pub async fn put(&self, key: String, entry: Arc<Entry>, wait_until: Instant) {
        self.remember(&key, &entry);
        let Some(store) = self.store.clone().filter(Store::is_available) else { return };
        let write = tokio::spawn(async move {
            if let Err(error) =
                store.put_analysis(&key, entry.lines.len(), entry.strength(), &Body::new(&entry)).await
            {
                tracing::warn!(%error, "an analysis was not stored");
            }
        });
        _ = timeout_at(wait_until.min(Instant::now() + LONGEST_LOOKUP), write).await;
    }

    /// Joins the same search if one is under way. It stops when the last of its callers leaves.
    pub async fn coalesce(
        &self,
        key: SearchKey,
        caller: CallerId,
        starts_now: bool,
        start: impl FnOnce() -> Result<Search>,
    ) -> Result<Arc<Entry>> {
        let search = {
            let mut in_flight = self.in_flight.lock();
            let same = in_flight.iter().filter(|other| other.key == key && other.is_open_to(&caller));
            let joined =
                same.filter_map(|other| other.search.upgrade()).find(|search| search.peek().is_none());
            match joined {
                Some(search) => search,
                None => {
                    in_flight.retain(|other| other.search.upgrade().is_some());
                    let search = start()?.shared();
                    let register =
                        |search| InFlight { key, owner: caller, started_at_once: starts_now, search };
                    in_flight.extend(search.downgrade().map(register));
                    search
                }
            }
        };
        search.await
    }
}
