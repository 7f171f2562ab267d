//! A network's variables, seeded, with their AdamW state.
//!
//! candle's own generator cannot be seeded on the CPU, and its optimiser keeps its state out of a checkpoint's reach.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    fs,
    path::Path,
};

use anyhow::{Context, Result};
use candle_core::{CpuStorage, Device, InplaceOp2, Layout, Shape, Tensor, Var, backprop::GradStore};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::SafeTensors;

use super::Record;
use crate::{
    lab::files,
    nets::{
        kernels::vectorised,
        weights::{Spec, Weights},
    },
};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;

struct Parameter {
    name: String,
    variable: Var,
    /// Each value's momentum and variance.
    moments: [Vec<f32>; 2],
}

/// One step of AdamW, taken in place, since copying a large table costs as much as the step.
struct AdamStep<'a> {
    moments: RefCell<&'a mut [Vec<f32>; 2]>,
    stride: f32,
    /// The share of each value that decay leaves.
    kept: f32,
}

impl InplaceOp2 for AdamStep<'_> {
    fn name(&self) -> &'static str {
        "adam-step"
    }

    fn cpu_fwd(
        &self,
        values: &mut CpuStorage,
        _: &Layout,
        gradient: &CpuStorage,
        layout: &Layout,
    ) -> candle_core::Result<()> {
        let CpuStorage::F32(values) = values else { candle_core::bail!("only f32 weights are trained") };
        let gradient = &gradient.as_slice::<f32>()?[layout.start_offset()..];
        let ([momenta, variances], stride, kept) = (&mut **self.moments.borrow_mut(), self.stride, self.kept);
        vectorised(
            #[inline(always)]
            || {
                for (((value, momentum), variance), gradient) in
                    values.iter_mut().zip(momenta).zip(variances).zip(gradient)
                {
                    // The floors keep unused weights' state out of the slow subnormal range.
                    *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * gradient + 1e-30;
                    *variance =
                        VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * gradient * gradient + 1e-30;
                    *value = kept * *value - stride * *momentum / (variance.sqrt() + 1e-9);
                }
            },
        );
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
        });
        Ok(tensor)
    }

    pub(super) fn shapes(&self) -> String {
        self.all
            .iter()
            .map(|parameter| format!("{}{:?}", parameter.name, parameter.variable.dims()))
            .collect()
    }

    pub(super) fn update(
        &mut self,
        gradients: &GradStore,
        step: usize,
        rate: f64,
        weight_decay: f64,
    ) -> Result<()> {
        let unbias = |decay: f32| 1.0 - decay.powi(step.min(100_000) as i32);
        let stride = rate as f32 * unbias(VARIANCE_DECAY).sqrt() / unbias(MOMENTUM_DECAY);
        let kept = (1.0 - rate * weight_decay) as f32;
        for Parameter { name, variable, moments } in &mut self.all {
            // Some of candle's operations stop gradients without a word.
            let gradient = gradients.get(variable).with_context(|| format!("no gradient reaches {name}"))?;
            // On the CPU these are the tensors themselves, and not copies.
            let (values, gradient) =
                (variable.to_device(&Device::Cpu)?, gradient.to_device(&Device::Cpu)?.contiguous()?);
            values.inplace_op2(&gradient, &AdamStep { moments: moments.into(), stride, kept })?;
            if !self.device.is_cpu() {
                variable.set(&values.to_device(&self.device)?)?;
            }
        }
        Ok(())
    }

    pub(super) fn save(&self, path: &Path, record: &Record) -> Result<()> {
        let mut tensors = HashMap::new();
        for Parameter { name, variable, moments: [momenta, variances] } in &self.all {
            let state = [&variable.flatten_all()?.to_vec1::<f32>()?[..], momenta, variances].concat();
            tensors.insert(name, Tensor::from_vec(state, (3, momenta.len()), &Device::Cpu)?);
        }
        let metadata = HashMap::from([("record".to_owned(), serde_json::to_string(record)?)]);
        files::write(path, safetensors::serialize(tensors, Some(metadata))?)
    }

    pub(super) fn restore(&mut self, path: &Path) -> Result<Record> {
        let unusable = || format!("cannot resume from {}; delete it to start again", path.display());
        let bytes = fs::read(path).with_context(unusable)?;
        let tensors = candle_core::safetensors::load_buffer(&bytes, &Device::Cpu).with_context(unusable)?;
        for Parameter { name, variable, moments } in &mut self.all {
            let rows = tensors.get(name).with_context(unusable)?.to_vec2::<f32>()?;
            let [values, momenta, variances] = rows.try_into().ok().with_context(unusable)?;
            *moments = [momenta, variances];
            variable.set(&Tensor::from_vec(values, variable.shape(), &self.device)?)?;
        }
        let metadata = SafeTensors::read_metadata(&bytes)?.1;
        let record =
            metadata.metadata().as_ref().and_then(|entries| entries.get("record")).with_context(unusable)?;
        Ok(serde_json::from_str(record)?)
    }
}
