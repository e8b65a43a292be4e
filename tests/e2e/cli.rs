//! The commands that send requests, one at a time or with `--batch`.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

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
        json!({ "target": { "start": 0, "end": 6 }, "substitutes": [substitute], "language": "en", "method": "fused",
                "lemma": "scared", "partOfSpeech": "PART_OF_SPEECH_ADJECTIVE", "senses": [] })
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
    let code_or_best = |line: &str| {
        let response: Value = serde_json::from_str(line).unwrap();
        response["error"]["code"].as_str().or(response["substitutes"][0]["text"].as_str()).unwrap().to_owned()
    };
    let outcomes = Vec::from_iter(responses.lines().map(code_or_best));
    let invalid = "INVALID_ARGUMENT";
    assert_eq!(outcomes, ["afraid", invalid, invalid, invalid, invalid, "scared"]);
    assert_mentions(&responses, &["txet", "UTF-8"]);
}

#[test]
fn a_batch_on_a_pipe_answers_each_line_as_soon_as_it_ends_in_lf_crlf_or_cr() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.lexent(&["substitute", "--batch", "-"]);
    let mut batch = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut requests, output) = (batch.stdin.take().unwrap(), BufReader::new(batch.stdout.take().unwrap()));
    let (sender, responses) = mpsc::channel();
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));

    // The second request starts with the LF of the first one's CRLF.
    for (before, line_end) in [("", "\r"), ("\n", "\r"), ("", "\n"), ("", "\r\n")] {
        write!(requests, r#"{before}{{"text": "scared", "targetWord": "scared"}}{line_end}"#).unwrap();
        // The limit only keeps a failing test from hanging.
        assert_mentions(&responses.recv_timeout(Duration::from_secs(120)).unwrap(), &["afraid"]);
    }
    drop(requests);
    assert!(batch.wait().unwrap().success());
    assert_eq!(responses.iter().count(), 0);
}

#[test]
fn a_batch_line_over_the_limit_fails_alone() {
    let sandbox = Sandbox::new();
    let long = "x".repeat(8 * lexent_host::limits::MAX_TEXT_BYTES + 1);
    sandbox.write("batch.jsonl", format!("{long}\r{{\"text\": \"scared\", \"targetWord\": \"scared\"}}"));
    let output = sandbox.lexent(&["substitute", "--batch", "batch.jsonl"]).output().unwrap();
    let responses = String::from_utf8(output.stdout).unwrap();
    let [first, second] = Vec::from_iter(responses.lines())[..] else { panic!("{responses}") };
    assert_mentions(first, &[&format!("has {} bytes, but the limit", long.len())]);
    assert_mentions(second, &["afraid"]);
}

#[test]
fn synonyms_reads_every_line_of_a_pipe() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.lexent(&["synonyms", "/dev/stdin", "--no-model"]);
    let mut run = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    run.stdin.take().unwrap().write_all(b"lamp\r\"an old\r\nlantern").unwrap();
    assert_eq!(String::from_utf8(run.wait_with_output().unwrap().stdout).unwrap(), "lamp, lantern\n");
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
