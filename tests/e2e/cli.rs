//! The commands that ask for answers.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, Server, assert_mentions, builtin};

#[test]
fn the_examples_of_the_readme_work() {
    assert!(builtin().args(["substitute", "She has [purchased] a new car."]).succeeds().starts_with("bought "));
    assert!(builtin().args(["entail", "A poodle sleeps.", "A dog sleeps."]).succeeds().starts_with("entailed "));
}

#[test]
fn json_follows_the_standard_mapping_with_every_field() {
    let sandbox = Sandbox::new();
    let mut response = sandbox.lexent(&["substitute", r"[Scared] of \[1\]", "--json"]).json();
    assert!(response.as_object_mut().unwrap().remove("resourcesVersion").unwrap().is_string());
    let edit = json!({ "start": 0, "end": 6, "replacement": "Afraid" });
    let substitute = json!({ "lemma": "afraid", "text": "Afraid", "score": 1.0, "edit": edit, "features": [], "gloss": "", "sources": [] });
    assert_eq!(
        response,
        json!({ "target": { "start": 0, "end": 6 }, "substitutes": [substitute], "language": "en", "method": "fused" })
    );
}

#[test]
fn a_text_needs_exactly_one_target() {
    let sandbox = Sandbox::new();
    for text in ["a big lamp", "a [big] [lamp]", "a ]big[ lamp"] {
        sandbox.lexent(&["substitute", text]).fails(&["INVALID_ARGUMENT", "square brackets"]);
    }
}

#[test]
fn a_batch_keeps_its_order_and_goes_on_after_a_bad_line() {
    let sandbox = Sandbox::new();
    let lines: [&[u8]; 7] = [
        "\u{feff}{\"text\": \"é scared\", \"target\": {\"start\": 3, \"end\": 9}, \"offsetUnit\": \"OFFSET_UNIT_UTF8_BYTES\"}".as_bytes(),
        b"",
        b"{\"text\": \"\"}",
        b"{\"txet\": \"a\"}",
        b"not JSON",
        b"\xff",
        b"{\"text\": \"afraid\", \"target\": {}, \"offset_unit\": 1}",
    ];
    let path = sandbox.write("batch.jsonl", lines.join(&b"\r\n"[..]));
    let from_file = sandbox.lexent(&["substitute", "--batch", "batch.jsonl"]).output().unwrap();
    let from_input = sandbox.lexent(&["substitute", "--batch", "-"]).stdin(File::open(path).unwrap()).output().unwrap();
    assert_eq!((from_file.status.code(), &from_file.stdout), (Some(1), &from_input.stdout));

    let responses = String::from_utf8(from_file.stdout).unwrap();
    let outcomes: Vec<_> = (responses.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()))
        .map(|line| line["error"]["code"].as_str().or(line["substitutes"][0]["text"].as_str()).unwrap().to_owned())
        .collect();
    let invalid = "INVALID_ARGUMENT";
    assert_eq!(outcomes, ["afraid", invalid, invalid, invalid, invalid, "scared"]);
    assert_mentions(&responses, &["txet", "UTF-8"]);
}

#[test]
fn a_server_gives_what_the_command_does_alone() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.lexent(&[]));
    sandbox.write(
        "pairs.jsonl",
        "{\"text\": \"a\", \"hypothesis\": \"the\"}\n{\"text\": \"it\", \"hypothesis\": \"a\"}\n",
    );
    let commands: [&[&str]; 3] =
        [&["substitute", "a [big] lamp", "--json"], &["entail", "--batch", "pairs.jsonl"], &["languages"]];
    for arguments in commands {
        let remote =
            sandbox.lexent(arguments).args(["--server", &server.address]).env_remove("LEXENT_CONFIG").succeeds();
        assert_eq!(remote, sandbox.lexent(arguments).succeeds());
    }
    sandbox.lexent(&["entail", "a", "a", "--lang", "tlh", "--server", &server.address]).fails(&["INVALID_ARGUMENT"]);
}
