//! The ending of a possessive, which is shorter after most plurals: "the children's", "the kids'".

use std::ops::Range;

use serde::Deserialize;

use crate::edits::Draft;
use crate::tokenizer::APOSTROPHES;

/// The grammar's table `possessive`.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Possessive {
    /// The usual ending: "'s".
    ending: String,
    /// The last letters of a plural that takes an apostrophe alone: "s".
    bare_after: String,
}

impl Possessive {
    /// The apostrophe after a word, if it is a possessive ending and closes no quotation.
    pub(in crate::edits) fn bare_apostrophe(&self, text: &str, word: Range<usize>) -> Option<Range<usize>> {
        let (before, after) = (&text[..word.start], &text[word.end..]);
        let rest = after.strip_prefix(APOSTROPHES).filter(|rest| !rest.starts_with(char::is_alphanumeric))?;
        let opens_quotation = |(offset, _): (usize, _)| !before[..offset].ends_with(char::is_alphanumeric);
        let is_ending = !self.ending.is_empty()
            && text[word.clone()].to_lowercase().ends_with(&self.bare_after)
            && !before.match_indices(['\'', '‘']).any(opens_quotation);
        is_ending.then_some(word.end..text.len() - rest.len())
    }
}

/// Gives the replacement the ending that it needs, if one follows the target.
pub(super) fn fit(draft: &mut Draft, is_plural: bool) {
    let sentence = draft.sentence;
    let rules = &sentence.grammar.possessive;
    let is_bare = is_plural && draft.text.to_lowercase().ends_with(&rules.bare_after);
    let ending = if is_bare { "'" } else { &rules.ending };
    if let Some(next) = sentence.after(sentence.target).filter(|_| sentence.gap_after(sentence.target).is_empty())
        && [&*rules.ending, "'"].contains(&sentence.lower(next))
    {
        draft.set(next, Some(ending));
    }
}
