//! Reads the XML of the public sets, several of which are not well-formed.

use std::path::Path;
use std::sync::LazyLock;

use lexent_sdk::{Error, source};
use regex::{Captures, Regex};
use roxmltree::{Document, Node, ParsingOptions};

use crate::Result;

/// An ampersand, with the reference that it starts if there is one. Character data is passed over.
static AMPERSAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<!\[CDATA\[.*?\]\]>|&(?:(#[0-9]+|#x[[:xdigit:]]+) ?;|[[:alpha:]][[:alnum:]]*;)?")
        .expect("the pattern is sound")
});

/// Reads every element of one name, in any letter case. A problem is reported with the element's line.
pub(crate) fn elements<T>(path: &Path, name: &str, read: impl Fn(Node) -> Result<T, String>) -> Result<Vec<T>> {
    let text = repair(&source::read(path)?);
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| Error::in_file(path, format_args!("{error}; it must be complete XML")))?;
    let skipped = text[..text.len() - text.trim_start().len()].matches('\n').count();

    let located = |node: Node| {
        let line = || skipped + document.text_pos_at(node.range().start).row as usize;
        read(node).map_err(|problem| Error::on_line(path, line(), problem))
    };
    let items = document.descendants().filter(|node| is(*node, name)).map(located).collect::<Result<Vec<_>, _>>()?;
    if items.is_empty() {
        return Err(
            Error::in_file(path, format_args!("has no <{name}> element; check that it is the right file")).into()
        );
    }
    Ok(items)
}

/// SemEval splits references from their semicolon (`&#8221 ;`), and RTE-3 has a bare `&`.
fn repair(text: &str) -> String {
    let mend = |found: &Captures| match (found.get(1), &found[0]) {
        (Some(number), _) => format!("&{};", number.as_str()),
        (None, "&") => "&amp;".to_owned(),
        (None, sound) => sound.to_owned(),
    };
    AMPERSAND.replace_all(text, mend).into_owned()
}

pub(crate) fn is(node: Node, name: &str) -> bool {
    node.is_element() && node.tag_name().name().eq_ignore_ascii_case(name)
}

pub(crate) fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Result<Node<'a, 'input>, String> {
    node.children()
        .find(|child| is(*child, name))
        .ok_or_else(|| format!("<{}> has no <{name}>", node.tag_name().name()))
}

pub(crate) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str, String> {
    let found = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
    found
        .map(|attribute| attribute.value().trim())
        .ok_or_else(|| format!("<{}> has no `{name}`", node.tag_name().name()))
}

pub(crate) fn text(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_known_defects_are_mended() {
        assert_eq!(
            repair("V&A &amp; &#8221 ; &#x41; <![CDATA[a & b]]>"),
            "V&amp;A &amp; &#8221; &#x41; <![CDATA[a & b]]>"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn repaired_text_parses_and_needs_no_more_repair(text in "(&amp;|&#65 ?;|& |&A |[a-z ]){0,12}") {
            let repaired = repair(&text);
            prop_assert_eq!(&repair(&repaired), &repaired);
            let element = format!("<t>{repaired}</t>");
            prop_assert!(Document::parse(&element).is_ok());
        }
    }
}
