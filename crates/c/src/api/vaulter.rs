//! Vaulting over the host's own colliders
//!
//! A vaulter is for a game that keeps its own character controller and its own physics. It asks about the world through
//! callbacks, so nothing has to be copied into Setpiece. While a vault lasts, turn your controller off and put the body
//! at the pose's root. A vaulter is for one thread at a time.

use std::{ffi::c_void, sync::Mutex};

use mechanics::{
    sketch::Sketch,
    vault::{Approach, Finish, Move, Pose, Refusal, Style, Vaulting},
};

use super::{abilities::SpVaultDef, body::SpPurpose, prelude::*};
use crate::boundary::host_world::HostWorld;

/// Why there is no vault or mantle, in the order that they are looked for.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub enum SpRefusal {
    /// There is one.
    #[default]
    None,
    /// Nothing that may be vaulted is within reach.
    NoObstacle,
    /// It is met too much from the side.
    BadAngle,
    TooHigh,
    TooLow,
    TooThick,
    /// Its top has no place for the hand.
    NoHandhold,
    /// There is no floor beyond it, or none on top of it to mantle onto.
    NoLanding,
    /// The capsule does not fit there.
    NoRoom,
    /// Something is in the way of the body.
    PathBlocked,
}

/// Where someone is in a vault or a mantle.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpVaultPose {
    /// The model's origin. It may be under the obstacle's top, since the legs are tucked up. When a vaulter's vault
    /// has just ended, it is where the feet are.
    pub root: SpVec3,
    pub facing: SpVec3,
    /// Where a first-person camera goes.
    pub eyes: SpVec3,
    /// Where each wrist goes, for the host's IK.
    pub left_wrist: SpVec3,
    pub right_wrist: SpVec3,
    /// How much each wrist is there, from 0 to 1.
    pub left_weight: f32,
    pub right_weight: f32,
    /// When a vaulter's vault has just ended, the velocity to go on with.
    pub velocity: SpVec3,
    /// Whether a vault or a mantle is under way.
    pub is_vaulting: Bool,
    pub is_mantle: Bool,
    /// Whether a vaulter's vault has ended in this step.
    pub has_ended: Bool,
    /// Whether it ended early, because something got in the way or the obstacle went.
    pub was_blocked: Bool,
}

/// Someone who wants to vault. Zero it, and set what you know.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpApproach {
    pub feet: SpVec3,
    pub facing: SpVec3,
    /// The way that they are steering. With none it is the way that they face.
    pub direction: SpVec3,
    pub velocity: SpVec3,
    /// How far they are crouching below their full height.
    pub ducked: f32,
    /// If they are in the air, how far they have risen over the floor that they left.
    pub risen: f32,
    pub is_airborne: Bool,
}

/// What a vaulter asks of the host.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpQuery {
    /// A surface to pass through, or zero. Always pass through the vaulter's own collider too.
    pub ignored_surface: u64,
    /// Its radius may be zero, for a ray.
    pub shape: SpCapsule,
    /// For a cast, the way to move the shape. Its length is 1.
    pub direction: SpVec3,
    /// For a cast, how far to move it.
    pub reach: f32,
    pub purpose: SpPurpose,
}

/// What the host's cast met. It comes zeroed.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpQueryHit {
    /// Any number but zero by which the host knows the collider, such as its instance id.
    pub surface: u64,
    /// How far the shape travelled.
    pub distance: f32,
    /// The point on the surface.
    pub point: SpVec3,
    /// From there towards the shape.
    pub normal: SpVec3,
    /// How that point is moving.
    pub velocity: SpVec3,
}

/// The host's physics. Each callback runs on the thread of the call that needs it, before that call returns, and must
/// not throw or jump out. Start from a zeroed struct.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpCallbacks {
    /// Passed to each callback. It must last as long as the vaulter.
    pub user: *mut c_void,
    /// Fills in the first surface that the shape meets as it moves, and returns whether there is one. A surface that
    /// the shape already touches is met only by moving farther in.
    pub cast:
        Option<unsafe extern "C" fn(user: *mut c_void, query: *const SpQuery, hit: *mut SpQueryHit) -> Bool>,
    /// Returns whether any surface is in the shape.
    pub overlaps: Option<unsafe extern "C" fn(user: *mut c_void, query: *const SpQuery) -> Bool>,
    /// Fills in where a surface is now, and returns false if it is gone. It may be null where nothing moves.
    pub locate:
        Option<unsafe extern "C" fn(user: *mut c_void, surface: u64, transform: *mut SpTransform) -> Bool>,
}

plain!(SpApproach, SpCallbacks);

struct Vaulter {
    style: Style,
    world: HostWorld,
    vaulting: Option<Vaulting>,
}

impl Object for Vaulter {
    const NAME: &str = "vaulter";
}

pub(crate) fn refusal_out(refusal: Refusal) -> SpRefusal {
    match refusal {
        Refusal::BadAngle => SpRefusal::BadAngle,
        Refusal::TooHigh => SpRefusal::TooHigh,
        Refusal::TooLow => SpRefusal::TooLow,
        Refusal::TooThick => SpRefusal::TooThick,
        Refusal::NoHandhold => SpRefusal::NoHandhold,
        Refusal::NoLanding => SpRefusal::NoLanding,
        Refusal::NoRoom => SpRefusal::NoRoom,
        Refusal::PathBlocked => SpRefusal::PathBlocked,
        _ => SpRefusal::NoObstacle,
    }
}

impl SpVaultPose {
    pub(super) fn of(frame: &Frame, pose: &Pose, style: &Style) -> Self {
        let [left, right] = pose.wrists(&style.clips);
        Self {
            root: frame.vector_out(pose.root),
            facing: frame.facing_out(pose.facing),
            eyes: frame.vector_out(pose.eyes),
            left_wrist: frame.vector_out(left.unwrap_or(pose.root)),
            right_wrist: frame.vector_out(right.unwrap_or(pose.root)),
            left_weight: if left.is_some() { pose.hand_weight } else { 0.0 },
            right_weight: if right.is_some() { pose.hand_weight } else { 0.0 },
            is_vaulting: 1,
            is_mantle: (pose.kind == Move::Mantle).into(),
            ..Self::default()
        }
    }

    fn ended(self, frame: &Frame, finish: Finish) -> Self {
        Self {
            root: frame.vector_out(finish.feet),
            left_weight: 0.0,
            right_weight: 0.0,
            velocity: frame.vector_out(finish.velocity),
            is_vaulting: 0,
            has_ended: 1,
            was_blocked: finish.was_blocked.into(),
            ..self
        }
    }
}

fn approach_in(frame: &Frame, approach: SpApproach) -> Result<Approach> {
    let direction = frame.direction_in("direction", approach.direction)?;
    let facing =
        frame.facing_in("facing", approach.facing)?.or(frame.facing_in("direction", approach.direction)?);
    // One who has fallen since they left the floor has risen by less than nothing.
    let risen = frame.length_in("risen", approach.risen.abs())?.copysign(approach.risen);
    Ok(Approach {
        feet: frame.vector_in("feet", approach.feet)?,
        facing: facing
            .ok_or_else(|| Error::argument("neither `facing` nor `direction` says which way to go"))?,
        direction,
        velocity: frame.vector_in("velocity", approach.velocity)?,
        ducked: frame.length_in("ducked", approach.ducked)?,
        risen: (approach.is_airborne != 0).then_some(risen),
    })
}

/// Makes a vaulter. `size` is that of the callbacks.
///
/// You own it, and end it with `sp_vaulter_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_vaulter_create(
    context: SpContext,
    def: In<SpVaultDef>,
    callbacks: In<SpCallbacks>,
    size: usize,
    vaulter: Out<SpVaulter>,
) -> SpResult {
    call(|| {
        let output = vaulter.check("vaulter")?;
        let frame = context.frame()?;
        let none = SpCallbacks { user: std::ptr::null_mut(), cast: None, overlaps: None, locate: None };
        let world = HostWorld::new(frame, callbacks.read_sized("callbacks", size, none)?)?;
        let made = Vaulter { style: SpVaultDef::read_style(&frame, def, None)?, world, vaulting: None };
        output.write(SpVaulter { id: registry::insert(Mutex::new(made))? });
        Ok(())
    })
}

/// Looks for a way over whatever is ahead, or else onto it, and begins it. `refusal` says why there is none, which is
/// no error. It is an error while a vault is under way. The vaulter's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_vaulter_try(
    vaulter: SpVaulter,
    approach: In<SpApproach>,
    size: usize,
    refusal: Out<SpRefusal>,
) -> SpResult {
    call(|| {
        registry::change(vaulter.id, |vaulter: &mut Vaulter| {
            let output = refusal.check("refusal")?;
            let approach = approach.read_sized("approach", size, SpApproach::default())?;
            let approach = approach_in(&vaulter.world.frame, approach)?;
            if vaulter.vaulting.is_some() {
                return Err(Error::argument("a vault is under way: step it to its end, or cancel it"));
            }
            let begun = Vaulting::begin(&vaulter.style, &approach, &vaulter.world, &mut Sketch::default());
            vaulter.world.take_error()?;
            vaulter.vaulting = begun.ok();
            output.write(begun.err().map_or(SpRefusal::None, refusal_out));
            Ok(())
        })
    })
}

/// Moves a vault on by some seconds, from 0 to 1. With none under way, the pose is all zero. The vaulter's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_vaulter_step(
    vaulter: SpVaulter,
    seconds: f32,
    pose: Out<SpVaultPose>,
    size: usize,
) -> SpResult {
    call(|| {
        registry::change(vaulter.id, |vaulter: &mut Vaulter| {
            let output = pose.check_sized("pose", size)?;
            let seconds = seconds_in(seconds)?;
            let Some(mut vaulting) = vaulter.vaulting else {
                output.write(SpVaultPose::default());
                return Ok(());
            };
            let finish = vaulting.step(&vaulter.style, seconds, &vaulter.world);
            vaulter.world.take_error()?;
            let frame = &vaulter.world.frame;
            let now = SpVaultPose::of(frame, &vaulting.pose(&vaulter.style), &vaulter.style);
            vaulter.vaulting = finish.is_none().then_some(vaulting);
            output.write(finish.map_or(now, |finish| now.ended(frame, finish)));
            Ok(())
        })
    })
}

/// Drops any vault that is under way, as when the player dies or is teleported. The vaulter's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_vaulter_cancel(vaulter: SpVaulter) -> SpResult {
    call(|| {
        registry::change(vaulter.id, |vaulter: &mut Vaulter| {
            vaulter.vaulting = None;
            Ok(())
        })
    })
}

/// Ends a vaulter. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_vaulter_destroy(vaulter: SpVaulter) -> SpResult {
    call(|| registry::remove::<Mutex<Vaulter>>(vaulter.id))
}
