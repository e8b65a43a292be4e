//! Paraphrase: variants of a text in which some words are swapped, and the meaning is kept.

mod swaps;

use std::collections::{BTreeSet, HashMap};

use self::swaps::Swaps;
use crate::capability::Capability;
use crate::rank::fused::Fused;
use crate::text::Document;
use crate::{ByteSpan, Edit, Profile, Resources, Result, Work};

/// How many tries each wanted variant gets. A try may repeat an earlier variant, or fail its check.
const TRIES: usize = 4;

/// How sure the pair model must be, in each direction, that the meaning is kept.
const ENTAILED: f64 = 0.9;

/// The fewest tokens that a model reads for one swap.
const MIN_TOKENS_PER_SWAP: usize = 10;

/// How much care is taken that a variant keeps the meaning.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// Only words that share their commonest sense are swapped.
    NoModel,
    /// One pass of the masked model picks each word.
    OnePass,
    /// Both passes do, and each changed sentence must entail its original and be entailed by it.
    Checked,
}

impl Level {
    /// The resources that it reads.
    pub fn profile(self) -> Profile {
        let needs: &[_] = match self {
            Self::NoModel => &[Capability::Lexicon],
            Self::OnePass => &[Capability::Lexicon, Capability::MaskedModel],
            Self::Checked => &[Capability::Lexicon, Capability::MaskedModel, Capability::PairModel],
        };
        Profile { name: "paraphrase", needs, uses: &[Capability::Analyzer] }
    }
}

/// A request for variants.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// The original.
    pub text: &'a str,
    /// The most variants to give.
    pub count: usize,
    /// The share of the content words to swap in each. At least one is.
    pub swap_rate: f64,
    /// The same seed and text give the same variants.
    pub seed: u64,
    /// How much care to take.
    pub level: Level,
    /// Stretches that no edit may touch.
    pub protected: &'a [ByteSpan],
    /// Stretches that an edit may lie in, but not cross the ends of.
    pub tracked: &'a [ByteSpan],
}

/// A text with some words swapped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variant {
    /// The new text.
    pub text: String,
    /// What turns the original into it, in the order of the text.
    pub edits: Vec<Edit>,
}

impl Variant {
    /// Where a span of the original lies in the variant. No edit may cross its ends.
    pub fn moved(&self, span: ByteSpan) -> ByteSpan {
        let shifted = |offset: usize| {
            let before = self.edits.iter().filter(|edit| edit.span.end <= offset);
            before.fold(offset, |offset, edit| offset + edit.replacement.len() - edit.span.len())
        };
        (shifted(span.start)..shifted(span.end)).into()
    }
}

/// Gives up to `count` different variants. A text with no word that can be swapped safely has none.
pub fn paraphrase(resources: &Resources, fused: &Fused, query: &Query) -> Result<Vec<Variant>> {
    let document = Document::parse(resources, query.text)?;
    let mut swaps = Swaps::find(resources, fused, query, &document)?;
    let mut checker = Checker { resources, query, verdicts: HashMap::new() };
    // The text is part of the seed, so that rows of one length do not all change in the same places.
    let seed = query.text.bytes().fold(query.seed, |seed, byte| seed.wrapping_mul(1_000_003).wrapping_add(byte.into()));
    let mut random = fastrand::Rng::with_seed(seed);
    let content_words = document.words().iter().filter(|word| !word.stop).count();
    let wanted = ((query.swap_rate * content_words as f64).round() as usize).max(1);
    if query.level != Level::NoModel {
        resources.budget.require(Work::Tokens(wanted.min(swaps.sites.len()) * MIN_TOKENS_PER_SWAP))?;
    }

    let (mut variants, mut seen) = (Vec::new(), BTreeSet::new());
    for _ in 0..query.count * TRIES {
        let edits = draw_edits(&mut swaps, &mut checker, &mut random, wanted)?;
        let text = Edit::apply(&edits, query.text, (0..query.text.len()).into());
        if !edits.is_empty() && seen.insert(text.clone()) {
            variants.push(Variant { text, edits });
        }
        if variants.len() == query.count {
            break;
        }
    }
    Ok(variants)
}

/// Draws up to `wanted` swaps that keep the meaning together, and gives them in the order of the text.
fn draw_edits(
    swaps: &mut Swaps,
    checker: &mut Checker,
    random: &mut fastrand::Rng,
    wanted: usize,
) -> Result<Vec<Edit>> {
    let (mut order, mut edits) = (Vec::from_iter(0..swaps.sites.len()), Vec::<Edit>::new());
    random.shuffle(&mut order);
    for site in order {
        checker.resources.budget.charge(Work::Steps(1 + edits.len()))?;
        let sentence = swaps.sites[site].sentence;
        let Some(edit) = swaps.draw(site, random)? else { continue };
        // Each swap was judged in the original sentence, so two must not stand side by side.
        let index = edits.partition_point(|other| other.span < edit.span);
        let neighbours = &edits[index.saturating_sub(1)..edits.len().min(index + 1)];
        if neighbours.iter().all(|other| has_word_between(checker.query.text, other.span, edit.span)) {
            edits.insert(index, edit);
            if !checker.keeps_meaning(sentence, &edits)? {
                edits.remove(index);
            }
        }
        if edits.len() == wanted {
            break;
        }
    }
    Ok(edits)
}

fn has_word_between(text: &str, a: ByteSpan, b: ByteSpan) -> bool {
    !a.overlaps(b) && text[a.end.min(b.end)..a.start.max(b.start)].contains(char::is_alphanumeric)
}

/// Asks the pair model whether an edited sentence means what the original does.
struct Checker<'a> {
    resources: &'a Resources,
    query: &'a Query<'a>,
    /// The verdicts so far, by the span of a sentence and what it became.
    verdicts: HashMap<(ByteSpan, String), bool>,
}

impl Checker<'_> {
    fn keeps_meaning(&mut self, sentence: ByteSpan, edits: &[Edit]) -> Result<bool> {
        if self.query.level != Level::Checked {
            return Ok(true);
        }
        let key = (sentence, Edit::apply(edits, self.query.text, sentence));
        if let Some(&verdict) = self.verdicts.get(&key) {
            return Ok(verdict);
        }
        let (model, old, new) = (self.resources.pair_model()?, sentence.of(self.query.text), key.1.as_str());
        // A sentence that is too long to check is not changed.
        let verdict = model.fits(&[(old, new)])?
            && model.classify(&[(old, new), (new, old)])?.iter().all(|answer| answer.entailment >= ENTAILED);
        self.verdicts.insert(key, verdict);
        Ok(verdict)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::proptest_config(256))]

        #[test]
        fn a_moved_span_holds_what_its_words_became(words in prop::collection::vec(("[aé😀]{1,4}", prop::option::of("[bü]{1,6}")), 1..8)) {
            let (mut text, mut spans, mut edits) = (String::new(), Vec::new(), Vec::new());
            for (word, replacement) in &words {
                let span = ByteSpan::from(text.len()..text.len() + word.len());
                edits.extend(replacement.clone().map(|replacement| Edit { span, replacement }));
                spans.push(span);
                text += word;
            }
            let variant = Variant { text: Edit::apply(&edits, &text, (0..text.len()).into()), edits };
            for (span, (word, replacement)) in spans.into_iter().zip(&words) {
                prop_assert_eq!(variant.moved(span).of(&variant.text), replacement.as_ref().unwrap_or(word));
            }
        }
    }
}
