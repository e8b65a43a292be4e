use lexent_core::capability::{PathQuery, Step};
use lexent_host::Answer;
use tonic::Status;

use super::Api;
use crate::proto;
use crate::status::status;

impl Api {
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
}
