//! Lexical entailment (Giuliano, Gliozzo and Strapparava, 2007): does a sentence entail itself with one word
//! replaced, and the reverse?

use std::collections::HashMap;

use crate::capability::{Capability, Edit, Neighbor, Reading, Relation, Subsumption};
use crate::softmax::{logistic, logit};
use crate::substitution::fused::Fused;
use crate::substitution::{self, Method, Target, candidates, casing};
use crate::tagging::Tagger;
use crate::{ByteSpan, Error, Profile, Resources, Result, corpus, senses};

/// The pair model, the lexicons in the sense that the word has here, and the direction that holds there.
pub const FUSED: Profile = Profile {
    name: "fused",
    needs: &[Capability::PairModel],
    uses: &[Capability::Analyzer, Capability::Lexicon, Capability::MaskedModel],
};

/// How many of the target's substitutes vote on its sense.
const VOTERS: usize = 15;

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

/// Judges both directions. Without `substitution`, whose scores tell the sense, the pair model judges alone.
pub fn entail(resources: &Resources, substitution: Option<&Fused>, query: &Query) -> Result<Verdict> {
    let word = [query.word.trim().to_owned()];
    let target = Target::analyze(resources, &query.substitution(&word))?;
    let context = &target.context;
    let (reading, lemma, edit) = replace(resources, &target)?;

    let reversal = context.tokenized.reversal_at(context.target).filter(|_| substitution.is_some());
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
    let (mut wider, mut narrower) = (answers[0].entailment, answers[1].entailment);

    if let Some(fused) = substitution {
        let [up, down] = beliefs(resources, fused, query, &reading, &lemma)?;
        (wider, narrower) = (implies(wider, up, down), implies(narrower, down, up));
    }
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
/// words have the senses in which a lexicon says so, and `converse` the same for the other direction.
pub(super) fn implies(model: f64, linked: Option<f64>, converse: Option<f64>) -> f64 {
    match (linked, converse) {
        (Some(linked), _) => logistic(logit(linked, 4.0) + 0.5 * logit(model, 5.0)),
        (None, Some(converse)) => model * (1.0 - converse),
        (None, None) => model,
    }
}

/// How the target is read, the word's lemma, and the edit that puts the word in the target's form.
fn replace(resources: &Resources, target: &Target) -> Result<(Reading, String, Edit)> {
    let (context, word) = (&target.context, &target.query.candidates[0]);
    let own = crate::vocabulary::credible(crate::vocabulary::look_up(resources, &[word])?.concat());
    // The word's class tells which reading of the target is meant.
    let shares_class =
        |reading: &Reading| own.iter().any(|entry| entry.reading.part_of_speech == reading.part_of_speech);
    let readings = target.readings.iter().filter(|entry| shares_class(&entry.reading));
    let reading =
        crate::tagging::likeliest(readings, context.previous()).unwrap_or(&target.readings[0]).reading.clone();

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
fn beliefs(
    resources: &Resources,
    fused: &Fused,
    query: &Query,
    reading: &Reading,
    word: &str,
) -> Result<[Option<f64>; 2]> {
    let (target, class) = ([&*reading.lemma], reading.part_of_speech);
    let (up, down) = (resources.subsume(&target, &[word], class)?, resources.subsume(&[word], &target, class)?);
    if up.is_empty() && down.is_empty() {
        return Ok([None, None]);
    }
    let links = candidates::neighbors(resources, reading, true)?;
    let request = substitution::Query { part_of_speech: class, one_pass: true, ..query.substitution(&[]) };
    let target = Target::analyze(resources, &request)?;
    let context = &target.context;
    let tokens = context.tokenized.tokens_in(context.span_to_read());
    let readings = Tagger::new(resources).read(context.text, tokens)?;
    let others = corpus::lemmas(tokens.iter().zip(&readings).filter(|(token, _)| !token.span.overlaps(context.target)));

    let is_ambiguous = links.iter().any(|link| link.sense_rank > 1) && !others.is_empty();
    let votes = if is_ambiguous && resources.masked_model.is_some() {
        votes(resources, fused, &target, reading, &links)?
    } else {
        HashMap::new()
    };
    let beliefs = senses::beliefs(resources, &reading.lemma, &links, &others, &votes)?;
    let belief = |found: &[Subsumption], rank: fn(&Subsumption) -> u32| {
        let senses = std::collections::BTreeSet::from_iter(found.iter().map(|found| (&*found.source, rank(found))));
        let of_source =
            |senses: &[senses::Sense]| senses.iter().filter_map(|sense| beliefs.get(sense)).sum::<f64>().min(1.0);
        Vec::from_iter(senses).chunk_by(|a, b| a.0 == b.0).map(of_source).reduce(f64::max)
    };
    Ok([belief(&up, |found| found.narrow_sense), belief(&down, |found| found.wide_sense)])
}

/// How much the target's substitutes here speak for each of its neighbours. A substitute also votes for the
/// hypernyms that it lies close to, so "heron" and "bird" both tell which "crane" this is.
fn votes(
    resources: &Resources,
    fused: &Fused,
    target: &Target,
    reading: &Reading,
    links: &[Neighbor],
) -> Result<HashMap<String, f64>> {
    let mut voters = fused.score(resources, target)?.candidates;
    voters.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut votes: HashMap<_, _> = voters.iter().map(|voter| (voter.lemma.clone(), voter.score)).collect();
    let lemmas = Vec::from_iter(voters.iter().take(VOTERS).map(|voter| &*voter.lemma));
    let hypernyms = Vec::from_iter(links.iter().filter(|link| link.relation == Relation::Hypernym));
    let wide = Vec::from_iter(hypernyms.iter().map(|link| &*link.lemma));

    let below = resources
        .subsume(&lemmas, &wide, reading.part_of_speech)?
        .into_iter()
        .map(|found| (found.narrow, found.wide, found.wide_sense, found.steps));
    let above = resources
        .subsume(&wide, &lemmas, reading.part_of_speech)?
        .into_iter()
        .map(|found| (found.wide, found.narrow, found.narrow_sense, found.steps));
    let close = below.chain(above).filter(|&(_, hypernym, sense, steps)| {
        (1..=2).contains(&steps) && hypernyms[hypernym].own_sense_rank.is_none_or(|own| own == sense)
    });
    for (voter, hypernym) in
        std::collections::BTreeSet::from_iter(close.map(|(voter, hypernym, ..)| (voter, wide[hypernym])))
    {
        *votes.entry(hypernym.to_owned()).or_default() += voters[voter].score;
    }
    Ok(votes)
}
