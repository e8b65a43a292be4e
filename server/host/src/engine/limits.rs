//! The limits on a request. Past one, it is refused before any work is done.

use lexent_core::capability::PathQuery;
use lexent_core::tasks::substitute::Query;
use lexent_core::tasks::{check, entail, entail_word, expand as expansion, paraphrase};
use lexent_core::text::MAX_TARGET_BYTES;

use crate::{Error, Result};

/// The size of the longest text: some 300,000 words.
pub const MAX_TEXT_BYTES: usize = 2 << 20;

/// The size of the longest hypothesis. The model's window usually allows less.
pub const MAX_HYPOTHESIS_BYTES: usize = 16 << 10;

/// The size of the longest answer to check: some 10,000 words.
pub const MAX_ANSWER_BYTES: usize = 64 << 10;

/// The size of the longest question that an answer replies to: some 2,500 words.
pub const MAX_QUESTION_BYTES: usize = 16 << 10;

/// The most sources to check an answer against.
pub const MAX_PASSAGES: usize = 1000;

/// The most substitutes in a reply, and the most candidates in a request.
pub const MAX_SUBSTITUTES: usize = 1000;

/// The size of the longest search query: some 600 words.
pub const MAX_QUERY_BYTES: usize = 4 << 10;

/// The most words that a request may exclude.
pub const MAX_EXCLUDED: usize = 10_000;

/// The size of the longest text to paraphrase, or to suggest substitutes for: some 2,500 words.
pub const MAX_PARAPHRASE_BYTES: usize = 16 << 10;

/// The most variants of a text, expansions of a term, and suggestions for a word.
pub const MAX_VARIANTS: usize = 50;

/// Refuses a blank or oversized text.
pub fn check_text(text: &str) -> Result<()> {
    check_field("text", text, MAX_TEXT_BYTES)
}

pub(crate) fn check_pair(query: &entail::Query) -> Result<()> {
    check_text(query.text).and(check_field("hypothesis", query.hypothesis, MAX_HYPOTHESIS_BYTES))
}

pub(crate) fn check_word(query: &entail_word::Query) -> Result<()> {
    check_query(&query.substitution(&[])).and(check_field("word", query.word, MAX_TARGET_BYTES))
}

pub(crate) fn check_answer(&check::Query { answer, question, sources, .. }: &check::Query) -> Result<()> {
    check_field("answer", answer, MAX_ANSWER_BYTES)?;
    let remedy = "send the user's question alone, without the rest of the prompt";
    check("the size of `question` in bytes", question.len(), MAX_QUESTION_BYTES, remedy)?;
    check_count("the number of `passages`", sources.len(), MAX_PASSAGES)?;
    check_count("the size of all `passages` in bytes", sources.iter().map(|source| source.len()).sum(), MAX_TEXT_BYTES)
}

pub(crate) fn check_query(query: &Query) -> Result<()> {
    check_text(query.text)?;
    query.check_target()?;
    check_count("`limit`", query.limit, MAX_SUBSTITUTES)?;
    check_count("the number of `candidates`", query.candidates.len(), MAX_SUBSTITUTES)?;
    check_share("min_score", query.min_score)?;
    query.lemma.map(|lemma| check_field("lemma", lemma, MAX_TARGET_BYTES)).transpose()?;
    let mut candidates = query.candidates.iter().enumerate();
    candidates.try_for_each(|(index, lemma)| check_field(&format!("candidates[{index}]"), lemma, MAX_TARGET_BYTES))?;
    check_excluded(query.exclude)
}

pub(crate) fn check_suggestion(query: &Query) -> Result<()> {
    check("the size of `text` in bytes", query.text.len(), MAX_PARAPHRASE_BYTES, "send a paragraph at a time")?;
    check_text(query.text)?;
    check_count("`limit`", query.limit, MAX_VARIANTS)?;
    check_share("min_score", query.min_score).and(check_excluded(query.exclude))
}

/// A blank entry is allowed, since a list that was read from a file often ends in one.
fn check_excluded(words: &[String]) -> Result<()> {
    check("the number of words in `exclude`", words.len(), MAX_EXCLUDED, "send fewer")?;
    let longest = words.iter().map(String::len).max().unwrap_or(0);
    check("the size of a word of `exclude` in bytes", longest, MAX_TARGET_BYTES, "give each word its own entry")
}

pub(crate) fn check_path(query: &PathQuery) -> Result<()> {
    check_count("the number of `relations`", query.relations.len(), MAX_SUBSTITUTES)?;
    check_field("from", query.from, MAX_TARGET_BYTES).and(check_field("to", query.to, MAX_TARGET_BYTES))
}

pub(crate) fn check_expansion(query: &expansion::Query) -> Result<()> {
    check_field("query", query.text, MAX_QUERY_BYTES)?;
    check_count("`limit`", query.limit, MAX_VARIANTS).and(check_share("min_weight", query.min_weight))
}

pub(crate) fn check_paraphrase(query: &paraphrase::Query) -> Result<()> {
    check_paraphrase_size(query.text, query.protected.len() + query.tracked.len())?;
    check_count("`count`", query.count, MAX_VARIANTS).and(check_share("swap_rate", query.swap_rate))
}

/// Refuses a text that is blank or too long to paraphrase, or that has too many spans.
pub fn check_paraphrase_size(text: &str, spans: usize) -> Result<()> {
    check_field("text", text, MAX_PARAPHRASE_BYTES).and(check_count("the number of `spans`", spans, MAX_SUBSTITUTES))
}

/// Refuses a size past its limit.
pub fn check(what: &str, received: usize, limit: usize, remedy: &'static str) -> Result<()> {
    if received > limit { Err(Error::Limit { what: what.to_owned(), received, limit, remedy }) } else { Ok(()) }
}

fn check_count(what: &str, count: usize, limit: usize) -> Result<()> {
    check(what, count, limit, "ask for fewer")
}

fn check_share(name: &str, value: f64) -> Result<()> {
    if !(0.0..=1.0).contains(&value) {
        return Err(Error::Request(format!("`{name}` is {value}; give a number from 0 to 1")));
    }
    Ok(())
}

fn check_field(name: &str, value: &str, limit: usize) -> Result<()> {
    check(&format!("the size of `{name}` in bytes"), value.len(), limit, "send a shorter one")?;
    if value.trim().is_empty() {
        return Err(Error::Request(format!("`{name}` is empty; send at least one word")));
    }
    Ok(())
}
