//! Loading shared libraries, sound and unsound.

use std::fs;
use std::path::Path;
use std::process::Command;

use tonic::Code;

use crate::support::faulty::library;
use crate::support::{
    BINARY, Run, Sandbox, Server, assert_mentions, assert_status, blocks, eventually, filler, fixture, marked,
    plugin_dir,
};

#[test]
#[cfg(target_os = "linux")]
fn the_first_party_plugins_are_mapped_as_shared_libraries() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.lexent(&[]));
    assert!(!server.call(marked("a [big] lamp")).unwrap().substitutes.is_empty());
    let maps = fs::read_to_string(format!("/proc/{}/maps", server.process.id())).unwrap();
    for name in ["encoder", "morphology", "thesaurus", "wordnet"] {
        assert_mentions(&maps, &[&library(name)]);
    }
}

#[test]
fn a_binary_alone_uses_its_linked_plugins_until_a_library_is_beside_it() {
    let sandbox = Sandbox::new();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::hard_link(BINARY, folder.path().join("lexent")).unwrap();
    let mut command = Command::new(folder.path().join("lexent"));
    command.args(["substitute", "a [big] lamp", "--config"]).arg(sandbox.path("lexent.toml"));
    command.env("LEXENT_HOME", sandbox.path("home"));
    assert_mentions(&command.succeeds(), &["large"]);

    fs::write(folder.path().join(library("wordnet")), "not a library").unwrap();
    command.fails(&[&library("wordnet"), "cannot be loaded", "remove the file"]);
}

#[test]
fn a_library_that_is_no_plugin_stops_start_up() {
    let sandbox = Sandbox::faulty_with(&["-DENTRY=something_else", "-DVERSION=1"], "");
    sandbox.lexent(&["serve"]).fails(&[&library("faulty"), "lexent_faulty_plugin", "rebuild"]);
}

#[test]
fn a_plugin_of_another_abi_version_stops_start_up() {
    let sandbox = Sandbox::faulty_with(&["-DENTRY=lexent_faulty_plugin", "-DVERSION=2"], "");
    sandbox.lexent(&["serve"]).fails(&[&library("faulty"), "needs ABI version 2", "offers 1"]);
}

#[test]
fn a_truncated_library_stops_start_up() {
    let sandbox = Sandbox::new();
    let whole = fs::read(plugin_dir().join(library("wordnet"))).unwrap();
    sandbox.write(library("wordnet"), &whole[..whole.len() / 10]);
    sandbox.lexent(&["serve"]).fails(&[&library("wordnet"), "rebuild"]);
}

#[test]
fn a_missing_plugin_stops_start_up() {
    let sandbox = Sandbox::new();
    sandbox.edit("lexent.toml", |config| config.replace("plugin = \"wordnet\"", "plugin = \"wordnut\""));
    sandbox.lexent(&["serve"]).fails(&[&library("wordnut"), "plugin_dirs", "wordnet"]);
}

#[test]
fn a_bad_reply_is_the_fault_of_its_plugin_and_the_server_goes_on() {
    let sandbox = Sandbox::faulty("");
    let server = Server::start(&mut sandbox.lexent(&[]));
    for (word, problem) in [("nan", "not numbers"), ("garble", "malformed"), ("extra", "2 answers to 1")] {
        assert_status(server.entail(word, "a"), Code::Internal, &["`judge`", "`faulty`", problem]);
        assert!(server.entail("a", "a").is_ok());
    }

    let sandbox = Sandbox::faulty_with(&["-DENTRY=lexent_faulty_plugin", "-DVERSION=1", "-DANALYZER"], "");
    assert_status(
        Server::start(&mut sandbox.lexent(&[])).entail("a", "a"),
        Code::Internal,
        &["`faulty`", "outside the text"],
    );
}

#[test]
fn a_dropped_plugin_stays_mapped_for_its_threads_destructors() {
    let sandbox = Sandbox::faulty("");
    let mut server = Server::start(&mut sandbox.lexent(&[]));
    server.entail("a", "a").unwrap();
    sandbox.configure(&["wordnet = { plugin = 'wordnet', source = 'wordnet' }"]);
    assert_eq!(server.reload()["event"], "swapped");
    assert_mentions(&server.proc("maps"), &[&library("faulty")]);
    server.signal("TERM");
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn an_isolated_resource_that_crashes_or_hangs_fails_alone_and_comes_back() {
    let sandbox = Sandbox::faulty(
        "languages.en.resources.judge.isolated = true
         languages.en.resources.judge.timeout_seconds = 2
         languages.en.resources.wordnet = { plugin = 'wordnet', source = 'wordnet', isolated = true }",
    );
    let server = Server::start(&mut sandbox.lexent(&[]));
    assert!(!server.proc("maps").contains(&library("faulty")));
    for (word, problem) in [("crash", "ended"), ("hold", "no answer in 2s")] {
        assert_status(server.entail(word, "a"), Code::Unavailable, &["`judge`", problem]);
        assert!(!server.call(marked("a [big] lamp")).unwrap().substitutes.is_empty());
        eventually(|| server.entail(&filler(1), "a").is_ok());
    }
    assert_eq!(server.metric("lexent_resource_restarts_total{language=\"en\",resource=\"judge\"}"), Some(2.0));
}

#[test]
fn a_process_that_cannot_start_again_shows_in_its_languages_health_and_not_in_the_servers() {
    let command = [BINARY, "plugin", "host", "faulty", &format!("./{}", library("faulty"))];
    let sandbox = Sandbox::faulty(&format!("languages.en.resources.judge.command = {command:?}"));
    let server = Server::start(&mut sandbox.lexent(&[]));
    fs::rename(sandbox.path(library("faulty")), sandbox.path("away")).unwrap();
    server.entail("crash", "a").unwrap_err();
    eventually(|| !server.is_healthy("en"));
    assert!(server.is_healthy(""));
    fs::rename(sandbox.path("away"), sandbox.path(library("faulty"))).unwrap();
    eventually(|| server.is_healthy("en"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_goes_on_with_the_old_code_when_the_libraries_beside_it_are_overwritten() {
    let sandbox = Sandbox::new();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::hard_link(BINARY, folder.path().join("lexent")).unwrap();
    let names = ["encoder", "morphology", "thesaurus", "wordnet"].map(library);
    let install = || {
        Command::new("cp").args(names.iter().map(|name| plugin_dir().join(name))).arg(folder.path()).succeeds();
    };
    install();
    let mut command = Command::new(folder.path().join("lexent"));
    command.env("LEXENT_HOME", sandbox.path("home")).env("LEXENT_CONFIG", sandbox.path("lexent.toml"));
    let server = Server::start(&mut command);
    let before = server.call(marked("a [big] lamp")).unwrap();
    assert_mentions(&server.proc("maps"), &[&names[0]]);

    install();
    assert_eq!(server.call(marked("a [big] lamp")).unwrap(), before);
    names.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    assert_eq!(server.call(marked("a [big] lamp")).unwrap(), before);
}

#[test]
#[cfg(target_os = "linux")]
fn an_isolated_plugin_restarts_with_the_old_code_when_its_library_is_overwritten() {
    let sandbox = Sandbox::faulty("languages.en.resources.judge.isolated = true");
    let server = Server::start(&mut sandbox.lexent(&[]));
    let before = server.entail("a", "a").unwrap();
    fs::write(sandbox.path(library("faulty")), "half of a newer library").unwrap();
    assert_eq!(server.entail("a", "a").unwrap(), before);
    server.entail("crash", "a").unwrap_err();
    eventually(|| server.entail("a", "a").is_ok_and(|response| response == before));
}

#[test]
fn the_first_party_plugins_pass_the_conformance_suite() {
    let sandbox = Sandbox::new();
    sandbox.write("counts.csv", "the lamp,3\n");
    sandbox.lexent(&["build", "lsa", "wordnet/data.noun", "--output", "space.lex"]).succeeds();
    let simple = fixture("simple");
    let plugins: [&[&str]; 8] = [
        &["wordnet", "--source", "wordnet"],
        &["thesaurus", "--source", "thesaurus.txt", "--setting", "format=moby"],
        &["morphology", "--source", "inflections.csv", "--setting", "grammar=en"],
        &["simple", "--source", simple.to_str().unwrap(), "--word", "cane"],
        &["lsa", "--source", "space.lex"],
        &["ngram", "--source", "counts.csv"],
        &["encoder", "--source", "masked", "--setting", "head=masked"],
        &["encoder", "--source", "pair", "--setting", "head=pair"],
    ];
    for arguments in plugins {
        let report = sandbox.lexent(&["plugin", "check", "--word", "lamp"]).args(arguments).succeeds();
        assert_mentions(&report, &["ok      in this process, refuses a malformed request", "on several threads"]);
    }
}

#[test]
fn the_conformance_suite_reports_a_plugin_that_crashes() {
    let output = Sandbox::faulty("").lexent(&["plugin", "check", &library("faulty")]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let expected = ["FAILED  in its own process, refuses an unknown setting", "malformed request: its process ended"];
    assert_mentions(&String::from_utf8_lossy(&output.stdout), &expected);
}

#[test]
fn the_examples_in_c_and_python_conform_and_serve() {
    let (sandbox, examples) = (Sandbox::new(), fixture("../../plugins/examples"));
    sandbox.compile(&examples.join("c/furniture.c"), "furniture", &[]);
    sandbox.lexent(&["plugin", "check", &library("furniture")]).succeeds();

    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    let (python, script) = (environment.join("bin/python"), examples.join("python/glossary.py"));
    Command::new("python3").args(["-m", "venv"]).arg(&environment).succeeds();
    Command::new(&python).args(["-m", "pip", "install", "-r"]).arg(examples.join("python/requirements.txt")).succeeds();
    sandbox.write("words.json", r#"{"sofa": ["divan"]}"#);
    sandbox.lexent(&["plugin", "check", "--source", "words.json", "--"]).args([&python, &script]).succeeds();

    let glossary =
        format!("glossary = {{ plugin = 'glossary', source = 'words.json', command = [{python:?}, {script:?}] }}");
    sandbox.configure(&["furniture.plugin = 'furniture'", &glossary]);
    let substitutes = Server::start(&mut sandbox.lexent(&[])).call(marked("a red [sofa]")).unwrap().substitutes;
    assert_eq!(Vec::from_iter(substitutes.iter().map(|substitute| &*substitute.text)), ["couch", "divan"]);
}

/// One line is added to the guide's plugin, to make it panic.
#[test]
fn the_guide_gives_a_working_plugin_and_its_panic_leaks_nothing() {
    let (sandbox, root) = (Sandbox::new(), fixture("../..").canonicalize().unwrap());
    let (toml, opening) = (blocks("plugins.md", "toml"), "Result<Vec<Neighbor>> {");
    sandbox.write("Cargo.toml", toml[0].replace("LEXENT", root.to_str().unwrap()));
    sandbox.write("Cargo.lock", fs::read(root.join("Cargo.lock")).unwrap());
    let panic = format!("{opening} assert!(request.lemma != \"secret\", \"{{}}\", request.lemma);");
    sandbox.write("src/lib.rs", blocks("plugins.md", "rust")[0].replace(opening, &panic));
    sandbox.write("lexent.toml", &toml[1]);
    // The compiled dependencies are kept between runs.
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("guide");
    fs::create_dir_all(&kept).unwrap();
    std::os::unix::fs::symlink(kept, sandbox.path("target")).unwrap();

    let path = std::env::join_paths(
        [Path::new(BINARY).with_file_name("")]
            .into_iter()
            .chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    );
    let mut shell = Command::new("sh");
    shell.args(["-ec", &blocks("plugins.md", "sh")[0]]).current_dir(sandbox.path("")).env("PATH", path.unwrap());
    assert_mentions(
        &shell.env("LEXENT_HOME", sandbox.path("home")).env_remove("CARGO_TARGET_DIR").succeeds(),
        &["kilometre"],
    );

    let server = Server::start(sandbox.lexent(&[]).env_remove("LEXENT_PLUGIN_DIRS"));
    assert_status(server.call(marked("a [secret]")), Code::Internal, &["`units`", "panicked"]);
    assert!(server.call(marked("one [km]")).is_ok());
    eventually(|| server.events(&["fault"]).len() == 1);
    assert!(server.log().contains("panic at") && !server.log().contains("secret"), "{}", server.log());
}
