//! Between the caller's offset unit and the bytes that the engine counts.

use lexent_core::{ByteSpan, Edit, text};
use tonic::Status;

use crate::proto::{self, OffsetUnit, Span};
use crate::status::status;

/// The most text that is measured to convert one offset.
const CHECKPOINT_BYTES: usize = if cfg!(test) { 3 } else { 128 };

/// Converts the offsets of one text between bytes and the caller's unit.
pub(crate) struct OffsetConverter<'a> {
    text: &'a str,
    unit: OffsetUnit,
    /// The offset at every [`CHECKPOINT_BYTES`] of the text, as far as it has been measured. With them, the spans of
    /// a reply take one pass over the text in whatever order they come.
    checkpoints: Vec<usize>,
}

impl<'a> OffsetConverter<'a> {
    pub fn new(text: &'a str, unit: i32) -> Result<Self, Status> {
        let unit = OffsetUnit::try_from(unit).map_err(|_| {
            let names =
                [OffsetUnit::CodePoints, OffsetUnit::Utf8Bytes, OffsetUnit::Utf16Units].map(|unit| unit.as_str_name());
            Status::invalid_argument(format!("unknown `offset_unit` {unit}; use one of: {}", names.join(", ")))
        })?;
        Ok(Self { text, unit, checkpoints: vec![0] })
    }

    /// A request gives its target as a span or as a word.
    pub fn target(&self, span: Option<Span>, word: &str) -> Result<ByteSpan, Status> {
        match (span, word) {
            (None, "") => Err(Status::invalid_argument(
                "`target` is missing; give the `start` and `end` of the word to replace, or `target_word`",
            )),
            (Some(span), "") => self.bytes("target", span),
            (None, word) => text::locate(self.text, word).map_err(|error| status(error.into())),
            (Some(_), _) => Err(Status::invalid_argument("both `target` and `target_word` are set; give one of them")),
        }
    }

    /// `name` says what the span is, in case it is wrong.
    pub fn bytes(&self, name: &str, Span { start, end }: Span) -> Result<ByteSpan, Status> {
        let (length, unit) = (self.measure(self.text), self.unit_name());
        let refuse = |problem: &str| {
            Status::invalid_argument(format!(
                "the {name} {start}..{end} {problem}; give start <= end <= {length}, counted in {unit}, or set \
                 `offset_unit` to the unit that you count in: code points, UTF-8 bytes or UTF-16 units"
            ))
        };
        if start > end {
            return Err(refuse("ends before it starts"));
        }
        if end as usize > length {
            return Err(refuse("is outside the text"));
        }
        let span = self.byte_at(start as usize).zip(self.byte_at(end as usize));
        span.map(|(start, end)| ByteSpan { start, end }).ok_or_else(|| refuse("cuts a character"))
    }

    pub fn span(&mut self, span: ByteSpan) -> Span {
        Span { start: self.offset_at(span.start), end: self.offset_at(span.end) }
    }

    pub fn edit(&mut self, Edit { span, replacement }: Edit) -> proto::Edit {
        let Span { start, end } = self.span(span);
        proto::Edit { start, end, replacement }
    }

    fn byte_at(&self, offset: usize) -> Option<usize> {
        let (mut characters, mut counted) = (self.text.chars(), 0);
        while counted < offset {
            counted += self.width(characters.next()?);
        }
        (counted == offset).then(|| self.text.len() - characters.as_str().len())
    }

    fn offset_at(&mut self, byte: usize) -> u32 {
        let checkpoint = |index: usize| self.text.floor_char_boundary(index * CHECKPOINT_BYTES);
        let last = byte / CHECKPOINT_BYTES;
        for index in self.checkpoints.len()..=last {
            let length = self.measure(&self.text[checkpoint(index - 1)..checkpoint(index)]);
            self.checkpoints.push(self.checkpoints[index - 1] + length);
        }
        (self.checkpoints[last] + self.measure(&self.text[checkpoint(last)..byte])) as u32
    }

    fn measure(&self, text: &str) -> usize {
        match self.unit {
            OffsetUnit::Unspecified | OffsetUnit::CodePoints => text.chars().count(),
            OffsetUnit::Utf8Bytes => text.len(),
            OffsetUnit::Utf16Units => text.encode_utf16().count(),
        }
    }

    fn width(&self, character: char) -> usize {
        match self.unit {
            OffsetUnit::Unspecified | OffsetUnit::CodePoints => 1,
            OffsetUnit::Utf8Bytes => character.len_utf8(),
            OffsetUnit::Utf16Units => character.len_utf16(),
        }
    }

    fn unit_name(&self) -> &'static str {
        match self.unit {
            OffsetUnit::Unspecified | OffsetUnit::CodePoints => "code points",
            OffsetUnit::Utf8Bytes => "UTF-8 bytes",
            OffsetUnit::Utf16Units => "UTF-16 units",
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TEXT: &str = "[a é€😀\u{301}]{0,8}";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn spans_count_as_each_language_does(before in TEXT, word in TEXT, after in TEXT) {
            let text = [&*before, &word, &after].concat();
            let bytes = ByteSpan::from(before.len()..before.len() + word.len());
            let units = [
                (OffsetUnit::CodePoints, (|text| text.chars().count()) as fn(&str) -> usize),
                (OffsetUnit::Utf8Bytes, str::len),
                (OffsetUnit::Utf16Units, |text| text.encode_utf16().count()),
            ];
            for (unit, count) in units {
                let span = Span { start: count(&before) as u32, end: (count(&before) + count(&word)) as u32 };
                let mut converter = OffsetConverter::new(&text, unit.into()).unwrap();
                prop_assert_eq!(converter.bytes("span", span).unwrap(), bytes);
                prop_assert_eq!(converter.span(bytes), span);
                prop_assert_eq!(converter.span(bytes), span, "with the checkpoints in place");
            }
        }

        #[test]
        fn any_offsets_give_a_span_of_the_text_or_an_error(text in TEXT, start in 0..40u32, end in 0..40u32, unit in 0..4) {
            let mut converter = OffsetConverter::new(&text, unit).unwrap();
            if let Ok(bytes) = converter.bytes("span", Span { start, end }) {
                prop_assert!(bytes.is_in(&text));
                prop_assert_eq!(converter.span(bytes), Span { start, end });
            }
        }
    }
}
