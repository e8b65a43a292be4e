//! A tokenizer of the `tokenizers` crate that keeps nothing of what it reads.
//!
//! That crate's models keep thousands of words with no expiry, which would include callers' names and secrets. A
//! loaded tokenizer gives no access to its model's cache, so the cache is switched off while the model is read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tokenizers::models::TrainerWrapper;
use tokenizers::{
    DecoderWrapper, Model, ModelWrapper, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper, Result, Token,
    TokenizerImpl,
};

pub(crate) type UncachedTokenizer =
    TokenizerImpl<UncachedModel, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;

#[derive(Deserialize)]
#[serde(from = "ModelWrapper")]
pub(crate) struct UncachedModel(ModelWrapper);

impl From<ModelWrapper> for UncachedModel {
    fn from(mut model: ModelWrapper) -> Self {
        model.resize_cache(0);
        Self(model)
    }
}

impl Model for UncachedModel {
    type Trainer = TrainerWrapper;

    fn tokenize(&self, sequence: &str) -> Result<Vec<Token>> {
        self.0.tokenize(sequence)
    }

    fn token_to_id(&self, token: &str) -> Option<u32> {
        self.0.token_to_id(token)
    }

    fn id_to_token(&self, id: u32) -> Option<String> {
        self.0.id_to_token(id)
    }

    fn get_vocab(&self) -> HashMap<String, u32> {
        self.0.get_vocab()
    }

    fn get_vocab_size(&self) -> usize {
        self.0.get_vocab_size()
    }

    fn save(&self, folder: &Path, prefix: Option<&str>) -> Result<Vec<PathBuf>> {
        self.0.save(folder, prefix)
    }

    fn get_trainer(&self) -> TrainerWrapper {
        self.0.get_trainer()
    }
}
