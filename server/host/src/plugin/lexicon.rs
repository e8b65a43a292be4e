use std::collections::HashMap;

use lexent_core::Result;
use lexent_core::capability::{Lexicon, Neighbor, PartOfSpeech, Relation, Subsumption, Usage};
use lexent_sdk::proto::request::Kind;
use lexent_sdk::proto::{self};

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

    fn subsume(&self, narrow: &[&str], wide: &[&str], class: Option<PartOfSpeech>) -> Result<Vec<Subsumption>> {
        let part_of_speech = wire_part_of_speech(class).into();
        let request = Kind::Subsume(proto::SubsumeRequest { narrow: owned(narrow), wide: owned(wide), part_of_speech });
        let Some(reply) = self.call_optional::<proto::SubsumeResponse>(request)? else {
            return self.subsume_directly(narrow, wide, class);
        };
        self.each(reply.subsumptions, "the place of a lemma that was not asked about", |found| {
            Some(Subsumption {
                narrow: Some(found.narrow as usize).filter(|&place| place < narrow.len())?,
                wide: Some(found.wide as usize).filter(|&place| place < wide.len())?,
                narrow_sense: found.narrow_sense.max(1),
                wide_sense: found.wide_sense.max(1),
                steps: found.steps,
                source: self.resource.clone(),
            })
        })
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

impl Instance {
    /// For a lexicon with no taxonomy: its synonyms and direct hyponyms.
    fn subsume_directly(
        &self,
        narrow: &[&str],
        wide: &[&str],
        class: Option<PartOfSpeech>,
    ) -> Result<Vec<Subsumption>> {
        let mut places = HashMap::<_, Vec<_>>::new();
        narrow.iter().enumerate().for_each(|(place, &lemma)| places.entry(lemma).or_default().push(place));
        let mut found = Vec::new();
        for (wide, lemma) in wide.iter().enumerate() {
            for link in self.relate(lemma, class, false)? {
                let Some(steps) = [Relation::Synonym, Relation::Hyponym].iter().position(|own| *own == link.relation)
                else {
                    continue;
                };
                found.extend(places.get(&*link.lemma).into_iter().flatten().map(|&narrow| Subsumption {
                    narrow,
                    wide,
                    narrow_sense: link.own_sense_rank.unwrap_or(1),
                    wide_sense: link.sense_rank,
                    steps: steps as u32,
                    source: link.source.clone(),
                }));
            }
        }
        Ok(found)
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
