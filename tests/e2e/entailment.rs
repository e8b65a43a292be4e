//! What `Entail` answers with the built-in resources.

use lexent_grpc::proto::{EntailRequest, Label, OffsetUnit, Probabilities, Span};

use crate::support::{Server, builtin_server};

/// Checks the label, and gives the evidence.
#[track_caller]
fn check(server: &Server, text: &str, hypothesis: &str, label: Label) -> String {
    let response = server.entail(text, hypothesis).unwrap();
    assert_eq!((response.label(), response.entailed), (label, label == Label::Entailment), "for {hypothesis:?}");
    let Probabilities { entailment, neutral, contradiction } = response.probabilities.unwrap();
    assert!((entailment + neutral + contradiction - 1.0).abs() < 1e-9);
    assert_eq!(response.probability, entailment);
    let Span { start, end } = response.evidence.unwrap();
    text.chars().take(end as usize).skip(start as usize).collect()
}

fn filler(sentences: usize) -> String {
    let subjects = ["The baker", "A sailor", "Our neighbour", "The old judge", "Her cousin"];
    let deeds =
        ["painted a fence", "lost an umbrella", "counted the boats", "wrote a letter", "fed the hens", "sang", "ran"];
    (0..sentences).map(|index| format!("{} {} on day {index}. ", subjects[index % 5], deeds[index % 7])).collect()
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
        assert_eq!(server.judge(request).unwrap().evidence, Some(Span { start: 0, end }));
    }
}
