use lexent_core::Result;
use lexent_core::capability::{Associate, Corpus, Ngrams, Proximity, TermVector, Vectors};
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

impl Corpus for Instance {
    fn associate(&self, query: &[String], limit: usize) -> Result<Vec<Associate>> {
        let query = Some(proto::Lemmas { lemmas: query.to_vec() });
        let reply: proto::AssociateResponse =
            self.call(Kind::Associate(proto::AssociateRequest { query, limit: limit as u32 }))?;
        if reply.associates.len() > limit {
            return Err(
                self.fault(format_args!("it gave {} associates for a limit of {limit}", reply.associates.len()))
            );
        }
        self.each(reply.associates, "a strength outside 0 to 1", |proto::Associate { spellings, strength }| {
            (0.0..=1.0).contains(&strength).then(|| Associate { spellings, strength: strength.into() })
        })
    }

    fn proximities(&self, context: &[String], texts: Vec<Vec<String>>) -> Result<Vec<Proximity>> {
        let asked = texts.len();
        let reply: proto::ProximityResponse = self.call(Kind::Proximity(proto::ProximityRequest {
            context: Some(proto::Lemmas { lemmas: context.to_vec() }),
            texts: texts.into_iter().map(|lemmas| proto::Lemmas { lemmas }).collect(),
        }))?;
        self.batch(asked, reply.proximities, "a cosine outside -1 to 1", |proto::Proximity { cosine, documents }| {
            (-1.0..=1.0).contains(&cosine).then(|| Proximity { cosine: cosine.into(), documents })
        })
    }
}

impl Ngrams for Instance {
    fn counts(&self, ngrams: Vec<String>) -> Result<Vec<u64>> {
        let asked = ngrams.len();
        let reply: proto::CountsResponse = self.call(Kind::Counts(proto::CountsRequest { ngrams }))?;
        self.batch(asked, reply.counts, "a bad count", Some)
    }
}
