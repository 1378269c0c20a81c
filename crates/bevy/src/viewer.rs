//! The player's camera, and what has their attention. Put [`Viewer`] on the camera.
//!
//! An inspection, a cutscene or a puzzle [`Engages`] the viewer, and may take the camera with a [`Shot`].
//! The camera's own `Transform` is changed only for drawing, and is back before any of your systems run.
//! So any controller works: let yours rest while the camera is [`Engaged`].

use bevy::{camera::CameraUpdateSystems, prelude::*, ui::UiSystems};
use setpiece::curves::ramp;
pub use setpiece::gaze::View;

/// Keeps the [`Sightline`], and blends between shots. The mechanics that need it bring it.
pub(crate) struct ViewerPlugin;

/// On the camera that the player looks through, and listens from. There must be only one.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Viewer {
    /// The player's body, with its origin at the feet. A `FollowCamera` fills this in.
    #[entities]
    pub body: Option<Entity>,
    /// From the camera to the player's head, which in first person is nowhere. A `FollowCamera` fills this in.
    pub to_head: Vec3,
}

/// On whatever has a viewer's attention. When the last such thing goes, by any means, the player is free.
#[derive(Component, Debug)]
#[relationship(relationship_target = Engaged)]
pub struct Engages(pub Entity);

/// On a viewer while anything [`Engages`] it.
#[derive(Component, Debug)]
#[relationship_target(relationship = Engages)]
pub struct Engaged(Vec<Entity>);

/// Beside [`Engages`], puts the camera somewhere. The newest has its way.
#[derive(Component, Debug, Clone, Copy)]
pub struct Shot {
    /// Its aspect is not used.
    pub view: View,
    /// Seconds in which the camera comes to it, and in which it goes back to the player.
    pub blend: [f32; 2],
}

/// Beside [`Engages`], scales a headset's tracking space about a point. A [`Shot`] never moves a headset.
#[derive(Component, Debug, Clone, Copy, PartialEq)]
pub struct Shrunk {
    /// The player's size.
    pub size: f32,
    /// The point that stays where it is.
    pub about: Vec3,
}

/// What the viewer saw when it was last drawn.
#[derive(Resource, Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Sightline {
    /// The camera, if there is one.
    pub viewer: Option<Entity>,
    /// The player's body, if they have one.
    pub body: Option<Entity>,
    /// What was drawn, with any shot.
    pub view: View,
    /// The player's own view.
    pub own: View,
    /// Where their head is.
    pub head: Vec3,
    /// The screen's size, in the UI's pixels.
    pub screen: Vec2,
    /// Whether nothing has their attention, and the camera is theirs again.
    pub is_free: bool,
}

impl Sightline {
    /// A place on the screen from -1 to 1, as the UI's pixels.
    pub fn pixel(&self, at: Vec2) -> Vec2 {
        (at * Vec2::new(1.0, -1.0) + 1.0) / 2.0 * self.screen
    }
}

/// Where the camera is placed, in `PostUpdate`.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ViewerSystems {
    /// The player's own camera. Put yours here, if it does not run earlier.
    Own,
    /// Shots are blended over it, and the [`Sightline`] is set.
    Direct,
    /// What hangs on the screen is put in its place, before the UI is laid out.
    Overlay,
}

/// The UI's logical pixels, where it is drawn on something other than the viewer's screen.
#[derive(Resource)]
pub(crate) struct UiSize(pub Vec2);

#[derive(Resource, Default)]
struct Director {
    /// The camera, and its own transform and field of view while a shot is drawn in their place.
    lent: Option<(Entity, Transform, f32)>,
    /// Whose shot it is, and its seconds to go back.
    owner: Option<(Entity, f32)>,
    /// The view that it is leaving, the seconds so far, and the seconds in all.
    blend: Option<(View, f32, f32)>,
}

impl Plugin for ViewerPlugin {
    fn build(&self, app: &mut App) {
        let order = (ViewerSystems::Own, ViewerSystems::Direct, ViewerSystems::Overlay).chain();
        app.init_resource::<Sightline>()
            .init_resource::<Director>()
            .configure_sets(
                PostUpdate,
                order
                    .before(CameraUpdateSystems)
                    .before(UiSystems::Prepare)
                    // Or a new card's parts would be drawn in any order, for one frame.
                    .before(UiSystems::Stack)
                    .before(TransformSystems::Propagate),
            )
            .add_systems(First, give_back)
            .add_systems(PostUpdate, direct.in_set(ViewerSystems::Direct));
    }
}

pub(crate) fn set_fov(projection: Option<Mut<Projection>>, fov: f32) {
    if let Some(mut projection) = projection
        && matches!(&*projection, Projection::Perspective(own) if own.fov != fov)
        && let Projection::Perspective(own) = &mut *projection
    {
        own.fov = fov;
    }
}

fn give_back(mut director: ResMut<Director>, mut cameras: Query<(&mut Transform, Option<&mut Projection>)>) {
    if let Some((camera, own, fov)) = director.lent.take()
        && let Ok((mut transform, projection)) = cameras.get_mut(camera)
    {
        *transform = own;
        set_fov(projection, fov);
    }
}

type Watcher = (
    Entity,
    &'static Viewer,
    Option<&'static Camera>,
    Option<&'static mut Projection>,
    Option<&'static Engaged>,
);

fn direct(
    (mut viewers, shots): (Query<Watcher>, Query<&Shot>),
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    (mut director, mut sightline): (ResMut<Director>, ResMut<Sightline>),
    (time, scale, ui_size): (Res<Time>, Option<Res<UiScale>>, Option<Res<UiSize>>),
) {
    let Some((entity, viewer, camera, projection, engaged)) = viewers.iter_mut().next() else {
        return *sightline = Sightline::default();
    };
    let placed = transforms.p0().compute_global_transform(entity).unwrap_or_default();
    let size = camera.and_then(Camera::logical_viewport_size).filter(|size| size.min_element() > 0.0);
    let screen = ui_size.map(|own| own.0).or(size).unwrap_or(Vec2::new(1280.0, 720.0))
        / scale.map_or(1.0, |scale| scale.0);
    let fov = if let Some(Projection::Perspective(own)) = projection.as_deref() {
        own.fov
    } else {
        View::default().fov
    };
    let own =
        View { eye: placed.translation(), rotation: placed.rotation(), fov, aspect: screen.x / screen.y };

    let shot = engaged
        .and_then(|engaged| engaged.0.iter().rev().find_map(|&owner| Some((owner, shots.get(owner).ok()?))));
    let last = std::mem::replace(&mut director.owner, shot.map(|(owner, shot)| (owner, shot.blend[1])));
    if last.map(|(owner, _)| owner) != shot.map(|(owner, _)| owner) {
        let seconds = shot.map(|(_, shot)| shot.blend[0]).or(last.map(|(_, seconds)| seconds));
        director.blend = seconds
            .map(|seconds| (if sightline.viewer.is_some() { sightline.view } else { own }, 0.0, seconds));
    }
    director.blend = director
        .blend
        .map(|(from, gone, all)| (from, gone + time.delta_secs(), all))
        .filter(|(_, gone, all)| gone < all);
    let wanted = shot.map_or(own, |(_, shot)| View { aspect: own.aspect, ..shot.view });
    let view = director.blend.map_or(wanted, |(from, gone, all)| from.mix(&wanted, ramp(0.0, all, gone)));
    if view != own
        && let Ok(mut transform) = transforms.p1().get_mut(entity)
    {
        director.lent = Some((entity, *transform, fov));
        let parent = GlobalTransform::from(placed.affine() * transform.compute_affine().inverse());
        *transform =
            GlobalTransform::from(Transform::from_translation(view.eye).with_rotation(view.rotation))
                .reparented_to(&parent);
        set_fov(projection, view.fov);
    }
    let is_free = engaged.is_none() && director.blend.is_none();
    *sightline = Sightline {
        viewer: Some(entity),
        body: viewer.body,
        view,
        own,
        head: own.eye + viewer.to_head,
        screen,
        is_free,
    };
}
