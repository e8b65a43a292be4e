//! What requests share, so that it is computed once: the entries of words, and the index of a long text.

use std::sync::Arc;

use quick_cache::sync::Cache;

use crate::retrieve::Index;
use crate::text::vocabulary::Entry;

const WORDS: usize = 30_000;

/// Callers mostly send the claims about one text one after another, so a few texts are enough.
const TEXTS: usize = 8;

/// It holds for one analyzer with one list of lexicons, and changes no answer.
pub struct Memo {
    pub(crate) entries: Cache<String, Arc<[Entry]>>,
    pub(crate) indexes: Cache<Vec<String>, Arc<Index>>,
}

impl Default for Memo {
    fn default() -> Self {
        Self { entries: Cache::new(WORDS), indexes: Cache::new(TEXTS) }
    }
}
