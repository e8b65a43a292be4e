use lexent_core::capability::PartOfSpeech;
use lexent_core::lexical::{Offer, SenseGroup};
use lexent_core::tasks::substitute::{Query, Substitute};
use lexent_host::{Answer, limits};
use tonic::Status;

use super::{Api, known, or_default, wire_features, wire_relation};
use crate::offsets::OffsetConverter;
use crate::proto;
use crate::status::status;

impl Api {
    pub(crate) fn substitute(&self, request: &proto::SubstituteRequest) -> Result<proto::SubstituteResponse, Status> {
        limits::check_text(&request.text).map_err(status)?;
        let mut converter = OffsetConverter::new(&request.text, request.offset_unit)?;
        let query = Query {
            text: &request.text,
            target: converter.target(request.target, &request.target_word)?,
            lemma: Some(request.lemma.trim()).filter(|lemma| !lemma.is_empty()),
            part_of_speech: part_of_speech(known("part_of_speech", request.part_of_speech)?),
            candidates: &request.candidates,
            limit: or_default(request.limit, 10),
            explain: request.explain,
            min_score: request.min_score,
            one_pass: request.one_pass,
            allow_offensive: request.allow_offensive,
            simpler: request.simpler,
            exclude: &request.exclude,
            group_by_sense: request.group_by_sense,
            shares_passes: false,
        };
        let route = self.route(&request.language, &request.method, &request.resources);
        let Answer { value, language, method, version } = self.engine.substitute(route, &query).map_err(status)?;

        Ok(proto::SubstituteResponse {
            target: Some(converter.span(value.target)),
            phrase: value
                .phrase
                .map(|phrase| proto::Phrase { span: Some(converter.span(phrase.span)), lemma: phrase.lemma }),
            substitutes: value
                .substitutes
                .into_iter()
                .map(|substitute| wire(substitute, &mut converter, request.explain))
                .collect(),
            senses: value.senses.into_iter().map(wire_group).collect(),
            part_of_speech: wire_part_of_speech(value.reading.part_of_speech).into(),
            lemma: value.reading.lemma,
            language,
            resources_version: version,
            method: method.to_owned(),
        })
    }

    pub(crate) fn suggest(&self, request: &proto::SuggestRequest) -> Result<proto::SuggestResponse, Status> {
        let query = Query {
            text: &request.text,
            limit: or_default(request.limit, 5),
            min_score: request.min_score,
            allow_offensive: request.allow_offensive,
            simpler: request.simpler,
            exclude: &request.exclude,
            group_by_sense: request.group_by_sense,
            ..Query::default()
        };
        let mut converter = OffsetConverter::new(&request.text, request.offset_unit)?;
        let route = self.route(&request.language, "", &request.resources);
        let Answer { value, language, version, .. } = self.engine.suggest(route, &query).map_err(status)?;
        let words = value.into_iter().map(|Offer { target, reading, substitutes, senses }| proto::Suggestion {
            target: Some(converter.span(target)),
            part_of_speech: wire_part_of_speech(reading.part_of_speech).into(),
            lemma: reading.lemma,
            substitutes: substitutes.into_iter().map(|substitute| wire(substitute, &mut converter, false)).collect(),
            senses: senses.into_iter().map(wire_group).collect(),
        });
        Ok(proto::SuggestResponse { words: words.collect(), language, resources_version: version })
    }
}

fn wire_group(SenseGroup { gloss, substitutes }: SenseGroup) -> proto::SenseGroup {
    proto::SenseGroup { gloss, substitutes: substitutes.into_iter().map(|index| index as u32).collect() }
}

fn wire(
    Substitute { lemma, text, score, features, links, proposed, edit }: Substitute,
    converter: &mut OffsetConverter,
    explain: bool,
) -> proto::Substitute {
    let by_lexicon = links.iter().map(|link| proto::Source {
        resource: link.sense.lexicon.to_string(),
        relation: wire_relation(link.relation).into(),
    });
    let by_model = proposed.then(|| proto::Source { resource: "masked model".into(), ..Default::default() });
    let mut sources = Vec::new();
    for source in by_lexicon.chain(by_model).filter(|_| explain) {
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    let gloss =
        links.into_iter().find_map(|link| link.gloss).filter(|_| explain).map(|gloss| gloss.text).unwrap_or_default();
    proto::Substitute {
        lemma,
        text,
        score,
        edit: Some(converter.edit(edit)),
        features: wire_features(&features),
        gloss,
        sources,
    }
}

const PARTS_OF_SPEECH: [(PartOfSpeech, proto::PartOfSpeech); 4] = [
    (PartOfSpeech::Noun, proto::PartOfSpeech::Noun),
    (PartOfSpeech::Verb, proto::PartOfSpeech::Verb),
    (PartOfSpeech::Adjective, proto::PartOfSpeech::Adjective),
    (PartOfSpeech::Adverb, proto::PartOfSpeech::Adverb),
];

fn part_of_speech(wire: proto::PartOfSpeech) -> Option<PartOfSpeech> {
    PARTS_OF_SPEECH.iter().find(|pair| pair.1 == wire).map(|pair| pair.0)
}

fn wire_part_of_speech(class: Option<PartOfSpeech>) -> proto::PartOfSpeech {
    PARTS_OF_SPEECH.iter().find(|pair| Some(pair.0) == class).map(|pair| pair.1).unwrap_or_default()
}
