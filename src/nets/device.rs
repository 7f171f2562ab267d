use candle_core::Device;
use thiserror::Error;

/// Where batched networks run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum DeviceChoice {
    /// A GPU if this build has one, else the CPU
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
    let missing = |kind| {
        move |error: candle_core::Error| DeviceError {
            kind,
            cause: error.to_string().lines().take(1).collect(),
        }
    };
    match choice {
        DeviceChoice::Cpu => Ok(Device::Cpu),
        DeviceChoice::Cuda => Device::new_cuda(0).map_err(missing("cuda")),
        DeviceChoice::Metal => Device::new_metal(0).map_err(missing("metal")),
        DeviceChoice::Auto => open(DeviceChoice::Cuda).or_else(|_| open(DeviceChoice::Metal)).or_else(|_| {
            tracing::info!("no GPU is available to this build; networks run on the CPU");
            Ok(Device::Cpu)
        }),
    }
}

pub fn name(device: &Device) -> &'static str {
    match device {
        Device::Cpu => "cpu",
        Device::Cuda(_) => "cuda",
        Device::Metal(_) => "metal",
    }
}
