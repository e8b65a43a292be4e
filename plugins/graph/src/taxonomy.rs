//! The graph's is-a edges, as a taxonomy of senses.

use std::collections::HashMap;

use lexent_sdk::Result;
use lexent_sdk::proto::{SubsumeRequest, Subsumption};

use crate::{Link, SemanticGraph, sense_id};

impl SemanticGraph {
    /// Whether an edge's relation says that one unit is a kind of the other.
    pub fn is_kind_of(&self, link: Link) -> bool {
        ["hypernym", "isa", "is-a"].iter().any(|name| self.relation(link).eq_ignore_ascii_case(name))
    }

    /// Answers a request, where `senses` gives the units of a lemma, each with its rank.
    pub fn subsume(
        &self,
        request: &SubsumeRequest,
        senses: impl Fn(&str) -> Result<Vec<(u32, u32)>>,
    ) -> Result<Vec<Subsumption>> {
        let mut wanted = HashMap::<u32, Vec<_>>::new();
        for (wide, lemma) in (0..).zip(&request.wide) {
            senses(lemma)?.into_iter().for_each(|(unit, rank)| wanted.entry(unit).or_default().push((wide, rank)));
        }
        let (mut found, mut parents) = (Vec::new(), HashMap::new());
        for (narrow, lemma) in (0..).zip(&request.narrow).filter(|_| !wanted.is_empty()) {
            for (unit, narrow_sense) in senses(lemma)? {
                for (ancestor, steps) in self.ancestors(unit, &mut parents) {
                    let lemmas = wanted.get(&ancestor).into_iter().flatten();
                    found.extend(lemmas.map(|&(wide, wide_sense)| Subsumption {
                        narrow,
                        wide,
                        narrow_sense,
                        wide_sense,
                        steps,
                        narrow_sense_id: sense_id(unit),
                        wide_sense_id: sense_id(ancestor),
                    }));
                }
            }
        }
        Ok(found)
    }

    /// A unit and all above it, each once, so that a cycle ends. Units near the top have hundreds of
    /// edges and are met again and again, so their `parents` are remembered.
    fn ancestors(&self, unit: u32, parents: &mut HashMap<u32, Vec<(u32, u32)>>) -> Vec<(u32, u32)> {
        let cost = |link: Link| match self.is_kind_of(link) {
            true => (!link.backward).then_some(1),
            false => self.relation(link).eq_ignore_ascii_case("synonym").then_some(0),
        };
        let (mut reached, mut next) = (vec![(unit, 0)], 0);
        while let Some(&(near, steps)) = reached.get(next) {
            let above = || self.neighbors(near).filter_map(|(far, link)| Some((far, cost(link)?))).collect();
            for &(far, cost) in &*parents.entry(near).or_insert_with(above) {
                // A chain of synonyms drifts from the sense, so only the unit's own count.
                if (cost > 0 || near == unit) && reached.iter().all(|&(known, _)| known != far) {
                    reached.push((far, steps + cost));
                }
            }
            next += 1;
        }
        reached
    }
}
