//! Spawns the model, takes its loose parts off, and leaves a ghost in each one's place.

use std::hash::{Hash, Hasher};

use bevy::{
    gltf::GltfExtras, light::NotShadowCaster, math::Affine3A, prelude::*,
    world_serialization::WorldInstanceReady,
};
use setpiece::{
    assembly::{self, Bench, ModelNode, Part, Scatter, Zone, loose_parts},
    world::{Placement, SurfaceId},
};

use super::{Assembly, AssemblyEvent, AssemblyState, LoosePart, ScatterZone, Slot, copy::Lineage};
use crate::{
    meshes::{MeshWorld, Opacity},
    skeleton::{Models, complain},
    surface_of,
};

/// No `Transform` can undo a parent that is both turned and stretched. So the base has no parent: it follows
/// the puzzle, and goes when that does.
#[derive(Component)]
#[relationship(relationship_target = Bases)]
pub struct BaseOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = BaseOf, linked_spawn)]
pub struct Bases(Vec<Entity>);

#[derive(Component)]
pub struct Stand {
    pub base: Entity,
    pub turntable: Entity,
    pub model: Entity,
}

/// On a model, with the frames since it was spawned. Its places and bounds are known after one.
#[derive(Component)]
pub struct Spawned(u8);

#[derive(Component)]
pub struct Failed;

#[derive(Component)]
pub struct Built {
    pub parts: Vec<Part>,
    pub surfaces: Vec<SurfaceId>,
    pub pieces: Vec<Piece>,
    /// The model's middle and radius; and the box around it and the zones.
    pub ball: (Vec3, f32),
    pub bounds: [Vec3; 2],
    pub ghost: Handle<StandardMaterial>,
    pub scatter: Scatter,
}

pub struct Piece {
    pub entity: Entity,
    pub ghost: Entity,
    /// Where the file has it.
    pub parent: Entity,
    pub local: Transform,
    /// Its scale in the base's frame.
    pub scale: Vec3,
    pub lineage: Lineage,
}

pub fn spawn(
    puzzles: Query<(Entity, &Assembly), (Without<Stand>, Without<Failed>)>,
    models: Models,
    mut events: MessageWriter<AssemblyEvent>,
    mut commands: Commands,
) {
    for (entity, puzzle) in &puzzles {
        match models.scene(&puzzle.gltf) {
            Some(Ok(scene)) => {
                let base = commands.spawn((Transform::IDENTITY, Visibility::Hidden, BaseOf(entity))).id();
                let turntable =
                    commands.spawn((Transform::IDENTITY, Visibility::Inherited, ChildOf(base))).id();
                let model = commands.spawn((scene, ChildOf(turntable))).id();
                commands.entity(entity).try_insert(Stand { base, turntable, model });
            }
            Some(Err(cause)) => {
                events.write(AssemblyEvent::Failed(entity, complain(&puzzle.gltf, cause)));
                commands.entity(entity).try_insert(Failed);
            }
            None => {}
        }
    }
}

/// Bevy spawns a model anew when its file is saved, or is loaded a second time. It is then taken apart again.
pub fn notice(ready: On<WorldInstanceReady>, stands: Query<(Entity, &Stand)>, mut commands: Commands) {
    for (puzzle, stand) in stands.iter().filter(|(_, stand)| stand.model == ready.entity) {
        commands.entity(stand.model).try_insert(Spawned(0));
        commands.entity(puzzle).try_remove::<(Built, Failed)>();
    }
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Nodes<'w, 's> {
    pub children: Query<'w, 's, &'static Children>,
    pub parents: Query<'w, 's, &'static ChildOf>,
    pub names: Query<'w, 's, &'static Name>,
    places: Query<'w, 's, &'static GlobalTransform>,
    locals: Query<'w, 's, &'static Transform>,
    extras: Query<'w, 's, &'static GltfExtras>,
    meshes: Query<'w, 's, (&'static Mesh3d, Option<&'static MeshMaterial3d<StandardMaterial>>)>,
    zones: Query<'w, 's, &'static ScatterZone>,
    shapes: Res<'w, Assets<Mesh>>,
}

impl Nodes<'_, '_> {
    fn frame(&self, entity: Entity) -> Affine3A {
        self.places.get(entity).map_or(Affine3A::IDENTITY, GlobalTransform::affine)
    }

    /// A node's own meshes, and those below it that are not another part's.
    fn meshes_of(&self, node: Entity, loose: &[Entity]) -> Vec<Entity> {
        let owner = |mesh: &Entity| {
            self.parents.iter_ancestors(*mesh).find(|own| loose.contains(own) || *own == node)
        };
        self.children
            .iter_descendants(node)
            .filter(|mesh| self.meshes.contains(*mesh) && owner(mesh) == Some(node))
            .collect()
    }

    fn loose(&self, puzzle: &Assembly, model: Entity, world: &MeshWorld) -> Result<Vec<Entity>, String> {
        let all = Vec::from_iter(
            self.children.iter_descendants_depth_first(model).filter(|&node| !self.meshes.contains(node)),
        );
        let mut nodes = Vec::new();
        for &node in &all {
            let extras = self
                .extras
                .get(node)
                .ok()
                .and_then(|extras| serde_json::from_str::<serde_json::Value>(&extras.value).ok());
            let meshes = self.meshes_of(node, &all);
            let triangles = meshes.iter().flat_map(|&mesh| world.triangles(mesh));
            let area = triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
            nodes.push(ModelNode {
                name: self.names.get(node).map_or("", Name::as_str),
                parent: self
                    .parents
                    .get(node)
                    .ok()
                    .and_then(|child| all.iter().position(|&other| other == child.parent())),
                is_marked: extras.is_some_and(|extras| extras["setpiece"] == "part"),
                area: (!meshes.is_empty()).then_some(area),
            });
        }
        let loose = loose_parts(&nodes, &puzzle.loose).map_err(|error| error.to_string())?;
        Ok(loose.into_iter().map(|index| all[index]).collect())
    }

    fn zones(&self, puzzle: Entity, base: Entity) -> Vec<Zone> {
        let zone = |entity: Entity| {
            let (half, frame) =
                (self.zones.get(entity).ok()?.half_size, self.frame(base).inverse() * self.frame(entity));
            let (scale, rotation, position) = frame.to_scale_rotation_translation();
            Some(Zone {
                placement: Placement { position, rotation: rotation.normalize() },
                half_size: half * scale.xz().abs(),
            })
        };
        self.children.iter_descendants(puzzle).filter_map(zone).collect()
    }
}

type Puzzle = (Entity, &'static Assembly, &'static Stand);

pub fn take_apart(
    (puzzles, mut spawned): (Query<Puzzle, (Without<Built>, Without<Failed>)>, Query<&mut Spawned>),
    (nodes, world, server): (Nodes, MeshWorld, Res<AssetServer>),
    mut events: MessageWriter<AssemblyEvent>,
    mut commands: Commands,
) {
    for (entity, puzzle, stand) in &puzzles {
        let Ok(mut frames) = spawned.get_mut(stand.model) else { continue };
        frames.0 += 1;
        if frames.0 < 3 {
            continue;
        }
        let found = nodes.loose(puzzle, stand.model, &world);
        let (loose, (middle, half)) =
            match found.and_then(|loose| Ok((loose, world.bounds(stand.model).ok_or("it has no meshes")?))) {
                Ok(found) => found,
                Err(cause) => {
                    events.write(AssemblyEvent::Failed(entity, complain(&puzzle.gltf, cause)));
                    commands.entity(entity).try_insert(Failed);
                    continue;
                }
            };
        // It stands on the turntable, over the middle.
        let scale = puzzle
            .size
            .map(|size| size / 2.0 / half.max_element())
            .filter(|scale| scale.is_normal())
            .unwrap_or(1.0)
            .abs();
        let stood =
            Transform::from_translation(-(middle - Vec3::Y * half.y) * scale).with_scale(Vec3::splat(scale));
        commands.entity(stand.model).try_insert(stood).try_remove::<Spawned>();
        let ghost = server.add(StandardMaterial {
            base_color: Color::NONE,
            alpha_mode: AlphaMode::Blend,
            unlit: true,
            ..default()
        });
        let into_base = stood.compute_affine() * nodes.frame(stand.model).inverse();
        let bead = puzzle
            .hides_shapes
            .then(|| server.add(Sphere::new(BEAD_SHARE * half.max_element() * scale).into()));
        let ghosts = Ghosts { paint: ghost.clone(), bead };
        let (parts, pieces): (Vec<Part>, Vec<Piece>) = (0..loose.len())
            .map(|index| take_off(index, &loose, into_base, stand, &ghosts, (&nodes, &world), &mut commands))
            .unzip();

        let (half, mut zones) = (half * scale, nodes.zones(entity, stand.base));
        if zones.is_empty() {
            zones.extend(Zone::beside(&parts, half.xz().length()));
        }
        let scatter = Scatter::new(&parts, &zones, puzzle.seed);
        for name in scatter.crowded.iter().filter_map(|&part| nodes.names.get(loose[part]).ok()) {
            warn!(
                "there is no room for the part `{name}`, so it lies in the middle of a zone: make the zones larger"
            );
        }
        let bounds = Bench::bounds(half, &zones);
        let surfaces = loose.iter().copied().map(surface_of).collect();
        commands.entity(entity).try_insert(Built {
            parts,
            surfaces,
            pieces,
            ball: (Vec3::Y * half.y, half.length()),
            bounds,
            ghost,
            scatter,
        });
    }
}

/// The radius of the ball that stands for a slot whose shape is hidden, as a share of the model's half size.
const BEAD_SHARE: f32 = 0.17;

/// How empty slots are drawn.
struct Ghosts {
    paint: Handle<StandardMaterial>,
    /// What stands for each in place of its part's meshes.
    bead: Option<Handle<Mesh>>,
}

fn take_off(
    index: usize,
    loose: &[Entity],
    into_base: Affine3A,
    stand: &Stand,
    ghosts: &Ghosts,
    (nodes, world): (&Nodes, &MeshWorld),
    commands: &mut Commands,
) -> (Part, Piece) {
    let (entity, mut look) = (loose[index], std::hash::DefaultHasher::new());
    let (scale, rotation, position) = (into_base * nodes.frame(entity)).to_scale_rotation_translation();
    let (into_part, meshes) = (
        Affine3A::from_rotation_translation(rotation, position).inverse() * into_base,
        nodes.meshes_of(entity, loose),
    );
    let triangles = Vec::from_iter(
        meshes
            .iter()
            .flat_map(|&mesh| world.triangles(mesh))
            .map(|face| face.map(|corner| into_part.transform_point3(corner))),
    );

    // A part that hangs from another is given to the nearest node that stays, so that they go on in any order.
    let ancestors = Vec::from_iter(nodes.parents.iter_ancestors(entity));
    let skipped = ancestors.iter().rposition(|own| loose.contains(own)).map_or(0, |top| top + 1);
    let within = |own: Entity, parent: Entity| {
        Transform::from_matrix((nodes.frame(parent).inverse() * nodes.frame(own)).into())
    };
    let (parent, own) = (ancestors[skipped], nodes.locals.get(entity).copied().unwrap_or_default());
    let local = if skipped == 0 { own } else { within(entity, parent) };

    let ghost = commands.spawn((Slot(index), local, Visibility::Hidden, Opacity::Air, ChildOf(parent))).id();
    let drawn = (MeshMaterial3d(ghosts.paint.clone()), NotShadowCaster, ChildOf(ghost));
    for (mesh, (shape, coat)) in meshes.iter().filter_map(|&mesh| Some((mesh, nodes.meshes.get(mesh).ok()?)))
    {
        let colours =
            nodes.shapes.get(shape).and_then(|shape| shape.try_attribute(Mesh::ATTRIBUTE_COLOR).ok());
        (coat.map(|coat| coat.id()), colours.map(|colours| colours.get_bytes())).hash(&mut look);
        if ghosts.bead.is_none() {
            commands.spawn((shape.clone(), within(mesh, entity), drawn.clone()));
        }
    }
    commands.entity(entity).try_insert(LoosePart(index));
    let part = Part::new(Placement { position, rotation: rotation.normalize() }, &triangles, look.finish());
    if let Some(bead) = &ghosts.bead {
        let place = Transform::from_translation(part.centre() / scale).with_scale(scale.recip());
        commands.spawn((Mesh3d(bead.clone()), place, drawn));
    }
    let piece =
        Piece { entity, ghost, parent, local, scale, lineage: Lineage::of(entity, stand.model, nodes) };
    (part, piece)
}

impl Built {
    /// A state that was saved with another model begins again.
    pub fn core<'a>(&self, state: &'a mut AssemblyState) -> &'a mut assembly::Assembly {
        state.core.take_if(|core| !core.fits(self.parts.len()));
        state.core.get_or_insert_with(|| assembly::Assembly::new(&self.scatter.places))
    }
}
