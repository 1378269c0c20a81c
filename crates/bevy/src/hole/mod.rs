//! A hole in a finished floor or wall. Add [`HolePlugin`], and spawn a [`Hole`] on the surface.

use bevy::{
    light::NotShadowCaster,
    math::Affine3A,
    pbr::{ExtendedMaterial, MaterialExtension},
    prelude::*,
    render::render_resource::{AsBindGroup, Face},
    shader::ShaderRef,
};

use crate::{
    meshes::{Cuts, MeshesPlugin, Opacity},
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

/// The most holes in one mesh. The shader has the same number.
const MOST: usize = 8;
/// Metres over the surface that are cut too, for a floor that is not quite flat.
const PROUD: f32 = 0.03;

/// Cuts holes as the surfaces are drawn, and as their shadows are.
pub struct HolePlugin;

/// A hole around this entity's origin, which goes down its -Y. The gaze passes through it; colliders are not cut.
#[derive(Component, Debug, Clone, Copy, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct Hole {
    /// The meshes with a `StandardMaterial` at and below this are cut. With none, it is the hole's parent.
    #[entities]
    pub surface: Option<Entity>,
    /// Metres from its middle to its edges, along X and Z.
    pub half_size: Vec2,
    /// Whether it is round, or else a rectangle.
    pub is_round: bool,
    /// Metres. It must be more than the surface is thick.
    pub depth: f32,
    /// The colour of its sides. With none, they are not drawn.
    pub lining: Option<Color>,
    /// The colour and opacity of a pane over it.
    pub glass: Option<Color>,
}

impl Default for Hole {
    fn default() -> Self {
        Self {
            surface: None,
            half_size: Vec2::splat(0.5),
            is_round: true,
            depth: 0.4,
            lining: Some(Color::srgb(0.45, 0.4, 0.35)),
            glass: None,
        }
    }
}

/// On the child of a [`Hole`] that is its glass, for you to move.
#[derive(Component, Debug, Clone, Copy)]
pub struct Pane;

#[derive(Component)]
struct Fitting;

/// On a mesh that is cut: the material that it had.
#[derive(Component)]
struct Whole(Handle<StandardMaterial>);

#[derive(Asset, AsBindGroup, TypePath, Debug, Clone)]
struct Mask {
    /// From the world to each hole's unit shape. The last row's Y is 1 for a round one, and its X for a rectangle.
    #[uniform(100)]
    holes: [Mat4; MOST],
}

type Holed = ExtendedMaterial<StandardMaterial, Mask>;

impl MaterialExtension for Mask {
    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_setpiece/hole/hole.wgsl".into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        Self::fragment_shader()
    }
}

crate::base::plugin!(HolePlugin, build);

fn build(app: &mut App) {
    crate::base::need_assets(app);
    if app.is_plugin_added::<bevy::pbr::PbrPlugin>() {
        bevy::asset::embedded_asset!(app, "hole.wgsl");
        app.add_plugins(MaterialPlugin::<Holed>::default());
    } else {
        app.init_asset::<Holed>();
    }
    let is_used = any_with_component::<Hole>.or_else(any_with_component::<Whole>);
    app.add_plugins(MeshesPlugin).add_in_turn(
        SetpieceSystems::Attend,
        Turn::Hole,
        (fit, cut).run_if(is_used),
    );
}

fn fit(
    (holes, fittings): (Query<(Entity, Ref<Hole>)>, Query<(Entity, &ChildOf), With<Fitting>>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    let stale =
        fittings.iter().filter(|(_, of)| holes.get(of.parent()).map_or(true, |(_, hole)| hole.is_changed()));
    stale.for_each(|(fitting, _)| commands.entity(fitting).try_despawn());
    for (entity, hole) in holes.iter().filter(|(_, hole)| hole.is_changed()) {
        let scale = hole.half_size.extend(hole.depth).xzy();
        if !(scale.is_finite() && scale.min_element() > 0.0) {
            error!("the hole {entity} is set wrongly: its `half_size` and `depth` must be over 0");
            continue;
        }
        let (sides, turn, radius) = if hole.is_round {
            (48, 0.0, 1.003)
        } else {
            (4, std::f32::consts::FRAC_PI_4, std::f32::consts::SQRT_2)
        };
        let shape = |mesh: Mesh| mesh.rotated_by(Quat::from_rotation_y(turn)).scaled_by(scale);
        if let Some(colour) = hole.lining {
            let tube = shape(
                Cylinder::new(radius, 1.0)
                    .mesh()
                    .resolution(sides)
                    .without_caps()
                    .build()
                    .translated_by(Vec3::Y * -0.5),
            );
            let paint = StandardMaterial {
                perceptual_roughness: 0.9,
                double_sided: true,
                cull_mode: Some(Face::Front),
                ..colour.into()
            };
            let look = (
                Mesh3d(meshes.add(tube.with_duplicated_vertices().with_computed_flat_normals())),
                MeshMaterial3d(materials.add(paint)),
            );
            commands.spawn((Fitting, look, Opacity::Air, ChildOf(entity)));
        }
        if let Some(colour) = hole.glass {
            let disc = shape(
                Circle::new(radius)
                    .mesh()
                    .resolution(sides)
                    .build()
                    .rotated_by(Quat::from_rotation_arc(Vec3::Z, Vec3::Y)),
            );
            let paint = StandardMaterial { perceptual_roughness: 0.1, ..colour.into() };
            let look = (
                Mesh3d(meshes.add(disc.translated_by(Vec3::Y * -0.01))),
                MeshMaterial3d(materials.add(paint)),
            );
            commands.spawn((Fitting, Pane, look, NotShadowCaster, ChildOf(entity)));
        }
    }
}

type Surface = (
    Entity,
    Option<&'static MeshMaterial3d<StandardMaterial>>,
    Option<(&'static Whole, &'static Cuts, &'static MeshMaterial3d<Holed>)>,
);

fn cut(
    (holes, children): (
        Query<(Entity, &Hole, &GlobalTransform, &InheritedVisibility, Option<&ChildOf>)>,
        Query<&Children>,
    ),
    (surfaces, cut, parents): (Query<Surface, Without<Fitting>>, Query<(Entity, &Whole)>, Query<&ChildOf>),
    (plain, mut holed, mut changes): (
        Res<Assets<StandardMaterial>>,
        ResMut<Assets<Holed>>,
        MessageReader<AssetEvent<StandardMaterial>>,
    ),
    mut wanted: Local<Vec<(Entity, (Affine3A, bool))>>,
    mut commands: Commands,
) {
    wanted.clear();
    for (entity, hole, place, _, parent) in holes.iter().filter(|hole| hole.3.get()) {
        let (scale, middle) =
            (hole.half_size.extend((hole.depth + PROUD) / 2.0).xzy(), Vec3::Y * (PROUD - hole.depth) / 2.0);
        let into = (place.affine()
            * Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, middle))
        .inverse();
        let top = hole.surface.or(parent.map(ChildOf::parent)).filter(|_| into.is_finite());
        let meshes = top.into_iter().flat_map(|top| [top].into_iter().chain(children.iter_descendants(top)));
        let own = meshes.filter(|&mesh| parents.iter_ancestors(mesh).all(|above| above != entity));
        wanted.extend(own.map(|mesh| (mesh, (into, hole.is_round))));
    }
    wanted.sort_by_key(|(mesh, _)| *mesh);
    for (mesh, Whole(paint)) in
        cut.iter().filter(|(mesh, _)| wanted.binary_search_by_key(mesh, |own| own.0).is_err())
    {
        commands
            .entity(mesh)
            .try_remove::<(Whole, Cuts, MeshMaterial3d<Holed>)>()
            .try_insert(MeshMaterial3d(paint.clone()));
    }
    let repainted = Vec::from_iter(
        changes
            .read()
            .filter_map(|change| if let AssetEvent::Modified { id } = change { Some(*id) } else { None }),
    );
    for group in wanted.chunk_by(|a, b| a.0 == b.0) {
        let Ok((mesh, fresh, known)) = surfaces.get(group[0].0) else { continue };
        let (cuts, paint) = (
            || group.iter().map(|own| own.1).take(MOST),
            fresh.map(|own| &own.0).or(known.map(|(whole, ..)| &whole.0)),
        );
        let Some((paint, base)) = paint.and_then(|paint| Some((paint, plain.get(paint)?))) else { continue };
        if fresh.is_none()
            && !repainted.contains(&paint.id())
            && known.is_some_and(|(_, own, _)| own.0.iter().copied().eq(cuts()))
        {
            continue;
        }
        (group.len() > MOST)
            .then(|| warn_once!("the mesh {mesh} has more than {MOST} holes, and only so many are cut"));
        let mut mask = Mask { holes: [Mat4::ZERO; MOST] };
        for (own, (into, is_round)) in mask.holes.iter_mut().zip(cuts()) {
            *own = into.into();
            (own.x_axis.w, own.y_axis.w) = (f32::from(!is_round), f32::from(is_round));
        }
        // A masked material is drawn in the opaque pass, and only that kind has its fragments tested for a shadow.
        let alpha_mode =
            if base.alpha_mode == AlphaMode::Opaque { AlphaMode::Mask(0.0) } else { base.alpha_mode };
        let material = Holed { base: StandardMaterial { alpha_mode, ..base.clone() }, extension: mask };
        let handle = known.map_or_else(|| holed.reserve_handle(), |(.., own)| own.0.clone());
        _ = holed.insert(&handle, material);
        let cut = (Whole(paint.clone()), Cuts(cuts().collect()), MeshMaterial3d(handle));
        commands.entity(mesh).try_remove::<MeshMaterial3d<StandardMaterial>>().try_insert(cut);
    }
}
