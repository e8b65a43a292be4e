//! The substitution and entailment methods of a language, with their trained parameters.

use std::sync::Arc;

use itertools::Itertools;
use lexent_core::Profile;
use lexent_core::judge::classifier::{Classifier, Learner};
use lexent_core::judge::features::FeatureSet;
use lexent_core::judge::{self, Method as _, Neural};
use lexent_core::rank::fused::Fused;
use lexent_core::rank::{self, DomainProximity, LexiconOrder, SyntagmaticCoherence};

use crate::language::deferred::{self, Deferred};
use crate::language::files::Files;
use crate::language::selection::Selection;
use crate::{Error, Model, Resource, Result, TrainedMethod, tagger, weights};

/// The kind of an entailment method, without its trained parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Judge {
    Fused,
    Neural,
    Classifier(Learner),
}

impl Judge {
    /// In order of preference.
    pub const ALL: [Self; 4] =
        [Self::Fused, Self::Neural, Self::Classifier(Learner::Svm), Self::Classifier(Learner::KStar)];

    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|judge| judge.profile().name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::unknown("entailment method", name, Self::ALL.iter().map(|judge| judge.profile().name))
        })
    }

    /// The resources that it needs. For a classifier, they are those of its smallest set of features.
    pub fn profile(self) -> Profile {
        match self {
            Self::Fused => judge::fused::Fused::PROFILE,
            Self::Neural => Neural.profile(),
            Self::Classifier(learner) => learner.profile(FeatureSet::Lexical),
        }
    }
}

/// The substitution methods that have no trained parameters, in order of preference after `fused`.
const UNTRAINED: [&dyn rank::Method; 3] = [&SyntagmaticCoherence, &DomainProximity, &LexiconOrder];

/// The methods of one language.
pub(crate) struct Methods {
    /// The `fused` ranker. Paraphrase and training use it directly.
    pub fused: Deferred<Fused>,
    uncalibrated: judge::fused::Fused,
    /// The user's entailment models, and then the packs'.
    models: Vec<Model>,
    /// How many of `models` are the user's.
    own_models: usize,
}

impl Methods {
    pub fn new(language: &str, files: &Files, resources: &[Resource]) -> Result<Self> {
        let own = files.clone();
        let fused = deferred::read(files.tagger.iter().chain([&files.substitution_weights]), move || {
            let tagger = own.tagger.as_ref().map(tagger::read).transpose()?.map(Arc::new);
            Ok(Fused { tagger, ..weights::read(&own.substitution_weights)? })
        })?;
        let mut models = Vec::new();
        for file in &files.own_entailment_models {
            let model = Model::read(file)?;
            // Of two resources with one capability, the one that the model was trained with is to be compared.
            let candidates = Vec::from_iter(resources.iter().sorted_by_key(|own| !model.was_trained_with(own)));
            if let Some(reason) = model.incompatibility(&candidates)? {
                let remedy = "configure the resources that it was trained with, or train it again";
                return Err(Error::Config(format!("{file} cannot serve language `{language}`: {reason}; {remedy}")));
            }
            models.push(model);
        }
        for file in &files.pack_entailment_models {
            models.push(Model::read(file)?);
        }
        Ok(Self { fused, uncalibrated: Default::default(), models, own_models: files.own_entailment_models.len() })
    }

    /// The substitution methods, in order of preference.
    pub fn substitution_profiles() -> impl Iterator<Item = Profile> {
        [Fused::PROFILE].into_iter().chain(UNTRAINED.map(rank::Method::profile))
    }

    pub fn substitution_profile(name: &str) -> Result<Profile> {
        let found = Self::substitution_profiles().find(|profile| profile.name.eq_ignore_ascii_case(name));
        let names = Self::substitution_profiles().map(|profile| profile.name);
        found.ok_or_else(|| Error::unknown("substitution method", name, names))
    }

    pub fn substitution(&self, name: &str) -> Result<&dyn rank::Method> {
        let name = Self::substitution_profile(name)?.name;
        Ok(UNTRAINED.into_iter().find(|method| method.profile().name == name).unwrap_or_else(|| &*self.fused))
    }

    /// `fused` entailment with the first calibration that was fitted on the selection's pair model, or else with none.
    pub fn calibrated(&self, selection: &Selection) -> &judge::fused::Fused {
        let found = self.models.iter().find_map(|model| match &model.method {
            TrainedMethod::Fused(fused) if matches!(model.incompatibility(selection.resources()), Ok(None)) => {
                Some(fused)
            }
            _ => None,
        });
        found.unwrap_or(&self.uncalibrated)
    }

    /// Whether the user has fitted a calibration of `fused`.
    pub fn has_own_calibration(&self) -> bool {
        self.models[..self.own_models].iter().any(|model| matches!(model.method, TrainedMethod::Fused(_)))
    }

    /// Whether the user has trained a model for a classifier.
    pub fn has_own(&self, learner: Learner) -> bool {
        classifiers(&self.models[..self.own_models], learner).next().is_some()
    }

    /// The models of a learner, in order of preference.
    pub fn classifiers(&self, learner: Learner) -> impl Iterator<Item = (&Model, &Classifier)> {
        classifiers(&self.models, learner)
    }
}

fn classifiers(models: &[Model], learner: Learner) -> impl Iterator<Item = (&Model, &Classifier)> {
    models.iter().filter_map(move |model| match &model.method {
        TrainedMethod::Classifier(classifier) if classifier.learner() == learner => Some((model, classifier)),
        _ => None,
    })
}
