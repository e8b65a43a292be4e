//! The text around a target, as a method reads it.

use unicode_normalization::UnicodeNormalization;

use super::Target;
use super::target::SENTENCE_REACH_BYTES;
use crate::ByteSpan;
use crate::capability::Gap;

/// The most words that a model reads on each side of the target. More cost time, and change few answers.
const WORDS_PER_SIDE: usize = 40;

/// In a longer sentence, this many neighbours share a pass. Each of them sees at least as many words on each side.
const WORDS_PER_SHARED_PASS: usize = 20;

/// A sentence with fewer words says too little alone, and is read with its neighbours.
const SHORT_SENTENCE_WORDS: usize = 8;

/// What a model reads after a target that ends an unfinished text. Without it, the model would propose only words that
/// can end a sentence.
const CONTINUATION: &str = " ...";

impl Target<'_> {
    /// The text around the target, as a masked model should read it.
    pub(crate) fn gap(&self) -> Gap {
        let (text, context) = (self.document.text(), self.context());
        // "an" would give the gap's first letter away, and count against every other candidate. Targets that share a
        // pass need one text, so there every such word is hidden.
        let previous = self.document.words_in((context.start..self.span.start).into()).last();
        let with_stand_ins = |span: ByteSpan| {
            let mut part = span.of(text).to_owned();
            for word in self.document.words_in(span).iter().rev().filter(|word| span.covers(word.span)) {
                let is_hidden = self.query.shares_passes || previous.is_some_and(|own| own.span == word.span);
                if let Some(stand_in) = word.stand_in.as_deref().filter(|_| is_hidden) {
                    part.replace_range(word.span.start - span.start..word.span.end - span.start, stand_in);
                }
            }
            part
        };
        let before = with_stand_ins((context.start..self.span.start).into());
        let (word, rest) = self.with_moved_particle(context);
        let mut after: String = rest.into_iter().map(with_stand_ins).collect();
        if after.trim().is_empty() && !before.trim().is_empty() {
            after = CONTINUATION.into();
        }

        // Models know little of text in capitals, and nothing of decomposed accents.
        let is_headline = self.document.is_headline(self.sentence);
        let plain = |text: &str| if is_headline { text.to_lowercase().nfc().collect() } else { text.nfc().collect() };
        Gap { before: plain(&before), word: plain(&word), after: plain(&after), ..Gap::default() }
    }

    /// The span that a method reads: the target's sentence, with its neighbours if it is short.
    pub(crate) fn context(&self) -> ByteSpan {
        let document = self.document;
        let mut span = self.sentence;
        if document.words_in(span).len() < SHORT_SENTENCE_WORDS {
            let own = document.sentence_indices(span);
            let neighbours = own.start.checked_sub(1).into_iter().chain([own.end]);
            let spans = neighbours.filter_map(|index| document.sentences().get(index)).map(|sentence| sentence.span);
            let reach = self.span.widened(document.text(), SENTENCE_REACH_BYTES);
            span = spans.fold(span, ByteSpan::joined).intersection(reach).unwrap_or(span);
        }

        let (all, own) = (document.word_indices(span), document.word_indices(self.span));
        let (first, end) = if !self.query.shares_passes {
            (own.start.saturating_sub(WORDS_PER_SIDE), own.end + WORDS_PER_SIDE)
        } else if all.len() > 3 * WORDS_PER_SHARED_PASS {
            let group = own.start / WORDS_PER_SHARED_PASS * WORDS_PER_SHARED_PASS;
            (group.saturating_sub(WORDS_PER_SHARED_PASS), group + 2 * WORDS_PER_SHARED_PASS)
        } else {
            (all.start, all.end)
        };
        if first > all.start {
            span.start = document.words()[first].span.start;
        }
        if end < all.end {
            span.end = document.words()[end].span.start;
        }
        span.trimmed(document.text()).joined(self.span)
    }
}
