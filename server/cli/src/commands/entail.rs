use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{EntailRequest, EntailResponse, FeatureSet, Probabilities, Span};

use super::{one_line, print, print_features};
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
    /// Also give the features behind each answer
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
    let mut backend = Backend::new(&args.backend)?;
    let mut answer = |mut request: EntailRequest| {
        request.language = or_flag(request.language, &args.route.lang.name);
        request.method = or_flag(request.method, &args.route.method);
        request.explain |= args.explain;
        match args.features.filter(|_| request.feature_set == 0) {
            Some(Features::Lexical) => request.set_feature_set(FeatureSet::Lexical),
            Some(Features::All) => request.set_feature_set(FeatureSet::All),
            None => {}
        }
        backend.entail(request)
    };
    if let Some(path) = &args.json.batch {
        return batch::run(path, answer);
    }

    let (text, hypothesis) = (args.text.unwrap_or_default(), args.hypothesis.unwrap_or_default());
    let response = answer(EntailRequest { text: text.clone(), hypothesis, ..Default::default() })?;
    if args.json.response { print(json::encode(&response)) } else { print_verdict(&text, &response) }
}

fn print_verdict(text: &str, response: &EntailResponse) -> Result<()> {
    let Probabilities { entailment, neutral, contradiction } = response.probabilities.unwrap_or_default();
    let verdict = if response.entailed { "entailed" } else { "not entailed" };
    print(format_args!(
        "{verdict} (entailment {entailment:.3}, neutral {neutral:.3}, contradiction {contradiction:.3})"
    ))?;

    let Span { start, end } = response.evidence.unwrap_or_default();
    let evidence: String = text.chars().take(end as usize).skip(start as usize).collect();
    if evidence != text.trim() {
        print(format_args!("evidence: {}", one_line(&evidence)))?;
    }
    print_features(&response.features)
}
