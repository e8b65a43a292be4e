//! Every method, and which of them a request gets.

use std::sync::OnceLock;

use itertools::Itertools;
use lexent_core::Profile;
use lexent_core::judge::classifier::{Classifier, Learner};
use lexent_core::judge::features::FeatureSet;
use lexent_core::judge::{self, Method as _, Neural};
use lexent_core::rank::fused::Fused;
use lexent_core::rank::{self, DomainProximity, LexiconOrder, SyntagmaticCoherence};

use crate::config::LanguageConfig;
use crate::language::selection::Selection;
use crate::store::digest;
use crate::{Error, Learnt, Model, Resource, Result, weights};

/// An entailment method, before it has its parameters.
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

    /// For a classifier, that with the fewest needs.
    pub fn profile(self) -> Profile {
        match self {
            Self::Fused => judge::fused::Fused::PROFILE,
            Self::Neural => Neural.profile(),
            Self::Classifier(learner) => learner.profile(FeatureSet::Lexical),
        }
    }
}

/// The methods of one language.
pub(crate) struct Methods {
    /// Expansion, paraphrase and training use it too.
    pub fused: Fused,
    /// In order of preference.
    pub substitution: Vec<Box<dyn rank::Method>>,
    uncalibrated: judge::fused::Fused,
    /// All that was read from the user's files.
    pub identity: String,
    /// The user's own, and then the built-in calibration.
    models: Vec<Model>,
    preset: String,
    builtin: [OnceLock<Vec<Model>>; 2],
}

impl Methods {
    pub fn new(language: &str, config: &LanguageConfig, resources: &[Resource]) -> Result<Self> {
        let preset = config.preset.as_deref().unwrap_or(language);
        let fused =
            config.substitution_weights.as_deref().map_or_else(|| Ok(weights::builtin(preset)), weights::read)?;
        let mut models = Vec::new();
        for path in &config.entailment_models {
            let model = Model::read(path)?;
            if let Some(objection) =
                model.objection(&Vec::from_iter(resources.iter().sorted_by_key(|own| !model.learnt_from(own))))?
            {
                let remedy = "configure the resources that it was trained with, or train it again";
                return Err(Error::Config(format!(
                    "{} cannot serve language `{language}`: {objection}; {remedy}",
                    path.display()
                )));
            }
            models.push(model);
        }
        Ok(Self {
            substitution: vec![
                Box::new(fused.clone()),
                Box::new(SyntagmaticCoherence),
                Box::new(DomainProximity),
                Box::new(LexiconOrder),
            ],
            identity: digest::of_parts([format!("{preset} {fused:?} {models:?}")]),
            fused,
            uncalibrated: Default::default(),
            models: models.into_iter().chain(Model::builtin(preset, "fused")).collect(),
            preset: preset.trim_end_matches("-small").to_owned(),
            builtin: Default::default(),
        })
    }

    pub fn substitution(&self, name: &str) -> Result<&dyn rank::Method> {
        let found = self.substitution.iter().find(|method| method.profile().name.eq_ignore_ascii_case(name));
        let names = self.substitution.iter().map(|method| method.profile().name);
        found.map(Box::as_ref).ok_or_else(|| Error::unknown("substitution method", name, names))
    }

    /// `fused` with the first calibration that is of the selection's pair model, or else with none.
    pub fn calibrated(&self, selection: &Selection) -> &judge::fused::Fused {
        let found = self.models.iter().find_map(|model| match &model.learnt {
            Learnt::Fused(fused) if matches!(model.objection(selection.resources()), Ok(None)) => Some(fused),
            _ => None,
        });
        found.unwrap_or(&self.uncalibrated)
    }

    /// Whether the user has trained a model for a classifier.
    pub fn has_own(&self, learner: Learner) -> bool {
        self.models.iter().any(|model| matches!(&model.learnt, Learnt::Classifier(own) if own.learner() == learner))
    }

    /// The models of a learner, in order of preference. The built-in ones are parsed on first use.
    pub fn classifiers(&self, learner: Learner) -> impl Iterator<Item = (&Model, &Classifier)> {
        let name = learner.profile(FeatureSet::All).name;
        let builtin = self.builtin[learner as usize].get_or_init(|| Model::builtin(&self.preset, name).collect());
        self.models.iter().chain(builtin).filter_map(move |model| match &model.learnt {
            Learnt::Classifier(classifier) if classifier.learner() == learner => Some((model, classifier)),
            _ => None,
        })
    }
}
