//! Finds the code, formulas and template tags that any format may hold between a pair of delimiters.
//!
//! An opening delimiter counts only if its closing one follows, since prose may name a tag or a price.

use crate::ByteSpan;

/// The HTML elements whose content is no prose.
const ELEMENTS: [&str; 9] = ["code", "pre", "kbd", "samp", "var", "tt", "math", "script", "style"];

/// The delimiters of formulas and of template tags, whose content has no blank line.
const PAIRS: [(&str, &str); 5] = [("$$", "$$"), (r"\(", r"\)"), (r"\[", r"\]"), ("{{", "}}"), ("{%", "%}")];

/// The LaTeX environments whose content is no prose. Each may also have a star after its name.
const ENVIRONMENTS: [&str; 9] =
    ["equation", "align", "gather", "multline", "eqnarray", "displaymath", "verbatim", "lstlisting", "tikzpicture"];

/// The spans of such code in a text, in no order. Each kind of delimiter takes one pass.
pub(super) fn find(text: &str) -> Vec<ByteSpan> {
    let text = &text.to_ascii_lowercase();
    let mut spans = Vec::from_iter(inline_formulas(text));
    for (opening, closing) in PAIRS {
        let openings = text.match_indices(opening).map(|(start, _)| start + opening.len());
        spans.extend(closed(text, openings, closing).filter(|span| !has_blank_line(span.of(text))));
    }
    for element in ELEMENTS {
        let (opening, closing) = (format!("<{element}"), format!("</{element}>"));
        let openings = text.match_indices(&opening).map(|(start, _)| start + opening.len());
        spans.extend(closed(text, openings.filter(|&end| text[end..].starts_with(['>', ' '])), &closing));
    }
    for environment in ENVIRONMENTS {
        let opening = format!("\\begin{{{environment}");
        let openings = text.match_indices(&opening).map(|(start, _)| start + opening.len());
        spans.extend(closed(text, openings, &format!("\\end{{{environment}")));
    }
    spans
}

/// The span from each opening delimiter's end to the next closing one. An opening inside such a span is skipped.
fn closed(text: &str, mut openings: impl Iterator<Item = usize>, closing: &str) -> impl Iterator<Item = ByteSpan> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = openings.find(|&start| start > position)?;
        let end = start + text[start..].find(closing)?;
        position = end + closing.len();
        Some((start..end).into())
    })
}

/// Formulas such as `$a + b$`. As in Pandoc, no space is next to a sign on the inside, which tells them from prices.
fn inline_formulas(text: &str) -> impl Iterator<Item = ByteSpan> {
    let signs = text.match_indices('$').map(|(offset, _)| offset);
    signs.clone().zip(signs.skip(1)).filter_map(|(opening, closing)| {
        let inner = &text[opening + 1..closing];
        let is_formula = inner.trim() == inner
            && !inner.contains('\n')
            && !text[..opening].ends_with(char::is_alphanumeric)
            && !text[closing + 1..].starts_with(char::is_alphanumeric);
        is_formula.then(|| (opening + 1..closing).into())
    })
}

fn has_blank_line(text: &str) -> bool {
    text.contains("\n\n") || text.contains("\n\r\n")
}
