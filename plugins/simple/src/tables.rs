//! Reads tables of edges. The number of fields tells their layouts apart.

use std::collections::HashMap;
use std::path::Path;

use lexent_graph::{Builder, Unit};
use lexent_sdk::proto::PartOfSpeech;
use lexent_source::table::Table;
use lexent_source::{Error, Problem, Result};

const LAYOUTS: &str = "write `word,relation,word`, or the 8 or 10 fields of a SIMPLE-CLIPS table";

/// The graph of all tables that have been read.
#[derive(Default)]
pub(crate) struct Tables {
    pub graph: Builder,
    /// The number of each unit, by its id in the tables.
    numbers: HashMap<String, u32>,
}

impl Tables {
    /// Adds the edges of a table. All of its rows must have as many fields as the first.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let mut width = None;
        Table::read(path)?.for_each_row(|fields| {
            let is_header = fields.iter().any(|field| field.eq_ignore_ascii_case("relation"));
            let is_preamble = width.is_none() && (fields.len() == 1 || is_header);
            if fields[0].starts_with('#') || is_preamble {
                return Ok(());
            }
            let expected = width.unwrap_or(fields.len());
            if fields.len() != expected || fields.contains(&"") {
                return Err(format!("the row does not have {expected} filled fields; complete or remove it").into());
            }
            self.add_row(fields)?;
            width = Some(expected);
            Ok(())
        })?;
        width.map(drop).ok_or_else(|| Error::in_file(path, format_args!("has no edge; {LAYOUTS}")))
    }

    fn add_row(&mut self, fields: &[&str]) -> Result<(), Problem> {
        let (from, relation, to) = match *fields {
            [lemma, id, kind, relation, _, to_lemma, to_id, to_kind] => {
                (self.unit([lemma, id, "", kind]), relation, self.unit([to_lemma, to_id, "", to_kind]))
            }
            [lemma, id, class, kind, relation, _, to_lemma, to_id, to_class, to_kind] => {
                (self.unit([lemma, id, class, kind]), relation, self.unit([to_lemma, to_id, to_class, to_kind]))
            }
            // SIMPLE's table from lemmas to units is passed over: the units that only it has lack a type and edges.
            [_, id] if id.to_ascii_lowercase().starts_with("usem") => return Ok(()),
            [word, relation, kind] if relation.eq_ignore_ascii_case("type") => {
                let unit = self.sense(word) as usize;
                self.graph.units[unit].semantic_type = Some(self.graph.semantic_type(kind));
                return Ok(());
            }
            [kind, relation, parent] if relation.eq_ignore_ascii_case("subtype") => {
                self.graph.classify(kind, Some(parent));
                return Ok(());
            }
            [from, relation, to] => (self.sense(from), &*relation.to_lowercase(), self.sense(to)),
            _ => return Err(format!("the row has {} fields; {LAYOUTS}", fields.len()).into()),
        };
        self.graph.relate(from, relation, to);
        Ok(())
    }

    /// The number of a node of an edge list, which is a word, or one sense of it such as `bank#river`.
    fn sense(&mut self, name: &str) -> u32 {
        self.find_or_add(&name.to_lowercase(), name.split('#').next().unwrap_or(name), name)
    }

    /// The number of a unit of SIMPLE-CLIPS, given its lemma, id, word class and semantic type.
    fn unit(&mut self, [lemma, id, class, kind]: [&str; 4]) -> u32 {
        let lemma = with_accent(lemma);
        let number = self.find_or_add(id, &lemma, &format!("{lemma} ({kind})"));
        let kind = self.graph.semantic_type(kind);
        let unit = &mut self.graph.units[number as usize];
        unit.semantic_type = Some(kind);
        match class.to_ascii_uppercase().as_str() {
            "V" => unit.set_part_of_speech(PartOfSpeech::Verb),
            "A" => unit.set_part_of_speech(PartOfSpeech::Adjective),
            // The table without classes is the one of nouns.
            "" if unit.part_of_speech() != PartOfSpeech::Unspecified => {}
            _ => unit.set_part_of_speech(PartOfSpeech::Noun),
        }
        number
    }

    /// The number of the unit with an id, which is added if it is new.
    fn find_or_add(&mut self, id: &str, lemma: &str, label: &str) -> u32 {
        *self.numbers.entry(id.to_owned()).or_insert_with(|| {
            self.graph.units.push(Unit { label: label.to_owned(), lemmas: vec![lemma.to_owned()], ..Unit::default() });
            self.graph.units.len() as u32 - 1
        })
    }
}

/// The tables are ASCII, and write a final accent as an apostrophe: `citta'`.
fn with_accent(lemma: &str) -> String {
    let accents = [("a'", 'à'), ("e'", 'è'), ("i'", 'ì'), ("o'", 'ò'), ("u'", 'ù')];
    let accented = accents.iter().find_map(|(ending, vowel)| Some(format!("{}{vowel}", lemma.strip_suffix(ending)?)));
    accented.unwrap_or_else(|| lemma.to_owned())
}
