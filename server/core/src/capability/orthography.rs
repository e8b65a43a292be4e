//! How a language is spelt, as far as that decides whether two spellings are the same word.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The spelling conventions of a language. The analyzer supplies them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Orthography {
    /// The combining marks that writers may leave out, such as the accent of "café".
    pub optional_marks: String,
    /// The character between groups of three digits, such as the comma in "1,000".
    pub digit_separator: Option<char>,
    /// Pairs of letter sequences that make two spellings of one word, such as "our" and "or".
    pub variants: Vec<(String, String)>,
    /// How many first letters two words must share to count as one family, as "acquire" and "acquisition" do.
    /// None if the start of a word does not show its family.
    pub stem_letters: Option<usize>,
    /// Whether common nouns have a capital, so that a capital does not show a name.
    pub capitalized_nouns: bool,
    /// For each of the language's ways of spelling, the regions that use it, in capitals.
    pub varieties: Vec<Vec<String>>,
}

impl Default for Orthography {
    /// For an analyzer that does not say: only the accents of the Latin, Greek and Cyrillic alphabets are optional.
    fn default() -> Self {
        Self {
            optional_marks: ('\u{300}'..='\u{36f}').collect(),
            digit_separator: None,
            variants: Vec::new(),
            stem_letters: None,
            capitalized_nouns: false,
            varieties: Vec::new(),
        }
    }
}

impl Orthography {
    /// The key under which a word is matched: the word in lower case, without punctuation or optional marks.
    /// Punctuation between digits stays, since 3.5 is not 35.
    pub(crate) fn key(&self, word: &str) -> String {
        if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return word.to_ascii_lowercase();
        }
        let characters: Vec<char> = word.nfd().collect();
        let mut key = String::new();
        for (index, &character) in characters.iter().enumerate() {
            let is_kept = if is_combining_mark(character) {
                !self.optional_marks.contains(character)
            } else if character.is_alphanumeric() {
                true
            } else {
                let follows_digit = index > 0 && characters[index - 1].is_numeric();
                let digits_after = characters[index + 1..].iter().take(4).take_while(|c| c.is_numeric()).count();
                let groups_digits = Some(character) == self.digit_separator && digits_after == 3;
                follows_digit && digits_after > 0 && !groups_digits
            };
            if is_kept {
                key.extend(character.to_lowercase());
            }
        }
        key
    }

    /// The start of a key that the other words of its family share. A short word and a number have none.
    pub(crate) fn stem<'a>(&self, key: &'a str) -> Option<&'a str> {
        let (start, last) = key.char_indices().nth(self.stem_letters?.checked_sub(1)?)?;
        (!key.contains(char::is_numeric)).then(|| &key[..start + last.len_utf8()])
    }

    /// Whether one of the [`variants`](Self::variants) turns one word into the other, as with "colour" and "color".
    /// That shows them to be one word only if they also share a sense: "four" is not "for".
    pub(crate) fn are_variants(&self, a: &str, b: &str) -> bool {
        let rewrites = |word: &str, other: &str, old: &str, new: &str| {
            word.len() + new.len() == other.len() + old.len()
                && word.match_indices(old).any(|(start, _)| {
                    let rest = other.strip_prefix(&word[..start]).and_then(|rest| rest.strip_prefix(new));
                    rest == Some(&word[start + old.len()..])
                })
        };
        self.variants.iter().any(|(old, new)| rewrites(a, b, old, new) || rewrites(b, a, old, new))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::orthography;

    #[test]
    fn a_key_ignores_only_what_does_not_change_the_word() {
        let cases = [
            ("Café", "cafe\u{301}", true),
            ("café", "cafe", true),
            ("e-mail", "email", true),
            ("1,000", "1000", true),
            ("3.5", "35", false),
            ("1,5", "15", false),
            ("काम", "कम", false),
        ];
        for (a, b, same) in cases {
            assert_eq!(orthography().key(a) == orthography().key(b), same, "{a} and {b}");
        }
    }

    #[test]
    fn only_listed_differences_make_variants() {
        for (a, b, expected) in [("colour", "color", true), ("organize", "organise", true), ("drip", "drop", false)] {
            assert_eq!(orthography().are_variants(a, b), expected, "{a} and {b}");
        }
    }
}
