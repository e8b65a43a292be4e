//! The `neural` method: the pair model alone.

use super::{Method, Verdict, passages};
use crate::capability::{Capability, Label, PairModel};
use crate::{ByteSpan, Error, Profile, Resources, Result};

/// No text with more bytes than this for each token of the window is worth counting: it is searched.
const MAX_BYTES_A_TOKEN: usize = 16;

/// The `neural` method.
#[derive(Debug, Clone, Copy)]
pub struct Neural;

impl Method for Neural {
    fn profile(&self) -> Profile {
        Profile { name: "neural", needs: &[Capability::PairModel], uses: &[Capability::Analyzer] }
    }

    fn judge(&self, resources: &Resources, text: &str, hypothesis: &str) -> Result<Verdict> {
        let reader = Reader::new(resources.pair_model()?, text, hypothesis.trim())?;
        let whole = ByteSpan::from(0..text.len()).trimmed(text);
        if reader.fits(whole)? {
            return reader.read(&[whole]).map(|mut verdicts| verdicts.remove(0));
        }

        let passages = passages::search(resources.analyzer(), text, hypothesis)?;
        let spans = passages.iter().map(|passage| passage.span());
        let Some(verdict) = decisive(reader.read(&reader.fitted(spans)?)?) else { return Err(Error::NothingToRead) };

        // The evidence is one sentence, if that alone gives the same answer.
        let label = verdict.probabilities.label();
        let parts = passages.iter().find(|passage| passage.span() == verdict.evidence && passage.parts.len() > 1);
        let Some(passage) = parts.filter(|_| label != Label::Neutral) else { return Ok(verdict) };
        let agreeing = reader.read(&reader.fitted(passage.parts.iter().copied())?)?.into_iter();
        Ok(surest(agreeing, label).unwrap_or(verdict))
    }
}

/// Support anywhere settles the question. Otherwise the passage that matches best does: a model
/// often calls an unrelated passage a contradiction.
fn decisive(verdicts: Vec<Verdict>) -> Option<Verdict> {
    surest(verdicts.iter().cloned(), Label::Entailment).or(verdicts.into_iter().next())
}

fn surest(verdicts: impl Iterator<Item = Verdict>, label: Label) -> Option<Verdict> {
    let agreeing = verdicts.filter(|verdict| verdict.probabilities.label() == label);
    agreeing.max_by(|a, b| a.probabilities.of(label).total_cmp(&b.probabilities.of(label)))
}

/// Has the model read spans of a text against one hypothesis.
struct Reader<'a> {
    model: &'a dyn PairModel,
    text: &'a str,
    hypothesis: &'a str,
    /// The tokens that the hypothesis leaves for the text.
    room: usize,
}

impl<'a> Reader<'a> {
    fn new(model: &'a dyn PairModel, text: &'a str, hypothesis: &'a str) -> Result<Self> {
        let sizes = model.count_tokens(&[hypothesis])?;
        let (tokens, limit) = (sizes.counts[0], sizes.window / 2);
        if tokens > limit {
            return Err(Error::HypothesisTooLong { tokens, limit });
        }
        Ok(Self { model, text, hypothesis, room: sizes.window - tokens })
    }

    fn fits(&self, span: ByteSpan) -> Result<bool> {
        let worth_counting = span.len() <= self.room * MAX_BYTES_A_TOKEN;
        Ok(worth_counting && self.model.count_tokens(&[span.of(self.text)])?.counts[0] <= self.room)
    }

    /// Replaces each span that is too long by overlapping parts of it, so that nothing is cut off.
    fn fitted(&self, spans: impl IntoIterator<Item = ByteSpan>) -> Result<Vec<ByteSpan>> {
        let mut fitted = Vec::new();
        for span in spans {
            let third = |count| self.text.floor_char_boundary(span.start + span.len() * count / 3);
            if third(1) == span.start || self.fits(span)? {
                fitted.push(span);
            } else {
                let halves = [span.start..third(2), third(1)..span.end];
                fitted.extend(self.fitted(halves.map(|half| ByteSpan::from(half).trimmed(self.text)).to_vec())?);
            }
        }
        Ok(fitted)
    }

    fn read(&self, spans: &[ByteSpan]) -> Result<Vec<Verdict>> {
        let pairs: Vec<_> = spans.iter().map(|span| (span.of(self.text), self.hypothesis)).collect();
        let probabilities = self.model.classify(&pairs)?.into_iter();
        Ok(probabilities
            .zip(spans)
            .map(|(probabilities, &evidence)| Verdict { probabilities, evidence, features: Vec::new() })
            .collect())
    }
}
