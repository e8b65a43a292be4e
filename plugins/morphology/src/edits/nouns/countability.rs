//! Mass and count nouns, which take different determiners: "a tip" and "some advice", "much luggage" and "many bags".

use std::collections::BTreeMap;

use lexent_sdk::Result;
use lexent_sdk::proto::PartOfSpeech::Noun;
use serde::Deserialize;

use super::NounPhrase;
use crate::classes::Classes;
use crate::edits::agreement::PLURAL;
use crate::edits::{Draft, Sentence, Verdict};
use crate::grammar::{Pattern, Words};
use crate::{Morphology, features};

/// The trait by which a table marks a noun that can be a mass noun.
const MASS: &str = "Number=Coll";

/// How much rarer than its singular the plural of a count noun is at most, in powers of ten.
const MAX_PLURAL_RARITY: f32 = 1.2;

/// The grammar's table `countability`.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Countability {
    /// Nouns that are never counted.
    mass: Words,
    /// Nouns that are always plural.
    plural: Words,
    /// A pattern of the further lemmas that are, if the tables also list them as a plural: "eats".
    plural_pattern: Option<Pattern>,
    /// Determiners that need a count noun, each with the one for a mass noun, or with nothing if there is none.
    count_determiners: BTreeMap<String, String>,
    /// Determiners that need a mass noun, each with the one for a plural.
    mass_determiners: BTreeMap<String, String>,
}

/// Changes the determiner or the number where the replacement is not counted as the target is. Gives whether the noun
/// is then plural.
pub(super) fn fit(draft: &mut Draft, phrase: &NounPhrase) -> Result<bool> {
    let (sentence, lemma) = (draft.sentence, draft.replacement.lemma);
    let (rules, is_plural) = (&sentence.grammar.countability, features::has(&sentence.reading.form, PLURAL));
    let words = Vec::from_iter(lemma.split(' '));
    let head = sentence.morphology.head(&words, Noun).map_or(lemma, |head| words[head]);
    let (is_mass, is_always_plural) = (rules.mass.contains(head), is_always_plural(sentence.morphology, head)?);
    let own = &*sentence.reading.lemma;
    if is_plural || rules.plural.contains(own) {
        draft.rule_out_if(is_mass && !rules.mass.contains(own));
        if !is_plural && !is_always_plural {
            draft.inflect(lemma, PLURAL)?;
        } else if is_always_plural {
            draft.respell(lemma);
        }
        return Ok(true);
    }
    // The determiner of "a tip jar" is not that of "tip".
    let next = sentence.after(sentence.target);
    if rules.mass.is_empty() || next.is_some_and(|next| is_next_noun(sentence, next)) || sentence.is_in_compound() {
        draft.rule_out_if(is_always_plural);
        return Ok(false);
    }

    let determiner = phrase.determiner.map(|index| (index, sentence.lower(index)));
    if let Some((index, other)) = determiner.and_then(|(index, word)| Some((index, rules.count_determiners.get(word)?)))
    {
        draft.rule_out_if(is_always_plural);
        if is_mass && !rules.mass.contains(own) {
            // "such a tip" and "what a tip" take no other determiner.
            let follows_determiner =
                sentence.before(index).is_some_and(|word| sentence.is_determiner(word) || sentence.is_adverb(word));
            if other.is_empty() || follows_determiner {
                draft.judge(Verdict::Unfit)
            } else {
                draft.set(index, Some(other))
            }
        }
        return Ok(false);
    }
    let quantifier = determiner.and_then(|(index, word)| Some((index, rules.mass_determiners.get(word)?)));
    // A determiner may also be shared, as in "the cat and dog".
    let is_bare = determiner.is_none()
        && sentence.before(phrase.start).is_none_or(|word| {
            !sentence.is_in(word, &sentence.syntax.coordinators) && !sentence.lower(word).starts_with('\'')
        })
        && !sentence.words[phrase.start].follows_pause;
    let is_mass_use = quantifier.is_some() || is_bare && can_be_mass(sentence.morphology, own)?;
    let prefers_plural = quantifier.is_some() && !is_mass && is_often_plural(sentence.morphology, head)?;
    if !is_always_plural && !prefers_plural && (!is_mass_use || can_be_mass(sentence.morphology, head)?) {
        return Ok(false);
    }
    // A plural can stand for a mass, unless a verb agrees with it.
    let may_be_subject = sentence.before(phrase.start).is_none()
        || sentence.rightwards(sentence.target).any(|word| sentence.is_finite(word))
        || sentence.leftwards(phrase.start).take(2).any(|word| sentence.is_copula(word));
    draft.rule_out_if(may_be_subject || !is_mass_use || quantifier.is_none() && !rules.mass.contains(own));
    if draft.verdict < Verdict::Unfit {
        if !is_always_plural {
            draft.inflect(lemma, PLURAL)?;
        }
        quantifier.into_iter().for_each(|(index, word)| draft.set(index, Some(word)));
    }
    Ok(draft.verdict < Verdict::Unfit)
}

/// Whether a noun's plural is nearly as common as its singular. Tables have a rare mass sense for many such nouns.
fn is_often_plural(morphology: &Morphology, lemma: &str) -> Result<bool> {
    let Some(plural) = morphology.spellings(lemma, Noun, PLURAL)?.into_iter().find(|plural| plural != lemma) else {
        return Ok(false);
    };
    let [singular, plural] = [lemma, &plural].map(|word| morphology.frequencies.zipf(word));
    let plural = plural?;
    Ok(plural > 0.0 && singular? - plural <= MAX_PLURAL_RARITY)
}

fn is_always_plural(morphology: &Morphology, lemma: &str) -> Result<bool> {
    let rules = &morphology.grammar.countability;
    let looks_plural = rules.plural_pattern.as_ref().is_some_and(|pattern| pattern.0.is_match(lemma));
    let is_listed = looks_plural && Classes(morphology.dictionary.readings(lemma)?).is_plural();
    Ok(rules.plural.contains(lemma) || is_listed && !rules.mass.contains(lemma))
}

/// Whether a word after the target is the head of a compound, and not the target's verb.
fn is_next_noun(sentence: &Sentence, next: usize) -> bool {
    sentence.is(next, Noun)
        && !sentence.is_determiner(next)
        && !sentence.is_in(next, &sentence.syntax.times)
        && !sentence.verbs(next).any(|verb| !verb.form.is_empty() && !sentence.words[next].classes.is_plural())
}

/// Whether the grammar or the tables have a noun as a mass noun. One that no table lists may be one.
fn can_be_mass(morphology: &Morphology, lemma: &str) -> Result<bool> {
    let mut nouns = morphology.dictionary.readings(lemma)?;
    nouns.retain(|reading| reading.part_of_speech() == Noun && reading.lemma == lemma);
    let is_listed = nouns.iter().any(|noun| features::has(&noun.traits, MASS));
    Ok(is_listed || nouns.is_empty() || morphology.grammar.countability.mass.contains(lemma))
}
