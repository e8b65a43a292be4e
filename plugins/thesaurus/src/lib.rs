//! The `thesaurus` plugin: a lexicon of head words, each with lists of words that can stand for it.

mod entries;
mod lists;
mod mythes;

use std::path::Path;

use entries::{Entries, Heads, List, Sense};
use lexent_sdk::proto::{Capability, DescribeResponse, Neighbor, RelateRequest, Relation, Usage};
use lexent_sdk::store::{Format, Table, Writer};
use lexent_sdk::{Build, Error, Lexicon, Open, Plugin, Result, Settings, source, spelling};

const FORMAT: Format = Format { name: "thesaurus", version: 1 };

type Reader = fn(&Path, &mut Entries) -> Result<()>;

const READERS: [(&str, Reader); 4] =
    [("moby", lists::read_moby), ("mythes", mythes::read), ("csv", lists::read_csv), ("solr", lists::read_solr)];

/// An open thesaurus.
pub struct Thesaurus {
    /// By the [`key`](spelling::key) of a head word.
    heads: Table<Heads>,
    /// By number, in big-endian order.
    lists: Table<List>,
}

impl Plugin for Thesaurus {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        settings.allow(&["format"])?;
        settings.choice("format", &READERS)?;
        Ok(DescribeResponse {
            capabilities: vec![Capability::Lexicon.into()],
            format: format!("{FORMAT}-{}", settings.get("format").unwrap_or("auto").to_lowercase()),
            ..Default::default()
        })
    }

    fn build(build: &Build) -> Result<()> {
        if build.sources.is_empty() {
            return Err(Error::Invalid("a thesaurus needs a `source`: a file of synonyms".into()));
        }
        let mut entries = Entries::default();
        for path in &build.sources {
            let read = build.settings.choice("format", &READERS)?.unwrap_or(match source::extension(path).as_str() {
                "dat" => mythes::read,
                "csv" | "tsv" => lists::read_csv,
                _ => lists::read_solr,
            });
            let before = entries.len();
            read(path, &mut entries)?;
            if entries.len() == before {
                return Err(Error::in_file(path, "has no entry; write two or more synonyms on each line, with commas"));
            }
        }
        let mut writer = Writer::create(&build.output, FORMAT)?;
        entries.write(&mut writer)?;
        writer.finish()
    }

    fn open(open: &Open) -> Result<Self> {
        let store = open.store(FORMAT)?;
        Ok(Self { heads: Table::open(&store, "heads")?, lists: Table::open(&store, "lists")? })
    }

    fn lexicon(&self) -> Option<&dyn Lexicon> {
        Some(self)
    }
}

impl Thesaurus {
    fn senses(&self, lemma: &str) -> Result<Vec<Sense>> {
        let mut senses = self.heads.get(spelling::key(lemma))?.unwrap_or_default().senses;
        spelling::keep_closest(&mut senses, lemma, |sense| &sense.head);
        Ok(senses)
    }
}

impl Lexicon for Thesaurus {
    fn look_up(&self, lemma: &str) -> Result<Vec<Usage>> {
        let mut classes: Vec<_> = self.senses(lemma)?.iter().map(|sense| sense.part_of_speech).collect();
        classes.sort_unstable();
        classes.dedup();
        Ok(classes.into_iter().map(|part_of_speech| Usage { part_of_speech, ..Usage::default() }).collect())
    }

    fn relate(&self, request: &RelateRequest) -> Result<Vec<Neighbor>> {
        let (lemma, part_of_speech) = (&request.lemma, request.part_of_speech());
        let mut senses = self.senses(lemma)?;
        senses.retain(|sense| part_of_speech.agrees_with(sense.part_of_speech()));
        let mut neighbors = Vec::new();
        for (sense_rank, sense) in (1..).zip(senses) {
            let List { words, relations, mutual, offensive } =
                self.lists.get(sense.list.to_be_bytes())?.unwrap_or_default();
            let listed = words.into_iter().zip(relations).zip(mutual.into_iter().chain(std::iter::repeat(false)));
            neighbors.extend(listed.filter(|((word, _), _)| !word.eq_ignore_ascii_case(&sense.head)).map(
                |((lemma, relation), mutual)| Neighbor {
                    offensive: offensive.contains(&lemma),
                    lemma,
                    relation,
                    sense_rank: if relation == i32::from(Relation::Associated) { 1 } else { sense_rank },
                    mutual,
                    sense_id: if relation == i32::from(Relation::Associated) { 0 } else { u64::from(sense.list) + 1 },
                    ..Default::default()
                },
            ));
        }
        Ok(neighbors)
    }
}

lexent_sdk::export!(lexent_thesaurus_plugin, Thesaurus);
