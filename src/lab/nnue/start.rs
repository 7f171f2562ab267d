//! The weights that training starts from.

use std::iter;

use anyhow::{Context, Result, ensure};
use candle_core::Device;
use shakmaty::{Color, Role, Square};

use crate::{
    lab::train::{Groups, Parameters},
    nets::{
        nnue::{HIDDEN, Layout, Nnue, ROWS_PER_BUCKET, THREAT_ROWS},
        weights::Weights,
    },
};

/// A row's own learning rate, as a share of its group's.
const OWN_RATE: f32 = 0.3;

/// Random weights, the same in every bucket.
pub fn afresh(layout: Layout, parameters: &mut Parameters) -> Result<Nnue> {
    let width = layout.width;
    let features = random_features(width, parameters);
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

/// The parent's weights, grown to the width and the king buckets of `least`. It scores every position as before.
pub fn going_on_from(file: &[u8], least: Layout, parameters: &mut Parameters) -> Result<Nnue> {
    let parent = Nnue::read(file, &Device::Cpu).context("cannot use the file of --start-from")?;
    ensure!(parent.is_layered, "--start-from needs a network of format 2");
    let old = parent.layout;
    let new = Layout {
        width: old.width.max(least.width),
        king_buckets: old.king_buckets.max(least.king_buckets),
        ..old
    };
    let grow = |(name, _): (&str, _)| {
        let values = parent.weights.values(name)?;
        anyhow::Ok(match name {
            "features" => grown_features(&values, old, new, parameters),
            // No weight reads the new neurons yet.
            "hidden" => (values.chunks(values.len() / 2))
                .flat_map(|view| view.iter().copied().chain(iter::repeat(0.0)).take(HIDDEN * new.width / 2))
                .collect(),
            _ => values,
        })
    };
    let values = Nnue::shapes(new).into_iter().map(grow).collect::<Result<_>>()?;
    network(new, values, parameters)
}

/// Each king bucket starts as the one that held its squares, with random neurons added.
fn grown_features(values: &[f32], old: Layout, new: Layout, parameters: &mut Parameters) -> Vec<f32> {
    let (added, mut grown) = (new.width - old.width, Vec::new());
    let random = random_features(added, parameters);
    for bucket in 0..new.king_buckets {
        let parent = Square::ALL
            .into_iter()
            .find(|&king| usize::from(new.view(Color::White, king).bucket()) == bucket);
        let first_row =
            parent.map_or(0, |king| usize::from(old.view(Color::White, king).bucket()) * ROWS_PER_BUCKET);
        for row in 0..ROWS_PER_BUCKET {
            grown.extend(&values[(first_row + row) * old.width..][..old.width]);
            grown.extend(&random[row * added..][..added]);
        }
    }
    grown
}

/// One bucket's rows.
fn random_features(width: usize, parameters: &mut Parameters) -> Vec<f32> {
    let mut features = parameters.draw(ROWS_PER_BUCKET * width, 0.08);
    // The viewer's king serves as a bias, and a positive one starts most products alive.
    features[(Role::King as usize - 1) * 64 * width..][..64 * width]
        .iter_mut()
        .for_each(|value| *value += 0.1);
    features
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{chess::random, nets::nnue::jumbled_file};

    #[test]
    fn a_grown_network_scores_as_its_parent_did() {
        let (file, positions) = (jumbled_file(), random::positions(1, 300));
        let larger = Layout { width: 256, king_buckets: 8, output_buckets: 8 };
        let grown = going_on_from(&file, larger, &mut Parameters::new(1, &Device::Cpu)).unwrap();
        assert_eq!(grown.layout, larger);
        let before = Nnue::read(&file, &Device::Cpu).unwrap().evaluate(&positions).unwrap();
        assert!(before.iter().zip(grown.evaluate(&positions).unwrap()).all(|(a, b)| a.abs_diff(b) <= 1));
    }
}
