//! The fields of `Check`, and the commands `check` and `eval check`.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use lexent_grpc::proto::{CheckRequest, OffsetUnit, Passage, Verdict};
use serde_json::{Value, json};
use tonic::Code;

use crate::support::{Run, Sandbox, assert_mentions, assert_status, builtin, builtin_server, fixture};

const SHUT: &str = "The shop is shut.";

fn request(answer: &str, passages: &[(&str, &str)]) -> CheckRequest {
    let passages = passages.iter().map(|&(id, text)| Passage { id: id.into(), text: text.into() });
    CheckRequest { answer: answer.into(), passages: passages.collect(), ..Default::default() }
}

/// The exit status and standard output.
fn outcome(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn an_answer_is_supported_if_each_of_its_claims_is() {
    let server = builtin_server();
    let check = |answer: &str| server.call(request(answer, &[("a", SHUT)])).unwrap();
    let right = check("# Opening hours\n\nThe shop is shut.");
    assert_eq!(Vec::from_iter(right.claims.iter().map(|own| own.verdict())), [Verdict::NoClaim, Verdict::Supported]);
    assert!(right.supported && right.score > 0.5 && right.score == right.claims[1].probability, "{right:?}");
    assert!(right.claims.iter().all(|claim| claim.unsupported_spans.is_empty()), "{right:?}");

    let wrong = check("The shop is shut. Penguins nest on ice.");
    assert!(!wrong.supported && wrong.score < 0.5 && wrong.score == wrong.claims[1].probability, "{wrong:?}");

    let empty = check("# Opening hours");
    assert_eq!((empty.supported, empty.score, empty.claims[0].probability), (true, 1.0, 1.0));
}

#[test]
fn wrong_words_are_spans_of_the_answer_in_the_callers_unit() {
    let answer = "The shop is shut 😀😀😀😀😀😀😀😀. Penguins nest on ice.";
    let request = CheckRequest { offset_unit: OffsetUnit::Utf16Units.into(), ..request(answer, &[("a", SHUT)]) };
    let claim = builtin_server().call(request).unwrap().claims.pop().unwrap();
    let units = Vec::from_iter(answer.encode_utf16());
    let marked = claim.unsupported_spans.iter().map(|span| &units[span.start as usize..span.end as usize]);
    let marked = Vec::from_iter(marked.map(String::from_utf16_lossy));
    let is_whole_words = |words: &String| {
        format!(" {} ", claim.text.replace('.', "")).contains(&format!(" {} ", words.replace('.', "")))
    };
    assert!(!marked.is_empty() && marked.iter().all(is_whole_words), "{marked:?}");
}

#[test]
fn nothing_is_supported_without_a_source_and_the_question_is_none() {
    let server = builtin_server();
    for passages in [&[][..], &[("", ""), ("", " \n")]] {
        let response = server.call(CheckRequest { question: SHUT.into(), ..request(SHUT, passages) }).unwrap();
        assert_eq!((response.supported, response.score), (false, 0.0));
        assert_eq!(response.claims[0].verdict(), Verdict::Unsupported);
    }
}

#[test]
fn a_passage_without_an_id_has_its_position() {
    let response = builtin_server().call(request(SHUT, &[("a", "It rained."), ("", ""), ("", SHUT)])).unwrap();
    assert_eq!(response.claims[0].supporting[0].passage_id, "3");
}

#[test]
fn bad_requests_are_refused() {
    let server = builtin_server();
    let refuses = |request, expected| assert_status(server.call(request), Code::InvalidArgument, &[expected]);
    refuses(request(" ", &[("a", "A.")]), "`answer` is empty");
    refuses(request("A.", &[("a", "A."), ("b", "B."), ("a", "C.")]), "`passages[2]` repeats that of `passages[0]`");
    refuses(request("A.", &[("2", "A."), ("", "B.")]), "an empty `id` is the position");
    refuses(request("A.", &[(&"a".repeat(201), "A.")]), "has 201 bytes");
    refuses(request(&"It is. ".repeat(501), &[("a", "A.")]), "501 sentences");
    refuses(CheckRequest { question: "Why? ".repeat(4000), ..request("A.", &[]) }, "`question` in bytes is 20000");
}

#[test]
fn the_command_colours_verdicts_for_a_terminal_alone() {
    let (sandbox, server) = (Sandbox::new(), builtin_server());
    let source = sandbox.write("source.txt", "\u{feff}It rained.\r\nThe shop \x1b[2J is shut.\r\n");
    let mut command = builtin();
    command.args(["check", "--server", &server.address, "The shop is open.\n\n# Hours"]).arg(source);
    let plain = command.succeeds();
    assert!(plain.starts_with("contradicted") && !plain.contains('\x1b'), "{plain}");
    assert_mentions(&plain, &["source.txt] The shop", "\nno claim            Hours\n"]);
    let coloured = command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").succeeds();
    assert!(coloured.starts_with("\x1b[31mcontradicted") && !coloured.contains("\x1b[2J"), "{coloured:?}");
    assert_mentions(&coloured, &["\x1b[2mno claim"]);
}

#[test]
fn strict_exits_with_3_for_an_answer_that_is_not_supported() {
    let (sandbox, server) = (Sandbox::new(), builtin_server());
    let run = |arguments: &[&str], input: &str| {
        let input = File::open(sandbox.write("input", input)).unwrap();
        outcome(builtin().args(["check", "--server", &server.address]).args(arguments).stdin(input))
    };
    assert_eq!(run(&["--strict", SHUT, "--passage", SHUT], "").0, Some(0));
    assert_eq!(run(&[SHUT], "").0, Some(0));
    let (status, output) = run(&["--strict", SHUT, "--json"], "");
    let response: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((status, &response["supported"], response["score"].as_f64()), (Some(3), &json!(false), Some(0.0)));

    let (right, wrong) = (json!({"answer": SHUT, "passages": [{"text": SHUT}]}), json!({"answer": SHUT}));
    let batch = |input: String| {
        let (status, output) = run(&["--strict", "--batch", "-"], &input);
        (status, output.lines().count())
    };
    assert_eq!(batch(format!("{right}\n{right}")), (Some(0), 2));
    assert_eq!(batch(format!("{wrong}\n{right}")), (Some(3), 2));
    assert_eq!(batch(format!("{wrong}\n{{}}")), (Some(1), 2), "a failed request is no verdict");
}

#[test]
fn the_command_takes_a_question_and_an_answer_from_standard_input() {
    let sandbox = Sandbox::new();
    let check = |input: &[u8]| {
        let mut command = sandbox.lexent(&["check", "-", "--json"]);
        command.stdin(File::open(sandbox.write("input", input)).unwrap());
        command
    };
    assert_eq!(check("\u{feff}The hut is big.\r\n".as_bytes()).json()["claims"][0]["text"], "The hut is big.");
    check(b"It is.").args(["--question", &"Why? ".repeat(4000)]).fails(&["`question`", "limit"]);
    check(b"").fails(&["`answer` is empty"]);
    check(b"The caf\xe9 is big.").fails(&["not UTF-8"]);
    check("é".repeat(40_000).as_bytes()).fails(&["limit of 65536 bytes"]);
}

#[test]
fn eval_measures_claims_and_answers_and_counts_failures() {
    let sandbox = Sandbox::new();
    let lines = fs::read_to_string(fixture("formats/checked.jsonl")).unwrap();
    let blank = json!({"sources": [SHUT], "answer": " ", "supported": true});
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    write!(packed, "\u{feff}{}\r\n{blank}", lines.replace('\n', "\r\n")).unwrap();
    let (file, plot) = (sandbox.write("answers.jsonl.gz", packed.finish().unwrap()), sandbox.path("plot.svg"));
    let report = builtin().args(["eval", "check", "--json", "--plot"]).args([&plot, &file]).json();
    let expected = [
        ("/items", 5.0),
        ("/notSupported", 2.0),
        ("/failed", 1.0),
        ("/balancedAccuracy", 83.33),
        ("/f1", 80.0),
        ("/bestBalancedAccuracy/balancedAccuracy", 83.33),
        ("/sentences/items", 4.0),
        ("/sentences/auc", 100.0),
        ("/spans/precision", 100.0),
        ("/noClaims/f1", 100.0),
        ("/groups/claim/auc", 100.0),
        ("/groups/qa/items", 2.0),
    ];
    for (pointer, figure) in expected {
        assert_eq!(report.pointer(pointer).and_then(Value::as_f64), Some(figure), "{pointer} in {report}");
    }
    assert!(report["groups"]["claim"]["spans"].is_null(), "{report}");
    assert_mentions(report["firstFailure"].as_str().unwrap(), &["item 5", "`answer` is empty"]);
    assert_mentions(&fs::read_to_string(plot).unwrap(), &["<circle", "Share that is supported"]);
}

#[test]
fn eval_prints_tables_for_people_and_takes_a_sample() {
    let (sandbox, file) = (Sandbox::new(), fixture("formats/checked.jsonl"));
    let eval = || sandbox.lexent(&["eval", "check", file.to_str().unwrap()]);
    assert_mentions(&eval().succeeds(), &["4 answers", "\nqa ", "spans, by character", "accept at a score of"]);
    assert_mentions(&eval().args(["--limit", "1"]).succeeds(), &["1 answers", "no threshold"]);
    eval().args(["--method", "guess"]).fails(&["guess"]);
}

#[test]
fn eval_names_the_line_and_the_remedy_of_a_bad_item() {
    let sandbox = Sandbox::new();
    let cases = [
        (r#"{"sources": "A.", "claim": "A.", "supported": true}"#, "a list of texts"),
        (r#"[{"sources": []}]"#, "one JSON object a line"),
        (r#"{"sources": [], "supported": true}"#, "add the text to check"),
        (r#"{"sources": [], "claim": "A.", "answer": "B.", "supported": true}"#, "keep the one"),
        (r#"{"sources": [], "answer": "A."}"#, "add `supported`"),
        (r#"{"sources": [], "answer": "é.", "spans": [{"start": 0, "end": 3}]}"#, "end <= 2, counted in code points"),
        (r#"{"sources": [], "answer": "A.", "supported": true, "spans": [{"start": 0, "end": 1}]}"#, "correct one"),
    ];
    for (line, remedy) in cases {
        sandbox.write("bad.jsonl", format!("\n{line}\n"));
        sandbox.lexent(&["eval", "check", "bad.jsonl"]).fails(&["bad.jsonl, line 2", remedy]);
    }
    sandbox.write("bad.jsonl", "\n");
    sandbox.lexent(&["eval", "check", "bad.jsonl"]).fails(&["has no item"]);
    sandbox.lexent(&["eval", "check", "bad.jsonl", "--plot", "bad.jsonl"]).fails(&["one of the inputs"]);
}
