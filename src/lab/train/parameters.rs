//! A network's variables, seeded, with their AdamW state.
//!
//! candle's own generator cannot be seeded on the CPU, and its optimiser keeps its state out of a checkpoint's reach.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    fs,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use candle_core::{CpuStorage, Device, InplaceOp1, Layout, Shape, Tensor, Var};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::SafeTensors;

use super::{
    Record,
    adam::{Groups, Step},
};
use crate::{
    lab::files,
    nets::weights::{Spec, Weights},
};

/// Each variable's, in the order in which they were added.
pub type Gradients = Vec<Vec<f32>>;

struct Parameter {
    name: String,
    variable: Var,
    /// Each value's momentum and variance.
    moments: [Vec<f32>; 2],
    groups: Option<Groups>,
}

/// Lets a closure change a tensor's values where they lie.
struct InPlace<F>(RefCell<F>);

impl<F: FnMut(&mut [f32])> InplaceOp1 for InPlace<F> {
    fn name(&self) -> &'static str {
        "in-place"
    }

    fn cpu_fwd(&self, values: &mut CpuStorage, _: &Layout) -> candle_core::Result<()> {
        let CpuStorage::F32(values) = values else { candle_core::bail!("only f32 weights are trained") };
        self.0.borrow_mut()(values);
        Ok(())
    }
}

pub struct Parameters {
    all: Vec<Parameter>,
    rng: ChaCha8Rng,
    device: Device,
}

impl Parameters {
    pub fn new(seed: u64, device: &Device) -> Self {
        Self { all: Vec::new(), rng: ChaCha8Rng::seed_from_u64(seed), device: device.clone() }
    }

    /// A new variable, drawn evenly from within ±`bound`.
    pub fn add(&mut self, name: &str, shape: impl Into<Shape>, bound: f32) -> Result<Tensor> {
        let shape = shape.into();
        let values = self.draw(shape.elem_count(), bound);
        self.push(name, shape, values)
    }

    pub fn draw(&mut self, count: usize, bound: f32) -> Vec<f32> {
        (0..count).map(|_| bound * self.rng.random_range(-1.0..1.0)).collect()
    }

    pub fn add_all(&mut self, specs: &[Spec]) -> Result<Weights> {
        let add = |(name, shape, bound): &Spec| Ok((name.clone(), self.add(name, shape, *bound)?));
        Ok(Weights(specs.iter().map(add).collect::<Result<_>>()?))
    }

    /// New variables that start from the values of `weights`.
    pub fn adopt(&mut self, weights: &Weights) -> Result<Weights> {
        let sorted: BTreeMap<_, _> = weights.0.iter().collect();
        let add = |(name, tensor): (&String, &Tensor)| {
            Ok((name.clone(), self.push(name, tensor.shape().clone(), tensor.flatten_all()?.to_vec1()?)?))
        };
        Ok(Weights(sorted.into_iter().map(add).collect::<Result<_>>()?))
    }

    /// A new variable with the given values.
    pub fn push(&mut self, name: &str, shape: Shape, values: Vec<f32>) -> Result<Tensor> {
        let (count, variable) = (values.len(), Var::from_vec(values, shape, &self.device)?);
        let tensor = variable.as_tensor().clone();
        self.all.push(Parameter {
            name: name.to_owned(),
            variable,
            moments: [vec![0.0; count], vec![0.0; count]],
            groups: None,
        });
        Ok(tensor)
    }

    /// Has the rows of the named table learn in groups.
    pub fn group(&mut self, name: &str, groups: Groups) {
        if let Some(parameter) = self.all.iter_mut().find(|parameter| parameter.name == name) {
            let count = parameter.variable.elem_count();
            parameter.moments.fill(vec![0.0; count + groups.common_values(count)]);
            parameter.groups = Some(groups);
        }
    }

    pub fn no_gradients(&self) -> Gradients {
        self.all.iter().map(|parameter| vec![0.0; parameter.variable.elem_count()]).collect()
    }

    /// Has candle find the gradients of `loss`, and returns its value.
    pub fn differentiate(&self, loss: &Tensor, gradients: &mut Gradients) -> Result<f64> {
        let found = loss.backward()?;
        for (Parameter { name, variable, .. }, values) in self.all.iter().zip(gradients) {
            // Some of candle's operations stop gradients without a word.
            let gradient = found.get(variable).with_context(|| format!("no gradient reaches {name}"))?;
            *values = gradient.flatten_all()?.to_vec1()?;
        }
        Ok(loss.to_scalar::<f32>()?.into())
    }

    pub(super) fn shapes(&self) -> String {
        self.all
            .iter()
            .map(|parameter| format!("{}{:?}", parameter.name, parameter.variable.dims()))
            .collect()
    }

    pub(super) fn update(&mut self, gradients: &Gradients, step: Step) -> Result<()> {
        for (Parameter { variable, moments: [momenta, variances], groups, .. }, gradient) in
            self.all.iter_mut().zip(gradients)
        {
            // On the CPU this is the tensor itself, and not a copy.
            let values = variable.to_device(&Device::Cpu)?;
            values.inplace_op1(&InPlace(RefCell::new(|values: &mut [f32]| match groups {
                Some(groups) => step.take_in_groups(values, gradient, [momenta, variances], groups),
                None => step.take(values, gradient, [momenta, variances]),
            })))?;
            if !self.device.is_cpu() {
                variable.set(&values.to_device(&self.device)?)?;
            }
        }
        Ok(())
    }

    pub(super) fn save(&self, path: &Path, record: &Record) -> Result<()> {
        let mut tensors = HashMap::new();
        for Parameter { name, variable, moments: [momenta, variances], .. } in &self.all {
            let state = [&variable.flatten_all()?.to_vec1::<f32>()?[..], momenta, variances].concat();
            tensors.insert(name, Tensor::from_iter(state, &Device::Cpu)?);
        }
        let metadata = HashMap::from([("record".to_owned(), serde_json::to_string(record)?)]);
        files::write(path, safetensors::serialize(tensors, Some(metadata))?)
    }

    pub(super) fn restore(&mut self, path: &Path) -> Result<Record> {
        let unusable = || format!("cannot resume from {}; delete it to start again", path.display());
        let bytes = fs::read(path).with_context(unusable)?;
        let tensors = candle_core::safetensors::load_buffer(&bytes, &Device::Cpu).with_context(unusable)?;
        for Parameter { name, variable, moments, .. } in &mut self.all {
            let state = tensors.get(name).with_context(unusable)?.flatten_all()?.to_vec1::<f32>()?;
            let (count, length) = (variable.elem_count(), moments[0].len());
            ensure!(state.len() == count + 2 * length, unusable());
            *moments = [count, count + length].map(|start| state[start..][..length].to_vec());
            variable.set(&Tensor::from_slice(&state[..count], variable.shape(), &self.device)?)?;
        }
        let metadata = SafeTensors::read_metadata(&bytes)?.1;
        let record =
            metadata.metadata().as_ref().and_then(|entries| entries.get("record")).with_context(unusable)?;
        Ok(serde_json::from_str(record)?)
    }
}
