//! Lookup that tolerates letter case and diacritics.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The word in lower case and composed form, with a plain apostrophe.
pub fn lowercase(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.to_lowercase().replace('’', "'").nfc().collect()
}

/// The key under which all spellings of a word are filed: [`lowercase`], without diacritics.
///
/// ```
/// assert_eq!(lexent_sdk::spelling::key("Cafe\u{301}"), "cafe");
/// ```
pub fn key(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    lowercase(word).nfd().filter(|&c| !is_combining_mark(c)).collect()
}

/// Narrows the items filed under one [`key`] to those that have the word's own diacritics. If none has, all stay.
/// So *papà* does not find *papa*, but *café* finds *cafe* in a lexicon that lacks the accent.
pub fn keep_closest<T>(items: &mut Vec<T>, word: &str, spelling: impl Fn(&T) -> &str) {
    let word = lowercase(word);
    let exact = |item: &T| lowercase(spelling(item)) == word;
    if items.iter().any(exact) {
        items.retain(exact);
    }
}
