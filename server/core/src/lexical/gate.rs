//! Settles the edits that the analyzer doubts, by asking the masked model whether the word after the target can also
//! follow the substitute: "on" can follow "hinges", but not "requires".

use super::Target;
use crate::capability::model::{FillersRead, Input, Reads, Variant};
use crate::capability::{Fit, MaskedModel, Rewrite};
use crate::text::WordKind;
use crate::{ByteSpan, Resources, Result};

/// How many words the model reads before the target. Each substitute costs a pass over them.
const WORDS_BEFORE: usize = 3;

/// What the model reads after the mask. The text's own words would make it guess the next word after any verb: it
/// expects "of" in "dwells _ five designers".
const CONTINUATION: &str = " ...";

/// How much less likely the next word may be after a substitute than after the target, as a natural logarithm.
const MAX_LOSS: f64 = 2.0;

/// A next word that is less likely than this is not borne out, even if the model does not expect it after the target.
const MIN_LOG_PROBABILITY: f64 = -4.5;

/// A target governs a preposition that is likelier than this after it, as a natural logarithm: about two times in five.
const GOVERNED: f64 = -0.9;

/// So many doubts are settled for a short list too, so that it is the start of a longer one.
const MIN_ALLOWANCE: usize = 20;

/// Decides which rewrites of one target are offered.
pub(super) struct Gate<'a> {
    target: &'a Target<'a>,
    /// None without a model or a function word after the target, or if the query may not spend another pass.
    probe: Option<Probe<'a>>,
    /// How many more substitutes the model may be asked about.
    allowance: usize,
}

impl<'a> Gate<'a> {
    pub fn new(resources: &'a Resources, target: &'a Target<'a>) -> Self {
        let model = resources.masked_model.as_deref().filter(|_| !target.query.one_pass);
        let probe = model.zip(next_word(target)).map(|(model, next)| Probe { target, model, next, after_target: None });
        Self { target, probe, allowance: MIN_ALLOWANCE.max(target.query.limit.saturating_mul(2)) }
    }

    /// Gives the rewrite to offer in place of each, if there is one.
    pub fn settle(&mut self, rewrites: Vec<Rewrite>) -> Result<Vec<Option<Rewrite>>> {
        // A caller's own candidates are all ranked, and without a model a doubt is no reason to leave a word out.
        let is_supplied = !self.target.query.candidates.is_empty();
        let keeps_doubtful = is_supplied || self.probe.is_none();
        // Where targets share their passes, one more for every verb before a preposition would cost too much.
        let may_be_governed = !is_supplied
            && !self.target.query.shares_passes
            && rewrites.iter().any(|rewrite| matches!(rewrite.fit, Fit::UnlessGoverned));
        let probe = self.probe.as_mut().filter(|_| may_be_governed);
        let is_governed = probe.map(Probe::after_target).transpose()?.is_some_and(|score| score > GOVERNED);
        let is_in_doubt = |rewrite: &&Rewrite| match rewrite.fit {
            Fit::Doubtful { .. } => true,
            Fit::UnlessGoverned => is_governed,
            Fit::Sure | Fit::Unfit => false,
        };
        let asked = Vec::from_iter(rewrites.iter().filter(is_in_doubt).take(self.allowance));
        self.allowance -= asked.len();
        let verdicts = self.probe.as_mut().filter(|_| !asked.is_empty()).map(|probe| probe.bears_out(&asked));
        let mut verdicts = verdicts.transpose()?.unwrap_or_default().into_iter();
        let settle = |rewrite: Rewrite| match rewrite.fit {
            Fit::Sure => Some(rewrite),
            Fit::UnlessGoverned => (!is_governed || verdicts.next() != Some(false)).then_some(rewrite),
            Fit::Unfit => is_supplied.then_some(rewrite),
            Fit::Doubtful { .. } if verdicts.next() == Some(true) => Some(rewrite),
            Fit::Doubtful { otherwise: Some(other) } => Some(*other),
            Fit::Doubtful { otherwise: None } => keeps_doubtful.then_some(rewrite),
        };
        Ok(rewrites.into_iter().map(settle).collect())
    }
}

/// Asks the model about the word after a target.
struct Probe<'a> {
    target: &'a Target<'a>,
    model: &'a dyn MaskedModel,
    next: ByteSpan,
    /// Its log-probability after the target, once that is known.
    after_target: Option<f64>,
}

impl Probe<'_> {
    fn after_target(&mut self) -> Result<f64> {
        let known = self.after_target.map_or_else(|| self.after(&[self.target.word()]).map(|scores| scores[0]), Ok)?;
        Ok(*self.after_target.insert(known))
    }

    /// Whether the next word is likely enough after each substitute. Where the analyzer had no doubt of its own, it
    /// need only be possible.
    fn bears_out(&mut self, rewrites: &[&Rewrite]) -> Result<Vec<bool>> {
        let least = self.after_target()? - MAX_LOSS;
        let scores = self.after(&Vec::from_iter(rewrites.iter().map(|rewrite| &*rewrite.text)))?;
        let passes = |(rewrite, score): (&&Rewrite, f64)| {
            score >= MIN_LOG_PROBABILITY && (score >= least || matches!(rewrite.fit, Fit::UnlessGoverned))
        };
        Ok(rewrites.iter().zip(scores).map(passes).collect())
    }

    /// The log-probability of the next word after each of some words. Each is an input of its own: as branches of one
    /// pass, they would see a text that has seen the target.
    fn after(&self, words: &[&str]) -> Result<Vec<f64>> {
        let Target { document, sentence, span, .. } = *self.target;
        let (text, before) = (document.text(), document.words_in((sentence.start..span.start).into()));
        let start = before.len().checked_sub(WORDS_BEFORE).map_or(sentence.start, |first| before[first].span.start);
        let next = self.next.of(text);
        let input = |word: &&str| {
            let before = format!("{}{word} ", &text[start..span.start]);
            let fillers = FillersRead { proposals: vec![0], words: vec![next.to_owned()] };
            Input {
                text: format!("{before}{next}{CONTINUATION}"),
                slot: (before.len()..before.len() + next.len()).into(),
                variants: vec![Variant::Mask],
                reads: Reads { fillers: Some(fillers), ..Reads::default() },
                ..Input::default()
            }
        };
        let outputs = self.model.run(&Vec::from_iter(words.iter().map(input)))?;
        Ok(outputs.iter().map(|output| output.fillers[0].log_probabilities[0]).collect())
    }
}

/// The letters of the word right after the target, if that is a stop word. How likely another word is tells more of
/// its meaning than of grammar.
fn next_word(target: &Target) -> Option<ByteSpan> {
    let text = target.document.text();
    let word = target.document.words_in((target.span.end..target.sentence.end).into()).first()?;
    let is_adjacent = text[target.span.end..word.span.start].chars().all(char::is_whitespace);
    let letters = word.span.of(text).trim_end_matches(|c: char| !c.is_alphabetic());
    let span = ByteSpan::from(word.span.start..word.span.start + letters.len());
    let is_whole = matches!(word.kind, WordKind::Plain | WordKind::Elision) && target.sentence.covers(word.span);
    (word.stop && is_whole && is_adjacent && !span.is_empty()).then_some(span)
}
