//! The lemmas under which the lexicons have the target's synonyms, where that is not the target's own lemma: "give up"
//! for the "gave" of "gave it up", and "studente" for "studentessa".

use super::{Target, candidates};
use crate::capability::{Neighbor, PartOfSpeech, Particle, Reading, Relation};
use crate::resources::{Attestation, Resources};
use crate::{ByteSpan, Result};

const FEMININE: &str = "Gender=Fem";
const MASCULINE: &str = "Gender=Masc";

impl Target<'_> {
    /// Finds the target's particle, if it can be a verb and a lexicon has the two together.
    pub(super) fn find_particle(&self, resources: &Resources) -> Result<Option<Particle>> {
        let Some(verb) = self.readings.iter().find(|entry| entry.is(PartOfSpeech::Verb)) else { return Ok(None) };
        let Some(particle) = resources.analyzer().particle(&self.site(&verb.reading))? else { return Ok(None) };
        let is_listed = resources.entries(&particle.lemma)?.iter().any(|entry| {
            entry.is(PartOfSpeech::Verb)
                && entry.attestation == Attestation::Attested
                && entry.reading.lemma == particle.lemma
        });
        Ok(is_listed.then(|| Particle { span: particle.span.shifted(self.sentence.start), ..particle }))
    }

    /// A reading with the lemma of the verb and its particle together, if there is one.
    pub(super) fn with_particle(&self, reading: &Reading) -> Reading {
        let particle = self.particle.as_ref().filter(|_| reading.part_of_speech == Some(PartOfSpeech::Verb));
        Reading { lemma: particle.map_or(&reading.lemma, |particle| &particle.lemma).clone(), ..reading.clone() }
    }

    /// The target with its particle after it, and the parts of a context that then follow. A model that reads these
    /// proposes words for the two together. Targets that share a pass need one text, so there no particle moves.
    pub(super) fn with_moved_particle(&self, context: ByteSpan) -> (String, Vec<ByteSpan>) {
        let text = self.document.text();
        let between = |particle: ByteSpan| ByteSpan::from(self.span.end..text[..particle.start].trim_end().len());
        let particle = self.particle.as_ref().map(|particle| particle.span).filter(|&span| context.covers(span));
        match particle.filter(|&span| !self.query.shares_passes || between(span).is_empty()) {
            Some(span) => {
                (format!("{} {}", self.word(), span.of(text)), vec![between(span), (span.end..context.end).into()])
            }
            None => (self.word().to_owned(), vec![(self.span.end..context.end).into()]),
        }
    }

    /// The lexicons' links from a reading of the target.
    pub(crate) fn links(&self, resources: &Resources, reading: &Reading, glosses: bool) -> Result<Vec<Neighbor>> {
        let mut links = candidates::neighbors(resources, &self.with_particle(reading), glosses)?;
        if reading.part_of_speech == Some(PartOfSpeech::Noun) && reading.traits.contains(FEMININE) {
            links.extend(links_of_masculine(resources, reading, glosses)?);
        }
        if !links.iter().any(|link| link.relation == Relation::Synonym && link.lemma != reading.lemma) {
            links.extend(super::compounds::links(resources, reading)?);
        }
        Ok(links)
    }
}

/// For a noun that names a woman: the links of the noun for a man, each to its own feminine. Lexicons seldom list those.
fn links_of_masculine(resources: &Resources, reading: &Reading, glosses: bool) -> Result<Vec<Neighbor>> {
    let in_gender = |lemmas: &[&str], gender: &str| {
        resources.analyzer().inflect(lemmas, &Reading { form: gender.to_owned(), ..reading.clone() })
    };
    let Some(lemma) = in_gender(&[&reading.lemma], MASCULINE)?.concat().pop() else { return Ok(Vec::new()) };
    let links = candidates::neighbors(resources, &Reading { lemma, ..reading.clone() }, glosses)?;
    let feminines = in_gender(&Vec::from_iter(links.iter().map(|link| &*link.lemma)), FEMININE)?;
    // A noun with no feminine of its own may serve both sexes. The edit tells.
    let links = links.into_iter().zip(feminines);
    Ok(links.map(|(link, mut feminine)| Neighbor { lemma: feminine.pop().unwrap_or(link.lemma), ..link }).collect())
}
