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

use lexent_sdk::proto::{Capability, DescribeResponse};
use lexent_sdk::store::Format;
use lexent_sdk::{Build, Error, MaskedModel, Open, PairModel, Plugin, Result, Settings};

use kernels::Kernel;
pub use masked::Masked;
pub use pair::Pair;

const FORMAT: Format = Format { name: "encoder", version: 1 };

/// An open model.
pub enum Encoder {
    /// One that fills gaps.
    Masked(Box<Masked>),
    /// One that labels pairs of texts.
    Pair(Box<Pair>),
}

/// What sits on top of the encoder's layers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Head {
    Masked,
    Pair,
}

impl Head {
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
        })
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
        let store = open.store(FORMAT)?;
        let weights = model::Weights::new(&store, Kernel::from_settings(&open.settings)?)?;
        Ok(match Head::from_settings(&open.settings)? {
            Head::Masked => Self::Masked(Masked::open(&weights)?.into()),
            Head::Pair => Self::Pair(Pair::open(&weights, open.settings.get("labels"))?.into()),
        })
    }

    fn masked_model(&self) -> Option<&dyn MaskedModel> {
        match self {
            Self::Masked(model) => Some(model.as_ref()),
            Self::Pair(_) => None,
        }
    }

    fn pair_model(&self) -> Option<&dyn PairModel> {
        match self {
            Self::Masked(_) => None,
            Self::Pair(model) => Some(model.as_ref()),
        }
    }
}

lexent_sdk::export!(lexent_encoder_plugin, Encoder);
