//! An analyzer that knows a small table of forms, the articles "a" and "an", and the negations "not" and "no".

use crate::capability::PartOfSpeech::{self, Adjective, Adverb, Function, Noun, Verb};
use crate::capability::{
    Analysis, Analyzer, Orthography, PlainAnalyzer, Reading, Replacement, Reversal, Rewrite, Site, Tokenized,
};
use crate::{Edit, Result};

/// Each class with its lemmas. A noun also has a plural in "s".
const LEMMAS: [(PartOfSpeech, &str); 5] = [
    (Function, "a an the is was in not no he it you and"),
    (Noun, "dog poodle animal car automobile shop house rain book farmer person woman lady blighter grower appliance"),
    (Verb, "buy purchase sleep open book fall"),
    (Adjective, "big large enormous black dark ebon sooty open shut effective ineffective known"),
    (Adverb, "quickly well"),
];

/// Each verb with its past.
const PASTS: [(&str, &str); 4] = [("buy", "bought"), ("purchase", "purchased"), ("open", "opened"), ("fall", "fell")];

pub(super) struct FakeAnalyzer;

impl Analyzer for FakeAnalyzer {
    fn tokenize(&self, text: &str) -> Result<Tokenized> {
        let mut tokenized = PlainAnalyzer.tokenize(text)?;
        for token in &mut tokenized.tokens {
            let word = token.span.of(text).to_lowercase();
            token.stop = readings(&word).iter().any(|reading| reading.part_of_speech == Some(Function));
            token.expects = match &*word {
                "a" | "an" | "the" => [Noun, Adjective].into_iter().collect(),
                "you" | "he" => [Verb].into_iter().collect(),
                _ => token.expects,
            };
        }
        for pair in tokenized.tokens.windows(2).filter(|pair| ["not", "no"].contains(&pair[0].span.of(text))) {
            let (trigger, scope, kind, affirmative) = (pair[0].span, pair[1].span, "not".into(), String::new());
            tokenized.reversals.push(Reversal { scope, trigger, kind, generic: true, affirmative, negates: true });
        }
        Ok(tokenized)
    }

    fn analyze(&self, words: &[&str]) -> Result<Vec<Analysis>> {
        let analyze = |word: &&str| match readings(&word.to_lowercase()) {
            listed if listed.is_empty() => vec![Reading { guessed: true, ..reading(&word.to_lowercase(), Noun, "") }],
            listed => listed,
        };
        Ok(words.iter().map(|word| Analysis { readings: analyze(word), ..Analysis::default() }).collect())
    }

    fn inflect(&self, lemmas: &[&str], like: &Reading) -> Result<Vec<Vec<String>>> {
        Ok(lemmas.iter().map(|lemma| Vec::from_iter(spell(lemma, &like.form))).collect())
    }

    fn agree(&self, site: &Site, replacements: &[Replacement]) -> Result<Vec<Option<Rewrite>>> {
        let Site { text, target, .. } = *site;
        let article = ["a ", "an "]
            .into_iter()
            .find(|article| format!(" {}", &text[..target.start]).ends_with(&format!(" {article}")));
        let rewrite = |&Replacement { text: word, .. }: &Replacement| {
            let needed = if word.starts_with(['a', 'e', 'i', 'o', 'u']) { "an " } else { "a " };
            let mut rewrite = Rewrite::plain(target, word);
            if let Some(old) = article.filter(|&article| article != needed) {
                let span = (target.start - old.len()..target.start - " ".len()).into();
                rewrite.changes.insert(0, Edit { span, replacement: needed.trim_end().to_owned() });
            }
            Some(rewrite)
        };
        Ok(replacements.iter().map(rewrite).collect())
    }

    fn orthography(&self) -> Result<Orthography> {
        Ok(super::orthography())
    }
}

fn readings(word: &str) -> Vec<Reading> {
    let mut readings = Vec::new();
    for (class, lemmas) in LEMMAS {
        let inflected = [(Noun, "Number=Plur"), (Verb, "Tense=Past")].into_iter().find(|&(own, _)| own == class);
        for form in [""].into_iter().chain(inflected.map(|(_, form)| form)) {
            let lemmas = lemmas.split(' ').filter(|lemma| spell(lemma, form).as_deref() == Some(word));
            readings.extend(lemmas.map(|lemma| reading(lemma, class, form)));
        }
    }
    readings
}

fn spell(lemma: &str, form: &str) -> Option<String> {
    match form {
        "" => Some(lemma.to_owned()),
        "Number=Plur" => Some(format!("{lemma}s")),
        _ => PASTS.iter().find(|(verb, _)| *verb == lemma).map(|(_, past)| past.to_string()),
    }
}

fn reading(lemma: &str, class: PartOfSpeech, form: &str) -> Reading {
    Reading { lemma: lemma.to_owned(), part_of_speech: Some(class), form: form.to_owned(), ..Reading::default() }
}
