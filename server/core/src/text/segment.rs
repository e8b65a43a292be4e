//! Divides a layout's plain text into sentences and words, with the analyzer's help.

use super::layout::Layout;
use super::{Document, Sentence, Word, WordKind, literals};
use crate::capability::{Reversal, Token, TokenKind, Tokenized};
use crate::{ByteSpan, Resources, Result};

/// The most text in one call to the analyzer. It bounds the size of a reply, and the time until a cancellation is seen.
const BYTES_PER_CALL: usize = 32 << 10;

/// Makes a document of a layout. Only the part of its plain text that is `within` a span gets sentences and words.
pub(super) fn segment(
    resources: &Resources,
    Layout { text, blocks, code, labels }: Layout,
    within: ByteSpan,
) -> Result<Document> {
    let mut document = Document { text, blocks, ..Document::default() };
    let mut start = within.start;
    while start < within.end {
        let rest = &document.text()[start..within.end];
        let mut length = rest.floor_char_boundary(BYTES_PER_CALL);
        let tokenized = resources.analyzer().tokenize(&rest[..length])?;
        if length < rest.len() {
            length = resume_at(&tokenized, length);
        }
        document.add(tokenized, (start..start + length).into(), &code);
        start += length;
    }
    for span in labels {
        let indices = document.word_indices(span);
        document.words[indices].iter_mut().for_each(|word| word.is_label = true);
    }
    Ok(document)
}

/// Where the next call starts, after a call whose text was cut at `length`. The last sentence may be incomplete, and so
/// is analysed again. If that would repeat more than half of the text, the sentence is ended before its last word.
fn resume_at(tokenized: &Tokenized, length: usize) -> usize {
    let last_sentence = tokenized.sentences.last().map(|sentence| sentence.start);
    let last_word = tokenized.tokens.last().map(|token| token.span.start);
    [last_sentence, last_word].into_iter().flatten().find(|&start| start > length / 2).unwrap_or(length)
}

impl Document {
    /// Adds what the analyzer found in a part of the text. The analyzer's offsets count from the start of that part.
    fn add(&mut self, Tokenized { tokens, sentences, reversals }: Tokenized, part: ByteSpan, code: &[ByteSpan]) {
        let words = tokens.into_iter().map(|token| Word::from_token(token, part.start));
        let mut words = words.take_while(|word| part.covers(word.span)).peekable();
        for found in sentences.into_iter().filter_map(|sentence| sentence.shifted(part.start).intersection(part)) {
            let first_block = self.blocks.partition_point(|block| block.span.end <= found.start);
            let blocks = first_block..self.blocks.partition_point(|block| block.span.start < found.end);
            for block in blocks {
                let Some(span) = self.blocks[block].span.intersection(found) else { continue };
                let own = std::iter::from_fn(|| words.next_if(|word| word.span.start < span.end));
                self.add_sentence(span.trimmed(self.text()), block, own, code);
            }
        }

        let shifted = reversals.into_iter().map(|reversal| Reversal {
            scope: reversal.scope.shifted(part.start),
            trigger: reversal.trigger.shifted(part.start),
            ..reversal
        });
        self.reversals.extend(shifted.filter(|reversal| part.covers(reversal.scope)));
    }

    fn add_sentence(&mut self, span: ByteSpan, block: usize, words: impl Iterator<Item = Word>, code: &[ByteSpan]) {
        let text = self.text.as_str();
        let first_word = self.words.len();
        let literals = literals::find(span.of(text)).into_iter();
        let mut literals = literals.map(|(literal, kind)| (literal.shifted(span.start), kind)).peekable();
        let mut markup = literals::markup(span.of(text)).map(|markup| markup.shifted(span.start)).peekable();
        for mut word in words.filter(|word| span.covers(word.span) && !word.span.is_empty()) {
            while literals.next_if(|(literal, _)| literal.end <= word.span.start).is_some() {}
            if let Some(&(literal, kind)) = literals.peek().filter(|(literal, _)| literal.covers(word.span)) {
                if self.words.last().is_some_and(|last| last.span.overlaps(literal)) {
                    continue;
                }
                word = Word { span: literal, kind, ..Word::default() };
            } else if self.words.last().is_some_and(|last| last.span.overlaps(word.span)) {
                continue;
            } else if word.span.of(text).contains(char::is_numeric) {
                word.kind = WordKind::Number;
            } else if code
                .get(code.partition_point(|code| code.end <= word.span.start))
                .is_some_and(|code| code.overlaps(word.span))
            {
                word.kind = WordKind::Code;
            }
            while markup.next_if(|markup| markup.end <= word.span.start).is_some() {}
            word.is_label = markup.peek().is_some_and(|markup| markup.covers(word.span));
            self.words.push(word);
        }
        if !span.is_empty() {
            self.sentences.push(Sentence { span, block, words: first_word..self.words.len() });
        }
    }
}

impl Word {
    fn from_token(Token { span, kind, stop, stand_in, expects, fixed }: Token, origin: usize) -> Self {
        let kind = match kind {
            TokenKind::Word => WordKind::Plain,
            TokenKind::Contraction => WordKind::Contraction,
            TokenKind::Possessive => WordKind::Possessive,
            TokenKind::Elision => WordKind::Elision,
        };
        Self {
            span: span.shifted(origin),
            kind,
            stop,
            fixed,
            is_label: false,
            stand_in: stand_in.map(Into::into),
            expects,
        }
    }
}
