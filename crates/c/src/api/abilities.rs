//! What a player can do
//!
//! One def serves the player in a world and the bake and audit of their level, so that the three agree. Where a comment
//! gives a length, it is in metres, and the field is in the context's unit.

use mechanics::{
    player::PlayerConfig,
    vault::{Style, VaultConfig},
};
use setpiece_level::{Walker, WalkerSettings};

use super::prelude::*;

/// The size and feel of a player, and where they begin.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpPlayerDef {
    /// Set by `sp_player_def_init` or `sp_level_get_player_def`.
    pub size: usize,
    /// Where their lowest point begins.
    pub feet: SpVec3,
    /// The way that they begin facing.
    pub facing: SpVec3,
    /// Of their capsule, 0.05 to 10 m. They fit a doorway twice as wide.
    pub radius: f32,
    /// From twice `radius` to 20 m.
    pub height: f32,
    /// From twice `radius` to `height`.
    pub crouch_height: f32,
    /// The highest step that they walk up. Their feet also cling to floor this far below.
    pub step: f32,
    /// The steepest floor, 0 to 1.4 radians. On a steeper one they slide.
    pub slope: f32,
    /// 0 to 100 m/s, as each of the speeds is.
    pub walk_speed: f32,
    pub run_speed: f32,
    pub crouch_speed: f32,
    pub swim_speed: f32,
    /// On a ladder. Zero leaves ladders alone.
    pub climb_speed: f32,
    /// How quickly their speed follows the stick on the ground, 0 to 1,000 a second. Less is icier.
    pub grip: f32,
    /// The same in the air. Zero commits them to a jump.
    pub air_grip: f32,
    /// 0 to 50 m.
    pub jump_height: f32,
    /// 0 to 200 m/s/s. More makes the same jump snappier.
    pub gravity: f32,
    /// Seconds after leaving a ledge in which a jump still works, 0 to 1.
    pub coyote_time: f32,
    /// Seconds before landing in which a jump is remembered, 0 to 1.
    pub jump_buffer: f32,
    /// How quickly they turn to where they are going, 0 to 1,000 a second.
    pub turn_rate: f32,
    /// From one rung of a ladder to the next, 0.05 to 5 m.
    pub rung_spacing: f32,
    /// Kilograms. Raise it to shove heavier things.
    pub mass: f32,
    /// The highest ledge that they pull themselves onto, 0.2 to 10 m, or zero for none. A person reaches about 2.2 m.
    pub mantle: f32,
    /// Whether they vault when they jump at a low obstacle. `sp_player_set_vault` tunes it.
    pub can_vault: Bool,
    /// Whether crawlers hunt them.
    pub is_prey: Bool,
    /// Whether the host's own controller moves them, and says where with `sp_player_place`. They still open doors,
    /// take keys and are hunted. The host obeys their events of being thrown and teleported.
    pub is_moved_by_host: Bool,
}

/// What may be vaulted or mantled, and how the move is played. Heights count from the feet.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpVaultDef {
    /// Set by `sp_vault_def_init`.
    pub size: usize,
    /// Of the capsule, 0.15 to 2 m. A player's own takes its place.
    pub radius: f32,
    /// Of the capsule, from twice `radius` to 10 m. A player's own takes its place.
    pub height: f32,
    /// The lowest obstacle, 0.2 to 10 m. Keep it over the highest step.
    pub min_height: f32,
    /// The highest, up to 10 m. More looks superhuman.
    pub max_height: f32,
    /// The thickest, 0 to 5 m. More slides over tables and cars.
    pub max_thickness: f32,
    /// The room that is needed over the top, from twice `radius` to 10 m. Less dives through windows.
    pub clearance: f32,
    /// From the feet to the obstacle, from `radius` to 10 m. More is more forgiving.
    pub reach: f32,
    /// Radians from square on, 0 to 1.2.
    pub max_angle: f32,
    /// How far the landing may be above or below the take-off, 0 to 10 m.
    pub max_landing: f32,
    /// How far below the take-off the floor may be, for a vault that ends in a fall, 0 to 100 m. Set it to zero where
    /// rails are meant to keep the player in.
    pub max_drop: f32,
    /// How far past the obstacle they land where there is room, 0 to 10 m.
    pub landing_distance: f32,
    /// How far to either side they try when the way ahead fails, 0 to 3 m.
    pub sidestep: f32,
    /// The highest ledge that is mantled, 0.2 to 10 m, or zero for none.
    pub mantle: f32,
    /// The lowest ledge that is mantled, 0.2 to 10 m. Raise it to leave more to the jump, which is quicker.
    pub min_mantle: f32,
    /// Seconds in which the body moves and turns onto the vault's line, 0 to 1.
    pub line_up: f32,
    /// The speed from which a vault is a running one.
    pub running_speed: f32,
    /// Seconds of a run that are added to the reach and the landing, 0 to 1. More is a longer dive.
    pub stride: f32,
    /// How much faster a mantle is played at a run, 0.1 to 4.
    pub hurry: f32,
    /// Seconds in which a hand's weight comes in and goes out, 0 to 1.
    pub hand_ramp: f32,
    /// Clear this for someone who only mantles.
    pub can_vault: Bool,
}

plain!(SpPlayerDef, SpVaultDef);

impl SpPlayerDef {
    fn fields<'a>(&'a mut self, config: &'a mut PlayerConfig, mantle: &'a mut f32) -> Vec<Field<'a>> {
        let body = &mut config.character;
        vec![
            Field::length("radius", &mut self.radius, &mut body.radius),
            Field::length("height", &mut self.height, &mut body.height),
            Field::length("crouch_height", &mut self.crouch_height, &mut body.crouch_height),
            Field::length("step", &mut self.step, &mut body.step),
            Field::plain("slope", &mut self.slope, &mut body.slope),
            Field::length("walk_speed", &mut self.walk_speed, &mut body.walk_speed),
            Field::length("run_speed", &mut self.run_speed, &mut body.run_speed),
            Field::length("crouch_speed", &mut self.crouch_speed, &mut body.crouch_speed),
            Field::length("swim_speed", &mut self.swim_speed, &mut body.swim_speed),
            Field::length("climb_speed", &mut self.climb_speed, &mut config.climb_speed),
            Field::plain("grip", &mut self.grip, &mut body.grip),
            Field::plain("air_grip", &mut self.air_grip, &mut body.air_grip),
            Field::length("jump_height", &mut self.jump_height, &mut body.jump_height),
            Field::length("gravity", &mut self.gravity, &mut body.gravity),
            Field::plain("coyote_time", &mut self.coyote_time, &mut body.coyote_time),
            Field::plain("jump_buffer", &mut self.jump_buffer, &mut body.jump_buffer),
            Field::plain("turn_rate", &mut self.turn_rate, &mut body.turn_rate),
            Field::length("rung_spacing", &mut self.rung_spacing, &mut config.rung_spacing),
            Field::plain("mass", &mut self.mass, &mut config.mass),
            Field::length("mantle", &mut self.mantle, mantle),
        ]
    }

    pub(crate) fn of(frame: &Frame, mut config: PlayerConfig) -> Self {
        let sensor = config.vault.as_ref().map(|style| style.sensor);
        let mut mantle = sensor.and_then(|sensor| sensor.mantle).unwrap_or(0.0);
        let mut def = Self {
            facing: frame.facing_out(0.0),
            can_vault: sensor.is_some_and(|sensor| sensor.vaults).into(),
            is_prey: 1,
            ..Self::default()
        };
        frame.fields_out(def.fields(&mut config, &mut mantle));
        def
    }

    pub(crate) fn read(frame: &Frame, def: In<Self>) -> Result<Self> {
        def.read_def("def", Self::of(frame, PlayerConfig::default()))
    }

    pub(crate) fn config(mut self, frame: &Frame) -> Result<PlayerConfig> {
        let mut config = PlayerConfig::default();
        let mut mantle = 0.0;
        frame.fields_in(self.fields(&mut config, &mut mantle));

        let mut moves = WalkerSettings::default();
        moves.vault = Some(self.can_vault != 0);
        moves.mantle = (mantle != 0.0).then_some(mantle);
        let sensor = moves.applied_to(Walker::of(&config)).vaulting;
        config.vault = sensor.map(|sensor| Style { sensor, ..Style::default() });

        match config.check() {
            Ok(()) => Ok(config),
            Err(error) => Err(frame.explain(&error, &self.fields(&mut config, &mut mantle))),
        }
    }
}

impl SpVaultDef {
    fn fields<'a>(&'a mut self, style: &'a mut Style, mantle: &'a mut f32) -> Vec<Field<'a>> {
        let Style { sensor, motion, .. } = style;
        vec![
            Field::length("radius", &mut self.radius, &mut sensor.radius),
            Field::length("height", &mut self.height, &mut sensor.height),
            Field::length("min_height", &mut self.min_height, &mut sensor.min_height),
            Field::length("max_height", &mut self.max_height, &mut sensor.max_height),
            Field::length("max_thickness", &mut self.max_thickness, &mut sensor.max_thickness),
            Field::length("clearance", &mut self.clearance, &mut sensor.clearance),
            Field::length("reach", &mut self.reach, &mut sensor.reach),
            Field::plain("max_angle", &mut self.max_angle, &mut sensor.max_angle),
            Field::length("max_landing", &mut self.max_landing, &mut sensor.max_landing),
            Field::length("max_drop", &mut self.max_drop, &mut sensor.max_drop),
            Field::length("landing_distance", &mut self.landing_distance, &mut sensor.landing_distance),
            Field::length("sidestep", &mut self.sidestep, &mut sensor.sidestep),
            Field::length("mantle", &mut self.mantle, mantle),
            Field::length("min_mantle", &mut self.min_mantle, &mut sensor.min_mantle),
            Field::plain("line_up", &mut self.line_up, &mut motion.line_up),
            Field::length("running_speed", &mut self.running_speed, &mut motion.running_speed),
            Field::plain("stride", &mut self.stride, &mut motion.stride),
            Field::plain("hurry", &mut self.hurry, &mut motion.hurry),
            Field::plain("hand_ramp", &mut self.hand_ramp, &mut motion.hand_ramp),
        ]
    }

    fn defaults(frame: &Frame) -> Self {
        let mut def = Self { can_vault: 1, ..Self::default() };
        frame.fields_out(def.fields(&mut Style::default(), &mut 0.0));
        def
    }

    /// Reads a def. A player's vault takes the size of that player.
    pub(crate) fn read_style(frame: &Frame, def: In<Self>, player: Option<&PlayerConfig>) -> Result<Style> {
        let mut def = def.read_def("def", Self::defaults(frame))?;
        let sensor = VaultConfig { vaults: def.can_vault != 0, ..VaultConfig::default() };
        let mut style = Style { sensor, ..Style::default() };
        let mut mantle = 0.0;
        frame.fields_in(def.fields(&mut style, &mut mantle));
        style.sensor.mantle = (mantle != 0.0).then_some(mantle);
        if let Some(player) = player {
            style.fit_body(player.character.radius, player.character.height);
            def.radius = frame.length_out(player.character.radius);
            def.height = frame.length_out(player.character.height);
        }
        match style.check() {
            Ok(()) => Ok(style),
            Err(error) => Err(frame.explain(&error, &def.fields(&mut style, &mut mantle))),
        }
    }
}

/// Fills a def with a person's size and pace, at the origin. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_player_def_init(context: SpContext, def: Out<SpPlayerDef>, size: usize) -> SpResult {
    call(|| {
        let defaults = SpPlayerDef::of(&context.frame()?, PlayerConfig::default());
        def.check_sized("def", size)?.write(SpPlayerDef { size, ..defaults });
        Ok(())
    })
}

/// Fills a def with a person's vault. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_vault_def_init(context: SpContext, def: Out<SpVaultDef>, size: usize) -> SpResult {
    call(|| {
        let defaults = SpVaultDef::defaults(&context.frame()?);
        def.check_sized("def", size)?.write(SpVaultDef { size, ..defaults });
        Ok(())
    })
}
