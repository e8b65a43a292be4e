//! Writes a tiny BERT checkpoint with arbitrary weights.

use std::fs;
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Map, Value, json};

const HIDDEN: usize = 12;
const WINDOW: usize = 40;
const VOCABULARY: [&str; 12] = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "the", "it", ".", "[", "]", "##s"];

#[derive(Clone, Copy)]
pub enum Head {
    Masked,
    /// The names of the outputs. One name has the same weights in any place.
    Pair(&'static [&'static str]),
}

pub fn write(folder: &Path, head: Head) {
    let labels = if let Head::Pair(labels) = head { labels } else { &[] };
    let config = json!({
        "model_type": "bert", "hidden_size": HIDDEN, "intermediate_size": 21, "num_attention_heads": 3,
        "num_hidden_layers": 2, "vocab_size": VOCABULARY.len(), "max_position_embeddings": WINDOW,
        "id2label": labels.iter().enumerate().map(|(id, name)| (id.to_string(), json!(name))).collect::<Map<_, _>>(),
    });
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer().to_string()).unwrap();

    let mut tensors: Vec<_> =
        shapes(head).into_iter().map(|(name, shape)| (noise(&name, shape.iter().product()), name, shape)).collect();
    if !labels.is_empty() {
        for (name, shape) in
            [("classifier.weight", vec![labels.len(), HIDDEN]), ("classifier.bias", vec![labels.len()])]
        {
            let row = |label: &&str| noise(label, shape.iter().product::<usize>() / labels.len());
            tensors.push((labels.iter().flat_map(row).collect(), name.into(), shape));
        }
    }
    let views =
        tensors.iter().map(|(bytes, name, shape)| (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap()));
    fs::write(folder.join("model.safetensors"), safetensors::serialize(views, None).unwrap()).unwrap();
}

fn shapes(head: Head) -> Vec<(String, Vec<usize>)> {
    let mut layers = vec![("bert.embeddings.LayerNorm".to_owned(), vec![HIDDEN])];
    for layer in 0..2 {
        let square = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"];
        let parts = square.map(|name| (name, vec![HIDDEN, HIDDEN])).into_iter().chain([
            ("attention.output.LayerNorm", vec![HIDDEN]),
            ("intermediate.dense", vec![21, HIDDEN]),
            ("output.dense", vec![HIDDEN, 21]),
            ("output.LayerNorm", vec![HIDDEN]),
        ]);
        layers.extend(parts.map(|(name, shape)| (format!("bert.encoder.layer.{layer}.{name}"), shape)));
    }
    let mut shapes = vec![("cls.predictions.bias".to_owned(), vec![VOCABULARY.len()])];
    match head {
        Head::Masked => layers.extend([
            ("cls.predictions.transform.dense".into(), vec![HIDDEN, HIDDEN]),
            ("cls.predictions.transform.LayerNorm".into(), vec![HIDDEN]),
        ]),
        Head::Pair(_) => layers.push(("bert.pooler.dense".into(), vec![HIDDEN, HIDDEN])),
    }
    for (name, rows) in [("word", VOCABULARY.len()), ("position", WINDOW), ("token_type", 2)] {
        shapes.push((format!("bert.embeddings.{name}_embeddings.weight"), vec![rows, HIDDEN]));
    }
    for (name, shape) in layers {
        shapes.extend([(format!("{name}.bias"), vec![shape[0]]), (format!("{name}.weight"), shape)]);
    }
    shapes
}

fn noise(seed: &str, count: usize) -> Vec<u8> {
    let seed: usize = seed.bytes().map(usize::from).sum();
    (0..count).flat_map(|index| (((seed + index * index) as f32).sin() * 0.7).to_le_bytes()).collect()
}

/// It asks for truncation and padding, as some published ones do.
fn tokenizer() -> Value {
    let special = VOCABULARY[..5].iter().enumerate().map(|(id, content)| {
        json!({
            "id": id, "content": content, "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        })
    });
    json!({
        "version": "1.0",
        "truncation": { "direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0 },
        "padding": {
            "strategy": { "Fixed": 99 }, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]",
        },
        "added_tokens": special.collect::<Vec<_>>(),
        "normalizer": { "type": "Lowercase" },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3] },
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            "vocab": VOCABULARY.iter().enumerate().map(|(id, token)| (token.to_string(), json!(id))).collect::<Map<_, _>>(),
        },
    })
}
