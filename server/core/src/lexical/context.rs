//! The few sentences around a target. Nothing further away is read, so a long document costs what
//! a paragraph does.

use unicode_normalization::UnicodeNormalization;

use crate::capability::{Analyzer, Gap, Token, Tokenized};
use crate::tasks::substitute::Query;
use crate::text::selection;
use crate::{ByteSpan, Result};

/// How many bytes on each side of the target are analysed.
const REACH: usize = 600;

/// The most words that a model reads on each side of the target.
const WORDS_A_SIDE: usize = 40;

/// A sentence with fewer words says too little alone, and is read with its neighbours.
const SHORT_SENTENCE: usize = 8;

/// An excerpt of the caller's text. Its spans count from the start of the excerpt.
pub(crate) struct Context<'a> {
    pub text: &'a str,
    /// Where the excerpt begins in the caller's text.
    pub origin: usize,
    pub target: ByteSpan,
    pub tokenized: Tokenized,
    /// The sentence that holds the target.
    pub sentence: ByteSpan,
}

impl<'a> Context<'a> {
    pub fn around(analyzer: &dyn Analyzer, &Query { text, target: span, tokenized, .. }: &Query<'a>) -> Result<Self> {
        let span = selection::check(text, span)?;
        let origin = text.floor_char_boundary(span.start.saturating_sub(REACH));
        let text = &text[origin..text.ceil_char_boundary(span.end + REACH)];
        let tokenized = tokenized
            .map_or_else(|| analyzer.tokenize(text), |whole| Ok(whole.excerpt((origin..origin + text.len()).into())))?;
        let target = match span.relative_to(origin) {
            caret if caret.is_empty() => selection::word_at(caret.start, &tokenized.tokens)?,
            target => target,
        };
        let sentences = tokenized.sentences.iter().copied().filter(|sentence| sentence.overlaps(target));
        let sentence = sentences.fold(target, ByteSpan::joined);
        Ok(Self { text, origin, target, tokenized, sentence })
    }

    /// The target as it is written.
    pub fn word(&self) -> &'a str {
        self.target.of(self.text)
    }

    /// Whether the target has a capital that neither its place nor a headline's style explains.
    pub fn has_own_capital(&self) -> bool {
        let opens_sentence = self.previous().is_none();
        self.word().starts_with(char::is_uppercase) && !opens_sentence && !self.is_headline()
    }

    /// Whether the target has a capital and opens a sentence, where a name and a common word look alike.
    pub fn has_opening_capital(&self) -> bool {
        self.word().starts_with(char::is_uppercase) && self.previous().is_none() && !self.is_headline()
    }

    /// The word right before the target.
    pub fn previous(&self) -> Option<&Token> {
        self.tokenized.tokens_in((self.sentence.start..self.target.start).into()).last()
    }

    /// The text around the target, as a masked model should read it.
    pub fn gap(&self) -> Gap {
        let span = self.span_to_read();
        let before = match self.tokenized.tokens_in((span.start..self.target.start).into()).last() {
            // "an" would give the gap's first letter away, and count against every other candidate.
            Some(token) if token.stand_in.is_some() && token.span.end <= self.target.start => {
                let stand_in = token.stand_in.as_deref().unwrap_or_default();
                [&self.text[span.start..token.span.start], stand_in, &self.text[token.span.end..self.target.start]]
                    .concat()
            }
            _ => self.text[span.start..self.target.start].to_owned(),
        };
        // Models know little of text in capitals, and nothing of decomposed accents.
        let headline = self.is_headline();
        let plain = |text: &str| -> String {
            if headline { text.to_lowercase().nfc().collect() } else { text.nfc().collect() }
        };
        let mut after = plain(&without_markup(&self.text[self.target.end..span.end]));
        // At the end of an unfinished sentence, a model would propose only words that finish it.
        if after.trim().is_empty() && !before.trim().is_empty() {
            after = " ...".into();
        }
        Gap { before: plain(&without_markup(&before)), word: plain(self.word()), after }
    }

    fn is_headline(&self) -> bool {
        let sentence = self.sentence.of(self.text);
        let content = self.tokenized.tokens_in(self.sentence).iter().filter(|token| !token.stop);
        let in_title_case = content.clone().count() > 2
            && !sentence.ends_with('.')
            && content.into_iter().all(|token| !token.span.of(self.text).starts_with(char::is_lowercase));
        in_title_case || !sentence.contains(char::is_lowercase)
    }

    /// The sentences that a method reads.
    pub fn span_to_read(&self) -> ByteSpan {
        let mut span = self.sentence;
        if self.tokenized.tokens_in(span).len() < SHORT_SENTENCE {
            let sentences = &self.tokenized.sentences;
            let previous = sentences.iter().rfind(|other| other.end <= span.start).unwrap_or(&span);
            let next = sentences.iter().find(|other| other.start >= span.end).unwrap_or(&span);
            span = previous.joined(*next);
        }
        let before = self.tokenized.tokens_in((span.start..self.target.start).into());
        if before.len() > WORDS_A_SIDE {
            span.start = before[before.len() - WORDS_A_SIDE].span.start;
        }
        if let Some(beyond) = self.tokenized.tokens_in((self.target.end..span.end).into()).get(WORDS_A_SIDE) {
            span.end = beyond.span.start;
        }
        span.trimmed(self.text)
    }
}

/// Takes out Markdown's marks, and the addresses of its links.
fn without_markup(text: &str) -> String {
    let mut parts = text.split("](");
    let first = parts.next().unwrap_or_default();
    let prose = parts.map(|part| part.split_once(')').map_or("", |(_, rest)| rest));
    [first].into_iter().chain(prose).flat_map(str::chars).filter(|c| !"*_`~#[]".contains(*c)).collect()
}
