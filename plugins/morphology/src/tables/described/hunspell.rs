//! Reads a Hunspell dictionary with morphological fields, as `hunspell(5)` describes it, in UTF-8.
//!
//! A word's tag is the fields of its entry, and then those of its suffix. A prefix makes a new lemma. The flags that an
//! affix passes on to further affixes are not followed.

use std::collections::HashMap;
use std::path::Path;

use lexent_sdk::source::{self, Problem};
use lexent_sdk::{Error, Result};
use regex::Regex;

use super::rows::Rows;
use super::{Description, matches};

pub(super) fn read(path: &Path, description: &Description, rows: &mut Rows) -> Result<()> {
    let affix_path = path.with_extension("aff");
    if !affix_path.exists() {
        return Err(Error::in_file(&affix_path, "is missing; put it beside the dictionary"));
    }
    let mut affixes = Affixes::default();
    source::for_each_entry(&affix_path, |line| affixes.read_line(line, description))?;
    source::for_each_entry(path, |line| {
        // The first line, with the number of entries, has no fields.
        let Some((entry, fields)) = line.split_once(['\t', ' ']) else { return Ok(()) };
        let (word, flags) = entry.split_once('/').unwrap_or((entry, ""));
        affixes.expand(word, &affixes.flags(flags), fields.trim(), description, rows);
        Ok(())
    })
}

/// The contents of an `.aff` file.
#[derive(Default)]
struct Affixes {
    /// The value of `FLAG`, which says how flags are written.
    notation: String,
    classes: HashMap<(Side, String), AffixClass>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Prefix,
    Suffix,
}

/// The rules of one flag.
struct AffixClass {
    number: usize,
    /// Whether a word may have both these and an affix on its other side.
    combines: bool,
    rules: Vec<Rule>,
}

struct Rule {
    side: Side,
    strip: String,
    add: String,
    condition: Regex,
    fields: String,
    derives: bool,
}

impl Affixes {
    fn read_line(&mut self, line: &str, description: &Description) -> Result<(), Problem> {
        let (side, flag, rest) = match Vec::from_iter(line.split_whitespace())[..] {
            ["FLAG", notation, ..] => {
                notation.clone_into(&mut self.notation);
                return Ok(());
            }
            ["AF" | "AM", ..] => return Err(Problem::Fatal("has aliases; use a copy made without `makealias`".into())),
            ["PFX", flag, ref rest @ ..] => (Side::Prefix, flag, rest.to_vec()),
            ["SFX", flag, ref rest @ ..] => (Side::Suffix, flag, rest.to_vec()),
            _ => return Ok(()),
        };
        let (key, number) = ((side, flag.to_owned()), self.classes.len());
        match (self.classes.get_mut(&key), &rest[..]) {
            (None, &[combines @ ("Y" | "N"), ..]) => {
                self.classes.insert(key, AffixClass { number, combines: combines == "Y", rules: Vec::new() });
            }
            (Some(class), &[strip, add, ref rest @ ..]) => {
                let (condition, fields) = rest.split_first().unwrap_or((&".", &[]));
                let (fields, add) = (fields.join(" "), add.split('/').next().unwrap_or(add));
                if !matches(description.skip.as_ref(), &fields) {
                    let letters = |text: &str| if text == "0" { String::new() } else { text.to_owned() };
                    let derives = matches(description.derivation.as_ref(), &fields);
                    let condition = pattern_of(condition, side)?;
                    class.rules.push(Rule {
                        side,
                        strip: letters(strip),
                        add: letters(add),
                        condition,
                        fields,
                        derives,
                    });
                }
            }
            _ => return Err("is neither the header of an affix class nor one of its rules".into()),
        }
        Ok(())
    }

    fn flags(&self, text: &str) -> Vec<String> {
        let letters = Vec::from_iter(text.chars());
        match &*self.notation {
            "num" => text.split(',').map(str::to_owned).collect(),
            "long" => letters.chunks(2).map(String::from_iter).collect(),
            _ => letters.iter().map(char::to_string).collect(),
        }
    }

    /// Adds an entry, and each word that its affixes make of it.
    fn expand(&self, word: &str, flags: &[String], fields: &str, description: &Description, rows: &mut Rows) {
        let named = match &description.lemma {
            Some(pattern) => pattern.0.captures(fields).and_then(|found| found.get(1)).map(|lemma| lemma.as_str()),
            None => fields.split_whitespace().find_map(|field| field.strip_prefix("st:")),
        };
        let lemma = named.unwrap_or(word);
        // Without the lemma, few tags differ, and each is translated once.
        let fields = match &description.lemma {
            Some(pattern) => pattern.0.replace(fields, " "),
            None => fields.into(),
        };
        let rules = |side: Side| {
            let classes = flags.iter().filter_map(move |flag| self.classes.get(&(side, flag.clone())));
            classes.flat_map(|class| class.rules.iter().map(move |rule| (class, rule)))
        };
        let prefixes =
            Vec::from_iter(rules(Side::Prefix).filter_map(|(class, rule)| Some((class, rule, rule.apply(lemma)?))));
        let mut add = |word: &str, tag: &str, suffixes: Option<&AffixClass>, derivation| {
            rows.add_derived(word, lemma, tag, derivation);
            for (class, rule, lemma) in &prefixes {
                if let Some(word) =
                    rule.apply(word).filter(|_| suffixes.is_none_or(|own| own.combines && class.combines))
                {
                    rows.add_derived(&word, lemma, tag, derivation);
                }
            }
        };
        add(word, &fields, None, None);
        for (class, rule) in rules(Side::Suffix) {
            if let Some(word) = rule.apply(word) {
                add(&word, &format!("{fields} {}", rule.fields), Some(class), rule.derives.then_some(class.number));
            }
        }
    }
}

impl Rule {
    fn apply(&self, word: &str) -> Option<String> {
        let (start, end) = match self.side {
            Side::Prefix => (&*self.add, word.strip_prefix(&self.strip)?),
            Side::Suffix => (word.strip_suffix(&self.strip)?, &*self.add),
        };
        self.condition.is_match(word).then(|| [start, end].concat())
    }
}

/// A condition has letters, full stops, and sets of letters in square brackets.
fn pattern_of(condition: &str, side: Side) -> Result<Regex, String> {
    let part = |c: char| if "[]^.".contains(c) { c.to_string() } else { regex::escape(&c.to_string()) };
    let pattern = String::from_iter(condition.chars().map(part));
    let pattern = if side == Side::Prefix { format!("^{pattern}") } else { format!("{pattern}$") };
    Regex::new(&pattern).map_err(|_| format!("`{condition}` is no condition of an affix"))
}
