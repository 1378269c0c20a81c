//! The crawler's settings, for the inspector.

use setpiece::crawler::{CrawlerConfig, HearingConfig, LeapConfig, PounceConfig, StalkConfig};

use crate::shell::prelude::*;

/// The size, gait and temper of a crawler. Many crawlers can share one.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct SetpieceCrawlerConfig {
    /// A factor on its body, its stride, its leap and its pounce together. The built-in creature is scaled by it.
    #[export(range = (0.1, 10.0, 0.01))]
    #[init(val = 1.0)]
    size: f32,

    /// How fast it roams.
    #[export_group(name = "Movement")]
    #[export(range = (0.01, 50.0, 0.01, suffix = "m/s"))]
    #[init(val = usual().roam_speed)]
    roam_speed: f32,
    /// How fast it chases, flees, or goes to a lure. The default player walks at 2.6 m/s, and runs at 5.5.
    #[export(range = (0.01, 50.0, 0.01, suffix = "m/s"))]
    #[init(val = usual().chase_speed)]
    chase_speed: f32,
    /// How quickly its speed follows its wish. Less is heavier.
    #[export(range = (1.0, 100.0, 0.1, suffix = "/s"))]
    #[init(val = usual().agility)]
    agility: f32,
    /// How quickly it turns, and turns its underside to a surface.
    #[export(range = (1.0, 100.0, 0.1, suffix = "/s"))]
    #[init(val = usual().turn_rate)]
    turn_rate: f32,
    /// How it falls when it has nothing in reach.
    #[export(range = (0.0, 200.0, 0.1, suffix = "m/s²"))]
    #[init(val = usual().gravity)]
    gravity: f32,
    /// The chance that it freezes for a moment at a crumb while it roams.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = usual().hesitation)]
    hesitation: f32,

    /// The radius of the ball that collides, at a size of 1.
    #[export_group(name = "Body")]
    #[export(range = (0.02, 10.0, 0.01, suffix = "m"))]
    #[init(val = usual().radius)]
    radius: f32,
    /// How far from a surface its centre rides, from its radius to four times that.
    #[export(range = (0.02, 40.0, 0.01, suffix = "m"))]
    #[init(val = usual().height)]
    height: f32,
    /// How far from its centre it can grip, from twice its height to ten times.
    #[export(range = (0.04, 100.0, 0.01, suffix = "m"))]
    #[init(val = usual().reach)]
    reach: f32,
    /// How far its body passes over a planted foot.
    #[export(range = (0.01, 30.0, 0.01, suffix = "m"))]
    #[init(val = usual().stride)]
    stride: f32,
    /// How long a slow step takes. Steps quicken with speed.
    #[export(range = (0.02, 2.0, 0.01, suffix = "s"))]
    #[init(val = usual().step_time)]
    step_time: f32,
    /// How high a full step lifts a foot.
    #[export(range = (0.0, 10.0, 0.01, suffix = "m"))]
    #[init(val = usual().step_height)]
    step_height: f32,

    /// How far it sees.
    #[export_group(name = "Senses")]
    #[export(range = (0.0, 1000.0, 0.1, suffix = "m"))]
    #[init(val = usual().sight_range)]
    sight_range: f32,
    /// The angle from the middle of its cone of sight to the edge.
    #[export(range = (1.0, 85.0, 0.1, radians_as_degrees))]
    #[init(val = usual().sight_angle)]
    sight_angle: f32,
    /// How long prey must be out of sight to be lost.
    #[export(range = (0.0, 60.0, 0.01, suffix = "s"))]
    #[init(val = usual().memory)]
    memory: f32,
    /// How long it searches where it lost its prey.
    #[export(range = (0.0, 600.0, 0.1, suffix = "s"))]
    #[init(val = usual().search_time)]
    search_time: f32,
    /// The gap between its ball and its prey at which it catches.
    #[export(range = (0.0, 10.0, 0.01, suffix = "m"))]
    #[init(val = usual().catch_gap)]
    catch_gap: f32,
    /// The distance at which its closeness falls to zero.
    #[export(range = (0.1, 1000.0, 0.1, suffix = "m"))]
    #[init(val = usual().closeness_range)]
    closeness_range: f32,

    /// Whether it stalks. If not, it takes the shortest way to any prey that it sees.
    #[export_group(name = "Stalk", prefix = "stalk_")]
    #[export]
    #[init(val = usual().stalk.enabled)]
    stalk_enabled: bool,
    /// How fast it stalks. Less gives the player longer to notice it.
    #[export(range = (0.01, 50.0, 0.01, suffix = "m/s"))]
    #[init(val = usual().stalk.speed)]
    stalk_speed: f32,
    /// Beyond this distance it freezes when it is watched. Watched from nearer, it charges.
    #[export(range = (0.0, 1000.0, 0.1, suffix = "m"))]
    #[init(val = usual().stalk.freeze_distance)]
    stalk_freeze_distance: f32,
    /// How near the middle of a view it counts as watched. Set it to about half of the camera's field of view.
    #[export(range = (0.0, 170.0, 0.1, radians_as_degrees))]
    #[init(val = usual().stalk.watch_angle)]
    stalk_watch_angle: f32,
    /// How long a stare holds it.
    #[export(range = (0.0, 3600.0, 0.1, suffix = "s"))]
    #[init(val = usual().stalk.patience)]
    stalk_patience: f32,
    /// More takes longer detours to keep off the floor and out of view.
    #[export(range = (0.0, 20.0, 0.1))]
    #[init(val = usual().stalk.stealth)]
    stalk_stealth: f32,
    /// How long prey must be out of sight to be lost in a stalk, which goes behind things.
    #[export(range = (0.0, 60.0, 0.1, suffix = "s"))]
    #[init(val = usual().stalk.memory)]
    stalk_memory: f32,

    /// Whether it leaps. If not, floors that no surface joins are apart for it.
    #[export_group(name = "Leap", prefix = "leap_")]
    #[export]
    #[init(val = usual().leap.enabled)]
    leap_enabled: bool,
    /// Its longest leap. Lower it to keep a place beyond a gap safe.
    #[export(range = (0.0, 100.0, 0.1, suffix = "m"))]
    #[init(val = usual().leap.range)]
    leap_range: f32,
    /// Its speed in a leap. Lower it for one that floats.
    #[export(range = (0.1, 100.0, 0.1, suffix = "m/s"))]
    #[init(val = usual().leap.speed)]
    leap_speed: f32,
    /// How long it crouches first.
    #[export(range = (0.0, 10.0, 0.01, suffix = "s"))]
    #[init(val = usual().leap.crouch_time)]
    leap_crouch_time: f32,

    /// Whether it pounces. If not, it runs up and touches its prey.
    #[export_group(name = "Pounce", prefix = "pounce_")]
    #[export]
    #[init(val = usual().pounce.enabled)]
    pounce_enabled: bool,
    /// Its longest pounce. Raise it if it should drop from higher ceilings.
    #[export(range = (0.0, 100.0, 0.1, suffix = "m"))]
    #[init(val = usual().pounce.range)]
    pounce_range: f32,
    /// How long it rears first, with its aim fixed. More makes dodging easier.
    #[export(range = (0.0, 10.0, 0.01, suffix = "s"))]
    #[init(val = usual().pounce.rear_time)]
    pounce_rear_time: f32,
    /// Its speed in the air.
    #[export(range = (0.1, 100.0, 0.1, suffix = "m/s"))]
    #[init(val = usual().pounce.speed)]
    pounce_speed: f32,
    /// How long it lies still after a miss.
    #[export(range = (0.0, 60.0, 0.01, suffix = "s"))]
    #[init(val = usual().pounce.recovery_time)]
    pounce_recovery_time: f32,

    /// Whether it hears noises.
    #[export_group(name = "Hearing", prefix = "hearing_")]
    #[export]
    #[init(val = usual().hearing.enabled)]
    hearing_enabled: bool,
    /// What the range of every noise is multiplied by.
    #[export(range = (0.0, 100.0, 0.01))]
    #[init(val = usual().hearing.keenness)]
    hearing_keenness: f32,
    /// The share of a noise's range that is left when anything lies between.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = usual().hearing.through_walls)]
    hearing_through_walls: f32,
    /// How long it stops to listen before it goes to look.
    #[export(range = (0.0, 10.0, 0.01, suffix = "s"))]
    #[init(val = usual().hearing.listen_time)]
    hearing_listen_time: f32,
}

fn usual() -> CrawlerConfig {
    CrawlerConfig::default()
}

/// A crawler's config as the inspector has it, before it is scaled.
#[derive(Clone, PartialEq)]
pub struct Temper {
    pub size: f32,
    pub config: CrawlerConfig,
}

impl Default for Temper {
    fn default() -> Self {
        Self { size: 1.0, config: usual() }
    }
}

impl ConfigResource for SetpieceCrawlerConfig {
    type Config = Temper;

    fn to_config(&self) -> Temper {
        let config = CrawlerConfig {
            roam_speed: self.roam_speed,
            chase_speed: self.chase_speed,
            agility: self.agility,
            turn_rate: self.turn_rate,
            gravity: self.gravity,
            hesitation: self.hesitation,
            radius: self.radius,
            height: self.height,
            reach: self.reach,
            stride: self.stride,
            step_time: self.step_time,
            step_height: self.step_height,
            sight_range: self.sight_range,
            sight_angle: self.sight_angle,
            memory: self.memory,
            search_time: self.search_time,
            catch_gap: self.catch_gap,
            closeness_range: self.closeness_range,
            stalk: StalkConfig {
                enabled: self.stalk_enabled,
                speed: self.stalk_speed,
                freeze_distance: self.stalk_freeze_distance,
                watch_angle: self.stalk_watch_angle,
                patience: self.stalk_patience,
                stealth: self.stalk_stealth,
                memory: self.stalk_memory,
            },
            leap: LeapConfig {
                enabled: self.leap_enabled,
                range: self.leap_range,
                speed: self.leap_speed,
                crouch_time: self.leap_crouch_time,
            },
            pounce: PounceConfig {
                enabled: self.pounce_enabled,
                range: self.pounce_range,
                rear_time: self.pounce_rear_time,
                speed: self.pounce_speed,
                recovery_time: self.pounce_recovery_time,
            },
            hearing: HearingConfig {
                enabled: self.hearing_enabled,
                keenness: self.hearing_keenness,
                through_walls: self.hearing_through_walls,
                listen_time: self.hearing_listen_time,
            },
            ..usual()
        };
        Temper { size: self.size, config }
    }
}
