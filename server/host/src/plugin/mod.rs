//! Plugins, from their libraries to the traits of `lexent_core`.
//!
//! `boundary` is the host's side of the C table, and `process` the same for a plugin in another process. The
//! modules that are named for a capability translate it, and check every reply, so that the algorithms can trust what they get.

mod analyzer;
mod boundary;
mod corpus;
mod graph;
mod lexicon;
mod loader;
mod model;
mod process;
mod provider;
mod supervisor;

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use lexent_core::capability::Capability;
use lexent_core::capability::model::ModelInfo;
use lexent_core::{Budget, Error, Resources, Result, Work};
use lexent_sdk::proto::request::Kind;
use lexent_sdk::proto::{self};

pub(crate) use self::loader::Loader;
pub use self::loader::{Linked, host_plugin};
pub(crate) use self::provider::{Connection, Provider};
use crate::schedule::scheduler::Scheduler;

/// What a call costs beyond its bytes, as so many more bytes.
const BYTES_PER_CALL: usize = 100;

/// An open resource, as one request uses it.
#[derive(Clone)]
pub(crate) struct Instance {
    pub connection: Arc<Connection>,
    pub resource: Arc<str>,
    pub plugin: Arc<str>,
    pub scheduler: Arc<Scheduler>,
    pub budget: Budget,
    /// What a model said of itself, once it has been asked.
    pub model_info: Arc<OnceLock<ModelInfo>>,
}

impl Instance {
    /// Enters this among the resources that an algorithm gets.
    pub fn serve_as(self: Arc<Self>, capability: Capability, resources: &mut Resources) {
        match capability {
            Capability::Analyzer => resources.analyzer = Some(self),
            Capability::Lexicon => resources.lexicons.push(self),
            Capability::MaskedModel => resources.masked_model = Some(self),
            Capability::PairModel => resources.pair_model = Some(self),
            Capability::Graph => resources.graph = Some(self),
            Capability::Vectors => resources.vectors = Some(self),
            Capability::Ngrams => resources.ngrams = Some(self),
            Capability::Corpus => resources.corpus = Some(self),
        }
    }

    /// Makes a call, and charges it to the request's budget. The inner result is the plugin's answer.
    fn charged<R: prost::Message + Default>(&self, request: Kind) -> Result<lexent_sdk::Result<R>> {
        self.budget.charge(Work::Bytes(BYTES_PER_CALL + request.encoded_len()))?;
        let reply = self.connection.call::<R>(request);
        self.budget.charge(Work::Bytes(reply.as_ref().map_or(0, R::encoded_len)))?;
        Ok(reply)
    }

    fn call<R: prost::Message + Default>(&self, request: Kind) -> Result<R> {
        self.charged(request)?.map_err(|error| self.fault(error))
    }

    /// Makes a call that a plugin need not answer.
    fn call_optional<R: prost::Message + Default>(&self, request: Kind) -> Result<Option<R>> {
        match self.charged(request)? {
            Err(lexent_sdk::Error::Unsupported(_)) => Ok(None),
            reply => reply.map(Some).map_err(|error| self.fault(error)),
        }
    }

    /// Makes a call that serves other requests too, and so goes ahead even if this one is cancelled. The scheduler has
    /// charged each request for its part.
    fn call_for_all<R: prost::Message + Default>(&self, request: Kind) -> Result<R> {
        self.connection.call(request).map_err(|error| self.fault(error))
    }

    fn fault(&self, problem: impl Display) -> Error {
        Error::Resource {
            resource: self.resource.to_string(),
            plugin: self.plugin.to_string(),
            restarting: self.connection.supervisor().is_some_and(|supervisor| !supervisor.is_up()),
            problem: problem.to_string(),
        }
    }

    /// Converts the answers to a batch. `convert` gives none for one that cannot be right.
    fn batch<T, U>(
        &self,
        asked: usize,
        answers: Vec<T>,
        what: &str,
        convert: impl Fn(T) -> Option<U>,
    ) -> Result<Vec<U>> {
        if answers.len() != asked {
            return Err(self.fault(format_args!("it gave {} answers to {asked} questions", answers.len())));
        }
        self.each(answers, what, convert)
    }

    fn each<T, U>(&self, items: Vec<T>, what: &str, convert: impl Fn(T) -> Option<U>) -> Result<Vec<U>> {
        items.into_iter().map(convert).collect::<Option<_>>().ok_or_else(|| self.fault(format_args!("it gave {what}")))
    }
}

/// A capability that this host does not know is of no use to it.
pub(crate) fn capability(capability: proto::Capability) -> Option<Capability> {
    match capability {
        proto::Capability::Unspecified => None,
        proto::Capability::Analyzer => Some(Capability::Analyzer),
        proto::Capability::Lexicon => Some(Capability::Lexicon),
        proto::Capability::MaskedModel => Some(Capability::MaskedModel),
        proto::Capability::PairModel => Some(Capability::PairModel),
        proto::Capability::Graph => Some(Capability::Graph),
        proto::Capability::Vectors => Some(Capability::Vectors),
        proto::Capability::Ngrams => Some(Capability::Ngrams),
        proto::Capability::Corpus => Some(Capability::Corpus),
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}
