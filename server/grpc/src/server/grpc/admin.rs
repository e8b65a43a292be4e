//! The service `lexent.v1.Admin`.

use tonic::{Request, Response, Status};

use crate::proto::admin_server::Admin;
use crate::proto::{ReloadRequest, ReloadResponse};
use crate::server::caller::Caller;

pub(super) struct AdminService(pub Caller);

#[tonic::async_trait]
impl Admin for AdminService {
    async fn reload(&self, _: Request<ReloadRequest>) -> Result<Response<ReloadResponse>, Status> {
        let Self(caller) = self;
        // A swap may have revoked the key while the body was arriving.
        caller.authenticate_admin()?;
        let _busy = caller.busy();
        let current = caller.state.reload().await.map_err(|error| Status::failed_precondition(format!("{error:#}")))?;
        let languages = current.engine.languages().iter();
        let versions = languages.map(|language| (language.name().to_owned(), language.version())).collect();
        Ok(Response::new(ReloadResponse { versions }))
    }
}
