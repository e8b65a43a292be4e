//! What `Check` answers with the built-in resources, and how its checker is trained.

use std::collections::BTreeMap;

use lexent_grpc::proto::{CheckRequest, Citation, Claim, OffsetUnit, Passage, Span, Verdict};
use serde::Deserialize;
use serde_json::json;

use crate::support::{Run, Sandbox, assert_mentions, builtin_server, filler, fixture, slice};

fn request(answer: &str, passages: &[(&str, &str)]) -> CheckRequest {
    let passages = passages.iter().map(|&(id, text)| Passage { id: id.into(), text: text.into() });
    CheckRequest { answer: answer.into(), passages: passages.collect(), ..Default::default() }
}

#[test]
fn each_sentence_gets_its_verdict_with_ids_and_spans() {
    let guide = format!("😀 {0}The tower opened in 1889. {0}", filler(100));
    let passages = [
        ("life", "Marie Curie was born in Warsaw. Curie died in 1934."),
        ("husband", "Pierre Curie was born in Paris."),
        ("guide", &guide),
        ("blog", "We loved the view. The tower opened in 1899."),
    ];
    let answer =
        "Marie Curie was born in Warsaw. Curie died in 1944. Bananas are rich in potassium. The tower opened in 1889.";
    let claims = builtin_server().call(request(answer, &passages)).unwrap().claims;
    let quote = |citations: &[Citation]| {
        let text = |id: &str| passages.iter().find(|passage| passage.0 == id).unwrap().1;
        String::from_iter(
            citations.iter().map(|own| format!("{}: {}", own.passage_id, slice(text(&own.passage_id), own.span))),
        )
    };
    let found = claims
        .iter()
        .map(|claim| (claim.verdict(), claim.disputed, quote(&claim.supporting), quote(&claim.contradicting)));
    let expected = [
        (Verdict::Supported, false, "life: Marie Curie was born in Warsaw.", ""),
        (Verdict::Contradicted, false, "", "life: Curie died in 1934."),
        (Verdict::Unsupported, false, "", ""),
        (Verdict::Supported, true, "guide: The tower opened in 1889.", "blog: The tower opened in 1899."),
    ];
    assert_eq!(
        Vec::from_iter(found),
        expected.map(|(verdict, disputed, pro, contra)| (verdict, disputed, pro.into(), contra.into()))
    );
    for claim in claims {
        assert_eq!(
            (slice(answer, claim.span), claim.probability > 0.5),
            (claim.text.clone(), claim.verdict() == Verdict::Supported)
        );
    }
}

#[test]
fn a_pronoun_of_the_answer_means_what_the_answer_named() {
    let server = builtin_server();
    let english = "Penguins cannot fly. Terns can fly far. The tower opened in 1889. The bridge opened in 1884.";
    let italian = "Dante nacque a Firenze. Petrarca nacque ad Arezzo.";
    let cases = [
        ("en", "Eiffel built the tower. It opened in 1884.", "The tower opened in 1884.", Verdict::Contradicted),
        ("en", "The bridge is long. It opened in 1884.", "The bridge opened in 1884.", Verdict::Supported),
        ("en", "Penguins nest on ice. They can fly far.", "Penguins can fly far.", Verdict::Contradicted),
        ("en", "The tower is tall. Its lifts are red.", "The tower's lifts are red.", Verdict::Unsupported),
        ("en", "The tower is tall. It is possible to climb.", "", Verdict::Unsupported),
        ("en", "He was born on a farm. He liked red lamps.", "", Verdict::Unsupported),
        ("en", "Apollo 8 was a mission. It had red lamps.", "Apollo 8 had red lamps.", Verdict::Unsupported),
        ("it", "Dante scrisse la Commedia. Nacque ad Arezzo.", "Dante nacque ad Arezzo.", Verdict::Contradicted),
    ];
    for (language, answer, read_as, verdict) in cases {
        let source = if language == "en" { english } else { italian };
        let claims = server
            .call(CheckRequest { language: language.into(), ..request(answer, &[("a", source)]) })
            .unwrap()
            .claims;
        assert_eq!((&*claims[1].read_as, claims[1].verdict()), (read_as, verdict), "{answer}");
    }
}

#[test]
fn a_long_claim_is_found_where_the_source_has_a_pronoun_for_its_name() {
    let deed = "travelled by night train to a small northern town in December, carrying two trunks of borrowed books and a violin.";
    let source = format!("{}Halvorsen left school early. The winter was hard. Money was short. He {deed}", filler(100));
    let claims = builtin_server().call(request(&format!("Halvorsen {deed}"), &[("a", &source)])).unwrap().claims;
    assert_eq!(claims[0].verdict(), Verdict::Supported);
}

#[test]
fn a_sentence_that_is_too_long_fails_alone() {
    let answer = format!("{}. The shop is shut.", "The shop sells ".to_owned() + &"red lamps and ".repeat(200));
    let claims = builtin_server().call(request(&answer, &[("a", "The shop is shut.")])).unwrap().claims;
    assert_eq!(Vec::from_iter(claims.iter().map(|claim| claim.verdict())), [Verdict::Unspecified, Verdict::Supported]);
    assert_mentions(&format!("{:?}", claims[0].error), &["INVALID_ARGUMENT", "tokens"]);
}

/// A line of `check.jsonl`.
#[derive(Deserialize)]
struct Case {
    language: String,
    question: String,
    answer: String,
    sources: Vec<String>,
    expect: Vec<Expectation>,
}

#[derive(Deserialize)]
struct Expectation {
    quote: String,
    verdict: String,
    /// Whether the quote is just the wrong words.
    #[serde(default)]
    exact: bool,
}

impl Expectation {
    fn holds(&self, answer: &str, claims: &[Claim]) -> bool {
        let start = answer.find(&self.quote).unwrap() as u32;
        let overlaps = |span: &Span| span.start < start + self.quote.len() as u32 && start < span.end;
        let claims = Vec::from_iter(claims.iter().filter(|claim| overlaps(&claim.span.unwrap())));
        let all_are = |verdict| claims.iter().all(|claim| claim.verdict() == verdict);
        let marked = || claims.iter().flat_map(|claim| &claim.unsupported_spans);
        let is_tight = marked().map(|span| (span.end - span.start) as usize).sum::<usize>() <= 3 * self.quote.len();
        match &*self.verdict {
            "supported" => !claims.is_empty() && all_are(Verdict::Supported),
            "no_claim" => all_are(Verdict::NoClaim),
            _ if self.exact => marked().any(overlaps) && is_tight,
            _ => marked().next().is_some(),
        }
    }
}

#[test]
fn most_expectations_of_each_verdict_hold_in_each_language() {
    let server = builtin_server();
    let mut outcomes = BTreeMap::<_, Vec<_>>::new();
    for line in std::fs::read_to_string(fixture("check.jsonl")).unwrap().lines() {
        let Case { language, question, answer, sources, expect } = serde_json::from_str(line).unwrap();
        let passages = Vec::from_iter(sources.iter().map(|source| ("", source.as_str())));
        let offset_unit = OffsetUnit::Utf8Bytes.into();
        let request = CheckRequest { language: language.clone(), question, offset_unit, ..request(&answer, &passages) };
        let claims = server.call(request).unwrap().claims;
        for expectation in expect {
            let failure = (!expectation.holds(&answer, &claims)).then_some(expectation.quote);
            outcomes.entry((language.clone(), expectation.verdict)).or_default().push(failure);
        }
    }
    for (group, outcomes) in outcomes {
        let failures = Vec::from_iter(outcomes.iter().flatten());
        assert!(10 * failures.len() <= outcomes.len(), "{group:?}: of {}, these fail: {failures:?}", outcomes.len());
    }
}

#[test]
fn a_citation_holds_only_for_the_passage_that_supports_the_claim() {
    let passages = [("fees", "The monthly fee is $9."), ("hours", "The branch closes at 17:30 on weekdays.")];
    let answer = "The fee is nine dollars a month [fees]. On weekdays the branch closes at 5:30 pm [1][hours] [7].";
    let claims = builtin_server().call(request(answer, &passages)).unwrap().claims;
    let cited = claims.iter().flat_map(|claim| &claim.cited);
    let cited = Vec::from_iter(cited.map(|own| (slice(answer, own.span), &*own.passage_id, own.supports)));
    let expected = [("[fees]", "fees", true), ("[1]", "fees", false), ("[hours]", "hours", true), ("[7]", "", false)];
    assert_eq!(cited, expected.map(|(marker, id, supports)| (marker.to_owned(), id, supports)));
}

#[test]
fn an_invented_address_is_marked_even_in_a_courtesy() {
    let answer = "Feel free to write to care@shop.example if you need anything else!";
    let claims = builtin_server().call(request(answer, &[("a", "Write to help@shop.example.")])).unwrap().claims;
    assert_eq!(slice(answer, claims[0].unsupported_spans.first().copied()), "care@shop.example");
}

#[test]
fn another_method_reads_the_answer_alike_and_marks_whole_sentences() {
    let answer = "# Hours\n\nThe shop is open [1].";
    let request = CheckRequest { method: "neural".into(), ..request(answer, &[("", "The shop is shut.")]) };
    let claims = builtin_server().call(request).unwrap().claims;
    assert_eq!(Vec::from_iter(claims.iter().map(|own| own.verdict())), [Verdict::NoClaim, Verdict::Contradicted]);
    assert_eq!((&*claims[1].read_as, claims[1].unsupported_spans[0]), ("The shop is open.", claims[1].span.unwrap()));
}

/// Answers in which one word is always wrong, for the tiny model, which knows few other words.
fn labelled_answers(wrong: &str, right: &str) -> String {
    let line = |number: usize| {
        let word = if number.is_multiple_of(2) { wrong } else { right };
        let spans = Vec::from_iter((word == wrong).then(|| json!({ "start": 3, "end": 3 + word.len() })));
        let (source, answer) = (format!("It {number}."), format!("It {word} lamp."));
        format!("{}\n", json!({ "sources": [source], "answer": answer, "spans": spans, "no_claims": [] }))
    };
    (0..80).map(line).collect()
}

#[test]
fn a_trained_checker_serves_only_with_its_own_pair_model() {
    let sandbox = Sandbox::new();
    sandbox.write("answers.jsonl", labelled_answers("the", "a"));
    let train =
        |output: &str| sandbox.lexent(&["train", "check", "answers.jsonl", "--cache", "kept", "--json", "-o", output]);
    assert_eq!(train("first.safetensors").json()["answers.jsonl"]["balancedAccuracy"], 100.0);
    let kept = sandbox.files("kept");
    std::fs::write(&kept[0], "damaged").unwrap();
    train("again.safetensors").succeeds();
    let bytes = |name| std::fs::read(sandbox.path(name)).unwrap();
    assert!(bytes("first.safetensors") == bytes("again.safetensors") && sandbox.files("kept").len() == kept.len());

    sandbox.edit("lexent.toml", |config| format!("[languages.en]\nchecker = 'first.safetensors'\n{config}"));
    let check = |answer: &str| sandbox.lexent(&["check", answer, "--passage", "It 500.", "--json"]);
    assert_eq!(check("It the lamp.").json()["claims"][0]["unsupportedSpans"], json!([{ "start": 3, "end": 6 }]));
    assert_eq!(check("It a lamp.").json()["supported"], true);

    // Adapting needs no marked words.
    let claim =
        |claim, supported| format!("{}\n", json!({ "sources": ["It 1."], "claim": claim, "supported": supported }));
    sandbox.write("answers.jsonl", claim("It the lamp.", false) + &claim("It a lamp.", true));
    train("adapted.safetensors").succeeds();
    assert!(bytes("adapted.safetensors") != bytes("first.safetensors"));
    train("new.safetensors").arg("--from-scratch").fails(&["wrong words are marked", "`spans`"]);

    sandbox.fine_tune("pair");
    check("It a lamp.").fails(&["first.safetensors", "another pair model", "lexent train check"]);
}

#[test]
fn the_stored_checker_of_every_release_opens() {
    let (sandbox, path) = (Sandbox::new(), fixture("stored/checker-1.safetensors"));
    sandbox.edit("lexent.toml", |config| format!("[languages.en]\nchecker = '{}'\n{config}", path.display()));
    let supported =
        |answer| sandbox.lexent(&["check", answer, "--passage", "It 500.", "--json"]).json()["supported"].clone();
    assert_eq!([supported("It the lamp."), supported("It a lamp.")], [false, true]);
}
