//! The word forms that the inflection tables list, indexed both by lemma and by spelling.

use std::collections::BTreeMap;

use lexent_sdk::proto::{PartOfSpeech, Reading};
use lexent_sdk::store::{Store, Table, Writer};
use lexent_sdk::{Result, spelling};

use crate::features;
use crate::grammar::{Class, Grammar};

/// The words of a language, as the readers of tables collect them for a build.
#[derive(Default)]
pub(crate) struct Lexemes(BTreeMap<(String, Class), Lexeme>);

/// One lemma in one class.
pub(crate) struct Lexeme {
    /// The features that all its forms share, such as a noun's gender.
    pub traits: String,
    /// The spellings of each form.
    pub forms: BTreeMap<String, Vec<String>>,
}

impl Lexemes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A lemma's entry. A new entry has only the dictionary form.
    pub fn of(&mut self, lemma: &str, class: Class) -> &mut Lexeme {
        let new = || Lexeme { traits: String::new(), forms: [(String::new(), vec![lemma.to_owned()])].into() };
        self.0.entry((lemma.to_owned(), class)).or_insert_with(new)
    }

    /// Adds a word with its Universal Dependencies features.
    pub fn add(&mut self, lemma: &str, class: Class, features: &str, word: &str) {
        let (form, traits) = features::form_and_traits(class, features);
        let lexeme = self.of(lemma, class);
        if lexeme.traits.is_empty() {
            lexeme.traits = traits;
        }
        let spellings = lexeme.forms.entry(form).or_default();
        if !spellings.iter().any(|known| known == word) {
            spellings.push(word.to_owned());
        }
    }

    /// Overrides the tables with the grammar's paradigms and genders.
    pub fn correct(&mut self, grammar: &Grammar) {
        for paradigm in &grammar.paradigms {
            for (lemma, row) in &paradigm.rows {
                let spellings = row.split_whitespace().map(|form| form.split('/').map(Into::into).collect());
                self.of(lemma, paradigm.part_of_speech).forms.extend(paradigm.columns().into_iter().zip(spellings));
            }
        }
        for (lemma, gender) in &grammar.agreement.fixed_genders {
            self.of(lemma, Class::Noun).traits.clone_from(gender);
        }
    }

    pub fn write(self, writer: &mut Writer) -> Result<()> {
        let mut by_lemma = BTreeMap::<String, Spellings>::new();
        let mut by_word = BTreeMap::<String, WordForms>::new();
        let mut function_words = BTreeMap::new();
        for ((lemma, class), Lexeme { traits, forms }) in self.0 {
            for (form, spellings) in forms {
                let part_of_speech = PartOfSpeech::from(class);
                let reading = Reading {
                    lemma: lemma.clone(),
                    part_of_speech: part_of_speech.into(),
                    form,
                    traits: traits.clone(),
                    ..Reading::default()
                };
                for spelling in &spellings {
                    function_words.extend((class == Class::Function).then(|| (spelling::lowercase(spelling), ())));
                    let entry = WordForm { spelling: spelling.clone(), reading: reading.clone() };
                    by_word.entry(spelling::key(spelling)).or_default().forms.push(entry);
                }
                by_lemma.insert(form_key(&lemma, part_of_speech, &reading.form), Spellings { spellings });
            }
        }
        Table::write(writer, "function_words", function_words)?;
        Table::write(writer, "forms", by_lemma)?;
        Table::write(writer, "words", by_word)
    }
}

fn form_key(lemma: &str, part_of_speech: PartOfSpeech, form: &str) -> String {
    format!("{lemma}\t{}{form}", i32::from(part_of_speech))
}

#[derive(Clone, PartialEq, prost::Message)]
struct Spellings {
    #[prost(string, repeated, tag = 1)]
    spellings: Vec<String>,
}

/// A spelling with one of its readings.
#[derive(Clone, PartialEq, prost::Message)]
struct WordForm {
    #[prost(string, tag = 1)]
    spelling: String,
    #[prost(message, required, tag = 2)]
    reading: Reading,
}

#[derive(Clone, PartialEq, prost::Message)]
struct WordForms {
    #[prost(message, repeated, tag = 1)]
    forms: Vec<WordForm>,
}

/// The words of a language, read from a built file.
pub(crate) struct Dictionary {
    by_lemma: Table<Spellings>,
    by_word: Table<WordForms>,
    function_words: Table<()>,
}

impl Dictionary {
    pub fn open(store: &Store) -> Result<Self> {
        Ok(Self {
            by_lemma: Table::open(store, "forms")?,
            by_word: Table::open(store, "words")?,
            function_words: Table::open(store, "function_words")?,
        })
    }

    /// The listed readings of a word. A word in lower case gets no reading with a capitalized lemma.
    pub fn readings(&self, word: &str) -> Result<Vec<Reading>> {
        let mut forms = self.forms(word)?;
        let is_name = |form: &WordForm| form.reading.lemma.starts_with(char::is_uppercase);
        if !word.starts_with(char::is_uppercase) {
            forms.retain(|form| !is_name(form));
        }
        spelling::keep_closest(&mut forms, word, |form| &form.spelling);
        // A common word comes before a name that is spelt the same.
        forms.sort_by_key(is_name);
        Ok(forms.into_iter().map(|form| form.reading).collect())
    }

    /// Whether a word in lower case is listed with exactly this spelling, diacritics included.
    pub fn has(&self, word: &str) -> Result<bool> {
        Ok(self.forms(word)?.iter().any(|form| form.spelling == word))
    }

    /// Whether a table lists a lower-case word as a function word.
    pub fn is_function(&self, word: &str) -> bool {
        self.function_words.contains(word)
    }

    /// The listed spellings of a form, the usual one first.
    pub fn spellings(&self, lemma: &str, part_of_speech: PartOfSpeech, form: &str) -> Result<Vec<String>> {
        Ok(self.by_lemma.get(form_key(lemma, part_of_speech, form))?.unwrap_or_default().spellings)
    }

    fn forms(&self, word: &str) -> Result<Vec<WordForm>> {
        Ok(self.by_word.get(spelling::key(word))?.unwrap_or_default().forms)
    }
}
