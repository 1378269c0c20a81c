//! Players
//!
//! A player walks, runs, crouches, jumps, swims, climbs, vaults and mantles, rides lifts, and sets off the level's things.
//! Players do not block each other.

use glam::{Vec3Swizzles, vec3};
use mechanics::{
    character::{CharacterInput, Stance},
    logic::{Attack, Visitor},
    player,
};
use setpiece_level::play::Control;

use super::{
    abilities::{SpPlayerDef, SpVaultDef},
    prelude::*,
    vaulter::SpVaultPose,
    world::change_world_of,
};
use crate::world::players::Player;

/// What a player is asked to do. Zero it, and set what you need.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpPlayerInput {
    /// Which way to go, in the world. A length of 1 is full speed, and its upward part is ignored.
    pub walk: SpVec3,
    /// Which way to face, as in first person. With none they turn to where they are going.
    pub face: SpVec3,
    /// Which way their camera looks, which a stalking crawler avoids. With none it is the way that they face.
    pub look: SpVec3,
    /// Where a shot begins.
    pub shot_from: SpVec3,
    /// Unless it is zero, a shot goes this way in the next step, and sets off the first thing that it hits if that is
    /// shootable.
    pub shot_direction: SpVec3,
    /// The index of the monster that they fight.
    pub monster: u32,
    /// Whether they defeat that monster in the next step, if it is awake.
    pub fights: Bool,
    /// Held.
    pub run: Bool,
    /// Held. A swimmer dives.
    pub crouch: Bool,
    /// Held: each press is one jump or vault, even if it comes and goes between two steps. A swimmer rises.
    pub jump: Bool,
}

plain!(SpPlayerInput);

/// What holds a player up.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum SpStance {
    Grounded,
    /// A slope that is too steep.
    Sliding,
    Airborne,
    Swimming,
    /// A ladder.
    Climbing,
    /// A vault or a mantle.
    Vaulting,
}

/// Where a player is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpPlayerState {
    /// The body that they stand on, or zero.
    pub ground_body: SpBody,
    /// The level's thing that they stand on, or `SP_NONE`.
    pub ground_thing: u32,
    /// The origin of their model.
    pub feet: SpVec3,
    pub facing: SpVec3,
    /// Where a first-person camera goes.
    pub eyes: SpVec3,
    /// Their own velocity, without that of what carries them.
    pub velocity: SpVec3,
    /// Their height now, which is less while they crouch.
    pub height: f32,
    /// The depth of any water over their feet.
    pub water_depth: f32,
    /// The sum of the radians that floors have turned them about the up axis. Turn the camera as this changes.
    pub turned: f32,
    pub stance: SpStance,
    /// Whether a ladder is within their reach.
    pub is_at_ladder: Bool,
}

impl SpPlayerInput {
    pub(super) fn of(frame: &Frame, control: Control) -> Self {
        let CharacterInput { walk, face, run, crouch, jump, .. } = control.input;
        let mut input = Self {
            walk: frame.direction_out(vec3(walk.x, 0.0, walk.y)),
            face: face.map(|yaw| frame.facing_out(yaw)).unwrap_or_default(),
            run: run.into(),
            crouch: crouch.into(),
            jump: jump.into(),
            ..Self::default()
        };
        match control.attack {
            Some(Attack::Shot { from, direction }) => {
                input.shot_from = frame.vector_out(from);
                input.shot_direction = frame.direction_out(direction);
            }
            Some(Attack::Fight(monster)) => {
                input.monster = monster as u32;
                input.fights = 1;
            }
            _ => {}
        }
        input
    }

    fn control(&self, frame: &Frame, thing_count: usize) -> Result<Control> {
        let input = CharacterInput {
            walk: frame.direction_in("walk", self.walk)?.xz(),
            face: frame.facing_in("face", self.face)?,
            run: self.run != 0,
            crouch: self.crouch != 0,
            jump: self.jump != 0,
            water_depth: 0.0,
        };
        let mut attack = None;
        if self.shot_direction != SpVec3::default() {
            let from = frame.vector_in("shot_from", self.shot_from)?;
            let direction = frame.unit_direction_in("shot_direction", self.shot_direction)?;
            attack = Some(Attack::Shot { from, direction });
        } else if self.fights != 0 {
            attack = Some(Attack::Fight(index_in("monster", self.monster, thing_count)?));
        }
        Ok(Control { input, attack })
    }
}

impl SpPlayer {
    fn change(self, action: impl FnOnce(&Frame, &mut Player) -> Result) -> Result {
        change_world_of("player", self.id, |world| action(&world.frame, world.players.all.find(self.id)?))
    }
}

fn stance_out(player: &player::Player) -> SpStance {
    if player.vaulting().is_some() {
        return SpStance::Vaulting;
    }
    match player.character.stance() {
        Stance::Grounded(_) => SpStance::Grounded,
        Stance::Sliding => SpStance::Sliding,
        Stance::Swimming => SpStance::Swimming,
        Stance::Climbing => SpStance::Climbing,
        _ => SpStance::Airborne,
    }
}

/// Adds a player to a world. They find the floor in their first step.
///
/// The world owns them, and `sp_player_destroy` ends them sooner. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_create(world: SpWorld, def: In<SpPlayerDef>, player: Out<SpPlayer>) -> SpResult {
    call(|| {
        world.change(|world| {
            let output = player.check("player")?;
            let frame = world.frame;
            let def = SpPlayerDef::read(&frame, def)?;
            let facing = frame.facing_in("facing", def.facing)?.unwrap_or_default();
            let made = Player {
                config: def.config(&frame)?,
                state: player::Player::new(frame.vector_in("feet", def.feet)?, facing),
                visitor: Visitor::default(),
                input: CharacterInput::default(),
                look: None,
                is_prey: def.is_prey != 0,
                is_moved_by_host: def.is_moved_by_host != 0,
            };
            let number = world.next_number()?;
            world.players.all.insert(number, made);
            output.write(world.naming().player(number));
            Ok(())
        })
    })
}

/// Changes what a player can do, as for a power-up. They stay where they are, and a vault that was tuned goes back to
/// the def's. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_set_def(player: SpPlayer, def: In<SpPlayerDef>) -> SpResult {
    call(|| {
        player.change(|frame, player| {
            let def = SpPlayerDef::read(frame, def)?;
            player.config = def.config(frame)?;
            player.is_prey = def.is_prey != 0;
            player.is_moved_by_host = def.is_moved_by_host != 0;
            Ok(())
        })
    })
}

/// Tunes a player's vault and mantle. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_set_vault(player: SpPlayer, def: In<SpVaultDef>) -> SpResult {
    call(|| {
        player.change(|frame, player| {
            player.config.vault = Some(SpVaultDef::read_style(frame, def, Some(&player.config))?);
            Ok(())
        })
    })
}

/// Sets what a player does from the next step on. A shot or a fight happens once. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_set_input(player: SpPlayer, input: In<SpPlayerInput>, size: usize) -> SpResult {
    call(|| {
        change_world_of("player", player.id, |world| {
            let player = world.players.all.find(player.id)?;
            let input = input.read_sized("input", size, SpPlayerInput::default())?;
            let control = input.control(&world.frame, world.things.count())?;
            player.look = world.frame.direction_in("look", input.look)?.try_normalize();
            if control.input.jump && !player.input.jump {
                player.state.press_jump();
            }
            player.input = control.input;
            player.visitor.attack = control.attack.or(player.visitor.attack);
            Ok(())
        })
    })
}

/// Gives where a player is to be drawn. `share` is how much of the time from the last step to the next has gone, from
/// 0 to 1, and blends the last two steps. With 1 it is exactly where the last step left them. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_get_state(
    player: SpPlayer,
    share: f32,
    state: Out<SpPlayerState>,
    size: usize,
) -> SpResult {
    call(|| {
        change_world_of("player", player.id, |world| {
            let frame = world.frame;
            let player = world.players.all.find(player.id)?;
            let drawn = player.drawn(number_in("share", share, 0.0, 1.0)?);
            let ground = player.state.character.ground();
            let mut now = SpPlayerState {
                ground_body: SpBody::default(),
                ground_thing: SP_NONE,
                feet: frame.vector_out(drawn.feet),
                facing: frame.facing_out(drawn.facing),
                eyes: frame.vector_out(drawn.eyes),
                velocity: frame.vector_out(player.state.character.velocity()),
                height: frame.length_out(player.body().height),
                water_depth: frame.length_out(player.visitor.surroundings.water_depth),
                turned: drawn.turned * frame.turn_sign(),
                stance: stance_out(&player.state),
                is_at_ladder: player.visitor.surroundings.ladder.is_some().into(),
            };
            if let Some(ground) = ground {
                now.ground_body = world.naming().body(ground.surface);
                now.ground_thing = world.naming().thing(ground.surface);
            }
            state.check_sized("state", size)?.write(now);
            Ok(())
        })
    })
}

/// Gives a player's pose in a vault, blended in the same way. It is all zero when they are in none.
///
/// The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_get_vault_pose(
    player: SpPlayer,
    share: f32,
    pose: Out<SpVaultPose>,
    size: usize,
) -> SpResult {
    call(|| {
        player.change(|frame, player| {
            let drawn = player.drawn(number_in("share", share, 0.0, 1.0)?);
            let now = match (&drawn.vault, &player.config.vault) {
                (Some(pose), Some(style)) => SpVaultPose::of(frame, pose, style),
                _ => SpVaultPose::default(),
            };
            pose.check_sized("pose", size)?.write(now);
            Ok(())
        })
    })
}

/// Puts a player somewhere else, at rest. With no facing they keep the one that they have. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_place(player: SpPlayer, feet: SpVec3, facing: SpVec3) -> SpResult {
    call(|| {
        player.change(|frame, player| {
            let facing = frame.facing_in("facing", facing)?.unwrap_or(player.state.character.facing());
            player.state.place(frame.vector_in("feet", feet)?, facing);
            Ok(())
        })
    })
}

/// Throws a player at a velocity, as a jump pad or a blast does. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_launch(player: SpPlayer, velocity: SpVec3) -> SpResult {
    call(|| {
        player.change(|frame, player| {
            player.state.launch(frame.vector_in("velocity", velocity)?);
            Ok(())
        })
    })
}

/// Gives how many of an item a player has. A key goes by its name, and a pickup by its class. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_get_item(player: SpPlayer, item: Text, amount: Out<u32>) -> SpResult {
    call(|| {
        player.change(|_, player| {
            amount.check("amount")?.write(player.visitor.inventory.count(item.read("item")?));
            Ok(())
        })
    })
}

/// Sets how many of an item a player has. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_set_item(player: SpPlayer, item: Text, amount: u32) -> SpResult {
    call(|| {
        player.change(|_, player| {
            let item = item.read("item")?;
            player.visitor.inventory.remove(item);
            if amount > 0 {
                player.visitor.inventory.add(item, amount);
            }
            Ok(())
        })
    })
}

/// Takes a player out of their world. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_destroy(player: SpPlayer) -> SpResult {
    call(|| change_world_of("player", player.id, |world| world.players.all.destroy(player.id).map(drop)))
}
