use lexent_core::Result;
use lexent_core::capability::{Ngrams, TermVector, Vectors};
use lexent_sdk::proto::request::Kind;
use lexent_sdk::proto::{self};

use super::{Instance, owned};

impl Vectors for Instance {
    fn vectors(&self, lemmas: &[&str]) -> Result<Vec<Option<TermVector>>> {
        let reply: proto::VectorsResponse = self.call(Kind::Vectors(proto::VectorsRequest { terms: owned(lemmas) }))?;
        let dimensions = reply.vectors.iter().map(|vector| vector.domains.len()).max().unwrap_or(0);
        self.batch(
            lemmas.len(),
            reply.vectors,
            "a vector of another length, or not of numbers",
            |proto::TermVector { domains, idf }| {
                let sound = [0, dimensions].contains(&domains.len())
                    && domains.iter().chain([&idf]).all(|value| value.abs() < 1e6);
                sound.then(|| (!domains.is_empty()).then(|| TermVector { domains: domains.into(), idf }))
            },
        )
    }
}

impl Ngrams for Instance {
    fn counts(&self, ngrams: Vec<String>) -> Result<Vec<u64>> {
        let asked = ngrams.len();
        let reply: proto::CountsResponse = self.call(Kind::Counts(proto::CountsRequest { ngrams }))?;
        self.batch(asked, reply.counts, "a bad count", Some)
    }
}
