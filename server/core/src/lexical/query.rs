use crate::capability::PartOfSpeech;
use crate::text::{Document, selection};
use crate::{ByteSpan, Resources, Result};

/// A request for substitutes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Query<'a> {
    /// A sentence or a whole document.
    pub text: &'a str,
    /// The word or phrase to replace. An empty span is a caret.
    pub target: ByteSpan,
    /// The target's lemma, if the caller knows it.
    pub lemma: Option<&'a str>,
    /// The target's part of speech, if the caller knows it.
    pub part_of_speech: Option<PartOfSpeech>,
    /// Lemmas to rank in place of the method's own candidates, if there are any.
    pub candidates: &'a [String],
    /// The most substitutes to return.
    pub limit: usize,
    /// Whether each substitute should come with its features.
    pub explain: bool,
    /// The lowest score to return.
    pub min_score: f64,
    /// Whether `fused` should do without its second pass.
    pub one_pass: bool,
    /// Whether slurs and obscenities may be offered for a neutral word.
    pub allow_offensive: bool,
    /// Whether to rank for a reader who finds the target hard.
    pub simpler: bool,
    /// Words and phrases never to offer.
    pub exclude: &'a [String],
    /// Whether to group the substitutes by the target's senses.
    pub group_by_sense: bool,
    /// Whether `fused` should read the target in a way that lets the other words of its sentence share the passes.
    pub shares_passes: bool,
}

impl Query<'_> {
    /// Whether the lexicons' links need their glosses.
    pub(crate) fn needs_glosses(&self) -> bool {
        self.explain || self.group_by_sense
    }

    /// Refuses a target that cannot be what the caller meant. This needs no resource.
    pub fn check_target(&self) -> Result<()> {
        selection::check(self.text, self.target).map(drop)
    }

    /// Reads the part of the text that is near the target.
    pub fn document(&self, resources: &Resources) -> Result<Document> {
        Document::around(resources, self.text, selection::check(self.text, self.target)?)
    }
}
