//! Documents of every format, as a reader would take them.

use proptest::prelude::*;

use super::*;
use crate::testing::{self, document};

/// Each block as its kind, its text as a model reads it, and after `<` the text of its parent.
fn outline(source: &str) -> Vec<String> {
    let document = document(source);
    let describe = |block: &Block| {
        let parent = block.parent.map(|parent| format!(" < {}", document.blocks()[parent].span.of(document.text())));
        format!("{:?} {}{}", block.kind, Excerpt::of(&document, block.span).text(), parent.unwrap_or_default())
    };
    document.blocks().iter().map(describe).collect()
}

#[track_caller]
fn check(source: &str, expected: &[&str]) {
    assert_eq!(outline(source), expected, "in {source:?}");
    assert_eq!(outline(&format!("\u{feff}{}", source.replace('\n', "\r\n"))), expected, "with a BOM and CRLF");
}

#[test]
fn markdown_has_headings_lists_tables_and_code() {
    check(
        "# Kit\n\nDo **not** bring:\n- a [dog](http://x.example)\n  1. or `two`\n- candles\n\n```\nlet x;\n```",
        &[
            "Heading Kit",
            "Paragraph Do not bring: < Kit",
            "Item a dog < Do not bring:",
            "Item or two < a dog",
            "Item candles < Do not bring:",
            "Code let x; < Kit",
        ],
    );
    check(
        "| Name | Weight | Wet |\n|---|---|---|\n| S | | yes |\n| X | 610 g |",
        &[
            "Header Name; Weight; Wet",
            "Row Name: S; Wet: yes < Name; Weight; Wet",
            "Row Name: X; Weight: 610 g < Name; Weight; Wet",
        ],
    );
    check(
        "**Notes**\n\nIt lacks:\n• oil\n• ink",
        &["Heading Notes", "Paragraph It lacks: < Notes", "Item oil < It lacks:", "Item ink < It lacks:"],
    );
}

#[test]
fn plain_text_that_looks_like_markup_keeps_every_character() {
    for text in [
        "We use C# and 2*3*4 in snake_case_names.",
        "A List<String> is not a <mask>.",
        "[Ann]: Yes",
        "``this'' and ``that''",
        "---",
    ] {
        assert_eq!(document(text).text(), text);
    }
    check("1990. It rained.", &["Item 1990. It rained."]);
    check("    An indented line.", &["Paragraph An indented line."]);
    check("Well, it rained,\nso we left, sadly", &["Paragraph Well, it rained, so we left, sadly"]);
}

#[test]
fn text_from_a_pdf_is_unwrapped() {
    check(
        "Dosage\nThe well-\nknown tablets are in-\neffective against ﬂu, says the\nMinistry of Health.\nDate: 1 May\nPages: 2",
        &[
            "Paragraph Dosage",
            "Paragraph The well-known tablets are ineffective against flu, says the Ministry of Health.",
            "Paragraph Date: 1 May",
            "Paragraph Pages: 2",
        ],
    );
}

#[test]
fn html_has_its_text_without_tags_scripts_or_entities() {
    check(
        "<div>\n\n    <h2>Q &amp; A</h2><script>if (a<b) x()</script><p>It is <em>not</em>&nbsp;free:</p>\
         <ul><li>ink</ul><table><tr><th>Size<th>Fee<tr><th>S<td><p>9 &euro;</table></div>",
        &[
            "Heading Q & A",
            "Paragraph It is not free: < Q & A",
            "Item ink < It is not free:",
            "Header Size; Fee < Q & A",
            "Row Size: S; Fee: 9 € < Size; Fee",
        ],
    );
}

#[test]
fn json_and_csv_keep_each_value_with_its_name_and_record() {
    check(
        r#"{"hotel": "Zo\u00eb", "rooms": [{"name": "Birch", "is_booked": false}, {"tags": ["a \"b\"", 2]}]}"#,
        &[
            "Record hotel: Zoë; rooms:",
            "Record name: Birch; is booked: false < hotel: Zoë; rooms:",
            "Record tags: a \"b\", 2 < hotel: Zoë; rooms:",
        ],
    );
    check("{\"a\": 1}\n{\"a\": 2}", &["Record a: 1", "Record a: 2"]);
    check(
        "room,note\nBirch,\"big, 12\"\" bed\"\nOak,\n",
        &["Header room; note", "Row room: Birch; note: big, 12\" bed < room; note", "Row room: Oak < room; note"],
    );
}

#[test]
fn numbers_addresses_code_and_commands_are_known() {
    use WordKind::{Address, Code, Command, Number, Plain};
    let document = document(
        r"Mail (ann@a.example), see https://a.example/b?c=1. Run `go` or --dry-run on my_file, \emph{big} \cite{x:1} 3.5 report.pdf",
    );
    let words = Vec::from_iter(document.words().iter().map(|word| (document.spelling(word), word.kind)));
    let special = Vec::from_iter(words.iter().copied().filter(|&(_, kind)| kind != Plain));
    let expected = [
        ("ann@a.example", Address),
        ("https://a.example/b?c=1", Address),
        ("go", Code),
        ("--dry-run", Code),
        ("my_file", Code),
        (r"\emph", Command),
        (r"\cite{x:1}", Command),
        ("3.5", Number),
        ("report.pdf", Code),
    ];
    assert_eq!(special, expected);
    assert!(words.contains(&("big", Plain)));
}

#[test]
fn a_sentence_in_the_source_has_the_markup_at_its_ends() {
    let source = "- **Note** the [map](http://a.example)\n- It rained";
    let document = document(source);
    let sentences = document.sentences().iter().map(|sentence| document.sentences_to_source(sentence.span).of(source));
    assert_eq!(Vec::from_iter(sentences), ["**Note** the [map](http://a.example)", "It rained"]);
}

#[test]
fn a_long_text_is_analysed_in_parts_with_no_seam() {
    let document = document(&"The big dog bought a car in the shop. ".repeat(3_000));
    assert_eq!(document.sentences().len(), 3_000);
    assert!(document.sentences().iter().all(|sentence| sentence.words.len() == 9));
}

const PIECE: &str = "dog|É😀|Big |3\\.5|in-\neffective| |\n|\n\n|\r\n|\t|\\. |,|;|: |\"|\\*\\*|_|`|```\n|# |- |1\\. |• |> |\\||\\|-\\|\n|\\[|\\]|\
                     \\(u\\)|<b>|</b>|<p>|<li>|<tr>|<td>|<!--|&amp;|ﬁ|\u{ad}|\\{|\\}|\\\\|a@b\\.c|\\\\emph";

fn any_text() -> impl Strategy<Value = String> {
    let scalar = "\"(dog|é|a_b|\\\\n|\\\\u00e9|\\\\ud83d| |\\. ){0,4}\"|1\\.5|null";
    let json = scalar.prop_recursive(3, 12, 3, |value| {
        let object = prop::collection::vec(("\"(a|a_b|)\"", value.clone()), 0..3).prop_map(|fields| {
            format!("{{{}}}", Vec::from_iter(fields.iter().map(|(key, value)| format!("{key}: {value}"))).join(","))
        });
        prop_oneof![object, prop::collection::vec(value, 0..3).prop_map(|items| format!("[{}]", items.join(", ")))]
    });
    let pieces = prop::collection::vec(PIECE, 0..30).prop_map(|pieces| pieces.concat());
    let table = "a,b\n((dog|é |\"x,\"\"\n\"|),(dog|\")?(\n|\r\n)){1,4}";
    prop_oneof![4 => pieces.clone(), 1 => pieces.prop_map(|text| format!("<p>{text}</p>")), 1 => json, 1 => table]
}

proptest! {
    #![proptest_config(testing::proptest_config(3_000))]

    #[test]
    fn every_span_slices_the_source(source in any_text()) {
        let document = document(&source);
        let letters = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_alphanumeric));
        prop_assert!(document.words().is_sorted_by(|a, b| a.span.end <= b.span.start));
        prop_assert!(document.sentences().is_sorted_by(|a, b| a.span.end <= b.span.start));
        for (index, block) in document.blocks().iter().enumerate() {
            prop_assert!(block.parent.is_none_or(|parent| parent < index));
            let excerpt = Excerpt::of(&document, block.span);
            prop_assert!(excerpt.words().iter().all(|word| excerpt.to_source(word.span).is_in(&source)));
        }
        for sentence in document.sentences() {
            let in_source = document.sentences_to_source(sentence.span);
            prop_assert!(in_source.is_in(&source) && document.blocks()[sentence.block].span.covers(sentence.span));
            for word in &document.words()[sentence.words.clone()] {
                let span = document.to_source(word.span);
                prop_assert!(sentence.span.covers(word.span) && span.is_in(&source) && in_source.covers(span));
                prop_assert!(document.to_plain(span).covers(word.span));
                if !span.of(&source).contains(['<', '&', '\\', '(', 'ﬁ']) {
                    prop_assert_eq!(letters(span.of(&source)), letters(document.spelling(word)));
                }
            }
        }
    }

    #[test]
    fn no_word_is_lost_from_a_text_without_tags_or_links(source in any_text()) {
        let source = source.replace(['<', '`', '\\'], "");
        prop_assert_eq!(document(&source).text().matches("dog").count(), source.matches("dog").count());
    }
}
