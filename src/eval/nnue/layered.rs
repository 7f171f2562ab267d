//! The threat features and the small layers of a network of format 2.

use std::array;

use shakmaty::{ByColor, Chess, Color, Position};

use super::rounding::{byte_scale, to_blocks};
use crate::nets::{
    kernels::{self, Block, BlockWeights, FACTOR_ONE, LANES, PRODUCT_ONE, Sixteen, Vector, VectorWork},
    nnue::{HIDDEN, Nnue, OUTPUT_CP, THREAT_WIDTH, Tail, ThreatFeatures, View},
    weights::WeightsError,
};

const THREAT_BLOCKS: usize = THREAT_WIDTH / LANES;

pub struct Layers {
    threat_features: Vec<[Block; THREAT_BLOCKS]>,
    hidden: Vec<BlockWeights>,
    /// For each hidden neuron, the value of one unit of its integer sum.
    units: Sixteen,
    tails: Vec<Tail>,
}

impl Layers {
    pub fn new(net: &Nnue) -> Result<Self, WeightsError> {
        let threat_features =
            to_blocks(&net.weights.values("clues")?, FACTOR_ONE.into()).as_chunks().0.to_vec();
        let weights = net.weights.values("hidden")?;
        let rows: &[[Sixteen; HIDDEN]] = weights.as_chunks().0.as_chunks().0;
        let scales: Sixteen = array::from_fn(|neuron| byte_scale(rows.iter().flat_map(|rows| &rows[neuron])));
        let to_bytes = |rows: [Sixteen; HIDDEN]| {
            array::from_fn(|neuron| rows[neuron].map(|weight| (weight * scales[neuron]).round() as i8))
        };
        Ok(Self {
            threat_features,
            hidden: rows.as_chunks().0.iter().map(|pair| BlockWeights(pair.map(to_bytes))).collect(),
            units: scales.map(|scale| 1.0 / (scale * f32::from(PRODUCT_ONE))),
            tails: Tail::all_of(&net.weights)?,
        })
    }

    #[inline]
    pub fn output(
        &self,
        position: &Chess,
        views: ByColor<View>,
        sums: ByColor<&[Block]>,
        bucket: usize,
    ) -> i32 {
        kernels::with_vectors(Evaluation { layers: self, position, views, sums, bucket })
    }

    /// A view's first sums, with its threat features added.
    #[inline(always)]
    fn informed(
        &self,
        sums: &[Block],
        threat_features: &ThreatFeatures,
        color: Color,
        view: View,
    ) -> [Block; THREAT_BLOCKS] {
        let mut informed = [sums[0], sums[1]];
        threat_features.for_each_row(
            color,
            view,
            #[inline(always)]
            |row| {
                let [first, second] = &self.threat_features[row];
                informed = [informed[0].plus(first), informed[1].plus(second)];
            },
        );
        informed
    }
}

struct Evaluation<'a> {
    layers: &'a Layers,
    position: &'a Chess,
    views: ByColor<View>,
    sums: ByColor<&'a [Block]>,
    bucket: usize,
}

impl VectorWork for Evaluation<'_> {
    type Output = i32;

    #[inline(always)]
    fn run<V: Vector>(self) -> i32 {
        let Self { layers, position, views, sums, bucket } = self;
        let threat_features = ThreatFeatures::of(position.board());
        let white = layers.informed(sums.white, &threat_features, Color::White, views.white);
        let black = layers.informed(sums.black, &threat_features, Color::Black, views.black);
        let (white_rest, black_rest) = (&sums.white[THREAT_BLOCKS..], &sums.black[THREAT_BLOCKS..]);
        let blocks = match position.turn() {
            Color::White => [&white, white_rest, &black, black_rest],
            Color::Black => [&black, black_rest, &white, white_rest],
        };
        let mut totals = [0.0; HIDDEN];
        for (total, whole) in totals.iter_mut().zip(kernels::multiply_and_dot(blocks, &layers.hidden)) {
            *total = whole as f32;
        }
        let output = layers.tails[bucket].forward(V::load(&totals) * V::load(&layers.units)).output;
        (output * OUTPUT_CP) as i32
    }
}
