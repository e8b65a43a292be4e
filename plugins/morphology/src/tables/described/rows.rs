//! Collects the rows of a described table, and makes lexemes of them.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use indexmap::IndexMap;

use super::Description;
use super::tags::{self, Meaning};
use crate::compounds::INFIXED;
use crate::dictionary::Lexemes;
use crate::frequencies::FrequencyLists;
use crate::grammar::{Class, Grammar};

/// A spelling of a form is never written if another one is this much commoner, on the Zipf scale.
const MAX_ZIPF_BELOW_USUAL: f32 = 1.0;

/// A verb counts as inseparable if its infinitive is this much commoner than its form with the infix. Tables list that
/// form for "übersetzen", though only a rare sense has it.
const MAX_ZIPF_ABOVE_INFIXED: f32 = 2.0;

/// Frequency lists end at about this Zipf frequency.
const UNLISTED_ZIPF: f32 = 1.0;

/// The words of a table so far, in the order of the table.
pub(super) struct Rows<'a> {
    description: &'a Description,
    meanings: HashMap<String, Rc<[Meaning]>>,
    groups: IndexMap<Group, Vec<Row>>,
}

/// What the words of one lexeme share. A table may file a feminine noun under the masculine, or an adjective under
/// its verb, so its lemma is not enough.
#[derive(PartialEq, Eq, Hash)]
struct Group {
    lemma: String,
    class: Class,
    traits: Rc<str>,
    /// The suffix that derives the lexeme from the lemma, if one does.
    derivation: Option<usize>,
}

struct Row {
    form: Rc<str>,
    word: String,
    is_rare: bool,
}

impl<'a> Rows<'a> {
    pub fn new(description: &'a Description) -> Self {
        Self { description, meanings: HashMap::new(), groups: IndexMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn add(&mut self, word: &str, lemma: &str, tag: &str) {
        self.add_derived(word, lemma, tag, None);
    }

    /// Phrases are left out, since they are inflected through their heads.
    pub fn add_derived(&mut self, word: &str, lemma: &str, tag: &str, derivation: Option<usize>) {
        let meanings = self.meanings(tag);
        let is_word = |text: &str| text.starts_with(char::is_alphanumeric) && !text.contains(' ');
        if meanings.is_empty() || !is_word(word) || !is_word(lemma) {
            return;
        }
        let (current, lemma) = (self.respelt(word), self.respelt(lemma));
        for Meaning { class, form, traits, is_rare } in meanings.iter() {
            let group = Group { lemma: lemma.to_string(), class: *class, traits: Rc::clone(traits), derivation };
            let rows = self.groups.entry(group).or_default();
            rows.push(Row { form: Rc::clone(form), word: current.to_string(), is_rare: *is_rare });
            if current != word {
                rows.push(Row { form: Rc::clone(form), word: word.to_owned(), is_rare: true });
            }
        }
    }

    fn meanings(&mut self, tag: &str) -> Rc<[Meaning]> {
        if !self.meanings.contains_key(tag) {
            self.meanings.insert(tag.to_owned(), tags::meanings(self.description, tag).into());
        }
        Rc::clone(&self.meanings[tag])
    }

    fn respelt<'w>(&self, word: &'w str) -> Cow<'w, str> {
        let rule = self.description.respellings.iter().find(|(pattern, _)| pattern.0.is_match(word));
        rule.map_or(word.into(), |(pattern, replacement)| pattern.0.replace_all(word, replacement))
    }

    pub fn add_to(self, lexemes: &mut Lexemes, grammar: &Grammar, frequencies: &FrequencyLists) {
        for (group, mut rows) in self.groups {
            let Some(lemma) = group.own_lemma(&rows) else { continue };
            let particle = particle(&lemma, &rows, grammar, frequencies);
            rows.retain(|row| *row.form != *INFIXED || particle.is_some());
            let traits = particle.map_or_else(|| group.traits.to_string(), |particle| format!("Particle={particle}"));

            let lexeme = lexemes.of(&lemma, group.class);
            // Of two nouns that differ in gender alone, the first is written.
            let is_homonym = !traits.is_empty() && !lexeme.traits.is_empty() && lexeme.traits != traits;
            if lexeme.traits.is_empty() {
                lexeme.traits = traits;
            }
            let mut usual = BTreeMap::<Rc<str>, Vec<String>>::new();
            for Row { form, word, is_rare } in rows {
                if is_rare || is_homonym || form.is_empty() {
                    lexeme.add_rare(&form, word);
                } else {
                    usual.entry(form).or_default().push(word);
                }
            }
            for (form, mut words) in usual {
                for word in split_off_rare(&mut words, frequencies) {
                    lexeme.add_rare(&form, word);
                }
                words.into_iter().for_each(|word| lexeme.add(&form, word));
            }
        }
    }
}

impl Group {
    /// The spelling of the dictionary form. Only a noun or a verb may lack that form, and keep the table's lemma.
    fn own_lemma(&self, rows: &[Row]) -> Option<String> {
        let mut uninflected = rows.iter().filter(|row| row.form.is_empty()).map(|row| &row.word);
        let may_lack_it = [Class::Noun, Class::Verb].contains(&self.class) && self.derivation.is_none();
        let own = uninflected.clone().find(|word| **word == self.lemma).or_else(|| uninflected.next());
        own.or(may_lack_it.then_some(&self.lemma)).cloned()
    }
}

/// The separable particle of a verb. It is what stands before the infix: "an" in "anzufangen".
fn particle(lemma: &str, rows: &[Row], grammar: &Grammar, frequencies: &FrequencyLists) -> Option<String> {
    let (infix, word) = (grammar.compounds.infix.as_deref()?, &rows.iter().find(|row| *row.form == *INFIXED)?.word);
    let mut splits = word.rmatch_indices(infix).map(|(start, _)| (&word[..start], &word[start + infix.len()..]));
    let (particle, _) =
        splits.find(|&(before, after)| !before.is_empty() && lemma.strip_prefix(before) == Some(after))?;
    let is_usual = frequencies.zipf(lemma) - frequencies.zipf(word).max(UNLISTED_ZIPF) < MAX_ZIPF_ABOVE_INFIXED;
    is_usual.then(|| particle.to_owned())
}

/// Puts the commonest spelling of a form first, and takes out those that are much rarer.
fn split_off_rare(words: &mut Vec<String>, frequencies: &FrequencyLists) -> Vec<String> {
    if words.len() < 2 {
        return Vec::new();
    }
    words.sort_by(|a, b| frequencies.zipf(b).total_cmp(&frequencies.zipf(a)));
    let least = frequencies.zipf(&words[0]) - MAX_ZIPF_BELOW_USUAL;
    words.split_off(words.partition_point(|word| frequencies.zipf(word) >= least))
}
