//! What `Entail` answers with the built-in resources.

use lexent_grpc::proto::{EntailRequest, Label, OffsetUnit, Probabilities, Relation, Span};

use crate::support::{Run, Sandbox, Server, builtin, builtin_server, filler, fixture, pair, slice};

/// Checks the label, and gives the evidence.
#[track_caller]
fn check(server: &Server, text: &str, hypothesis: &str, label: Label) -> String {
    let response = server.entail(text, hypothesis).unwrap();
    assert_eq!((response.label(), response.entailed), (label, label == Label::Entailment), "for {hypothesis:?}");
    let Probabilities { entailment, neutral, contradiction } = response.probabilities.unwrap();
    assert!((entailment + neutral + contradiction - 1.0).abs() < 1e-9);
    assert_eq!(response.probability, entailment);
    slice(text, response.evidence)
}

#[test]
fn each_label_is_given() {
    let server = builtin_server();
    assert_eq!(check(&server, " A poodle sleeps.\n", "A dog sleeps.", Label::Entailment), "A poodle sleeps.");
    check(&server, "Tom purchased a car.", "Tom bought a vehicle.", Label::Entailment);
    check(&server, "Ana bought a bicycle.", "Ana bought a red bicycle.", Label::Neutral);
    check(&server, "The drug was not approved.", "The drug was approved.", Label::Contradiction);
}

#[test]
fn a_long_text_is_searched_to_its_end() {
    let server = builtin_server();
    let text = format!("{}The shop is shut.", filler(400));
    assert_eq!(check(&server, &text, "The shop is open.", Label::Contradiction), "The shop is shut.");

    let text = format!("{0}Zoë’s 😀 children bought two lamps. {0}", filler(6_000));
    assert_eq!(check(&server, &text, "A child buys lamps.", Label::Entailment), "Zoë’s 😀 children bought two lamps.");
    assert!(!server.entail(&text, "The harbour froze in March.").unwrap().entailed);
}

#[test]
fn a_long_text_with_no_punctuation_is_searched_too() {
    let server = builtin_server();
    let filler = filler(300).replace('.', "").to_lowercase();
    let text = format!("{filler}the bridge collapsed during the storm {filler}");
    let evidence = check(&server, &text, "The bridge collapsed.", Label::Entailment);
    assert!(evidence.contains("bridge collapsed") && evidence.len() < 500, "{evidence}");
}

#[test]
fn a_text_with_no_spaces_or_no_words_is_answered() {
    let server = builtin_server();
    for text in ["字".repeat(20_000), "\u{fdfa}".repeat(2_000), "?!".repeat(10_000)] {
        assert!(!server.entail(&text, "A dog sleeps on the sofa.").unwrap().entailed);
    }
}

#[test]
fn evidence_is_counted_in_the_unit_asked_for() {
    let server = builtin_server();
    for (unit, end) in [(OffsetUnit::CodePoints, 9), (OffsetUnit::Utf8Bytes, 13), (OffsetUnit::Utf16Units, 10)] {
        let request = EntailRequest {
            text: "😀 Zoë ran".into(),
            hypothesis: "Zoë moved.".into(),
            offset_unit: unit.into(),
            ..Default::default()
        };
        assert_eq!(server.call(request).unwrap().evidence, Some(Span { start: 0, end }));
    }
}

#[test]
fn the_evidence_is_the_sentence_that_decides() {
    let text = "It rained all day. The museum opened in 1931. Nobody came.";
    assert_eq!(
        check(&builtin_server(), text, "The museum opened in 1931.", Label::Entailment),
        "The museum opened in 1931."
    );
}

#[test]
fn a_fact_is_found_in_distant_sentences_behind_a_pronoun_and_in_other_words() {
    let (server, filler) = (builtin_server(), filler(150));
    let parts = |facts: &[&str], hypothesis| {
        let text = format!("{filler}{}{filler}", facts.join(&filler));
        let response = server.entail(&text, hypothesis).unwrap();
        response
            .entailed
            .then(|| Vec::from_iter(response.evidence_parts.iter().map(|&span| slice(&text, Some(span)) + " ")))
    };
    let distant = ["Ada Okafor founded Helix Labs. ", "Helix Labs is based in Turin. "];
    assert_eq!(parts(&distant, "Ada Okafor founded a firm that is based in Turin.").unwrap(), distant);
    let pronoun = ["Irene Voss is a chemist. She won the Wolf Prize. "];
    assert_eq!(parts(&pronoun, "Irene Voss won the Wolf Prize.").unwrap(), pronoun);
    let reworded = ["The physician purchased an automobile. "];
    assert_eq!(parts(&reworded, "A doctor bought a car.").unwrap(), reworded);

    let other = ["Irene Voss is a chemist. ", "Dora Lind is a physicist. She won the Wolf Prize. "];
    assert_eq!(parts(&other, "Irene Voss won the Wolf Prize."), None);
}

#[test]
fn a_fact_with_no_shared_word_is_found_in_a_long_text() {
    let (server, fact) = (builtin_server(), "Ann's heart stopped for good on Monday.");
    let rain = "It rained all day. ".repeat(40);
    let text = format!("{rain}{fact} {rain}");
    assert_eq!(check(&server, &text, "A woman died.", Label::Entailment), fact);
    check(&server, &text, "A woman got married.", Label::Neutral);

    let fact = "The blaze gutted the warehouse.";
    let text = format!("{0}{fact} {0}", filler(150));
    assert_eq!(check(&server, &text, "Something burned.", Label::Entailment), fact);
    check(&server, &filler(300), "Something burned.", Label::Neutral);
}

#[test]
fn partial_support_counts_less_in_a_longer_text() {
    let server = builtin_server();
    let probability = |sentences| {
        let text = format!("{0}The firm laid off forty welders. {0}", filler(sentences));
        server.entail(&text, "The firm cut its workforce.").unwrap().probability
    };
    let (short, long) = (probability(35), probability(700));
    assert!(0.5 < long && long < short - 0.02, "{short} and {long}");
}

#[test]
fn a_plain_italian_inference_gets_a_high_probability() {
    let request = pair("Il gatto nero dorme sul divano.", "Un gatto dorme.");
    let response = builtin_server().call(EntailRequest { language: "it".into(), ..request }).unwrap();
    assert!(response.probability > 0.9, "{}", response.probability);
}

#[test]
fn eval_gives_the_balanced_accuracy_of_each_kind() {
    let sandbox = Sandbox::new();
    let rows = [
        ("a", "sleeps", "yes"),
        ("a", "sleeps", "yes"),
        ("a", "flies", "yes"),
        ("a", "flies", "no"),
        ("b", "flies", "no"),
    ];
    let rows = rows.map(|(kind, verb, label)| format!("{kind},A dog sleeps.,A dog {verb}.,{label}\n"));
    let pairs = sandbox.write("pairs.csv", format!("kind,text,hypothesis,label\n{}", rows.concat()));
    let report = builtin().args(["eval", "entailment", "--json"]).arg(&pairs).json();
    assert_eq!((&report["kinds"]["a"]["accuracy"], &report["kinds"]["b"]["pairs"]), (&75.0.into(), &1.into()));
    assert!((report["kinds"]["a"]["balancedAccuracy"].as_f64().unwrap() - 250.0 / 3.0).abs() < 0.01, "{report}");
    assert!(report["kinds"]["b"].get("balancedAccuracy").is_none());
    assert!(builtin().args(["eval", "entailment"]).arg(&pairs).succeeds().contains("balanced accuracy 83.33"));
}

#[test]
fn fused_says_what_it_aligned_and_why() {
    let (text, hypothesis) = ("Mary has never owned a dog.", "Mary has never owned a terrier.");
    let response = builtin_server().call(EntailRequest { explain: true, ..pair(text, hypothesis) }).unwrap();
    let step = response.alignments.last().unwrap();
    let words = [slice(hypothesis, step.hypothesis), slice(text, step.text), slice(text, step.reversed_by)];
    assert_eq!((words, step.relation()), (["terrier", "dog", "never"].map(String::from), Relation::Hyponym));
    assert!(response.entailed && response.reason.contains("“never” turns the direction round"), "{}", response.reason);
    assert!(response.features.iter().any(|feature| feature.name == "rouge_l" && feature.contribution.is_some()));
    let plain = builtin_server().entail(text, hypothesis).unwrap();
    assert_eq!((plain.probability, &*plain.method, &*plain.reason), (response.probability, "fused", ""));
}

#[test]
fn a_cycle_among_the_verbs_of_a_wordnet_ends_the_search() {
    let wordnet = format!("languages.en.resources.wordnet.source={}", fixture("wordnet").display());
    let response = builtin().args(["entail", "They glim.", "They sing.", "--json", "--set", &wordnet]).json();
    assert_eq!(response["entailed"], false);
}
