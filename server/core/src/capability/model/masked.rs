//! The masked role: which words fit a gap, and how similar words are.

use ndarray::{Array1, Array2, Axis};

use super::{FillersRead, Input, Model, Output, Place, Prediction, Reads, StatesRead, Trunk, Variant};
use crate::Result;

/// The most words, and the most bytes of them, that one input tries in a gap. Other requests get their turn between
/// two inputs, and a cancelled request stops there.
const MAX_WORDS_PER_INPUT: usize = 128;
const MAX_BYTES_PER_INPUT: usize = 2048;

/// The most variants in the inputs that share a trunk, since those go to the model in one turn.
const MAX_VARIANTS_PER_TRUNK: usize = 256;

/// A masked language model.
pub trait MaskedModel: Model {
    /// Proposes words for a gap and scores the given ones, in one pass.
    fn fill(&self, gap: &Gap, proposals: usize, fillers: &[&str]) -> Result<Filling> {
        Ok(self.fill_all(vec![gap.filling(proposals, fillers, &[])])?.remove(0))
    }

    /// Answers inputs that each read the fillers of a gap. Neighbours that have one text as written share its pass.
    fn fill_all(&self, inputs: Vec<Input>) -> Result<Vec<Filling>> {
        let filling = |output: Output| Filling {
            states: output.joined_states().into_iter().collect(),
            proposals: output.proposals.into_iter().map(Filler::from).collect(),
            fillers: output.fillers.into_iter().map(Filler::from).collect(),
        };
        Ok(self.run(&sharing_trunks(inputs))?.into_iter().map(filling).collect())
    }

    /// Gives the cosine between the embedding of a word and that of each of the others. This needs no pass.
    fn compare(&self, word: &str, others: &[&str]) -> Result<Vec<f64>> {
        let gap = Gap { word: word.to_owned(), ..Gap::default() };
        let words = Vec::from_iter([word].into_iter().chain(others.iter().copied()));
        let input = gap.trying(&words, Reads { similarity_layer: Some(0), ..Reads::default() });
        Ok(self.run(&[input])?.remove(0).similarities)
    }

    /// Tries words in each gap, whose text around it sees the gap's own word. Gives a row of states for each word.
    ///
    /// It reads the middle layer. Later layers keep less of a word's meaning, and would double the cost.
    fn states_in_gaps(&self, trials: &[(Gap, Vec<&str>)]) -> Result<Vec<Array2<f32>>> {
        let (layer, hidden_size) = (self.info()?.layers.div_ceil(2), self.info()?.hidden_size);
        let (mut inputs, mut owners) = (Vec::new(), Vec::new());
        for (index, (gap, words)) in trials.iter().enumerate() {
            let mut rest = &words[..];
            while !rest.is_empty() {
                let (now, later) = rest.split_at(words_that_fit(rest));
                let states = vec![StatesRead { layer, places: (0..now.len()).map(Place::Slot).collect() }];
                inputs.push(Input { trunk: Trunk::AsWritten, ..gap.trying(now, Reads { states, ..Reads::default() }) });
                owners.push(index);
                rest = later;
            }
        }
        let mut states = vec![Array2::zeros((0, hidden_size)); trials.len()];
        for (output, owner) in self.run(&sharing_trunks(inputs))?.iter().zip(owners) {
            states[owner].append(Axis(0), output.states[0].view()).expect("all states have one size");
        }
        Ok(states)
    }
}

/// Lets each input that has its text as written share the trunk of the one before, if that has the same text.
fn sharing_trunks(mut inputs: Vec<Input>) -> Vec<Input> {
    let mut variants = 0;
    for index in 1..inputs.len() {
        let [previous, input] = &mut inputs[index - 1..=index] else { unreachable!("the range has two indices") };
        variants += previous.variants.len();
        let is_alike = previous.trunk != Trunk::FirstVariant && previous.text == input.text;
        if input.trunk == Trunk::AsWritten && is_alike && variants + input.variants.len() <= MAX_VARIANTS_PER_TRUNK {
            input.trunk = Trunk::Shared;
        } else {
            variants = 0;
        }
    }
    inputs
}

/// How many of the first words go into one input. That is at least one.
fn words_that_fit(words: &[&str]) -> usize {
    let mut bytes = 0;
    let fitting = words.iter().take(MAX_WORDS_PER_INPUT).take_while(|word| {
        bytes += word.len();
        bytes <= MAX_BYTES_PER_INPUT
    });
    fitting.count().max(1)
}

/// A word in its context, to be masked or replaced.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gap {
    /// The text on its left.
    pub before: String,
    /// The word or phrase.
    pub word: String,
    /// The text on its right.
    pub after: String,
    /// What the text on both sides sees in it.
    pub trunk: Trunk,
}

impl Gap {
    /// The input that proposes words for the gap, scores the given ones, and reads the states of its own word at some layers.
    pub(crate) fn filling(&self, proposals: usize, fillers: &[&str], layers: &[usize]) -> Input {
        let words = fillers.iter().map(|&word| word.to_owned()).collect();
        let mut input = self.masked_and_shown(layers);
        input.reads.fillers = Some(FillersRead { proposals: vec![proposals, proposals / 2], words });
        input
    }

    /// The input with the word masked and then shown. It reads the states of the shown word at some layers.
    pub(crate) fn masked_and_shown(&self, layers: &[usize]) -> Input {
        let states = layers.iter().map(|&layer| StatesRead { layer, places: vec![Place::Slot(1)] }).collect();
        self.input(vec![Variant::Mask, Variant::Original], Reads { states, ..Reads::default() })
    }

    fn trying(&self, words: &[&str], reads: Reads) -> Input {
        self.input(words.iter().map(|&word| Variant::Replacement(word.to_owned())).collect(), reads)
    }

    fn input(&self, variants: Vec<Variant>, reads: Reads) -> Input {
        let Self { before, word, after, trunk } = self;
        let slot = (before.len()..before.len() + word.len()).into();
        Input { text: format!("{before}{word}{after}"), slot, variants, reads, trunk: *trunk, second: None }
    }
}

/// The words that fit a gap.
#[derive(Debug, Clone, Default)]
pub struct Filling {
    /// The model's own proposals, the likeliest first.
    pub proposals: Vec<Filler>,
    /// The words that were asked about.
    pub fillers: Vec<Filler>,
    /// The states of the gap's own word at the layers that were asked for, one after another.
    pub states: Array1<f32>,
}

/// A word in a gap.
#[derive(Debug, Clone)]
pub struct Filler {
    /// The word.
    pub text: String,
    /// Its log-probability where the gap is masked. A word of several tokens has that of the first.
    pub log_probability: f64,
    /// Its log-probability where the model sees the gap's own word, which favours similar words.
    pub log_probability_at_word: f64,
    /// How many of the model's tokens it takes.
    pub tokens: usize,
}

impl From<Prediction> for Filler {
    fn from(Prediction { text, log_probabilities, tokens }: Prediction) -> Self {
        Self { text, log_probability: log_probabilities[0], log_probability_at_word: log_probabilities[1], tokens }
    }
}
