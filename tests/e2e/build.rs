//! `lexent build`, and the methods that use what it builds. No model is configured.

use std::fs;

use crate::support::{MORPHOLOGY, Run, Sandbox};

const CORPUS: &str = "\
The torch lit the cave, and bats left the cave.
Bats fear a torch in a dark cave.
A lantern hung on the ship as sailors slept.
Sailors trim the lantern of the ship.
We lit two torches. We lit two torches again. Those lanterns swing. Those lanterns swing. Those lanterns swing.
";

fn with_resource(resource: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("corpus.txt", CORPUS);
    sandbox.write("synonyms.txt", "lamp, lantern, torch");
    sandbox.configure(&[MORPHOLOGY, "synonyms = { plugin = 'thesaurus', source = 'synonyms.txt' }", resource]);
    sandbox
}

#[test]
fn lsa_picks_the_synonym_of_the_domain() {
    for source in ["space.lex", "corpus:corpus.txt"] {
        let sandbox = with_resource(&format!("space = {{ plugin = 'lsa', source = '{source}' }}"));
        sandbox.lexent(&["build", "lsa", "corpus.txt", "--output", "space.lex", "--dimensions", "3"]).succeeds();
        assert_eq!(sandbox.ranked("lsa", "The bats saw a [lamp] in their cave."), ["torch", "lantern"]);
        assert_eq!(sandbox.ranked("lsa", "The sailor saw [lamps] on ships."), ["lanterns", "torches"]);
    }
}

#[test]
fn a_longer_ngram_outranks_any_count_of_a_shorter_one() {
    let sandbox = with_resource("counts = { plugin = 'ngram', source = 'counts.lex' }");
    sandbox.lexent(&["build", "ngram", "corpus.txt", "--output", "counts.lex"]).succeeds();
    assert_eq!(sandbox.ranked("ngram", "Some [lamps] swing low."), ["lanterns", "torches"]);
    assert_eq!(sandbox.ranked("ngram", "They lit two [lamps] swing low."), ["torches", "lanterns"]);

    let response =
        sandbox.lexent(&["substitute", "We lit two [lamps].", "--method", "ngram", "--explain", "--json"]).json();
    let counts = response["substitutes"][0]["features"]
        .as_array()
        .unwrap()
        .iter()
        .map(|feature| feature["value"].as_f64().unwrap());
    assert_eq!(Vec::from_iter(counts), [4.0, 4.0, 4.0, 3.0, 2.0]);
}

#[test]
fn imported_counts_are_summed_even_when_they_do_not_fit_in_memory() {
    let sandbox = with_resource("counts = { plugin = 'ngram', source = 'counts.lex' }");
    let filler: String = (0..200_000).map(|number| format!("word {number}\t1\n")).collect();
    sandbox.write("counts/web1t", format!("the torch\t5\n{filler}The Torch\t6\n"));
    sandbox.write("counts/books", "the torch\t1999\t3\t1\nthe torch_NOUN\t1999\t3\t1\n");
    sandbox.write("counts/own.csv", "\u{feff}My counts\r\nngram;count\r\n\r\nthe lantern;13\r\n");
    sandbox
        .lexent(&["build", "ngram", "--counts", "counts", "--sort-mebibytes", "1", "--output", "counts.lex"])
        .succeeds();
    let response = sandbox.lexent(&["substitute", "the [lamp]", "--method", "ngram", "--explain", "--json"]).json();
    assert_eq!(
        [0, 1].map(|place| response["substitutes"][place]["features"][3]["value"].as_f64().unwrap()),
        [14.0, 13.0]
    );
    sandbox.write("counts/own.csv", "ngram,count\nthe lantern,1e3\nthe torch,2\n");
    sandbox.lexent(&["build", "ngram", "--counts", "counts", "--output", "counts.lex"]).fails(&["own.csv", "line 2"]);
}

#[test]
fn a_failed_build_leaves_the_earlier_file_whole() {
    let sandbox = with_resource("");
    sandbox.lexent(&["build", "ngram", "corpus.txt", "--output", "counts.lex"]).succeeds();
    let earlier = fs::read(sandbox.path("counts.lex")).unwrap();
    let fails = |contents: &[u8], arguments: &[&str], expected: &[&str]| {
        sandbox.write("bad.txt", contents);
        sandbox.lexent(&["build"]).args(arguments).args(["bad.txt", "--output", "counts.lex"]).fails(expected);
        assert_eq!(fs::read(sandbox.path("counts.lex")).unwrap(), earlier);
        assert!(!sandbox.path("counts.lex.partial").exists());
    };
    fails(b"a b\t1\nc d\tmany\n", &["ngram", "--counts"], &["bad.txt", "line 2"]);
    fails(b"Fine.\nCaf\xe9\n", &["ngram"], &["bad.txt", "line 2", "UTF-8"]);
    fails(b"\n", &["lsa"], &["bad.txt", "no word"]);
    fails(b"One document.", &["lsa"], &["two documents"]);
    sandbox.lexent(&["build", "lsa", "corpus.txt", "--output", "corpus.txt"]).fails(&["one of the inputs"]);
}

#[test]
fn a_damaged_built_source_is_refused_with_its_name() {
    let sandbox = with_resource("counts = { plugin = 'ngram', source = 'counts.lex' }");
    sandbox.lexent(&["build", "ngram", "corpus.txt", "--output", "counts.lex"]).succeeds();
    sandbox.write("counts.lex", &fs::read(sandbox.path("counts.lex")).unwrap()[..200]);
    sandbox.lexent(&["serve"]).fails(&["counts.lex", "truncated", "lexent build"]);
}
