//! The words that agree with a noun: in its phrase, in its predicate, and further off.

use lexent_sdk::Result;
use lexent_sdk::proto::PartOfSpeech::{Adjective, Noun, Verb};
use lexent_sdk::proto::Reading;

use super::NounPhrase;
use crate::edits::agreement::{CELL_FEATURES, PLURAL};
use crate::edits::sentence::PARTICIPLE;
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

/// A word's reading as an adjective or a participle in a cell.
fn modifier<'a>(sentence: &'a Sentence, index: usize, cell: &str) -> Option<&'a Reading> {
    let is_invariable = sentence.is_in(index, &sentence.grammar.agreement.bridges)
        || sentence.is_adverb(index)
        || sentence.is_function(index);
    sentence.words[index].classes.0.iter().filter(|_| !is_invariable).find(|reading| {
        let agrees = reading.part_of_speech() == Adjective || features::has(&reading.form, PARTICIPLE);
        agrees && features::only(&reading.form, &CELL_FEATURES) == cell
    })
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

struct Search<'a> {
    sentence: &'a Sentence<'a>,
    phrase: &'a NounPhrase,
}

impl Search<'_> {
    fn agrees(&self, index: usize) -> bool {
        modifier(self.sentence, index, &self.phrase.cell).is_some()
    }

    /// The agreeing words after one, with nothing but adverbs, coordinators and the commas of a list between them.
    fn run_after(&self, start: usize) -> Vec<usize> {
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
    fn predicate_after(&self, end: usize) -> Vec<usize> {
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
        self.phrase.preposition.is_none() && !is_second_noun && !follows_verb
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
        let mut found = Vec::new();
        let mut last_copula = None;
        for index in sentence.rightwards(start) {
            let is_unagreeing = sentence.is_in(index, &sentence.grammar.agreement.unagreeing);
            if sentence.is_copula(index)
                && !(last_copula.is_some() && self.agrees(index) && !sentence.is_participle(index))
            {
                found.extend(Some(index).filter(|_| last_copula.is_some() && self.agrees(index)));
                last_copula = Some(index);
            } else if !(sentence.is_adverb(index)
                || last_copula.is_none()
                    && (is_unagreeing
                        || sentence.is_in(index, &sentence.grammar.verbs.clitics)
                        || sentence.is_in(index, &sentence.grammar.verbs.modals)
                        || sentence.verbs(index).any(|verb| sentence.grammar.verbs.modals.contains(&verb.lemma))))
            {
                break;
            }
        }
        let Some(copula) = last_copula else { return found };
        // In "la casa è stata un affare", the participle may agree with either noun.
        found.extend(self.run_after(copula));
        found
    }

    /// The predicate of a subject that follows it: "è stata venduta [la casa]".
    fn predicate_before(&self) -> Vec<usize> {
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
    fn distant_modifiers(&self, end: usize) -> Vec<usize> {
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
    fn partitive_pronoun(&self) -> Option<usize> {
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
    fn relative_pronoun(&self, end: usize) -> Option<usize> {
        let sentence = self.sentence;
        let index = (end + 1..sentence.words.len()).take(2).find(|&index| !sentence.is_preposition(index))?;
        let is_relative = sentence.is_in(index, &sentence.syntax.relatives) && sentence.words[end + 1].follows_pause
            || sentence.after(index).is_some_and(|next| sentence.is_in(next, &sentence.syntax.relatives));
        (is_relative && self.has_gender_and_number(index)).then_some(index)
    }

    /// Whether a word is a pronoun that may stand for the target, and not an article that is spelt like one.
    fn is_anaphor(&self, index: usize) -> bool {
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
