//! The weights that training starts from.

use anyhow::{Context, Result, ensure};
use candle_core::Device;
use shakmaty::Role;

use crate::{
    lab::train::{Groups, Parameters},
    nets::{
        nnue::{Layout, Nnue, ROWS_PER_BUCKET, THREAT_ROWS},
        weights::Weights,
    },
};

/// A row's own learning rate, as a share of its group's.
const OWN_RATE: f32 = 0.3;

/// Random weights, the same in every bucket.
pub fn afresh(layout: Layout, parameters: &mut Parameters) -> Result<Nnue> {
    let width = layout.width;
    let mut features = parameters.draw(ROWS_PER_BUCKET * width, 0.08);
    // The viewer's king serves as a bias, and a positive one starts most products alive.
    features[(Role::King as usize - 1) * 64 * width..][..64 * width]
        .iter_mut()
        .for_each(|value| *value += 0.1);
    let values = Nnue::shapes(layout).map(|(name, shape)| {
        let count: usize = shape.iter().product();
        match name {
            "features" => features.repeat(layout.king_buckets),
            "hidden" => parameters.draw(count, 1.7 / (width as f32).sqrt()),
            "second" | "head" => parameters.draw(count / shape[0], 0.25).repeat(shape[0]),
            "hidden_bias" | "second_bias" => vec![0.1; count],
            _ => vec![0.0; count],
        }
    });
    network(layout, values.into(), parameters)
}

pub fn going_on_from(file: &[u8], parameters: &mut Parameters) -> Result<Nnue> {
    let parent = Nnue::read(file, &Device::Cpu).context("cannot use the file of --start-from")?;
    ensure!(parent.is_layered, "--start-from needs a network of format 2");
    let values = Nnue::shapes(parent.layout).into_iter().map(|(name, _)| parent.weights.values(name));
    network(parent.layout, values.collect::<Result<_, _>>()?, parameters)
}

fn network(layout: Layout, values: Vec<Vec<f32>>, parameters: &mut Parameters) -> Result<Nnue> {
    let add = |((name, shape), values): ((&str, Vec<usize>), _)| {
        Ok((name.to_owned(), parameters.push(name, shape.into(), values)?))
    };
    let weights = Weights(Nnue::shapes(layout).into_iter().zip(values).map(add).collect::<Result<_>>()?);
    // A piece on a square learns from every king bucket, and a kind of threat feature from every square.
    parameters.group("features", Groups::new(layout.rows(), |row| row % ROWS_PER_BUCKET, OWN_RATE));
    parameters.group("clues", Groups::new(THREAT_ROWS, |row| row / 64, OWN_RATE));
    Ok(Nnue { layout, is_layered: true, weights })
}
