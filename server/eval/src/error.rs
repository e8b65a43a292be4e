/// The result of an evaluation or a training run.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run has no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A data file is unreadable or malformed. The message names it.
    #[error(transparent)]
    File(#[from] lexent_sdk::Error),
    /// The files are sound, but do not serve for this run.
    #[error("{0}")]
    Unsuitable(String),
    /// The engine did not answer an item.
    #[error("item {id}: {cause}")]
    Item {
        /// The item's id in its file.
        id: String,
        /// What the engine said.
        cause: lexent_host::Error,
    },
}
