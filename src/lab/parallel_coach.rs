//! Runs the coach over many items, on every core.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::progress;
use crate::{
    coach::{Analyst, Budget},
    engines::{ModelOptions, Registry},
    search::{self, Memory, Unmonitored},
    service::CoachModels,
};

pub struct ParallelCoach {
    pub models: CoachModels,
    /// Not rayon's global pool: the networks compute there while these threads wait for them.
    threads: rayon::ThreadPool,
}

impl ParallelCoach {
    pub fn open(options: &ModelOptions) -> Result<Self> {
        let models = CoachModels::new(&Arc::new(Registry::open(options)?))?;
        Ok(Self { models, threads: rayon::ThreadPoolBuilder::new().stack_size(search::STACK_BYTES).build()? })
    }

    pub fn each<I: Sync, O: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<O> + Sync,
    ) -> Result<Vec<O>> {
        let bar = progress::bar("items", Some(items.len() as u64));
        let results = self.threads.install(|| items.par_iter().map(&work).inspect(|_| bar.inc(1)).collect());
        bar.finish_and_clear();
        results
    }

    /// Each item gets an empty hash table, so that results do not depend on the order of the work.
    pub fn analyse<I: Sync, O: Send>(
        &self,
        items: &[I],
        budget: Budget,
        work: impl Fn(&I, &mut Analyst) -> Result<O> + Sync,
    ) -> Result<Vec<O>> {
        self.each(items, |item| {
            work(
                item,
                &mut self.models.analyst(&mut Memory::with_bytes(budget.table_bytes()), &Unmonitored, budget),
            )
        })
    }
}
