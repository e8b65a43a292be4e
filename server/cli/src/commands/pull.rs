//! `lexent pull`: downloads, builds and verifies the resources of languages.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::options::ConfigOptions;

#[derive(clap::Args)]
pub struct Args {
    /// The language, or several with commas between them [default: the configured one]
    #[arg(long, value_name = "L", value_delimiter = ',', default_value = "", hide_default_value = true)]
    lang: Vec<String>,
    /// Look in this folder for packages and `url:` files before downloading them
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(args: &Args) -> Result<()> {
    if let Some(folder) = &args.from {
        ensure!(folder.is_dir(), "{} is not a folder; give `--from` the one that holds the archives", folder.display());
    }
    let engine = args.config.engine()?;
    let languages = args.lang.iter().map(|name| engine.language(name)).collect::<Result<Vec<_>, _>>()?;
    for language in languages {
        engine.pull(language.name(), args.from.as_deref())?;
        eprintln!("Language `{}` is ready in {}", language.name(), engine.config().home.display());
        for missing in language.missing() {
            eprintln!("It works without its `{}`: {}", missing.name, missing.remedy);
        }
    }
    Ok(())
}
