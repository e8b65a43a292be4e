//! Measures what a long source costs: each text is judged alone, and buried among those of other pairs.

use lexent_host::{Engine, Route};
use serde::Serialize;

use super::{acceptance, judge, judge_one};
use crate::pairs::Pair;
use crate::{Error, Result, each};

/// The most pairs that are buried. They are taken at even steps through the file.
const SAMPLE: usize = 200;

/// The rates with and without burial.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Report {
    /// The number of pairs.
    pub pairs: usize,
    /// With each text alone.
    pub alone: Rates,
    /// With each text among the others.
    pub buried: Rates,
}

/// How many claims were accepted, in percent.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rates {
    /// Of those that are entailed.
    pub found: f64,
    /// Of the others.
    pub wrongly_accepted: f64,
}

/// Buries each text at a random place in so many words.
pub fn evaluate(engine: &Engine, route: Route, pairs: &[Pair], words: usize) -> Result<Report> {
    let count = pairs.len().min(SAMPLE);
    let sample = Vec::from_iter((0..count).map(|step| pairs[step * pairs.len() / count].clone()));
    let alone = judge(engine, route, &sample)?;
    let buried = each("Judging buried pairs", &Vec::from_iter((0..).zip(&sample)), |&(seed, pair)| {
        judge_one(engine, route, &Pair { text: bury(pair, pairs, words, seed)?, ..pair.clone() })
    })?;
    let [alone, buried] = [alone, buried]
        .map(|outcomes| Rates { found: acceptance(&outcomes, true), wrongly_accepted: acceptance(&outcomes, false) });
    Ok(Report { pairs: count, alone, buried })
}

/// The texts of pairs with the same hypothesis are left out: they would change the right answer.
fn bury(pair: &Pair, pairs: &[Pair], words: usize, seed: u64) -> Result<String> {
    let mut others: Vec<_> = pairs.iter().map(|other| other.text.as_str()).collect();
    let related: Vec<_> =
        pairs.iter().filter(|other| other.hypothesis == pair.hypothesis).map(|other| other.text.as_str()).collect();
    others.retain(|text| !related.contains(text));
    others.sort_unstable();
    others.dedup();
    if others.is_empty() {
        return Err(Error::Unsuitable("there is no other text to bury a pair in; give more pairs".into()));
    }
    let (mut random, mut length) = (fastrand::Rng::with_seed(seed), 0);
    random.shuffle(&mut others);
    let is_short = |text: &&str| {
        let is_short = length < words;
        length += text.split_whitespace().count();
        is_short
    };
    let mut texts: Vec<_> = others.into_iter().cycle().take_while(is_short).collect();
    texts.insert(random.usize(..=texts.len()), &pair.text);
    Ok(texts.join(" "))
}
