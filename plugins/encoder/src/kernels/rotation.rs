//! Makes a linear layer fit for int8, without changing what it computes.
//!
//! A few channels of a transformer's activations are tens of times larger than the rest, and would use up the 255
//! levels. So each channel is centred on its mean, and scaled to balance it with its weights, as in SmoothQuant. Then a
//! Hadamard rotation spreads what still stands out over many channels, as in QuaRot. The weights get the inverse.

use ndarray::{Array1, ArrayView2, Axis, aview1};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp};

/// The channels that are rotated together.
pub(crate) const BLOCK: usize = 128;

/// The share of the mean variance that is added to each channel's, since one that is quiet in a sample may not stay so.
const VARIANCE_FLOOR: f32 = 0.1;

/// The same for the weights of a channel, which may all be zero.
const WEIGHT_FLOOR: f32 = 0.01;

/// The map from a layer's input to the values that are quantised.
pub(crate) struct Rotation {
    pub centres: Vec<f32>,
    pub factors: Vec<f32>,
}

impl Rotation {
    /// Fits a sample of a layer's inputs, and its weights, which have a row for each output.
    pub fn fit(sample: ArrayView2<f32>, weights: ArrayView2<f32>) -> Self {
        let floored = |values: Array1<f32>, share: f32| &values + (share * values.mean().unwrap_or(0.0));
        let variances = floored(sample.var_axis(Axis(0), 0.0), VARIANCE_FLOOR);
        let mut squares = Array1::zeros(weights.ncols());
        weights.rows().into_iter().for_each(|row| squares.zip_mut_with(&row, |sum, weight| *sum += weight * weight));
        let squares = floored(squares / weights.nrows() as f32, WEIGHT_FLOOR);
        // These factors minimise the product of the two norms, to which the error of rounding is proportional.
        let balanced = (squares / variances).mapv(|ratio| if ratio.is_normal() { ratio.sqrt().sqrt() } else { 1.0 });
        // Without random signs, a row that is high in all its channels would be rotated into one large value.
        let mut random = fastrand::Rng::with_seed(0);
        Self {
            centres: sample.mean_axis(Axis(0)).expect("the sample has rows").to_vec(),
            factors: balanced.iter().map(|&factor| if random.bool() { factor } else { -factor }).collect(),
        }
    }

    /// The map for each row of weights that keeps its dot product with a centred input.
    pub fn of_weights(&self) -> Self {
        let factors = self.factors.iter().map(|factor| (factor * BLOCK as f32).recip()).collect();
        Self { centres: vec![0.0; self.centres.len()], factors }
    }

    /// What the centres add to each output, and so belongs into the bias.
    pub fn centre_outputs(&self, weights: ArrayView2<f32>) -> Array1<f32> {
        weights.dot(&aview1(&self.centres))
    }

    /// The length of a rotated row.
    pub fn depth(&self) -> usize {
        self.factors.len().next_multiple_of(BLOCK)
    }

    pub fn apply(&self, row: &[f32], rotated: &mut [f32]) {
        Rotate { rotation: self, row, rotated }.dispatch();
    }
}

struct Rotate<'a> {
    rotation: &'a Rotation,
    row: &'a [f32],
    rotated: &'a mut [f32],
}

impl SimdOp for Rotate<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Self { rotation: Rotation { centres, factors }, row, rotated } = self;
        for (((rotated, value), centre), factor) in rotated.iter_mut().zip(row).zip(centres).zip(factors) {
            *rotated = (value - centre) * factor;
        }
        rotated[row.len()..].fill(0.0);
        // The Walsh-Hadamard transform, which multiplies norms by the square root of `BLOCK`.
        for block in rotated.as_chunks_mut().0 {
            butterflies::<I, 64>(isa, block);
            butterflies::<I, 32>(isa, block);
            butterflies::<I, 16>(isa, block);
            butterflies::<I, 8>(isa, block);
            butterflies::<I, 4>(isa, block);
            butterflies::<I, 2>(isa, block);
            butterflies::<I, 1>(isa, block);
        }
    }
}

/// Replaces each two values that are `DISTANCE` apart by their sum and their difference.
#[inline(always)]
fn butterflies<I: Isa, const DISTANCE: usize>(isa: I, block: &mut [f32; BLOCK]) {
    let (ops, lanes) = (isa.f32(), isa.f32().len());
    for vector in 0..BLOCK / lanes {
        let first = vector * lanes;
        if DISTANCE < lanes {
            let values = ops.load(&block[first..]);
            let (own, mut others, mut signs) = (values.to_array(), values.to_array(), values.to_array());
            for lane in 0..lanes {
                (others[lane], signs[lane]) = (own[lane ^ DISTANCE], if lane & DISTANCE == 0 { 1.0 } else { -1.0 });
            }
            ops.store(ops.mul_add(values, ops.load(signs.as_ref()), ops.load(others.as_ref())), &mut block[first..]);
        } else if first & DISTANCE == 0 {
            let (low, high) = (ops.load(&block[first..]), ops.load(&block[first + DISTANCE..]));
            ops.store(ops.add(low, high), &mut block[first..]);
            ops.store(ops.sub(low, high), &mut block[first + DISTANCE..]);
        }
    }
}
