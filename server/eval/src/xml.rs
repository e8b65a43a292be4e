//! Reads the XML of the public sets, several of which are not well-formed.

use std::path::Path;
use std::sync::LazyLock;

use lexent_sdk::xml::{Node, Xml};
pub(crate) use lexent_sdk::xml::{attribute, child, is, text};
use lexent_sdk::{Error, source};
use regex::{Captures, Regex};

use crate::Result;

/// An ampersand, with the reference that it starts if there is one. CDATA sections match whole, to be skipped.
static AMPERSAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<!\[CDATA\[.*?\]\]>|&(?:(#[0-9]+|#x[[:xdigit:]]+) ?;|[[:alpha:]][[:alnum:]]*;)?")
        .expect("the pattern is sound")
});

/// Reads every element of one name, in any letter case. A problem is reported with the element's line.
pub(crate) fn elements<T>(path: &Path, name: &str, read: impl Fn(Node) -> Result<T, String>) -> Result<Vec<T>> {
    let text = repair(&source::read(path)?);
    let xml = Xml::parse(path, &text)?;
    let located = |node: Node| read(node).map_err(|problem| xml.error(node, problem));
    let items = xml.root().descendants().filter(|node| is(*node, name)).map(located).collect::<Result<Vec<_>, _>>()?;
    if items.is_empty() {
        return Err(
            Error::in_file(path, format_args!("has no <{name}> element; check that it is the right file")).into()
        );
    }
    Ok(items)
}

/// Mends ampersands: SemEval splits references from their semicolon (`&#8221 ;`), and RTE-3 has a bare `&`.
fn repair(text: &str) -> String {
    let mend = |found: &Captures| match (found.get(1), &found[0]) {
        (Some(number), _) => format!("&{};", number.as_str()),
        (None, "&") => "&amp;".to_owned(),
        (None, sound) => sound.to_owned(),
    };
    AMPERSAND.replace_all(text, mend).into_owned()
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
            prop_assert!(Xml::parse(Path::new(""), &element).is_ok());
        }
    }
}
