//! Gives a substitute the letter case of its target.

/// A target in lower case leaves the substitute as its lexicon spells it.
pub(crate) fn like(target: &str, word: &str) -> String {
    let capitals = target.chars().filter(|c| c.is_uppercase()).count();
    if capitals > 1 && !target.contains(char::is_lowercase) {
        return word.to_uppercase();
    }
    if !target.starts_with(char::is_uppercase) {
        return word.to_owned();
    }
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
