//! Fake resources for the tests of this crate: a few dozen English words, with no plugin, file or download.

mod analyzer;
mod lexicon;
mod model;

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::capability::Orthography;
use crate::resources::AnalysisCache;
use crate::text::Document;
use crate::{Budget, ByteSpan, Resources};

const SENSITIVE_WORDS: &str = r#"{
    "offensive": "blighter",
    "groups": [{ "neutral": "black, ebon", "demeaning": "sooty" }, { "neutral": "woman, lady" }],
    "other_senses": "black, sooty",
    "people": "he",
    "kinds_of_people": "person"
}"#;

/// A language with the fake analyzer, lexicon and pair model.
pub(crate) fn resources() -> Resources {
    let sensitive_words = Arc::new(serde_json::from_str(SENSITIVE_WORDS).unwrap());
    Resources {
        analyzer: Some(Arc::new(analyzer::FakeAnalyzer)),
        lexicons: vec![Arc::new(lexicon::FakeLexicon)],
        pair_model: Some(Arc::new(model::FakePairModel::default())),
        ..Resources::new(Arc::new(AnalysisCache::for_requests()), sensitive_words, Budget::default())
    }
}

pub(crate) fn document(text: &str) -> Document {
    Document::parse(&resources(), text).unwrap()
}

pub(crate) fn orthography() -> Orthography {
    let variants = [("our", "or"), ("ise", "ize")].map(|(a, b)| (a.to_owned(), b.to_owned())).into();
    Orthography { digit_separator: Some(','), variants, stem_letters: Some(5), ..Orthography::default() }
}

/// Takes the marks out of a text whose target stands between `⟦` and `⟧`, and gives the target's span.
pub(crate) fn marked(text: &str) -> (String, ByteSpan) {
    let (end, _) = text.rmatch_indices('⟧').next().unwrap();
    let start = text.find('⟦').unwrap();
    (text.replace(['⟦', '⟧'], ""), (start..end - '⟦'.len_utf8()).into())
}

/// Settings under which a property test runs the same cases every time.
pub(crate) fn proptest_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
