//! UniMorph's tables and Universal Dependencies treebanks.

use super::{succeeds_with_note, with_thesaurus};
use crate::support::{Run, Sandbox};

#[test]
fn unimorph_and_conllu_tables_inflect() {
    let word = |id, word, lemma, tag, features| format!("{id}\t{word}\t{lemma}\t{tag}\t_\t{features}\t0\troot\t_\t_\n");
    let conllu = [
        "# text = Los perros\n".into(),
        word("1-2", "del", "_", "_", "_"),
        word("1", "Perros", "perro", "NOUN", "Gender=Masc|Number=Plur"),
        word("2", "canes", "can", "NOUN", "Gender=Masc|Number=Plur"),
    ];
    for (name, contents) in [
        ("spa", "perro\tperros\tN;PL\n\ncan\tcanes\tN;PL\ncan\tcan\tN;SG\n".to_owned()),
        ("spa.conllu", conllu.concat()),
    ] {
        let sandbox = with_thesaurus("synonyms.txt", "perro, can");
        sandbox.write(name, &contents);
        sandbox.edit("lexent.toml", |config| {
            format!("{config}morphology = {{ plugin = 'morphology', source = '{name}' }}")
        });
        assert_eq!(sandbox.ranked("lexicon", "dos [perros]"), ["canes"]);
        sandbox.write(name, format!("{contents}broken\trow\n"));
        succeeds_with_note(&mut sandbox.lexent(&["pull"]), &["Skipped 1 flawed line", name, "Line 5"]);
        sandbox.write(name, format!("{contents}broken\trow"));
        sandbox.lexent(&["pull"]).fails(&[name, "line 5"]);
    }
}

#[test]
fn lemmas_are_measured_against_a_treebank() {
    let sandbox = Sandbox::new();
    let words = [
        ("1", "She", "she", "PRON"),
        ("2", "bought", "buy", "VERB"),
        ("3", "lamps", "lamp", "NOUN"),
        ("4", "today", "day", "NOUN"),
    ];
    let rows: String = words
        .iter()
        .map(|(id, word, lemma, tag)| format!("{id}\t{word}\t{lemma}\t{tag}\t_\t_\t0\t_\t_\t_\n"))
        .collect();
    sandbox.write("test.conllu", format!("# text = She bought lamps today\n{rows}"));
    assert_eq!(sandbox.lexent(&["eval", "lemmas", "test.conllu", "--json"]).json()["accuracy"], 66.67);
}

/// A sandbox with these groups of synonyms, and a treebank of words given as spelling, lemma, class and features.
fn with_treebank(synonyms: &str, words: &[&str]) -> Sandbox {
    let row = |word: &&str| match word.split(' ').collect::<Vec<_>>()[..] {
        [spelling, lemma, class, features] => {
            format!("1\t{spelling}\t{lemma}\t{class}\t_\t{features}\t0\troot\t_\t_\n")
        }
        _ => format!("{word}\n"),
    };
    let sandbox = with_thesaurus("synonyms.txt", synonyms);
    sandbox.write("own.conllu", String::from_iter(words.iter().map(row)));
    sandbox.edit("lexent.toml", |config| config + "morphology = { plugin = 'morphology', source = 'own.conllu' }");
    sandbox
}

#[test]
fn a_treebank_keeps_negation_articles_and_the_passive_where_they_change_a_word() {
    let words = [
        "mluví mluvit VERB Person=3|Polarity=Pos|Tense=Pres",
        "nemluví mluvit VERB Person=3|Polarity=Neg|Tense=Pres",
        "hovoří hovořit VERB Person=3|Polarity=Pos|Tense=Pres",
        "nehovoří hovořit VERB Person=3|Polarity=Neg|Tense=Pres",
        "bil bil NOUN Definite=Ind|Number=Sing",
        "bilen bil NOUN Definite=Def|Number=Sing",
        "flawed",
        "vagn vagn NOUN Definite=Ind|Number=Sing",
        "vagnen vagn NOUN Definite=Def|Number=Sing",
        "köper köpa VERB Tense=Pres|Voice=Act",
        "köps köpa VERB Tense=Pres|Voice=Pass",
        "handlar handla VERB Tense=Pres|Voice=Act",
        "handlas handla VERB Tense=Pres|Voice=Pass",
    ];
    let sandbox = with_treebank("mluvit, hovořit\nbil, vagn\nköpa, handla\n", &words);
    succeeds_with_note(&mut sandbox.lexent(&["pull"]), &["Skipped 1 flawed line", "own.conllu", "Line 7"]);
    for (target, expected) in
        [("nemluví", "nehovoří"), ("mluví", "hovoří"), ("bilen", "vagnen"), ("bil", "vagn"), ("köps", "handlas")]
    {
        assert_eq!(sandbox.ranked("lexicon", &format!("[{target}]")), [expected]);
    }
}

#[test]
fn a_treebank_ignores_the_passive_where_it_only_describes_the_clause() {
    let words = [
        "seen see VERB VerbForm=Part",
        "seen see VERB VerbForm=Part|Voice=Pass",
        "taken take VERB VerbForm=Part|Voice=Pass",
        "stolen steal VERB VerbForm=Part",
    ];
    assert_eq!(with_treebank("take, steal\n", &words).ranked("lexicon", "[taken]"), ["stolen"]);
}

#[test]
fn a_word_is_a_function_word_only_if_the_treebank_mostly_tags_it_so() {
    let words = ["round round ADJ _", "Round round ADJ _", "round round ADP _", "circular circular ADJ _"];
    let mostly_function = ["like like ADP _", "like like ADP _", "like like ADJ _", "similar similar ADJ _"];
    let sandbox = with_treebank("round, circular\nlike, similar\n", &[words, mostly_function].concat());
    assert_eq!(sandbox.ranked("lexicon", "[round]"), ["circular"]);
    assert_eq!(sandbox.ranked("lexicon", "[like]"), [""; 0]);
}
