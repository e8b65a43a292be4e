use lexent_core::Result;
use lexent_core::capability::{Lexicon, Neighbor, PartOfSpeech, Relation, Usage};
use lexent_sdk::proto::{self, request::Kind};

use super::analyzer::{part_of_speech, wire_part_of_speech};
use super::{Instance, owned};

impl Lexicon for Instance {
    fn look_up(&self, lemmas: &[&str]) -> Result<Vec<Vec<Usage>>> {
        let reply: proto::LookUpResponse = self.call(Kind::LookUp(proto::LookUpRequest { lemmas: owned(lemmas) }))?;
        let usage = |usage: &proto::Usage| Usage {
            part_of_speech: part_of_speech(usage.part_of_speech()),
            frequency: usage.frequency,
        };
        self.batch(lemmas.len(), reply.entries, "a bad entry", |entry| Some(entry.usages.iter().map(usage).collect()))
    }

    fn glosses(&self, start: usize) -> Result<Vec<String>> {
        Ok(self.call::<proto::GlossesResponse>(Kind::Glosses(proto::GlossesRequest { start: start as u32 }))?.texts)
    }

    fn relate(&self, lemma: &str, part_of_speech: Option<PartOfSpeech>, glosses: bool) -> Result<Vec<Neighbor>> {
        let part_of_speech = wire_part_of_speech(part_of_speech).into();
        let reply: proto::RelateResponse =
            self.call(Kind::Relate(proto::RelateRequest { lemma: lemma.to_owned(), part_of_speech, glosses }))?;
        self.each(reply.neighbors, "a neighbour with no lemma or no known relation", |neighbor| {
            Some(Neighbor {
                relation: relation(neighbor.relation())?,
                sense_rank: neighbor.sense_rank.max(1),
                own_sense_rank: Some(neighbor.own_sense_rank).filter(|&rank| rank > 0),
                mutual: neighbor.mutual,
                gloss: neighbor.gloss,
                offensive: neighbor.offensive,
                source: self.resource.clone(),
                lemma: Some(neighbor.lemma).filter(|lemma| !lemma.trim().is_empty())?,
            })
        })
    }
}

fn relation(wire: proto::Relation) -> Option<Relation> {
    match wire {
        proto::Relation::Unspecified => None,
        proto::Relation::Synonym => Some(Relation::Synonym),
        proto::Relation::Hypernym => Some(Relation::Hypernym),
        proto::Relation::Hyponym => Some(Relation::Hyponym),
        proto::Relation::Similar => Some(Relation::Similar),
        proto::Relation::Antonym => Some(Relation::Antonym),
        proto::Relation::Associated => Some(Relation::Associated),
    }
}
