use candle_core::{Device, Tensor};
use thiserror::Error;

use super::bags::Bags;

/// Where batched networks run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum DeviceChoice {
    /// A GPU if this build has one that works, else the CPU
    #[default]
    Auto,
    Cpu,
    Cuda,
    Metal,
}

#[derive(Debug, Error)]
#[error("the {kind} device is not available ({cause}); it needs a GPU and a build with --features {kind}")]
pub struct DeviceError {
    kind: &'static str,
    cause: String,
}

pub fn open(choice: DeviceChoice) -> Result<Device, DeviceError> {
    match choice {
        DeviceChoice::Cpu => Ok(Device::Cpu),
        DeviceChoice::Cuda => proven("cuda", Device::new_cuda_with_stream(0)),
        DeviceChoice::Metal => proven("metal", Device::new_metal(0)),
        DeviceChoice::Auto => {
            let built = [
                (cfg!(feature = "cuda"), DeviceChoice::Cuda),
                (cfg!(feature = "metal"), DeviceChoice::Metal),
            ];
            let try_one = |(_, choice)| open(choice).inspect_err(|error| tracing::warn!("{error}")).ok();
            Ok(built.into_iter().filter(|&(is_built, _)| is_built).find_map(try_one).unwrap_or_else(|| {
                tracing::info!("no GPU is available to this build; networks run on the CPU");
                Device::Cpu
            }))
        }
    }
}

/// A new handle to the same card, with a stream of its own. Threads that share a handle wait for each other.
pub fn reopen(device: &Device) -> Result<Device, DeviceError> {
    open(match device {
        Device::Cpu => DeviceChoice::Cpu,
        Device::Cuda(_) => DeviceChoice::Cuda,
        Device::Metal(_) => DeviceChoice::Metal,
    })
}

/// Kernels are compiled when first used, so a card or a driver that is too old opens well and fails later.
fn proven(kind: &'static str, opened: candle_core::Result<Device>) -> Result<Device, DeviceError> {
    let prove = |device: Device| {
        let table = Tensor::new(&[[1_f32, 2.0], [3.0, -4.0]], &device)?;
        let mut bags = Bags::default();
        [&[0, 1][..], &[0]].into_iter().for_each(|rows| bags.push(rows.iter().copied()));
        let answer = bags.sum(&table)?.relu()?.matmul(&table)?.to_vec2::<f32>()?;
        if answer != [[4.0, 8.0], [7.0, -6.0]] {
            candle_core::bail!("a trial sum came out wrong")
        }
        Ok(device)
    };
    opened
        .and_then(prove)
        .map_err(|error| DeviceError { kind, cause: error.to_string().lines().take(1).collect() })
}

pub fn name(device: &Device) -> &'static str {
    match device {
        Device::Cpu => "cpu",
        Device::Cuda(_) => "cuda",
        Device::Metal(_) => "metal",
    }
}

#[cfg(test)]
mod tests {

    use shakmaty::{Chess, Position};

    use super::*;
    use crate::{
        chess::random,
        nets::{
            deepchess::{Bits, DeepChess, Subject},
            human::{
                Encoded, Human,
                judge::Judge,
                tests::{bare, first_opinions, judged},
            },
            own_kernels::both_ways,
            puzzle::{Family, PuzzleNet},
            scorer::{CNN, MLP, Scorer},
        },
    };

    fn assert_agree(model: &str, tolerance: f32, run: impl Fn(&[u8]) -> Vec<f32>) {
        let weights =
            std::fs::read(format!("{}/models/{model}.safetensors", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let [own, plain] = both_ways(|| run(&weights));
        assert!(own.len() == plain.len() && own.iter().any(|value| *value != own[0]), "{model}");
        assert!(
            own.iter().zip(&plain).all(|(a, b)| (a - b).abs() <= tolerance),
            "{model}: {own:?} {plain:?}"
        );
    }

    #[test]
    fn the_trial_passes_on_a_device_that_works() {
        assert!(both_ways(|| proven("cpu", Ok(Device::Cpu))).iter().all(Result::is_ok));
    }

    #[test]
    fn the_built_in_networks_answer_the_same_through_the_code_that_a_gpu_runs() {
        let positions: Vec<Chess> = random::positions(1, 60)
            .into_iter()
            .filter(|position| !position.is_game_over())
            .step_by(6)
            .collect();
        for design in [&MLP, &CNN] {
            assert_agree(design.name, 1.0, |weights| {
                let scores =
                    Scorer::read(design, weights, &Device::Cpu).unwrap().evaluate(&positions).unwrap();
                scores.into_iter().map(|cp| cp as f32).collect()
            });
        }
        let candidates: Vec<_> =
            positions.iter().map(|position| (position.clone(), position.legal_moves()[0])).collect();
        for family in [Family::Convolutional, Family::Flat] {
            assert_agree(family.name(), 1e-4, |weights| {
                PuzzleNet::read(family, weights, &Device::Cpu).unwrap().probabilities(&candidates).unwrap()
            });
        }
        assert_agree("deepchess", 1e-4, |weights| {
            let pair = |two: &[Chess]| [0, 1].map(|which| Subject::new(Bits::of(&two[which])));
            let pairs: Vec<_> = positions.windows(2).map(pair).collect();
            DeepChess::read(weights, &Device::Cpu).unwrap().compare(&pairs).unwrap()
        });
        let opinions = first_opinions();
        let cases: Vec<_> = opinions.iter().map(judged).collect();
        assert_agree("human-judge", 1e-4, |weights| {
            Judge::read(weights, &Device::Cpu).unwrap().shares(&cases).unwrap().concat()
        });
        let encoded: Vec<_> = opinions
            .iter()
            .map(|(position, shallow_scores, _)| Encoded::new(&bare(position), shallow_scores))
            .collect();
        assert_agree("human", 1e-4, |weights| {
            Human::read(weights, &Device::Cpu).unwrap().probabilities(&encoded).unwrap().concat()
        });
    }
}
