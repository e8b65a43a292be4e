//! The listed forms of known words, filed both by lemma and by form.

use std::collections::BTreeMap;

use lexent_sdk::proto::{PartOfSpeech, Reading};
use lexent_sdk::store::{Store, Table, Writer};
use lexent_sdk::{Result, spelling};

use crate::grammar::{Class, Grammar};

/// The paradigms of a language while they are collected: by lemma and class, each form's spellings.
#[derive(Default)]
pub(crate) struct Paradigms(BTreeMap<(String, Class), BTreeMap<String, Vec<String>>>);

impl Paradigms {
    /// The forms of a lemma, which starts with its dictionary form alone.
    pub fn of(&mut self, lemma: &str, class: Class) -> &mut BTreeMap<String, Vec<String>> {
        self.0.entry((lemma.to_owned(), class)).or_insert_with(|| [(String::new(), vec![lemma.to_owned()])].into())
    }

    /// Lets the grammar's paradigms overrule the tables, and drops forms with no spelling.
    pub fn correct(&mut self, grammar: &Grammar) {
        for (&class, lemmas) in &grammar.paradigms {
            for (lemma, forms) in lemmas {
                let forms = forms.iter().map(|(form, list)| (form.clone(), list.split('/').map(Into::into).collect()));
                self.of(lemma, class).extend(forms);
            }
        }
        for forms in self.0.values_mut() {
            forms.retain(|_, spellings| !spellings.is_empty());
        }
    }

    pub fn write(self, writer: &mut Writer) -> Result<()> {
        let mut by_lemma = BTreeMap::<String, Cells>::new();
        let mut by_form = BTreeMap::<String, Cells>::new();
        for ((lemma, class), forms) in self.0 {
            let part_of_speech = PartOfSpeech::from(class).into();
            for (form, spellings) in forms {
                for spelling in spellings {
                    let cell = Cell { lemma: lemma.clone(), part_of_speech, form: form.clone(), spelling };
                    by_form.entry(spelling::key(&cell.spelling)).or_default().cells.push(cell.clone());
                    by_lemma.entry(lemma.clone()).or_default().cells.push(cell);
                }
            }
        }
        Table::write(writer, "lemmas", by_lemma)?;
        Table::write(writer, "forms", by_form)
    }
}

/// One spelling of one form of a lemma.
#[derive(Clone, PartialEq, prost::Message)]
struct Cell {
    #[prost(string, tag = 1)]
    lemma: String,
    #[prost(enumeration = "PartOfSpeech", tag = 2)]
    part_of_speech: i32,
    #[prost(string, tag = 3)]
    form: String,
    #[prost(string, tag = 4)]
    spelling: String,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Cells {
    #[prost(message, repeated, tag = 1)]
    cells: Vec<Cell>,
}

/// The paradigms of a language, as they are served.
pub(crate) struct Dictionary {
    by_lemma: Table<Cells>,
    by_form: Table<Cells>,
}

impl Dictionary {
    pub fn open(store: &Store) -> Result<Self> {
        Ok(Self { by_lemma: Table::open(store, "lemmas")?, by_form: Table::open(store, "forms")? })
    }

    /// The listed readings of a word. A word in lower case is no form of a capitalized lemma.
    pub fn readings(&self, word: &str) -> Result<Vec<Reading>> {
        let mut cells = self.by_form.get(spelling::key(word))?.unwrap_or_default().cells;
        if !word.starts_with(char::is_uppercase) {
            cells.retain(|cell| !cell.lemma.starts_with(char::is_uppercase));
        }
        spelling::keep_closest(&mut cells, word, |cell| &cell.spelling);
        // A common word comes before a name that is spelt the same.
        cells.sort_by_key(|cell| cell.lemma.starts_with(char::is_uppercase));
        let reading =
            |Cell { lemma, part_of_speech, form, .. }| Reading { lemma, part_of_speech, form, guessed: false };
        Ok(cells.into_iter().map(reading).collect())
    }

    /// The listed spellings of a form, the usual one first.
    pub fn spellings(&self, lemma: &str, part_of_speech: PartOfSpeech, form: &str) -> Result<Vec<String>> {
        let cells = self.by_lemma.get(lemma)?.unwrap_or_default().cells.into_iter();
        let cells = cells.filter(|cell| cell.part_of_speech() == part_of_speech && cell.form == form);
        Ok(cells.map(|cell| cell.spelling).collect())
    }
}
