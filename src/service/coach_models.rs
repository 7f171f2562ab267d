use std::sync::Arc;

use crate::{
    coach::{Analyst, Budget},
    engines::{DEFAULT_MODEL, ModelError, Predictor, Provenance, Registry, Searcher},
    search::{Memory, Monitor},
};

/// The models that the coach works with.
pub struct CoachModels {
    registry: Arc<Registry>,
    pub searcher: Arc<dyn Searcher>,
    pub predictor: Predictor,
    pub engine: Provenance,
}

impl CoachModels {
    pub fn new(registry: &Arc<Registry>) -> Result<Self, ModelError> {
        let ((engine, searcher), (people, predictor)) =
            (registry.searcher(DEFAULT_MODEL)?, registry.predictor()?);
        Ok(Self {
            registry: registry.clone(),
            searcher,
            predictor,
            engine: registry.provenance(&[engine, people]),
        })
    }

    pub fn analyst<'a>(
        &'a self,
        memory: &'a mut Memory,
        monitor: &'a dyn Monitor,
        budget: Budget,
    ) -> Analyst<'a> {
        Analyst::new(
            &*self.searcher,
            &self.predictor,
            self.registry.tablebases.as_ref(),
            memory,
            monitor,
            budget,
        )
    }
}
