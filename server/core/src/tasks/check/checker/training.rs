//! Trains a checker by stacking. The heads that weigh the others' scores learn from scores of sentences that those
//! others have not seen, since that is what they get in use.

use ndarray::{Array2, Axis};

use super::{CLAIM, Checker, Classifier, Input, Judgement, Scores, WRONG, YES};
use crate::learn::head::{Examples, Head, Output, Settings};
use crate::tasks::check::Measurement;

const FOLDS: usize = 4;

// Cross-validation on the development sets chose these.
const WORDS: Settings = Settings { hidden_units: 64, epochs: 3, dropout: 0.45, seed: 1 };
const SENTENCES: Settings = Settings { hidden_units: 64, epochs: 4, dropout: 0.5, seed: 2 };
const VERDICT: Settings = Settings { hidden_units: 0, epochs: 60, dropout: 0.0, seed: 3 };
const MARKS: Settings = Settings { hidden_units: 32, epochs: 6, dropout: 0.05, seed: 4 };

/// A measured sentence with what is known to be right.
#[derive(Debug, Clone)]
pub struct Example {
    /// What a checker sees.
    pub measurement: Measurement,
    /// Whether it makes a claim.
    pub is_claim: Option<bool>,
    /// Whether the sources support it.
    pub is_supported: Option<bool>,
    /// Whether each word is wrong.
    pub wrong_words: Option<Vec<bool>>,
    /// Examples that share a source or a question must have the same group, so that no fold is tested on what it learnt.
    pub group: u64,
    /// How many times it counts for the verdict.
    pub weight: usize,
}

/// The rows that a classifier gets of one example: its input, the labels of each row, and how often they count.
type Rows = (Input, Vec<Vec<Option<bool>>>, usize);

impl Checker {
    /// Trains a checker on the states of a checkpoint's layers, from nothing or by adapting `start`. Gives also the
    /// judgement of each example by heads that have not seen it.
    ///
    /// Gives none if there is no `start`, and the examples lack marked wrong words.
    pub fn fit(
        checkpoint: &str,
        layers: &[usize],
        examples: &[Example],
        start: Option<&Self>,
    ) -> Option<(Self, Vec<Judgement>)> {
        let start_of = |part: fn(&Self) -> &Classifier| start.map(part);
        let words = cross_fit(examples, &[WRONG], WORDS, start_of(|start| &start.words), |_, example| {
            Some((Input::of_words(&example.measurement), word_labels(example)?, 1))
        })?;
        let sentences =
            cross_fit(examples, &[WRONG, CLAIM], SENTENCES, start_of(|start| &start.sentences), |_, example| {
                let labels = vec![example.is_supported.map(|is_supported| !is_supported), example.is_claim];
                Some((Input::of_sentence(&example.measurement), vec![labels], example.weight))
            })?;
        let scores =
            |example: &Example| Scores::of(&words[example.fold()], &sentences[example.fold()], &example.measurement);
        let scores = Vec::from_iter(examples.iter().map(scores));

        let verdict = cross_fit(examples, &[WRONG], VERDICT, start_of(|start| &start.verdict), |index, example| {
            let labels = vec![Some(!example.is_supported?)];
            Some((scores[index].for_verdict(&example.measurement), vec![labels], example.weight))
        })?;
        let support =
            |(example, scores): (&Example, &Scores)| scores.support(&verdict[example.fold()], &example.measurement);
        let support = Vec::from_iter(examples.iter().zip(&scores).map(support));
        let marks = cross_fit(examples, &[WRONG], MARKS, start_of(|start| &start.marks), |index, example| {
            // In use it sees the sentences that the verdict rejects, rightly or not.
            let labels = word_labels(example).filter(|_| support[index] <= 0.5)?;
            Some((scores[index].for_marks(&example.measurement), labels, 1))
        })?;

        let judge = |(example, scores): (&Example, &Scores)| {
            scores.judgement(&verdict[example.fold()], &marks[example.fold()], &example.measurement)
        };
        let judgements = examples.iter().zip(&scores).map(judge).collect();
        let [words, sentences, verdict, marks] = [words, sentences, verdict, marks].map(|mut all| all.remove(FOLDS));
        let (checkpoint, layers) = (checkpoint.to_owned(), layers.to_vec());
        Some((Self { checkpoint, layers, words, sentences, verdict, marks }, judgements))
    }
}

impl Example {
    fn fold(&self) -> usize {
        (self.group % FOLDS as u64) as usize
    }
}

fn word_labels(example: &Example) -> Option<Vec<Vec<Option<bool>>>> {
    Some(example.wrong_words.as_ref()?.iter().map(|&is_wrong| vec![Some(is_wrong)]).collect())
}

/// Trains one classifier without each fold, and a last one on all examples. `rows_of` gets an example with its index.
/// With nothing to learn from, a classifier stays as it is in `start`.
fn cross_fit(
    examples: &[Example],
    outputs: &[&str],
    settings: Settings,
    start: Option<&Classifier>,
    rows_of: impl Fn(usize, &Example) -> Option<Rows>,
) -> Option<Vec<Classifier>> {
    let all_rows = || examples.iter().enumerate().filter_map(|(index, own)| Some((rows_of(index, own)?, own.fold())));
    let Some(((first, ..), _)) = all_rows().next() else { return start.map(|start| vec![start.clone(); FOLDS + 1]) };
    let features = start.map_or_else(|| first.names(), |start| start.features.clone());

    let count = all_rows().map(|((_, labels, _), _)| labels.len()).sum();
    let mut states = Array2::zeros((count, first.states.ncols() + features.len()));
    let (mut labels, mut rows) = (Vec::new(), Vec::new());
    for ((input, own_labels, weight), fold) in all_rows() {
        let range = labels.len() / outputs.len()..labels.len() / outputs.len() + own_labels.len();
        states.slice_axis_mut(Axis(0), range.clone().into()).assign(&input.matrix(&features));
        labels.extend(own_labels.into_iter().flatten().map(|label| label.map(usize::from)));
        rows.extend(range.flat_map(|row| std::iter::repeat_n((row, fold), weight)));
    }
    let labels = Array2::from_shape_vec((count, outputs.len()), labels).expect("a row has a label for each output");

    let fit = |left_out: usize| {
        let kept = Vec::from_iter(rows.iter().filter(|&&(_, fold)| fold != left_out).map(|&(row, _)| row));
        let examples = Examples { states: states.view(), labels: labels.view(), rows: &kept };
        let output = |name: &&str| Output { name: (*name).to_owned(), labels: vec!["no".into(), YES.into()] };
        let head = match start {
            _ if kept.is_empty() => return start.cloned(),
            Some(start) => start.head.adapt(examples, settings),
            None => Head::fit(outputs.iter().map(output).collect(), examples, settings),
        };
        Some(Classifier { head, features: features.clone() })
    };
    std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..=FOLDS).map(|left_out| scope.spawn(move || fit(left_out))));
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
