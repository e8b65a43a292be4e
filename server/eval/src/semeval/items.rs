//! The task's sentences.

use std::collections::HashSet;
use std::path::Path;

use lexent_core::ByteSpan;
use lexent_core::capability::PartOfSpeech;
use lexent_sdk::Error;

use crate::{Result, xml};

/// A sentence with one target.
#[derive(Debug, Clone, Default)]
pub struct Item {
    /// Its id, which its gold line has too.
    pub id: String,
    /// The word that it is an instance of, such as `bright.a`.
    pub lexelt: String,
    /// The sentence.
    pub text: String,
    /// The target in it.
    pub target: ByteSpan,
    /// Its lemma, if the task gives that.
    pub lemma: Option<String>,
    /// Its part of speech, if the task gives that.
    pub part_of_speech: Option<PartOfSpeech>,
}

/// Splits a lexelt into lemma and part of speech. Of two tags, as in `bar.n.v`, the last is the one that the annotators settled on.
fn parse_lexelt(lexelt: &str) -> (&str, Option<PartOfSpeech>) {
    match lexelt.rsplit_once('.').and_then(|(rest, tag)| Some((rest, parse_tag(tag)?))) {
        Some((rest, tag)) => (parse_lexelt(rest).0, Some(tag)),
        None => (lexelt, None),
    }
}

fn parse_tag(tag: &str) -> Option<PartOfSpeech> {
    match tag {
        "n" | "N" => Some(PartOfSpeech::Noun),
        "v" | "V" => Some(PartOfSpeech::Verb),
        "a" | "A" => Some(PartOfSpeech::Adjective),
        "r" | "R" => Some(PartOfSpeech::Adverb),
        _ => None,
    }
}

/// Reads the items of a file.
pub fn read_items(path: &Path) -> Result<Vec<Item>> {
    let items = xml::elements(path, "instance", |instance| {
        let lexelt =
            instance.ancestors().find(|node| xml::is(*node, "lexelt")).ok_or("<instance> is in no <lexelt>")?;
        let context = xml::child(instance, "context")?;
        let head = xml::child(context, "head")?;
        let start = context.children().take_while(|child| *child != head).map(|child| xml::text(child).len()).sum();
        let lexelt = xml::attribute(lexelt, "item")?;
        let (lemma, part_of_speech) = parse_lexelt(lexelt);
        Ok(Item {
            lemma: Some(lemma.to_owned()),
            part_of_speech,
            id: xml::attribute(instance, "id")?.to_owned(),
            lexelt: lexelt.to_owned(),
            text: xml::text(context),
            target: (start..start + xml::text(head).len()).into(),
        })
    })?;
    let mut ids = HashSet::new();
    if let Some(item) = items.iter().find(|item| !ids.insert(&item.id)) {
        return Err(
            Error::in_file(path, format_args!("has the id {} twice; give each instance its own", item.id)).into()
        );
    }
    Ok(items)
}
