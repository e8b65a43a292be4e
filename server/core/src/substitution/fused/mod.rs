//! The `fused` method: the lexicons' neighbours and a masked model's proposals, ranked together by
//! one small trained scorer, for the price of one pass of the model.

mod features;
mod reading;
mod weights;

use std::collections::HashMap;

use indexmap::IndexSet;
use ndarray::Array2;

pub use self::features::feature_names;
use self::features::{Clues, FEATURES};
use self::reading::Proposal;
pub use self::weights::{Example, Weights};
use super::candidates::{self, Candidate, Pool};
use super::{Method, Ranking, Scored, Target};
use crate::capability::{Capability, Filler, PartOfSpeech, Reading};
use crate::vocabulary::{self, Entry, Standing};
use crate::{Feature, Profile, Resources, Result};

/// How many words the model proposes.
const PROPOSALS: usize = 150;

/// The `fused` method.
#[derive(Debug, Clone)]
pub struct Fused(pub Weights);

impl Fused {
    /// Its name, and the resources that it reads.
    pub const PROFILE: Profile = Profile {
        name: "fused",
        needs: &[Capability::MaskedModel],
        uses: &[Capability::Analyzer, Capability::Lexicon],
    };
}

impl Method for Fused {
    fn profile(&self) -> Profile {
        Self::PROFILE
    }

    fn score(&self, resources: &Resources, target: &Target) -> Result<Ranking> {
        let Evidence { reading, lemmas, spellings, features } = Evidence::gather(resources, target)?;
        let explain = |row: usize| {
            let terms = self.0.named().zip(features.row(row)).filter(|_| target.query.explain);
            terms.map(|((name, weight), &value)| Feature { name, value, contribution: Some(weight * value) }).collect()
        };
        let scored = lemmas.into_iter().zip(spellings).zip(self.0.shares(&features)).enumerate();
        let scored =
            scored.map(|(row, ((lemma, spelling), score))| Scored { lemma, spelling, score, features: explain(row) });
        Ok(Ranking { reading, candidates: scored.collect() })
    }
}

/// A target's candidates, with all that the scorer sees of them.
#[derive(Debug, Clone)]
pub struct Evidence {
    reading: Reading,
    /// The candidates.
    pub lemmas: Vec<String>,
    spellings: Vec<String>,
    /// A row for each candidate, and a column for each of [`feature_names`].
    pub features: Array2<f64>,
}

impl Evidence {
    /// Gathers and measures the candidates. A target that nothing can replace has none.
    pub fn gather(resources: &Resources, target: &Target) -> Result<Self> {
        // The pass that tells which reading is right also has to score that reading's candidates,
        // so it is asked about those of every reading.
        let readings =
            target.readings.iter().filter(|entry| entry.reading.part_of_speech != Some(PartOfSpeech::Function));
        let readings: Vec<_> = readings.collect();
        let pools = readings.iter().map(|entry| candidates::gather(resources, target, &entry.reading, |_| true));
        let mut pools = pools.collect::<Result<Vec<_>>>()?;
        let spellings = pools.iter().flat_map(Pool::values).flat_map(|candidate| &candidate.spellings);
        let fillers: IndexSet<_> = [target.context.word()].into_iter().chain(spellings.map(String::as_str)).collect();
        let filling = resources.masked_model()?.fill(&target.context.gap(), PROPOSALS, &Vec::from_iter(fillers))?;

        let proposals = Proposal::read(resources, filling.proposals)?;
        let Some(chosen) = reading::choose(target, &readings, &filling.fillers[0], &proposals) else {
            return Ok(Self {
                reading: Reading::default(),
                lemmas: Vec::new(),
                spellings: Vec::new(),
                features: Array2::zeros((0, FEATURES.len())),
            });
        };
        let (reading, mut pool) = (&readings[chosen].reading, pools.swap_remove(chosen));
        let mut fillers: HashMap<_, _> =
            filling.fillers.into_iter().map(|filler| (filler.text.clone(), filler)).collect();
        if target.query.candidates.is_empty() {
            add_proposals(&mut pool, &mut fillers, proposals, reading);
            pool.retain(|_, candidate| candidate.is_eligible(target));
        }
        Self::measure(resources, target, reading, &pool, &fillers)
    }

    fn measure(
        resources: &Resources,
        target: &Target,
        reading: &Reading,
        pool: &Pool,
        fillers: &HashMap<String, Filler>,
    ) -> Result<Self> {
        let lemmas: Vec<_> = pool.values().map(|candidate| candidate.lemma.as_str()).collect();
        let mut kept = Vec::new();
        for (candidate, entries) in pool.values().zip(vocabulary::look_up(resources, &lemmas)?) {
            let entry = vocabulary::credible(entries)
                .into_iter()
                .find(|entry| entry.reading.part_of_speech == reading.part_of_speech && entry.reading.form.is_empty());
            // A thesaurus mixes word classes, so a word known only in another class is left out.
            let fits = entry.is_some() || !target.query.candidates.is_empty();
            kept.extend(best_spelling(candidate, fillers).filter(|_| fits).map(|filler| (candidate, filler, entry)));
        }

        let lemmas: Vec<_> = kept.iter().map(|(candidate, ..)| candidate.lemma.as_str()).collect();
        let spellings: Vec<_> = kept.iter().map(|(_, filler, _)| filler.text.as_str()).collect();
        let model = resources.masked_model()?;
        let (form_cosines, lemma_cosines) =
            (model.compare(target.context.word(), &spellings)?, model.compare(&reading.lemma, &lemmas)?);

        let mut features = Array2::zeros((kept.len(), FEATURES.len()));
        for (index, (candidate, filler, entry)) in kept.iter().enumerate() {
            let (form_cosine, lemma_cosine) = (form_cosines[index], lemma_cosines[index]);
            let clues = Clues { target: reading, candidate, filler, entry: entry.as_ref(), form_cosine, lemma_cosine };
            features
                .row_mut(index)
                .iter_mut()
                .zip(&FEATURES)
                .for_each(|(value, feature)| *value = (feature.measure)(&clues));
        }
        let owned = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect();
        Ok(Self { reading: reading.clone(), lemmas: owned(lemmas), spellings: owned(spellings), features })
    }
}

/// Adds the proposals that are known words in the target's form.
fn add_proposals(pool: &mut Pool, fillers: &mut HashMap<String, Filler>, proposals: Vec<Proposal>, reading: &Reading) {
    for Proposal { filler, entries } in proposals {
        // Without word classes there is no telling a word from a stray token, so all are taken.
        let is_word = |entry: &&Entry| entry.standing == Standing::Attested || reading.part_of_speech.is_none();
        let parallel = entries.iter().filter(is_word).filter(|entry| entry.reading.is_parallel_to(reading));
        let Some(entry) = parallel.rev().max_by_key(|entry| entry.frequency) else { continue };
        let candidate = candidates::enter(pool, &entry.reading.lemma);
        if candidate.spellings.is_empty() {
            let is_name = candidate.lemma.starts_with(char::is_uppercase);
            let text = if is_name { filler.text.clone() } else { filler.text.to_lowercase() };
            candidate.spellings.push(text.clone());
            fillers.insert(text.clone(), Filler { text, ..filler });
        }
    }
}

/// Where a form has several spellings, such as "was" and "were", the gap picks one.
fn best_spelling<'a>(candidate: &Candidate, fillers: &'a HashMap<String, Filler>) -> Option<&'a Filler> {
    let spellings = candidate.spellings.iter().filter_map(|spelling| fillers.get(spelling));
    spellings.min_by(|a, b| a.tokens.cmp(&b.tokens).then(b.log_probability.total_cmp(&a.log_probability)))
}
