//! Finds the citations and step numbers of an answer. They are no part of what it claims.

use std::sync::LazyLock;

use regex::Regex;

use super::{Conventions, Query};
use crate::ByteSpan;
use crate::base::spelling::lowercase;
use crate::text::{Document, Word, WordKind};

/// What may be a citation: text in brackets, which may be a link, or in parentheses, which may hold one.
static BRACKETED: LazyLock<Regex> = LazyLock::new(|| {
    let address = r"\([^()\s]{1,500}\)";
    let patterns = [
        format!(r"\((?<link>\[[^\[\]\n]{{1,200}}\]){address}\)"),
        format!(r"\[\[?\^?(?<square>[^\[\]\n]{{1,200}})\]\]?(?:{address})?"),
        r"【(?<lenticular>[^【】†\n]{1,200})[^【】\n]{0,200}】".to_owned(),
        r"<sup>(?<raised>\[[^<>\n]{1,200}\])</sup>".to_owned(),
        r"\((?<round>[^()\[\n]{1,200})\)".to_owned(),
    ];
    Regex::new(&patterns.join("|")).expect("the pattern is valid")
});

/// A longer number is a year or an amount, and not the position of a passage.
const MAX_POSITION_DIGITS: usize = 3;

/// A remark in parentheses that mentions a passage and has more words than this says something of its own.
const MAX_CITATION_WORDS: usize = 8;

/// A citation or a step's number.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Marker {
    /// Where it stands in the caller's answer.
    pub span: ByteSpan,
    /// Whether the sentence can be read without it. "According to passage 2" cannot.
    pub is_removable: bool,
    /// The index of each source that it names, or none for a number that no source has.
    pub sources: Vec<Option<usize>>,
}

/// The markers of an answer, in order. They do not overlap.
pub(super) fn find(answer: &Document, query: &Query, conventions: &Conventions) -> Vec<Marker> {
    let finder = Finder { answer, query, conventions };
    let mut markers =
        Vec::from_iter(BRACKETED.captures_iter(query.answer).filter_map(|found| finder.bracketed(&found)));
    for sentence in answer.sentences() {
        let words = &answer.words()[sentence.words.clone()];
        markers.extend(finder.step(words).into_iter().chain(words.windows(2).filter_map(|pair| finder.mention(pair))));
    }
    markers.sort_by_key(|marker| (marker.span.start, std::cmp::Reverse(marker.span.end)));
    markers.dedup_by(|inner, outer| inner.span.overlaps(outer.span));
    markers
}

struct Finder<'a> {
    answer: &'a Document,
    query: &'a Query<'a>,
    conventions: &'a Conventions,
}

impl Finder<'_> {
    fn bracketed(&self, found: &regex::Captures) -> Option<Marker> {
        let span = ByteSpan::from(found.get_match().range());
        let content = found.iter().skip(1).flatten().next()?.as_str().trim_matches(['[', ']', ' ']);
        let plain = self.answer.to_plain(span);
        let is_index = |word: &Word| word.kind == WordKind::Code && word.span.end >= plain.start;
        if self.answer.words_in((0..plain.start).into()).last().is_some_and(is_index) {
            return None;
        }
        let is_round = found.name("round").is_some();
        let sources = self.listed(content).filter(|_| !is_round || content.contains(char::is_alphabetic));
        let sources = sources.or_else(|| self.described(content)).or_else(|| found.name("link").map(|_| Vec::new()))?;
        Some(Marker { span, is_removable: true, sources })
    }

    /// Reads a list of nothing but ids, numbers and ranges of numbers.
    fn listed(&self, content: &str) -> Option<Vec<Option<usize>>> {
        if let Some(source) = self.with_id(content) {
            return Some(vec![Some(source)]);
        }
        let mut sources = Vec::new();
        for item in content.split([',', ';']).map(str::trim) {
            let (first, last) = item.split_once(['-', '–']).unwrap_or((item, item));
            match self.with_id(item) {
                Some(source) => sources.push(Some(source)),
                None => {
                    let (first, last) = (position(first)?, position(last)?);
                    sources.extend((first..=last).take(MAX_CITATION_WORDS).map(|number| self.with_number(number)));
                }
            }
        }
        Some(sources)
    }

    /// Reads "Source: handbook, p. 12", "see passage 2, step 6" and "passages 1 and 3".
    fn described(&self, content: &str) -> Option<Vec<Option<usize>>> {
        let is_source_word = |word: &str| self.conventions.source_words.contains(&lowercase(word.trim()));
        if let Some((_, names)) = content.split_once(':').filter(|(label, _)| is_source_word(label)) {
            let named = || names.split([',', ';']).filter_map(|name| self.with_id(name.trim())).map(Some).collect();
            return Some(self.listed(names.trim()).unwrap_or_else(named));
        }
        let words = Vec::from_iter(content.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
        let (mut sources, mut is_in_list) = (Vec::new(), false);
        for word in &words {
            match position(word) {
                Some(number) if is_in_list => sources.push(self.with_number(number)),
                _ => is_in_list = is_source_word(word) || is_in_list && self.joins(word),
            }
        }
        (!sources.is_empty() && words.len() <= MAX_CITATION_WORDS).then_some(sources)
    }

    /// Reads "passage 2" in running text.
    fn mention(&self, pair: &[Word]) -> Option<Marker> {
        let number = position(self.answer.spelling(&pair[1]))?;
        self.conventions.source_words.contains(&lowercase(self.answer.spelling(&pair[0]))).then(|| Marker {
            span: self.answer.to_source(pair[0].span.joined(pair[1].span)),
            is_removable: false,
            sources: vec![self.with_number(number)],
        })
    }

    /// Reads "Step 3:" at the start of a sentence.
    fn step(&self, words: &[Word]) -> Option<Marker> {
        let [word, number, ..] = words else { return None };
        let sign = self.answer.text()[number.span.end..].chars().next().filter(|sign| ":.)".contains(*sign))?;
        let is_step = self.conventions.step_words.contains(&lowercase(self.answer.spelling(word)))
            && position(self.answer.spelling(number)).is_some();
        let span = self.answer.to_source((word.span.start..number.span.end + sign.len_utf8()).into());
        is_step.then(|| Marker { span, is_removable: true, sources: Vec::new() })
    }

    fn joins(&self, word: &str) -> bool {
        self.conventions.range_words.contains(&lowercase(word))
    }

    fn with_id(&self, id: &str) -> Option<usize> {
        self.query.ids.iter().position(|own| *own == id)
    }

    /// A number is an id. Where no id is a number, it is a position from 1.
    fn with_number(&self, number: usize) -> Option<usize> {
        let ids = self.query.ids;
        let is_position = (1..=ids.len()).contains(&number) && ids.iter().all(|id| position(id).is_none());
        if is_position { Some(number - 1) } else { self.with_id(&number.to_string()) }
    }
}

fn position(text: &str) -> Option<usize> {
    let text = text.trim();
    (text.len() <= MAX_POSITION_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}
