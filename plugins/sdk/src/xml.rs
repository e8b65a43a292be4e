//! Reading the XML files that users supply.

use std::path::Path;

pub use roxmltree::Node;
use roxmltree::{Document, ParsingOptions};

use crate::{Error, Result};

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
