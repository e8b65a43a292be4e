use super::ByteSpan;

/// A change to a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// What is replaced.
    pub span: ByteSpan,
    /// What replaces it.
    pub replacement: String,
}

impl Edit {
    /// Returns the part of `text` that is `within` a span, with the edits that lie inside it applied.
    /// The edits must be in the order of the text, and must not overlap.
    pub(crate) fn apply(edits: &[Self], text: &str, within: ByteSpan) -> String {
        let (mut result, mut end) = (String::new(), within.start);
        for edit in edits.iter().filter(|edit| within.covers(edit.span)) {
            result.extend([&text[end..edit.span.start], &edit.replacement]);
            end = edit.span.end;
        }
        result + &text[end..within.end]
    }
}
