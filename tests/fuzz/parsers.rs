//! Fuzzes the parsers of the group that `$GROUP` names. An input's first byte picks one of them.
#![no_main]

#[path = "../e2e/support/parsers.rs"]
mod parsers;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use parsers::{PARSERS, Parser};

static GROUP: LazyLock<Vec<&Parser>> = LazyLock::new(|| {
    let name = env::var("GROUP").expect("GROUP names the parsers to fuzz");
    PARSERS.iter().filter(|parser| parser.group == name).collect()
});

/// Puts the samples into the corpus, before that is read.
fn seed() {
    let corpus = env::args().skip(1).find(|argument| Path::new(argument).is_dir());
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures");
    for (corpus, (place, parser)) in corpus.iter().cycle().zip(GROUP.iter().enumerate()) {
        fs::write(format!("{corpus}/sample-{place}"), [vec![place as u8], parser.sample(&fixtures)].concat()).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: seed(), |data: &[u8]| {
    if let [choice, input @ ..] = data {
        GROUP[usize::from(*choice) % GROUP.len()].accepts(input);
    }
});
