//! The wordnet as a graph. Synsets are its units, and the top of the hypernym tree is its taxonomy.

use lexent_graph::{Builder, Unit};

use crate::network::{Link, Network};

/// A synset's type is its ancestor this many steps below a root, such as "living thing".
const TYPE_DEPTH: usize = 4;

/// Longer than any real chain of hypernyms, so that a cycle ends.
const MAX_DEPTH: usize = 64;

pub(crate) fn of(network: &Network) -> Builder {
    let mut graph = Builder::default();
    let name = |number: u32| format!("{} #{number}", network.nodes[number as usize].label());
    for (number, node) in (0..).zip(&network.nodes) {
        let class = format!("{:?}", node.synset.part_of_speech()).to_lowercase();
        graph.classify(&class, Some("top"));

        let hypernym = |&number: &u32| {
            let mut pointers = network.nodes[number as usize].synset.pointers.iter();
            pointers.find(|pointer| pointer.link() == Link::Hypernym).map(|pointer| pointer.target)
        };
        let chain: Vec<_> = std::iter::successors(Some(number), hypernym).take(MAX_DEPTH).collect();
        // Adjectives and adverbs form no tree, so their class is their type.
        let in_tree =
            node.synset.pointers.iter().any(|pointer| [Link::Hypernym, Link::Hyponym].contains(&pointer.link()));
        let mut semantic_type = class;
        for &ancestor in chain.iter().rev().take(if in_tree { TYPE_DEPTH + 1 } else { 0 }) {
            graph.classify(&name(ancestor), Some(&semantic_type));
            semantic_type = name(ancestor);
        }
        let unit = Unit {
            label: node.label(),
            lemmas: node.synset.members.iter().map(|member| member.lemma.clone()).collect(),
            part_of_speech: node.synset.part_of_speech,
            semantic_type: Some(graph.semantic_type(&semantic_type)),
        };
        graph.units.push(unit);
    }
    network.edges.iter().for_each(|&(from, relation, to)| graph.relate(from, relation, to));
    graph
}
