//! The sums that a GPU runs, from `index_select` and `sum` alone.
//!
//! The direct way is `index_add`, forwards or as the gradient of `index_select`. On a GPU that runs one thread a
//! column over every index, which is slower than the CPU.

use candle_core::{
    CpuStorage, CudaStorage, CustomOp2, DType, Layout, MetalStorage, Result, Shape, Tensor,
    backend::BackendStorage,
};

/// `index_select` gives zeros for this index.
const PADDING: u32 = u32::MAX;
/// Longer lists are summed in pieces, so that a long one does not pad all the others.
const PIECE: usize = 32;
/// The most numbers gathered at once.
const GATHERED: usize = 1 << 25;

/// For each list, the sum of those rows of `table`.
pub fn sum(table: &Tensor, lists: Vec<Vec<u32>>) -> Result<Tensor> {
    let sums = sum_values(&table.detach().contiguous()?, &lists)?;
    if table.track_op() { table.apply_op2(&sums, WithGradient(lists)) } else { Ok(sums) }
}

fn sum_values(table: &Tensor, lists: &[Vec<u32>]) -> Result<Tensor> {
    let (width, device) = (table.dim(1)?, table.device());
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    if longest == 0 {
        return Tensor::zeros((lists.len(), width), DType::F32, device);
    }
    let length = longest.min(PIECE);
    let mut indexes = Vec::new();
    let mut pieces_of_lists = Vec::new();
    for list in lists {
        let first = indexes.len() / length;
        let pieces = list.len().div_ceil(length).max(1);
        indexes.extend_from_slice(list);
        indexes.resize((first + pieces) * length, PADDING);
        if longest > PIECE {
            pieces_of_lists.push((first as u32..(first + pieces) as u32).collect());
        }
    }
    let sum_pieces = |indexes: &[u32]| {
        table.index_select(&Tensor::new(indexes, device)?, 0)?.reshape(((), length, width))?.sum(1)
    };
    let parts = indexes.chunks((GATHERED / (length * width)).max(1) * length).map(sum_pieces);
    let pieces = Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0)?;
    if longest > PIECE { sum_values(&pieces, &pieces_of_lists) } else { Ok(pieces) }
}

/// Takes the table and its finished sums, and gives the sums. It is there for its backward pass.
struct WithGradient(Vec<Vec<u32>>);

fn copy<S: BackendStorage>(sums: &S, layout: &Layout) -> Result<(S, Shape)> {
    Ok((sums.affine(layout, 1.0, 0.0)?, layout.shape().clone()))
}

impl CustomOp2 for WithGradient {
    fn name(&self) -> &'static str {
        "padded-bag-sum"
    }

    fn cpu_fwd(
        &self,
        _: &CpuStorage,
        _: &Layout,
        sums: &CpuStorage,
        layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        copy(sums, layout)
    }

    fn cuda_fwd(
        &self,
        _: &CudaStorage,
        _: &Layout,
        sums: &CudaStorage,
        layout: &Layout,
    ) -> Result<(CudaStorage, Shape)> {
        copy(sums, layout)
    }

    fn metal_fwd(
        &self,
        _: &MetalStorage,
        _: &Layout,
        sums: &MetalStorage,
        layout: &Layout,
    ) -> Result<(MetalStorage, Shape)> {
        copy(sums, layout)
    }

    /// A row's gradient is the sum of those of the lists that hold it: the same sum, with the lists turned round.
    fn bwd(
        &self,
        table: &Tensor,
        _: &Tensor,
        _: &Tensor,
        upstream: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let mut holders = vec![Vec::new(); table.dim(0)?];
        for (list, rows) in (0..).zip(&self.0) {
            rows.iter().for_each(|&row| holders[row as usize].push(list));
        }
        Ok((Some(sum_values(&upstream.detach().contiguous()?, &holders)?), None))
    }
}
