//! Reads Markdown, and with it plain text.
//!
//! Plain text may look like Markdown by accident, so the reader departs from CommonMark wherever following it would
//! change what a plain text says: "2*3*4" keeps its stars, and an indented paragraph is code only if it
//! looks like code.

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::{BlockKind, Builder, html, lines};
use crate::ByteSpan;

/// The level of a line in bold that serves as a heading. It is below all real headings.
const BOLD_HEADING_LEVEL: usize = 7;

/// An item's number has at most this many digits. A longer one is text, such as the year in "1990. It rained."
const MAX_ITEM_DIGITS: usize = 2;

/// The settings at the start of a file, between two lines of dashes.
static FRONT_MATTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\A---\r?\n(\w+:(?u:.*)\n(?:[-\w #](?u:.*)\n)*?)---\r?\n").expect("the pattern is valid")
});

/// What code has and prose lacks: an assignment, a brace, a call, a name with an underscore, or a prompt.
static CODE_SIGN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m-u)[={}]|\w\(\w*[,)]|\w_\w|^ *\$ ").expect("the pattern is valid"));

/// The marks of quotations and list items that open a line, with their indentation.
static CONTAINER_MARKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mR-u)^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)))+").expect("the pattern is valid")
});

/// Marks that reach past this column are text. The parser visits every open quotation and list for each line, so with
/// no limit on their depth it takes quadratic time, and it cannot be cancelled.
const MAX_MARK_COLUMN: usize = 160;

/// The most columns that a tab takes.
const TAB_COLUMNS: usize = 4;

pub(super) fn read(builder: &mut Builder, mut content: ByteSpan) {
    if let Some(found) = FRONT_MATTER.captures(content.of(builder.source)) {
        let settings = found.get(1).expect("the group is not optional").range();
        builder.begin(BlockKind::Code);
        builder.copy_code(ByteSpan::from(settings).shifted(content.start));
        builder.begin(BlockKind::Paragraph);
        content.start += found[0].len();
    }
    let mut position = content.start;
    for marks in CONTAINER_MARKS.find_iter(content.of(builder.source)) {
        if marks.len() + (TAB_COLUMNS - 1) * marks.as_str().matches('\t').count() > MAX_MARK_COLUMN {
            let marks = ByteSpan::from(marks.range()).shifted(content.start);
            parse(builder, (position..marks.start).into());
            if builder.is_done(marks.start) {
                return;
            }
            builder.begin(BlockKind::Paragraph);
            builder.copy(marks);
            position = marks.end;
        }
    }
    parse(builder, (position..content.end).into());
}

fn parse(builder: &mut Builder, content: ByteSpan) {
    let parser = Parser::new_ext(content.of(builder.source), Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS);
    let mut reader = Reader {
        builder,
        html: html::Reader::for_markdown(),
        position: content.start,
        list_depth: 0,
        is_in_code: false,
        is_line_start: true,
        is_in_label: false,
        pending_opening: None,
        literal_marks: Vec::new(),
    };
    for (event, range) in parser.into_offset_iter() {
        if reader.builder.is_done(reader.position) {
            return;
        }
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
    /// Whether it is in a link whose text is also the label of its address, as in "[guide]".
    is_in_label: bool,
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
                if let Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) = event {
                    self.is_in_label = matches!(link_type, LinkType::Shortcut | LinkType::Collapsed);
                }
                self.literal_marks.push(is_literal);
                self.pending_opening = Some((unread.start, is_literal));
                return;
            }
            Event::Start(tag) => return self.start_block(&tag, unread),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                self.is_in_label &= !matches!(event, Event::End(TagEnd::Link | TagEnd::Image));
                match self.literal_marks.pop() {
                    Some(true) => self.builder.copy(unread),
                    _ => self.builder.closing_markup(unread),
                }
            }
            Event::End(TagEnd::List(_)) => self.list_depth -= 1,
            // The text that follows these in an item of a list has no event to begin its block.
            Event::End(TagEnd::CodeBlock | TagEnd::Heading(_) | TagEnd::Table) | Event::Rule => {
                self.is_in_code = false;
                self.begin_text_block();
            }
            Event::End(TagEnd::TableRow) => self.keep_extra_cells(unread),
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
            Tag::Paragraph if self.builder.is_joining() => {}
            Tag::Paragraph
                if self.list_depth == 0
                    && self.builder.is_in_paragraph()
                    && lines::continues_paragraph(source, span.start) =>
            {
                self.builder.space((span.start..span.start).into());
            }
            Tag::CodeBlock(kind) if *kind != CodeBlockKind::Indented || is_indented_code(source, span) => {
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
        let text = span.of(self.builder.source);
        // In the middle of a block, "(a)" is more likely a reference that happens to start a line.
        let marker = || lines::item_marker(text).filter(|_| self.builder.current_block().is_none());
        if let Some(length) = is_line_start.then(|| lines::bullet(text).or_else(marker)).flatten() {
            self.builder.begin_item(self.list_depth);
            span.start += length;
        }
        if self.is_in_label { self.builder.as_label(|builder| builder.copy(span)) } else { self.builder.copy(span) }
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
        if self.builder.is_joining() || lines::is_wrap(self.builder.source, span) {
            self.builder.space(span)
        } else {
            self.begin_text_block()
        }
    }

    /// Adds the text up to `end` that the parser gave no event for. It takes "[Ann]: Yes" for the definition of a link.
    fn keep_skipped_text(&mut self, end: usize) {
        let skipped = ByteSpan::from(self.position..end.max(self.position));
        if skipped.of(self.builder.source).contains(char::is_alphanumeric) {
            self.builder.begin(BlockKind::Paragraph);
            self.builder.copy(skipped);
        }
    }

    /// Adds the rest of a row that has more cells than its header. The parser drops it.
    fn keep_extra_cells(&mut self, rest: ByteSpan) {
        let is_border = |c: char| c == '|' || c.is_whitespace();
        let text = rest.of(self.builder.source);
        let start = rest.end - text.trim_start_matches(is_border).len();
        let cells = ByteSpan::from(start..start + text.trim_matches(is_border).len());
        if !cells.is_empty() {
            self.builder.begin_cell();
            self.builder.copy(cells);
        }
    }

    fn is_inside_word(&self, span: ByteSpan) -> bool {
        let is_word_part = |c: char| c.is_ascii_alphanumeric();
        self.builder.source[..span.start].ends_with(is_word_part)
            && self.builder.source[span.end..].starts_with(is_word_part)
    }
}

/// Whether an indented block has signs of code, or is a command that a colon introduces.
fn is_indented_code(source: &str, block: ByteSpan) -> bool {
    let text = block.of(source).trim();
    let is_command = text.starts_with(char::is_lowercase) && !text.ends_with(['.', ',', ';', '!', '?']);
    CODE_SIGN.is_match(text) || is_command && source[..block.start].trim_end().ends_with(':')
}

/// Whether a paragraph is one line in bold that is no sentence and no lead-in.
fn is_bold_line(paragraph: &str) -> bool {
    let inner = paragraph.trim().strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    inner.is_some_and(|inner| !inner.contains(['*', '\n']) && inner.ends_with(char::is_alphanumeric))
}
