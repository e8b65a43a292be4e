//! A checkpoint's `config.json`. Whatever the encoder would compute wrongly is refused here.

use std::collections::BTreeMap;
use std::path::Path;

use lexent_sdk::{Error, Result, source};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::{Activation, Relative, Shape};

/// The architectures, which differ in little but the names of their tensors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Family {
    #[default]
    Bert,
    Roberta,
    Deberta,
}

impl Family {
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Bert => "bert",
            Self::Roberta => "roberta",
            Self::Deberta => "deberta",
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Config {
    #[serde(skip)]
    pub family: Family,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    vocab_size: usize,
    layer_norm_eps: f32,
    pub max_position_embeddings: usize,
    pub type_vocab_size: usize,
    pub position_biased_input: bool,
    pad_token_id: Option<usize>,
    position_buckets: isize,
    max_relative_positions: isize,
    id2label: BTreeMap<usize, String>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&source::read(path)?).map_err(|problem| Error::in_file(path, problem))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let malformed = |error| format!("{error}; restore the file from the checkpoint");
        let given: serde_json::Map<String, Value> = serde_json::from_str(text).map_err(malformed)?;
        let family = match given.get("model_type").and_then(Value::as_str).unwrap_or_default() {
            "bert" => Family::Bert,
            "roberta" | "xlm-roberta" => Family::Roberta,
            "deberta-v2" => Family::Deberta,
            other => {
                return Err(format!(
                    "the architecture `{other}` is not supported; use a BERT, RoBERTa, XLM-R or DeBERTa-v3 checkpoint"
                ));
            }
        };
        let mut fields = defaults(family);
        for (key, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
            fields[key] = value;
        }
        for (key, allowed) in requirements(family) {
            if !allowed.contains(&fields[key]) {
                return Err(format!(
                    "`{key}` is {}, but only {} is supported; use another model",
                    fields[key], allowed[0]
                ));
            }
        }

        let config = Self { family, ..Self::deserialize(fields).map_err(malformed)? };
        let sizes_fit = config.hidden_size.checked_rem(config.num_attention_heads) == Some(0)
            && config.hidden_size.min(config.intermediate_size).min(config.num_hidden_layers) > 0
            && config.max_position_embeddings >= config.position_offset() + 8
            && (family != Family::Deberta || config.position_buckets >= 4);
        if !sizes_fit {
            return Err("the sizes do not fit together; restore the file from the checkpoint".into());
        }
        Ok(config)
    }

    /// RoBERTa counts positions from after the padding token's number.
    fn position_offset(&self) -> usize {
        if self.family == Family::Roberta { self.pad_token_id.unwrap_or(1) + 1 } else { 0 }
    }

    pub fn shape(&self) -> Shape {
        let deberta = self.family == Family::Deberta;
        let reach = usize::try_from(self.max_relative_positions).ok().filter(|&reach| reach > 0);
        Shape {
            hidden: self.hidden_size,
            intermediate: self.intermediate_size,
            heads: self.num_attention_heads,
            layers: self.num_hidden_layers,
            vocabulary: self.vocab_size,
            window: self.max_position_embeddings - self.position_offset(),
            epsilon: self.layer_norm_eps,
            relative: deberta.then(|| Relative {
                buckets: self.position_buckets.unsigned_abs(),
                reach: reach.unwrap_or(self.max_position_embeddings),
            }),
            pooling: if deberta { Activation::Gelu } else { Activation::Tanh },
            labels: self.id2label.values().cloned().collect(),
        }
    }
}

/// What transformers assumes for a key that the file leaves out.
fn defaults(family: Family) -> Value {
    let deberta = family == Family::Deberta;
    json!({
        "hidden_act": "gelu",
        "pooler_hidden_act": "gelu",
        "layer_norm_eps": if deberta { 1e-7 } else { 1e-12 },
        "type_vocab_size": if deberta { 0 } else { 2 },
        "position_embedding_type": "absolute",
        "position_biased_input": true,
        "position_buckets": -1,
        "max_relative_positions": -1,
        "conv_kernel_size": 0,
        "is_decoder": false,
        "id2label": { "0": "LABEL_0", "1": "LABEL_1" },
    })
}

fn requirements(family: Family) -> Vec<(&'static str, Vec<Value>)> {
    let mut requirements = vec![
        ("hidden_act", vec![json!("gelu")]),
        ("position_embedding_type", vec![json!("absolute")]),
        ("is_decoder", vec![json!(false)]),
    ];
    if family == Family::Deberta {
        requirements.extend([
            ("relative_attention", vec![json!(true)]),
            ("share_att_key", vec![json!(true)]),
            ("norm_rel_ebd", vec![json!("layer_norm")]),
            ("pos_att_type", vec![json!(["p2c", "c2p"]), json!(["c2p", "p2c"]), json!("p2c|c2p"), json!("c2p|p2c")]),
            ("conv_kernel_size", vec![json!(0)]),
            ("pooler_hidden_act", vec![json!("gelu")]),
        ]);
    }
    requirements
}
