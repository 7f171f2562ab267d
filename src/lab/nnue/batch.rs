//! One batch's gradients on a CPU, shared out among threads.

use anyhow::{Result, bail};
use candle_core::Storage;
use rayon::prelude::*;

use super::{
    pass::{Pass, Slopes, Tables, Thinning},
    rows::{Aligned, Rounded},
};
use crate::{
    lab::{scored::Sample, train::Gradients},
    nets::{
        kernels::with_vectors,
        nnue::{Nnue, Tail},
    },
};

/// Each thread has gradients of its own, and adding up more sets than this costs what the threads save.
const MOST_THREADS: usize = 8;

const SUMMED_AT_ONCE: usize = 1 << 12;

/// Memory that is kept from batch to batch.
#[derive(Default)]
pub struct Buffers {
    features: Rounded,
    threat_features: Rounded,
    /// Each thread's gradients of the features, the threat features and the hidden layer. They are 0 between batches.
    slopes: [Vec<Aligned>; 3],
}

/// Fills `gradients`, which are in the order of [`Nnue::shapes`], and returns the mean loss.
pub fn learn(
    net: &Nnue,
    samples: &[Sample],
    gradients: &mut Gradients,
    space: &mut Buffers,
    thinning: Thinning,
) -> Result<f64> {
    let (layout, threads) = (net.layout, rayon::current_num_threads().min(MOST_THREADS));
    let mut families: Vec<&[Sample]> = samples.chunk_by(|_, next| next.is_sibling()).collect();
    // Families with their kings in the same buckets use the same rows, which then stay in the cache.
    families.par_sort_by_cached_key(|family| {
        let views = layout.views(&family[0].board());
        (views.white.bucket().min(views.black.bucket()), views.white.bucket().max(views.black.bucket()))
    });
    let [features, threat_features, hidden] =
        ["features", "clues", "hidden"].map(|name| net.tensor(name).storage_and_layout().0);
    space.features.round(values(&features)?);
    space.threat_features.round(values(&threat_features)?);
    let mut aligned = Aligned::zeros(values(&hidden)?.len());
    aligned.values().copy_from_slice(values(&hidden)?);
    let (hidden, tails) = (aligned.vectors(), Tail::all_of(&net.weights)?);
    let weights =
        Tables { features: &space.features, threat_features: &space.threat_features, hidden, tails };

    let (for_tables, for_tails) = gradients.split_at_mut(space.slopes.len());
    for (slopes, whole) in space.slopes.iter_mut().zip(&*for_tables) {
        slopes.resize_with(threads, || Aligned::zeros(whole.len()));
    }
    let work =
        |(features, threat_features, hidden, thread): (&mut Aligned, &mut Aligned, &mut Aligned, usize)| {
            let [features, threat_features, hidden] =
                [features, threat_features, hidden].map(Aligned::vectors);
            let mut tails = vec![Tail::default(); layout.output_buckets];
            let loss = with_vectors(Pass {
                layout,
                weights: &weights,
                gradients: Slopes { features, threat_features, hidden, tails: &mut tails },
                families: families.iter().copied().skip(thread).step_by(threads).collect(),
                share: 1.0 / samples.len() as f32,
                thinning,
            });
            (loss, tails)
        };
    let [features, threat_features, hidden] = &mut space.slopes;
    let (losses, tails): (Vec<f64>, Vec<_>) =
        (features, threat_features, hidden, 0..threads).into_par_iter().map(work).unzip();
    for_tables.iter_mut().zip(&mut space.slopes).for_each(|(whole, slopes)| drain(slopes, whole));
    sum_tails(tails, for_tails);
    Ok(losses.iter().sum::<f64>() / samples.len() as f64)
}

fn values(storage: &Storage) -> Result<&[f32]> {
    let Storage::Cpu(values) = storage else { bail!("the weights are not on the CPU") };
    Ok(values.as_slice()?)
}

/// Sets `whole` to the sum of the threads' `parts`, and those to 0.
fn drain(parts: &mut [Aligned], whole: &mut [f32]) {
    for (thread, part) in parts.iter_mut().enumerate() {
        let chunks = whole.par_chunks_mut(SUMMED_AT_ONCE).zip(part.values().par_chunks_mut(SUMMED_AT_ONCE));
        chunks.for_each(|(sums, terms)| {
            if thread == 0 {
                sums.copy_from_slice(terms);
            } else {
                sums.iter_mut().zip(&*terms).for_each(|(sum, term)| *sum += term);
            }
            terms.fill(0.0);
        });
    }
}

fn sum_tails(by_thread: Vec<Vec<Tail>>, gradients: &mut [Vec<f32>]) {
    gradients.iter_mut().for_each(|whole| whole.fill(0.0));
    for (bucket, mut tail) in by_thread.into_iter().flat_map(|tails| tails.into_iter().enumerate()) {
        for (part, whole) in tail.parts().into_iter().zip(&mut *gradients) {
            whole[bucket * part.len()..].iter_mut().zip(part).for_each(|(sum, term)| *sum += *term);
        }
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Tensor};
    use shakmaty::Position;

    use super::*;
    use crate::{
        chess::random,
        lab::{
            nnue::{loss_of, start},
            train::Parameters,
        },
        nets::{
            kernels::FACTOR_ONE,
            nnue::{Layout, ROWS_PER_BUCKET},
        },
    };

    /// Rounding leaves these weights as they are. Only the viewer's king has an odd number of steps, so no sum lies
    /// on the edge of its clipping, where either slope would be right.
    fn with_whole_steps(file: &[u8]) -> Vec<u8> {
        let mut net = Nnue::read(file, &Device::Cpu).unwrap();
        let (one, width) = (f32::from(FACTOR_ONE), net.layout.width);
        for name in ["features", "clues"] {
            let rounded = net.weights.values(name).unwrap().into_iter().enumerate().map(|(index, value)| {
                let is_king = name == "features" && index / width % ROWS_PER_BUCKET / 64 == 5;
                (2.0 * (value * one / 2.0).round() + f32::from(is_king)) / one
            });
            let tensor = Tensor::from_iter(rounded, &Device::Cpu).unwrap();
            net.weights.0.insert(name.to_owned(), tensor.reshape(net.tensor(name).shape()).unwrap());
        }
        net.to_bytes().unwrap()
    }

    #[test]
    fn the_gradients_are_those_that_candle_finds() {
        let mut parameters = Parameters::new(1, &Device::Cpu);
        let as_it_is = Layout { width: 64, king_buckets: 1, output_buckets: 1 };
        let net = start::going_on_from(
            &with_whole_steps(&crate::nets::nnue::jumbled_file()),
            as_it_is,
            &mut parameters,
        )
        .unwrap();
        // Families of every size, with both sides to move and with kings that change their view.
        let mut samples = Vec::new();
        for (size, position) in random::positions(1, 400).into_iter().step_by(25).enumerate() {
            samples.push(Sample::new(&position, 40 * size as i32 - 300));
            for m in position.legal_moves().into_iter().rev().take(size) {
                let mut sibling = Sample::new(&position.clone().play(m).unwrap(), 50);
                sibling.mark_as_sibling();
                samples.push(sibling);
            }
        }
        let [mut ours, mut theirs] = [parameters.no_gradients(), parameters.no_gradients()];
        // The second batch finds the space as the first left it.
        let mut space = Buffers::default();
        let [_, loss] = [&samples[..40], &samples]
            .map(|samples| learn(&net, samples, &mut ours, &mut space, Thinning::under(0.0)).unwrap());
        let expected = parameters.differentiate(&loss_of(&net, &samples).unwrap(), &mut theirs).unwrap();
        assert!((loss - expected).abs() < 1e-4, "{loss} {expected}");
        for ((name, _), (ours, theirs)) in Nnue::shapes(net.layout).into_iter().zip(ours.iter().zip(&theirs))
        {
            let size: f32 = theirs.iter().map(|value| value.abs()).sum();
            let error: f32 = ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs()).sum();
            assert!(error < 0.01 * size, "{name}: {error} of {size}");
        }
    }
}
