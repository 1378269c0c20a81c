//! What the player chooses, and where each choice goes.

use std::collections::BTreeMap;

use bevy::{
    camera::Hdr,
    post_process::bloom::Bloom,
    prelude::*,
    render::{renderer::RenderAdapterInfo, view::ColorGrading},
    window::WindowMode,
};
use bevy_setpiece::{
    automap::{AutomapControls, AutomapDisplay, Mode, Palette},
    character::PlayerControls,
    input::Binding,
    sound::SoundSettings,
    theme::{Controls, Theme},
    tracking::FlatHands,
    viewer::Viewer,
};
use serde::{Deserialize, Serialize};

use super::{Headset, menu::Menu};
use crate::screen::is_software;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Forward,
    Left,
    Back,
    Right,
    Run,
    Crouch,
    Jump,
    Use,
    Leave,
    Map,
    Grab,
    Shrink,
    Grow,
}

impl Action {
    /// Each, in order, with what a menu calls it, and its usual key and button. A gamepad walks with its stick.
    pub const ALL: [(Self, &str, KeyCode, Option<GamepadButton>); 13] = {
        use {GamepadButton::*, KeyCode as Key};
        [
            (Self::Forward, "Forward", Key::KeyW, None),
            (Self::Left, "Left", Key::KeyA, None),
            (Self::Back, "Back", Key::KeyS, None),
            (Self::Right, "Right", Key::KeyD, None),
            (Self::Run, "Run", Key::ShiftLeft, Some(LeftThumb)),
            (Self::Crouch, "Crouch", Key::ControlLeft, Some(East)),
            (Self::Jump, "Jump, vault, slap", Key::Space, Some(South)),
            (Self::Use, "Use", Key::KeyE, Some(West)),
            (Self::Leave, "Leave, skip", Key::KeyQ, Some(East)),
            (Self::Map, "Map", Key::Tab, Some(Select)),
            (Self::Grab, "Hold, light a flare", Key::KeyG, Some(RightTrigger2)),
            (Self::Shrink, "Shrink", Key::KeyF, Some(LeftTrigger)),
            (Self::Grow, "Grow", Key::KeyR, Some(RightTrigger)),
        ]
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quality {
    /// No shadows.
    Low,
    Medium,
    /// Smooth edges, and bloom.
    High,
}

#[derive(Resource, Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// These five are in percent.
    pub volume: i32,
    pub ambience: i32,
    pub sensitivity: i32,
    pub brightness: i32,
    pub text_size: i32,
    pub fullscreen: bool,
    /// Degrees from top to bottom.
    pub field_of_view: i32,
    pub inverts: bool,
    pub captions: bool,
    pub headphones: bool,
    pub map_mode: Mode,
    pub palette: String,
    /// With none, it is low where the CPU does the drawing, and high elsewhere.
    pub quality: Option<Quality>,
    /// Those that are not as usual.
    pub keys: BTreeMap<Action, KeyCode>,
    pub buttons: BTreeMap<Action, GamepadButton>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            volume: 80,
            ambience: 70,
            sensitivity: 100,
            brightness: 100,
            text_size: 100,
            fullscreen: false,
            field_of_view: 65,
            inverts: false,
            captions: true,
            headphones: false,
            map_mode: default(),
            palette: Palette::ALL[1].0.into(),
            quality: None,
            keys: default(),
            buttons: default(),
        }
    }
}

impl Settings {
    pub fn within_range(self) -> Self {
        let [volume, ambience] = [self.volume, self.ambience].map(|own| own.clamp(0, 100));
        Self {
            volume,
            ambience,
            sensitivity: self.sensitivity.clamp(10, 400),
            brightness: self.brightness.clamp(50, 300),
            text_size: self.text_size.clamp(80, 160),
            field_of_view: self.field_of_view.clamp(45, 100),
            ..self
        }
    }

    pub fn key(&self, action: Action) -> KeyCode {
        self.keys.get(&action).copied().unwrap_or(Action::ALL[action as usize].2)
    }

    pub fn button(&self, action: Action) -> Option<GamepadButton> {
        self.buttons.get(&action).copied().or(Action::ALL[action as usize].3)
    }

    /// An action that had the key gets this one's old key.
    pub fn bind_key(&mut self, action: Action, key: KeyCode) {
        let other = Action::ALL.into_iter().find(|&(other, ..)| self.key(other) == key);
        self.keys.extend(other.map(|(other, ..)| (other, self.key(action))));
        self.keys.insert(action, key);
    }

    /// The same for a button, which several actions may have had.
    pub fn bind_button(&mut self, action: Action, button: GamepadButton) {
        let Some(old) = self.button(action) else { return };
        for (other, ..) in Action::ALL {
            if self.button(other) == Some(button) {
                self.buttons.insert(other, old);
            }
        }
        self.buttons.insert(action, button);
    }

    pub fn palette_index(&self) -> usize {
        Palette::ALL.iter().position(|(name, _)| *name == self.palette).unwrap_or(0)
    }

    pub fn quality(&self, adapter: Option<&RenderAdapterInfo>) -> Quality {
        self.quality.unwrap_or(if is_software(adapter) { Quality::Low } else { Quality::High })
    }
}

/// In `Update`: each setting is put where it takes effect.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Applying;

/// On a light that casts shadows when the quality allows.
#[derive(Component)]
struct Shadowed;

pub fn plugin(app: &mut App) {
    let shading = (
        shade::<PointLight>(|own| &mut own.shadow_maps_enabled),
        shade::<SpotLight>(|own| &mut own.shadow_maps_enabled),
        shade::<DirectionalLight>(|own| &mut own.shadow_maps_enabled),
    );
    app.init_resource::<Settings>()
        .add_systems(
            Update,
            (caption, follow_map, (bind, present, fit_display).run_if(resource_changed::<Settings>))
                .chain()
                .in_set(Applying),
        )
        .add_systems(PostUpdate, shading.before(TransformSystems::Propagate));
}

fn caption((settings, menu): (Res<Settings>, Res<Menu>), sound: ResMut<SoundSettings>) {
    sound.map_unchanged(|own| &mut own.captions).set_if_neq(settings.captions && !menu.is_open());
}

/// The map has its own keys for these.
fn follow_map(map: Res<AutomapDisplay>, mut settings: ResMut<Settings>) {
    let palette = Palette::ALL
        .iter()
        .find(|(_, own)| *own == map.palette)
        .filter(|_| map.open && !settings.is_changed());
    if let Some((name, _)) =
        palette.filter(|(name, _)| (*name, map.mode) != (&settings.palette, settings.map_mode))
    {
        (settings.palette, settings.map_mode) = ((*name).into(), map.mode);
    }
}

fn bind(
    (settings, headset): (Res<Settings>, Res<Headset>),
    mut player: Single<&mut PlayerControls>,
    (mut controls, mut map, mut hands): (ResMut<Controls>, ResMut<AutomapControls>, ResMut<FlatHands>),
) {
    use Action::*;
    let (key, usual) = (|action| settings.key(action), PlayerControls::default());
    player.walk = [Forward, Left, Back, Right].map(key);
    let binding = |action: Action| {
        // A headset's controllers stand for the usual buttons.
        let button = if headset.0 { Action::ALL[action as usize].3 } else { settings.button(action) };
        Binding::new(key(action), button.unwrap_or(GamepadButton::Other(0)))
    };
    [player.run, player.crouch, player.jump] = [Run, Crouch, Jump].map(binding);
    [controls.interact, controls.back, map.open] = [Use, Leave, Map].map(binding);
    [hands.grab, hands.spread[0], hands.spread[1]] = [Grab, Shrink, Grow].map(binding);
    let factor = vec2(1.0, if settings.inverts { -1.0 } else { 1.0 }) * settings.sensitivity as f32 / 100.0;
    (player.mouse, player.stick, map.pan) = (usual.mouse * factor, usual.stick * factor, player.walk);
}

fn present(
    (settings, adapter): (Res<Settings>, Option<Res<RenderAdapterInfo>>),
    (mut sound, mut map): (ResMut<SoundSettings>, ResMut<AutomapDisplay>),
    camera: Single<Entity, With<Viewer>>,
    mut commands: Commands,
) {
    *sound = SoundSettings {
        volume: (settings.volume as f32 / 100.0).powi(2),
        headphones: settings.headphones,
        ..*sound
    };
    (map.mode, map.palette) = (settings.map_mode, Palette::ALL[settings.palette_index()].1);
    let lens =
        PerspectiveProjection { fov: (settings.field_of_view as f32).to_radians(), near: 0.03, ..default() };
    let mut camera = commands.entity(*camera);
    match settings.quality(adapter.as_deref()) {
        Quality::High => camera.insert((Msaa::Sample4, Bloom::NATURAL)),
        _ => camera.insert(Msaa::Off).remove::<(Bloom, Hdr)>(),
    };
    camera.insert(Projection::from(lens));
}

fn fit_display(
    settings: Res<Settings>,
    theme: ResMut<Theme>,
    mut windows: Query<&mut Window>,
    mut gradings: Query<&mut ColorGrading, With<Viewer>>,
) {
    let text_size = Theme::default().text_size * settings.text_size as f32 / 100.0;
    theme.map_unchanged(|theme| &mut theme.text_size).set_if_neq(text_size);
    for mut grading in &mut gradings {
        grading.global.exposure = (settings.brightness as f32 / 100.0).log2();
    }
    let mode = if settings.fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    for window in &mut windows {
        window.map_unchanged(|window| &mut window.mode).set_if_neq(mode);
    }
}

fn shade<Light: Component<Mutability = bevy::ecs::component::Mutable>>(
    casts: fn(&mut Light) -> &mut bool,
) -> impl FnMut(Query<(Entity, &mut Light, Has<Shadowed>)>, Res<Settings>, Option<Res<RenderAdapterInfo>>, Commands)
{
    move |mut lights, settings, adapter, mut commands| {
        for (entity, mut light, is_shadowed) in
            lights.iter_mut().filter(|(_, light, _)| light.is_added() || settings.is_changed())
        {
            if is_shadowed || *casts(&mut light) {
                *casts(&mut light) = settings.quality(adapter.as_deref()) > Quality::Low;
                commands.entity(entity).try_insert(Shadowed);
            }
        }
    }
}
