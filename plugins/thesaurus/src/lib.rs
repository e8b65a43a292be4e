//! The `thesaurus` plugin: a lexicon of head words, each with a list of words that can stand for it.

mod entries;
mod moby;

use lexent_sdk::proto::{Capability, DescribeResponse, Neighbor, PartOfSpeech, Relation, Usage};
use lexent_sdk::store::{Format, Table, Writer};
use lexent_sdk::{Build, Error, Lexicon, Open, Plugin, Result, Settings, spelling};

use entries::{Entries, Entry};

const FORMAT: Format = Format { name: "thesaurus", version: 1 };

/// An open thesaurus.
pub struct Thesaurus {
    entries: Table<Entry>,
}

impl Plugin for Thesaurus {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        settings.allow(&[])?;
        Ok(DescribeResponse {
            capabilities: vec![Capability::Lexicon.into()],
            format: FORMAT.to_string(),
            files: Vec::new(),
        })
    }

    fn build(build: &Build) -> Result<()> {
        if build.sources.is_empty() {
            return Err(Error::Invalid("a thesaurus needs a `source`: a file with one head word a line".into()));
        }
        let mut entries = Entries::default();
        for path in &build.sources {
            moby::read(path, &mut entries)?;
        }
        let mut writer = Writer::create(&build.output, FORMAT)?;
        Table::write(&mut writer, "entries", entries.rows())?;
        writer.finish()
    }

    fn open(open: &Open) -> Result<Self> {
        Ok(Self { entries: Table::open(&open.store(FORMAT)?, "entries")? })
    }

    fn lexicon(&self) -> Option<&dyn Lexicon> {
        Some(self)
    }
}

impl Lexicon for Thesaurus {
    fn look_up(&self, lemma: &str) -> Result<Vec<Usage>> {
        Ok(Vec::from_iter(self.entries.contains(spelling::key(lemma)).then(Usage::default)))
    }

    fn relate(&self, lemma: &str, _: PartOfSpeech) -> Result<Vec<Neighbor>> {
        let entry = self.entries.get(spelling::key(lemma))?.unwrap_or_default();
        let neighbors = entry.words.into_iter().zip(entry.mutual).map(|(lemma, mutual)| Neighbor {
            lemma,
            relation: Relation::Associated.into(),
            sense_rank: 1,
            own_sense_rank: 0,
            mutual,
        });
        Ok(neighbors.collect())
    }
}

lexent_sdk::export!(lexent_thesaurus_plugin, Thesaurus);
