//! `eval` and `train`.

use std::process::Command;

use serde_json::json;

use crate::support::{Run, Sandbox, assert_mentions, builtin, fixture};

fn on_items(sandbox: &Sandbox, command: &str) -> Command {
    let mut command = sandbox.lexent(&[command, "substitution", "--json"]);
    command.arg(fixture("semeval/items.xml")).arg("--gold").arg(fixture("semeval/gold"));
    command
}

#[test]
fn a_file_of_best_answers_is_scored() {
    let sandbox = Sandbox::new();
    // Item 1 earns (3/4 + 0) / 2. Item 3 earns 1/5, and only its first line counts. Item 4 does not count.
    let answers = "big.a 1 :: large;vast\r\nlamp.n 3 :: street-light\r\nlamp.n 3 :: lantern\r\nlamp.n 4 :: light\r\n";
    sandbox.write("answers", format!("\u{feff}My run\r\n{answers}"));
    let scores = on_items(&sandbox, "eval").args(["--answers", "answers"]).json();
    assert_eq!([&scores["best"], &scores["bestMode"], &scores["p1"]], [19.17, 50.0, 66.67]);
    assert_eq!([&scores["items"], &scores["itemsWithMode"], &scores["attempted"]], [3, 2, 2]);
}

#[test]
fn a_file_of_ten_answers_is_scored_with_the_defects_of_the_official_scorer() {
    let sandbox = Sandbox::new();
    // Ten repeats earn 7.5 and the eleventh nothing. The empty line is scored with them again, and earns 5.
    sandbox.write("answers", format!("big.a 1 ::: {}\nbig.a 2 ::: \n", "large;".repeat(11)));
    let scores = on_items(&sandbox, "eval").args(["--answers", "answers"]).json();
    assert_eq!([&scores["oot"], &scores["ootMode"]], [416.67, 50.0]);
    assert_eq!(scores["attempted"], 1);
}

#[test]
fn written_answers_score_as_the_run_did() {
    let sandbox = Sandbox::new();
    let run = on_items(&sandbox, "eval").args(["--method", "lexicon", "--write-answers", "run"]).json();
    assert_eq!([&run["byPartOfSpeech"]["adjective"]["best"], &run["byPartOfSpeech"]["noun"]["best"]], [62.5, 80.0]);
    for measure in ["best", "oot"] {
        assert_eq!(
            on_items(&sandbox, "eval").args(["--answers", &format!("run.{measure}")]).json()[measure],
            run[measure]
        );
    }
}

#[test]
fn the_repeats_of_the_paper_earn_again() {
    let sandbox = Sandbox::new();
    sandbox.write("counts.csv", "a large,9\na large room,2\n");
    sandbox.edit("lexent.toml", |config| config + "counts = { plugin = 'ngram', source = 'counts.csv' }");
    let report = on_items(&sandbox, "eval").args(["--method", "ngram", "--paper-repeats"]).json();
    assert_eq!(
        (&report["paperRepeats"], &report["oot"], &report["precision"]["oot"]),
        (&json!(true), &json!(50.0), &json!(150.0))
    );
}

#[test]
fn letters_outside_ascii_count_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("gold", "big.a 1 :: größer 3;weit 1;");
    sandbox.write("answers", "big.a 1 :: größer");
    let mut eval = sandbox.lexent(&["eval", "substitution", "--gold", "gold", "--answers", "answers", "--json"]);
    assert_eq!(eval.arg(fixture("semeval/items.xml")).json()["best"], 0.0);
    assert_eq!(eval.arg("--unicode").json()["best"], 75.0);
}

#[test]
fn given_candidates_are_ranked_and_measured() {
    let sandbox = Sandbox::new();
    sandbox.write("pool", "big.a::huge;large;major\nlamp.v::lantern;street-light\n");
    // Each ranking is its only possible one or begins with "large": 1, (1 + 2/3) / 2 and 1.
    let report = on_items(&sandbox, "eval").args(["--candidates", "pool", "--method", "lexicon"]).json();
    assert_eq!((&report["items"], &report["gap"]), (&json!(3), &json!(94.44)));
}

#[test]
fn phrases_are_scored() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "gold",
        "a.v 1 :: give up 3;give in 1;\na.v 2 :: set off 2;\na.v 3 :: a 1;\na.v 4 :: go on 2;go off 2;\n",
    );
    sandbox.write("answers", "a.v 1 :: give up\na.v 2 :: set on\na.v 3 :: a b\na.v 4 :: go on\n");
    let scores = sandbox.lexent(&["eval", "multiword", "--gold", "gold", "--answers", "answers", "--json"]).json();
    let expected = json!({
        "phrases": 2, "found": 4, "genuine": 2, "detectionPrecision": 50.0, "detectionRecall": 100.0,
        "identificationPrecision": 25.0, "identificationRecall": 50.0,
    });
    assert_eq!(scores, expected);
}

#[test]
fn trained_weights_are_used_once_the_configuration_names_them() {
    let sandbox = Sandbox::new();
    on_items(&sandbox, "train").args(["--from-scratch", "--output", "weights.toml"]).succeeds();
    let mut eval = on_items(&sandbox, "eval");
    eval.args(["--set", "languages.en.substitution_weights=weights.toml"]);
    assert_eq!(eval.json()["p1"], 100.0);

    sandbox.edit("weights.toml", |weights| weights.replace("\nsynonym = ", "\nsynonym = -9"));
    eval.fails(&["weights.toml", "checksum", "by hand"]);
    sandbox.edit("weights.toml", |weights| weights.replace("checksum", "# checksum"));
    assert_eq!(eval.json()["p1"], 0.0);
    sandbox.edit("weights.toml", |weights| weights[..weights.find("hypernym").unwrap()].to_owned());
    eval.fails(&["weights.toml", "lexent train"]);
}

#[test]
fn entailment_is_measured() {
    let report = builtin().args(["eval", "entailment", "--json"]).arg(fixture("pairs.xml")).json();
    assert_eq!(report["accuracy"], 75.0);
}

#[test]
fn unsuitable_files_are_refused_with_their_names() {
    let sandbox = Sandbox::new();
    let pairs = std::fs::read_to_string(fixture("pairs.xml")).unwrap();
    let refuses = |contents: &str, expected: &[&str]| {
        sandbox.write("pairs.xml", contents);
        sandbox.lexent(&["eval", "entailment", "pairs.xml"]).fails(&[&["pairs.xml"], expected].concat());
    };
    refuses(&pairs.replace("\"NO\"", "\"PERHAPS\""), &["line 4", "`PERHAPS`"]);
    refuses(&pairs[..200], &["complete XML"]);
    refuses("<corpus/>", &["no <pair>"]);

    sandbox.write("answers", "other.n 99 :: word\n");
    on_items(&sandbox, "eval").args(["--answers", "answers"]).fails(&["belong together"]);
}

#[test]
fn fused_is_recalibrated_to_a_users_labels_and_eval_plots_that() {
    let sandbox = Sandbox::new();
    let rows = (0..200).map(|row| format!("It is a lamp.,The lamp.,{}\n", if row % 10 == 0 { "no" } else { "yes" }));
    sandbox.write("own.csv", format!("text,hypothesis,label\n{}", String::from_iter(rows)));
    sandbox.lexent(&["train", "entailment", "own.csv", "--output", "own.json"]).succeeds();
    let evaluate =
        |more: &[&str]| sandbox.lexent(&["eval", "entailment", "own.csv", "--precision", "90"]).args(more).succeeds();
    let error = || serde_json::from_str::<serde_json::Value>(&evaluate(&["--json"])).unwrap()["ece"].as_f64().unwrap();
    assert!(error() > 0.1);
    sandbox.edit("lexent.toml", |config| format!("[languages.en]\nentailment_models = ['own.json']\n{config}"));
    assert!(error() < 0.05);
    assert_mentions(&evaluate(&["--plot", "plot.svg"]), &["▒┃", "precision 90.00 and recall 100.00"]);
    assert_eq!(std::fs::read_to_string(sandbox.path("plot.svg")).unwrap().matches("<circle").count(), 1);

    sandbox.edit("pair/config.json", |config| config + " ");
    sandbox.lexent(&["entail", "a", "a"]).fails(&["own.json", "another pair model", "train it again"]);
}

#[test]
fn buried_texts_and_words_in_context_are_measured() {
    let report = builtin().args(["eval", "entailment", "--bury", "400", "--json"]).arg(fixture("pairs.xml")).json();
    assert!(
        report["alone"]["found"].as_f64() > Some(0.0) && report["buried"]["found"] == report["alone"]["found"],
        "{report}"
    );
    let sandbox = Sandbox::new();
    let items = sandbox
        .write("whic.tsv", "two poodles barked\tpoodle\ta dog\tdog\t1\r\na dog barked\tdog\ta poodle\tpoodle\t0\r\n");
    assert_eq!(builtin().args(["eval", "entail-word", "--json"]).arg(items).json()["f1"], 100.0);
}
