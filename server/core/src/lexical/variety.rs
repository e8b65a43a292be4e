//! Spells substitutes in the text's own variety of its language: "colour" beside "neighbour".

use super::{Scored, Target};
use crate::text::casing::Case;
use crate::{Resources, Result};

/// How much text on each side of a target can show its variety.
const EVIDENCE_BYTES: usize = 600;

/// Respells some candidates in the target's variety, if that is known. One that becomes the target is dropped.
pub(crate) fn respell(resources: &Resources, target: &Target, candidates: &mut Vec<Scored>) -> Result<()> {
    if target.orthography.varieties.is_empty() || !target.query.candidates.is_empty() {
        return Ok(());
    }
    let lemmas = resources.look_up(&Vec::from_iter(candidates.iter().map(|candidate| &*candidate.lemma)))?;
    if lemmas.iter().all(|entries| entries.regional_spellings().is_empty()) {
        return Ok(());
    }
    let Some(variety) = of(resources, target)? else { return Ok(()) };
    for (candidate, _) in candidates.iter_mut().zip(lemmas).filter(|(_, own)| !own.regional_spellings().is_empty()) {
        for word in [&mut candidate.lemma, &mut candidate.spelling] {
            if let Some(respelt) = resources.entries(word)?.regional_spellings().get(variety) {
                *word = Case::of(word).apply(respelt);
            }
        }
    }
    candidates.retain(|candidate| !target.is_spelt(&candidate.spelling));
    Ok(())
}

/// The index of the variety that the language tag names, or else of the one that most words near the target have.
fn of(resources: &Resources, target: &Target) -> Result<Option<usize>> {
    let varieties = &target.orthography.varieties;
    let has_region = |regions: &Vec<String>| regions.iter().any(|own| Some(&**own) == resources.region.as_deref());
    if let Some(named) = varieties.iter().position(has_region) {
        return Ok(Some(named));
    }

    let document = target.document;
    let nearby = document.words_in(target.span.widened(document.text(), EVIDENCE_BYTES));
    // A name such as "Pearl Harbor" keeps its spelling everywhere.
    let words = nearby.iter().filter(|word| !word.stop && word.kind.is_prose()).map(|word| document.spelling(word));
    let words = Vec::from_iter(words.filter(|word| word.starts_with(char::is_lowercase) || *word == target.word()));
    let mut votes = vec![0; varieties.len()];
    for (word, entries) in words.iter().zip(resources.look_up(&words)?) {
        for (votes, spelling) in votes.iter_mut().zip(entries.regional_spellings()) {
            *votes += usize::from(*spelling == word.to_lowercase());
        }
    }
    let most = votes.iter().copied().max().unwrap_or(0);
    let mut leaders = (0..votes.len()).filter(|&variety| votes[variety] == most);
    Ok(leaders.next().filter(|_| leaders.next().is_none()))
}
