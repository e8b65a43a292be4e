//! The shortest path between two words in a semantic graph.

use crate::capability::{Capability, Path, PathQuery};
use crate::tag::{RuleTagger, Tagger};
use crate::text::Document;
use crate::{Profile, Resources, Result};

/// What finding a path reads.
pub const PROFILE: Profile =
    Profile { name: "path", needs: &[Capability::Graph], uses: &[Capability::Analyzer, Capability::Lexicon] };

/// Finds a shortest path between two words, each a lemma or a form of one.
pub fn find(resources: &Resources, query: &PathQuery) -> Result<Path> {
    let (from, to) = (lemma(resources, query.from)?, lemma(resources, query.to)?);
    resources.graph()?.path(&PathQuery { from: &from, to: &to, ..*query })
}

/// The word itself if the graph has it, and otherwise its lemma.
fn lemma(resources: &Resources, word: &str) -> Result<String> {
    let is_in_graph = !resources.graph()?.distances(&[], &[word], 0)?.units.is_empty();
    let document = Document::plain(resources, word)?;
    Ok(match &RuleTagger::Prose.tag_all(resources, &document)?[..] {
        [(_, tag)] if !is_in_graph => tag.reading.lemma.clone(),
        _ => word.to_owned(),
    })
}
