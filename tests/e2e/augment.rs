//! `lexent augment`, with a small thesaurus and no model.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use fastrand::Rng;

use crate::released::with_program;
use crate::support::{BINARY, MORPHOLOGY, Run, Sandbox, Server, assert_mentions, eventually};

const SYNONYMS: &str = "lamp => lantern\nsum => =1+1\nbig => huge, large, vast";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("synonyms.txt", SYNONYMS);
    sandbox.configure(&[MORPHOLOGY, "synonyms = { plugin = 'thesaurus', source = 'synonyms.txt' }"]);
    sandbox
}

fn augment(sandbox: &Sandbox, input: &str, output: &str) -> Command {
    sandbox.lexent(&["augment", input, "--column", "text", "--level", "no-model", "--output", output])
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap()
}

/// Compares bytes, and shows them legibly if they differ.
#[track_caller]
fn assert_output(sandbox: &Sandbox, expected: impl AsRef<[u8]>) {
    let output = fs::read(sandbox.path("out")).unwrap();
    assert_eq!(output.escape_ascii().to_string(), expected.as_ref().escape_ascii().to_string());
}

#[test]
fn a_table_keeps_its_dialect_its_cells_and_its_failed_rows() {
    let sandbox = sandbox();
    let rows = ["\u{feff}Shop data", "id;Text;note", "\"007\";my lamp;\"a;\nb\"", ";;", "", "8;;=A1", "9;sum it;"];
    sandbox.write("in.csv", rows.join("\r\n"));
    augment(&sandbox, "in.csv", "out").fails(&["1 rows got no variants"]);
    let rows = [
        "\u{feff}Shop data",
        "id;Text;note;lexent_variant;lexent_error",
        "\"007\";my lamp;\"a;\nb\";0;",
        "\"007\";my lantern;\"a;\nb\";1;",
        ";;;0;",
        "",
        "8;;=A1;0;\"INVALID_ARGUMENT: `text` is empty; send at least one word\"",
        // Its only variant would be a formula.
        "9;sum it;;0;\r\n",
    ];
    assert_output(&sandbox, rows.join("\r\n"));
}

#[test]
fn ragged_rows_and_bytes_that_are_not_utf8_are_kept() {
    let sandbox = sandbox();
    sandbox.write("in.csv", b"text,note\rmy lamp\rmy lamp,caf\xe9\rcaf\xe9,x\rmy lamp,a,b\r");
    augment(&sandbox, "in.csv", "out").fails(&["2 rows"]);
    let rows: [&[u8]; 7] = [
        b"text,note,lexent_variant,lexent_error",
        b"my lamp,,0,",
        b"my lantern,,1,",
        b"my lamp,caf\xe9,0,",
        b"my lantern,caf\xe9,1,",
        b"caf\xe9,x,0,INVALID_ARGUMENT: the cell is not UTF-8; save the file as UTF-8",
        b"my lamp,a,0,INVALID_ARGUMENT: the row has more than the header's 2 cells; check its quotes,b\r",
    ];
    assert_output(&sandbox, rows.join(&b'\r'));
}

#[test]
fn a_loose_quote_is_text_and_takes_in_no_row() {
    let sandbox = sandbox();
    for (name, separator) in [("in.tsv", "\t"), ("in.csv", ",")] {
        let table = "id|text\n1|\"Red lamp\n2|A small house\n3|\"Red\" lamp\n4|A 5\" phone\n";
        sandbox.write(name, table.replace('|', separator));
        augment(&sandbox, name, "out").succeeds();
        let expected = "id|text|lexent_variant|lexent_error\n1|\"Red lamp|0|\n1|\"Red lantern|1|\n2|A small house|0|\n\
                        3|\"Red\" lamp|0|\n3|\"Red\" lantern|1|\n4|A 5\" phone|0|\n";
        assert_output(&sandbox, expected.replace('|', separator));
    }
}

#[test]
fn quotes_that_can_be_read_both_ways_are_refused_unless_the_file_or_a_flag_decides() {
    let sandbox = sandbox();
    let (table, header) =
        ("Title\nid,text\n1,\"Red car\n2,A house\n3,A 5\"\n", "Title\nid,text,lexent_variant,lexent_error");
    let as_text = format!("{header}\n1,\"Red car,0,\n2,A house,0,\n3,A 5\",0,\n");
    let as_spreadsheet = format!("{header}\n1,\"Red car\n2,A house\n3,A 5\",0,\n");

    for further_rows in ["", "4,\"Red\" car\n5,\"a, b\"\n"] {
        sandbox.write("in.csv", [table, further_rows].concat());
        augment(&sandbox, "in.csv", "out").fails(&["in.csv, line 3", "--quotes"]);
        assert!(!sandbox.path("out").exists());
    }
    let cases = [
        ("", Some("--quotes=text"), as_text.clone()),
        ("", Some("--quotes=spreadsheet"), as_spreadsheet.clone()),
        ("4,\"Red\" car\n", None, as_text + "4,\"Red\" car,0,\n"),
        ("4,\"a, b\"\n", None, as_spreadsheet + "4,\"a, b\",0,\n"),
    ];
    for (further_rows, flag, expected) in cases {
        sandbox.write("in.csv", [table, further_rows].concat());
        augment(&sandbox, "in.csv", "out").args(flag).succeeds();
        assert_output(&sandbox, expected);
    }

    // The second line has two cells too, but it is no row, since it has no id.
    sandbox.write("in.csv", "Title\nid,text\n1,\"Red car\nfast, cheap\"\n");
    augment(&sandbox, "in.csv", "out").succeeds();
    assert_output(&sandbox, format!("{header}\n1,\"Red car\nfast, cheap\",0,\n"));
}

/// A random table with odd quotes, and the output that it must give.
struct RandomTable {
    input: String,
    expected: String,
}

impl RandomTable {
    /// A spreadsheet's table is quoted by the `csv` crate. Any other is its cells joined by the separator.
    fn new(random: &mut Rng, is_spreadsheet: bool) -> Self {
        let separator = random.choice([",", ";", "\t"]).unwrap();
        let line_end = random.choice(["\n", "\r\n", "\r"]).unwrap();
        let mut pieces = vec!["\"", "\"", "5", "é", " "];
        if is_spreadsheet {
            pieces.extend([separator, "\n", "\r\n"]);
        }
        let write = |cells: &[&str]| {
            if !is_spreadsheet {
                return cells.join(separator);
            }
            let mut writer = csv::WriterBuilder::new().delimiter(separator.as_bytes()[0]).from_writer(Vec::new());
            writer.write_record(cells).unwrap();
            String::from_utf8(writer.into_inner().unwrap()).unwrap().strip_suffix('\n').unwrap().to_owned()
        };
        let header = write(&["id", "text", "note"]);
        let mut input = format!("{header}{line_end}");
        let mut expected = format!("{header}{separator}lexent_variant{separator}lexent_error{line_end}");
        for id in 0..random.usize(1..6) {
            let mut noise = || String::from_iter((0..random.usize(..3)).map(|_| *random.choice(&pieces).unwrap()));
            let (id, before, after, note) = (id.to_string(), noise(), noise(), noise());
            let row = |word: &str| write(&[&id, &format!("{before} my {word} {after}"), &note]);
            input += &format!("{}{line_end}", row("lamp"));
            for (number, word) in ["lamp", "lantern"].into_iter().enumerate() {
                expected += &format!("{}{separator}{number}{separator}{line_end}", row(word));
            }
        }
        Self { input, expected }
    }
}

#[test]
fn random_tables_with_odd_quotes_are_kept_byte_for_byte_or_refused() {
    let (sandbox, mut random) = (sandbox(), Rng::with_seed(13));
    let (rounds, mut refusals) = (crate::trials::scale(150, 3_000), 0);
    for round in 0..rounds {
        let is_spreadsheet = round % 3 == 0;
        let RandomTable { input, expected } = RandomTable::new(&mut random, is_spreadsheet);
        sandbox.write("in", &input);
        let run = augment(&sandbox, "in", "out").output().unwrap();
        if !run.status.success() {
            assert_mentions(&format!("{input:?}: {}", String::from_utf8_lossy(&run.stderr)), &["line", "--quotes"]);
            let quotes = if is_spreadsheet { "spreadsheet" } else { "text" };
            augment(&sandbox, "in", "out").args(["--quotes", quotes]).succeeds();
            refusals += 1;
        }
        assert_eq!(read(&sandbox, "out"), expected, "from {input:?}");
    }
    assert!(refusals * 5 < rounds, "{refusals} of {rounds} tables were refused");
}

#[test]
fn a_pipe_gives_the_same_output_as_a_file() {
    let sandbox = sandbox();
    Command::new("mkfifo").arg(sandbox.path("fifo")).succeeds();
    let utf16 = "\u{feff}stars\ttext\n5\tmy lamp\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let inputs: [(&str, Vec<u8>); 4] = [
        ("in.csv", "stars,text\n5,my lamp\n".into()),
        ("in.csv", "\u{feff}stars;text\r\n5;my lamp\r\n".into()),
        ("in.tsv", utf16),
        ("in.jsonl", "{\"text\": \"my lamp\"}\n".into()),
    ];
    for (name, content) in inputs {
        sandbox.write(name, &content);
        augment(&sandbox, name, "from-file").succeeds();
        assert_mentions(&read(&sandbox, "from-file"), &["my lantern"]);
        for pipe in ["-", "/dev/stdin", "fifo"] {
            let mut run = augment(&sandbox, pipe, "out").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
            match pipe {
                "fifo" => fs::write(sandbox.path("fifo"), &content).unwrap(),
                _ => run.stdin.take().unwrap().write_all(&content).unwrap(),
            }
            assert!(run.wait().unwrap().success(), "{name} through {pipe}");
            assert_output(&sandbox, read(&sandbox, "from-file"));
        }
    }
}

#[test]
fn json_lines_keep_their_fields_and_move_their_spans() {
    let sandbox = sandbox();
    let row = |text: &str, start, end| {
        let others = r#""id": 12345678901234567890.10, "k":1, "k":"\u00e9""#;
        format!(r#"{{{others}, "at":[{{"end":{end}, "start":{start},"is":"X"}}], "text": "{text}""#)
    };
    sandbox.write("in.jsonl", format!("\u{feff}{}}}\r\r\nbroken\r{{ }}", row("lamp or lamp", 8, 12)));
    augment(&sandbox, "in.jsonl", "out").args(["--spans", "at"]).fails(&["2 rows"]);
    let failed = r#""lexent_variant":0,"lexent_error":"INVALID_ARGUMENT:"#;
    let lines = [
        row("lamp or lamp", 8, 12) + r#","lexent_variant":0}"#,
        row("lantern or lamp", 11, 15) + r#","lexent_variant":1}"#,
        format!(r#"{{"lexent_line":"broken",{failed} the line is not a JSON object in UTF-8"}}"#),
        format!(r#"{{ {failed} the row has no text in `text`"}}"#),
    ];
    assert_output(&sandbox, lines.join("\n") + "\n");
}

#[test]
fn json_lines_keep_bytes_that_are_not_utf8() {
    let sandbox = sandbox();
    sandbox.write("in.jsonl", b"{\"a\":\"\xe9\",\"text\":\"my lamp\"}\n{\"text\":\"lamp \xe9\"}\n\"\xe9\n");
    augment(&sandbox, "in.jsonl", "out").fails(&["2 rows"]);
    let output = fs::read(sandbox.path("out")).unwrap();
    let starts: [&[u8]; 4] = [
        b"{\"a\":\"\xe9\",\"text\":\"my lamp\",\"lexent_variant\":0}",
        b"{\"a\":\"\xe9\",\"text\":\"my lantern\",\"lexent_variant\":1}",
        b"{\"text\":\"lamp \xe9\",\"lexent_variant\":0,\"lexent_error\"",
        b"{\"lexent_line\":\"\\\"\xe9\",",
    ];
    let mut lines = output.split(|&byte| byte == b'\n');
    assert!(starts.iter().all(|start| lines.next().unwrap().starts_with(start)), "{}", output.escape_ascii());
}

#[test]
fn a_row_does_not_depend_on_the_others() {
    let sandbox = sandbox();
    let rows: Vec<_> = (0..20).map(|number| format!("a big one for {number}\n")).collect();
    let outputs = [rows.concat(), rows.iter().rev().cloned().collect()].map(|rows| {
        sandbox.write("in.csv", format!("text\n{rows}"));
        augment(&sandbox, "in.csv", "out").succeeds();
        read(&sandbox, "out").lines().map(str::to_owned).collect::<BTreeSet<_>>()
    });
    assert_eq!(outputs[0], outputs[1]);
    assert!(["huge", "large", "vast"].iter().all(|word| outputs[0].iter().any(|row| row.contains(word))));
}

/// A table that takes long enough to be interrupted, with the output that it must give.
fn long_table() -> (String, String) {
    let (mut input, mut output) = ("text\n".to_owned(), "text,lexent_variant,lexent_error\n".to_owned());
    for number in 0..50_000 {
        input += &format!("my lamp for {number}\n");
        output += &format!("my lamp for {number},0,\nmy lantern for {number},1,\n");
    }
    (input, output)
}

/// Starts a run, and waits until it has written some rows.
fn start(sandbox: &Sandbox, command: &mut Command) -> Child {
    let mut run = command.stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| {
        assert!(run.try_wait().unwrap().is_none(), "the run ended before it could be interrupted");
        sandbox.path("out.partial").metadata().is_ok_and(|partial| partial.len() > 0)
    });
    run
}

/// Kills a run once its checkpoint counts some rows.
fn interrupt(sandbox: &Sandbox) {
    let mut run = start(sandbox, &mut augment(sandbox, "in.csv", "out"));
    // A checkpoint is due every second. The pause makes one due, however fast the machine is.
    Command::new("sh").args(["-c", "kill -STOP $0 && sleep 1 && kill -CONT $0", &run.id().to_string()]).succeeds();
    eventually(|| !read(sandbox, "out.progress").contains("\"rows\":0"));
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(!sandbox.path("out").exists());
}

/// What a rerun says of the unfinished run. The rerun is killed, and the unfinished run's files are put back.
fn first_words_of_rerun(sandbox: &Sandbox, command: &mut Command) -> String {
    let files = ["out.partial", "out.progress"].map(|name| (name, fs::read(sandbox.path(name)).unwrap()));
    let mut run = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    let said = lines.find(|line| line.starts_with("Going on") || line.starts_with("Starting over"));
    run.kill().unwrap();
    run.wait().unwrap();
    for (name, content) in files {
        sandbox.write(name, content);
    }
    said.unwrap_or_default()
}

#[test]
fn a_killed_run_is_resumed_by_the_same_job_and_by_no_other() {
    let (sandbox, (input, expected)) = (sandbox(), long_table());
    sandbox.write("in.csv", &input);
    interrupt(&sandbox);
    let rerun = || augment(&sandbox, "in.csv", "out");
    let starts_over = |command: &mut Command, reason| {
        assert_mentions(&first_words_of_rerun(&sandbox, command), &["Starting over", reason]);
    };

    starts_over(rerun().arg("--seed=1"), "other settings");
    starts_over(rerun().arg("--set=languages.en.resources.morphology.disabled=true"), "other resources");

    // The other input has the same name, size and time.
    let modified = sandbox.path("in.csv").metadata().unwrap().modified().unwrap();
    let other = sandbox.write("in.csv", input.replacen("my", "an", 1));
    fs::File::open(other).unwrap().set_modified(modified).unwrap();
    starts_over(&mut rerun(), "other input");
    sandbox.write("in.csv", &input);

    Command::new("cp").arg(BINARY).arg(sandbox.path("lexent")).succeeds();
    starts_over(&mut with_program(&sandbox.path("lexent"), &rerun()), "another version");

    let from_stdin = augment(&sandbox, "-", "out").stdin(fs::File::open(sandbox.path("in.csv")).unwrap()).output();
    assert_mentions(&String::from_utf8_lossy(&from_stdin.unwrap().stderr), &["Going on after row"]);
    assert!(read(&sandbox, "out") == expected);
}

#[test]
fn a_run_that_starts_over_keeps_no_row_of_the_other_job() {
    let sandbox = sandbox();
    sandbox.write("in.csv", long_table().0);
    interrupt(&sandbox);
    sandbox.write("in.csv", "text\nthe lamp\n");
    augment(&sandbox, "in.csv", "out").succeeds();
    assert_output(&sandbox, "text,lexent_variant,lexent_error\nthe lamp,0,\nthe lantern,1,\n");
}

#[test]
fn a_swap_on_the_server_stops_a_run_and_only_the_old_resources_resume_it() {
    let (sandbox, (input, expected)) = (sandbox(), long_table());
    sandbox.write("in.csv", input);
    let server = Server::start(&mut sandbox.lexent(&[]));
    let command = || {
        let mut command = augment(&sandbox, "in.csv", "out");
        command.args(["--server", &server.address]);
        command
    };
    let run = start(&sandbox, &mut command());
    sandbox.write("synonyms.txt", "lamp => torch");
    server.reload();
    let run = run.wait_with_output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&run.stderr), &["the resources changed during the run"]);
    assert!(!run.status.success() && !sandbox.path("out").exists());
    assert!(expected.starts_with(&read(&sandbox, "out.partial")));

    assert_mentions(&first_words_of_rerun(&sandbox, &mut command()), &["Starting over", "other resources"]);
    sandbox.write("synonyms.txt", SYNONYMS);
    server.reload();
    assert_mentions(&first_words_of_rerun(&sandbox, &mut command()), &["Going on after row"]);
}

#[test]
fn a_wrong_flag_input_or_output_stops_the_run_before_anything_is_written() {
    let sandbox = sandbox();
    sandbox.write("in.csv", "text\nmy lamp\n");
    Command::new("mkfifo").arg(sandbox.path("fifo")).succeeds();
    augment(&sandbox, "in.csv", "./in.csv").fails(&["one of the inputs"]);
    augment(&sandbox, "in.csv", "fifo").fails(&["fifo is not a file"]);
    augment(&sandbox, "in.csv", "out").args(["--lang", "tlh"]).fails(&["`tlh`"]);
    assert_eq!(read(&sandbox, "in.csv"), "text\nmy lamp\n");

    for (name, content, expected) in [
        ("in.csv", "body\nmy lamp\n", "no column `text`"),
        ("in.csv", "", "no column `text`"),
        ("in.csv", "text,lexent_variant\nmy lamp,0\n", "already augmented"),
        ("in.json", "[\n{\"text\": \"my lamp\"}\n]", "one object on each line"),
        ("in.jsonl", "{}\r\n\r\n{\"lexent_variant\": 1}", "line 3: the row was already augmented"),
    ] {
        sandbox.write(name, content);
        augment(&sandbox, name, "out").fails(&[name, expected]);
    }
    assert!(!sandbox.path("out").exists());
}
