//! Server reflection. Its versions `v1` and `v1alpha` have the same messages, so one implementation serves both.
//!
//! tonic's own implementation ends the stream at a failed look-up, which the protocol reports inside the stream.

use std::sync::LazyLock;

use prost::Message as _;
use prost_reflect::{DescriptorPool, FileDescriptor};
use tonic::Status;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;
use tonic_reflection::pb::v1::{
    ErrorResponse, ExtensionNumberResponse, FileDescriptorResponse, ListServiceResponse, ServerReflectionRequest,
    ServerReflectionResponse, ServiceResponse,
};
use tonic_reflection::pb::{v1, v1alpha};

use crate::message::Message;
use crate::server::body::check_message_size;

pub(super) const SERVICE_NAMES: [&str; 2] =
    [v1::server_reflection_server::SERVICE_NAME, v1alpha::server_reflection_server::SERVICE_NAME];

/// The descriptors of every service that the server has, and of the details that its errors carry.
static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let mut pool = crate::json::POOL.clone();
    let services = [tonic_health::pb::FILE_DESCRIPTOR_SET, v1::FILE_DESCRIPTOR_SET, v1alpha::FILE_DESCRIPTOR_SET];
    for descriptors in services.into_iter().chain([tonic_types::pb::FILE_DESCRIPTOR_SET]) {
        pool.decode_file_descriptor_set(descriptors).expect("tonic's descriptors are valid");
    }
    pool
});

/// Returns the encoded response to one request of the stream.
pub(super) fn answer(message: &Message) -> Result<Vec<u8>, Status> {
    check_message_size(message.size(), super::TINY_MESSAGE_BYTES)?;
    let request = ServerReflectionRequest::decode(&*message.decompress()?)
        .map_err(|error| Status::internal(format!("not a ServerReflectionRequest: {error}")))?;
    let answer = look_up(request.message_request.as_ref()).unwrap_or_else(|status| {
        let error = ErrorResponse { error_code: status.code().into(), error_message: status.message().to_owned() };
        MessageResponse::ErrorResponse(error)
    });
    let response = ServerReflectionResponse {
        valid_host: request.host.clone(),
        original_request: Some(request),
        message_response: Some(answer),
    };
    Ok(response.encode_to_vec())
}

fn look_up(request: Option<&MessageRequest>) -> Result<MessageResponse, Status> {
    let not_found = |kind: &str| Status::not_found(format!("the server has no such {kind}"));
    match request.ok_or_else(|| Status::invalid_argument("the request asks for nothing; set `message_request`"))? {
        MessageRequest::ListServices(_) => {
            let services = POOL.services().map(|service| ServiceResponse { name: service.full_name().to_owned() });
            Ok(MessageResponse::ListServicesResponse(ListServiceResponse { service: services.collect() }))
        }
        MessageRequest::FileByFilename(name) => {
            POOL.get_file_by_name(name).map(with_imports).ok_or_else(|| not_found("file"))
        }
        MessageRequest::FileContainingSymbol(symbol) => {
            file_of_symbol(symbol).map(with_imports).ok_or_else(|| not_found("symbol"))
        }
        MessageRequest::FileContainingExtension(wanted) => {
            let message = POOL.get_message_by_name(&wanted.containing_type).ok_or_else(|| not_found("message"))?;
            let extension =
                u32::try_from(wanted.extension_number).ok().and_then(|number| message.get_extension(number));
            extension.map(|extension| with_imports(extension.parent_file())).ok_or_else(|| not_found("extension"))
        }
        MessageRequest::AllExtensionNumbersOfType(name) => {
            let message = POOL.get_message_by_name(name).ok_or_else(|| not_found("message"))?;
            Ok(MessageResponse::AllExtensionNumbersResponse(ExtensionNumberResponse {
                base_type_name: message.full_name().to_owned(),
                extension_number: message.extensions().map(|extension| extension.number() as i32).collect(),
            }))
        }
    }
}

/// Finds the file that declares a service, message or enum, or a member of one.
fn file_of_symbol(symbol: &str) -> Option<FileDescriptor> {
    let (scope, member) = symbol.rsplit_once('.')?;
    if let Some(service) = POOL.get_service_by_name(symbol) {
        return Some(service.parent_file());
    }
    if let Some(message) = POOL.get_message_by_name(symbol) {
        return Some(message.parent_file());
    }
    if let Some(service) = POOL.get_service_by_name(scope) {
        return service.methods().any(|method| method.name() == member).then(|| service.parent_file());
    }
    if let Some(message) = POOL.get_message_by_name(scope)
        && (message.get_field_by_name(member).is_some() || message.oneofs().any(|oneof| oneof.name() == member))
    {
        return Some(message.parent_file());
    }
    // Protobuf scopes an enum's values beside the enum, but clients also ask for them inside it.
    let declaring_enum = POOL.all_enums().find(|candidate| {
        candidate.full_name() == symbol
            || candidate.values().any(|value| value.full_name() == symbol)
            || (candidate.full_name() == scope && candidate.get_value_by_name(member).is_some())
    });
    declaring_enum.map(|found| found.parent_file())
}

/// A file, followed by all the files that it imports, directly or not.
fn with_imports(file: FileDescriptor) -> MessageResponse {
    let mut files = vec![file];
    let mut next = 0;
    while let Some(file) = files.get(next).cloned() {
        for import in file.dependencies() {
            if !files.contains(&import) {
                files.push(import);
            }
        }
        next += 1;
    }
    let file_descriptor_proto = files.iter().map(FileDescriptor::encode_to_vec).collect();
    MessageResponse::FileDescriptorResponse(FileDescriptorResponse { file_descriptor_proto })
}
