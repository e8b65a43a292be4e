use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{Relation, Source, Span, SubstituteRequest, SubstituteResponse};
use tonic::Status;

use super::{one_line, print, print_features};
use crate::backend::Backend;
use crate::batch;
use crate::options::{BackendOptions, JsonOptions, RouteOptions, or_flag};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = r"A text with the target in square brackets: 'a [bright] boy'. Write \[ and \] for other brackets")]
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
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
    let mut backend = Backend::new(&args.backend)?;
    let mut answer = |mut request: SubstituteRequest| {
        request.language = or_flag(request.language, &args.route.lang.name);
        request.method = or_flag(request.method, &args.route.method);
        request.one_pass |= args.one_pass;
        request.min_score = request.min_score.max(args.min_score);
        request.explain |= args.explain;
        request.limit = or_flag(request.limit, &args.limit.unwrap_or(0));
        backend.substitute(request)
    };
    if let Some(path) = &args.json.batch {
        return batch::run(path, answer);
    }

    let (text, target) = unmark(&args.text.unwrap_or_default())?;
    let response =
        answer(SubstituteRequest { text, target: Some(target), candidates: args.candidates, ..Default::default() })?;
    if args.json.response { print(json::encode(&response)) } else { print_table(&response) }
}

/// Takes the brackets out of a text, and gives the span between them in code points.
fn unmark(marked: &str) -> Result<(String, Span), Status> {
    let (mut text, mut brackets) = (Vec::new(), Vec::new());
    let mut characters = marked.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '[' | ']' => brackets.push((character, text.len() as u32)),
            '\\' => text.push(characters.next_if(|next| ['[', ']'].contains(next)).unwrap_or('\\')),
            _ => text.push(character),
        }
    }
    let [('[', start), (']', end)] = brackets[..] else {
        let remedy = r"put one word in square brackets, as in 'a [bright] boy', and write other brackets as \[ and \]";
        let cause =
            if marked.trim().is_empty() { "the text is empty" } else { "the text must mark exactly one target" };
        return Err(Status::invalid_argument(format!("{cause}; {remedy}")));
    };
    Ok((text.into_iter().collect(), Span { start, end }))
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
