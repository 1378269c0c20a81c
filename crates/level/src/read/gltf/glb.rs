//! The binary container: a header, a chunk of JSON, and perhaps a chunk that holds the first buffer.

use crate::error::Flaw;

/// The JSON and the buffer. They are split here because the `gltf` crate refuses a chunk of an unknown type,
/// which a reader must pass over.
pub fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Flaw> {
    let damaged = || Flaw::new("is cut short or damaged: it has less than its header and chunks claim");
    let (version, length) = number(bytes, 4).zip(number(bytes, 8)).ok_or_else(damaged)?;
    if version != 2 {
        return Err(Flaw::new(format!("it is version {version}, and only 2 is read")).at("GLB header"));
    }
    // When there is no buffer, Godot counts the header of its chunk all the same.
    let length = if length == bytes.len() + 8 { bytes.len() } else { length };
    let (kind, json, rest) = bytes.get(12..length).and_then(chunk).ok_or_else(damaged)?;
    if kind != b"JSON" {
        return Err(Flaw::new("is damaged: its first chunk is not JSON"));
    }
    if rest.is_empty() {
        return Ok((json, None));
    }
    let (kind, data, _) = chunk(rest).ok_or_else(damaged)?;
    Ok((json, (kind == b"BIN\0").then_some(data)))
}

/// A whole file. An empty buffer has no chunk.
pub fn join(json: &serde_json::Value, buffer: Vec<u8>) -> Vec<u8> {
    // The length is worked out while writing.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let bin = (!buffer.is_empty()).then(|| buffer.into());
    gltf::Glb { header, json: json.to_string().into_bytes().into(), bin }
        .to_vec()
        .expect("a Vec takes every write")
}

/// The type and the data of the first chunk, and what follows it.
fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (data, rest) = bytes.get(8..)?.split_at_checked(number(bytes, 0)?)?;
    Some((&bytes[4..8], data, rest))
}

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
