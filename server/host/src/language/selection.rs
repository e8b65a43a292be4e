//! The resources of a language that one request gets, and the methods that they allow.

use std::sync::Arc;

use lexent_core::capability::Capability;
use lexent_core::judge::features::FeatureSet;
use lexent_core::judge::{self, Method as _, Neural};
use lexent_core::{Profile, Resources};

use crate::language::methods::Judge;
use crate::plugin::Instance;
use crate::store::Policy;
use crate::{Cancel, Error, Language, Resource, Result};

pub(crate) struct Selection<'a> {
    pub language: &'a Language,
    /// Of two with a capability that does not combine, the earlier serves.
    resources: Vec<&'a Resource>,
}

impl<'a> Selection<'a> {
    /// The resources of a request that picks none.
    pub fn usual(language: &'a Language) -> Self {
        Self { language, resources: language.resources().iter().filter(|resource| !resource.is_on_request()).collect() }
    }

    /// Plain names replace the usual resources. One after `+` is added to them, and one after `-` is left out.
    pub fn of(language: &'a Language, names: &[String]) -> Result<Self> {
        let (mut added, mut removed, mut replaces) = (Vec::new(), Vec::new(), false);
        for name in names.iter().map(|name| name.trim()) {
            let (bare, all) = (name.strip_prefix(['+', '-']).unwrap_or(name), language.resources().iter());
            let found = all.clone().find(|resource| resource.name().eq_ignore_ascii_case(bare));
            let found = found.ok_or_else(|| Error::unknown("resource", bare, all.map(Resource::name)))?.name();
            if name.starts_with('-') { &mut removed } else { &mut added }.push(found);
            replaces |= bare == name;
        }
        let is_usual = |resource: &Resource| !replaces && !resource.is_on_request();
        let kept = language
            .resources()
            .iter()
            .filter(|own| (is_usual(own) || added.contains(&own.name())) && !removed.contains(&own.name()));
        let mut resources: Vec<_> = kept.collect();
        if let Some((capability, [one, other])) = rivals(resources.iter().copied().filter(|own| !is_usual(own))) {
            return Err(Error::Request(format!(
                "`resources` names `{one}` and `{other}`, but only one {capability} can serve; leave one out"
            )));
        }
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

    pub fn can_run(&self, judge: Judge) -> bool {
        match judge {
            Judge::Classifier(learner) => {
                self.language.methods.classifiers(learner).any(|(_, own)| self.allows(&own.profile()))
            }
            _ => self.allows(&judge.profile()),
        }
    }

    /// Opens the resources that a method reads, and no others.
    pub fn equip(&self, profile: Profile, policy: Policy, cancel: &Cancel) -> Result<Resources> {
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
        Ok(self.assemble(&capabilities, cancel))
    }

    /// The open resources that have some capabilities.
    pub fn assemble(&self, capabilities: &[Capability], cancel: &Cancel) -> Resources {
        let open = |capability| {
            self.serving(capability).filter_map(Resource::instance).map(move |instance| (capability, instance))
        };
        let analysis = Language::ANALYSIS.iter().copied().filter(|own| capabilities.contains(own)).flat_map(open);
        let mut resources =
            Resources::with(self.language.memo(analysis.map(|(_, instance)| instance.resource.clone()).collect()));
        for (capability, instance) in capabilities.iter().copied().flat_map(open) {
            Arc::new(Instance { cancel: cancel.clone(), ..instance.clone() }).serve_as(capability, &mut resources);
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

/// The names of two resources with a capability that does not combine, of which one would be silently ignored.
pub(crate) fn rivals<'a>(resources: impl Iterator<Item = &'a Resource> + Clone) -> Option<(Capability, [&'a str; 2])> {
    resources.clone().enumerate().find_map(|(place, resource)| {
        resource.capabilities().filter(|capability| !capability.combines()).find_map(|capability| {
            let other = resources.clone().take(place).find(|other| other.offers(capability))?;
            Some((capability, [other.name(), resource.name()]))
        })
    })
}
