//! A text that was derived from a source text, and remembers where each of its parts came from.

use crate::ByteSpan;

/// How a segment of the text relates to its part of the source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// It has the same bytes.
    Copied,
    /// It stands for the part as a whole, as "&" does for "&amp;". Text that was inserted has an empty part.
    Rewritten,
    /// It is empty, and its part is markup that opens a stretch of text, such as `<b>`.
    Opening,
    /// It is empty, and its part is markup that closes one.
    Closing,
}

#[derive(Debug, Clone, Copy)]
struct Segment {
    /// Where it starts in the text. It ends where the next one starts.
    start: usize,
    source: ByteSpan,
    origin: Origin,
}

/// A derived text, with the map between its offsets and those of its source.
#[derive(Debug, Clone, Default)]
pub(super) struct MappedText {
    text: String,
    segments: Vec<Segment>,
}

impl MappedText {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Appends text that comes from a part of the source.
    pub fn push(&mut self, text: &str, source: ByteSpan, origin: Origin) {
        match self.segments.last_mut() {
            Some(last)
                if last.origin == Origin::Copied && origin == Origin::Copied && last.source.end == source.start =>
            {
                last.source.end = source.end;
            }
            _ => self.segments.push(Segment { start: self.text.len(), source, origin }),
        }
        self.text.push_str(text);
    }

    /// Appends text that the source does not have.
    pub fn insert(&mut self, text: &str) {
        let position = self.segments.last().map_or(0, |last| last.source.end);
        self.push(text, (position..position).into(), Origin::Rewritten);
    }

    /// Appends a span of another derived text, which keeps its place in that text's source.
    pub fn append(&mut self, other: &Self, span: ByteSpan) {
        let first = other.segments.partition_point(|segment| segment.start <= span.start).saturating_sub(1);
        for (index, segment) in other.segments.iter().enumerate().skip(first) {
            if segment.start >= span.end {
                break;
            }
            let part = ByteSpan::from(segment.start.max(span.start)..other.end_of(index).min(span.end));
            let source = match segment.origin {
                Origin::Copied => part.relative_to(segment.start).shifted(segment.source.start),
                _ => segment.source,
            };
            self.push(part.of(&other.text), source, segment.origin);
        }
    }

    /// The span of the source that a span of the text came from.
    pub fn to_source(&self, span: ByteSpan) -> ByteSpan {
        let last_before = |offset| self.segments[..self.segments.partition_point(|own| own.start < offset)].last();
        let start = last_before(span.start + 1).map_or(0, |segment| match segment.origin {
            Origin::Copied => segment.source.start + span.start - segment.start,
            _ => segment.source.start,
        });
        let end = last_before(span.end).map_or(0, |segment| match segment.origin {
            Origin::Copied => segment.source.start + span.end - segment.start,
            _ => segment.source.end,
        });
        (start..end.max(start)).into()
    }

    /// Like [`to_source`](Self::to_source), with the markup that opens at the span's start and closes at its end.
    pub fn to_source_with_markup(&self, span: ByteSpan) -> ByteSpan {
        let opening = self.markup_at(span.start).filter(|segment| segment.origin == Origin::Opening);
        let closing = self.markup_at(span.end).filter(|segment| segment.origin == Origin::Closing);
        opening.chain(closing).map(|segment| segment.source).fold(self.to_source(span), ByteSpan::joined)
    }

    /// The span of the text that a span of the source became. It is empty if that span is only markup.
    /// The parts must have been pushed in the order of the source.
    pub fn to_text(&self, span: ByteSpan) -> ByteSpan {
        let first = self.segments.partition_point(|segment| segment.source.end <= span.start);
        let start = self.segments.get(first).map_or(self.text.len(), |segment| match segment.origin {
            Origin::Copied => segment.start + span.start.saturating_sub(segment.source.start),
            _ => segment.start,
        });
        let last = self.segments.partition_point(|segment| segment.source.start < span.end).checked_sub(1);
        let end = last.map_or(0, |last| match self.segments[last] {
            Segment { start, source, origin: Origin::Copied } => start + span.end.min(source.end) - source.start,
            _ => self.end_of(last),
        });
        (start..end.max(start)).into()
    }

    /// The bytes that it holds on the heap.
    pub fn heap_bytes(&self) -> usize {
        self.text.capacity() + self.segments.capacity() * size_of::<Segment>()
    }

    fn markup_at(&self, offset: usize) -> impl Iterator<Item = &Segment> {
        let first = self.segments.partition_point(|segment| segment.start < offset);
        self.segments[first..].iter().take_while(move |segment| segment.start == offset)
    }

    fn end_of(&self, index: usize) -> usize {
        self.segments.get(index + 1).map_or(self.text.len(), |next| next.start)
    }
}
