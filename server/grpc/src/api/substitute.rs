use lexent_core::capability::PartOfSpeech;
use lexent_core::tasks::substitute::{Query, Substitute};
use lexent_host::{Answer, limits};
use tonic::Status;

use super::{Api, known, or_default, wire_features, wire_relation};
use crate::offsets::Ruler;
use crate::proto;
use crate::status::status;

impl Api {
    pub(crate) fn substitute(&self, request: &proto::SubstituteRequest) -> Result<proto::SubstituteResponse, Status> {
        limits::check_text(&request.text).map_err(status)?;
        let mut ruler = Ruler::new(&request.text, request.offset_unit)?;
        let query = Query {
            text: &request.text,
            target: ruler.target(request.target, &request.target_word)?,
            lemma: Some(request.lemma.trim()).filter(|lemma| !lemma.is_empty()),
            part_of_speech: part_of_speech(known("part_of_speech", request.part_of_speech)?),
            candidates: &request.candidates,
            limit: or_default(request.limit, 10),
            explain: request.explain,
            min_score: request.min_score,
            one_pass: request.one_pass,
            allow_offensive: request.allow_offensive,
            tokenized: None,
        };
        let route = self.route(&request.language, &request.method, &request.resources);
        let Answer { value, language, method, version } = self.engine.substitute(route, &query).map_err(status)?;

        Ok(proto::SubstituteResponse {
            target: Some(ruler.span(value.target)),
            phrase: value
                .phrase
                .map(|phrase| proto::Phrase { span: Some(ruler.span(phrase.span)), lemma: phrase.lemma }),
            substitutes: value
                .substitutes
                .into_iter()
                .map(|substitute| wire(substitute, &mut ruler, request.explain))
                .collect(),
            language,
            resources_version: version,
            method: method.to_owned(),
        })
    }
}

fn wire(
    Substitute { lemma, text, score, features, links, proposed, edit }: Substitute,
    ruler: &mut Ruler,
    explain: bool,
) -> proto::Substitute {
    let by_lexicon = links
        .iter()
        .map(|link| proto::Source { resource: link.source.to_string(), relation: wire_relation(link.relation).into() });
    let by_model = proposed.then(|| proto::Source { resource: "masked model".into(), ..Default::default() });
    let mut sources = Vec::new();
    for source in by_lexicon.chain(by_model).filter(|_| explain) {
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    let gloss = links.into_iter().map(|link| link.gloss).find(|gloss| !gloss.is_empty()).unwrap_or_default();
    proto::Substitute {
        lemma,
        text,
        score,
        edit: Some(ruler.edit(edit)),
        features: wire_features(&features),
        gloss,
        sources,
    }
}

fn part_of_speech(wire: proto::PartOfSpeech) -> Option<PartOfSpeech> {
    match wire {
        proto::PartOfSpeech::Unspecified => None,
        proto::PartOfSpeech::Noun => Some(PartOfSpeech::Noun),
        proto::PartOfSpeech::Verb => Some(PartOfSpeech::Verb),
        proto::PartOfSpeech::Adjective => Some(PartOfSpeech::Adjective),
        proto::PartOfSpeech::Adverb => Some(PartOfSpeech::Adverb),
    }
}
