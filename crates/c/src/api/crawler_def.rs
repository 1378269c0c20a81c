//! What a crawler is like

use mechanics::{crawler::CrawlerConfig, world::Bounds};

use super::prelude::*;

/// The size, gait and temper of a crawler, and where it is let go.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpCrawlerDef {
    /// Set by `sp_crawler_def_init`.
    pub size: usize,
    /// Decides where it roams.
    pub seed: u64,
    /// A point on a floor, by any surface, or in the air.
    pub position: SpVec3,
    /// Two opposite corners of a box that it finds its way inside. While they are equal, it goes anywhere.
    pub territory_min: SpVec3,
    pub territory_max: SpVec3,
    /// Multiplies its body, legs, stride, leap and pounce, and leaves its speeds and senses alone. At 1 its ball is
    /// 0.8 m wide and its legs span 2 m. From 0.05 to 25.
    pub scale: f32,
    /// 0.01 to 50 m/s, as `chase_speed` and `stalk_speed` are.
    pub roam_speed: f32,
    /// When it chases, is lured or flees.
    pub chase_speed: f32,
    /// How quickly its speed follows its wish, 1 to 100 a second.
    pub agility: f32,
    /// How quickly it turns, 1 to 100 a second.
    pub turn_rate: f32,
    /// How it falls with nothing in reach, 0 to 200 m/s/s.
    pub gravity: f32,
    /// The chance that it stops for a moment at each crumb while it roams, 0 to 1.
    pub hesitation: f32,
    /// Seconds that a slow step takes, 0.02 to 2.
    pub step_time: f32,
    /// 0 to 1,000 m.
    pub sight_range: f32,
    /// Radians from the middle of its cone of sight to the edge, 0.01 to 1.5.
    pub sight_angle: f32,
    /// Seconds that prey must be out of sight to be lost, 0 to 60.
    pub memory: f32,
    /// Seconds that it searches where it lost its prey, 0 to 600.
    pub search_time: f32,
    /// How far off its prey is when its closeness falls to zero, 0.1 to 1,000 m.
    pub closeness_range: f32,
    /// Lower it to give the player longer to notice.
    pub stalk_speed: f32,
    /// Watched from farther than this, it freezes. Watched from nearer, it charges.
    pub stalk_freeze_distance: f32,
    /// Radians from the middle of a player's view within which it counts as watched, 0 to 3.
    pub stalk_watch_angle: f32,
    /// Seconds of being stared at after which it charges anyway, 0 to 3,600.
    pub stalk_patience: f32,
    /// How much it prefers ceilings and cover, 0 to 20. At 0 it takes the shortest way.
    pub stalk_stealth: f32,
    /// Seconds that prey must be out of sight to be lost while it stalks, 0 to 60.
    pub stalk_memory: f32,
    /// Its longest leap between surfaces. Lower it to keep a place beyond a gap safe.
    pub leap_range: f32,
    /// 0.1 to 100 m/s, as `pounce_speed` is.
    pub leap_speed: f32,
    /// Seconds that it crouches before a leap, 0 to 10.
    pub leap_crouch_time: f32,
    /// Its longest pounce.
    pub pounce_range: f32,
    /// Seconds that it rears before a pounce, 0 to 10. Its aim is fixed meanwhile, so more is easier to dodge.
    pub pounce_rear_time: f32,
    pub pounce_speed: f32,
    /// Seconds that it lies still after a miss, 0 to 60.
    pub pounce_recovery_time: f32,
    /// Multiplies the range of every noise, 0 to 100.
    pub hearing_keenness: f32,
    /// The share of a noise's range that is left behind a wall, 0 to 1.
    pub hearing_through_walls: f32,
    /// Seconds that it listens before it goes to look, 0 to 10.
    pub hearing_listen_time: f32,
    /// Whether it creeps up on prey that is far off. If not, it takes the shortest way.
    pub stalks: Bool,
    pub leaps: Bool,
    /// If not, it runs up and touches its prey.
    pub pounces: Bool,
    pub hears: Bool,
}

/// One leg. Its places are measured from the crawler's centre, in the context's unit, with x to the crawler's right,
/// y away from its surface and z forward, whatever the context's axes are.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpLeg {
    /// Where it joins the body.
    pub hip: SpVec3,
    /// Where its foot rests. Only x and z count.
    pub foot: SpVec3,
    /// From hip to foot when it is straight.
    pub length: f32,
}

plain!(SpCrawlerDef, SpLeg);

impl SpCrawlerDef {
    fn fields<'a>(&'a mut self, config: &'a mut CrawlerConfig) -> Vec<Field<'a>> {
        let CrawlerConfig { stalk, leap, pounce, hearing, .. } = config;
        vec![
            Field::length("roam_speed", &mut self.roam_speed, &mut config.roam_speed),
            Field::length("chase_speed", &mut self.chase_speed, &mut config.chase_speed),
            Field::plain("agility", &mut self.agility, &mut config.agility),
            Field::plain("turn_rate", &mut self.turn_rate, &mut config.turn_rate),
            Field::length("gravity", &mut self.gravity, &mut config.gravity),
            Field::plain("hesitation", &mut self.hesitation, &mut config.hesitation),
            Field::plain("step_time", &mut self.step_time, &mut config.step_time),
            Field::length("sight_range", &mut self.sight_range, &mut config.sight_range),
            Field::plain("sight_angle", &mut self.sight_angle, &mut config.sight_angle),
            Field::plain("memory", &mut self.memory, &mut config.memory),
            Field::plain("search_time", &mut self.search_time, &mut config.search_time),
            Field::length("closeness_range", &mut self.closeness_range, &mut config.closeness_range),
            Field::length("stalk_speed", &mut self.stalk_speed, &mut stalk.speed),
            Field::length(
                "stalk_freeze_distance",
                &mut self.stalk_freeze_distance,
                &mut stalk.freeze_distance,
            ),
            Field::plain("stalk_watch_angle", &mut self.stalk_watch_angle, &mut stalk.watch_angle),
            Field::plain("stalk_patience", &mut self.stalk_patience, &mut stalk.patience),
            Field::plain("stalk_stealth", &mut self.stalk_stealth, &mut stalk.stealth),
            Field::plain("stalk_memory", &mut self.stalk_memory, &mut stalk.memory),
            Field::length("leap_range", &mut self.leap_range, &mut leap.range),
            Field::length("leap_speed", &mut self.leap_speed, &mut leap.speed),
            Field::plain("leap_crouch_time", &mut self.leap_crouch_time, &mut leap.crouch_time),
            Field::length("pounce_range", &mut self.pounce_range, &mut pounce.range),
            Field::plain("pounce_rear_time", &mut self.pounce_rear_time, &mut pounce.rear_time),
            Field::length("pounce_speed", &mut self.pounce_speed, &mut pounce.speed),
            Field::plain("pounce_recovery_time", &mut self.pounce_recovery_time, &mut pounce.recovery_time),
            Field::plain("hearing_keenness", &mut self.hearing_keenness, &mut hearing.keenness),
            Field::plain(
                "hearing_through_walls",
                &mut self.hearing_through_walls,
                &mut hearing.through_walls,
            ),
            Field::plain("hearing_listen_time", &mut self.hearing_listen_time, &mut hearing.listen_time),
        ]
    }

    pub(super) fn defaults(frame: &Frame) -> Self {
        let mut config = CrawlerConfig::default();
        let mut def = Self {
            scale: 1.0,
            stalks: config.stalk.enabled.into(),
            leaps: config.leap.enabled.into(),
            pounces: config.pounce.enabled.into(),
            hears: config.hearing.enabled.into(),
            ..Self::default()
        };
        frame.fields_out(def.fields(&mut config));
        def
    }

    pub(super) fn config(mut self, frame: &Frame) -> Result<CrawlerConfig> {
        let mut config = CrawlerConfig::default();
        frame.fields_in(self.fields(&mut config));
        config.stalk.enabled = self.stalks != 0;
        config.leap.enabled = self.leaps != 0;
        config.pounce.enabled = self.pounces != 0;
        config.hearing.enabled = self.hears != 0;
        let mut config = config.scaled(number_in("scale", self.scale, 0.05, 25.0)?);
        match config.check() {
            Ok(()) => Ok(config),
            Err(error) => Err(frame.explain(&error, &self.fields(&mut config))),
        }
    }

    pub(super) fn territory(&self, frame: &Frame) -> Result<Option<Bounds>> {
        let corners = [
            frame.vector_in("territory_min", self.territory_min)?,
            frame.vector_in("territory_max", self.territory_max)?,
        ];
        Ok((corners[0] != corners[1]).then(|| Bounds::around(corners)))
    }
}

/// Fills a def with the built-in creature, at the origin. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_crawler_def_init(context: SpContext, def: Out<SpCrawlerDef>, size: usize) -> SpResult {
    call(|| {
        let defaults = SpCrawlerDef::defaults(&context.frame()?);
        def.check_sized("def", size)?.write(SpCrawlerDef { size, ..defaults });
        Ok(())
    })
}
