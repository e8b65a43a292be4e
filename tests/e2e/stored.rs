//! The files that users keep: those of earlier releases open, and damaged or hostile ones are refused.

use std::fs;
use std::io::Write;
use std::process::Command;

use flate2::write::GzEncoder;

use crate::support::{BINARY, Run, Sandbox, assert_mentions, builtin_home, fixture};

/// A copy of `fixtures/stored`. No release may change a file there, only add to them.
fn stored() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    let names = fs::read_dir(fixture("stored")).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> =
        names.inspect(|name| drop(sandbox.write(name, fs::read(fixture("stored").join(name)).unwrap()))).collect();
    names.retain(|name| name != "lexent.toml");
    (sandbox, names)
}

fn answers(sandbox: &Sandbox) -> Vec<String> {
    let ranked =
        ["lexicon", "lsa", "ngram", "fused"].map(|method| sandbox.ranked(method, "It is a [big] lamp.").join(" "));
    let judged = ["svm", "kstar", "fused"].map(|method| {
        let response =
            sandbox.lexent(&["entail", "It is a big lamp.", "It is a lamp.", "--json", "--method", method]).json();
        format!("{:.1}", response["probability"].as_f64().unwrap())
    });
    let path = sandbox.lexent(&["path", "borgo", "luogo", "--lang", "it"]).succeeds();
    ranked.into_iter().chain(judged).chain(path.lines().last().map(str::to_owned)).collect()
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
    // Both the user's own files and lexent's copies of them, with the packed models.
    let files = names.iter().map(|name| sandbox.path(name)).chain(sandbox.files("home/resources"));
    for path in files {
        let (whole, name) = (fs::read(&path).unwrap(), path.file_name().unwrap().to_str().unwrap());
        for round in 0..crate::trials::scale(6, 200) {
            // Damage to the start also hides what kind of file it is.
            let place = [0, 0, 3].get(round as usize).copied().unwrap_or_else(|| random.usize(..whole.len()));
            let mut damaged = whole.clone();
            if round % 4 == 0 || round == 2 {
                damaged.truncate(place)
            } else {
                damaged[place] ^= 1 << random.u8(..8)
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
    // Permissions do not bind root, so the names that a writer would need are taken instead.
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
    // A file that this process had written could be busy when it is run.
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
