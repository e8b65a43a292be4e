//! The words that agree with a noun: in its phrase, in its predicate, and further off.

use lexent_sdk::Result;

use super::NounPhrase;
use super::search::{Search, modifier};
use crate::edits::agreement::{CELL_FEATURES, PLURAL};
use crate::edits::{Draft, Sentence, Verdict};
use crate::features;

/// The indices of the words that agree with the target.
#[derive(Default)]
pub(super) struct Dependents {
    /// The words of its phrase before it.
    before: Vec<usize>,
    /// The adjectives and participles after it, and those of its predicate.
    modifiers: Vec<usize>,
    /// The pronouns that surely stand for it: "una" in "una delle case", and a relative pronoun.
    pronouns: Vec<usize>,
    /// Words that may agree with it or with another noun. An edit that would have to change one is not made.
    uncertain: Vec<usize>,
}

impl Dependents {
    pub fn find(sentence: &Sentence, phrase: &NounPhrase) -> Self {
        let agreement = &sentence.grammar.agreement;
        if !agreement.has_genders() {
            return Self::default();
        }
        let search = Search { sentence, phrase };
        let mut found = Self { before: Vec::from_iter(phrase.start..sentence.target), ..Self::default() };
        // Adjectives that are declined before a noun have no ending elsewhere.
        let mut end = sentence.target;
        if !agreement.has_declensions() {
            found.modifiers = search.run_after(sentence.target);
            end = found.modifiers.last().copied().unwrap_or(end);
            found.modifiers.extend(search.predicate_after(end));
            found.modifiers.extend(search.predicate_before());
            found.uncertain = search.distant_modifiers(end);
        }
        found.pronouns.extend(search.partitive_pronoun().into_iter().chain(search.relative_pronoun(end)));
        found.uncertain.extend((end + 1..sentence.words.len()).filter(|&index| search.is_anaphor(index)));
        found.uncertain.retain(|index| !found.modifiers.contains(index) && !found.pronouns.contains(index));
        found
    }

    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.modifiers.is_empty()
    }

    /// Puts the words into a new cell. Those before the noun are respelt for its onset in any case.
    pub fn agree(&self, draft: &mut Draft, phrase: &NounPhrase, new: &str) -> Result<()> {
        let (sentence, old) = (draft.sentence, &*phrase.cell);
        let agreement = &sentence.grammar.agreement;
        let declension = agreement.declension(phrase.determiner.and_then(|index| sentence.determiner(index)));
        for &index in self.before.iter().rev().filter(|&&index| new != old || index + 1 == sentence.target) {
            let word = sentence.lower(index);
            if let Some(row) = sentence.determiner(index).or_else(|| agreement.prenominal_with(word)) {
                draft.set(index, row.spell(new, &draft.word_after(index)));
            } else if let Some(endings) = declension {
                let stem = word.strip_suffix(endings.spell(old, "").unwrap_or_default()).filter(|_| {
                    !sentence.is_adverb(index)
                        && !sentence.is_in(index, &agreement.bridges)
                        && !sentence.is_determiner(index)
                });
                let declined = stem.map(|stem| [stem, endings.spell(new, "").unwrap_or_default()].concat());
                draft.set(index, declined.as_deref().or(Some(word)));
            } else if new != old {
                draft.set(index, reinflect(sentence, index, old, new)?.as_deref());
            }
        }
        if new == old {
            return Ok(());
        }
        for &index in &self.modifiers {
            draft.set(index, reinflect(sentence, index, old, new)?.as_deref());
        }
        for &index in &self.pronouns {
            draft.set(index, regender(sentence, index, old, new));
        }
        for &index in &self.uncertain {
            let is_pronoun = agreement.pronoun(sentence.lower(index)).is_some();
            let spelling = if is_pronoun {
                regender(sentence, index, old, new).map(str::to_owned)
            } else {
                reinflect(sentence, index, old, new)?
            };
            if spelling.as_deref() != Some(sentence.lower(index)) {
                draft.judge(Verdict::Impossible);
            }
        }
        Ok(())
    }
}

/// A word in another cell. A word that does not agree stays as it is.
fn reinflect(sentence: &Sentence, index: usize, old: &str, new: &str) -> Result<Option<String>> {
    let Some(reading) = modifier(sentence, index, old) else {
        // A possessive may follow its noun: "un amigo mío".
        let row = sentence.determiner(index);
        return Ok(row.map_or(Some(sentence.lower(index)), |row| row.spell(new, "")).map(str::to_owned));
    };
    let form = features::join([&*features::without(&reading.form, &CELL_FEATURES), new]);
    Ok(sentence.morphology.spellings(&reading.lemma, reading.part_of_speech(), &form)?.into_iter().next())
}

/// A pronoun in the gender of a new cell, with its own number and case. There is none if that depends on which they are.
fn regender<'a>(sentence: &Sentence<'a>, index: usize, old: &str, new: &str) -> Option<&'a str> {
    let (agreement, word) = (&sentence.grammar.agreement, sentence.lower(index));
    let row = agreement.pronoun(word)?;
    let [old, new] = [old, new].map(|cell| features::only(cell, &["Gender"]));
    let mut cells = row.cells(word);
    cells.retain(|cell| features::only(cell, &["Gender"]) == old);
    // The German plural has no gender, and so looks like the masculine.
    cells.retain(|cell| !features::has(cell, PLURAL) || !agreement.has_declensions());
    let next = sentence.after(index).map_or("", |next| sentence.lower(next));
    let mut spellings = cells.iter().map(|cell| row.spell(&agreement.with_gender(cell, &new), next));
    let first = spellings.next()??;
    spellings.all(|other| other == Some(first)).then_some(first)
}
