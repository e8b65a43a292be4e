//! Inference in downward-entailing contexts, such as those after "not", "without" and "every".
//!
//! A pair model takes "no poodle" to imply "no dog", as it would without the "no". So the inference is split into two
//! questions that the model answers well. Is the hypothesis's wording narrower than the text's, in the sentence with
//! its "no" taken out? And does the text, with that wording put in, imply the hypothesis?

use super::MAX_LOG_ODDS;
use super::alignment::{self, ContentWord, ContentWords, Link, lacking};
use super::insertion::Insertion;
use crate::capability::{PartOfSpeech, Probabilities, Relation, Reversal};
use crate::judge::linking::{SAME_SENSE, implies};
use crate::learn::softmax::{logistic, logit};
use crate::{ByteSpan, Edit, Resources, Result};

/// The most content words that are taken for one term, as in "small red car".
const MAX_TERM_WORDS: usize = 3;

/// How many scopes of the text are compared with one of the hypothesis. Where the text has more, they are those at
/// the same relative place, since two long lists mostly keep their order.
const MAX_COMPARED_SCOPES: usize = 8;

/// A sentence with more scopes than this is a list. Each of its scopes is then read only as far as its neighbours, so
/// that the cost stays linear.
const MAX_SCOPES_IN_CONTEXT: usize = 3;

/// The odds that a wording implies itself with one more modifier are multiplied by this. A model readily takes a typical
/// modifier for implied: "a helmet" for "a protective helmet".
const DROPPED_MODIFIER_ODDS: f64 = 0.1;

/// The text, with each reversed scope reworded like its counterpart in the hypothesis.
pub(super) struct ScopeRewrite {
    reworded: String,
    steps: Vec<Step>,
}

/// One scope of the text, before and after its rewording.
#[derive(Debug, Clone)]
pub(super) struct Step {
    pub trigger: ByteSpan,
    scope: ByteSpan,
    pub old: String,
    pub new: String,
    /// The sentence without its reversal, with the old wording and with the new one.
    affirmed: [String; 2],
    /// What the new wording is to the old, if the lexicons link all the words that differ.
    relation: Option<Relation>,
    /// Whether the new wording only leaves out words of the old, a noun or an adjective among them.
    drops_modifier: bool,
}

/// What follows from the model's answers.
pub(super) struct Outcome<'a> {
    pub probabilities: Probabilities,
    /// Each step, with the probabilities that its new wording is narrower, and that it is wider.
    pub steps: Vec<(&'a Step, f64, f64)>,
}

impl ScopeRewrite {
    /// Gives none if text and hypothesis do not differ inside a scope.
    pub fn find(resources: &Resources, text: &ContentWords, hypothesis: &ContentWords) -> Result<Option<Self>> {
        let (stated, claimed) = (text.document.reversals(), hypothesis.document.reversals());
        let mut steps = Vec::<Step>::new();
        for (index, claimed_scope) in claimed.iter().enumerate() {
            let centre = index * stated.len() / claimed.len();
            let first =
                centre.saturating_sub(MAX_COMPARED_SCOPES / 2).min(stated.len().saturating_sub(MAX_COMPARED_SCOPES));
            let mut best = None::<Comparison>;
            for stated_scope in stated[first..].iter().take(MAX_COMPARED_SCOPES) {
                if steps.iter().all(|step| step.scope != stated_scope.scope) {
                    let comparison = Comparison::new(resources, (text, stated_scope), (hypothesis, claimed_scope))?;
                    if best.as_ref().is_none_or(|best| comparison.fit > best.fit) {
                        best = Some(comparison);
                    }
                }
            }
            if let Some(best) = best {
                steps.extend(best.step(resources, text, hypothesis)?);
            }
        }
        if steps.is_empty() {
            return Ok(None);
        }
        steps.sort_by_key(|step| step.scope);
        let edits: Vec<_> = steps.iter().map(|step| Edit { span: step.scope, replacement: step.new.clone() }).collect();
        let rewrite = Self { reworded: Edit::apply(&edits, text.text(), (0..text.text().len()).into()), steps };

        // The rewording may push a passage past the window. The model then reads the pair as it is.
        let fits = resources.pair_model()?.fits(&Vec::from_iter(rewrite.questions(hypothesis.text())))?;
        Ok(fits.then_some(rewrite))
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
            let (mut narrower, wider) = (next().entailment, next().entailment);
            if step.drops_modifier {
                narrower = logistic(logit(narrower, MAX_LOG_ODDS) + DROPPED_MODIFIER_ODDS.ln());
            }
            let linked =
                |relation| step.relation.filter(|own| [relation, Relation::Synonym].contains(own)).map(|_| SAME_SENSE);
            let (down, up) = (linked(Relation::Hyponym), linked(Relation::Hypernym));
            (step, implies(narrower, down, up.is_some()), implies(wider, up, down.is_some()))
        }));
        // Every step narrows; or some step only widens; or the model cannot tell.
        let holds: f64 = steps.iter().map(|(_, narrower, _)| narrower).product();
        let fails = 1.0 - steps.iter().map(|(_, narrower, wider)| 1.0 - (1.0 - narrower) * wider).product::<f64>();
        let open = (1.0 - holds - fails).max(0.0);

        // A step that fails leaves the hypothesis open, unless the rest of the text contradicts it anyway.
        let entailment = holds * reworded.entailment + open * direct.entailment;
        let contradiction = (holds + fails) * reworded.contradiction + open * direct.contradiction;
        let neutral = (1.0 - entailment - contradiction).max(0.0);
        Outcome { probabilities: Probabilities { entailment, neutral, contradiction }, steps }
    }
}

/// A scope of the text beside one of the hypothesis.
struct Comparison<'a> {
    stated: &'a Reversal,
    claimed: &'a Reversal,
    /// The part of the text that is read with its scope.
    context: ByteSpan,
    old_words: Vec<&'a ContentWord>,
    new_words: Vec<&'a ContentWord>,
    /// The old words that the hypothesis's scope lacks, and the new words that the text's scope lacks.
    dropped: Vec<&'a ContentWord>,
    added: Vec<&'a ContentWord>,
    links: Vec<Link<'a>>,
    /// What all the linked new words are to their old ones, if that is one relation.
    relation: Option<Relation>,
    /// How well the two correspond: first by their shared words, then by not widening, then by dropping few words.
    fit: (usize, bool, std::cmp::Reverse<usize>),
}

impl<'a> Comparison<'a> {
    fn new(
        resources: &Resources,
        (text, stated): (&'a ContentWords, &'a Reversal),
        (hypothesis, claimed): (&'a ContentWords, &'a Reversal),
    ) -> Result<Self> {
        let (old_words, new_words) = (text.within(stated.scope), hypothesis.within(claimed.scope));
        let (dropped, added) = (lacking(&old_words, &new_words), lacking(&new_words, &old_words));
        let links = alignment::link(resources, &dropped, &added)?;
        let all_are = |relation| links.iter().all(|link| [relation, Relation::Synonym].contains(&link.relation));
        let relations = [Relation::Synonym, Relation::Hyponym, Relation::Hypernym];
        let relation = relations.into_iter().find(|&relation| !links.is_empty() && all_are(relation));

        let context = context(text, stated);
        let shared = hypothesis.words.len() - lacking(&hypothesis.all(), &text.within(context)).len();
        let matched = shared + links.len() + new_words.len() - added.len();
        let fit = (matched, relation != Some(Relation::Hypernym), std::cmp::Reverse(dropped.len()));
        Ok(Self { stated, claimed, context, old_words, new_words, dropped, added, links, relation, fit })
    }

    /// The step that rewords the text's scope like the hypothesis's, if they differ.
    fn step(&self, resources: &Resources, text: &ContentWords, hypothesis: &ContentWords) -> Result<Option<Step>> {
        let Self { stated, claimed, dropped, added, links, .. } = self;
        let swap = |old: ByteSpan, new: ByteSpan| Edit { span: old, replacement: new.of(hypothesis.text()).to_owned() };
        let insertion = Insertion::find((text, stated.scope), (hypothesis, claimed.scope));
        // A name, a number or a long stretch that only the hypothesis has is new information, however the logic runs.
        // A name that only modifies a noun is not: "no (Italian) wine".
        let adds_information = added.len() > MAX_TERM_WORDS
            || added.iter().any(|word| word.is_name_or_number)
                && !insertion.as_ref().is_some_and(Insertion::is_premodifier);
        let differs_in_content = !dropped.is_empty() || !added.is_empty();
        let swaps_whole = stated.kind == claimed.kind
            && !adds_information
            && match &insertion {
                _ if differs_in_content && stated.generic && claimed.generic => true,
                // Stop words alone count only if nothing else differs, since they may open a phrase outside the scope.
                Some(insertion) if differs_in_content || self.shares_all_content(text, hypothesis) => {
                    insertion.narrows(resources)?
                }
                _ => false,
            };
        let is_all_linked = links.len() == added.len() && links.len() == dropped.len();

        let (mut edits, relation) = if swaps_whole {
            (vec![swap(stated.scope, claimed.scope)], self.relation.filter(|_| is_all_linked))
        } else if !differs_in_content {
            return Ok(None);
        } else if let Some((old, new)) = self.differing_terms().filter(|_| links.is_empty()) {
            (vec![swap(old, new)], None)
        } else {
            (links.iter().map(|link| swap(link.text.span, link.hypothesis.span)).collect(), self.relation)
        };
        edits.sort_by_key(|edit| edit.span);
        edits.dedup_by_key(|edit| edit.span);
        let (old, new) = (stated.scope.of(text.text()), Edit::apply(&edits, text.text(), stated.scope));
        let affirmed = [old, &new].map(|scope| stated.affirmed(text.text(), self.context, scope));
        let is_nominal = |word: &&ContentWord| matches!(word.class, Some(PartOfSpeech::Noun | PartOfSpeech::Adjective));
        Ok((new != old).then(|| Step {
            trigger: stated.trigger,
            scope: stated.scope,
            old: old.to_owned(),
            new,
            affirmed,
            relation,
            drops_modifier: swaps_whole && added.is_empty() && dropped.iter().any(is_nominal),
        }))
    }

    /// Whether the hypothesis and the text around its scope have the same content words.
    fn shares_all_content(&self, text: &ContentWords, hypothesis: &ContentWords) -> bool {
        let (stated, claimed) = (text.within(self.context), hypothesis.within(context(hypothesis, self.claimed)));
        lacking(&stated, &claimed).is_empty() && lacking(&claimed, &stated).is_empty()
    }

    /// The spans in the text and in the hypothesis, if each scope has one short term that the other lacks.
    fn differing_terms(&self) -> Option<(ByteSpan, ByteSpan)> {
        let term = |words: &[&ContentWord], scope: &[&ContentWord]| {
            let span = words.iter().map(|word| word.span).reduce(ByteSpan::joined)?;
            let is_unbroken = scope.iter().filter(|word| span.covers(word.span)).count() == words.len();
            let is_common = !words.iter().any(|word| word.is_name_or_number);
            (is_unbroken && is_common && words.len() <= MAX_TERM_WORDS).then_some(span)
        };
        // A verb that only the text has is no part of the term: "does not own a dog" beside "has no poodle".
        let is_verb = |word: &&ContentWord| word.class == Some(PartOfSpeech::Verb);
        let leading_verbs =
            if self.added.iter().any(is_verb) { 0 } else { self.dropped.iter().copied().take_while(is_verb).count() };
        let dropped = &self.dropped[leading_verbs.min(self.dropped.len().saturating_sub(1))..];
        term(dropped, &self.old_words).zip(term(&self.added, &self.new_words))
    }
}

/// The sentence of a reversal. In a list of many, it is the reversal's own item.
fn context(text: &ContentWords, reversal: &Reversal) -> ByteSpan {
    let sentence = text.document.sentences_around(reversal.scope);
    let scopes = text.document.reversals().iter().filter(|other| sentence.covers(other.scope));
    if scopes.clone().count() <= MAX_SCOPES_IN_CONTEXT {
        return sentence;
    }
    let is_first = scopes.clone().next().is_some_and(|first| first.scope == reversal.scope);
    (if is_first { sentence.start } else { reversal.trigger.start }..reversal.scope.end).into()
}
