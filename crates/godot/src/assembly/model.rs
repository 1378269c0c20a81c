//! Takes a model's loose parts off, leaves a ghost in each one's place, and puts them where the puzzle has them.
//!
//! All is in the frame of the puzzle's base, on whose origin the model stands.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::classes::{
    GeometryInstance3D, MeshInstance3D, StandardMaterial3D,
    base_material_3d::{ShadingMode, Transparency},
    geometry_instance_3d::ShadowCastingSetting,
};
use setpiece::{
    assembly::{Assembly, AssemblyConfig, Bench, ModelNode, Part, Pick, Scatter, Zone, loose_parts},
    world::{Bounds, Capsule, Placement, Purpose, SurfaceId, World},
};
use setpiece_level::{Body, BodyPart, Masks, Mirror, Motion, Shape, Triangle};

use crate::{
    scene,
    shell::{
        convert::{affine_of, placement_of},
        prelude::*,
        visuals,
    },
};

/// The ids of the body, the parts and the slots in the model's own collision world.
const BODY: SurfaceId = SurfaceId(0);
/// Metres that the pointer reaches.
const POINTER_RANGE: f32 = 1.0e4;

fn surface_of(pick: Pick) -> SurfaceId {
    match pick {
        Pick::Part(index) => SurfaceId(2 * index as u64 + 1),
        Pick::Slot(index) => SurfaceId(2 * index as u64 + 2),
    }
}

pub fn surface_of_slot(index: usize) -> SurfaceId {
    surface_of(Pick::Slot(index))
}

fn pick_of(surface: SurfaceId) -> Option<Pick> {
    let index = (surface.0.checked_sub(1)? / 2) as usize;
    Some(if surface.0 % 2 == 1 { Pick::Part(index) } else { Pick::Slot(index) })
}

pub struct Piece {
    pub node: NodeRef<Node3D>,
    meshes: Vec<NodeRef<GeometryInstance3D>>,
    ghost: NodeRef<Node3D>,
    slot: Placement,
    /// From the node to the part's own frame, which has no scale.
    stretch: Affine3A,
    shape: Shape,
}

pub struct Model {
    root: NodeRef<Node3D>,
    /// Where the root is when the turntable has not turned.
    stood: Affine3A,
    pub pieces: Vec<Piece>,
    pub parts: Vec<Part>,
    pub surfaces: Vec<SurfaceId>,
    pub scatter: Scatter,
    /// The size of the whole model, and the box around it and the zones.
    pub size: Vec3,
    pub bounds: [Vec3; 2],
    body: Shape,
    /// The body, the parts and the open slots, where they are in the world.
    pub solids: Mirror,
    ghost_paint: Gd<StandardMaterial3D>,
}

/// How a model is laid out.
pub struct Layout {
    pub loose: Vec<String>,
    /// The length of its longest side, if it is to be scaled.
    pub size: Option<f32>,
    pub zones: Vec<Zone>,
    pub seed: u64,
}

/// One of a model's nodes, with the triangles of its own mesh in the model's frame.
struct Member {
    node: Gd<Node3D>,
    parent: Option<usize>,
    transform: Affine3A,
    triangles: Vec<Triangle>,
}

fn members_of(root: &Gd<Node3D>) -> Vec<Member> {
    let to_model = affine_of(placement_of(nodes::global_transform(root))).inverse();
    let all = nodes::at_or_below::<Node3D>(root.clone().upcast());
    let member_of = |node: &Gd<Node3D>| {
        let transform = to_model * nodes::global_transform(node);
        let parent =
            node.get_parent_node_3d().and_then(|parent| all.iter().position(|other| *other == parent));
        Member { node: node.clone(), parent, transform, triangles: visuals::triangles_of(node, transform) }
    };
    all.iter().map(member_of).collect()
}

fn loose_of(members: &[Member], wanted: &[String]) -> Result<Vec<usize>, String> {
    let names: Vec<String> = members.iter().map(|member| member.node.get_name().to_string()).collect();
    let mut described = Vec::new();
    for (member, name) in members.iter().zip(&names) {
        let area = |&Triangle { corners: [a, b, c], .. }: &Triangle| (b - a).cross(c - a).length() / 2.0;
        described.push(ModelNode {
            name,
            parent: member.parent,
            is_marked: scene::is_marked_as(&member.node, "part"),
            area: (!member.triangles.is_empty()).then(|| member.triangles.iter().map(area).sum()),
        });
    }
    loose_parts(&described, wanted).map_err(|error| error.to_string())
}

/// Says why a model cannot be a puzzle.
pub fn check(root: &Gd<Node3D>, loose: &[String]) -> Result<(), String> {
    loose_of(&members_of(root), loose).map(drop)
}

/// Parts fit each other's slots only if they look alike.
fn hash_look(node: &Gd<Node3D>, look: &mut DefaultHasher) {
    if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
        for surface in 0..instance.get_surface_override_material_count() {
            instance.get_active_material(surface).map(|material| material.instance_id()).hash(look);
        }
    }
}

impl Model {
    pub fn take_apart(root: &Gd<Node3D>, holder: &mut Node, layout: Layout) -> Result<Self, String> {
        let members = members_of(root);
        let loose = loose_of(&members, &layout.loose)?;
        let corners =
            members.iter().flat_map(|member| &member.triangles).flat_map(|triangle| triangle.corners);
        let bounds = Bounds::around(corners);
        let scale = layout.size.map_or(1.0, |size| size / bounds.size().max_element());
        if !scale.is_normal() || !bounds.size().is_finite() {
            return Err("it has no meshes with any size".into());
        }
        // It stands on the turntable, over the middle.
        let to_base = Affine3A::from_scale(Vec3::splat(scale))
            * Affine3A::from_translation(-bounds.centre().with_y(bounds.min.y));
        let owner_of = |index: usize| {
            std::iter::successors(Some(index), |&index| members[index].parent)
                .find(|index| loose.contains(index))
        };
        let owned_by = |owner: Option<usize>| {
            members
                .iter()
                .enumerate()
                .filter(move |(index, _)| owner_of(*index) == owner)
                .map(|(_, member)| member)
        };

        let mut ghost_paint = StandardMaterial3D::new_gd();
        ghost_paint.set_shading_mode(ShadingMode::UNSHADED);
        ghost_paint.set_transparency(Transparency::ALPHA);
        let mut pieces = Vec::new();
        let mut parts = Vec::new();
        for &index in &loose {
            let owned: Vec<&Member> = owned_by(Some(index)).collect();
            let (piece, part) = take_off(&members[index], &owned, to_base, &ghost_paint, holder);
            pieces.push(piece);
            parts.push(part);
        }
        let body =
            owned_by(None).flat_map(|member| &member.triangles).map(|triangle| triangle.transformed(to_base));
        let size = bounds.size() * scale;
        let mut zones = layout.zones;
        if zones.is_empty() {
            zones.extend(Zone::beside(&parts, size.with_y(0.0).length() / 2.0));
        }
        Ok(Self {
            root: NodeRef::new(root),
            stood: to_base * members[0].transform,
            surfaces: (0..parts.len()).map(|index| surface_of(Pick::Part(index))).collect(),
            scatter: Scatter::new(&parts, &zones, layout.seed),
            size,
            bounds: Bench::bounds(size / 2.0, &zones),
            body: Shape::mesh(body),
            solids: Mirror::default(),
            pieces,
            parts,
            ghost_paint,
        })
    }

    /// Puts the body, the parts and the ghosts where the puzzle has them.
    pub fn pose(
        &mut self,
        puzzle: &Assembly,
        config: &AssemblyConfig,
        bench: &Bench,
        base: Placement,
        time: f32,
    ) {
        let base = affine_of(base);
        let turntable = base * Affine3A::from_rotation_y(puzzle.angle());
        place(&self.root, turntable * self.stood);
        set_solid(&mut self.solids, BODY, &self.body, turntable, true);
        for (index, piece) in self.pieces.iter().enumerate() {
            let mut placement = puzzle.placement(config, &self.parts, index);
            if puzzle.selected() == Some(index) {
                placement = bench.shaken(&self.parts[index], placement);
            }
            let at = base * affine_of(placement);
            place(&piece.node, at * piece.stretch);
            set_solid(&mut self.solids, surface_of(Pick::Part(index)), &piece.shape, at, true);

            let is_open = puzzle.can_pick(Pick::Slot(index));
            let slot = turntable * affine_of(piece.slot);
            place(&piece.ghost, slot);
            set_solid(&mut self.solids, surface_of(Pick::Slot(index)), &piece.shape, slot, is_open);
            if let Some(mut ghost) = piece.ghost.get() {
                ghost.set_visible(is_open);
            }
        }
        if puzzle.selected().is_some() {
            let [red, green, blue, opacity] = bench.ghost_colour(time);
            self.ghost_paint.set_albedo(Color::from_rgba(red, green, blue, opacity));
        }
    }

    /// What the first of some rays that meets anything meets. None if that is the body.
    pub fn pick(&self, eye: Vec3, rays: &[Vec3]) -> Option<Pick> {
        let world = self.solids.view(Masks::all(1), &[]);
        let cast = |&ray| world.cast(Capsule::ball(eye, 0.0), ray, POINTER_RANGE, Purpose::Seeing.into());
        pick_of(rays.iter().find_map(cast)?.surface)
    }

    pub fn meshes_of(&self, pick: Pick) -> Vec<Gd<GeometryInstance3D>> {
        match pick {
            Pick::Part(index) => self.pieces[index].meshes.iter().filter_map(NodeRef::get).collect(),
            Pick::Slot(index) => {
                self.pieces[index].ghost.get().map(Gd::upcast).map(nodes::at_or_below).unwrap_or_default()
            }
        }
    }

    pub fn index_of(&self, node: &Gd<Node3D>) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.node.get().as_ref() == Some(node))
    }
}

fn place(node: &NodeRef<Node3D>, transform: Affine3A) {
    if let Some(mut node) = node.in_tree() {
        if !node.is_set_as_top_level() {
            nodes::place_by_frame(&mut node);
        }
        if node.get_transform() != transform.to_engine() {
            node.set_transform(transform.to_engine());
        }
    }
}

fn set_solid(solids: &mut Mirror, id: SurfaceId, shape: &Shape, transform: Affine3A, is_there: bool) {
    let parts = vec![BodyPart { shape: shape.clone(), transform: Affine3A::IDENTITY }];
    solids.set(id, Body { parts, transform, layers: is_there.into(), motion: Motion::Kinematic });
}

fn take_off(
    member: &Member,
    owned: &[&Member],
    to_base: Affine3A,
    paint: &Gd<StandardMaterial3D>,
    holder: &mut Node,
) -> (Piece, Part) {
    let slot = placement_of(to_base * member.transform);
    let to_part = affine_of(slot).inverse() * to_base;
    let mut look = DefaultHasher::new();
    let mut triangles = Vec::new();
    let mut meshes = Vec::new();
    let mut ghost = Node3D::new_alloc();
    for member in owned {
        let Some(mesh) = visuals::mesh_of(&member.node) else { continue };
        hash_look(&member.node, &mut look);
        triangles.extend(member.triangles.iter().map(|triangle| triangle.transformed(to_part)));
        meshes.push(member.node.clone().try_cast().ok().into());
        let mut copy = MeshInstance3D::new_alloc();
        copy.set_mesh(&mesh);
        copy.set_material_override(paint);
        copy.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        copy.set_transform((to_part * member.transform).to_engine());
        ghost.add_child(&copy);
    }
    ghost.hide();
    nodes::add_internal(holder, &ghost);
    let corners: Vec<[Vec3; 3]> = triangles.iter().map(|triangle| triangle.corners).collect();
    let piece = Piece {
        node: NodeRef::new(&member.node),
        meshes,
        ghost: NodeRef::new(&ghost),
        slot,
        stretch: to_part * member.transform,
        shape: Shape::mesh(triangles),
    };
    (piece, Part::new(slot, &corners, look.finish()))
}
