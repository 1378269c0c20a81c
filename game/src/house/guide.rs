//! Says what to do next, teaches each control until it has been used, and passes on notices.

use bevy::prelude::*;
use bevy_setpiece::{
    automap::{AutomapControls, AutomapDisplay},
    character::{Aim, CharacterState, PlayerControls},
    input::Binding,
    seat::Seat,
    theme::{Controls, Looks},
    tracking::FlatHands,
    viewer::Sightline,
    xr::XrEvent,
};
use serde::{Deserialize, Serialize};
use setpiece::curves::turn_between;

use super::{Headset, Telling, menu::Menu, story::Story, travel::Travel};

/// Seconds that a notice stays, and more for each of its letters.
const LINGER: [f32; 2] = [2.0, 0.05];
/// Metres that teach walking.
const STROLL: f32 = 3.0;
/// Radians that teach looking.
const GLANCE: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lesson {
    Walk,
    Look,
    Pause,
    Run,
    Vault,
    Crouch,
    Mantle,
    Sort,
    Scale,
    Carry,
    Twist,
    Map,
    Flare,
}

/// Rooms fill in the goal and the lessons in every frame.
#[derive(Resource, Default)]
pub struct Guide {
    now: Board,
    /// With its seconds left.
    notice: (String, f32),
}

#[derive(Clone, Default, PartialEq)]
struct Board {
    goal: String,
    lessons: Vec<Lesson>,
    notice: String,
}

impl Guide {
    pub fn aim(&mut self, goal: impl AsRef<str>) {
        goal.as_ref().clone_into(&mut self.now.goal);
    }

    pub fn teach(&mut self, lesson: Lesson) {
        self.now.lessons.push(lesson);
    }

    pub fn tell(&mut self, notice: impl Into<String>) {
        let notice = notice.into();
        self.notice = (notice.clone(), LINGER[0] + LINGER[1] * notice.len() as f32);
    }

    pub fn goal(&self) -> &str {
        &self.now.goal
    }

    /// What the player was last told.
    pub fn notice(&self) -> &str {
        &self.notice.0
    }
}

#[derive(Component)]
struct Shown;

pub fn plugin(app: &mut App) {
    app.init_resource::<Guide>()
        .add_systems(Update, ((begin, notice_basics).before(Telling), draw.after(Telling)));
}

fn begin(mut guide: ResMut<Guide>, time: Res<Time>) {
    guide.now.goal.clear();
    guide.now.lessons = vec![Lesson::Walk, Lesson::Look, Lesson::Pause];
    guide.notice.1 -= time.delta_secs();
}

/// How much the player has walked and looked about.
#[derive(Default)]
struct Practice {
    metres: f32,
    radians: f32,
    last_yaw: Option<f32>,
}

fn notice_basics(
    player: Single<(&CharacterState, &Aim)>,
    (menu, travel, time): (Res<Menu>, Res<Travel>, Res<Time>),
    mut worn: MessageReader<XrEvent>,
    mut story: ResMut<Story>,
    mut practice: Local<Practice>,
) {
    let (body, aim) = *player;
    practice.metres += body.velocity().xz().length() * time.delta_secs();
    // Coming to a room turns the player too.
    let last_yaw = std::mem::replace(&mut practice.last_yaw, travel.is_here().then_some(aim.yaw));
    practice.radians += last_yaw.map_or(0.0, |yaw| turn_between(yaw, aim.yaw).abs());
    let has_teleported = worn.read().any(|event| matches!(event, XrEvent::Teleported(_)));
    if practice.metres > STROLL || has_teleported {
        story.learnt.insert(Lesson::Walk);
    }
    if practice.radians > GLANCE {
        story.learnt.insert(Lesson::Look);
    }
    if menu.pauses() {
        story.learnt.insert(Lesson::Pause);
    }
}

type Keys<'a> = (&'a PlayerControls, &'a FlatHands, &'a AutomapControls, &'a Controls);

fn hints(
    lesson: Lesson,
    (player, hands, map, controls): Keys,
    looks: &Looks,
    is_headset: bool,
) -> Vec<(String, &'static str)> {
    let name = |binding: Binding| looks.label(Seat::FIRST, binding);
    let either = |mouse: &str, pad: &str, headset: &str| {
        if is_headset {
            headset
        } else if looks.has_gamepad(Seat::FIRST) {
            pad
        } else {
            mouse
        }
        .to_owned()
    };
    let pair = hands.spread.map(name).join(" ");
    let (hold, wheel) = (
        either("Hold click", &format!("Hold {}", name(hands.grab)), "Hold a trigger"),
        format!("Wheel, or {pair}"),
    );
    let keys = player.walk.map(|key| looks.key_label(key)).join(" ");
    match lesson {
        Lesson::Walk if is_headset => vec![("Stick forward, or pinch palm up".into(), "teleport")],
        Lesson::Walk => vec![(either(&keys, "Left stick", ""), "walk")],
        Lesson::Look if is_headset => vec![("Stick aside".into(), "turn")],
        Lesson::Look => vec![(either("Mouse", "Right stick", ""), "look")],
        Lesson::Pause => vec![(either("Esc", "Start", "Left button"), "pause")],
        Lesson::Run | Lesson::Vault | Lesson::Crouch | Lesson::Mantle if is_headset => Vec::new(),
        Lesson::Run => vec![(name(player.run), "run")],
        Lesson::Vault => vec![(name(player.jump), "vault, as you come to a fence")],
        Lesson::Crouch => vec![(name(player.crouch), "duck under")],
        Lesson::Mantle => vec![(name(player.jump), "climb a high wall")],
        Lesson::Sort if is_headset => {
            vec![(hold, "pick up an apple"), ("Swing a hand".into(), "slap a snail")]
        }
        Lesson::Sort => vec![
            (either("Mouse", "Left stick", ""), "move the hand"),
            (hold, "pick up, and carry"),
            (either("Hold right click", &format!("Hold {}", name(player.jump)), ""), "sweep, to slap"),
            (name(controls.back), "step back"),
        ],
        Lesson::Scale if is_headset => {
            vec![("One trigger".into(), "point at a block"), ("Both".into(), "part or close your hands")]
        }
        Lesson::Scale => vec![(either(&wheel, &pair, ""), "scale the block that you look at")],
        Lesson::Carry => vec![(hold, "carry a small block")],
        Lesson::Twist => {
            vec![(hold, "take hold of the clock"), (either(&wheel, &pair, "Twist"), "turn its hands")]
        }
        Lesson::Map if is_headset => vec![("Left wrist".into(), "look at the map")],
        Lesson::Map => vec![(name(map.open), "open the map")],
        Lesson::Flare => {
            let key = name(hands.grab);
            vec![(either(&format!("Click, or {key}"), &key, "Trigger"), "light a flare, when it comes near")]
        }
    }
}

fn draw(
    (guide, story, looks, headset): (ResMut<Guide>, Res<Story>, Looks, Res<Headset>),
    (menu, travel, map, sightline): (Res<Menu>, Res<Travel>, Res<AutomapDisplay>, Res<Sightline>),
    (player, hands, map_keys): (Single<&PlayerControls>, Res<FlatHands>, Res<AutomapControls>),
    (old, mut last): (Query<Entity, With<Shown>>, Local<Board>),
    mut commands: Commands,
) {
    let Guide { now, notice } = guide.into_inner();
    let is_hidden = menu.is_open() || map.open;
    now.lessons.retain(|&lesson| {
        // On a flat screen, the table has the player's attention while they sort.
        let needs_freedom = lesson != Lesson::Sort || headset.0;
        !story.learnt.contains(&lesson)
            && !is_hidden
            && travel.is_here()
            && sightline.is_free == needs_freedom
    });
    if notice.1 > 0.0 && !is_hidden { &notice.0 } else { "" }.clone_into(&mut now.notice);
    if is_hidden || !sightline.is_free && now.lessons.is_empty() {
        now.goal.clear();
    }
    if *now == *last && !looks.is_changed() {
        return;
    }
    last.clone_from(now);
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let theme = &looks.theme;
    if !now.goal.is_empty() || !now.lessons.is_empty() {
        let corner =
            Node { position_type: PositionType::Absolute, left: px(16), bottom: px(16), ..default() };
        let mut card = commands.spawn((
            Shown,
            theme.card(Node { flex_direction: FlexDirection::Column, row_gap: px(7), ..corner }),
        ));
        card.insert(BackgroundColor(theme.paper.with_alpha(0.82)))
            .with_child((theme.words(&now.goal, 0.9, theme.ink), TextLayout::no_wrap()));
        let bindings = (*player, &*hands, &*map_keys, &*looks.controls);
        for &lesson in &now.lessons {
            for (cap, action) in hints(lesson, bindings, &looks, headset.0) {
                card.with_child(theme.hint(cap, action, 0.75));
            }
        }
    }
    if !now.notice.is_empty() {
        let card = (
            theme.card(Node { max_width: percent(70), ..default() }),
            children![theme.words(&now.notice, 1.05, theme.accent)],
        );
        commands.spawn((
            Shown,
            bevy_setpiece::theme::Theme::foot(percent(27)),
            GlobalZIndex(11),
            children![card],
        ));
    }
}
