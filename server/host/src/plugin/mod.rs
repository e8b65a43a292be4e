//! Plugins, from their libraries to the traits of `lexent_core`.
//!
//! `boundary` is the host's side of the C table. The other modules translate one capability each,
//! and check every reply, so that the algorithms can trust what they get.

mod analyzer;
mod boundary;
mod corpus;
mod graph;
mod lexicon;
mod loader;
mod model;

use std::fmt::Display;
use std::sync::Arc;

use lexent_core::capability::Capability;
use lexent_core::{Error, Resources, Result};
use lexent_sdk::proto::{self, request::Kind};

pub(crate) use self::boundary::{Handle, Plugin};
pub use self::loader::Linked;
pub(crate) use self::loader::Loader;
use crate::scheduler::Scheduler;

/// An open resource.
pub(crate) struct Instance {
    pub handle: Handle,
    pub resource: Arc<str>,
    pub plugin: String,
    pub scheduler: Arc<Scheduler>,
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
        }
    }

    fn call<R: prost::Message + Default>(&self, request: Kind) -> Result<R> {
        self.handle.call(request).map_err(|error| self.fault(error))
    }

    fn fault(&self, problem: impl Display) -> Error {
        Error::Resource {
            resource: self.resource.to_string(),
            plugin: self.plugin.clone(),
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
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}
