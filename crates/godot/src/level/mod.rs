//! A level's logic: the node that runs it, its things, and those who visit it.

mod prop;
mod thing;
mod visitor;

use std::mem;

use rustc_hash::FxHashMap;
use setpiece::logic::{Event, EventKind, KeyedState, Logic, LogicState, ThingId, Visitor};
use setpiece_level::{Kind, Masks, Skill};

use self::prop::Prop;
pub use self::{thing::SetpieceThing, visitor::SetpieceVisitor};
use crate::{
    scene::{self, Scan, Scope},
    shell::{prelude::*, saved, settings},
    world::SetpieceWorld,
};

pub const GROUP: &str = "setpiece_levels";

/// Runs the doors, keys, lifts and other things under its parent.
///
/// A scene of [SetpieceThing] nodes gets one by itself. Add your own to run things that were marked in Blender, to hear of all things in one place, or to save them.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct SetpieceLevel {
    base: Base<Node>,
    /// Whether it also runs the nodes that have the metadata or the imported glTF extra `setpiece`. If not, they are only known to the map and the audit.
    #[export]
    #[init(val = true)]
    runs_imported: bool,
    /// An imported thing that lists its `skills` is left out on any other.
    #[export]
    #[var(hint = ENUM, hint_string = "easy,normal,hard")]
    #[init(val = "normal".into())]
    skill: GString,
    /// The layers through which nothing is touched or shot.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    collision_mask: u32,

    world: Option<Gd<SetpieceWorld>>,
    /// Whether a thing made it, for want of one of the game's.
    is_implicit: bool,
    /// The world's count of things when the scene was last read.
    read_at: Option<u64>,
    /// Counts the readings.
    pub edition: u64,
    pub logic: Logic,
    pub state: LogicState,
    /// For each thing, its nodes, and its name in a save.
    props: Vec<Prop>,
    keys: Vec<String>,
    /// The nodes of things that are of another skill, which are hidden.
    absent: Vec<Prop>,
    /// A save that came before the scene was read.
    awaited: Option<KeyedState>,
    guests: FxHashMap<InstanceId, Visitor>,
    events: Vec<Event>,
    complaints: Complaints,
}

impl SetpieceLevel {
    /// None while the scene is still being set up, when it takes no child.
    fn add_implicit(mut root: Gd<Node>) -> Option<Gd<Self>> {
        if !root.is_node_ready() {
            return None;
        }
        let mut level = Self::new_alloc();
        level.bind_mut().runs_imported = false;
        level.bind_mut().is_implicit = true;
        nodes::add_internal(&mut root, &level);
        Some(level)
    }

    pub fn chosen_skill(&self) -> Result<Skill, String> {
        self.skill.to_string().parse()
    }

    /// Reads the scene if things have been added to it since it was last read.
    fn catch_up(&mut self) {
        let Some(mut world) = self.world.clone() else { return };
        world.bind_mut().tracker.catch_up();
        if self.read_at != Some(world.bind().tracker.things_added) {
            self.read_scene();
        }
    }

    fn progress(&self) -> KeyedState {
        KeyedState::of(&self.state, &self.keys)
    }

    fn release_things(&mut self) {
        for mut prop in self.props.drain(..).chain(self.absent.drain(..)) {
            prop.release();
        }
        self.keys.clear();
        self.guests.clear();
        self.events.clear();
        self.logic = Logic::default();
        self.edition += 1;
    }

    fn take_things(&mut self, root: &Gd<Node>, mut world: Gd<SetpieceWorld>) -> Result<(), String> {
        let scan = Scan::new(root.clone(), Scope::Things, &mut world.bind_mut().tracker.shapes);
        let marked = scan.nodes.iter().zip(&scan.ids).filter(|(node, _)| node.thing_kind().is_some());
        let marked: Vec<InstanceId> = marked.map(|(_, &id)| id).collect();
        let (level, ids) = scan.into_level(self.chosen_skill()?).map_err(|error| error.to_string())?;
        for warning in &level.warnings {
            godot_warn!("{}: {warning}", settings::describe(&self.base()));
        }
        self.logic = Logic::new(level.things);
        for (index, &id) in ids.iter().enumerate() {
            let node =
                Gd::<Node3D>::try_from_instance_id(id).map_err(|_| "a thing's target is not a Node3D")?;
            let thing = &self.logic.things()[index];
            let key = format!("{} {}", thing.kind.name(), root.get_path_to(&node));
            let prop = self.prop_of(node, thing);
            for surface in prop.surfaces() {
                self.logic.bind(index, surface);
            }
            self.keys.push(key);
            self.props.push(prop);
        }
        for id in marked.into_iter().filter(|id| !ids.contains(id)) {
            let node = Gd::<Node3D>::from_instance_id(id);
            self.absent.push(self.prop_of(node, &setpiece_level::Thing::new(Kind::Monster, "", Vec3::ZERO)));
        }
        Ok(())
    }

    fn prop_of(&self, node: Gd<Node3D>, thing: &setpiece_level::Thing) -> Prop {
        let ready_made = node.clone().try_cast::<SetpieceThing>().ok();
        let described = ready_made.as_ref().and_then(|ready_made| ready_made.bind().described());
        let is_ours = described.is_none() && (ready_made.is_some() || self.runs_imported);
        // Any node may be where a teleporter leads.
        let is_driven = is_ours && thing.kind != Kind::Destination;
        Prop::new(node.clone(), &described.unwrap_or(node), thing, is_driven)
    }

    fn show_things(&mut self, seconds: f32) {
        let Some(mut world) = self.world.clone() else { return };
        let mut world = world.bind_mut();
        for (id, prop) in self.props.iter_mut().enumerate() {
            if prop.node.get().is_none()
                && let Some(freed) = self.state.thing_mut(id)
            {
                freed.is_gone = true;
            }
            prop.show(
                self.logic.placement(&self.state, id),
                self.state.thing(id).is_gone,
                seconds,
                &mut world,
            );
        }
        for prop in &mut self.absent {
            prop.show(Default::default(), true, seconds, &mut world);
        }
    }

    /// Steps the logic with each visitor, who lends it their inventory. It gives their bodies, in the events' order.
    fn step_visitors(&mut self, seconds: f32, world: &SetpieceWorld) -> Vec<Option<Gd<Node3D>>> {
        let mut present = Vec::new();
        let mut visitors = Vec::new();
        for mut node in nodes::in_group::<SetpieceVisitor>(&self.base(), visitor::GROUP) {
            let Some(body) = node.bind().body(world) else { continue };
            let mut visitor = self.guests.remove(&node.instance_id()).unwrap_or_default();
            visitor.body = body;
            visitor.attack = node.bind().attack;
            visitor.inventory = mem::take(&mut node.bind_mut().inventory);
            visitors.push(visitor);
            present.push(node);
        }
        let view = world.view(Masks { meets_characters: false, ..Masks::all(self.collision_mask) }, &[]);
        self.logic.step(&mut self.state, &mut visitors, seconds, &view, &mut self.events);
        self.guests.clear();
        for (node, mut visitor) in present.iter_mut().zip(visitors) {
            node.bind_mut().inventory = mem::take(&mut visitor.inventory);
            node.bind_mut().arriving.add(&visitor.surroundings);
            self.guests.insert(node.instance_id(), visitor);
        }
        present.iter().map(|node| Some(node.bind().body_node()?.upcast())).collect()
    }

    fn report(&self, event: Event, bodies: &[Option<Gd<Node3D>>]) {
        let node_of = |id: ThingId| self.props.get(id).and_then(|prop| prop.node.get());
        let Some(thing) = node_of(event.thing) else { return };
        let visitor = event.visitor.and_then(|index| bodies.get(index).cloned()?).to_variant();
        let (signal, arguments) = match event.kind {
            EventKind::SetOff => ("activated", vec![visitor]),
            EventKind::Locked => ("locked", vec![visitor]),
            EventKind::Fired(by) => ("fired", vec![node_of(by).to_variant()]),
            EventKind::Removed(by) => ("removed", vec![node_of(by).to_variant()]),
            EventKind::Departed => ("departed", Vec::new()),
            EventKind::Arrived(stop) => ("arrived", vec![(stop as i64).to_variant()]),
            EventKind::Threw => ("threw", vec![visitor]),
            EventKind::Hurt(damage) => ("hurt", vec![visitor, damage.to_variant()]),
            EventKind::Killed => ("killed", vec![visitor]),
            _ => return,
        };
        self.emit_later(signal, &[&[thing.to_variant()], &arguments[..]].concat());
        if let Ok(ready_made) = thing.try_cast::<SetpieceThing>() {
            nodes::emit_later(ready_made.upcast(), signal, &arguments);
        }
    }

    /// The thing that a node is, or is part of.
    fn find(&mut self, node: Option<Gd<Node>>) -> Option<ThingId> {
        self.catch_up();
        nodes::lineage(node?).find_map(|node| {
            let is_its =
                |prop: &Prop| prop.node.get().is_some_and(|known| known.instance_id() == node.instance_id());
            self.props.iter().position(is_its)
        })
    }
}

#[godot_api]
impl SetpieceLevel {
    /// A thing was opened, pressed, entered, taken, read or defeated. The visitor is null when a signal or a script did it.
    #[signal]
    fn activated(thing: Gd<Node3D>, visitor: Option<Gd<Node3D>>);
    /// A visitor came to a thing without its key.
    #[signal]
    fn locked(thing: Gd<Node3D>, visitor: Option<Gd<Node3D>>);
    /// One thing fired another.
    #[signal]
    fn fired(thing: Gd<Node3D>, by: Option<Gd<Node3D>>);
    /// One thing removed another.
    #[signal]
    fn removed(thing: Gd<Node3D>, by: Option<Gd<Node3D>>);
    /// A door, a lift or a train left a stop.
    #[signal]
    fn departed(thing: Gd<Node3D>);
    /// It came to rest at a stop. The one that it begins at is 0.
    #[signal]
    fn arrived(thing: Gd<Node3D>, stop: i64);
    /// A visitor stepped on a jump pad.
    #[signal]
    fn threw(thing: Gd<Node3D>, visitor: Option<Gd<Node3D>>);
    /// A thing did a visitor so much damage in this physics frame.
    #[signal]
    fn hurt(thing: Gd<Node3D>, visitor: Option<Gd<Node3D>>, damage: f32);
    /// A thing burnt or crushed a visitor. What comes of that is up to the game.
    #[signal]
    fn killed(thing: Gd<Node3D>, visitor: Option<Gd<Node3D>>);

    /// Reads the things again, and keeps the state of each. Call it after changing a thing's properties. Things that are added are noticed without it.
    #[func]
    fn read_scene(&mut self) {
        let (Some(world), Some(root)) = (self.world.clone(), self.base().get_parent()) else { return };
        self.read_at = Some(world.bind().tracker.things_added);
        let progress = self.awaited.take().unwrap_or_else(|| self.progress());
        self.release_things();
        if let Err(cause) = self.take_things(&root, world) {
            self.complaints.report(&self.to_node(), format!("its things do not work: {cause}"));
            self.release_things();
            self.awaited = Some(progress);
            return;
        }
        self.state = progress.state(&self.logic, &self.keys);
        self.show_things(0.0);
    }

    /// Sets a thing off as a player's touch would, whatever its key. Any node under the thing's will do.
    #[func]
    pub fn activate(&mut self, thing: Option<Gd<Node>>) {
        if let Some(id) = self.find(thing) {
            self.logic.set_off(&mut self.state, id, &mut self.events);
        }
    }

    /// Puts a locked door on the map, as when a player has tried it.
    #[func]
    pub fn mark_tried(&mut self, thing: Option<Gd<Node>>) {
        if let Some(state) = self.find(thing).and_then(|id| self.state.thing_mut(id)) {
            state.is_tried = true;
        }
    }

    /// Whether a thing has been set off or removed.
    #[func]
    pub fn is_done(&mut self, thing: Option<Gd<Node>>) -> bool {
        self.find(thing).is_some_and(|id| self.state.thing(id).is_done())
    }

    /// The kind of thing that a node is or is part of, such as `door`. It is empty for any other node.
    #[func]
    fn get_kind(&mut self, thing: Option<Gd<Node>>) -> GString {
        self.find(thing).map_or("", |id| self.logic.things()[id].kind.name()).into()
    }

    /// The state of every thing, for your game's save. It still fits after things have been added to the scene or taken from it.
    #[func]
    fn save_state(&self) -> VarDictionary {
        saved::save(&self.base(), self.awaited.as_ref().unwrap_or(&self.progress()))
    }

    /// Puts back what [method save_state] gave. If it cannot, it prints why, changes nothing and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some(progress) = saved::load(&self.base(), &state) else { return false };
        self.awaited = Some(progress);
        self.read_at = None;
        if self.base().get_parent().is_some_and(|root| root.is_node_ready()) {
            self.catch_up();
        }
        true
    }
}

#[godot_api]
impl INode for SetpieceLevel {
    fn enter_tree(&mut self) {
        let world = SetpieceWorld::join(&mut self.base_mut(), nodes::LEVEL_PRIORITY);
        self.world = world;
        let (Some(world), Some(root)) = (&mut self.world.clone(), self.base().get_parent()) else { return };
        self.base_mut().add_to_group(GROUP);
        // A level further up the tree must give these things up.
        world.bind_mut().tracker.things_added += 1;
        for sibling in root.get_children_ex().include_internal(true).done().iter_shared() {
            if let Ok(mut other) = sibling.try_cast::<Self>()
                && other != self.to_gd()
                && other.bind().is_implicit
            {
                let progress = other.bind().progress();
                self.awaited.get_or_insert(progress);
                other.bind_mut().release_things();
                other.bind_mut().world = None;
                other.queue_free();
            }
        }
    }

    fn exit_tree(&mut self) {
        self.world = None;
        self.read_at = None;
    }

    fn physics_process(&mut self, seconds: f32) {
        let Some(mut world) = self.world.clone() else { return };
        world.bind_mut().step(seconds);
        self.catch_up();
        let bodies = self.step_visitors(seconds, &world.bind());
        self.show_things(seconds);
        for event in mem::take(&mut self.events) {
            self.report(event, &bodies);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let root = self.base().get_parent();
        let has_things = root.is_some_and(|root| nodes::at_or_below(root).iter().any(scene::is_marked));
        let warning =
            "Its parent holds no things. Add a SetpieceThing, or import a scene with `setpiece` extras.";
        settings::warnings([settings::warn_if(!has_things, warning), self.chosen_skill().err()])
    }
}
