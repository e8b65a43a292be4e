//! Finds which of the pulled languages a text is in, for a request whose language is `auto`.

use lexent_core::Budget;
use lexent_core::capability::{Analysis, Analyzer, Capability, PartOfSpeech};
use whatlang::{Detector, Lang};

use super::Engine;
use crate::language::selection::Selection;
use crate::plugin::Instance;
use crate::{Language, Result};

/// The language of a request that leaves the choice to lexent.
pub const AUTO: &str = "auto";

/// How many words are read. More hardly ever change the choice.
const SAMPLE_WORDS: usize = 60;

/// A longer run of letters is no word, and is cut so that the sample stays small.
const MAX_WORD_LETTERS: usize = 40;

/// The Zipf frequencies that stand in for those of a function word and of another listed word, where a language has no
/// frequency list. They are usual for such words.
const FUNCTION_WORD_ZIPF: f32 = 6.0;
const LISTED_WORD_ZIPF: f32 = 3.0;

/// The default language counts as this much likelier than another, on the Zipf scale. It keeps words such as "hotel".
const DEFAULT_LANGUAGE_ZIPF: f32 = 0.5;

impl Engine {
    /// The pulled language that some texts are most likely in. It is the default one if nothing tells.
    pub fn detect(&self, texts: &[&str], budget: &Budget) -> Result<&Language> {
        let letters = |c: char| c.is_alphabetic() || ['\'', '’'].contains(&c);
        let words = texts.iter().flat_map(|text| text.split(|c| !letters(c))).filter(|word| !word.is_empty());
        let words = words.take(SAMPLE_WORDS).map(|word| String::from_iter(word.chars().take(MAX_WORD_LETTERS)));
        let words = Vec::from_iter(words);
        let pulled = Vec::from_iter(self.languages.iter().filter(|language| language.is_pulled()));
        if let [only] = pulled[..] {
            return Ok(only);
        }
        // Letter trigrams need a sentence or two. The languages' own word lists settle a shorter text.
        let by_trigrams = by_trigrams(&pulled, &words.join(" "));
        if let Some((language, true)) = by_trigrams {
            return Ok(language);
        }
        let by_words = self.by_words(&pulled, &Vec::from_iter(words.iter().map(String::as_str)), budget)?;
        Ok(by_words.or(by_trigrams.map(|(language, _)| language)).unwrap_or(&self.languages[0]))
    }

    /// The language in which to compare some claims with their sources. It is that of the claims, unless the sources
    /// are in another one whose pair model serves more languages, and so can read both.
    pub fn detect_pair(&self, claims: &[&str], sources: &[&str], budget: &Budget) -> Result<&Language> {
        let reach = |language: &Language| {
            let model = pair_model(language);
            self.languages.iter().filter(|other| model.is_some() && pair_model(other) == model).count()
        };
        let own = self.detect(claims, budget)?;
        if reach(own) > 1 {
            return Ok(own);
        }
        for source in sources {
            let other = self.detect(&[source], budget)?;
            if reach(other) > reach(own) {
                return Ok(other);
            }
        }
        Ok(own)
    }

    /// The language under whose word frequencies the words are likeliest, if any language knows one of them.
    fn by_words<'a>(
        &self,
        languages: &[&'a Language],
        words: &[&str],
        budget: &Budget,
    ) -> Result<Option<&'a Language>> {
        let mut best = (0.0, None);
        for &language in languages {
            let Some(analyzer) = Selection::usual(language).serving(Capability::Analyzer).next() else { continue };
            language.open(|resource| resource.name() == analyzer.name(), self.policy())?;
            let instance = analyzer.instance().expect("it was just opened");
            let analyses = Instance { budget: budget.clone(), ..instance.clone() }.analyze(words)?;
            let mut score: f32 = analyses.iter().map(zipf).sum();
            if score > 0.0 && language.name() == self.languages[0].name() {
                score += DEFAULT_LANGUAGE_ZIPF;
            }
            if score > best.0 {
                best = (score, Some(language));
            }
        }
        Ok(best.1)
    }
}

/// The likeliest language by its letter trigrams, and whether that is sure. It is never sure if one of the languages
/// has no known code, since the text may be in that one.
fn by_trigrams<'a>(languages: &[&'a Language], text: &str) -> Option<(&'a Language, bool)> {
    let code = |language: &Language| language.iso_code().and_then(Lang::from_code);
    let codes = Vec::from_iter(languages.iter().filter_map(|language| code(language)));
    let are_all_known = codes.len() == languages.len();
    let found = Detector::with_allowlist(codes).detect(text)?;
    let language = languages.iter().find(|language| code(language) == Some(found.lang()))?;
    Some((language, are_all_known && found.is_reliable()))
}

fn zipf(word: &Analysis) -> f32 {
    match word.readings.iter().find(|reading| !reading.guessed) {
        Some(reading) if word.zipf == 0.0 && reading.part_of_speech == Some(PartOfSpeech::Function) => {
            FUNCTION_WORD_ZIPF
        }
        Some(_) if word.zipf == 0.0 => LISTED_WORD_ZIPF,
        _ => word.zipf,
    }
}

/// What identifies the data of a language's pair model.
fn pair_model(language: &Language) -> Option<String> {
    Selection::usual(language).serving(Capability::PairModel).next()?.content().ok()
}
