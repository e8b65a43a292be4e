//! Takes a replacement apart into its verb, its reflexive pronoun and its preposition.

use lexent_sdk::Result;
use lexent_sdk::proto::PartOfSpeech;

use super::frame::{Frame, Slot};
use super::valency::Valency;
use crate::edits::sentence::is_finite;
use crate::edits::{Draft, Sentence};

/// A replacement as a plain verb. Its frame puts the pronoun and the preposition back, where the sentence needs them.
pub(super) struct Candidate {
    /// The lemma without them: "refrain" for "refrain from", and "alzare" for "alzarsi".
    pub verb: String,
    pub valency: Option<Valency>,
}

impl Candidate {
    /// Leaves only the plain verb in the draft.
    pub fn take_apart(draft: &mut Draft) -> Result<Self> {
        let (sentence, lemma) = (draft.sentence, draft.replacement.lemma);
        let (plain, preposition) = split_preposition(sentence, lemma);
        let without_reflexive = sentence.grammar.verbs.without_reflexive(plain);
        let valency = match preposition {
            Some(marker) => {
                draft.text.truncate(draft.text.rfind(' ').unwrap_or(draft.text.len()));
                let mut frames = Valency::of(sentence.grammar, plain, &[]).map(|own| own.listed).unwrap_or_default();
                frames.retain(|own| own.marker == marker && !own.has_object);
                let is_reflexive = without_reflexive.is_some();
                frames.push(Frame { marker: marker.to_owned(), is_reflexive, ..Frame::of(Slot::Noun) });
                Some(Valency::only(frames))
            }
            None => Valency::of(sentence.grammar, lemma, draft.replacement.frames),
        };
        if let Some(verb) = &without_reflexive {
            draft.inflect(verb, &sentence.reading.form)?;
        }
        Ok(Self { verb: without_reflexive.unwrap_or_else(|| plain.to_owned()), valency })
    }
}

/// Whether a lemma is `be`, or a phrase with it, and cannot take the target's place. "be aware of" needs a
/// person that "knew" does not show, and the participle of "essere composto" would have to agree with the subject.
pub(super) fn is_unusable_copula(sentence: &Sentence, lemma: &str, frame: Option<&Frame>) -> Result<bool> {
    let (be, form) = (&sentence.grammar.verbs.be, &sentence.reading.form);
    if lemma.split(' ').next() != Some(be) {
        return Ok(false);
    }
    if lemma == be {
        // It may replace a verb of place or state: "what lies ahead".
        let says_where = |frame: &Frame| *frame == Frame::default() && sentence.after(sentence.target).is_some();
        return Ok(
            !is_finite(form) || !frame.is_some_and(|frame| says_where(frame) || *frame == Frame::of(Slot::Adjective))
        );
    }
    let has_one_spelling = sentence.morphology.spellings(be, PartOfSpeech::Verb, form)?.len() == 1;
    Ok(!is_finite(form) || !has_one_spelling || sentence.grammar.agreement.has_genders())
}

/// Whether a lemma is spelt like a form of another verb, and so would be read as that: "could not found".
pub(super) fn is_form_of(sentence: &Sentence, lemma: &str, verb: &str) -> Result<bool> {
    let readings = sentence.morphology.dictionary.readings(lemma)?;
    Ok(readings
        .iter()
        .any(|own| own.part_of_speech() == PartOfSpeech::Verb && own.lemma == verb && !own.form.is_empty()))
}

/// Splits a preposition off the end of a lemma. A particle stays on.
pub(super) fn split_preposition<'a>(sentence: &Sentence, lemma: &'a str) -> (&'a str, Option<&'a str>) {
    let Some((verb, last)) = lemma.rsplit_once(' ') else { return (lemma, None) };
    let particles = &sentence.grammar.particles;
    let is_governed = || {
        let frame = Frame { marker: last.to_owned(), ..Frame::of(Slot::Noun) };
        Valency::of(sentence.grammar, verb, &[]).is_some_and(|own| own.lists(&frame))
    };
    let is_preposition = sentence.syntax.prepositions.contains(last)
        && particles.of(lemma).is_none()
        && (!particles.ambiguous.contains(last)
            || sentence.after(sentence.target).is_some_and(|next| sentence.usual(next) == last)
            || particles.prepositional.contains(&lemma.replace(' ', "_"))
            || is_governed());
    if is_preposition { (verb, Some(last)) } else { (lemma, None) }
}
