//! The `neural` method: the pair model alone.

use super::{Judgement, Method, ReadingLimits};
use crate::capability::Capability;
use crate::text::Document;
use crate::{Profile, Resources, Result};

/// The `neural` method.
#[derive(Debug, Clone, Copy)]
pub struct Neural;

impl Method for Neural {
    fn profile(&self) -> Profile {
        Profile { name: "neural", needs: &[Capability::PairModel], uses: &[Capability::Analyzer] }
    }

    fn reading_limits(&self) -> ReadingLimits {
        ReadingLimits { whole_bytes: usize::MAX, passages: usize::MAX, narrows: true }
    }

    fn judge(
        &self,
        resources: &Resources,
        passages: &[&Document],
        hypothesis: &Document,
        _: bool,
    ) -> Result<Vec<Judgement>> {
        let pairs: Vec<_> = passages.iter().map(|passage| (passage.text(), hypothesis.text())).collect();
        let answers = resources.pair_model()?.classify(&pairs)?.into_iter();
        Ok(answers.map(|probabilities| Judgement::new(probabilities.label(), probabilities)).collect())
    }
}
