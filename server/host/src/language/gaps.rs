//! What a language lacks, and what each part would give. `lexent doctor` tells it to the author of a pack.

use lexent_core::capability::Capability;
use lexent_sdk::source;

use super::Language;
use crate::Resource;
use crate::config::Source;

/// A part that a language lacks, and what it would give.
pub type Gap = (String, &'static str);

const RESOURCES: [(Capability, &str, &str); 5] = [
    (Capability::Analyzer, "a `morphology` resource", "lemmas, inflected substitutes, and function words left alone"),
    (Capability::Lexicon, "a thesaurus or a wordnet", "most of the substitutes, and expansion of queries"),
    (Capability::Graph, "a wordnet", "paths between words"),
    (Capability::MaskedModel, "a masked model", "substitutes that fit their sentence"),
    (Capability::PairModel, "a pair model", "entailment, and the checking of answers"),
];

const GRAMMAR_KEYS: [(&str, &str); 6] = [
    ("function_words", "articles and pronouns that are never replaced or searched for"),
    ("abbreviations", "sentences that do not end at \"Dr.\""),
    ("forms", "inflection of the words that the tables lack"),
    ("agreement", "articles and adjectives that agree with a substitute"),
    ("reversal", "entailment that reasons about negation"),
    ("reference", "pronouns resolved when an answer is checked"),
];

impl Language {
    /// The parts that it lacks, the most useful first. A built-in language is as complete as free data allows, and
    /// has none.
    pub fn gaps(&self) -> Vec<Gap> {
        if self.is_preset {
            return Vec::new();
        }
        let offers = |capability| self.resources.iter().any(|resource| resource.offers(capability));
        let lacking = RESOURCES.iter().filter(|(capability, ..)| !offers(*capability));
        let mut gaps = Vec::from_iter(lacking.map(|&(_, part, gain)| (part.to_owned(), gain)));
        if let Some(morphology) = self.resources.iter().find(|resource| resource.plugin() == "morphology") {
            gaps.extend(self.morphology_gaps(morphology));
        }
        let (has_masked, has_pair) = (offers(Capability::MaskedModel), offers(Capability::PairModel));
        let files = [
            (has_masked && self.files.tagger.is_none(), "tagger.safetensors", "each word read by its context"),
            (has_masked && !self.files.has_own_weights, "substitution weights", "a ranking fitted to this language"),
            (self.files.sensitive_words.is_empty(), "sensitive.toml", "slurs kept out of the substitutes"),
            (
                has_pair && self.files.check_conventions.is_none(),
                "check.toml",
                "number words, units and dates compared",
            ),
            (has_pair && self.files.checker.is_none(), "checker.safetensors", "better verdicts on answers"),
            (self.iso_code.is_none(), "`iso_code`", "a surer choice of this language by `auto`"),
        ];
        gaps.extend(
            files.into_iter().filter(|(is_lacking, ..)| *is_lacking).map(|(_, part, gain)| (part.into(), gain)),
        );
        gaps
    }

    fn morphology_gaps(&self, morphology: &Resource) -> Vec<Gap> {
        let sources = &morphology.config.sources;
        let has_extension = |source: &Source, wanted| source::extension(source.to_string().as_ref()) == wanted;
        let mut gaps = Vec::new();
        if !sources.iter().any(|source| has_extension(source, "msgpack") || has_extension(source, "freq")) {
            gaps.push(("word frequencies".to_owned(), "common substitutes before rare ones"));
        }
        let file = sources.iter().filter(|source| has_extension(source, "toml")).find_map(|source| match source {
            Source::Pack(name) => self.packs.file(name).and_then(|file| file.text()).ok(),
            Source::Path(path) => source::read(path).ok(),
            _ => None,
        });
        let text = file.or_else(|| morphology.config.plugin_settings(&self.packs).ok()?.remove("grammar"));
        // A grammar that cannot be read fails the check of its resource.
        if let Ok(grammar) = text.unwrap_or_default().parse::<toml::Table>() {
            let lacking = GRAMMAR_KEYS.iter().filter(|(key, _)| !grammar.contains_key(*key));
            gaps.extend(lacking.map(|&(key, gain)| (format!("the grammar's `{key}`"), gain)));
        }
        gaps
    }
}
