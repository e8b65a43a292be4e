//! Says in a few sentences why `fused` decided as it did.

use super::reversal::Outcome;
use crate::ByteSpan;
use crate::capability::{Label, Probabilities};
use crate::judge::Judgement;
use crate::learn::calibration::MODEL;

pub(super) fn of(
    judgement: &Judgement,
    direct: Probabilities,
    (outcome, alternative): (Option<&Outcome>, Option<ByteSpan>),
    text: &str,
    hypothesis: &str,
) -> String {
    let Probabilities { entailment, contradiction, .. } = direct;
    let mut sentences =
        vec![format!("The pair model gives {entailment:.2} to entailment and {contradiction:.2} to contradiction.")];
    for &(step, narrower, wider) in outcome.into_iter().flat_map(|outcome| &outcome.steps) {
        let finding = match (narrower > 0.5, wider > 0.5) {
            (true, true) => "means the same as",
            (true, false) => "may stand for the wider",
            (false, true) => "may not stand for the narrower",
            (false, false) => continue,
        };
        sentences.push(format!(
            "“{}” turns the direction round, so “{}” {finding} “{}”.",
            step.trigger.of(text),
            step.new,
            step.old
        ));
    }
    sentences.extend(alternative.map(|span| format!("The hypothesis drops the alternative “{}”.", span.of(text))));
    let unaligned = judgement.alignments.iter().filter(|alignment| alignment.text.is_none());
    let unaligned = Vec::from_iter(unaligned.map(|alignment| format!("“{}”", alignment.hypothesis.of(hypothesis))));
    if !unaligned.is_empty() && judgement.label != Label::Entailment {
        sentences.push(format!("No word of the text stands for {}.", unaligned.join(", ")));
    }
    let others = judgement
        .features
        .iter()
        .filter(|feature| !feature.name.starts_with(MODEL))
        .filter_map(|feature| Some((feature.name, feature.contribution?)));
    let strongest = others.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).filter(|(_, added)| *added != 0.0);
    let strongest = strongest.map(|(name, added)| {
        format!("; the strongest other feature, `{name}`, counts {}", if added > 0.0 { "for it" } else { "against it" })
    });
    sentences.push(format!(
        "In all, entailment has {:.2}{}.",
        judgement.probabilities.entailment,
        strongest.unwrap_or_default()
    ));
    sentences.join(" ")
}
