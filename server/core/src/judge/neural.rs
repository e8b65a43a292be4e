//! The `neural` method: the pair model alone.

use super::{Appetite, Judgement, Method};
use crate::capability::Capability;
use crate::{Profile, Resources, Result};

/// The `neural` method.
#[derive(Debug, Clone, Copy)]
pub struct Neural;

impl Method for Neural {
    fn profile(&self) -> Profile {
        Profile { name: "neural", needs: &[Capability::PairModel], uses: &[Capability::Analyzer] }
    }

    fn appetite(&self) -> Appetite {
        Appetite { whole_bytes: usize::MAX, passages: usize::MAX, narrows: true }
    }

    fn judge(&self, resources: &Resources, passages: &[&str], hypothesis: &str, _: bool) -> Result<Vec<Judgement>> {
        let pairs: Vec<_> = passages.iter().map(|&passage| (passage, hypothesis.trim())).collect();
        let answers = resources.pair_model()?.classify(&pairs)?.into_iter();
        Ok(answers.map(|probabilities| Judgement::new(probabilities.label(), probabilities)).collect())
    }
}
