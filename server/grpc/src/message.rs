//! A request as it arrived, and how to decode it without letting it grow out of bounds.
//!
//! A server queues requests in this form, and decodes each one only while it is in use. So the memory of the queue is
//! exactly the bytes that were received, whatever they expand to.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::GzDecoder;
use lexent_host::limits;
use prost::encoding::{DecodeContext, WireType, decode_key, skip_field};
use prost::{DecodeError, Name};
use prost_reflect::MessageDescriptor;
use tonic::Status;

use crate::json;
use crate::status::status;

/// The most values in the lists of one request, which is well above what any field allows. An empty value takes two
/// bytes on the wire and up to a hundred once it is decoded, so values are counted first.
const MAX_LIST_VALUES: usize = 10_000;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Protobuf,
    GzippedProtobuf,
    Json,
}

pub(crate) struct Message {
    pub format: Format,
    pub bytes: Vec<u8>,
}

impl Message {
    /// The size after decompression. Gzip states it in its last four bytes, and `decode` holds it to that.
    pub fn size(&self) -> usize {
        match (self.format, self.bytes.last_chunk()) {
            (Format::GzippedProtobuf, Some(&size)) if self.bytes.starts_with(&GZIP_MAGIC) => {
                u32::from_le_bytes(size) as usize
            }
            _ => self.bytes.len(),
        }
    }

    pub fn decode<M: Name + Default>(&self) -> Result<M, Status> {
        let bytes = self.decompress()?;
        if self.format == Format::Json {
            return decode_json(&bytes);
        }
        // gRPC's specification gives this code to a message that cannot be parsed.
        let malformed = |error| Status::internal(format!("not a {}: {error}", M::NAME));
        check_list_values(count_list_values(&bytes, &json::descriptor::<M>()).map_err(malformed)?)?;
        M::decode(&*bytes).map_err(malformed)
    }

    /// Encodes a reply in the format that the sender of this request reads.
    pub fn encode_reply(&self, reply: &impl Name) -> Vec<u8> {
        match self.format {
            Format::Json => (json::encode(reply) + "\n").into_bytes(),
            Format::Protobuf | Format::GzippedProtobuf => reply.encode_to_vec(),
        }
    }

    pub fn decompress(&self) -> Result<Cow<'_, [u8]>, Status> {
        if self.format != Format::GzippedProtobuf || self.bytes.is_empty() {
            return Ok(Cow::Borrowed(&self.bytes));
        }
        let mut decoder = GzDecoder::new(&self.bytes[..]);
        let mut plain = Vec::with_capacity(self.size());
        let outcome = decoder.by_ref().take(self.size() as u64 + 1).read_to_end(&mut plain);
        if outcome.is_err() || plain.len() != self.size() || !decoder.into_inner().is_empty() {
            return Err(Status::internal("the message is not one whole gzip member; compress it again, or not at all"));
        }
        Ok(Cow::Owned(plain))
    }
}

fn decode_json<M: Name + Default>(bytes: &[u8]) -> Result<M, Status> {
    let text =
        str::from_utf8(bytes).map_err(|_| Status::invalid_argument("the body is not UTF-8; send JSON in UTF-8"))?;
    let text = text.trim_start_matches('\u{feff}');
    if text.is_empty() {
        return Ok(M::default());
    }
    check_list_values(count_json_commas(text))?;
    json::decode(text)
}

fn check_list_values(count: usize) -> Result<(), Status> {
    limits::check("the number of values in the request's lists", count, MAX_LIST_VALUES, "send fewer").map_err(status)
}

/// Counts the values of the repeated fields in an encoded message. A packed run counts as one.
fn count_list_values(mut bytes: &[u8], message: &MessageDescriptor) -> Result<usize, DecodeError> {
    let mut count = 0;
    while !bytes.is_empty() {
        let (number, wire_type) = decode_key(&mut bytes)?;
        let from_value = bytes;
        skip_field(wire_type, number, &mut bytes, DecodeContext::default())?;
        let Some(field) = message.get_field(number) else { continue };
        count += usize::from(field.is_list() || field.is_map());
        if let (Some(inner), WireType::LengthDelimited) = (field.kind().as_message(), wire_type) {
            let mut value = &from_value[..from_value.len() - bytes.len()];
            prost::decode_length_delimiter(&mut value)?;
            count += count_list_values(value, inner)?;
        }
    }
    Ok(count)
}

/// Counts the commas outside strings. There is one for each value of a list or an object but the first.
fn count_json_commas(json: &str) -> usize {
    let (mut count, mut in_string) = (0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => drop(bytes.next()),
            b',' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use prost::Message as _;

    use super::*;
    use crate::proto::{CheckRequest, Passage};

    proptest! {
        #[test]
        fn list_values_are_counted_whatever_their_text(texts in prop::collection::vec(r#"[a,"\\\[é]{0,6}"#, 1..20)) {
            prop_assert_eq!(count_json_commas(&serde_json::to_string(&texts).unwrap()), texts.len() - 1);
            let passages = texts.iter().map(|text| Passage { text: text.clone(), ..Default::default() }).collect();
            let bytes = CheckRequest { passages, resources: texts.clone(), ..Default::default() }.encode_to_vec();
            prop_assert_eq!(count_list_values(&bytes, &json::descriptor::<CheckRequest>()), Ok(2 * texts.len()));
        }

        #[test]
        fn any_bytes_decode_as_they_do_without_the_count(bytes in prop::collection::vec(0..40_u8, 0..12)) {
            let expected = CheckRequest::decode(&bytes[..]).ok();
            prop_assert_eq!(Message { format: Format::Protobuf, bytes }.decode().ok(), expected);
        }
    }
}
