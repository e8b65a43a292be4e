//! Readers of wordnets, one for each format.

mod archive;
mod lmf;
mod multiwordnet;
mod omw;
mod princeton;
mod realigned;
mod sources;

use std::path::PathBuf;

use lexent_sdk::proto::PartOfSpeech;
use lexent_sdk::{Build, Error, Result};
use lexent_source::RESTORE;

use self::archive::Archives;
use self::sources::Sources;
use crate::network::Network;
use crate::pivot::EnglishSenses;

/// Reads all sources of a build into a network. Where that is aligned with an English wordnet, it gives that one's words.
pub(crate) fn read(build: &Build, network: &mut Network) -> Result<EnglishSenses> {
    let mut archives = Archives::beside(&build.output);
    let paths = build.sources.iter().map(|source| archives.unpack(source)).collect::<Result<Vec<PathBuf>, _>>()?;
    let sources = Sources::find(&paths).map_err(|error| archives.locate(error))?;

    let language = build.settings.get("language");
    let outcome = match (&sources.princeton[..], &sources.multiwordnet[..], &sources.lmf[..], &sources.tabs[..]) {
        ([folder], [], [], []) => princeton::read(folder, network).map(|()| EnglishSenses::default()),
        ([], [folder], [], []) => multiwordnet::read(folder, language, network),
        ([princeton], [folder], [], []) => realigned::read(folder, language, princeton, network),
        ([], [], files @ [_, ..], []) => lmf::read(files, language, network).map(|()| EnglishSenses::default()),
        (princeton @ ([] | [_]), [], [], files @ [_, ..]) => omw::read(files, princeton.first(), network),
        _ => {
            return Err(Error::Invalid(
                "a wordnet's `source` is one folder in Princeton's format, or .xml files in WN-LMF, or MultiWordNet's \
                 folder or .tab files with perhaps Princeton's folder, or archives of those"
                    .into(),
            ));
        }
    };
    let english = outcome.map_err(|error| archives.locate(error))?;
    if network.nodes.iter().all(|node| node.synset.members.is_empty()) {
        return Err(Error::in_file(&build.sources[0], format_args!("has no word; {RESTORE}")));
    }
    Ok(english)
}

/// Reads a part of speech: a letter as in data files, or a digit as in Princeton's sense keys.
fn part_of_speech(code: &str) -> Result<PartOfSpeech, String> {
    match code.to_ascii_lowercase().as_str() {
        "n" | "1" => Ok(PartOfSpeech::Noun),
        "v" | "2" => Ok(PartOfSpeech::Verb),
        "a" | "s" | "3" | "5" => Ok(PartOfSpeech::Adjective),
        "r" | "4" => Ok(PartOfSpeech::Adverb),
        _ => Err(format!("`{code}` is not a part of speech")),
    }
}

/// The id of one of Princeton's synsets. An offset alone is not enough, since each part of speech has its own file.
fn princeton_id(part_of_speech: PartOfSpeech, offset: u32) -> String {
    format!("{part_of_speech:?} {offset:08}").to_lowercase()
}

/// Each relation as its WN-LMF name, the name of its inverse, Princeton's symbol, and the symbol of its inverse.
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

/// Adds an edge, given any name or symbol of its relation. An inverse relation is turned round, so that a pair of
/// pointers gives one edge.
fn add_edge(network: &mut Network, from: u32, name: &str, to: u32) {
    let edge = RELATIONS.iter().find_map(|&[relation, inverse, symbol, inverse_symbol]| {
        if name == relation || name == symbol {
            Some((from, relation, to))
        } else {
            (name == inverse || name == inverse_symbol).then_some((to, relation, from))
        }
    });
    network.edges.push(edge.unwrap_or((from, "other", to)));
}
