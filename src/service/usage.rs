//! Counting what each tenant uses. Requests and nodes are counted in memory and saved every second.

use std::{collections::HashMap, sync::Arc, time::Duration};

use jiff::civil::Date;
use parking_lot::Mutex;

use super::Result;
use crate::store::{Store, Totals, UsageDay, today};

const SAVE_INTERVAL: Duration = Duration::from_secs(1);

type TenantDay = (Arc<str>, Date);

#[derive(Default)]
struct Counts {
    counted: Totals,
    saved: Totals,
}

/// This replica's counts, by tenant and day.
#[derive(Clone)]
pub struct Meter {
    /// Of this run of this replica, whose rows nobody else writes.
    name: Arc<str>,
    tallies: Arc<Mutex<HashMap<TenantDay, Counts>>>,
}

impl Default for Meter {
    fn default() -> Self {
        Self { name: format!("{:016x}", rand::random::<u64>()).into(), tallies: Arc::default() }
    }
}

impl Meter {
    pub fn count_request(&self, tenant: &Arc<str>) {
        self.tallies.lock().entry((tenant.clone(), today())).or_default().counted.requests += 1;
    }

    pub fn count_nodes(&self, tenant: &Arc<str>, nodes: u64) {
        self.tallies.lock().entry((tenant.clone(), today())).or_default().counted.nodes += nodes;
    }

    /// What has grown since it was saved. Past days that are saved in full are forgotten.
    fn unsaved(&self) -> Vec<(TenantDay, Totals)> {
        let mut tallies = self.tallies.lock();
        let today = today();
        tallies.retain(|&(_, day), tally| day >= today || tally.counted != tally.saved);
        let grown = tallies.iter().filter(|(_, tally)| tally.counted != tally.saved);
        grown.map(|(key, tally)| (key.clone(), tally.counted)).collect()
    }

    /// What cannot be saved now stays counted, for the next time.
    pub async fn save(&self, store: &Store) {
        for (key, totals) in self.unsaved() {
            if store.put_usage(&key.0, key.1, &self.name, totals).await.is_err() {
                return;
            }
            self.tallies.lock().entry(key).and_modify(|tally| tally.saved = totals);
        }
    }

    pub(super) async fn keep_saving(&self, store: &Store) {
        loop {
            tokio::time::sleep(SAVE_INTERVAL).await;
            self.save(store).await;
        }
    }

    /// On all replicas together. Both ends are included.
    pub async fn between(&self, store: &Store, tenant: &str, from: Date, to: Date) -> Result<Vec<UsageDay>> {
        self.save(store).await;
        Ok(store.usage(tenant, from, to).await?)
    }
}
