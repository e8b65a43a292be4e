//! Answers wire requests with the engine.

use lexent_core::Feature;
use lexent_core::capability::{Label, PartOfSpeech, PathQuery, Probabilities, Step};
use lexent_core::entailment::features::FeatureSet;
use lexent_core::substitution::{Query, Substitute};
use lexent_host::{Answer, Engine, Language, Route, limits};
use tonic::Status;

use crate::offsets::Ruler;
use crate::proto;
use crate::status::status;

const DEFAULT_LIMIT: usize = 10;

/// The RPCs of `lexent.v1.Lexent` as plain blocking calls. The server and the command line share them.
pub struct Api(pub Engine);

impl Api {
    /// Answers `Substitute`.
    pub fn substitute(&self, request: &proto::SubstituteRequest) -> Result<proto::SubstituteResponse, Status> {
        limits::check_text(&request.text).map_err(status)?;
        let mut ruler = Ruler::new(&request.text, request.offset_unit)?;
        let target = request.target.ok_or_else(|| {
            Status::invalid_argument("`target` is missing; give the `start` and `end` of the word to replace")
        })?;
        let query = Query {
            text: &request.text,
            target: ruler.bytes(target)?,
            lemma: Some(request.lemma.trim()).filter(|lemma| !lemma.is_empty()),
            part_of_speech: part_of_speech(request.part_of_speech)?,
            candidates: &request.candidates,
            limit: if request.limit == 0 { DEFAULT_LIMIT } else { request.limit as usize },
            explain: request.explain,
        };
        let route = Route { language: &request.language, method: &request.method, features: None };
        let Answer { value, route } = self.0.substitute(route, &query).map_err(status)?;

        let target = Some(ruler.span(value.target));
        let substitutes = value.substitutes.into_iter().map(|Substitute { lemma, text, score, features, edit }| {
            let proto::Span { start, end } = ruler.span(edit.span);
            proto::Substitute {
                lemma,
                text,
                score,
                edit: Some(proto::Edit { start, end, replacement: edit.replacement }),
                features: wire_features(&features),
            }
        });
        Ok(proto::SubstituteResponse {
            target,
            substitutes: substitutes.collect(),
            language: route.language.to_owned(),
            method: route.method.to_owned(),
        })
    }

    /// Answers `Entail`.
    pub fn entail(&self, request: &proto::EntailRequest) -> Result<proto::EntailResponse, Status> {
        let mut ruler = Ruler::new(&request.text, request.offset_unit)?;
        let route =
            Route { language: &request.language, method: &request.method, features: feature_set(request.feature_set)? };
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

    /// Answers `FindPath`.
    pub fn find_path(&self, request: &proto::FindPathRequest) -> Result<proto::FindPathResponse, Status> {
        let query = PathQuery {
            from: request.from.trim(),
            to: request.to.trim(),
            types: request.types,
            relations: &request.relations,
        };
        let Answer { value, route } = self.0.path(&request.language, &query).map_err(status)?;
        let steps =
            value.steps.into_iter().map(|Step { label, relation, backward }| proto::Step { label, relation, backward });
        Ok(proto::FindPathResponse {
            steps: steps.collect(),
            from_nodes: value.from_nodes,
            to_nodes: value.to_nodes,
            graph_sizes: value.sizes,
            language: route.language.to_owned(),
        })
    }

    /// Answers `ListLanguages`.
    pub fn list_languages(&self, _: &proto::ListLanguagesRequest) -> Result<proto::ListLanguagesResponse, Status> {
        Ok(proto::ListLanguagesResponse {
            languages: self.0.languages().iter().map(describe).collect(),
            default_language: self.0.language("").map_err(status)?.name().to_owned(),
        })
    }
}

fn describe(language: &Language) -> proto::Language {
    let resources = language.resources().iter().map(|resource| proto::Resource {
        name: resource.name().to_owned(),
        plugin: resource.plugin().to_owned(),
        capabilities: resource.capabilities().map(|capability| capability.to_string()).collect(),
        pulled: resource.is_pulled(),
    });
    proto::Language {
        name: language.name().to_owned(),
        resources: resources.collect(),
        substitution_methods: language.substitution_methods().into_iter().map(str::to_owned).collect(),
        entailment_methods: language.entailment_methods().into_iter().map(str::to_owned).collect(),
    }
}

fn wire_features(features: &[Feature]) -> Vec<proto::Feature> {
    features
        .iter()
        .map(|&Feature { name, value, contribution }| proto::Feature { name: name.to_owned(), value, contribution })
        .collect()
}

fn feature_set(wire: i32) -> Result<Option<FeatureSet>, Status> {
    match proto::FeatureSet::try_from(wire) {
        Ok(proto::FeatureSet::Unspecified) => Ok(None),
        Ok(proto::FeatureSet::Lexical) => Ok(Some(FeatureSet::Lexical)),
        Ok(proto::FeatureSet::All) => Ok(Some(FeatureSet::All)),
        Err(_) => {
            Err(Status::invalid_argument(format!("unknown `feature_set` {wire}; use lexical or all, or leave it out")))
        }
    }
}

fn part_of_speech(wire: i32) -> Result<Option<PartOfSpeech>, Status> {
    match proto::PartOfSpeech::try_from(wire) {
        Ok(proto::PartOfSpeech::Unspecified) => Ok(None),
        Ok(proto::PartOfSpeech::Noun) => Ok(Some(PartOfSpeech::Noun)),
        Ok(proto::PartOfSpeech::Verb) => Ok(Some(PartOfSpeech::Verb)),
        Ok(proto::PartOfSpeech::Adjective) => Ok(Some(PartOfSpeech::Adjective)),
        Ok(proto::PartOfSpeech::Adverb) => Ok(Some(PartOfSpeech::Adverb)),
        Err(_) => Err(Status::invalid_argument(format!(
            "unknown `part_of_speech` {wire}; use noun, verb, adjective or adverb, or leave it out"
        ))),
    }
}
