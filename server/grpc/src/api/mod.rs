//! Answers wire requests with the engine. Each module has the RPCs of one task.

mod check;
mod entail;
mod expand;
mod graph;
mod languages;
mod paraphrase;
mod substitute;

use lexent_core::Feature;
use lexent_core::capability::{Probabilities, Relation};
use lexent_host::Engine;
use tonic::Status;

use crate::proto;

/// The RPCs of `lexent.v1.Lexent` as plain blocking calls. The server and the command line share them.
pub struct Api(pub Engine);

/// A request's number, where zero stands for the default.
fn or_default(number: u32, default: usize) -> usize {
    if number == 0 { default } else { number as usize }
}

/// Reads an enum field. A number that this release does not know is refused.
fn known<E: TryFrom<i32>>(field: &str, wire: i32) -> Result<E, Status> {
    E::try_from(wire).map_err(|_| {
        Status::invalid_argument(format!("unknown `{field}` {wire}; use one of the enum's values, or leave it out"))
    })
}

fn wire_features(features: &[Feature]) -> Vec<proto::Feature> {
    features
        .iter()
        .map(|&Feature { name, value, contribution }| proto::Feature { name: name.to_owned(), value, contribution })
        .collect()
}

fn wire_probabilities(Probabilities { entailment, neutral, contradiction }: Probabilities) -> proto::Probabilities {
    proto::Probabilities { entailment, neutral, contradiction }
}

fn wire_relation(relation: Relation) -> proto::Relation {
    match relation {
        Relation::Synonym => proto::Relation::Synonym,
        Relation::Hypernym => proto::Relation::Hypernym,
        Relation::Hyponym => proto::Relation::Hyponym,
        Relation::Similar => proto::Relation::Similar,
        Relation::Antonym => proto::Relation::Antonym,
        Relation::Associated => proto::Relation::Associated,
    }
}
