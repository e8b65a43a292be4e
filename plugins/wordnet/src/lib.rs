//! The `wordnet` plugin: a lexicon of synsets and the relations between them.

mod lexicon;
mod network;
mod princeton;

use lexent_sdk::proto::{Capability, DescribeResponse};
use lexent_sdk::store::{Format, Table, Writer};
use lexent_sdk::{Build, Error, Lexicon, Open, Plugin, Result, Settings};

use network::{Senses, Synset};

const FORMAT: Format = Format { name: "wordnet", version: 1 };

/// An open wordnet.
pub struct Wordnet {
    /// By the [`key`](lexent_sdk::spelling::key) of a lemma.
    senses: Table<Senses>,
    /// By number, in big-endian order.
    synsets: Table<Synset>,
}

impl Plugin for Wordnet {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        settings.allow(&[])?;
        Ok(DescribeResponse {
            capabilities: vec![Capability::Lexicon.into()],
            format: FORMAT.to_string(),
            files: Vec::new(),
        })
    }

    fn build(build: &Build) -> Result<()> {
        let [folder] = build.sources.as_slice() else {
            return Err(Error::Invalid("a wordnet has one source: the folder with data.noun and index.noun".into()));
        };
        let network = princeton::read(folder)?;
        let mut writer = Writer::create(&build.output, FORMAT)?;
        Table::write(&mut writer, "senses", network.senses())?;
        Table::write(&mut writer, "synsets", (0u32..).map(u32::to_be_bytes).zip(network.synsets))?;
        writer.finish()
    }

    fn open(open: &Open) -> Result<Self> {
        let store = open.store(FORMAT)?;
        Ok(Self { senses: Table::open(&store, "senses")?, synsets: Table::open(&store, "synsets")? })
    }

    fn lexicon(&self) -> Option<&dyn Lexicon> {
        Some(self)
    }
}

lexent_sdk::export!(lexent_wordnet_plugin, Wordnet);
