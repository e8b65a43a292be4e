use lexent_core::capability::{Label, Probabilities};
use lexent_core::entailment::features::FeatureSet;
use lexent_host::{Answer, Route};
use tonic::Status;

use super::{Api, known, wire_features};
use crate::offsets::Ruler;
use crate::proto;
use crate::status::status;

impl Api {
    /// Answers `Entail`.
    pub fn entail(&self, request: &proto::EntailRequest) -> Result<proto::EntailResponse, Status> {
        let mut ruler = Ruler::new(&request.text, request.offset_unit)?;
        let route = Route {
            language: &request.language,
            method: &request.method,
            features: feature_set(known("feature_set", request.feature_set)?),
        };
        let Answer { value, route } = self.0.entail(route, &request.text, &request.hypothesis).map_err(status)?;

        let Probabilities { entailment, neutral, contradiction } = value.probabilities;
        let label = match value.probabilities.label() {
            Label::Entailment => proto::Label::Entailment,
            Label::Neutral => proto::Label::Neutral,
            Label::Contradiction => proto::Label::Contradiction,
        };
        Ok(proto::EntailResponse {
            entailed: label == proto::Label::Entailment,
            probability: entailment,
            evidence: Some(ruler.span(value.evidence)),
            label: label.into(),
            features: if request.explain { wire_features(&value.features) } else { Vec::new() },
            probabilities: Some(proto::Probabilities { entailment, neutral, contradiction }),
            language: route.language.to_owned(),
            method: route.method.to_owned(),
        })
    }
}

fn feature_set(wire: proto::FeatureSet) -> Option<FeatureSet> {
    match wire {
        proto::FeatureSet::Unspecified => None,
        proto::FeatureSet::Lexical => Some(FeatureSet::Lexical),
        proto::FeatureSet::All => Some(FeatureSet::All),
    }
}
