//! The weights that training starts from.

use anyhow::{Context, Result, ensure};
use candle_core::{Device, Tensor};
use shakmaty::{Color, Square};

use crate::{
    lab::train::Parameters,
    nets::nnue::{Layout, Nnue, ROWS_PER_BUCKET},
};

/// The bounds of the first random values.
const FEATURE_BOUND: f32 = 0.08;
const HEAD_BOUND: f32 = 0.04;

/// A network with a shared bucket. With a `parent` file it scores as that does, and any further neurons are silent.
pub fn network(layout: Layout, parent: Option<&[u8]>, parameters: &mut Parameters) -> Result<Nnue> {
    let Layout { width, output_buckets, .. } = layout;
    let mut features = vec![0.0; layout.rows() * width];
    features.extend(parameters.draw(ROWS_PER_BUCKET * width, FEATURE_BOUND));
    let mut head =
        parameters.draw(output_buckets * 2 * width, if parent.is_some() { 0.0 } else { HEAD_BOUND });
    let mut head_bias = vec![0.0; output_buckets];
    if let Some(bytes) = parent {
        let parent = Nnue::read(bytes, &Device::Cpu).context("cannot use the file of --start-from")?;
        let old = parent.layout;
        ensure!(
            old.width <= width
                && old.king_buckets <= layout.king_buckets
                && old.output_buckets == output_buckets,
            "--start-from needs a network that is no wider, with no more king buckets and as many output buckets"
        );
        let values = |tensor: &Tensor| tensor.flatten_all()?.to_vec1::<f32>();
        let copy_rows = |target: &mut [f32], source: &[f32]| {
            for (row, old_row) in target.chunks_mut(width).zip(source.chunks(old.width)) {
                row[..old.width].copy_from_slice(old_row);
            }
        };
        let old_features = values(&parent.features)?;
        for king in Square::ALL {
            let [to, from] = [layout, old].map(|layout| layout.view(Color::White, king).first_row());
            copy_rows(
                &mut features[to * width..],
                &old_features[from * old.width..][..ROWS_PER_BUCKET * old.width],
            );
        }
        copy_rows(&mut features[layout.rows() * width..], &vec![0.0; ROWS_PER_BUCKET * old.width]);
        copy_rows(&mut head, &values(&parent.head)?);
        head_bias = values(&parent.head_bias)?;
    }
    Ok(Nnue {
        layout,
        features: parameters.push("features", (layout.rows() + ROWS_PER_BUCKET, width).into(), features)?,
        head: parameters.push("head", (output_buckets, 2 * width).into(), head)?,
        head_bias: parameters.push("head_bias", output_buckets.into(), head_bias)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::random;

    #[test]
    fn a_widened_network_starts_with_the_scores_of_its_parent() {
        let bytes = include_bytes!("../../../models/human-glance.safetensors");
        let layout = Layout { width: 576, king_buckets: 8, output_buckets: 8 };
        let wider = network(layout, Some(bytes), &mut Parameters::new(1, &Device::Cpu)).unwrap();
        let positions = random::positions(1, 400);
        let [new, old] =
            [wider, Nnue::read(bytes, &Device::Cpu).unwrap()].map(|net| net.evaluate(&positions).unwrap());
        assert!(new.iter().zip(&old).all(|(new, old)| new.abs_diff(*old) <= 1));
    }
}
