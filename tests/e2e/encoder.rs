//! The encoder's arithmetic, and its handling of checkpoints.

use std::fs;

use lexent_encoder::Encoder;
use lexent_sdk::proto::Pair;
use lexent_sdk::{Open, Plugin, Settings};

use crate::support::model::{self, Head};
use crate::support::{Run, Sandbox, builtin_home};

fn open_builtin(head: &str) -> Encoder {
    let config = lexent_host::Config::load(None, &[]).unwrap();
    let settings = Settings(config.languages["en"].resources[&format!("{head}_model")].settings.clone());
    let prefix = Encoder::describe(&settings).unwrap().format;
    let files = fs::read_dir(builtin_home().join("resources")).unwrap().map(|entry| entry.unwrap().path());
    let packed = files.filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with(&prefix));
    // English has the smallest vocabulary of the built-in languages.
    let path = packed.min_by_key(|path| path.metadata().unwrap().len()).unwrap();
    Encoder::open(&Open { settings, paths: vec![path], threads: 2, ..Open::default() }).unwrap()
}

fn probability(sandbox: &Sandbox, settings: &[&str]) -> f64 {
    let mut command = sandbox.lexent(&["entail", "It is the lamp.", "A lamp.", "--json"]);
    for setting in settings {
        command.args(["--set", &format!("languages.en.resources.pair_model.{setting}")]);
    }
    command.json()["probability"].as_f64().unwrap()
}

/// The expected values are those of transformers in f32.
#[test]
fn the_masked_model_agrees_with_transformers() {
    let encoder = open_builtin("masked");
    let model = encoder.masked().unwrap();
    let cases = [
        ("The cat sat on the ", " all day.", [(16433, 0.2536), (1929, 0.1555), (3267, 0.0519)]),
        ("Zoë paid €40 for the ", ", and left.", [(4076, 0.0370), (2106, 0.0315), (4437, 0.0309)]),
    ];
    for (before, after, expected) in cases {
        let scores = model.predict(before, after).unwrap();
        for (token, probability) in expected {
            assert!((scores[token].exp() - probability).abs() < 0.002, "token {token} has {}", scores[token].exp());
        }
    }
}

/// The last text is long enough to reach the logarithmic buckets of relative positions.
#[test]
fn the_pair_model_agrees_with_transformers_alone_and_in_a_batch() {
    let crates: Vec<_> = (1..=50).map(|n| format!("Crate {n} holds {} pears.", n * 7)).collect();
    let cases = [
        ("The ferry left before dawn.", "The ferry left at night.", [0.8365, 0.0866]),
        ("Zoë paid €40 for the naïve painting.", "Zoë likes art.", [0.1743, 0.8250]),
        (&crates.join(" "), "Some crate holds more than 300 pears.", [0.9975, 0.0015]),
    ];
    let encoder = open_builtin("pair");
    let model = encoder.pair_model().unwrap();
    let pairs = cases.map(|(text, hypothesis, _)| Pair { text: text.into(), hypothesis: hypothesis.into() });
    for ((pair, together), (.., expected)) in pairs.iter().zip(model.classify(&pairs).unwrap()).zip(cases) {
        assert_eq!(model.classify(std::slice::from_ref(pair)).unwrap(), [together]);
        let errors = [together.entailment - expected[0], together.neutral - expected[1]];
        assert!(errors.iter().all(|error| error.abs() < 0.002), "{together:?} is not {expected:?}");
    }
}

#[test]
fn a_separator_in_the_text_is_spelt_out() {
    let encoder = open_builtin("pair");
    let count = |text| encoder.pair_model().unwrap().count_tokens(text).unwrap();
    assert!(count("a[SEP]b") > count("a.b"));
}

#[test]
fn the_portable_path_agrees_with_the_fastest() {
    let sandbox = Sandbox::new();
    let (fastest, portable) = (probability(&sandbox, &[]), probability(&sandbox, &["settings.kernel=f32"]));
    assert!((0.01..0.99).contains(&portable) && (fastest - portable).abs() < 1e-3, "{fastest} and {portable}");
}

#[test]
fn the_order_of_labels_does_not_matter() {
    let sandbox = Sandbox::new();
    model::write(&sandbox.path("reordered"), Head::Pair(&["contradiction", "entailment", "neutral"]));
    assert!((probability(&sandbox, &[]) - probability(&sandbox, &["source=reordered"])).abs() < 1e-6);
}

#[test]
fn unnamed_labels_are_refused_until_they_are_mapped() {
    let sandbox = Sandbox::new();
    let expected = probability(&sandbox, &[]);
    sandbox.edit("pair/config.json", |config| config.replace("entailment", "LABEL_0"));
    sandbox.lexent(&["entail", "a", "a"]).fails(&["LABEL_0", "setting `labels`"]);
    assert_eq!(probability(&sandbox, &["settings.labels=entailment,neutral,contradiction"]), expected);
}

#[test]
fn unusable_checkpoints_are_refused_with_what_to_do() {
    let refuses = |spoil: fn(&Sandbox), expected: &[&str]| {
        let sandbox = Sandbox::new();
        spoil(&sandbox);
        sandbox.lexent(&["serve"]).fails(expected);
    };
    refuses(
        |s| s.edit("pair/config.json", |c| c.replace("\"bert\"", "\"gpt2\"")),
        &["config.json", "`gpt2`", "RoBERTa"],
    );
    refuses(|s| s.edit("pair/config.json", |c| c.replace(":21", ":22")), &["model.safetensors", "shape"]);
    refuses(|s| fs::remove_file(s.path("pair/model.safetensors")).unwrap(), &["model.safetensors", "save_pretrained"]);
    refuses(|s| model::write(&s.path("pair"), Head::Masked), &["model.safetensors", "trained for entailment"]);
    refuses(
        |s| drop(s.write("pair/model.safetensors", &fs::read(s.path("pair/model.safetensors")).unwrap()[..9_000])),
        &["model.safetensors", "truncated", "restore"],
    );
}

#[test]
fn a_model_with_two_labels_never_finds_a_contradiction() {
    let sandbox = Sandbox::new();
    model::write(&sandbox.path("pair"), Head::Pair(&["not_entailment", "entailment"]));
    let shares = &sandbox.lexent(&["entail", "It is the lamp.", "A lamp.", "--json"]).json()["probabilities"];
    assert!(shares["contradiction"] == 0.0 && shares["neutral"].as_f64() > Some(0.0), "{shares}");
}
