//! The judge's gradients on a CPU. candle would write out a whole embedding table for every piece of a batch.

use anyhow::{Context, Result};
use candle_core::{Tensor, Var};
use rayon::prelude::*;

use crate::{
    lab::{human::total_loss, train::Gradients},
    nets::human::{
        Encoded,
        judge::{Judge, TABLES},
    },
};

/// One piece of a batch, differentiated.
pub struct Piece {
    encoded: Encoded,
    pub loss: f64,
    /// In the order of the variables. For a table, it is the gradient of each sum of its rows.
    gradients: Gradients,
}

impl Piece {
    /// `names` are the variables', and the loss is the piece's part of the mean over `batch_size`.
    pub fn new(
        net: &Judge,
        names: &[String],
        encoded: Encoded,
        played: &Tensor,
        batch_size: usize,
    ) -> Result<Self> {
        let sum = |which: usize| {
            Var::from_tensor(&encoded.bags()[which].clone().sum(&net.weights.0[TABLES[which]].detach())?)
        };
        let (board, moves) = (sum(0)?, sum(1)?);
        let sums = [board.as_tensor(), moves.as_tensor()];
        let loss = (total_loss(&net.weigh(sums, &encoded)?, played)? / batch_size as f64)?;
        let found = loss.backward()?;
        let leaves = sums.into_iter().chain(names[TABLES.len()..].iter().map(|name| &net.weights.0[name]));
        let gradient =
            |leaf| Ok(found.get(leaf).context("a gradient is missing")?.flatten_all()?.to_vec1()?);
        let gradients = leaves.map(gradient).collect::<Result<_>>()?;
        Ok(Self { encoded, loss: loss.to_scalar::<f32>()?.into(), gradients })
    }
}

pub fn gather(pieces: &[Piece], gradients: &mut Gradients) {
    gradients.par_iter_mut().enumerate().with_max_len(1).for_each(|(variable, total)| {
        total.fill(0.0);
        for Piece { encoded, gradients, .. } in pieces {
            match encoded.bags().get(variable) {
                Some(bags) => bags.add_back(&gradients[variable], total),
                None => total.iter_mut().zip(&gradients[variable]).for_each(|(sum, term)| *sum += term),
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use candle_core::Device;

    use super::*;
    use crate::{
        lab::train::Parameters,
        nets::human::tests::{first_opinions, judged},
    };

    #[test]
    fn the_pieces_add_up_to_candles_gradients() {
        let mut parameters = Parameters::new(1, &Device::Cpu);
        let net = Judge { weights: parameters.add_all(&Judge::tensors()).unwrap() };
        let names = Vec::from_iter(Judge::tensors().into_iter().map(|spec| spec.0));
        let encoded = Vec::from_iter(first_opinions().iter().map(judged));
        let played = |count| Tensor::zeros(count, candle_core::DType::U32, &Device::Cpu).unwrap();
        let piece = |part: &[Encoded]| {
            Piece::new(&net, &names, Encoded::join(part), &played(part.len()), encoded.len()).unwrap()
        };
        let (mut own, mut candles) = (parameters.no_gradients(), parameters.no_gradients());
        gather(&Vec::from_iter(encoded.chunks(3).map(piece)), &mut own);
        let loss =
            total_loss(&net.forward(&Encoded::join(&encoded)).unwrap(), &played(encoded.len())).unwrap();
        parameters.differentiate(&(loss / encoded.len() as f64).unwrap(), &mut candles).unwrap();
        assert!(own[1].iter().any(|slope| slope.abs() > 1e-3));
        assert!(own.iter().flatten().zip(candles.iter().flatten()).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}
