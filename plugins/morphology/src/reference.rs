//! Finds what a sentence names, and the words that leave a thing unnamed.

use std::ops::Range;

use lexent_sdk::proto::PartOfSpeech::{Adjective, Adverb, Function, Noun, Verb};
use lexent_sdk::proto::{Anaphor, Mention, ReferResponse};
use lexent_sdk::{Result, spelling};

use crate::Morphology;
use crate::classes::Classes;
use crate::grammar::{Class, Grammar};

/// How many words after a subject may show that it is impersonal.
const PREDICATE: usize = 3;

/// These come in pairs, of which a mention may hold only one.
const MARKS: [char; 8] = ['*', '`', '[', ']', '"', '“', '”', '«'];

struct Word {
    span: Range<usize>,
    lower: String,
    classes: Classes,
    /// Whether it has a capital that its place does not explain.
    is_name: bool,
    /// Whether no pause stands before it.
    is_attached: bool,
}

/// A noun phrase with no other inside.
struct Chunk {
    places: Range<usize>,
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
    let pronouns = (0..sentence.words.len()).filter_map(|place| sentence.pronoun(place));
    Ok(ReferResponse {
        mentions: sentence.mentions(),
        anaphors: sentence.dropped_subject().into_iter().chain(pronouns).collect(),
    })
}

impl Sentence<'_> {
    fn pronoun(&self, place: usize) -> Option<Anaphor> {
        let (rules, Word { span, lower, .. }) = (&self.grammar.reference, &self.words[place]);
        let is_pronoun = rules.pronouns.contains(lower);
        // "her" is a possessive before a word of its phrase, and "IT" is an acronym.
        let precedes_word = self
            .words
            .get(place + 1)
            .is_some_and(|next| next.is_attached && !self.grammar.function_words.contains(&next.lower));
        let is_possessive = rules.possessives.contains(lower) && (precedes_word || !is_pronoun);
        let is_acronym = self.text[span.clone()].chars().skip(1).any(char::is_uppercase);
        (!is_acronym && (is_possessive || is_pronoun && !self.is_impersonal(place + 1))).then(|| Anaphor {
            span: Some(span.clone().into()),
            suffix: if is_possessive { rules.genitive.clone() } else { String::new() },
            plural: rules.plurals.contains(lower),
        })
    }

    fn dropped_subject(&self) -> Option<Anaphor> {
        let (form, openers) = self.grammar.reference.dropped_subject.as_ref()?;
        let place = self
            .words
            .iter()
            .position(|word| !openers.contains(&word.lower) && !word.lower.starts_with(char::is_numeric))?;
        let (first, verb) = (&self.words[0], &self.words[place]);
        (verb.classes.has(Verb, form) && !verb.is_name && !self.is_impersonal(place)).then(|| Anaphor {
            span: Some(first.span.clone().into()),
            suffix: format!(" {}", first.lower),
            plural: verb.classes.has(Verb, &format!("{form}|Number=Plur")),
        })
    }

    fn is_impersonal(&self, predicate: usize) -> bool {
        self.words[predicate..]
            .iter()
            .take(PREDICATE)
            .any(|word| self.grammar.reference.impersonal.contains(&word.lower))
    }

    /// Chunks that one word joins are a mention together, and each is one alone: "the rings of Saturn".
    fn mentions(&self) -> Vec<Mention> {
        let rules = &self.grammar.reference;
        let joiner = |a: &Chunk, b: &Chunk| match &self.words[a.places.end..b.places.start] {
            [word] if word.is_attached => &*word.lower,
            _ => "",
        };
        let is_genitive = |word: &str| !word.is_empty() && word == rules.genitive;
        let joins =
            |word: &str| rules.conjunctions.contains(word) || rules.prepositions.contains(word) || is_genitive(word);
        let (mut mentions, mut chunks) = (Vec::new(), self.chunks());
        // "school record" in "his school record" names nothing alone.
        chunks.retain(|chunk| self.previous(chunk.places.start).is_none_or(|word| !rules.possessives.contains(word)));
        for chain in chunks.chunk_by(|a, b| joins(joiner(a, b))) {
            // "Alabama is a state" names one thing, and a model would find the vaguer name the safer guess.
            let start = chain[0].places.start;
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
                    self.mention(&Chunk { places: first.places.start..chain[chain.len() - 1].places.end, plural }),
                );
            }
            mentions.extend(chain.iter().map(|chunk| self.mention(chunk)));
        }
        mentions
    }

    fn mention(&self, Chunk { places, plural }: &Chunk) -> Mention {
        let (first, end) = (&self.words[places.start], self.words[places.end - 1].span.end);
        let is_determiner = !first.is_name && self.grammar.reference.determiners.contains(&first.lower);
        let is_preposition = |word: &str| {
            self.grammar.function_words.contains(word)
                && !self.expects_verb(word)
                && !self.grammar.reversal.conjunctions.contains(word)
        };
        let opening = if is_determiner { &first.lower } else { &self.text[first.span.clone()] };
        Mention {
            span: Some((first.span.start..end).into()),
            text: [opening, &self.text[first.span.end..end].replace(MARKS, "")].concat(),
            plural: *plural,
            oblique: self.previous(places.start).is_some_and(is_preposition),
        }
    }

    /// A chunk runs from a determiner, adjective or noun to the last noun before a verb, a pause or a function word.
    fn chunks(&self) -> Vec<Chunk> {
        let (mut chunks, mut start, mut head) = (Vec::<Chunk>::new(), 0, None::<&Word>);
        for (place, word @ Word { lower, classes, .. }) in self.words.iter().enumerate() {
            let is_determiner = self.grammar.reference.determiners.contains(lower);
            // In "gave Turing great sorrow" and "in 1950 Turing", two phrases meet.
            let follows_name = place > 0 && self.words[place - 1].is_name && !word.is_name && classes.is(Adjective);
            let follows_number =
                word.is_name && self.previous(place).is_some_and(|word| word.starts_with(char::is_numeric));
            if is_determiner || !word.is_attached || follows_name || follows_number {
                (start, head) = (place, None);
            }
            let is_adverb =
                start == place && (classes.is(Adverb) || classes.is(Function) || self.grammar.is_stop_word(lower));
            // A sentence opens with its subject sooner than with a participle.
            let is_noun = word.is_name || !is_adverb && (classes.is(Noun) || place == 0 && !classes.is_finite(false));
            let is_verb = match head {
                Some(head) => classes.is_finite(head.classes.number() == Some(true)),
                None => start == place && self.is_expected_verb(place),
            };
            if self.grammar.function_words.contains(lower)
                || !word.is_name && (is_verb || !is_noun && !classes.is(Adjective))
            {
                (start, head) = (if is_determiner { place } else { place + 1 }, None);
            } else if is_noun && (lower.contains(char::is_alphabetic) || head.is_some()) {
                // A number is no noun by itself, but it belongs to a noun before it: "room 12".
                chunks.pop_if(|shorter| shorter.places.start == start);
                chunks.push(Chunk { places: start..place + 1, plural: classes.number().filter(|_| !word.is_name) });
                head = Some(word).filter(|_| word.is_name || !classes.is(Adjective)).or(head);
            }
        }
        chunks
    }

    /// Whether the word before calls for a verb, and this can be that verb: "can cause", but not "has rings".
    fn is_expected_verb(&self, place: usize) -> bool {
        let classes = &self.words[place].classes;
        let previous = self.previous(place).filter(|word| self.expects_verb(word) && classes.is(Verb));
        previous.is_some_and(|word| self.grammar.reference.pronouns.contains(word) || !classes.is_plural())
    }

    fn previous(&self, place: usize) -> Option<&str> {
        self.words[..place].last().filter(|_| self.words[place].is_attached).map(|word| &*word.lower)
    }

    fn expects_verb(&self, word: &str) -> bool {
        self.grammar.expected_after(word).contains(&Class::Verb)
    }
}
