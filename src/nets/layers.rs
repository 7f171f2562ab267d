//! The layers that the smaller networks are put together from.

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};

use super::{
    bags::Bags,
    contiguous,
    kernels::vectorised,
    own_kernels::has_own_kernels,
    weights::{Spec, Weights},
};

#[derive(Clone, Copy, Debug)]
pub enum Activation {
    Linear,
    Relu,
    Tanh,
}

/// The matrix and the bias of a layer. `active` is about how many of its inputs are not zero at once.
pub fn layer(name: &str, [inputs, outputs]: [usize; 2], active: usize) -> [Spec; 2] {
    [(name.to_owned(), [inputs, outputs], (3.0 / active as f32).sqrt()), (bias_of(name), [1, outputs], 0.0)]
}

/// A layer whose inputs are ReLUs, half of them silent.
pub fn relu_fed(name: &str, shape: [usize; 2]) -> [Spec; 2] {
    layer(name, shape, shape[0] / 2)
}

/// A last layer, which starts near zero.
pub fn output(name: &str, shape: [usize; 2]) -> [Spec; 2] {
    layer(name, shape, 16 * shape[0])
}

fn bias_of(name: &str) -> String {
    format!("{name}_bias")
}

impl Weights {
    pub fn dense(&self, name: &str, inputs: &Tensor, activation: Activation) -> Result<Tensor> {
        self.activate(name, &inputs.matmul(&self.0[name])?, activation)
    }

    /// A layer whose inputs are bits, given as lists of those that are set.
    pub fn sparse(&self, name: &str, bits: Bags, activation: Activation) -> Result<Tensor> {
        self.activate(name, &bits.sum(&self.0[name])?, activation)
    }

    pub fn activate(&self, name: &str, sums: &Tensor, activation: Activation) -> Result<Tensor> {
        let bias = &self.0[&bias_of(name)];
        if has_own_kernels(sums.device()) {
            sums.apply_op2(bias, activation)
        } else {
            activation.plain(sums, bias)
        }
    }
}

/// A Padé approximation, within 0.0001. Unlike the library's, it vectorises.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

/// `value = join(value, other)`, with `others` repeated as often as needed.
#[inline(always)]
fn update(values: &mut [f32], others: &[f32], join: impl Fn(f32, f32) -> f32) {
    vectorised(
        #[inline(always)]
        || {
            for stretch in values.chunks_mut(others.len().max(1)) {
                for (value, &other) in stretch.iter_mut().zip(others) {
                    *value = join(*value, other);
                }
            }
        },
    );
}

impl Activation {
    /// From candle's own operations, which is what a GPU runs.
    fn plain(self, sums: &Tensor, bias: &Tensor) -> Result<Tensor> {
        let sums = sums.broadcast_add(bias)?;
        match self {
            Self::Linear => Ok(sums),
            Self::Relu => sums.relu(),
            Self::Tanh => sums.tanh(),
        }
    }
}

/// Adds the bias and activates in one pass. Apart, the two cost as much as a small layer's product.
impl CustomOp2 for Activation {
    fn name(&self) -> &'static str {
        "activation"
    }

    fn cpu_fwd(
        &self,
        sums: &CpuStorage,
        layout: &Layout,
        bias: &CpuStorage,
        bias_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (mut values, bias) = (contiguous(sums, layout)?.to_vec(), contiguous(bias, bias_layout)?);
        match self {
            Self::Linear => update(&mut values, bias, |sum, bias| sum + bias),
            Self::Relu => update(&mut values, bias, |sum, bias| (sum + bias).max(0.0)),
            Self::Tanh => update(&mut values, bias, |sum, bias| tanh(sum + bias)),
        }
        Ok((CpuStorage::F32(values), layout.shape().clone()))
    }

    fn bwd(
        &self,
        sums: &Tensor,
        bias: &Tensor,
        outputs: &Tensor,
        upstream: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let (mut slopes, outputs) =
            (upstream.flatten_all()?.to_vec1::<f32>()?, outputs.flatten_all()?.to_vec1::<f32>()?);
        match self {
            Self::Linear => {}
            Self::Relu => {
                update(&mut slopes, &outputs, |slope, output| if output > 0.0 { slope } else { 0.0 })
            }
            Self::Tanh => update(&mut slopes, &outputs, |slope, output| slope * (1.0 - output * output)),
        }
        let mut for_bias = vec![0.0; bias.elem_count()];
        slopes.chunks(bias.elem_count()).for_each(|row| update(&mut for_bias, row, |sum, slope| sum + slope));
        let shaped = |values, like: &Tensor| Tensor::from_vec(values, like.shape(), like.device()).map(Some);
        Ok((shaped(slopes, sums)?, shaped(for_bias, bias)?))
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Var};

    use super::*;
    use crate::nets::assert_close;

    #[test]
    fn the_fused_activations_equal_the_plain_ones_forwards_and_backwards() {
        let [sums, bias] = [9, 1].map(|rows| Var::randn(0_f32, 3.0, (rows, 13), &Device::Cpu).unwrap());
        for activation in [Activation::Linear, Activation::Relu, Activation::Tanh] {
            let [fused, plain] =
                [sums.apply_op2(&bias, activation), activation.plain(&sums, &bias)].map(|outputs| {
                    let outputs = outputs.unwrap();
                    let gradients = outputs.sqr().unwrap().sum_all().unwrap().backward().unwrap();
                    [outputs, gradients.get(&sums).unwrap().clone(), gradients.get(&bias).unwrap().clone()]
                });
            fused.iter().zip(&plain).for_each(|(fused, plain)| assert_close(fused, plain));
        }
    }
}
