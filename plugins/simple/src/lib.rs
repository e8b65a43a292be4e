//! The `simple` plugin: a graph and a lexicon from the tables and ontology of SIMPLE-CLIPS, or from
//! a user's own list of edges.

mod ontology;
mod tables;

use std::collections::BTreeSet;

use lexent_graph::{Link, SemanticGraph, sense_id};
use lexent_sdk::proto::{
    Capability, DescribeResponse, Neighbor, PartOfSpeech, RelateRequest, Relation, SubsumeRequest, Subsumption, Usage,
};
use lexent_sdk::store::{Format, Writer};
use lexent_sdk::{Build, Error, Graph, Lexicon, Open, Plugin, Result, Settings, source};

const FORMAT: Format = Format { name: "simple", version: 1 };

/// Raised when the readers make something else of the same sources, so that those are built again.
const READER_REVISION: u32 = 2;

/// An open graph.
pub struct Simple(SemanticGraph);

impl Plugin for Simple {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        settings.allow(&[])?;
        let capabilities = vec![Capability::Graph.into(), Capability::Lexicon.into()];
        Ok(DescribeResponse { capabilities, format: format!("{FORMAT}-r{READER_REVISION}"), ..Default::default() })
    }

    fn build(build: &Build) -> Result<()> {
        let mut tables = tables::Tables::default();
        for source in &build.sources {
            for path in source::files(source)? {
                match source::extension(&path).as_str() {
                    "owl" | "rdf" => ontology::read(&path, &mut tables.graph)?,
                    // A folder may also hold a licence or a read-me.
                    extension if path != *source && !["csv", "tsv"].contains(&extension) => {}
                    _ => tables.read(&path)?,
                }
            }
        }
        if tables.graph.units.is_empty() {
            return Err(Error::Invalid("the sources have no edge; name a table of relations, or its folder".into()));
        }
        let mut writer = Writer::create(&build.output, FORMAT)?;
        tables.graph.write(&mut writer)?;
        writer.finish()
    }

    fn open(open: &Open) -> Result<Self> {
        SemanticGraph::open(&open.store(FORMAT)?).map(Self)
    }

    fn graph(&self) -> Option<&dyn Graph> {
        Some(&self.0)
    }

    fn lexicon(&self) -> Option<&dyn Lexicon> {
        Some(self)
    }
}

impl Simple {
    /// The numbers of a lemma's units in a part of speech.
    fn units(&self, lemma: &str, part_of_speech: PartOfSpeech) -> Result<Vec<u32>> {
        let mut units = Vec::new();
        for unit in self.0.units_of(lemma)? {
            if part_of_speech.agrees_with(self.0.unit(unit)?.part_of_speech()) {
                units.push(unit);
            }
        }
        Ok(units)
    }

    /// The lexical relation that an edge stands for, if any.
    fn relation(&self, link: Link) -> Option<Relation> {
        match self.0.relation(link).to_lowercase().as_str() {
            "synonym" => Some(Relation::Synonym),
            "similar" => Some(Relation::Similar),
            _ if self.0.is_kind_of(link) => Some(if link.backward { Relation::Hyponym } else { Relation::Hypernym }),
            name => name.starts_with("antonym").then_some(Relation::Antonym),
        }
    }
}

impl Lexicon for Simple {
    fn look_up(&self, lemma: &str) -> Result<Vec<Usage>> {
        let mut classes = BTreeSet::new();
        for unit in self.0.units_of(lemma)? {
            classes.insert(self.0.unit(unit)?.part_of_speech);
        }
        Ok(classes.into_iter().map(|part_of_speech| Usage { part_of_speech, ..Usage::default() }).collect())
    }

    fn relate(&self, request: &RelateRequest) -> Result<Vec<Neighbor>> {
        let mut neighbors = Vec::new();
        for unit in self.units(&request.lemma, request.part_of_speech())? {
            for (other, link) in self.0.neighbors(unit) {
                let Some(relation) = self.relation(link) else { continue };
                // A lemma's units have no order, so every sense ranks first.
                let neighbor = |lemma| Neighbor {
                    lemma,
                    relation: relation.into(),
                    sense_rank: 1,
                    sense_id: sense_id(unit),
                    own_sense_id: sense_id(other),
                    ..Default::default()
                };
                neighbors.extend(self.0.unit(other)?.lemmas.into_iter().map(neighbor));
            }
        }
        Ok(neighbors)
    }

    fn subsume(&self, request: &SubsumeRequest) -> Result<Vec<Subsumption>> {
        let senses =
            |lemma: &str| Ok(self.units(lemma, request.part_of_speech())?.into_iter().map(|unit| (unit, 1)).collect());
        self.0.subsume(request, senses)
    }
}

lexent_sdk::export!(lexent_simple_plugin, Simple);
