//! Collects a graph in memory, and writes it to a built file.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use lexent_sdk::store::{Table, Writer};
use lexent_sdk::{Result, spelling};
use prost::Message;

use crate::layer::Layer;
use crate::{Membership, Memberships, Names, Unit};

/// Collects a graph.
#[derive(Default)]
pub struct Builder {
    /// The units. A unit's number is its index here.
    pub units: Vec<Unit>,
    /// The names of the relations, by number.
    relations: IndexSet<String>,
    /// The names of the semantic types, by number.
    types: IndexSet<String>,
    /// Each edge is the numbers of its source, its target and its relation.
    unit_edges: BTreeSet<[u32; 3]>,
    /// The edges from each type to its parents, in the same layout.
    type_edges: BTreeSet<[u32; 3]>,
    /// The types that have a place in the taxonomy.
    taxonomy: BTreeSet<u32>,
}

impl Builder {
    /// The number of a type, which is added if it is new.
    pub fn semantic_type(&mut self, name: &str) -> u32 {
        number(&mut self.types, name)
    }

    /// Adds an edge between two units, unless the graph already has it.
    pub fn relate(&mut self, from: u32, relation: &str, to: u32) {
        self.unit_edges.insert([from, to, number(&mut self.relations, relation)]);
    }

    /// Places a type in the taxonomy: under a parent, or as a root.
    pub fn classify(&mut self, name: &str, parent: Option<&str>) {
        let (child, parent) = (self.semantic_type(name), parent.map(|parent| self.semantic_type(parent)));
        self.taxonomy.extend(parent.into_iter().chain([child]));
        self.type_edges.extend(parent.map(|parent| [child, parent, 0]));
    }

    /// Adds the graph's sections to a file.
    pub fn write(self, writer: &mut Writer) -> Result<()> {
        let mut lemmas = BTreeMap::<String, Memberships>::new();
        for (number, unit) in (0..).zip(&self.units) {
            for lemma in &unit.lemmas {
                let membership = Membership { lemma: lemma.clone(), unit: number, semantic_type: unit.semantic_type };
                lemmas.entry(spelling::key(lemma)).or_default().all.push(membership);
            }
        }
        let sizes = [
            ("units", self.units.len()),
            ("lemmas", self.units.iter().flat_map(|unit| &unit.lemmas).collect::<BTreeSet<_>>().len()),
            ("edges", self.unit_edges.len()),
            ("relations", self.relations.len()),
            ("types", self.units.iter().filter_map(|unit| unit.semantic_type).collect::<BTreeSet<_>>().len()),
            ("taxonomyTypes", self.taxonomy.len()),
            ("taxonomyEdges", self.type_edges.len()),
        ];
        let names = Names {
            relations: self.relations.into_iter().collect(),
            types: self.types.into_iter().collect(),
            sizes: sizes.map(|(name, size)| (name.to_owned(), size as u32)).into(),
        };
        writer.section("graph.names", &names.encode_to_vec())?;
        Layer::write(writer, "graph.unit_edges", self.unit_edges)?;
        Layer::write(writer, "graph.type_edges", self.type_edges)?;
        Table::write(writer, "graph.lemmas", lemmas)?;
        Table::write(writer, "graph.units", (0u32..).map(u32::to_be_bytes).zip(self.units))
    }
}

/// The index of a name, which is added if it is new.
fn number(names: &mut IndexSet<String>, name: &str) -> u32 {
    names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.to_owned()).0) as u32
}
