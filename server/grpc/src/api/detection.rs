//! The texts by which each request's language is found, if it is `auto`.

use lexent_host::AUTO;
use tonic::Status;

use super::Api;
use crate::proto;
use crate::status::status;

/// What a request says of its language.
#[derive(Default)]
pub struct Sample<'a> {
    language: &'a str,
    texts: Vec<&'a str>,
    /// What the texts are compared with. It may be in another language.
    sources: Vec<&'a str>,
}

/// A request that may leave its language open.
pub trait Sampled {
    /// Its language and its texts.
    fn sample(&self) -> Sample<'_>;
}

impl Api {
    /// The name of the language that a request is in, if it asks to have that found.
    pub(super) fn detect(&self, request: &impl Sampled) -> Result<Option<String>, Status> {
        let Sample { language, texts, sources } = request.sample();
        // A language that is configured under this name keeps it.
        if !language.eq_ignore_ascii_case(AUTO) || self.engine.language(language).is_ok() {
            return Ok(None);
        }
        Ok(Some(self.engine.detect_pair(&texts, &sources, &self.budget).map_err(status)?.name().to_owned()))
    }
}

/// Implements [`Sampled`] for requests whose texts are all in one language.
macro_rules! sampled {
    ($($request:ident: $($text:ident),+;)+) => {$(
        impl Sampled for proto::$request {
            fn sample(&self) -> Sample<'_> {
                Sample { language: &self.language, texts: vec![$(&self.$text),+], sources: Vec::new() }
            }
        }
    )+};
}

sampled! {
    SubstituteRequest: text;
    SuggestRequest: text;
    ExpandRequest: query;
    ParaphraseRequest: text;
    EntailWordRequest: text;
    FindPathRequest: from, to;
}

impl Sampled for proto::EntailRequest {
    fn sample(&self) -> Sample<'_> {
        Sample { language: &self.language, texts: vec![&self.hypothesis], sources: vec![&self.text] }
    }
}

impl Sampled for proto::CheckRequest {
    fn sample(&self) -> Sample<'_> {
        let sources = self.passages.iter().map(|passage| passage.text.as_str()).collect();
        Sample { language: &self.language, texts: vec![&self.answer, &self.question], sources }
    }
}

impl Sampled for proto::ListLanguagesRequest {
    fn sample(&self) -> Sample<'_> {
        Sample::default()
    }
}
