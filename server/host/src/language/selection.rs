//! The resources of a language that one request gets, and the methods that they allow.

use std::sync::Arc;

use lexent_core::capability::Capability;
use lexent_core::judge::features::FeatureSet;
use lexent_core::judge::{self, Method as _, Neural};
use lexent_core::{Budget, Profile, Resources};

use crate::language::methods::Judge;
use crate::plugin::Instance;
use crate::store::Policy;
use crate::{Error, Language, Resource, Result};

/// The resources that one request may use.
pub(crate) struct Selection<'a> {
    pub language: &'a Language,
    /// Where only one resource of a capability can serve, it is the first here that offers it.
    resources: Vec<&'a Resource>,
}

impl<'a> Selection<'a> {
    /// The usual resources, which a request gets if it names none: all that are not `on_request`.
    pub fn usual(language: &'a Language) -> Self {
        Self { language, resources: language.resources().iter().filter(|resource| !resource.is_on_request()).collect() }
    }

    /// The resources of a request that lists some by name.
    ///
    /// A name after `+` is added to the usual resources, and one after `-` is left out. Plain names replace them.
    pub fn of(language: &'a Language, names: &[String]) -> Result<Self> {
        let all = language.resources().iter();
        let (mut added, mut removed, mut keeps_usual) = (Vec::new(), Vec::new(), true);
        for name in names.iter().map(|name| name.trim()) {
            let bare = name.strip_prefix(['+', '-']).unwrap_or(name);
            let Some(resource) = all.clone().find(|resource| resource.name().eq_ignore_ascii_case(bare)) else {
                match language.missing().iter().find(|missing| missing.name.eq_ignore_ascii_case(bare)) {
                    Some(_) if name.starts_with('-') => continue,
                    Some(missing) => return Err(Error::Request(format!("`{bare}` is missing: {}", missing.remedy))),
                    None => return Err(Error::unknown("resource", bare, all.map(Resource::name))),
                }
            };
            if name.starts_with('-') {
                removed.push(resource.name());
            } else {
                added.push(resource.name());
            }
            keeps_usual &= bare != name;
        }

        let is_usual = |resource: &Resource| keeps_usual && !resource.is_on_request();
        let is_selected =
            |own: &&Resource| (is_usual(own) || added.contains(&own.name())) && !removed.contains(&own.name());
        let mut resources: Vec<_> = all.filter(is_selected).collect();
        if let Some((capability, [one, other])) = conflict(resources.iter().copied().filter(|own| !is_usual(own))) {
            return Err(Error::Request(format!(
                "`resources` names `{one}` and `{other}`, but only one {capability} can serve; leave one out"
            )));
        }
        // A resource that the request adds comes before a usual one with the same capability.
        resources.sort_by_key(|resource| is_usual(resource));
        Ok(Self { language, resources })
    }

    /// The resources that serve as a capability.
    pub fn serving(&self, capability: Capability) -> impl Iterator<Item = &'a Resource> {
        let offering = self.resources.iter().copied().filter(move |resource| resource.offers(capability));
        offering.take(if capability.combines() { usize::MAX } else { 1 })
    }

    /// Whether it has the resources that a profile needs.
    pub fn allows(&self, profile: &Profile) -> bool {
        self.lacking(profile).is_none()
    }

    /// The entailment method of a name, with the trained parameters that suit these resources.
    pub fn entailment_method(&self, name: &str, features: Option<FeatureSet>) -> Result<&'a dyn judge::Method> {
        let (judge, methods) = (self.language.judge(name, features)?, &self.language.methods);
        let learner = match judge {
            Judge::Fused => return Ok(methods.calibrated(self)),
            Judge::Neural => return Ok(&Neural),
            Judge::Classifier(learner) => learner,
        };
        let (name, language) = (judge.profile().name, self.language.name());
        let remedy = "run `lexent train entailment`, and name its file in `entailment_models`";
        let found = methods.classifiers(learner).find(|(_, own)| features.is_none_or(|set| set == own.feature_set));
        let (model, classifier) = found
            .ok_or_else(|| Error::Config(format!("language `{language}` has no such `{name}` model; {remedy}")))?;
        match model.incompatibility(&self.resources)? {
            None => Ok(classifier),
            Some(reason) => Err(Error::Config(format!(
                "the `{name}` model cannot serve language `{language}`: {reason}; ask for the lexical features, or {remedy}"
            ))),
        }
    }

    /// Whether it has the resources for an entailment method and, for a classifier, a trained model.
    pub fn can_run(&self, judge: Judge) -> bool {
        match judge {
            Judge::Classifier(learner) => {
                self.language.methods.classifiers(learner).any(|(_, own)| self.allows(&own.profile()))
            }
            _ => self.allows(&judge.profile()),
        }
    }

    /// Opens the resources that a method reads, and no others.
    pub fn equip(&self, profile: Profile, policy: Policy, budget: &Budget) -> Result<Resources> {
        if let Some(capability) = self.lacking(&profile) {
            return Err(Error::Unequipped {
                language: self.language.name().to_owned(),
                method: profile.name,
                capability,
            });
        }
        let uses = profile.uses.iter().filter(|capability| !profile.needs.contains(capability));
        let capabilities: Vec<_> = profile.needs.iter().chain(uses).copied().collect();
        let wanted =
            Vec::from_iter(capabilities.iter().flat_map(|&capability| self.serving(capability)).map(Resource::name));
        self.language.open(|resource| wanted.contains(&resource.name()), policy)?;
        Ok(self.assemble(&capabilities, budget))
    }

    /// Collects the open resources that serve as any of `capabilities`, in the form that the algorithms take.
    pub fn assemble(&self, capabilities: &[Capability], budget: &Budget) -> Resources {
        let open = |capability| {
            self.serving(capability).filter_map(Resource::instance).map(move |instance| (capability, instance))
        };
        let analysis = Language::ANALYSIS.iter().copied().filter(|own| capabilities.contains(own)).flat_map(open);
        let cache = self.language.analysis_cache(analysis.map(|(_, instance)| instance.resource.clone()).collect());
        let mut resources = Resources::new(cache, Arc::clone(&self.language.sensitive_words), budget.clone());
        for (capability, instance) in capabilities.iter().copied().flat_map(open) {
            Arc::new(Instance { budget: budget.clone(), ..instance.clone() }).serve_as(capability, &mut resources);
        }
        resources
    }

    pub fn resources(&self) -> &[&'a Resource] {
        &self.resources
    }

    fn lacking(&self, profile: &Profile) -> Option<Capability> {
        profile.needs.iter().copied().find(|&capability| self.serving(capability).next().is_none())
    }
}

/// Finds two resources with a capability of which only one can serve, and gives the capability and their names.
pub(crate) fn conflict<'a>(
    resources: impl Iterator<Item = &'a Resource> + Clone,
) -> Option<(Capability, [&'a str; 2])> {
    for (position, resource) in resources.clone().enumerate() {
        for capability in resource.capabilities().filter(|capability| !capability.combines()) {
            if let Some(earlier) = resources.clone().take(position).find(|earlier| earlier.offers(capability)) {
                return Some((capability, [earlier.name(), resource.name()]));
            }
        }
    }
    None
}
