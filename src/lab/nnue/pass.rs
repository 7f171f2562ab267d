//! The forward and backward pass on a CPU, one family of samples at a time, so that its sums stay in the cache.

use shakmaty::{ByColor, Color};

use super::{
    family::{Family, Member},
    loss,
    rows::{self, Rounded, add_scaled, scatter},
};
use crate::{
    lab::scored::Sample,
    nets::{
        kernels::{Block, LANES, Sixteen, Vector, VectorWork},
        nnue::{Activations, HIDDEN, Layout, THREAT_WIDTH, Tail},
    },
};

const ZERO: Sixteen = [0.0; 16];
const THREAT_VECTORS: usize = THREAT_WIDTH / 16;

pub struct Tables<'a> {
    pub features: &'a Rounded,
    pub threat_features: &'a Rounded,
    pub hidden: &'a [Sixteen],
    pub tails: Vec<Tail>,
}

pub struct Slopes<'a> {
    pub features: &'a mut [Sixteen],
    pub threat_features: &'a mut [Sixteen],
    pub hidden: &'a mut [Sixteen],
    pub tails: &'a mut [Tail],
}

/// Adds to `gradients` those of `families`, each sample's weighed by `share`, and gives the sum of their losses.
pub struct Pass<'a> {
    pub layout: Layout,
    pub weights: &'a Tables<'a>,
    pub gradients: Slopes<'a>,
    pub families: Vec<&'a [Sample]>,
    pub share: f32,
    pub thinning: Thinning,
}

/// Most samples are nearly right already. Of those with a slope under `least`, only some go back through the network,
/// with their slopes raised to it: the gradient is on average the same, for half of the work.
#[derive(Clone, Copy)]
pub struct Thinning {
    least: f32,
    owed: f32,
}

impl Thinning {
    pub fn under(least: f32) -> Self {
        Self { least, owed: least / 2.0 }
    }

    fn keep(&mut self, slope: f32) -> Option<f32> {
        if slope.abs() >= self.least {
            return Some(slope);
        }
        self.owed += slope.abs();
        (self.owed >= self.least).then(|| {
            self.owed -= self.least;
            self.least.copysign(slope)
        })
    }
}

/// Buffers that each family uses in turn.
struct Scratch {
    common: ByColor<Vec<Block>>,
    view: Vec<Block>,
    for_common: ByColor<Vec<Sixteen>>,
    /// One member's sums, the mover's view first, and then their gradients in their place.
    sums: Vec<Sixteen>,
    /// For each member that is kept: its products, and the gradient of its hidden layer.
    products: Vec<Sixteen>,
    for_hidden: Vec<Sixteen>,
}

impl VectorWork for Pass<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> f64 {
        let (length, view) = (self.layout.width / 16, vec![Block::ZERO; self.layout.width / LANES]);
        let mut scratch = Scratch {
            common: ByColor::new_with(|_| view.clone()),
            view,
            for_common: ByColor::new_with(|_| vec![ZERO; length]),
            sums: vec![ZERO; 2 * length],
            products: Vec::new(),
            for_hidden: Vec::new(),
        };
        let (mut family, mut loss) = (Family::default(), 0.0);
        for samples in std::mem::take(&mut self.families) {
            family.read(&self.layout, samples);
            loss += f64::from(self.learn::<V>(&family, &mut scratch));
        }
        loss
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn learn<V: Vector>(&mut self, family: &Family, scratch: &mut Scratch) -> f32 {
        let (length, mut total) = (self.layout.width / 16, 0.0);
        for color in Color::ALL {
            scratch.common[color].fill(Block::ZERO);
            scratch.for_common[color].fill(ZERO);
            self.weights.features.gather(&mut scratch.common[color], &family.common[color], &[]);
        }
        let members = family.members();
        scratch.products.resize(members.len() * length, ZERO);
        scratch.for_hidden.clear();
        for (index, member) in members.iter().enumerate() {
            let products = &mut scratch.products[scratch.for_hidden.len() * length..][..length];
            self.sum_views(member, &scratch.common, &mut scratch.view, &mut scratch.sums);
            if let Some(next) = members.get(index + 1) {
                self.prefetch_weights(next);
            }
            let tail = &self.weights.tails[member.bucket];
            let activations = tail.forward(self.hidden_sums::<V>(&scratch.sums, products));
            let (loss, slope) = loss::with_slope(activations.output, member.target);
            total += loss;
            let Some(slope) = self.thinning.keep(slope) else { continue };
            self.prefetch_gradients(member);
            let for_tail = &mut self.gradients.tails[member.bucket];
            let for_hidden = back_through_tail(tail, &activations, slope * self.share, for_tail);
            self.back_through_products::<V>(&mut scratch.sums, &for_hidden);
            self.spread_views::<V>(member, &scratch.sums, &mut scratch.for_common);
            scratch.for_hidden.push(for_hidden);
        }
        for color in Color::ALL {
            scatter::<V>(self.gradients.features, &scratch.for_common[color], &family.common[color], 1.0);
        }
        self.spread_hidden::<V>(scratch);
        total
    }

    #[inline(always)]
    fn sum_views(
        &self,
        member: &Member,
        common: &ByColor<Vec<Block>>,
        view: &mut [Block],
        sums: &mut [Sixteen],
    ) {
        for (color, sums) in member.sides().into_iter().zip(sums.chunks_mut(sums.len() / 2)) {
            let change = &member.changes[color];
            if change.is_from_common {
                view.copy_from_slice(&common[color]);
            } else {
                view.fill(Block::ZERO);
            }
            self.weights.features.gather(view, &change.added, &change.removed);
            self.weights.threat_features.gather(
                &mut view[..THREAT_WIDTH / LANES],
                &change.threat_features,
                &[],
            );
            rows::to_floats(view, sums);
        }
    }

    #[inline(always)]
    fn prefetch_weights(&self, member: &Member) {
        for change in member.changes.iter() {
            self.weights.features.prefetch(self.layout.width, &change.added);
            self.weights.threat_features.prefetch(THREAT_WIDTH, &change.threat_features);
        }
    }

    #[inline(always)]
    fn prefetch_gradients(&self, member: &Member) {
        for change in member.changes.iter() {
            rows::prefetch(self.gradients.features, self.layout.width, &change.added);
            rows::prefetch(self.gradients.threat_features, THREAT_WIDTH, &change.threat_features);
        }
    }

    #[inline(always)]
    fn spread_views<V: Vector>(
        &mut self,
        member: &Member,
        slopes: &[Sixteen],
        for_common: &mut ByColor<Vec<Sixteen>>,
    ) {
        for (color, slopes) in member.sides().into_iter().zip(slopes.chunks(slopes.len() / 2)) {
            let change = &member.changes[color];
            if change.is_from_common {
                add_scaled::<V>(&mut for_common[color], slopes, 1.0);
            }
            scatter::<V>(self.gradients.features, slopes, &change.added, 1.0);
            scatter::<V>(self.gradients.features, slopes, &change.removed, -1.0);
            scatter::<V>(
                self.gradients.threat_features,
                &slopes[..THREAT_VECTORS],
                &change.threat_features,
                1.0,
            );
        }
    }

    #[inline(always)]
    fn hidden_sums<V: Vector>(&self, sums: &[Sixteen], products: &mut [Sixteen]) -> V {
        for ([a, b, c, d], products) in sums.as_chunks().0.iter().zip(products.as_chunks_mut().0) {
            let [a, b, c, d] = [V::load(a), V::load(b), V::load(c), V::load(d)];
            *products = [(a.clipped() * c.clipped()).values(), (b.clipped() * d.clipped()).values()];
        }
        let mut lanes = [V::splat(0.0); HIDDEN];
        for (product, rows) in products.iter().zip(self.weights.hidden.as_chunks::<HIDDEN>().0) {
            for neuron in 0..HIDDEN {
                lanes[neuron] = V::load(product).mul_add(V::load(&rows[neuron]), lanes[neuron]);
            }
        }
        let mut totals = ZERO;
        for neuron in 0..HIDDEN {
            totals[neuron] = lanes[neuron].total();
        }
        V::load(&totals)
    }

    /// Replaces the sums by their gradients.
    #[inline(always)]
    fn back_through_products<V: Vector>(&self, sums: &mut [Sixteen], for_hidden: &Sixteen) {
        let weights = self.weights.hidden.as_chunks::<HIDDEN>().0.as_chunks::<2>().0;
        for (block, weights) in sums.as_chunks_mut::<4>().0.iter_mut().zip(weights) {
            let mut slopes = [[V::splat(0.0); 2]; 2];
            for neuron in 0..HIDDEN {
                for (slopes, rows) in slopes.iter_mut().zip(weights) {
                    slopes[neuron % 2] =
                        V::splat(for_hidden[neuron]).mul_add(V::load(&rows[neuron]), slopes[neuron % 2]);
                }
            }
            for (half, [even, odd]) in slopes.into_iter().enumerate() {
                let (slope, a, b) = (even + odd, V::load(&block[half]), V::load(&block[half + 2]));
                block[half] = where_unclipped(slope * b.clipped(), a).values();
                block[half + 2] = where_unclipped(slope * a.clipped(), b).values();
            }
        }
    }

    /// Done once for the whole family, which spares most of the trips through memory.
    #[inline(always)]
    fn spread_hidden<V: Vector>(&mut self, Scratch { products, for_hidden, .. }: &Scratch) {
        let length = self.layout.width / 16;
        for (index, rows) in self.gradients.hidden.as_chunks_mut::<HIDDEN>().0.iter_mut().enumerate() {
            let mut sums = [V::splat(0.0); HIDDEN];
            for (member, slopes) in for_hidden.iter().enumerate() {
                let product = V::load(&products[member * length + index]);
                for neuron in 0..HIDDEN {
                    sums[neuron] = product.mul_add(V::splat(slopes[neuron]), sums[neuron]);
                }
            }
            for neuron in 0..HIDDEN {
                sums[neuron].add_to(&mut rows[neuron]);
            }
        }
    }
}

/// Adds to the tail's `gradients`, and gives those of the hidden layer.
#[inline(always)]
fn back_through_tail<V: Vector>(
    tail: &Tail,
    values: &Activations<V>,
    slope: f32,
    gradients: &mut Tail,
) -> Sixteen {
    let Activations { hidden, active, second, .. } = *values;
    gradients.head_bias += slope;
    let (slope, zero) = (V::splat(slope), V::splat(0.0));
    (slope * hidden).add_to(&mut gradients.head[2]);
    let mut for_second = [zero; 2];
    for half in 0..2 {
        (slope * second[half]).add_to(&mut gradients.head[half]);
        for_second[half] = (slope * V::load(&tail.head[half])).where_less(zero, second[half]);
        for_second[half].add_to(&mut gradients.second_bias[half]);
    }
    let mut for_active = [ZERO; 2];
    for (input, (&value, for_value)) in
        active.as_flattened().iter().zip(for_active.as_flattened_mut()).enumerate()
    {
        let [first, second] = &tail.second[input];
        *for_value = for_second[0].mul_add(V::load(first), for_second[1] * V::load(second)).total();
        (V::splat(value) * for_second[0]).add_to(&mut gradients.second[input][0]);
        (V::splat(value) * for_second[1]).add_to(&mut gradients.second[input][1]);
    }
    let for_hidden = slope * V::load(&tail.head[2])
        + where_unclipped(V::load(&for_active[0]), hidden)
        + where_unclipped(V::load(&for_active[1]) * (hidden + hidden), hidden * hidden);
    for_hidden.add_to(&mut gradients.hidden_bias);
    for_hidden.values()
}

#[inline(always)]
fn where_unclipped<V: Vector>(slope: V, value: V) -> V {
    slope.where_less(V::splat(0.0), value).where_less(value, V::splat(1.0))
}

#[cfg(test)]
mod tests {
    use super::Thinning;

    #[test]
    fn thinning_keeps_large_slopes_and_the_sum_of_small_ones() {
        let mut thinning = Thinning::under(1.0);
        assert_eq!(thinning.keep(-3.0), Some(-3.0));
        assert_eq!((0..8).filter_map(|_| thinning.keep(-0.25)).collect::<Vec<_>>(), [-1.0, -1.0]);
    }
}
