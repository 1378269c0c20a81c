//! A monster that hunts over floors, walls and ceilings.

mod config;
mod habitat;
mod rig;
mod signals;
mod visor;

use godot::classes::{Engine, GeometryInstance3D, Skeleton3D};
use setpiece::{
    crawler::{Alertness, Crawler, CrawlerConfig, CrawlerInput, Noise, Pose, Prey, Watcher},
    sketch::Sketch,
    world::{Placement, SurfaceId},
};
use setpiece_level::Masks;

pub use self::habitat::Habitat;
use self::{
    config::{SetpieceCrawlerConfig, Temper},
    habitat::Range,
    rig::{BoneNames, Rig},
    visor::{Shine, Visor},
};
use crate::{
    shell::{
        convert::affine_of,
        lines::Lines,
        prelude::*,
        saved::{self, Linked},
        settings::{fault_of, warn_if, warnings},
    },
    world::SetpieceWorld,
};

/// Metres around a crawler within which crumbs are drawn.
const CRUMBS_DRAWN: f32 = 9.0;
/// Within this many of its reaches from the camera, a crawler's bones are posed in every frame, in view or not.
const NEAR_CAMERA: f32 = 8.0;
/// Farther off, the crawlers of a crowd take turns, so that about this many are posed in a frame.
const POSED_IN_A_FRAME: usize = 50;
/// Seconds for which a crawler may have nothing to grip before it says so. Its level may still be loading.
const PATIENCE: f32 = 3.0;

/// What a crawler's config and its rig were made from.
#[derive(PartialEq)]
struct Makeup {
    temper: Temper,
    skeleton: Option<InstanceId>,
    has_creature: bool,
}

/// A monster that hunts over floors, walls and ceilings, with no navmesh and no waypoints.
///
/// Put it on or near any static collider, and it roams. Give it [member prey], and it stalks, leaps and pounces. Its origin is the middle of its body. To move it elsewhere, set its position.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct SetpieceCrawler {
    base: Base<Node3D>,
    /// Whom it hunts. A body is as large as its shapes, and any other node is a person who stands at its origin.
    #[export]
    prey: NodeRef<Node3D>,
    /// A group of nodes that it hunts too.
    #[export]
    prey_group: StringName,
    /// Its size, its gait and its temper.
    #[export]
    config: ConfigRef<SetpieceCrawlerConfig>,
    /// Decides where it roams. With 0, each crawler takes one from its path in the tree.
    #[export]
    seed: i64,

    /// The layers that it climbs on. Leave out those of invisible walls.
    #[export_group(name = "World")]
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    collision_mask: u32,
    /// The layers that block its sight and its hearing.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    sight_mask: u32,
    /// The box, in the world, inside which it finds its way. With no size, that is everywhere that it can get to.
    #[export]
    territory: Aabb,
    /// Whether to draw its traces, its feet, its crumbs and its way.
    #[export]
    draws_senses: bool,

    /// Whether it is drawn as the built-in creature, while it has no skeleton of yours.
    #[export_group(name = "Body")]
    #[export]
    #[init(val = true)]
    shows_creature: bool,
    /// A skeleton of yours, somewhere under this node. Place its model standing at rest, facing -Z, with the middle of its body at the origin. Name its bones before you set this.
    #[export]
    skeleton: NodeRef<Skeleton3D>,
    /// The first bone of each leg.
    #[export]
    hips: PackedStringArray,
    /// The last bone of each leg, in the same order: the one that begins at the ground, or at the ankle.
    #[export]
    feet: PackedStringArray,
    /// The bone that turns to where it looks.
    #[export]
    head: GString,
    /// Bones that lag behind its turns, and sway.
    #[export]
    tails: PackedStringArray,

    /// Whether a spotlight shows its cone of sight.
    #[export_group(name = "Visor", prefix = "visor_")]
    #[export]
    #[init(val = true)]
    visor_shines: bool,
    /// A mesh of yours that glows in the same colour.
    #[export]
    visor_mesh: NodeRef<GeometryInstance3D>,
    /// The colour while it roams.
    #[export(color_no_alpha)]
    #[init(val = colour_of(Alertness::Calm))]
    visor_calm: Color,
    /// The colour while it tracks, searches, or goes to a lure or a noise.
    #[export(color_no_alpha)]
    #[init(val = colour_of(Alertness::Wary))]
    visor_wary: Color,
    /// The colour while it chases what it sees.
    #[export(color_no_alpha)]
    #[init(val = colour_of(Alertness::Alert))]
    visor_alert: Color,
    /// The spotlight's energy. It is dimmed in a stalk.
    #[export(range = (0.0, 16.0, 0.01, or_greater))]
    #[init(val = 4.0)]
    visor_energy: f32,
    /// Whether what hides prey casts a shadow. Turn it off in a crowd.
    #[export]
    #[init(val = true)]
    visor_shadows: bool,

    world: Option<Gd<SetpieceWorld>>,
    #[init(val = Crawler::new(Vec3::ZERO, 0))]
    crawler: Crawler,
    /// The config in use, which has passed its check.
    valid_config: CrawlerConfig,
    makeup: Option<Makeup>,
    rig: Option<Rig>,
    visor: Visor,
    /// Which trail it follows, and what that was chosen for.
    trail: Option<(u64, Range)>,
    /// The position that it last gave itself. Any other is the game's doing.
    written: Option<Vector3>,
    /// Seconds for which it has had nothing to grip where it was put.
    stranded_for: f32,
    /// Its own bodies, such as a hit box, and its prey's.
    ignored: Vec<SurfaceId>,
    own_bodies: usize,
    hunted: Vec<Prey>,
    watchers: Vec<Watcher>,
    /// Its last two steps, and what is drawn between them.
    frames: [(Placement, Pose); 2],
    drawn: Pose,
    lines: Lines,
    complaints: Complaints,
}

fn colour_of(alertness: Alertness) -> Color {
    let [red, green, blue] = alertness.colour();
    Color::from_rgb(red, green, blue)
}

impl SetpieceCrawler {
    fn bone_names(&self) -> Result<BoneNames, String> {
        let names =
            |list: &PackedStringArray| list.as_slice().iter().map(GString::to_string).collect::<Vec<_>>();
        if self.hips.len() != self.feet.len() || self.hips.is_empty() {
            return Err("its skeleton needs a bone in Hips, and one in Feet, for each leg".into());
        }
        Ok(BoneNames {
            legs: names(&self.hips).into_iter().zip(names(&self.feet)).map(Into::into).collect(),
            head: (!self.head.is_empty()).then(|| self.head.to_string()),
            tails: names(&self.tails),
        })
    }

    /// The config that its resource asks for, with the built-in legs as long as its height needs.
    fn scaled_config(temper: &Temper) -> CrawlerConfig {
        let usual = CrawlerConfig::default();
        let legs = usual.scaled(temper.config.height / usual.height).legs;
        CrawlerConfig { legs, ..temper.config.clone() }.scaled(temper.size)
    }

    fn follow_config(&mut self) {
        let skeleton = self.skeleton.in_tree();
        let makeup = Makeup {
            temper: self.config.read(),
            skeleton: skeleton.as_ref().map(Gd::instance_id),
            has_creature: self.shows_creature,
        };
        if self.makeup.as_ref() == Some(&makeup) {
            return;
        }
        let node = self.to_node();
        let config = self.complaints.valid(&node, Self::scaled_config(&makeup.temper));
        let keeps_rig =
            self.makeup.as_ref().is_some_and(|old| {
                old.skeleton == makeup.skeleton && old.has_creature == makeup.has_creature
            }) && config.height == self.valid_config.height;
        self.valid_config = config;
        self.makeup = Some(makeup);
        if let Err(cause) = self.fit_rig(skeleton, keeps_rig) {
            self.complaints.report(&node, format!("its body is not posed: {cause}"));
            self.release_rig();
        }
    }

    fn release_rig(&mut self) {
        if let Some(rig) = self.rig.take() {
            rig.release();
        }
    }

    fn fit_rig(&mut self, skeleton: Option<Gd<Skeleton3D>>, keeps_rig: bool) -> Result<(), String> {
        let mut node = self.to_gd().upcast::<Node3D>();
        if !keeps_rig {
            self.release_rig();
            if let Some(skeleton) = skeleton {
                self.rig = Some(Rig::new(&node, &skeleton, &self.bone_names()?)?);
            } else if self.shows_creature {
                self.rig = Some(Rig::creature(
                    &mut node,
                    self.valid_config.height / CrawlerConfig::default().height,
                )?);
            }
        }
        if let Some(rig) = &mut self.rig {
            self.valid_config.legs = rig.fit_legs(&self.valid_config)?;
        }
        Ok(())
    }

    fn masks(&self) -> Masks {
        Masks { opaque: self.sight_mask, meets_characters: false, ..Masks::all(self.collision_mask) }
    }

    fn range(&self) -> Range {
        let territory = self.territory.abs();
        let is_bounded = territory.has_volume() && territory.is_finite();
        Range { mask: self.collision_mask, territory: is_bounded.then(|| territory.to_core()) }
    }

    /// Lets it go where the game has put it. False while it has nothing to grip there.
    fn release(&mut self, world: &SetpieceWorld, seconds: f32) -> bool {
        let node = self.to_node();
        let place = self.base().get_global_position().to_core();
        self.ignored = nodes::bodies_at_or_below(node.clone());
        self.own_bodies = self.ignored.len();
        let view = world.view(self.masks(), &self.ignored);
        let has_hold = habitat::no_crumbs(&self.valid_config, self.range()).sow(place, &view);
        if !(has_hold && self.crawler.release(&self.valid_config, place, &view)) {
            self.stranded_for += seconds;
            if self.stranded_for > PATIENCE {
                let cause = "it has no room where it is, or no static collider on its layers and in its territory to grip";
                self.complaints.report(&node, cause);
            }
            return false;
        }
        if self.written.is_none() {
            let from_path = || GString::from(&node.get_path()).hash_u32().into();
            self.crawler.reseed(if self.seed == 0 { from_path() } else { self.seed as u64 });
        }
        self.stranded_for = 0.0;
        self.trail = None;
        true
    }

    /// The trail that it goes by, which it joins if it has none that suits it.
    fn find_trail(&mut self, habitat: &mut Habitat) -> u64 {
        let range = self.range();
        if let Some((id, chosen_for)) = self.trail
            && chosen_for == range
            && habitat.trail(id).is_some_and(|trail| trail.crumbs.suit(&self.valid_config))
        {
            return id;
        }
        let id = habitat.join(self.base().instance_id(), self.crawler.position(), &self.valid_config, range);
        self.crawler.forget_crumbs();
        self.trail = Some((id, range));
        id
    }

    fn sense_prey(&mut self, habitat: &mut Habitat) {
        self.hunted.clear();
        self.watchers.clear();
        self.ignored.truncate(self.own_bodies);
        let mut group = Array::new();
        if !self.prey_group.is_empty() {
            group = self.base().get_tree().get_nodes_in_group(&self.prey_group);
        }
        let members = group.iter_shared().filter_map(|member| member.try_cast::<Node3D>().ok());
        for node in self.prey.in_tree().into_iter().chain(members) {
            let (prey, watcher) = habitat.sense(&node);
            self.hunted.push(prey);
            self.watchers.push(watcher);
            self.ignored.push(prey.id);
        }
    }

    /// Moves the node to the crawler, and records the step for drawing. After a jump there is nothing to blend from.
    fn write(&mut self, has_jumped: bool) {
        let placement = Placement { position: self.crawler.position(), rotation: self.crawler.rotation() };
        self.frames.swap(0, 1);
        for (place, pose) in &mut self.frames[usize::from(!has_jumped)..] {
            *place = placement;
            pose.set(&self.crawler, &self.valid_config);
        }
        self.base_mut().set_global_transform(placement.to_engine());
        if has_jumped {
            self.base_mut().reset_physics_interpolation();
        }
        self.written = Some(self.base().get_position());
    }

    /// Whether to pose its bones in this frame, when it is one of so many crawlers.
    fn is_due_for_posing(&self, position: Vec3, crowd: usize) -> bool {
        if let Some(camera) = nodes::current_camera(&self.base()) {
            if camera.get_global_position().to_core().distance(position)
                < NEAR_CAMERA * self.valid_config.reach
            {
                return true;
            }
            if !camera.is_position_in_frustum(position.to_engine()) {
                return false;
            }
        }
        // Its index among its siblings keeps the turns of a crowd apart.
        let frame = Engine::singleton().get_process_frames() as usize
            + self.base().get_index().unsigned_abs() as usize;
        frame.is_multiple_of(crowd.div_ceil(POSED_IN_A_FRAME).max(1))
    }
}

#[godot_api]
impl SetpieceCrawler {
    /// It saw prey, and began to hunt it.
    #[signal]
    fn spotted(prey: Option<Gd<Node3D>>);
    /// It lost sight of its prey, or was driven off.
    #[signal]
    fn lost(prey: Option<Gd<Node3D>>);
    /// It touched its prey. That happens again only once they have parted.
    #[signal]
    fn caught(prey: Option<Gd<Node3D>>);
    /// It began to creep up on its prey, or went on after freezing.
    #[signal]
    fn stalked(prey: Option<Gd<Node3D>>);
    /// It stopped dead in its stalk, because it is watched.
    #[signal]
    fn froze(prey: Option<Gd<Node3D>>);
    /// It gave up its stalk, and comes by the shortest way.
    #[signal]
    fn charged(prey: Option<Gd<Node3D>>);
    /// It took aim, and began to rear. [signal caught] or [signal missed] follows.
    #[signal]
    fn reared(prey: Option<Gd<Node3D>>);
    /// It sprang at its prey.
    #[signal]
    fn pounced(prey: Option<Gd<Node3D>>);
    /// Its pounce failed, or was called off.
    #[signal]
    fn missed(prey: Option<Gd<Node3D>>);
    /// It got to where it was lured, and nothing lies between.
    #[signal]
    fn arrived();
    /// No way leads to where it was lured, and it has gone as near as it can.
    #[signal]
    fn no_way();
    /// It heard a noise, and goes to look.
    #[signal]
    fn heard();
    /// It took off for another surface.
    #[signal]
    fn leapt();
    /// It took hold at the end of a leap.
    #[signal]
    fn landed();
    /// It had nothing in reach, and fell.
    #[signal]
    fn fell();
    /// It took hold again.
    #[signal]
    fn gripped();
    /// A foot came down.
    #[signal]
    fn footfall();

    /// Sends it to a point, to search there. [signal arrived] or [signal no_way] follows. It will not leave a chase or a flight for that, and then returns false.
    #[func]
    fn lure(&mut self, point: Vector3) -> bool {
        self.crawler.lure(point.to_core())
    }

    /// Keeps it some metres from a point for some seconds. If it is nearer, it drops everything and flees.
    #[func]
    fn drive_away(&mut self, point: Vector3, radius: f32, seconds: f32) {
        self.crawler.drive_away(point.to_core(), radius, seconds);
    }

    /// Tells it of a noise that carries some metres through open air. The body that made it, which may be null, does not muffle it.
    #[func]
    fn hear(&mut self, point: Vector3, carries: f32, source: Option<Gd<Node3D>>) {
        let source = source.map(|source| nodes::surface_of(source.instance_id()));
        self.crawler.hear(Noise { position: point.to_core(), range: carries, source });
    }

    /// What it is about: `roam`, `lured`, `chase`, `track`, `search`, `flee` or `investigate`.
    #[func]
    fn get_mood(&self) -> StringName {
        nodes::word_for(self.crawler.mood())
    }

    /// What its body is doing: `crawl`, `stalk`, `freeze`, `listen`, `crouch`, `leap`, `rear`, `pounce` or `recover`.
    #[func]
    fn get_posture(&self) -> StringName {
        nodes::word_for(self.crawler.posture())
    }

    /// From 0 with no prey near, to 1 when they touch. Walls make no difference, so it suits the loudness of a whisper.
    #[func]
    fn get_closeness(&self) -> f32 {
        self.crawler.closeness()
    }

    /// Its velocity over the surface that it rides.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.crawler.velocity().to_engine()
    }

    /// Where each of its feet is.
    #[func]
    fn get_foot_positions(&self) -> PackedVector3Array {
        self.frames[1].1.feet.iter().map(|foot| foot.position.to_engine()).collect()
    }

    /// Whether it has found all the ways that it can go. It sets off before that.
    #[func]
    fn knows_level(&self) -> bool {
        let (Some(world), Some((trail, _))) = (&self.world, self.trail) else { return false };
        world.bind().habitat.trail(trail).is_some_and(|trail| !trail.is_busy())
    }

    /// Where it is and what it is about, for your game's save.
    #[func]
    fn save_state(&self) -> VarDictionary {
        let world = self.world.as_ref().map(Gd::bind);
        let mirror = world.as_deref().map(SetpieceWorld::mirror);
        // One that has not been let go yet is as the scene has it.
        let state = self.written.map(|_| Linked::new(self.crawler.clone(), Crawler::surfaces_mut, mirror));
        saved::save(&self.base(), &state)
    }

    /// Puts back what [method save_state] gave. It must be in the tree. If it cannot, it prints why, changes nothing and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some(state) = saved::load_in_tree::<Option<Linked<Crawler>>>(&self.base(), &state) else {
            return false;
        };
        if let Some(state) = state {
            self.crawler = state.resolve(Crawler::surfaces_mut, &self.base());
            self.ignored = nodes::bodies_at_or_below(self.to_gd().upcast());
            self.own_bodies = self.ignored.len();
            self.trail = None;
            self.write(true);
        }
        true
    }
}

#[godot_api]
impl INode3D for SetpieceCrawler {
    fn enter_tree(&mut self) {
        let world = SetpieceWorld::join(&mut self.base_mut(), nodes::MECHANIC_PRIORITY);
        self.world = world;
    }

    fn exit_tree(&mut self) {
        if let Some(mut world) = self.world.take() {
            world.bind_mut().habitat.leave(self.base().instance_id());
        }
        self.trail = None;
        // It is let go again wherever it enters the tree.
        self.written = self.written.map(|_| Vector3::INF);
    }

    fn physics_process(&mut self, seconds: f32) {
        let Some(mut world) = self.world.clone() else { return };
        world.bind_mut().step(seconds);
        self.follow_config();
        let node = self.to_node();
        let mut world = world.bind_mut();
        let was_moved = self.written != Some(self.base().get_position());
        if was_moved && !self.release(&world, seconds) {
            return;
        }
        let trail_id = self.find_trail(&mut world.habitat);
        self.sense_prey(&mut world.habitat);
        let Some(trail) = world.habitat.trail(trail_id) else { return };

        let mut sketch = if self.draws_senses { Sketch::on() } else { Sketch::default() };
        let view = world.view(self.masks(), &self.ignored);
        let input = CrawlerInput { crumbs: &trail.crumbs, prey: &self.hunted };
        self.crawler.expect_crumbs(trail.is_busy());
        for &event in
            self.crawler.step_watched(&self.valid_config, &input, &self.watchers, seconds, &view, &mut sketch)
        {
            signals::emit(&node, event);
        }
        if self.draws_senses {
            trail.crumbs.sketch(self.crawler.position(), CRUMBS_DRAWN, &mut sketch);
        }
        world.habitat.note_place(trail_id, node.instance_id(), self.crawler.position());
        drop(world);
        self.lines.draw(&mut node.clone(), &mut sketch);
        self.write(was_moved);
    }

    fn process(&mut self, seconds: f32) {
        if self.world.is_none()
            || self.written != Some(self.base().get_position())
            || !self.base().is_visible_in_tree()
        {
            return;
        }
        let share = nodes::share_of_step();
        let [(from, earlier), (to, later)] = &self.frames;
        let ball = Placement {
            position: from.position.lerp(to.position, share),
            rotation: from.rotation.slerp(to.rotation, share),
        };
        self.drawn.blend(earlier, later, share);
        let crowd = self.world.as_ref().map_or(0, |world| world.bind().habitat.population());
        let is_posed = self.is_due_for_posing(ball.position, crowd);
        if let Some(rig) = &mut self.rig {
            rig.draw(&self.drawn, affine_of(ball), is_posed, seconds);
        }
        let colour = match self.drawn.alertness() {
            Alertness::Calm => self.visor_calm,
            Alertness::Wary => self.visor_wary,
            Alertness::Alert => self.visor_alert,
        };
        if let Some(mesh) = self.visor_mesh.get().or_else(|| self.rig.as_ref()?.visor.get()) {
            self.visor.glow(mesh, &self.drawn, colour);
        }
        if self.visor_shines {
            let shine = Shine { colour, energy: self.visor_energy, casts_shadows: self.visor_shadows };
            self.visor.shine(&mut self.to_node(), &self.drawn, ball.rotation * Vec3::Y, &shine);
        } else {
            self.visor.put_out();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let config = Self::scaled_config(&self.config.read());
        let fit = |skeleton: Gd<Skeleton3D>| {
            Rig::new(&self.to_gd().upcast(), &skeleton, &self.bone_names()?)?.fit_legs(&config)
        };
        let misfit = self.skeleton.in_tree().and_then(|skeleton| fit(skeleton).err());
        warnings([
            fault_of(&config),
            misfit.map(|cause| format!("Its body cannot be posed: {cause}.")),
            warn_if(
                self.collision_mask == 0,
                "Its collision mask has no layer, so it has nothing to climb on.",
            ),
            warn_if(
                !self.base().get_scale().to_core().abs_diff_eq(Vec3::ONE, 1e-4),
                "A crawler's scale is not used. Set the Size in its config.",
            ),
        ])
    }
}
