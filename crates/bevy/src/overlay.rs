//! What Setpiece draws over the screen, and how to turn it off.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    pause::Pause,
    seat::{PerSeat, Seat},
    theme::Looks,
    viewer::Sightline,
};

/// Which of the built-in panels are drawn. A mechanic works the same without its panel, for you to draw your own.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct Panels {
    /// The key and the words over what has the focus.
    pub prompt: bool,
    /// The card of a thing that is inspected.
    pub inspection: bool,
    /// The ring that shows a gaze's dwell.
    pub gaze: bool,
    /// A conversation's line and choices.
    pub dialogue: bool,
    /// An assembly's hints and pointer.
    pub assembly: bool,
    /// The hint that a cutscene can be skipped.
    pub cutscene: bool,
    /// Sounds' captions.
    pub captions: bool,
    /// The dot that the flat hands reach for.
    pub crosshair: bool,
    /// Achievements' toasts.
    pub achievements: bool,
    /// The map, both open and in its corner.
    pub map: bool,
}

impl Panels {
    /// All of them on, or all off.
    pub const fn all(is_on: bool) -> Self {
        Self {
            prompt: is_on,
            inspection: is_on,
            gaze: is_on,
            dialogue: is_on,
            assembly: is_on,
            cutscene: is_on,
            captions: is_on,
            crosshair: is_on,
            achievements: is_on,
            map: is_on,
        }
    }
}

impl Default for Panels {
    fn default() -> Self {
        Self::all(true)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Panels>();
}

/// All that one panel's looks depend on. The panel is made again when this changes, or the game has despawned it.
pub(crate) trait Panel: PartialEq + Send + Sync + 'static {
    /// Its place among the UI's roots.
    const LAYER: i32 = 0;

    fn is_on(panels: &Panels) -> bool;

    fn shows_in_pause(&self) -> bool {
        false
    }
}

/// On a panel's root, which fills its seat's part of the screen.
#[derive(Component)]
pub(crate) struct Shown<P: Panel> {
    seat: Seat,
    camera: Option<Entity>,
    panel: P,
}

#[derive(SystemParam)]
pub(crate) struct Overlays<'w, 's, P: Panel> {
    shown: Query<'w, 's, (Entity, &'static Shown<P>)>,
    panels: Res<'w, Panels>,
    pause: Res<'w, Pause>,
    pub sightlines: PerSeat<'w, Sightline>,
    pub looks: Looks<'w>,
}

impl<P: Panel> Overlays<'_, '_, P> {
    /// Says which panel a seat is to have. Gives a new root, if that has to be filled.
    pub fn show(&self, seat: Seat, wanted: Option<P>, commands: &mut Commands) -> Option<Entity> {
        let is_allowed =
            |panel: &P| P::is_on(&self.panels) && (!self.pause.is_paused || panel.shows_in_pause());
        let wanted = wanted.filter(is_allowed);
        let is_split =
            self.sightlines.iter().any(|(other, line)| other != Seat::FIRST && line.viewer.is_some());
        let camera = self.sightlines.get(seat).viewer.filter(|_| is_split);
        if let Some((root, shown)) = self.shown.iter().find(|(_, shown)| shown.seat == seat) {
            if wanted.as_ref() == Some(&shown.panel) && shown.camera == camera && !self.looks.is_changed() {
                return None;
            }
            commands.entity(root).try_despawn();
        }
        // A further player with no camera plays somewhere else.
        let panel = wanted.filter(|_| seat == Seat::FIRST || camera.is_some())?;
        let mut root = commands.spawn((
            Shown { seat, camera, panel },
            whole_screen(),
            GlobalZIndex(P::LAYER),
            Pickable::IGNORE,
        ));
        if let Some(camera) = camera {
            root.insert(UiTargetCamera(camera));
        }
        Some(root.id())
    }
}

pub(crate) fn whole_screen() -> Node {
    Node { position_type: PositionType::Absolute, width: percent(100), height: percent(100), ..default() }
}

pub(crate) fn visible_if(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}
