//! A text with its target in square brackets, as commands take it.

use lexent_grpc::proto::Span;
use tonic::Status;

pub const HELP: &str =
    r"A text with the target in square brackets: 'a [bright] boy'. Write \[ and \] for other brackets";

/// Takes the brackets out of a text, and gives the span between them in code points.
pub fn unmark(marked: &str) -> Result<(String, Span), Status> {
    let (mut text, mut brackets) = (Vec::new(), Vec::new());
    let mut characters = marked.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '[' | ']' => brackets.push((character, text.len() as u32)),
            '\\' => text.push(characters.next_if(|next| ['[', ']'].contains(next)).unwrap_or('\\')),
            _ => text.push(character),
        }
    }
    let [('[', start), (']', end)] = brackets[..] else {
        let remedy = r"put one word in square brackets, as in 'a [bright] boy', and write other brackets as \[ and \]";
        let cause =
            if marked.trim().is_empty() { "the text is empty" } else { "the text must mark exactly one target" };
        return Err(Status::invalid_argument(format!("{cause}; {remedy}")));
    };
    Ok((text.into_iter().collect(), Span { start, end }))
}
