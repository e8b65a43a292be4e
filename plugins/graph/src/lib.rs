//! A semantic graph in a built file, for the plugins that offer the graph capability.
//!
//! A plugin fills a [`Builder`] from its own format, and serves the [`SemanticGraph`] that it writes.

mod builder;
mod layer;
mod taxonomy;

use std::collections::{BTreeMap, BTreeSet};

use lexent_sdk::proto::{DistancesRequest, DistancesResponse, PartOfSpeech, PathRequest, PathResponse, Step};
use lexent_sdk::store::{Store, Table};
use lexent_sdk::{Error, Graph, Result, spelling};

pub use crate::builder::Builder;
use crate::layer::Layer;
pub use crate::layer::Link;

/// A node that stands for one sense.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Unit {
    /// Its name for people.
    #[prost(string, tag = 1)]
    pub label: String,
    /// The lemmas that have the sense.
    #[prost(string, repeated, tag = 2)]
    pub lemmas: Vec<String>,
    /// Their part of speech.
    #[prost(enumeration = "PartOfSpeech", tag = 3)]
    pub part_of_speech: i32,
    /// The number of its semantic type.
    #[prost(uint32, optional, tag = 4)]
    pub semantic_type: Option<u32>,
}

/// One lemma in one unit. It repeats the unit's type, so that a search need not read the unit.
#[derive(Clone, PartialEq, prost::Message)]
struct Membership {
    #[prost(string, tag = 1)]
    lemma: String,
    #[prost(uint32, tag = 2)]
    unit: u32,
    #[prost(uint32, optional, tag = 3)]
    semantic_type: Option<u32>,
}

/// The memberships of all lemmas with one spelling key.
#[derive(Clone, PartialEq, prost::Message)]
struct Memberships {
    #[prost(message, repeated, tag = 1)]
    all: Vec<Membership>,
}

/// The names of the relations and types by number, and the sizes of the graph.
#[derive(Clone, PartialEq, prost::Message)]
struct Names {
    #[prost(string, repeated, tag = 1)]
    relations: Vec<String>,
    #[prost(string, repeated, tag = 2)]
    types: Vec<String>,
    #[prost(btree_map = "string, uint32", tag = 3)]
    sizes: BTreeMap<String, u32>,
}

/// The name of the one relation between types.
const IS_A: &str = "is-a";

/// The sense id of a unit. Units are numbered from 0, which as an id means "none".
pub fn sense_id(unit: u32) -> u64 {
    u64::from(unit) + 1
}

/// The nodes that some lemmas have in each layer of the graph.
#[derive(Default)]
struct Nodes {
    units: BTreeSet<u32>,
    types: BTreeSet<u32>,
}

/// An open graph.
pub struct SemanticGraph {
    lemmas: Table<Memberships>,
    units: Table<Unit>,
    names: Names,
    unit_layer: Layer,
    type_layer: Layer,
}

impl SemanticGraph {
    /// Opens what [`Builder::write`] wrote.
    pub fn open(store: &Store) -> Result<Self> {
        let names = store.section::<u8>("graph.names")?;
        Ok(Self {
            lemmas: Table::open(store, "graph.lemmas")?,
            units: Table::open(store, "graph.units")?,
            names: prost::Message::decode(&*names).map_err(|_| names.damaged())?,
            unit_layer: Layer::open(store, "graph.unit_edges")?,
            type_layer: Layer::open(store, "graph.type_edges")?,
        })
    }

    /// The numbers of a lemma's units.
    pub fn units_of(&self, lemma: &str) -> Result<Vec<u32>> {
        Ok(self.nodes([lemma])?.units.into_iter().collect())
    }

    /// The unit with a number.
    pub fn unit(&self, number: u32) -> Result<Unit> {
        self.units.get(number.to_be_bytes())?.ok_or_else(|| Error::Damaged(format!("unit {number} is missing")))
    }

    /// Each unit one edge away, with the edge.
    pub fn neighbors(&self, unit: u32) -> impl Iterator<Item = (u32, Link)> {
        self.unit_layer.neighbors(unit)
    }

    /// The name of an edge's relation.
    pub fn relation(&self, link: Link) -> &str {
        &self.names.relations[link.relation as usize]
    }

    /// The units and the types of some lemmas.
    fn nodes(&self, lemmas: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Nodes> {
        let mut nodes = Nodes::default();
        for lemma in lemmas {
            let mut memberships = self.lemmas.get(spelling::key(lemma.as_ref()))?.unwrap_or_default().all;
            spelling::keep_closest(&mut memberships, lemma.as_ref(), |membership| &membership.lemma);
            nodes.units.extend(memberships.iter().map(|membership| membership.unit));
            nodes.types.extend(memberships.iter().filter_map(|membership| membership.semantic_type));
        }
        Ok(nodes)
    }

    fn relation_number(&self, name: &str) -> Result<u32> {
        let found = (0..).zip(&self.names.relations).find(|(_, known)| known.eq_ignore_ascii_case(name));
        found.map(|(number, _)| number).ok_or_else(|| {
            Error::Invalid(format!("unknown relation `{name:.40}`; use any of: {}", self.names.relations.join(", ")))
        })
    }
}

impl Graph for SemanticGraph {
    fn distances(&self, request: &DistancesRequest) -> Result<DistancesResponse> {
        let (sources, targets) = (self.nodes(&request.sources)?, self.nodes(&request.targets)?);
        Ok(DistancesResponse {
            units: self.unit_layer.distances(&sources.units, &targets.units, request.cap),
            types: self.type_layer.distances(&sources.types, &targets.types, request.cap),
        })
    }

    fn path(&self, request: &PathRequest) -> Result<PathResponse> {
        let (from, to) = (self.nodes([&request.from])?, self.nodes([&request.to])?);
        let relations = request.relations.iter().map(|name| self.relation_number(name)).collect::<Result<Vec<_>>>()?;
        let (from, to, path) = match request.types {
            true => (&from.types, &to.types, self.type_layer.path(&from.types, &to.types, &[])),
            false => (&from.units, &to.units, self.unit_layer.path(&from.units, &to.units, &relations)),
        };
        let step = |(node, link): (u32, Option<Link>)| {
            let label = if request.types { self.names.types[node as usize].clone() } else { self.unit(node)?.label };
            let relation = link.map_or("", |link| if request.types { IS_A } else { self.relation(link) }).to_owned();
            Ok(Step { label, relation, backward: link.is_some_and(|link| link.backward) })
        };
        Ok(PathResponse {
            steps: path.into_iter().map(step).collect::<Result<_>>()?,
            from_nodes: from.len() as u32,
            to_nodes: to.len() as u32,
            sizes: self.names.sizes.clone(),
        })
    }
}
