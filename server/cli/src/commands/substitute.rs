//! `lexent substitute`: prints the substitutes of a word in its sentence.

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{Relation, Source, Substitute, SubstituteRequest, SubstituteResponse};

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
    offer: OfferOptions,
    #[command(flatten)]
    json: JsonOptions,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    backend: BackendOptions,
}

/// What to offer for a word.
#[derive(clap::Args)]
pub struct OfferOptions {
    /// Offer simpler words
    #[arg(long)]
    simpler: bool,
    /// Never offer these words, with commas between them
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Group the substitutes by sense
    #[arg(long)]
    group_by_sense: bool,
}

impl OfferOptions {
    /// Adds the flags to a request's own fields.
    pub fn fill(&self, simpler: &mut bool, exclude: &mut Vec<String>, group_by_sense: &mut bool) {
        *simpler |= self.simpler;
        exclude.extend_from_slice(&self.exclude);
        *group_by_sense |= self.group_by_sense;
    }
}

pub fn run(args: Args) -> Result<()> {
    let backend = Backend::new(&args.backend)?;
    let answer = |mut request: SubstituteRequest| {
        args.route.fill(&mut request.language, &mut request.method, &mut request.resources);
        args.offer.fill(&mut request.simpler, &mut request.exclude, &mut request.group_by_sense);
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
    if response.senses.is_empty() {
        return response.substitutes.iter().try_for_each(|substitute| print_row(substitute, width));
    }
    for sense in &response.senses {
        print(format_args!("# {}", if sense.gloss.is_empty() { "other" } else { &sense.gloss }))?;
        let mut substitutes = sense.substitutes.iter().filter_map(|&index| response.substitutes.get(index as usize));
        substitutes.try_for_each(|substitute| print_row(substitute, width))?;
    }
    Ok(())
}

fn print_row(substitute: &Substitute, width: usize) -> Result<()> {
    let wider = substitute.edit.as_ref().filter(|edit| edit.replacement != substitute.text);
    let note = wider.map(|edit| format!("  ({})", one_line(&edit.replacement))).unwrap_or_default();
    print(format_args!("{:width$}  {:.3}{note}", substitute.text, substitute.score))?;
    if !substitute.sources.is_empty() {
        let describe = |source: &Source| match source.relation() {
            Relation::Unspecified => source.resource.clone(),
            relation => format!("{} ({relation:?})", source.resource).to_lowercase(),
        };
        let sources = Vec::from_iter(substitute.sources.iter().map(describe)).join(", ");
        print(format_args!("    from {sources}. {}", substitute.gloss))?;
    }
    print_features(&substitute.features)
}
