//! `lexent augment`, with a small thesaurus and no model.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{MORPHOLOGY, Run, Sandbox};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("synonyms.txt", "lamp => lantern\nsum => =1+1\nbig => huge, large, vast");
    sandbox.configure(&[MORPHOLOGY, "synonyms = { plugin = 'thesaurus', source = 'synonyms.txt' }"]);
    sandbox
}

fn augment(sandbox: &Sandbox, input: &str, output: &str) -> Command {
    sandbox.lexent(&["augment", input, "--column", "text", "--level", "no-model", "--output", output])
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap()
}

#[test]
fn a_table_keeps_its_dialect_its_cells_and_its_failed_rows() {
    let sandbox = sandbox();
    sandbox
        .write("in.csv", "\u{feff}Shop data\r\nid;Text;note\r\n007;my lamp;\"a;\nb\"\r\n;;\r\n8;;=A1\r\n9;sum it;\r\n");
    augment(&sandbox, "in.csv", "out.csv").fails(&["1 rows got no variants"]);
    let rows = [
        "\u{feff}Shop data",
        "id;Text;note;lexent_variant;lexent_error",
        "007;my lamp;\"a;\nb\";0;",
        "007;my lantern;\"a;\nb\";1;",
        "8;;=A1;0;\"INVALID_ARGUMENT: `text` is empty; send at least one word\"",
        // Its one variant would be a formula.
        "9;sum it;;0;\r\n",
    ];
    assert_eq!(read(&sandbox, "out.csv"), rows.join("\r\n"));
}

#[test]
fn lines_may_end_in_cr_alone() {
    let sandbox = sandbox();
    sandbox.write("in.csv", "text\rmy lamp\r");
    augment(&sandbox, "in.csv", "out.csv").succeeds();
    assert_eq!(read(&sandbox, "out.csv"), "text,lexent_variant,lexent_error\rmy lamp,0,\rmy lantern,1,\r");
}

#[test]
fn json_lines_keep_their_fields_and_move_their_spans() {
    let sandbox = sandbox();
    let row = |text: &str, start, end| {
        format!(r#"{{"id":12345678901234567890.10,"text":"{text}","at":[{{"start":{start},"end":{end},"is":"X"}}]"#)
    };
    sandbox.write("in.jsonl", format!("{}}}\n\nbroken\n", row("lamp or lamp", 8, 12)));
    augment(&sandbox, "in.jsonl", "out.jsonl").args(["--spans", "at"]).fails(&["1 rows"]);
    let lines = [
        row("lamp or lamp", 8, 12) + r#","lexent_variant":0}"#,
        row("lantern or lamp", 11, 15) + r#","lexent_variant":1}"#,
        r#"{"lexent_line":"broken","lexent_variant":0,"lexent_error":"INVALID_ARGUMENT: the line is not a JSON object in UTF-8"}"#.into(),
    ];
    assert_eq!(Vec::from_iter(read(&sandbox, "out.jsonl").lines()), lines);
}

#[test]
fn a_row_does_not_depend_on_the_others() {
    let sandbox = sandbox();
    let rows: Vec<_> = (0..20).map(|number| format!("a big one for {number}\n")).collect();
    let outputs = [rows.concat(), rows.iter().rev().cloned().collect()].map(|rows| {
        sandbox.write("in.csv", format!("text\n{rows}"));
        augment(&sandbox, "in.csv", "out.csv").succeeds();
        read(&sandbox, "out.csv").lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>()
    });
    assert_eq!(outputs[0], outputs[1]);
    assert!(["huge", "large", "vast"].iter().all(|word| outputs[0].iter().any(|row| row.contains(word))));
}

#[test]
fn a_killed_run_goes_on_where_it_was() {
    let sandbox = sandbox();
    sandbox.write(
        "in.csv",
        format!("text\n{}", (0..100_000).map(|number| format!("a big one for {number}\n")).collect::<String>()),
    );
    let mut run = augment(&sandbox, "in.csv", "out.csv").stderr(Stdio::null()).spawn().unwrap();
    while !fs::read_to_string(sandbox.path("out.csv.progress")).is_ok_and(|progress| !progress.contains("\"rows\":0")) {
        assert!(run.try_wait().unwrap().is_none(), "the run ended before it could be killed");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(!sandbox.path("out.csv").exists());

    let rerun = augment(&sandbox, "in.csv", "out.csv").output().unwrap();
    assert!(String::from_utf8_lossy(&rerun.stderr).contains("Going on after row"));
    augment(&sandbox, "in.csv", "whole.csv").succeeds();
    assert!(read(&sandbox, "out.csv") == read(&sandbox, "whole.csv"));
}

#[test]
fn the_input_is_never_overwritten_and_a_wrong_flag_stops_the_run() {
    let sandbox = sandbox();
    sandbox.write("in.csv", "text\nmy lamp\n");
    augment(&sandbox, "in.csv", "./in.csv").fails(&["one of the inputs"]);
    augment(&sandbox, "in.csv", "out.csv").args(["--lang", "tlh"]).fails(&["`tlh`"]);
    assert_eq!((&*read(&sandbox, "in.csv"), sandbox.path("out.csv").exists()), ("text\nmy lamp\n", false));
    sandbox.write("in.csv", "body\nmy lamp\n");
    augment(&sandbox, "in.csv", "out.csv").fails(&["in.csv", "no column `text`"]);
}
