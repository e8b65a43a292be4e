//! Inference where it runs backwards, as after "not", "without" and "every".
//!
//! A pair model takes "no poodle" to imply "no dog", as it would without the "no". So the step is split
//! into two that it does well. Is the hypothesis's wording narrower than the text's, in the sentence
//! with its "no" taken out? And does the text, with that wording put in, imply the hypothesis?

use super::alignment::{self, Sentence, Word, lacking};
use crate::capability::{Edit, PartOfSpeech, Probabilities, Relation, Reversal};
use crate::tasks::entail_word::{LINKED, implies};
use crate::{ByteSpan, Resources, Result};

/// A stretch of more content words than this is not taken for one term.
const MAX_TERM: usize = 3;

/// The text, reworded like the hypothesis wherever both are reversed.
pub(super) struct Turn {
    reworded: String,
    steps: Vec<Step>,
}

/// One scope of the text, before and after.
#[derive(Debug, Clone)]
pub(super) struct Step {
    pub trigger: ByteSpan,
    scope: ByteSpan,
    pub old: String,
    pub new: String,
    /// The sentence with each of the two, and no reversal.
    affirmed: [String; 2],
    /// What the new wording is to the old, where the lexicons account for all that differs.
    relation: Option<Relation>,
}

/// What the model's answers come to.
pub(super) struct Outcome<'a> {
    pub probabilities: Probabilities,
    /// Each step, with the probabilities that its new wording is narrower, and that it is wider.
    pub steps: Vec<(&'a Step, f64, f64)>,
}

impl Turn {
    /// Finds none where the two do not differ under a reversal.
    pub fn find(resources: &Resources, text: &Sentence, hypothesis: &Sentence) -> Result<Option<Self>> {
        let mut steps = Vec::<Step>::new();
        for claimed in &hypothesis.tagged.tokenized.reversals {
            let is_free = |stated: &&Reversal| steps.iter().all(|step| step.scope != stated.scope);
            let tries = text
                .tagged
                .tokenized
                .reversals
                .iter()
                .filter(is_free)
                .map(|stated| compare(resources, (text, stated), (hypothesis, claimed)));
            let best = tries.collect::<Result<Vec<_>>>()?.into_iter().rev().max_by_key(|(fit, _)| *fit);
            steps.extend(best.and_then(|(_, step)| step));
        }
        if steps.is_empty() {
            return Ok(None);
        }
        steps.sort_by_key(|step| step.scope);
        let edits: Vec<_> = steps.iter().map(|step| Edit { span: step.scope, replacement: step.new.clone() }).collect();
        let turn = Self { reworded: Edit::apply(&edits, text.text, (0..text.text.len()).into()), steps };

        // The rewording may push a passage past the window. The model then reads the pair as it is.
        let sizes = resources
            .pair_model()?
            .count_tokens(&Vec::from_iter(turn.questions(hypothesis.text).flat_map(<[&str; 2]>::from)))?;
        Ok(sizes.counts.chunks(2).all(|pair| pair[0] + pair[1] <= sizes.window).then_some(turn))
    }

    /// The pairs that the model has to read.
    pub fn questions<'a>(&'a self, hypothesis: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let probes = self.steps.iter().flat_map(|Step { affirmed: [old, new], .. }| [(&**new, &**old), (old, new)]);
        [(&*self.reworded, hypothesis)].into_iter().chain(probes)
    }

    /// Takes the answers to its [`questions`](Self::questions). `direct` is the answer for the pair as it is.
    pub fn outcome(&self, direct: Probabilities, answers: &mut impl Iterator<Item = Probabilities>) -> Outcome<'_> {
        let mut next = || answers.next().expect("the model answers every question");
        let reworded = next();
        let steps = Vec::from_iter(self.steps.iter().map(|step| {
            let (narrower, wider) = (next().entailment, next().entailment);
            let belief =
                |relation| step.relation.filter(|own| [relation, Relation::Synonym].contains(own)).map(|_| LINKED);
            let (down, up) = (belief(Relation::Hyponym), belief(Relation::Hypernym));
            (step, implies(narrower, down, up.is_some()), implies(wider, up, down.is_some()))
        }));
        let holds: f64 = steps.iter().map(|(_, narrower, _)| narrower).product();
        let fails = 1.0 - steps.iter().map(|(_, narrower, wider)| 1.0 - (1.0 - narrower) * wider).product::<f64>();
        let open = (1.0 - holds - fails).max(0.0);

        // A step that fails leaves the hypothesis open, unless the rest of the text contradicts it anyway.
        let entailment = holds * reworded.entailment + open * direct.entailment;
        let contradiction = (holds + fails) * reworded.contradiction + open * direct.contradiction;
        let probabilities =
            Probabilities { entailment, neutral: (1.0 - entailment - contradiction).max(0.0), contradiction };
        Outcome { probabilities, steps }
    }
}

/// How well a scope of the text answers to one of the hypothesis, and the step between them if they differ.
fn compare(
    resources: &Resources,
    (text, stated): (&Sentence, &Reversal),
    (hypothesis, claimed): (&Sentence, &Reversal),
) -> Result<((usize, bool, usize), Option<Step>)> {
    let (old_words, new_words) = (text.words_in(stated.scope), hypothesis.words_in(claimed.scope));
    let (dropped, added) =
        (lacking(old_words.iter().copied(), &new_words), lacking(new_words.iter().copied(), &old_words));
    let links = alignment::link(resources, &dropped, &added)?;

    let all = |relation| links.iter().all(|link| [relation, Relation::Synonym].contains(&link.relation));
    let relation = [Relation::Synonym, Relation::Hyponym, Relation::Hypernym]
        .into_iter()
        .find(|&relation| !links.is_empty() && all(relation));
    let sentence = text.tagged.tokenized.sentences.iter().find(|sentence| sentence.overlaps(stated.scope));
    let sentence = *sentence.unwrap_or(&stated.scope);
    let around = text.words_in(sentence);
    let shared = hypothesis.words.len() - lacking(&hypothesis.words, &around).len();
    let fit = (
        shared + links.len() + new_words.len() - added.len(),
        relation != Some(Relation::Hypernym),
        usize::MAX - dropped.len(),
    );

    let old = stated.scope.of(text.text);
    let swap = |from: ByteSpan, to: ByteSpan| Edit { span: from, replacement: to.of(hypothesis.text).to_owned() };
    // A name, a number or a long stretch that only the hypothesis has is news, however the logic runs.
    let is_news = added.len() > MAX_TERM || added.iter().any(|word| word.rigid);
    let is_whole = stated.generic && claimed.generic && stated.kind == claimed.kind && !is_news;
    let is_accounted_for = links.len() == added.len() && links.len() == dropped.len();
    let (mut edits, relation) = if dropped.is_empty() && added.is_empty() {
        (Vec::new(), None)
    } else if is_whole {
        (vec![swap(stated.scope, claimed.scope)], relation.filter(|_| is_accounted_for))
    } else if let Some(swapped) = term(&dropped, &added, &old_words, &new_words).filter(|_| links.is_empty()) {
        (vec![swap(swapped.0, swapped.1)], None)
    } else {
        (links.iter().map(|link| swap(link.text.span, link.hypothesis.span)).collect(), relation)
    };
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by_key(|edit| edit.span);
    let new = Edit::apply(&edits, text.text, stated.scope);
    let affirmed = [old, &new].map(|scope| stated.affirmed(text.text, sentence, scope));
    Ok((
        fit,
        (new != old).then(|| Step {
            trigger: stated.trigger,
            scope: stated.scope,
            old: old.to_owned(),
            new,
            affirmed,
            relation,
        }),
    ))
}

/// The stretches of the text and of the hypothesis, if each has one short term that the other lacks.
fn term(dropped: &[&Word], added: &[&Word], old: &[&Word], new: &[&Word]) -> Option<(ByteSpan, ByteSpan)> {
    let is_verb = |word: &Word| word.class == Some(PartOfSpeech::Verb);
    let has_verb = added.iter().any(|word| is_verb(word));
    let stretch = |words: Vec<&Word>, among: &[&Word]| {
        let span = words.iter().map(|word| word.span).reduce(ByteSpan::joined)?;
        let is_unbroken = among.iter().filter(|word| span.covers(word.span)).count() == words.len();
        (is_unbroken && words.len() <= MAX_TERM && !words.iter().any(|word| word.rigid)).then_some(span)
    };
    // A verb that only the text has is no part of the term: "does not own a dog" beside "has no poodle".
    let verbs =
        dropped.iter().take_while(|word| !has_verb && is_verb(word)).count().min(dropped.len().saturating_sub(1));
    stretch(dropped[verbs..].to_vec(), old).zip(stretch(added.to_vec(), new))
}
