//! The files that users keep: those of earlier releases open, and damaged or hostile ones are refused.

use std::fs;
use std::io::Write;
use std::process::Command;

use flate2::write::GzEncoder;

use crate::support::{BINARY, Run, Sandbox, assert_mentions, builtin_home, fixture};

/// A sandbox with a copy of `fixtures/stored`, and the names of the stored files. A release may add a file to that
/// folder, but never change one.
fn stored() -> (Sandbox, Vec<String>) {
    let (sandbox, mut names) = (Sandbox::new(), Vec::new());
    for file in fs::read_dir(fixture("stored")).unwrap().map(Result::unwrap) {
        sandbox.write(file.file_name(), fs::read(file.path()).unwrap());
        if file.file_name() != "lexent.toml" {
            names.push(file.file_name().into_string().unwrap());
        }
    }
    names.sort();
    (sandbox, names)
}

/// The answers to questions that together read every stored file.
fn answers(sandbox: &Sandbox) -> Vec<String> {
    let mut answers = Vec::new();
    for method in ["lexicon", "lsa", "ngram", "fused"] {
        answers.push(sandbox.ranked(method, "It is a [big] lamp.").join(" "));
    }
    for method in ["svm", "kstar", "fused"] {
        let response =
            sandbox.lexent(&["entail", "It is a big lamp.", "It is a lamp.", "--json", "--method", method]).json();
        answers.push(format!("{:.1}", response["probability"].as_f64().unwrap()));
    }
    let path = sandbox.lexent(&["path", "borgo", "luogo", "--lang", "it"]).succeeds();
    answers.push(path.lines().last().unwrap().to_owned());
    answers
}

#[test]
fn the_files_of_every_release_open() {
    let (sandbox, _) = stored();
    sandbox.lexent(&["doctor"]).succeeds();
    assert_eq!(answers(&sandbox), ["large", "large", "large", "large enormous", "1.0", "1.0", "0.7", "length 1"]);
}

#[test]
fn a_truncated_file_or_a_flipped_byte_is_refused_by_name_or_changes_nothing() {
    let ((sandbox, names), mut random) = (stored(), fastrand::Rng::with_seed(1));
    let sound = answers(&sandbox);
    // The home folder has lexent's copies of the user's files, and the packed models.
    let files = names.iter().map(|name| sandbox.path(name)).chain(sandbox.files("home/resources"));
    for path in files {
        let (whole, name) = (fs::read(&path).unwrap(), path.file_name().unwrap().to_str().unwrap());
        for round in 0..crate::trials::scale(6, 200) {
            // The first rounds damage the start of the file, which also hides what kind of file it is.
            let (place, truncates) = match round {
                0 => (0, true),
                1 => (0, false),
                2 => (3, true),
                _ => (random.usize(..whole.len()), round % 4 == 0),
            };
            let mut damaged = whole.clone();
            if truncates {
                damaged.truncate(place);
            } else {
                damaged[place] ^= 1 << random.u8(..8);
            }
            sandbox.write(&path, damaged);
            let output = sandbox.lexent(&["doctor"]).output().unwrap();
            match output.status.code() {
                Some(0) => assert_eq!(answers(&sandbox), sound, "{name} at {place}"),
                Some(1) => assert_mentions(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), &[name]),
                _ => panic!("{name} at {place}: {output:?}"),
            }
        }
        sandbox.write(&path, whole);
    }
}

#[test]
fn oversized_nested_and_highly_compressed_files_are_refused_in_little_memory() {
    let sandbox = Sandbox::new();
    for (name, unit) in [("line.txt.gz", "aaaa"), ("lines.txt.gz", "   \n")] {
        let mut member = GzEncoder::new(Vec::new(), Default::default());
        member.write_all(unit.repeat(1 << 20).as_bytes()).unwrap();
        sandbox.write(name, member.finish().unwrap().repeat(150));
    }
    sandbox.write("deep.xml", "<a b='/>'>".repeat(200_000));
    sandbox.write(
        "laughs.xml",
        format!("<!DOCTYPE a [<!ENTITY e '{}'>]><a>{}</a>", "ha".repeat(100_000), "&e;".repeat(100_000)),
    );
    sandbox.write("deep.jsonl", format!("{{\"text\": {}", "[".repeat(200_000)));
    sandbox.write("deep.toml", format!("a = {}", "[".repeat(200_000)));
    fs::File::create(sandbox.path("huge.xml")).unwrap().set_len(1 << 40).unwrap();

    let refuses = |arguments: &str, expected: &[&str]| {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("ulimit -d 500000 && ulimit -t 60 && exec \"$0\" {arguments}"), BINARY]);
        command
            .current_dir(sandbox.path(""))
            .env("LEXENT_HOME", "home")
            .env("LEXENT_CONFIG", "lexent.toml")
            .fails(expected);
    };
    for (name, expected) in [
        ("line.txt.gz", "limit"),
        ("lines.txt.gz", "100 times"),
        ("deep.xml", "nested"),
        ("laughs.xml", "entity"),
        ("deep.jsonl", "recursion"),
        ("huge.xml", "limit"),
    ] {
        refuses(&format!("eval entailment {name}"), &[name, expected]);
    }
    refuses("languages --config deep.toml", &["deep.toml"]);
}

#[test]
fn with_its_data_in_place_lexent_writes_nothing_and_needs_no_network() {
    let sandbox = Sandbox::new();
    sandbox.lexent(&["pull"]).succeeds();
    // Root can write to a read-only folder. So writing is blocked by a folder in the place of the lock file.
    fs::remove_file(sandbox.path("home/lock")).unwrap();
    fs::create_dir(sandbox.path("home/lock")).unwrap();
    let before = sandbox.files("home");
    for arguments in [&["doctor"][..], &["entail", "a", "a"], &["substitute", "a [big] lamp"]] {
        sandbox.lexent(arguments).env("LEXENT_OFFLINE", "true").succeeds();
    }
    assert_eq!(sandbox.files("home"), before);
}

#[test]
fn a_release_takes_its_lexicons_and_its_changes_to_the_presets_from_beside_the_program() {
    let sandbox = Sandbox::new();
    // `cp` makes the copy, since running a file that this process wrote can fail with "text file busy".
    Command::new("cp").arg(BINARY).arg(sandbox.path("lexent")).succeeds();
    sandbox.write("data/presets.toml", "en.resources.ngrams.disabled = true");
    for file in fs::read_dir(builtin_home().join("resources")).unwrap().map(Result::unwrap) {
        std::os::unix::fs::symlink(file.path(), sandbox.path("data").join(file.file_name())).unwrap();
    }
    let ask = |method: &str| {
        let mut command = Command::new(sandbox.path("lexent"));
        command.env_clear().env("LEXENT_HOME", sandbox.path("home")).env("LEXENT_OFFLINE", "true");
        command.args(["substitute", "a [big] room", "--method", method]);
        command
    };
    assert_mentions(&ask("lsa").succeeds(), &["large"]);
    ask("ngram").fails(&["n-grams"]);
}
