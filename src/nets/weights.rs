//! Weights files: safetensors in f16, with a header that says what they are.

use std::collections::HashMap;

use candle_core::{DType, Device, Tensor};
use safetensors::{SafeTensors, tensor::Metadata};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::digest::fingerprint;

/// The latest. Format 2 is used by `nnue` alone.
const FORMAT: u32 = 2;
const HEADER_KEY: &str = "kibitz";

#[derive(Debug, Error)]
pub enum WeightsError {
    #[error("it is damaged or not a safetensors file: {0}")]
    Damaged(String),
    #[error("it was not written by `kibitz train`")]
    Foreign,
    #[error("it has format {0}, and this version reads up to {FORMAT}")]
    TooNew(u32),
    #[error("it holds the model {0}")]
    OtherModel(String),
    #[error("its tensor {0} is missing or has the wrong shape")]
    Mismatch(String),
}

impl From<candle_core::Error> for WeightsError {
    fn from(error: candle_core::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    model: String,
    /// Of the tensor data, since any bytes at all are valid numbers.
    checksum: String,
    /// The fingerprint of the network whose outputs this one was trained on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    predecessor: Option<String>,
}

/// A matrix's name and shape, and the bound of its first random values.
pub type Spec = (String, [usize; 2], f32);

/// Named f32 tensors.
pub struct Weights(pub HashMap<String, Tensor>);

impl Header {
    fn of(metadata: &Metadata) -> Result<Self, WeightsError> {
        let header = metadata.metadata().as_ref().and_then(|entries| entries.get(HEADER_KEY));
        header.and_then(|json| serde_json::from_str(json).ok()).ok_or(WeightsError::Foreign)
    }
}

pub fn format(bytes: &[u8]) -> Result<u32, WeightsError> {
    Ok(Header::of(&SafeTensors::read_metadata(bytes).map_err(damaged)?.1)?.format)
}

pub fn predecessor(bytes: &[u8]) -> Result<Option<String>, WeightsError> {
    Ok(Header::of(&SafeTensors::read_metadata(bytes).map_err(damaged)?.1)?.predecessor)
}

/// Checks that `bytes` are whole and hold `model`, and returns the number of parameters.
pub fn inspect(bytes: &[u8], model: &str) -> Result<usize, WeightsError> {
    let (header_length, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let header = Header::of(&metadata)?;
    if header.format > FORMAT {
        return Err(WeightsError::TooNew(header.format));
    }
    if header.model != model {
        return Err(WeightsError::OtherModel(header.model));
    }
    if header.checksum != fingerprint(&bytes[size_of::<u64>() + header_length..]) {
        return Err(damaged("the checksum does not match"));
    }
    Ok(metadata.tensors().values().map(|tensor| tensor.shape.iter().product::<usize>()).sum())
}

fn damaged(cause: impl ToString) -> WeightsError {
    WeightsError::Damaged(cause.to_string())
}

impl Weights {
    pub fn read(bytes: &[u8], model: &str, device: &Device) -> Result<Self, WeightsError> {
        inspect(bytes, model)?;
        let tensors = candle_core::safetensors::load_buffer(bytes, &Device::Cpu)?;
        let widen =
            |(name, tensor): (String, Tensor)| Ok((name, tensor.to_dtype(DType::F32)?.to_device(device)?));
        Ok(Self(tensors.into_iter().map(widen).collect::<Result<_, WeightsError>>()?))
    }

    pub fn to_bytes(&self, model: &str) -> Result<Vec<u8>, WeightsError> {
        self.to_bytes_in(1, model)
    }

    pub fn to_bytes_in(&self, format: u32, model: &str) -> Result<Vec<u8>, WeightsError> {
        self.serialize(format, model, None)
    }

    pub fn to_bytes_after(&self, predecessor: &str, model: &str) -> Result<Vec<u8>, WeightsError> {
        self.serialize(1, model, Some(predecessor.to_owned()))
    }

    fn serialize(
        &self,
        format: u32,
        model: &str,
        predecessor: Option<String>,
    ) -> Result<Vec<u8>, WeightsError> {
        let narrow = |(name, tensor): (&String, &Tensor)| Ok((name.clone(), tensor.to_dtype(DType::F16)?));
        let tensors = self.0.iter().map(narrow).collect::<Result<HashMap<_, _>, WeightsError>>()?;
        let bare = safetensors::serialize(&tensors, None).map_err(damaged)?;
        let data_start = size_of::<u64>() + SafeTensors::read_metadata(&bare).map_err(damaged)?.0;
        let header = Header {
            format,
            model: model.to_owned(),
            checksum: fingerprint(&bare[data_start..]),
            predecessor,
        };
        let header = serde_json::to_string(&header).map_err(damaged)?;
        safetensors::serialize(&tensors, Some([(HEADER_KEY.to_owned(), header)].into())).map_err(damaged)
    }

    /// Checks that it holds all of `specs`.
    pub fn fitting(self, specs: &[Spec]) -> Result<Self, WeightsError> {
        specs.iter().try_for_each(|(name, shape, _)| self.get(name, shape).map(drop))?;
        Ok(self)
    }

    pub fn device(&self) -> &Device {
        self.0.values().next().map_or(&Device::Cpu, Tensor::device)
    }

    pub fn get(&self, name: &str, shape: &[usize]) -> Result<Tensor, WeightsError> {
        let tensor = self.0.get(name).filter(|tensor| tensor.dims() == shape);
        tensor.cloned().ok_or_else(|| WeightsError::Mismatch(name.to_owned()))
    }

    /// A tensor's values, row after row.
    pub fn values(&self, name: &str) -> Result<Vec<f32>, WeightsError> {
        let tensor = self.0.get(name).ok_or_else(|| WeightsError::Mismatch(name.to_owned()))?;
        Ok(tensor.flatten_all()?.to_vec1()?)
    }

    /// The rows and columns of a matrix whose size the file decides.
    pub fn size_of(&self, name: &str) -> Result<(usize, usize), WeightsError> {
        self.0
            .get(name)
            .and_then(|tensor| tensor.dims2().ok())
            .ok_or_else(|| WeightsError::Mismatch(name.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_and_mismatched_files_are_refused() {
        let tensor = Tensor::new(&[[0.5_f32, -2.0]], &Device::Cpu).unwrap();
        let mut bytes = Weights([("w".to_owned(), tensor)].into()).to_bytes("nnue").unwrap();
        let read = Weights::read(&bytes, "nnue", &Device::Cpu).unwrap();
        assert_eq!(read.get("w", &[1, 2]).unwrap().to_vec2::<f32>().unwrap(), [[0.5, -2.0]]);
        assert!(matches!(read.get("w", &[2, 1]), Err(WeightsError::Mismatch(_))));
        let later = read.to_bytes_in(FORMAT + 1, "nnue").unwrap();
        assert!(matches!(inspect(&later, "nnue"), Err(WeightsError::TooNew(_))));
        assert!(matches!(inspect(&bytes, "human"), Err(WeightsError::OtherModel(_))));
        assert!(matches!(inspect(&bytes[..bytes.len() - 1], "nnue"), Err(WeightsError::Damaged(_))));
        *bytes.last_mut().unwrap() ^= 1;
        assert!(matches!(inspect(&bytes, "nnue"), Err(WeightsError::Damaged(_))));
    }
}
