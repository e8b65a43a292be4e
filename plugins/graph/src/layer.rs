//! The edges between one kind of node, and the searches over them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use lexent_sdk::Result;
use lexent_sdk::store::{Section, Store, Writer};
use petgraph::algo::astar;
use petgraph::csr::Csr;
use petgraph::visit::{EdgeFiltered, EdgeRef, VisitMap, Visitable};

/// How wide the search from the sources may grow for each target that it has not met. The tests need both kinds.
const FRONT_A_TARGET: usize = if cfg!(test) { 1 } else { 100 };

/// An edge, as it is walked from one of its ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// Whether the relation reads from the far end to the near one.
    pub backward: bool,
    pub(crate) relation: u32,
}

pub(crate) struct Layer {
    /// The near end, the far end, the relation and whether it is backward. Sorted, and each edge twice.
    links: Section<[u32; 4]>,
    /// Made on first use, since a wordnet often serves as a lexicon alone.
    adjacency: OnceLock<Csr>,
}

impl Layer {
    /// Each edge is its source, its target and its relation.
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

    pub fn neighbors(&self, node: u32) -> impl Iterator<Item = (u32, Link)> {
        let own = self.links[self.links.partition_point(|link| link[0] < node)..].iter();
        own.take_while(move |link| link[0] == node)
            .map(|link| (link[1], Link { relation: link[2], backward: link[3] == 1 }))
    }

    /// Searches outward from all sources at once. When that grows wide, each target that it has not met searches
    /// towards it.
    pub fn distances(&self, sources: &BTreeSet<u32>, targets: &BTreeSet<u32>, cap: u32) -> Vec<u32> {
        let graph = self.adjacency();
        let mut outward = Ripple::new(graph, self.connected(sources));
        let mut distances: BTreeMap<_, _> =
            targets.iter().map(|&target| (target, if sources.contains(&target) { 0 } else { cap })).collect();
        let mut open: Vec<_> = self.connected(targets).filter(|target| !sources.contains(target)).collect();
        while outward.front.len() < FRONT_A_TARGET * open.len() && outward.radius < cap && outward.spread(graph) {
            let met = open.extract_if(.., |target| outward.reached.is_visited(target));
            distances.extend(met.map(|target| (target, outward.radius)));
        }
        for target in open.into_iter().filter(|_| !outward.front.is_empty()) {
            let mut inward = Ripple::new(graph, [target]);
            while outward.radius + inward.radius < cap && inward.spread(graph) {
                if inward.front.iter().any(|node| outward.reached.is_visited(node)) {
                    distances.insert(target, outward.radius + inward.radius);
                    break;
                }
            }
        }
        distances.into_values().collect()
    }

    /// The nodes of a shortest path, each with the edge that leads to it. No relations means any.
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

    /// Leaves out the nodes after the last that has an edge: the adjacency does not reach them.
    fn connected(&self, nodes: &BTreeSet<u32>) -> impl Iterator<Item = u32> {
        nodes.range(..self.adjacency().node_count() as u32).copied()
    }

    fn adjacency(&self) -> &Csr {
        self.adjacency.get_or_init(|| {
            let mut pairs: Vec<_> = self.links.iter().map(|link| (link[0], link[1])).collect();
            pairs.dedup();
            Csr::from_sorted_edges(&pairs).expect("the links were sorted when they were written")
        })
    }
}

/// A breadth-first search, one level at a time.
struct Ripple {
    reached: <Csr as Visitable>::Map,
    /// The nodes at `radius`.
    front: Vec<u32>,
    radius: u32,
}

impl Ripple {
    fn new(graph: &Csr, centre: impl IntoIterator<Item = u32>) -> Self {
        let mut reached = graph.visit_map();
        Self { front: centre.into_iter().filter(|&node| reached.visit(node)).collect(), reached, radius: 0 }
    }

    /// Says whether there was another level.
    fn spread(&mut self, graph: &Csr) -> bool {
        let neighbors = self.front.iter().flat_map(|&node| graph.neighbors_slice(node)).copied();
        self.front = neighbors.filter(|&node| self.reached.visit(node)).collect();
        self.radius += 1;
        !self.front.is_empty()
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
