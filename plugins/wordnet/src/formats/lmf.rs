//! Reads WN-LMF, the Global WordNet Association's XML, in versions 1.0 to 1.4.
//!
//! The words come from the lexicons of one language. The relations come from all lexicons, and synsets with the same
//! interlingual index are merged, so a lexicon inherits the structure of those that it requires.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use lexent_sdk::proto::PartOfSpeech;
use lexent_source::xml::{self, Node, Xml};
use lexent_source::{Error, Result};

use super::{add_edge, part_of_speech};
use crate::network::Network;

/// The names of the relation from a sense or synset to its usage domain, today's and older ones.
const TO_USAGE_DOMAIN: [&str; 2] = ["exemplifies", "domain_usage"];

/// The names of its inverse.
const FROM_USAGE_DOMAIN: [&str; 3] = ["is_exemplified_by", "has_domain_usage", "domain_member_usage"];

pub(super) fn read(paths: &[PathBuf], language: Option<&str>, network: &mut Network) -> Result<()> {
    let texts = paths.iter().map(|path| lexent_source::read(path)).collect::<Result<Vec<_>>>()?;
    let files = paths.iter().zip(&texts).map(|(path, text)| Xml::parse(path, text)).collect::<Result<Vec<_>>>()?;
    let mut lexicons = Vec::new();
    for file in &files {
        lexicons.extend(file.root().children().filter(Node::is_element).map(|lexicon| (file, lexicon)));
    }
    let languages = lexicons.iter().map(|&(_, lexicon)| language_of(lexicon)).collect();
    let language = choose_language(&paths[0], languages, language)?;

    let mut reader = Reader { network, referents: HashMap::new(), lemmas: HashMap::new(), is_wanted_language: false };
    // An element may refer to one that comes later or in another file, so each pass covers all lexicons.
    for pass in [Reader::declare, Reader::add_sense, Reader::add_relation_or_gloss] {
        for &(file, lexicon) in &lexicons {
            reader.is_wanted_language = language_of(lexicon) == language;
            for node in lexicon.descendants().filter(Node::is_element) {
                // An extension in another language may lack its base lexicon, which does no harm to this one.
                if let Err(problem) = pass(&mut reader, node)
                    && reader.is_wanted_language
                {
                    return Err(file.error(node, problem));
                }
            }
        }
    }
    Ok(())
}

fn language_of(lexicon: Node) -> String {
    xml::attribute(lexicon, "language").unwrap_or_default().to_lowercase()
}

/// The language whose words are read: the one that the setting names, or the only one.
fn choose_language(path: &Path, languages: BTreeSet<String>, wanted: Option<&str>) -> Result<String> {
    let names = Vec::from_iter(languages.iter().map(String::as_str)).join(", ");
    match wanted.map(str::to_lowercase) {
        _ if names.is_empty() => Err(Error::in_file(path, "has no <Lexicon>; check that it is WN-LMF")),
        Some(wanted) if languages.contains(&wanted) => Ok(wanted),
        None if languages.len() == 1 => Ok(names),
        _ => Err(Error::in_file(path, format_args!("set `language` to one of its lexicons' languages: {names}"))),
    }
}

/// What the id at either end of a relation stands for.
#[derive(Clone, Copy)]
enum Referent {
    Synset(u32),
    /// A sense has no index among its synset's members if it is of another language.
    Sense {
        synset: u32,
        member: Option<usize>,
    },
}

impl Referent {
    fn synset(self) -> u32 {
        let (Self::Synset(synset) | Self::Sense { synset, .. }) = self;
        synset
    }
}

struct Reader<'a, 'n> {
    network: &'n mut Network,
    /// The synsets and senses, by id.
    referents: HashMap<&'a str, Referent>,
    /// The lemma of each lexical entry, by id.
    lemmas: HashMap<&'a str, &'a str>,
    /// Whether the lexicon that is being read is of the wanted language.
    is_wanted_language: bool,
}

impl<'a> Reader<'a, '_> {
    /// The first pass, which records the ids of lexical entries and synsets.
    fn declare(&mut self, node: Node<'a, '_>) -> Result<(), String> {
        if xml::is(node, "LexicalEntry") {
            self.lemmas.insert(xml::attribute(node, "id")?, xml::attribute(xml::child(node, "Lemma")?, "writtenForm")?);
        } else if xml::is(node, "Synset") {
            let id = xml::attribute(node, "id")?;
            // The index "in" proposes a new concept, so it is shared with no other synset.
            let index = xml::attribute(node, "ili").ok().filter(|ili| !["", "in"].contains(ili));
            let number = self.network.find_or_add(index.unwrap_or(id), part_of_speech_of(node));
            self.referents.insert(id, Referent::Synset(number));
        }
        Ok(())
    }

    /// The second pass, which puts the lemmas in their synsets.
    fn add_sense(&mut self, node: Node<'a, '_>) -> Result<(), String> {
        let Some(entry) = node.parent_element().filter(|_| xml::is(node, "Sense")) else { return Ok(()) };
        let synset = find(&self.referents, xml::attribute(node, "synset")?)?.synset();
        let lemma = find(&self.lemmas, xml::attribute(entry, "id")?)?;
        let member = if self.is_wanted_language {
            self.add_member(synset, lemma, entry, node)
        } else {
            self.network.note_lemma(synset, lemma);
            self.network.node(synset).fallback_label = lemma.to_owned();
            None
        };
        self.referents.insert(xml::attribute(node, "id")?, Referent::Sense { synset, member });
        Ok(())
    }

    fn add_member(&mut self, number: u32, lemma: &str, entry: Node, sense: Node) -> Option<usize> {
        // Version 1.0 lets a synset leave its part of speech to its lemmas.
        let synset = &mut self.network.node(number).synset;
        if synset.part_of_speech() == PartOfSpeech::Unspecified {
            synset.set_part_of_speech(xml::child(entry, "Lemma").map(part_of_speech_of).unwrap_or_default());
        }
        let counts = sense.children().filter(|child| xml::is(*child, "Count"));
        let frequency = counts.filter_map(|count| xml::text(count).trim().parse().ok()).fold(0, u32::saturating_add);
        let member = self.network.add_sense(lemma, number, frequency)?;
        // Since version 1.4, `n` overrules the order in which the senses are written.
        if let Some(rank @ 1..) = xml::attribute(sense, "n").ok().and_then(|rank| rank.parse().ok()) {
            self.network.node(number).synset.members[member].rank = rank;
        }
        Some(member)
    }

    /// The third pass, which reads what is inside senses and synsets.
    fn add_relation_or_gloss(&mut self, node: Node<'a, '_>) -> Result<(), String> {
        let owner =
            || find(&self.referents, node.parent_element().map_or(Ok(""), |owner| xml::attribute(owner, "id"))?);
        if xml::is(node, "SynsetRelation") || xml::is(node, "SenseRelation") {
            let (from, to) = (owner()?, find(&self.referents, xml::attribute(node, "target")?)?);
            let relation = xml::attribute(node, "relType")?;
            add_edge(self.network, from.synset(), relation, to.synset());
            if TO_USAGE_DOMAIN.contains(&relation) {
                self.add_usage(from, to);
            } else if FROM_USAGE_DOMAIN.contains(&relation) {
                self.add_usage(to, from);
            }
        } else if xml::is(node, "Definition") {
            let add = if self.is_wanted_language { Network::add_gloss } else { Network::note_gloss };
            let synset = owner()?.synset();
            add(self.network, synset, &xml::text(node));
        } else if xml::is(node, "Example") && self.is_wanted_language {
            let synset = owner()?.synset();
            self.network.add_example(synset, &xml::text(node));
        }
        Ok(())
    }

    fn add_usage(&mut self, user: Referent, domain: Referent) {
        match user {
            Referent::Synset(synset) => self.network.add_usage(synset, None, domain.synset()),
            // The usage of one word in another language says nothing about the words of this one.
            Referent::Sense { member: None, .. } => {}
            Referent::Sense { synset, member } => self.network.add_usage(synset, member, domain.synset()),
        }
    }
}

fn find<T: Copy>(known: &HashMap<&str, T>, id: &str) -> Result<T, String> {
    known.get(id).copied().ok_or_else(|| format!("nothing has the id `{id}`; add the file of the lexicon that has it"))
}

/// The part of speech of a lemma or synset. The closed classes of WN-LMF count as unspecified.
fn part_of_speech_of(node: Node) -> PartOfSpeech {
    xml::attribute(node, "partOfSpeech").and_then(part_of_speech).unwrap_or_default()
}
