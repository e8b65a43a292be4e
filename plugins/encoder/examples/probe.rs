//! Runs single passes of a checkpoint, for `tests/bench/agreement.py`.
//!
//! Usage: `probe FOLDER THREADS SETTING=VALUE...`. Each input line is a JSON pair of texts: those on
//! either side of a gap, or a text and a hypothesis. Each output line has the probabilities, as
//! pairs of an index and a value.

use std::error::Error;
use std::io::stdin;

use lexent_encoder::Encoder;
use lexent_sdk::proto::{Input, Reads};
use lexent_sdk::{Build, Model, Open, Plugin, Settings};
use serde_json::json;

/// Tokens less likely than this are left out of the output.
const FLOOR: f32 = 1e-5;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, threads, settings @ ..] = arguments.as_slice() else {
        return Err("usage: probe FOLDER THREADS SETTING=VALUE...".into());
    };
    let settings = settings.iter().filter_map(|setting| setting.split_once('='));
    let settings = Settings(settings.map(|(key, value)| (key.into(), value.into())).collect());
    let head = settings.get("head").unwrap_or_default().to_owned();
    let packed = tempfile::NamedTempFile::new()?;
    let path = packed.path().to_owned();
    Encoder::build(&Build {
        settings: settings.clone(),
        sources: vec![folder.into()],
        output: path.clone(),
        documents: None,
    })?;
    let encoder = Encoder::open(&Open { settings, paths: vec![path], threads: threads.parse()?, ..Open::default() })?;

    for line in stdin().lines() {
        let (first, second): (String, String) = serde_json::from_str(&line?)?;

        let probabilities: Vec<f32> = match head.as_str() {
            "masked" => encoder.predict(&first, &second)?.into_iter().map(f32::exp).collect(),
            _ => {
                let reads = Some(Reads { labels: true, ..Reads::default() });
                let input = Input { text: first, second: Some(second), reads, ..Input::default() };
                let answer = encoder.run(&[input])?[0].labels.unwrap_or_default();
                vec![answer.entailment, answer.neutral, answer.contradiction]
            }
        };

        let likely: Vec<_> = probabilities.into_iter().enumerate().filter(|&(_, value)| value > FLOOR).collect();
        println!("{}", json!(likely));
    }
    Ok(())
}
