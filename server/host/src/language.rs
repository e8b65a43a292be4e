//! A language: a named set of resources, and the methods that they allow.

use std::sync::{Arc, Mutex, PoisonError};

use lexent_core::capability::Capability;
use lexent_core::entailment::{self, Neural};
use lexent_core::substitution::{self, fused::Fused};
use lexent_core::{Profile, Resources};

use crate::config::LanguageConfig;
use crate::methods::Methods;
use crate::plugin::Loader;
use crate::resource::Shared;
use crate::store::Supply;
use crate::{Error, Resource, Result, weights};

/// A configured language.
pub struct Language {
    name: String,
    resources: Vec<Resource>,
    pub(crate) substitution: Methods<dyn substitution::Method>,
    pub(crate) entailment: Methods<dyn entailment::Method>,
    shared: Arc<Shared>,
    /// Held while resources are opened, so that a burst of first requests opens each once.
    opening: Mutex<()>,
}

impl Language {
    pub(crate) fn new(name: &str, config: &LanguageConfig, loader: &Loader, shared: &Arc<Shared>) -> Result<Self> {
        let enabled = config.resources.iter().filter(|(_, resource)| !resource.disabled);
        let resources = enabled.map(|(resource, config)| Resource::describe(name, resource, config, loader, shared));
        let resources = resources.collect::<Result<Vec<_>>>()?;
        check_resources(name, &resources)?;

        let weights = config.substitution_weights.as_deref().map_or_else(|| Ok(weights::builtin()), weights::read)?;
        let substitution: [Box<dyn substitution::Method>; _] = [Box::new(Fused(weights))];
        let entailment: [Box<dyn entailment::Method>; _] = [Box::new(Neural)];
        let can_run = |profile: &Profile| lacking(&resources, profile).is_none();
        Ok(Self {
            name: name.to_owned(),
            substitution: Methods::new(
                "substitution",
                substitution.map(|method| (method.profile(), method)).into(),
                config.substitution_method.as_deref(),
                can_run,
            )?,
            entailment: Methods::new(
                "entailment",
                entailment.map(|method| (method.profile(), method)).into(),
                config.entailment_method.as_deref(),
                can_run,
            )?,
            resources,
            shared: Arc::clone(shared),
            opening: Mutex::new(()),
        })
    }

    /// The name that requests use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its knowledge comes from.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The substitution methods that its resources allow, the default first.
    pub fn substitution_methods(&self) -> Vec<&'static str> {
        self.runnable(self.substitution.profiles())
    }

    /// The entailment methods that its resources allow, the default first.
    pub fn entailment_methods(&self) -> Vec<&'static str> {
        self.runnable(self.entailment.profiles())
    }

    fn runnable<'a>(&self, profiles: impl Iterator<Item = &'a Profile>) -> Vec<&'static str> {
        profiles.filter(|profile| lacking(&self.resources, profile).is_none()).map(|profile| profile.name).collect()
    }

    /// Opens the resources that a method reads, and no others.
    pub(crate) fn equip(&self, profile: Profile, supply: Supply) -> Result<Resources> {
        if let Some(capability) = lacking(&self.resources, &profile) {
            return Err(Error::Unequipped { language: self.name.clone(), method: profile.name, capability });
        }
        let capabilities = || profile.needs.iter().chain(profile.uses).copied();
        self.open(|resource| capabilities().any(|capability| resource.offers(capability)), supply, false)?;

        let mut resources = Resources::default();
        for capability in capabilities() {
            let offering = self.resources.iter().filter(|resource| resource.offers(capability));
            offering
                .filter_map(Resource::instance)
                .for_each(|open| Arc::clone(open).serve_as(capability, &mut resources));
        }
        Ok(resources)
    }

    /// Opens the wanted resources, after downloading and building what they lack. With `repair`, data
    /// that is in place is checked, and built again if it is damaged.
    pub(crate) fn open(&self, wanted: impl Fn(&Resource) -> bool, supply: Supply, repair: bool) -> Result<()> {
        let closed: Vec<_> =
            self.resources.iter().filter(|resource| resource.instance().is_none() && wanted(resource)).collect();
        if closed.is_empty() {
            return Ok(());
        }
        let _opening = self.opening.lock().unwrap_or_else(PoisonError::into_inner);
        let absent = still_closed(closed, repair)?;
        if absent.is_empty() {
            return Ok(());
        }
        // A server's request must not wait for the lock while another process downloads.
        let recipes: Vec<_> = absent.iter().map(|resource| resource.recipe()).collect();
        self.shared.store.check_supply(&self.name, &recipes, supply)?;

        // Another process may have done the work in the meantime.
        let store = self.shared.store.lock()?;
        let absent = still_closed(absent, repair)?;
        store.fetch(&absent.iter().map(|resource| resource.recipe()).collect::<Vec<_>>(), supply)?;
        absent.iter().try_for_each(|resource| resource.build(&store, supply))
    }
}

/// Opens the resources whose data is in place, and returns the others.
fn still_closed(resources: Vec<&Resource>, repair: bool) -> Result<Vec<&Resource>> {
    let closed = resources.into_iter().map(|resource| Ok((!resource.try_open(repair)?).then_some(resource)));
    closed.filter_map(Result::transpose).collect()
}

fn lacking(resources: &[Resource], profile: &Profile) -> Option<Capability> {
    profile.needs.iter().copied().find(|&capability| !resources.iter().any(|resource| resource.offers(capability)))
}

/// Refuses a set in which a resource would be silently ignored.
fn check_resources(language: &str, resources: &[Resource]) -> Result<()> {
    if resources.is_empty() {
        return Err(Error::Config(format!(
            "language `{language}` has no resources; give it a `preset`, or `resources`"
        )));
    }
    for (index, resource) in resources.iter().enumerate() {
        for capability in resource.capabilities().filter(|capability| !capability.combines()) {
            if let Some(other) = resources[..index].iter().find(|other| other.offers(capability)) {
                return Err(Error::Config(format!(
                    "language `{language}` can use one {capability}, but has `{}` and `{}`; set `disabled = true` on one",
                    other.name(),
                    resource.name(),
                )));
            }
        }
    }
    Ok(())
}
