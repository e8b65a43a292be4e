use std::collections::BTreeMap;

use crate::Result;

/// Knows how far apart senses lie. Its units are senses, and their types form an is-a tree.
pub trait Graph: Send + Sync {
    /// Measures the targets from all the sources at once. No distance is greater than `cap`.
    fn distances(&self, sources: &[&str], targets: &[&str], cap: u32) -> Result<Distances>;

    /// Finds a shortest path between two lemmas.
    fn path(&self, query: &PathQuery) -> Result<Path>;
}

/// How far some lemmas lie from others. A lemma that the graph lacks adds nothing.
#[derive(Debug, Clone, Default)]
pub struct Distances {
    /// For each distinct unit of the targets, the edges to the nearest unit of the sources.
    pub units: Vec<u32>,
    /// The same for each distinct type.
    pub types: Vec<u32>,
}

/// A request for a shortest path between any sense of one lemma and any of another.
#[derive(Debug, Clone, Copy)]
pub struct PathQuery<'a> {
    /// Where it starts.
    pub from: &'a str,
    /// Where it ends.
    pub to: &'a str,
    /// Whether it runs between their types, and not their units.
    pub types: bool,
    /// The relations that it may use. None means all.
    pub relations: &'a [String],
}

/// The answer to a [`PathQuery`].
#[derive(Debug, Clone)]
pub struct Path {
    /// Empty if there is no path.
    pub steps: Vec<Step>,
    /// The units, or types, of the first lemma.
    pub from_nodes: u32,
    /// Those of the second.
    pub to_nodes: u32,
    /// The size of the whole graph, by what is counted.
    pub sizes: BTreeMap<String, u32>,
}

/// One node of a path.
#[derive(Debug, Clone)]
pub struct Step {
    /// Its name for people.
    pub label: String,
    /// The relation between the node before and this one. Empty for the first.
    pub relation: String,
    /// Whether that relation reads from this node to the one before.
    pub backward: bool,
}
