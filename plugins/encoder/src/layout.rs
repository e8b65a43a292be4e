//! Turns an input into sequences of tokens, and finds the rows that its places stand for.

use std::ops::Range;

use lexent_sdk::proto::{Input, Place, Variant, place, variant};
use lexent_sdk::{Error, Result};

use crate::masked::MaskedHead;
use crate::model::{Sequence, Token};
use crate::tokenizer::{Encoded, Tokenizer};

/// The most rows of variants in one sequence, since attention costs the square of the rows.
const MAX_BRANCH_ROWS: usize = 512;

/// No real text has more bytes to a token, so text that lies further from the slot cannot fit the window.
const MAX_BYTES_PER_TOKEN: usize = 32;

/// Some rows of one of a layout's sequences.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    pub sequence: usize,
    pub range: Range<usize>,
}

/// An input as the model sees it.
pub(crate) struct Layout {
    /// One sequence, or several if the variants have many tokens.
    pub sequences: Vec<Sequence>,
    /// Where the slot is in each variant.
    pub slots: Vec<Rows>,
    text: Alignment,
    second: Alignment,
}

/// The byte spans of a text's tokens, which lie in the first sequence from `first_row` on.
#[derive(Default)]
struct Alignment {
    first_row: usize,
    spans: Vec<Range<usize>>,
}

impl Alignment {
    fn rows(&self, span: Range<usize>) -> Rows {
        let start = self.spans.partition_point(|token| token.end <= span.start);
        let end = self.spans.partition_point(|token| token.start < span.end).max(start);
        Rows { sequence: 0, range: self.first_row + start..self.first_row + end }
    }
}

impl Layout {
    /// Lays out an input that has no variants. `window` is the most tokens of text.
    pub fn whole(tokenizer: &Tokenizer, window: usize, input: &Input) -> Result<Self> {
        let encode = |text| tokenizer.encode_up_to(text, window, reads_spans(input));
        let (text, second) = (encode(&input.text)?, input.second.as_deref().map(encode).transpose()?);
        let length = text.ids.len() + second.as_ref().map_or(0, |second| second.ids.len());
        if length > window {
            return Err(Error::Invalid(format!("an input has {length} tokens or more, but the window is {window}")));
        }
        let framed = tokenizer.frame(&text.ids, second.as_ref().map(|second| &second.ids[..]))?;
        Ok(Self {
            sequences: vec![Sequence { tokens: framed.tokens, taps: Vec::new() }],
            slots: Vec::new(),
            text: Alignment { first_row: framed.starts[0], spans: text.spans },
            second: Alignment { first_row: framed.starts[1], spans: second.unwrap_or_default().spans },
        })
    }

    /// Lays out the text around the slot as a trunk, followed by a branch for each variant.
    pub fn branched(tokenizer: &Tokenizer, head: &MaskedHead, window: usize, input: &Input) -> Result<Self> {
        let slot: Range<usize> = input.slot.unwrap_or_default().into();
        let word = input.text.get(slot.clone()).ok_or_else(|| Error::Invalid("the slot is outside the text".into()))?;
        let branch = |variant| branch_tokens(tokenizer, head, variant, word, window / 2);
        let branches = input.variants.iter().map(branch).collect::<Result<Vec<_>>>()?;
        let room = window - branches.iter().map(Vec::len).max().unwrap_or(0);
        let (before, after) = context(tokenizer, input, slot, room)?;

        // The mask holds the slot's place while the special tokens are added.
        let framed = tokenizer.frame(&[&before.ids[..], &[head.mask], &after.ids].concat(), None)?;
        let (mut trunk, slot_position) = (framed.tokens, framed.starts[0] + before.ids.len());
        trunk.remove(slot_position);
        for token in &mut trunk[slot_position..] {
            token.position += branches[0].len() - 1;
        }

        let add_branch = |tokens: &mut Vec<Token>, index: usize| {
            let (start, branch) = (tokens.len(), index + 1);
            let rows = (slot_position..).zip(&branches[index]);
            tokens.extend(rows.map(|(position, &id)| Token { id, position, branch, segment: 0 }));
            start..tokens.len()
        };
        // The trunk attends to the first variant, so every sequence has that one.
        let mut slots = vec![Rows { sequence: 0, range: add_branch(&mut trunk, 0) }];
        let (mut sequences, mut tokens) = (Vec::new(), trunk.clone());
        for (index, branch) in branches.iter().enumerate().skip(1) {
            if tokens.len() > trunk.len() && tokens.len() + branch.len() > trunk.len() + MAX_BRANCH_ROWS {
                sequences.push(Sequence { tokens: std::mem::replace(&mut tokens, trunk.clone()), taps: Vec::new() });
            }
            slots.push(Rows { sequence: sequences.len(), range: add_branch(&mut tokens, index) });
        }
        sequences.push(Sequence { tokens, taps: Vec::new() });

        let text = Alignment { first_row: framed.starts[0], spans: [before.spans, after.spans].concat() };
        Ok(Self { sequences, slots, text, second: Alignment::default() })
    }

    /// The rows of the tokens that a place overlaps.
    pub fn rows(&self, place: &Place) -> Result<Rows> {
        let rows = place.kind.and_then(|kind| match kind {
            place::Kind::Text(span) => Some(self.text.rows(span.into())),
            place::Kind::Second(span) => Some(self.second.rows(span.into())),
            place::Kind::Slot(variant) => self.slots.get(variant as usize).cloned(),
        });
        rows.ok_or_else(|| Error::Invalid("a place is neither a span nor one of the input's variants".into()))
    }
}

fn reads_spans(input: &Input) -> bool {
    let mut places = input.reads.iter().flat_map(|reads| &reads.states).flat_map(|read| &read.places);
    places.any(|place| !matches!(place.kind, Some(place::Kind::Slot(_))))
}

/// The tokens of a variant: at least one, and at most `limit`, which leaves room for its context.
fn branch_tokens(
    tokenizer: &Tokenizer,
    head: &MaskedHead,
    variant: &Variant,
    original: &str,
    limit: usize,
) -> Result<Vec<u32>> {
    let phrase = match &variant.kind {
        None => return Err(Error::Unsupported("a variant is of an unknown kind".into())),
        Some(variant::Kind::Mask(_)) => "",
        Some(variant::Kind::Replacement(phrase)) => phrase,
        Some(variant::Kind::Original(_)) => {
            // The letter case as written tells a name from a common word.
            let as_written = tokenizer.encode_up_to(&format!(" {original}"), 1, false)?.ids;
            if as_written.len() == 1 {
                return Ok(as_written);
            }
            original
        }
    };
    let phrase = &phrase[..phrase.floor_char_boundary(limit * MAX_BYTES_PER_TOKEN)];
    let words = head.vocabulary.split(tokenizer, phrase)?;
    let tokens = Vec::from_iter(words.iter().flat_map(|word| &word.tokens).copied().take(limit));
    Ok(if tokens.is_empty() { vec![head.mask] } else { tokens })
}

/// The tokens before and after the slot, at most `room` in all. A side that needs less than half leaves more to the other.
fn context(tokenizer: &Tokenizer, input: &Input, slot: Range<usize>, room: usize) -> Result<(Encoded, Encoded)> {
    let (text, reach) = (&input.text, room * MAX_BYTES_PER_TOKEN);
    let encode = |span: Range<usize>| -> Result<Encoded> {
        let mut encoded = tokenizer.encode_up_to(&text[span.clone()], usize::MAX, reads_spans(input))?;
        encoded.spans.iter_mut().for_each(|token| *token = span.start + token.start..span.start + token.end);
        Ok(encoded)
    };
    // A word's first token stands for the space before it too.
    let end = text[..slot.start].trim_end().len();
    let mut before = encode(text.floor_char_boundary(end.saturating_sub(reach))..end)?;
    let mut after = encode(slot.end..text.floor_char_boundary(slot.end + reach))?;

    let kept_before = before.ids.len().min((room / 2).max(room.saturating_sub(after.ids.len())));
    before.ids.drain(..before.ids.len() - kept_before);
    before.spans.drain(..before.spans.len().saturating_sub(kept_before));
    after.ids.truncate(room - kept_before);
    after.spans.truncate(room - kept_before);
    Ok((before, after))
}
