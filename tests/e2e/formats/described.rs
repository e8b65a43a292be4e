//! Tables with tags of their own, read as the built-in packs describe them, and compounds.

use std::fs;

use lexent_morphology::Morphology;
use lexent_sdk::Analyzer;
use lexent_sdk::proto::PartOfSpeech::{self, Adjective, Noun, Verb};

use super::open;
use crate::support::{Run, Sandbox, fixture};

/// An analyzer of some files, with the grammar and the descriptions of a built-in pack.
fn analyzer(pack: &str, files: &[(&str, &str)]) -> Morphology {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| drop(sandbox.write(name, text)));
    let [grammar, tables] = ["grammar.toml", "tables.toml"]
        .map(|name| fs::read_to_string(fixture("../../packs").join(pack).join(name)).unwrap());
    let names = Vec::from_iter(files.iter().map(|(name, _)| *name));
    open(&sandbox, &names, &[("grammar", &grammar), ("tables", &tables)])
}

/// The lemma, form and traits of each listed reading of a word in a class.
fn read(analyzer: &Morphology, word: &str, class: PartOfSpeech) -> Vec<String> {
    let mut readings = analyzer.analyze(word).unwrap();
    readings.retain(|reading| !reading.guessed && reading.part_of_speech() == class);
    let parts = readings.iter().map(|own| [&*own.lemma, &own.form, &own.traits].into_iter());
    parts.map(|parts| Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" ")).collect()
}

#[test]
fn freeling_gives_feminines_and_participles_lemmas_of_their_own() {
    let table = "\u{feff}gato gato NCMS000\r\ngata gato NCFS000\r\ngatas gato NCFP000\r\n\
        guía guía NCCS000 guiar VMIP3S0\r\nguiar guiar VMN0000\r\nguiado guiar VMP00SM\r\nguiadas guiar VMP00PF\r\n\
        leal leal AQ0CS00\r\nguiare guiar VMSF3S0\r\n";
    let spanish = analyzer("es", &[("MM.all", table)]);
    assert_eq!(read(&spanish, "gatas", Noun), ["gata Number=Plur Gender=Fem"]);
    assert_eq!(read(&spanish, "guía", Noun), ["guía"]);
    assert_eq!(read(&spanish, "guía", Verb), ["guiar Mood=Ind|Number=Sing|Person=3|Tense=Pres"]);
    assert_eq!(read(&spanish, "guiadas", Adjective), ["guiado Gender=Fem|Number=Plur"]);
    assert_eq!(read(&spanish, "leal", Adjective), ["leal", "leal Gender=Fem"]);
    assert_eq!(read(&spanish, "guiare", Verb), [""; 0]);
}

#[test]
fn a_tag_of_the_lefff_stands_for_several_forms_and_an_old_spelling_is_only_read() {
    let table = "Lefff\nchanter\tv\tchanter\tW\nchantent\tv\tchanter\tPS3p\nvoeu\tnc\tvoeu\tms\nvoeux\tnc\tvoeu\tmp\n";
    let french = analyzer("fr", &[("own.mlex", table)]);
    let forms = ["Ind", "Sub"].map(|mood| format!("chanter Mood={mood}|Number=Plur|Person=3|Tense=Pres"));
    assert_eq!(read(&french, "chantent", Verb), forms);
    assert_eq!(read(&french, "voeux", Noun), ["vœu Number=Plur Gender=Masc"]);
    assert_eq!(french.inflect("vœu", Noun, "Number=Plur").unwrap(), ["vœux"]);
}

#[test]
fn hunspell_is_expanded_and_frequencies_confirm_other_spellings() {
    let affixes = "SET UTF-8\nPFX R Y 1\nPFX R 0 re . PFSEM=outra+\nSFX p Y 2\nSFX p 0 s [^l] +N=p\nSFX p l is al +N=p\n\
        SFX Y Y 1\nSFX Y ar ou ar +P=3,N=s,T=pp\nSFX M Y 1\nSFX M r mento ar +CAT=nc,G=m,N=s,FSEM=mento\n";
    let words = "5\nanimal/p\t[CAT=nc,G=m,N=s]\nprémio/p\t[CAT=nc,G=m,N=s]\nténue/p\t[CAT=adj,G=_,N=s]\n\
        lançar/YRM\t[CAT=v,T=inf]\npeço\t[$pedir$CAT=v,T=inf$P=1,N=s,T=p]\n";
    let counts = "prêmio 5\nlançamentos 5\n";
    let portuguese = analyzer("pt", &[("own.dic", words), ("own.aff", affixes), ("own.freq", counts)]);
    assert_eq!(read(&portuguese, "animais", Noun), ["animal Number=Plur Gender=Masc"]);
    assert_eq!(read(&portuguese, "relançou", Verb), ["relançar Mood=Ind|Number=Sing|Person=3|Tense=Past"]);
    assert_eq!(read(&portuguese, "peço", Verb), ["pedir Mood=Ind|Number=Sing|Person=1|Tense=Pres"]);
    assert_eq!(read(&portuguese, "lançamentos", Noun), ["lançamento Number=Plur Gender=Masc"]);
    assert_eq!(read(&portuguese, "prêmios", Noun), ["prêmio Number=Plur Gender=Masc"]);
    // The list lacks this spelling, so it is only taken for the listed one with another accent.
    assert_eq!(read(&portuguese, "tênue", Adjective)[0], "ténue");
}

fn german() -> Morphology {
    let nouns = "lemma;pos;genus;nominativ singular;dativ singular;dativ singular*;nominativ plural\n\
        Buch;Substantiv;n;Buch;Buch;Buche;Bücher\nArbeit;Substantiv;f;Arbeit;Arbeit;;Arbeiten\n\
        Schule;Substantiv;f;Schule;Schule;;Schulen\nBonn;Substantiv,Toponym;n;Bonn\n";
    let verbs = r#"{"laden": {"PRÄ": {"S": {"3": "lädt"}}}, "passen": {"PRÄ": {"S": {"3": "paßt"}}},
        "anrufen": {"PRÄ": {"S": {"3": ["ruft", "an"]}}, "EIZ": "anzurufen"},
        "überlegen": {"PRÄ": {"S": {"3": ["legt", "über"]}}, "EIZ": "überzulegen"}}"#;
    analyzer("de", &[("nouns.csv", nouns), ("verbs.json", verbs), ("own.freq", "der 9999\nüberlegen 1\n")])
}

const THIRD_PERSON: &str = "Mood=Ind|Number=Sing|Person=3|Tense=Pres";

#[test]
fn a_spreadsheet_gives_cases_and_json_gives_separable_verbs() {
    let german = german();
    assert_eq!(read(&german, "Buche", Noun), ["Buch Case=Dat Gender=Neut"]);
    assert_eq!(german.inflect("Buch", Noun, "Case=Dat").unwrap(), ["Buch"]);
    assert_eq!(read(&german, "Bonn", Noun), [""; 0]);
    assert_eq!(german.inflect("passen", Verb, THIRD_PERSON).unwrap(), ["passt"]);
    assert_eq!(read(&german, "anruft", Verb), [format!("anrufen {THIRD_PERSON} Particle=an")]);
    assert_eq!(read(&german, "überlegt", Verb), [format!("überlegen {THIRD_PERSON}")]);
    assert_eq!(german.inflect("überlegen", Verb, "Infix=Yes").unwrap(), ["zu überlegen"]);
}

#[test]
fn a_compound_is_read_and_inflected_by_its_head() {
    let german = german();
    for (lemma, plural) in [("Arbeitsbuch", "Arbeitsbücher"), ("Schulbuch", "Schulbücher"), ("EU-Buch", "EU-Bücher")]
    {
        assert_eq!(read(&german, plural, Noun)[0], format!("{lemma} Number=Plur Gender=Neut"));
        assert_eq!(german.inflect(lemma, Noun, "Number=Plur").unwrap(), [plural]);
    }
    assert_eq!(read(&german, "herunterzuladen", Verb), ["herunterladen Infix=Yes Particle=herunter"]);
    assert_eq!(german.inflect("herunterladen", Verb, THIRD_PERSON).unwrap(), ["herunterlädt"]);
    for word in ["Xyzbücher", "schulbücher", "Schulbucher", &"Schul".repeat(1000), "İİİbuch"] {
        assert_eq!(read(&german, word, Noun), [""; 0], "{word}");
    }
}

#[test]
fn a_wrong_description_is_refused_with_its_cause() {
    let refuses = |name: &str, description: &str, expected: &[&str]| {
        let sandbox = Sandbox::new();
        sandbox.write(name, "gato gato NCMS000\n");
        let settings = format!("{{ tables = '''[[tables]]\nfiles = 'own'\n{description}''' }}");
        sandbox.configure(&[&format!("own = {{ plugin = 'morphology', source = '{name}', settings = {settings} }}")]);
        sandbox.lexent(&["pull"]).fails(expected);
    };
    refuses("own", "format = 'freeling'\nclasses = [['^V', 'verb']]", &["own", "no tag that `classes` matches"]);
    refuses("own", "format = 'freeling'\nclasses = [['(', 'verb']]", &["`tables`", "unclosed group"]);
    refuses("own", "format = 'eagles'\nclasses = []", &["`eagles`", "`freeling`"]);
    refuses("own.dic", "format = 'hunspell'\nclasses = []", &["own.aff", "beside the dictionary"]);
}

#[test]
fn a_compound_names_its_head_and_is_as_offensive_as_its_parts() {
    let nouns =
        "lemma,pos,nominativ singular\nBuch,Substantiv,Buch\nScheiße,Substantiv,Scheiße\nFach,Substantiv,Fach\n";
    let german = analyzer("de", &[("nouns.csv", nouns)]);
    let first = |word| german.analyze(word).unwrap().into_iter().map(|own| (own.head, own.offensive)).next().unwrap();
    assert_eq!(first("Fachbuch"), ("Buch".into(), false));
    assert_eq!(first("Scheißbuch"), ("Buch".into(), true));
    assert_eq!(first("Vorfach"), (String::new(), false));
}

#[test]
fn a_german_ordinal_ends_no_sentence() {
    let sentences = german().tokenize("Sie kam am 4. März zum 2. Mal. Es waren 12. Dann ging sie.").unwrap().sentences;
    assert_eq!(Vec::from_iter(sentences.iter().map(|sentence| sentence.end)), [31, 44, 59]);
}
