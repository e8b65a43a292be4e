//! `Paraphrase`, with the built-in resources.

use lexent_grpc::proto::{LabelledSpan, Level, ParaphraseRequest};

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
