//! Answers a batch of inputs: plans which states each read needs, runs the layers, and applies the head.

use itertools::Itertools;
use lexent_sdk::proto::{FillersRead, Input, Output, Reads, Span, States, Variant, variant};
use lexent_sdk::{Error, Result};
use ndarray::{Array2, ArrayView1};
use rayon::prelude::*;

use crate::layout::{Batch, Rows};
use crate::masked::MaskedHead;
use crate::model::{Sequence, Tap, Transformer, Weights};
use crate::pair::{self, Label, PairHead};
use crate::tokenizer::Tokenizer;
use crate::{Role, pool};

/// The most variants in which one input may read fillers, and the most inputs whose fillers are predicted together.
/// A prediction has a score for every token of the vocabulary, which takes up to a megabyte.
const MAX_PREDICTED_VARIANTS: usize = 8;
const MAX_PREDICTED_INPUTS: usize = 16;

/// A model that is loaded and ready to run.
pub(crate) struct Runner {
    pub tokenizer: Tokenizer,
    /// The most tokens of text in an input.
    pub window: usize,
    layers: usize,
    transformer: Transformer,
    head: Head,
}

enum Head {
    Masked(Box<MaskedHead>),
    Pair(Box<PairHead>),
}

/// A tap's sequence among those of the batch, and its index in that sequence.
type TapId = (usize, usize);

/// The taps that answer the reads of one input.
#[derive(Default)]
struct Plan<'a> {
    labels: Option<TapId>,
    /// The first token of the slot in each variant.
    fillers: Option<(&'a FillersRead, Vec<TapId>)>,
    states: Vec<Vec<TapId>>,
    /// The slot in each variant.
    similarities: Vec<TapId>,
}

/// The state of every tap of a batch, as a matrix for each sequence.
struct Tapped(Vec<Array2<f32>>);

impl Tapped {
    fn state(&self, (sequence, tap): TapId) -> ArrayView1<'_, f32> {
        self.0[sequence].row(tap)
    }

    /// The states of some taps, one after another.
    fn matrix(&self, taps: impl Iterator<Item = TapId>) -> Vec<f32> {
        Vec::from_iter(taps.map(|tap| self.state(tap).to_slice().expect("a row is contiguous"))).concat()
    }
}

impl Runner {
    pub fn open(weights: &Weights, role: Role, labels: &[Label]) -> Result<Self> {
        // Each of the two takes a good part of the time of a start.
        let (tokenizer, transformer) = std::thread::scope(|scope| {
            let transformer = scope.spawn(|| Transformer::open(weights));
            (Tokenizer::open(weights), transformer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let tokenizer = tokenizer?;
        let head = match role {
            Role::Masked => Head::Masked(Box::new(MaskedHead::open(weights, &tokenizer)?)),
            Role::Pair => Head::Pair(Box::new(PairHead::open(weights, labels)?)),
        };
        let special_tokens = tokenizer.frame(&[], (role == Role::Pair).then_some(&[]))?.tokens.len();
        Ok(Self {
            window: weights.shape.window - special_tokens,
            layers: weights.shape.layers,
            transformer: transformer?,
            tokenizer,
            head,
        })
    }

    pub fn run(&self, inputs: &[Input]) -> Result<Vec<Output>> {
        let is_exact = |input: &Input| input.reads.as_ref().is_some_and(|reads| reads.exact);
        let runs = inputs.chunk_by(|a, b| is_exact(a) == is_exact(b));
        runs.map(|inputs| self.run_in_one_precision(inputs, is_exact(&inputs[0]))).flatten_ok().collect()
    }

    fn run_in_one_precision(&self, inputs: &[Input], exact: bool) -> Result<Vec<Output>> {
        let mut batch = Batch::new(&self.tokenizer, self.window);
        let plans = inputs.iter().map(|input| self.plan(input, &mut batch)).collect::<Result<Vec<_>>>()?;
        let sequences = batch.sequences;
        let answer = || {
            if exact && let Some(tapped) = self.transformer.read_exactly(&sequences)? {
                return self.answer(&plans, &Tapped(tapped));
            }
            let mut outputs = self.answer(&plans, &Tapped(self.transformer.read(&sequences)?))?;
            self.settle_close_labels(&plans, &sequences, &mut outputs).map(|()| outputs)
        };
        // Embeddings are only looked up, and need not wait for the pool.
        if sequences.iter().all(|sequence| sequence.depth() == 0) { answer() } else { pool::run(answer) }
    }

    /// The log-probability of every token between two texts.
    pub fn predict(&self, before: &str, after: &str) -> Result<Vec<f32>> {
        let input = Input {
            text: [before, after].concat(),
            slot: Some(Span::from(before.len()..before.len())),
            variants: vec![Variant { kind: Some(variant::Kind::Mask(variant::Mask {})) }],
            ..Input::default()
        };
        let head = self.masked_head()?;
        let mut batch = Batch::new(&self.tokenizer, self.window);
        let (slots, mut sequences) = (batch.add_branched(head, &input)?.slots, batch.sequences);
        sequences[0].taps.push(Tap { layer: self.layers, rows: slots[0].range.clone() });
        pool::run(|| Ok(head.predict(&self.transformer.read(&sequences)?[0].row(0).to_vec()).to_vec()))
    }

    fn masked_head(&self) -> Result<&MaskedHead> {
        match &self.head {
            Head::Masked(head) => Ok(head),
            Head::Pair(_) => Err(Error::Invalid("a pair model takes no variants".into())),
        }
    }

    /// Adds an input's sequences to the batch, with a tap for every state that its reads need.
    fn plan<'a>(&self, input: &'a Input, batch: &mut Batch<'a>) -> Result<Plan<'a>> {
        let Some(reads) = &input.reads else { return Ok(Plan::default()) };
        self.check(input, reads)?;
        let layout = match input.variants.is_empty() {
            true => batch.add_whole(input)?,
            false => batch.add_branched(self.masked_head()?, input)?,
        };
        let mut tap = |layer: usize, rows: Rows| {
            let taps = &mut batch.sequences[rows.sequence].taps;
            taps.push(Tap { layer, rows: rows.range });
            (rows.sequence, taps.len() - 1)
        };

        let mut plan = Plan::default();
        if reads.labels {
            plan.labels = Some(tap(self.layers, Rows { sequence: layout.sequence, range: 0..1 }));
        }
        if let Some(read) = &reads.fillers {
            let first_token = |slot: &Rows| Rows { range: slot.range.start..slot.range.start + 1, ..*slot };
            plan.fillers = Some((read, layout.slots.iter().map(|slot| tap(self.layers, first_token(slot))).collect()));
        }
        for read in &reads.states {
            let taps = read.places.iter().map(|place| Ok(tap(read.layer as usize, layout.rows(place)?)));
            plan.states.push(taps.collect::<Result<_>>()?);
        }
        if let Some(layer) = reads.similarity_layer {
            plan.similarities = layout.slots.iter().map(|slot| tap(layer as usize, slot.clone())).collect();
        }
        Ok(plan)
    }

    /// Refuses an input that this model cannot answer.
    fn check(&self, input: &Input, reads: &Reads) -> Result<()> {
        let mut layers = reads.states.iter().map(|read| read.layer).chain(reads.similarity_layer);
        let problem = if layers.any(|layer| layer as usize > self.layers) {
            format!("a layer above the last one is read; the model has {}", self.layers)
        } else if matches!(self.head, Head::Masked(_)) && (reads.labels || input.second.is_some()) {
            "a masked model takes no second text, and gives no labels".into()
        } else if reads.fillers.is_some() && !(1..=MAX_PREDICTED_VARIANTS).contains(&input.variants.len()) {
            format!("fillers are read in 1 to {MAX_PREDICTED_VARIANTS} variants")
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    fn answer(&self, plans: &[Plan], tapped: &Tapped) -> Result<Vec<Output>> {
        let mut outputs = Vec::from_iter(plans.iter().map(|plan| read_states(plan, tapped)));
        let answers = plans.iter().zip(&mut outputs);
        match &self.head {
            Head::Pair(head) => {
                let (taps, outputs): (Vec<_>, Vec<_>) =
                    answers.filter_map(|(plan, output)| Some((plan.labels?, output))).unzip();
                if !taps.is_empty() {
                    for (output, labels) in outputs.into_iter().zip(head.classify(&tapped.matrix(taps.into_iter()))) {
                        output.labels = Some(labels);
                    }
                }
            }
            Head::Masked(head) => {
                let mut reads =
                    Vec::from_iter(answers.filter_map(|(plan, output)| Some((plan.fillers.as_ref()?, output))));
                for reads in reads.chunks_mut(MAX_PREDICTED_INPUTS) {
                    self.fill(head, reads, tapped)?;
                }
            }
        }
        Ok(outputs)
    }

    /// Labels the pairs again in int16 that int8 has left in doubt. An input that reads states is left as it is, since
    /// a trained head decides on those.
    fn settle_close_labels(&self, plans: &[Plan], sequences: &[Sequence], outputs: &mut [Output]) -> Result<()> {
        let Head::Pair(head) = &self.head else { return Ok(()) };
        let close =
            plans.iter().zip(outputs).filter(|(plan, _)| plan.states.is_empty()).filter_map(|(plan, output)| {
                let ((sequence, _), labels) = (plan.labels?, output.labels.as_mut()?);
                pair::is_close(labels).then(|| (sequences[sequence].clone(), labels))
            });
        let (sequences, labels): (Vec<_>, Vec<_>) = close.unzip();
        if !sequences.is_empty()
            && let Some(tapped) = self.transformer.read_exactly(&sequences)?
        {
            let exact = head.classify(&Vec::from_iter(tapped.into_iter().flatten()));
            labels.into_iter().zip(exact).for_each(|(labels, exact)| *labels = exact);
        }
        Ok(())
    }

    /// Answers some reads of fillers with one product, since the output layer is the model's largest.
    fn fill(
        &self,
        head: &MaskedHead,
        reads: &mut [(&(&FillersRead, Vec<TapId>), &mut Output)],
        tapped: &Tapped,
    ) -> Result<()> {
        let scores = head.predict(&tapped.matrix(reads.iter().flat_map(|((_, taps), _)| taps.iter().copied())));
        let mut rows = scores.chunks(head.tokens());
        let predictions =
            Vec::from_iter(reads.iter().map(|((_, taps), _)| Vec::from_iter(rows.by_ref().take(taps.len()))));
        reads.par_iter_mut().zip(predictions).try_for_each(|(((read, _), output), predictions)| {
            let filling = head.fill(&self.tokenizer, read, &predictions)?;
            (output.proposals, output.fillers) = (filling.proposals, filling.fillers);
            Ok(())
        })
    }
}

/// Answers the reads that need no head.
fn read_states(plan: &Plan, tapped: &Tapped) -> Output {
    let values =
        |taps: &Vec<TapId>| States { values: taps.iter().flat_map(|&tap| tapped.state(tap)).copied().collect() };
    let others = plan.similarities.iter().skip(1);
    let similarities = others.map(|&other| cosine(tapped.state(plan.similarities[0]), tapped.state(other)));
    Output {
        states: plan.states.iter().map(values).collect(),
        similarities: similarities.collect(),
        ..Output::default()
    }
}

fn cosine(a: ArrayView1<f32>, b: ArrayView1<f32>) -> f32 {
    a.dot(&b) / (a.dot(&a).sqrt() * b.dot(&b).sqrt()).max(f32::MIN_POSITIVE)
}
