//! Reads HTML: a whole page, a fragment of one, or the tags inside Markdown.

use std::sync::LazyLock;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use regex::Regex;

use super::grid::Grid;
use super::{BlockKind, Builder, lines};
use crate::ByteSpan;

/// The elements that style text inside a block.
const INLINE: &str = "a abbr b bdi big cite code del dfn em font i img ins kbd label mark q s samp small span strike \
                      strong sub sup time tt u var wbr";

/// The elements that begin and end a block, but for those that [`Reader::tag`] treats by themselves.
const BLOCK: &str = "address article aside blockquote body button caption dd details div dl dt figcaption figure footer \
                     form head header hr html link main meta nav option p section select summary textarea";

/// The elements whose content a reader does not see.
const HIDDEN: [&str; 6] = ["script", "style", "template", "svg", "noscript", "iframe"];

/// The inline elements that are words of their own when they follow another element, as the links of a menu do.
const SEPARATE: [&str; 3] = ["a", "ins", "label"];

static ENTITY: LazyLock<Regex> = LazyLock::new(|| Regex::new("&#?[0-9A-Za-z]+;").expect("the pattern is valid"));

/// A line that starts a Markdown heading, item, fence or row, or else bold text.
static MARKDOWN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m-u)^(?:#{1,6} |[-*] |1\. |```|\|)| \*\*\w").expect("the pattern is valid"));

/// Whether a text starts with a tag and closes an element, and is not Markdown that has some tags.
pub(super) fn is_html(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('<') else { return false };
    let starts_with_tag = rest.starts_with(|c: char| c.is_ascii_alphabetic() || "!?".contains(c));
    // Code in a page may look like anything.
    let is_page = || ["</body>", "</pre>", "</script>", "</style>"].iter().any(|tag| text.contains(tag));
    starts_with_tag && text.contains("</") && (!MARKDOWN.is_match(text) || is_page())
}

#[derive(Default)]
pub(super) struct Reader {
    /// Whether a tag that is not HTML's is text, as `<T>` is in prose.
    keeps_unknown_tags: bool,
    list_depth: usize,
    hidden_depth: usize,
    /// How many elements that HTML lacks were opened inside the text of the current block, and are still open.
    custom_depth: usize,
    is_in_table_head: bool,
    grid: Grid,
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
            if builder.is_done(position) {
                return;
            }
            if span.start < position || !span.is_in(source) {
                continue;
            }
            self.text(builder, (position..span.start).into());
            position = span.end;
            if let Some((name, opens)) = tag {
                self.tag(builder, &String::from_utf8_lossy(name), opens, span);
            }
            if let Token::StartTag(tag) = &token
                && matches!(tag.name.as_slice(), b"td" | b"th")
            {
                let count = |name: &[u8]| str::from_utf8(tag.attributes.get(name)?).ok()?.trim().parse().ok();
                let skipped = self.grid.place(count(b"colspan").unwrap_or(1), count(b"rowspan").unwrap_or(1));
                (0..=skipped).for_each(|_| builder.begin_cell());
            }
        }
        self.text(builder, (position..part.end).into());
    }

    fn text(&self, builder: &mut Builder, span: ByteSpan) {
        if self.hidden_depth == 0 {
            decode(builder, span);
        }
    }

    fn tag(&mut self, builder: &mut Builder, name: &str, opens: bool, span: ByteSpan) {
        let is_among = |names: &str| names.split(' ').any(|listed| listed == name);
        let step = |depth: &mut usize| *depth = if opens { *depth + 1 } else { depth.saturating_sub(1) };
        let (before, after) = (&builder.source[..span.start], &builder.source[span.end..]);
        let is_empty_element = span.of(builder.source).ends_with("/>");
        // Prose may name such an element without opening one, and must not vanish after it.
        if !self.keeps_unknown_tags && !is_empty_element && HIDDEN.contains(&name) {
            return step(&mut self.hidden_depth);
        }
        match (name, opens) {
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", true) => {
                builder.begin_heading((name.as_bytes()[1] - b'0').into())
            }
            ("title", true) if !self.keeps_unknown_tags => builder.begin_heading(1),
            ("pre", true) => builder.begin(BlockKind::Code),
            ("ul" | "ol" | "li", _) if builder.is_in_row() => builder.space(span),
            ("ul" | "ol", _) => {
                step(&mut self.list_depth);
                self.begin_text_block(builder);
            }
            ("li", true) => builder.begin_item(self.list_depth.saturating_sub(1)),
            ("table", _) => {
                (self.grid, self.is_in_table_head) = (Grid::default(), false);
                builder.begin_table();
            }
            ("thead" | "tbody" | "tfoot", _) => self.is_in_table_head = opens && name == "thead",
            ("tr", _) => {
                if opens {
                    self.grid.begin_row();
                }
                // A row is a header until it has a cell of data.
                builder.begin(if opens { BlockKind::Header } else { BlockKind::Paragraph });
            }
            ("td", true) if !self.is_in_table_head => builder.set_kind(BlockKind::Row),
            ("th" | "td", _) => {}
            ("br", _) if builder.is_in_row() || lines::goes_on(before, after) => builder.space(span),
            ("br", _) => self.begin_text_block(builder),
            // Without a sign, 10<sup>3</sup> would read as 103.
            ("sup", true) if before.ends_with(char::is_numeric) && !after.starts_with(char::is_alphabetic) => {
                builder.rewrite(span, "^");
            }
            _ if is_among(INLINE) && opens => {
                if SEPARATE.contains(&name)
                    && SEPARATE.iter().chain(&["del"]).any(|name| ends_with_closing(before, name))
                {
                    builder.space((span.start..span.start).into());
                }
                builder.opening_markup(span);
            }
            _ if is_among(INLINE) => builder.closing_markup(span),
            _ if is_among(BLOCK) || is_among("h1 h2 h3 h4 h5 h6 li pre") => self.end_block(builder, span),
            _ if self.keeps_unknown_tags => builder.copy(span),
            // Any other element is inline if it starts in the middle of a text. Otherwise it is a field of XML.
            (_, true) if builder.current_block().is_some() => {
                self.custom_depth += usize::from(!is_empty_element);
                builder.space(span);
            }
            (_, false) if self.custom_depth > 0 => {
                self.custom_depth -= 1;
                builder.closing_markup(span);
            }
            _ => self.end_block(builder, span),
        }
    }

    /// Ends the current block at a tag, unless that block is a row, which has to stay whole.
    fn end_block(&mut self, builder: &mut Builder, tag: ByteSpan) {
        self.custom_depth = 0;
        if builder.is_in_row() { builder.space(tag) } else { self.begin_text_block(builder) }
    }

    fn begin_text_block(&self, builder: &mut Builder) {
        match self.list_depth {
            0 => builder.begin(BlockKind::Paragraph),
            depth => builder.begin_item(depth - 1),
        }
    }
}

fn ends_with_closing(text: &str, element: &str) -> bool {
    text.strip_suffix('>').and_then(|rest| rest.strip_suffix(element)).is_some_and(|rest| rest.ends_with("</"))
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
