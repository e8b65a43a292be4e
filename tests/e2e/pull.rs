//! Downloads, against a hub on loopback.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::hub::{COMMIT, Fault, Hub};
use crate::support::{Run, Sandbox, assert_mentions, builtin_home};

const LATER_COMMIT: &str = "fedcba9876543210fedcba9876543210fedcba98";

struct Setup {
    sandbox: Sandbox,
    hub: Hub,
}

impl Setup {
    /// The pair model comes from the hub.
    fn new(fault: Fault) -> Self {
        let sandbox = Sandbox::new();
        sandbox.edit("lexent.toml", |config| config.replace("source = \"pair\"", "source = \"hub:tiny/pair\""));
        let hub = Hub::serve(sandbox.path("pair"));
        *hub.fault.lock().unwrap() = fault;
        Self { sandbox, hub }
    }

    fn lexent(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.lexent(arguments);
        command.env("HF_ENDPOINT", &self.hub.endpoint);
        command
    }

    /// The version of the resources that answer with no network.
    fn version_offline(&self) -> serde_json::Value {
        self.lexent(&["entail", "a", "a", "--json", "--set", "offline=true"]).json()["resourcesVersion"].take()
    }

    #[track_caller]
    fn assert_nothing_half_written_and_a_second_try_completes(&self) {
        let whole =
            ["config.json", "tokenizer.json"].map(|name| fs::read(self.sandbox.path("pair").join(name)).unwrap());
        for path in self.sandbox.files("hub") {
            let contents = fs::read(&path).unwrap();
            assert!(whole.contains(&contents) || contents == COMMIT.as_bytes(), "{} is left", path.display());
        }
        *self.hub.fault.lock().unwrap() = Fault::None;
        self.lexent(&["pull"]).succeeds();
        self.lexent(&["entail", "a", "a", "--set", "offline=true"]).succeeds();
    }
}

#[test]
fn a_command_downloads_what_it_needs_once_and_no_more() {
    let setup = Setup::new(Fault::None);
    setup.lexent(&["substitute", "a [big] lamp"]).succeeds();
    setup.lexent(&["entail", " ", "a"]).fails(&["INVALID_ARGUMENT"]);
    assert_eq!(setup.hub.sent.try_iter().count(), 0);

    for downloads in [3, 0] {
        setup.lexent(&["entail", "a", "a"]).succeeds();
        assert_eq!(setup.hub.sent.try_iter().count(), downloads);
    }
    assert!(setup.sandbox.path(format!("hub/models--tiny--pair/snapshots/{COMMIT}/model.safetensors")).is_file());
}

#[test]
fn a_failed_download_leaves_nothing_half_written() {
    for (fault, cause) in [(Fault::Disconnect, "network"), (Fault::Stall, "timeout"), (Fault::Corrupt, "SHA-256")] {
        let setup = Setup::new(fault);
        setup.lexent(&["pull"]).env("HF_HUB_DOWNLOAD_TIMEOUT", "2").fails(&["model.safetensors", cause, "try again"]);
        setup.assert_nothing_half_written_and_a_second_try_completes();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_download_leaves_nothing_half_written() {
    let setup = Setup::new(Fault::Stall);
    let mut pull = setup.lexent(&["pull"]).stderr(Stdio::null()).spawn().unwrap();
    assert!(setup.hub.sent.iter().any(|path| path.ends_with("model.safetensors")));
    pull.kill().unwrap();
    pull.wait().unwrap();
    setup.assert_nothing_half_written_and_a_second_try_completes();
}

#[test]
fn two_pulls_at_once_download_once() {
    let setup = Setup::new(Fault::None);
    std::thread::scope(|scope| {
        for mut pull in [setup.lexent(&["pull"]), setup.lexent(&["pull"])] {
            scope.spawn(move || pull.succeeds());
        }
    });
    assert_eq!(setup.hub.sent.try_iter().count(), 3);
}

#[test]
fn offline_nothing_is_downloaded() {
    let setup = Setup::new(Fault::None);
    for variable in ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "LEXENT_OFFLINE"] {
        setup.lexent(&["serve"]).env(variable, "true").fails(&["tiny/pair", "lexent pull"]);
    }
    assert_eq!(setup.hub.sent.try_iter().count(), 0);
}

#[test]
fn packages_can_come_from_a_folder_where_there_is_no_client() {
    let sandbox = Sandbox::new();
    sandbox.edit("lexent.toml", |config| config.replace("inflections.csv", "package:lemminflect"));
    let pull = |folder: &str| {
        let mut command = sandbox.lexent(&["pull", "--from", folder]);
        command.env("PATH", "");
        command
    };
    pull(".").fails(&["`pip` is not installed", "lemminflect==0.2.3", "--from"]);

    sandbox.write("lemminflect-0.2.3-py3-none-any.whl", "something else");
    pull(".").fails(&["lemminflect-0.2.3-py3-none-any.whl", "SHA-256"]);

    pull(builtin_home().join("archives").to_str().unwrap()).succeeds();
    assert_eq!(sandbox.substitutes("She is [purchasing] it."), ["buying"]);
}

#[test]
fn a_model_of_another_architecture_is_refused_before_its_weights_are_downloaded() {
    let setup = Setup::new(Fault::None);
    setup.sandbox.edit("pair/config.json", |config| config.replace("\"bert\"", "\"bart\""));
    setup.lexent(&["pull"]).fails(&["`bart`", "RoBERTa"]);
    assert_eq!(setup.hub.sent.try_iter().count(), 1);
}

#[test]
fn a_model_with_no_safetensors_is_refused_with_what_to_do() {
    let setup = Setup::new(Fault::None);
    fs::remove_file(setup.sandbox.path("pair/model.safetensors")).unwrap();
    setup.lexent(&["pull"]).fails(&["model.safetensors", "save_pretrained"]);
}

/// A limit on the size of files makes writes fail as a full disk does.
#[test]
fn a_download_that_cannot_be_written_leaves_nothing_half_written() {
    let setup = Setup::new(Fault::None);
    setup.lexent(&["substitute", "a [big] lamp"]).succeeds();
    let (pull, mut limited) = (setup.lexent(&[]), Command::new("sh"));
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" pull"])
        .arg(pull.get_program())
        .current_dir(setup.sandbox.path(""));
    limited
        .envs(pull.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .fails(&["model.safetensors", "free space"]);
    setup.assert_nothing_half_written_and_a_second_try_completes();
}

#[test]
fn a_copy_of_the_data_folder_answers_without_the_hubs_cache() {
    for first_use in [&["pull"][..], &["entail", "a", "a"]] {
        let setup = Setup::new(Fault::None);
        setup.lexent(first_use).succeeds();
        let version = setup.version_offline();
        fs::remove_dir_all(setup.sandbox.path("hub")).unwrap();
        assert_eq!(setup.version_offline(), version);
    }
}

#[test]
fn a_pull_completes_a_data_folder_that_records_no_commit() {
    let setup = Setup::new(Fault::None);
    setup.lexent(&["pull"]).succeeds();
    let version = setup.version_offline();
    fs::remove_dir_all(setup.sandbox.path("home/resources/revisions")).unwrap();
    assert_eq!(setup.version_offline(), version);
    setup.lexent(&["pull", "--set", "offline=true"]).succeeds();
    fs::remove_dir_all(setup.sandbox.path("hub")).unwrap();
    assert_eq!(setup.version_offline(), version);
}

#[test]
fn the_token_is_found_as_the_hubs_own_client_finds_it() {
    let setup = Setup::new(Fault::None);
    setup.lexent(&["pull"]).succeeds();
    assert_eq!(setup.hub.last_authorization(), None);

    setup.sandbox.write("hf/token", "saved\r\n");
    setup.sandbox.write("elsewhere", " moved\n");
    let cases: [(&[_], _); 6] = [
        (&[], Some("saved")),
        (&[("HF_TOKEN", "")], Some("saved")),
        (&[("HF_TOKEN_PATH", "~/elsewhere")], Some("moved")),
        (&[("HUGGING_FACE_HUB_TOKEN", "old")], Some("old")),
        (&[("HUGGING_FACE_HUB_TOKEN", "old"), ("HF_TOKEN", "new\n")], Some("new")),
        (&[("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")], None),
    ];
    for (variables, token) in cases {
        setup.lexent(&["pull"]).env("HOME", setup.sandbox.path("")).envs(variables.iter().copied()).succeeds();
        assert_eq!(setup.hub.last_authorization(), token.map(|token| format!("Bearer {token}")), "{variables:?}");
    }
}

#[test]
fn the_cache_is_where_the_hubs_own_client_has_it() {
    let cases: [(&[_], _); 5] = [
        (&[("HF_HOME", "~/hf")], "user/hf/hub"),
        (&[("HF_HOME", "${HOME}/a/$PART"), ("PART", "b")], "user/a/b/hub"),
        (&[("XDG_CACHE_HOME", "~/caches")], "user/caches/huggingface/hub"),
        (&[("HF_HOME", "~/hf"), ("HUGGINGFACE_HUB_CACHE", "~/old")], "user/old"),
        (&[("HUGGINGFACE_HUB_CACHE", "~/old"), ("HF_HUB_CACHE", "~/new")], "user/new"),
    ];
    for (variables, cache) in cases {
        let setup = Setup::new(Fault::None);
        let mut command = setup.lexent(&["entail", "a", "a"]);
        command.env_remove("HF_HOME").env_remove("HF_HUB_CACHE").env("HOME", setup.sandbox.path("user"));
        command.envs(variables.iter().copied()).succeeds();
        assert!(setup.sandbox.path(cache).join("models--tiny--pair").is_dir(), "{variables:?}");
    }
}

#[test]
fn a_revision_may_have_slashes() {
    let setup = Setup::new(Fault::None);
    setup.sandbox.edit("lexent.toml", |config| config.replace("tiny/pair", "tiny/pair@refs/pr/1"));
    setup.lexent(&["pull"]).succeeds();
    assert_mentions(&setup.hub.requests.recv().unwrap()[0], &["/tiny/pair/resolve/refs%2Fpr%2F1/config.json"]);
    assert_eq!(fs::read_to_string(setup.sandbox.path("hub/models--tiny--pair/refs/refs/pr/1")).unwrap(), COMMIT);

    setup.sandbox.edit("lexent.toml", |config| config.replace("refs/pr/1", "refs/../1"));
    setup.lexent(&["pull"]).fails(&["no model name"]);
}

#[test]
fn only_a_pull_that_succeeds_follows_a_branch() {
    let setup = Setup::new(Fault::None);
    setup.lexent(&["pull"]).succeeds();
    let earlier = setup.version_offline();
    *setup.hub.head.lock().unwrap() = LATER_COMMIT;

    assert_eq!(setup.lexent(&["entail", "a", "a", "--json"]).json()["resourcesVersion"], earlier);
    assert_mentions(&setup.lexent(&["pull", "--set", "offline=true"]).reports(), &["Keeping", COMMIT, "offline"]);
    let config = fs::read(setup.sandbox.path("pair/config.json")).unwrap();
    fs::remove_file(setup.sandbox.path("pair/config.json")).unwrap();
    assert_mentions(&setup.lexent(&["pull"]).reports(), &["Keeping", COMMIT, "404"]);
    setup.sandbox.write("pair/config.json", config);
    *setup.hub.fault.lock().unwrap() = Fault::Disconnect;
    setup.lexent(&["pull"]).fails(&["model.safetensors"]);
    assert_eq!(setup.version_offline(), earlier);

    *setup.hub.fault.lock().unwrap() = Fault::None;
    assert_mentions(&setup.lexent(&["pull"]).reports(), &["`main`", "moved", COMMIT, LATER_COMMIT]);
    assert_ne!(setup.version_offline(), earlier);

    setup.sandbox.edit("lexent.toml", |config| config.replace("tiny/pair", &format!("tiny/pair@{COMMIT}")));
    setup.lexent(&["pull"]).succeeds();
    assert_eq!(setup.version_offline(), earlier);
}

#[test]
fn a_failed_download_quotes_no_token_or_password() {
    let setup = Setup::new(Fault::None);
    fs::remove_file(setup.sandbox.path("pair/config.json")).unwrap();
    let address = setup.hub.endpoint.trim_start_matches("http://");
    let cases = [
        ("HF_TOKEN", "se\u{1}cret-word".to_owned()),
        ("HF_TOKEN", "secret-word".to_owned()),
        ("HF_ENDPOINT", format!("http://me:secret-word@{address}")),
        ("HF_ENDPOINT", format!("me:secret-word@{address}")),
        ("HF_ENDPOINT", format!("ftp://me:secret-word@{address}")),
    ];
    for (variable, value) in cases {
        let output = setup.lexent(&["pull"]).env(variable, value).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains("cannot fetch config.json") && !message.contains("cret-word"), "{message}");
    }
}
