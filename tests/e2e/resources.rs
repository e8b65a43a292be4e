//! Users' own lexicons and tables: how they are combined, and what happens when one changes or is damaged.

use std::fs;

use crate::support::{Run, Sandbox};

const TEXT_FILES: [&str; 6] =
    ["lexent.toml", "thesaurus.txt", "inflections.csv", "wordnet/data.adj", "wordnet/index.adj", "masked/config.json"];

#[test]
fn lexicons_are_merged_and_inflected() {
    let sandbox = Sandbox::new();
    // Two senses and two resources give "large". The thesaurus also lists "small".
    assert_eq!(sandbox.substitutes("a [big] room"), ["enormous", "large"]);
    assert_eq!(sandbox.substitutes("a [bigger] room"), ["larger", "more enormous"]);
    assert_eq!(sandbox.substitutes("two [lamps]"), ["devices", "lanterns", "torches"]);
    assert_eq!(sandbox.substitutes("He was [scared]."), ["afraid"]);
    assert_eq!(sandbox.substitutes("He was [afraid]."), ["scared"]);
    assert_eq!(sandbox.substitutes("[Cafés] open."), ["Coffee shops"]);
    assert_eq!(sandbox.substitutes("They [glim]."), ["trob"]);
    assert_eq!(sandbox.substitutes("Then [it] rained."), [""; 0]);
}

#[test]
fn a_language_with_no_analyzer_still_answers() {
    let sandbox = Sandbox::new();
    sandbox.edit("lexent.toml", |config| config.replace("morphology = {", "morphology = { disabled = true,"));
    assert!(sandbox.substitutes("a [lamp]").contains(&"lantern".to_owned()));
}

#[test]
fn files_saved_on_windows_give_the_same_answers() {
    let expected = Sandbox::new().substitutes("a [bigger] room");
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let crlf = |text: &str| format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")).into_bytes();
    for save in [utf16 as fn(&str) -> Vec<u8>, crlf] {
        let sandbox = Sandbox::new();
        for name in TEXT_FILES {
            sandbox.write(name, save(&fs::read_to_string(sandbox.path(name)).unwrap()));
        }
        assert_eq!(sandbox.substitutes("a [bigger] room"), expected);
    }
}

#[test]
fn a_changed_source_is_built_again() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.substitutes("a [big] room").len(), 2);
    sandbox.write("thesaurus.txt", "My words\n\n\"Big\"; roomy;;\n");
    assert_eq!(sandbox.substitutes("a [big] room"), ["large", "roomy"]);
}

#[test]
fn a_broken_source_stops_start_up_with_its_name() {
    let refuses = |name: &str, spoil: fn(String) -> String, expected: &[&str]| {
        let sandbox = Sandbox::new();
        sandbox.edit(name, spoil);
        sandbox.lexent(&["serve"]).fails(&[&[name], expected].concat());
        assert!(!sandbox.path("home/staging").exists());
    };
    let without_last_line = |text: String| text[..=text.trim_end().rfind('\n').unwrap()].to_owned();
    refuses("wordnet/data.noun", |text| text.replace("lamp 0", "lamp\u{0}0"), &["line 2", "NUL"]);
    refuses("wordnet/data.noun", |text| text[..90].to_owned(), &["line 2", "restore"]);
    refuses("wordnet/data.noun", without_last_line, &["00000004", "restore"]);
    refuses("wordnet/index.verb", without_last_line, &["trob", "restore"]);
    refuses("thesaurus.txt", |_| String::new(), &["no entry"]);
    refuses("inflections.csv", |text| text.replace("torch,noun,torches\n", "torch,no"), &["line 8", "`no`", "restore"]);
}

#[test]
fn a_missing_source_stops_start_up_with_its_name() {
    for name in ["thesaurus.txt", "wordnet/index.adv"] {
        let sandbox = Sandbox::new();
        fs::remove_file(sandbox.path(name)).unwrap();
        sandbox.lexent(&["serve"]).fails(&[name, "check the path"]);
    }
}

#[test]
fn a_truncated_built_file_stops_start_up_until_it_is_pulled_again() {
    let sandbox = Sandbox::new();
    sandbox.lexent(&["pull"]).succeeds();
    for prefix in ["wordnet", "thesaurus", "morphology", "encoder"] {
        let path = sandbox.built(prefix);
        let whole = fs::read(&path).unwrap();
        sandbox.write(&path, &whole[..whole.len() / 2]);
        sandbox.lexent(&["serve"]).fails(&[path.to_str().unwrap(), "truncated", "lexent pull"]);
        sandbox.lexent(&["pull"]).succeeds();
        assert_eq!(fs::read(&path).unwrap(), whole);
    }
}

#[test]
fn pull_mends_a_flipped_byte() {
    let sandbox = Sandbox::new();
    sandbox.lexent(&["pull"]).succeeds();
    let path = sandbox.built("wordnet");
    let whole = fs::read(&path).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    sandbox.write(&path, flipped);
    sandbox.lexent(&["pull"]).succeeds();
    assert_eq!(fs::read(&path).unwrap(), whole);
}
