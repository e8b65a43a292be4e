//! The `encoder` plugin: masked and pair models of the BERT family, run on the CPU.
//!
//! A checkpoint is packed once into a file that is mapped when served. `model` runs it with the
//! routines of `kernels`; `masked` and `pair` put a head on top and answer requests.

mod checkpoint;
mod kernels;
mod masked;
mod model;
mod pair;
mod pool;
mod tokenizer;

use std::path::Path;
use std::sync::OnceLock;

use kernels::Kernel;
use lexent_sdk::proto::{self, Capability, DescribeResponse, Filling, Gap, Probabilities};
use lexent_sdk::store::Format;
use lexent_sdk::{Build, Error, MaskedModel, Open, PairModel, Plugin, Result, Settings};
pub use masked::Masked;
use model::{Shape, Weights};
pub use pair::Pair;

const FORMAT: Format = Format { name: "encoder", version: 2 };

/// An open model. Its tokenizer alone takes hundreds of megabytes, so it may be loaded on first use.
pub struct Encoder {
    weights: Weights,
    head: Head,
    labels: Vec<pair::Label>,
    masked: OnceLock<Result<Masked>>,
    pair: OnceLock<Result<Pair>>,
}

impl Encoder {
    /// The model as one that fills gaps.
    pub fn masked(&self) -> Result<&Masked> {
        self.masked.get_or_init(|| Masked::open(&self.weights)).as_ref().map_err(Error::clone)
    }

    /// The model as one that labels pairs of texts.
    pub fn pair(&self) -> Result<&Pair> {
        self.pair.get_or_init(|| Pair::open(&self.weights, &self.labels)).as_ref().map_err(Error::clone)
    }
}

/// What sits on top of the encoder's layers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Head {
    Masked,
    Pair,
}

impl Head {
    fn labels(self, shape: &Shape, settings: &Settings) -> Result<Vec<pair::Label>> {
        match self {
            Self::Masked => Ok(Vec::new()),
            Self::Pair => pair::Label::of_outputs(&shape.labels, settings.get("labels")),
        }
    }

    fn from_settings(settings: &Settings) -> Result<Self> {
        let head = settings.choice("head", &[("masked", Self::Masked), ("pair", Self::Pair)])?;
        head.ok_or_else(|| Error::Invalid("set `head` to `masked` for substitution, or `pair` for entailment".into()))
    }
}

impl Plugin for Encoder {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        settings.allow(&["head", "kernel", "labels"])?;
        let (capability, head) = match Head::from_settings(settings)? {
            Head::Masked => (Capability::MaskedModel, "masked"),
            Head::Pair => (Capability::PairModel, "pair"),
        };
        Ok(DescribeResponse {
            capabilities: vec![capability.into()],
            format: format!("{FORMAT}-{head}-{}", Kernel::from_settings(settings)?.precision()),
            files: checkpoint::FILES.map(String::from).into(),
            ..Default::default()
        })
    }

    fn inspect(settings: &Settings, folder: &Path) -> Result<()> {
        let head = Head::from_settings(settings)?;
        checkpoint::shape(folder)?.map_or(Ok(()), |shape| head.labels(&shape, settings).map(drop))
    }

    fn build(build: &Build) -> Result<()> {
        let [folder] = build.sources.as_slice() else {
            return Err(Error::Invalid("a model has one source: `hub:OWNER/NAME`, or a folder".into()));
        };
        let (head, kernel) = (Head::from_settings(&build.settings)?, Kernel::from_settings(&build.settings)?);
        checkpoint::pack(folder, head, kernel, &build.output)
    }

    fn open(open: &Open) -> Result<Self> {
        pool::start(open.threads)?;
        let weights = Weights::new(open.store(FORMAT)?, Kernel::from_settings(&open.settings)?)?;
        let head = Head::from_settings(&open.settings)?;
        let labels = head.labels(&weights.shape, &open.settings)?;
        let encoder = Self { weights, head, labels, masked: OnceLock::new(), pair: OnceLock::new() };
        match head {
            _ if open.lazy => {}
            Head::Masked => encoder.masked().map(drop)?,
            Head::Pair => encoder.pair().map(drop)?,
        }
        Ok(encoder)
    }

    fn masked_model(&self) -> Option<&dyn MaskedModel> {
        (self.head == Head::Masked).then_some(self)
    }

    fn pair_model(&self) -> Option<&dyn PairModel> {
        (self.head == Head::Pair).then_some(self)
    }
}

impl MaskedModel for Encoder {
    fn fill(&self, gaps: &[Gap]) -> Result<Vec<Filling>> {
        self.masked()?.fill(gaps)
    }

    fn compare(&self, word: &str, others: &[String]) -> Result<Vec<f32>> {
        self.masked()?.compare(word, others)
    }

    fn resemble(&self, trials: &[proto::Trial]) -> Result<Vec<proto::Resemblance>> {
        self.masked()?.resemble(trials)
    }
}

impl PairModel for Encoder {
    fn window(&self) -> Result<usize> {
        self.pair()?.window()
    }

    fn count_tokens(&self, text: &str) -> Result<usize> {
        self.pair()?.count_tokens(text)
    }

    fn classify(&self, pairs: &[proto::Pair]) -> Result<Vec<Probabilities>> {
        self.pair()?.classify(pairs)
    }
}

lexent_sdk::export!(lexent_encoder_plugin, Encoder);
