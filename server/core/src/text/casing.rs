//! Letter case: finding that of one word, and giving it to another.

/// The letter case of a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    /// "word". A word that is given this case stays as its lexicon spells it.
    Lower,
    /// "Word".
    Capitalized,
    /// "WORD".
    Upper,
}

impl Case {
    pub fn of(word: &str) -> Self {
        let capitals = word.chars().filter(|c| c.is_uppercase()).count();
        if capitals > 1 && !word.contains(char::is_lowercase) {
            Self::Upper
        } else if word.starts_with(char::is_uppercase) {
            Self::Capitalized
        } else {
            Self::Lower
        }
    }

    pub fn apply(self, word: &str) -> String {
        match self {
            Self::Lower => word.to_owned(),
            Self::Upper => word.to_uppercase(),
            Self::Capitalized => {
                let mut letters = word.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
            }
        }
    }
}
