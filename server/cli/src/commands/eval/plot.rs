//! The reliability plot: for each tenth of the probabilities, the share of its items that is positive.

use std::path::Path;

use anyhow::{Context, Result};
use lexent_eval::entailment::reliability::{Bin, Calibration};

const COLUMNS: f64 = 40.0;

/// The words of a plot.
pub struct Legend {
    /// What is counted, in at most 14 characters.
    pub items: &'static str,
    /// What a positive item is.
    pub positive: &'static str,
    /// The title of the horizontal axis.
    pub axis: &'static str,
}

/// Draws the plot for a terminal. A bar is the share that is positive, and a mark the share that was predicted.
pub fn text(Calibration { bins, .. }: &Calibration, Legend { items, positive, .. }: &Legend) -> String {
    let row = |(tenth, bin): (u8, &Bin)| {
        let cell = |column: u8| match f64::from(column) {
            _ if bin.pairs == 0 => ' ',
            column if column == (bin.predicted * COLUMNS).floor().min(COLUMNS - 1.0) => '┃',
            column if column < (bin.observed * COLUMNS).round() => '▒',
            _ => '·',
        };
        let (low, bar) = (f64::from(tenth) / 10.0, String::from_iter((0..COLUMNS as u8).map(cell)));
        format!("{low:.1}–{:.1} {:6}  {bar}\n", low + 0.1, bin.pairs)
    };
    format!("{items:>14}  ▒ {positive}, ┃ predicted\n{}", String::from_iter((0..).zip(bins).map(row)))
}

/// Writes the plot to a file, as SVG.
pub fn write(path: &Path, calibration: &Calibration, legend: &Legend) -> Result<()> {
    std::fs::write(path, svg(calibration, legend)).with_context(|| format!("cannot write {}", path.display()))
}

/// Draws the plot as an image. A point's area shows how many items it stands for.
fn svg(Calibration { bins, ece }: &Calibration, Legend { positive, axis, .. }: &Legend) -> String {
    let (x, y) = (|share: f64| 60.0 + 300.0 * share, |share: f64| 340.0 - 300.0 * share);
    let most = bins.iter().map(|bin| bin.pairs).max().unwrap_or(1) as f64;
    let points = bins.iter().filter(|bin| bin.pairs > 0).map(|bin| {
        let (left, top, radius) = (x(bin.predicted), y(bin.observed), 2.0 + 10.0 * (bin.pairs as f64 / most).sqrt());
        format!(r##"<circle cx="{left:.1}" cy="{top:.1}" r="{radius:.1}" fill="#2563eb" opacity=".8"/>"##)
    });
    let ticks = [0.0, 0.25, 0.5, 0.75, 1.0].map(|tick| {
        let (left, top) = (x(tick), y(tick));
        format!(r##"<path d="M60 {top}h300M{left} 40v300" stroke="#ddd"/><text x="{left}" y="362">{tick}</text><text x="38" y="{top}">{tick}</text>"##)
    });
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 390 395" font-family="sans-serif" font-size="12" text-anchor="middle">
<rect width="390" height="395" fill="white"/>{}<path d="M60 340L360 40" stroke="#888" stroke-dasharray="4"/>{}
<text x="210" y="22">Expected calibration error {ece:.3}</text><text x="210" y="384">{axis}</text>
<text transform="translate(14 190) rotate(-90)">Share that is {positive}</text>
</svg>
"##,
        ticks.concat(),
        String::from_iter(points),
    )
}
