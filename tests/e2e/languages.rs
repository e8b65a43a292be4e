//! The walk-through of `docs/languages.md`, run as it is written but for a smaller thesaurus.

use crate::support::{Run, Sandbox, blocks, builtin};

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

    sandbox.write("judgements.tsv", &blocks("languages.md", "tsv")[0]);
    lexent(&["train", "substitution", "judgements.tsv", "--output", "de-weights.toml"]);
    let refitted = lexent(&[
        "substitute",
        "Er lief sehr [schnell] nach Hause.",
        "--set",
        "languages.de.substitution_weights=de-weights.toml",
    ]);
    assert!(refitted != quick && refitted.contains("rasch"));
}
