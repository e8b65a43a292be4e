//! Web 1T's folders, and the test sets of entailment.

use std::io::Write;

use flate2::write::GzEncoder;
use lexent_ngram::Counts;
use lexent_sdk::{Ngrams, Open, Plugin};

use super::succeeds_with_note;
use crate::support::{Run, Sandbox};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn web_1t_is_read_as_it_is_shipped_and_each_word_counts_once() {
    let sandbox = Sandbox::new();
    sandbox.write("data/readme.txt", "Counts of words, 1 to 5 at a time.\n");
    sandbox.write("data/1gms/total", "17\n");
    sandbox.write("data/1gms/vocab.gz", gzip("\"\t2\nbig\t5\nlamp\t10\n"));
    sandbox.write("data/1gms/vocab_cs.gz", gzip("lamp\t10\nbig\t5\n\"\t2\n"));
    sandbox.write("data/2gms/2gm.idx", "2gm-0000.gz\tbig lamp\n");
    sandbox.write("data/2gms/2gm-0000.gz", gzip("big lamp\t3\nbig torch\tmany\nold lamp\t4\n"));
    let mut build = sandbox.lexent(&["build", "ngram", "--counts", "data", "--output", "counts.lex"]);
    succeeds_with_note(&mut build, &["Left out", "vocab_cs.gz", "Skipped 1 flawed line", "2gm-0000.gz"]);

    let counts = Counts::open(&Open { paths: vec![sandbox.path("counts.lex")], ..Open::default() }).unwrap();
    assert_eq!(["lamp", "\"", "big lamp", "old lamp"].map(|ngram| counts.count(ngram).unwrap()), [10, 2, 3, 4]);
}

#[test]
fn a_pair_with_no_majority_label_is_skipped_and_counted() {
    let sandbox = Sandbox::new();
    let json =
        |label| format!("{{\"gold_label\": \"{label}\", \"sentence1\": \"A lamp.\", \"sentence2\": \"A hut.\"}}\n");
    sandbox.write("snli.jsonl", json("neutral") + &json("-"));
    sandbox.write("snli.txt", "gold_label\tsentence1\tsentence2\n-\tA lamp.\tA hut.\nneutral\tA lamp.\tA hut.\n");
    for name in ["snli.jsonl", "snli.txt"] {
        succeeds_with_note(&mut sandbox.lexent(&["eval", "entailment", name]), &["Skipped 1 of the 2 pairs", name]);
        assert_eq!(lexent_eval::pairs::read(&sandbox.path(name)).unwrap().len(), 1);
    }

    sandbox.write("snli.jsonl", json("neutral") + &json("perhaps") + &json("entailment"));
    succeeds_with_note(
        &mut sandbox.lexent(&["eval", "entailment", "snli.jsonl"]),
        &["Skipped 1 flawed line", "Line 2"],
    );
    sandbox.write("snli.jsonl", json("neutral").repeat(3) + "{\"gold_label\": \"neu");
    sandbox.lexent(&["eval", "entailment", "snli.jsonl"]).fails(&["line 4", "cut off"]);
}
