//! Measures a language's analysis against a Universal Dependencies treebank.

use std::collections::HashMap;
use std::path::Path;

use lexent_core::tag::{RuleTagger, Tagger};
use lexent_core::text::Document;
use lexent_host::Engine;
use lexent_sdk::{Error, source};
use serde::Serialize;

use crate::{Result, margin, percent};

const CONTENT: [&str; 4] = ["NOUN", "VERB", "ADJ", "ADV"];

/// How the analysis did, in percent.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Report {
    /// The nouns, verbs, adjectives and adverbs that the treebank gives a lemma.
    pub words: usize,
    /// How many of them get that lemma, in any letter case. One that is tokenised otherwise does not.
    pub accuracy: f64,
    /// Half the width of the 95% confidence interval of that.
    pub margin: f64,
}

/// Tags each sentence from its raw text, and compares the lemmas.
pub fn evaluate(engine: &Engine, language: &str, treebank: &Path) -> Result<Report> {
    let resources = engine.analysis(language)?;
    let (mut words, mut right) = (0, 0.0);
    let (mut text, mut lemmas) = (String::new(), HashMap::new());
    // Where the current token starts and ends, and the last word that it spans.
    let (mut start, mut end, mut last_word) = (0, 0, 0);
    source::for_each_line(treebank, |line| {
        if let Some(sentence) = line.strip_prefix("# text = ") {
            let document = Document::parse(&resources, sentence).map_err(|error| error.to_string())?;
            let tagged = RuleTagger::Prose.tag_all(&resources, &document).map_err(|error| error.to_string())?;
            lemmas = tagged
                .iter()
                .map(|(word, tag)| (document.to_source(word.span).start, tag.reading.lemma.to_lowercase()))
                .collect();
            (text, end, last_word) = (sentence.to_owned(), 0, 0);
        }
        let [id, word, lemma, tag, ..] = line.split('\t').collect::<Vec<_>>()[..] else { return Ok(()) };
        let Ok(number) = id.rsplit('-').next().unwrap_or(id).parse::<usize>() else { return Ok(()) };
        if number > last_word {
            start = end + text[end..].find(word).ok_or("the word is not in the sentence's `# text`")?;
            (end, last_word) = (start + word.len(), number);
        }
        if CONTENT.contains(&tag) && lemma != "_" {
            words += 1;
            right += f64::from(lemmas.get(&start) == Some(&lemma.to_lowercase()));
        }
        Ok(())
    })?;
    if words == 0 {
        return Err(Error::in_file(treebank, "has no content word; check that it is CoNLL-U").into());
    }
    Ok(Report { words, accuracy: percent(right, words), margin: margin(right, right, words) })
}
