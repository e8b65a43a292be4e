//! Fuzzes the parser whose place in `PARSERS` is `$PARSER`.
#![no_main]

#[path = "../e2e/support/parsers.rs"]
mod parsers;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use parsers::{PARSERS, Parser};

static PARSER: LazyLock<&Parser> = LazyLock::new(|| {
    let place = env::var("PARSER").ok().and_then(|place| place.parse::<usize>().ok());
    &PARSERS[place.expect("PARSER is the number of a parser, from 0")]
});

/// Puts the sample into the corpus, before that is read.
fn seed() {
    let sample = PARSER.sample(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures"));
    if let Some(corpus) = env::args().skip(1).find(|argument| Path::new(argument).is_dir()) {
        fs::write(format!("{corpus}/sample"), sample).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: seed(), |input: &[u8]| {
    PARSER.accepts(input);
});
