//! `Suggest`, and the options that it shares with `Substitute`.

use lexent_grpc::proto::suggest_result::Outcome;
use lexent_grpc::proto::{OffsetUnit, PartOfSpeech, Substitute, SubstituteRequest, SuggestRequest, Suggestion};
use tokio_stream::StreamExt;
use tonic::Code;

use crate::support::{Run, apply, assert_mentions, assert_status, builtin, builtin_server, marked};

fn about(text: &str) -> SuggestRequest {
    SuggestRequest { text: text.into(), ..Default::default() }
}

fn texts(substitutes: &[Substitute]) -> Vec<&str> {
    substitutes.iter().map(|substitute| substitute.text.as_str()).collect()
}

fn target(text: &str, word: &Suggestion) -> String {
    let span = word.target.unwrap();
    text.chars().take(span.end as usize).skip(span.start as usize).collect()
}

#[test]
fn every_content_word_and_phrase_gets_substitutes_in_order() {
    let text =
        "# 🙂 Notes\n\nAnna **purchased** an enormous house for $20, and gave up `open(path)` at www.big.example.";
    let words = builtin_server().call(about(text)).unwrap().words;
    let targets = Vec::from_iter(words.iter().map(|word| target(text, word)));
    assert_eq!(targets[targets.len() - 4..], ["purchased", "enormous", "house", "gave up"]);
    assert!(targets.len() <= 5 && words.iter().all(|word| (1..=5).contains(&word.substitutes.len())), "{targets:?}");

    let [verb, adjective, ..] = &words[words.len() - 4..] else { unreachable!() };
    assert_eq!(
        (&*verb.lemma, verb.part_of_speech(), &*verb.substitutes[0].text),
        ("purchase", PartOfSpeech::Verb, "bought")
    );
    let rewritten = Vec::from_iter(adjective.substitutes.iter().map(|own| apply(text, own.edit.as_ref().unwrap())));
    assert!(rewritten.contains(&text.replace("an enormous", "a huge")), "{rewritten:?}");
}

#[test]
fn a_sentence_gets_the_same_suggestions_alone_and_in_a_paragraph() {
    let server = builtin_server();
    let sentence = "The tired children walked slowly to the small shop and bought fresh bread.";
    let run_on = "and the old farmer quickly sold another large field ".repeat(12);
    let alone = server.call(about(sentence)).unwrap().words;
    let together = server.call(about(&format!("{sentence} Then {run_on}."))).unwrap().words;
    assert!(alone.len() >= 7 && together.len() > alone.len() + 60, "{} and {}", alone.len(), together.len());
    assert_eq!(together[..alone.len()], alone);
}

#[test]
fn a_stream_answers_as_single_calls_do_and_bad_requests_are_refused() {
    let server = builtin_server();
    let wide = SuggestRequest { offset_unit: OffsetUnit::Utf16Units.into(), ..about("🙂 a big car") };
    let requests = [wide.clone(), about(" "), about("42 ... the")];
    let results = server.runtime.block_on(async {
        let results = server.client().suggest_stream(tokio_stream::iter(requests)).await.unwrap().into_inner();
        results.map(|result| result.unwrap().outcome.unwrap()).collect::<Vec<_>>().await
    });
    let [Outcome::Response(first), Outcome::Error(_), Outcome::Response(last)] = &results[..] else {
        panic!("{results:?}")
    };
    assert_eq!((first, first.words[0].target.unwrap().start), (&server.call(wide).unwrap(), 5));
    assert_eq!(last.words, []);

    assert_status(
        server.call(about(&"word ".repeat(4000))),
        Code::InvalidArgument,
        &["16384", "a paragraph at a time"],
    );
    assert_status(server.call(SuggestRequest { limit: 51, ..about("big") }), Code::InvalidArgument, &["`limit`"]);
    let exclude = vec!["a".repeat(201)];
    assert_status(server.call(SuggestRequest { exclude, ..about("big") }), Code::InvalidArgument, &["`exclude`"]);
}

#[test]
fn excluded_words_are_offered_in_no_form_and_others_take_their_place() {
    let server = builtin_server();
    let exclude = vec![" Buys ".to_owned(), String::new(), "acquire".into()];
    let single =
        server.call(SubstituteRequest { exclude: exclude.clone(), ..marked("She [purchased] a car.") }).unwrap();
    let all = server.call(SuggestRequest { exclude, ..about("She purchased a car.") }).unwrap();
    for (substitutes, limit) in [(&single.substitutes, 10), (&all.words[0].substitutes, 5)] {
        let texts = texts(substitutes);
        assert!(
            texts.len() == limit && !texts.iter().any(|text| text.contains("bought") || *text == "acquired"),
            "{texts:?}"
        );
    }
}

#[test]
fn simpler_words_come_first_and_much_rarer_ones_not_at_all() {
    let server = builtin_server();
    let ask = |simpler| server.call(SubstituteRequest { simpler, ..marked("They crossed a [vast] plain.") }).unwrap();
    let (plain, simpler) = (ask(false).substitutes, ask(true).substitutes);
    let place = |substitutes, word| texts(substitutes).iter().position(|text| *text == word).unwrap_or(10);
    assert!(place(&simpler, "big") < place(&plain, "big"), "{:?} and {:?}", texts(&simpler), texts(&plain));

    let words = server.call(SuggestRequest { simpler: true, limit: 50, ..about("It is a big house.") }).unwrap().words;
    let texts = texts(&words[0].substitutes);
    assert!(texts.contains(&"large") && !texts.contains(&"sizable"), "{texts:?}");
}

#[test]
fn substitutes_are_grouped_by_sense_with_its_gloss() {
    let server = builtin_server();
    let request = SubstituteRequest { limit: 30, ..marked("He is a [bright] boy.") };
    let plain = server.call(request.clone()).unwrap();
    let grouped = server.call(SubstituteRequest { group_by_sense: true, ..request }).unwrap();
    assert!(plain.senses.is_empty() && plain.substitutes == grouped.substitutes);

    let mut members = Vec::from_iter(grouped.senses.iter().flat_map(|sense| sense.substitutes.clone()));
    members.sort();
    assert_eq!(members, Vec::from_iter(0..30));
    let gloss_of = |word: &str| {
        let index = texts(&grouped.substitutes).iter().position(|text| *text == word).unwrap() as u32;
        &grouped.senses.iter().find(|sense| sense.substitutes.contains(&index)).unwrap().gloss
    };
    assert_mentions(gloss_of("smart"), &["learning"]);
    assert!(grouped.senses.len() > 2 && grouped.senses.last().unwrap().gloss.is_empty());
}

#[test]
fn the_command_prints_a_line_for_each_word() {
    let output =
        builtin().args(["suggest", "She purchased an automobile.", "--limit", "1", "--exclude", "acquire"]).succeeds();
    assert_eq!(output, "purchased   bought\nautomobile  car\n");
}
