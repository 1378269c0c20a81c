//! Crawlers
//!
//! A crawler roams over floors, walls and ceilings, and hunts the world's players. `sp_world_step` moves them all, and
//! `sp_world_get_crawlers` reads them all. The host draws a body at each one's centre, and bends its legs to its feet.

use glam::vec3;
use mechanics::crawler::{self, Leg, Mood, Noise, Posture};

use super::{
    crawler_def::{SpCrawlerDef, SpLeg},
    prelude::*,
    world::change_world_of,
};
use crate::world::{Naming, crawlers::Crawler};

/// What a crawler is about.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum SpMood {
    Roam,
    /// Going where it was lured.
    Lured,
    /// After prey that it sees.
    Chase,
    /// Going to where it last saw its prey.
    Track,
    /// Casting about there.
    Search,
    /// Leaving a place that it was driven from.
    Flee,
    /// Going to where it heard a noise.
    Investigate,
}

/// What a crawler's body is doing, to choose a pose or a sound by.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum SpPosture {
    Crawl,
    /// It creeps low.
    Stalk,
    /// It lies flat and still, because it is watched.
    Freeze,
    /// It stands tall, and turns to a noise.
    Listen,
    /// It gathers itself for a leap.
    Crouch,
    Leap,
    /// It stands on its hind legs, and is about to pounce.
    Rear,
    Pounce,
    /// It lies sprawled after a miss.
    Recover,
}

/// A crawler as it is now.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpCrawlerState {
    pub crawler: SpCrawler,
    /// Where its body is drawn, which its posture lifts or lowers.
    pub position: SpVec3,
    /// The way that its body faces. With `up`, it gives the body's rotation.
    pub forward: SpVec3,
    /// Away from its surface.
    pub up: SpVec3,
    /// Over the surface that it rides.
    pub velocity: SpVec3,
    /// The tip of its cone of sight.
    pub eye: SpVec3,
    /// Along the middle of that cone.
    pub sight: SpVec3,
    /// From 0 with no prey in range to 1 when they touch, whatever walls lie between. Use it for music or a heartbeat.
    pub closeness: f32,
    pub mood: SpMood,
    pub posture: SpPosture,
    pub sees_prey: Bool,
    /// Whether it has nothing in reach.
    pub is_falling: Bool,
}

/// The end of one of a crawler's legs.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpFoot {
    /// Where its leg joins the body.
    pub hip: SpVec3,
    pub position: SpVec3,
    /// Out of the surface that it stands on, or is making for.
    pub normal: SpVec3,
    /// Whether it bears weight.
    pub is_planted: Bool,
}

impl SpCrawler {
    fn change(self, action: impl FnOnce(&Frame, &mut Crawler) -> Result) -> Result {
        change_world_of("crawler", self.id, |world| action(&world.frame, world.crawlers.all.find(self.id)?))
    }
}

fn state_out(naming: Naming, number: u32, crawler: &Crawler) -> SpCrawlerState {
    let frame = naming.frame;
    let state = &crawler.state;
    let body = crawler.body();
    let cone = state.cone(&crawler.config);
    SpCrawlerState {
        crawler: SpCrawler { id: naming.id_of(number) },
        position: frame.vector_out(body.position),
        forward: frame.direction_out(body.rotation * Vec3::NEG_Z),
        up: frame.direction_out(body.rotation * Vec3::Y),
        velocity: frame.vector_out(state.velocity()),
        eye: frame.vector_out(cone.apex),
        sight: frame.direction_out(cone.direction),
        closeness: state.closeness(),
        mood: match state.mood() {
            Mood::Lured => SpMood::Lured,
            Mood::Chase => SpMood::Chase,
            Mood::Track => SpMood::Track,
            Mood::Search => SpMood::Search,
            Mood::Flee => SpMood::Flee,
            Mood::Investigate => SpMood::Investigate,
            _ => SpMood::Roam,
        },
        posture: match state.posture() {
            Posture::Stalk => SpPosture::Stalk,
            Posture::Freeze => SpPosture::Freeze,
            Posture::Listen => SpPosture::Listen,
            Posture::Crouch => SpPosture::Crouch,
            Posture::Leap => SpPosture::Leap,
            Posture::Rear => SpPosture::Rear,
            Posture::Pounce => SpPosture::Pounce,
            Posture::Recover => SpPosture::Recover,
            _ => SpPosture::Crawl,
        },
        sees_prey: state.sees_prey().into(),
        is_falling: state.is_falling().into(),
    }
}

fn leg_in(frame: &Frame, leg: SpLeg) -> Result<Leg> {
    let local = Frame::new(false, false, frame.units_per_metre);
    // The core's crawler faces -Z.
    let forward_is_back = vec3(1.0, 1.0, -1.0);
    Ok(Leg {
        hip: local.vector_in("hip", leg.hip)? * forward_is_back,
        foot: local.vector_in("foot", leg.foot)? * forward_is_back,
        length: local.length_in("length", leg.length)?,
    })
}

fn no_room() -> Error {
    Error::argument("there is no room for the crawler at `position`")
}

/// Lets a crawler go in a world. It is an error if it does not fit there.
///
/// The world owns it, and `sp_crawler_destroy` ends it sooner. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_crawler_create(
    world: SpWorld,
    def: In<SpCrawlerDef>,
    crawler: Out<SpCrawler>,
) -> SpResult {
    call(|| {
        world.change(|world| {
            let output = crawler.check("crawler")?;
            let frame = world.frame;
            let def = def.read_def("def", SpCrawlerDef::defaults(&frame))?;
            let config = def.config(&frame)?;
            let territory = def.territory(&frame)?;
            let position = frame.vector_in("position", def.position)?;
            let view = world.mirror.view(world.masks, &[]);
            let state = crawler::Crawler::released(&config, position, def.seed, &view).ok_or_else(no_room)?;
            let number = world.next_number()?;
            let level = world.level.as_ref().map(|loaded| &loaded.level);
            world.crawlers.add(number, config, state, territory, level);
            output.write(SpCrawler { id: world.naming().id_of(number) });
            Ok(())
        })
    })
}

/// Gives a crawler the legs of your own model, up to 64 of them, in place of the built-in five. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_crawler_set_legs(crawler: SpCrawler, legs: In<SpLeg>, leg_count: usize) -> SpResult {
    call(|| {
        crawler.change(|frame, crawler| {
            const MOST_LEGS: usize = 64;
            if leg_count > MOST_LEGS {
                return Err(Error::argument(format!(
                    "`leg_count` is {leg_count}, and must be at most {MOST_LEGS}"
                )));
            }
            let mut config = crawler.config.clone();
            config.legs = legs
                .read_array("legs", leg_count)?
                .into_iter()
                .map(|leg| leg_in(frame, leg))
                .collect::<Result<_>>()?;
            config.check().map_err(|error| frame.explain(&error, &[]))?;
            crawler.config = config;
            Ok(())
        })
    })
}

/// Sends a crawler to a point, to search there. It does not leave a chase or a flight for that. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_crawler_lure(crawler: SpCrawler, point: SpVec3) -> SpResult {
    call(|| {
        crawler.change(|frame, crawler| {
            crawler.state.lure(frame.vector_in("point", point)?);
            Ok(())
        })
    })
}

/// Keeps a crawler a radius from a point for up to an hour, as a flare does. If it is nearer, it flees.
///
/// The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_crawler_drive_away(
    crawler: SpCrawler,
    point: SpVec3,
    radius: f32,
    seconds: f32,
) -> SpResult {
    call(|| {
        crawler.change(|frame, crawler| {
            let seconds = number_in("seconds", seconds, 0.0, 3600.0)?;
            crawler.state.drive_away(
                frame.vector_in("point", point)?,
                frame.length_in("radius", radius)?,
                seconds,
            );
            Ok(())
        })
    })
}

/// Lets a crawler go again somewhere else, in the same mood. It is an error if it does not fit there.
///
/// The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_crawler_place(crawler: SpCrawler, position: SpVec3) -> SpResult {
    call(|| {
        change_world_of("crawler", crawler.id, |world| {
            let crawler = world.crawlers.all.find(crawler.id)?;
            let position = world.frame.vector_in("position", position)?;
            if !crawler.state.release(&crawler.config, position, &world.mirror.view(world.masks, &[])) {
                return Err(no_room());
            }
            world.crawlers.note_release();
            Ok(())
        })
    })
}

/// Reports a noise that carries so far through open air. Each crawler that hears it goes to look.
///
/// The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_make_noise(world: SpWorld, position: SpVec3, range: f32) -> SpResult {
    call(|| {
        world.change(|world| {
            let position = world.frame.vector_in("position", position)?;
            let noise = Noise { position, range: world.frame.length_in("range", range)?, source: None };
            for crawler in world.crawlers.all.values_mut() {
                crawler.state.hear(noise);
            }
            Ok(())
        })
    })
}

/// The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_crawler_get_state(
    crawler: SpCrawler,
    state: Out<SpCrawlerState>,
    size: usize,
) -> SpResult {
    call(|| {
        change_world_of("crawler", crawler.id, |world| {
            world.crawlers.all.find(crawler.id)?;
            let number = registry::number_of(crawler.id);
            state.check_sized("state", size)?.write(state_out(
                world.naming(),
                number,
                &world.crawlers.all[&number],
            ));
            Ok(())
        })
    })
}

/// Copies out the state of every crawler, in the order that they were made. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_world_get_crawlers(
    world: SpWorld,
    states: Out<SpCrawlerState>,
    item_size: usize,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        world.change(|world| {
            let all = world
                .crawlers
                .all
                .iter()
                .map(|(&number, crawler)| state_out(world.naming(), number, crawler));
            states.write_sized_array("states", item_size, capacity, count, all)
        })
    })
}

/// Copies out a foot for each of a crawler's legs. There are none until its first step. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_crawler_get_feet(
    crawler: SpCrawler,
    feet: Out<SpFoot>,
    item_size: usize,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        crawler.change(|frame, crawler| {
            let body = crawler.body();
            let all = crawler.state.feet().iter().zip(&crawler.config.legs).map(|(foot, leg)| SpFoot {
                hip: frame.vector_out(body.transform_point(leg.hip)),
                position: frame.vector_out(foot.position),
                normal: frame.direction_out(foot.normal),
                is_planted: foot.is_planted().into(),
            });
            feet.write_sized_array("feet", item_size, capacity, count, all)
        })
    })
}

/// Takes a crawler out of its world. The world's thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_crawler_destroy(crawler: SpCrawler) -> SpResult {
    call(|| change_world_of("crawler", crawler.id, |world| world.crawlers.destroy(crawler.id)))
}
