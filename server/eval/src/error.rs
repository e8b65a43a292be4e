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
    /// The engine cannot run the method.
    #[error(transparent)]
    Engine(#[from] lexent_host::Error),
    /// The search engine failed.
    #[error("the search engine failed: {0}")]
    Search(#[from] tantivy::TantivyError),
    /// The engine did not answer an item.
    #[error("item {id}: {cause}")]
    Item {
        /// The item's id in its file.
        id: String,
        /// What the engine said.
        cause: lexent_host::Error,
    },
}

impl From<lexent_source::Error> for Error {
    fn from(error: lexent_source::Error) -> Self {
        Self::File(error.into())
    }
}

impl Error {
    /// Names the item, if the error is about its content.
    pub(crate) fn at_item(id: &str, cause: lexent_host::Error) -> Self {
        match cause {
            lexent_host::Error::Core(_) | lexent_host::Error::Request(_) | lexent_host::Error::Limit { .. } => {
                Self::Item { id: id.to_owned(), cause }
            }
            cause => Self::Engine(cause),
        }
    }
}
