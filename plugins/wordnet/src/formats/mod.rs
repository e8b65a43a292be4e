//! Readers of wordnets, one for each format.

mod lmf;
mod multiwordnet;
mod omw;
mod princeton;

use std::path::{Path, PathBuf};

use lexent_sdk::proto::PartOfSpeech;
use lexent_sdk::{Error, Result, source};

use crate::network::Network;

const REMEDY: &str = "restore the file from a complete copy";

pub(crate) fn read(sources: &[PathBuf], language: Option<&str>) -> Result<Network> {
    let (folders, files): (Vec<&Path>, Vec<_>) = sources.iter().map(PathBuf::as_path).partition(|path| path.is_dir());
    let (xml, tabs): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| source::extension(path) == "xml");
    let mut network = Network::default();
    match (&folders[..], &xml[..], &tabs[..]) {
        ([], [_, ..], []) => lmf::read(&xml, language, &mut network)?,
        ([folder], [], []) if folder.join("common").is_dir() => multiwordnet::read(folder, language, &mut network)?,
        ([folder], [], []) => princeton::read(folder, &mut network)?,
        ([] | [_], [], [_, ..]) => {
            // A tab file has words but no relations. Those are Princeton's, if its folder is given.
            folders.iter().try_for_each(|folder| princeton::read(folder, &mut network))?;
            network.strip_words();
            tabs.iter().try_for_each(|path| omw::read(path, &mut network))?;
        }
        _ => {
            return Err(Error::Invalid(
                "a wordnet's `source` is one folder in Princeton's or MultiWordNet's format, or .xml files in WN-LMF, \
                 or .tab files with perhaps Princeton's folder"
                    .into(),
            ));
        }
    }
    if network.nodes.iter().all(|node| node.synset.members.is_empty()) {
        return Err(Error::in_file(&sources[0], format_args!("has no word; {REMEDY}")));
    }
    Ok(network)
}

/// Data files use letters, and sense keys digits.
fn part_of_speech(code: &str) -> Result<PartOfSpeech, String> {
    match code.to_ascii_lowercase().as_str() {
        "n" | "1" => Ok(PartOfSpeech::Noun),
        "v" | "2" => Ok(PartOfSpeech::Verb),
        "a" | "s" | "3" | "5" => Ok(PartOfSpeech::Adjective),
        "r" | "4" => Ok(PartOfSpeech::Adverb),
        _ => Err(format!("`{code}` is not a part of speech")),
    }
}

/// The id of one of Princeton's synsets: each part of speech has offsets of its own.
fn princeton_id(part_of_speech: PartOfSpeech, offset: u32) -> String {
    format!("{part_of_speech:?} {offset:08}").to_lowercase()
}

/// Each relation by its name in WN-LMF, with the name of its inverse, and Princeton's symbols for both.
const RELATIONS: [[&str; 4]; 17] = [
    ["hypernym", "hyponym", "@", "~"],
    ["instance_hypernym", "instance_hyponym", "@i", "~i"],
    ["mero_member", "holo_member", "%m", "#m"],
    ["mero_part", "holo_part", "%p", "#p"],
    ["mero_substance", "holo_substance", "%s", "#s"],
    ["domain_topic", "has_domain_topic", ";c", "-c"],
    ["domain_region", "has_domain_region", ";r", "-r"],
    ["exemplifies", "is_exemplified_by", ";u", "-u"],
    ["entails", "is_entailed_by", "*", ""],
    ["causes", "is_caused_by", ">", ""],
    ["antonym", "", "!", ""],
    ["similar", "", "&", "$"],
    ["also", "", "^", ""],
    ["attribute", "", "=", ""],
    ["derivation", "", "+", ""],
    ["pertainym", "", "\\", ""],
    ["participle", "", "<", ""],
];

/// Adds an edge by any name of its relation. An inverse is turned round, so that a pair counts once.
fn relate(network: &mut Network, from: u32, name: &str, to: u32) {
    let found = RELATIONS.iter().find_map(|names| Some((names[0], names.iter().position(|&known| known == name)?)));
    network.edges.push(match found {
        Some((relation, place)) if place % 2 == 1 => (to, relation, from),
        Some((relation, _)) => (from, relation, to),
        None => (from, "other", to),
    });
}
