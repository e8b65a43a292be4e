//! Reads WN-LMF, the Global WordNet Association's XML, in versions 1.0 to 1.4.
//!
//! The words come from the lexicons of one language. The relations come from all, and synsets with
//! the same interlingual index are one, so a lexicon inherits the structure that it requires.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use lexent_sdk::proto::PartOfSpeech;
use lexent_sdk::xml::{self, Node, Xml};
use lexent_sdk::{Error, Result, source};

use super::{part_of_speech, relate};
use crate::network::Network;

pub(super) fn read(paths: &[&Path], language: Option<&str>, network: &mut Network) -> Result<()> {
    let texts = paths.iter().map(|path| source::read(path)).collect::<Result<Vec<_>>>()?;
    let files = paths.iter().zip(&texts).map(|(path, text)| Xml::parse(path, text)).collect::<Result<Vec<_>>>()?;
    let lexicons: Vec<_> = files
        .iter()
        .flat_map(|file| file.root().children().filter(Node::is_element).map(move |lexicon| (file, lexicon)))
        .collect();
    let language_of = |lexicon: Node| xml::attribute(lexicon, "language").unwrap_or_default().to_lowercase();
    let language = choose(paths[0], lexicons.iter().map(|(_, lexicon)| language_of(*lexicon)).collect(), language)?;

    let mut reader = Reader { network, synsets: HashMap::new(), lemmas: HashMap::new(), is_own: false };
    // An element may name one that comes later, or in another file.
    for step in [Reader::declare, Reader::add_sense, Reader::add_relation] {
        for &(file, lexicon) in &lexicons {
            reader.is_own = language_of(lexicon) == language;
            for node in lexicon.descendants().filter(Node::is_element) {
                match step(&mut reader, node) {
                    // Another language's extension may lack its base, and takes nothing from this one.
                    Err(problem) if reader.is_own => return Err(file.error(node, problem)),
                    _ => {}
                }
            }
        }
    }
    Ok(())
}

fn choose(path: &Path, languages: BTreeSet<String>, wanted: Option<&str>) -> Result<String> {
    let names = Vec::from_iter(languages.iter().map(String::as_str)).join(", ");
    match wanted.map(str::to_lowercase) {
        _ if names.is_empty() => Err(Error::in_file(path, "has no <Lexicon>; check that it is WN-LMF")),
        Some(wanted) if languages.contains(&wanted) => Ok(wanted),
        None if languages.len() == 1 => Ok(names),
        _ => Err(Error::in_file(path, format_args!("set `language` to one of its lexicons' languages: {names}"))),
    }
}

struct Reader<'a, 'n> {
    network: &'n mut Network,
    /// The number of each synset, by its own id and by those of its senses.
    synsets: HashMap<&'a str, u32>,
    /// The lemma of each entry, by its id.
    lemmas: HashMap<&'a str, &'a str>,
    /// Whether the lexicon at hand is of the wanted language.
    is_own: bool,
}

impl<'a> Reader<'a, '_> {
    fn declare(&mut self, node: Node<'a, '_>) -> Result<(), String> {
        if xml::is(node, "LexicalEntry") {
            self.lemmas.insert(xml::attribute(node, "id")?, xml::attribute(xml::child(node, "Lemma")?, "writtenForm")?);
        } else if xml::is(node, "Synset") {
            let id = xml::attribute(node, "id")?;
            // "in" asks for a new index, and so joins nothing.
            let shared = xml::attribute(node, "ili").ok().filter(|ili| !["", "in"].contains(ili));
            self.synsets.insert(id, self.network.enter(shared.unwrap_or(id), class_of(node)));
        }
        Ok(())
    }

    fn add_sense(&mut self, node: Node<'a, '_>) -> Result<(), String> {
        let Some(entry) = node.parent_element().filter(|_| xml::is(node, "Sense")) else { return Ok(()) };
        let number = find(&self.synsets, xml::attribute(node, "synset")?)?;
        self.synsets.insert(xml::attribute(node, "id")?, number);
        let lemma = find(&self.lemmas, xml::attribute(entry, "id")?)?;
        let own = &mut self.network.nodes[number as usize];
        if !self.is_own {
            own.fallback = lemma.to_owned();
            return Ok(());
        }
        // Version 1.0 lets a synset leave its part of speech to its lemmas.
        if own.synset.part_of_speech() == PartOfSpeech::Unspecified {
            own.synset.set_part_of_speech(xml::child(entry, "Lemma").map(class_of).unwrap_or_default());
        }
        let counts = node.children().filter(|child| xml::is(*child, "Count"));
        let frequency = counts.filter_map(|count| xml::text(count).trim().parse().ok()).fold(0, u32::saturating_add);
        self.network.add_sense(lemma, number, frequency);
        Ok(())
    }

    fn add_relation(&mut self, node: Node<'a, '_>) -> Result<(), String> {
        let owner =
            || find(&self.synsets, node.parent_element().map_or(Ok(""), |parent| xml::attribute(parent, "id"))?);
        if xml::is(node, "SynsetRelation") || xml::is(node, "SenseRelation") {
            let (from, to) = (owner()?, find(&self.synsets, xml::attribute(node, "target")?)?);
            let relation = xml::attribute(node, "relType")?;
            relate(self.network, from, relation, to);
            if relation == "exemplifies" && xml::is(node, "SynsetRelation") {
                self.network.mark_usage(from, None, to);
            }
        } else if self.is_own && (xml::is(node, "Definition") || xml::is(node, "Example")) {
            self.network.add_gloss(owner()?, &xml::text(node));
        }
        Ok(())
    }
}

fn find<T: Copy>(known: &HashMap<&str, T>, id: &str) -> Result<T, String> {
    known.get(id).copied().ok_or_else(|| format!("nothing has the id `{id}`; add the file of the lexicon that has it"))
}

/// The closed classes of WN-LMF count as none.
fn class_of(node: Node) -> PartOfSpeech {
    xml::attribute(node, "partOfSpeech").and_then(part_of_speech).unwrap_or_default()
}
