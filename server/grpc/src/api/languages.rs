use lexent_host::{Language, Missing};
use tonic::Status;

use super::Api;
use crate::proto;
use crate::status::status;

impl Api {
    pub(crate) fn list_languages(
        &self,
        _: &proto::ListLanguagesRequest,
    ) -> Result<proto::ListLanguagesResponse, Status> {
        Ok(proto::ListLanguagesResponse {
            languages: self.engine.languages().iter().map(describe).collect(),
            default_language: self.engine.language("").map_err(status)?.name().to_owned(),
        })
    }
}

fn describe(language: &Language) -> proto::Language {
    let resources = language.resources().iter().map(|resource| proto::Resource {
        name: resource.name().to_owned(),
        plugin: resource.plugin().to_owned(),
        capabilities: resource.capabilities().map(|capability| capability.to_string()).collect(),
        pulled: resource.is_pulled(),
        on_request: resource.is_on_request(),
    });
    let missing =
        language.missing().iter().cloned().map(|Missing { name, remedy }| proto::MissingResource { name, remedy });
    proto::Language {
        name: language.name().to_owned(),
        resources: resources.collect(),
        version: language.version(),
        missing: missing.collect(),
        substitution_methods: language.substitution_methods().into_iter().map(str::to_owned).collect(),
        entailment_methods: language.entailment_methods().into_iter().map(str::to_owned).collect(),
    }
}
