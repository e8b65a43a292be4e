//! Loading shared libraries, sound and unsound.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::process::Command;

use tonic::Code;

use crate::support::{BINARY, Run, Sandbox, Server, assert_mentions, fixture, marked, plugin_dir};

fn library(name: &str) -> String {
    format!("{DLL_PREFIX}lexent_{name}{DLL_SUFFIX}")
}

/// Compiles `faulty.c` as the sandbox's only resource.
fn with_faulty_plugin(entry: &str, version: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    Command::new("cc")
        .args([
            "-shared",
            "-fPIC",
            "-Wall",
            "-Wextra",
            "-Werror",
            &format!("-DENTRY={entry}"),
            &format!("-DVERSION={version}"),
        ])
        .args(["-I".into(), fixture("../../plugins/sdk/include"), fixture("faulty.c")])
        .args(["-o".into(), sandbox.path(library("faulty"))])
        .succeeds();
    sandbox.write("lexent.toml", "languages.en.resources.judge.plugin = 'faulty'");
    sandbox
}

fn lexent(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.lexent(arguments);
    command.env("LEXENT_PLUGIN_DIRS", sandbox.path(""));
    command
}

#[test]
#[cfg(target_os = "linux")]
fn the_first_party_plugins_are_mapped_as_shared_libraries() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.lexent(&[]));
    assert!(!server.substitute(marked("a [big] lamp")).unwrap().substitutes.is_empty());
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
    let sandbox = with_faulty_plugin("something_else", 1);
    lexent(&sandbox, &["serve"]).fails(&[&library("faulty"), "lexent_faulty_plugin", "rebuild"]);
}

#[test]
fn a_plugin_of_another_abi_version_stops_start_up() {
    let sandbox = with_faulty_plugin("lexent_faulty_plugin", 2);
    lexent(&sandbox, &["serve"]).fails(&[&library("faulty"), "needs ABI version 2", "offers 1"]);
}

#[test]
fn a_truncated_library_stops_start_up() {
    let sandbox = Sandbox::new();
    let whole = fs::read(plugin_dir().join(library("wordnet"))).unwrap();
    sandbox.write(library("wordnet"), &whole[..whole.len() / 10]);
    lexent(&sandbox, &["serve"]).fails(&[&library("wordnet"), "rebuild"]);
}

#[test]
fn a_missing_plugin_stops_start_up() {
    let sandbox = Sandbox::new();
    sandbox.edit("lexent.toml", |config| config.replace("plugin = \"wordnet\"", "plugin = \"wordnut\""));
    sandbox.lexent(&["serve"]).fails(&[&library("wordnut"), "plugin_dirs", "wordnet"]);
}

#[test]
fn a_nan_is_reported_as_the_fault_of_its_plugin() {
    let sandbox = with_faulty_plugin("lexent_faulty_plugin", 1);
    let server = Server::start(&mut lexent(&sandbox, &[]));
    for _ in 0..2 {
        let status = server.entail("a", "a").unwrap_err();
        assert_eq!(status.code(), Code::Internal);
        assert_mentions(status.message(), &["`judge`", "`faulty`", "not numbers"]);
    }
}
