//! The mesh and the material of the floor, with its thickness, outline and steps.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::{NoFrustumCulling, RenderLayers},
    mesh::{Indices, MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology, VertexFormat},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};
use setpiece::automap::Surface;

use super::{LAYER, camera::Sight, colour, fog_texture};
use crate::automap::{ActiveMap, AutomapDisplay, NotOnMap};

/// The vertex of the lattice whose fog it has, times eight, plus its [`Part`].
const FOG: MeshVertexAttribute = MeshVertexAttribute::new("Fog", 0x5e7_91ec_e001, VertexFormat::Uint32);
/// For a line: its direction, and the side that this vertex moves out to.
const LINE: MeshVertexAttribute = MeshVertexAttribute::new("Line", 0x5e7_91ec_e002, VertexFormat::Float32x4);
/// Metres.
const THICKNESS: f32 = 0.4;

/// In the order of the shader's constants.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Ground,
    Water,
    Lift,
    Hazard,
    Side,
    Outline,
    Step,
}

#[derive(ShaderType, Clone, Default, PartialEq)]
pub struct Look {
    /// Background, revealed, explored, outline, water, lift and hazard.
    colours: [Vec4; 7],
    focus: Vec3,
    /// Metres around the line of sight in which floor overhead is dithered away.
    clearing: f32,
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

/// The entity that draws the floor, and the edition of the map that it has.
#[derive(Component, Default)]
pub struct MapFloor(u32);

pub fn spawn(mut commands: Commands, mut materials: ResMut<Assets<FloorMaterial>>) {
    let material = MeshMaterial3d(materials.add(FloorMaterial::default()));
    commands.spawn((
        Name::new("Automap floor"),
        MapFloor::default(),
        material,
        RenderLayers::layer(LAYER),
        NoFrustumCulling,
        NotOnMap,
    ));
}

pub fn rebuild(
    floor: Single<(Entity, &mut MapFloor, &MeshMaterial3d<FloorMaterial>)>,
    active: Res<ActiveMap>,
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
    mut materials: ResMut<Assets<FloorMaterial>>,
    mut uploads: ResMut<fog_texture::Uploads>,
    mut commands: Commands,
) {
    let (entity, mut floor, material) = floor.into_inner();
    if floor.0 == active.edition {
        return;
    }
    floor.0 = active.edition;
    commands.entity(entity).try_remove::<Mesh3d>();
    if let Some(mut material) =
        materials.get_mut(material).filter(|_| !active.fog.lattice().facets().is_empty())
    {
        material.fog = uploads.start(&active.fog, &mut images);
        commands.entity(entity).try_insert(Mesh3d(meshes.add(mesh(&active))));
    }
}

pub fn paint(
    material: Single<&MeshMaterial3d<FloorMaterial>>,
    mut materials: ResMut<Assets<FloorMaterial>>,
    display: Res<AutomapDisplay>,
    sight: Res<Sight>,
) {
    let palette = &display.palette;
    let colours = [
        palette.background,
        palette.revealed,
        palette.explored,
        palette.outline,
        palette.water,
        palette.transit,
        palette.hazard,
    ];
    let share = if sight.is_first_person {
        0.0
    } else if display.open {
        0.28
    } else {
        1.0
    };
    let look = Look {
        colours: colours.map(|bytes| colour(bytes).to_srgba().to_vec4()),
        focus: sight.focus,
        clearing: share * sight.camera.translation.distance(sight.focus),
    };
    if sight.is_shown
        && materials.get(*material).is_some_and(|material| material.look != look)
        && let Some(mut material) = materials.get_mut(*material)
    {
        material.look = look;
    }
}

#[derive(Default)]
struct Builder {
    positions: Vec<Vec3>,
    fog: Vec<u32>,
    lines: Vec<Vec4>,
    indices: Vec<u32>,
}

impl Builder {
    fn vertex(&mut self, position: Vec3, fog: u32, part: Part, line: Vec4) -> u32 {
        self.positions.push(position);
        self.fog.push(fog * 8 + part as u32);
        self.lines.push(line);
        self.positions.len() as u32 - 1
    }

    /// A wall that hangs from an edge, or a line along it that the shader widens.
    fn strip(&mut self, ends: [(Vec3, u32); 2], part: Part) {
        let along = (ends[1].0 - ends[0].0).normalize_or_zero();
        let [[a, b], [c, d]] = ends.map(|(position, fog)| {
            [-1.0, 1.0].map(|side: f32| {
                let drop = if part == Part::Side && side > 0.0 { THICKNESS } else { 0.0 };
                self.vertex(position - Vec3::Y * drop, fog, part, along.extend(side))
            })
        });
        self.indices.extend([a, b, c, c, b, d]);
    }
}

fn mesh(active: &ActiveMap) -> Mesh {
    let (lattice, mut out, mut shared) = (active.fog.lattice(), Builder::default(), HashMap::new());
    let at = |vertex: u32| lattice.positions()[vertex as usize];
    for facet in lattice.facets() {
        let part = match facet.surface {
            Surface::Water => Part::Water,
            Surface::Lift => Part::Lift,
            Surface::Hazard => Part::Hazard,
            _ => Part::Ground,
        };
        // A lift at rest is level with the floor under it.
        let lifted = if part == Part::Lift { Vec3::Y * 0.03 } else { Vec3::ZERO };
        for vertex in facet.vertices {
            let index = *shared
                .entry((vertex, part))
                .or_insert_with(|| out.vertex(at(vertex) + lifted, vertex, part, Vec4::ZERO));
            out.indices.push(index);
        }
    }
    for ends in lattice.outline().into_iter().map(|ends| ends.map(|vertex| (at(vertex), vertex))) {
        out.strip(ends, Part::Side);
        out.strip(ends, Part::Outline);
    }
    for &[from, to] in &active.map().steps {
        let parts = from.distance(to).ceil().clamp(1.0, 1000.0);
        let end = |i: u32| {
            let position = from.lerp(to, i as f32 / parts);
            Some((position, lattice.locate(position)?.0))
        };
        (0..parts as u32)
            .filter_map(|i| Some([end(i)?, end(i + 1)?]))
            .for_each(|ends| out.strip(ends, Part::Step));
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, out.positions)
        .with_inserted_attribute(FOG, out.fog)
        .with_inserted_attribute(LINE, out.lines)
        .with_inserted_indices(Indices::U32(out.indices))
}
