//! Puts a replacement into a sentence, and adjusts the words that agree with it: "an" before a consonant,
//! or the article and adjectives of a noun whose gender changes.

mod determiners;
mod phrase;

use std::ops::Range;

use lexent_sdk::proto::{AgreeRequest, Edit, PartOfSpeech, Reading};
use lexent_sdk::{Error, Result, spelling};

use self::determiners::Determiner;
use self::phrase::{AGREEMENT_FEATURES, Surroundings, Word};
use crate::tokenizer::APOSTROPHES;
use crate::{Morphology, features};

/// The form of a determiner that a model reads while the next word is masked. "an" would reveal that word's onset.
pub(crate) fn stand_in(morphology: &Morphology, word: &str, next: &str) -> Result<Option<String>> {
    let agreement = &morphology.grammar.agreement;
    let Some(determiner) = Determiner::of(agreement, word) else { return Ok(None) };
    if agreement.stand_in.is_some() || !word.ends_with('\'') {
        return Ok(agreement.stand_in.clone());
    }
    let (cells, gender) = (determiner.cells(word), gender(morphology, next)?.unwrap_or_default());
    let cell = cells.iter().find(|cell| **cell == gender).unwrap_or(&cells[0]);
    Ok(determiner.spell(cell, "").map(|whole| format!("{whole} ")))
}

/// One edit for each replacement. It is empty if the sentence cannot be made to agree.
pub(crate) fn edits(morphology: &Morphology, request: &AgreeRequest) -> Result<Vec<Edit>> {
    let (text, target) = (&request.text, Range::from(request.target.unwrap_or_default()));
    let word = text.get(target.clone()).ok_or_else(|| Error::Invalid("the target is not a span of the text".into()))?;
    let around = Surroundings::of(morphology, text, target.clone())?;
    let reading = request.reading.clone().unwrap_or_default();
    let is_gendered = reading.part_of_speech() == PartOfSpeech::Noun && !morphology.grammar.agreement.cells.is_empty();

    // The determiner overrides the tables: "la cantante" is a woman, though the tables list the noun as masculine.
    let number = features::only(&reading.form, &["Number"]);
    let listed = features::join([&*number, &gender(morphology, word)?.unwrap_or_default()]);
    let determiner_cells =
        around.determiner().and_then(|word| Some(word.determiner?.cells(&word.lower))).unwrap_or_default();
    let own = if is_gendered { listed.clone() } else { features::only(&reading.form, &AGREEMENT_FEATURES) };
    let cell = if determiner_cells.is_empty() || determiner_cells.contains(&&*own) {
        own
    } else {
        determiner_cells[0].to_owned()
    };

    let editor = Editor {
        morphology,
        text,
        target,
        around: &around,
        is_common_gender: is_gendered && cell != listed,
        cell,
        number,
    };
    let edit = |replacement: &String| {
        let changes = if is_gendered {
            editor.changes_for_noun(replacement)?
        } else {
            Some(editor.changes_for_onset(replacement))
        };
        Ok(changes.map(|changes| editor.merge(changes)).unwrap_or_default())
    };
    request.replacements.iter().map(edit).collect()
}

/// A noun's gender feature, if it is known. As in the names of cells, the masculine is the empty string.
fn gender(morphology: &Morphology, noun: &str) -> Result<Option<String>> {
    let head = spelling::lowercase(noun.split_whitespace().next().unwrap_or_default());
    let readings = morphology.readings(&head)?;
    let mut nouns = readings.iter().filter(|reading| reading.part_of_speech() == PartOfSpeech::Noun);
    let guess = |reading: &Reading| {
        let mut rules = morphology.grammar.agreement.genders.iter();
        rules.find(|(pattern, _)| pattern.0.is_match(&reading.lemma)).map(|(_, gender)| gender.clone())
    };
    let listed = nouns.clone().map(|reading| reading.traits.clone()).find(|traits| !traits.is_empty());
    Ok(listed.or_else(|| nouns.find_map(guess)).map(|gender| gender.replace("Gender=Masc", "")))
}

/// Words with their new spellings, in the order of the text.
type Changes = Vec<(Range<usize>, String)>;

/// Makes the edits for one target.
struct Editor<'a> {
    morphology: &'a Morphology,
    text: &'a str,
    target: Range<usize>,
    around: &'a Surroundings<'a>,
    /// The gender and number that the target has here.
    cell: String,
    number: String,
    /// Whether that gender differs from the one in the tables, as it does for a noun that can name either sex.
    is_common_gender: bool,
}

impl Editor<'_> {
    /// The replacement, and the determiner in the spelling that its onset needs.
    fn changes_for_onset(&self, replacement: &str) -> Changes {
        let determiner = self.around.determiner().and_then(|word| {
            Some((
                word.span.clone(),
                self.match_case(word, word.determiner?.spell(&self.cell, replacement)?, replacement),
            ))
        });
        determiner.into_iter().chain([(self.target.clone(), replacement.to_owned())]).collect()
    }

    /// The new noun, and its phrase in that noun's gender. Gives `None` if the sentence cannot be made to agree.
    fn changes_for_noun(&self, noun: &str) -> Result<Option<Changes>> {
        let (before, after) = self.around.phrase(&self.cell);
        let distant = self.around.distant(&self.cell, (before, after));
        let Some(gender) = gender(self.morphology, noun)? else {
            return Ok((before + after + distant.len() == 0).then(|| self.changes_for_onset(noun)));
        };
        let cell = features::join([&*gender, &self.number]);
        let either_gender = self.morphology.grammar.agreement.either_gender.as_ref();
        let takes_either = self.is_common_gender && either_gender.is_some_and(|pattern| pattern.0.is_match(noun));
        if cell == self.cell || takes_either {
            return Ok(Some(self.changes_for_onset(noun)));
        }
        // A distant word may agree with another noun, so the replacement is refused if that word would have to change.
        for word in distant {
            if self.reinflect(word, &cell, "")?.as_ref() != Some(&word.lower) {
                return Ok(None);
            }
        }
        // A change of gender would change the person's sex.
        if self.is_common_gender {
            return Ok(None);
        }

        let mut changes = vec![(self.target.clone(), noun.to_owned())];
        for word in &self.around.before[..before] {
            let Some(new) = self.reinflect(word, &cell, &changes[0].1)? else { return Ok(None) };
            changes.insert(0, (word.span.clone(), self.match_case(word, &new, noun)));
        }
        for word in &self.around.after[..after] {
            // After its noun, a word such as "bello" is a plain adjective.
            let new = if word.modifier(&self.cell).is_some() {
                self.reinflect_modifier(word, &cell)?
            } else {
                Some(word.lower.clone())
            };
            let Some(new) = new else { return Ok(None) };
            changes.push((word.span.clone(), self.match_case(word, &new, noun)));
        }
        Ok(Some(changes))
    }

    fn reinflect(&self, word: &Word, cell: &str, next: &str) -> Result<Option<String>> {
        match word.determiner {
            Some(determiner) => Ok(determiner.spell(cell, next).map(str::to_owned)),
            None => self.reinflect_modifier(word, cell),
        }
    }

    fn reinflect_modifier(&self, word: &Word, cell: &str) -> Result<Option<String>> {
        let is_bridge = self.morphology.grammar.agreement.bridges.contains(&word.lower);
        let Some(reading) = word.modifier(&self.cell).filter(|_| !is_bridge) else {
            return Ok(Some(word.lower.clone()));
        };
        let form = features::join([&*features::without(&reading.form, &AGREEMENT_FEATURES), cell]);
        Ok(self.morphology.spellings(&reading.lemma, reading.part_of_speech(), &form)?.into_iter().next())
    }

    /// Gives a word's new spelling the case of its old one. After "A", the replacement decides between "An" and "AN".
    fn match_case(&self, word: &Word, new: &str, replacement: &str) -> String {
        let old = &self.text[word.span.clone()];
        let new = if self.text.contains('’') { new.replace('\'', "’") } else { new.to_owned() };
        if spelling::lowercase(&new) == word.lower {
            old.to_owned()
        } else if !old.starts_with(char::is_uppercase) {
            new
        } else if !old.contains(char::is_lowercase) && !replacement.contains(char::is_lowercase) {
            new.to_uppercase()
        } else {
            let mut letters = new.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        }
    }

    /// Merges changes into one edit, from the first word that changes to the last. An elided word joins the next one.
    fn merge(&self, mut changes: Changes) -> Edit {
        changes.retain(|(span, new)| *span == self.target || self.text[span.clone()] != *new);
        let start = changes[0].0.start;
        let (mut replacement, mut end, mut space) = (String::new(), start, None);
        for (span, new) in changes {
            let between = &self.text[end..span.start];
            replacement.extend([
                space.unwrap_or_default(),
                if space.is_some() { between.trim_start() } else { between },
                &new,
            ]);
            let (was_elided, is_elided) = (self.text[span.clone()].ends_with(APOSTROPHES), new.ends_with(APOSTROPHES));
            space = (was_elided != is_elided && span != self.target).then_some(if is_elided { "" } else { " " });
            end = span.end;
        }
        Edit { span: Some((start..end).into()), replacement }
    }
}
