//! Head files, which store small classifiers over the states of a frozen model.
//!
//! A head file is a safetensors file that serves one task, such as tagging. It holds one or more named heads.
//!
//! - The tensors `NAME.N.weight` and `NAME.N.bias` are the layers of the head `NAME`, counted from 0.
//! - The metadata key `lexent` holds a `Description` in JSON.
//! - The tensor `checksum` is the CRC-32 of that JSON, followed by the other tensors in the order of their names.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use lexent_core::learn::head::{Dense, Head, Output};
use ndarray::ArrayD;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::config::DataFile;
use crate::error::At;
use crate::{Error, Result};

const FORMAT: u32 = 1;
const METADATA_KEY: &str = "lexent";
const CHECKSUM_TENSOR: &str = "checksum";

/// The contents of a head file.
#[derive(Debug, Clone, PartialEq)]
pub struct HeadFile {
    /// What the heads are for. It is the name of the `lexent train` command that writes the file.
    pub task: String,
    /// The [checkpoint](lexent_core::capability::model::ModelInfo::checkpoint) whose states they were trained on.
    pub checkpoint: String,
    /// The model's layers that they read.
    pub layers: Vec<usize>,
    /// The heads, by name. Each has the labels of its own outputs.
    pub heads: BTreeMap<String, Head>,
    /// Whatever else the task needs, such as a threshold.
    pub metadata: BTreeMap<String, String>,
    /// Where the heads came from.
    pub provenance: Provenance,
}

/// Where the heads of a file came from. It changes no answer.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The source of the model that they were trained with.
    pub model: String,
    /// The names of the files that they were trained on.
    pub data: Vec<String>,
    /// The licence of those files.
    pub licence: String,
}

/// All of a head file but its tensors.
#[derive(Serialize, Deserialize)]
struct Description {
    format: u32,
    task: String,
    checkpoint: String,
    layers: Vec<usize>,
    /// The outputs of each head.
    heads: BTreeMap<String, Vec<Output>>,
    metadata: BTreeMap<String, String>,
    #[serde(flatten)]
    provenance: Provenance,
}

/// The one field that the description of every format has.
#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

impl HeadFile {
    /// Reads a file for a task. `convert` makes the task's own type of it, or says what is wrong with it.
    pub fn read<T>(file: &DataFile, task: &str, convert: impl FnOnce(Self) -> Result<T, String>) -> Result<T> {
        let for_task = |heads: Self| match heads.task == task {
            true => convert(heads),
            false => Err(format!("it was written by `lexent train {}`", heads.task)),
        };
        Self::decode(&file.bytes()?).and_then(for_task).map_err(|problem| {
            Error::Config(format!("{file}: {problem}; restore it, or write a new file with `lexent train {task}`"))
        })
    }

    /// Writes the file, whole or not at all. The same contents give the same bytes.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut file = AtomicWriteFile::open(path).at(path)?;
        file.write_all(&self.encode()).and_then(|()| file.commit()).at(path)
    }

    fn encode(&self) -> Vec<u8> {
        let description = Description {
            format: FORMAT,
            task: self.task.clone(),
            checkpoint: self.checkpoint.clone(),
            layers: self.layers.clone(),
            heads: self.heads.iter().map(|(name, head)| (name.clone(), head.outputs().to_vec())).collect(),
            metadata: self.metadata.clone(),
            provenance: self.provenance.clone(),
        };
        let json = serde_json::to_string(&description).expect("a description has only strings and numbers");

        let mut tensors = BTreeMap::new();
        for (name, head) in &self.heads {
            for (index, Dense { weights, bias }) in head.layers().iter().enumerate() {
                for (part, array) in [("weight", weights.view().into_dyn()), ("bias", bias.view().into_dyn())] {
                    let bytes = Vec::from_iter(array.iter().flat_map(|value| value.to_le_bytes()));
                    tensors.insert(format!("{name}.{index}.{part}"), (Dtype::F32, array.shape().to_vec(), bytes));
                }
            }
        }
        let checksum = checksum(&json, tensors.values().map(|(.., bytes)| bytes.as_slice()));
        tensors.insert(CHECKSUM_TENSOR.into(), (Dtype::U32, vec![1], checksum.to_vec()));

        let views = tensors.iter().map(|(name, (dtype, shape, bytes))| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("an array has the values of its shape"))
        });
        safetensors::serialize(views, Some(HashMap::from([(METADATA_KEY.into(), json)]))).expect("the header is small")
    }

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        let truncated = |error| format!("it is truncated, or is not a safetensors file ({error})");
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(truncated)?;
        let json = header.metadata().as_ref().and_then(|metadata| metadata.get(METADATA_KEY));
        let json = json.ok_or("it is a safetensors file that lexent did not write")?;
        let damaged = |error| format!("its description is damaged ({error})");
        let Versioned { format } = serde_json::from_str(json).map_err(damaged)?;
        if format != FORMAT {
            return Err(format!("it has format {format}, but this release reads {FORMAT}"));
        }

        let mut tensors = BTreeMap::from_iter(SafeTensors::deserialize(bytes).map_err(truncated)?.tensors());
        let stored = tensors.remove(CHECKSUM_TENSOR).filter(|tensor| tensor.dtype() == Dtype::U32);
        if stored.is_none_or(|stored| stored.data() != checksum(json, tensors.values().map(TensorView::data))) {
            return Err("it does not match its checksum".into());
        }

        let Description { task, checkpoint, layers, heads: outputs, metadata, provenance, .. } =
            serde_json::from_str(json).map_err(damaged)?;
        let mut heads = BTreeMap::new();
        for (name, outputs) in outputs {
            let dense_layers = (0..).map_while(|index| take_dense(&mut tensors, &format!("{name}.{index}"))).collect();
            let head = Head::new(dense_layers, outputs);
            let head = head.ok_or_else(|| format!("the tensors of the head `{name}` do not fit its labels"))?;
            heads.insert(name, head);
        }
        match tensors.keys().next() {
            Some(name) => Err(format!("its tensor `{name}` is not part of a head")),
            None => Ok(Self { task, checkpoint, layers, heads, metadata, provenance }),
        }
    }
}

/// Takes the two tensors of a layer out of `tensors`, if both are there and have the right types.
fn take_dense(tensors: &mut BTreeMap<String, TensorView>, layer: &str) -> Option<Dense> {
    let names = ["weight", "bias"].map(|part| format!("{layer}.{part}"));
    let array = |name: &String| {
        let tensor = tensors.get(name).filter(|tensor| tensor.dtype() == Dtype::F32)?;
        let values = tensor.data().as_chunks().0.iter().map(|&value| f32::from_le_bytes(value));
        ArrayD::from_shape_vec(tensor.shape(), values.collect()).ok()
    };
    let weights = array(&names[0])?.into_dimensionality().ok()?;
    let bias = array(&names[1])?.into_dimensionality().ok()?;
    tensors.retain(|name, _| !names.contains(name));
    Some(Dense { weights, bias })
}

fn checksum<'a>(description: &str, tensors: impl Iterator<Item = &'a [u8]>) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(description.as_bytes());
    tensors.for_each(|bytes| hasher.update(bytes));
    hasher.finalize().to_le_bytes()
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array2};

    use super::*;

    /// It has a linear head, and one with a hidden layer.
    fn file() -> HeadFile {
        let layer = |inputs, units| Dense {
            weights: Array2::from_shape_fn((inputs, units), |(row, column)| row as f32 - 0.3 * column as f32),
            bias: Array1::linspace(0.0, 1.0, units),
        };
        let head = |layers| {
            let output = Output { name: "colour".into(), labels: vec!["red".into(), "blue".into()] };
            Head::new(layers, vec![output]).unwrap()
        };
        let heads = [("linear", head(vec![layer(4, 2)])), ("deep", head(vec![layer(4, 3), layer(3, 2)]))];
        HeadFile {
            task: "colours".into(),
            checkpoint: "abc".into(),
            layers: vec![0, 2],
            heads: heads.into_iter().map(|(name, head)| (name.into(), head)).collect(),
            metadata: [("threshold".into(), "0.5".into())].into(),
            provenance: Provenance { licence: "\"CC0\"".into(), ..Provenance::default() },
        }
    }

    #[test]
    fn a_file_gives_its_heads_back() {
        assert_eq!(HeadFile::decode(&file().encode()), Ok(file()));
    }

    #[test]
    fn any_changed_or_missing_byte_is_noticed() {
        let bytes = file().encode();
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 1;
            assert!(HeadFile::decode(&changed).is_err(), "changed at byte {index}");
            assert!(HeadFile::decode(&bytes[..index]).is_err(), "cut at byte {index}");
        }
    }
}
