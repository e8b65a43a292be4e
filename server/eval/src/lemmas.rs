//! Measures a tagger's lemmas and word classes against a Universal Dependencies treebank.

use std::collections::HashMap;
use std::path::Path;

use lexent_core::Resources;
use lexent_core::tag::head::{GoldSentence, GoldWord};
use lexent_core::tag::{RuleTagger, Tagger, Upos};
use lexent_core::text::Document;
use lexent_host::Engine;
use lexent_sdk::Error;
use serde::Serialize;

use crate::{Result, each, margin, percent, treebank};

/// How a tagger did, in percent.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The nouns, verbs, adjectives and adverbs that the treebank gives a lemma.
    pub words: usize,
    /// How many of them get that lemma, in any letter case. A word that is tokenised otherwise does not.
    pub accuracy: f64,
    /// Half the width of the 95% confidence interval of that.
    pub margin: f64,
    /// How many of them get their UPOS. A noun that is taken for a name does not.
    pub class_accuracy: f64,
    /// Half the width of the 95% confidence interval of that.
    pub class_margin: f64,
    /// Whether the tagger was a trained one.
    pub trained: bool,
    /// The words with a wrong lemma or class, in the order of the treebank.
    #[serde(skip)]
    pub mistakes: Vec<Mistake>,
}

/// A word that a tagger got wrong.
#[derive(Debug, Clone)]
pub struct Mistake {
    /// Its sentence, with the word in square brackets.
    pub marked: String,
    /// The treebank's lemma and class.
    pub expected: (String, Upos),
    /// The tagger's, unless no word of the tagger's starts there.
    pub found: Option<(String, Upos)>,
}

impl Mistake {
    fn has_wrong_lemma(&self) -> bool {
        self.found.as_ref().is_none_or(|(lemma, _)| *lemma != self.expected.0)
    }

    fn has_wrong_class(&self) -> bool {
        self.found.as_ref().is_none_or(|&(_, class)| class != self.expected.1)
    }
}

/// Tags each sentence from its raw text, and compares the content words. It measures the language's trained tagger if
/// there is one and `may_use_model` is set, and else the rules.
pub fn evaluate(engine: &Engine, language: &str, path: &Path, may_use_model: bool) -> Result<Report> {
    let sentences = treebank::read(path)?;
    let trained = if may_use_model { engine.trained_tagger(language)? } else { None };
    let (tagger, resources): (&dyn Tagger, _) = match trained {
        Some(tagger) => (tagger, engine.tagging(language)?),
        None => (&RuleTagger::Prose, engine.analysis(language)?),
    };
    let find = |sentence: &_| Ok(find_mistakes(&resources, tagger, sentence).map_err(lexent_host::Error::from)?);
    let mistakes = each("Tagging", &sentences, find)?.concat();

    let words = sentences.iter().flat_map(scored_words).count();
    if words == 0 {
        return Err(Error::in_file(path, "has no content word with a lemma; check that it is CoNLL-U").into());
    }
    let lemmas = (words - mistakes.iter().filter(|mistake| mistake.has_wrong_lemma()).count()) as f64;
    let classes = (words - mistakes.iter().filter(|mistake| mistake.has_wrong_class()).count()) as f64;
    Ok(Report {
        words,
        accuracy: percent(lemmas, words),
        margin: margin(lemmas, lemmas, words),
        class_accuracy: percent(classes, words),
        class_margin: margin(classes, classes, words),
        trained: trained.is_some(),
        mistakes,
    })
}

/// The content words that have a lemma, each with that lemma.
fn scored_words(sentence: &GoldSentence) -> impl Iterator<Item = (&GoldWord, &String)> {
    sentence.words.iter().filter(|word| word.upos.is_content()).filter_map(|word| Some((word, word.lemma.as_ref()?)))
}

fn find_mistakes(
    resources: &Resources,
    tagger: &dyn Tagger,
    sentence: &GoldSentence,
) -> lexent_core::Result<Vec<Mistake>> {
    let document = Document::parse(resources, &sentence.text)?;
    let tagged = tagger.tag_all(resources, &document)?.into_iter();
    let by_start: HashMap<_, _> = tagged.map(|(word, tag)| (document.to_source(word.span).start, tag)).collect();

    let mut mistakes = Vec::new();
    for (&GoldWord { span, upos, .. }, lemma) in scored_words(sentence) {
        let expected = (lemma.to_lowercase(), upos);
        let found = by_start.get(&span.start).map(|tag| (tag.reading.lemma.to_lowercase(), tag.upos));
        if found.as_ref() != Some(&expected) {
            let text = &sentence.text;
            let marked = format!("{}[{}]{}", &text[..span.start], span.of(text), &text[span.end..]);
            mistakes.push(Mistake { marked, expected, found });
        }
    }
    Ok(mistakes)
}
