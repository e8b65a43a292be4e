//! `Expand`, with the built-in resources.

use std::path::Path;

use lexent_grpc::proto::{ExpandRequest, Relation, Span};
use serde_json::{Value, json};

use crate::support::{Run, Sandbox, Server, assert_mentions, builtin, builtin_server};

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
fn a_programmer_gets_no_coffee_and_a_guest_does() {
    let server = builtin_server();
    let gets = |request, word: &str| {
        let terms = server.call::<ExpandRequest>(request).unwrap().terms;
        terms.iter().flat_map(|term| &term.expansions).any(|expansion| expansion.text == word)
    };
    for no_model in [false, true] {
        assert!(!gets(ExpandRequest { no_model, ..query("java string format") }, "coffee"));
    }
    assert!(!gets(query("install java"), "coffee") && !gets(query("java"), "coffee"));
    assert!(gets(query("cup of java with milk"), "coffee"));
    assert!(!gets(query("apache server crash"), "waiter") && gets(query("restaurant server tips"), "waiter"));
}

#[test]
fn the_nouns_of_a_long_query_get_their_other_number() {
    let request =
        ExpandRequest { no_model: true, ..query("i am looking for articles on the safety of a wooden ladder") };
    let terms = builtin_server().call(request).unwrap().terms;
    let forms = terms.iter().filter_map(|term| term.expansions.iter().find(|expansion| expansion.lemma == term.lemma));
    assert_eq!(Vec::from_iter(forms.map(|form| &form.text)), ["article", "safeties", "ladders"]);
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
    for request in [query(" "), query(&"a ".repeat(2100)), ExpandRequest { min_weight: Some(f64::NAN), ..query("a") }] {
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

/// Documents on three subjects. Each has six words of its subject's list.
fn documents(count: usize) -> Vec<String> {
    let subjects = [
        "java compiler applet programming language bytecode heap threads classes objects",
        "java coffee beverage beans espresso roast brewed milk mug grinder",
        "kubectl kubelet k8s pods cluster namespace ingress deployment helm couch",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let document = |number: usize| random.choose_multiple(subjects[number % 3].split(' '), 6).join(" and ") + ".";
    (0..count).map(document).collect()
}

/// The expansions and the related words that `expand --corpus` prints.
fn expand_with(corpus: &Path, text: &str) -> (Vec<String>, Vec<String>) {
    let response = builtin().args(["expand", "--no-model", "--json", text, "--corpus"]).arg(corpus).json();
    let items = |list: &Value| list.as_array().unwrap().clone();
    let texts = |words: Vec<Value>| {
        assert!(words.iter().all(|word| (0.04..=1.0).contains(&word["weight"].as_f64().unwrap())), "{words:?}");
        Vec::from_iter(words.iter().map(|word| word["text"].as_str().unwrap().to_owned()))
    };
    let expansions = items(&response["terms"]).iter().flat_map(|term| items(&term["expansions"])).collect();
    (texts(expansions), texts(items(&response["related"])))
}

#[test]
fn a_corpus_picks_senses_and_knows_its_own_jargon() {
    let sandbox = Sandbox::new();
    let corpus = sandbox.write("documents.txt", documents(150).join("\n"));
    let has = |words: &[String], word: &str| words.iter().any(|own| own == word);

    let (expansions, related) = expand_with(&corpus, "java heap");
    assert!(!has(&expansions, "coffee") && !has(&related, "coffee") && has(&related, "bytecode"), "{related:?}");
    assert!(!has(&related, "java") && !has(&related, "heap"));
    assert_eq!(expand_with(&corpus, "java grinder").0, ["coffee"]);

    let (_, related) = expand_with(&corpus, "Kubectl pod");
    assert!(["kubelet", "k8s", "pods"].iter().all(|word| has(&related, word)) && !has(&related, "java"), "{related:?}");
    // The corpus lacks "sofa" and "lounge", so "couch" stands in.
    let (expansions, related) = expand_with(&corpus, "sofa");
    assert!(expansions == ["couch"] && has(&related, "helm"), "{expansions:?} {related:?}");
    assert_eq!(expand_with(&corpus, "zxqv"), (vec![], vec![]));
}

#[test]
fn a_corpus_of_one_untidy_line_works_and_offers_no_slur_or_group() {
    let sandbox = Sandbox::new();
    let corpus =
        sandbox.write("one.txt", "\u{feff}\r\n<p>The Muslim <b>landlord</b> raised the fucking rent.</p>\r\n\r\n");
    let (_, mut related) = expand_with(&corpus, "rent");
    related.sort();
    assert_eq!(related, ["landlord", "raised"]);
}

#[test]
fn a_corpus_is_built_once_and_a_bad_one_is_refused() {
    let sandbox = Sandbox::new();
    let expand = |corpus: &str| sandbox.lexent(&["expand", "kubectl", "--corpus", corpus]);
    let builds = || expand("documents.txt").reports().contains("Building `corpus`");
    sandbox.write("documents.txt", documents(9).join("\n"));
    assert!(builds() && !builds());
    sandbox.write("documents.txt", documents(12).join("\n"));
    assert!(builds());

    sandbox.write("empty.txt", "\n \n");
    expand("empty.txt").fails(&["empty.txt", "has no word"]);
    expand("absent.txt").fails(&["absent.txt"]);
}

#[test]
fn a_corpus_past_the_limit_is_sampled_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("documents.txt", documents(300).join("\n"));
    let corpus =
        "corpus = { plugin = 'lsa', source = 'corpus:documents.txt', settings = { role = 'corpus', words = 300 } }";
    sandbox.edit("lexent.toml", |resources| resources + corpus);
    let mut expand = sandbox.lexent(&["expand", "kubectl"]);
    assert_mentions(&expand.reports(), &["sample", "300 of their 1800", "`words`"]);
    assert_mentions(&expand.succeeds(), &["related words:", "kubelet"]);
    sandbox.lexent(&["doctor"]).succeeds();
}

#[test]
fn a_server_takes_its_corpus_from_its_configuration() {
    let sandbox = Sandbox::new();
    sandbox.write("documents.txt", documents(30).join("\n"));
    sandbox.edit("lexent.toml", |resources| format!("[languages.en]\ncorpus = 'documents.txt'\n{resources}"));
    let server = Server::start(&mut sandbox.lexent(&[]));
    let related = server.call(query("kubectl")).unwrap().related;
    assert!(related.len() > 5 && related.is_sorted_by(|a, b| a.weight >= b.weight), "{related:?}");
    let heaviest = server.call(ExpandRequest { min_weight: Some(related[2].weight), ..query("kubectl") }).unwrap();
    assert_eq!(heaviest.related, related[..3]);
    assert_eq!(
        server.call(ExpandRequest { resources: vec!["-corpus".into()], ..query("kubectl") }).unwrap().related,
        []
    );

    let both = ["expand", "kubectl", "--corpus=documents.txt", "--server", &server.address];
    sandbox.lexent(&both).fails(&["from its configuration"]);
    let body = sandbox.lexent(&["expand", "kubectl", "--elasticsearch=body", "--server", &server.address]).json();
    let clauses = &body["query"]["bool"]["should"];
    assert_eq!(clauses[0], json!({ "match": { "body": "kubectl" } }));
    assert_eq!(clauses[1]["match_phrase"]["body"]["query"], related[0].text);
}

#[test]
fn evaluation_shows_the_gain_and_reads_a_collection_in_any_usual_form() {
    let (sandbox, texts) = (Sandbox::new(), documents(60));
    let lines = |line: &dyn Fn(usize) -> String| String::from_iter((0..texts.len()).map(line));
    let queries = ["bytecode", "espresso", "kubelet"];
    sandbox.write("d.jsonl", lines(&|id| format!("{}\n", json!({ "_id": id, "title": "", "text": texts[id] }))));
    sandbox.write(
        "q.jsonl",
        [0, 1, 2].map(|id| json!({ "id": id.to_string(), "text": queries[id] }).to_string()).join("\n"),
    );
    sandbox.write("pairs.tsv", lines(&|id| format!("{}\t{id}\n", id % 3)));
    sandbox.write("d.tsv", "\u{feff}id\ttext\r\n".to_owned() + &lines(&|id| format!("{id}\t{}\r\n", texts[id])));
    sandbox.write("q.tsv", "0\tbytecode\n1\tespresso\n2\tkubelet\n3\tnot judged\n");
    sandbox.write("trec.qrels", lines(&|id| format!("{} 0  {id} 1\n{} Q0 {id} 0\n", id % 3, (id + 1) % 3)));
    sandbox.write("beir.csv", "query-id,corpus-id,score\n".to_owned() + &lines(&|id| format!("{},{id},1\n", id % 3)));

    let evaluate = |files: [&str; 3]| {
        let mut command = sandbox.lexent(&["eval", "expansion", "--json"]);
        command.args(files);
        command
    };
    let report = evaluate(["d.jsonl", "q.jsonl", "pairs.tsv"]).json();
    assert_eq!(evaluate(["d.tsv", "q.tsv", "trec.qrels"]).json(), report);
    assert_eq!(evaluate(["d.tsv", "q.tsv", "beir.csv"]).json(), report);
    // BM25 finds exactly those documents of a subject that have the query's word.
    let found = (0..texts.len()).filter(|&id| texts[id].contains(queries[id % 3])).count();
    let map = |way: &str| report[way]["map"].as_f64().unwrap();
    assert!((map("bm25") - 100.0 * found as f64 / 60.0).abs() < 0.01, "{report}");
    assert!(map("expand") > 99.0 && map("rm3") > map("bm25") && map("expandWithoutCorpus") == map("bm25"), "{report}");
    assert_eq!((&report["expand"]["helped"], &report["expand"]["hurt"]), (&json!(100.0), &json!(0.0)));

    sandbox.write("other.qrels", "7 0 a 1\n");
    evaluate(["d.tsv", "q.tsv", "other.qrels"]).fails(&["other.qrels", "belong together"]);
    sandbox.write("bad.qrels", "0 0 3 1\n0 0 6 yes\n");
    evaluate(["d.tsv", "q.tsv", "bad.qrels"]).fails(&["bad.qrels", "2", "no number"]);
}
