//! Finds the words outside a noun phrase's determiners that agree with its noun.

use lexent_sdk::proto::PartOfSpeech::{Adjective, Noun, Verb};
use lexent_sdk::proto::Reading;

use super::NounPhrase;
use crate::edits::Sentence;
use crate::edits::agreement::{CELL_FEATURES, PLURAL};
use crate::edits::sentence::PARTICIPLE;
use crate::features;

/// A word's reading as an adjective or a participle in a cell.
pub(super) fn modifier<'a>(sentence: &'a Sentence, index: usize, cell: &str) -> Option<&'a Reading> {
    // "la missione Futura" has a name.
    let is_name =
        index > sentence.target && sentence.is_capitalized(index) && !sentence.is_capitalized(sentence.target);
    let is_invariable = sentence.is_in(index, &sentence.grammar.agreement.bridges)
        || sentence.is_adverb(index)
        || sentence.is_function(index)
        || is_name;
    sentence.words[index].classes.0.iter().filter(|_| !is_invariable).find(|reading| {
        let agrees = reading.part_of_speech() == Adjective || features::has(&reading.form, PARTICIPLE);
        agrees && features::only(&reading.form, &CELL_FEATURES) == cell
    })
}

/// Looks for the words that agree with one noun phrase.
pub(super) struct Search<'a> {
    pub sentence: &'a Sentence<'a>,
    pub phrase: &'a NounPhrase,
}

impl Search<'_> {
    fn agrees(&self, index: usize) -> bool {
        modifier(self.sentence, index, &self.phrase.cell).is_some()
    }

    /// The agreeing words after one, with nothing but adverbs, coordinators and the commas of a list between them.
    pub fn run_after(&self, start: usize) -> Vec<usize> {
        let sentence = self.sentence;
        let mut run = Vec::new();
        for index in start + 1..sentence.words.len() {
            let is_listed = sentence.gap_after(index - 1).trim() == "," && run.last() == Some(&(index - 1));
            let is_bridge = sentence.is_adverb(index) || sentence.is_in(index, &sentence.grammar.agreement.bridges);
            // In "la casa e vecchie foto", the adjective belongs to the next noun. And "porta" may be the verb.
            let opens_phrase = index > start + 1
                && sentence.after(index).is_some_and(|next| {
                    sentence.is(next, Noun)
                        && !sentence.is(next, Adjective)
                        && !sentence.is(next, Verb)
                        && !sentence.is_determiner(next)
                });
            let is_second_noun = run.is_empty() && sentence.is_in(index - 1, &sentence.syntax.coordinators);
            let is_verb = sentence.verbs(index).any(|verb| features::has(&verb.form, "Mood=Ind|Person=3"))
                && sentence.after(index).is_some_and(|next| sentence.determiner(next).is_some());
            if sentence.words[index].follows_pause && !is_listed {
                break;
            } else if self.agrees(index) && !opens_phrase && !is_second_noun && !is_verb {
                run.push(index);
            } else if !is_bridge {
                break;
            }
        }
        run
    }

    /// The predicate of the noun: in a relative clause right after it, and in its own clause if it is the subject.
    pub fn predicate_after(&self, end: usize) -> Vec<usize> {
        let sentence = self.sentence;
        let mut found = Vec::new();
        let mut last = end;
        if end + 1 < sentence.words.len() && sentence.is_in(end + 1, &sentence.syntax.relatives) {
            found = self.predicate_from(end + 1);
            let Some(&word) = found.last() else { return found };
            last = word;
        }
        if self.is_subject() {
            found.extend(self.predicate_from(self.after_attributes(last)));
        }
        found
    }

    fn is_subject(&self) -> bool {
        let sentence = self.sentence;
        let previous = sentence.before(self.phrase.start);
        let is_second_noun =
            previous.filter(|&word| sentence.is_in(word, &sentence.syntax.coordinators)).is_some_and(|word| {
                !sentence.leftwards(word).any(|other| sentence.is_finite(other) || sentence.is_copula(other))
                    && word > 0
            });
        let follows_verb = previous
            .is_some_and(|word| !sentence.is_function(word) && !sentence.is_adverb(word) && sentence.is(word, Verb));
        // "che" is a determiner in "in che anno".
        let is_asked_for =
            previous.and_then(|word| sentence.before(word)).is_some_and(|word| sentence.is_preposition(word))
                && previous.is_some_and(|word| sentence.is_in(word, &sentence.syntax.complementizers));
        self.phrase.preposition.is_none() && !is_asked_for && !is_second_noun && !follows_verb
    }

    /// The last word of the prepositional phrases that follow a word: "la casa [dei miei nonni] è".
    fn after_attributes(&self, end: usize) -> usize {
        let sentence = self.sentence;
        if !sentence.after(end).is_some_and(|next| sentence.is_preposition(next)) {
            return end;
        }
        let is_attribute = |&index: &usize| {
            let is_head = sentence.is_determiner(index - 1) || sentence.is_preposition(index - 1);
            let is_verb = sentence.is_copula(index) || sentence.is_function(index) || sentence.is_finite(index);
            is_head || sentence.is_preposition(index) || sentence.is_determiner(index) || !is_verb
        };
        sentence.rightwards(end).take_while(is_attribute).last().unwrap_or(end)
    }

    /// The agreeing words of a group of verbs that follows a word and has a copula: "è stata venduta", "può sembrare
    /// strana", "ha sido vendida".
    fn predicate_from(&self, start: usize) -> Vec<usize> {
        let sentence = self.sentence;
        let (verbs, agreement) = (&sentence.grammar.verbs, &sentence.grammar.agreement);
        let may_precede_copula = |&index: &usize| {
            let is_modal = sentence.verbs(index).any(|verb| verbs.modals.contains(&verb.lemma));
            let is_listed = sentence.is_in(index, &agreement.unagreeing) || sentence.is_in(index, &verbs.clitics);
            (is_modal || is_listed) && !sentence.is_copula(index)
        };
        let words = sentence.rightwards(start).filter(|&index| !sentence.is_adverb(index));
        let copulas =
            Vec::from_iter(words.skip_while(may_precede_copula).take_while(|&index| sentence.is_copula(index)));
        let Some(&last) = copulas.last() else { return Vec::new() };
        copulas.into_iter().skip(1).filter(|&index| self.agrees(index)).chain(self.run_after(last)).collect()
    }

    /// The predicate of a subject that follows it: "è stata venduta [la casa]".
    pub fn predicate_before(&self) -> Vec<usize> {
        let sentence = self.sentence;
        let mut words = sentence.leftwards(self.phrase.start).filter(|&index| !sentence.is_adverb(index));
        let found = Vec::from_iter(words.clone().take_while(|&index| self.agrees(index)));
        let copula = words.nth(found.len()).filter(|&index| sentence.is_copula(index));
        let has_other_subject = |copula| {
            sentence
                .leftwards(copula)
                .any(|index| sentence.is(index, Noun) || sentence.is_in(index, &sentence.syntax.subjects))
        };
        if copula.is_some_and(|copula| !has_other_subject(copula)) { found } else { Vec::new() }
    }

    /// The adjectives and participles after the phrase that no other noun or auxiliary accounts for.
    pub fn distant_modifiers(&self, end: usize) -> Vec<usize> {
        let (sentence, cell) = (self.sentence, &self.phrase.cell);
        let is_free = |&index: &usize| {
            let Some(previous) = sentence.leftwards(index).find(|&word| {
                !sentence.is_adverb(word) && !self.agrees(word) && !sentence.is_in(word, &sentence.syntax.coordinators)
            }) else {
                return true;
            };
            let is_own_noun =
                sentence.is(previous, Noun) && !sentence.is_copula(previous) && previous != sentence.target;
            let opens_phrase = sentence.is_determiner(previous) || sentence.is_preposition(previous);
            let is_unagreeing = cell.is_empty() && sentence.is_in(previous, &sentence.grammar.agreement.unagreeing);
            // A later verb has another subject than a noun after a preposition.
            let has_other_subject = self.phrase.preposition.is_some()
                && !(end..index).any(|word| sentence.is_in(word, &sentence.syntax.relatives));
            !(is_own_noun || opens_phrase || is_unagreeing || has_other_subject)
        };
        let is_ambiguous = |&index: &usize| {
            sentence.verbs(index).any(|verb| features::has(&verb.form, "Mood=Ind|Person=3"))
                && !sentence.before(index).is_some_and(|word| sentence.is_copula(word))
        };
        (end + 1..sentence.words.len())
            .filter(|&index| self.agrees(index) && !is_ambiguous(&index))
            .filter(is_free)
            .collect()
    }

    /// The pronoun of "una delle case".
    pub fn partitive_pronoun(&self) -> Option<usize> {
        let sentence = self.sentence;
        let preposition =
            self.phrase.preposition.filter(|&index| sentence.is_in(index, &sentence.grammar.reference.prepositions))?;
        let is_partitive = features::has(&self.phrase.cell, PLURAL) && !sentence.grammar.agreement.has_declensions();
        let gender = features::only(&self.phrase.cell, &["Gender"]);
        sentence.before(preposition).filter(|&index| {
            is_partitive && self.pronoun_cells(index).iter().any(|cell| features::only(cell, &["Gender"]) == gender)
        })
    }

    /// The pronoun that opens a relative clause after the phrase, perhaps after a preposition.
    pub fn relative_pronoun(&self, end: usize) -> Option<usize> {
        let sentence = self.sentence;
        let index = (end + 1..sentence.words.len()).take(2).find(|&index| !sentence.is_preposition(index))?;
        let is_relative = sentence.is_in(index, &sentence.syntax.relatives) && sentence.words[end + 1].follows_pause
            || sentence.after(index).is_some_and(|next| sentence.is_in(next, &sentence.syntax.relatives));
        (is_relative && self.has_gender_and_number(index)).then_some(index)
    }

    /// Whether a word is a pronoun that may stand for the target, and not an article that is spelt like one.
    pub fn is_anaphor(&self, index: usize) -> bool {
        let sentence = self.sentence;
        let is_article =
            sentence.determiner(index).is_some() && !sentence.after(index).is_some_and(|next| sentence.is_finite(next));
        self.has_gender_and_number(index) && !is_article
    }

    fn has_gender_and_number(&self, index: usize) -> bool {
        let own = features::without(&self.phrase.cell, &["Case"]);
        self.pronoun_cells(index).iter().any(|cell| features::without(cell, &["Case"]) == own)
    }

    fn pronoun_cells(&self, index: usize) -> Vec<&str> {
        let word = self.sentence.lower(index);
        self.sentence.grammar.agreement.pronoun(word).map(|row| row.cells(word)).unwrap_or_default()
    }
}
