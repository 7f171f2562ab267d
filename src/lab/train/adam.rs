//! AdamW, taken in place, since copying a large table costs as much as the step.

use rayon::prelude::*;

use crate::nets::kernels::widely_vectorised;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;

/// Rows of a table that take a common step beside their own, so that a rare row learns from the others of its group.
/// This is also called a factoriser.
pub struct Groups {
    of_row: Vec<usize>,
    members: Vec<Vec<usize>>,
    /// A row's own step, as a share of the common one.
    own_rate: f32,
}

impl Groups {
    pub fn new(rows: usize, group_of: impl Fn(usize) -> usize, own_rate: f32) -> Self {
        let of_row: Vec<usize> = (0..rows).map(group_of).collect();
        let mut members = vec![Vec::new(); of_row.iter().max().map_or(0, |last| last + 1)];
        of_row.iter().enumerate().for_each(|(row, &group)| members[group].push(row));
        Self { of_row, members, own_rate }
    }

    /// How many common values a table of so many `values` has.
    pub(super) fn common_values(&self, values: usize) -> usize {
        values / self.of_row.len() * self.members.len()
    }
}

#[derive(Clone, Copy)]
pub struct Step {
    stride: f32,
    /// The share of each value that decay leaves.
    kept: f32,
}

impl Step {
    pub fn new(number: usize, rate: f64, weight_decay: f64) -> Self {
        let unbias = |decay: f32| 1.0 - decay.powi(number.min(100_000) as i32);
        let stride = rate as f32 * unbias(VARIANCE_DECAY).sqrt() / unbias(MOMENTUM_DECAY);
        Self { stride, kept: (1.0 - rate * weight_decay) as f32 }
    }

    pub fn take(self, values: &mut [f32], gradient: &[f32], [momenta, variances]: [&mut [f32]; 2]) {
        widely_vectorised(
            #[inline(always)]
            || {
                for (((value, momentum), variance), gradient) in
                    values.iter_mut().zip(momenta).zip(variances).zip(gradient)
                {
                    // The floors keep unused weights' state out of the slow subnormal range.
                    *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * gradient + 1e-30;
                    *variance =
                        VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * gradient * gradient + 1e-30;
                    *value = self.kept * *value - self.stride * *momentum / (variance.sqrt() + 1e-9);
                }
            },
        );
    }

    /// The groups' moments follow those of the values.
    pub fn take_in_groups(
        self,
        values: &mut [f32],
        gradient: &[f32],
        moments: [&mut [f32]; 2],
        groups: &Groups,
    ) {
        let width = values.len() / groups.of_row.len();
        let [(momenta, common_momenta), (variances, common_variances)] =
            moments.map(|moments| moments.split_at_mut(values.len()));
        let common_step = |((rows, momenta), variances): ((&Vec<usize>, _), _)| {
            let (mut sum, mut change) = (vec![0.0; width], vec![0.0; width]);
            rows.iter().for_each(|row| add(&mut sum, &gradient[row * width..]));
            self.take(&mut change, &sum, [momenta, variances]);
            change
        };
        let changes: Vec<Vec<f32>> = (groups.members.par_iter())
            .zip(common_momenta.par_chunks_mut(width))
            .zip(common_variances.par_chunks_mut(width))
            .map(common_step)
            .collect();
        let own = Self { stride: self.stride * groups.own_rate, ..self };
        let [values, momenta, variances] = [values, momenta, variances].map(|all| all.par_chunks_mut(width));
        (values, gradient.par_chunks(width), momenta, variances, &groups.of_row).into_par_iter().for_each(
            |(values, gradient, momenta, variances, &group)| {
                own.take(values, gradient, [momenta, variances]);
                add(values, &changes[group]);
            },
        );
    }
}

fn add(sums: &mut [f32], terms: &[f32]) {
    widely_vectorised(
        #[inline(always)]
        || sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term),
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_without_a_gradient_moves_with_its_group_alone() {
        let (mut values, mut moments) = ([0.0; 4], [[0.0; 6]; 2]);
        let [momenta, variances] = &mut moments;
        let groups = Groups::new(4, |row| row / 2, 0.5);
        Step::new(1, 1.0, 0.0).take_in_groups(
            &mut values,
            &[3.0, 0.0, 0.0, 0.0],
            [momenta, variances],
            &groups,
        );
        assert_eq!(values.map(|value| (100.0 * value).round()), [-150.0, -100.0, 0.0, 0.0]);
    }
}
