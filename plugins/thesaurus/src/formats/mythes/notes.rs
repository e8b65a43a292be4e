//! What the label of a meaning and the notes on a word say: "(Adjectif Nom)", "bzdet (wulg.)".

use lexent_sdk::proto::{PartOfSpeech, Relation};

use crate::labels::{self, Label, Labels};

/// All that is understood of a label, or of the notes on one word.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Notes {
    pub classes: Vec<PartOfSpeech>,
    pub relation: Option<Relation>,
    pub is_offensive: bool,
    pub is_cross_reference: bool,
}

impl Notes {
    /// Reads a word of a list, and gives it without its notes.
    pub fn of_word(word: &str, labels: &Labels) -> (String, Self) {
        let (text, in_brackets) = split_brackets(word);
        let mut notes = Self::default();
        for note in in_brackets {
            notes.read(note, labels);
        }
        (text, notes)
    }

    /// Reads the label of a meaning. If it has brackets, what is outside them names the meaning and is no mark.
    pub fn of_label(label: &str, labels: &Labels) -> Self {
        let (_, in_brackets) = split_brackets(label);
        let mut notes = Self::default();
        for note in if in_brackets.is_empty() { vec![label] } else { in_brackets } {
            notes.read(without_definition(note), labels);
        }
        notes
    }

    /// Reads one note, which may list several marks: "ugs., abwertend".
    fn read(&mut self, note: &str, labels: &Labels) {
        for mark in note.split([',', ';', '/']) {
            let words = labels::words(mark);
            self.is_offensive |= labels.has_offensive(&words);
            // A class may come before the relation: "(adj. antonym)".
            let mut others = Vec::new();
            for (index, word) in words.into_iter().enumerate() {
                // Further on, a single letter is more likely a word or a gender than a class.
                let may_be_class = index == 0 || word.chars().count() > 1;
                match labels.get(std::slice::from_ref(&word)) {
                    Some(Label::Class(class)) if may_be_class && !self.classes.contains(&class) => {
                        self.classes.push(class);
                    }
                    Some(Label::Class(_)) => {}
                    _ => others.push(word),
                }
            }
            match labels.get(&others) {
                Some(Label::Relation(relation)) => self.relation = Some(relation),
                Some(Label::CrossReference) => self.is_cross_reference = true,
                _ => {}
            }
        }
    }
}

/// Cuts off the definition that follows the class in Italian labels, as in "s.m. Persona volgare". It starts with a
/// capital after a full stop, and its words are not marks.
fn without_definition(label: &str) -> &str {
    let mut stops = label.match_indices(". ").map(|(index, _)| index);
    let end = stops.find(|&index| label[index + 1..].trim_start().starts_with(char::is_uppercase));
    &label[..end.unwrap_or(label.len())]
}

/// Gives the text outside round or square brackets, with single spaces, and the text inside each outermost pair.
fn split_brackets(text: &str) -> (String, Vec<&str>) {
    let (mut outside, mut inside) = (String::new(), Vec::new());
    let (mut depth, mut start) = (0, 0);
    for (index, character) in text.char_indices() {
        match (character, depth) {
            ('(' | '[', 0) => (depth, start) = (1, index + 1),
            ('(' | '[', _) => depth += 1,
            (')' | ']', 1) => {
                inside.push(&text[start..index]);
                depth = 0;
            }
            (')' | ']', 2..) => depth -= 1,
            (_, 0) => outside.push(character),
            _ => {}
        }
    }
    if depth > 0 {
        inside.push(&text[start..]);
    }
    (Vec::from_iter(outside.split_whitespace()).join(" "), inside)
}

#[cfg(test)]
mod tests {
    use PartOfSpeech::{Adjective, Adverb, Noun, Verb};

    use super::*;

    #[test]
    fn a_label_gives_each_class_that_it_names() {
        let labels = Labels::new(&Default::default()).unwrap();
        let cases: [(&str, &[PartOfSpeech]); 9] = [
            ("(Adverbe Adjectif Nom)", &[Adverb, Adjective, Noun]),
            ("   (s.) ", &[Noun]),
            ("(participio / adxectivo / substantivo feminino)", &[Adjective, Noun]),
            ("(intr.-prnl.)", &[Verb]),
            ("(příd. jm.)", &[Adjective]),
            ("[a]", &[Adjective]),
            ("vb    ", &[Verb]),
            ("(agg. Nome volgare, contrario)", &[Adjective]),
            ("(Sinônimo)nome", &[]),
        ];
        for (label, classes) in cases {
            assert_eq!(
                Notes::of_label(label, &labels),
                Notes { classes: classes.into(), ..Notes::default() },
                "{label}"
            );
        }
    }
}
