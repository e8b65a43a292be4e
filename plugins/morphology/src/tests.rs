//! The English grammar, on words that no table lists.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn english() -> Morphology {
    with_grammar(include_str!("../../../packs/en/grammar.toml"))
}

fn with_grammar(grammar: &str) -> Morphology {
    let file = tempfile::NamedTempFile::new().unwrap();
    let settings = Settings([("grammar".into(), grammar.into())].into());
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
        ("a ", "MP", "an MP"),
        ("an ", "URL", "a URL"),
        ("a ", "8-hour", "an 8-hour"),
        ("an “", "big", "a “big"),
        ("vitamin A ", "oil", "vitamin A oil"),
        ("type a, ", "oil", "type a, oil"),
    ];
    for (before, word, expected) in cases {
        let text = format!("{before}{}", if word.contains(char::is_lowercase) { "x" } else { "X" });
        let edit = english
            .agree(&AgreeRequest {
                target: Some((before.len()..text.len()).into()),
                text: text.clone(),
                replacements: vec![word.into()],
                ..Default::default()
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
fn a_full_stop_ends_a_sentence_unless_it_has_another_use() {
    let english = english();
    let cases = [
        "Steps: 1. Count to 10. | Wait. | 2. Go",
        "It opened in 1990.[1] | It shut in 1995. [2][3] | Nobody came.",
        "They hold vitamin C. | It helps.",
        "J. A. Baker joined the U.S. Army at 9 a.m. on Monday.",
        "It is in the U.S. | The shop is at No. 5 now. | No. | Go away.",
        "We sell pens, ink, etc. and more.",
        "“Why?” she asked. | Well... maybe. | It rained! — or so he said.",
        "Messrs. Lee pay Rs. 500 or $9/mo. as Sect. 3 says.",
        "it rained. | we left",
        "The ferry leaves at noon.|Tickets are free!|Open report.pdf or System.Console now.",
        "The trial lasts 14 days.|A card is needed by 2027.|You pay 3.50.",
        "वह आया। | वह गया।",
        "他来了。|他走了。",
    ];
    for case in cases {
        let text = case.replace(" | ", " ").replace('|', "");
        assert_eq!(
            parts(&text, english.tokenize(&text).unwrap().sentences),
            Vec::from_iter(case.split('|').map(str::trim))
        );
    }
}

#[test]
fn a_possessive_is_told_from_a_contraction() {
    use lexent_sdk::proto::TokenKind::{Contraction, Possessive, Unspecified};
    let kinds =
        Vec::from_iter(english().tokenize("It's Ann’s, isn't").unwrap().tokens.iter().map(|token| token.kind()));
    assert_eq!(kinds, [Unspecified, Contraction, Unspecified, Possessive, Unspecified, Contraction]);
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

#[test]
fn a_bad_row_or_frame_is_refused_by_name() {
    let cases = [
        ("agreement = { cells = ['', 'Gender=Fem'], pronouns = ['lo'] }", "the row `lo`"),
        ("verbs.frames = [['NP to', 'allow']]", "`NP to` is no frame"),
    ];
    for (grammar, expected) in cases {
        let problem = Grammar::parse(grammar).err().unwrap();
        assert!(problem.contains(expected), "{problem}");
    }
}

#[test]
fn the_changes_of_an_edit_are_in_order_and_cover_the_target_in_any_text() {
    use lexent_sdk::proto::PartOfSpeech::{Adjective, Noun, Verb};
    let grammars = [
        include_str!("../../../packs/en/grammar.toml"),
        include_str!("../../../packs/it/grammar.toml"),
        include_str!("../../../packs/de/grammar.toml"),
    ];
    let languages = grammars.map(with_grammar);
    let targets = [
        (Verb, "depend", ""),
        (Verb, "turn off", "Tense=Past"),
        (Verb, "occupare", "Mood=Ind|Number=Sing|Person=3|Tense=Pres"),
        (Verb, "arrivare", "Tense=Past|VerbForm=Part"),
        (Noun, "casa", ""),
        (Noun, "kid", "Number=Plur"),
        (Adjective, "pieno", ""),
    ];
    let replacements = ["", "É", "put off", "rely on", "riferirsi a", "advice", "albero", "bello", "los gehen"];
    let words = "((a|A|on|it|off|more|si|è|la|l'|dell'|della|di|'s|'|im|zu|İé|,|-) {0,2}){0,5}";
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 200, ..Default::default() };
    proptest!(config, |(before in words, after in words)| {
        let (text, target) = (format!("{before}x{after}"), before.len()..before.len() + 1);
        for (language, (class, lemma, form)) in languages.iter().flat_map(|own| targets.map(|target| (own, target))) {
            let reading = Reading { lemma: lemma.into(), part_of_speech: class.into(), form: form.into(), ..Reading::default() };
            let request = AgreeRequest {
                text: text.clone(),
                target: Some(target.clone().into()),
                replacements: replacements.map(String::from).into(),
                reading: Some(reading),
                ..Default::default()
            };
            for edit in language.agree(&request).unwrap().into_iter().filter(|edit| edit.span.is_some()) {
                let spans = Vec::from_iter(edit.changes.iter().map(|change| Range::from(change.span.unwrap())));
                prop_assert!(spans.contains(&target) && spans.is_sorted_by(|a, b| a.end <= b.start), "{:?}", edit);
            }
        }
    });
}
