use std::{
    borrow::Cow,
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use shakmaty::Chess;
use thiserror::Error;

use super::{
    ENTRIES, Predictor, SUPPLEMENTS,
    model::{Ability, Cause, Entry, Model, Parts, Provenance, Runtime, Searcher},
};
use crate::{
    chess::excerpt,
    digest::fingerprint,
    eval::classic::Classic,
    nets::{
        batcher::Batcher,
        deepchess::Pair,
        device::{self, DeviceChoice, DeviceError},
        puzzle::Candidate,
    },
    search::Tablebases,
};

const DEFAULT_MAX_BATCH: usize = 256;

#[derive(Clone, Debug, clap::Args)]
pub struct ModelOptions {
    /// Where batched networks run
    #[arg(long, env = "KIBITZ_DEVICE", value_enum, default_value_t)]
    pub device: DeviceChoice,
    /// The most positions in one forward pass
    #[arg(long, env = "KIBITZ_MAX_BATCH", default_value_t = DEFAULT_MAX_BATCH, value_parser = crate::positive)]
    pub max_batch: usize,
    /// A folder of weights files that replace the built-in ones
    #[arg(long, env = "KIBITZ_MODELS_DIR")]
    pub models_dir: Option<PathBuf>,
    /// Folders of Syzygy endgame tables, separated by commas or as in PATH
    #[arg(long, env = "KIBITZ_SYZYGY_DIR")]
    pub syzygy_dir: Option<PathBuf>,
}

impl Default for ModelOptions {
    fn default() -> Self {
        Self { device: DeviceChoice::Cpu, max_batch: DEFAULT_MAX_BATCH, models_dir: None, syzygy_dir: None }
    }
}

#[derive(Debug, Error)]
pub enum LoadError {
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: Cause },
}

#[derive(Clone, Debug, Error)]
pub enum ModelError {
    #[error("there is no model named \"{name}\"; for this request use {able}")]
    Unknown { name: String, able: String },
    #[error("the model {name} cannot do this; use {able}")]
    Unable { name: &'static str, able: String },
    #[error("the model {name} did not load: {cause}")]
    Broken { name: &'static str, cause: String },
}

struct Slot {
    entry: &'static Entry,
    model: Model,
}

/// Built-in models load when first used. Files from a folder load at once, so that a bad one stops the start.
pub struct Registry {
    slots: Vec<Slot>,
    runtime: Runtime,
    pub tablebases: Option<Tablebases>,
}

fn file_error(path: &Path, cause: impl Into<Cause>) -> LoadError {
    LoadError::File { path: path.to_owned(), cause: cause.into() }
}

impl Registry {
    pub fn open(options: &ModelOptions) -> Result<Self, LoadError> {
        let mut runtime = Runtime {
            device: device::open(options.device)?,
            max_batch: options.max_batch,
            weights: HashMap::new(),
        };
        if let Some(folder) = &options.models_dir {
            fs::read_dir(folder).map_err(|error| file_error(folder, error))?;
        }
        let in_folder = |name| Some(options.models_dir.as_ref()?.join(name)).filter(|path| path.exists());
        for supplement in SUPPLEMENTS {
            let read = in_folder(supplement.file)
                .map(|path| fs::read(&path).map_err(|error| file_error(&path, error)));
            runtime
                .weights
                .insert(supplement.file, read.transpose()?.map_or(supplement.built_in.into(), Cow::Owned));
        }
        let mut slots = Vec::new();
        for entry in ENTRIES {
            let file = in_folder(entry.file);
            let slot = Slot::open(entry, file.as_deref(), &slots, &mut runtime);
            slots.push(slot.map_err(|cause| file_error(&file.unwrap_or(entry.file.into()), cause))?);
        }
        let open_tables = |folder: &Path| Tablebases::open(folder).map_err(|error| file_error(folder, error));
        Ok(Self { slots, runtime, tablebases: options.syzygy_dir.as_deref().map(open_tables).transpose()? })
    }

    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.slots.iter().map(|slot| &slot.model)
    }

    /// For answers that `models` gave together.
    pub fn provenance(&self, models: &[&Model]) -> Provenance {
        let tables = self.tablebases.iter().map(|tables| tables.fingerprint.as_str());
        let parts: String = models.iter().map(|model| model.fingerprint.as_str()).chain(tables).collect();
        Provenance {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            fingerprint: fingerprint(format!("{} {parts}", crate::search::VERSION).as_bytes()),
        }
    }

    pub fn searcher(&self, name: &str) -> Result<(&Model, Arc<dyn Searcher>), ModelError> {
        self.part(name, Ability::Analyze, |parts| parts.searcher.clone())
    }

    pub fn evaluator(&self, name: &str) -> Result<(&Model, Batcher<Chess, i32>), ModelError> {
        self.part(name, Ability::Evaluate, |parts| parts.evaluator.clone())
    }

    pub fn predictor(&self) -> Result<(&Model, Predictor), ModelError> {
        self.part(super::human::ENTRY.name, Ability::HumanMoves, |parts| parts.predictor.clone())
    }

    pub fn itemiser(&self) -> Result<Classic, ModelError> {
        Ok(self.part(super::classic::ENTRY.name, Ability::Features, |parts| parts.itemiser.clone())?.1)
    }

    pub fn comparer(&self, name: &str) -> Result<(&Model, Batcher<Pair, f32>), ModelError> {
        self.part(name, Ability::Compare, |parts| parts.comparer.clone())
    }

    pub fn ranker(&self, name: &str) -> Result<(&Model, Batcher<Candidate, f32>), ModelError> {
        self.part(name, Ability::RankMoves, |parts| parts.ranker.clone())
    }

    /// Whether using the model costs no loading, which holds for a name that is no model's too.
    pub fn is_loaded(&self, name: &str) -> bool {
        self.slot(name).is_none_or(|slot| slot.model.parts.get().is_some())
    }

    /// Loads a model ahead of its use, which is where a failure is reported.
    pub fn load(&self, name: &str) {
        if let Some(slot) = self.slot(name) {
            slot.parts(&self.runtime);
        }
    }

    fn slot(&self, name: &str) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.model.name == name)
    }

    fn part<T>(
        &self,
        name: &str,
        ability: Ability,
        pick: impl Fn(&Parts) -> Option<T>,
    ) -> Result<(&Model, T), ModelError> {
        let able = || {
            let able = self.models().filter(|model| model.abilities.contains(&ability));
            match able.map(|model| model.name).collect::<Vec<_>>().split_last() {
                Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
                only => only.map_or(String::new(), |(last, _)| (*last).to_owned()),
            }
        };
        let slot =
            self.slot(name).ok_or_else(|| ModelError::Unknown { name: excerpt(name), able: able() })?;
        let model = &slot.model;
        let unable = || ModelError::Unable { name: model.name, able: able() };
        if !model.abilities.contains(&ability) {
            return Err(unable());
        }
        let broken = |cause: &String| ModelError::Broken { name: model.name, cause: cause.clone() };
        let parts = slot.parts(&self.runtime).as_ref().map_err(broken)?;
        Ok((model, pick(parts).ok_or_else(unable)?))
    }
}

impl Slot {
    fn parts(&self, runtime: &Runtime) -> &Result<Parts, String> {
        let load = || (self.entry.load)(&runtime.weights[self.entry.name], runtime);
        self.model.parts.get_or_init(|| load().map_err(|cause| cause.to_string()))
    }

    fn open(
        entry: &'static Entry,
        file: Option<&Path>,
        earlier: &[Self],
        runtime: &mut Runtime,
    ) -> Result<Self, Cause> {
        let weights = file.map(fs::read).transpose()?.map_or(Cow::Borrowed(entry.built_in), Cow::Owned);
        let members =
            earlier.iter().map(|slot| &slot.model).filter(|model| entry.builds_on.contains(&model.name));
        let supplements = SUPPLEMENTS.iter().filter(|supplement| supplement.model == entry.name);
        let supplements: Vec<_> = supplements.map(|supplement| &runtime.weights[supplement.file]).collect();
        let is_replaced = file.is_some() || supplements.iter().any(|bytes| matches!(bytes, Cow::Owned(_)));
        let other_fingerprints = (supplements.iter().map(|bytes| fingerprint(bytes)))
            .chain(members.clone().map(|member| member.fingerprint.clone()));
        let model = Model {
            name: entry.name,
            description: entry.description,
            abilities: entry.abilities,
            parameters: (entry.inspect)(&weights)? + members.map(|model| model.parameters).sum::<usize>(),
            fingerprint: other_fingerprints
                .fold(fingerprint(&weights), |own, other| fingerprint((own + &other).as_bytes())),
            device: if entry.runs_on_candle { device::name(&runtime.device) } else { "cpu" },
            parts: if is_replaced { Ok((entry.load)(&weights, runtime)?).into() } else { OnceLock::new() },
        };
        runtime.weights.insert(entry.name, weights);
        Ok(Self { entry, model })
    }
}
