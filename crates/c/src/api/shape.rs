//! Shapes
//!
//! A shape never changes, and any number of bodies, nodes and parts may share it. A mesh is only a surface, which
//! blocks from both sides, and the other shapes are solid. Each is centred on its origin.

use setpiece_level::{Shape, Triangle};

use super::prelude::*;

impl Object for Shape {
    const NAME: &str = "shape";
}

impl SpShape {
    pub(crate) fn get(self) -> Result<Shape> {
        Ok(Shape::clone(&*registry::find::<Shape>(self.id)?))
    }

    /// None for a handle that is zero.
    pub(crate) fn get_optional(self) -> Result<Option<Shape>> {
        if self.id == 0 { Ok(None) } else { self.get().map(Some) }
    }
}

fn publish(made: Shape, shape: Out<SpShape>) -> Result {
    let output = shape.check("shape")?;
    if made.is_empty() {
        return Err(Error::argument("the shape has no surface"));
    }
    output.write(SpShape { id: registry::insert(made)? });
    Ok(())
}

pub(super) fn points_in(frame: &Frame, name: &str, points: In<SpVec3>, count: usize) -> Result<Vec<Vec3>> {
    points.read_array(name, count)?.into_iter().map(|point| frame.vector_in(name, point)).collect()
}

/// Makes a box, from the whole length of each of its sides.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_shape_create_box(context: SpContext, size: SpVec3, shape: Out<SpShape>) -> SpResult {
    call(|| publish(Shape::cuboid(context.frame()?.size_in("size", size)?), shape))
}

/// Makes a ball.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_shape_create_ball(context: SpContext, radius: f32, shape: Out<SpShape>) -> SpResult {
    call(|| publish(Shape::ball(context.frame()?.length_in("radius", radius)?), shape))
}

/// Makes an upright capsule. Its height includes both caps.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_shape_create_capsule(
    context: SpContext,
    radius: f32,
    height: f32,
    shape: Out<SpShape>,
) -> SpResult {
    call(|| {
        let frame = context.frame()?;
        publish(Shape::capsule(frame.length_in("radius", radius)?, frame.length_in("height", height)?), shape)
    })
}

/// Makes an upright cylinder.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_shape_create_cylinder(
    context: SpContext,
    radius: f32,
    height: f32,
    shape: Out<SpShape>,
) -> SpResult {
    call(|| {
        let frame = context.frame()?;
        publish(
            Shape::cylinder(frame.length_in("radius", radius)?, frame.length_in("height", height)?),
            shape,
        )
    })
}

/// Makes the convex hull of some points.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_shape_create_hull(
    context: SpContext,
    points: In<SpVec3>,
    point_count: usize,
    shape: Out<SpShape>,
) -> SpResult {
    call(|| publish(Shape::convex_hull(points_in(&context.frame()?, "points", points, point_count)?), shape))
}

/// Makes a mesh, from three indices for each triangle.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_shape_create_mesh(
    context: SpContext,
    vertices: In<SpVec3>,
    vertex_count: usize,
    indices: In<u32>,
    index_count: usize,
    shape: Out<SpShape>,
) -> SpResult {
    call(|| {
        let frame = context.frame()?;
        let vertices = points_in(&frame, "vertices", vertices, vertex_count)?;
        let indices = indices.read_array("indices", index_count)?;
        let (faces, left_over) = indices.as_chunks::<3>();
        if !left_over.is_empty() {
            return Err(Error::argument(format!(
                "`index_count` is {index_count}, which is no multiple of 3"
            )));
        }
        if let Some(place) = indices.iter().position(|&index| index as usize >= vertices.len()) {
            let index = indices[place];
            let message =
                format!("`indices[{place}]` is {index}, and there are only {vertex_count} vertices");
            return Err(Error::argument(message));
        }
        let triangle =
            |face: &[u32; 3]| Triangle::new(frame.winding(face.map(|index| vertices[index as usize])));
        publish(Shape::mesh(faces.iter().map(triangle)), shape)
    })
}

/// Ends a shape's handle. What was made with the shape keeps it. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_shape_destroy(shape: SpShape) -> SpResult {
    call(|| registry::remove::<Shape>(shape.id))
}
