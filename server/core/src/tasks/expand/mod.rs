//! Query expansion: further words to search for, each with its boost in a BM25 query.
//!
//! A lexicon gives each term of the query the words of the sense that it has there. A corpus helps to pick that sense, and
//! gives the words that belong with the query as a whole.

mod evidence;
mod related;
mod term;

pub use self::evidence::MAX_MODEL_WORDS;
pub use self::related::RelatedWord;
pub use self::term::{Expansion, Term};
use crate::capability::Capability;
use crate::tag::corpus::{self, IndexedWord};
use crate::tag::{RuleTagger, TaggedWord, Tagger};
use crate::text::{Document, phrases};
use crate::{ByteSpan, Profile, Resources, Result};

/// The default of [`Query::min_weight`]. A lighter word hardly changes a ranking, and makes the search slower.
pub const MIN_WEIGHT: f64 = 0.04;

/// The default of [`Query::limit`].
pub const LIMIT: usize = 10;

/// A request to expand a query.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// What a user typed.
    pub text: &'a str,
    /// Whether to give more general words too.
    pub hypernyms: bool,
    /// Whether to give more specific words too.
    pub hyponyms: bool,
    /// The most expansions of each term.
    pub limit: usize,
    /// The lowest weight to return.
    pub min_weight: f64,
    /// Whether to do without the masked model.
    pub no_model: bool,
}

impl<'a> Query<'a> {
    /// A request with the defaults.
    pub fn new(text: &'a str) -> Self {
        Self { text, hypernyms: false, hyponyms: false, limit: LIMIT, min_weight: MIN_WEIGHT, no_model: false }
    }

    /// The resources that it reads.
    pub fn profile(&self) -> Profile {
        let uses: &[_] = if self.no_model {
            &[Capability::Analyzer, Capability::Corpus]
        } else {
            &[Capability::Analyzer, Capability::Corpus, Capability::MaskedModel]
        };
        Profile { name: "expand", needs: &[Capability::Lexicon], uses }
    }
}

/// The words to search for beside a query.
#[derive(Debug, Clone, Default)]
pub struct Expanded {
    /// Its words and phrases that have expansions, in order.
    pub terms: Vec<Term>,
    /// The corpus's words that belong with all of it, the heaviest first.
    pub related: Vec<RelatedWord>,
}

/// A query as it was read.
struct Context<'a> {
    resources: &'a Resources,
    query: &'a Query<'a>,
    document: &'a Document,
    tagged: Vec<TaggedWord<'a>>,
    /// Its words as a corpus has them.
    words: Vec<IndexedWord>,
}

/// Expands every content word and phrase that a lexicon knows, and the query as a whole.
pub fn expand(resources: &Resources, query: &Query) -> Result<Expanded> {
    let document = &Document::parse(resources, query.text)?;
    let (tagged, words) = (RuleTagger::Query.tag_all(resources, document)?, corpus::words(resources, document)?);
    let context = Context { resources, query, document, tagged, words };

    let mut terms = Vec::new();
    for span in term_spans(resources, document)? {
        terms.extend(term::expand(&context, span)?);
    }
    Ok(Expanded { related: related::find(&context, &terms)?, terms })
}

/// The phrases, and the content words outside them, in order.
fn term_spans(resources: &Resources, document: &Document) -> Result<Vec<ByteSpan>> {
    let phrases = phrases::find(resources, document, (0..document.text().len()).into())?;
    let mut spans: Vec<_> = phrases.iter().map(|phrase| phrase.span).collect();
    for (index, word) in document.words().iter().enumerate() {
        let is_in_phrase = phrases.iter().any(|phrase| phrase.span.covers(word.span));
        if !word.stop && !word.fixed && !is_in_phrase && document.stands_alone(index) {
            spans.push(word.span);
        }
    }
    spans.sort();
    Ok(spans)
}

impl Context<'_> {
    /// The lemmas of the words whose spans are `wanted`, as a corpus has them.
    fn lemmas(&self, wanted: impl Fn(ByteSpan) -> bool) -> Vec<String> {
        self.words.iter().filter(|word| wanted(word.span)).map(|word| word.lemma.clone()).collect()
    }

    /// A lexicon's word or phrase, as a corpus has it.
    fn lemmas_of(&self, entry: &str) -> Result<Vec<String>> {
        if entry.chars().all(char::is_alphabetic) {
            return Ok(vec![entry.to_lowercase()]);
        }
        let words = corpus::words(self.resources, &Document::plain(self.resources, entry)?)?;
        Ok(words.into_iter().map(|word| word.lemma).collect())
    }
}
