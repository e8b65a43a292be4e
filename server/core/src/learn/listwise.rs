//! Listwise learning to rank: a network scores each choice of a list, and a softmax over the list is fitted to the votes.

use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};

use super::head::softmax;
use super::network::{Descent, Network, Scaling, Settings};

const LISTS_PER_BATCH: usize = 64;

/// How many lists give the mean and the variance of the inputs.
const SAMPLED_LISTS: usize = 1_000;

/// Some choices, and how the votes were divided among them.
pub(crate) struct List<'a> {
    /// A row for each choice.
    pub inputs: ArrayView2<'a, f32>,
    /// What each choice has scored already. The network learns what to add.
    pub offsets: Array1<f32>,
    /// Each choice's votes. Their sum is the weight of the list.
    pub votes: Array1<f32>,
}

/// Trains a network with one score. `rate` is the first step size. There must be at least one list.
pub(crate) fn fit(lists: &[List], settings: Settings, rate: f32) -> Network {
    let inputs = |batch: &[usize]| {
        let views = Vec::from_iter(batch.iter().map(|&index| lists[index].inputs));
        concatenate(Axis(0), &views).expect("all lists have the same inputs")
    };
    let errors = |batch: &[usize], scores: &mut Array2<f32>| {
        let mut start = 0;
        for List { offsets, votes, .. } in batch.iter().map(|&index| &lists[index]) {
            let mut errors = scores.column_mut(0).slice_axis_move(Axis(0), (start..start + votes.len()).into());
            errors += offsets;
            softmax(errors.view_mut());
            errors *= votes.sum();
            errors -= votes;
            start += votes.len();
        }
        *scores /= batch.len() as f32;
    };

    let sample = Vec::from_iter((0..lists.len()).step_by(lists.len().div_ceil(SAMPLED_LISTS)));
    let scaling = &Scaling::of(inputs(&sample).view()).without_constants();
    let random = &mut fastrand::Rng::with_seed(settings.seed);
    let network = Network::untrained(lists[0].inputs.ncols(), settings.hidden_units, 1, random);
    let examples = Vec::from_iter(0..lists.len());
    Descent { examples, batch_size: LISTS_PER_BATCH, rate, settings, scaling, random }.run(network, inputs, errors)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The right choice is the one whose first input is nearest to zero. The second input never varies.
    #[test]
    fn a_network_learns_a_preference_that_no_weight_can_state_and_ignores_a_constant() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut input = |(_, column)| if column == 0 { random.f32() - 0.5 } else { 1.0 };
        let all = Vec::from_iter((0..600).map(|_| Array2::from_shape_fn((4, 2), &mut input)));
        let highest = |scores: Array1<f32>| (0..4).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap();
        let best = |inputs: &Array2<f32>| highest(-inputs.column(0).abs());
        let lists = all[..500].iter().map(|inputs| List {
            inputs: inputs.view(),
            offsets: Array1::zeros(4),
            votes: Array1::from_shape_fn(4, |row| f32::from(row == best(inputs))),
        });
        let settings = Settings { hidden_units: 8, epochs: 40, dropout: 0.0, seed: 1 };
        let network = fit(&Vec::from_iter(lists), settings, 0.05);

        let is_right =
            |inputs: &&Array2<f32>| highest(network.scores(inputs.view()).column(0).to_owned()) == best(inputs);
        assert!(all[500..].iter().filter(is_right).count() > 90);
        let scores = network.scores(ndarray::array![[0.2, 1.0], [0.2, 9.0]].view());
        assert_eq!(scores[(0, 0)], scores[(1, 0)]);
    }
}
