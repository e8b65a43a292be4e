use anyhow::Result;
use lexent_grpc::json;
use lexent_grpc::proto::ListLanguagesRequest;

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
        for (task, methods) in
            [("substitution", &language.substitution_methods), ("entailment", &language.entailment_methods)]
        {
            print(format_args!(
                "  {task} methods: {}",
                if methods.is_empty() { "none".into() } else { methods.join(", ") }
            ))?;
        }
        for resource in &language.resources {
            let (capabilities, state) =
                (resource.capabilities.join(", "), if resource.pulled { "" } else { ", not pulled" });
            let when = if resource.on_request { ", on request" } else { "" };
            print(format_args!("  {}: {capabilities} (plugin {}{state}{when})", resource.name, resource.plugin))?;
        }
    }
    Ok(())
}
