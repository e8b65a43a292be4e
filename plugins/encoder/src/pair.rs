//! The pair model: how a text bears on a hypothesis.

use lexent_sdk::proto::{self, Probabilities};
use lexent_sdk::{Error, PairModel, Result};

use crate::kernels::rows;
use crate::model::{Activation, Linear, Model, Sequence, Shape, Weights};
use crate::pool;
use crate::tokenizer::Tokenizer;

/// A model that labels pairs of texts.
pub struct Pair {
    tokenizer: Tokenizer,
    model: Model,
    transform: Linear,
    pooling: Activation,
    output: Linear,
    /// The meaning of each output. Checkpoints order them differently.
    labels: Vec<Label>,
    window: usize,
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

impl Pair {
    pub(crate) fn open(weights: &Weights, labels: &[Label]) -> Result<Self> {
        let Shape { hidden, window, pooling, .. } = weights.shape;
        let tokenizer = Tokenizer::open(weights)?;
        Ok(Self {
            model: Model::open(weights)?,
            transform: weights.linear("head.transform", hidden, hidden)?,
            pooling,
            output: weights.linear("head.output", labels.len(), hidden)?,
            labels: labels.to_vec(),
            window: window - tokenizer.frame(&[], Some(&[]))?.tokens.len(),
            tokenizer,
        })
    }

    fn sequence(&self, pair: &proto::Pair) -> Result<Sequence> {
        let (text, hypothesis) = (self.tokenizer.encode(&pair.text)?, self.tokenizer.encode(&pair.hypothesis)?);
        let length = text.len() + hypothesis.len();
        if length > self.window {
            return Err(Error::Invalid(format!("a pair has {length} tokens, but the window is {}", self.window)));
        }
        self.tokenizer.frame(&text, Some(&hypothesis))
    }

    fn name(&self, logits: &mut [f32]) -> Probabilities {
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

impl PairModel for Pair {
    fn window(&self) -> Result<usize> {
        Ok(self.window)
    }

    fn count_tokens(&self, text: &str) -> Result<usize> {
        Ok(self.tokenizer.encode(text)?.len())
    }

    fn classify(&self, pairs: &[proto::Pair]) -> Result<Vec<Probabilities>> {
        let sequences = pairs.iter().map(|pair| self.sequence(pair)).collect::<Result<Vec<_>>>()?;
        let pooling = match self.pooling {
            Activation::Gelu => rows::gelu,
            Activation::Tanh => rows::tanh,
        };
        let logits = pool::run(|| {
            self.model.forward(&sequences).map(|states| self.output.apply(&self.transform.activate(&states, pooling)))
        })?;
        let (mut logits, _) = logits.into_raw_vec_and_offset();
        Ok(logits.chunks_mut(self.labels.len()).map(|logits| self.name(logits)).collect())
    }
}
