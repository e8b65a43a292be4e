//! Every method, and which of them a request gets.

use lexent_core::entailment::classifier::Learner;
use lexent_core::entailment::features::FeatureSet;
use lexent_core::entailment::{self, Neural};
use lexent_core::substitution::fused::Fused;
use lexent_core::substitution::{self, DomainProximity, LexiconOrder, SyntagmaticCoherence};

use crate::config::LanguageConfig;
use crate::{Error, Model, Resource, Result, weights};

/// The methods of one language, each list in order of preference.
pub(crate) struct Methods {
    /// Expansion, paraphrase and training use it too.
    pub fused: Fused,
    pub substitution: Vec<Box<dyn substitution::Method>>,
    /// Those that need no training by the user.
    pub entailment: Vec<Box<dyn entailment::Method>>,
    /// The user's own come before the built-in ones.
    pub models: Vec<Model>,
}

impl Methods {
    pub fn new(language: &str, config: &LanguageConfig, resources: &[Resource]) -> Result<Self> {
        let builtin = config.preset.as_deref().unwrap_or(language);
        let fused =
            config.substitution_weights.as_deref().map_or_else(|| Ok(weights::builtin(builtin)), weights::read)?;
        let mut models = Vec::new();
        for path in &config.entailment_models {
            let model = Model::read(path)?;
            if let Some(objection) = model.objection(resources)? {
                let remedy = "configure the resources that it was trained with, or train it again";
                return Err(Error::Config(format!(
                    "{} cannot serve language `{language}`: {objection}; {remedy}",
                    path.display()
                )));
            }
            models.push(model);
        }
        models.extend(Model::builtin(builtin));
        Ok(Self {
            substitution: vec![
                Box::new(fused.clone()),
                Box::new(SyntagmaticCoherence),
                Box::new(DomainProximity),
                Box::new(LexiconOrder),
            ],
            entailment: vec![Box::new(Neural)],
            models,
            fused,
        })
    }

    pub fn substitution(&self, name: &str) -> Result<&dyn substitution::Method> {
        let found = self.substitution.iter().find(|method| method.profile().name.eq_ignore_ascii_case(name));
        let names = self.substitution.iter().map(|method| method.profile().name);
        found.map(Box::as_ref).ok_or_else(|| Error::unknown("substitution method", name, names))
    }

    /// The method of a name, or else its learner if it has to be trained.
    pub fn entailment(&self, name: &str) -> Result<Result<&dyn entailment::Method, Learner>> {
        let all = self.entailment.iter().map(|method| (method.profile().name, Ok(method.as_ref())));
        let all = all.chain(Learner::ALL.map(|learner| (learner.profile(FeatureSet::All).name, Err(learner))));
        let found = all.clone().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found
            .map(|(_, method)| method)
            .ok_or_else(|| Error::unknown("entailment method", name, all.map(|(name, _)| name)))
    }

    /// The first model of a learner, with these features if they are given.
    pub fn model(&self, learner: Learner, features: Option<FeatureSet>) -> Option<&Model> {
        let suits = |model: &&Model| {
            model.classifier.learner() == learner && features.is_none_or(|set| set == model.classifier.feature_set)
        };
        self.models.iter().find(suits)
    }
}
