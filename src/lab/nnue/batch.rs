//! One batch's gradients on a CPU, shared out among threads.

use anyhow::{Result, bail};
use candle_core::Storage;
use rayon::prelude::*;

use super::pass::{Pass, Tables, Thinning};
use crate::{
    lab::{scored::Sample, train::Gradients},
    nets::{
        kernels::{Sixteen, with_vectors},
        nnue::{Nnue, Tail},
    },
};

/// Each thread has gradients of its own, and adding up more sets than this costs what the threads save.
const MOST_THREADS: usize = 8;

/// The gradients of the threads after the first, kept from batch to batch.
#[derive(Default)]
pub struct Helpers(Vec<Gradients>);

/// Fills `gradients`, which are in the order of [`Nnue::shapes`], and returns the mean loss.
pub fn learn(
    net: &Nnue,
    samples: &[Sample],
    gradients: &mut Gradients,
    helpers: &mut Helpers,
    thinning: Thinning,
) -> Result<f64> {
    let (layout, threads) = (net.layout, rayon::current_num_threads().min(MOST_THREADS));
    let mut families: Vec<&[Sample]> = samples.chunk_by(|_, next| next.is_sibling()).collect();
    // Families with their kings in the same buckets use the same rows, which then stay in the cache.
    families.par_sort_by_cached_key(|family| {
        let views = layout.views(&family[0].board());
        (views.white.bucket().min(views.black.bucket()), views.white.bucket().max(views.black.bucket()))
    });
    let [features, clues, hidden] =
        ["features", "clues", "hidden"].map(|name| net.tensor(name).storage_and_layout().0);
    let tails = Tail::all_of(&net.weights)?;
    let weights =
        Tables { features: vectors(&features)?, clues: vectors(&clues)?, hidden: vectors(&hidden)?, tails };

    helpers.0.resize_with(threads - 1, || gradients.clone());
    let all: Vec<&mut Gradients> = [&mut *gradients].into_iter().chain(&mut helpers.0).collect();
    let work = |(thread, gradients): (usize, &mut Gradients)| {
        gradients.iter_mut().for_each(|values| values.fill(0.0));
        let [features, clues, hidden, for_tails @ ..] = &mut gradients[..] else {
            unreachable!("see Nnue::shapes")
        };
        let [features, clues, hidden] = [features, clues, hidden].map(|values| values.as_chunks_mut().0);
        let mut tails = vec![Tail::default(); layout.output_buckets];
        let loss = with_vectors(Pass {
            layout,
            weights: &weights,
            gradients: Tables { features, clues, hidden, tails: &mut tails },
            families: families.iter().copied().skip(thread).step_by(threads).collect(),
            share: 1.0 / samples.len() as f32,
            thinning,
        });
        for (bucket, tail) in tails.iter_mut().enumerate() {
            for (part, whole) in tail.parts().into_iter().zip(&mut *for_tails) {
                whole[bucket * part.len()..][..part.len()].copy_from_slice(part);
            }
        }
        loss
    };
    let losses: Vec<f64> = all.into_par_iter().enumerate().map(work).collect();
    for helper in &helpers.0 {
        for (sums, terms) in gradients.iter_mut().zip(helper) {
            sums.par_chunks_mut(1 << 16).zip(terms.par_chunks(1 << 16)).for_each(|(sums, terms)| {
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            });
        }
    }
    Ok(losses.iter().sum::<f64>() / samples.len() as f64)
}

fn vectors(storage: &Storage) -> Result<&[Sixteen]> {
    let Storage::Cpu(values) = storage else { bail!("the weights are not on the CPU") };
    Ok(values.as_slice::<f32>()?.as_chunks().0)
}

#[cfg(test)]
mod tests {
    use candle_core::Device;
    use shakmaty::Position;

    use super::*;
    use crate::{
        chess::random,
        lab::{
            nnue::{loss_of, start},
            train::Parameters,
        },
    };

    #[test]
    fn the_gradients_are_those_that_candle_finds() {
        let mut parameters = Parameters::new(1, &Device::Cpu);
        let net = start::going_on_from(&start::jumbled_file(), &mut parameters).unwrap();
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
        let loss = learn(&net, &samples, &mut ours, &mut Helpers::default(), Thinning::under(0.0)).unwrap();
        let expected = parameters.differentiate(&loss_of(&net, &samples).unwrap(), &mut theirs).unwrap();
        assert!((loss - expected).abs() < 1e-5, "{loss} {expected}");
        for ((name, _), (ours, theirs)) in Nnue::shapes(net.layout).into_iter().zip(ours.iter().zip(&theirs))
        {
            let size: f32 = theirs.iter().map(|value| value.abs()).sum();
            let error: f32 = ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs()).sum();
            assert!(error < 0.01 * size, "{name}: {error} of {size}");
        }
    }
}
