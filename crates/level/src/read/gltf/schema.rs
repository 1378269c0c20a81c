//! The part of glTF's JSON that geometry needs. Textures, lights and animations are never parsed,
//! so no fault or extension of theirs can stop a level from being read.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use serde_json::Value;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    #[serde(deserialize_with = "whole")]
    pub scene: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub scenes: Vec<Scene>,
    #[serde(deserialize_with = "whole")]
    pub nodes: Vec<Node>,
    #[serde(deserialize_with = "whole")]
    pub meshes: Vec<Mesh>,
    #[serde(deserialize_with = "whole")]
    pub skins: Vec<Skin>,
    pub materials: Vec<Material>,
    #[serde(deserialize_with = "whole")]
    pub accessors: Vec<Accessor>,
    #[serde(deserialize_with = "whole")]
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    #[serde(deserialize_with = "whole")]
    pub extensions: Value,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Asset {
    pub version: String,
    pub min_version: Option<String>,
    pub extras: Value,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Node {
    pub name: String,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub matrix: Option<[f32; 16]>,
    pub translation: [f32; 3],
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub extras: Value,
    pub extensions: NodeExtensions,
}

impl Node {
    /// Where it is in its parent.
    pub fn local(&self) -> Affine3A {
        match self.matrix {
            Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
            None => Affine3A::from_scale_rotation_translation(
                self.scale.map_or(Vec3::ONE, Vec3::from),
                rotation(self.rotation.unwrap_or_default()),
                self.translation.into(),
            ),
        }
    }
}

/// Exporters round a quaternion, and some leave it as zeros.
pub fn rotation(numbers: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(numbers).normalize_or(Vec4::W))
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize, Default)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(default, rename = "OMI_physics_body")]
    pub omi_body: Value,
    #[serde(default, rename = "KHR_physics_rigid_bodies")]
    pub khr_body: Value,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
    pub extras: Value,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Primitive {
    pub attributes: BTreeMap<String, usize>,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Vec<BTreeMap<String, usize>>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub name: String,
    pub double_sided: bool,
    pub alpha_mode: Value,
    pub pbr_metallic_roughness: Pbr,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Pbr {
    pub base_color_factor: Vec<f32>,
    pub base_color_texture: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: usize,
    pub byte_offset: usize,
    pub component_type: u32,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct View {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    pub extensions: ViewExtensions,
}

#[derive(Deserialize, Default)]
pub struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Meshopt {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: String,
    pub filter: String,
}

#[derive(Deserialize)]
pub struct Buffer {
    pub uri: Option<String>,
}

/// glTF lets an integer be written as `3.0` or `3e0`.
fn whole<'a, D: Deserializer<'a>, T: DeserializeOwned>(from: D) -> Result<T, D::Error> {
    fn round(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(round),
            Value::Object(fields) => fields.values_mut().for_each(round),
            _ => {
                *value = value
                    .as_f64()
                    .filter(|&x| x == f64::from(x as u32))
                    .map_or(value.take(), |x| (x as u32).into())
            }
        }
    }
    let mut value = Value::deserialize(from)?;
    round(&mut value);
    serde_path_to_error::deserialize(value).map_err(D::Error::custom)
}
