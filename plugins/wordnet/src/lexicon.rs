//! The wordnet as a lexicon: the lemmas one step from a lemma's synsets.

use lexent_graph::sense_id;
use lexent_sdk::proto::{Neighbor, PartOfSpeech, RelateRequest, Relation, SubsumeRequest, Subsumption, Usage};
use lexent_sdk::{Error, Lexicon, Result, spelling};

use crate::Wordnet;
use crate::network::{Link, Sense, Synset};

const GLOSSES_A_PAGE: usize = 5_000;

impl Wordnet {
    fn senses_of(&self, lemma: &str, part_of_speech: PartOfSpeech) -> Result<Vec<Sense>> {
        let mut senses = self.senses.get(spelling::key(lemma))?.unwrap_or_default().senses;
        // A common word does not have the senses of a name or acronym: "it" is not "IT".
        if !is_capitalized(lemma) {
            senses.retain(|sense| !is_capitalized(&sense.member.lemma));
        }
        spelling::keep_closest(&mut senses, lemma, |sense| &sense.member.lemma);
        senses.retain(|sense| part_of_speech.agrees_with(sense.part_of_speech()));
        Ok(senses)
    }

    fn synset(&self, number: u32) -> Result<Synset> {
        self.synsets.get(number.to_be_bytes())?.ok_or_else(|| Error::Damaged(format!("synset {number} is missing")))
    }

    fn follow(&self, synset: &Synset, link: Link) -> Result<Vec<Synset>> {
        let pointers = synset.pointers.iter().filter(|pointer| pointer.link() == link);
        pointers.map(|pointer| self.synset(pointer.target)).collect()
    }

    /// Antonymy joins only a few head words, so this also takes what lies around them: "plunge" is
    /// opposite to "rise" as a kind of "fall", and "tiny" to "huge" through "small" and "large".
    fn opposites(&self, synset: &Synset) -> Result<Vec<Synset>> {
        let around = match synset.part_of_speech() {
            PartOfSpeech::Verb => Some((Link::Hypernym, Link::Hyponym)),
            PartOfSpeech::Adjective => Some((Link::Similar, Link::Similar)),
            _ => None,
        };
        let mut opposites = self.follow(synset, Link::Antonym)?;
        let Some((to_head, from_head)) = around else { return Ok(opposites) };
        if opposites.is_empty() {
            for head in self.follow(synset, to_head)? {
                opposites.extend(self.follow(&head, Link::Antonym)?);
            }
        }
        for head in opposites.clone() {
            opposites.extend(self.follow(&head, from_head)?);
        }
        Ok(opposites)
    }
}

impl Lexicon for Wordnet {
    fn look_up(&self, lemma: &str) -> Result<Vec<Usage>> {
        let senses = self.senses_of(lemma, PartOfSpeech::Unspecified)?;
        let usages = senses.chunk_by(|a, b| a.part_of_speech == b.part_of_speech).map(|senses| Usage {
            part_of_speech: senses[0].part_of_speech,
            frequency: senses.iter().fold(0, |sum, sense| sum.saturating_add(sense.member.frequency)),
            offensive: senses[0].member.offensive,
        });
        Ok(usages.collect())
    }

    fn relate(&self, request: &RelateRequest) -> Result<Vec<Neighbor>> {
        let mut neighbors = Vec::new();
        for sense in self.senses_of(&request.lemma, request.part_of_speech())? {
            let synset = self.synset(sense.synset)?;
            let related = [
                (Relation::Synonym, vec![synset.clone()]),
                (Relation::Hypernym, self.follow(&synset, Link::Hypernym)?),
                (Relation::Hyponym, self.follow(&synset, Link::Hyponym)?),
                (Relation::Similar, self.follow(&synset, Link::Similar)?),
                (Relation::Antonym, self.opposites(&synset)?),
            ];
            for (relation, synsets) in related {
                for Synset { members, number, .. } in synsets {
                    let gloss = if request.glosses {
                        self.glosses.get(number.to_be_bytes())?.unwrap_or_default()
                    } else {
                        String::new()
                    };
                    let others =
                        members.into_iter().filter(|member| request.glosses || member.lemma != sense.member.lemma);
                    neighbors.extend(others.map(|member| Neighbor {
                        lemma: member.lemma,
                        relation: relation.into(),
                        sense_rank: sense.member.rank,
                        own_sense_rank: member.rank,
                        mutual: false,
                        gloss: gloss.clone(),
                        offensive: member.offensive,
                        sense_id: sense_id(sense.synset),
                        own_sense_id: sense_id(number),
                        ..Neighbor::default()
                    }));
                }
            }
        }
        Ok(neighbors)
    }

    /// A synset's number is that of its unit in the graph.
    fn subsume(&self, request: &SubsumeRequest) -> Result<Vec<Subsumption>> {
        self.graph.subsume(request, |lemma| {
            let senses = self.senses_of(lemma, request.part_of_speech())?;
            Ok(senses.iter().map(|sense| (sense.synset, sense.member.rank)).collect())
        })
    }

    /// Many wordnets have few glosses. For a synset with none, its words and its neighbours' stand in.
    fn glosses(&self, start: usize) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for number in (start as u32..).take(GLOSSES_A_PAGE) {
            let Some(gloss) = self.glosses.get(number.to_be_bytes())? else { break };
            if !gloss.is_empty() {
                texts.push(gloss);
                continue;
            }
            let mut synsets = vec![self.synset(number)?];
            if !synsets[0].members.is_empty() {
                synsets.extend(
                    [self.follow(&synsets[0], Link::Hypernym)?, self.follow(&synsets[0], Link::Similar)?].concat(),
                );
            }
            let words = synsets.into_iter().flat_map(|synset| synset.members).map(|member| member.lemma);
            texts.push(words.collect::<Vec<_>>().join(", "));
        }
        Ok(texts)
    }
}

fn is_capitalized(lemma: &str) -> bool {
    lemma.chars().any(char::is_uppercase)
}
