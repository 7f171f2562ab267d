//! Networks on candle: encodings, architectures, devices, weights files and the batcher.

pub mod bags;
pub mod batcher;
pub mod device;
pub mod human;
pub mod kernels;
pub mod nnue;
pub mod weights;

use candle_core::{CpuStorage, Layout, Result};

/// A tensor's values, for a custom operation.
fn contiguous<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    let Some((start, end)) = layout.contiguous_offsets() else {
        candle_core::bail!("a fused operation needs contiguous weights")
    };
    Ok(&storage.as_slice()?[start..end])
}

#[cfg(test)]
fn assert_close(fast: &candle_core::Tensor, plain: &candle_core::Tensor) {
    let largest =
        |tensor: &candle_core::Tensor| tensor.abs().unwrap().max_all().unwrap().to_scalar::<f32>().unwrap();
    assert!(largest(plain) > 0.0 && largest(&(fast - plain).unwrap()) < 1e-2 * largest(plain));
}
