//! Reads a checkpoint as transformers saves it, and packs it under the names that `model` uses.
//!
//! A file for the integer kernels has the large matrices in both int16 and int8, so that it serves any CPU and either
//! value of `exact`. The two lie apart, and only the one in use becomes resident.

mod calibration;
mod config;
mod tensors;

use std::path::Path;

use half::f16;
use half::slice::HalfFloatSliceExt;
use lexent_sdk::store::Writer;
use lexent_sdk::{Error, Result, source};
use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate, s};

use self::config::{Config, Family};
use self::tensors::Tensors;
use crate::kernels::quantize::Precision;
use crate::kernels::rotation::{self, Rotation};
use crate::kernels::{Kernel, linear, rows};
use crate::model::{Relative, Shape, Weights};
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
        for (name, affine) in packer.layer_matrices(config.family, layer)? {
            packer.write_linear(&name, &affine)?;
        }
        packer.layer_norms_and_positions(config.family, layer)?;
    }
    let decoder = match role {
        Role::Masked => Some(packer.masked_head(config.family)?),
        Role::Pair => packer.pair_head(config.family).map(|()| None)?,
    };

    let json = source::read(&tokenizer)?;
    let parsed = Tokenizer::parse(json.as_bytes(), &shape).map_err(|problem| Error::in_file(&tokenizer, problem))?;
    packer.writer.section("tokenizer", json.as_bytes())?;
    if role == Role::Masked {
        crate::vocabulary::pack(&parsed, &mut packer.writer)?;
    }

    // The rows of a narrower model would be padded to more bytes than int16 takes.
    if kernel.precision() != Precision::Float && shape.hidden >= rotation::BLOCK {
        let samples = calibration::sample(Weights::new(packer.writer.written()?, kernel)?, &parsed, role)?;
        for layer in 0..shape.layers {
            for (name, affine) in packer.layer_matrices(config.family, layer)? {
                packer.write_int8(&name, &affine, &samples[&name])?;
            }
        }
        decoder.map_or(Ok(()), |decoder| packer.write_int8("head.output", &decoder, &samples["head.output"]))?;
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
        let words = self.tensors.matrix("embeddings.word_embeddings.weight", vocabulary, hidden)?;
        // Many checkpoints were trained in half precision. Then that loses nothing, and halves the largest table.
        match lossless_halves(words.as_slice().expect("a tensor is contiguous")) {
            Some(halves) => self.writer.section("words.f16", &halves)?,
            None => self.floats("words.f32", &words)?,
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

    /// The projections of a layer's queries, keys and values.
    fn projection(&self, family: Family, layer: usize, kind: &str) -> Result<Affine> {
        let Shape { hidden, heads, .. } = *self.shape;
        // DeBERTa adds up three kinds of score.
        let (suffix, terms) = if family == Family::Deberta { ("_proj", 3) } else { ("", 1) };
        let (weights, bias) =
            self.affine(&format!("encoder.layer.{layer}.attention.self.{kind}{suffix}"), hidden, hidden)?;
        // Attention's divisor goes into the queries.
        let divisor = if kind == "query" { ((terms * hidden / heads) as f32).sqrt() } else { 1.0 };
        Ok((weights / divisor, bias / divisor))
    }

    /// The linear layers of a layer, with their names in the packed file.
    fn layer_matrices(&self, family: Family, layer: usize) -> Result<[(String, Affine); 5]> {
        let Shape { hidden, intermediate, .. } = *self.shape;
        let dense =
            |name: &str, outputs, inputs| self.affine(&format!("encoder.layer.{layer}.{name}.dense"), outputs, inputs);
        let query = self.projection(family, layer, "query")?;
        let (key, value) = (self.projection(family, layer, "key")?, self.projection(family, layer, "value")?);
        let matrices = [
            ("query", query),
            ("key_value", (concatenate![Axis(0), key.0, value.0], concatenate![Axis(0), key.1, value.1])),
            ("mix", dense("attention.output", hidden, hidden)?),
            ("expand", dense("intermediate", intermediate, hidden)?),
            ("contract", dense("output", hidden, intermediate)?),
        ];
        Ok(matrices.map(|(name, affine)| (format!("{layer}.{name}"), affine)))
    }

    fn layer_norms_and_positions(&mut self, family: Family, layer: usize) -> Result<()> {
        // Relative positions do not depend on the input, so they are projected here, once.
        if let Some(relative) = self.shape.relative {
            let positions = self.relative_positions(relative)?;
            for (name, kind) in [("queries", "query"), ("keys", "key")] {
                let (weights, bias) = self.projection(family, layer, kind)?;
                let mut table = Array2::zeros((self.shape.hidden, relative.stored_columns()));
                table.slice_mut(s![.., ..positions.nrows()]).assign(&(positions.dot(&weights.t()) + bias).t());
                self.floats(&format!("{layer}.position_{name}"), &table)?;
            }
        }
        self.norm(&format!("{layer}.mix_norm"), &format!("encoder.layer.{layer}.attention.output.LayerNorm"))?;
        self.norm(&format!("{layer}.norm"), &format!("encoder.layer.{layer}.output.LayerNorm"))
    }

    fn relative_positions(&self, relative: Relative) -> Result<Array2<f32>> {
        let mut positions =
            self.tensors.matrix("encoder.rel_embeddings.weight", 2 * relative.buckets, self.shape.hidden)?;
        let (scale, bias) = self.norm_vectors("encoder.LayerNorm")?;
        let values = positions.as_slice_mut().expect("a tensor is contiguous");
        rows::layer_norm(values, None, &scale, &bias, self.shape.epsilon);
        Ok(positions)
    }

    /// Gives the output layer, which is large enough to be worth int8.
    fn masked_head(&mut self, family: Family) -> Result<Affine> {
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
        let mut weights = self.tensors.matrix("embeddings.word_embeddings.weight", vocabulary, hidden)?;
        // All embeddings share a large part, which would make any two words look close.
        self.writer.section("words.mean", &(weights.sum_axis(Axis(0)) / vocabulary as f32).to_vec())?;
        // Tied weights are saved once, as the word embeddings.
        let untied = format!("{head}.decoder.weight");
        if self.tensors.has(&untied) {
            weights = self.tensors.matrix(&untied, vocabulary, hidden)?;
        }
        let decoder = (weights, self.tensors.vector(&format!("{head}.bias"), vocabulary)?.into());
        self.write_linear("head.output", &decoder)?;
        Ok(decoder)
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
        if self.kernel.precision() == Precision::Float {
            self.floats(&format!("{name}.f32"), weights)?;
        } else {
            let packed = linear::pack(Precision::Int16, weights.view(), None);
            self.writer.section(&format!("{name}.int16"), &packed.words)?;
            self.writer.section(&format!("{name}.scales"), &packed.scales[..bias.len()])?;
        }
        self.writer.section(&format!("{name}.bias"), &bias.to_vec())
    }

    /// Adds the int8 form of a linear layer. `sample` has some of its inputs, one after another.
    fn write_int8(&mut self, name: &str, (weights, bias): &Affine, sample: &[f32]) -> Result<()> {
        let sample = ArrayView2::from_shape((sample.len() / weights.ncols(), weights.ncols()), sample);
        let rotation = Rotation::fit(sample.map_err(Error::fault)?, weights.view());
        let packed = linear::pack(Precision::Int8, weights.view(), Some(&rotation));
        self.writer.section(&format!("{name}.int8"), &packed.words)?;
        let vectors = [
            ("scales", &packed.scales),
            ("bias", &(rotation.centre_outputs(weights.view()) + bias).to_vec()),
            ("centres", &rotation.centres),
            ("factors", &rotation.factors),
        ];
        vectors.iter().try_for_each(|(part, values)| self.writer.section(&format!("{name}.int8.{part}"), values))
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

/// Some values in half precision, if they all have no more than that.
fn lossless_halves(values: &[f32]) -> Option<Vec<f16>> {
    const VALUES_AT_ONCE: usize = 4096;
    let mut halves = vec![f16::ZERO; values.len()];
    let mut chunks = halves.chunks_mut(VALUES_AT_ONCE).zip(values.chunks(VALUES_AT_ONCE));
    let is_lossless = chunks.all(|(halves, values)| {
        halves.convert_from_f32_slice(values);
        halves.to_f32_vec() == values
    });
    is_lossless.then_some(halves)
}
