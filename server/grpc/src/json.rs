//! Protobuf's standard JSON mapping, for the messages of `lexent.v1`.

use std::sync::LazyLock;

use prost::Name;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, SerializeOptions};
use tonic::Status;

/// The descriptors of `lexent.v1`.
pub(crate) static POOL: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(crate::proto::DESCRIPTORS).expect("the build wrote valid descriptors"));

/// Reads a message. An unknown field is an error, since it is usually a misspelt one.
pub fn decode<M: Name + Default>(json: &str) -> Result<M, Status> {
    let invalid = |error: &dyn std::error::Error| {
        let fields: Vec<_> = descriptor::<M>().fields().map(|field| field.json_name().to_owned()).collect();
        Status::invalid_argument(format!(
            "not a {}: {error}; write one JSON object with: {}",
            M::NAME,
            fields.join(", ")
        ))
    };
    let mut deserializer = serde_json::Deserializer::from_str(json);
    let message = DynamicMessage::deserialize(descriptor::<M>(), &mut deserializer).map_err(|error| invalid(&error))?;
    deserializer.end().map_err(|error| invalid(&error))?;
    message.transcode_to().map_err(|error| invalid(&error))
}

/// Writes a message on one line. Zeros and `false` are written too, so that a reader finds every field.
pub fn encode<M: Name>(message: &M) -> String {
    let mut dynamic = DynamicMessage::new(descriptor::<M>());
    dynamic.transcode_from(message).expect("a message fits its own descriptor");
    let mut serializer = serde_json::Serializer::new(Vec::new());
    let options = SerializeOptions::new().skip_default_fields(false);
    dynamic.serialize_with_options(&mut serializer, &options).expect("writing to memory cannot fail");
    String::from_utf8(serializer.into_inner()).expect("JSON is UTF-8")
}

/// Writes the error object that replaces the response of a failed request.
pub fn encode_error(status: Status) -> String {
    format!(r#"{{"error":{}}}"#, encode(&crate::proto::Error::from(status)))
}

pub(crate) fn descriptor<M: Name>() -> MessageDescriptor {
    POOL.get_message_by_name(&M::full_name()).expect("the message belongs to lexent.v1")
}
