//! Fits a noun to its phrase, and the phrase to the noun.

mod case;
mod countability;
mod dependents;
mod persons;
mod phrase;
mod possessive;
mod search;

use lexent_sdk::Result;
use lexent_sdk::proto::PartOfSpeech::Adjective;

pub(crate) use self::countability::Countability;
use self::dependents::Dependents;
pub(crate) use self::persons::Persons;
use self::phrase::NounPhrase;
pub(crate) use self::possessive::Possessive;
use super::agreement::{CELL_FEATURES, PLURAL, gender};
use super::{Draft, Sentence, Verdict, verbs};
use crate::features;

/// A noun in its sentence.
pub(super) struct NounSite<'a> {
    sentence: &'a Sentence<'a>,
    phrase: NounPhrase,
    dependents: Dependents,
    /// If it names a person: the gender that a replacement must keep.
    sex: Option<String>,
}

impl<'a> NounSite<'a> {
    pub fn read(sentence: &'a Sentence<'a>) -> Result<Self> {
        let phrase = NounPhrase::read(sentence)?;
        let (dependents, sex) = (Dependents::find(sentence, &phrase), persons::sex(sentence, &phrase)?);
        Ok(Self { sentence, phrase, dependents, sex })
    }

    pub fn fit(&self, draft: &mut Draft) -> Result<()> {
        let (sentence, lemma) = (self.sentence, draft.replacement.lemma);
        // Thesauri list "the Assumption" and "la dolce vita".
        let opens_with_determiner = |lemma: &str| {
            let first = lemma.split(' ').next().unwrap_or_default().to_lowercase();
            sentence.syntax.determiners.contains(&first) || sentence.grammar.agreement.determiner(&first).is_some()
        };
        draft.rule_out_if(opens_with_determiner(lemma) && !opens_with_determiner(&sentence.reading.lemma));
        draft.rule_out_if(sentence.syntax.interrogatives.contains(lemma));
        // The adjective inside a phrase would have to be declined too.
        draft.rule_out_if(lemma.contains(' ') && sentence.grammar.agreement.has_declensions());
        verbs::govern(draft);
        let is_plural = countability::fit(draft, &self.phrase)?;
        if sentence.grammar.agreement.has_genders() {
            self.agree(draft)?;
        } else {
            draft.mend_onset()?;
        }
        possessive::fit(draft, is_plural);
        Ok(())
    }

    /// Gives the noun the phrase's number and case, and the words that agree with it the noun's gender.
    fn agree(&self, draft: &mut Draft) -> Result<()> {
        let (sentence, old) = (self.sentence, &*self.phrase.cell);
        let (morphology, agreement, form) = (sentence.morphology, &sentence.grammar.agreement, &sentence.reading.form);
        let mut lemma = draft.replacement.lemma.to_owned();
        let mut gender = gender(morphology, &lemma)?;
        if let Some(sex) = &self.sex {
            match persons::of_sex(morphology, &lemma, gender.as_deref(), sex)? {
                Some((noun, own)) => (lemma, gender) = (noun, own),
                None => draft.judge(Verdict::Unfit),
            }
        }
        let inflection = features::without(old, &["Gender"]);
        if lemma != draft.replacement.lemma || inflection != features::only(form, &CELL_FEATURES) {
            draft.inflect(&lemma, &inflection)?;
        }

        let new = gender.as_ref().map_or_else(|| old.to_owned(), |gender| agreement.with_gender(old, gender));
        if gender.is_none() && !self.dependents.is_empty() {
            draft.judge(Verdict::Impossible);
        }
        if features::has(&new, PLURAL) && sentence.adjectives_follow() {
            pluralize_adjectives(draft, &new)?;
        }
        self.dependents.agree(draft, &self.phrase, &new)
    }
}

/// Puts the adjectives of a phrase into the plural of its noun: "distanze angolari".
fn pluralize_adjectives(draft: &mut Draft, cell: &str) -> Result<()> {
    let (morphology, singular) = (draft.sentence.morphology, features::without(cell, &["Number"]));
    let mut words = Vec::from_iter(draft.text.split(' ').map(str::to_owned));
    for word in words.iter_mut().skip(1).take_while(|word| !morphology.is_stop_word(word)) {
        let mut readings = morphology.dictionary.readings(word)?.into_iter();
        if let Some(adjective) = readings.find(|own| own.part_of_speech() == Adjective && own.form == singular)
            && let Some(plural) = morphology.spellings(&adjective.lemma, Adjective, cell)?.into_iter().next()
        {
            *word = plural;
        }
    }
    draft.text = words.join(" ");
    Ok(())
}
