use lexent_core::capability::{Distances, Graph, Path, PathQuery, Step};
use lexent_core::{Error, Result};
use lexent_sdk::proto::request::Kind;
use lexent_sdk::proto::{self};

use super::{Instance, owned};

impl Graph for Instance {
    fn distances(&self, sources: &[&str], targets: &[&str], cap: u32) -> Result<Distances> {
        let request = proto::DistancesRequest { sources: owned(sources), targets: owned(targets), cap };
        let reply: proto::DistancesResponse = self.call(Kind::Distances(request))?;
        let capped = |distances| {
            self.each(distances, "a distance past the cap", |distance| (distance <= cap).then_some(distance))
        };
        Ok(Distances { units: capped(reply.units)?, types: capped(reply.types)? })
    }

    fn path(&self, &PathQuery { from, to, types, relations }: &PathQuery) -> Result<Path> {
        let request =
            proto::PathRequest { from: from.to_owned(), to: to.to_owned(), types, relations: relations.to_vec() };
        // Only the plugin knows which relations there are.
        let reply: proto::PathResponse = self.charged(Kind::Path(request))?.map_err(|error| match error {
            lexent_sdk::Error::Invalid(problem) => Error::Refused(problem),
            error => self.fault(error),
        })?;
        let steps =
            reply.steps.into_iter().map(|proto::Step { label, relation, backward }| Step { label, relation, backward });
        Ok(Path { steps: steps.collect(), from_nodes: reply.from_nodes, to_nodes: reply.to_nodes, sizes: reply.sizes })
    }
}
