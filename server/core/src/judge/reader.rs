//! Has a method judge passages against one hypothesis, and weighs what it says.

use super::{Judgement, Method};
use crate::capability::{Label, Probabilities};
use crate::learn::softmax::{logistic, logit};
use crate::retrieve::passage::{Part, Passage};
use crate::retrieve::{self as search, Bearing, Found};
use crate::{ByteSpan, Error, Resources, Result};

/// No text with more bytes than this for each token of the window is worth counting.
const MAX_BYTES_A_TOKEN: usize = 16;

/// Some sentences are tried alone only if they have this much of what their whole passage has.
const SELF_CONTAINED: f64 = 0.5;

/// How many choices of each number of sentences are tried alone.
const TRIES: usize = 2;

#[derive(Debug, Clone)]
pub(crate) struct Judged {
    pub passage: Passage,
    pub judgement: Judgement,
    pub bearing: Bearing,
}

pub(crate) struct Reader<'a> {
    resources: &'a Resources,
    pub method: &'a dyn Method,
    texts: &'a [&'a str],
    hypothesis: &'a str,
    explain: bool,
    /// The tokens that the hypothesis leaves of the pair model's window, if there is such a model.
    room: Option<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(
        resources: &'a Resources,
        method: &'a dyn Method,
        texts: &'a [&'a str],
        hypothesis: &'a str,
        explain: bool,
    ) -> Result<Self> {
        let mut room = None;
        if let Some(model) = &resources.pair_model {
            let sizes = model.count_tokens(&[hypothesis.trim()])?;
            let (tokens, limit) = (sizes.counts[0], sizes.window * 3 / 4);
            if tokens > limit {
                return Err(Error::HypothesisTooLong { tokens, limit });
            }
            room = Some(sizes.window - tokens);
        }
        Ok(Self { resources, method, texts, hypothesis, explain, room })
    }

    pub fn reads_whole(&self, whole: &Passage) -> Result<bool> {
        let most = self.method.appetite().whole_bytes.max(2 * self.hypothesis.len());
        Ok(whole.0[0].span.len() <= most && self.fits(whole)?)
    }

    /// Judges passages that fit the window.
    pub fn read(&self, passages: Vec<Passage>) -> Result<Vec<Judged>> {
        let texts: Vec<_> = passages.iter().map(|passage| passage.text(self.texts)).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let judgements = self.method.judge(self.resources, &texts, self.hypothesis, self.explain)?;
        Ok(passages
            .into_iter()
            .zip(judgements)
            .map(|(passage, judgement)| Judged { passage, judgement, bearing: Bearing::SameTopic })
            .collect())
    }

    /// Judges what a search found. Each further passage is one more chance of support by accident, so the
    /// odds of entailment shrink as a passage has less of the hypothesis than the first.
    pub fn read_found(&self, found: impl IntoIterator<Item = Found>) -> Result<Vec<Judged>> {
        let (mut passages, mut origins) = (Vec::new(), Vec::new());
        for Found { passage, coverage, odds, bearing } in found {
            self.fit(passage, &mut passages)?;
            origins.resize(passages.len(), (coverage, odds, bearing));
        }
        let mut judged = self.read(passages)?;
        for (own, &(coverage, odds, bearing)) in judged.iter_mut().zip(&origins) {
            let odds = odds * if coverage < origins[0].0 { (coverage / origins[0].0).powi(4) } else { 1.0 };
            let mut weighed = own.judgement.probabilities;
            if bearing == Bearing::Unrelated {
                weighed =
                    Probabilities { neutral: weighed.neutral + weighed.contradiction, contradiction: 0.0, ..weighed };
            }
            if odds < 1.0 || bearing == Bearing::Unrelated {
                weighed = weighed.with_entailment(logistic(logit(weighed.entailment, 30.0) + odds.ln()));
                (own.judgement.label, own.judgement.probabilities) = (weighed.verdict(), weighed);
            }
            own.bearing = bearing;
        }
        Ok(judged)
    }

    /// The fewest sentences of a passage that get its label alone.
    pub fn narrow(&self, Judged { passage, judgement, .. }: &Judged) -> Result<Passage> {
        if judgement.label == Label::Neutral || !self.method.appetite().narrows {
            return Ok(passage.clone());
        }
        let parts = self.sentences(passage)?;
        if parts.len() < 2 {
            return Ok(passage.clone());
        }
        let texts: Vec<_> = parts.iter().map(|part| part.span.of(self.texts[part.source])).collect();
        for choices in search::excerpts(self.resources, &texts, self.hypothesis, SELF_CONTAINED)? {
            for places in choices.into_iter().take(TRIES) {
                let excerpt = Passage(places.into_iter().map(|place| parts[place]).collect());
                let text = excerpt.text(self.texts);
                if self.method.judge(self.resources, &[&text], self.hypothesis, false)?[0].label == judgement.label {
                    return Ok(excerpt);
                }
            }
        }
        Ok(passage.clone())
    }

    /// A text that was read whole has not been divided yet.
    fn sentences(&self, passage: &Passage) -> Result<Vec<Part>> {
        let [Part { source, span, .. }] = passage.0[..] else { return Ok(passage.0.clone()) };
        let text = span.of(self.texts[source]);
        let parts = Part::all(source, text, &self.resources.analyzer().tokenize(text)?);
        Ok(parts.into_iter().map(|part| Part { span: part.span.shifted(span.start), ..part }).collect())
    }

    fn fits(&self, passage: &Passage) -> Result<bool> {
        let Some(room) = self.room else { return Ok(true) };
        let worth_counting = passage.runs().map(|run| run.span.len()).sum::<usize>() <= room * MAX_BYTES_A_TOKEN;
        Ok(worth_counting && self.resources.pair_model()?.count_tokens(&[&passage.text(self.texts)])?.counts[0] <= room)
    }

    /// Adds a passage, or overlapping stretches of one that is too long, so that nothing is cut off.
    fn fit(&self, passage: Passage, fitted: &mut Vec<Passage>) -> Result<()> {
        let halves = match passage.0[..] {
            _ if self.fits(&passage)? => None,
            [part] => {
                let (text, span) = (self.texts[part.source], part.span);
                let third = |count| text.floor_char_boundary(span.start + span.len() * count / 3);
                let half = |half| vec![Part { span: ByteSpan::from(half).trimmed(text), ..part }];
                (third(1) > span.start).then(|| [span.start..third(2), third(1)..span.end].map(half))
            }
            ref parts => Some([parts[..parts.len().div_ceil(2)].to_vec(), parts[parts.len() / 2..].to_vec()]),
        };
        match halves {
            Some(halves) => halves.into_iter().try_for_each(|half| self.fit(Passage(half), fitted))?,
            None => fitted.push(passage),
        }
        Ok(())
    }
}

/// Support anywhere settles the question, and failing that a contradiction does. Otherwise the passage
/// that comes closest to support stands for the text.
pub(crate) fn decisive(judged: &[Judged]) -> Option<&Judged> {
    let surest = |label, of| {
        let agreeing = judged.iter().rev().filter(|own| own.judgement.label == label);
        agreeing.max_by(|a, b| a.judgement.probabilities.of(of).total_cmp(&b.judgement.probabilities.of(of)))
    };
    surest(Label::Entailment, Label::Entailment)
        .or_else(|| surest(Label::Contradiction, Label::Contradiction))
        .or_else(|| surest(Label::Neutral, Label::Entailment))
}
