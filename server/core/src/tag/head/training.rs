//! Trains a tagger on a treebank.

use std::collections::{BTreeMap, BTreeSet};

use ndarray::{Array1, Array2, Axis};

use super::readings::{self, CRITERIA, OTHER};
use super::states::{self, Passage};
use super::{ENDING, HeadTagger, UPOS};
use crate::capability::Reading;
use crate::learn::head::{Examples, Head, Output, Prediction, Settings};
use crate::learn::softmax::{self, Example};
use crate::resources::{Entries, Entry};
use crate::tag::Upos;
use crate::text::Document;
use crate::{ByteSpan, Resources, Result};

/// On a base-size model, this head takes about 2 MB.
const SETTINGS: Settings = Settings { hidden_units: 192, epochs: 6, dropout: 0.25, seed: 1 };

/// The share of the sentences that are also learnt in another letter case, as queries, chat and headings have it.
const RECASED: [(Case, f64); 3] = [(Case::Lower, 0.15), (Case::Title, 0.08), (Case::Upper, 0.02)];

/// A label with fewer examples is merged into [`OTHER`].
const MIN_EXAMPLES: usize = 10;

/// The most labels of one output, which keeps the head small in a language with many endings.
const MAX_LABELS: usize = 200;

/// One sentence in this many is held out from the head. The weights of the criteria are fitted on those, since a head
/// is too sure of the words that it has seen.
const HELD_OUT_EVERY: usize = 16;

/// The L2 penalty that pulls the weights of the criteria towards trusting the head alone.
const PENALTY: f64 = 3.0;

/// A sentence of a treebank.
#[derive(Debug, Clone, Default)]
pub struct GoldSentence {
    /// The sentence as it was written.
    pub text: String,
    /// Its words in order. The words of a contraction may share a span.
    pub words: Vec<GoldWord>,
}

/// A word of a treebank, with its annotation.
#[derive(Debug, Clone)]
pub struct GoldWord {
    /// Where it stands in its sentence.
    pub span: ByteSpan,
    /// Its class.
    pub upos: Upos,
    /// Its lemma, if the treebank gives one.
    pub lemma: Option<String>,
    /// Its features, such as `Gender=Fem|Number=Plur`.
    pub features: String,
}

/// How a tagger did on the content words of the sentences that its head was not trained on.
#[derive(Debug, Clone, Copy, Default)]
pub struct HeldOut {
    /// The number of those words.
    pub words: usize,
    /// How many get the right lemma.
    pub lemmas: usize,
    /// How many get the right class.
    pub classes: usize,
}

/// Collects the examples of a tagger, and fits it.
pub struct Trainer<'a> {
    resources: &'a Resources,
    layers: Vec<usize>,
    random: fastrand::Rng,
    /// A row for each of `words`.
    inputs: Array2<f32>,
    words: Vec<TrainingWord>,
    sentences: usize,
}

struct TrainingWord {
    spelling: String,
    gold: GoldWord,
    is_held_out: bool,
}

#[derive(Clone, Copy)]
enum Case {
    Lower,
    Title,
    Upper,
}

impl<'a> Trainer<'a> {
    /// Starts with no examples. The resources need a masked model.
    pub fn new(resources: &'a Resources) -> Result<Self> {
        let model = resources.masked_model()?.info()?;
        // The embedding says which word it is, and the middle layers what its role in the sentence is.
        let mut layers = vec![0, model.layers.div_ceil(3), (2 * model.layers).div_ceil(3)];
        layers.dedup();
        Ok(Self {
            inputs: Array2::zeros((0, states::input_size(&layers, model))),
            random: fastrand::Rng::with_seed(SETTINGS.seed),
            words: Vec::new(),
            sentences: 0,
            resources,
            layers,
        })
    }

    /// Runs the model over some sentences, and keeps the states of their words.
    pub fn add(&mut self, sentences: &[GoldSentence]) -> Result<()> {
        let mut copies = Vec::new();
        for sentence in sentences {
            self.sentences += 1;
            let is_held_out = self.sentences.is_multiple_of(HELD_OUT_EVERY);
            let sentence = self.as_tokenized(sentence)?;
            let cases = RECASED.iter().filter(|&&(_, share)| !is_held_out && self.random.f64() < share);
            copies.extend(cases.map(|&(case, _)| (recased(&sentence, case), false)));
            copies.push((sentence, is_held_out));
        }

        let mut passages = Vec::new();
        for &(GoldSentence { ref text, ref words }, is_held_out) in &copies {
            passages.push(Passage { text, words: words.iter().map(|word| word.span).collect() });
            for gold in words {
                self.words.push(TrainingWord { spelling: gold.span.of(text).into(), gold: gold.clone(), is_held_out });
            }
        }
        let inputs = states::of_passages(self.resources.masked_model()?, &self.layers, &passages)?;
        self.inputs.append(Axis(0), inputs.view()).expect("all inputs have one size");
        Ok(())
    }

    /// Fits the tagger. Gives none if there are too few sentences to hold some out.
    pub fn fit(self) -> Result<Option<(HeadTagger, HeldOut)>> {
        let (held_out, rest): (Vec<_>, Vec<_>) = (0..self.words.len()).partition(|&row| self.words[row].is_held_out);
        if held_out.is_empty() || rest.is_empty() {
            return Ok(None);
        }
        let words = Vec::from_iter(held_out.iter().map(|&row| &self.words[row]));
        let entries = self.resources.look_up(&Vec::from_iter(words.iter().map(|word| &*word.spelling)))?;
        let (outputs, labels) = self.outputs(&entries);
        let examples = Examples { states: self.inputs.view(), labels: labels.view(), rows: &rest };
        let head = Head::fit(outputs, examples, SETTINGS);

        let predictions = head.predict(self.inputs.select(Axis(0), &held_out).view());
        let cases = || itertools::izip!(&words, &entries, &predictions);
        let choices =
            Vec::from_iter(cases().filter_map(|(word, entries, prediction)| word.choice(entries, prediction)));
        let head_alone = Array1::from_iter(CRITERIA.map(|name| f64::from(["class", "form"].contains(&name))));
        let reading_weights = softmax::refit(&head_alone, &Vec::from_iter(&choices), PENALTY);

        let mut score = HeldOut::default();
        for (TrainingWord { spelling, gold, .. }, entries, prediction) in cases() {
            let Some(lemma) = gold.lemma.as_ref().filter(|_| gold.upos.is_content()) else { continue };
            let tag = readings::choose(&reading_weights, prediction, spelling, entries);
            score.words += 1;
            score.lemmas += usize::from(tag.reading.lemma.to_lowercase() == lemma.to_lowercase());
            score.classes += usize::from(tag.upos == gold.upos);
        }
        let checkpoint = self.resources.masked_model()?.info()?.checkpoint.clone();
        Ok(Some((HeadTagger { checkpoint, layers: self.layers, head, reading_weights }, score)))
    }

    /// Keeps the words that the analyzer finds too. A contraction that it leaves whole counts as its first word.
    fn as_tokenized(&self, sentence: &GoldSentence) -> Result<GoldSentence> {
        let document = Document::plain(self.resources, &sentence.text)?;
        let gold_of = |span: ByteSpan| {
            let first = sentence.words.partition_point(|word| word.span.start < span.start);
            let parts = Vec::from_iter(sentence.words[first..].iter().take_while(|word| span.covers(word.span)));
            let is_whole = parts.first()?.span.start == span.start && parts.last()?.span.end == span.end;
            is_whole.then(|| GoldWord { span, ..parts[0].clone() })
        };
        Ok(GoldSentence {
            text: sentence.text.clone(),
            words: document.words().iter().filter_map(|word| gold_of(document.to_source(word.span))).collect(),
        })
    }

    /// The head's outputs, and each word's label in each. Only the features that some of `entries` have are learnt,
    /// since the others cannot tell readings apart.
    fn outputs(&self, entries: &[Entries]) -> (Vec<Output>, Array2<Option<usize>>) {
        let features =
            entries.iter().flat_map(|entries| entries.iter()).flat_map(|entry| readings::pairs(&entry.reading.form));
        let features = BTreeSet::from_iter(features.map(|(name, _)| name));

        let (mut outputs, mut labels) = (Vec::new(), Array2::default((self.words.len(), 0)));
        for name in [UPOS, ENDING].into_iter().chain(features) {
            let values = Vec::from_iter(self.words.iter().map(|word| word.label(name)));
            let output = output(name, values.iter().flatten());
            if name == UPOS || output.labels.len() > 1 {
                let index = |label: &str| output.labels.iter().position(|own| own == label);
                let column =
                    values.iter().map(|value| value.as_deref().and_then(|value| index(value).or(index(OTHER))));
                labels.push_column(Array1::from_iter(column).view()).expect("each word has a label");
                outputs.push(output);
            }
        }
        (outputs, labels)
    }
}

impl TrainingWord {
    /// Its label in an output, if the treebank tells.
    fn label(&self, output: &str) -> Option<String> {
        match output {
            UPOS => Some(self.gold.upos.name().to_owned()),
            ENDING => Some(readings::ending_label(&self.spelling, self.gold.lemma.as_ref()?)),
            feature => {
                let found = readings::pairs(&self.gold.features).find(|&(name, _)| name == feature);
                Some(found.map_or(OTHER, |(_, value)| value).to_owned())
            }
        }
    }

    /// The choice among its readings, if one of them has its class and lemma. Among several, those whose features
    /// agree best with the treebank are right.
    fn choice(&self, entries: &[Entry], prediction: &Prediction) -> Option<Example> {
        let lemma = self.gold.lemma.as_ref()?.to_lowercase();
        let agreement = |reading: &Reading| {
            let is_gold = |feature| readings::pairs(&self.gold.features).any(|own| own == feature);
            let sum: i32 = readings::pairs(&reading.form).map(|feature| if is_gold(feature) { 1 } else { -2 }).sum();
            (readings::allows(reading, self.gold.upos) && reading.lemma.to_lowercase() == lemma).then_some(sum)
        };
        let agreements = Vec::from_iter(entries.iter().map(|entry| agreement(&entry.reading)));
        let best = agreements.iter().copied().max()??;
        let votes = Array1::from_iter(agreements.iter().map(|&own| f64::from(own == Some(best))));
        Some(Example { features: readings::measure(prediction, &self.spelling, entries), votes: &votes / votes.sum() })
    }
}

/// An output with the commonest of some labels. Every class is kept, however rare.
fn output<'a>(name: &str, values: impl Iterator<Item = &'a String>) -> Output {
    let mut counts = BTreeMap::<&str, usize>::new();
    values.filter(|value| *value != OTHER).for_each(|value| *counts.entry(value).or_default() += 1);
    let mut counts = Vec::from_iter(counts.into_iter().filter(|&(_, count)| name == UPOS || count >= MIN_EXAMPLES));
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let labels = counts.into_iter().take(MAX_LABELS).map(|(label, _)| label).chain((name != UPOS).then_some(OTHER));
    Output { name: name.to_owned(), labels: labels.map(str::to_owned).collect() }
}

/// A sentence with its words in another letter case.
fn recased(sentence: &GoldSentence, case: Case) -> GoldSentence {
    let (mut copy, mut end) = (GoldSentence::default(), 0);
    for word in &sentence.words {
        let (between, spelling) = (&sentence.text[end..word.span.start], word.span.of(&sentence.text));
        copy.text += between;
        let start = copy.text.len();
        let is_minor = [Upos::Det, Upos::Adp, Upos::Cconj, Upos::Part].contains(&word.upos) || between.is_empty();
        match case {
            Case::Lower => copy.text += &spelling.to_lowercase(),
            Case::Upper => copy.text += &spelling.to_uppercase(),
            Case::Title if is_minor && start > 0 => copy.text += spelling,
            Case::Title => {
                let (first, rest) = spelling.split_at(spelling.ceil_char_boundary(1));
                copy.text.extend([&first.to_uppercase(), rest]);
            }
        }
        copy.words.push(GoldWord { span: (start..copy.text.len()).into(), ..word.clone() });
        end = word.span.end;
    }
    // Queries and headings mostly lack a full stop.
    copy.text += sentence.text[end..].trim_end_matches('.');
    copy
}
