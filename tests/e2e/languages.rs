//! The examples of `docs/languages.md`. They run as they are written, except that German has a smaller thesaurus.

use std::process::Command;

use crate::support::{BINARY, Run, Sandbox, blocks, builtin, plugin_dir};

const THESAURUS: &str =
    "UTF-8\nauto|1\n-|Auto|Wagen|Karre (derb)\nschnell|1\n-|rasch|flink\nhaus|1\n-|Heim|Gebäude (Oberbegriff)\n";

#[test]
fn german_needs_only_configuration_and_data() {
    let sandbox = Sandbox::new();
    let thesaurus = sandbox.write("th.dat", THESAURUS);
    let config = sandbox.write(
        "de.toml",
        blocks("languages.md", "toml")[0].replace("/usr/share/mythes/th_de_DE_v2.dat", thesaurus.to_str().unwrap()),
    );
    let lexent = |arguments: &[&str]| {
        builtin().args(arguments).arg("--config").arg(&config).current_dir(sandbox.path("")).succeeds()
    };

    let quick = lexent(&["substitute", "Er lief sehr [schnell] nach Hause."]);
    assert!(quick.lines().take(3).any(|line| line.starts_with("rasch ")), "{quick}");
    let car = lexent(&["substitute", "Das [Auto] steht vor der Tür.", "--limit", "100"]);
    assert!(
        car.lines().take(5).any(|line| line.starts_with("Wagen ") || line.starts_with("Fahrzeug "))
            && !car.contains("Karre"),
        "{car}"
    );
    // The thesaurus lacks this form, so the model's own forms answer.
    assert!(lexent(&["substitute", "Sie hat das Buch [gekauft]."]).contains("erworben"));
    assert!(lexent(&["entail", "Ein Pudel schläft.", "Ein Hund schläft."]).starts_with("entailed"));

    sandbox.write("judgements.tsv", &blocks("languages.md", "tsv")[1]);
    lexent(&["train", "substitution", "judgements.tsv", "--output", "de-weights.toml"]);
    let refitted = lexent(&[
        "substitute",
        "Er lief sehr [schnell] nach Hause.",
        "--set",
        "languages.de.substitution_weights=de-weights.toml",
    ]);
    assert!(refitted != quick && refitted.contains("rasch"));
}

#[test]
fn the_dutch_pack_gives_the_output_that_the_page_shows() {
    let sandbox = Sandbox::new();
    let block = |language, position: usize| blocks("languages.md", language).remove(position);
    let files =
        [("pack.toml", "toml", 1), ("grammar.toml", "toml", 2), ("forms.tsv", "tsv", 0), ("synonyms.txt", "txt", 0)];
    for (name, language, position) in files {
        sandbox.write(format!("nl/{name}"), block(language, position));
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("lexent() {{ \"$0\" \"$@\"; }}; {}", block("sh", 1)), BINARY]);
    shell.current_dir(sandbox.path("")).env_clear().env("LEXENT_HOME", sandbox.path("home"));
    shell.env("LEXENT_PLUGIN_DIRS", plugin_dir());
    assert_eq!(shell.succeeds(), block("text", 1));
}
