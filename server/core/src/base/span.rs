use std::ops::Range;

/// A stretch of a text, in UTF-8 bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ByteSpan {
    /// The first byte inside.
    pub start: usize,
    /// The first byte after.
    pub end: usize,
}

impl ByteSpan {
    /// The part of `text` that this spans. Panics if it is no span of that text.
    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    /// Whether this lies within `text`, with both ends between characters.
    pub fn is_in(self, text: &str) -> bool {
        text.get(self.start..self.end).is_some()
    }

    /// The number of bytes.
    pub fn len(self) -> usize {
        self.end - self.start
    }

    /// Whether there are no bytes.
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Whether every byte of `other` is in this.
    pub fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Whether the two share a byte.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// The shortest span that covers both.
    pub fn joined(self, other: Self) -> Self {
        (self.start.min(other.start)..self.end.max(other.end)).into()
    }

    /// The bytes that the two share, if they share any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        self.overlaps(other).then(|| (self.start.max(other.start)..self.end.min(other.end)).into())
    }

    /// This with up to `reach` more bytes of `text` on each side, and both ends between characters.
    pub fn widened(self, text: &str, reach: usize) -> Self {
        (text.floor_char_boundary(self.start.saturating_sub(reach))..text.ceil_char_boundary(self.end + reach)).into()
    }

    /// This without the white space at its ends.
    pub fn trimmed(self, text: &str) -> Self {
        let rest = self.of(text).trim_start();
        let start = self.end - rest.len();
        (start..start + rest.trim_end().len()).into()
    }

    /// A span of an excerpt that begins at `origin`, as a span of the whole text.
    pub fn shifted(self, origin: usize) -> Self {
        (self.start + origin..self.end + origin).into()
    }

    /// A span of the whole text, as a span of an excerpt that begins at `origin`.
    pub fn relative_to(self, origin: usize) -> Self {
        (self.start - origin..self.end - origin).into()
    }
}

impl From<Range<usize>> for ByteSpan {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}
