//! Changing the resources of a running server, and picking among them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use lexent_grpc::proto::{ListLanguagesRequest, SubstituteRequest};
use tonic::{Code, Request};

use crate::support::faulty::library;
use crate::support::{Run, Sandbox, Server, assert_mentions, assert_status, eventually, fixture, http, marked, pair};

const GLOSSARY: &str = "languages.en.resources.glossary = { plugin = 'thesaurus', source = 'glossary.txt' }";

/// The first substitute of "sofa", and the version that gave it.
fn sofa(server: &Server) -> (String, String) {
    let mut response = server.call(marked("a [sofa]")).unwrap();
    (response.substitutes.remove(0).text, response.resources_version)
}

fn with_glossary(settings: &str) -> (Sandbox, Server) {
    let sandbox = Sandbox::faulty(&format!("{settings}\n{GLOSSARY}"));
    sandbox.write("glossary.txt", "sofa, couch");
    let server = Server::start(&mut sandbox.lexent(&[]));
    (sandbox, server)
}

#[test]
fn a_swap_changes_the_answers_at_once_and_frees_the_old_data_after_its_last_call() {
    let (sandbox, server) = with_glossary("");
    let (old, file) = (sofa(&server), sandbox.built("thesaurus"));
    fs::write(sandbox.path("glossary.txt"), "sofa, divan").unwrap();
    assert_eq!((&sofa(&server), &*old.0), (&old, "couch"));

    let in_flight = server.runtime.spawn(server.send(Request::new(pair("hold", "a"))));
    sandbox.await_held();
    assert_eq!(server.reload()["event"], "swapped");
    let new = sofa(&server);
    assert!(new.0 == "divan" && new.1 != old.1, "{new:?}");
    assert_eq!(server.call(ListLanguagesRequest {}).unwrap().languages[0].version, new.1);

    let is_mapped = || server.proc("maps").contains(file.to_str().unwrap());
    assert!(is_mapped());
    sandbox.release();
    assert_eq!(server.runtime.block_on(in_flight).unwrap().unwrap().resources_version, old.1);
    eventually(|| !is_mapped());
}

#[test]
fn a_bad_configuration_or_a_changed_library_leaves_the_old_set_serving() {
    let (sandbox, server) = with_glossary("");
    let (old, config) = (sofa(&server), fs::read_to_string(sandbox.path("lexent.toml")).unwrap());
    let refuses = |expected: &[&str]| {
        assert_mentions(server.reload()["reason"].as_str().unwrap(), expected);
        assert_eq!(sofa(&server), old);
    };
    let changes: [(String, &[&str]); 5] = [
        (config.replace("source =", "sorce ="), &["`sorce`", "write `source`"]),
        (config.replace("glossary.txt", "absent.txt"), &["absent.txt"]),
        (format!("threads = 7\n{config}"), &["`threads`", "restart"]),
        (
            config.replace("'thesaurus', source = 'glossary.txt'", "'wordnet', source = 'package:wordnet-en'"),
            &["lexent pull"],
        ),
        (format!("security.keys_file = 'absent.keys'\n{config}"), &["absent.keys"]),
    ];
    for (changed, expected) in changes {
        sandbox.write("lexent.toml", changed);
        refuses(expected);
    }
    sandbox.write("lexent.toml", config);
    // In place, as `cp` does it.
    let path = sandbox.path(library("faulty"));
    fs::write(&path, [fs::read(&path).unwrap(), vec![0]].concat()).unwrap();
    refuses(&[&library("faulty"), "restart"]);
    server.call(pair("a", "a")).unwrap();
}

#[test]
fn only_an_admin_key_reloads() {
    let (sandbox, server) = with_glossary("");
    let reload = |key: &str| sandbox.lexent(&["reload", "--server", &server.address, "--key", key]);
    reload("guess").fails(&["PERMISSION_DENIED", "admin_keys"]);

    sandbox.edit("lexent.toml", |config| format!("security = {{ keys = ['user'], admin_keys = ['admin'] }}\n{config}"));
    server.reload();
    reload("guess").fails(&["UNAUTHENTICATED"]);
    reload("user").fails(&["PERMISSION_DENIED"]);
    assert_mentions(&reload("admin").succeeds(), &["en: version "]);
    sandbox.write("glossary.txt", "\0");
    reload("admin").fails(&["FAILED_PRECONDITION", "glossary.txt"]);
}

#[test]
fn a_request_picks_among_the_resources() {
    let sandbox = Sandbox::new();
    sandbox.write("glossary.txt", "big, jumbo");
    sandbox.edit("lexent.toml", |config| {
        config + "glossary = { plugin = 'thesaurus', source = 'glossary.txt', on_request = true }"
    });
    let server = Server::start(&mut sandbox.lexent(&[]));
    let ask = |names: &[&str]| {
        let resources = names.iter().map(|&name| name.to_owned()).collect();
        server.call(SubstituteRequest { resources, method: "lexicon".into(), ..marked("a [big] lamp") })
    };
    let offers = |names: &[&str]| {
        let substitutes = ask(names).unwrap().substitutes;
        ["large", "jumbo"].map(|word| substitutes.iter().any(|substitute| substitute.text == word))
    };
    assert_eq!(offers(&[]), [true, false]);
    assert_eq!(offers(&["+glossary"]), [true, true]);
    assert_eq!(offers(&["glossary"]), [false, true]);
    assert_eq!(offers(&["+glossary", "-wordnet", "-thesaurus"]), [false, true]);
    assert_status(ask(&["+glosary"]), Code::InvalidArgument, &["`glosary`", "wordnet"]);
    assert_status(ask(&["morphology"]), Code::FailedPrecondition, &["lexicon"]);
}

/// A plugin that prints more than a pipe holds, to both standard output and standard error, as it is loaded.
const NOISY_PLUGIN: &str = r#"
#include "faulty.c"
__attribute__((constructor)) static void chatter(void) {
  for (int line = 0; line < 20000; line++) {
    puts("a plugin prints this line");
    fputs("a plugin prints this line\n", stderr);
  }
}
"#;

/// Adds that plugin to the configuration, and a new thesaurus, whose build the host reports.
fn add_resources_that_print(sandbox: &Sandbox) {
    sandbox.write("faulty.c", fs::read(fixture("faulty.c")).unwrap());
    sandbox.compile(&sandbox.write("noisy.c", NOISY_PLUGIN), "noisy", &["-DENTRY=lexent_noisy_plugin", "-DVERSION=1"]);
    sandbox.write("glossary.txt", "sofa, couch");
    let noisy = "languages.en.resources.noisy = { plugin = 'noisy', on_request = true }";
    sandbox.edit("lexent.toml", |config| format!("{config}\n{GLOSSARY}\n{noisy}\n"));
}

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_swap_that_prints_completes_when_the_output_is_closed_or_never_read() {
    for is_closed in [true, false] {
        let sandbox = Sandbox::faulty("");
        let mut command = sandbox.lexent(&["serve", "--listen", "127.0.0.1:0"]);
        let mut server = KillOnDrop(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines();
        let address = log.find_map(|line| Some(line.unwrap().strip_prefix("Listening on ")?.to_owned())).unwrap();
        let _unread = (!is_closed).then_some((log, server.0.stdout.take()));
        let signal =
            |name: &str| Command::new("sh").args(["-c", &format!("kill -{name} {}", server.0.id())]).succeeds();
        let languages = || {
            let request = http().get(format!("http://{address}/v1/languages"));
            request.config().timeout_global(Some(Duration::from_secs(120))).build().call().unwrap()
        };

        add_resources_that_print(&sandbox);
        signal("HUP");
        eventually(|| languages().body_mut().read_to_string().unwrap().contains("glossary"));
        sandbox.edit("lexent.toml", |config| format!("security.keys = 'key'\n{config}"));
        signal("HUP");
        eventually(|| languages().status() == 401);
        signal("TERM");
        assert!(server.0.wait().unwrap().success());
    }
}

#[test]
fn what_a_running_server_prints_becomes_events_of_the_log() {
    let sandbox = Sandbox::faulty("");
    let server = Server::start(&mut sandbox.lexent(&[]));
    add_resources_that_print(&sandbox);
    server.signal("HUP");
    eventually(|| server.events(&["printed"]).iter().any(|event| event["text"] == "a plugin prints this line"));
}
