//! Embeds tokens, which gives the input of the first layer.

use half::f16;
use half::slice::HalfFloatSliceExt;
use lexent_sdk::Result;
use lexent_sdk::store::Section;
use ndarray::{Array1, aview_mut1, aview1};

use super::{Norm, Sequence, Shape, Token, Weights};
use crate::kernels::buffer::Buffer;

pub(crate) struct Embeddings {
    hidden: usize,
    words: Words,
    /// The mean of the token embeddings, which only a masked model stores.
    mean: Option<Vec<f32>>,
    positions: Option<Section<f32>>,
    segments: Option<Section<f32>>,
    norm: Norm,
}

enum Words {
    Half(Section<f16>),
    Full(Section<f32>),
}

impl Embeddings {
    pub fn open(weights: &Weights) -> Result<Self> {
        let (store, Shape { hidden, vocabulary, window, .. }) = (&weights.store, &weights.shape);
        let words = match store.has("words.f16") {
            true => Words::Half(weights.values("words.f16", vocabulary * hidden)?),
            false => Words::Full(weights.values("words.f32", vocabulary * hidden)?),
        };
        Ok(Self {
            hidden: *hidden,
            words,
            mean: store.has("words.mean").then(|| weights.vector("words.mean", *hidden)).transpose()?,
            positions: store.has("positions").then(|| weights.values("positions", window * hidden)).transpose()?,
            segments: store.has("segments").then(|| store.section("segments")).transpose()?,
            norm: weights.norm("embeddings.norm")?,
        })
    }

    /// The embedding of a token, without the part that all tokens share.
    pub fn centred(&self, token: u32) -> Result<Array1<f32>> {
        let mut embedding = self.word(token)?;
        if let Some(mean) = &self.mean {
            embedding -= &aview1(mean);
        }
        Ok(embedding)
    }

    fn word(&self, token: u32) -> Result<Array1<f32>> {
        let row = token as usize * self.hidden..(token as usize + 1) * self.hidden;
        match &self.words {
            Words::Half(words) => Ok(words.read(row)?.to_f32_vec().into()),
            Words::Full(words) => Ok(words.read(row)?.into()),
        }
    }

    pub(super) fn embed(&self, sequences: &[&Sequence]) -> Result<Buffer<f32>> {
        let tokens = sequences.iter().flat_map(|sequence| &sequence.tokens);
        let mut states = Buffer::temporary(tokens.clone().count() * self.hidden);
        for (mut state, &Token { id, segment, position, .. }) in
            states.chunks_mut(self.hidden).map(aview_mut1).zip(tokens)
        {
            state.assign(&self.word(id)?);
            for (table, row) in [(&self.segments, segment as usize), (&self.positions, position)] {
                // A model with one segment embedding gives it to both texts of a pair.
                if let Some(mut rows) = table.as_ref().map(|table| table.chunks_exact(self.hidden)) {
                    state += &aview1(rows.nth(row.min(rows.len() - 1)).expect("the row is in range"));
                }
            }
        }
        Ok(self.norm.apply(states, None))
    }
}
