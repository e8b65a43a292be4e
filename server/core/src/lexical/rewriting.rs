//! Asks the analyzer how a sentence changes when other words take the target's place.

use super::Target;
use crate::capability::{Fit, Frame, PartOfSpeech, Reading, Replacement, Rewrite, Site};
use crate::{Edit, Resources, Result};

impl Target<'_> {
    /// For each lemma with its spelling, the changes to the plain text that put it in, if its neighbours can be made
    /// to agree.
    pub(crate) fn rewrites(
        &self,
        resources: &Resources,
        reading: &Reading,
        words: &[(&str, &str)],
    ) -> Result<Vec<Option<Rewrite>>> {
        let reading = &self.with_particle(reading);
        let lemmas = Vec::from_iter([&*reading.lemma].into_iter().chain(words.iter().map(|&(lemma, _)| lemma)));
        let frames = frames(resources, &lemmas, reading)?;
        let replacements =
            words.iter().zip(&frames[1..]).map(|(&(lemma, text), frames)| Replacement { text, lemma, frames });
        let site = Site { frames: &frames[0], ..self.site(reading) };
        let mut rewrites = resources.analyzer().agree(&site, &Vec::from_iter(replacements))?;
        rewrites.iter_mut().flatten().for_each(|rewrite| shift(rewrite, self.sentence.start));
        Ok(rewrites)
    }

    /// Converts one of the [`rewrites`](Self::rewrites) to an edit of the caller's text.
    pub(crate) fn edit_to_source(&self, rewrite: &Rewrite) -> Edit {
        self.document.changes_to_source(self.query.text, &rewrite.changes)
    }

    /// The target as the analyzer sees it. Its spans count from the start of the sentence.
    pub(super) fn site<'a>(&'a self, reading: &'a Reading) -> Site<'a> {
        let text = self.sentence.of(self.document.text());
        Site { text, target: self.span.relative_to(self.sentence.start), reading, frames: &[] }
    }
}

/// The frames that the lexicons give each lemma, if the reading is a verb's.
fn frames(resources: &Resources, lemmas: &[&str], reading: &Reading) -> Result<Vec<Vec<Frame>>> {
    let mut frames = vec![Vec::new(); lemmas.len()];
    for lexicon in resources.lexicons.iter().filter(|_| reading.part_of_speech == Some(PartOfSpeech::Verb)) {
        for (all, usages) in frames.iter_mut().zip(lexicon.look_up(lemmas)?) {
            all.extend(usages.into_iter().flat_map(|usage| usage.frames));
        }
    }
    Ok(frames)
}

fn shift(rewrite: &mut Rewrite, origin: usize) {
    rewrite.changes.iter_mut().for_each(|change| change.span = change.span.shifted(origin));
    if let Fit::Doubtful { otherwise: Some(other) } = &mut rewrite.fit {
        shift(other, origin);
    }
}
