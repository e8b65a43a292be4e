//! The English grammar, on words that no table lists.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn english() -> Morphology {
    let file = tempfile::NamedTempFile::new().unwrap();
    let settings = Settings([("grammar".into(), "en".into())].into());
    Morphology::build(&Build { output: file.path().into(), settings, ..Build::default() }).unwrap();
    Morphology::open(&Open { paths: vec![file.path().into()], ..Open::default() }).unwrap()
}

fn parts(text: &str, spans: impl IntoIterator<Item = lexent_sdk::proto::Span>) -> Vec<&str> {
    spans.into_iter().map(|span| &text[Range::from(span)]).collect()
}

#[test]
fn rules_spell_a_form_and_read_it_back() {
    let english = english();
    let cases = [
        (PartOfSpeech::Noun, "Number=Plur", "selfie", "selfies"),
        (PartOfSpeech::Noun, "Number=Plur", "inbox", "inboxes"),
        (PartOfSpeech::Noun, "Number=Plur", "point of view", "points of view"),
        (PartOfSpeech::Verb, "Tense=Past", "vlog", "vlogged"),
        (PartOfSpeech::Verb, "Tense=Past|VerbForm=Part", "gamify", "gamified"),
        (PartOfSpeech::Verb, "VerbForm=Ger", "zone out", "zoning out"),
        (PartOfSpeech::Adjective, "Degree=Sup", "awesome", "most awesome"),
    ];
    for (part_of_speech, form, lemma, word) in cases {
        assert_eq!(english.inflect(lemma, part_of_speech, form).unwrap(), [word]);
        assert!(english.analyze(word).unwrap().iter().any(|reading| reading.lemma == lemma && reading.form == form));
    }
    assert!(english.analyze("dogss").unwrap().iter().all(|reading| reading.lemma == "dogss"));
}

#[test]
fn the_article_follows_the_sound_of_the_next_word() {
    let english = english();
    let cases = [
        ("a ", "hour", "an hour"),
        ("an ", "useful", "a useful"),
        ("a ", "unimportant", "an unimportant"),
        ("A ", "odd", "An odd"),
        ("A ", "ODD", "AN ODD"),
        ("an “", "big", "a “big"),
        ("vitamin A ", "oil", "vitamin A oil"),
        ("type a, ", "oil", "type a, oil"),
    ];
    for (before, word, expected) in cases {
        let text = format!("{before}x");
        let edit = english
            .agree(&AgreeRequest {
                target: Some((before.len()..text.len()).into()),
                text: text.clone(),
                replacements: vec![word.into()],
                reading: None,
            })
            .unwrap()
            .remove(0);
        assert_eq!(format!("{}{}", &text[..edit.span.unwrap().start as usize], edit.replacement), expected);
    }
}

#[test]
fn sentences_end_where_a_reader_ends_them() {
    let text = "Dr. J. Lee won’t pay\n3.50. “Why?” _Ask_ her\n\nthen go";
    let tokenized = english().tokenize(text).unwrap();
    assert_eq!(parts(text, tokenized.sentences), ["Dr. J. Lee won’t pay\n3.50.", "“Why?”", "_Ask_ her", "then go"]);
    let words = parts(text, tokenized.tokens.iter().map(|token| token.span.unwrap()));
    assert_eq!(words.join(" "), "Dr J Lee wo n’t pay 3.50 Why Ask her then go");
}

#[test]
fn a_number_belongs_to_its_item_of_a_list() {
    let text = "Steps:\n1. Count to 10. Wait.\n 2. Go";
    assert_eq!(
        parts(text, english().tokenize(text).unwrap().sentences),
        ["Steps:", "1. Count to 10.", "Wait.", "2. Go"]
    );
}

#[test]
fn sentences_hold_all_of_any_text_and_every_token() {
    let english = english();
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() };
    proptest!(config, |(text in "([aAİé1_.!?'’。 \n\u{301}😀]|n't|it|the|of|'s){0,40}")| {
        let TokenizeResponse { tokens, sentences, .. } = english.tokenize(&text).unwrap();
        let visible = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(visible(&parts(&text, sentences.clone()).concat()), visible(&text));
        let ReferResponse { mentions, anaphors } = english.refer(&text).unwrap();
        let spans = mentions.iter().map(|own| own.span).chain(anaphors.iter().map(|own| own.span));
        prop_assert!(parts(&text, spans.flatten()).iter().all(|part| !part.is_empty()));
        for span in tokens.iter().map(|token| token.span.unwrap()) {
            prop_assert!(!text[Range::from(span)].is_empty());
            prop_assert!(sentences.iter().any(|sentence| sentence.start <= span.start && span.end <= sentence.end));
        }
    });
}
