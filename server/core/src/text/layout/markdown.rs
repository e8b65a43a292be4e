//! Reads Markdown, and with it plain text.
//!
//! Plain text may look like Markdown by accident, so the reader departs from CommonMark wherever following it would
//! change what a plain text says: "2*3*4" keeps its stars, and an indented paragraph is no code.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{BlockKind, Builder, html, lines};
use crate::ByteSpan;

/// The level of a line in bold that serves as a heading. It is below all real headings.
const BOLD_HEADING_LEVEL: usize = 7;

/// An item's number has at most this many digits. A longer one is text, such as the year in "1990. It rained."
const MAX_ITEM_DIGITS: usize = 2;

pub(super) fn read(builder: &mut Builder, content: ByteSpan) {
    let parser = Parser::new_ext(content.of(builder.source), Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS);
    let mut reader = Reader {
        builder,
        html: html::Reader::for_markdown(),
        position: content.start,
        list_depth: 0,
        is_in_code: false,
        is_line_start: true,
        pending_opening: None,
        literal_marks: Vec::new(),
    };
    for (event, range) in parser.into_offset_iter() {
        reader.read(event, ByteSpan::from(range).shifted(content.start));
    }
    reader.keep_skipped_text(content.end);
}

struct Reader<'a, 'b> {
    builder: &'a mut Builder<'b>,
    html: html::Reader,
    /// The end of the source that has been dealt with.
    position: usize,
    list_depth: usize,
    is_in_code: bool,
    is_line_start: bool,
    /// Where inline markup starts whose end the next event will show, and whether it is to be kept as text.
    pending_opening: Option<(usize, bool)>,
    /// For each open emphasis or link, whether its marks are kept as text.
    literal_marks: Vec<bool>,
}

impl Reader<'_, '_> {
    fn read(&mut self, event: Event, span: ByteSpan) {
        if let Some((start, is_literal)) = self.pending_opening.take() {
            let end = if matches!(event, Event::End(_)) { start } else { span.start.max(start) };
            let marks = ByteSpan::from(start..end);
            if is_literal {
                self.builder.copy(marks)
            } else {
                self.builder.opening_markup(marks)
            }
            self.position = end;
        }
        // The parser can report a part of the source twice, as it does the padding cells of a short row.
        let unread = ByteSpan::from(span.start.max(self.position)..span.end.max(self.position));
        let was_line_start = std::mem::take(&mut self.is_line_start);
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {
                let is_literal =
                    matches!(event, Event::Start(Tag::Emphasis | Tag::Strong)) && self.is_inside_word(span);
                self.literal_marks.push(is_literal);
                self.pending_opening = Some((unread.start, is_literal));
                return;
            }
            Event::Start(tag) => return self.start_block(&tag, unread),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                match self.literal_marks.pop() {
                    Some(true) => self.builder.copy(unread),
                    _ => self.builder.closing_markup(unread),
                }
            }
            Event::End(TagEnd::List(_)) => self.list_depth -= 1,
            Event::End(TagEnd::CodeBlock) => self.is_in_code = false,
            Event::End(TagEnd::HtmlBlock) => self.html.read(self.builder, unread),
            // An HTML block is read whole at its end, since a tag may take several lines.
            Event::Html(_) => return,
            Event::InlineHtml(_) => self.html.read(self.builder, unread),
            Event::Text(_) if self.is_in_code => self.builder.copy_code(unread),
            Event::Text(text) if *text == *unread.of(self.builder.source) => self.text(unread, was_line_start),
            Event::Text(text) => self.builder.rewrite(unread, &text),
            Event::Code(_) => self.code(unread),
            Event::SoftBreak | Event::HardBreak => self.line_break(unread),
            _ => {}
        }
        self.position = unread.end;
    }

    fn start_block(&mut self, tag: &Tag, span: ByteSpan) {
        let source = self.builder.source;
        if self.list_depth == 0 && !matches!(tag, Tag::TableHead | Tag::TableRow | Tag::TableCell) {
            self.keep_skipped_text(span.start);
        }
        self.position = span.start;
        self.is_line_start = true;
        match tag {
            Tag::Heading { level, .. } => self.builder.begin_heading(*level as usize),
            Tag::Paragraph if self.list_depth == 0 && is_bold_line(span.of(source)) => {
                self.builder.begin_heading(BOLD_HEADING_LEVEL);
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                self.is_in_code = true;
                self.builder.begin(BlockKind::Code);
            }
            Tag::List(_) => self.list_depth += 1,
            Tag::Item => {
                self.begin_text_block();
                let digits = span.of(source).bytes().take_while(u8::is_ascii_digit).count();
                if digits > MAX_ITEM_DIGITS {
                    self.position = source.ceil_char_boundary(span.start + digits + ". ".len()).min(span.end);
                    self.builder.copy((span.start..self.position).into());
                }
            }
            Tag::Table(_) => self.builder.begin_table(),
            Tag::TableHead => self.builder.begin(BlockKind::Header),
            Tag::TableRow => self.builder.begin(BlockKind::Row),
            Tag::TableCell => {
                self.is_line_start = false;
                self.builder.begin_cell();
            }
            _ => self.begin_text_block(),
        }
    }

    fn begin_text_block(&mut self) {
        match self.list_depth {
            0 => self.builder.begin(BlockKind::Paragraph),
            depth => self.builder.begin_item(depth - 1),
        }
    }

    fn text(&mut self, mut span: ByteSpan, is_line_start: bool) {
        if let Some(length) = lines::bullet(span.of(self.builder.source)).filter(|_| is_line_start) {
            self.builder.begin_item(self.list_depth);
            span.start += length;
        }
        self.builder.copy(span);
    }

    fn code(&mut self, span: ByteSpan) {
        let marked = span.of(self.builder.source);
        let ticks = marked.len() - marked.trim_start_matches('`').len();
        let inner = marked.trim_matches('`');
        // Typewriter quotes, as in "``this'' and ``that''", also have a backtick on each side of some text.
        if inner.ends_with(' ') && inner.contains('\'') || ticks == 0 || inner.is_empty() {
            return self.builder.copy(span);
        }
        let inner = ByteSpan::from(ticks..ticks + inner.len()).shifted(span.start);
        self.builder.opening_markup((span.start..inner.start).into());
        self.builder.copy_code(inner);
        self.builder.closing_markup((inner.end..span.end).into());
    }

    fn line_break(&mut self, span: ByteSpan) {
        self.is_line_start = true;
        if lines::is_wrap(self.builder.source, span) { self.builder.space(span) } else { self.begin_text_block() }
    }

    /// Adds the text up to `end` that the parser gave no event for. It takes "[Ann]: Yes" for the definition of a link.
    fn keep_skipped_text(&mut self, end: usize) {
        let skipped = ByteSpan::from(self.position..end.max(self.position));
        if skipped.of(self.builder.source).contains(char::is_alphanumeric) {
            self.builder.begin(BlockKind::Paragraph);
            self.builder.copy(skipped);
        }
    }

    fn is_inside_word(&self, span: ByteSpan) -> bool {
        let is_word_part = |c: char| c.is_ascii_alphanumeric();
        self.builder.source[..span.start].ends_with(is_word_part)
            && self.builder.source[span.end..].starts_with(is_word_part)
    }
}

/// Whether a paragraph is one line in bold that is no sentence and no lead-in.
fn is_bold_line(paragraph: &str) -> bool {
    let inner = paragraph.trim().strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    inner.is_some_and(|inner| !inner.contains(['*', '\n']) && inner.ends_with(char::is_alphanumeric))
}
