//! The terms that corpus statistics are made of. Building and querying share these functions, so a
//! query always spells its terms as the data does.

use super::{RuleTagger, TaggedWord, Tagger};
use crate::base::spelling::lowercase;
use crate::text::Document;
use crate::{ByteSpan, Resources, Result};

/// The token before the first of a sentence.
pub const START: &str = "<s>";

/// The token after the last of a sentence.
pub const END: &str = "</s>";

/// The terms of a corpus's document for a vector space: the lemmas of its content words.
pub fn document_lemmas(resources: &Resources, text: &str) -> Result<Vec<String>> {
    Ok(lemmas(&RuleTagger::Prose.tag_all(resources, &Document::plain(resources, text)?)?))
}

/// A word that a search may match, in lower case.
#[derive(Debug, Clone)]
pub struct IndexedWord {
    /// Where it stands in the document's plain text.
    pub span: ByteSpan,
    /// Its dictionary form.
    pub lemma: String,
    /// As it is written.
    pub spelling: String,
}

/// The terms of a document or a query for a search: its words and numbers, other than stop words.
pub fn words(resources: &Resources, document: &Document) -> Result<Vec<IndexedWord>> {
    let content = RuleTagger::Prose.tag_all(resources, document)?.into_iter().filter(|(word, _)| !word.stop);
    let words = content.map(|(word, tag)| IndexedWord {
        span: word.span,
        lemma: lowercase(&tag.reading.lemma),
        spelling: lowercase(document.spelling(word)),
    });
    // Control characters separate the terms in the file that a plugin builds from.
    Ok(words.filter(|word| !word.spelling.contains(char::is_control)).collect())
}

/// The terms of a corpus's document for n-grams: each sentence's [`tokens`], between [`START`] and [`END`].
pub fn sentences(resources: &Resources, text: &str) -> Result<Vec<Vec<String>>> {
    let document = Document::plain(resources, text)?;
    let framed = |span| [vec![START.to_owned()], tokens(&document, span), vec![END.to_owned()]].concat();
    Ok(document.sentences().iter().map(|sentence| framed(sentence.span)).collect())
}

/// The lemmas, in lower case, of the words that are no stop words and have a letter.
pub(crate) fn lemmas<'a>(words: impl IntoIterator<Item = &'a TaggedWord<'a>>) -> Vec<String> {
    let content = words.into_iter().filter(|(word, tag)| !word.stop && tag.reading.lemma.contains(char::is_alphabetic));
    content.map(|(_, tag)| lowercase(&tag.reading.lemma)).collect()
}

/// The words and punctuation marks in a span of a document, in lower case.
pub fn tokens(document: &Document, span: ByteSpan) -> Vec<String> {
    let marks = |start: usize, end: usize| {
        document.text()[start..end].chars().filter(|c| !c.is_whitespace() && !c.is_control()).map(String::from)
    };
    let (mut tokens, mut end) = (Vec::new(), span.start);
    for word in document.words_in(span).iter().filter(|word| span.covers(word.span)) {
        tokens.extend(marks(end, word.span.start));
        tokens.push(lowercase(document.spelling(word)));
        end = word.span.end;
    }
    tokens.extend(marks(end, span.end));
    tokens
}
