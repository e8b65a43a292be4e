//! Compounds that are written as one word, such as "Haustür". They inflect like their last part, the head, and have its
//! gender. A verb with a separable particle, such as "herunterladen", is one too.

use lexent_sdk::proto::{PartOfSpeech, Reading};
use lexent_sdk::{Result, spelling};
use serde::Deserialize;

use crate::Morphology;
use crate::grammar::{Class, Grammar, Words};

/// The form of a separable verb with the infix: "anzufangen".
pub(crate) const INFIXED: &str = "Infix=Yes";

/// Nearly every pair of letters is some word, so a shorter part shows nothing.
const MIN_PART_LETTERS: usize = 3;

/// A longer string is no word, and trying each of its splits would cost time.
const MAX_COMPOUND_BYTES: usize = 80;

/// The Zipf frequency from which a word that no table lists may be a modifier. Rarer strings are often fragments.
const MIN_MODIFIER_ZIPF: f32 = 3.0;

/// The table `compounds` of a grammar.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Compounds {
    /// The classes whose words may be the head of a compound.
    classes: Vec<Class>,
    /// Endings of a modifier, each with the ending that it has as a word: "s" and nothing, for "Arbeits".
    links: Vec<(String, String)>,
    /// Endings that look like a word but are no head: "schaft".
    suffixes: Words,
    /// The particles that make a separable verb of a listed one.
    particles: Words,
    /// What stands between such a particle and the infinitive in the form [`INFIXED`].
    pub infix: Option<String>,
}

/// A word divided before its head.
struct Split<'a> {
    modifier: &'a str,
    /// The listed readings of the head, in the classes that the modifier allows.
    heads: Vec<Reading>,
}

impl Morphology {
    /// Reads a word that no table lists as a compound.
    pub(crate) fn compound_readings(&self, word: &str) -> Result<Vec<Reading>> {
        let has_capital = word.starts_with(char::is_uppercase);
        let lower = spelling::lowercase(word);
        let Some(Split { modifier, heads }) = self.split(&lower, has_capital, |_| true)? else { return Ok(Vec::new()) };
        // A noun keeps the capitals inside it, as in "EU-Staat".
        let written = word.get(..modifier.len()).filter(|own| own.ends_with('-'));
        let compound = |head: Reading| {
            let is_noun = head.lemma.starts_with(char::is_uppercase);
            let start =
                if is_noun { written.map_or_else(|| capitalized(modifier), Into::into) } else { modifier.into() };
            let is_verb = head.part_of_speech() == PartOfSpeech::Verb;
            let traits = if is_verb { format!("Particle={modifier}") } else { head.traits };
            Reading { lemma: joined(&start, &head.lemma), traits, ..head }
        };
        Ok(heads.into_iter().map(compound).collect())
    }

    /// The spellings of a form of a compound, by those of its head. There are none for any other lemma.
    pub(crate) fn compound_spellings(&self, lemma: &str, class: PartOfSpeech, form: &str) -> Result<Vec<String>> {
        // A listed word that lacks a form does not borrow one.
        if self.grammar.compounds.classes.is_empty() || !self.dictionary.spellings(lemma, class, "")?.is_empty() {
            return Ok(Vec::new());
        }
        let Some((modifier, head)) = self.split_lemma(lemma, class)? else { return Ok(Vec::new()) };
        Ok(match &self.grammar.compounds.infix {
            Some(infix) if form == INFIXED => vec![[modifier, infix, &head].concat()],
            _ => self.dictionary.spellings(&head, class, form)?.iter().map(|word| joined(modifier, word)).collect(),
        })
    }

    /// Gives each reading of a compound its head, and marks it as offensive if either part is.
    pub(crate) fn mark_compounds(&self, readings: &mut [Reading]) -> Result<()> {
        let Grammar { compounds, offensive_words, .. } = &self.grammar;
        for forms in readings.chunk_by_mut(|a, b| (&a.lemma, a.part_of_speech) == (&b.lemma, b.part_of_speech)) {
            let (lemma, class) = (forms[0].lemma.clone(), forms[0].part_of_speech());
            if forms[0].guessed || !compounds.classes.iter().any(|&own| class == own.into()) {
                continue;
            }
            let Some((modifier, head)) = self.split_lemma(&lemma, class)? else { continue };
            let modifier = spelling::lowercase(modifier);
            let mut parts = self.as_words(&modifier).chain([spelling::lowercase(&head)]);
            let is_offensive = parts.any(|part| offensive_words.contains(&part));
            for reading in forms {
                reading.offensive |= is_offensive;
                // A particle changes the meaning: an "Anfang" is no kind of "Fang".
                if !compounds.particles.contains(&modifier) {
                    reading.head.clone_from(&head);
                }
            }
        }
        Ok(())
    }

    /// The modifier of a lemma as it is written there, and the lemma of its head, if it is a compound.
    fn split_lemma<'a>(&self, lemma: &'a str, class: PartOfSpeech) -> Result<Option<(&'a str, String)>> {
        let (lower, is_wanted) =
            (spelling::lowercase(lemma), |head: &Reading| head.part_of_speech() == class && head.form.is_empty());
        let split = self.split(&lower, class == PartOfSpeech::Noun, is_wanted)?;
        Ok(split.and_then(|mut split| Some((lemma.get(..split.modifier.len())?, split.heads.swap_remove(0).lemma))))
    }

    /// Finds the longest head of a word in lower case. Its readings must be `wanted`.
    fn split<'a>(
        &self,
        word: &'a str,
        has_capital: bool,
        wanted: impl Fn(&Reading) -> bool,
    ) -> Result<Option<Split<'a>>> {
        let compounds = &self.grammar.compounds;
        if compounds.classes.is_empty() || word.len() > MAX_COMPOUND_BYTES || word.contains(' ') {
            return Ok(None);
        }
        for (start, _) in word.char_indices().skip(1) {
            let (modifier, rest) = word.split_at(start);
            let is_particle = compounds.particles.contains(modifier);
            let is_short = |part: &str| part.chars().count() < MIN_PART_LETTERS;
            let may_modify = modifier.ends_with('-') || !is_short(modifier);
            if !is_particle && !may_modify || is_short(rest) || rest.contains('-') || compounds.suffixes.contains(rest)
            {
                continue;
            }
            let mut heads = self.dictionary.readings(&if has_capital { capitalized(rest) } else { rest.into() })?;
            if is_particle {
                heads.extend(self.infixed_readings(rest)?);
            }
            let mut listed = Vec::new();
            for head in heads.into_iter().filter(&wanted) {
                let class = head.part_of_speech();
                let fits = match class {
                    PartOfSpeech::Verb => is_particle && head.traits.is_empty(),
                    _ => compounds.classes.iter().any(|&own| class == own.into()),
                };
                // The dictionary also finds a word without its diacritics, which would make too many strings a head.
                if fits && (head.form == INFIXED || self.is_listed(rest)?) {
                    listed.push(head);
                }
            }
            if !listed.is_empty() && (is_particle || self.is_modifier(modifier)?) {
                return Ok(Some(Split { modifier, heads: listed }));
            }
        }
        Ok(None)
    }

    /// Reads the rest of a word after its particle as the infix and an infinitive.
    fn infixed_readings(&self, rest: &str) -> Result<Vec<Reading>> {
        let verb = self.grammar.compounds.infix.as_ref().and_then(|infix| rest.strip_prefix(infix));
        let readings = verb.map(|verb| self.dictionary.readings(verb)).transpose()?.into_iter().flatten();
        let infinitives = readings.filter(|own| own.part_of_speech() == PartOfSpeech::Verb && own.form.is_empty());
        Ok(infinitives.map(|verb| Reading { form: INFIXED.into(), ..verb }).collect())
    }

    /// Whether a word in lower case is listed with exactly these letters, with or without a capital.
    fn is_listed(&self, lower: &str) -> Result<bool> {
        Ok(self.dictionary.has(lower)? || self.dictionary.has(&capitalized(lower))?)
    }

    /// The words that a modifier may come from.
    fn as_words(&self, modifier: &str) -> impl Iterator<Item = String> {
        let links = self.grammar.compounds.links.iter();
        let linked = links.filter_map(move |(link, ending)| Some([modifier.strip_suffix(link)?, ending].concat()));
        [modifier.to_owned()].into_iter().chain(linked)
    }

    fn is_modifier(&self, modifier: &str) -> Result<bool> {
        if modifier.ends_with('-') {
            return Ok(true);
        }
        for word in self.as_words(modifier) {
            let is_known = self.is_listed(&word)?
                || word.chars().count() > MIN_PART_LETTERS && self.frequencies.zipf(&word)? >= MIN_MODIFIER_ZIPF;
            if is_known && word.chars().count() >= MIN_PART_LETTERS {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Puts a head after its modifier. It keeps its capital only after a hyphen.
fn joined(modifier: &str, head: &str) -> String {
    [modifier, &if modifier.ends_with('-') { head.to_owned() } else { head.to_lowercase() }].concat()
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
