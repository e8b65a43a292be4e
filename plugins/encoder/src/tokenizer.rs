//! From text to tokens. Whatever a user writes stays text: it is never cut, padded, or read as one
//! of the model's special tokens.

use std::collections::BTreeSet;

use lexent_sdk::{Error, Result};
use tokenizers::{Encoding, Token};

use crate::model::{self, Sequence, Shape, Weights};

pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    special: BTreeSet<u32>,
    unknown: Option<u32>,
}

impl Tokenizer {
    pub fn open(weights: &Weights) -> Result<Self> {
        let json = weights.store.section::<u8>("tokenizer")?;
        Self::parse(&json, &weights.shape).map_err(|_| json.damaged())
    }

    pub fn parse(json: &[u8], shape: &Shape) -> Result<Self, String> {
        let malformed = |error| format!("{error}; restore the file from the checkpoint");
        let mut inner = tokenizers::Tokenizer::from_bytes(json).map_err(malformed)?;
        inner.with_padding(None).with_truncation(None).map_err(malformed)?;
        inner.set_encode_special_tokens(true);

        let added = inner.get_added_tokens_decoder();
        let size = added.keys().map(|&id| id as usize + 1).fold(inner.get_vocab_size(false), usize::max);
        if size > shape.vocabulary {
            return Err(format!("has {size} tokens, but the model has {}; use the model's own", shape.vocabulary));
        }
        let special = added.iter().filter(|(_, token)| token.special).map(|(&id, _)| id).collect();
        let unknown = ["<unk>", "[UNK]"].iter().find_map(|name| inner.token_to_id(name));
        Ok(Self { inner, special, unknown })
    }

    pub fn mask(&self) -> Result<u32> {
        let mask = ["<mask>", "[MASK]"].iter().find_map(|name| self.inner.token_to_id(name));
        mask.ok_or_else(|| Error::Invalid("the tokenizer has no mask token; use a masked language model".into()))
    }

    /// The tokens of a text, with no special ones around them.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let encoding = self.inner.encode_fast(text, false).map_err(|_| Error::fault("the tokenizer failed"))?;
        let mut tokens = Vec::with_capacity(encoding.len());
        for &token in encoding.get_ids() {
            // A Unigram vocabulary has "[SEP]" among its ordinary pieces, so that is spelt out.
            match self.special.contains(&token) && Some(token) != self.unknown {
                true => tokens.extend(self.spell_out(token)),
                false => tokens.push(token),
            }
        }
        Ok(tokens)
    }

    fn spell_out(&self, token: u32) -> Vec<u32> {
        let name = self.inner.id_to_token(token).unwrap_or_default();
        name.chars().filter_map(|c| self.inner.token_to_id(c.encode_utf8(&mut [0; 4])).or(self.unknown)).collect()
    }

    /// Puts the model's special tokens around one text or a pair.
    pub fn frame(&self, first: &[u32], second: Option<&[u32]>) -> Result<Sequence> {
        let encoding = |tokens: &[u32], segment| {
            Encoding::from_tokens(tokens.iter().map(|&id| Token::new(id, String::new(), (0, 0))).collect(), segment)
        };
        let framed = self.inner.post_process(encoding(first, 0), second.map(|second| encoding(second, 1)), true);
        let framed = framed.map_err(Error::fault)?;
        let rows = framed.get_ids().iter().zip(framed.get_type_ids()).enumerate();
        let tokens = rows.map(|(position, (&id, &segment))| model::Token { id, segment, position, branch: 0 });
        Ok(Sequence { tokens: tokens.collect(), read: 0..1 })
    }

    /// Every ordinary token, with the text that it stands for.
    pub fn pieces(&self) -> impl Iterator<Item = (u32, String)> {
        let ordinary = (0..self.inner.get_vocab_size(false) as u32).filter(|token| !self.special.contains(token));
        ordinary.filter_map(|token| Some((token, self.inner.decode(&[token], false).ok()?)))
    }
}
