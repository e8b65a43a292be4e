//! Reads HTML: a whole page, a fragment of one, or the tags inside Markdown.

use std::sync::LazyLock;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use regex::Regex;

use super::{BlockKind, Builder};
use crate::ByteSpan;

/// The elements that style text inside a block.
const INLINE: &str = "a abbr b bdi big cite code del dfn em font i img ins kbd label mark q s samp small span strike \
                      strong sub sup time tt u var wbr";

/// The elements that begin and end a block, but for those that [`Reader::tag`] treats by themselves.
const BLOCK: &str = "address article aside blockquote body button caption dd details div dl dt figcaption figure footer \
                     form head header hr html link main meta nav option p section summary";

/// The elements whose content a reader does not see.
const HIDDEN: [&str; 4] = ["script", "style", "template", "svg"];

static ENTITY: LazyLock<Regex> = LazyLock::new(|| Regex::new("&#?[0-9A-Za-z]+;").expect("the pattern is valid"));

/// Whether a text starts with a tag, and closes an element.
pub(super) fn is_html(text: &str) -> bool {
    let after_bracket = text.trim_start().strip_prefix('<');
    after_bracket.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || "!?".contains(c)))
        && text.contains("</")
}

#[derive(Default)]
pub(super) struct Reader {
    /// Whether a tag that is not HTML's is text, as `<T>` is in prose.
    keeps_unknown_tags: bool,
    list_depth: usize,
    hidden_depth: usize,
    code_depth: usize,
    is_in_row: bool,
}

impl Reader {
    pub fn for_page() -> Self {
        Self::default()
    }

    pub fn for_markdown() -> Self {
        Self { keeps_unknown_tags: true, ..Self::default() }
    }

    /// Reads a part of the source. The reader remembers the elements that stay open.
    pub fn read(&mut self, builder: &mut Builder, part: ByteSpan) {
        let source = builder.source;
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        // This makes the content of <script> text, whatever it looks like.
        emitter.naively_switch_states(!self.keeps_unknown_tags);
        let mut position = part.start;
        for token in Tokenizer::new_with_emitter(part.of(source), emitter).flatten() {
            let (span, tag) = match &token {
                Token::StartTag(tag) => (tag.span, Some((&tag.name, true))),
                Token::EndTag(tag) => (tag.span, Some((&tag.name, false))),
                Token::Comment(comment) => (comment.span, None),
                Token::Doctype(doctype) => (doctype.span, None),
                _ => continue,
            };
            let span = ByteSpan::from(span.start..span.end).shifted(part.start);
            if span.start < position || !span.is_in(source) {
                continue;
            }
            self.text(builder, (position..span.start).into());
            position = span.end;
            if let Some((name, opens)) = tag {
                self.tag(builder, &String::from_utf8_lossy(name), opens, span);
            }
        }
        self.text(builder, (position..part.end).into());
    }

    fn text(&self, builder: &mut Builder, span: ByteSpan) {
        if self.hidden_depth > 0 {
            return;
        }
        if self.code_depth > 0 { builder.as_code(|builder| decode(builder, span)) } else { decode(builder, span) }
    }

    fn tag(&mut self, builder: &mut Builder, name: &str, opens: bool, span: ByteSpan) {
        let is_among = |names: &str| names.split(' ').any(|listed| listed == name);
        let step = |depth: &mut usize| *depth = if opens { *depth + 1 } else { depth.saturating_sub(1) };
        // Prose may name such an element without opening one, and must not vanish after it.
        if !self.keeps_unknown_tags && !span.of(builder.source).ends_with("/>") {
            if HIDDEN.contains(&name) {
                return step(&mut self.hidden_depth);
            }
            if ["code", "pre"].contains(&name) {
                step(&mut self.code_depth);
            }
        }
        match (name, opens) {
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", true) => {
                builder.begin_heading((name.as_bytes()[1] - b'0').into())
            }
            ("title", true) if !self.keeps_unknown_tags => builder.begin_heading(1),
            ("pre", true) => builder.begin(BlockKind::Code),
            ("ul" | "ol", _) => {
                step(&mut self.list_depth);
                self.begin_text_block(builder);
            }
            ("li", true) => builder.begin_item(self.list_depth.saturating_sub(1)),
            ("table", _) => {
                self.is_in_row = false;
                builder.begin_table();
            }
            ("tr", _) => {
                self.is_in_row = opens;
                // A row is a header until it has a cell of data.
                builder.begin(if opens { BlockKind::Header } else { BlockKind::Paragraph });
            }
            ("th" | "td", true) => {
                if name == "td" {
                    builder.set_kind(BlockKind::Row);
                }
                builder.begin_cell();
            }
            ("th" | "td" | "thead" | "tbody" | "tfoot", _) => {}
            ("br", _) => builder.space(span),
            _ if is_among(INLINE) && opens => builder.opening_markup(span),
            _ if is_among(INLINE) => builder.closing_markup(span),
            _ if self.keeps_unknown_tags && !is_among(BLOCK) && !is_among("h1 h2 h3 h4 h5 h6 li pre") => {
                builder.copy(span)
            }
            _ if self.is_in_row => builder.space(span),
            _ => self.begin_text_block(builder),
        }
    }

    fn begin_text_block(&self, builder: &mut Builder) {
        match self.list_depth {
            0 => builder.begin(BlockKind::Paragraph),
            depth => builder.begin_item(depth - 1),
        }
    }
}

/// Adds text with its entities decoded.
fn decode(builder: &mut Builder, span: ByteSpan) {
    let source = builder.source;
    let mut position = span.start;
    for entity in ENTITY.find_iter(span.of(source)) {
        let Some(Ok(Token::String(decoded))) = Tokenizer::new(entity.as_str()).next() else { continue };
        let entity = ByteSpan::from(entity.range()).shifted(span.start);
        builder.copy((position..entity.start).into());
        builder.rewrite(entity, &String::from_utf8_lossy(&decoded));
        position = entity.end;
    }
    builder.copy((position..span.end).into());
}
