/// The result of an algorithm, or of a call to a resource.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request has no answer. No message quotes the request's text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The target reaches past the text, or ends before it starts.
    #[error("the target is not a span of the text; give offsets with start <= end <= the text's length")]
    TargetOutside,
    /// The target starts or ends inside a grapheme or a word.
    #[error(
        "the target cuts a word or a character; select whole words, and check that `offset_unit` is the unit \
         that you count in: code points, UTF-8 bytes or UTF-16 units"
    )]
    TargetCutsWord,
    /// The target has no letter or digit.
    #[error("there is no word at the target; select a word, or put the caret in one")]
    NoWordAtTarget,
    /// The target was given as a word that the text lacks.
    #[error("the target word is not in the text; give it whole, in the form and letter case that it has there")]
    WordAbsent,
    /// The target is longer than any word or phrase.
    #[error("the target has {bytes} bytes or more, but the limit is {limit}; select one word or phrase")]
    TargetTooLong {
        /// Its size.
        bytes: usize,
        /// The largest size allowed.
        limit: usize,
    },
    /// The hypothesis leaves the text too little of the model's window.
    #[error(
        "the hypothesis has {tokens} tokens, but the limit is {limit}, most of the model's window; split it into \
         single statements"
    )]
    HypothesisTooLong {
        /// Its size.
        tokens: usize,
        /// The largest size allowed.
        limit: usize,
    },
    /// The sentence around a word does not fit the model's window twice.
    #[error(
        "the target's sentence has {tokens} tokens, but the limit is {limit}, half the model's window; send a shorter one"
    )]
    SentenceTooLong {
        /// Its size.
        tokens: usize,
        /// The largest size allowed.
        limit: usize,
    },
    /// An answer has more sentences than are checked in one request.
    #[error("the answer has {claims} sentences, but the limit is {limit}; check it in parts")]
    TooManyClaims {
        /// Their number.
        claims: usize,
        /// The most allowed.
        limit: usize,
    },
    /// The request's work is past the limit of its [`Budget`](super::Budget).
    #[error("the request takes the work of {tokens} tokens or more, but the limit is {limit}; send it in parts")]
    TooMuchWork {
        /// The work that it has done, or is known to need.
        tokens: usize,
        /// The most allowed.
        limit: usize,
    },
    /// A long text has no sentence at all.
    #[error("the text has nothing to read; send at least one sentence")]
    NothingToRead,
    /// The caller has left, or its deadline has passed.
    #[error("the request was cancelled")]
    Cancelled,
    /// A resource found the request wrong.
    #[error("{0}")]
    Refused(String),
    /// A method was run without a resource that it needs.
    #[error("the language has no {0}")]
    Missing(&'static str),
    /// A resource failed, or gave an answer that cannot be right.
    #[error("resource `{resource}` (plugin `{plugin}`) failed: {problem}")]
    Resource {
        /// Its name in the configuration.
        resource: String,
        /// The plugin that serves it.
        plugin: String,
        /// What went wrong.
        problem: String,
        /// Whether it runs in a process that is being restarted, so that a later try may succeed.
        restarting: bool,
    },
}
