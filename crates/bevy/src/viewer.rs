//! The player's camera, and what has their attention. Put [`Viewer`] on the camera.
//!
//! An inspection, a cutscene or a puzzle [`Engages`] the viewer, and may take the camera with a [`Shot`].
//! The camera's own `Transform` is changed only for drawing, and is back before any of your systems run.
//! So any controller works: let yours rest while the camera is [`Engaged`].

use bevy::{ecs::query::QueryData, prelude::*};
use setpiece::attention::{self, Director};
pub use setpiece::gaze::View;

use crate::{
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::{InitPerSeat, PerSeat, PerSeatMut, Seat, Seated, Seats},
    surface_of,
};

/// The UI's logical pixels where there is no screen.
pub(crate) const USUAL_SCREEN: Vec2 = Vec2::new(1280.0, 720.0);

/// On the camera that a player looks through. Each [`Seat`] may have one, and the first player's hears the sounds.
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

/// Where a player is, and what they see. For a character, `own` and `head` follow each of its steps, and need no camera.
#[derive(Resource, Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Sightline {
    /// The camera, if there is one.
    pub viewer: Option<Entity>,
    /// The player's body, if they have one.
    pub body: Option<Entity>,
    /// What was last drawn, with any shot.
    pub view: View,
    /// The player's own view.
    pub own: View,
    /// The view that the UI fills. It is `view`, except in a headset, where the UI hangs on a panel in the world.
    pub ui: View,
    /// Where on the UI they look, from -1 to 1. On a flat screen it is the middle.
    pub gaze: Vec2,
    /// Where their head is.
    pub head: Vec3,
    /// The screen's size, in the UI's pixels.
    pub screen: Vec2,
    /// Whether nothing has their attention, and the camera is theirs again.
    pub is_free: bool,
}

impl Seated for Sightline {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

impl Sightline {
    /// What [`Engages`] names to have this player's attention: their camera, or on a server their body.
    pub fn player(&self) -> Option<Entity> {
        self.viewer.or(self.body)
    }

    /// A place on the screen from -1 to 1, as the UI's pixels.
    pub fn pixel(&self, at: Vec2) -> Vec2 {
        (at * Vec2::new(1.0, -1.0) + 1.0) / 2.0 * self.screen
    }
}

/// The head of whichever player is nearest to a point.
pub(crate) fn nearest_head(sightlines: &PerSeat<Sightline>, point: Vec3) -> Vec3 {
    let heads = sightlines.iter().filter(|(_, line)| line.player().is_some()).map(|(_, line)| line.head);
    heads
        .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
        .unwrap_or(sightlines.get(Seat::FIRST).head)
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

/// The camera of the UI that is worn on the wrist, in a headset.
#[derive(Component)]
pub(crate) struct WristCamera;

/// A hand that points in the place of the first player's mouse. A headset keeps it up to date.
#[derive(Resource, Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct HandPointer {
    /// None while no hand is tracked.
    pub ray: Option<Ray3d>,
    /// Whether its trigger is down.
    pub is_down: bool,
    /// Metres of it to draw in this frame. Whatever is being pointed at sets this.
    pub drawn_length: f32,
}

/// On a viewer that a headset moves, whose head is not its character's.
#[derive(Component)]
pub(crate) struct HeadTracked;

#[derive(Resource, Default)]
struct Direction {
    core: Director,
    /// The camera, and its own transform and field of view while a shot is drawn in their place.
    lent: Option<(Entity, Transform, f32)>,
}

impl Seated for Direction {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_per_seat::<Sightline>()
        .init_per_seat::<Direction>()
        .add_in_turn(SetpieceSystems::Reset, Turn::Viewer, give_back)
        .add_systems(PostUpdate, direct.in_set(ViewerSystems::Direct));
}

fn set_fov(projection: Option<Mut<Projection>>, fov: f32) {
    if let Some(mut projection) = projection
        && matches!(&*projection, Projection::Perspective(lens) if lens.fov != fov)
        && let Projection::Perspective(lens) = &mut *projection
    {
        lens.fov = fov;
    }
}

fn give_back(
    mut directions: PerSeatMut<Direction>,
    mut cameras: Query<(&mut Transform, Option<&mut Projection>)>,
) {
    for seat in directions.seats() {
        if let Some((camera, place, fov)) = directions.get_mut(seat).lent.take()
            && let Ok((mut transform, projection)) = cameras.get_mut(camera)
        {
            *transform = place;
            set_fov(projection, fov);
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Watcher {
    entity: Entity,
    viewer: &'static Viewer,
    camera: Option<&'static Camera>,
    projection: Option<&'static mut Projection>,
    engaged: Option<&'static Engaged>,
}

#[derive(bevy::ecs::system::SystemParam)]
struct Screens<'w> {
    scale: Option<Res<'w, UiScale>>,
    panel: Option<Res<'w, UiSize>>,
}

impl Screens<'_> {
    fn size(&self, camera: Option<&Camera>) -> Vec2 {
        let viewport = camera.and_then(Camera::logical_viewport_size).filter(|size| size.min_element() > 0.0);
        let size = self.panel.as_ref().map(|panel| panel.0).or(viewport).unwrap_or(USUAL_SCREEN);
        size / self.scale.as_ref().map_or(1.0, |scale| scale.0)
    }
}

fn newest_shot(engaged: Option<&Engaged>, shots: &Query<&Shot>) -> Option<attention::Shot> {
    engaged?.0.iter().rev().find_map(|&owner| {
        let &Shot { view, blend: [blend_in, blend_out] } = shots.get(owner).ok()?;
        Some(attention::Shot { owner: surface_of(owner), view, blend_in, blend_out })
    })
}

#[derive(bevy::ecs::system::SystemParam)]
struct Watchers<'w, 's> {
    viewers: Query<'w, 's, Watcher>,
    shots: Query<'w, 's, &'static Shot>,
    seats: Seats<'w, 's>,
}

impl Watchers<'_, '_> {
    fn viewer_of(&self, seat: Seat) -> Option<Entity> {
        self.viewers.iter().map(|watcher| watcher.entity).find(|&viewer| self.seats.of(viewer) == seat)
    }
}

fn direct(
    mut watchers: Watchers,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    mut directions: PerSeatMut<Direction>,
    mut sightlines: PerSeatMut<Sightline>,
    screens: Screens,
    time: Res<Time>,
) {
    for seat in sightlines.seats() {
        let mut direction = directions.get_mut(seat);
        let Some(watcher) = watchers.viewer_of(seat).and_then(|viewer| watchers.viewers.get_mut(viewer).ok())
        else {
            if sightlines.get(seat).viewer.is_some() {
                *sightlines.get_mut(seat) = Sightline::default();
                *direction = Direction::default();
            }
            continue;
        };
        let placed = transforms.p0().compute_global_transform(watcher.entity).unwrap_or_default();
        let screen = screens.size(watcher.camera);
        let fov = match watcher.projection.as_deref() {
            Some(Projection::Perspective(lens)) => lens.fov,
            _ => View::default().fov,
        };
        let players_view =
            View { eye: placed.translation(), rotation: placed.rotation(), fov, aspect: screen.x / screen.y };
        let shot = newest_shot(watcher.engaged, &watchers.shots).filter(|_| screens.panel.is_none());
        let view = direction.core.step(players_view, shot, time.delta_secs());
        if view != players_view
            && let Ok(mut transform) = transforms.p1().get_mut(watcher.entity)
        {
            direction.lent = Some((watcher.entity, *transform, fov));
            let parent = GlobalTransform::from(placed.affine() * transform.compute_affine().inverse());
            let wanted = Transform::from_translation(view.eye).with_rotation(view.rotation);
            *transform = GlobalTransform::from(wanted).reparented_to(&parent);
            set_fov(watcher.projection, view.fov);
        }
        *sightlines.get_mut(seat) = Sightline {
            viewer: Some(watcher.entity),
            body: watcher.viewer.body,
            view,
            own: players_view,
            ui: view,
            gaze: Vec2::ZERO,
            head: players_view.eye + watcher.viewer.to_head,
            screen,
            is_free: watcher.engaged.is_none() && direction.core.is_players(),
        };
    }
}
