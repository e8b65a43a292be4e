//! The limits on a request. Past one, it is refused before any work is done.

use lexent_core::capability::PathQuery;
use lexent_core::substitution::{MAX_TARGET_BYTES, Query};

use crate::{Error, Result};

/// The size of the longest text: some 300,000 words.
pub const MAX_TEXT_BYTES: usize = 2 << 20;

/// The size of the longest hypothesis. The model's window usually allows less.
pub const MAX_HYPOTHESIS_BYTES: usize = 16 << 10;

/// The most substitutes in a reply, and the most candidates in a request.
pub const MAX_SUBSTITUTES: usize = 1000;

/// Refuses a blank or oversized text.
pub fn check_text(text: &str) -> Result<()> {
    check_field("text", text, MAX_TEXT_BYTES)
}

pub(crate) fn check_pair(text: &str, hypothesis: &str) -> Result<()> {
    check_text(text)?;
    check_field("hypothesis", hypothesis, MAX_HYPOTHESIS_BYTES)
}

pub(crate) fn check_query(query: &Query) -> Result<()> {
    check_text(query.text)?;
    query.check_target()?;
    for (name, count) in [("`limit`", query.limit), ("the number of `candidates`", query.candidates.len())] {
        if count > MAX_SUBSTITUTES {
            return Err(Error::Request(format!("{name} is {count}, but the most is {MAX_SUBSTITUTES}; ask for fewer")));
        }
    }
    query.lemma.map(|lemma| check_field("lemma", lemma, MAX_TARGET_BYTES)).transpose()?;
    let mut candidates = query.candidates.iter().enumerate();
    candidates.try_for_each(|(index, lemma)| check_field(&format!("candidates[{index}]"), lemma, MAX_TARGET_BYTES))
}

pub(crate) fn check_path(query: &PathQuery) -> Result<()> {
    if query.relations.len() > MAX_SUBSTITUTES {
        return Err(Error::Request(format!("there are more than {MAX_SUBSTITUTES} `relations`; name each once")));
    }
    check_field("from", query.from, MAX_TARGET_BYTES).and(check_field("to", query.to, MAX_TARGET_BYTES))
}

fn check_field(name: &str, value: &str, limit: usize) -> Result<()> {
    if value.len() > limit {
        let bytes = value.len();
        return Err(Error::Request(format!(
            "`{name}` has {bytes} bytes, but the limit is {limit}; send a shorter one"
        )));
    }
    if value.trim().is_empty() {
        return Err(Error::Request(format!("`{name}` is empty; send at least one word")));
    }
    Ok(())
}
