//! Lexical substitution: which words can replace this word here?
//!
//! A request flows forward once. The target is selected and analysed, a [`Method`] gathers and
//! scores candidates, and the best of them are realised as edits.

use crate::capability::{Edit, Neighbor, PartOfSpeech, Reading, Tokenized};
use crate::lexical::{Target, realize};
use crate::text::phrases;
use crate::text::{Phrase, selection};
use crate::{ByteSpan, Feature, Profile, Resources, Result};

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
    /// The analysis of the text, where several targets share one.
    pub tokenized: Option<&'a Tokenized>,
}

impl Query<'_> {
    /// Refuses a target that cannot be what the caller meant. This needs no resource.
    pub fn check_target(&self) -> Result<()> {
        selection::check(self.text, self.target).map(drop)
    }
}

/// The answer to a [`Query`].
#[derive(Debug, Clone)]
pub struct Substitution {
    /// The word or phrase that the query selected.
    pub target: ByteSpan,
    /// The longer phrase that it belongs to, if a lexicon has one.
    pub phrase: Option<Phrase>,
    /// The best first.
    pub substitutes: Vec<Substitute>,
}

/// A word or phrase that can replace the target.
#[derive(Debug, Clone)]
pub struct Substitute {
    /// Its dictionary form.
    pub lemma: String,
    /// Its form in this sentence.
    pub text: String,
    /// From 0 to 1.
    pub score: f64,
    /// What the score was made of, if the query asked.
    pub features: Vec<Feature>,
    /// The lexicons' links to it from the target, the strongest first. They have glosses if the query asked.
    pub links: Vec<Neighbor>,
    /// Whether the masked model proposed it.
    pub proposed: bool,
    /// The change that puts it into the query's text.
    pub edit: Edit,
}

/// A candidate as a [`Method`] leaves it.
#[derive(Debug, Clone)]
pub struct Scored {
    /// Its dictionary form.
    pub lemma: String,
    /// Inflected like the target, but not yet cased like it.
    pub spelling: String,
    /// From 0 to 1.
    pub score: f64,
    /// What the score was made of. A method may leave it empty unless the query asks.
    pub features: Vec<Feature>,
    /// The lexicons' links to it from the target.
    pub links: Vec<Neighbor>,
    /// Whether the masked model proposed it.
    pub proposed: bool,
}

/// What a [`Method`] makes of a target.
#[derive(Debug, Clone, Default)]
pub struct Ranking {
    /// How it read the target.
    pub reading: Reading,
    /// Of two with one score, the earlier ranks higher.
    pub candidates: Vec<Scored>,
}

/// A way to gather and score the candidates of a target.
pub trait Method: Send + Sync {
    /// Its name, and the resources that it reads.
    fn profile(&self) -> Profile;

    /// Reads the target, and scores its candidates.
    fn score(&self, resources: &Resources, target: &Target) -> Result<Ranking>;
}

/// Finds the substitutes that a query asks for.
pub fn substitute(resources: &Resources, method: &dyn Method, query: &Query) -> Result<Substitution> {
    let target = Target::analyze(resources, query)?;
    let ranking = method.score(resources, &target)?;
    let context = &target.context;
    let phrases =
        phrases::find(resources, context.text, context.tokenized.tokens_in(context.sentence), context.target)?;
    let phrase = phrases.into_iter().find(|phrase| phrase.span.covers(context.target) && phrase.span != context.target);
    Ok(Substitution {
        target: context.target.shifted(context.origin),
        phrase: phrase.map(|phrase| Phrase { span: phrase.span.shifted(context.origin), ..phrase }),
        substitutes: realize::best(resources, &target, ranking)?,
    })
}
