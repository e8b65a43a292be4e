//! `lexent train check`.

use std::path::PathBuf;

use anyhow::Result;
use indexmap::IndexMap;
use lexent_eval::check::{self, Trained};
use lexent_host::checker;
use lexent_host::head::Provenance;

use super::Common;
use crate::commands::eval::check::print_figures;
use crate::commands::{print, protect_inputs};
use crate::options::CacheOption;

#[derive(clap::Args)]
pub struct Args {
    /// Labelled answers or claims, as `lexent eval check` reads them
    #[arg(required = true, value_name = "FILE")]
    items: Vec<PathBuf>,
    /// Start from nothing, and not from the language's present checker. It takes thousands of marked sentences
    #[arg(long)]
    from_scratch: bool,
    /// The licence of the files, to record in the checker's
    #[arg(long, value_name = "TEXT", default_value = "not stated")]
    licence: String,
    #[command(flatten)]
    cache: CacheOption,
    #[command(flatten)]
    common: Common,
}

pub fn run(Args { items, from_scratch, licence, cache, common }: &Args) -> Result<()> {
    protect_inputs(&common.output, items)?;
    let files = items.iter().map(|path| check::read(path)).collect::<Result<Vec<_>, _>>()?;
    let (engine, language) = (cache.engine(&common.config)?, &common.lang.name);
    let training = engine.checker_training(language, *from_scratch)?;
    if training.start.is_none() && !from_scratch {
        eprintln!("The language has no checker for its pair model, so a new one is trained.");
    }
    let Trained { checker, figures } = check::train(&engine, language, &training, &files)?;

    let names = items.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy().into_owned());
    let provenance = Provenance { model: training.model, data: names.collect(), licence: licence.clone() };
    checker::write(&common.output, checker, provenance)?;
    eprintln!("Wrote {}. Name it as the language's `checker`. Cross-validated:", common.output.display());

    let figures: IndexMap<_, _> = items.iter().map(|path| path.display().to_string()).zip(figures).collect();
    if common.json {
        return print(serde_json::to_string(&figures)?);
    }
    figures.iter().try_for_each(|(name, figures)| print_figures(name, figures))
}
