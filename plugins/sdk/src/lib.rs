//! Write a lexent plugin in safe Rust.
//!
//! Implement [`Plugin`] and one trait for each capability, call [`export!`], and build the crate as
//! a `cdylib` named `lexent_NAME`.
//!
//! ```
//! use lexent_sdk::proto::*;
//! use lexent_sdk::{Lexicon, Plugin, Result, Settings};
//!
//! struct Sofas;
//!
//! impl Plugin for Sofas {
//!     fn describe(settings: &Settings) -> Result<DescribeResponse> {
//!         settings.allow(&[])?;
//!         Ok(DescribeResponse { capabilities: vec![Capability::Lexicon.into()], ..Default::default() })
//!     }
//!
//!     fn open(_: &lexent_sdk::Open) -> Result<Self> {
//!         Ok(Sofas)
//!     }
//!
//!     fn lexicon(&self) -> Option<&dyn Lexicon> {
//!         Some(self)
//!     }
//! }
//!
//! impl Lexicon for Sofas {
//!     fn look_up(&self, lemma: &str) -> Result<Vec<Usage>> {
//!         Ok(Vec::from_iter((lemma == "sofa").then(Usage::default)))
//!     }
//!
//!     fn relate(&self, request: &RelateRequest) -> Result<Vec<Neighbor>> {
//!         let couch = Neighbor { lemma: "couch".into(), relation: Relation::Synonym.into(), ..Default::default() };
//!         Ok(Vec::from_iter((request.lemma == "sofa").then_some(couch)))
//!     }
//! }
//!
//! lexent_sdk::export!(lexent_sofas_plugin, Sofas);
//! ```

pub mod abi;
mod capability;
mod dispatch;
mod error;
mod export;
mod plugin;
pub mod source;
pub mod spelling;
pub mod store;

/// The messages of `lexent.plugin.v1`.
pub mod proto {
    include!(concat!(env!("OUT_DIR"), "/lexent.plugin.v1.rs"));

    impl PartOfSpeech {
        /// Whether two classes are the same, or one is not known.
        pub fn agrees_with(self, other: Self) -> bool {
            self == other || [self, other].contains(&Self::Unspecified)
        }
    }

    impl From<std::ops::Range<usize>> for Span {
        fn from(range: std::ops::Range<usize>) -> Self {
            // A protobuf message, and so a text, is smaller than 4 GiB.
            Self { start: range.start as u32, end: range.end as u32 }
        }
    }

    impl From<Span> for std::ops::Range<usize> {
        fn from(span: Span) -> Self {
            span.start as usize..span.end as usize
        }
    }
}

pub use capability::{
    Analyzer, Corpus, Graph, Lexicon, Model, Model as MaskedModel, Model as PairModel, Ngrams, Vectors,
};
pub use error::{Error, Result, nearest, quieten_panics};
pub use lexent_source::xml;
pub use plugin::{Build, Open, Plugin, Settings};
