//! The layers of the configuration.

use crate::support::{Run, Sandbox};

#[test]
fn the_default_address_is_loopback() {
    assert_eq!(lexent_host::Config::load(None, &[]).unwrap().listen, "127.0.0.1:50051");
}

#[test]
fn flags_overrule_the_environment_which_overrules_the_file() {
    let sandbox = Sandbox::new();
    let languages = ["first", "file", "environment", "flag"].map(|name| format!("languages.{name}.preset = 'en'\n"));
    sandbox.write("lexent.toml", languages.concat());
    let mut command = sandbox.lexent(&["languages", "--json"]);
    // Kubernetes sets this one for a service called lexent.
    command.env("LEXENT_PORT", "tcp://10.0.0.1:50051");
    assert_eq!(command.json()["defaultLanguage"], "first");
    sandbox.edit("lexent.toml", |config| config + "default_language = 'file'");
    assert_eq!(command.json()["defaultLanguage"], "file");
    assert_eq!(command.env("LEXENT_DEFAULT_LANGUAGE", "environment").json()["defaultLanguage"], "environment");
    assert_eq!(command.args(["--set", "default_language=flag"]).json()["defaultLanguage"], "flag");
}

#[test]
fn a_preset_can_be_changed_in_part() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "elsewhere/lexent.toml",
        "[languages.en]\npreset = 'en'\nresources.wordnet.source = '../wordnet'\nresources.thesaurus.disabled = true",
    );
    let mut command = sandbox.lexent(&["substitute", "He was [scared].", "--config", "elsewhere/lexent.toml"]);
    for (resource, source) in [("MORPHOLOGY", "inflections.csv"), ("MASKED_MODEL", "masked")] {
        command.env(format!("LEXENT_LANGUAGES__EN__RESOURCES__{resource}__SOURCE"), sandbox.path(source));
    }
    assert_eq!(command.env("LEXENT_OFFLINE", "true").succeeds(), "afraid  1.000\n");
}

#[test]
fn a_file_with_no_languages_serves_built_in_english() {
    let sandbox = Sandbox::new();
    sandbox.write("lexent.toml", "threads = 1");
    let list = sandbox.lexent(&["languages", "--json"]).json();
    assert_eq!(list["languages"][0]["name"], "en");
    assert_eq!(list["languages"][0]["resources"][0]["pulled"], false);
}

#[test]
fn a_wrong_configuration_is_refused() {
    let refuses = |addition: &str, expected: &[&str]| {
        let sandbox = Sandbox::new();
        sandbox.lexent(&["serve", "--set", addition]).fails(expected);
    };
    refuses("lisen=x", &["lexent.toml", "`lisen`", "`listen`"]);
    refuses("threads=0", &["threads"]);
    refuses("default_language=fr", &["`fr`", "one of: en"]);
    refuses("languages.fr.preset=fr", &["preset `fr`", "en"]);
    refuses("limits.queue_wrok=5", &["`queue_wrok`", "write `queue_work`"]);
    refuses("languages.en.resources.thesaurus.settings.fromat=csv", &["write `format`"]);
    refuses("languages.en.entailment_method=magic", &["`magic`", "neural"]);
    refuses("languages.en.resources.wordnet.source=package:nothing", &["`nothing`", "wordnet-en"]);
    refuses("languages.en.resources.wordnet.source=hub:../up", &["no model name"]);
    refuses("languages.en.resources.pair_model.settings.haed=pair", &["`pair_model`", "`haed`", "head"]);
    refuses("languages.en.resources.pair_model.settings.head=masked", &["one masked model", "disabled"]);
    Sandbox::new().lexent(&["serve", "--config", "absent.toml"]).fails(&["absent.toml"]);
}
