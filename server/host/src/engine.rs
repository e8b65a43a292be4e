//! The one way in: takes a request to its language and method.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::thread::available_parallelism;

use lexent_core::entailment::Verdict;
use lexent_core::substitution::fused::{Evidence, Fused};
use lexent_core::substitution::{self, Query, Substitution, Target};

use crate::plugin::Loader;
use crate::resource::Shared;
use crate::store::{Store, Supply};
use crate::{Config, Error, Language, Linked, Result, limits};

/// The language and method that a request names. An empty name means the default.
#[derive(Debug, Clone, Copy, Default)]
pub struct Route<'a> {
    /// A configured language.
    pub language: &'a str,
    /// One of its methods.
    pub method: &'a str,
}

/// The answer to a request, and the route that it took.
#[derive(Debug, Clone)]
pub struct Answer<'a, T> {
    /// The answer itself.
    pub value: T,
    /// The names of what was used.
    pub route: Route<'a>,
}

/// The configured languages, ready for requests.
pub struct Engine {
    /// The default comes first.
    languages: Vec<Language>,
    may_download: bool,
}

impl Engine {
    /// Loads the plugins and checks their settings. No data is touched until it is needed, and a
    /// request then downloads what it lacks.
    pub fn new(config: &Config, linked: &[Linked]) -> Result<Self> {
        let loader = Loader::new(&config.plugin_dirs, linked)?;
        let threads = config.threads.or(available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let shared = Arc::new(Shared { store: Store::new(config.home.clone()), scheduler: Arc::default(), threads });
        let languages = config.languages.iter().map(|(name, language)| Language::new(name, language, &loader, &shared));
        let mut engine = Self { languages: languages.collect::<Result<_>>()?, may_download: !config.offline };
        if engine.languages.is_empty() {
            return Err(Error::Config("`languages` is empty; name one, or leave it out for built-in English".into()));
        }
        let default = engine.position(config.default_language.as_deref().unwrap_or_default());
        let default = default.map_err(|error| Error::Config(format!("`default_language`: {error}")))?;
        engine.languages[..=default].rotate_right(1);
        Ok(engine)
    }

    /// Readies the engine for a server: opens the default language, downloading it if need be, and
    /// every other that was pulled. After that, nothing is downloaded.
    pub fn into_serving(mut self) -> Result<Self> {
        self.languages[0].open(|_| true, self.supply(), false)?;
        self.may_download = false;
        for language in &self.languages[1..] {
            match language.open(|_| true, self.supply(), false) {
                Err(error @ Error::NotPulled { .. }) => eprintln!("Not serving yet: {error}"),
                outcome => outcome?,
            }
        }
        Ok(self)
    }

    /// Puts all data of a language in place: downloads and builds what is absent or damaged.
    /// `archives` is a folder in which to look for packages first.
    pub fn pull(&self, language: &str, archives: Option<&Path>) -> Result<()> {
        self.language(language)?.open(|_| true, Supply { archives, ..self.supply() }, true)
    }

    /// The configured languages, the default first.
    pub fn languages(&self) -> &[Language] {
        &self.languages
    }

    /// The language of this name, or the default for an empty one.
    pub fn language(&self, name: &str) -> Result<&Language> {
        Ok(&self.languages[self.position(name)?])
    }

    /// Finds the substitutes of a target.
    pub fn substitute(&self, route: Route, query: &Query) -> Result<Answer<'_, Substitution>> {
        let language = self.language(route.language)?;
        let (profile, method) = language.substitution.get(route.method)?;
        limits::check_query(query)?;
        let value = substitution::substitute(&language.equip(profile, self.supply())?, method, query)?;
        Ok(Answer { value, route: Route { language: language.name(), method: profile.name } })
    }

    /// Gives what `fused` substitution sees of a target's candidates, for training it.
    pub fn evidence(&self, language: &str, query: &Query) -> Result<Evidence> {
        limits::check_query(query)?;
        let resources = self.language(language)?.equip(Fused::PROFILE, self.supply())?;
        Ok(Evidence::gather(&resources, &Target::analyze(&resources, query)?)?)
    }

    /// Judges whether a text implies a hypothesis.
    pub fn entail(&self, route: Route, text: &str, hypothesis: &str) -> Result<Answer<'_, Verdict>> {
        let language = self.language(route.language)?;
        let (profile, method) = language.entailment.get(route.method)?;
        limits::check_pair(text, hypothesis)?;
        let value = method.judge(&language.equip(profile, self.supply())?, text, hypothesis)?;
        Ok(Answer { value, route: Route { language: language.name(), method: profile.name } })
    }

    fn position(&self, name: &str) -> Result<usize> {
        let names = || self.languages.iter().map(Language::name);
        let found = if name.is_empty() { Some(0) } else { names().position(|own| own.eq_ignore_ascii_case(name)) };
        found.ok_or_else(|| Error::unknown("language", name, names()))
    }

    fn supply(&self) -> Supply<'static> {
        Supply { network: self.may_download, archives: None }
    }
}
