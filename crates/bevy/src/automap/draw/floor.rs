//! The mesh and the material of the floor, with its thickness, outline and steps.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    mesh::{Indices, MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology, VertexFormat},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};
use setpiece::automap::{FloorLook, FloorMesh, STOREYS_IN_LOOK};

use super::{camera::Sight, fog_texture, layer_of};
use crate::{
    automap::{ActiveMap, AutomapDisplay, NotOnMap},
    seat::{PerSeat, Seat},
};

/// The vertex of the lattice whose fog it has, times eight, plus its part.
const FOG: MeshVertexAttribute = MeshVertexAttribute::new("Fog", 0x5e7_91ec_e001, VertexFormat::Uint32);
/// For a line: its direction, and the side that this vertex moves out to.
const LINE: MeshVertexAttribute = MeshVertexAttribute::new("Line", 0x5e7_91ec_e002, VertexFormat::Float32x4);

/// The core's [`FloorLook`], laid out for the shader.
#[derive(ShaderType, Clone, Default, PartialEq)]
pub struct Look {
    colours: [Vec4; 5],
    revealed: [Vec4; STOREYS_IN_LOOK],
    explored: [Vec4; STOREYS_IN_LOOK],
    focus_bottom: f32,
    focus_top: f32,
    wall_height: f32,
    fade_below: f32,
    fade_above: f32,
}

impl From<FloorLook> for Look {
    fn from(look: FloorLook) -> Self {
        let FloorLook {
            colours,
            revealed,
            explored,
            focus_bottom,
            focus_top,
            wall_height,
            fade_below,
            fade_above,
            ..
        } = look;
        Self { colours, revealed, explored, focus_bottom, focus_top, wall_height, fade_below, fade_above }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub struct FloorMaterial {
    #[uniform(0)]
    look: Look,
    #[texture(1, visibility(vertex))]
    pub fog: Handle<Image>,
}

const SHADER: &str = "embedded://bevy_setpiece/automap/draw/floor.wgsl";

impl Material for FloorMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let attributes = [
            Mesh::ATTRIBUTE_POSITION.at_shader_location(0),
            FOG.at_shader_location(1),
            LINE.at_shader_location(2),
        ];
        descriptor.vertex.buffers = vec![layout.0.get_layout(&attributes)?];
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

/// The entity that draws a player's floor.
#[derive(Component)]
pub struct MapFloor {
    seat: Seat,
    /// That of the map that it has.
    edition: u32,
}

pub fn rebuild(
    floors: Query<(Entity, &MapFloor)>,
    maps: PerSeat<ActiveMap>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<FloorMaterial>>,
    mut uploads: ResMut<fog_texture::Uploads>,
    mut commands: Commands,
) {
    for (seat, active) in maps.iter() {
        if let Some((entity, floor)) = floors.iter().find(|(_, floor)| floor.seat == seat) {
            if floor.edition == active.edition() {
                continue;
            }
            commands.entity(entity).try_despawn();
        }
        if active.fog.lattice().facets().is_empty() {
            continue;
        }
        let material = FloorMaterial { fog: uploads.start(seat, &active.fog, &mut images), ..default() };
        commands.spawn((
            MapFloor { seat, edition: active.edition() },
            Mesh3d(meshes.add(mesh(active))),
            MeshMaterial3d(materials.add(material)),
            layer_of(seat),
            NoFrustumCulling,
            NotOnMap,
        ));
    }
}

pub fn paint(
    floors: Query<(&MapFloor, &MeshMaterial3d<FloorMaterial>)>,
    mut materials: ResMut<Assets<FloorMaterial>>,
    displays: PerSeat<AutomapDisplay>,
    maps: PerSeat<ActiveMap>,
    sights: PerSeat<Sight>,
) {
    for (floor, material) in &floors {
        let Some(framing) = sights.get(floor.seat).framing else { continue };
        let palette = &displays.get(floor.seat).palette;
        let look = Look::from(FloorLook::new(maps.get(floor.seat).map(), &framing, palette));
        if materials.get(material).is_some_and(|material| material.look != look)
            && let Some(mut material) = materials.get_mut(material)
        {
            material.look = look;
        }
    }
}

fn mesh(active: &ActiveMap) -> Mesh {
    let floor = FloorMesh::new(active.map(), active.fog.lattice());
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, floor.positions)
        .with_inserted_attribute(FOG, floor.fog)
        .with_inserted_attribute(LINE, floor.lines)
        .with_inserted_indices(Indices::U32(floor.indices))
}
