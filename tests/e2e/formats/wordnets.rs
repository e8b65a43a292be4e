//! Princeton's format, WN-LMF, MultiWordNet and the Open Multilingual Wordnet.

use std::fs;

use lexent_sdk::Lexicon;
use lexent_sdk::proto::SubsumeRequest;
use lexent_wordnet::Wordnet;

use super::{is_offensive, neighbors, offensive_synonyms, open, succeeds_with_note, with_source};
use crate::support::{Run, Sandbox, fixture};

fn usage_xml() -> String {
    fs::read_to_string(fixture("formats/usage.xml")).unwrap()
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
    succeeds_with_note(&mut sandbox.lexent(&["pull"]), &["Skipped 1 flawed line", "ita.tab", "Line 5"]);
    sandbox.write("ita.tab", format!("{rows}00000002-n\tita:l"));
    sandbox.lexent(&["pull"]).fails(&["ita.tab", "line 5", "cut off"]);
}

#[test]
fn wn_lmf_marks_a_sense_by_any_name_and_direction_of_its_usage_relation() {
    let relation = r#"<SenseRelation relType="exemplifies" target="scorn"/>"#;
    let inverse = r#"synset="scorn"><SenseRelation relType="is_exemplified_by" target="clodhopper-1"/></Sense>"#;
    for xml in [
        usage_xml(),
        usage_xml().replace(r#"target="scorn""#, r#"target="scorn-1""#),
        usage_xml().replace("exemplifies", "domain_usage"),
        usage_xml().replace(relation, "").replace(r#"synset="scorn"/>"#, inverse),
    ] {
        assert_eq!(with_source("wordnet", "w.xml", xml).ranked("lexicon", "a [farmer]"), ["grower"]);
    }
    let sandbox = with_source("wordnet", "w.xml", usage_xml().replace("\"disparagement\"", "\"mockery\""));
    assert_eq!(offensive_synonyms(&open::<Wordnet>(&sandbox, &["w.xml"], &[]), "farmer"), [""; 0]);
    let wordnet: Wordnet = open(&sandbox, &["w.xml"], &[("offensive_domains", "Mockery")]);
    assert_eq!(offensive_synonyms(&wordnet, "farmer"), ["clodhopper"]);
}

#[test]
fn wn_lmf_passes_the_mark_of_a_synset_but_not_of_a_word_to_another_language() {
    let swedish = r#"<LexicalResource><Lexicon id="sv" language="sv">
        <LexicalEntry id="bonde"><Lemma writtenForm="bonde" partOfSpeech="n"/><Sense id="b1" synset="sv1"/></LexicalEntry>
        <Synset id="sv1" ili="i1"/></Lexicon></LexicalResource>"#;
    let on_synset = r#"</Definition><SynsetRelation relType="exemplifies" target="scorn"/>"#;
    for (english, expected) in [(usage_xml(), false), (usage_xml().replace("</Definition>", on_synset), true)] {
        let sandbox = with_source("wordnet", "en.xml", english);
        sandbox.write("sv.xml", swedish);
        let wordnet: Wordnet = open(&sandbox, &["sv.xml", "en.xml"], &[("language", "sv")]);
        assert_eq!(is_offensive(&wordnet, "bonde"), expected);
    }
}

#[test]
fn wn_lmf_ranks_senses_by_their_number() {
    assert_eq!(with_source("wordnet", "w.xml", usage_xml()).ranked("lexicon", "a [bank]"), ["lender", "shore"]);
}

#[test]
fn a_wordnet_is_read_from_its_archive_or_from_the_unpacked_folder() {
    for name in ["usage.tar.xz", "usage.tar.gz", "usage.zip"] {
        let archive = fs::read(fixture("formats").join(name)).unwrap();
        assert_eq!(with_source("wordnet", name, &archive).ranked("lexicon", "a [farmer]"), ["grower"]);
        let cut = &archive[..archive.len() - 9];
        with_source("wordnet", name, cut).lexent(&["pull"]).fails(&[name, "complete file"]);
    }
    let sandbox = Sandbox::new();
    sandbox.configure(&["own = { plugin = 'wordnet', source = 'release' }"]);
    sandbox.write("release/README", "A wordnet");
    sandbox.lexent(&["pull"]).fails(&["release", "holds no wordnet"]);
    sandbox.write("release/en/w.xml", usage_xml());
    assert_eq!(sandbox.ranked("lexicon", "a [farmer]"), ["grower"]);

    fs::remove_dir_all(sandbox.path("release/en")).unwrap();
    fs::rename(sandbox.path("wordnet"), sandbox.path("release/dict")).unwrap();
    assert!(sandbox.ranked("lexicon", "a [lamp]").contains(&"lantern".to_owned()));
}

/// A sandbox whose folder `wordnet` has these nouns, each a synset's line without its offset.
fn with_princeton_nouns(synsets: &[&str], index: &[(&str, &[u32])]) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in sandbox.files("wordnet") {
        sandbox.write(file, "");
    }
    let data = (1..).zip(synsets).map(|(offset, synset)| format!("{offset:08} 00 n {synset}\n"));
    sandbox.write("wordnet/data.noun", String::from_iter(data));
    let index = index.iter().map(|(lemma, offsets)| {
        let (count, offsets) = (offsets.len(), String::from_iter(offsets.iter().map(|offset| format!(" {offset:08}"))));
        format!("{lemma} n {count} 0 {count} 0{offsets}\n")
    });
    sandbox.write("wordnet/index.noun", String::from_iter(index));
    sandbox
}

#[test]
fn princeton_marks_words_and_synsets_and_passes_the_synsets_to_a_tab_file() {
    let synsets = [
        "01 ethnic_slur 0 000 | a slight",
        "02 farmer 0 clodhopper 0 001 ;u 00000001 n 0201 | one who works the land; \"an offensive term of office\"",
        "02 yokel 0 turnip 0 001 ;u 00000001 n 0000 | one from the country",
        "01 turnip 0 000 | a root, with no offensive terminology",
        "02 bumpkin 0 spud 0 000 | a disparaging term for one from the hills",
        "01 spud 0 000 | a potato",
        "01 spud 0 000 | a narrow spade",
    ];
    let index: [(&str, &[u32]); 7] = [
        ("ethnic_slur", &[1]),
        ("farmer", &[2]),
        ("clodhopper", &[2]),
        ("yokel", &[3]),
        ("turnip", &[4, 3]),
        ("bumpkin", &[5]),
        ("spud", &[5, 6, 7]),
    ];
    let sandbox = with_princeton_nouns(&synsets, &index);
    let wordnet: Wordnet = open(&sandbox, &["wordnet"], &[]);
    assert_eq!(offensive_synonyms(&wordnet, "farmer"), ["clodhopper"]);
    assert_eq!(offensive_synonyms(&wordnet, "yokel"), ["yokel", "turnip"]);
    let reported: Vec<_> =
        index.iter().map(|(lemma, _)| *lemma).skip(1).filter(|lemma| is_offensive(&wordnet, lemma)).collect();
    assert_eq!(reported, ["clodhopper", "yokel", "bumpkin"]);

    // A tagged corpus shows that the first sense really is the commonest.
    sandbox.write("wordnet/index.sense", "spud%1:18:00:: 00000005 1 4\n");
    assert!(is_offensive(&open::<Wordnet>(&sandbox, &["wordnet"], &[]), "spud"));

    sandbox.write("ita.tab", "00000002-n\tlemma\tcontadino\n00000003-n\tlemma\tbifolco\n00000005-n\tlemma\tburino\n");
    let wordnet: Wordnet = open(&sandbox, &["wordnet", "ita.tab"], &[]);
    assert_eq!(["contadino", "bifolco", "burino"].map(|lemma| is_offensive(&wordnet, lemma)), [false, true, true]);
}

#[test]
fn multiwordnet_takes_its_marks_from_the_english_glosses() {
    let sandbox = Sandbox::new();
    let row = |values: &str| format!("INSERT INTO t VALUES ({values});\n");
    sandbox.write("db/common/common_relation.sql", row("'@','n#2','n#1',NULL"));
    let index = [row("'contadino','n#1',NULL,NULL,NULL"), row("'cut"), row("'bifolco','n#2',NULL,NULL,NULL")];
    sandbox.write("db/italian/italian_index.sql", index.concat());
    sandbox.write("db/italian/italian_synset.sql", row("'n#1',' contadino ',NULL,\"chi zappa; 'un contadino'\""));
    sandbox.write("db/english/english_synset.sql", row("'n#2',' yokel ',NULL,'offensive term for a farmer'"));
    let wordnet: Wordnet = open(&sandbox, &["db"], &[("language", "italian")]);
    assert_eq!(["contadino", "bifolco"].map(|lemma| is_offensive(&wordnet, lemma)), [false, true]);
    let own = &neighbors(&wordnet, "contadino")[0];
    assert_eq!((&*own.definition, &own.examples[..]), ("chi zappa", &["un contadino".to_owned()][..]));
}

#[test]
fn a_flawed_line_of_princetons_files_is_skipped_with_what_refers_to_it() {
    let synsets =
        ["02 lamp 0 light 0 001 @ 00000002 n 0000 | a lamp", "xx device 0 000 | a device", "01 hut 0 000 | a hut"];
    let sandbox = with_princeton_nouns(&synsets, &[("lamp", &[1]), ("light", &[1]), ("device", &[2]), ("hut", &[3])]);
    sandbox.edit("wordnet/index.noun", |index| index.replace("light n 1", "light n one"));
    sandbox.configure(&["own = { plugin = 'wordnet', source = 'wordnet' }"]);
    succeeds_with_note(&mut sandbox.lexent(&["pull"]), &["data.noun. Line 2", "index.noun. Line 2"]);
    assert_eq!(sandbox.ranked("lexicon", "a [lamp]"), ["light"]);
}

#[test]
fn a_sense_has_one_id_in_every_answer_and_its_gloss_comes_in_parts() {
    let sandbox = with_source("wordnet", "w.xml", usage_xml());
    let wordnet: Wordnet = open(&sandbox, &["w.xml"], &[]);
    let link = |from, to: &str| neighbors(&wordnet, from).into_iter().find(|neighbor| neighbor.lemma == to).unwrap();
    assert_eq!(link("bank", "shore").own_sense_id, link("shore", "bank").sense_id);
    assert_ne!(link("bank", "shore").sense_id, link("bank", "lender").sense_id);
    let grower = link("farmer", "grower");
    assert_eq!(grower.gloss, "one who works the land; The farmer sowed; the rain came.");
    assert_eq!(grower.definition, "one who works the land");
    assert_eq!(grower.examples, ["The farmer sowed; the rain came."]);

    let wordnet: Wordnet = open(&sandbox, &["wordnet"], &[]);
    let device = neighbors(&wordnet, "lamp").into_iter().find(|neighbor| neighbor.lemma == "device").unwrap();
    let request = SubsumeRequest { narrow: vec!["lamp".into()], wide: vec!["device".into()], ..Default::default() };
    let found = wordnet.subsume(&request).unwrap()[0];
    assert_eq!((found.narrow_sense_id, found.wide_sense_id), (device.sense_id, device.own_sense_id));
    assert!(device.sense_id != device.own_sense_id && device.sense_id > 0);
}
