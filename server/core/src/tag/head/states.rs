//! Makes the head's input for each word: its states in a masked model, and its letter case.

use ndarray::{Array2, ArrayView2, Axis};

use crate::capability::Model;
use crate::capability::model::{Input, ModelInfo, Place, Reads, StatesRead, Variant};
use crate::{ByteSpan, Result};

/// The inputs that describe letter case: whether a word has a capital first, and whether it has only capitals.
const CASE_INPUTS: usize = 2;

/// A sentence to tag.
#[derive(Debug, Clone)]
pub(super) struct Passage<'a> {
    /// The sentence, with its punctuation.
    pub text: &'a str,
    /// The spans of the words to tag, in order and without overlaps.
    pub words: Vec<ByteSpan>,
}

impl<'a> Passage<'a> {
    pub fn spellings(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().map(|word| word.of(self.text))
    }

    /// Splits it before its middle word. It must have at least two words.
    fn halves(&self) -> [Self; 2] {
        let (first, second) = self.words.split_at(self.words.len() / 2);
        let middle = second[0].start;
        [
            Self { text: self.text[..middle].trim_end(), words: first.to_vec() },
            Self { text: &self.text[middle..], words: second.iter().map(|word| word.relative_to(middle)).collect() },
        ]
    }
}

pub(super) fn input_size(layers: &[usize], model: &ModelInfo) -> usize {
    layers.len() * model.hidden_size + CASE_INPUTS
}

/// Gives a row for each word of each passage.
pub(super) fn of_passages(model: &dyn Model, layers: &[usize], passages: &[Passage]) -> Result<Array2<f32>> {
    let mut inputs = Vec::new();
    add_inputs(model, layers, passages, &mut inputs)?;
    let mut states = Array2::zeros((0, layers.len() * model.info()?.hidden_size));
    for output in model.run(&inputs)? {
        states.append(Axis(0), output.joined_states().view()).expect("every input reads the same layers");
    }
    Ok(with_case(states.view(), &Vec::from_iter(passages.iter().flat_map(Passage::spellings))))
}

/// Adds the letter case of some words to their states. A model does not always see it: it may be uncased, or know a
/// word only in lower case.
pub(super) fn with_case(states: ArrayView2<f32>, words: &[&str]) -> Array2<f32> {
    let mut inputs = Array2::zeros((words.len(), states.ncols() + CASE_INPUTS));
    inputs.slice_axis_mut(Axis(1), (..states.ncols()).into()).assign(&states);
    for (mut row, word) in inputs.rows_mut().into_iter().zip(words) {
        let has_capital = word.starts_with(char::is_uppercase);
        row[states.ncols()] = f32::from(has_capital);
        row[states.ncols() + 1] = f32::from(has_capital && !word.contains(char::is_lowercase));
    }
    inputs
}

/// Makes an input of each passage. One that does not fit the model's window is split until its parts do.
fn add_inputs(model: &dyn Model, layers: &[usize], passages: &[Passage], inputs: &mut Vec<Input>) -> Result<()> {
    let sizes = model.count_tokens(&Vec::from_iter(passages.iter().map(|passage| passage.text)))?;
    for (passage, tokens) in passages.iter().zip(sizes.counts) {
        let input = |places: Vec<Place>| {
            let states = layers.iter().map(|&layer| StatesRead { layer, places: places.clone() }).collect();
            Input { text: passage.text.to_owned(), reads: Reads { states, ..Reads::default() }, ..Input::default() }
        };
        match passage.words[..] {
            [] => {}
            _ if tokens <= sizes.window => inputs.push(input(passage.words.iter().copied().map(Place::Text).collect())),
            // Around a slot, the model reads as much as fits.
            [slot] => inputs.push(Input { slot, variants: vec![Variant::Original], ..input(vec![Place::Slot(0)]) }),
            _ => add_inputs(model, layers, &passage.halves(), inputs)?,
        }
    }
    Ok(())
}
