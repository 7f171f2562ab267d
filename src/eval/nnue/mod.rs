//! `nnue` as the search runs it: in integers, and updated move by move.

mod incremental;
mod layered;
mod linear;
mod quantised;
mod rounding;

pub use incremental::NnueEvaluator;
pub use quantised::Quantised;

#[cfg(test)]
pub mod tests {
    use std::sync::{Arc, LazyLock};

    use candle_core::Device;
    use rand::{Rng, SeedableRng, seq::SliceRandom};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::{
        chess::random,
        eval::Evaluator,
        nets::nnue::{Nnue, jumbled_file},
    };

    pub fn shipped() -> Arc<Quantised> {
        static SHIPPED: LazyLock<Arc<Quantised>> = LazyLock::new(|| {
            let net = Nnue::read(include_bytes!("../../../models/nnue.safetensors"), &Device::Cpu).unwrap();
            Arc::new(Quantised::new(&net).unwrap())
        });
        SHIPPED.clone()
    }

    fn one_of_each_format() -> [Nnue; 2] {
        let files = [include_bytes!("../../../models/human-glance.safetensors").to_vec(), jumbled_file()];
        let nets = files.map(|file| Nnue::read(&file, &Device::Cpu).unwrap());
        assert!(!nets[0].is_layered && nets[1].is_layered);
        nets
    }

    fn fresh(net: &Arc<Quantised>, position: &shakmaty::Chess) -> i32 {
        let mut evaluator = NnueEvaluator::new(net.clone());
        evaluator.set_root(position);
        evaluator.evaluate(position)
    }

    #[test]
    fn incremental_equals_fresh_forwards_and_back_with_plies_skipped() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for net in one_of_each_format() {
            let net = Arc::new(Quantised::new(&net).unwrap());
            let mut evaluator = NnueEvaluator::new(net.clone());
            for _ in 0..40 {
                let game = random::game(&mut rng, 120);
                let positions = game.positions();
                evaluator.set_root(game.start());
                for (&m, after) in game.moves().iter().zip(&positions[1..]) {
                    evaluator.push(m, after);
                    assert!(rng.random() || evaluator.evaluate(after) == fresh(&net, after));
                }
                for position in positions.iter().rev() {
                    assert_eq!(evaluator.evaluate(position), fresh(&net, position));
                    evaluator.pop();
                }
            }
        }
    }

    #[test]
    fn a_batch_equals_its_singles_in_any_order() {
        let mut positions = random::positions(4, 600);
        for _ in 0..2 {
            let singles: Vec<i32> = positions.iter().map(|position| fresh(&shipped(), position)).collect();
            assert_eq!(NnueEvaluator::new(shipped()).evaluate_all(&positions), singles);
            positions.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
        }
    }

    #[test]
    fn quantised_stays_close_to_candle_in_both_formats() {
        for net in &one_of_each_format() {
            let (quantised, positions) =
                (Arc::new(Quantised::new(net).unwrap()), random::positions(1, 1_000));
            let exact = net.evaluate(&positions).unwrap();
            assert!(exact.iter().max().unwrap() - exact.iter().min().unwrap() > 400);
            let gap = |(position, exact): (_, i32)| exact.abs_diff(fresh(&quantised, position));
            let gaps: Vec<u32> = positions.iter().zip(exact).map(gap).collect();
            let (mean, worst) = (gaps.iter().sum::<u32>() / 1_000, gaps.iter().max().unwrap());
            assert!(mean <= 12 && *worst <= 70, "mean {mean}, worst {worst}");
        }
    }
}
