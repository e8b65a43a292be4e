//! The `wordnet` plugin: a lexicon and a graph of synsets and the relations between them.

mod formats;
mod frames;
mod gloss;
mod graph;
mod lexicon;
mod network;
mod offensive;
mod pivot;
mod records;

use lexent_graph::SemanticGraph;
use lexent_sdk::proto::{Capability, DescribeResponse};
use lexent_sdk::store::{Format, Table, Writer};
use lexent_sdk::{Build, Graph, Lexicon, Open, Plugin, Result, Settings};
use network::Network;
use offensive::Marks;
use records::{Senses, Synset};

const FORMAT: Format = Format { name: "wordnet", version: 1 };

/// Raised when the readers make something else of the same sources, so that those are built again.
const READER_REVISION: u32 = 3;

/// An open wordnet.
pub struct Wordnet {
    /// By the [`key`](lexent_sdk::spelling::key) of a lemma.
    senses: Table<Senses>,
    /// By number, in big-endian order.
    synsets: Table<Synset>,
    /// By the number of a synset. They are kept apart from the synsets, since few requests read them.
    glosses: Table<String>,
    /// By the number of a synset.
    pivots: Option<Table<pivot::Pivots>>,
    graph: SemanticGraph,
}

impl Plugin for Wordnet {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        settings.allow(&[&["language"], &offensive::SETTINGS[..]].concat())?;
        let marks = Marks::checksum(settings);
        let language = settings.get("language").map(|language| format!("-{}", language.to_lowercase()));
        Ok(DescribeResponse {
            capabilities: vec![Capability::Lexicon.into(), Capability::Graph.into()],
            format: format!("{FORMAT}-r{READER_REVISION}-{marks:08x}{}", language.unwrap_or_default()),
            ..Default::default()
        })
    }

    fn build(build: &Build) -> Result<()> {
        let mut network = Network::new(Marks::new(&build.settings)?);
        let english = formats::read(build, &mut network)?;
        network.complete();
        let numbers = || (0u32..).map(u32::to_be_bytes);
        let mut writer = Writer::create(&build.output, FORMAT)?;
        graph::of(&network).write(&mut writer)?;
        english.write(&network, &mut writer)?;
        Table::write(&mut writer, "senses", network.senses())?;
        let (synsets, glosses): (Vec<_>, Vec<_>) =
            network.nodes.into_iter().map(|node| (node.synset, node.gloss)).unzip();
        Table::write(&mut writer, "synsets", numbers().zip(synsets))?;
        Table::write(&mut writer, "glosses", numbers().zip(glosses))?;
        writer.finish()
    }

    fn open(open: &Open) -> Result<Self> {
        let store = open.store(FORMAT)?;
        Ok(Self {
            senses: Table::open(&store, "senses")?,
            synsets: Table::open(&store, "synsets")?,
            glosses: Table::open(&store, "glosses")?,
            pivots: pivot::open(&store)?,
            graph: SemanticGraph::open(&store)?,
        })
    }

    fn lexicon(&self) -> Option<&dyn Lexicon> {
        Some(self)
    }

    fn graph(&self) -> Option<&dyn Graph> {
        Some(&self.graph)
    }
}

lexent_sdk::export!(lexent_wordnet_plugin, Wordnet);
