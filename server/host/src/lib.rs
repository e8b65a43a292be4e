//! Everything between a request and the algorithms: configuration, plugins, each language's
//! resources, validation and scheduling.
//!
//! The [`Engine`] is synchronous and thread-safe. The server, the command line, evaluation and
//! training all go through it, and so share its limits.

pub mod bulk;
mod bundle;
mod cancel;
pub mod config;
pub mod conformance;
mod documents;
mod engine;
mod error;
mod language;
pub mod limits;
mod methods;
mod model;
mod plugin;
mod progress;
mod resource;
mod scheduler;
mod selection;
mod store;
pub mod weights;

pub use cancel::Cancel;
pub use config::Config;
pub use engine::{Answer, Engine, Route};
pub use error::{Error, Result};
pub use language::Language;
pub use model::{Learnt, Model};
pub use plugin::{Linked, host_plugin};
pub use progress::Progress;
pub use resource::Resource;
