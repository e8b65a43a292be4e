//! The word classes of Universal Dependencies.

use crate::capability::PartOfSpeech;

/// A universal part of speech, as `universaldependencies.org/u/pos` defines them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Upos {
    /// An adjective.
    Adj,
    /// A preposition or postposition.
    Adp,
    /// An adverb.
    Adv,
    /// An auxiliary or a copula.
    Aux,
    /// A coordinating conjunction.
    Cconj,
    /// A determiner.
    Det,
    /// An interjection.
    Intj,
    /// A common noun.
    Noun,
    /// A numeral.
    Num,
    /// A particle.
    Part,
    /// A pronoun.
    Pron,
    /// A name, or a part of one.
    Propn,
    /// Punctuation.
    Punct,
    /// A subordinating conjunction.
    Sconj,
    /// A symbol.
    Sym,
    /// A main verb.
    Verb,
    /// Anything else, and any word whose class the tagger cannot tell.
    X,
}

/// In the order of the variants.
const NAMES: [(Upos, &str); 17] = [
    (Upos::Adj, "ADJ"),
    (Upos::Adp, "ADP"),
    (Upos::Adv, "ADV"),
    (Upos::Aux, "AUX"),
    (Upos::Cconj, "CCONJ"),
    (Upos::Det, "DET"),
    (Upos::Intj, "INTJ"),
    (Upos::Noun, "NOUN"),
    (Upos::Num, "NUM"),
    (Upos::Part, "PART"),
    (Upos::Pron, "PRON"),
    (Upos::Propn, "PROPN"),
    (Upos::Punct, "PUNCT"),
    (Upos::Sconj, "SCONJ"),
    (Upos::Sym, "SYM"),
    (Upos::Verb, "VERB"),
    (Upos::X, "X"),
];

impl Upos {
    /// Its name in a treebank, such as `NOUN`.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The class with this name in a treebank.
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, own)| *own == name).map(|&(upos, _)| upos)
    }

    /// Whether it is a common noun, a main verb, an adjective or an adverb.
    pub fn is_content(self) -> bool {
        matches!(self, Self::Noun | Self::Verb | Self::Adj | Self::Adv)
    }
}

impl From<Option<PartOfSpeech>> for Upos {
    fn from(class: Option<PartOfSpeech>) -> Self {
        match class {
            Some(PartOfSpeech::Noun) => Self::Noun,
            Some(PartOfSpeech::Verb) => Self::Verb,
            Some(PartOfSpeech::Adjective) => Self::Adj,
            Some(PartOfSpeech::Adverb) => Self::Adv,
            Some(PartOfSpeech::Function) | None => Self::X,
        }
    }
}
