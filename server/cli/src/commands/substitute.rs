//! `lexent substitute`: prints the substitutes of a word in its sentence.

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{Relation, Source, SubstituteRequest, SubstituteResponse};

use super::{one_line, print, print_features};
use crate::backend::Backend;
use crate::options::{BackendOptions, JsonOptions, RouteOptions, or_flag};
use crate::{batch, marked};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = marked::HELP, required_unless_present = "batch", conflicts_with = "batch")]
    text: Option<String>,
    /// The most substitutes to give [default: 10]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// The lowest score to give
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    min_score: f64,
    /// Rank these lemmas, with commas between them, in place of the method's own
    #[arg(long, value_name = "WORDS", value_delimiter = ',', conflicts_with = "batch")]
    candidates: Vec<String>,
    /// For `fused`: do without the second pass
    #[arg(long)]
    one_pass: bool,
    /// Also give each substitute's gloss, sources and features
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
    let answer = |mut request: SubstituteRequest| {
        args.route.fill(&mut request.language, &mut request.method, &mut request.resources);
        request.one_pass |= args.one_pass;
        request.min_score = request.min_score.max(args.min_score);
        request.explain |= args.explain;
        request.limit = or_flag(request.limit, &args.limit.unwrap_or(0));
        backend.call(request)
    };
    if let Some(path) = &args.json.batch {
        return batch::run(path, answer);
    }

    let (text, target) = marked::unmark(&args.text.unwrap_or_default())?;
    let response =
        answer(SubstituteRequest { text, target: Some(target), candidates: args.candidates, ..Default::default() })?;
    if args.json.response { print(json::encode(&response)) } else { print_table(&response) }
}

fn print_table(response: &SubstituteResponse) -> Result<()> {
    if response.substitutes.is_empty() {
        eprintln!("No substitutes.");
    }
    if let Some(phrase) = &response.phrase {
        eprintln!("The target is part of the phrase `{}`.", phrase.lemma);
    }
    let width = response.substitutes.iter().map(|substitute| substitute.text.chars().count()).max().unwrap_or(0);
    for substitute in &response.substitutes {
        let wider = substitute.edit.as_ref().filter(|edit| edit.replacement != substitute.text);
        let note = wider.map(|edit| format!("  ({})", one_line(&edit.replacement))).unwrap_or_default();
        print(format_args!("{:width$}  {:.3}{note}", substitute.text, substitute.score))?;
        if !substitute.sources.is_empty() {
            let describe = |source: &Source| match source.relation() {
                Relation::Unspecified => source.resource.clone(),
                relation => format!("{} ({relation:?})", source.resource).to_lowercase(),
            };
            print(format_args!(
                "    from {}. {}",
                Vec::from_iter(substitute.sources.iter().map(describe)).join(", "),
                substitute.gloss
            ))?;
        }
        print_features(&substitute.features)?;
    }
    Ok(())
}
