//! A glTF file with its buffers, and the numbers behind its accessors.
//!
//! Buffers are loaded when first needed, so one that holds only images may be missing.

use std::{
    cell::{Cell, OnceCell},
    path::Path,
};

use base64::Engine;
use glam::Vec3;
use percent_encoding::percent_decode_str;

use super::{glb, meshopt, schema};
use crate::{error::Flaw, file, limits};

pub struct Document<'a> {
    pub root: schema::Root,
    path: &'a Path,
    /// Whether a buffer may lie outside the file's folder.
    pub reads_outside: bool,
    /// The buffer that a `.glb` holds.
    embedded: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// The items that have been decoded, and the bytes that have been loaded or unpacked.
    readings: Cell<usize>,
    loaded: Cell<usize>,
    unpacked: Vec<OnceCell<Vec<u8>>>,
}

/// An item of one of the file's lists, or an error that names the missing one.
pub fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, Flaw> {
    list.get(index)
        .ok_or_else(|| Flaw::new(format!("there is no {what} {index}: the file has {}", list.len())))
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], path: &'a Path) -> Result<Self, Flaw> {
        let (json, embedded) = if bytes.starts_with(b"glTF") { glb::split(bytes)? } else { (bytes, None) };
        limits::VALUES.check(json.iter().filter(|byte| b",[{".contains(byte)).count()).map_err(Flaw::new)?;
        let root: schema::Root = serde_json::from_str(file::text(json).trim_end_matches('\0'))
            .map_err(|error| Flaw::new(format!("is not glTF: {error}")))?;
        if !root.asset.version.starts_with("2.") {
            return Err(Flaw::new(format!("`{}` is not glTF 2.0", root.asset.version)).at("asset.version"));
        }
        if let Some(least) = root.asset.min_version.as_deref().filter(|&least| least != "2.0") {
            return Err(
                Flaw::new(format!("it needs glTF {least}, and only 2.0 is read")).at("asset.minVersion")
            );
        }
        if root.extensions_required.iter().any(|name| name == "KHR_draco_mesh_compression") {
            return Err(Flaw::new(
                "KHR_draco_mesh_compression cannot be read. Export again without Draco (in Blender, untick \
                 Data > Compression), or run `gltf-transform copy IN.glb OUT.glb`",
            )
            .at("extensionsRequired"));
        }
        let cells = |count: usize| vec![OnceCell::new(); count];
        Ok(Self {
            readings: Cell::new(0),
            loaded: Cell::new(0),
            buffers: cells(root.buffers.len()),
            unpacked: cells(root.buffer_views.len()),
            root,
            path,
            reads_outside: false,
            embedded,
        })
    }

    /// The items of an accessor, whatever type its numbers are stored as.
    pub fn accessor<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>, Flaw> {
        self.converted(index, |item| item)
    }

    fn converted<const N: usize, T: Clone>(
        &self,
        index: usize,
        convert: fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Flaw> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        self.items(accessor, convert).map_err(|flaw| flaw.at(format!("accessor {index}")))
    }

    pub fn points(&self, accessor: usize) -> Result<Vec<Vec3>, Flaw> {
        self.converted(accessor, |point: [f64; 3]| point.map(|x| x as f32).into())
    }

    /// How many triangles a primitive says that it has, if they are in a list.
    pub fn promised(&self, primitive: &schema::Primitive) -> usize {
        let corners = primitive.indices.or(primitive.attributes.get("POSITION").copied());
        corners.and_then(|corners| self.root.accessors.get(corners)).map_or(0, |corners| corners.count / 3)
    }

    /// A primitive's positions, and its triangles as indices into them. Points and lines have none.
    pub fn triangles(&self, primitive: &schema::Primitive) -> Result<(Vec<Vec3>, Vec<[u32; 3]>), Flaw> {
        let (Some(&positions), mode @ 4..=6) =
            (primitive.attributes.get("POSITION"), primitive.mode.unwrap_or(4))
        else {
            return Ok(Default::default());
        };
        let positions = self.points(positions)?;
        let indices: Vec<u32> = match primitive.indices {
            Some(accessor) => self.converted(accessor, |[index]| index as u32)?,
            None => (0..positions.len() as u32).collect(),
        };
        for &index in &indices {
            item(&positions, index as usize, "vertex")?;
        }
        let runs = indices.windows(3);
        let triangles = match mode {
            4 => indices.as_chunks().0.to_vec(),
            5 => runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect(),
            _ => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
        };
        Ok((positions, triangles))
    }

    fn items<const N: usize, T: Clone>(
        &self,
        accessor: &schema::Accessor,
        convert: fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Flaw> {
        let shape = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        if accessor.shape != shape {
            return Err(Flaw::new(format!("it is {}, where {shape} is needed", accessor.shape)));
        }
        let count = accessor.count.max(accessor.sparse.as_ref().map_or(0, |sparse| sparse.count));
        // A matrix counts as its four columns.
        let count = count.saturating_mul(N.div_ceil(4));
        limits::ITEMS
            .check(count)
            .and_then(|()| limits::READINGS.spend(&self.readings, count + 16))
            .map_err(Flaw::new)?;
        let (kind, normalized) = (accessor.component_type, accessor.normalized);
        let mut items = match accessor.buffer_view {
            Some(view) => {
                self.run(view, accessor.byte_offset, accessor.count, kind, normalized)?.map(convert).collect()
            }
            None => vec![convert([0.0; N]); accessor.count],
        };
        if let Some(schema::Sparse { count, indices, values }) = &accessor.sparse {
            let places = self.run::<1>(
                indices.buffer_view,
                indices.byte_offset,
                *count,
                indices.component_type,
                false,
            )?;
            let values = self.run(values.buffer_view, values.byte_offset, *count, kind, normalized)?;
            for ([place], value) in places.zip(values) {
                item(&items, place as usize, "item")?;
                items[place as usize] = convert(value);
            }
        }
        Ok(items)
    }

    fn run<const N: usize>(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        kind: u32,
        normalized: bool,
    ) -> Result<impl Iterator<Item = [f64; N]>, Flaw> {
        type Decode = fn(&[u8]) -> f64;
        let (size, unit, decode): (usize, f64, Decode) = match kind {
            5120 => (1, 127.0, |b| f64::from(b[0] as i8)),
            5121 => (1, 255.0, |b| f64::from(b[0])),
            5122 => (2, 32767.0, |b| f64::from(i16::from_le_bytes([b[0], b[1]]))),
            5123 => (2, 65535.0, |b| f64::from(u16::from_le_bytes([b[0], b[1]]))),
            5125 => (4, 1.0, |b| f64::from(u32::from_le_bytes([b[0], b[1], b[2], b[3]]))),
            5126 => (4, 1.0, |b| f64::from(f32::from_le_bytes([b[0], b[1], b[2], b[3]]))),
            _ => return Err(Flaw::new(format!("{kind} is not a component type"))),
        };
        let number =
            move |bytes: &[u8]| if normalized { (decode(bytes) / unit).max(-1.0) } else { decode(bytes) };
        let stride =
            item(&self.root.buffer_views, view, "buffer view")?.byte_stride.unwrap_or(0).max(N * size);
        let bytes = self.view(view).map_err(|flaw| flaw.at(format!("buffer view {view}")))?;
        let chunks = bytes.get(offset..).unwrap_or_default().chunks(stride).take(count);
        let whole = chunks.clone().take_while(|chunk| chunk.len() >= N * size).count();
        if whole < count {
            return Err(Flaw::new(format!("buffer view {view} holds {whole} of its {count} items")));
        }
        Ok(chunks.map(move |chunk| std::array::from_fn(|i| number(&chunk[i * size..]))))
    }

    fn view(&self, index: usize) -> Result<&[u8], Flaw> {
        let view = &self.root.buffer_views[index];
        let Some(packing) = &view.extensions.meshopt else {
            return self.bytes(view.buffer, view.byte_offset, view.byte_length);
        };
        once(&self.unpacked[index], || {
            let packed = self.bytes(packing.buffer, packing.byte_offset, packing.byte_length)?;
            limits::BYTES
                .spend(&self.loaded, packing.count.saturating_mul(packing.byte_stride))
                .map_err(Flaw::new)?;
            meshopt::decode(packing, packed).map_err(Flaw::new)
        })
    }

    fn bytes(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], Flaw> {
        let all = match &item(&self.root.buffers, buffer, "buffer")?.uri {
            Some(uri) => once(&self.buffers[buffer], || self.load(uri))?,
            None if buffer == 0 => self.embedded.unwrap_or_default(),
            None => return Err(Flaw::new(format!("buffer {buffer} has no `uri`"))),
        };
        let end = offset.saturating_add(length);
        all.get(offset..end).ok_or_else(|| {
            Flaw::new(format!("it ends at byte {end}, and buffer {buffer} has only {}", all.len()))
        })
    }

    fn load(&self, uri: &str) -> Result<Vec<u8>, Flaw> {
        let uri = uri.trim();
        if let Some((kind, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            if !kind.ends_with(";base64") {
                return Ok(percent_decode_str(data).collect());
            }
            let bytes = base64::prelude::BASE64_STANDARD.decode(data);
            return bytes.map_err(|error| Flaw::new(format!("its base64 is damaged: {error}")));
        }
        let name = file_name(uri);
        // On Windows, a path that begins with two slashes is another machine's.
        if name.contains("://") || name.starts_with("//") {
            return Err(Flaw::new(format!("its buffer is at {name}, and only local files are read")));
        }
        let path = self.path.with_file_name("").join(name);
        if !path.is_file() {
            return Err(Flaw::new(format!("its buffer, the file {}, is missing", path.display())));
        }
        if !self.reads_outside && !is_under(&path, &self.path.with_file_name(".")) {
            return Err(Flaw::new(format!(
                "its buffer, the file {}, is outside the level's folder. Move it in, or allow that with --read-outside",
                path.display()
            )));
        }
        let bytes = file::read(&path).map_err(Flaw::new)?;
        limits::BYTES.spend(&self.loaded, bytes.len()).map_err(Flaw::new)?;
        Ok(bytes)
    }
}

/// The path that a URI stands for.
pub fn file_name(uri: &str) -> String {
    percent_decode_str(uri.trim()).decode_utf8_lossy().replace('\\', "/")
}

/// Whether a file is in a folder or below it, once every link has been followed.
fn is_under(file: &Path, folder: &Path) -> bool {
    match (file.canonicalize(), folder.canonicalize()) {
        (Ok(file), Ok(folder)) => file.starts_with(folder),
        _ => false,
    }
}

fn once(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>, Flaw>) -> Result<&[u8], Flaw> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => make().map(|bytes| cell.get_or_init(|| bytes).as_slice()),
    }
}
