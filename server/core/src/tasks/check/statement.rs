//! Turns the sentences of an answer into statements that can be checked alone.

use super::markers::{self, Marker};
use super::reference::{Reference, Resolver};
use super::{Conventions, MAX_CLAIMS, Query};
use crate::base::spelling::lowercase;
use crate::tag::{RuleTagger, Tagger, Upos};
use crate::text::{BlockKind, Document, Excerpt, Word};
use crate::{ByteSpan, Error, Resources, Result};

/// A sentence of up to this many words may be a reply that needs its question, or an item that only names a list.
const MAX_FRAGMENT_WORDS: usize = 5;

/// A shorter sentence, such as "It does not", is never complete without its question.
const MIN_CLAUSE_WORDS: usize = 4;

/// Only so many first sentences of an answer may be the reply to the question. A greeting may come before it.
const MAX_REPLY_POSITION: usize = 3;

/// The most lead-ins and headings that an item is read with.
const MAX_LEAD_INS: usize = 2;

/// A longer question or lead-in is a text of its own, and would crowd the claim out of the model's window.
const MAX_CONTEXT_BYTES: usize = 300;

/// The most that is read of a block to see whether it starts with a label such as "Sources:".
const MAX_LABEL_BYTES: usize = 40;

/// A sentence of an answer.
pub(super) struct Sentence {
    /// Where it stands in the caller's answer.
    pub span: ByteSpan,
    /// The sentence without its markup.
    pub plain: String,
    /// None for a heading, a lead-in, a question, code or a list of sources.
    pub statement: Option<Statement>,
    /// The citations that belong to it.
    pub markers: Vec<Marker>,
}

/// What a sentence states.
pub(super) struct Statement {
    /// Where the sentence stands in the caller's answer.
    pub span: ByteSpan,
    /// The sentence as it is written, without markup and citations.
    pub written: String,
    /// The sentence as it is read: after its lead-in or question, and with a name for its pronoun.
    pub document: Document,
    pub context: Context,
    /// The statement before it, or else the question. It shows what the sentence is about, and is never evidence.
    pub topic: Option<Document>,
}

/// What a sentence needs in order to be understood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    None,
    /// The headings and lead-ins of its list, which the document starts with.
    LeadIn,
    /// The question, which the document starts with.
    Question,
    /// An earlier noun phrase, which the document has in place of a pronoun.
    Antecedent,
    /// The topic, because it has a pronoun whose antecedent is in doubt. The document has no part of the topic.
    Topic,
}

impl Statement {
    /// Where a word of the document stands in the caller's answer, if it is a word of the sentence itself.
    pub fn own_span(&self, word: &Word) -> Option<ByteSpan> {
        Some(self.document.to_source(word.span)).filter(|span| !span.is_empty() && self.span.covers(*span))
    }
}

/// Reads the sentences of an answer, and the end of its question.
pub(super) fn read(
    resources: &Resources,
    conventions: &Conventions,
    query: &Query,
) -> Result<(Vec<Sentence>, Option<Document>)> {
    let answer = Document::parse(resources, query.answer)?;
    if answer.sentences().len() > MAX_CLAIMS {
        return Err(Error::TooManyClaims { claims: answer.sentences().len(), limit: MAX_CLAIMS });
    }
    let markers = markers::find(&answer, query, conventions);
    let outline = Outline::new(&answer, &markers, conventions);
    let question = last_sentences(&Document::parse(resources, query.question)?);

    let (mut sentences, mut topic, mut resolver) = (Vec::new(), question.clone(), Resolver::default());
    for (index, sentence) in answer.sentences().iter().enumerate() {
        let (span, own) = (answer.sentences_to_source(sentence.span), outline.without_markers(index));
        let mut statement = None;
        if outline.may_claim(index, &own, span.of(query.answer)) {
            let lead_ins = outline.lead_ins(index);
            let may_reply = index < MAX_REPLY_POSITION || answer.blocks()[sentence.block].kind == BlockKind::Item;
            let is_reply = may_reply && question.is_some() && needs_question(resources, conventions, &own)?;
            let (context, document) = match &question {
                _ if !lead_ins.is_empty() => (Context::LeadIn, after(resources, &lead_ins, &own)?),
                Some(question) if is_reply => (Context::Question, after(resources, question.text(), &own)?),
                _ => match resolver.resolve(resources, &own)? {
                    Reference::Resolved(document) => (Context::Antecedent, document),
                    Reference::InDoubt if topic.is_some() => (Context::Topic, own.clone()),
                    _ => (Context::None, own.clone()),
                },
            };
            resolver.remember(if context == Context::Antecedent { &document } else { &own }, context);
            let topic = topic.replace(document.clone());
            statement = Some(Statement { span, written: own.text().to_owned(), document, context, topic })
                .filter(|statement| statement.document.words().iter().any(|word| statement.own_span(word).is_some()));
        } else if answer.blocks()[sentence.block].kind == BlockKind::Heading {
            topic = Some(own);
        }
        sentences.push(Sentence {
            span,
            plain: sentence.span.of(answer.text()).to_owned(),
            statement,
            markers: Vec::new(),
        });
    }

    // A citation belongs to the last statement with a word before it, even if it follows that statement's full stop.
    let starts = Vec::from_iter(sentences.iter().enumerate().filter_map(|(index, sentence)| {
        let statement = sentence.statement.as_ref()?;
        Some((statement.document.words().iter().find_map(|word| statement.own_span(word))?.start, index))
    }));
    for marker in markers.into_iter().filter(|marker| !outline.is_in_source_list(marker)) {
        let earlier = starts.partition_point(|&(start, _)| start <= marker.span.start);
        if let Some(&(_, index)) = starts.get(earlier.saturating_sub(1)) {
            sentences[index].markers.push(marker);
        }
    }
    Ok((sentences, question))
}

/// As many of a text's last sentences as may serve as context. A question mostly comes after its background.
fn last_sentences(document: &Document) -> Option<Document> {
    let end = document.sentences().last()?.span.end;
    let first = document.sentences().iter().find(|sentence| end - sentence.span.start <= MAX_CONTEXT_BYTES)?;
    Some(Excerpt::of(document, (first.span.start..end).into()))
}

/// Whether a sentence says little without the question: it starts with yes or no, or is short and no clause.
fn needs_question(resources: &Resources, conventions: &Conventions, sentence: &Document) -> Result<bool> {
    let words = sentence.words();
    let (first, rest) = (lowercase(sentence.spelling(&words[0])), &sentence.text()[words[0].span.end..]);
    // "No fee is due" does not start with a reply.
    let is_polar = [&conventions.yes, &conventions.no].contains(&&first)
        && rest.trim_start().starts_with([',', ':', ';', '–', '—', '-']);
    if is_polar || words.len() > MAX_FRAGMENT_WORDS {
        return Ok(is_polar);
    }
    let tags = RuleTagger::Prose.tag(resources, sentence, 0..1)?;
    Ok(words.len() < MIN_CLAUSE_WORDS || !tags.iter().skip(1).any(|tag| matches!(tag.upos, Upos::Verb | Upos::Aux)))
}

/// A sentence with a text before it.
fn after(resources: &Resources, context: &str, sentence: &Document) -> Result<Document> {
    let sign = if context.ends_with(char::is_alphanumeric) { ":" } else { "" };
    Ok(Excerpt::prefixed(&Document::plain(resources, &[context, sign].concat())?, sentence))
}

/// The structure of an answer: which sentences may make a claim, and which only introduce others.
struct Outline<'a> {
    answer: &'a Document,
    conventions: &'a Conventions,
    /// The spans of the plain text that no statement has, in order.
    removed: Vec<ByteSpan>,
    /// For each block, whether it is the parent of an item or of a table.
    has_list: Vec<bool>,
}

impl<'a> Outline<'a> {
    fn new(answer: &'a Document, markers: &[Marker], conventions: &'a Conventions) -> Self {
        let removed = markers.iter().filter(|marker| marker.is_removable).map(|marker| answer.to_plain(marker.span));
        let mut has_list = vec![false; answer.blocks().len()];
        let listed = answer.blocks().iter().filter(|block| matches!(block.kind, BlockKind::Item | BlockKind::Header));
        listed.filter_map(|block| block.parent).for_each(|parent| has_list[parent] = true);
        let removed = removed.filter(|span| !span.is_empty()).collect();
        Self { answer, conventions, removed, has_list }
    }

    fn without_markers(&self, sentence: usize) -> Document {
        let (span, text) = (self.answer.sentences()[sentence].span, self.answer.text());
        let near = &self.removed[self.removed.partition_point(|removed| removed.end <= span.start)..];
        let inside = near.iter().map_while(|removed| removed.intersection(span));
        // The space before a marker goes with it.
        let gaps = inside.map(|gap| ByteSpan::from(text[..gap.start].trim_end().len().max(span.start)..gap.end));
        Excerpt::without(self.answer, span, gaps)
    }

    /// Whether the place and punctuation of a sentence let it be a claim. `own` is the sentence without its markers, and
    /// `source` with its markup.
    fn may_claim(&self, sentence: usize, own: &Document, source: &str) -> bool {
        let index = self.answer.sentences()[sentence].block;
        let is_title = match self.answer.blocks()[index].kind {
            BlockKind::Code | BlockKind::Header => true,
            BlockKind::Heading => {
                let is_bold_reply = index + 1 == self.answer.blocks().len() && source.starts_with(['*', '_']);
                !is_bold_reply && !own.text().ends_with(['.', '!'])
            }
            _ => self.lead_in(index) == Some(sentence),
        };
        let is_question = own.text().ends_with(['?', '？', '؟']);
        !(is_title || is_question || own.words().is_empty() || self.lists_sources(index))
    }

    /// The headings and lead-ins above the first sentence of an item or row, as one text.
    fn lead_ins(&self, sentence: usize) -> String {
        let (blocks, sentences) = (self.answer.blocks(), self.answer.sentences());
        let block = sentences[sentence].block;
        let is_first = sentence == 0 || sentences[sentence - 1].block != block;
        let parent = blocks[block].parent.filter(|_| is_first && blocks[block].kind == BlockKind::Item);
        let above = std::iter::successors(parent, |&block| blocks[block].parent).take(MAX_LEAD_INS);
        let mut text = String::new();
        for lead_in in above.filter_map(|block| self.lead_in(block)).map(|sentence| self.without_markers(sentence)) {
            if text.len() + lead_in.text().len() <= MAX_CONTEXT_BYTES {
                text = [lead_in.text().trim_end_matches(':'), ": ", &text].concat();
            }
        }
        text.trim_end().to_owned()
    }

    /// The index of the sentence with which a block introduces what is under it.
    fn lead_in(&self, block: usize) -> Option<usize> {
        let (kind, span) = (self.answer.blocks()[block].kind, self.answer.blocks()[block].span);
        let text = span.of(self.answer.text());
        let last = self.answer.sentence_indices(span).last()?;
        let is_label = self.answer.words_in(span).len() <= MAX_FRAGMENT_WORDS && text.ends_with(char::is_alphanumeric);
        let fits = self.answer.sentences()[last].span.len() <= MAX_CONTEXT_BYTES;
        (fits && (kind == BlockKind::Heading || self.has_list[block] && (text.ends_with(':') || is_label)))
            .then_some(last)
    }

    /// Whether a block is "Sources: …", stands under such a line, or is the text of a footnote.
    fn lists_sources(&self, block: usize) -> bool {
        let blocks = self.answer.blocks();
        let is_labelled = |block: usize, needs_colon: bool| {
            let text = blocks[block].span.of(self.answer.text());
            let text = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
            let label = text.split_once(':').map(|(label, _)| label).or((!needs_colon).then_some(text));
            label.is_some_and(|label| self.conventions.source_words.contains(&lowercase(label.trim())))
        };
        let is_footnote = self
            .removed
            .binary_search_by_key(&blocks[block].span.start, |span| span.start)
            .is_ok_and(|at| self.answer.text()[self.removed[at].end..].starts_with(':'));
        is_footnote || is_labelled(block, true) || blocks[block].parent.is_some_and(|parent| is_labelled(parent, false))
    }

    fn is_in_source_list(&self, marker: &Marker) -> bool {
        let start = self.answer.to_plain(marker.span).start;
        let block = self.answer.blocks().partition_point(|block| block.span.end <= start);
        block < self.answer.blocks().len() && self.lists_sources(block)
    }
}
