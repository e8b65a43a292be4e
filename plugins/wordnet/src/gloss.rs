//! The parts of a gloss: its definition and its examples.

use std::ops::Range;

use lexent_sdk::proto::Span;

/// What stands between the parts of a gloss.
pub(crate) const SEPARATOR: &str = "; ";

/// Princeton puts examples in double quotes, and MultiWordNet's Italian in single ones.
const QUOTES: [char; 2] = ['"', '\''];

/// A gloss, taken apart.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Parts {
    pub definition: String,
    pub examples: Vec<String>,
}

/// Splits a gloss whose examples are at `spans`. If there are no spans, the examples are the parts in quotes.
pub(crate) fn split(gloss: &str, spans: &[Span]) -> Parts {
    if spans.is_empty() {
        return split_at_quotes(gloss);
    }
    let (mut definitions, mut examples, mut start) = (Vec::new(), Vec::new(), 0);
    for span in spans.iter().map(|&span| Range::from(span)) {
        definitions.extend(gloss.get(start..span.start));
        start = span.end;
        examples.extend(gloss.get(span).map(without_quotes));
    }
    definitions.extend(gloss.get(start..));
    let definitions = definitions.iter().map(|text| text.trim_matches([';', ' '])).filter(|text| !text.is_empty());
    Parts { definition: Vec::from_iter(definitions).join(SEPARATOR), examples }
}

fn split_at_quotes(gloss: &str) -> Parts {
    let (mut definitions, mut examples) = (Vec::new(), Vec::new());
    let mut parts = gloss.split(SEPARATOR).map(str::trim);
    while let Some(part) = parts.next() {
        if opening_quote(part).is_none() {
            definitions.push(part);
            continue;
        }
        // An example may hold the separator itself.
        let mut example = part.to_owned();
        while quoted_text(&example).is_none()
            && let Some(next) = parts.clone().next().filter(|next| opening_quote(next).is_none())
        {
            example.extend([SEPARATOR, next]);
            parts.next();
        }
        examples.push(without_quotes(&example));
    }
    Parts { definition: definitions.join(SEPARATOR), examples }
}

/// The quote that a text starts with, and the text after it. MultiWordNet's English has backslashes before quotes.
fn opening_quote(text: &str) -> Option<(char, &str)> {
    let text = text.trim_start_matches('\\');
    QUOTES.into_iter().find_map(|quote| Some((quote, text.strip_prefix(quote)?)))
}

/// The text between an example's quotes. What follows them, such as the name of an author, is left out.
fn quoted_text(example: &str) -> Option<&str> {
    let text = match opening_quote(example)? {
        // A single quote inside the example is an apostrophe.
        ('\'', rest) => rest.strip_suffix('\'')?,
        (quote, rest) => rest.rsplit_once(quote)?.0,
    };
    Some(text.trim_end_matches('\\'))
}

fn without_quotes(example: &str) -> String {
    quoted_text(example).unwrap_or_else(|| example.trim_start_matches(QUOTES)).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(gloss: &str, spans: &[Span], definition: &str, examples: &[&str]) {
        let parts = split(gloss, spans);
        assert_eq!(parts.definition, definition);
        assert_eq!(parts.examples, examples);
    }

    #[test]
    fn each_layout_of_gloss_is_split() {
        check("", &[], "", &[]);
        check("old; worn", &[], "old; worn", &[]);
        check(r#"old; worn; "a coat; a hat"; "so old"- A. Poet"#, &[], "old; worn", &["a coat; a hat", "so old"]);
        check(r#"old; "never closed; "an old hat""#, &[], "old", &["never closed", "an old hat"]);
        check(r#"old; \\"an old hat\\""#, &[], "old", &["an old hat"]);
        check("vecchio; 'l'ho visto; ieri'; 'un cappello'", &[], "vecchio", &["l'ho visto; ieri", "un cappello"]);
        check("'un cappello'", &[], "", &["un cappello"]);
        check("old; an old hat; worn", &[(5..15).into()], "old; worn", &["an old hat"]);
    }
}
