//! The head of a pair model, which gives the probabilities of the entailment labels.

use std::ops::Range;

use lexent_sdk::proto::Probabilities;
use lexent_sdk::{Error, Result};

use crate::kernels::rows;
use crate::model::{Activation, Linear, Shape, Weights};

/// A label with this share of the likeliest one's probability may overtake it through int8's error.
const CLOSE_SHARE: f32 = 0.7;

/// Where callers draw the line for an entailment: at a half, or somewhat above it after calibration.
const UNDECIDED_ENTAILMENT: Range<f32> = 0.4..0.7;

/// Whether int8's error could change what is concluded from some probabilities. That is so for one pair in 15 to 25.
pub(crate) fn is_close(labels: &Probabilities) -> bool {
    let mut shares = [labels.entailment, labels.neutral, labels.contradiction];
    shares.sort_by(f32::total_cmp);
    shares[1] > CLOSE_SHARE * shares[2] || UNDECIDED_ENTAILMENT.contains(&labels.entailment)
}

pub(crate) struct PairHead {
    transform: Linear,
    pooling: Activation,
    output: Linear,
    /// The meaning of each output. Checkpoints order them differently.
    labels: Vec<Label>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Label {
    Entailment,
    Neutral,
    Contradiction,
}

impl Label {
    /// `setting` names the outputs in their order, with commas between them, in place of the checkpoint.
    pub fn of_outputs(own: &[String], setting: Option<&str>) -> Result<Vec<Self>> {
        let names: Vec<_> =
            setting.map_or_else(|| own.iter().map(String::as_str).collect(), |list| list.split(',').collect());
        let labels: Vec<_> = names.iter().map_while(|name| Label::parse(name)).collect();
        let entailments = labels.iter().filter(|&&label| label == Label::Entailment).count();
        if labels.len() != names.len() || labels.len() != own.len() || labels.len() < 2 || entailments != 1 {
            return Err(Error::Invalid(format!(
                "the labels `{}` do not say what the model's {} outputs mean; name them in their order with the \
                 setting `labels`, such as \"entailment,neutral,contradiction\"",
                names.join(","),
                own.len(),
            )));
        }
        Ok(labels)
    }

    fn parse(name: &str) -> Option<Self> {
        match name.trim().to_ascii_lowercase().replace(['-', ' '], "_").as_str() {
            "entailment" => Some(Self::Entailment),
            // A model with two labels does not tell a contradiction from an open question.
            "neutral" | "not_entailment" | "non_entailment" => Some(Self::Neutral),
            "contradiction" => Some(Self::Contradiction),
            _ => None,
        }
    }
}

impl PairHead {
    pub fn open(weights: &Weights, labels: &[Label]) -> Result<Self> {
        let Shape { hidden, pooling, .. } = weights.shape;
        Ok(Self {
            transform: weights.linear("head.transform", hidden, hidden)?,
            pooling,
            output: weights.linear("head.output", labels.len(), hidden)?,
            labels: labels.to_vec(),
        })
    }

    /// Labels some pairs. `states` has a row for each: the last state of its first token.
    pub fn classify(&self, states: &[f32]) -> Vec<Probabilities> {
        let pooling = match self.pooling {
            Activation::Gelu => rows::gelu,
            Activation::Tanh => rows::tanh,
        };
        let mut logits = self.output.apply(&self.transform.activate(states, pooling));
        logits.chunks_mut(self.labels.len()).map(|logits| self.probabilities(logits)).collect()
    }

    fn probabilities(&self, logits: &mut [f32]) -> Probabilities {
        rows::softmax(logits);
        let share = |wanted| {
            self.labels.iter().zip(&*logits).filter(|(label, _)| **label == wanted).fold(0.0, |sum, (_, p)| sum + p)
        };
        Probabilities {
            entailment: share(Label::Entailment),
            neutral: share(Label::Neutral),
            contradiction: share(Label::Contradiction),
        }
    }
}
