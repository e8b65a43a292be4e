//! A language's trained tagger: checking that it suits the masked model, and training one.

use itertools::Itertools;
use lexent_core::capability::{Capability, Model};
use lexent_core::tag::head::{GoldSentence, HeadTagger, HeldOut, Trainer};
use lexent_core::{Budget, Profile, Resources};

use super::{Engine, Route};
use crate::language::selection::Selection;
use crate::{Error, Language, Progress, Resource, Result};

const PROFILE: Profile = Profile { name: "tagger", needs: &[Capability::MaskedModel], uses: Language::ANALYSIS };

/// How many sentences go through the model between two reports of progress.
const SENTENCES_PER_STEP: usize = 64;

impl Engine {
    /// Opens what a trained tagger reads: a language's masked model, analyzer and lexicons.
    pub fn tagging(&self, language: &str) -> Result<Resources> {
        self.select(Route { language, ..Route::default() })?.equip(PROFILE, self.policy(), &Budget::default())
    }

    /// A language's trained tagger, if it has one that suits its masked model.
    pub fn trained_tagger(&self, name: &str) -> Result<Option<&HeadTagger>> {
        let language = self.language(name)?;
        if language.methods.fused.tagger.is_none() || masked_model(language).is_none() {
            return Ok(None);
        }
        let resources = self.tagging(name)?;
        self.check_tagger(language)?;
        Ok(language.methods.fused.tagger_for(&resources)?)
    }

    /// The sources of a language's masked model, as the configuration names them.
    pub fn masked_model_source(&self, language: &str) -> Result<String> {
        Ok(masked_model(self.language(language)?).iter().flat_map(|model| &model.config.sources).join(", "))
    }

    /// Trains a tagger on the states of a language's masked model.
    pub fn train_tagger(&self, language: &str, sentences: &[GoldSentence]) -> Result<(HeadTagger, HeldOut)> {
        let resources = self.tagging(language)?;
        let mut trainer = Trainer::new(&resources)?;
        let mut progress = Progress::items("Reading sentences", Some(sentences.len() as u64));
        for step in sentences.chunks(SENTENCES_PER_STEP) {
            trainer.add(step)?;
            progress.advance(step.len() as u64);
        }
        drop(progress);
        eprintln!("Fitting the tagger");
        let too_few = format!("{} sentences are too few to train a tagger; give a larger treebank", sentences.len());
        trainer.fit()?.ok_or(Error::Request(too_few))
    }

    /// Refuses a tagger that the configuration names, if the language's masked model is open and is another than the
    /// tagger was trained with. A pack's tagger is simply not used then, since the user has only swapped the model.
    pub(super) fn check_tagger(&self, language: &Language) -> Result<()> {
        let configured = self.config.languages.get(language.name()).and_then(|config| config.tagger.as_ref());
        let Some(path) = configured else { return Ok(()) };
        let Some(tagger) = &language.methods.fused.tagger else { return Ok(()) };
        let Some(model) = masked_model(language).and_then(Resource::instance) else { return Ok(()) };
        if tagger.fits(model.info()?) {
            return Ok(());
        }
        Err(Error::Config(format!(
            "{} cannot serve language `{}`: it was trained with another masked model than `{}`; configure that model, \
             or run `lexent train tagger` again",
            path.display(),
            language.name(),
            model.resource,
        )))
    }
}

/// The masked model of a request that picks no resources.
fn masked_model(language: &Language) -> Option<&Resource> {
    Selection::usual(language).serving(Capability::MaskedModel).next()
}
