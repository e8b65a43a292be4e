//! Groups a target's substitutes by the sense that they share with it.

use std::collections::BTreeMap;

use super::Substitute;
use crate::capability::{Neighbor, Relation, Sense};

/// The substitutes that belong to one sense of a target.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SenseGroup {
    /// The sense's definition. It is empty if the lexicon has none, and for the substitutes of no known sense.
    pub gloss: String,
    /// Their indices, best first.
    pub substitutes: Vec<usize>,
}

/// Puts each substitute in one group. The likeliest sense comes first, and the substitutes of no known sense last.
///
/// A sense is as likely as the scores of its substitutes make it. A substitute with several senses goes to the likeliest
/// of those that it shares with the target, or else of those that it lies near.
pub(crate) fn by_sense(substitutes: &[Substitute], target_links: &[Neighbor]) -> Vec<SenseGroup> {
    let senses = Vec::from_iter(substitutes.iter().map(closest_senses));
    let mut support = BTreeMap::<&Sense, f64>::new();
    for (substitute, senses) in substitutes.iter().zip(&senses) {
        senses.iter().for_each(|sense| *support.entry(sense).or_default() += substitute.score);
    }

    let mut groups = BTreeMap::<Option<&Sense>, Vec<usize>>::new();
    for (index, senses) in senses.iter().enumerate() {
        let likeliest = senses.iter().copied().min_by(|a, b| support[b].total_cmp(&support[a]).then(a.cmp(b)));
        groups.entry(likeliest).or_default().push(index);
    }
    let mut groups = Vec::from_iter(groups);
    let weight = |indices: &[usize]| indices.iter().map(|&index| substitutes[index].score).sum::<f64>();
    groups.sort_by(|a, b| b.0.is_some().cmp(&a.0.is_some()).then(weight(&b.1).total_cmp(&weight(&a.1))));

    // A link has the gloss of its neighbour's sense, which is the target's only for a synonym.
    let gloss = |sense: &Sense| {
        let mut synonyms =
            target_links.iter().filter(|link| link.relation == Relation::Synonym && link.sense == *sense);
        synonyms.find_map(|link| link.gloss.as_ref()).map(|gloss| gloss.definition.clone())
    };
    let group = |(sense, substitutes): (Option<&Sense>, _)| SenseGroup {
        gloss: sense.and_then(gloss).unwrap_or_default(),
        substitutes,
    };
    groups.into_iter().map(group).collect()
}

/// The target's senses that a substitute shares, or else those that it lies near.
fn closest_senses(substitute: &Substitute) -> Vec<&Sense> {
    let linked_by = |relations: &[Relation]| {
        let links = substitute.links.iter().filter(|link| relations.contains(&link.relation));
        let mut senses = Vec::from_iter(links.map(|link| &link.sense));
        senses.sort();
        senses.dedup();
        senses
    };
    let shared = linked_by(&[Relation::Synonym]);
    if shared.is_empty() { linked_by(&[Relation::Similar, Relation::Hypernym, Relation::Hyponym]) } else { shared }
}
