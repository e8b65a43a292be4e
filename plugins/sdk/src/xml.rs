//! Reading the XML files that users supply.

use std::path::Path;

pub use roxmltree::Node;
use roxmltree::{Document, ParsingOptions};

use crate::{Error, Result};

const MAX_DEPTH: usize = 200;

/// Enough for the address of a namespace.
const MAX_ENTITY_BYTES: usize = 200;

/// A parsed file. A DTD in it may declare entities, and one that it only names is never fetched.
pub struct Xml<'a> {
    path: &'a Path,
    document: Document<'a>,
    /// The blank lines before the XML starts.
    skipped: usize,
}

impl<'a> Xml<'a> {
    /// Parses the text of a file.
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        check_size(text).map_err(|problem| Error::in_file(path, problem))?;
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(text.trim_start(), options)
            .map_err(|error| Error::in_file(path, format_args!("{error}; it must be complete XML")))?;
        Ok(Self { path, document, skipped: text[..text.len() - text.trim_start().len()].matches('\n').count() })
    }

    /// The outermost element.
    pub fn root(&self) -> Node<'_, 'a> {
        self.document.root_element()
    }

    /// A problem with an element, reported with its line.
    pub fn error(&self, node: Node, problem: impl std::fmt::Display) -> Error {
        Error::on_line(self.path, self.skipped + self.document.text_pos_at(node.range().start).row as usize, problem)
    }
}

/// The parser descends by recursion, and expands an entity wherever it is used. So a small file could overflow
/// the stack or fill the memory.
fn check_size(text: &str) -> Result<(), String> {
    let (mut depth, mut rest) = (0usize, text);
    while let Some((_, tag)) = rest.split_once('<') {
        let end = if tag.starts_with("!--") {
            "-->"
        } else if tag.starts_with("![CDATA[") {
            "]]>"
        } else {
            ""
        };
        rest = tag.split_once(end).map_or("", |(_, rest)| rest);
        match tag.as_bytes().first() {
            Some(b'/') => depth = depth.saturating_sub(1),
            Some(b'!' | b'?') | None => {}
            Some(_) => depth += usize::from(!is_empty_element(tag)),
        }
        if depth > MAX_DEPTH {
            return Err(format!(
                "its elements are nested deeper than the limit of {MAX_DEPTH}; check that each is closed"
            ));
        }
    }
    let value = |declaration: &'_ str| {
        let (start, quote) = declaration.char_indices().find(|(_, c)| ['"', '\''].contains(c))?;
        declaration[start + 1..]
            .split(quote)
            .next()
            .map(|value| value.len() > MAX_ENTITY_BYTES || value.matches('&').count() > 1 || value.contains('<'))
    };
    if text.split("<!ENTITY").skip(1).any(|declaration| value(declaration) == Some(true)) {
        return Err(format!(
            "an entity has markup, several references, or more than {MAX_ENTITY_BYTES} bytes; write its text out"
        ));
    }
    Ok(())
}

/// Whether a tag ends in `/>`, outside its attributes' quotes.
fn is_empty_element(tag: &str) -> bool {
    let mut quote = None;
    let end = tag.bytes().position(|byte| {
        if b"\"'".contains(&byte) && quote.is_none_or(|open| open == byte) {
            quote = quote.xor(Some(byte));
        }
        byte == b'<' || byte == b'>' && quote.is_none()
    });
    end.is_some_and(|end| tag[..=end].ends_with("/>"))
}

/// Whether a node is an element of this name, in any letter case and namespace.
pub fn is(node: Node, name: &str) -> bool {
    node.is_element() && node.tag_name().name().eq_ignore_ascii_case(name)
}

/// The first child element of this name.
pub fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Result<Node<'a, 'input>, String> {
    node.children()
        .find(|child| is(*child, name))
        .ok_or_else(|| format!("<{}> has no <{name}>", node.tag_name().name()))
}

/// The attribute of this name, in any letter case and namespace.
pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str, String> {
    let found = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
    found
        .map(|attribute| attribute.value().trim())
        .ok_or_else(|| format!("<{}> has no `{name}`", node.tag_name().name()))
}

/// All text inside a node.
pub fn text(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}
