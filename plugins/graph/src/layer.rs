//! The edges between one kind of node, and the searches over them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use lexent_sdk::Result;
use lexent_sdk::store::{Section, Store, Writer};
use petgraph::algo::astar;
use petgraph::csr::Csr;
use petgraph::visit::{EdgeFiltered, EdgeRef, VisitMap, Visitable};

/// How many nodes the frontier of the search from the sources may have for each target that it has not reached. Past
/// that, a search from each target is cheaper. Tests use 1, so that their small graphs take both routes.
const FRONTIER_PER_TARGET: usize = if cfg!(test) { 1 } else { 100 };

/// An edge, as it is walked from one of its ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// Whether the relation reads from the far end to the near one.
    pub backward: bool,
    pub(crate) relation: u32,
}

/// The edges between units, or those between types.
pub(crate) struct Layer {
    /// Each edge once from either end, sorted: the near end, the far end, the relation, and 1 if it is backward.
    links: Section<[u32; 4]>,
    /// The graph that the searches run on. It is made on first use, since a wordnet often serves as a lexicon alone.
    adjacency: OnceLock<Csr>,
}

impl Layer {
    /// Writes edges, each given as its source, its target and its relation.
    pub fn write(writer: &mut Writer, name: &str, edges: BTreeSet<[u32; 3]>) -> Result<()> {
        let both_ways =
            edges.into_iter().flat_map(|[from, to, relation]| [[from, to, relation, 0], [to, from, relation, 1]]);
        let mut links: Vec<_> = both_ways.collect();
        links.sort_unstable();
        writer.section(name, &links)
    }

    pub fn open(store: &Store, name: &str) -> Result<Self> {
        Ok(Self { links: store.section(name)?, adjacency: OnceLock::new() })
    }

    /// Each node one edge away, with the edge.
    pub fn neighbors(&self, node: u32) -> impl Iterator<Item = (u32, Link)> {
        let own = self.links[self.links.partition_point(|link| link[0] < node)..].iter();
        own.take_while(move |link| link[0] == node)
            .map(|link| (link[1], Link { relation: link[2], backward: link[3] == 1 }))
    }

    /// The distance from each target to the nearest source, at most `cap`, in the order of the targets.
    ///
    /// One breadth-first search spreads from all sources. When its frontier grows wide, each target that it has not
    /// reached starts its own search, until the two meet.
    pub fn distances(&self, sources: &BTreeSet<u32>, targets: &BTreeSet<u32>, cap: u32) -> Vec<u32> {
        let graph = self.adjacency();
        let mut distances: BTreeMap<_, _> =
            targets.iter().map(|&target| (target, if sources.contains(&target) { 0 } else { cap })).collect();
        let mut unreached: Vec<_> = self.connected(targets).filter(|target| !sources.contains(target)).collect();

        let mut outward = BreadthFirst::new(graph, self.connected(sources));
        while outward.frontier.len() < FRONTIER_PER_TARGET * unreached.len()
            && outward.depth < cap
            && outward.advance(graph)
        {
            let reached = unreached.extract_if(.., |target| outward.reached.is_visited(target));
            distances.extend(reached.map(|target| (target, outward.depth)));
        }
        // An empty frontier means that the search has reached all that it can.
        if outward.frontier.is_empty() {
            unreached.clear();
        }
        for target in unreached {
            let mut inward = BreadthFirst::new(graph, [target]);
            while outward.depth + inward.depth < cap && inward.advance(graph) {
                if inward.frontier.iter().any(|node| outward.reached.is_visited(node)) {
                    distances.insert(target, outward.depth + inward.depth);
                    break;
                }
            }
        }
        distances.into_values().collect()
    }

    /// The nodes of a shortest path, each with the edge that leads to it. It uses only the given
    /// relations, or any if there are none.
    pub fn path(&self, from: &BTreeSet<u32>, to: &BTreeSet<u32>, relations: &[u32]) -> Vec<(u32, Option<Link>)> {
        if let Some(&shared) = from.intersection(to).next() {
            return vec![(shared, None)];
        }
        let link = |near, far| {
            let links = self.neighbors(near).filter(|&(other, _)| other == far).map(|(_, link)| link);
            links.filter(|link| relations.is_empty() || relations.contains(&link.relation)).min()
        };
        let graph = EdgeFiltered::from_fn(self.adjacency(), |edge| {
            relations.is_empty() || link(edge.source(), edge.target()).is_some()
        });
        let paths =
            self.connected(from).filter_map(|start| astar(&graph, start, |node| to.contains(&node), |_| 1, |_| 0));
        let (_, nodes) = paths.min().unwrap_or_default();
        let previous = [None].into_iter().chain(nodes.iter().copied().map(Some));
        nodes.iter().zip(previous).map(|(&node, previous)| (node, previous.and_then(|near| link(near, node)))).collect()
    }

    /// The nodes that a search can use. The adjacency ends at the last node that has an edge.
    fn connected(&self, nodes: &BTreeSet<u32>) -> impl Iterator<Item = u32> {
        nodes.range(..self.adjacency().node_count() as u32).copied()
    }

    fn adjacency(&self) -> &Csr {
        self.adjacency.get_or_init(|| {
            let mut pairs: Vec<_> = self.links.iter().map(|link| (link[0], link[1])).collect();
            // They were written in order, so this is one pass. It keeps a damaged file from causing a panic.
            pairs.sort_unstable();
            pairs.dedup();
            Csr::from_sorted_edges(&pairs).expect("the pairs are sorted and distinct")
        })
    }
}

/// A breadth-first search, one level at a time.
struct BreadthFirst {
    reached: <Csr as Visitable>::Map,
    /// The nodes that are `depth` edges from the start.
    frontier: Vec<u32>,
    depth: u32,
}

impl BreadthFirst {
    fn new(graph: &Csr, start: impl IntoIterator<Item = u32>) -> Self {
        let mut reached = graph.visit_map();
        Self { frontier: start.into_iter().filter(|&node| reached.visit(node)).collect(), reached, depth: 0 }
    }

    /// Moves to the next level, and says whether it has any node.
    fn advance(&mut self, graph: &Csr) -> bool {
        let neighbors = self.frontier.iter().flat_map(|&node| graph.neighbors_slice(node)).copied();
        self.frontier = neighbors.filter(|&node| self.reached.visit(node)).collect();
        self.depth += 1;
        !self.frontier.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use lexent_sdk::store::Format;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NODES: u32 = 12;
    const CAP: u32 = 20;

    fn layer(edges: &BTreeSet<[u32; 3]>) -> Layer {
        let (file, format) = (tempfile::NamedTempFile::new().unwrap(), Format { name: "test", version: 1 });
        let mut writer = Writer::create(file.path(), format).unwrap();
        Layer::write(&mut writer, "edges", edges.clone()).unwrap();
        writer.finish().unwrap();
        Layer::open(&Store::open(file.path(), format).unwrap(), "edges").unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// Cycles, loops and parallel edges all occur.
        #[test]
        fn searches_match_plain_relaxation(
            edges in prop::collection::btree_set([0..NODES, 0..NODES, 0..2], 0..16),
            sources in prop::collection::btree_set(0..NODES, 0..3),
        ) {
            let mut expected: Vec<_> = (0..NODES).map(|node| if sources.contains(&node) { 0 } else { CAP }).collect();
            for &[a, b, _] in edges.iter().cycle().take(edges.len() * NODES as usize) {
                let (a, b) = (a as usize, b as usize);
                (expected[a], expected[b]) = (expected[a].min(expected[b] + 1), expected[b].min(expected[a] + 1));
            }
            let layer = layer(&edges);
            prop_assert_eq!(&layer.distances(&sources, &(0..NODES).collect(), CAP), &expected);
            for (target, distance) in (0..).zip(expected) {
                let nodes = layer.path(&sources, &[target].into(), &[]).len() as u32;
                prop_assert_eq!(nodes, if distance == CAP { 0 } else { distance + 1 });
            }
        }
    }
}
