//! The gRPC services, each RPC by its request's [`Rpc`](crate::Rpc).

use std::sync::Arc;

use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status, Streaming};

use super::state::State;
use super::stream;
use crate::proto::admin_server::Admin;
use crate::proto::lexent_server::Lexent;
use crate::proto::*;

pub(super) struct Service(pub Arc<State>);

macro_rules! service {
    (
        calls { $($name:ident($request:ident) -> $response:ident;)+ }
        streams { $($stream:ident($item:ident) -> $results:ident of $result:ident, $module:ident;)+ }
    ) => {
        #[tonic::async_trait]
        impl Lexent for Service {
            $(async fn $name(&self, request: Request<$request>) -> Result<Response<$response>, Status> {
                self.0.answer(request.into_inner()).await.map(Response::new)
            })+

            $(type $results = BoxStream<$result>;

            async fn $stream(&self, request: Request<Streaming<$item>>) -> Result<Response<BoxStream<$result>>, Status> {
                use $module::Outcome;
                stream::serve(&self.0, request, |outcome| $result {
                    outcome: Some(outcome.map_or_else(|status| Outcome::Error(status.into()), Outcome::Response)),
                })
            })+
        }
    };
}

service! {
    calls {
        substitute(SubstituteRequest) -> SubstituteResponse;
        expand(ExpandRequest) -> ExpandResponse;
        paraphrase(ParaphraseRequest) -> ParaphraseResponse;
        entail(EntailRequest) -> EntailResponse;
        entail_word(EntailWordRequest) -> EntailWordResponse;
        check(CheckRequest) -> CheckResponse;
        find_path(FindPathRequest) -> FindPathResponse;
        list_languages(ListLanguagesRequest) -> ListLanguagesResponse;
    }
    streams {
        substitute_stream(SubstituteRequest) -> SubstituteStreamStream of SubstituteResult, substitute_result;
        expand_stream(ExpandRequest) -> ExpandStreamStream of ExpandResult, expand_result;
        paraphrase_stream(ParaphraseRequest) -> ParaphraseStreamStream of ParaphraseResult, paraphrase_result;
        entail_stream(EntailRequest) -> EntailStreamStream of EntailResult, entail_result;
        entail_word_stream(EntailWordRequest) -> EntailWordStreamStream of EntailWordResult, entail_word_result;
        check_stream(CheckRequest) -> CheckStreamStream of CheckResult, check_result;
    }
}

#[tonic::async_trait]
impl Admin for Service {
    async fn reload(&self, _: Request<ReloadRequest>) -> Result<Response<ReloadResponse>, Status> {
        let current = self.0.reload().await.map_err(|error| Status::failed_precondition(format!("{error:#}")))?;
        let versions =
            current.engine.languages().iter().map(|language| (language.name().to_owned(), language.version()));
        Ok(Response::new(ReloadResponse { versions: versions.collect() }))
    }
}
