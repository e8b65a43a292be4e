use lexent_core::ByteSpan;
use lexent_core::capability::Label;
use lexent_core::judge::features::FeatureSet;
use lexent_core::tasks::entail::{Query, Verdict};
use lexent_core::tasks::entail_word as word;
use lexent_host::{Answer, Route, limits};
use tonic::Status;

use super::{Api, known, wire_features, wire_probabilities, wire_relation};
use crate::offsets::OffsetConverter;
use crate::proto;
use crate::status::status;

impl Api {
    pub(crate) fn entail(&self, request: &proto::EntailRequest) -> Result<proto::EntailResponse, Status> {
        let mut converter = OffsetConverter::new(&request.text, request.offset_unit)?;
        let mut of_hypothesis = OffsetConverter::new(&request.hypothesis, request.offset_unit)?;
        let route = Route {
            features: feature_set(known("feature_set", request.feature_set)?),
            ..self.route(&request.language, &request.method, &request.resources)
        };
        let query = Query { text: &request.text, hypothesis: &request.hypothesis, explain: request.explain };
        let Answer { value: Verdict { judgement, evidence }, language, method, version } =
            self.engine.entail(route, &query).map_err(status)?;

        let label = match judgement.label {
            Label::Entailment => proto::Label::Entailment,
            Label::Neutral => proto::Label::Neutral,
            Label::Contradiction => proto::Label::Contradiction,
        };
        let alignments = judgement.alignments.iter().map(|alignment| proto::Alignment {
            hypothesis: Some(of_hypothesis.span(alignment.hypothesis)),
            text: alignment.text.map(|span| converter.span(span)),
            relation: alignment.relation.map(wire_relation).unwrap_or_default().into(),
            reversed_by: alignment.reversed_by.map(|span| converter.span(span)),
        });
        Ok(proto::EntailResponse {
            alignments: alignments.collect(),
            entailed: label == proto::Label::Entailment,
            probability: judgement.probabilities.entailment,
            evidence: evidence.iter().copied().reduce(ByteSpan::joined).map(|span| converter.span(span)),
            evidence_parts: evidence.into_iter().map(|span| converter.span(span)).collect(),
            label: label.into(),
            features: if request.explain { wire_features(&judgement.features) } else { Vec::new() },
            probabilities: Some(wire_probabilities(judgement.probabilities)),
            reason: judgement.reason,
            language,
            resources_version: version,
            method: method.to_owned(),
        })
    }

    pub(crate) fn entail_word(&self, request: &proto::EntailWordRequest) -> Result<proto::EntailWordResponse, Status> {
        limits::check_text(&request.text).map_err(status)?;
        let mut converter = OffsetConverter::new(&request.text, request.offset_unit)?;
        let query = word::Query {
            text: &request.text,
            target: converter.target(request.target, &request.target_word)?,
            word: &request.word,
        };
        let route = self.route(&request.language, &request.method, &request.resources);
        let Answer { value, language, method, version } = self.engine.entail_word(route, &query).map_err(status)?;
        Ok(proto::EntailWordResponse {
            forward: value.forward > 0.5,
            backward: value.backward > 0.5,
            forward_probability: value.forward,
            backward_probability: value.backward,
            target: Some(converter.span(value.target)),
            edit: Some(converter.edit(value.edit)),
            reversed_by: value.reversed_by.map(|span| converter.span(span)),
            language,
            resources_version: version,
            method: method.to_owned(),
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
