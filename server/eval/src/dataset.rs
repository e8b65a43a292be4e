//! A set of targets with people's substitutes, in any of the formats that lexent reads.

use std::collections::HashMap;
use std::path::Path;

use lexent_core::ByteSpan;
use lexent_sdk::source;

use crate::semeval::{self, Gold, Item, Judgement, Letters};
use crate::swords::{self, Labels};
use crate::{Error, Result};

/// Targets and their judgements.
#[derive(Debug, Clone)]
pub struct Dataset {
    /// The name of its file.
    pub name: String,
    /// The targets.
    pub items: Vec<Item>,
    /// Their substitutes.
    pub gold: Gold,
    /// Whether the gold may give a substitute as it stands in the sentence, and not only as a lemma.
    pub inflected: bool,
    /// For SWORDS, the judgement of every candidate, good or bad.
    pub labels: Option<Labels>,
}

impl Dataset {
    /// Reads SemEval's XML with its gold file, SWORDS' JSON, or a TSV of judgements.
    pub fn read(path: &Path, gold: Option<&Path>, letters: Letters) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().display().to_string();
        let (items, gold, inflected, labels) = match (source::extension(path).as_str(), gold) {
            ("json", _) => swords::read(path).map(|(items, labels)| (items, labels.gold(), false, Some(labels)))?,
            ("tsv" | "txt", _) => read_judgements(path).map(|(items, gold)| (items, gold, true, None))?,
            (_, Some(gold)) => (semeval::read_items(path)?, Gold::read(gold, letters)?, false, None),
            (_, None) => return Err(Error::Unsuitable(format!("{name} needs its gold file; name that with `--gold`"))),
        };
        if !items.iter().any(|item| gold.get(&item.id).is_some()) {
            return Err(Error::Unsuitable(format!(
                "no item of {name} has a judgement; check that the files belong together"
            )));
        }
        Ok(Self { name, items, gold, inflected, labels })
    }

    /// The spelling by which a substitute is matched with an item's gold.
    pub fn guess<'a>(&self, item: &Item, lemma: &'a str, text: &'a str) -> &'a str {
        let is_known = |guess| self.gold.get(&item.id).is_some_and(|judgement| judgement.weight(guess) > 0.0);
        if self.inflected && is_known(text) { text } else { lemma }
    }
}

/// Reads a TSV of judgements. Each row has a sentence, its target, and then a substitute for each vote. Where the target occurs
/// twice, square brackets in the sentence mark the one that is meant.
fn read_judgements(path: &Path) -> Result<(Vec<Item>, Gold)> {
    let (mut items, mut judgements) = (Vec::new(), HashMap::new());
    let mut line = 0;
    source::for_each_line(path, |row| {
        line += 1;
        let cells: Vec<_> = row.split('\t').map(unquoted).filter(|cell| !cell.is_empty()).collect();
        let is_header = cells
            .get(1)
            .is_some_and(|cell| ["target", "word"].contains(&cell.to_lowercase().as_str()) && !cells[0].contains(cell));
        if cells.is_empty() || items.is_empty() && (cells.len() == 1 || is_header) {
            return Ok(());
        }
        let [sentence, word, votes @ ..] = &cells[..] else {
            return Err("write a sentence, its target and substitutes, with tabs between them".into());
        };
        if votes.is_empty() {
            return Err("has no substitute; add one after the target, or remove the row".into());
        }
        let (text, target) =
            locate(sentence, word).ok_or("the target is not a word of the sentence; spell it as it stands there")?;
        let id = format!("line{line}");
        judgements.insert(id.clone(), Judgement::from_votes(votes.iter().map(|vote| (vote.clone(), 1))));
        items.push(Item { id, lexelt: word.to_lowercase().replace(' ', "_"), text, target, ..Item::default() });
        Ok(())
    })?;
    if items.is_empty() {
        return Err(lexent_sdk::Error::in_file(
            path,
            "has no row with tabs between its cells; save it as tab-separated text",
        )
        .into());
    }
    Ok((items, Gold(judgements)))
}

/// A cell without the quotes that a spreadsheet puts around it.
fn unquoted(cell: &str) -> String {
    let inner = cell.trim().strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    inner.map_or_else(|| cell.trim().to_owned(), |inner| inner.replace("\"\"", "\""))
}

/// Finds a word in a sentence: the one in square brackets, or else the first whole one in any letter case. Gives the
/// sentence without those brackets, and the span.
pub(crate) fn locate(sentence: &str, word: &str) -> Option<(String, ByteSpan)> {
    if let Some((before, after)) = sentence.split_once(&format!("[{word}]")) {
        return Some(([before, word, after].concat(), (before.len()..before.len() + word.len()).into()));
    }
    let is_whole = |start: &usize| {
        !sentence[..*start].ends_with(char::is_alphanumeric)
            && !sentence[start + word.len()..].starts_with(char::is_alphanumeric)
    };
    let is_at = |start: &usize| {
        sentence.get(*start..start + word.len()).is_some_and(|own| own.to_lowercase() == word.to_lowercase())
    };
    let start = (0..sentence.len()).filter(is_at).find(is_whole)?;
    Some((sentence.to_owned(), (start..start + word.len()).into()))
}
