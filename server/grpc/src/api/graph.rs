use lexent_core::capability::{PathQuery, Step};
use lexent_host::Answer;
use tonic::Status;

use super::Api;
use crate::proto;
use crate::status::status;

impl Api {
    pub(crate) fn find_path(&self, request: &proto::FindPathRequest) -> Result<proto::FindPathResponse, Status> {
        let query = PathQuery {
            from: request.from.trim(),
            to: request.to.trim(),
            types: request.types,
            relations: &request.relations,
        };
        let Answer { value, language, version, .. } =
            self.engine.path(self.route(&request.language, "", &request.resources), &query).map_err(status)?;
        let steps =
            value.steps.into_iter().map(|Step { label, relation, backward }| proto::Step { label, relation, backward });
        Ok(proto::FindPathResponse {
            steps: steps.collect(),
            from_nodes: value.from_nodes,
            to_nodes: value.to_nodes,
            graph_sizes: value.sizes,
            language,
            resources_version: version,
        })
    }
}
