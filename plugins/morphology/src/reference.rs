//! Finds a sentence's mentions (its noun phrases) and its anaphors (pronouns and dropped subjects).

use std::ops::Range;

use lexent_sdk::proto::PartOfSpeech::{Adjective, Adverb, Function, Noun, Verb};
use lexent_sdk::proto::{Anaphor, Mention, ReferResponse};
use lexent_sdk::{Result, spelling};

use crate::Morphology;
use crate::classes::Classes;
use crate::grammar::{Class, Grammar};

/// How many words after a subject are searched for a word that makes it impersonal.
const IMPERSONAL_WINDOW: usize = 3;

/// Marks that are removed from a mention's text, because it may hold only one of a pair.
const PAIRED_MARKS: [char; 8] = ['*', '`', '[', ']', '"', '“', '”', '«'];

struct Word {
    span: Range<usize>,
    lower: String,
    classes: Classes,
    /// Whether it has a capital other than the first letter of the sentence.
    is_name: bool,
    /// Whether it follows another word with no comma, bracket or dash between them.
    is_attached: bool,
}

/// A base noun phrase: one that contains no other.
struct Chunk {
    indices: Range<usize>,
    plural: Option<bool>,
}

struct Sentence<'a> {
    grammar: &'a Grammar,
    text: &'a str,
    words: Vec<Word>,
}

pub(crate) fn find(morphology: &Morphology, text: &str) -> Result<ReferResponse> {
    let mut words = Vec::<Word>::new();
    for span in morphology.words(text)? {
        let (word, gap) = (&text[span.clone()], words.last().map(|last| &text[last.span.end..span.start]));
        words.push(Word {
            lower: spelling::lowercase(word),
            classes: Classes(morphology.dictionary.readings(word)?),
            is_name: word.chars().skip(usize::from(gap.is_none())).any(char::is_uppercase),
            is_attached: gap.is_some_and(|gap| !gap.contains([',', ';', ':', '(', ')', '—', '–'])),
            span,
        });
    }
    let sentence = Sentence { grammar: &morphology.grammar, text, words };
    let pronouns = (0..sentence.words.len()).filter_map(|index| sentence.pronoun(index));
    Ok(ReferResponse {
        mentions: sentence.mentions(),
        anaphors: sentence.dropped_subject().into_iter().chain(pronouns).collect(),
    })
}

impl Sentence<'_> {
    fn pronoun(&self, index: usize) -> Option<Anaphor> {
        let (rules, Word { span, lower, .. }) = (&self.grammar.reference, &self.words[index]);
        let is_pronoun = rules.pronouns.contains(lower);
        // "her" is a possessive before a word of its phrase, and "IT" is an acronym.
        let precedes_word = self
            .words
            .get(index + 1)
            .is_some_and(|next| next.is_attached && !self.grammar.function_words.contains(&next.lower));
        let is_possessive = rules.possessives.contains(lower) && (precedes_word || !is_pronoun);
        let is_acronym = self.text[span.clone()].chars().skip(1).any(char::is_uppercase);
        (!is_acronym && (is_possessive || is_pronoun && !self.is_impersonal(index + 1))).then(|| Anaphor {
            span: Some(span.clone().into()),
            suffix: if is_possessive { rules.genitive.clone() } else { String::new() },
            plural: rules.plurals.contains(lower),
        })
    }

    fn dropped_subject(&self) -> Option<Anaphor> {
        let (form, openers) = self.grammar.reference.dropped_subject.as_ref()?;
        let index = self
            .words
            .iter()
            .position(|word| !openers.contains(&word.lower) && !word.lower.starts_with(char::is_numeric))?;
        let (first, verb) = (&self.words[0], &self.words[index]);
        (verb.classes.has(Verb, form) && !verb.is_name && !self.is_impersonal(index)).then(|| Anaphor {
            span: Some(first.span.clone().into()),
            suffix: format!(" {}", first.lower),
            plural: verb.classes.has(Verb, &format!("{form}|Number=Plur")),
        })
    }

    fn is_impersonal(&self, predicate: usize) -> bool {
        self.words[predicate..]
            .iter()
            .take(IMPERSONAL_WINDOW)
            .any(|word| self.grammar.reference.impersonal.contains(&word.lower))
    }

    /// Each chunk is a mention. So is a chain of chunks that single words join, such as "the rings of Saturn".
    fn mentions(&self) -> Vec<Mention> {
        let rules = &self.grammar.reference;
        let joiner = |a: &Chunk, b: &Chunk| match &self.words[a.indices.end..b.indices.start] {
            [word] if word.is_attached => &*word.lower,
            _ => "",
        };
        let is_genitive = |word: &str| !word.is_empty() && word == rules.genitive;
        let joins =
            |word: &str| rules.conjunctions.contains(word) || rules.prepositions.contains(word) || is_genitive(word);
        let (mut mentions, mut chunks) = (Vec::new(), self.chunks());
        // A chunk after a possessive is incomplete, as "school record" is in "his school record".
        chunks.retain(|chunk| self.previous(chunk.indices.start).is_none_or(|word| !rules.possessives.contains(word)));
        for chain in chunks.chunk_by(|a, b| joins(joiner(a, b))) {
            // In "Alabama is a state", both phrases name one thing. A model would wrongly prefer the vaguer one.
            let start = chain[0].indices.start;
            let is_predicate = self.previous(start).is_some_and(|word| rules.copulas.contains(word));
            if is_predicate && !mentions.is_empty() && rules.determiners.contains(&self.words[start].lower) {
                continue;
            }
            if let [first, second, ..] = chain {
                let plural = match joiner(first, second) {
                    word if rules.conjunctions.contains(word) => Some(true),
                    word if is_genitive(word) => second.plural,
                    _ => first.plural,
                };
                mentions.push(
                    self.mention(&Chunk { indices: first.indices.start..chain[chain.len() - 1].indices.end, plural }),
                );
            }
            mentions.extend(chain.iter().map(|chunk| self.mention(chunk)));
        }
        mentions
    }

    fn mention(&self, Chunk { indices, plural }: &Chunk) -> Mention {
        let (first, end) = (&self.words[indices.start], self.words[indices.end - 1].span.end);
        let is_determiner = !first.is_name && self.grammar.reference.determiners.contains(&first.lower);
        let is_preposition = |word: &str| {
            self.grammar.function_words.contains(word)
                && !self.expects_verb(word)
                && !self.grammar.reversal.conjunctions.contains(word)
        };
        let opening = if is_determiner { &first.lower } else { &self.text[first.span.clone()] };
        Mention {
            span: Some((first.span.start..end).into()),
            text: [opening, &self.text[first.span.end..end].replace(PAIRED_MARKS, "")].concat(),
            plural: *plural,
            oblique: self.previous(indices.start).is_some_and(is_preposition),
        }
    }

    /// A chunk runs from a determiner, adjective or noun to the last noun before a verb, a pause or a function word.
    fn chunks(&self) -> Vec<Chunk> {
        let (mut chunks, mut start, mut head) = (Vec::<Chunk>::new(), 0, None::<&Word>);
        for (index, word @ Word { lower, classes, .. }) in self.words.iter().enumerate() {
            let is_determiner = self.grammar.reference.determiners.contains(lower);
            // In "gave Turing great sorrow" and "in 1950 Turing", two phrases meet.
            let follows_name = index > 0 && self.words[index - 1].is_name && !word.is_name && classes.is(Adjective);
            let follows_number =
                word.is_name && self.previous(index).is_some_and(|word| word.starts_with(char::is_numeric));
            if is_determiner || !word.is_attached || follows_name || follows_number {
                (start, head) = (index, None);
            }
            let is_adverb =
                start == index && (classes.is(Adverb) || classes.is(Function) || self.grammar.is_stop_word(lower));
            // A sentence more often opens with its subject than with a participle.
            let is_noun = word.is_name || !is_adverb && (classes.is(Noun) || index == 0 && !classes.is_finite(false));
            let is_verb = match head {
                Some(head) => classes.is_finite(head.classes.number() == Some(true)),
                None => start == index && self.is_expected_verb(index),
            };
            if self.grammar.function_words.contains(lower)
                || !word.is_name && (is_verb || !is_noun && !classes.is(Adjective))
            {
                (start, head) = (if is_determiner { index } else { index + 1 }, None);
            } else if is_noun && (lower.contains(char::is_alphabetic) || head.is_some()) {
                // A number is no noun by itself, but it belongs to a noun before it: "room 12".
                chunks.pop_if(|shorter| shorter.indices.start == start);
                chunks.push(Chunk { indices: start..index + 1, plural: classes.number().filter(|_| !word.is_name) });
                head = Some(word).filter(|_| word.is_name || !classes.is(Adjective)).or(head);
            }
        }
        chunks
    }

    /// Whether the previous word expects a verb, and this word can be one: "can cause", but not "has rings".
    fn is_expected_verb(&self, index: usize) -> bool {
        let classes = &self.words[index].classes;
        let previous = self.previous(index).filter(|word| self.expects_verb(word) && classes.is(Verb));
        previous.is_some_and(|word| self.grammar.reference.pronouns.contains(word) || !classes.is_plural())
    }

    fn previous(&self, index: usize) -> Option<&str> {
        self.words[..index].last().filter(|_| self.words[index].is_attached).map(|word| &*word.lower)
    }

    fn expects_verb(&self, word: &str) -> bool {
        self.grammar.expected_after(word).contains(&Class::Verb)
    }
}
