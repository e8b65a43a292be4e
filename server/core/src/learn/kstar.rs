//! Cleary and Trigg's K* (1995): every training instance votes, by the probability of being
//! transformed into the query.

use std::sync::OnceLock;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::bisect;

/// The blend sets the effective number of neighbours: 0 means only the nearest, and 1 all. This is Weka's default.
const BLEND: f64 = 0.2;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct KStar {
    /// For each feature, its value in each instance.
    columns: Vec<Vec<f32>>,
    entailed: Vec<bool>,
    /// For each feature, its distinct values with their counts. Most features have few.
    #[serde(skip)]
    histograms: OnceLock<Vec<Vec<(f32, f64)>>>,
}

impl KStar {
    pub fn fit(values: &Array2<f64>, entailed: Vec<bool>) -> Self {
        let columns = values.columns().into_iter().map(|column| column.iter().copied().map(rounded).collect());
        Self { columns: columns.collect(), entailed, histograms: OnceLock::new() }
    }

    pub fn is_sound(&self, features: usize) -> bool {
        let is_whole =
            |column: &Vec<f32>| column.len() == self.entailed.len() && column.iter().all(|value| value.abs() < 1e6);
        !self.entailed.is_empty() && self.columns.len() == features && self.columns.iter().all(is_whole)
    }

    pub fn probability(&self, query: &[f64]) -> f64 {
        let histograms = self.histograms.get_or_init(|| self.columns.iter().map(|column| histogram(column)).collect());
        let mut costs = vec![0.0; self.entailed.len()];
        for ((column, histogram), value) in self.columns.iter().zip(histograms).zip(query.iter().copied().map(rounded))
        {
            let scale = scale(histogram, value);
            costs.iter_mut().zip(column).for_each(|(cost, own)| *cost += 2.0 * scale * f64::from((own - value).abs()));
        }
        // The product of the features' probabilities, relative to the largest so that it cannot underflow.
        let least = costs.iter().copied().fold(f64::MAX, f64::min);
        let votes = costs.iter().map(|cost| (least - cost).exp());
        votes.clone().zip(&self.entailed).map(|(vote, &entailed)| vote * f64::from(entailed)).sum::<f64>()
            / votes.sum::<f64>()
    }
}

/// Four decimals keep a stored model small, and let equal values be equal.
fn rounded(value: f64) -> f32 {
    ((value * 1e4).round() / 1e4) as f32
}

fn histogram(column: &[f32]) -> Vec<(f32, f64)> {
    let mut values = column.to_vec();
    values.sort_by(f32::total_cmp);
    values.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f64)).collect()
}

/// The scale at which the effective number of neighbours, (Σp)² / Σp², is what the blend asks for.
fn scale(histogram: &[(f32, f64)], value: f32) -> f64 {
    let distances = histogram.iter().map(|&(own, count)| ((own - value).abs(), count));
    let least = distances.clone().map(|(distance, _)| distance).fold(f32::MAX, f32::min);
    let nearest: f64 = distances.clone().filter(|(distance, _)| distance - least < 1e-6).map(|(_, count)| count).sum();
    let wanted = nearest + BLEND * (histogram.iter().map(|(_, count)| count).sum::<f64>() - nearest);
    let is_too_sharp = |exponent: f64| {
        let rate = -2.0 * exponent.exp() as f32;
        let shares = distances.clone().map(|(distance, count)| (f64::from((rate * (distance - least)).exp()), count));
        let (sum, squares) =
            shares.fold((0.0, 0.0), |(sum, squares), (p, count)| (sum + count * p, squares + count * p * p));
        sum * sum / squares < wanted
    };
    bisect(-4.0, 10.0, 13, is_too_sharp).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_values_worked_from_the_description() {
        let values = Array2::from_shape_vec((6, 1), vec![0.1, 0.2, 0.4, 0.6, 0.7, 0.9]).unwrap();
        let kstar = KStar::fit(&values, vec![false, false, false, true, true, true]);
        assert!((scale(&histogram(&kstar.columns[0]), 0.55) - 7.35).abs() < 0.02);
        assert!((kstar.probability(&[0.55]) - 0.835).abs() < 0.001);
    }
}
