//! The layers with weights, served from a packed file.

use bytemuck::Pod;
use lexent_sdk::store::{Section, Store};
use lexent_sdk::{Error, Result};
use ndarray::{Array2, ArrayView2};
use sha2::{Digest, Sha256};

use super::Shape;
use crate::kernels::{Finish, Kernel, float, int16, rows};
use crate::pool;

/// A packed file, from which a model takes its layers.
pub(crate) struct Weights {
    pub store: Store,
    pub shape: Shape,
    kernel: Kernel,
}

impl Weights {
    pub fn new(store: Store, kernel: Kernel) -> Result<Self> {
        let shape = store.section::<u8>("shape")?;
        Ok(Self { store, shape: serde_json::from_slice(&shape).map_err(|_| shape.damaged())?, kernel })
    }

    /// Identifies the checkpoint in the way that `InfoResponse.checkpoint` prescribes.
    pub fn fingerprint(&self) -> Result<String> {
        let mut hasher = Sha256::new();
        for layer in 0..self.shape.layers {
            let norm = self.norm(&format!("{layer}.norm"))?;
            norm.scale.iter().chain(norm.bias.iter()).for_each(|value| hasher.update(value.to_le_bytes()));
        }
        Ok(hex::encode(hasher.finalize()))
    }

    pub fn values<T: Pod>(&self, name: &str, len: usize) -> Result<Section<T>> {
        let section = self.store.section(name)?;
        if section.len() == len { Ok(section) } else { Err(section.damaged()) }
    }

    pub fn linear(&self, name: &str, outputs: usize, inputs: usize) -> Result<Linear> {
        let matrix = match self.kernel {
            Kernel::Int16(isa) => Matrix::Int16 {
                isa,
                values: self.values(&format!("{name}.int16"), int16::packed_len(outputs, inputs))?,
                scales: self.values(&format!("{name}.scales"), outputs)?,
            },
            Kernel::Float => {
                let values = self.values(&format!("{name}.f32"), outputs * inputs)?;
                Matrix::Float(float::pack(ArrayView2::from_shape((outputs, inputs), &values).map_err(Error::fault)?))
            }
        };
        Ok(Linear { matrix, bias: self.values(&format!("{name}.bias"), outputs)? })
    }

    pub fn norm(&self, name: &str) -> Result<Norm> {
        Ok(Norm {
            scale: self.values(&format!("{name}.scale"), self.shape.hidden)?,
            bias: self.values(&format!("{name}.bias"), self.shape.hidden)?,
            epsilon: self.shape.epsilon,
        })
    }
}

pub(crate) struct Linear {
    matrix: Matrix,
    bias: Section<f32>,
}

enum Matrix {
    Int16 { isa: int16::Isa, values: Section<i16>, scales: Section<f32> },
    Float(float::Packed),
}

impl Linear {
    pub fn apply(&self, input: &Array2<f32>) -> Array2<f32> {
        self.activate(input, |_| {})
    }

    /// Applies the layer, and then an activation.
    pub fn activate(&self, input: &Array2<f32>, activation: Finish) -> Array2<f32> {
        match &self.matrix {
            Matrix::Int16 { isa, values, scales } => {
                int16::multiply(*isa, input.view(), int16::Packed { values, scales }, &self.bias, activation)
            }
            Matrix::Float(weights) => {
                let mut output = float::multiply(input.view(), weights, &self.bias);
                let rows = output.as_slice_mut().expect("a product is contiguous").chunks_mut(self.bias.len());
                pool::for_each(rows, activation);
                output
            }
        }
    }
}

pub(crate) struct Norm {
    scale: Section<f32>,
    bias: Section<f32>,
    epsilon: f32,
}

impl Norm {
    pub fn apply(&self, mut input: Array2<f32>, residual: Option<&Array2<f32>>) -> Array2<f32> {
        rows::layer_norm(&mut input, residual, &self.scale, &self.bias, self.epsilon);
        input
    }
}
