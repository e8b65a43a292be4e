//! Lists of word frequencies.

use lexent_morphology::Morphology;
use lexent_sdk::Analyzer;

use super::{open, with_source};
use crate::support::{Run, Sandbox};

/// The frequencies of some words, to two decimals.
fn frequencies<const N: usize>(name: &str, list: impl AsRef<[u8]>, words: [&str; N]) -> [f32; N] {
    let sandbox = Sandbox::new();
    sandbox.write(name, list);
    let analyzer: Morphology = open(&sandbox, &[name], &[]);
    words.map(|word| (analyzer.zipf(word).unwrap() * 100.0).round() / 100.0)
}

#[test]
fn a_list_of_counts_is_read_however_it_is_saved() {
    for list in [
        "the 900\nStraße 90\nl 9\neau 1\n",
        "\u{feff}word,count\r\n\"the\",\"800\"\r\nThe,100\r\nstraße,90\r\nl,9\r\neau,1",
        "    900 the\n     90 strasse\n      9 l\n      1 eau\n",
        "the\t9e2\nSTRASSE;90\n\nl\t9.0\neau\t1\nnever\t0\n",
    ] {
        let words = ["The", "Straße", "l’eau", "the eau", "the dog", "never", ""];
        assert_eq!(frequencies("own.freq", list, words), [8.95, 7.95, 5.95, 6.0, 0.0, 0.0, 0.0], "{list}");
    }
    with_source("morphology", "own.freq", "the\n").lexent(&["pull"]).fails(&["own.freq", "a word and its count"]);
}

#[test]
fn wordfreq_gives_each_bin_its_frequency() {
    // A header, an empty bin, a bin with "the", and one with "dog" and "cat".
    let list = b"\x94\x82\xa6format\xa2cB\xa7version\x01\x90\x91\xa3the\x92\xa3dog\xa3cat";
    assert_eq!(frequencies("own.msgpack", list, ["the", "Cat", "cat-dog", "cow"]), [8.99, 8.98, 8.68, 0.0]);
    with_source("morphology", "own.msgpack", &list[..30]).lexent(&["pull"]).fails(&["own.msgpack", "wordfreq"]);
}
