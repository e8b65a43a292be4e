//! The plain form of a word.

use unicode_normalization::UnicodeNormalization;

/// A word in lower case and in Unicode's composed form, with a plain apostrophe.
pub(crate) fn lowercase(word: &str) -> String {
    if word.is_ascii() { word.to_ascii_lowercase() } else { word.to_lowercase().replace('’', "'").nfc().collect() }
}
