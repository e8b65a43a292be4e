//! The engine, which is the entry point for every request. It picks the language and method, and checks the limits.

mod check;
mod detection;
mod expand;
pub mod limits;
mod output_cache;
mod paraphrase;
mod suggest;
mod tagger;
mod training;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lexent_core::capability::{self, PathQuery};
use lexent_core::judge::features::FeatureSet;
use lexent_core::judge::{self, NegationCheck};
use lexent_core::retrieve::IndexCache;
use lexent_core::tasks::entail::{self, Verdict};
use lexent_core::tasks::entail_word as word;
use lexent_core::tasks::path;
use lexent_core::tasks::substitute::{self, Query, Substitution};
use lexent_core::{Budget, Profile, Resources};

pub use self::check::CheckerTraining;
pub use self::detection::AUTO;
use crate::config::ResourceConfig;
use crate::error::At;
use crate::language::selection::Selection;
use crate::language::tag;
use crate::plugin::Loader;
use crate::resource::{Runtime, Shared};
use crate::schedule::scheduler::Scheduler;
use crate::store::{Policy, Store};
use crate::{Config, Error, Language, Linked, Result};

/// By default, a batch has this many tokens for each thread. More would gain little, and keep others waiting.
const TOKENS_A_THREAD: usize = 256;

/// The language and method that a request names. An empty name means the default.
#[derive(Debug, Clone, Copy, Default)]
pub struct Route<'a> {
    /// A configured language.
    pub language: &'a str,
    /// One of its methods.
    pub method: &'a str,
    /// For `svm` and `kstar`, the features of the model to use. By default, those of the first.
    pub features: Option<FeatureSet>,
    /// Names of the language's resources: those to use, or after `+` and `-`, those to add and to leave out.
    pub resources: &'a [String],
    /// The work that the request may do. By default, there is no limit.
    pub budget: Option<&'a Budget>,
}

/// The answer to a request, and what made it.
#[derive(Debug, Clone)]
pub struct Answer<T> {
    /// The answer itself.
    pub value: T,
    /// The name of the language.
    pub language: String,
    /// The name of the method.
    pub method: &'static str,
    /// The [version](Language::version) of the language's resources.
    pub version: String,
}

/// The configured languages, ready for requests. It never changes: a swap makes another.
pub struct Engine {
    /// The default comes first.
    languages: Vec<Language>,
    shared: Arc<Shared>,
    config: Config,
    may_download: bool,
    indexes: IndexCache,
    /// Where the pair model's outputs for answers are kept, if anywhere. A server keeps none.
    output_cache: Option<PathBuf>,
}

impl Engine {
    /// Loads the plugins and checks their settings. No data is touched until it is needed, and a
    /// request then downloads what it lacks.
    pub fn new(config: Config, linked: &'static [Linked]) -> Result<Self> {
        let threads = config.threads();
        let scheduler = Arc::new(Scheduler::new(config.batch_tokens.map_or(TOKENS_A_THREAD * threads, Into::into)));
        Self::with(config, linked, Arc::new(Runtime { scheduler, threads, connections: Default::default() }))
    }

    fn with(config: Config, linked: &'static [Linked], runtime: Arc<Runtime>) -> Result<Self> {
        let shared =
            Arc::new(Shared { loader: Loader::new(&config, linked)?, store: Store::new(config.home.clone()), runtime });
        let languages = config.languages.iter().map(|(name, language)| Language::new(name, language, &shared));
        let mut engine = Self {
            languages: languages.collect::<Result<_>>()?,
            shared,
            may_download: !config.offline,
            config,
            indexes: IndexCache::default(),
            output_cache: None,
        };
        if engine.languages.is_empty() {
            return Err(Error::Config("`languages` is empty; name one, or leave it out for built-in English".into()));
        }
        let default = engine.position(engine.config.default_language.as_deref().unwrap_or_default());
        let default = default.map_err(|error| Error::Config(format!("`default_language`: {error}")))?;
        engine.languages[..=default].rotate_right(1);
        Ok(engine)
    }

    /// Readies the engine for a server: opens the default language, downloading it if need be, and
    /// every other that was pulled. After that, nothing is downloaded.
    pub fn into_serving(mut self) -> Result<Self> {
        self.languages[0].open(|_| true, self.policy())?;
        self.may_download = false;
        self.open_others(self.policy(), |_| false)?;
        Ok(self)
    }

    /// An engine to serve in place of this one. Whatever is new is opened and verified, and nothing is downloaded.
    pub fn successor(&self, config: Config) -> Result<Self> {
        self.config.allows_change_to(&config)?;
        let next = Self {
            may_download: false,
            ..Self::with(config, self.shared.loader.linked, Arc::clone(&self.shared.runtime))?
        };
        let policy = Policy { verify: true, ..next.policy() };
        next.languages[0].open(|_| true, policy)?;
        next.open_others(policy, |name| {
            self.language(name).is_ok_and(|earlier| earlier.resources().iter().all(|own| own.is_pulled()))
        })?;
        Ok(next)
    }

    /// A language that is not pulled may wait, unless it is `required`.
    fn open_others(&self, policy: Policy, required: impl Fn(&str) -> bool) -> Result<()> {
        self.languages[1..].iter().try_for_each(|language| {
            match language.open(|_| true, Policy { lazy: true, ..policy }) {
                Err(Error::NotPulled { .. }) if !required(language.name()) => Ok(()),
                outcome => outcome,
            }
        })?;
        self.languages.iter().try_for_each(|language| self.check_tagger(language).and(self.check_checker(language)))
    }

    /// Has the engine keep the pair model's outputs for answers in a folder, which is made if need be.
    pub fn with_output_cache(self, folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder).at(folder)?;
        Ok(Self { output_cache: Some(folder.to_owned()), ..self })
    }

    /// What it was made from.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Puts all data of a language in place: downloads and builds what is absent or damaged.
    /// `archives` is a folder in which to look for packages first.
    pub fn pull(&self, language: &str, archives: Option<&Path>) -> Result<()> {
        self.language(language)?.open(|_| true, Policy { archives, repair: true, ..self.policy() })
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
    pub fn substitute(&self, route: Route, query: &Query) -> Result<Answer<Substitution>> {
        let selection = self.select(route)?;
        let method = selection.language.substitution_method(route.method)?;
        limits::check_query(query)?;
        self.run(route, &selection, method.profile(), |resources| substitute::substitute(resources, method, query))
    }

    /// Judges whether a text implies a hypothesis.
    pub fn entail(&self, route: Route, query: &entail::Query) -> Result<Answer<Verdict>> {
        let selection = self.select(route)?;
        let method = selection.entailment_method(route.method, route.features)?;
        limits::check_pair(query)?;
        self.judge(route, &selection, method, |resources, method| {
            entail::entail(resources, &self.indexes, method, query)
        })
    }

    /// Judges whether a sentence entails itself with one word replaced, and the reverse.
    pub fn entail_word(&self, route: Route, query: &word::Query) -> Result<Answer<word::Verdict>> {
        let selection = self.select(route)?;
        let is_named =
            |method: &word::Method| route.method.is_empty() || method.profile().name.eq_ignore_ascii_case(route.method);
        let names = word::Method::ALL.into_iter().map(|method| method.profile().name);
        let method = word::Method::ALL
            .into_iter()
            .find(is_named)
            .ok_or_else(|| Error::unknown("method of lexical entailment", route.method, names))?;
        limits::check_word(query)?;
        self.run(route, &selection, method.profile(), |resources| word::entail(resources, method, query))
    }

    /// Finds a shortest path between two words, each a lemma or a form of one.
    pub fn path(&self, route: Route, query: &PathQuery) -> Result<Answer<capability::Path>> {
        let selection = self.select(route)?;
        limits::check_path(query)?;
        self.run(route, &selection, path::PROFILE, |resources| path::find(resources, query))
    }

    /// Builds the file of a resource, with a language's analysis of any corpus among its sources.
    pub fn build(&self, language: &str, resource: &ResourceConfig, output: &Path) -> Result<()> {
        self.language(language)?.export(resource, output, self.policy())
    }

    fn select(&self, route: Route) -> Result<Selection<'_>> {
        Selection::of(self.language(route.language)?, route.resources)
    }

    /// Runs a task with an entailment method. One that cannot see negation gets a check for it, unless the request names a
    /// set of features, and so asks for the method exactly as its paper has it.
    fn judge<T>(
        &self,
        route: Route,
        selection: &Selection,
        method: &dyn judge::Method,
        task: impl FnOnce(&Resources, &dyn judge::Method) -> lexent_core::Result<T>,
    ) -> Result<Answer<T>> {
        let checked = NegationCheck(method);
        let method = if method.sees_negation() || route.features.is_some() { method } else { &checked };
        self.run(route, selection, method.profile(), |resources| task(resources, method))
    }

    /// Runs an algorithm on the resources of its profile.
    fn run<T>(
        &self,
        route: Route,
        selection: &Selection,
        profile: Profile,
        work: impl FnOnce(&Resources) -> lexent_core::Result<T>,
    ) -> Result<Answer<T>> {
        let mut resources = selection.equip(profile, self.policy(), &route.budget.cloned().unwrap_or_default())?;
        resources.region =
            tag::region(route.language).or_else(|| tag::region(selection.language.name())).map(Into::into);
        self.check_tagger(selection.language)?;
        let value = work(&resources)?;
        Ok(Answer {
            value,
            language: selection.language.name().to_owned(),
            method: profile.name,
            version: selection.language.version(),
        })
    }

    fn position(&self, name: &str) -> Result<usize> {
        let names = || self.languages.iter().map(Language::name);
        let found = if name.is_empty() { Some(0) } else { tag::position(names(), name) };
        found.ok_or_else(|| Error::unknown("language", name, names()))
    }

    fn policy(&self) -> Policy<'static> {
        Policy { network: self.may_download, ..Policy::default() }
    }
}
