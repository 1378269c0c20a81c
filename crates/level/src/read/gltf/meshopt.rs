//! Buffer views compressed by meshoptimizer.

use bytemuck::cast_slice_mut;
use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter as filters;

use super::schema::Meshopt;

/// Returns the bytes of the view that `packed` holds.
pub fn decode(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, String> {
    let length = view.count.checked_mul(view.byte_stride).ok_or("it is too long")?;
    // Whole words, so that the bytes are aligned for every type that they are read as.
    let mut words = vec![0_u32; length.div_ceil(4)];
    let bytes: &mut [u8] = &mut cast_slice_mut(&mut words)[..length];
    decompress(view, packed, bytes)?;
    undo_filter(view, bytes)?;
    Ok(bytes.to_vec())
}

fn decompress(view: &Meshopt, packed: &[u8], bytes: &mut [u8]) -> Result<(), String> {
    let count = view.count;
    let stride = view.byte_stride;
    let is_intact = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            decode_vertex_buffer(bytes, count, stride, packed).is_ok()
        }
        ("TRIANGLES", 2) if count.is_multiple_of(3) => {
            decode_index_buffer::<u16>(cast_slice_mut(bytes), packed).is_ok()
        }
        ("TRIANGLES", 4) if count.is_multiple_of(3) => {
            decode_index_buffer::<u32>(cast_slice_mut(bytes), packed).is_ok()
        }
        ("INDICES", 2) => decode_index_sequence::<u16>(cast_slice_mut(bytes), packed).is_ok(),
        ("INDICES", 4) => decode_index_sequence::<u32>(cast_slice_mut(bytes), packed).is_ok(),
        (mode, _) => return Err(format!("meshopt has no mode `{mode}` for {count} items of {stride} bytes")),
    };
    if !is_intact {
        return Err("its meshopt data is damaged".into());
    }
    Ok(())
}

fn undo_filter(view: &Meshopt, bytes: &mut [u8]) -> Result<(), String> {
    match (view.filter.as_str(), view.byte_stride) {
        ("" | "NONE", _) => {}
        (filter, _) if view.mode != "ATTRIBUTES" => {
            return Err(format!("indices cannot have the filter `{filter}`"));
        }
        ("COLOR", 4) => filters::decode_filter_color8(bytes),
        ("COLOR", 8) => filters::decode_filter_color16(cast_slice_mut(bytes)),
        ("OCTAHEDRAL", 4) => filters::decode_filter_oct8(cast_slice_mut(bytes)),
        ("OCTAHEDRAL", 8) => filters::decode_filter_oct16(cast_slice_mut(bytes)),
        ("QUATERNION", 8) => filters::decode_filter_quat(cast_slice_mut(bytes)),
        ("EXPONENTIAL", _) => filters::decode_filter_exp(cast_slice_mut(bytes)),
        (filter, stride) => {
            return Err(format!("meshopt has no filter `{filter}` for items of {stride} bytes"));
        }
    }
    Ok(())
}
