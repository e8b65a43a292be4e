//! Built files: `lexent build` and the methods that use its output, when a file is built again, and damage to one.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tonic::Code;

use crate::support::{
    MORPHOLOGY, Run, Sandbox, Server, assert_mentions, assert_status, builtin_home, eventually, marked,
};

/// The content digest of the English pair model, which the name of its built file has.
const ENGLISH_PAIR_MODEL: &str = "ad3b8d22c59204c2";

const CORPUS: &str = "\
The torch lit the cave, and bats left the cave.
Bats fear a torch in a dark cave.
A lantern hung on the ship as sailors slept.
Sailors trim the lantern of the ship.
We lit two torches. We lit two torches again. Those lanterns swing. Those lanterns swing. Those lanterns swing.
";

fn with_resource(resource: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("corpus.txt", CORPUS);
    sandbox.write("synonyms.txt", "lamp, lantern, torch");
    sandbox.configure(&[MORPHOLOGY, "synonyms = { plugin = 'thesaurus', source = 'synonyms.txt' }", resource]);
    sandbox
}

#[test]
fn lsa_picks_the_synonym_of_the_domain() {
    for source in ["space.lex", "corpus:corpus.txt"] {
        let sandbox = with_resource(&format!("space = {{ plugin = 'lsa', source = '{source}' }}"));
        sandbox.lexent(&["build", "lsa", "corpus.txt", "--output", "space.lex", "--dimensions", "3"]).succeeds();
        assert_eq!(sandbox.ranked("lsa", "The bats saw a [lamp] in their cave."), ["torch", "lantern"]);
        assert_eq!(sandbox.ranked("lsa", "The sailor saw [lamps] on ships."), ["lanterns", "torches"]);
    }
}

#[test]
fn a_longer_ngram_outranks_any_count_of_a_shorter_one() {
    let sandbox = with_resource("counts = { plugin = 'ngram', source = 'counts.lex' }");
    sandbox.lexent(&["build", "ngram", "corpus.txt", "--output", "counts.lex"]).succeeds();
    assert_eq!(sandbox.ranked("ngram", "Some [lamps] swing low."), ["lanterns", "torches"]);
    assert_eq!(sandbox.ranked("ngram", "They lit two [lamps] swing low."), ["torches", "lanterns"]);

    let response =
        sandbox.lexent(&["substitute", "We lit two [lamps].", "--method", "ngram", "--explain", "--json"]).json();
    let counts = response["substitutes"][0]["features"]
        .as_array()
        .unwrap()
        .iter()
        .map(|feature| feature["value"].as_f64().unwrap());
    assert_eq!(Vec::from_iter(counts), [4.0, 4.0, 4.0, 3.0, 2.0]);
}

#[test]
fn imported_counts_are_summed_even_when_they_do_not_fit_in_memory() {
    let sandbox = with_resource("counts = { plugin = 'ngram', source = 'counts.lex' }");
    let filler: String = (0..200_000).map(|number| format!("word {number}\t1\n")).collect();
    sandbox.write("counts/web1t", format!("the torch\t5\n{filler}The Torch\t6\n"));
    sandbox.write("counts/books", "the torch\t1999\t3\t1\nthe torch_NOUN\t1999\t3\t1\n");
    sandbox.write("counts/own.csv", "\u{feff}My counts\r\nngram;count\r\n\r\nthe lantern;13\r\n");
    sandbox
        .lexent(&["build", "ngram", "--counts", "counts", "--sort-mebibytes", "1", "--output", "counts.lex"])
        .succeeds();
    let response = sandbox.lexent(&["substitute", "the [lamp]", "--method", "ngram", "--explain", "--json"]).json();
    assert_eq!(
        [0, 1].map(|place| response["substitutes"][place]["features"][3]["value"].as_f64().unwrap()),
        [14.0, 13.0]
    );
    sandbox.write("counts/own.csv", "ngram,count\nthe lantern,1e3\nthe torch,2\n");
    sandbox.lexent(&["build", "ngram", "--counts", "counts", "--output", "counts.lex"]).fails(&["own.csv", "line 2"]);
}

#[test]
fn a_failed_build_leaves_the_earlier_file_whole() {
    let sandbox = with_resource("");
    sandbox.lexent(&["build", "ngram", "corpus.txt", "--output", "counts.lex"]).succeeds();
    let earlier = fs::read(sandbox.path("counts.lex")).unwrap();
    let fails = |contents: &[u8], arguments: &[&str], expected: &[&str]| {
        sandbox.write("bad.txt", contents);
        sandbox.lexent(&["build"]).args(arguments).args(["bad.txt", "--output", "counts.lex"]).fails(expected);
        assert_eq!(fs::read(sandbox.path("counts.lex")).unwrap(), earlier);
        assert!(!sandbox.path("counts.lex.partial").exists());
    };
    fails(b"a b\t1\nc d\tmany\n", &["ngram", "--counts"], &["bad.txt", "line 2"]);
    fails(b"Fine.\nCaf\xe9\n", &["ngram"], &["bad.txt", "line 2", "UTF-8"]);
    fails(b"\n", &["lsa"], &["bad.txt", "no word"]);
    fails(b"One document.", &["lsa"], &["two documents"]);
    sandbox.lexent(&["build", "lsa", "corpus.txt", "--output", "corpus.txt"]).fails(&["one of the inputs"]);
}

#[test]
fn a_damaged_built_source_is_refused_with_its_name() {
    let sandbox = with_resource("counts = { plugin = 'ngram', source = 'counts.lex' }");
    sandbox.lexent(&["build", "ngram", "corpus.txt", "--output", "counts.lex"]).succeeds();
    sandbox.write("counts.lex", &fs::read(sandbox.path("counts.lex")).unwrap()[..200]);
    sandbox.lexent(&["serve"]).fails(&["counts.lex", "truncated", "lexent build"]);
}

#[test]
fn what_is_built_from_a_corpus_is_built_again_when_the_analyzer_changes() {
    let sandbox = with_resource("space = { plugin = 'lsa', source = 'corpus:corpus.txt' }");
    let builds_space = || sandbox.lexent(&["pull"]).reports().contains("Building `space`");
    assert!(builds_space() && !builds_space());
    sandbox.edit("inflections.csv", |table| table + "bat,noun,bats\n");
    assert!(builds_space() && !builds_space());
    sandbox.edit("lexent.toml", |config| config.replace("grammar = 'en'", "grammar = 'it'"));
    assert!(builds_space());
    sandbox.write("synonyms.txt", "lamp, light");
    assert!(!builds_space());
}

/// Flips a bit in the middle of a file, in place. Unless `leaves_trace`, its time of change stays, as on a
/// failing disk.
fn damage(path: &Path, leaves_trace: bool) {
    fs::set_permissions(path, Permissions::from_mode(0o644)).unwrap();
    let file = File::options().read(true).write(true).open(path).unwrap();
    let (metadata, mut byte) = (file.metadata().unwrap(), [0]);
    file.read_exact_at(&mut byte, metadata.len() / 2).unwrap();
    file.write_all_at(&[byte[0] ^ 1], metadata.len() / 2).unwrap();
    file.set_modified(metadata.modified().unwrap() + Duration::from_secs(leaves_trace.into())).unwrap();
}

#[test]
fn damage_anywhere_in_a_large_file_is_refused_by_a_command_and_by_a_server() {
    let sandbox = Sandbox::new();
    let built = sandbox.files(builtin_home().join("resources"));
    let models = built.iter().filter(|path| path.to_str().unwrap().contains(ENGLISH_PAIR_MODEL));
    let model = models.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap();
    let copy = sandbox.path("home/resources").join(model.file_name().unwrap());
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::copy(model, &copy).unwrap();
    sandbox.edit("lexent.toml", |config| {
        let source = "hub:MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli";
        format!("{config}[languages.other.resources]\njudge = {{ plugin = 'encoder', source = '{source}', settings.head = 'pair' }}")
    });
    let mut entail = sandbox.lexent(&["entail", "A poodle sleeps.", "A dog sleeps.", "--lang", "other"]);
    entail.env("LEXENT_OFFLINE", "true");
    entail.succeeds();

    damage(&copy, true);
    let expected = [copy.to_str().unwrap(), "checksum", "lexent pull --lang other"];
    entail.fails(&expected);
    // It is not the default language, so a server loads it lazily.
    sandbox.lexent(&["serve"]).fails(&expected);
}

#[test]
fn a_swap_checks_what_is_open_already_and_takes_up_a_repaired_file() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.lexent(&[]));
    let (sound, path) = (server.entail("a", "a").unwrap(), sandbox.built("encoder"));
    damage(&path, false);
    assert_mentions(server.reload()["reason"].as_str().unwrap(), &[path.to_str().unwrap(), "checksum"]);

    sandbox.lexent(&["pull"]).succeeds();
    assert_eq!(server.reload()["event"], "swapped");
    assert_eq!(server.entail("a", "a").unwrap(), sound);
    server.call(marked("a [big] lamp")).unwrap();
    eventually(|| !server.proc("maps").contains(&format!("{} (deleted)", path.display())));
}

#[test]
fn a_file_that_is_damaged_while_it_is_served_fails_only_the_calls_that_need_it() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.lexent(&[]));
    let is_masked = |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().contains("masked");
    let path = sandbox.files("home/resources").into_iter().find(is_masked).unwrap();
    let sound = server.call(marked("a [big] lamp")).unwrap();

    damage(&path, true);
    assert_status(server.call(marked("a [big] lamp")), Code::FailedPrecondition, &[path.to_str().unwrap(), "checksum"]);
    server.entail("a", "a").unwrap();
    eventually(|| !server.is_healthy("en"));

    // Flipping the bit again mends the file.
    damage(&path, true);
    assert_eq!(server.call(marked("a [big] lamp")).unwrap(), sound);
}
