//! `lexent languages`: lists the languages, with their methods and resources.

use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::{ListLanguagesRequest, Resource};

use super::print;
use crate::backend::Backend;
use crate::options::BackendOptions;

#[derive(clap::Args)]
pub struct Args {
    /// Print the response as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let response = Backend::new(&args.backend)?.call(ListLanguagesRequest {})?;
    if args.json {
        return print(json::encode(&response));
    }
    for language in &response.languages {
        let default = if language.name == response.default_language { " (default)" } else { "" };
        print(format_args!("{}{default}, version {}", language.name, language.version))?;
        print_methods("substitution", &language.substitution_methods)?;
        print_methods("entailment", &language.entailment_methods)?;
        for resource in &language.resources {
            print_resource(resource)?;
        }
        for missing in &language.missing {
            print(format_args!("  {}: missing. {}", missing.name, missing.remedy))?;
        }
    }
    Ok(())
}

fn print_methods(task: &str, methods: &[String]) -> Result<()> {
    let methods = if methods.is_empty() { "none".into() } else { methods.join(", ") };
    print(format_args!("  {task} methods: {methods}"))
}

fn print_resource(resource: &Resource) -> Result<()> {
    let mut notes = format!("plugin {}", resource.plugin);
    if !resource.pulled {
        notes += ", not pulled";
    }
    if resource.on_request {
        notes += ", on request";
    }
    print(format_args!("  {}: {} ({notes})", resource.name, resource.capabilities.join(", ")))
}
