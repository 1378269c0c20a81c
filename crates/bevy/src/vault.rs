//! Vaulting. Add [`VaultPlugin`], and put a [`Vaulter`] on a [`Character`], who then vaults on jump.
//!
//! With a controller of your own, call [`Vaulter::request`], and let it rest while the entity has [`InVault`].

use bevy::prelude::*;
pub use setpiece::vault::{Finish, MotionConfig, Refusal, Style, Vault, VaultConfig};
use setpiece::{
    curves::yaw_of,
    sketch::Sketch,
    vault::{Approach, Pose, Vaulting},
};

use crate::{
    character::{Character, CharacterPlugin, CharacterState, CharacterSystems, Intent, Suspended},
    rig::{RigPlugin, RigPose, Rigged},
    world::PhysicsWorld,
};

/// Senses and plays vaults, in the fixed step. It brings [`CharacterPlugin`] and [`RigPlugin`] with it.
pub struct VaultPlugin;

/// One who can vault. Their origin is at the feet, and they have no parent.
#[derive(Component, Debug, Clone, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Vaulter {
    /// What they can vault, and how. A [`Character`] sets its capsule, and a [`Rig`](crate::rig::Rig) its clips.
    pub style: Style,
    /// Whether to draw the probes for what is ahead: green where they pass, and red where they refuse.
    pub draws_probes: bool,
    request: Option<[Vec3; 2]>,
}

impl Vaulter {
    /// Tries to vault at the next step. With no direction it is the way that they face.
    pub fn request(&mut self, direction: Vec3, velocity: Vec3) {
        self.request = Some([direction, velocity]);
    }
}

/// On a [`Vaulter`] for as long as a vault moves their `Transform`.
#[derive(Component, Debug, Clone)]
pub struct InVault {
    core: Vaulting,
    poses: [Pose; 2],
}

impl InVault {
    /// The way over.
    pub fn vault(&self) -> &Vault {
        self.core.vault()
    }

    /// The pose to draw, with the place for a first-person camera.
    pub fn pose(&self, time: &Time<Fixed>) -> Pose {
        self.poses[0].lerp(&self.poses[1], time.overstep_fraction())
    }
}

/// What happened to the vaulter that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum VaultEvent {
    /// They left the ground.
    Began(Entity, Vault),
    /// They could not vault. A character jumps instead.
    Refused(Entity, Refusal),
    /// They are over, or were cut short. Give your own controller the velocity.
    Finished(Entity, Finish),
}

impl Plugin for VaultPlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, CharacterPlugin);
        crate::add_once(app, RigPlugin);
        let before_the_character =
            (fit, begin).chain().after(avian3d::prelude::PhysicsSystems::Last).before(CharacterSystems::Step);
        let placing =
            place.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop).after(CharacterSystems::Place);
        app.add_message::<VaultEvent>()
            .add_systems(FixedPostUpdate, (before_the_character, advance.after(CharacterSystems::Step)))
            .add_systems(RunFixedMainLoop, placing)
            .add_systems(Update, draw_probes.run_if(resource_exists::<GizmoConfigStore>));
    }
}

type Refit = Or<(Changed<Vaulter>, Changed<Character>, Changed<Rigged>)>;

fn fit(mut vaulters: Query<(&mut Vaulter, Option<&Character>, Option<&Rigged>), Refit>) {
    for (mut vaulter, character, rigged) in &mut vaulters {
        let style = &mut vaulter.style;
        if let Some(Character { config, .. }) = character {
            (style.sensor.radius, style.sensor.height) = (config.radius, config.height);
            style.sensor.clearance = style.sensor.clearance.max(2.0 * config.radius);
        }
        if let Some(clips) =
            rigged.map(Rigged::clips).filter(|clips| !clips.is_empty() && style.clips[..] != clips[..])
        {
            style.clips = clips.to_vec();
        }
    }
}

fn approach(transform: &Transform, character: Option<(&CharacterState, &Intent)>) -> Approach {
    match character {
        None => Approach { feet: transform.translation, facing: yaw_of(*transform.forward()), ..default() },
        Some((state, intent)) => Approach {
            feet: state.feet(),
            facing: state.facing(),
            direction: Vec3::new(intent.walk.x, 0.0, intent.walk.y),
            velocity: state.velocity(),
        },
    }
}

type Walker = Option<(&'static mut CharacterState, &'static Intent)>;
type Free = (Without<InVault>, Without<Suspended>);

fn begin(
    mut vaulters: Query<(Entity, &mut Vaulter, &Transform, Walker), Free>,
    world: PhysicsWorld,
    mut events: MessageWriter<VaultEvent>,
    mut commands: Commands,
) {
    for (entity, mut vaulter, transform, mut character) in &mut vaulters {
        let mut approach = approach(transform, character.as_ref().map(|(state, intent)| (&**state, *intent)));
        let jumps = character
            .as_ref()
            .is_some_and(|(state, intent)| state.ground().is_some() && state.would_jump(intent));
        let request = vaulter.bypass_change_detection().request.take();
        let Some([direction, velocity]) =
            request.or(jumps.then_some([approach.direction, approach.velocity]))
        else {
            continue;
        };
        if let Err(error) = vaulter.style.check() {
            error!("{entity} cannot vault: its {error}");
            continue;
        }
        (approach.direction, approach.velocity) = (direction, velocity);
        events.write(
            match Vaulting::begin(&vaulter.style, &approach, &world.seen_by(entity), &mut Sketch::default()) {
                Err(refusal) => VaultEvent::Refused(entity, refusal),
                Ok(core) => {
                    if let Some((state, _)) = &mut character {
                        state.suspend();
                        state.is_lent = true;
                    }
                    commands
                        .entity(entity)
                        .try_insert(InVault { core, poses: [core.pose(&vaulter.style); 2] });
                    VaultEvent::Began(entity, *core.vault())
                }
            },
        );
    }
}

type Mover = (
    Entity,
    &'static mut Vaulter,
    &'static mut InVault,
    &'static mut Transform,
    Option<&'static mut CharacterState>,
    Has<Suspended>,
);

fn advance(
    mut vaulters: Query<Mover>,
    (world, time): (PhysicsWorld, Res<Time>),
    mut events: MessageWriter<VaultEvent>,
    mut commands: Commands,
) {
    for (entity, mut vaulter, mut active, mut transform, state, is_suspended) in &mut vaulters {
        vaulter.bypass_change_detection().request = None;
        let mut finish = active.core.step(&vaulter.style, time.delta_secs(), &world.seen_by(entity));
        let pose = active.core.pose(&vaulter.style);
        active.poses = [active.poses[1], pose];
        match (state, finish) {
            // The game has moved the character, or taken it.
            (Some(mut state), _) if !state.is_lent || is_suspended => {
                (finish, state.is_lent) = (Some(active.core.cut_short(&vaulter.style)), false);
            }
            (Some(mut state), _) => {
                let feet = finish.map_or(pose.root, |finish| finish.feet);
                state.place(feet, pose.facing);
                (state.frames[1].feet, state.frames[1].facing, state.frames[1].eyes) =
                    (feet, pose.facing, pose.eyes);
                state.is_lent = finish.is_none();
                finish.inspect(|finish| state.resume(finish.velocity));
            }
            (None, Some(finish)) => transform.translation = finish.feet,
            (None, None) => {}
        }
        if let Some(finish) = finish {
            commands.entity(entity).try_remove::<InVault>();
            events.write(VaultEvent::Finished(entity, finish));
        }
    }
}

type Drawn = (
    &'static mut Transform,
    Option<&'static InVault>,
    Option<(&'static CharacterState, &'static Character)>,
    Option<&'static mut RigPose>,
);

fn place(mut bodies: Query<Drawn, Or<(With<Vaulter>, With<Character>)>>, time: Res<Time<Fixed>>) {
    for (mut transform, active, character, rig) in &mut bodies {
        let vault = active.map(|active| active.pose(&time));
        if let (Some(pose), None) = (vault, character) {
            (transform.translation, transform.rotation) = (pose.root, Quat::from_rotation_y(pose.facing));
        }
        if let Some(mut rig) = rig {
            *rig = RigPose {
                vault,
                ..character.map_or(*rig, |(state, character)| RigPose::of(state, &character.config))
            };
        }
    }
}

type Prober =
    (Entity, &'static Vaulter, &'static Transform, Option<(&'static CharacterState, &'static Intent)>);

fn draw_probes(
    vaulters: Query<Prober, Without<InVault>>,
    cameras: Query<&GlobalTransform, With<Camera3d>>,
    world: PhysicsWorld,
    mut gizmos: Gizmos,
) {
    let facing = cameras.iter().next().map_or(Quat::IDENTITY, GlobalTransform::rotation);
    for (entity, vaulter, transform, character) in
        vaulters.iter().filter(|prober| prober.1.draws_probes && prober.1.style.check().is_ok())
    {
        let mut sketch = Sketch::on();
        _ = Vaulting::begin(
            &vaulter.style,
            &approach(transform, character),
            &world.seen_by(entity),
            &mut sketch,
        );
        crate::sketch::draw(&mut sketch, facing, &mut gizmos);
    }
}
