use lexent_core::tasks::paraphrase::{Level, Query, Variant};
use lexent_host::{Answer, limits};
use prost::Message;
use tonic::Status;

use super::{Api, MAX_REPLY_BYTES, known, or_default, swap_rate};
use crate::offsets::OffsetConverter;
use crate::proto;
use crate::status::status;

/// Labels come back with every variant, so long ones would swell the reply.
const MAX_LABEL_BYTES: usize = 64;

/// The default share of a short text is one word, which gives too little variety.
const DEFAULT_MIN_SWAPS: usize = 2;

impl Api {
    pub(crate) fn paraphrase(&self, request: &proto::ParaphraseRequest) -> Result<proto::ParaphraseResponse, Status> {
        limits::check_paraphrase_size(&request.text, request.spans.len()).map_err(status)?;
        let mut converter = OffsetConverter::new(&request.text, request.offset_unit)?;
        let spans = request.spans.iter().map(|span| {
            limits::check("the size of a label in bytes", span.label.len(), MAX_LABEL_BYTES, "send a shorter one")
                .map_err(status)?;
            converter.bytes("span", proto::Span { start: span.start, end: span.end })
        });
        let spans = spans.collect::<Result<Vec<_>, _>>()?;
        // An empty span is a point, which an edit must not swallow either.
        let is_tracked =
            |(given, span): &(&proto::LabelledSpan, &lexent_core::ByteSpan)| given.editable && !span.is_empty();
        let of_kind = |tracked: bool| {
            Vec::from_iter(
                request.spans.iter().zip(&spans).filter(|pair| is_tracked(pair) == tracked).map(|(_, span)| *span),
            )
        };
        let query = Query {
            text: &request.text,
            count: or_default(request.count, 1),
            swap_rate: swap_rate(request),
            min_swaps: if request.swap_rate == 0.0 { DEFAULT_MIN_SWAPS } else { 1 },
            seed: request.seed,
            level: match known("level", request.level)? {
                proto::Level::NoModel => Level::NoModel,
                proto::Level::OnePass => Level::OnePass,
                proto::Level::Checked | proto::Level::Unspecified => Level::Checked,
            },
            protected: &of_kind(false),
            tracked: &of_kind(true),
        };
        // A variant has the text, its edits and the spans.
        let bytes = query.count.min(limits::MAX_VARIANTS) * (2 * request.text.len() + request.encoded_len());
        limits::check("the size that the reply may have", bytes, MAX_REPLY_BYTES, "ask for fewer variants")
            .map_err(status)?;
        let Answer { value, language, version, .. } =
            self.engine.paraphrase(self.route(&request.language, "", &request.resources), &query).map_err(status)?;

        let wire = |variant: Variant| {
            let mut own = OffsetConverter::new(&variant.text, request.offset_unit)?;
            let moved = request.spans.iter().zip(&spans).map(|(given, &span)| {
                let proto::Span { start, end } = own.span(variant.moved(span));
                proto::LabelledSpan { start, end, ..given.clone() }
            });
            let spans = moved.collect();
            Ok(proto::Variant {
                spans,
                edits: variant.edits.into_iter().map(|edit| converter.edit(edit)).collect(),
                text: variant.text,
            })
        };
        Ok(proto::ParaphraseResponse {
            variants: value.into_iter().map(wire).collect::<Result<_, Status>>()?,
            language,
            resources_version: version,
        })
    }
}
