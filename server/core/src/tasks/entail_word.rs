//! Lexical entailment (Giuliano, Gliozzo and Strapparava, 2007): does a sentence entail itself with one word
//! replaced, and the reverse?

use std::collections::BTreeSet;

use crate::capability::{Capability, Reading, Rewrite, Sense, Subsumption};
use crate::judge::linking::{SAME_SENSE, implies};
use crate::lexical::{self, Target, candidates, senses};
use crate::tag::RuleTagger;
use crate::{ByteSpan, Edit, Error, Profile, Resources, Result};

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
    /// The edit that turns the sentence into the other one.
    pub edit: Edit,
    /// The probability that the sentence entails the other.
    pub forward: f64,
    /// The probability that the other entails it.
    pub backward: f64,
    /// The word of the text that reverses the direction of inference at the target.
    pub reversed_by: Option<ByteSpan>,
}

impl<'a> Query<'a> {
    /// The request to rank the word as a substitute.
    pub fn substitution(&self, candidates: &'a [String]) -> lexical::Query<'a> {
        lexical::Query { text: self.text, target: self.target, candidates, ..Default::default() }
    }
}

/// Judges both directions.
pub fn entail(resources: &Resources, method: Method, query: &Query) -> Result<Verdict> {
    let word = [query.word.trim().to_owned()];
    let query = query.substitution(&word);
    let document = query.document(resources)?;
    let target = Target::select(resources, &document, &query)?;
    let Replacement { reading, lemma, rewrite } = Replacement::of(resources, &target)?;

    let text = document.text();
    let reversal = document.reversal_at(target.span).filter(|_| method == Method::Fused);
    let changed = rewrite.changes.iter().map(|change| change.span).fold(target.span, ByteSpan::joined);
    let context = target.context().joined(changed);
    let edited = |span| Edit::apply(&rewrite.changes, text, span);
    // The model reads every sentence as if inference ran the usual way, so it is given one in which it does.
    let [old, new] = match reversal.filter(|reversal| reversal.scope.covers(changed)) {
        Some(reversal) => {
            [reversal.scope.of(text), &edited(reversal.scope)].map(|scope| reversal.affirmed(text, context, scope))
        }
        None => [context.of(text).to_owned(), edited(context)],
    };
    let sizes = resources.pair_model()?.count_tokens(&[&old, &new])?;
    if sizes.counts[0] + sizes.counts[1] > sizes.window {
        return Err(Error::SentenceTooLong { tokens: sizes.counts[0].max(sizes.counts[1]), limit: sizes.window / 2 });
    }
    let answers = resources.pair_model()?.classify(&[(&old, &new), (&new, &old)])?;

    let [up, down] = linked_senses(resources, &target, &reading, &lemma)?;
    let wider = implies(answers[0].entailment, up, down.is_some());
    let narrower = implies(answers[1].entailment, down, up.is_some());
    let (forward, backward) = if reversal.is_some() { (narrower, wider) } else { (wider, narrower) };
    Ok(Verdict {
        target: target.source_span(),
        edit: target.edit_to_source(&rewrite),
        forward,
        backward,
        reversed_by: reversal.map(|reversal| document.to_source(reversal.trigger)),
    })
}

/// The query's word in the place of the target.
struct Replacement {
    /// How the target is read.
    reading: Reading,
    /// The word's lemma.
    lemma: String,
    /// The changes to the plain text that put it in.
    rewrite: Rewrite,
}

impl Replacement {
    fn of(resources: &Resources, target: &Target) -> Result<Self> {
        let word = &target.query.candidates[0];
        let entries = resources.entries(word)?;
        let in_class = |reading: &Reading| {
            let class = reading.part_of_speech;
            entries.credible().filter(move |entry| entry.reading.part_of_speech == class)
        };
        // The word's class tells which reading of the target is meant.
        let readings = target.readings.iter().filter(|entry| in_class(&entry.reading).next().is_some());
        let expected = target.document.word_before(target.span).map(|word| word.expects).unwrap_or_default();
        let reading = RuleTagger::Prose.likeliest(readings, expected).unwrap_or(&target.readings[0]).reading.clone();

        // The word is most likely in the target's form already, and failing that in its dictionary form.
        let entry =
            in_class(&reading).min_by_key(|entry| (entry.reading.form != reading.form, !entry.reading.form.is_empty()));
        let lemma = entry.map_or(word, |entry| &entry.reading.lemma).clone();
        let pool = candidates::gather(resources, target, &reading, |_| true)?;
        let spelling = target.case(&reading).apply(pool[0].spellings.first().unwrap_or(word));
        let rewrite = target.rewrites(resources, &reading, &[(&lemma, &spelling)])?.remove(0);
        Ok(Self { reading, lemma, rewrite: rewrite.unwrap_or_else(|| Rewrite::plain(target.span, &spelling)) })
    }
}

/// The probability that the target has a sense here that is a kind of the word, and that it has one of which the word
/// is a kind. Each is none if no lexicon links the two that way.
fn linked_senses(resources: &Resources, target: &Target, reading: &Reading, word: &str) -> Result<[Option<f64>; 2]> {
    let (lemma, class) = ([&*reading.lemma], reading.part_of_speech);
    let (up, down) = (resources.subsume(&lemma, &[word], class)?, resources.subsume(&[word], &lemma, class)?);
    if up.is_empty() && down.is_empty() {
        return Ok([None, None]);
    }
    let Some(probabilities) = senses::in_sentence(resources, target, reading)? else {
        return Ok([up, down].map(|found| (!found.is_empty()).then_some(SAME_SENSE)));
    };
    // Each lexicon's senses have probabilities of their own, and the surest lexicon counts.
    let probability = |found: &[Subsumption], sense_of_target: fn(&Subsumption) -> &Sense| {
        let senses = Vec::from_iter(found.iter().map(sense_of_target).collect::<BTreeSet<_>>());
        let of_lexicon =
            |senses: &[&Sense]| senses.iter().filter_map(|sense| probabilities.get(sense)).sum::<f64>().min(1.0);
        senses.chunk_by(|a, b| a.lexicon == b.lexicon).map(of_lexicon).reduce(f64::max)
    };
    Ok([probability(&up, |found| &found.narrow_sense), probability(&down, |found| &found.wide_sense)])
}
