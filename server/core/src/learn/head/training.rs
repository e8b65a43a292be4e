//! Fits a head to labelled states, by the cross-entropy.

use ndarray::{Array2, ArrayView2, Axis};

use super::{Head, Output, Settings};
use crate::learn::network::{Descent, Network, Scaling};

const BATCH_SIZE: usize = 128;

/// The first step size. It falls to zero in a straight line.
const LEARNING_RATE: f32 = 2e-3;

/// The same for a head that is trained already.
const ADAPTATION_RATE: f32 = 3e-4;

/// A few examples get more epochs, so that there are at least this many steps.
const MIN_STEPS: usize = 300;

/// Word states with their right labels.
#[derive(Debug, Clone, Copy)]
pub struct Examples<'a> {
    /// A row for each example.
    pub states: ArrayView2<'a, f32>,
    /// A row for each example, and a column for each output: the index of the right label, if it is known.
    pub labels: ArrayView2<'a, Option<usize>>,
    /// The rows to train on. There must be at least one.
    pub rows: &'a [usize],
}

impl Head {
    /// Trains a head with these outputs.
    pub fn fit(outputs: Vec<Output>, examples: Examples, settings: Settings) -> Self {
        let mut random = fastrand::Rng::with_seed(settings.seed);
        let labels = outputs.iter().map(|output| output.labels.len()).sum();
        let network = Network::untrained(examples.states.ncols(), settings.hidden_units, labels, &mut random);
        let epochs = settings.epochs.max(MIN_STEPS.div_ceil(examples.rows.len().div_ceil(BATCH_SIZE)));
        let (head, scaling) = (Self { network, outputs }, Scaling::of(examples.states));
        head.descend(examples, &scaling, Settings { epochs, ..settings }, LEARNING_RATE, &mut random)
    }

    /// Trains this head further, in small steps, so that it keeps what the examples do not speak of. Its size stays.
    pub fn adapt(&self, examples: Examples, settings: Settings) -> Self {
        let (mut head, scaling) = (self.clone(), Scaling::of(examples.states));
        scaling.take_out_of(&mut head.network);
        head.descend(examples, &scaling, settings, ADAPTATION_RATE, &mut fastrand::Rng::with_seed(settings.seed))
    }

    fn descend(
        self,
        examples: Examples,
        scaling: &Scaling,
        settings: Settings,
        rate: f32,
        random: &mut fastrand::Rng,
    ) -> Self {
        let descent =
            Descent { examples: examples.rows.to_vec(), batch_size: BATCH_SIZE, rate, settings, scaling, random };
        let states = |batch: &[usize]| examples.states.select(Axis(0), batch);
        let errors = |batch: &[usize], scores: &mut Array2<f32>| {
            self.to_probabilities(scores);
            for (mut errors, &row) in scores.rows_mut().into_iter().zip(batch) {
                for (columns, label) in self.columns().zip(examples.labels.row(row)) {
                    match label {
                        Some(label) => errors[columns.start + label] -= 1.0,
                        None => errors.slice_axis_mut(Axis(0), columns.into()).fill(0.0),
                    }
                }
            }
            *scores /= batch.len() as f32;
        };
        Self { network: descent.run(self.network.clone(), states, errors), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Points around (100, 100). The first output tells the side of a line, and the second a pair of opposite quadrants.
    fn fitted(hidden_units: usize, seed: u64) -> (Head, [f64; 2]) {
        let mut random = fastrand::Rng::with_seed(0);
        let states = Array2::from_shape_simple_fn((600, 2), || 99.0 + 2.0 * random.f32());
        let truth = |row: usize, output: usize| {
            let [x, y] = [0, 1].map(|column| states[(row, column)] > 100.0);
            usize::from(if output == 0 { x } else { x != y })
        };
        // A third of the labels are unknown.
        let labels = Array2::from_shape_fn((500, 2), |(row, output)| (row % 3 != output).then(|| truth(row, output)));
        let names = ["side", "quadrants"];
        let outputs = names.map(|name| Output { name: name.into(), labels: vec!["no".into(), "yes".into()] });

        let examples = Examples { states: states.view(), labels: labels.view(), rows: &Vec::from_iter(0..500) };
        let head = Head::fit(outputs.into(), examples, Settings { hidden_units, epochs: 300, dropout: 0.0, seed });
        let predictions = head.predict(states.view());
        let accuracy = |output: usize| {
            let says_yes = |row: usize| predictions[row].probability(names[output], "yes") > Some(0.5);
            (500..600).filter(|&row| usize::from(says_yes(row)) == truth(row, output)).count() as f64 / 100.0
        };
        let accuracies = [accuracy(0), accuracy(1)];
        (head, accuracies)
    }

    #[test]
    fn a_hidden_layer_learns_what_a_linear_head_cannot() {
        let ((_, linear), (_, hidden)) = (fitted(0, 1), fitted(16, 1));
        assert!(linear[0] > 0.9 && linear[1] < 0.75, "{linear:?}");
        assert!(hidden[0] > 0.9 && hidden[1] > 0.9, "{hidden:?}");
    }

    #[test]
    fn adapting_starts_from_the_head_and_moves_toward_the_examples() {
        let head = fitted(4, 1).0;
        let states = ndarray::array![[100.9, 100.0], [99.0, 100.5], [99.5, 99.0]];
        let labels = ndarray::array![[Some(0), None], [None, None], [None, None]];
        let yes_after = |epochs| {
            let examples = Examples { states: states.view(), labels: labels.view(), rows: &[0] };
            let adapted = head.adapt(examples, Settings { hidden_units: 0, epochs, dropout: 0.0, seed: 0 });
            adapted.predict(states.view())[0].probability("side", "yes").unwrap()
        };
        let before = head.predict(states.view())[0].probability("side", "yes").unwrap();
        assert!((yes_after(0) - before).abs() < 1e-3 && yes_after(3_000) < before - 0.1);
    }

    #[test]
    fn the_seed_alone_decides_the_head() {
        assert_eq!(fitted(4, 1).0, fitted(4, 1).0);
        assert_ne!(fitted(4, 1).0, fitted(4, 2).0);
    }
}
