//! The word to replace, in its sentence, and the ways to read it.

use unicode_normalization::UnicodeNormalization;

use super::Query;
use crate::capability::{Gap, Orthography, PartOfSpeech, Reading};
use crate::resources::{Attestation, Entries, Entry};
use crate::tag::{RuleTagger, Tag, TaggedWord, Tagger, Upos};
use crate::text::casing::Case;
use crate::text::{Document, selection};
use crate::{ByteSpan, Edit, Resources, Result};

/// The most words that a model reads on each side of the target. More cost time, and change few answers.
const WORDS_PER_SIDE: usize = 40;

/// How far the target's sentence is followed on each side, so that text without punctuation costs no more than prose.
const SENTENCE_REACH_BYTES: usize = 600;

/// A sentence with fewer words says too little alone, and is read with its neighbours.
const SHORT_SENTENCE_WORDS: usize = 8;

/// What a model reads after a target that ends an unfinished text. Without it, the model would propose only words that
/// can end a sentence.
const CONTINUATION: &str = " ...";

/// A query's target in its document. Its spans are those of the document's plain text.
pub struct Target<'a> {
    pub(crate) query: Query<'a>,
    pub(crate) document: &'a Document,
    pub(crate) orthography: &'a Orthography,
    pub(crate) span: ByteSpan,
    /// The sentence that holds it.
    pub(crate) sentence: ByteSpan,
    /// The readings that agree with what the caller said. There is at least one.
    pub(crate) readings: Vec<Entry>,
    /// The likeliest of them by the rules, among those as a content word if it has any.
    pub(crate) rule_tag: Tag,
    /// The match keys of the word and its lemmas.
    keys: Vec<String>,
}

impl<'a> Target<'a> {
    /// Selects the target that a query points at, in the [document](Query::document) of that query.
    pub fn select(resources: &'a Resources, document: &'a Document, query: &Query<'a>) -> Result<Self> {
        let span = match selection::check(query.text, query.target)? {
            caret if caret.is_empty() => selection::word_at(document, caret.start)?,
            span => document.to_plain(span),
        };
        Self::at(resources, document, span, query)
    }

    /// Takes a span of a document's plain text as the target, whatever the query points at.
    pub(crate) fn at(
        resources: &'a Resources,
        document: &'a Document,
        span: ByteSpan,
        query: &Query<'a>,
    ) -> Result<Self> {
        let (word, orthography) = (span.of(document.text()), resources.orthography()?);
        let readings = allowed_readings(&resources.entries(word)?, query, word, orthography);
        let lemmas = readings.iter().map(|entry| &*entry.reading.lemma);
        let reach = span.widened(document.text(), SENTENCE_REACH_BYTES);
        Ok(Self {
            query: *query,
            document,
            orthography,
            span,
            sentence: document.sentences_around(span).intersection(reach).unwrap_or(span),
            rule_tag: RuleTagger::Prose.tag_span(resources, document, span, &content_readings(&readings))?,
            keys: lemmas.chain([word]).map(|word| orthography.key(word)).collect(),
            readings,
        })
    }

    /// The target as it is written.
    pub(crate) fn word(&self) -> &'a str {
        self.span.of(self.document.text())
    }

    /// Where it stands in the caller's text.
    pub(crate) fn source_span(&self) -> ByteSpan {
        self.document.to_source(self.span)
    }

    /// Whether the caller has settled that this is a word to replace.
    pub(crate) fn is_vouched_for(&self) -> bool {
        self.query.lemma.is_some() || self.query.part_of_speech.is_some() || !self.query.candidates.is_empty()
    }

    /// Whether it is or holds a number, an address, code or a command.
    pub(crate) fn is_literal(&self) -> bool {
        let words = self.document.words_in(self.document.sentences_around(self.span));
        words.iter().any(|word| word.span.overlaps(self.span) && !word.kind.is_prose())
    }

    /// The likeliest reading without a model. It is none if the target seems to be a name or a function word.
    pub(crate) fn likeliest_reading(&self) -> Option<&Reading> {
        let reading = &self.rule_tag.reading;
        // A lexicon has synonyms for some words that are always capitalized, such as "Monday".
        let is_name = self.has_own_capital()
            && reading.part_of_speech.is_some()
            && !reading.lemma.starts_with(char::is_uppercase);
        let is_function_word = self.readings.iter().any(|entry| entry.is(PartOfSpeech::Function));
        let is_content = reading.part_of_speech != Some(PartOfSpeech::Function);
        (is_content && (self.is_vouched_for() || !is_name && !is_function_word)).then_some(reading)
    }

    /// Whether the rules take it for a name, though it does not open its sentence.
    pub(crate) fn has_own_capital(&self) -> bool {
        self.rule_tag.upos == Upos::Propn && !self.opens_sentence()
    }

    pub(crate) fn opens_sentence(&self) -> bool {
        self.document.word_before(self.span).is_none()
    }

    /// Whether a lemma is a name, where the target is none. An acronym is no name.
    pub(crate) fn excludes_as_name(&self, lemma: &str) -> bool {
        // Without an analyzer, nothing says whether a capital marks a name or only a noun.
        let nouns_may_have_capitals =
            self.orthography.capitalized_nouns || self.rule_tag.reading.part_of_speech.is_none();
        let takes_capital =
            self.has_own_capital() || nouns_may_have_capitals && self.word().starts_with(char::is_uppercase);
        Case::of(lemma) == Case::Capitalized && lemma.contains(char::is_lowercase) && !takes_capital
    }

    /// Whether a lemma or spelling is only the target again.
    pub(crate) fn is_spelt(&self, word: &str) -> bool {
        self.keys.contains(&self.orthography.key(word))
    }

    /// The letter case that a substitute gets. The capitals of an acronym are its own, and are not passed on.
    pub(crate) fn case(&self, reading: &Reading) -> Case {
        let is_common_word = !reading.guessed && reading.lemma.contains(char::is_lowercase);
        let is_all_capitals = !self.sentence.of(self.document.text()).contains(char::is_lowercase);
        match Case::of(self.word()) {
            Case::Upper if !is_common_word && !is_all_capitals && self.opens_sentence() => Case::Capitalized,
            Case::Upper if !is_common_word && !is_all_capitals => Case::Lower,
            case => case,
        }
    }

    /// For each spelling, the edit of the plain text that puts it in and makes its neighbours agree, if they can.
    pub(crate) fn edits(
        &self,
        resources: &Resources,
        reading: &Reading,
        spellings: &[&str],
    ) -> Result<Vec<Option<Edit>>> {
        let (text, origin) = (self.sentence.of(self.document.text()), self.sentence.start);
        let edits = resources.analyzer().agree(text, self.span.relative_to(origin), reading, spellings)?;
        Ok(edits.into_iter().map(|edit| edit.map(|edit| Edit { span: edit.span.shifted(origin), ..edit })).collect())
    }

    /// Converts one of the [`edits`](Self::edits) to the caller's text.
    pub(crate) fn edit_to_source(&self, edit: &Edit, spelling: &str) -> Edit {
        self.document.edit_to_source(self.query.text, edit, self.span, spelling)
    }

    /// The other words that a method reads, with their tags by the rules.
    pub(crate) fn context_words(&self, resources: &Resources) -> Result<Vec<TaggedWord<'a>>> {
        let context = self.context();
        let mut words =
            RuleTagger::Prose.tag_words(resources, self.document, self.document.sentence_indices(context))?;
        words.retain(|(word, _)| context.overlaps(word.span) && !word.span.overlaps(self.span));
        Ok(words)
    }

    /// The text around the target, as a masked model should read it.
    pub(crate) fn gap(&self) -> Gap {
        let (text, context) = (self.document.text(), self.context());
        let mut before = text[context.start..self.span.start].to_owned();
        // "an" would give the gap's first letter away, and count against every other candidate.
        if let Some(word) = self.document.words_in((context.start..self.span.start).into()).last()
            && let Some(stand_in) = word.stand_in.as_deref().filter(|_| word.span.end <= self.span.start)
        {
            before.replace_range(word.span.start - context.start..word.span.end - context.start, stand_in);
        }
        let mut after = &text[self.span.end..context.end];
        if after.trim().is_empty() && !before.trim().is_empty() {
            after = CONTINUATION;
        }

        // Models know little of text in capitals, and nothing of decomposed accents.
        let is_headline = self.document.is_headline(self.sentence);
        let plain = |text: &str| if is_headline { text.to_lowercase().nfc().collect() } else { text.nfc().collect() };
        Gap { before: plain(&before), word: plain(self.word()), after: plain(after) }
    }

    /// The span that a method reads: the target's sentence, with its neighbours if it is short.
    pub(crate) fn context(&self) -> ByteSpan {
        let document = self.document;
        let mut span = self.sentence;
        if document.words_in(span).len() < SHORT_SENTENCE_WORDS {
            let own = document.sentence_indices(span);
            let neighbours = own.start.checked_sub(1).into_iter().chain([own.end]);
            let spans = neighbours.filter_map(|index| document.sentences().get(index)).map(|sentence| sentence.span);
            let reach = self.span.widened(document.text(), SENTENCE_REACH_BYTES);
            span = spans.fold(span, ByteSpan::joined).intersection(reach).unwrap_or(span);
        }
        let before = document.words_in((span.start..self.span.start).into());
        if before.len() > WORDS_PER_SIDE {
            span.start = before[before.len() - WORDS_PER_SIDE].span.start;
        }
        if let Some(beyond) = document.words_in((self.span.end..span.end).into()).get(WORDS_PER_SIDE) {
            span.end = beyond.span.start;
        }
        span.trimmed(document.text()).joined(self.span)
    }
}

/// The readings as a content word, or all readings if there is none.
fn content_readings(readings: &[Entry]) -> Vec<&Entry> {
    let content: Vec<_> = readings.iter().filter(|entry| !entry.is(PartOfSpeech::Function)).collect();
    if content.is_empty() { readings.iter().collect() } else { content }
}

/// The credible readings that have the lemma and class that the caller gave, if the caller gave any.
fn allowed_readings(entries: &[Entry], query: &Query, word: &str, orthography: &Orthography) -> Vec<Entry> {
    let has_class = |entry: &&Entry| {
        query.part_of_speech.is_none_or(|class| entry.reading.part_of_speech.is_none_or(|own| own == class))
    };
    let has_lemma = |entry: &&Entry| {
        query.lemma.is_none_or(|lemma| orthography.key(lemma) == orthography.key(&entry.reading.lemma))
    };
    let allowed: Entries = entries.iter().filter(has_class).filter(has_lemma).cloned().collect();
    if !allowed.is_empty() {
        return allowed.credible().cloned().collect();
    }

    // The caller knows the lemma better than the analyzer, which can still tell the word's form.
    let of_class: Entries = entries.iter().filter(has_class).cloned().collect();
    let mut readings: Vec<_> = of_class.credible().cloned().collect();
    if readings.is_empty() {
        let reading = Reading { part_of_speech: query.part_of_speech, guessed: true, ..Reading::default() };
        readings.push(Entry { reading, frequency: 0, attestation: Attestation::Guessed });
    }
    for entry in &mut readings {
        entry.reading.lemma = query.lemma.map_or_else(|| word.to_lowercase(), str::to_owned);
    }
    readings
}
