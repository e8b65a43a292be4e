//! The terms that corpus statistics are made of. Building and querying share these functions, so a
//! query always spells its terms as the data does.

use unicode_normalization::UnicodeNormalization;

use crate::capability::{Reading, Token, Tokenized};
use crate::{ByteSpan, Resources, Result};

/// The token before the first of a sentence.
pub const START: &str = "<s>";

/// The token after the last of a sentence.
pub const END: &str = "</s>";

/// The lemmas of the words that are no stop words and have a letter, in lower case.
pub fn lemmas<'a>(words: impl Iterator<Item = (&'a Token, &'a Reading)>) -> Vec<String> {
    let content = words.filter(|(token, reading)| !token.stop && reading.lemma.contains(char::is_alphabetic));
    content.map(|(_, reading)| term(&reading.lemma)).collect()
}

/// The words and punctuation marks in a span of a text, in lower case.
pub fn tokens(text: &str, tokenized: &Tokenized, span: ByteSpan) -> Vec<String> {
    let marks =
        |gap: &str| gap.chars().filter(|c| !c.is_whitespace() && !c.is_control()).map(String::from).collect::<Vec<_>>();
    let (mut tokens, mut end) = (Vec::new(), span.start);
    for token in tokenized.tokens_in(span).iter().filter(|token| span.covers(token.span)) {
        tokens.extend(marks(&text[end..token.span.start]));
        tokens.push(term(token.span.of(text)));
        end = token.span.end;
    }
    tokens.extend(marks(&text[end..span.end]));
    tokens
}

/// The [`tokens`] of each sentence of a text, between [`START`] and [`END`].
pub fn sentences(resources: &Resources, text: &str) -> Result<Vec<Vec<String>>> {
    let tokenized = resources.analyzer().tokenize(text)?;
    let framed = |&span: &ByteSpan| {
        [START.to_owned()].into_iter().chain(tokens(text, &tokenized, span)).chain([END.to_owned()]).collect()
    };
    Ok(tokenized.sentences.iter().map(framed).collect())
}

/// A word in lower case and composed form, with a plain apostrophe.
pub(crate) fn term(word: &str) -> String {
    if word.is_ascii() { word.to_ascii_lowercase() } else { word.to_lowercase().replace('’', "'").nfc().collect() }
}
