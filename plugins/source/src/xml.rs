//! Reading the XML files that users supply.

use std::path::Path;

pub use roxmltree::Node;
use roxmltree::{Document, ParsingOptions};

use crate::{Error, Result};

/// The parser descends by recursion, so deeper nesting could overflow the stack.
const MAX_DEPTH: usize = 200;

/// The longest text of an entity. Real files use entities for the addresses of namespaces, which are shorter.
const MAX_ENTITY_BYTES: usize = 200;

/// A parsed file. A DTD inside the file may declare entities. An external DTD is never fetched.
pub struct Xml<'a> {
    path: &'a Path,
    document: Document<'a>,
    /// How many blank lines come before the XML, which the parser does not see.
    blank_lines: usize,
}

impl<'a> Xml<'a> {
    /// Parses the text of a file.
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        check_depth(text).and_then(|()| check_entities(text)).map_err(|problem| Error::in_file(path, problem))?;
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(text.trim_start(), options)
            .map_err(|error| Error::in_file(path, format_args!("{error}; it must be complete XML")))?;
        let blank_lines = text[..text.len() - text.trim_start().len()].matches('\n').count();
        Ok(Self { path, document, blank_lines })
    }

    /// The outermost element.
    pub fn root(&self) -> Node<'_, 'a> {
        self.document.root_element()
    }

    /// A problem with an element, reported with its line.
    pub fn error(&self, node: Node, problem: impl std::fmt::Display) -> Error {
        Error::on_line(
            self.path,
            self.blank_lines + self.document.text_pos_at(node.range().start).row as usize,
            problem,
        )
    }
}

/// Refuses elements that are nested too deeply for the parser.
fn check_depth(text: &str) -> Result<(), String> {
    let (mut depth, mut rest) = (0usize, text);
    while let Some((_, tag)) = rest.split_once('<') {
        // A comment or character data may hold `<`, so the search goes on after its end.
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
    Ok(())
}

/// Refuses entities with which a small file could fill the memory, since the parser expands each use of one.
fn check_entities(text: &str) -> Result<(), String> {
    for declaration in text.split("<!ENTITY").skip(1) {
        let Some((start, quote)) = declaration.char_indices().find(|(_, c)| ['"', '\''].contains(c)) else { continue };
        let value = declaration[start + 1..].split(quote).next().unwrap_or_default();
        if value.len() > MAX_ENTITY_BYTES || value.matches('&').count() > 1 || value.contains('<') {
            return Err(format!(
                "an entity has markup, several references, or more than {MAX_ENTITY_BYTES} bytes; write its text out"
            ));
        }
    }
    Ok(())
}

/// Whether a tag ends in `/>`, outside its attributes' quotes.
fn is_empty_element(tag: &str) -> bool {
    let mut open_quote = None;
    for (index, byte) in tag.bytes().enumerate() {
        match (byte, open_quote) {
            (b'<', _) => return false,
            (b'>', None) => return tag[..index].ends_with('/'),
            (b'"' | b'\'', None) => open_quote = Some(byte),
            _ if open_quote == Some(byte) => open_quote = None,
            _ => {}
        }
    }
    false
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
