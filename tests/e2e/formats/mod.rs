//! The formats of lexicons, tables and test sets, as they are published and as users save them.

mod counts_and_pairs;
mod described;
mod frequencies;
mod inflections;
mod links;
mod thesauri;
mod wordnets;

use std::process::Command;

use lexent_sdk::proto::{Neighbor, RelateRequest, Relation};
use lexent_sdk::{Build, Lexicon, Open, Plugin, Settings};

use crate::support::parsers::PARSERS;
use crate::support::{Sandbox, assert_mentions, fixture};

/// A sandbox whose only resource is one file.
fn with_source(plugin: &str, name: &str, contents: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, contents);
    sandbox.configure(&[&format!("own = {{ plugin = '{plugin}', source = '{name}' }}")]);
    sandbox
}

fn with_thesaurus(name: &str, contents: impl AsRef<[u8]>) -> Sandbox {
    with_source("thesaurus", name, contents)
}

/// Expects success, with these words on standard error.
#[track_caller]
fn succeeds_with_note(command: &mut Command, expected: &[&str]) {
    let output = command.output().unwrap();
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{notes}");
    assert_mentions(&notes, expected);
}

/// Builds and opens a resource in this process, for the fields of a plugin's answers that no command prints.
fn open<P: Plugin>(sandbox: &Sandbox, sources: &[&str], settings: &[(&str, &str)]) -> P {
    let settings = Settings(settings.iter().map(|&(key, value)| (key.into(), value.into())).collect());
    let output = tempfile::tempdir_in(sandbox.path("")).unwrap().keep().join("built.lex");
    let sources = sources.iter().map(|name| sandbox.path(name)).collect();
    P::describe(&settings).unwrap();
    P::build(&Build { settings: settings.clone(), sources, output: output.clone(), documents: None }).unwrap();
    P::open(&Open { settings, paths: vec![output], ..Open::default() }).unwrap()
}

/// The neighbours of a lemma, with their glosses.
fn neighbors(lexicon: &impl Lexicon, lemma: &str) -> Vec<Neighbor> {
    lexicon.relate(&RelateRequest { lemma: lemma.into(), glosses: true, ..Default::default() }).unwrap()
}

/// The synonyms of a lemma that are marked as offensive. A wordnet counts the lemma as its own synonym.
fn offensive_synonyms(lexicon: &impl Lexicon, lemma: &str) -> Vec<String> {
    let is_wanted = |neighbor: &Neighbor| neighbor.offensive && neighbor.relation() == Relation::Synonym;
    neighbors(lexicon, lemma).into_iter().filter(is_wanted).map(|neighbor| neighbor.lemma).collect()
}

/// Whether a lemma, which has one part of speech, is reported as offensive.
#[track_caller]
fn is_offensive(lexicon: &impl Lexicon, lemma: &str) -> bool {
    let usages = lexicon.look_up(lemma).unwrap();
    let [usage] = &usages[..] else { panic!("`{lemma}` does not have one usage") };
    usage.offensive
}

#[test]
fn every_parser_reads_its_sample_and_survives_damage_to_it() {
    let mut random = fastrand::Rng::with_seed(1);
    for parser in PARSERS {
        let sample = parser.sample(&fixture(""));
        assert!(parser.accepts(&sample), "{:?}", parser.files);
        for _ in 0..60 {
            let mut input = sample.clone();
            for _ in 0..random.usize(1..4) {
                let (from, to) = (random.usize(..sample.len()), random.usize(..=input.len()));
                let odd = ["", "\0", "\n", "\t", "\"", "é", "😀", "-1", "99999999999999999999", "|", "<", "#"];
                let own = &sample[from..sample.len().min(from + 20)];
                let piece = if random.bool() { own } else { random.choice(odd).unwrap().as_bytes() };
                input.splice(to..input.len().min(to + random.usize(..5)), piece.iter().copied());
            }
            parser.accepts(&input);
        }
    }
}
