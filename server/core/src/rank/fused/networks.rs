//! The part of the scorers that only a large set of judgements can teach, and that holds for one masked model only.

use ndarray::{Array1, Array2, ArrayView2};

use super::features::{INTERACTIONS, STATE_FIT};
use super::{Measurements, Stage, Weights};
use crate::capability::model::ModelInfo;
use crate::learn::listwise::{self, List};
use crate::learn::network::{Network, Settings};

/// The settings of each kind of network, with its first step size. They were chosen by cross-validation on CoInCo.
const PROBE: (Settings, f32) = (Settings { hidden_units: 0, epochs: 5, dropout: 0.0, seed: 1 }, 1.5e-3);
const NETWORK: (Settings, f32) = (Settings { hidden_units: 48, epochs: 10, dropout: 0.0, seed: 1 }, 1e-2);

/// The networks of both stages. Each gives a candidate one score: a correction to the weighted sum of its other features.
#[derive(Debug, Clone, PartialEq)]
pub struct Networks {
    /// The [checkpoint](ModelInfo::checkpoint) that they were trained with. With another, their features are zero.
    pub checkpoint: String,
    /// Those of the first stage.
    pub first: Option<Corrections>,
    /// Those of the second.
    pub second: Option<Corrections>,
}

impl Networks {
    /// A stage's networks, if they can be used with a model.
    pub(super) fn of(&self, stage: Stage, model: &ModelInfo) -> Option<&Corrections> {
        let corrections = if stage == Stage::First { self.first.as_ref() } else { self.second.as_ref() }?;
        let reads_states = corrections.probe.as_ref().is_none_or(|probe| probe.input_size() == model.hidden_size);
        (self.checkpoint == model.checkpoint && reads_states).then_some(corrections)
    }
}

/// A target's measured candidates, with each one's votes.
#[derive(Debug, Clone)]
pub struct Judged {
    /// What was measured.
    pub measurements: Measurements,
    /// Their sum is the weight of the target in training.
    pub votes: Array1<f64>,
}

/// The trained corrections to one stage's weighted sum.
#[derive(Debug, Clone, PartialEq)]
pub struct Corrections {
    /// Gives `state_fit`. It is linear, and only the second stage has one.
    pub probe: Option<Network>,
    /// Gives `interactions`. It has one hidden layer.
    pub network: Network,
}

impl Corrections {
    /// Trains on the targets at some indices. The `weights` must give the corrections no weight yet. Every target
    /// gets the resulting features.
    pub fn fit(weights: &Weights, all: &mut [Judged], indices: &[usize]) -> Self {
        let probe = (weights.stage() == Stage::Second).then(|| {
            let states = indices.iter().map(|&index| (&all[index], all[index].measurements.states.view()));
            let probe = correct(weights, states, PROBE);
            all.iter_mut().for_each(|judged| judged.measurements.apply_probe(&probe));
            probe
        });
        let inputs: Vec<Array2<f32>> = indices.iter().map(|&index| all[index].measurements.network_inputs()).collect();
        let inputs = indices.iter().zip(&inputs).map(|(&index, inputs)| (&all[index], inputs.view()));
        let network = correct(&weights.with(STATE_FIT, 1.0), inputs, NETWORK);
        all.iter_mut().for_each(|judged| judged.measurements.apply_network(&network));
        Self { probe, network }
    }

    /// Computes their features.
    pub(super) fn apply(&self, measurements: &mut Measurements) {
        self.probe.iter().for_each(|probe| measurements.apply_probe(probe));
        measurements.apply_network(&self.network);
    }

    /// Makes some weights count the corrections in full.
    pub fn count_in(weights: &Weights) -> Weights {
        weights.with(STATE_FIT, 1.0).with(INTERACTIONS, 1.0)
    }
}

/// Trains a network on what the weighted sums get wrong.
fn correct<'a>(
    weights: &Weights,
    inputs: impl Iterator<Item = (&'a Judged, ArrayView2<'a, f32>)>,
    (settings, rate): (Settings, f32),
) -> Network {
    let lists = inputs.map(|(Judged { measurements, votes }, inputs)| List {
        inputs,
        offsets: weights.sums(&measurements.features).mapv(|sum| sum as f32),
        votes: votes.mapv(|votes| votes as f32),
    });
    listwise::fit(&Vec::from_iter(lists), settings, rate)
}
