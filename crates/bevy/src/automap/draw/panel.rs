//! The frame that the map is shown in, with its title and the help.

use bevy::prelude::*;
use setpiece::automap::Caption;

use super::{camera::Sight, colour};
use crate::{
    automap::{
        ActiveMap, AutomapControls, AutomapDisplay,
        controls::{Bindings, Steering},
    },
    overlay::{Overlays, Panel, Panels, visible_if, whole_screen},
    seat::{PerSeat, Seat},
    theme::{Looks, Theme},
    viewer::{Sightline, WristCamera},
};

/// On the node that shows a player's map. Pins are its children.
#[derive(Component)]
pub struct MapFrame(pub Seat);

#[derive(PartialEq)]
pub struct Picture {
    display: AutomapDisplay,
    camera: Entity,
    /// The camera of the wrist that it is worn on, in the place of the corner.
    wrist: Option<Entity>,
    shows_in_pause: bool,
}

impl Panel for Picture {
    const LAYER: i32 = 100;

    fn is_on(panels: &Panels) -> bool {
        panels.map
    }

    fn shows_in_pause(&self) -> bool {
        self.shows_in_pause
    }
}

/// The words over the picture.
#[derive(Clone, PartialEq)]
pub struct Heading {
    display: AutomapDisplay,
    controls: AutomapControls,
    has_picture: bool,
    title: Caption<'static>,
    is_first_person: bool,
    shows_in_pause: bool,
}

impl Panel for Heading {
    const LAYER: i32 = 101;

    fn is_on(panels: &Panels) -> bool {
        panels.map
    }

    fn shows_in_pause(&self) -> bool {
        self.shows_in_pause
    }
}

fn frame_of(display: &AutomapDisplay) -> Node {
    let whole = Node { overflow: Overflow::clip(), ..whole_screen() };
    if display.open {
        return whole;
    }
    let side = vh(display.minimap_size * 100.0);
    Node {
        top: px(14),
        right: px(14),
        width: side,
        height: side,
        border_radius: BorderRadius::all(px(10)),
        ..whole
    }
}

/// At a share of the theme's size.
pub fn words(text: impl Into<String>, share: f32, tint: [u8; 3], theme: &Theme) -> impl Bundle {
    (theme.words(text, share, colour(tint)), TextLayout::no_wrap())
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Maps<'w> {
    pub displays: PerSeat<'w, AutomapDisplay>,
    pub maps: PerSeat<'w, ActiveMap>,
    pub sights: PerSeat<'w, Sight>,
}

pub fn show(
    pictures: Overlays<Picture>,
    headings: Overlays<Heading>,
    Maps { displays, maps, sights }: Maps,
    steerings: PerSeat<Steering>,
    bindings: Bindings,
    wrists: Query<Entity, With<WristCamera>>,
    mut commands: Commands,
) {
    for (seat, display) in displays.iter() {
        let sight = sights.get(seat);
        let shows_in_pause = display.open && steerings.get(seat).owns_pause();
        let camera = sight.camera.filter(|_| sight.framing.is_some());
        let wrist = wrists.iter().next().filter(|_| seat == Seat::FIRST && !display.open);
        let picture =
            camera.map(|camera| Picture { display: display.clone(), camera, wrist, shows_in_pause });
        if let (Some(root), Some(camera)) = (pictures.show(seat, picture, &mut commands), camera) {
            let rim = Outline::new(
                px(if display.open { 0 } else { 2 }),
                px(0),
                colour(display.palette.outline).with_alpha(0.7),
            );
            let mut shape = frame_of(display);
            if let Some(wrist) = wrist {
                shape = Node {
                    top: percent(2),
                    right: percent(2),
                    width: percent(96),
                    height: percent(96),
                    ..shape
                };
                commands.entity(root).insert(UiTargetCamera(wrist));
            }
            let frame = (MapFrame(seat), shape, ViewportNode::new(camera), rim, Pickable::IGNORE);
            if display.open {
                commands
                    .entity(root)
                    .with_child((whole_screen(), BackgroundColor(colour(display.palette.background))));
            }
            commands.entity(root).with_child(frame);
        }

        let map = maps.get(seat).map();
        let framing = sight.framing.filter(|framing| framing.is_open);
        let heading = Heading {
            display: display.clone(),
            controls: bindings.of(seat),
            has_picture: camera.is_some(),
            title: Caption::title(map, display.mode, framing.map_or(map.start.y, |framing| framing.focus.y)),
            is_first_person: framing.is_some_and(|framing| framing.is_first_person),
            shows_in_pause,
        };
        let is_wanted = display.open || (heading.has_picture && heading.controls.enabled && wrist.is_none());
        let Some(root) = headings.show(seat, is_wanted.then(|| heading.clone()), &mut commands) else {
            continue;
        };
        commands.entity(root).with_children(|root| {
            if display.open {
                heading.spawn_open(root, seat, &headings.looks);
            } else {
                heading.spawn_corner(root, seat, &headings.looks);
            }
        });
    }
}

/// The map's camera learns the shape of a new frame a frame or two late. Until it has, its picture would be stretched.
pub fn hide_until_fitted(
    mut frames: Query<(&MapFrame, &mut Visibility)>,
    cameras: Query<&Camera>,
    maps: Maps,
    sightlines: PerSeat<Sightline>,
) {
    /// The share by which the two shapes may differ, so that the map does not blink while a window is resized.
    const SLACK: f32 = 0.1;
    for (&MapFrame(seat), mut visibility) in &mut frames {
        let screen = sightlines.get(seat).screen;
        let wanted = if maps.displays.get(seat).open { screen.x / screen.y } else { 1.0 };
        let camera = maps.sights.get(seat).camera.and_then(|camera| cameras.get(camera).ok());
        let drawn = camera.and_then(Camera::logical_viewport_size).map(|size| size.x / size.y);
        let is_stretched = drawn.is_some_and(|drawn| (drawn / wanted - 1.0).abs() > SLACK);
        visibility.set_if_neq(visible_if(!is_stretched));
    }
}

impl Heading {
    fn spawn_corner(&self, root: &mut ChildSpawnerCommands, seat: Seat, looks: &Looks) {
        let palette = self.display.palette;
        let foot = Node {
            justify_content: JustifyContent::End,
            align_items: AlignItems::End,
            padding: UiRect::axes(px(8), px(4)),
            ..frame_of(&self.display)
        };
        let hint = looks.words.say_with("map-hint", &[("key", looks.label(seat, self.controls.open).into())]);
        let hint = (
            words(hint, 0.65, palette.outline, &looks.theme),
            TextBackgroundColor(colour(palette.background)),
        );
        root.spawn((foot, Pickable::IGNORE, children![hint]));
    }

    fn status(&self, looks: &Looks) -> String {
        let captions = Caption::status(self.is_first_person, self.display.mode, &self.display.palette);
        let phrases: Vec<String> = captions.into_iter().map(|caption| caption.say(&looks.words)).collect();
        phrases.join("  |  ")
    }

    fn spawn_open(&self, root: &mut ChildSpawnerCommands, seat: Seat, looks: &Looks) {
        let palette = self.display.palette;
        let words = |text: String, share: f32| words(text, share, palette.outline, &looks.theme);
        let bar = |justify_content| {
            let layout = Node {
                justify_content,
                align_items: AlignItems::Center,
                flex_wrap: FlexWrap::Wrap,
                padding: UiRect::axes(px(18), px(9)),
                column_gap: px(20),
                row_gap: px(6),
                ..default()
            };
            (layout, BackgroundColor(colour(palette.background).with_alpha(0.85)))
        };
        let column = Node {
            flex_direction: FlexDirection::Column,
            justify_content: JustifyContent::SpaceBetween,
            ..whole_screen()
        };
        let backdrop = colour(palette.background).with_alpha(if self.has_picture { 0.0 } else { 1.0 });
        root.spawn((column, BackgroundColor(backdrop), Pickable::IGNORE)).with_children(|screen| {
            let title = children![words(self.title.say(&looks.words), 1.1), words(self.status(looks), 0.75)];
            screen.spawn((bar(JustifyContent::SpaceBetween), title));
            if !self.controls.enabled {
                return;
            }
            screen.spawn(bar(JustifyContent::Center)).with_children(|bar| {
                for (control, action) in self.controls.help(seat, looks) {
                    let cap = Node {
                        padding: UiRect::axes(px(6), px(1)),
                        border_radius: BorderRadius::all(px(4)),
                        ..default()
                    };
                    let cap =
                        (cap, BackgroundColor(colour(palette.revealed)), children![words(control, 0.7)]);
                    let pair = Node { column_gap: px(6), align_items: AlignItems::Center, ..default() };
                    bar.spawn((pair, children![cap, words(looks.words.say(action), 0.7)]));
                }
            });
        });
    }
}
