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

    /// Finds which narrow lemmas are kinds of which wide ones. `senses` gives a lemma's units, each with its rank.
    pub fn subsume(
        &self,
        request: &SubsumeRequest,
        senses: impl Fn(&str) -> Result<Vec<(u32, u32)>>,
    ) -> Result<Vec<Subsumption>> {
        // For each unit of a wide lemma: the index of the lemma, and the unit's rank among its senses.
        let mut wide_senses = HashMap::<u32, Vec<_>>::new();
        for (wide, lemma) in (0..).zip(&request.wide) {
            for (unit, rank) in senses(lemma)? {
                wide_senses.entry(unit).or_default().push((wide, rank));
            }
        }
        if wide_senses.is_empty() {
            return Ok(Vec::new());
        }

        let (mut found, mut parents) = (Vec::new(), HashMap::new());
        for (narrow, lemma) in (0..).zip(&request.narrow) {
            for (unit, narrow_sense) in senses(lemma)? {
                for (ancestor, steps) in self.ancestors(unit, &mut parents) {
                    let (narrow_sense_id, wide_sense_id) = (sense_id(unit), sense_id(ancestor));
                    for &(wide, wide_sense) in wide_senses.get(&ancestor).into_iter().flatten() {
                        found.push(Subsumption {
                            narrow,
                            wide,
                            narrow_sense,
                            wide_sense,
                            steps,
                            narrow_sense_id,
                            wide_sense_id,
                        });
                    }
                }
            }
        }
        Ok(found)
    }

    /// A unit and all units above it, each with the number of is-a edges that lead there. Each comes once, so a cycle
    /// ends. `cache` keeps the parents of units, since those near the top have hundreds of edges and are met often.
    fn ancestors(&self, unit: u32, cache: &mut HashMap<u32, Vec<(u32, u32)>>) -> Vec<(u32, u32)> {
        let (mut reached, mut next) = (vec![(unit, 0)], 0);
        while let Some(&(near, steps)) = reached.get(next) {
            for &(far, cost) in &*cache.entry(near).or_insert_with(|| self.parents(near)) {
                // A chain of synonyms drifts from the sense, so only the synonyms of the first unit count.
                if (cost > 0 || near == unit) && reached.iter().all(|&(known, _)| known != far) {
                    reached.push((far, steps + cost));
                }
            }
            next += 1;
        }
        reached
    }

    /// The units that one is a kind of, which are 1 step away, and its synonyms, which are 0 steps away.
    fn parents(&self, unit: u32) -> Vec<(u32, u32)> {
        let mut parents = Vec::new();
        for (other, link) in self.neighbors(unit) {
            if self.is_kind_of(link) && !link.backward {
                parents.push((other, 1));
            } else if self.relation(link).eq_ignore_ascii_case("synonym") {
                parents.push((other, 0));
            }
        }
        parents
    }
}
