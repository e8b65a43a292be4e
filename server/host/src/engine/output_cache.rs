//! Keeps a pair model's outputs in a folder, so that a training run or an evaluation goes on where it was stopped.
//!
//! Each input has a file, which is named by a digest of it and of the checkpoint. The file holds the three label
//! probabilities in single precision, and then the states in half precision. It holds no text.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use half::f16;
use lexent_core::capability::model::{Input, Model, ModelInfo, Output, PairModel, Probabilities, TokenCounts};
use lexent_core::{Error, Result};
use ndarray::Array2;
use tempfile::NamedTempFile;

use crate::store::digest;

const LABEL_BYTES: usize = 3 * size_of::<f32>();

/// A pair model that is asked only for the labels and states that its folder lacks.
pub(super) struct CachedModel {
    pub model: Arc<dyn PairModel>,
    pub folder: PathBuf,
}

impl PairModel for CachedModel {}

impl Model for CachedModel {
    fn info(&self) -> Result<&ModelInfo> {
        self.model.info()
    }

    fn count_tokens(&self, texts: &[&str]) -> Result<TokenCounts> {
        self.model.count_tokens(texts)
    }

    fn run(&self, inputs: &[Input]) -> Result<Vec<Output>> {
        // Embeddings alone are quicker to look up than to read from a file.
        if !inputs.iter().all(|input| input.reads.labels) {
            return self.model.run(inputs);
        }
        let info = self.info()?;
        let path = |input| self.folder.join(digest::of_bytes(format!("{} {input:?}", info.checkpoint).as_bytes()));
        let kept = Vec::from_iter(inputs.iter().map(|input| decode(&std::fs::read(path(input)).ok()?, input, info)));
        let missing = inputs.iter().zip(&kept).filter(|(_, kept)| kept.is_none()).map(|(input, _)| input.clone());
        let mut fresh = self.model.run(&Vec::from_iter(missing))?.into_iter();

        let output = |(input, kept): (_, Option<Output>)| {
            if let Some(output) = kept {
                return Ok(output);
            }
            let output = fresh.next().expect("a model answers each input");
            let bytes = encode(&output);
            write(&path(input), &bytes).map_err(|error| {
                Error::Refused(format!(
                    "cannot write to {}: {error}; make room, or name another cache",
                    self.folder.display()
                ))
            })?;
            // The first run must see the same rounded numbers as later ones.
            Ok(decode(&bytes, input, info).unwrap_or(output))
        };
        inputs.iter().zip(kept).map(output).collect()
    }
}

fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().expect("the file is in the folder"))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

fn encode(output: &Output) -> Vec<u8> {
    let labels = output.labels.iter().flat_map(|labels| [labels.entailment, labels.neutral, labels.contradiction]);
    let states = output.states.iter().flatten().flat_map(|&value| f16::from_f32(value).to_le_bytes());
    labels.flat_map(|probability| (probability as f32).to_le_bytes()).chain(states).collect()
}

/// Gives none unless the bytes have just the size of the input's output.
fn decode(bytes: &[u8], input: &Input, info: &ModelInfo) -> Option<Output> {
    let (labels, states) = bytes.split_first_chunk::<LABEL_BYTES>()?;
    let [entailment, neutral, contradiction] =
        [0, 1, 2].map(|index| f32::from_le_bytes(labels.as_chunks().0[index]).into());
    let mut values = states.as_chunks().0.iter().map(|&value| f16::from_le_bytes(value).to_f32());
    let states = input.reads.states.iter().map(|read| {
        let shape = (read.places.len(), info.hidden_size);
        Array2::from_shape_vec(shape, values.by_ref().take(shape.0 * shape.1).collect()).ok()
    });
    let states = states.collect::<Option<_>>().filter(|_| values.next().is_none())?;
    Some(Output { labels: Some(Probabilities { entailment, neutral, contradiction }), states, ..Output::default() })
}
