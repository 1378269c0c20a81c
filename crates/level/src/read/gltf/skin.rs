//! Skinned meshes, which are placed by their joints and not by their own node.

use glam::{Affine3A, Mat4, Vec3};

use super::{
    document::{Document, item},
    schema::{Primitive, Skin},
};
use crate::error::Flaw;

/// A primitive's positions in the world, where `places` has each node. None when it has no joints.
///
/// The bind pose alone would not do: the inverse bind matrices may hold the scale of quantized positions.
pub fn pose(
    document: &Document,
    skin: &Skin,
    primitive: &Primitive,
    places: &[Affine3A],
    positions: &[Vec3],
) -> Result<Option<Vec<Vec3>>, Flaw> {
    let attribute = |name: &str, set: usize| primitive.attributes.get(&format!("{name}_{set}")).copied();
    let sets = Vec::from_iter((0..).map_while(|set| attribute("JOINTS", set).zip(attribute("WEIGHTS", set))));
    if sets.is_empty() {
        return Ok(None);
    }
    let binds = skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |binds| document.accessor::<16>(binds))?;
    let follow = |joint: usize, point: Vec3| -> Result<Vec3, Flaw> {
        let place = item(places, *item(&skin.joints, joint, "joint")?, "node")?;
        let bind =
            binds.get(joint).map_or(Mat4::IDENTITY, |bind| Mat4::from_cols_array(&bind.map(|x| x as f32)));
        Ok((*place * Affine3A::from_mat4(bind)).transform_point3(point))
    };
    let mut posed = vec![Vec3::ZERO; positions.len()];
    for (joints, weights) in sets {
        let vertices = document.accessor::<4>(joints)?.into_iter().zip(document.accessor::<4>(weights)?);
        for ((sum, &point), (joints, weights)) in posed.iter_mut().zip(positions).zip(vertices) {
            for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                *sum += follow(joint as usize, point)? * weight as f32;
            }
        }
    }
    Ok(Some(posed))
}
