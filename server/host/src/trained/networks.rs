//! The networks of `fused` substitution, as tables of its file of weights.
//!
//! A network's inputs are stored by name, so that it still works when a later release has more features.

use std::collections::BTreeMap;

use itertools::Itertools;
use lexent_core::learn::network::{Dense, Network};
use lexent_core::rank::fused::{Corrections, Networks, Stage};
use ndarray::{Array1, Array2, Axis};
use serde::Deserialize;

const MISFIT: &str = "the numbers of its networks do not fit one another";

/// No training gives a number near this size, and a larger one could overflow a score.
const MAX_VALUE: f32 = 1e6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredNetworks {
    checkpoint: String,
    first_pass: Option<StoredCorrections>,
    second_pass: Option<StoredCorrections>,
}

/// The networks of one stage. The score of that with the hidden layer needs no bias, since a softmax follows.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCorrections {
    /// The probe's bias, and then its weight for each value of a state. It is empty if there is no probe.
    probe: Vec<f32>,
    /// The other lists have a number for each hidden unit.
    bias: Vec<f32>,
    output: Vec<f32>,
    inputs: BTreeMap<String, Vec<f32>>,
}

impl StoredNetworks {
    pub fn of(Networks { checkpoint, first, second }: &Networks) -> Self {
        Self {
            checkpoint: checkpoint.clone(),
            first_pass: first.as_ref().map(|own| StoredCorrections::of(own, Stage::First)),
            second_pass: second.as_ref().map(|own| StoredCorrections::of(own, Stage::Second)),
        }
    }

    pub fn networks(&self) -> Result<Networks, String> {
        Ok(Networks {
            checkpoint: self.checkpoint.clone(),
            first: self.first_pass.as_ref().map(|own| own.corrections(Stage::First)).transpose()?,
            second: self.second_pass.as_ref().map(|own| own.corrections(Stage::Second)).transpose()?,
        })
    }

    /// The same numbers always give the same text, which the file's checksum covers.
    pub fn to_toml(&self) -> String {
        let mut text = format!("\n[networks]\ncheckpoint = {}\n", toml::Value::from(self.checkpoint.as_str()));
        for (table, corrections) in [("first_pass", &self.first_pass), ("second_pass", &self.second_pass)] {
            let Some(StoredCorrections { probe, bias, output, inputs }) = corrections else { continue };
            text += &format!("\n[networks.{table}]\n");
            let inputs = inputs.iter().map(|(name, weights)| (format!("inputs.{name}"), weights));
            for (key, values) in
                [("probe".into(), probe), ("bias".into(), bias), ("output".into(), output)].into_iter().chain(inputs)
            {
                text += &format!("{key} = [{}]\n", values.iter().map(|value| format!("{value:.4e}")).join(", "));
            }
        }
        text
    }
}

impl StoredCorrections {
    fn of(Corrections { probe, network }: &Corrections, stage: Stage) -> Self {
        let [hidden, last] = network.layers() else { unreachable!("a stage's network has one hidden layer") };
        let inputs = stage.network_inputs().into_iter().zip(hidden.weights.rows());
        let probe = probe.iter().flat_map(Network::layers).flat_map(|layer| layer.bias.iter().chain(&layer.weights));
        Self {
            probe: probe.copied().collect(),
            bias: hidden.bias.to_vec(),
            output: last.weights.column(0).to_vec(),
            inputs: inputs.map(|(name, weights)| (name.to_owned(), weights.to_vec())).collect(),
        }
    }

    fn corrections(&self, stage: Stage) -> Result<Corrections, String> {
        let names = stage.network_inputs();
        let mut weights = Array2::zeros((names.len(), self.bias.len()));
        for (name, own) in &self.inputs {
            let row = names.iter().position(|known| known == name);
            let row = row.ok_or_else(|| format!("`{name}` is none of the inputs {}", names.join(", ")))?;
            if own.len() != self.bias.len() {
                return Err(MISFIT.into());
            }
            weights.row_mut(row).assign(&Array1::from(own.clone()));
        }
        let probe = self.probe.split_first().map(|(&bias, weights)| checked(vec![scoring_layer(weights, bias)]));
        let layers = vec![Dense { weights, bias: self.bias.clone().into() }, scoring_layer(&self.output, 0.0)];
        Ok(Corrections { probe: probe.transpose()?, network: checked(layers)? })
    }
}

fn scoring_layer(weights: &[f32], bias: f32) -> Dense {
    Dense { weights: Array1::from(weights.to_vec()).insert_axis(Axis(1)), bias: ndarray::array![bias] }
}

fn checked(layers: Vec<Dense>) -> Result<Network, String> {
    if layers.iter().flat_map(|layer| layer.weights.iter().chain(&layer.bias)).any(|value| value.abs() > MAX_VALUE) {
        return Err("a number of its networks is out of range".into());
    }
    Ok(Network::new(layers).ok_or(MISFIT)?)
}
