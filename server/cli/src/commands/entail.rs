//! `lexent entail`: decides whether a text implies a hypothesis.

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{Alignment, EntailRequest, EntailResponse, FeatureSet, Probabilities, Relation};

use super::{excerpt, one_line, print, print_features};
use crate::backend::Backend;
use crate::batch;
use crate::options::{BackendOptions, Features, JsonOptions, RouteOptions, or_flag};

#[derive(clap::Args)]
pub struct Args {
    /// A sentence or a whole document
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    text: Option<String>,
    /// The statement that it may imply
    #[arg(required_unless_present = "batch")]
    hypothesis: Option<String>,
    /// The features of the `svm` or `kstar` model
    #[arg(long)]
    features: Option<Features>,
    /// Also give the aligned words, the reason and the features behind each answer
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    json: JsonOptions,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(args: Args) -> Result<()> {
    let backend = Backend::new(&args.backend)?;
    let answer = |mut request: EntailRequest| {
        args.route.fill(&mut request.language, &mut request.method, &mut request.resources);
        request.explain |= args.explain;
        let feature_set = match args.features {
            Some(Features::Lexical) => FeatureSet::Lexical,
            Some(Features::All) => FeatureSet::All,
            None => FeatureSet::Unspecified,
        };
        request.feature_set = or_flag(request.feature_set, &feature_set.into());
        backend.call(request)
    };
    if let Some(path) = &args.json.batch {
        return batch::run(path, answer);
    }

    let (text, hypothesis) = (args.text.unwrap_or_default(), args.hypothesis.unwrap_or_default());
    let response = answer(EntailRequest { text: text.clone(), hypothesis: hypothesis.clone(), ..Default::default() })?;
    if args.json.response { print(json::encode(&response)) } else { print_verdict(&text, &hypothesis, &response) }
}

fn print_verdict(text: &str, hypothesis: &str, response: &EntailResponse) -> Result<()> {
    let Probabilities { entailment, neutral, contradiction } = response.probabilities.unwrap_or_default();
    let verdict = if response.entailed { "entailed" } else { "not entailed" };
    print(format_args!(
        "{verdict} (entailment {entailment:.3}, neutral {neutral:.3}, contradiction {contradiction:.3})"
    ))?;

    let evidence = Vec::from_iter(response.evidence_parts.iter().map(|&span| excerpt(text, span))).join(" … ");
    // The evidence tells nothing if it is the whole text.
    if evidence != one_line(text) {
        print(format_args!("evidence: {evidence}"))?;
    }
    if !response.reason.is_empty() {
        print(one_line(&response.reason))?;
    }
    for alignment in &response.alignments {
        print(format_args!("    {}", describe_alignment(text, hypothesis, alignment)))?;
    }
    print_features(&response.features)
}

/// Describes which words of the text support a word of the hypothesis, as in "terrier ← dog, as a hyponym".
fn describe_alignment(text: &str, hypothesis: &str, alignment: &Alignment) -> String {
    let word = excerpt(hypothesis, alignment.hypothesis.unwrap_or_default());
    let counterpart = alignment.text.map_or("nothing".into(), |span| excerpt(text, span));
    let mut description = format!("{word} ← {counterpart}");
    if alignment.relation() != Relation::Unspecified {
        description += &format!(", as a {:?}", alignment.relation()).to_lowercase();
    }
    if let Some(span) = alignment.reversed_by {
        description += &format!(", under “{}”", excerpt(text, span));
    }
    description
}
