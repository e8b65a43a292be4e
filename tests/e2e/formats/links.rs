//! The links that the lexicons derive: translation through English, backlinks, and a thesaurus's graph.

use lexent_sdk::Lexicon;
use lexent_sdk::proto::Relation;
use lexent_thesaurus::Thesaurus;
use lexent_wordnet::Wordnet;

use super::{neighbors, open};
use crate::support::{Run, Sandbox, assert_mentions};

fn related(lexicon: &impl Lexicon, lemma: &str, relation: Relation) -> Vec<String> {
    let links = neighbors(lexicon, lemma).into_iter().filter(|link| link.relation() == relation && link.lemma != lemma);
    links.map(|link| link.lemma).collect()
}

#[test]
fn mixed_offsets_are_placed_in_one_wordnet_and_linked_through_english() {
    let sandbox = Sandbox::new();
    let nouns = "00000010 03 n 01 building 0 000 | a structure\n\
        00000020 03 n 01 house 0 001 @ 00000010 n 0000 | a dwelling for one family\n\
        00000030 03 n 02 house 0 firm 0 000 | a business\n00000040 03 n 01 fish 0 001 @ 00000010 n 0000 | an animal\n";
    let index = "building n 1 0 1 0 00000010\nfirm n 1 0 1 0 00000030\nfish n 1 0 1 0 00000040\n\
        house n 2 0 2 0 00000020 00000030\n";
    for class in ["noun", "verb", "adj", "adv"] {
        sandbox.write(format!("new/data.{class}"), if class == "noun" { nouns } else { "" });
        sandbox.write(format!("new/index.{class}"), if class == "noun" { index } else { "" });
    }
    let table = |language: &str, name: &str, rows: &[(u32, &str, &str)]| {
        let row =
            |(id, words, gloss): &(_, _, _)| format!("INSERT INTO t VALUES ('n#{id:08}','{words}',NULL,'{gloss}');\n");
        sandbox.write(format!("old/{language}/{language}_{name}.sql"), String::from_iter(rows.iter().map(row)));
    };
    table("common", "relation", &[]);
    table("spanish", "index", &[]);
    table("english", "synset", &[(21, "house", "a dwelling for a family"), (40, "door", "a barrier")]);
    table(
        "spanish",
        "synset",
        &[(10, "edificio", ""), (21, "casa", ""), (30, "empresa", ""), (40, "puerta portal", "")],
    );

    let wordnet: Wordnet = open(&sandbox, &["old", "new"], &[("language", "spanish")]);
    assert_eq!(related(&wordnet, "casa", Relation::Hypernym), ["edificio"]);
    assert_eq!(related(&wordnet, "casa", Relation::Associated), ["empresa"]);
    // Both releases have this offset, so it gets the relations of neither.
    assert_eq!(related(&wordnet, "puerta", Relation::Synonym), ["portal"]);
    assert_eq!(related(&wordnet, "puerta", Relation::Hypernym), [""; 0]);
}

const MYTHES: &str = "UTF-8\nauto|1\n-|auto|wagen|fahrzeug (Oberbegriff)|vehikel (Oberbegriff)\n\
    wagen|1\n-|auto|wagen|fahrzeug (Oberbegriff)|vehikel (Oberbegriff)\nfahrzeug|1\n-|vehikel\n\
    karre|1\n(derb)|auto\nlimousine|1\n-|auto\n";

#[test]
fn backlinks_lead_to_the_head_words_that_list_a_word() {
    let sandbox = Sandbox::new();
    sandbox.write("own.dat", MYTHES);
    let thesaurus: Thesaurus = open(&sandbox, &["own.dat"], &[("backlinks", "true")]);
    let links = neighbors(&thesaurus, "auto").into_iter().filter(|link| link.relation() == Relation::Associated);
    let links = Vec::from_iter(links.map(|link| (link.lemma, link.mutual)));
    assert_eq!(links, [("limousine".into(), false), ("wagen".into(), true)]);
    assert_eq!(related(&open::<Thesaurus>(&sandbox, &["own.dat"], &[]), "auto", Relation::Associated), [""; 0]);
}

#[test]
fn a_thesaurus_can_serve_as_a_graph() {
    let sandbox = Sandbox::new();
    sandbox.write("own.dat", MYTHES);
    sandbox.configure(&["own = { plugin = 'thesaurus', source = 'own.dat', settings = { graph = true } }"]);
    assert_mentions(&sandbox.lexent(&["path", "wagen", "vehikel"]).succeeds(), &["auto, wagen", "hypernym", "vehikel"]);
}

#[test]
fn a_noun_does_not_get_the_meanings_of_a_verb_that_differs_in_letter_case() {
    let sandbox = Sandbox::new();
    sandbox.write("own.dat", "UTF-8\nwagen|2\n-|riskieren|wagen\n-|Auto|Wagen\n");
    let thesaurus: Thesaurus = open(&sandbox, &["own.dat"], &[]);
    assert_eq!(related(&thesaurus, "Wagen", Relation::Synonym), ["Auto"]);
    assert_eq!(related(&thesaurus, "wagen", Relation::Synonym), ["riskieren"]);
    assert_eq!(related(&thesaurus, "WAGEN", Relation::Synonym), ["riskieren", "Auto"]);
}
