//! Gathers a target's candidates, and computes their features.

use std::collections::HashMap;

use indexmap::IndexSet;
use ndarray::{Array2, Axis, concatenate};
use unicode_script::ScriptExtension;

use super::features::{FIRST, FeatureInputs, SECOND, Shortlist};
use super::tagging::TargetReading;
use crate::capability::{Filler, Filling, PartOfSpeech, Reading};
use crate::lexical::Target;
use crate::lexical::candidates::{self, Candidate, NEAR, Pool};
use crate::resources::{Attestation, Entry};
use crate::tag::HeadTagger;
use crate::{Resources, Result};

/// How many words the model proposes.
const PROPOSALS: usize = 120;

/// A target's candidates, with their features.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub(super) reading: Reading,
    /// Each has one spelling.
    pub(super) candidates: Vec<Candidate>,
    /// A row for each candidate, and a column for each feature of a [`Stage`](super::Stage).
    pub features: Array2<f64>,
}

impl Evidence {
    /// Makes the first pass, which also tags the targets. A name or a function word has no candidates.
    pub fn gather(resources: &Resources, targets: &[&Target], tagger: Option<&HeadTagger>) -> Result<Vec<Self>> {
        let layers = tagger.map_or(&[][..], |tagger| &tagger.layers);
        let (mut all_pools, mut inputs) = (Vec::new(), Vec::new());
        for target in targets {
            // The pass that tells which reading is right also has to score that reading's candidates,
            // so it is asked about those of every reading.
            let mut pools = Vec::new();
            for entry in target.readings.iter().filter(|entry| !entry.is(PartOfSpeech::Function)) {
                pools.push((&entry.reading, candidates::gather(resources, target, &entry.reading, |_| true)?));
            }
            let gap = target.gap();
            let spellings = pools.iter().flat_map(|(_, pool)| pool.values()).flat_map(|own| &own.spellings);
            let words = IndexSet::<_>::from_iter([&gap.word].into_iter().chain(spellings).map(String::as_str));
            inputs.push(gap.filling(PROPOSALS, &Vec::from_iter(words), layers));
            all_pools.push(pools);
        }
        itertools::izip!(targets, all_pools, resources.masked_model()?.fill_all(inputs)?)
            .map(|(target, pools, filling)| Self::after_first_pass(resources, target, tagger, pools, filling))
            .collect()
    }

    /// Picks the target's reading, and joins that reading's pool with the model's proposals.
    fn after_first_pass(
        resources: &Resources,
        target: &Target,
        tagger: Option<&HeadTagger>,
        pools: Vec<(&Reading, Pool)>,
        filling: Filling,
    ) -> Result<Self> {
        let TargetReading { reading, is_replaceable } = match tagger {
            Some(tagger) => TargetReading::by_head(resources, target, tagger, &filling)?,
            None => TargetReading::by_rules(resources, target, &filling)?,
        };
        if !is_replaceable {
            return Ok(Self { reading, candidates: Vec::new(), features: Array2::zeros((0, FIRST.len())) });
        }
        // A reading that is only a guess has no pool, and gets the model's proposals alone.
        let reading = &reading;
        let mut pool = pools.into_iter().find(|(own, _)| *own == reading).map(|(_, pool)| pool).unwrap_or_default();
        let mut proposals = filling.proposals;
        let mut fillers: HashMap<_, _> =
            filling.fillers.into_iter().map(|filler| (filler.text.clone(), filler)).collect();
        if target.query.candidates.is_empty() {
            // A multilingual model also thinks of translations.
            let scripts = ScriptExtension::for_str(target.word());
            let in_script = |own: &Filler| !scripts.intersection(own.text.as_str().into()).is_empty();
            proposals.retain(|own| scripts.is_empty() || in_script(own));
            add_proposals(resources, &mut pool, &mut fillers, proposals, reading)?;
            pool.retain(|_, candidate| candidate.is_eligible(target));
            drop_extensions(&mut pool);
        }
        Self::measure(resources, target, reading, pool, &fillers)
    }

    /// The lemma and the spelling of each candidate.
    pub fn words(&self) -> impl Iterator<Item = (&str, &str)> {
        self.candidates.iter().map(|candidate| (&*candidate.lemma, &*candidate.spellings[0]))
    }

    /// Moves some candidates out, and leaves empty ones in their rows.
    pub(super) fn take(&mut self, rows: &[usize]) -> Self {
        let candidates = rows.iter().map(|&row| std::mem::take(&mut self.candidates[row])).collect();
        Self { reading: self.reading.clone(), candidates, features: self.features.select(Axis(0), rows) }
    }

    /// Makes the second pass over the candidates of each target, and adds its features.
    pub(super) fn refined(all: Vec<Self>, resources: &Resources, targets: &[&Target]) -> Result<Vec<Self>> {
        let trials = all.iter().zip(targets);
        let trials = trials.map(|(own, target)| (target.gap(), own.words().map(|(_, spelling)| spelling).collect()));
        let cosines = resources.masked_model()?.resemble(&Vec::from_iter(trials))?;
        let refine = |(own, cosines): (Self, Vec<f64>)| {
            let shortlist = Shortlist::new(&own.candidates, cosines.into());
            let shape = (own.candidates.len(), SECOND.len());
            let more = Array2::from_shape_fn(shape, |(row, column)| SECOND[column].1(&shortlist, row));
            Self { features: concatenate![Axis(1), own.features, more], ..own }
        };
        Ok(all.into_iter().zip(cosines).map(refine).collect())
    }

    /// Picks each candidate's spelling, and computes the features of the first pass.
    fn measure(
        resources: &Resources,
        target: &Target,
        reading: &Reading,
        pool: Pool,
        fillers: &HashMap<String, Filler>,
    ) -> Result<Self> {
        let analyses = resources.look_up(&Vec::from_iter(pool.values().map(|candidate| &*candidate.lemma)))?;
        let mut kept = Vec::new();
        for (candidate, entries) in pool.into_values().zip(analyses) {
            let entry = entries
                .credible()
                .find(|entry| entry.reading.part_of_speech == reading.part_of_speech && entry.reading.form.is_empty())
                .cloned();
            // A thesaurus mixes word classes, so a word known only in another class is left out.
            let fits = entry.is_some() || !target.query.candidates.is_empty();
            if let Some(filler) = best_spelling(&candidate, fillers).filter(|_| fits) {
                kept.push((Candidate { spellings: vec![filler.text.clone()], ..candidate }, filler, entry));
            }
        }

        let (lemmas, spellings): (Vec<_>, Vec<_>) =
            kept.iter().map(|(candidate, filler, _)| (&*candidate.lemma, &*filler.text)).unzip();
        let model = resources.masked_model()?;
        let form_cosines = model.compare(target.word(), &spellings)?;
        let is_uninflected = reading.lemma == target.word() && lemmas == spellings;
        let lemma_cosines =
            if is_uninflected { form_cosines.clone() } else { model.compare(&reading.lemma, &lemmas)? };

        let mut features = Array2::zeros((kept.len(), FIRST.len()));
        for (row, (candidate, filler, entry)) in kept.iter().enumerate() {
            let (form_cosine, lemma_cosine) = (form_cosines[row], lemma_cosines[row]);
            let inputs = FeatureInputs {
                orthography: target.orthography,
                target: reading,
                candidate,
                filler,
                entry: entry.as_ref(),
                form_cosine,
                lemma_cosine,
            };
            features.row_mut(row).iter_mut().zip(&FIRST).for_each(|(value, (_, measure))| *value = measure(&inputs));
        }
        Ok(Self {
            reading: reading.clone(),
            candidates: kept.into_iter().map(|(candidate, ..)| candidate).collect(),
            features,
        })
    }
}

/// Adds the proposals that are known words in the target's form.
fn add_proposals(
    resources: &Resources,
    pool: &mut Pool,
    fillers: &mut HashMap<String, Filler>,
    proposals: Vec<Filler>,
    reading: &Reading,
) -> Result<()> {
    // Without an analyzer, the lexicons know only dictionary forms. If they lack the target too, any word is accepted.
    let takes_any = reading.part_of_speech.is_none() && pool.is_empty();
    let analyses = resources.look_up(&Vec::from_iter(proposals.iter().map(|filler| filler.text.as_str())))?;
    for (filler, entries) in proposals.into_iter().zip(analyses) {
        // An auxiliary fits nearly any gap of a verb, and replaces none.
        if entries.iter().any(|entry| entry.is(PartOfSpeech::Function)) {
            continue;
        }
        let is_word = |entry: &&Entry| entry.attestation == Attestation::Attested || takes_any;
        let parallel = entries.credible().filter(is_word).filter(|entry| entry.reading.is_parallel_to(reading));
        let Some(entry) = parallel.rev().max_by_key(|entry| entry.frequency) else { continue };
        let candidate = candidates::enter(pool, &entry.reading.lemma);
        candidate.proposed = true;
        if candidate.spellings.is_empty() {
            let is_name = candidate.lemma.starts_with(char::is_uppercase);
            let text = if is_name { filler.text.clone() } else { filler.text.to_lowercase() };
            candidate.spellings.push(text.clone());
            fillers.insert(text.clone(), Filler { text, ..filler });
        }
    }
    Ok(())
}

/// Drops the phrases that are another candidate with words added, as "buy off" is, unless a lexicon gives
/// them the target's sense. Such a phrase would borrow the other candidate's score.
fn drop_extensions(pool: &mut Pool) {
    let extends = |phrase: &str| phrase.contains(' ') && phrase.split(' ').any(|word| pool.contains_key(word));
    let kept: Vec<_> =
        pool.iter().map(|(key, candidate)| !extends(key) || candidate.sense_rank(&NEAR).is_some()).collect();
    let mut kept = kept.into_iter();
    pool.retain(|_, _| kept.next() == Some(true));
}

/// Where a form has several spellings, such as "was" and "were", the gap picks one.
fn best_spelling<'a>(candidate: &Candidate, fillers: &'a HashMap<String, Filler>) -> Option<&'a Filler> {
    let spellings = candidate.spellings.iter().filter_map(|spelling| fillers.get(spelling));
    spellings.min_by(|a, b| a.tokens.cmp(&b.tokens).then(b.log_probability.total_cmp(&a.log_probability)))
}
