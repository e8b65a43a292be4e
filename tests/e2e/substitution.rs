//! What `Substitute` answers with the built-in resources.

use lexent_grpc::proto::{Edit, OffsetUnit, PartOfSpeech, Span, SubstituteRequest, SubstituteResponse};

use crate::support::{Server, apply, builtin_server, marked};

fn texts(response: &SubstituteResponse) -> Vec<&str> {
    response.substitutes.iter().map(|substitute| substitute.text.as_str()).collect()
}

/// One of the first five substitutes is `wanted`, or turns the sentence into that. None of the first
/// ten is `unwanted`.
#[track_caller]
fn check(server: &Server, sentence: &str, wanted: &str, unwanted: &[&str]) {
    let request = marked(sentence);
    let response = server.substitute(request.clone()).unwrap();
    let texts = texts(&response);
    let rewritten =
        response.substitutes.iter().map(|substitute| apply(&request.text, substitute.edit.as_ref().unwrap()));
    let found = rewritten.zip(&texts).take(5).any(|(rewritten, text)| rewritten == wanted || *text == wanted);
    assert!(found && !texts.iter().any(|text| unwanted.contains(text)), "{sentence:?} gave {texts:?}");
}

#[test]
fn substitutes_have_the_form_of_the_target() {
    let server = builtin_server();
    check(&server, "She has [purchased] a new car.", "bought", &["buy", "buyed", "sold"]);
    check(&server, "The [children] were playing outside.", "kids", &["kid", "child"]);
    check(&server, "We are [beginning] to understand.", "starting", &["start", "begin"]);
    check(&server, "He [runs] a small bakery in town.", "operates", &["operate", "sprints"]);
    check(&server, "She was the [brightest] student in the class.", "smartest", &["bright", "dullest"]);
    check(&server, "He [gave up] smoking.", "quit", &["give up", "quitted", "donated up"]);
    check(&server, "She has [selected] a hat.", "chosen", &["chose"]);
    check(&server, "Yesterday she [selected] a hat.", "chose", &["chosen"]);
}

#[test]
fn the_context_picks_the_part_of_speech() {
    let server = builtin_server();
    check(&server, "They will [book] a table for two.", "reserve", &["volume", "novel"]);
    check(&server, "I read a good [book] last week.", "novel", &["reserve"]);
    check(&server, "I [saw] a fox in the garden.", "noticed", &["see", "sawed", "notice"]);
}

#[test]
fn substitutes_have_the_case_of_the_target() {
    let server = builtin_server();
    check(&server, "[Big] U.K. firms won't re-hire.", "Large U.K. firms won't re-hire.", &["large"]);
    check(&server, "THIS IS A [HUGE] MISTAKE.", "THIS IS AN ENORMOUS MISTAKE.", &["big", "Big"]);
}

#[test]
fn the_article_is_mended() {
    let server = builtin_server();
    check(&server, "It was an [enormous] ship.", "It was a huge ship.", &["tiny"]);
    check(&server, "He is a [truthful] man.", "He is an honest man.", &["dishonest"]);
    check(&server, "A **[truthful]** man spoke.", "An **honest** man spoke.", &[]);
}

#[test]
fn antonyms_are_not_offered() {
    let server = builtin_server();
    check(&server, "Prices [increased] sharply last year.", "rose", &["decreased", "fell", "dropped", "declined"]);
    check(&server, "The soup is too [hot] to eat.", "warm", &["cold", "cool"]);
}

#[test]
fn names_function_words_and_non_words_get_an_empty_list() {
    let server = builtin_server();
    for sentence in
        ["We met [Bill] on Friday.", "Then [it] rained.", "She [has] left.", "The [zxqv] fell.", "Two [dogss] barked."]
    {
        assert_eq!(texts(&server.substitute(marked(sentence)).unwrap()), [""; 0], "in {sentence:?}");
    }
}

#[test]
fn special_tokens_in_the_text_are_ordinary_text() {
    let server = builtin_server();
    check(&server, "Type [MASK] or <mask> or </s> in the [big] box.", "large", &[]);
}

#[test]
fn composed_and_decomposed_accents_give_the_same_substitutes() {
    let server = builtin_server();
    let [composed, decomposed] =
        ["We met at the [Café].", "We met at the [Cafe\u{301}]."].map(|text| server.substitute(marked(text)).unwrap());
    assert!(texts(&composed).contains(&"Restaurant"));
    assert_eq!(texts(&composed), texts(&decomposed));
}

#[test]
fn scores_descend_and_the_limit_holds() {
    let server = builtin_server();
    let ask = |limit| server.substitute(SubstituteRequest { limit, ..marked("The soup is [hot].") }).unwrap();
    let (usual, many) = (ask(0), ask(50));
    assert_eq!((usual.substitutes.len(), many.substitutes.len()), (10, 50));
    assert_eq!(usual.substitutes, many.substitutes[..10]);
    assert!(many.substitutes.is_sorted_by(|a, b| a.score >= b.score));
    assert!(many.substitutes.iter().map(|substitute| substitute.score).sum::<f64>() <= 1.0);
    assert!(texts(&many).iter().all(|text| text.chars().all(|c| c.is_ascii_alphabetic() || " -'".contains(c))));
    assert_eq!((&*usual.language, &*usual.method), ("en", "fused"));
}

#[test]
fn each_offset_unit_finds_the_word() {
    let server = builtin_server();
    let units = [
        (OffsetUnit::Unspecified, 15),
        (OffsetUnit::CodePoints, 15),
        (OffsetUnit::Utf8Bytes, 19),
        (OffsetUnit::Utf16Units, 16),
    ];
    for (unit, start) in units {
        let span = Span { start, end: start + 3 };
        // A caret selects the word that it is in, or beside.
        for target in [
            span,
            Span { start, end: start },
            Span { start: start + 1, end: start + 1 },
            Span { start: span.end, ..span },
        ] {
            let request = SubstituteRequest {
                target: Some(target),
                offset_unit: unit.into(),
                ..marked("🙂 The café was [big].")
            };
            let response = server.substitute(request).unwrap();
            assert_eq!(response.target, Some(span), "{unit:?}");
            let large = response.substitutes.iter().find(|substitute| substitute.text == "large").unwrap();
            assert_eq!(large.edit, Some(Edit { start, end: span.end, replacement: "large".into() }));
        }
    }
}

#[test]
fn a_long_document_gives_what_the_sentence_does() {
    let server = builtin_server();
    let sentence = "After months of saving she has finally [purchased] a new car.";
    let filler = "The committee met again and nothing much was decided. ".repeat(5_000);
    let alone = server.substitute(marked(sentence)).unwrap();
    let buried = server.substitute(marked(&format!("{filler}{sentence} {filler}"))).unwrap();
    assert_eq!(texts(&alone), texts(&buried));
    assert_eq!(buried.target.unwrap().start, alone.target.unwrap().start + filler.len() as u32);
}

#[test]
fn the_caller_may_give_the_lemma_and_the_candidates() {
    let server = builtin_server();
    let candidates = ["eat", "buy", "acquired", "zxqv"].map(String::from).to_vec();
    let response =
        server.substitute(SubstituteRequest { candidates, ..marked("She has [purchased] a new car.") }).unwrap();
    assert_eq!(texts(&response), ["bought", "acquired", "eaten", "zxqved"]);

    let request = SubstituteRequest {
        lemma: "found".into(),
        part_of_speech: PartOfSpeech::Verb.into(),
        ..marked("They [found] a school.")
    };
    assert!(texts(&server.substitute(request).unwrap()).contains(&"establish"));
}

#[test]
fn concurrent_clients_get_what_one_client_gets() {
    let server = builtin_server();
    let requests = ["a [quick] meal", "a [cold] night", "[Help]"].map(marked);
    let expected = requests.clone().map(|request| server.substitute(request).unwrap());
    std::thread::scope(|scope| {
        for (request, expected) in requests.iter().zip(&expected).cycle().take(32) {
            let server = &server;
            scope.spawn(move || assert_eq!(&server.substitute(request.clone()).unwrap(), expected));
        }
    });
}
