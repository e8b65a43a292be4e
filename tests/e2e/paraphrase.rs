//! `Paraphrase`, with the built-in resources.

use std::collections::BTreeSet;

use lexent_grpc::proto::{LabelledSpan, Level, ParaphraseRequest, Variant};

use crate::support::{apply, builtin_server};

const TEXT: &str =
    "😀 Dr. Baker never purchased two big automobiles, but he quickly constructed a huge house near the little shop.";

fn request(level: Level) -> ParaphraseRequest {
    let span = |words: &str, editable| {
        let start = TEXT[..TEXT.find(words).unwrap()].chars().count() as u32;
        LabelledSpan { start, end: start + words.len() as u32, label: words.into(), editable }
    };
    let spans = vec![span("big automobiles", true), span("little shop", false)];
    ParaphraseRequest { text: TEXT.into(), count: 3, swap_rate: 0.3, level: level.into(), spans, ..Default::default() }
}

#[test]
fn every_level_keeps_names_numbers_negations_and_protected_spans() {
    let server = builtin_server();
    for level in [Level::NoModel, Level::OnePass, Level::Checked] {
        let variants = server.call(request(level)).unwrap().variants;
        assert!((2..=3).contains(&variants.len()) && variants[0].text != variants[1].text, "{level:?}: {variants:?}");
        for variant in variants {
            assert_eq!(variant.edits.iter().rev().fold(TEXT.to_owned(), |text, edit| apply(&text, edit)), variant.text);
            assert!(variant.text != TEXT && variant.text.starts_with("😀 Dr. Baker never "), "{}", variant.text);
            let [cars, shop] = [0, 1].map(|place| {
                let LabelledSpan { start, end, .. } = variant.spans[place];
                variant.text.chars().take(end as usize).skip(start as usize).collect::<String>()
            });
            assert!(
                variant.text.contains(&format!(" two {cars}, but he ")) && shop == "little shop",
                "{}",
                variant.text
            );
        }
    }
}

/// The variants of a text, with the other fields as in a request.
fn variants(text: &str, request: ParaphraseRequest) -> Vec<Variant> {
    builtin_server().call(ParaphraseRequest { text: text.into(), ..request }).unwrap().variants
}

#[test]
fn short_rows_get_variants_and_their_terms_stay_whole() {
    for (row, term) in [
        ("how do i turn on ray tracing", "ray tracing"),
        ("is machine learning hard", "machine learning"),
        ("i want to buy a new power supply", "power supply"),
        ("the frame rate was awful and the movie was boring", "frame rate"),
        ("what is open source software", "open source software"),
        ("how many big cars are there", "how many"),
        ("can you check my credit card", "credit card"),
    ] {
        let variants = variants(row, ParaphraseRequest { count: 5, swap_rate: 1.0, ..Default::default() });
        let is_sound = |variant: &Variant| variant.text.contains(term) && !variant.text.contains(char::is_uppercase);
        assert!(!variants.is_empty() && variants.iter().all(is_sound), "{row}: {variants:?}");
    }
}

#[test]
fn variants_change_two_words_by_default_and_not_all_the_same_ones() {
    let row = "the kids found the movie boring and the ending strange";
    let all = variants(row, ParaphraseRequest { count: 2, ..Default::default() });
    let places = BTreeSet::from_iter(all.iter().flat_map(|variant| &variant.edits).map(|edit| edit.start));
    assert!(all.iter().all(|variant| variant.edits.len() == 2) && places.len() > 2, "{all:?}");
    assert_eq!(variants(row, ParaphraseRequest { swap_rate: 0.01, ..Default::default() })[0].edits.len(), 1);
}

#[test]
fn a_listed_phrase_is_reworded_in_its_case_unless_it_is_shielded() {
    let server = builtin_server();
    let texts = |text: &str, spans| {
        let request = ParaphraseRequest { text: text.into(), count: 5, spans, ..request(Level::NoModel) };
        let texts = server.call(request).unwrap().variants.into_iter().map(|variant| variant.text);
        Vec::from_iter(BTreeSet::from_iter(texts))
    };
    for (text, expected) in [
        ("How do I do it?", &["How can I do it?"][..]),
        ("how do i do it", &["how can i do it"]),
        ("Skip this.", &["Can you skip this.", "Could you skip this.", "Please skip this."]),
        ("skip this please", &[]),
        ("What’s this?", &["What is this?"]),
        ("**Can** you do it?", &[]),
        ("HOW DO I DO IT", &[]),
        ("i know how do i do it", &[]),
        ("it is the very same", &[]),
        ("it is at Very Hall", &[]),
        ("please don't", &[]),
        ("run `pls`", &[]),
    ] {
        assert_eq!(texts(text, Vec::new()), expected, "for {text:?}");
    }
    assert!(matches!(&texts("where was it", Vec::new())[..], [only] if only.ends_with(", where was it")));
    assert_eq!(texts("how do i do it", vec![LabelledSpan { start: 0, end: 6, ..Default::default() }]), [""; 0]);
}

#[test]
fn the_seed_decides_the_variants() {
    let server = builtin_server();
    let texts =
        |seed| Vec::from_iter(server.call(ParaphraseRequest { seed, ..request(Level::NoModel) }).unwrap().variants);
    assert_eq!(texts(1), texts(1));
    assert!((2..6).any(|seed| texts(seed) != texts(1)));
}

#[test]
fn a_text_with_nothing_to_swap_has_no_variant() {
    let request = ParaphraseRequest { text: "It is at big@big.example, or in Big-Town.".into(), ..Default::default() };
    assert_eq!(builtin_server().call(request).unwrap().variants, []);
}

#[test]
fn bad_requests_are_refused() {
    let server = builtin_server();
    let good = || request(Level::NoModel);
    let outside = vec![LabelledSpan { start: 0, end: 999, ..Default::default() }];
    let long = ParaphraseRequest { text: "word ".repeat(4000), ..good() };
    for request in [
        ParaphraseRequest { swap_rate: 1.5, ..good() },
        ParaphraseRequest { count: 51, ..good() },
        ParaphraseRequest { spans: outside, ..good() },
        long,
    ] {
        assert_eq!(server.call(request).unwrap_err().code(), tonic::Code::InvalidArgument);
    }
}
