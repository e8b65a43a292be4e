use crate::{ByteSpan, Result};

/// Knows the words of a language and their forms.
pub trait Analyzer: Send + Sync {
    /// Finds the words and sentences of a text.
    fn tokenize(&self, text: &str) -> Result<Tokenized>;

    /// Lists the ways to read each word or phrase, out of context.
    fn analyze(&self, words: &[&str]) -> Result<Vec<Vec<Reading>>>;

    /// Spells each lemma in the form of a reading, the usual way first. A lemma may lack the form.
    fn inflect(&self, lemmas: &[&str], like: &Reading) -> Result<Vec<Vec<String>>>;

    /// Gives the edit that puts each replacement at the target, with its neighbours agreeing, or none
    /// where they cannot be made to.
    fn agree(
        &self,
        text: &str,
        target: ByteSpan,
        reading: &Reading,
        replacements: &[&str],
    ) -> Result<Vec<Option<Edit>>>;

    /// Finds the noun phrases and pronouns of a sentence, if it knows them.
    fn refer(&self, _sentence: &str) -> Result<References> {
        Ok(References::default())
    }
}

/// The words and sentences of a text, each in order and without overlaps.
#[derive(Debug, Clone, Default)]
pub struct Tokenized {
    /// Words and numbers, but no punctuation.
    pub tokens: Vec<Token>,
    /// Sentences, with their punctuation.
    pub sentences: Vec<ByteSpan>,
    /// Where inference runs backwards.
    pub reversals: Vec<Reversal>,
}

/// Words that may give way to narrower ones, and not to wider ones as elsewhere: "no dog" implies "no poodle".
#[derive(Debug, Clone)]
pub struct Reversal {
    /// The words.
    pub scope: ByteSpan,
    /// What turns them round.
    pub trigger: ByteSpan,
    /// Scopes of one kind can stand in for one another.
    pub kind: String,
    /// Whether it speaks of no particular thing, so that adding words only narrows it.
    pub generic: bool,
    /// What makes the sentence run the usual way if it stands for the trigger: "with" for "without".
    pub affirmative: String,
}

impl Reversal {
    /// The sentence around it with no reversal, and with `scope` for its own.
    pub(crate) fn affirmed(&self, text: &str, sentence: ByteSpan, scope: &str) -> String {
        let sentence = sentence.joined(self.trigger).joined(self.scope);
        let (before, between) = (&text[sentence.start..self.trigger.start], &text[self.trigger.end..self.scope.start]);
        let before = [before, &self.affirmative].concat();
        [before.trim_end(), between, scope, &text[self.scope.end..sentence.end]].concat().trim().to_owned()
    }
}

impl Tokenized {
    /// What lies wholly in a stretch of the text, counted from its start. A sentence that crosses an end is cut there.
    pub(crate) fn excerpt(&self, within: ByteSpan) -> Self {
        let moved = |span: ByteSpan| {
            ByteSpan::from(span.start.max(within.start)..span.end.min(within.end)).relative_to(within.start)
        };
        let tokens = self.tokens_in(within).iter().filter(|token| within.covers(token.span));
        let reversals = self.reversals.iter().filter(|reversal| within.covers(reversal.trigger.joined(reversal.scope)));
        Self {
            tokens: tokens.map(|token| Token { span: moved(token.span), ..token.clone() }).collect(),
            sentences: self.sentences.iter().copied().filter(|sentence| sentence.overlaps(within)).map(moved).collect(),
            reversals: reversals
                .map(|own| Reversal { scope: moved(own.scope), trigger: moved(own.trigger), ..own.clone() })
                .collect(),
        }
    }

    /// The reversal whose scope holds a span.
    pub fn reversal_at(&self, span: ByteSpan) -> Option<&Reversal> {
        self.reversals.iter().find(|reversal| reversal.scope.covers(span))
    }

    /// The tokens that start within a span.
    pub fn tokens_in(&self, span: ByteSpan) -> &[Token] {
        let first = |offset| self.tokens.partition_point(|token| token.span.start < offset);
        &self.tokens[first(span.start)..first(span.end)]
    }
}

/// A word of a text.
#[derive(Debug, Clone, Default)]
pub struct Token {
    /// Where it stands.
    pub span: ByteSpan,
    /// Whether it is too common to tell what a text is about.
    pub stop: bool,
    /// If its form depends on the next word: what a model should read while that word is open.
    pub stand_in: Option<String>,
    /// The classes that the next word most likely has.
    pub expects: Vec<PartOfSpeech>,
    /// Whether a paraphrase has to keep it, as it does a negation or a numeral.
    pub fixed: bool,
}

/// The class of a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PartOfSpeech {
    /// A noun.
    Noun,
    /// A main verb.
    Verb,
    /// An adjective.
    Adjective,
    /// An adverb.
    Adverb,
    /// An article, pronoun, auxiliary, preposition or conjunction.
    Function,
}

/// A word as a form of a lemma.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    /// The dictionary form.
    pub lemma: String,
    /// The lemma's class, if the analyzer knows classes.
    pub part_of_speech: Option<PartOfSpeech>,
    /// What a substitute has to copy, as Universal Dependencies features: `Tense=Past|VerbForm=Part`.
    pub form: String,
    /// Whether this only follows from the word's shape.
    pub guessed: bool,
    /// Features of the lemma itself, such as a noun's gender.
    pub traits: String,
    /// How rare the form is in its class, as a negative logarithm.
    pub rarity: f32,
    /// Whether the lemma is a slur or an obscenity.
    pub offensive: bool,
}

impl Reading {
    /// Whether the two could fill the same place in a sentence.
    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.part_of_speech == other.part_of_speech && self.form == other.form
    }
}

/// The ways in which a sentence speaks of things, each in the order of its start.
#[derive(Debug, Clone, Default)]
pub struct References {
    /// Its noun phrases.
    pub mentions: Vec<Mention>,
    /// The words that point back at a mention.
    pub anaphors: Vec<Anaphor>,
}

/// A noun phrase.
#[derive(Debug, Clone)]
pub struct Mention {
    /// Where it stands.
    pub span: ByteSpan,
    /// How it is written inside a sentence.
    pub text: String,
    /// None if its number is not known, as with a name.
    pub plural: Option<bool>,
    /// Whether it follows a preposition, and so is less in the reader's mind.
    pub oblique: bool,
}

/// A pronoun, or the first word of a sentence that drops its subject.
#[derive(Debug, Clone)]
pub struct Anaphor {
    /// The word.
    pub span: ByteSpan,
    /// What has to follow a mention that replaces the word: "'s" for "its".
    pub suffix: String,
    /// Whether it points at several things.
    pub plural: bool,
}

/// A change to a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// What is replaced.
    pub span: ByteSpan,
    /// What replaces it.
    pub replacement: String,
}

impl Edit {
    /// A stretch of a text, with those of the edits that lie in it. They are in order.
    pub(crate) fn apply(edits: &[Self], text: &str, within: ByteSpan) -> String {
        let (mut result, mut end) = (String::new(), within.start);
        for edit in edits.iter().filter(|edit| within.covers(edit.span)) {
            result.extend([&text[end..edit.span.start], &edit.replacement]);
            end = edit.span.end;
        }
        result + &text[end..within.end]
    }
}
