//! Downloads, against a hub on loopback.

use std::process::{Command, Stdio};

use crate::support::hub::{COMMIT, Fault, Hub};
use crate::support::{Run, Sandbox, builtin_home};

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
        command.env("HF_ENDPOINT", &self.hub.endpoint).env("NO_PROXY", "127.0.0.1");
        command
    }

    #[track_caller]
    fn assert_nothing_half_written_and_a_second_try_completes(&self) {
        let whole =
            ["config.json", "tokenizer.json"].map(|name| std::fs::read(self.sandbox.path("pair").join(name)).unwrap());
        for path in self.sandbox.files("hub") {
            let contents = std::fs::read(&path).unwrap();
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
    for variable in ["HF_HUB_OFFLINE", "LEXENT_OFFLINE"] {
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
    std::fs::remove_file(setup.sandbox.path("pair/model.safetensors")).unwrap();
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
