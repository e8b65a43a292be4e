//! Reads the words of a Universal Dependencies treebank, as `universaldependencies.org/format` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use lexent_sdk::source::{self, Problem};
use lexent_sdk::{Result, spelling};

use crate::dictionary::Lexemes;
use crate::features;
use crate::grammar::Class;

/// The features that are inflection in every language that has them.
const INFLECTION: [&str; 9] = ["Aspect", "Case", "Degree", "Gender", "Mood", "Number", "Person", "Tense", "VerbForm"];

/// The features that are inflection in some languages only. `Voice` changes the spelling of a Swedish verb, but in
/// English it describes the clause. All other features describe a word's use or its misspelling.
const SOMETIMES_INFLECTION: [&str; 14] = [
    "Animacy",
    "Connegative",
    "Definite",
    "Evident",
    "Gender[psor]",
    "InfForm",
    "Number[psor]",
    "PartForm",
    "Person[psor]",
    "Polarity",
    "Polite",
    "Reflex",
    "Variant",
    "Voice",
];

/// The values that a dictionary form has. Treebanks often leave them out, so they are dropped everywhere.
const DEFAULT_VALUES: [&str; 3] = ["Definite=Ind", "Polarity=Pos", "Voice=Act"];

/// A word of the treebank.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Word {
    lemma: String,
    class: Class,
    /// Those of its features that may be inflection.
    features: String,
    spelling: String,
}

pub(super) fn read(path: &Path, lexemes: &mut Lexemes) -> Result<()> {
    // The first spelling of a form is its usual one, so the distinct words keep their order.
    let (mut words, mut seen) = (Vec::new(), BTreeSet::new());
    // For each spelling in lower case, how many more times it is tagged as a function word than otherwise.
    let mut function_margins = BTreeMap::<String, i64>::new();
    source::for_each_entry(path, |line| {
        let Some(token) = Token::parse(line)? else { return Ok(()) };
        *function_margins.entry(spelling::lowercase(token.spelling)).or_default() +=
            if token.class == Some(Class::Function) { 1 } else { -1 };
        words.extend(token.word().filter(|word| seen.insert(word.clone())));
        Ok(())
    })?;
    // A function word is never replaced or searched for, so a rare use or a wrong tag must not make a word one.
    let is_mostly_function = |spelling: &str| function_margins.get(&spelling::lowercase(spelling)) > Some(&0);
    words.retain(|word| word.class != Class::Function || is_mostly_function(&word.spelling));

    let mut not_inflection = BTreeMap::<Class, Vec<&str>>::new();
    for word in &words {
        let ignored = not_inflection.entry(word.class).or_insert_with(|| {
            SOMETIMES_INFLECTION.into_iter().filter(|name| !changes_spelling(name, word.class, &words)).collect()
        });
        lexemes.add(&word.lemma, word.class, &features::without(&word.features, ignored), &word.spelling);
    }
    Ok(())
}

/// The fields of a line that annotates a word of the text.
struct Token<'a> {
    spelling: &'a str,
    lemma: &'a str,
    /// None for a name, a number, punctuation and the like.
    class: Option<Class>,
    features: &'a str,
}

impl<'a> Token<'a> {
    /// Gives none for a line that is no word of the text.
    fn parse(line: &'a str) -> Result<Option<Self>, Problem> {
        if line.starts_with('#') {
            return Ok(None);
        }
        let [id, spelling, lemma, tag, _, features, _, _, _, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err("does not have the ten fields of CoNLL-U, with tabs between them".into());
        };
        let class = match tag.to_ascii_uppercase().as_str() {
            "NOUN" => Some(Class::Noun),
            "VERB" => Some(Class::Verb),
            "ADJ" => Some(Class::Adjective),
            "ADV" => Some(Class::Adverb),
            "ADP" | "AUX" | "CCONJ" | "DET" | "PART" | "PRON" | "SCONJ" => Some(Class::Function),
            _ => None,
        };
        // An id such as `1-2` is a contraction of the words that follow, and one such as `1.1` is an empty node.
        Ok((!id.contains(['-', '.'])).then_some(Self { spelling, lemma, class, features }))
    }

    /// Its word, unless that is of no use for inflection.
    fn word(&self) -> Option<Word> {
        let Self { spelling, lemma, class, features } = *self;
        let class = class.filter(|_| lemma != "_" && !features::has(features, "Typo=Yes"))?;
        // A word has a capital of its own only if its lemma has one. Otherwise it starts a sentence.
        let spelling =
            if lemma.starts_with(char::is_uppercase) { spelling.to_owned() } else { spelling::lowercase(spelling) };
        let inflection = features::only(features, &[&INFLECTION[..], &SOMETIMES_INFLECTION].concat());
        let features = features::join(features::split(&inflection).filter(|feature| !DEFAULT_VALUES.contains(feature)));
        Some(Word { lemma: lemma.to_owned(), class, features, spelling })
    }
}

/// Whether a feature is inflection for a class in this treebank. The evidence is words that differ in that feature
/// alone: it is inflection unless those are mostly spelt the same.
fn changes_spelling(name: &str, class: Class, words: &[Word]) -> bool {
    let in_class = || words.iter().filter(|word| word.class == class);
    let marked_lemmas: BTreeSet<_> =
        in_class().filter(|word| features::value(&word.features, name).is_some()).map(|word| &word.lemma).collect();
    let mut contrasts = BTreeMap::<_, Vec<_>>::new();
    for word in in_class().filter(|word| marked_lemmas.contains(&word.lemma)) {
        let other_features = features::without(&word.features, &[name]);
        let value = features::value(&word.features, name);
        contrasts.entry((&word.lemma, other_features)).or_default().push((value, &word.spelling));
    }

    let (mut same, mut different) = (0, 0);
    for ((lemma, _), forms) in contrasts {
        let (first_value, first_spelling) = forms[0];
        match forms.iter().find(|(value, _)| *value != first_value) {
            Some(&(_, spelling)) if spelling == first_spelling => same += 1,
            Some(_) => different += 1,
            // The feature is part of the lemma itself, as `Polarity=Neg` is of "never".
            None if first_value.is_some() && first_spelling == lemma => same += 1,
            None => {}
        }
    }
    different >= same
}
