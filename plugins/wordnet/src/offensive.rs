//! Which senses a wordnet marks as slurs or obscenities.

use std::collections::HashSet;

use lexent_sdk::{Error, Result, Settings};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::records::Sense;

/// The built-in lists of marks.
const BUILTIN: &str = include_str!("../offensive.toml");

const DOMAINS: &str = "offensive_domains";
const DEFINITIONS: &str = "offensive_definitions";

/// The settings that add to the built-in lists.
pub(crate) const SETTINGS: [&str; 2] = [DOMAINS, DEFINITIONS];

#[derive(Deserialize)]
struct Lists {
    offensive_domains: String,
    offensive_definitions: String,
}

/// The words by which a wordnet says that a sense is offensive.
pub(crate) struct Marks {
    /// The lemmas of usage domains such as "ethnic slur", in lower case.
    domains: HashSet<String>,
    /// Matches a definition such as "offensive term for ...".
    definitions: Regex,
}

impl Marks {
    pub fn new(settings: &Settings) -> Result<Self> {
        let builtin: Lists = toml::from_str(BUILTIN).map_err(Error::fault)?;
        let items = |builtin: &str, setting: &str| -> Vec<String> {
            let all = builtin.split(',').chain(settings.get(setting).unwrap_or_default().split(','));
            all.map(|item| item.trim().to_lowercase()).filter(|item| !item.is_empty()).collect()
        };
        let phrases = items(&builtin.offensive_definitions, DEFINITIONS);
        let alternatives = Vec::from_iter(phrases.iter().map(|phrase| regex::escape(phrase))).join("|");
        let definitions =
            RegexBuilder::new(&format!(r"(?:^|\W)(?:{alternatives})s?(?:\W|$)")).case_insensitive(true).build();
        Ok(Self {
            domains: HashSet::from_iter(items(&builtin.offensive_domains, DOMAINS)),
            definitions: definitions
                .map_err(|error| Error::Invalid(format!("`{DEFINITIONS}` is too long: {error}")))?,
        })
    }

    /// A checksum of the lists. A built file holds their effect, so other lists call for another file.
    pub fn checksum(settings: &Settings) -> u32 {
        let additions = SETTINGS.map(|setting| settings.get(setting).unwrap_or_default());
        crc32fast::hash(format!("{BUILTIN}{additions:?}").as_bytes())
    }

    /// Whether a synset with this lemma is the usage domain of offensive words.
    pub fn names_domain(&self, lemma: &str) -> bool {
        self.domains.contains(&lemma.to_lowercase())
    }

    /// Whether a definition says that its words are offensive.
    pub fn is_in_definition(&self, definition: &str) -> bool {
        self.definitions.is_match(definition)
    }
}

/// Whether a lemma is offensive in its commonest sense, given its senses in one part of speech in order of rank.
///
/// The order of senses that a tagged corpus has not told apart is arbitrary: the first sense of "shrimp" is an insult.
/// So without such evidence, at least half of the senses must be offensive too.
pub(crate) fn is_usually_offensive(senses: &[Sense]) -> bool {
    let [first, others @ ..] = senses else { return false };
    let is_attested_first = others.iter().all(|other| other.member.frequency < first.member.frequency);
    let offensive = senses.iter().filter(|sense| sense.member.offensive).count();
    first.member.offensive && (is_attested_first || 2 * offensive >= senses.len())
}
