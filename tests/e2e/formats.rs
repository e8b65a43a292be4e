//! The formats of lexicons and inflection tables, through the `lexicon` method.

use crate::support::parsers::PARSERS;
use crate::support::{Run, Sandbox, fixture};

fn with_thesaurus(name: &str, contents: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, contents);
    sandbox.configure(&[&format!("own = {{ plugin = 'thesaurus', source = '{name}' }}")]);
    sandbox
}

#[test]
fn mythes_answers_alike_in_any_encoding_and_needs_no_index() {
    let entries = "naïve|2\n(adj)|ingénu (literary)|worldly (antonym)\n(adj)|simple|plain (similar term)\n";
    let latin1: Vec<u8> = format!("ISO8859-1\n{entries}").chars().map(|c| c as u8).collect();
    for contents in
        [latin1, format!("UTF-8\n{entries}").into(), format!("\u{feff}UTF-8\n{entries}").replace('\n', "\r\n").into()]
    {
        let sandbox = with_thesaurus("th.dat", contents);
        sandbox.write("th.idx", "UTF-8\n1\nnaïve|9999\n");
        assert_eq!(sandbox.ranked("lexicon", "so [naïve]"), ["ingénu", "simple"]);
    }
    with_thesaurus("th.dat", "UTF-8\nbig|2\n-|large\n").lexent(&["pull"]).fails(&[
        "th.dat",
        "line 2",
        "fewer meanings",
    ]);
    with_thesaurus("th.dat", b"UTF-8\nbig|1\n-|tr\xe8s\n").lexent(&["pull"]).fails(&["th.dat", "line 3", "encoding"]);
}

#[test]
fn solr_rules_go_one_way_and_groups_both() {
    let sandbox =
        with_thesaurus("synonyms.txt", "# Ours, mostly\nsofa, couch\ntelly, tv => television\nbig\\, bad, huge\n");
    assert_eq!(sandbox.ranked("lexicon", "a [couch]"), ["sofa"]);
    assert_eq!(sandbox.ranked("lexicon", "a [tv]"), ["television"]);
    assert_eq!(sandbox.ranked("lexicon", "a [television]"), [""; 0]);
    assert_eq!(sandbox.ranked("lexicon", "so [huge]"), ["big, bad"]);
    with_thesaurus("synonyms.txt", "a, b\nc =>\n").lexent(&["pull"]).fails(&["synonyms.txt", "line 2"]);
}

#[test]
fn a_spreadsheet_of_synonyms_is_read_as_it_is_saved() {
    for contents in [
        "sofa,couch,settee",
        "car,auto\rsofa,couch,settee\r",
        "\u{feff}Glossary;\r\nWord;Synonyms\r\n;\r\nsofa;\"couch, settee\"\r\n",
        "sofa\tcouch\tsettee\t\n",
    ] {
        let sandbox = with_thesaurus("words.CSV", contents);
        assert_eq!(sandbox.ranked("lexicon", "a [couch]"), ["sofa", "settee"]);
        assert_eq!(sandbox.ranked("lexicon", "a [word]"), [""; 0]);
    }
}

#[test]
fn wn_lmf_gives_the_words_of_one_language_and_the_relations_of_all() {
    let sandbox = Sandbox::new();
    let configure = |settings: &str| {
        sandbox.configure(&[&format!(
            "own = {{ plugin = 'wordnet', source = '{}', settings = {{ {settings} }} }}",
            fixture("lmf.xml").display()
        )]);
    };
    configure("");
    sandbox.lexent(&["pull"]).fails(&["lmf.xml", "`language`", "en, sv"]);
    configure("language = 'en'");
    assert_eq!(sandbox.ranked("lexicon", "a [hut]"), ["log cabin", "shack"]);
    configure("language = 'sv'");
    assert_eq!(sandbox.ranked("lexicon", "en [koja]"), ["hus"]);
}

#[test]
fn a_tab_file_takes_its_relations_from_princeton() {
    let sandbox = Sandbox::new();
    let rows = "00000001-n\tita:lemma\tlampada\n00000001-n\tita:lemma\tGAP!\n00000001-n\tita:def\t0\tfa luce\n00000002-n\tita:lemma\tcongegno\n";
    sandbox.write("ita.tab", format!("# Tiny\tita\n{rows}"));
    sandbox.configure(&["own = { plugin = 'wordnet', source = ['wordnet', 'ita.tab'] }"]);
    assert_eq!(sandbox.ranked("lexicon", "una [lampada]"), ["congegno"]);
    assert_eq!(sandbox.ranked("lexicon", "a [lamp]"), [""; 0]);

    sandbox.write("ita.tab", format!("{rows}00000002\tita:lemma\tcosa\n"));
    sandbox.lexent(&["pull"]).fails(&["ita.tab", "line 5"]);
}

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

#[test]
fn every_parser_reads_its_sample_and_survives_damage_to_it() {
    let mut random = fastrand::Rng::with_seed(1);
    for parser in PARSERS {
        let sample = parser.sample(&fixture(""));
        assert!(parser.accepts(&sample), "{:?}", parser.files);
        for _ in 0..60 {
            let mut input = sample.clone();
            for _ in 0..random.usize(1..4) {
                let (from, to) = (random.usize(..sample.len()), random.usize(..=input.len()));
                let odd = ["", "\0", "\n", "\t", "\"", "é", "😀", "-1", "99999999999999999999", "|", "<", "#"];
                let own = &sample[from..sample.len().min(from + 20)];
                let piece = if random.bool() { own } else { random.choice(odd).unwrap().as_bytes() };
                input.splice(to..input.len().min(to + random.usize(..5)), piece.iter().copied());
            }
            parser.accepts(&input);
        }
    }
}
