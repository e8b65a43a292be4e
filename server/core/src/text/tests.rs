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
    check("Bring:\n\\item oil\n\\item ink", &["Paragraph Bring:", "Item oil < Bring:", "Item ink < Bring:"]);
    check("1990. It rained.", &["Item 1990. It rained."]);
    check("    An indented line.", &["Paragraph An indented line."]);
    check("Well, it rained,\nso we left, sadly", &["Paragraph Well, it rained, so we left, sadly"]);
}

#[test]
fn marks_that_nest_too_deep_are_text() {
    let marks = ">".repeat(200);
    check(
        &format!("# Kit\n{marks} oil\n- ink"),
        &["Heading Kit", &format!("Paragraph {marks} < Kit"), "Paragraph oil < Kit", "Item ink < Kit"],
    );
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
    check("It is in-\n\neffective for COVID-\n19 too.", &["Paragraph It is ineffective for COVID-19 too."]);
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
    check(
        "<nav><a>Home</a><a>Shop</a></nav><p>It holds 10<sup>3</sup> <x-unit>grams</x-unit>,<br>at most.<svg><text>Logo</text></svg>",
        &["Paragraph Home Shop", "Paragraph It holds 10^3 grams, at most."],
    );
    check("<book><author>Ann</author><year>1990</year></book>", &["Paragraph Ann", "Paragraph 1990"]);
    check("<think>Easy.</think>\n\n# Kit\n- oil", &["Paragraph <think>Easy.</think>", "Heading Kit", "Item oil < Kit"]);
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
fn a_field_after_a_nested_value_is_read_with_its_own_record() {
    check(
        r#"[{"name": "Inn", "site": {"town": "Ely"}, "stars": 3, "beds": [[{"id": 1}], [{"id": 2}, 5]], "tags": [1], "fee": 9}]"#,
        &[
            "Record name: Inn; site:",
            "Record town: Ely < name: Inn; site:",
            "Record stars: 3; beds: < name: Inn; site:",
            "Record id: 1 < stars: 3; beds:",
            "Record id: 2 < stars: 3; beds:",
            "Record 5 < stars: 3; beds:",
            "Record tags: 1; fee: 9 < name: Inn; site:",
        ],
    );
    check(r#"[{"a": {}, "b": 1}, {"c": [], "d": 2}]"#, &["Record a:", "Record b: 1 < a:", "Record c: ; d: 2"]);
    check(r#"["It rained.", "We left", "early"]"#, &["Record It rained. We left, early"]);
}

#[test]
fn a_python_dictionary_and_keys_in_camel_case_are_read() {
    check(
        r#"{'firstName': 'Zo\xeb', 'userID': None, 'note': "it's", 'motto': 'I\'m in', 'open': True}"#,
        &["Record first name: Zoë; user ID: None; note: it's; motto: I'm in; open: True"],
    );
    check("['tis true]", &["Paragraph ['tis true]"]);
}

#[test]
fn a_cell_keeps_its_column_and_none_is_dropped() {
    check(
        "<table><thead><tr><td>Town<td colspan=2>Size<td>Mayor<tbody>\
         <tr><td rowspan=2>Ely<td>3<td>4<td>Ann<tr><td colspan='2'>5<td>Bo<tr><td>York</table>",
        &[
            "Header Town; Size; Mayor",
            "Row Town: Ely; Size: 3; 4; Mayor: Ann < Town; Size; Mayor",
            "Row Size: 5; Mayor: Bo < Town; Size; Mayor",
            "Row Town: York < Town; Size; Mayor",
        ],
    );
    check("| a | b |\n|-|-|\n| oil | ink | pen |", &["Header a; b", "Row a: oil; b: ink; pen < a; b"]);
    check(
        "name, age\nAnn, 30\nBo, 4",
        &["Header name; age", "Row name: Ann; age: 30 < name; age", "Row name: Bo; age: 4 < name; age"],
    );
    check("oil, ink\npens, rods\ntea, milk", &["Paragraph oil, ink pens, rods tea, milk"]);
}

#[test]
fn lines_are_joined_only_where_the_sentence_goes_on() {
    check(
        "Bring:\na) oil\nb) ink.\n(iii) pens",
        &["Paragraph Bring:", "Item oil < Bring:", "Item ink. < Bring:", "Item pens < Bring:"],
    );
    check("(c) 2020 Ann", &["Paragraph (c) 2020 Ann"]);
    check(
        "The second group of patients took the tablets twice a day for\n\nsix weeks.",
        &["Paragraph The second group of patients took the tablets twice a day for six weeks."],
    );
    check("Hi Bob,\n\nwe left", &["Paragraph Hi Bob,", "Paragraph we left"]);
    check("Both pre-\nand post-war", &["Paragraph Both pre- and post-war"]);
    check("It is\n$$\nE = 2\n$$\nin all.", &["Paragraph It is $$ E = 2 $$ in all."]);
    check("\\section{Kit}\nwe left", &["Paragraph \\section{Kit}", "Paragraph we left"]);
}

#[test]
fn a_table_may_have_a_title_and_short_rows() {
    check(
        "Stock;;\nitem;size;fee\nink;S;2\noil;M\npen;L;4\nrod;L;5",
        &[
            "Paragraph Stock",
            "Header item; size; fee",
            "Row item: ink; size: S; fee: 2 < item; size; fee",
            "Row item: oil; size: M < item; size; fee",
            "Row item: pen; size: L; fee: 4 < item; size; fee",
            "Row item: rod; size: L; fee: 5 < item; size; fee",
        ],
    );
    check(
        "item\tgrade\nink\tlow-\noil\ttop",
        &["Header item; grade", "Row item: ink; grade: low- < item; grade", "Row item: oil; grade: top < item; grade"],
    );
}

/// The words that a paraphrase may change, with a space between them.
fn free_words(source: &str) -> String {
    let document = document(source);
    let free = (0..document.words().len()).filter(|&index| document.stands_alone(index));
    Vec::from_iter(free.map(|index| document.spelling(&document.words()[index]))).join(" ")
}

#[test]
fn names_that_a_program_reads_are_not_free_to_change() {
    for (source, expected) in [
        ("size,colour\nbig,red\nsmall,blue", "big red small blue"),
        (r#"{"size": "big", "open": true}"#, "big"),
        ("See the [guide] for [first name].\n\n[guide]: https://a.example", "See the for"),
        ("---\ntitle: big news\n---\nIt rained", "It rained"),
        ("Run this:\n\n    make clean\n\nthen wait", "Run this then wait"),
        ("Dear {{ first name }}, pay $5 or $9 for $big + small$ now", "Dear pay or for now"),
        ("<p>Type <code>make clean</code> now</p>", "Type now"),
        ("So\n\\begin{align*}\nspeed &= big + small\n\\end{align*}\nholds", "So holds"),
        ("We call print(big, small) twice", "We call twice"),
    ] {
        assert_eq!(free_words(source), expected, "in {source:?}");
    }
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
                     \\(u\\)|<b>|</b>|<p>|<li>|<tr>|<td>|<!--|&amp;|ﬁ|\u{ad}|\\{|\\}|'|a\\) |\\\\|a@b\\.c|\\\\emph";

fn any_text() -> impl Strategy<Value = String> {
    let scalar = "\"(dog|é|a_b|\\\\n|\\\\u00e9|\\\\ud83d| |\\. ){0,4}\"|1\\.5|null";
    let json = scalar.prop_recursive(3, 12, 3, |value| {
        let object = prop::collection::vec(("\"(a|a_b|abCd|)\"", value.clone()), 0..3).prop_map(|fields| {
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
        let letters = |text: &str| String::from_iter(text.to_ascii_lowercase().chars().filter(char::is_ascii_alphanumeric));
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
