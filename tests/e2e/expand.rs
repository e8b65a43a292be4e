//! `Expand`, with the built-in resources.

use lexent_grpc::proto::{ExpandRequest, Relation, Span};

use crate::support::{Run, Sandbox, builtin, builtin_server};

fn query(query: &str) -> ExpandRequest {
    ExpandRequest { query: query.into(), ..Default::default() }
}

#[test]
fn words_get_the_synonyms_of_their_sense_with_or_without_a_model() {
    let server = builtin_server();
    for no_model in [false, true] {
        let words = |text| {
            let terms = server.call(ExpandRequest { no_model, ..query(text) }).unwrap().terms;
            assert!(
                terms.iter().all(|term| term.expansions.is_sorted_by(|a, b| 1.0 >= a.weight && a.weight >= b.weight))
            );
            Vec::from_iter(terms.into_iter().flat_map(|term| term.expansions).map(|expansion| expansion.text))
        };
        let has = |text, word: &str| words(text).iter().any(|own| own == word);
        assert!(has("cheap cars", "inexpensive") && has("cheap cars", "automobiles"));
        assert!(has("sofa", "couch") && has("botany plant", "flora") && !has("industrial labor plant", "flora"));
        assert_eq!(words("the zxqv apple iphone 15"), [""; 0]);
    }
}

#[test]
fn a_phrase_is_one_term() {
    let terms = builtin_server().call(query("😀 hot dogs")).unwrap().terms;
    assert_eq!((terms.len(), terms[0].span, &*terms[0].lemma), (1, Some(Span { start: 2, end: 10 }), "hot dog"));
}

#[test]
fn hypernyms_and_hyponyms_come_on_request() {
    let server = builtin_server();
    let relation = |request, word: &str| {
        let terms = server.call(ExpandRequest { limit: 50, ..request }).unwrap().terms;
        terms[0].expansions.iter().find(|expansion| expansion.text == word).map(|expansion| expansion.relation())
    };
    assert_eq!(relation(query("sofa"), "seat"), None);
    assert_eq!(relation(ExpandRequest { hypernyms: true, ..query("sofa") }, "seat"), Some(Relation::Hypernym));
    assert_eq!(relation(ExpandRequest { hyponyms: true, ..query("sofa") }, "divan"), Some(Relation::Hyponym));
}

#[test]
fn an_empty_or_overlong_query_is_refused() {
    let server = builtin_server();
    for request in [query(" "), query(&"a ".repeat(600)), ExpandRequest { min_weight: Some(f64::NAN), ..query("a") }] {
        assert_eq!(server.call(request).unwrap_err().code(), tonic::Code::InvalidArgument);
    }
}

#[test]
fn synonym_rules_keep_to_the_corpus_and_its_senses_with_hypernyms_one_way() {
    let (sandbox, server) = (Sandbox::new(), builtin_server());
    let log = "\u{feff}cheap sofa\r\nleather couch\r\n\r\npoodle grooming\r\nfeeding dogs\r\nriver bank fishing\r\nsavings deposit, =>\r\n";
    let mut command = builtin();
    command.args(["synonyms", "--server", &server.address]).arg(sandbox.write("queries.txt", log));
    assert_eq!(command.succeeds(), "couch, sofa\npoodle => poodle, dogs\n");
    assert_eq!(command.arg("--hypernyms=query").succeeds(), "couch, sofa\ndogs => dogs, poodle\n");
}
