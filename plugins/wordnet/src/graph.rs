//! The wordnet as a graph. Synsets are its units, and the top of the hypernym tree is its taxonomy of types.

use lexent_graph::{Builder, Unit};

use crate::network::{Network, Node};
use crate::records::Link;

/// A synset's type is its ancestor this many steps below a root, such as "living thing".
const TYPE_DEPTH: usize = 4;

/// Longer than any real chain of hypernyms, so that a cycle ends.
const MAX_DEPTH: usize = 64;

/// Collects the graph of a complete network.
pub(crate) fn of(network: &Network) -> Builder {
    let mut graph = Builder::default();
    for node in &network.nodes {
        // Each type hangs under the one before it, and the first under the part of speech.
        let mut semantic_type = format!("{:?}", node.synset.part_of_speech()).to_lowercase();
        graph.classify(&semantic_type, Some("top"));
        for ancestor in path_from_root(network, node).into_iter().take(TYPE_DEPTH + 1) {
            let name = format!("{} #{}", ancestor.label(), ancestor.synset.number);
            graph.classify(&name, Some(&semantic_type));
            semantic_type = name;
        }
        let unit = Unit {
            label: node.label(),
            lemmas: node.synset.members.iter().map(|member| member.lemma.clone()).collect(),
            part_of_speech: node.synset.part_of_speech,
            semantic_type: Some(graph.semantic_type(&semantic_type)),
        };
        graph.units.push(unit);
    }
    for &(from, relation, to) in &network.edges {
        graph.relate(from, relation, to);
    }
    graph
}

/// The synsets from a root of the hypernym tree down to `node`, by first hypernyms. It is empty for a synset outside
/// the tree, as adjectives and adverbs are.
fn path_from_root<'a>(network: &'a Network, node: &'a Node) -> Vec<&'a Node> {
    let follow = |node: &Node, link: Link| {
        let pointer = node.synset.pointers.iter().find(|pointer| pointer.link() == link)?;
        Some(&network.nodes[pointer.target as usize])
    };
    if follow(node, Link::Hypernym).or(follow(node, Link::Hyponym)).is_none() {
        return Vec::new();
    }
    let upward = std::iter::successors(Some(node), |node| follow(node, Link::Hypernym));
    let mut path: Vec<_> = upward.take(MAX_DEPTH).collect();
    path.reverse();
    path
}
