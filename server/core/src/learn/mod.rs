//! Learners: each fits parameters to examples, and applies them. None knows what its features mean.

pub(crate) mod calibration;
pub mod head;
pub(crate) mod kstar;
pub(crate) mod listwise;
pub mod network;
pub(crate) mod softmax;
pub(crate) mod svm;

/// Finds by bisection the point between `low` and `high` where `is_past` turns true.
fn bisect(mut low: f64, mut high: f64, steps: usize, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..steps {
        let middle = f64::midpoint(low, high);
        *(if is_past(middle) { &mut high } else { &mut low }) = middle;
    }
    f64::midpoint(low, high)
}

/// The features of a pair, and whether its text entails its hypothesis.
pub type Example<'a> = (&'a [crate::Feature], bool);
