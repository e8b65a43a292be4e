use std::collections::HashMap;

use lexent_core::capability::Label;
use lexent_core::tasks::check::{Citation, Claim};
use lexent_host::Answer;
use tonic::Status;

use super::{Api, wire_probabilities};
use crate::offsets::OffsetConverter;
use crate::proto;
use crate::status::status;

const MAX_ID_BYTES: usize = 200;

impl Api {
    pub(crate) fn check(&self, request: &proto::CheckRequest) -> Result<proto::CheckResponse, Status> {
        check_ids(&request.passages)?;
        let sources: Vec<_> = request.passages.iter().map(|passage| passage.text.as_str()).collect();
        let mut of_answer = OffsetConverter::new(&request.answer, request.offset_unit)?;
        let mut converters = sources
            .iter()
            .map(|text| OffsetConverter::new(text, request.offset_unit))
            .collect::<Result<Vec<_>, _>>()?;
        let route = self.route(&request.language, &request.method, &request.resources);
        let Answer { value, language, method, version } =
            self.engine.check(route, &request.answer, &sources).map_err(status)?;

        let mut cite = |citations: Vec<Citation>| {
            Vec::from_iter(citations.into_iter().map(|Citation { source, span, probability }| proto::Citation {
                passage_id: request.passages[source].id.clone(),
                span: Some(converters[source].span(span)),
                probability,
            }))
        };
        let claim = |Claim { span, read_as, finding }| {
            let text = span.of(&request.answer).to_owned();
            let read_as = read_as.unwrap_or_default();
            let claim = proto::Claim { span: Some(of_answer.span(span)), text, read_as, ..Default::default() };
            let finding = match finding {
                Ok(finding) => finding,
                Err(error) => return proto::Claim { error: Some(status(error.into()).into()), ..claim },
            };
            let verdict = match finding.label {
                Label::Entailment => proto::Verdict::Supported,
                Label::Contradiction => proto::Verdict::Contradicted,
                Label::Neutral => proto::Verdict::Unsupported,
            };
            proto::Claim {
                verdict: verdict.into(),
                probability: finding.probabilities.entailment,
                probabilities: Some(wire_probabilities(finding.probabilities)),
                disputed: !finding.supporting.is_empty() && !finding.contradicting.is_empty(),
                supporting: cite(finding.supporting),
                contradicting: cite(finding.contradicting),
                ..claim
            }
        };
        Ok(proto::CheckResponse {
            claims: value.into_iter().map(claim).collect(),
            language,
            resources_version: version,
            method: method.to_owned(),
        })
    }
}

fn check_ids(passages: &[proto::Passage]) -> Result<(), Status> {
    let mut places = HashMap::new();
    for (place, proto::Passage { id, .. }) in passages.iter().enumerate() {
        let problem = match places.insert(id, place) {
            _ if id.is_empty() || id.len() > MAX_ID_BYTES => {
                format!("has {} bytes; give it 1 to {MAX_ID_BYTES}", id.len())
            }
            Some(first) => format!("repeats that of `passages[{first}]`; give each passage its own"),
            None => continue,
        };
        return Err(Status::invalid_argument(format!("the `id` of `passages[{place}]` {problem}")));
    }
    Ok(())
}
