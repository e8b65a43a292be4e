//! Measures how much accuracy a long source costs: each text is judged alone, and then buried among other texts.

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
    /// The share of the entailed claims.
    pub found: f64,
    /// The share of the claims that are not entailed.
    pub wrongly_accepted: f64,
}

/// Buries each text at a random place among other texts, which have about `words` words in all.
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

/// Surrounds a pair's text with other texts. Those with the same hypothesis are left out, since they would change
/// the right answer.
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
    let mut random = fastrand::Rng::with_seed(seed);
    random.shuffle(&mut others);
    let (mut texts, mut length) = (Vec::new(), 0);
    for text in others.into_iter().cycle() {
        if length >= words {
            break;
        }
        length += text.split_whitespace().count();
        texts.push(text);
    }
    texts.insert(random.usize(..=texts.len()), &pair.text);
    Ok(texts.join(" "))
}
