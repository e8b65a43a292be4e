//! The one way in: takes a request to its language and method.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::thread::available_parallelism;

use lexent_core::capability::{self, Capability, PathQuery};
use lexent_core::entailment::check::{self, Claim};
use lexent_core::entailment::classifier::Classifier;
use lexent_core::entailment::features::FeatureSet;
use lexent_core::entailment::{self, Verdict, word};
use lexent_core::expansion::{self, Term};
use lexent_core::paraphrase::{self, Variant};
use lexent_core::substitution::fused::{Evidence, Fused};
use lexent_core::substitution::{self, Query, Substitution, Target};
use lexent_core::tagging::Tagger;
use lexent_core::{Feature, Profile, Resources};

use crate::config::ResourceConfig;
use crate::methods::Judge;
use crate::plugin::Loader;
use crate::resource::Shared;
use crate::scheduler::Scheduler;
use crate::store::{Policy, Store};
use crate::{Config, Error, Language, Learnt, Linked, Model, Result, limits};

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
    pub fn new(config: &Config, linked: &'static [Linked]) -> Result<Self> {
        let loader = Loader::new(&config.plugin_dirs, linked)?;
        let threads = config.threads.or(available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let scheduler =
            Arc::new(Scheduler::new(config.batch_tokens.map_or(TOKENS_A_THREAD * threads, NonZeroUsize::get)));
        let shared = Arc::new(Shared { loader, store: Store::new(config.home.clone()), scheduler, threads });
        let languages = config.languages.iter().map(|(name, language)| Language::new(name, language, &shared));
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
        self.languages[0].open(|_| true, self.policy())?;
        self.may_download = false;
        for language in &self.languages[1..] {
            match language.open(|_| true, Policy { lazy: true, ..self.policy() }) {
                Err(error @ Error::NotPulled { .. }) => eprintln!("Not serving yet: {error}"),
                outcome => outcome?,
            }
        }
        Ok(self)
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
    pub fn substitute(&self, route: Route, query: &Query) -> Result<Answer<'_, Substitution>> {
        let language = self.language(route.language)?;
        let method = language.substitution_method(route.method)?;
        limits::check_query(query)?;
        self.run(language, method.profile(), |resources| substitution::substitute(resources, method, query))
    }

    /// The weights of a language's `fused` substitution.
    pub fn fused(&self, language: &str) -> Result<&Fused> {
        Ok(&self.language(language)?.methods.fused)
    }

    /// Gives what `fused` sees of a target's candidates, for training it: after its first pass, or after
    /// the second pass over those that `shortlisting` picks.
    pub fn evidence(&self, language: &str, query: &Query, shortlisting: Option<&Fused>) -> Result<Evidence> {
        limits::check_query(query)?;
        let resources = self.language(language)?.equip(Fused::PROFILE, self.policy())?;
        let target = Target::analyze(&resources, query)?;
        let mut evidence = Evidence::gather(&resources, &target)?;
        Ok(if let Some(fused) = shortlisting { fused.shortlist(&resources, &target, &mut evidence)? } else { evidence })
    }

    /// Expands a search query, with the help of the language's masked model if it has one and may use it.
    pub fn expand(
        &self,
        language: &str,
        query: &expansion::Query,
        may_use_model: bool,
    ) -> Result<Answer<'_, Vec<Term>>> {
        let language = self.language(language)?;
        limits::check_expansion(query)?;
        let fused = (may_use_model && language.allows(&Fused::PROFILE)).then_some(&language.methods.fused);
        let uses =
            if fused.is_some() { &[Capability::Analyzer, Capability::MaskedModel] } else { expansion::PROFILE.uses };
        self.run(language, Profile { uses, ..expansion::PROFILE }, |resources| {
            expansion::expand(resources, fused, query)
        })
    }

    /// Makes variants of a text.
    pub fn paraphrase(&self, language: &str, query: &paraphrase::Query) -> Result<Answer<'_, Vec<Variant>>> {
        let language = self.language(language)?;
        limits::check_paraphrase(query)?;
        self.run(language, query.level.profile(), |resources| {
            paraphrase::paraphrase(resources, &language.methods.fused, query)
        })
    }

    /// Judges whether a text implies a hypothesis.
    pub fn entail(&self, route: Route, query: &entailment::Query) -> Result<Answer<'_, Verdict>> {
        let language = self.language(route.language)?;
        let method = language.entailment_method(route.method, route.features)?;
        limits::check_pair(query)?;
        self.run(language, method.profile(), |resources| entailment::entail(resources, method, query))
    }

    /// Judges whether a sentence entails itself with one word replaced, and the reverse.
    pub fn entail_word(&self, route: Route, query: &word::Query) -> Result<Answer<'_, word::Verdict>> {
        let language = self.language(route.language)?;
        let is_named =
            |method: &word::Method| route.method.is_empty() || method.profile().name.eq_ignore_ascii_case(route.method);
        let names = word::Method::ALL.into_iter().map(|method| method.profile().name);
        let method = word::Method::ALL
            .into_iter()
            .find(is_named)
            .ok_or_else(|| Error::unknown("method of lexical entailment", route.method, names))?;
        limits::check_word(query)?;
        self.run(language, method.profile(), |resources| word::entail(resources, method, query))
    }

    /// Checks each sentence of an answer against sources.
    pub fn check(&self, route: Route, answer: &str, sources: &[&str]) -> Result<Answer<'_, Vec<Claim>>> {
        let language = self.language(route.language)?;
        let method = language.entailment_method(route.method, route.features)?;
        limits::check_answer(answer, sources)?;
        self.run(language, method.profile(), |resources| check::check(resources, method, answer, sources))
    }

    /// What training starts from, if the route's method learns. `afresh` sets the present calibration aside.
    pub fn learner(&self, route: Route, afresh: bool) -> Result<Option<Learnt>> {
        let language = self.language(route.language)?;
        Ok(match language.judge(route.method, route.features)? {
            Judge::Fused if afresh => Some(Learnt::Fused(Default::default())),
            Judge::Fused => Some(Learnt::Fused(language.methods.calibrated.clone())),
            Judge::Neural => None,
            Judge::Classifier(learner) => {
                Some(Learnt::Classifier(Classifier::untrained(learner, route.features.unwrap_or(FeatureSet::All))))
            }
        })
    }

    /// Gives the features of a pair, for training a method.
    pub fn measure(&self, language: &str, learnt: &Learnt, query: &entailment::Query) -> Result<Vec<Feature>> {
        limits::check_pair(query)?;
        let method = learnt.method();
        Ok(self
            .run(self.language(language)?, method.profile(), |resources| entailment::measure(resources, method, query))?
            .value)
    }

    /// Makes a model of a method that was trained on a language's features.
    pub fn model(&self, language: &str, learnt: Learnt) -> Result<Model> {
        Model::new(learnt, self.language(language)?.resources())
    }

    /// Finds a shortest path between two words, each a lemma or a form of one.
    pub fn path(&self, language: &str, query: &PathQuery) -> Result<Answer<'_, capability::Path>> {
        const PROFILE: Profile = Profile { name: "path", needs: &[Capability::Graph], uses: Language::ANALYSIS };
        let language = self.language(language)?;
        limits::check_path(query)?;
        self.run(language, PROFILE, |resources| {
            let (graph, mut tagger) = (resources.graph()?, Tagger::new(resources));
            let mut lemma = |word: &str| -> lexent_core::Result<String> {
                let is_known = !graph.distances(&[], &[word], 0)?.units.is_empty();
                let readings = tagger.tag(word)?.readings;
                Ok(if let ([reading], false) = (&readings[..], is_known) {
                    reading.lemma.clone()
                } else {
                    word.to_owned()
                })
            };
            let (from, to) = (lemma(query.from)?, lemma(query.to)?);
            graph.path(&PathQuery { from: &from, to: &to, ..*query })
        })
    }

    /// Opens what a language has for analysing running text.
    pub fn analysis(&self, language: &str) -> Result<Resources> {
        self.language(language)?
            .equip(Profile { name: "analysis", needs: &[], uses: Language::ANALYSIS }, self.policy())
    }

    /// Builds the file of a resource, with a language's analysis of any corpus among its sources.
    pub fn build(&self, language: &str, resource: &ResourceConfig, output: &Path) -> Result<()> {
        self.language(language)?.export(resource, output, self.policy())
    }

    /// Runs an algorithm on the resources of its profile.
    fn run<'a, T>(
        &self,
        language: &'a Language,
        profile: Profile,
        work: impl FnOnce(&Resources) -> lexent_core::Result<T>,
    ) -> Result<Answer<'a, T>> {
        let value = work(&language.equip(profile, self.policy())?)?;
        Ok(Answer { value, route: Route { language: language.name(), method: profile.name, features: None } })
    }

    fn position(&self, name: &str) -> Result<usize> {
        let names = || self.languages.iter().map(Language::name);
        let found = if name.is_empty() { Some(0) } else { names().position(|own| own.eq_ignore_ascii_case(name)) };
        found.ok_or_else(|| Error::unknown("language", name, names()))
    }

    fn policy(&self) -> Policy<'static> {
        Policy { network: self.may_download, ..Policy::default() }
    }
}
