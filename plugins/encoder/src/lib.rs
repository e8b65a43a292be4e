//! The `encoder` plugin: masked and pair models of the BERT family, run on the CPU.
//!
//! A checkpoint is packed once into a file that is mapped when served. `layout` turns an input into sequences of
//! tokens, and `model` runs those with the routines of `kernels`. `masked` and `pair` are the heads on top, and
//! `runner` leads a batch of inputs through these steps.

mod checkpoint;
mod kernels;
mod layout;
mod masked;
mod model;
mod pair;
mod pool;
mod runner;
mod tokenizer;
mod uncached;
mod unigram;
mod vocabulary;

use std::path::Path;
use std::sync::OnceLock;

use kernels::Kernel;
use lexent_sdk::proto::{Capability, DescribeResponse, InfoResponse, Input, Output};
use lexent_sdk::store::Format;
use lexent_sdk::{Build, Error, Model, Open, Plugin, Result, Settings};
use model::{Shape, Weights};
use runner::Runner;

const FORMAT: Format = Format { name: "encoder", version: 2 };

/// An open model. Its tokenizer takes a while to read, so it may be loaded on first use.
pub struct Encoder {
    weights: Weights,
    role: Role,
    labels: Vec<pair::Label>,
    runner: OnceLock<Result<Runner>>,
}

impl Encoder {
    /// The log-probability of every token of a masked model between two texts, to compare with other runtimes.
    pub fn predict(&self, before: &str, after: &str) -> Result<Vec<f32>> {
        self.runner()?.predict(before, after)
    }

    fn runner(&self) -> Result<&Runner> {
        self.runner.get_or_init(|| Runner::open(&self.weights, self.role, &self.labels)).as_ref().map_err(Error::clone)
    }
}

/// What a model is used for, which decides the head on top of its layers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Masked,
    Pair,
}

impl Role {
    fn labels(self, shape: &Shape, settings: &Settings) -> Result<Vec<pair::Label>> {
        match self {
            Self::Masked => Ok(Vec::new()),
            Self::Pair => pair::Label::of_outputs(&shape.labels, settings.get("labels")),
        }
    }

    fn from_settings(settings: &Settings) -> Result<Self> {
        let role = settings.choice("head", &[("masked", Self::Masked), ("pair", Self::Pair)])?;
        role.ok_or_else(|| Error::Invalid("set `head` to `masked` for substitution, or `pair` for entailment".into()))
    }
}

impl Plugin for Encoder {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        settings.allow(&["exact", "head", "kernel", "labels"])?;
        let (capability, head) = match Role::from_settings(settings)? {
            Role::Masked => (Capability::MaskedModel, "masked"),
            Role::Pair => (Capability::PairModel, "pair"),
        };
        Ok(DescribeResponse {
            capabilities: vec![capability.into()],
            format: format!("{FORMAT}-{head}-{}", Kernel::from_settings(settings)?.family()),
            files: checkpoint::FILES.map(String::from).into(),
            ..Default::default()
        })
    }

    fn inspect(settings: &Settings, folder: &Path) -> Result<()> {
        let role = Role::from_settings(settings)?;
        checkpoint::shape(folder)?.map_or(Ok(()), |shape| role.labels(&shape, settings).map(drop))
    }

    fn build(build: &Build) -> Result<()> {
        let [folder] = build.sources.as_slice() else {
            return Err(Error::Invalid("a model has one source: `hub:OWNER/NAME`, or a folder".into()));
        };
        let (role, kernel) = (Role::from_settings(&build.settings)?, Kernel::from_settings(&build.settings)?);
        checkpoint::pack(folder, role, kernel, &build.output)
    }

    fn open(open: &Open) -> Result<Self> {
        pool::start(open.threads)?;
        let weights = Weights::new(open.store(FORMAT)?, Kernel::from_settings(&open.settings)?)?;
        let role = Role::from_settings(&open.settings)?;
        let labels = role.labels(&weights.shape, &open.settings)?;
        let encoder = Self { weights, role, labels, runner: OnceLock::new() };
        if !open.lazy {
            encoder.runner()?;
        }
        Ok(encoder)
    }

    fn masked_model(&self) -> Option<&dyn Model> {
        (self.role == Role::Masked).then_some(self)
    }

    fn pair_model(&self) -> Option<&dyn Model> {
        (self.role == Role::Pair).then_some(self)
    }
}

impl Model for Encoder {
    fn info(&self) -> Result<InfoResponse> {
        Ok(InfoResponse {
            checkpoint: self.weights.fingerprint()?,
            window: self.runner()?.window as u32,
            layers: self.weights.shape.layers as u32,
            hidden_size: self.weights.shape.hidden as u32,
            branches: self.role == Role::Masked,
        })
    }

    fn count_tokens(&self, text: &str) -> Result<usize> {
        self.runner()?.tokenizer.count(text)
    }

    fn run(&self, inputs: &[Input]) -> Result<Vec<Output>> {
        self.runner()?.run(inputs)
    }
}

lexent_sdk::export!(lexent_encoder_plugin, Encoder);
