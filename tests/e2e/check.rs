//! What `Check` answers with the built-in resources.

use lexent_grpc::proto::{CheckRequest, Citation, Passage, Verdict};

use crate::support::{assert_mentions, builtin_server, filler, slice};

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
