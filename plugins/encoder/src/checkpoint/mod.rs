//! Reads a checkpoint as transformers saves it, and packs it under the names that `model` uses.

mod config;
mod tensors;

use std::path::Path;

use lexent_sdk::store::Writer;
use lexent_sdk::{Error, Result, source};
use ndarray::{Array1, Array2, Axis, concatenate, s};

use self::config::{Config, Family};
use self::tensors::Tensors;
use crate::kernels::{Kernel, attention, float, int16, rows};
use crate::model::Shape;
use crate::tokenizer::Tokenizer;
use crate::{FORMAT, Role};

/// The files of a checkpoint.
pub(crate) const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// The shape of a checkpoint, if its configuration is there yet.
pub(crate) fn shape(folder: &Path) -> Result<Option<Shape>> {
    let config = Some(folder.join(FILES[0])).filter(|path| path.exists());
    config.map(|path| Ok(Config::read(&path)?.shape())).transpose()
}

pub(crate) fn pack(folder: &Path, role: Role, kernel: Kernel, output: &Path) -> Result<()> {
    let [config, tokenizer, tensors] = FILES.map(|name| folder.join(name));
    let config = Config::read(&config)?;
    let tensors = Tensors::open(&tensors, config.family.prefix())?;
    let shape = config.shape();
    let mut packer = Packer { tensors: &tensors, shape: &shape, kernel, writer: Writer::create(output, FORMAT)? };

    packer.writer.section("shape", &serde_json::to_vec(&shape).map_err(Error::fault)?)?;
    packer.embeddings(&config)?;
    for layer in 0..shape.layers {
        packer.layer(config.family, layer)?;
    }
    match role {
        Role::Masked => packer.masked_head(config.family)?,
        Role::Pair => packer.pair_head(config.family)?,
    }

    let json = source::read(&tokenizer)?;
    let parsed = Tokenizer::parse(json.as_bytes(), &shape).map_err(|problem| Error::in_file(&tokenizer, problem))?;
    packer.writer.section("tokenizer", json.as_bytes())?;
    if role == Role::Masked {
        crate::vocabulary::pack(&parsed, &mut packer.writer)?;
    }
    packer.writer.finish()
}

/// The weights and bias of a linear layer, with one row of weights for each output.
type Affine = (Array2<f32>, Array1<f32>);

struct Packer<'a> {
    tensors: &'a Tensors,
    shape: &'a Shape,
    kernel: Kernel,
    writer: Writer,
}

impl Packer<'_> {
    fn embeddings(&mut self, config: &Config) -> Result<()> {
        let Shape { hidden, vocabulary, window, .. } = *self.shape;
        // Half-precision checkpoints stay so: that loses nothing, and halves the largest table.
        let name = "embeddings.word_embeddings.weight";
        match self.tensors.halves(name, &[vocabulary, hidden])? {
            Some(bytes) => self.writer.section("words.f16", bytes)?,
            None => self.floats("words.f32", &self.tensors.matrix(name, vocabulary, hidden)?)?,
        }
        if config.position_biased_input {
            let rows = config.max_position_embeddings;
            let positions = self.tensors.matrix("embeddings.position_embeddings.weight", rows, hidden)?;
            self.floats("positions", &positions.slice(s![rows - window.., ..]).to_owned())?;
        }
        if config.type_vocab_size > 0 {
            let name = "embeddings.token_type_embeddings.weight";
            self.floats("segments", &self.tensors.matrix(name, config.type_vocab_size, hidden)?)?;
        }
        self.norm("embeddings.norm", "embeddings.LayerNorm")
    }

    fn layer(&mut self, family: Family, layer: usize) -> Result<()> {
        let Shape { hidden, heads, intermediate, .. } = *self.shape;
        let from = |name: &str| format!("encoder.layer.{layer}.{name}");
        let to = |name: &str| format!("{layer}.{name}");

        let suffix = if family == Family::Deberta { "_proj" } else { "" };
        let read = |name: &str| self.affine(&from(&format!("attention.self.{name}{suffix}")), hidden, hidden);
        let (query, key, value) = (read("query")?, read("key")?, read("value")?);
        // Attention's divisor goes into the queries. DeBERTa adds up three kinds of score.
        let terms = if family == Family::Deberta { 3 } else { 1 };
        let divisor = ((terms * hidden / heads) as f32).sqrt();
        let query = (query.0 / divisor, query.1 / divisor);
        if let Some(relative) = self.shape.relative {
            let positions = self.relative_positions(2 * relative.buckets)?;
            self.project(&to("position_queries"), &positions, &query)?;
            self.project(&to("position_keys"), &positions, &key)?;
        }
        self.write_linear(&to("query"), &query)?;
        self.write_linear(
            &to("key_value"),
            &(concatenate![Axis(0), key.0, value.0], concatenate![Axis(0), key.1, value.1]),
        )?;

        self.linear(&to("mix"), &from("attention.output.dense"), hidden, hidden)?;
        self.norm(&to("mix_norm"), &from("attention.output.LayerNorm"))?;
        self.linear(&to("expand"), &from("intermediate.dense"), intermediate, hidden)?;
        self.linear(&to("contract"), &from("output.dense"), hidden, intermediate)?;
        self.norm(&to("norm"), &from("output.LayerNorm"))
    }

    fn relative_positions(&self, count: usize) -> Result<Array2<f32>> {
        let mut positions = self.tensors.matrix("encoder.rel_embeddings.weight", count, self.shape.hidden)?;
        let (scale, bias) = self.norm_vectors("encoder.LayerNorm")?;
        rows::layer_norm(&mut positions, None, &scale, &bias, self.shape.epsilon);
        Ok(positions)
    }

    /// Relative positions do not depend on the input, so they are projected here, once.
    fn project(&mut self, name: &str, positions: &Array2<f32>, (weights, bias): &Affine) -> Result<()> {
        let projected = float::product(positions.view(), weights.t()) + bias;
        self.floats(name, &attention::padded(projected.t()))
    }

    fn masked_head(&mut self, family: Family) -> Result<()> {
        let Shape { hidden, vocabulary, .. } = *self.shape;
        let (head, transform, norm) = match family {
            Family::Roberta => ("lm_head", "lm_head.dense", "lm_head.layer_norm"),
            Family::Bert => {
                ("cls.predictions", "cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm")
            }
            Family::Deberta => {
                return Err(Error::Invalid(
                    "DeBERTa-v3 was not trained to fill gaps; use BERT, RoBERTa or XLM-R".into(),
                ));
            }
        };
        self.tensors.require_head(transform, "a masked language model")?;
        self.linear("head.transform", transform, hidden, hidden)?;
        self.norm("head.norm", norm)?;
        // Tied weights are saved once, as the word embeddings.
        let decoder = format!("{head}.decoder.weight");
        let decoder = if self.tensors.has(&decoder) { &decoder } else { "embeddings.word_embeddings.weight" };
        let weights = self.tensors.matrix(decoder, vocabulary, hidden)?;
        // All embeddings share a large part, which would make any two words look close.
        let words = self.tensors.matrix("embeddings.word_embeddings.weight", vocabulary, hidden)?;
        self.writer.section("words.mean", &(words.sum_axis(Axis(0)) / vocabulary as f32).to_vec())?;
        self.write_linear("head.output", &(weights, self.tensors.vector(&format!("{head}.bias"), vocabulary)?.into()))
    }

    fn pair_head(&mut self, family: Family) -> Result<()> {
        let (transform, output) = match family {
            Family::Roberta => ("classifier.dense", "classifier.out_proj"),
            Family::Bert | Family::Deberta => ("pooler.dense", "classifier"),
        };
        self.tensors.require_head(output, "a model trained for entailment")?;
        self.linear("head.transform", transform, self.shape.hidden, self.shape.hidden)?;
        self.linear("head.output", output, self.shape.labels.len(), self.shape.hidden)
    }

    fn affine(&self, name: &str, outputs: usize, inputs: usize) -> Result<Affine> {
        let weights = self.tensors.matrix(&format!("{name}.weight"), outputs, inputs)?;
        Ok((weights, self.tensors.vector(&format!("{name}.bias"), outputs)?.into()))
    }

    fn linear(&mut self, to: &str, from: &str, outputs: usize, inputs: usize) -> Result<()> {
        self.write_linear(to, &self.affine(from, outputs, inputs)?)
    }

    fn write_linear(&mut self, name: &str, (weights, bias): &Affine) -> Result<()> {
        match self.kernel {
            Kernel::Int16(_) => {
                let (values, scales) = int16::pack(weights.view());
                self.writer.section(&format!("{name}.int16"), &values)?;
                self.writer.section(&format!("{name}.scales"), &scales)?;
            }
            Kernel::Float => self.floats(&format!("{name}.f32"), weights)?,
        }
        self.writer.section(&format!("{name}.bias"), &bias.to_vec())
    }

    fn norm_vectors(&self, name: &str) -> Result<(Vec<f32>, Vec<f32>)> {
        // The first BERT checkpoints kept TensorFlow's names.
        let parts = if self.tensors.has(&format!("{name}.gamma")) { ["gamma", "beta"] } else { ["weight", "bias"] };
        let [scale, bias] = parts.map(|part| self.tensors.vector(&format!("{name}.{part}"), self.shape.hidden));
        Ok((scale?, bias?))
    }

    fn norm(&mut self, to: &str, from: &str) -> Result<()> {
        let (scale, bias) = self.norm_vectors(from)?;
        self.writer.section(&format!("{to}.scale"), &scale)?;
        self.writer.section(&format!("{to}.bias"), &bias)
    }

    fn floats(&mut self, name: &str, matrix: &Array2<f32>) -> Result<()> {
        self.writer.section(name, matrix.as_standard_layout().as_slice().expect("the layout is standard"))
    }
}
