//! Lexical entailment (Giuliano, Gliozzo and Strapparava, 2007): does a sentence entail itself with one word
//! replaced, and the reverse?

use std::collections::BTreeSet;

use crate::capability::{Capability, Edit, Reading, Subsumption};
use crate::learn::softmax::{logistic, logit};
use crate::lexical::senses::{self, Sense};
use crate::lexical::{Target, candidates};
use crate::tag;
use crate::tasks::substitute as substitution;
use crate::text::casing;
use crate::text::vocabulary;
use crate::{ByteSpan, Error, Profile, Resources, Result};

/// With nothing else to go by, how sure it is that two words in one place have the senses in which a lexicon links them.
pub(crate) const LINKED: f64 = 0.97;

/// A way to judge a replacement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The pair model, the lexicons in the sense that the word has here, and the direction that holds there.
    Fused,
    /// The pair model alone.
    Neural,
}

impl Method {
    /// The default comes first.
    pub const ALL: [Self; 2] = [Self::Fused, Self::Neural];

    /// Its name, and the resources that it reads.
    pub fn profile(self) -> Profile {
        let (name, uses): (_, &[_]) = match self {
            Self::Fused => ("fused", &[Capability::Analyzer, Capability::Lexicon, Capability::MaskedModel]),
            Self::Neural => ("neural", &[Capability::Analyzer]),
        };
        Profile { name, needs: &[Capability::PairModel], uses }
    }
}

/// A request to compare a word of a text with another.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// A sentence or a whole document.
    pub text: &'a str,
    /// The word or phrase to replace. An empty span is a caret.
    pub target: ByteSpan,
    /// What replaces it: a lemma, or a form that fits.
    pub word: &'a str,
}

/// The answer to a [`Query`].
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    /// The word or phrase that the query selected.
    pub target: ByteSpan,
    /// What makes the other sentence.
    pub edit: Edit,
    /// The probability that the sentence entails the other.
    pub forward: f64,
    /// The probability that the other entails it.
    pub backward: f64,
    /// The word of the text that turns the direction round at the target.
    pub reversed_by: Option<ByteSpan>,
}

impl<'a> Query<'a> {
    /// The request to rank the word as a substitute.
    pub fn substitution(&self, candidates: &'a [String]) -> substitution::Query<'a> {
        substitution::Query { text: self.text, target: self.target, candidates, ..Default::default() }
    }
}

/// Judges both directions.
pub fn entail(resources: &Resources, method: Method, query: &Query) -> Result<Verdict> {
    let word = [query.word.trim().to_owned()];
    let target = Target::analyze(resources, &query.substitution(&word))?;
    let context = &target.context;
    let (reading, lemma, edit) = replace(resources, &target)?;

    let reversal = context.tokenized.reversal_at(context.target).filter(|_| method == Method::Fused);
    let read = context.span_to_read().joined(edit.span);
    let apply = |span| Edit::apply(std::slice::from_ref(&edit), context.text, span);
    // The model reads every sentence as if it ran the usual way, so it is given one that does.
    let [old, new] = match reversal.filter(|reversal| reversal.scope.covers(edit.span)) {
        Some(reversal) => [reversal.scope.of(context.text), &apply(reversal.scope)]
            .map(|scope| reversal.affirmed(context.text, read, scope)),
        None => [read.of(context.text).to_owned(), apply(read)],
    };
    let sizes = resources.pair_model()?.count_tokens(&[&old, &new])?;
    if sizes.counts[0] + sizes.counts[1] > sizes.window {
        return Err(Error::SentenceTooLong { tokens: sizes.counts[0].max(sizes.counts[1]), limit: sizes.window / 2 });
    }
    let answers = resources.pair_model()?.classify(&[(&old, &new), (&new, &old)])?;

    let [up, down] = beliefs(resources, &target, &reading, &lemma)?;
    let (wider, narrower) =
        (implies(answers[0].entailment, up, down.is_some()), implies(answers[1].entailment, down, up.is_some()));
    let (forward, backward) = if reversal.is_some() { (narrower, wider) } else { (wider, narrower) };
    Ok(Verdict {
        target: context.target.shifted(context.origin),
        edit: Edit { span: edit.span.shifted(context.origin), ..edit },
        forward,
        backward,
        reversed_by: reversal.map(|reversal| reversal.trigger.shifted(context.origin)),
    })
}

/// The probability that one wording implies another, from the pair model's. `linked` is the belief that the
/// words have the senses in which a lexicon says so. A link that only runs the other way speaks against it in
/// any sense: there the other wording is narrower, and elsewhere unrelated.
pub(crate) fn implies(model: f64, linked: Option<f64>, is_converse: bool) -> f64 {
    match linked.or(is_converse.then_some(0.0)) {
        Some(linked) => logistic(logit(linked, 4.0) + 0.5 * logit(model, 5.0)),
        None => model,
    }
}

/// How the target is read, the word's lemma, and the edit that puts the word in the target's form.
fn replace(resources: &Resources, target: &Target) -> Result<(Reading, String, Edit)> {
    let (context, word) = (&target.context, &target.query.candidates[0]);
    let own = vocabulary::credible(vocabulary::look_up(resources, &[word])?.concat());
    // The word's class tells which reading of the target is meant.
    let shares_class =
        |reading: &Reading| own.iter().any(|entry| entry.reading.part_of_speech == reading.part_of_speech);
    let readings = target.readings.iter().filter(|entry| shares_class(&entry.reading));
    let reading = tag::likeliest(readings, context.previous()).unwrap_or(&target.readings[0]).reading.clone();

    let entries = own.iter().filter(|entry| entry.reading.part_of_speech == reading.part_of_speech);
    let entry = entries.min_by_key(|entry| (entry.reading.form != reading.form, !entry.reading.form.is_empty()));
    let lemma = entry.map_or(word, |entry| &entry.reading.lemma).clone();
    let pool = candidates::gather(resources, target, &reading, |_| true)?;
    let spelling = casing::like(context.word(), pool[0].spellings.first().unwrap_or(word));
    let edit = resources.analyzer().agree(context.text, context.target, &reading, &[&spelling])?.remove(0);
    Ok((reading, lemma, edit.unwrap_or(Edit { span: context.target, replacement: spelling })))
}

/// The belief that the target has a sense here that is a kind of the word, and one that the word is a kind
/// of. Each is none where no lexicon links the two so.
fn beliefs(resources: &Resources, target: &Target, reading: &Reading, word: &str) -> Result<[Option<f64>; 2]> {
    let (lemma, class) = ([&*reading.lemma], reading.part_of_speech);
    let (up, down) = (resources.subsume(&lemma, &[word], class)?, resources.subsume(&[word], &lemma, class)?);
    if up.is_empty() && down.is_empty() {
        return Ok([None, None]);
    }
    let Some(beliefs) = senses::in_sentence(resources, target, reading)? else {
        return Ok([up, down].map(|found| (!found.is_empty()).then_some(LINKED)));
    };
    let belief = |found: &[Subsumption], rank: fn(&Subsumption) -> u32| {
        let senses = Vec::from_iter(BTreeSet::from_iter(found.iter().map(|found| (found.source.clone(), rank(found)))));
        let of_source = |senses: &[Sense]| senses.iter().filter_map(|sense| beliefs.get(sense)).sum::<f64>().min(1.0);
        senses.chunk_by(|a, b| a.0 == b.0).map(of_source).reduce(f64::max)
    };
    Ok([belief(&up, |found| found.narrow_sense), belief(&down, |found| found.wide_sense)])
}
