//! The trained tagger: training it, its file, and what it does for substitution.

use std::fs;

use lexent_grpc::proto::SubstituteRequest;
use serde_json::Value;

use crate::support::{Run, Sandbox, builtin, builtin_server, fixture, marked};

/// A sentence in CoNLL-U, from words that are written as `form/lemma/UPOS`.
fn sentence(words: &str) -> String {
    let words = Vec::from_iter(words.split(' ').map(|word| Vec::from_iter(word.split('/'))));
    let text = Vec::from_iter(words.iter().map(|word| word[0])).join(" ");
    let rows = (1..).zip(&words).map(|(id, word)| format!("{id}\t{}\t_\t_\t_\t_\t_\t_\n", word.join("\t")));
    format!("# text = {text}\n{}\n", String::from_iter(rows))
}

/// "purchases" follows "it" in both sentences, and is a verb in one and a noun in the other. The rules see only the word
/// before, so only a tagger that reads the model's states gets both right.
fn treebank() -> String {
    let sentences = [
        "it/it/PRON purchases/purchase/VERB a/a/DET lamp/lamp/NOUN",
        "a/a/DET lamp/lamp/NOUN it/it/PRON purchases/purchase/NOUN",
    ];
    sentences.map(sentence).concat().repeat(20)
}

/// A sandbox whose language has a trained tagger, in `own.safetensors`.
fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bank.conllu", treebank());
    sandbox.lexent(&["train", "tagger", "bank.conllu", "-o", "own.safetensors", "--licence", "CC0"]).succeeds();
    sandbox.edit("lexent.toml", |config| format!("[languages.en]\ntagger = 'own.safetensors'\n{config}"));
    sandbox
}

fn evaluate(sandbox: &Sandbox, file: &str, flags: &[&str]) -> Value {
    sandbox.lexent(&["eval", "lemmas", file, "--json"]).args(flags).json()
}

#[test]
fn a_trained_tagger_learns_what_the_rules_cannot_and_is_the_same_on_any_threads() {
    let sandbox = trained();
    let (head, rules) = (evaluate(&sandbox, "bank.conllu", &[]), evaluate(&sandbox, "bank.conllu", &["--no-model"]));
    assert!(head["trained"] == true && head["classAccuracy"] == 100.0 && head["words"] == 80, "{head}");
    assert!(rules["trained"] == false && rules["classAccuracy"] == 75.0, "{rules}");

    let again = ["train", "tagger", "bank.conllu", "-o", "again", "--licence", "CC0", "--set", "threads=1"];
    sandbox.lexent(&again).succeeds();
    assert!(fs::read(sandbox.path("again")).unwrap() == fs::read(sandbox.path("own.safetensors")).unwrap());
}

#[test]
fn the_stored_tagger_of_every_release_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("bank.conllu", treebank());
    let path = fixture("stored/tagger-1.safetensors");
    sandbox.edit("lexent.toml", |config| format!("[languages.en]\ntagger = '{}'\n{config}", path.display()));
    let report = evaluate(&sandbox, "bank.conllu", &[]);
    assert!(report["trained"] == true && report["classAccuracy"] == 100.0, "{report}");
}

#[test]
fn mistakes_are_listed_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("bank.conllu", sentence("a/a/DET big/big/ADJ lamp/lantern/NOUN"));
    let output = sandbox.lexent(&["eval", "lemmas", "bank.conllu", "--mistakes"]).succeeds();
    assert!(output.starts_with("lantern\tNOUN\tlamp\tNOUN\ta big [lamp]\n2 content words"), "{output}");
}

#[test]
fn a_sentence_longer_than_the_window_is_tagged_whole() {
    let sandbox = trained();
    let long = sentence(&["lamps/lamp/NOUN"; 150].join(" "));
    let dots = format!("# text = lamps {}\n1\tlamps\tlamp\tNOUN\t_\t_\t_\t_\t_\t_\n", "[.".repeat(99));
    sandbox.write("long.conllu", long + &dots);
    // A word that got no tag is listed with `_` for its lemma and class.
    let output = sandbox.lexent(&["eval", "lemmas", "long.conllu", "--mistakes"]).succeeds();
    assert!(output.contains("151 content words, by the trained tagger") && !output.contains("\t_\t_\t"), "{output}");
}

#[test]
fn a_tagger_for_another_checkpoint_or_a_damaged_one_is_refused() {
    let sandbox = trained();
    sandbox.fine_tune("masked");
    for command in [&["substitute", "a [big] lamp"][..], &["eval", "lemmas", "bank.conllu"], &["serve"]] {
        sandbox.lexent(command).fails(&["own.safetensors", "another masked model", "lexent train tagger"]);
    }

    // The remedy works while the configuration still names the old file.
    sandbox.lexent(&["train", "tagger", "bank.conllu", "-o", "own.safetensors"]).succeeds();
    sandbox.lexent(&["substitute", "a [big] lamp"]).succeeds();

    let mut bytes = fs::read(sandbox.path("own.safetensors")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("own.safetensors", bytes);
    sandbox.lexent(&["substitute", "a [big] lamp"]).fails(&["own.safetensors", "checksum"]);
}

#[test]
fn the_tagger_of_a_pack_is_not_used_with_another_masked_model() {
    let sandbox = Sandbox::new();
    sandbox.write("bank.conllu", treebank());
    assert_eq!(evaluate(&sandbox, "bank.conllu", &[])["trained"], false);
    assert!(sandbox.substitutes("a [big] lamp").contains(&"large".to_owned()));
}

#[test]
fn a_treebank_is_read_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let row = |id: &str, word: &str| format!("{id}\t{word}\t_\t_\t_\t_\t_\t_\n");
    let rows = [
        ("1-2", "Don't\t_\t_"),
        ("1", "Do\tdo\tAUX"),
        ("2", "n't\tnot\tPART"),
        ("3", "sell\tsell\tVERB"),
        ("3.1", "sell\tsell\tVERB"),
        ("4", "torches\ttorch\tNOUN"),
    ];
    let rows = String::from_iter(rows.map(|(id, word)| row(id, word)));
    let clean = format!("# text = Don't sell torches\n{rows}\n").repeat(2);
    let without_text = format!("{rows}\n\n{rows}");
    for text in
        [clean.clone(), format!("\u{feff}{}", clean.replace('\n', "\r\n")), clean.replace("\n\n", "\n"), without_text]
    {
        sandbox.write("bank.conllu", &text);
        let report = evaluate(&sandbox, "bank.conllu", &[]);
        assert!(report["words"] == 4 && report["accuracy"] == 100.0, "{report} for {text}");
    }

    let train = |text: String, expected: &[&str]| {
        sandbox.write("bank.conllu", text);
        sandbox.lexent(&["train", "tagger", "bank.conllu", "-o", "own"]).fails(expected);
    };
    train(clean.replace('\t', " "), &["bank.conllu", "ten fields"]);
    train(clean.replace("NOUN", "NNS"), &["bank.conllu", "UPOS"]);
    train(clean.replace("sell torches", "sell lamps"), &["bank.conllu", "`# text`"]);
    train(clean, &["2 sentences are too few"]);
}

#[test]
fn names_and_function_words_get_substitutes_only_if_the_caller_vouches() {
    let server = builtin_server();
    let count = |language: &str, request| {
        server.call(SubstituteRequest { language: language.into(), ..request }).unwrap().substitutes.len()
    };
    let cases = [
        ("en", "[Mark] is late.", "[Mark] the page with a pencil."),
        ("en", "We met [Bill] on Friday.", "We paid the [bill] on Friday."),
        ("en", "She sings [like] a bird.", "They [like] the new house."),
        ("en", "You [can] go home now.", "He opened a [can] of beans."),
        ("en", "[Well], I do not know.", "He did [well] in school."),
        ("en", "I [have] seen it.", "I [have] a car."),
        ("en", "Thank you. [Rose] is here.", "Thank you. [Books] are on the table."),
        ("en", "met [john] at the station", "[Car]"),
        ("it", "Ieri ho visto [Rosa] al mercato.", "Ieri ho colto una [rosa] in giardino."),
    ];
    for (language, closed, open) in cases {
        assert_eq!(count(language, marked(closed)), 0, "{closed}");
        assert!(count(language, marked(open)) > 0, "{open}");
    }
    assert_eq!(count("en", marked("Then [it] rained.")), 0);
    assert!(count("en", SubstituteRequest { lemma: "bill".into(), ..marked("We met [Bill] on Friday.") }) > 0);
}

#[test]
fn the_built_in_taggers_read_words_by_their_context() {
    let cases = [
        (
            "en",
            "She/she/PRON saw/see/VERB the/the/DET saw/saw/NOUN and/and/CCONJ left/leave/VERB the/the/DET leaves/leaf/NOUN on/on/ADP her/her/PRON left/left/ADJ side/side/NOUN",
        ),
        ("en", "we/we/PRON need/need/VERB more/more/ADJ building/building/NOUN permits/permit/NOUN"),
        (
            "it",
            "Il/il/DET signor/signore/NOUN Neri/Neri/PROPN porta/portare/VERB i/il/DET dischi/disco/NOUN alla/a/ADP porta/porta/NOUN",
        ),
        (
            "it",
            "Risponderò/rispondere/VERB dopo/dopo/ADP le/il/DET piogge/pioggia/NOUN per/per/ADP tener/tenere/VERB fede/fede/NOUN agli/a/ADP studi/studio/NOUN",
        ),
    ];
    let sandbox = Sandbox::new();
    for language in ["en", "it"] {
        let sentences = cases.iter().filter(|case| case.0 == language).map(|case| sentence(case.1));
        let path = sandbox.write("bank.conllu", String::from_iter(sentences));
        let command = ["eval", "lemmas", "--json", "--lang", language];
        let [head, rules] =
            [&[][..], &["--no-model"]].map(|flags| builtin().args(command).args(flags).arg(&path).json());
        assert!(head["accuracy"] == 100.0 && rules["accuracy"] != 100.0, "{language}: {head} and {rules}");
        assert!(head["classAccuracy"].as_f64() >= rules["classAccuracy"].as_f64(), "{language}: {head} and {rules}");
    }
}
