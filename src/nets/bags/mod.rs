//! Sums of embedding rows, with a backward pass that touches only the rows that were used.

mod padded;

use std::sync::Arc;

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor};

use super::{
    contiguous,
    kernels::{FLOAT_LANES as LANES, add_to_rows, sum_rows, vectorised},
    own_kernels::has_own_kernels,
};

/// Lists of row numbers, one list for each output row.
#[derive(Clone, Default)]
pub struct Bags {
    rows: Vec<u16>,
    ends: Vec<u32>,
}

impl Bags {
    #[inline]
    pub fn add(&mut self, row: usize) {
        self.rows.push(u16::try_from(row).expect("a table has at most 65,536 rows"));
    }

    /// Adds `shift` to each of `rows`, modulo 2¹⁶.
    #[inline]
    pub fn add_shifted(&mut self, rows: &[u16], shift: u16) {
        self.rows.extend(rows.iter().map(|row| row.wrapping_add(shift)));
    }

    /// Adds a whole list.
    pub fn push(&mut self, rows: impl IntoIterator<Item = usize>) {
        rows.into_iter().for_each(|row| self.add(row));
        self.close();
    }

    #[inline]
    pub fn close(&mut self) {
        self.ends.push(self.rows.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn append(&mut self, other: &Self) {
        let offset = self.rows.len() as u32;
        self.rows.extend_from_slice(&other.rows);
        self.ends.extend(other.ends.iter().map(|end| end + offset));
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u16]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.rows[std::mem::replace(start, end) as usize..end as usize]))
    }

    /// For each list, the sum of those rows of `table`.
    pub fn sum(self, table: &Tensor) -> Result<Tensor> {
        if has_own_kernels(table.device()) {
            table.contiguous()?.apply_op1(BagSum(Arc::new(self)))
        } else {
            padded::sum(table, self.iter().map(|rows| rows.iter().map(|&row| row.into()).collect()).collect())
        }
    }

    /// Adds the gradient of each list's sum to its rows of the table's `gradient`.
    pub fn add_back(&self, upstream: &[f32], gradient: &mut [f32]) {
        let width = (upstream.len() / self.count().max(1)).max(1);
        for (rows, upstream) in self.iter().zip(upstream.chunks(width)) {
            if !width.is_multiple_of(LANES) {
                rows.iter().for_each(|&row| add_slice(&mut gradient[usize::from(row) * width..], upstream));
                continue;
            }
            for (chunk, term) in upstream.as_chunks().0.iter().enumerate() {
                add_to_rows(&mut gradient.as_chunks_mut().0[chunk..], width / LANES, rows, term);
            }
        }
    }
}

/// `index_select` on rows, with a backward pass that suits the device.
pub fn select_rows(table: &Tensor, rows: Vec<u32>) -> Result<Tensor> {
    if table.track_op() && !has_own_kernels(table.device()) {
        return padded::sum(table, rows.into_iter().map(|row| vec![row]).collect());
    }
    table.contiguous()?.index_select(&Tensor::new(rows, table.device())?, 0)
}

/// For widths that the kernels do not fit. It stops at the end of the shorter slice.
fn add_slice(sum: &mut [f32], term: &[f32]) {
    vectorised(
        #[inline(always)]
        || sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term),
    );
}

struct BagSum(Arc<Bags>);

impl CustomOp1 for BagSum {
    fn name(&self) -> &'static str {
        "bag-sum"
    }

    fn cpu_fwd(&self, table: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let width = layout.shape().dims2()?.1;
        let (table, shape) = (contiguous(table, layout)?, (self.0.count(), width).into());
        if !width.is_multiple_of(LANES) {
            let mut sums = vec![0.0; self.0.count() * width];
            for (rows, sum) in self.0.iter().zip(sums.chunks_mut(width)) {
                rows.iter().for_each(|&row| add_slice(sum, &table[usize::from(row) * width..]));
            }
            return Ok((CpuStorage::F32(sums), shape));
        }
        let (table, chunks) = (table.as_chunks().0, width / LANES);
        let mut sums = Vec::with_capacity(self.0.count() * chunks);
        for rows in self.0.iter() {
            sums.extend((0..chunks).map(|chunk| sum_rows(&table[chunk..], chunks, rows)));
        }
        Ok((CpuStorage::F32(sums.into_flattened()), shape))
    }

    fn bwd(&self, table: &Tensor, _: &Tensor, upstream: &Tensor) -> Result<Option<Tensor>> {
        let mut gradient = vec![0.0; table.elem_count()];
        self.0.add_back(&upstream.flatten_all()?.to_vec1::<f32>()?, &mut gradient);
        Tensor::from_vec(gradient, table.shape(), table.device()).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Var};

    use super::*;
    use crate::nets::own_kernels::both_ways;

    #[test]
    fn the_sparse_sum_equals_the_padded_one_forwards_and_backwards() {
        // Lists of one piece, of several, and of pieces of pieces.
        for (width, longest) in [(64, 3), (40, 70), (32, 1_100)] {
            let values = Tensor::from_iter((0..6 * width).map(|n| (n % 7) as f32), &Device::Cpu).unwrap();
            let table = Var::from_tensor(&values.reshape((6, width)).unwrap()).unwrap();
            let mut bags = Bags::default();
            [vec![0, 3, 3], vec![], (0..longest).map(|n| n % 5).collect()]
                .into_iter()
                .for_each(|rows| bags.push(rows));
            let [sparse, padded] = both_ways(|| {
                let sums = bags.clone().sum(&table).unwrap();
                let gradients = sums.sqr().unwrap().sum_all().unwrap().backward().unwrap();
                [sums.to_vec2::<f32>().unwrap(), gradients.get(&table).unwrap().to_vec2().unwrap()]
            });
            assert_eq!(sparse, padded);
            assert_eq!(sparse[0][0][0], (2 * (3 * width % 7)) as f32);
        }
    }
}
