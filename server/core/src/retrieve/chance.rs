//! Discounts the support that a search finds by chance.
//!
//! The more sentences a text has, the likelier it is that some of them look like support for a false statement. Such
//! passages mostly lack some of its words, or gather them from several places. The constants were chosen on RTE-3's
//! development set, with each text among 30,000 words of others.

use itertools::Itertools;

use super::Index;
use super::search::Hit;

/// A text of up to so many distinct sentences needs no discount, and one of so many, about 30,000 words, the whole.
const FEW_SENTENCES: usize = 8;
const MANY_SENTENCES: usize = 1_200;

/// A passage's odds of support are multiplied by this power of its coverage.
const COVERAGE_EXPONENT: f64 = 1.5;

/// They are also multiplied by this if it has more than a sentence with its two neighbours.
const JOINED_ODDS: f64 = 0.37;
const PLACE_SENTENCES: usize = 3;

/// The same for a sentence that was found by its embeddings, and so has no coverage to go by.
const REWORDED_ODDS: f64 = 0.5;

/// The share of the whole discount that applies to a text. It grows with the logarithm of the text's length.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Chance(f64);

impl Chance {
    pub fn of(index: &Index) -> Self {
        let sentences = index.parts.iter().map(|part| part.span.of(index.documents[part.source].text()));
        let growth = |count: usize| (count.max(FEW_SENTENCES) as f64 / FEW_SENTENCES as f64).ln();
        Self(growth(sentences.unique().take(MANY_SENTENCES).count()) / growth(MANY_SENTENCES))
    }

    /// Discounts passages that were found by their words.
    pub fn discount(self, hits: &mut [Hit]) {
        for hit in hits {
            let of_joining = if hit.passage.0.len() > PLACE_SENTENCES { JOINED_ODDS } else { 1.0 };
            hit.odds *= (of_joining * hit.coverage.powf(COVERAGE_EXPONENT)).powf(self.0);
        }
    }

    /// The odds for a sentence that was found by its embeddings.
    pub fn of_rewording(self) -> f64 {
        REWORDED_ODDS.powf(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn chance_grows_with_distinct_sentences_up_to_a_bound() {
        let chance = |text: String| Chance::of(&Index::of_texts(&testing::resources(), &[&text]).unwrap()).0;
        let days = |count: usize| (0..count).map(|day| format!("Rain fell on day {day} again. ")).collect();
        assert_eq!(chance("Rain fell. ".repeat(2_000)), 0.0);
        assert!((0.4..0.6).contains(&chance(days(100))));
        assert_eq!(chance(days(2_000)), 1.0);
    }
}
