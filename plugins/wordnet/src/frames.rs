//! Princeton's verb frames, which `wninput(5WN)` lists, as the patterns of the plugin protocol.

use lexent_sdk::proto::Frame;

use crate::records::Sense;

/// Each pattern, with the numbers of the frames that have it. Frames that differ only in "somebody" and "something"
/// share one. Frame 35, "Something ----s INFINITIVE", is left out: it is given to verbs with and without "to" or an
/// object.
const PATTERNS: [(&str, &[u32]); 21] = [
    ("", &[1, 2, 3, 23]),
    ("PP", &[4, 22]),
    ("ADJ", &[6, 7]),
    ("to NP", &[12, 27]),
    ("on NP", &[13]),
    ("THAT", &[26, 34]),
    ("WH", &[29]),
    ("to INF", &[28]),
    ("INF", &[32]),
    ("GER", &[33]),
    ("NP", &[8, 9, 10, 11]),
    ("NP PP", &[20, 21]),
    ("NP ADJ", &[5]),
    ("NP NP", &[14]),
    ("NP to NP", &[15]),
    ("NP from NP", &[16]),
    ("NP with NP", &[17, 31]),
    ("NP of NP", &[18]),
    ("NP on NP", &[19]),
    ("NP to INF", &[24]),
    ("NP INF", &[25]),
];

/// The frames of a verb's senses. A sense weighs one more than its count in the tagged corpus.
pub(crate) fn of(senses: &[Sense]) -> Vec<Frame> {
    let weight = |frames: u64| -> f32 {
        let having = senses.iter().filter(|sense| sense.member.frames & frames != 0);
        having.map(|sense| sense.member.frequency as f32 + 1.0).sum()
    };
    let total = weight(u64::MAX);
    let frames = PATTERNS.iter().filter_map(|(pattern, numbers)| {
        let own = weight(numbers.iter().map(|number| 1 << number).sum());
        (own > 0.0).then(|| Frame { pattern: pattern.to_string(), share: own / total })
    });
    frames.collect()
}
