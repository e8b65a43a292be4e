//! Language packs, built in and of a user's own.

use std::fs;
use std::path::Path;
use std::process::Command;

use lexent_core::rank::fused::Fused;
use lexent_host::config::DataFile;
use lexent_host::{Config, Engine, Linked, tagger, weights};
use sha2::{Digest, Sha256};

use crate::support::hub::Hub;
use crate::support::{Run, Sandbox, Server, assert_mentions, builtin, fixture, marked};

const LINKED: [Linked; 6] = [
    ("encoder", lexent_encoder::lexent_encoder_plugin),
    ("lsa", lexent_lsa::lexent_lsa_plugin),
    ("morphology", lexent_morphology::lexent_morphology_plugin),
    ("ngram", lexent_ngram::lexent_ngram_plugin),
    ("thesaurus", lexent_thesaurus::lexent_thesaurus_plugin),
    ("wordnet", lexent_wordnet::lexent_wordnet_plugin),
];

const PACK: &str = "\
[resources]
morphology = { plugin = 'morphology', source = 'forms.tsv', settings.grammar = 'pack:grammar.toml' }
thesaurus = { plugin = 'thesaurus', source = 'words/synonyms.txt' }
";

/// The language `nl`, from a pack in `packs/nl`.
fn dutch() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("packs/nl/pack.toml", PACK);
    sandbox.write("packs/nl/grammar.toml", "function_words = 'de het een'");
    sandbox.write(
        "packs/nl/forms.tsv",
        "huis\thuis\tN;SG\nhuis\thuizen\tN;PL\nwoning\twoning\tN;SG\nwoning\twoningen\tN;PL\n",
    );
    sandbox.write("packs/nl/words/synonyms.txt", "huis, woning\nhet, dat");
    sandbox.write("lexent.toml", "languages.nl.pack = 'packs/nl'\n");
    sandbox
}

/// An engine in this process, which touches no data until it is asked something.
fn engine(sandbox: &Sandbox) -> Engine {
    let config = Config::load(Some(&sandbox.path("lexent.toml")), &[]).unwrap();
    Engine::new(Config { home: sandbox.path("home"), offline: true, ..config }, &LINKED).unwrap()
}

fn version(sandbox: &Sandbox) -> String {
    engine(sandbox).languages()[0].version()
}

fn builtin_pack(name: &str) -> std::path::PathBuf {
    fixture("../../packs").join(name)
}

fn sha256(path: &Path) -> String {
    hex::encode(Sha256::digest(fs::read(path).unwrap()))
}

#[test]
fn a_users_pack_serves_and_a_swap_takes_up_its_changes() {
    let sandbox = dutch();
    let server = Server::start(&mut sandbox.lexent(&[]));
    let first = |text| server.call(marked(text)).unwrap().substitutes.first().map(|best| best.text.clone());
    assert_eq!(first("twee [huizen]").as_deref(), Some("woningen"));
    assert_eq!(first("[het] huis"), None);

    sandbox.write("packs/nl/grammar.toml", "\u{feff}function_words = 'de een'\r\n");
    assert_eq!(server.reload()["event"], "swapped");
    assert_eq!(first("[het] huis").as_deref(), Some("dat"));
}

#[test]
fn a_pack_extends_another_and_the_configuration_overrules_both() {
    let sandbox = dutch();
    sandbox
        .write("packs/be/pack.toml", "extends = '../nl'\nresources.own = { plugin = 'thesaurus', source = 'own.txt' }");
    sandbox.write("packs/be/own.txt", "huis, kot");
    sandbox.write("lexent.toml", "languages.be.pack = 'packs/be'\n");
    assert_eq!(sandbox.substitutes("een [huis]"), ["kot", "woning"]);

    sandbox.write("own.txt", "huis, pand");
    sandbox.edit("lexent.toml", |config| config + "languages.be.resources.own.source = 'own.txt'");
    assert_eq!(sandbox.substitutes("een [huis]"), ["pand", "woning"]);

    // A file takes the place of the one with its name in the pack beneath.
    assert_eq!(sandbox.substitutes("[het] huis"), [""; 0]);
    sandbox.write("packs/be/grammar.toml", "");
    assert_eq!(sandbox.substitutes("[het] huis"), ["dat"]);
}

#[test]
fn a_built_in_pack_is_the_same_from_its_folder_and_from_the_program() {
    let version = |key: &str, value: &str| {
        let list = builtin().args(["languages", "--json", "--set", &format!("languages.en.{key}={value}")]).json();
        list["languages"][0]["version"].clone()
    };
    let folders = fs::read_dir(builtin_pack("")).unwrap().map(|entry| entry.unwrap().path());
    for folder in folders.filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        assert_eq!(version("pack", folder.to_str().unwrap()), version("preset", name), "{name}");
    }
    assert_ne!(version("preset", "en"), version("preset", "en-small"));
}

#[test]
fn a_presets_grammar_stays_with_another_table_and_gives_way_to_a_grammar_file() {
    let sandbox = Sandbox::new();
    let others = ["wordnet", "lsa", "ngrams", "masked_model", "pair_model"];
    let config = |sources: &str| {
        let disabled = others.map(|name| format!("resources.{name}.disabled = true\n")).concat();
        let own = format!(
            "resources.thesaurus = {{ source = 'thesaurus.txt', settings.format = 'csv' }}\nresources.morphology.source = {sources}"
        );
        sandbox.write("lexent.toml", format!("[languages.en]\npreset = 'en'\n{disabled}{own}"));
    };
    // No table lists this word, so only the grammar's rules give its plural.
    sandbox.write("thesaurus.txt", "lamp,glowbox");
    config("'inflections.csv'");
    assert_eq!(sandbox.substitutes("two [lamps]"), ["glowboxes"]);

    sandbox.write("own.toml", "");
    config("['inflections.csv', 'own.toml']");
    assert!(!sandbox.substitutes("two [lamps]").contains(&"glowboxes".to_owned()));
}

#[test]
fn weights_are_chosen_by_the_masked_model_that_they_were_fitted_on() {
    let sandbox = Sandbox::new();
    sandbox.write("own/pack.toml", "trained.substitution = 'own.toml'");
    sandbox.write("own/own.toml", fs::read(builtin_pack("en-small/substitution.toml")).unwrap());
    let cases = [
        ("en-GB", "", "hub:FacebookAI/roberta-base", "en"),
        ("legal", "", "hub:FacebookAI/roberta-base@main", "en"),
        ("en", "", "hub:distilbert/distilroberta-base", "en-small"),
        ("en", "preset = 'en'", "hub:FacebookAI/xlm-roberta-base", "multilingual"),
        ("xx", "", "hub:FacebookAI/xlm-roberta-base", "multilingual"),
        // No weights were fitted on this model, so the pack decides, and then the language's name.
        ("xx", "preset = 'en-small'", "masked", "en-small"),
        ("en-GB", "", "masked", "en"),
        ("xx", "", "masked", "multilingual"),
        ("xx", "pack = 'own'", "hub:FacebookAI/roberta-base", "en-small"),
    ];
    for (language, start, model, pack) in cases {
        let resource = format!("{{ plugin = 'encoder', source = '{model}', settings.head = 'masked' }}");
        sandbox.write("lexent.toml", format!("[languages.{language}]\n{start}\nresources.masked_model = {resource}"));
        let expected = weights::read(&DataFile::Disk(builtin_pack(pack).join("substitution.toml"))).unwrap();
        let weights = |fused: &Fused| format!("{:?} {:?}", fused.first, fused.second);
        let found = weights(engine(&sandbox).fused("").unwrap());
        assert_eq!(found, weights(&expected), "{language} with {start} and {model}");
    }
}

#[test]
fn a_users_lists_of_sensitive_words_and_the_packs_count_in_the_version() {
    let sandbox = dutch();
    let mut versions = vec![version(&sandbox)];
    sandbox.write("packs/nl/sensitive.toml", "# The pack's.");
    versions.push(version(&sandbox));
    sandbox.edit("lexent.toml", |config| config + "languages.nl.sensitive_words = ['house.toml']");
    sandbox.lexent(&["languages"]).fails(&["house.toml"]);
    for text in ["# The first draft.", "offensive = 'two'"] {
        sandbox.write("house.toml", text);
        versions.push(version(&sandbox));
    }
    assert_eq!(std::collections::HashSet::<&String>::from_iter(&versions).len(), versions.len());
}

#[test]
fn a_users_tagger_takes_the_place_of_the_packs_and_counts_in_the_version() {
    let sandbox = dutch();
    let tagger = || engine(&sandbox).languages()[0].tagger_file().map(|file| file.bytes().unwrap().into_owned());
    let without = version(&sandbox);
    assert_eq!(tagger(), None);

    let stored = fs::read(fixture("stored/tagger-1.safetensors")).unwrap();
    let packs = sandbox.write("packs/nl/tagger.safetensors", &stored);
    let with_packs = version(&sandbox);
    assert!(tagger() == Some(stored));

    let own = sandbox.path("own.safetensors");
    tagger::write(&own, tagger::read(&DataFile::Disk(packs)).unwrap(), Default::default()).unwrap();
    sandbox.edit("lexent.toml", |config| config + "languages.nl.tagger = 'own.safetensors'");
    assert!(tagger() == Some(fs::read(own).unwrap()));
    assert!(without != with_packs && with_packs != version(&sandbox));
}

#[test]
fn a_flawed_pack_is_refused_with_the_place_and_the_cause() {
    let package = |name: &str, path: &str| {
        let file = format!("{{ name = 'a.tgz', bytes = 1, sha256 = '{}' }}", "0".repeat(64));
        format!(
            "packages.a = {{ client = 'npm', name = '{name}', version = '1', file = {file}, paths = ['{path}'], licence = 'MIT' }}"
        )
    };
    let cases: [(&str, &[&str]); 10] = [
        ("extend = 'en'", &["pack.toml, line 1, column 1", "write `extends`"]),
        ("extends = 'fi'", &["`fi`", "one of: de, en"]),
        ("extends = '.'", &["extends itself"]),
        ("\ntrained.entailment = ['absent.json']", &["absent.json", "`trained`"]),
        ("trained.substitution = 'grammar.toml'", &["grammar.toml", "lexent train"]),
        ("\nurls.'http://localhost/a.txt' = { sha256 = '12' }", &["line 2, column 35", "64 hexadecimal"]),
        ("models.'a/b' = { licence = 'MIT', files = [] }", &["line 1, column 8", "commit", "required"]),
        (&package("--global", "a"), &["line 1", "packages.a.name"]),
        (&package("a", "../a"), &["line 1", "inside the archive"]),
        ("entailment_method = 'magic'", &["`magic`"]),
    ];
    let sandbox = dutch();
    for (addition, expected) in cases {
        sandbox.write("packs/nl/pack.toml", format!("{addition}\n{PACK}"));
        sandbox.lexent(&["languages"]).fails(expected);
    }
    sandbox.write("packs/nl/pack.toml", format!("{PACK}own = {{ plugin = 'own', command = ['true'] }}"));
    sandbox.lexent(&["languages"]).fails(&["`own`", "may not run programs"]);

    sandbox.write("packs/nl/pack.toml", PACK);
    sandbox.lexent(&["languages", "--set", "languages.nl.preset=en"]).fails(&["both a `preset` and a `pack`"]);
    sandbox.lexent(&["languages", "--set", "languages.nl.pack=packs"]).fails(&["no pack.toml"]);
    sandbox.write("packs/nl/grammar.toml", "function_wrods = 'de'");
    sandbox.lexent(&["pull"]).fails(&["`morphology`", "`grammar`", "function_wrods"]);
    fs::remove_file(sandbox.path("packs/nl/grammar.toml")).unwrap();
    sandbox.lexent(&["languages"]).fails(&["`morphology`", "packs/nl has no file grammar.toml"]);
}

#[test]
fn a_url_is_downloaded_once_and_checked() {
    let sandbox = dutch();
    let (file, web) = (sandbox.write("web/more.csv", "huis;pand"), Hub::serve(sandbox.path("web")));
    let address = web.endpoint.replace("//", "//me:secret-word@");
    let configure = |name: &str, options: &str| {
        let source = format!("url:{address}/{name}?key=secret-word{options}");
        sandbox.configure(&[&format!("more = {{ plugin = 'thesaurus', source = '{source}' }}")]);
    };
    let refuses = |expected: &[&str]| {
        let output = sandbox.lexent(&["pull"]).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && !message.contains("secret-word"), "{message}");
        assert_mentions(&message, expected);
        assert!(sandbox.files("home/archives").is_empty());
    };
    configure("more.csv", "");
    refuses(&["more.csv has no checksum"]);
    configure("more.csv", &format!("#sha256={}", "0".repeat(64)));
    refuses(&["more.csv has the SHA-256", &sha256(&file)]);
    configure("absent.csv", &format!("#sha256={}", sha256(&file)));
    refuses(&["absent.csv", "404"]);

    configure("more.csv", &format!("#sha256={}", sha256(&file).to_uppercase()));
    sandbox.lexent(&["pull", "--set", "offline=true"]).fails(&["lacks", "more.csv"]);
    web.sent.try_iter().for_each(drop);
    for downloads in [1, 0] {
        assert_eq!(sandbox.substitutes("een [huis]"), ["pand"]);
        assert_eq!(web.sent.try_iter().count(), downloads);
    }
    assert!(web.last_authorization().unwrap().starts_with("Basic "));

    fs::remove_dir_all(sandbox.path("home")).unwrap();
    sandbox.lexent(&["pull", "--from", "web", "--set", "offline=true"]).succeeds();
}

#[test]
fn a_pack_pins_an_archive_with_its_size_and_licence() {
    let sandbox = dutch();
    sandbox.write("web/lists/a.txt", "huis, pand");
    sandbox.write("web/lists/b.txt", "huis, kot");
    let web = Hub::serve(sandbox.path("web"));
    let packers: [(&str, &[&str]); 4] = [
        ("l.tar", &["tar", "cf"]),
        ("l.tar.gz", &["tar", "czf"]),
        ("l.tar.xz", &["python3", "-m", "tarfile", "-c"]),
        ("l.zip", &["python3", "-m", "zipfile", "-c"]),
    ];
    for (name, packer) in packers {
        Command::new(packer[0]).args(&packer[1..]).args([name, "lists"]).current_dir(sandbox.path("web")).succeeds();
        let (archive, url) = (sandbox.path("web").join(name), format!("{}/{name}", web.endpoint));
        let (checksum, bytes) = (sha256(&archive), archive.metadata().unwrap().len());
        sandbox.write(
            "packs/nl/pack.toml",
            format!(
                "urls.'{url}' = {{ sha256 = '{checksum}', bytes = {bytes}, licence = 'CC0', paths = ['lists/a.txt'] }}
                resources.a = {{ plugin = 'thesaurus', source = 'url:{url}' }}
                resources.b = {{ plugin = 'thesaurus', source = 'url:{url}#path=lists/b.txt' }}"
            ),
        );
        assert_mentions(&sandbox.lexent(&["pull"]).reports(), &[&url, "licence: CC0"]);
        assert_eq!(web.sent.try_iter().count(), 1);
        assert_eq!(sandbox.substitutes("een [huis]"), ["kot", "pand"]);
    }
    sandbox.edit("packs/nl/pack.toml", |pack| pack.replace("b.txt", "c.txt"));
    sandbox.lexent(&["pull"]).fails(&["l.zip has no lists/c.txt"]);
}

#[test]
fn an_archive_with_no_paths_gives_its_one_folder() {
    let sandbox = Sandbox::new();
    let expected = sandbox.substitutes("He was [scared].");
    Command::new("tar").args(["czf", "wordnet.tgz", "wordnet"]).current_dir(sandbox.path("")).succeeds();
    let web = Hub::serve(sandbox.path(""));
    let source = format!("source = 'url:{}/wordnet.tgz#sha256={}'", web.endpoint, sha256(&sandbox.path("wordnet.tgz")));
    sandbox.edit("lexent.toml", |config| config.replace("source = \"wordnet\"", &source));
    assert_eq!(sandbox.substitutes("He was [scared]."), expected);
    assert_eq!(web.sent.try_iter().count(), 1);
}
