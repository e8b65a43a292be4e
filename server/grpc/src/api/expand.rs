use lexent_core::tasks::expand::{Expansion, LIMIT, MIN_WEIGHT, Query, RelatedWord, Term};
use lexent_host::Answer;
use tonic::Status;

use super::{Api, or_default, wire_relation};
use crate::offsets::OffsetConverter;
use crate::proto;
use crate::status::status;

impl Api {
    pub(crate) fn expand(&self, request: &proto::ExpandRequest) -> Result<proto::ExpandResponse, Status> {
        let mut converter = OffsetConverter::new(&request.query, request.offset_unit)?;
        let query = Query {
            text: &request.query,
            hypernyms: request.hypernyms,
            hyponyms: request.hyponyms,
            limit: or_default(request.limit, LIMIT),
            min_weight: request.min_weight.unwrap_or(MIN_WEIGHT),
            no_model: request.no_model,
        };
        let Answer { value, language, version, .. } =
            self.engine.expand(self.route(&request.language, "", &request.resources), &query).map_err(status)?;
        let expansion = |Expansion { lemma, text, relation, confidence, weight }| proto::Expansion {
            lemma,
            text,
            relation: wire_relation(relation).into(),
            weight,
            confidence,
        };
        let terms = value.terms.into_iter().map(|Term { span, lemma, expansions, .. }| proto::Term {
            span: Some(converter.span(span)),
            lemma,
            expansions: expansions.into_iter().map(expansion).collect(),
        });
        let related = value.related.into_iter().map(|RelatedWord { text, weight }| proto::RelatedWord { text, weight });
        Ok(proto::ExpandResponse {
            terms: terms.collect(),
            related: related.collect(),
            language,
            resources_version: version,
        })
    }
}
