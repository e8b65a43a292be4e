//! Training and serving `svm` and `kstar`. No neural model is configured.

use std::fs;

use serde_json::json;

use crate::support::{MORPHOLOGY, Run, Sandbox};

const WORDNET: &str = "wordnet = { plugin = 'wordnet', source = 'wordnet' }";

fn pairs() -> Vec<[String; 3]> {
    let pair = |number: usize| match number % 2 {
        0 => {
            [format!("Ana {number} purchased a big lamp, too"), format!("Ana {number} purchased a lamp"), "YES".into()]
        }
        _ => [format!("Ana {number} purchased a big lamp, too"), "Bo sells small cafes".into(), "NO".into()],
    };
    (0..24).map(pair).collect()
}

fn trained(method: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.configure(&[MORPHOLOGY, WORDNET]);
    let rows: String = pairs().iter().map(|row| row.join("\t") + "\n").collect();
    sandbox.write("pairs.tsv", format!("text\thypothesis\tlabel\n{rows}"));
    let report = sandbox
        .lexent(&["train", "entailment", "pairs.tsv", "--method", method, "--output", "model.json", "--json"])
        .json();
    assert_eq!(report["cvAccuracy"], 100.0);
    sandbox.edit("lexent.toml", |config| format!("[languages.en]\nentailment_models = ['model.json']\n{config}"));
    sandbox
}

#[test]
fn a_trained_model_is_served_and_explains_itself() {
    for method in ["svm", "kstar"] {
        let sandbox = trained(method);
        let judge =
            |text: &str, hypothesis| sandbox.lexent(&["entail", text, hypothesis, "--explain", "--json"]).json();
        let response = judge("Cy bought a large torch", "Cy buys a torch");
        assert_eq!((&response["method"], &response["entailed"]), (&json!(method), &json!(true)));
        assert_eq!(response["features"].as_array().unwrap().len(), 16);
        assert_eq!(judge("Cy bought a large torch", "Di sells small devices")["entailed"], false);

        // Each word of the hypothesis is somewhere in the text, but no passage has them.
        let filler = "Rain fell on that hill all night long. ".repeat(40);
        let text =
            ["Di left. ", "Cy sells. ", "Small steps. ", "Devices hum. ", "Cy bought a large torch."].join(&filler);
        assert!(judge(&text, "Di sells small devices")["features"][0]["value"].as_f64().unwrap() < 0.3);
        assert_eq!(judge(&text, "Cy bought a large torch")["evidence"]["end"], text.len());
    }
}

#[test]
fn every_format_of_pairs_gives_the_same_model() {
    let sandbox = trained("svm");
    let expected = fs::read(sandbox.path("model.json")).unwrap();
    let rows = |row: fn(usize, &[String; 3]) -> String| {
        pairs().iter().enumerate().map(|(id, pair)| row(id, pair)).collect::<String>()
    };
    let files = [
        format!(
            "<c>{}</c>",
            rows(|id, [t, h, label]| format!("<pair id='{id}' entailment='{label}'><t>{t}</t><h>{h}</h></pair>"))
        ),
        rows(|_, [t, h, label]| format!("{}\n", json!({ "premise": t, "hypothesis": h, "entailed": label == "YES" }))),
        format!("Text,Hypothesis,Label\n{}", rows(|_, [t, h, label]| format!("\"{t}\",{h},{label}\n"))),
        format!(
            "\u{feff}Pairs;;\r\nlabel;text;hypothesis\r\n{}",
            rows(|_, [t, h, label]| format!("{};{t};{h}\r\n;;\r\n", label.to_lowercase()))
        ),
    ];
    for contents in files {
        sandbox.write("pairs", &contents);
        sandbox.lexent(&["train", "entailment", "pairs", "--method", "svm", "--output", "other.json"]).succeeds();
        assert_eq!(fs::read(sandbox.path("other.json")).unwrap(), expected, "from {contents}");
    }
}

#[test]
fn unusable_training_data_is_refused() {
    let sandbox = Sandbox::new();
    let refuses = |contents: &str, expected: &[&str]| {
        sandbox.write("pairs.csv", contents);
        sandbox
            .lexent(&["train", "entailment", "pairs.csv", "--method", "kstar", "--output", "model.json"])
            .fails(expected);
        assert!(!sandbox.path("model.json").exists());
    };
    refuses("text,hypothesis,label\na,b,yes\nc,d,yes\n", &["both classes"]);
    refuses("text,hypothesis,label\na,b,yes\n\nc,d,maybe\n", &["pairs.csv", "line 4", "`maybe`"]);
    refuses("text,hypothesis,label\na,b,0\n", &["line 2", "either class"]);
    refuses("text,hypothesis,label\na,b,c,yes\n", &["line 2", "4 fields"]);
    refuses("a,b,yes\n", &["pairs.csv", "no header"]);
}

#[test]
fn a_model_is_refused_without_the_resources_that_it_learnt_from() {
    let sandbox = trained("svm");
    sandbox.lexent(&["serve", "--set", "languages.en.resources.wordnet.disabled=true"]).fails(&["model.json", "graph"]);
    sandbox
        .lexent(&["serve", "--set", "languages.en.resources.morphology.disabled=true"])
        .fails(&["model.json", "analyzer"]);
    // The built-in models learnt the distances of the whole WordNet.
    sandbox.lexent(&["entail", "a", "a", "--method", "kstar"]).fails(&["another graph", "lexical"]);
    sandbox.lexent(&["entail", "a", "a", "--method", "kstar", "--features", "lexical"]).succeeds();

    sandbox.edit("wordnet/data.noun", |data| data.replace("gives light", "shines"));
    sandbox.lexent(&["serve"]).fails(&["model.json", "another graph"]);
    sandbox.edit("model.json", |model| model[..300].to_owned());
    sandbox.lexent(&["serve"]).fails(&["model.json", "lexent train"]);
}

#[test]
fn eval_trains_and_cross_validates() {
    let sandbox = trained("svm");
    let arguments = [
        "eval",
        "entailment",
        "pairs.tsv",
        "--train",
        "pairs.tsv",
        "--method",
        "kstar",
        "--features",
        "lexical",
        "--json",
    ];
    let report = sandbox.lexent(&arguments).json();
    assert_eq!([&report["accuracy"], &report["cvAccuracy"], &report["wordRuleAccuracy"]], [100.0; 3]);
}
