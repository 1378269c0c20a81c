//! Buffer views compressed by meshoptimizer.

use meshopt::ffi;

use super::schema::Meshopt;

/// The crate's safe functions take the stride as a type, and a file gives it as a number.
#[expect(unsafe_code)]
pub fn decode(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, String> {
    let (count, stride) = (view.count, view.byte_stride);
    let length = count.checked_mul(stride).ok_or("it is too long")?;
    let decoder = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => ffi::meshopt_decodeVertexBuffer,
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => ffi::meshopt_decodeIndexBuffer,
        ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
        (mode, _) => return Err(format!("meshopt has no mode `{mode}` for {count} items of {stride} bytes")),
    };
    let filter: Option<unsafe extern "C" fn(_, _, _)> = match (view.filter.as_str(), stride) {
        ("" | "NONE", _) => None,
        (filter, _) if view.mode != "ATTRIBUTES" => {
            return Err(format!("indices cannot have the filter `{filter}`"));
        }
        ("COLOR", 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        ("OCTAHEDRAL", 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        ("QUATERNION", 8) => Some(ffi::meshopt_decodeFilterQuat),
        ("EXPONENTIAL", _) if stride % 4 == 0 => Some(ffi::meshopt_decodeFilterExp),
        (filter, _) => return Err(format!("meshopt has no filter `{filter}` for items of {stride} bytes")),
    };
    let mut words = vec![0_u32; length.div_ceil(4)];
    // SAFETY: `words` is aligned and holds `count * stride` bytes, the matches above admit only the
    // strides that each function documents, and the decoders check `packed` themselves.
    unsafe {
        if decoder(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) != 0 {
            return Err("its meshopt data is damaged".into());
        }
        if let Some(filter) = filter {
            filter(words.as_mut_ptr().cast(), count, stride);
        }
    }
    Ok(words.into_iter().flat_map(u32::to_ne_bytes).take(length).collect())
}
