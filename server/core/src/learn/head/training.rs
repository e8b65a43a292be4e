//! Fits a head by minibatch gradient descent on the cross-entropy, with AdamW and dropout.

use ndarray::{Array, Array1, Array2, ArrayView2, Axis, Dimension, Zip};

use super::{Dense, Head, Output};

const BATCH_SIZE: usize = 128;

/// The first step size. It falls to zero in a straight line.
const LEARNING_RATE: f32 = 2e-3;

/// The same for a head that is trained already.
const ADAPTATION_RATE: f32 = 3e-4;

const WEIGHT_DECAY: f32 = 0.05;

/// A few examples get more epochs, so that there are at least this many steps.
const MIN_STEPS: usize = 300;

/// Adam's usual constants: the decay of the gradient's mean and of its square, and a guard against dividing by zero.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// The size of a head, and how long it is trained.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// The units of the hidden layer, or zero for a linear head.
    pub hidden_units: usize,
    /// How many times each example is seen.
    pub epochs: usize,
    /// The share of a state's values that is zeroed in each step.
    pub dropout: f32,
    /// The same examples, settings and seed give the same head.
    pub seed: u64,
}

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
        let scaling = Scaling::of(examples.states);
        let head = Self::untrained(examples.states.ncols(), settings.hidden_units, outputs, &mut random);
        let epochs = settings.epochs.max(MIN_STEPS.div_ceil(examples.rows.len().div_ceil(BATCH_SIZE)));
        head.descend(examples, &scaling, Settings { epochs, ..settings }, LEARNING_RATE, &mut random)
    }

    /// Trains this head further, in small steps, so that it keeps what the examples do not speak of. Its size stays.
    pub fn adapt(&self, examples: Examples, settings: Settings) -> Self {
        let (mut head, scaling) = (self.clone(), Scaling::of(examples.states));
        scaling.take_out_of(&mut head.layers[0]);
        head.descend(examples, &scaling, settings, ADAPTATION_RATE, &mut fastrand::Rng::with_seed(settings.seed))
    }

    /// Trains a head that reads scaled states, and gives one that reads them unscaled.
    fn descend(
        self,
        examples: Examples,
        scaling: &Scaling,
        settings: Settings,
        rate: f32,
        random: &mut fastrand::Rng,
    ) -> Self {
        let mut head = self;
        let moments = |layer: &Dense| (Moments::like(&layer.weights), Moments::like(&layer.bias));
        let mut moments = Vec::from_iter(head.layers.iter().map(moments));

        let mut order = examples.rows.to_vec();
        let batches = order.len().div_ceil(BATCH_SIZE);
        let mut step = Step { number: 0, total: settings.epochs * batches, first_rate: rate };
        for _ in 0..settings.epochs {
            random.shuffle(&mut order);
            for batch in order.chunks(BATCH_SIZE) {
                let mut states = scaling.apply(examples.states.select(Axis(0), batch));
                let kept = 1.0 - settings.dropout;
                states.mapv_inplace(|value| if random.f32() < kept { value / kept } else { 0.0 });
                let gradients = head.gradients(states.view(), examples.labels.select(Axis(0), batch).view());

                step.number += 1;
                for ((layer, gradient), (of_weights, of_bias)) in
                    head.layers.iter_mut().zip(gradients).zip(&mut moments)
                {
                    of_weights.update(&mut layer.weights, &gradient.weights, step, WEIGHT_DECAY);
                    of_bias.update(&mut layer.bias, &gradient.bias, step, 0.0);
                }
            }
        }
        scaling.fold_into(&mut head.layers[0]);
        head
    }

    fn untrained(inputs: usize, hidden_units: usize, outputs: Vec<Output>, random: &mut fastrand::Rng) -> Self {
        let labels = outputs.iter().map(|output| output.labels.len()).sum();
        let sizes = if hidden_units == 0 { vec![inputs, labels] } else { vec![inputs, hidden_units, labels] };
        let layer = |sizes: &[usize]| {
            let bound = (sizes[0] as f32).sqrt().recip();
            let weights = Array2::from_shape_simple_fn((sizes[0], sizes[1]), || (2.0 * random.f32() - 1.0) * bound);
            Dense { weights, bias: Array1::zeros(sizes[1]) }
        };
        Self { layers: sizes.windows(2).map(layer).collect(), outputs }
    }

    /// The gradient of a batch's mean loss, for each layer.
    fn gradients(&self, states: ArrayView2<f32>, labels: ArrayView2<Option<usize>>) -> Vec<Dense> {
        let mut hidden = self.activations(states);
        let mut errors = hidden.pop().expect("a head has a layer");
        for (mut errors, labels) in errors.rows_mut().into_iter().zip(labels.rows()) {
            for (columns, label) in self.columns().zip(labels) {
                match label {
                    Some(label) => errors[columns.start + label] -= 1.0,
                    None => errors.slice_axis_mut(Axis(0), columns.into()).fill(0.0),
                }
            }
        }
        errors /= states.nrows() as f32;

        let gradient = |input: ArrayView2<f32>, errors: &Array2<f32>| Dense {
            weights: input.t().dot(errors),
            bias: errors.sum_axis(Axis(0)),
        };
        let mut gradients = Vec::new();
        for (layer, input) in self.layers[1..].iter().zip(&hidden).rev() {
            gradients.push(gradient(input.view(), &errors));
            errors = errors.dot(&layer.weights.t());
            // A ReLU passes no error back where it was off.
            errors.zip_mut_with(input, |error, &value| *error *= f32::from(value > 0.0));
        }
        gradients.push(gradient(states, &errors));
        gradients.reverse();
        gradients
    }
}

/// Gives each value of a state a mean of zero and a variance of one. A few values of a transformer's states are far
/// larger than the rest, and would dominate the training.
struct Scaling {
    mean: Array1<f32>,
    factor: Array1<f32>,
}

impl Scaling {
    fn of(states: ArrayView2<f32>) -> Self {
        /// A value that never varies must not be scaled up without bound.
        const MIN_DEVIATION: f32 = 1e-3;
        let mean = states.mean_axis(Axis(0)).expect("there is an example");
        Self { mean, factor: states.std_axis(Axis(0), 0.0).mapv(|deviation| deviation.max(MIN_DEVIATION).recip()) }
    }

    fn apply(&self, states: Array2<f32>) -> Array2<f32> {
        (states - &self.mean) * &self.factor
    }

    /// The reverse of [`fold_into`](Self::fold_into).
    fn take_out_of(&self, layer: &mut Dense) {
        layer.bias += &self.mean.dot(&layer.weights);
        layer.weights /= &self.factor.view().insert_axis(Axis(1));
    }

    /// Makes a layer that was trained on scaled states work on unscaled ones.
    fn fold_into(&self, layer: &mut Dense) {
        layer.weights *= &self.factor.view().insert_axis(Axis(1));
        layer.bias -= &self.mean.dot(&layer.weights);
    }
}

/// How far the training has come. The first step has number 1.
#[derive(Clone, Copy)]
struct Step {
    number: usize,
    total: usize,
    first_rate: f32,
}

/// Adam's running means of the gradient and of its square, for one array of parameters.
struct Moments<D: Dimension> {
    mean: Array<f32, D>,
    square: Array<f32, D>,
}

impl<D: Dimension> Moments<D> {
    fn like(parameters: &Array<f32, D>) -> Self {
        Self { mean: Array::zeros(parameters.raw_dim()), square: Array::zeros(parameters.raw_dim()) }
    }

    fn update(&mut self, parameters: &mut Array<f32, D>, gradient: &Array<f32, D>, step: Step, decay: f32) {
        let rate = step.first_rate * (1.0 - (step.number - 1) as f32 / step.total as f32);
        // The running means start at zero, and so are too small at first.
        let [of_mean, of_square] = [BETA_1, BETA_2].map(|beta| (1.0 - beta.powi(step.number as i32)).recip());
        let all = Zip::from(parameters).and(gradient).and(&mut self.mean).and(&mut self.square);
        all.for_each(|parameter, &gradient, mean, square| {
            *mean = flush(BETA_1 * *mean + (1.0 - BETA_1) * gradient);
            *square = flush(BETA_2 * *square + (1.0 - BETA_2) * gradient * gradient);
            *parameter -= rate * (*mean * of_mean / ((*square * of_square).sqrt() + EPSILON) + decay * *parameter);
        });
    }
}

/// Rounds a vanishing number to zero, since arithmetic on subnormal numbers is many times slower.
fn flush(value: f32) -> f32 {
    if value.abs() < 1e-30 { 0.0 } else { value }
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
