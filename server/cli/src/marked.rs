//! Parses a text whose target is in square brackets, which is how commands take a target.

use lexent_grpc::proto::Span;
use tonic::Status;

pub const HELP: &str =
    r"A text with the target in square brackets: 'a [bright] boy'. Write \[ and \] for other brackets";

/// Returns the text without its brackets, and the span between them in code points.
pub fn unmark(marked: &str) -> Result<(String, Span), Status> {
    let (mut text, mut brackets) = (Vec::new(), Vec::new());
    let mut characters = marked.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '[' | ']' => brackets.push((character, text.len() as u32)),
            // A backslash escapes a bracket. Before anything else it is an ordinary character.
            '\\' => text.push(characters.next_if(|next| matches!(next, '[' | ']')).unwrap_or('\\')),
            _ => text.push(character),
        }
    }
    let [('[', start), (']', end)] = brackets[..] else {
        let cause =
            if marked.trim().is_empty() { "the text is empty" } else { "the text must mark exactly one target" };
        let remedy = r"put one word in square brackets, as in 'a [bright] boy', and write other brackets as \[ and \]";
        return Err(Status::invalid_argument(format!("{cause}; {remedy}")));
    };
    Ok((text.into_iter().collect(), Span { start, end }))
}
