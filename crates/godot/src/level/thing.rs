//! A door, a key, a lift or any other thing of a level, as a node.

use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use serde_json::{Value, json};
use setpiece_level::Kind;

use super::SetpieceLevel;
use crate::{
    scene,
    shell::{
        prelude::*,
        settings::{warn_if, warnings},
    },
};

/// A door, a key, a lift, a button or any other thing of a level.
///
/// Put its meshes and colliders under it. It then works in the game, shows on the map, and is played through by the audit. A solid thing with no collider gets one made of its meshes.
///
/// To tell the map and the audit of a door that your own script moves, set [member describes].
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct SetpieceThing {
    base: Base<Node3D>,
    /// What it is. The inspector shows only the properties that this kind has.
    #[export]
    #[var(set, hint = ENUM, hint_string = kind_names())]
    #[init(val = "door".into())]
    kind: GString,
    /// Its name on the map and in the audit, if that is not the node's. An exit's is the level that it leads to.
    #[export]
    label: GString,
    /// A node of your own that is this thing. Setpiece takes its shape, and never moves or hides it. Call [method activate] when your script opens it or takes it.
    #[export]
    describes: NodeRef<Node3D>,
    /// The name of the key that it is, or that it asks for.
    #[export]
    key: GString,
    /// Whether a door takes the key from the player.
    #[export]
    uses_key: bool,
    /// The box that it fills, around its origin. With zero, that is the box around its areas or its meshes, or else a cube of 2 m.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    size: Vector3,

    /// The things that it fires when it is set off. A teleporter's first is where it leads, and a jump pad's is the top of its throw.
    #[export_group(name = "Wiring")]
    #[export]
    targets: Array<NodePath>,
    /// The things that it removes then.
    #[export]
    kills: Array<NodePath>,
    /// How the player sets it off. With `usual`, that is by touch, unless it is a wall, or a door or a trigger that something targets.
    #[export]
    #[var(hint = ENUM, hint_string = "usual,touch,shot,signal")]
    #[init(val = "usual".into())]
    trip: GString,
    /// How many signals set it off.
    #[export(range = (1.0, 100.0, 1.0, or_greater))]
    #[init(val = 1)]
    count: i32,
    /// The time between being set off and firing.
    #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
    delay: f32,
    /// The time until it moves back, or can be set off again. With 0 it is the usual for its kind, and with -1 it never does.
    #[export(range = (-1.0, 60.0, 0.01, or_greater, suffix = "s"))]
    wait: f32,

    /// How far it moves, along its own axes. A door with neither this nor a turn rises by its height.
    #[export_group(name = "Motion")]
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    travel: Vector3,
    /// The nodes at which a lift or a train stops, in place of a travel.
    #[export]
    path: Array<NodePath>,
    /// How far a door swings about its own Y axis.
    #[export(range = (-360.0, 360.0, 0.1, radians_as_degrees))]
    turn: f32,
    /// Metres a second, or degrees a second for a door that turns. With 0 it is 3 m/s, or 120°/s.
    #[export(range = (0.0, 50.0, 0.01, or_greater))]
    speed: f32,
    /// Whether a door stays where it is, and goes the other way each time that it is set off.
    #[export]
    toggles: bool,
    /// The velocity that a jump pad gives, along its own axes.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m/s")]
    velocity: Vector3,

    /// What the inventory and the audit's rules know a pickup or a monster as, if that is not the node's name.
    #[export_group(name = "Contents")]
    #[export]
    item_class: GString,
    /// How many a key or a pickup puts in the inventory.
    #[export(range = (1.0, 100.0, 1.0, or_greater))]
    #[init(val = 1)]
    amount: i32,
    /// What it takes from a player in a second. From 50 on it kills at once. With 0 it is the usual for its kind.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "/s"))]
    damage: f32,
    /// What a note says.
    #[export(multiline)]
    text: GString,
    /// The things that reading a note puts on the map.
    #[export]
    reveals: Array<NodePath>,
}

fn kind_names() -> GString {
    GString::from(&Kind::NAMES.map(|(name, _)| name).join(","))
}

/// Whether things of a kind have a property.
fn has_property(kind: Kind, property: &str) -> bool {
    use Kind::*;
    match property {
        "key" => matches!(kind, Key | Door | Button | Trigger | Exit | Teleporter),
        "uses_key" | "turn" | "toggles" => kind == Door,
        "size" => !kind.is_point() && !kind.is_solid(),
        "travel" | "speed" => matches!(kind, Door | Lift | Train),
        "path" => matches!(kind, Lift | Train),
        "velocity" => kind == JumpPad,
        "item_class" => matches!(kind, Pickup | Monster),
        "amount" => matches!(kind, Key | Pickup),
        "damage" => matches!(kind, Hazard | Slime | Lava),
        "text" | "reveals" => kind == Note,
        "targets" => kind.is_set_off_by_players() || kind == JumpPad,
        "kills" | "trip" | "delay" => kind.is_set_off_by_players(),
        "count" | "wait" => kind.obeys_signals() || kind.is_switched(),
        _ => true,
    }
}

impl SetpieceThing {
    fn known_kind(&self) -> Option<Kind> {
        Kind::NAMES.iter().find(|(name, _)| self.kind == *name).map(|&(_, kind)| kind)
    }

    fn has(&self, property: &str) -> bool {
        self.known_kind().is_none_or(|kind| has_property(kind, property))
    }

    pub fn described(&self) -> Option<Gd<Node3D>> {
        self.describes.get()
    }

    pub fn box_size(&self) -> Option<Vec3> {
        (self.has("size") && self.size != Vector3::ZERO).then(|| self.size.to_core().abs())
    }

    /// Its properties as a level file would have them, for a thing that is placed by a transform.
    pub fn properties(&self, transform: Affine3A) -> Value {
        let text = |text: &GString| (!text.is_empty()).then(|| json!(text.to_string()));
        let number = |number: f32| (number != 0.0).then(|| json!(number));
        let rotation = crate::shell::convert::placement_of(transform).rotation;
        let vector = |vector: Vector3| (vector != Vector3::ZERO).then(|| json!(rotation * vector.to_core()));
        let all = [
            ("kind", "setpiece", Some(json!(self.kind.to_string()))),
            ("label", "name", text(&self.label)),
            ("key", "key", text(&self.key)),
            ("uses_key", "uses_key", Some(json!(self.uses_key))),
            ("trip", "trip", text(&self.trip).filter(|trip| trip != "usual")),
            ("count", "count", Some(json!(self.count))),
            ("delay", "delay", number(self.delay)),
            ("wait", "wait", number(self.wait)),
            ("travel", "move", vector(self.travel)),
            ("turn", "turn", number(self.turn.to_degrees())),
            ("speed", "speed", number(self.speed)),
            ("toggles", "toggle", Some(json!(self.toggles))),
            ("velocity", "velocity", vector(self.velocity)),
            ("item_class", "class", text(&self.item_class)),
            ("amount", "amount", Some(json!(self.amount))),
            ("damage", "damage", number(self.damage)),
            ("text", "text", text(&self.text)),
        ];
        let wanted = all.into_iter().filter(|(property, ..)| self.has(property));
        wanted.filter_map(|(_, name_in_files, value)| Some((name_in_files, value?))).collect()
    }

    /// The paths that it holds, each with the name of its property in a level file.
    pub fn references(&self) -> impl Iterator<Item = (&'static str, NodePath)> {
        let all = [
            ("targets", "target", &self.targets),
            ("kills", "kills", &self.kills),
            ("reveals", "reveals", &self.reveals),
            ("path", "path", &self.path),
        ];
        let wanted = all.into_iter().filter(|(property, ..)| self.has(property));
        let paths = wanted.flat_map(|(_, name, paths)| paths.iter_shared().map(move |path| (name, path)));
        paths.filter(|(_, path)| !path.is_empty())
    }

    fn level(thing: &Gd<Self>) -> Option<Gd<SetpieceLevel>> {
        nodes::lineage(thing.clone().upcast()).find_map(|ancestor| nodes::child_of(&ancestor))
    }
}

#[godot_api]
impl SetpieceThing {
    /// It was opened, pressed, entered, taken, read or defeated. The visitor is null when a signal or a script did it.
    #[signal]
    fn activated(visitor: Option<Gd<Node3D>>);
    /// A visitor came to it without its key.
    #[signal]
    fn locked(visitor: Option<Gd<Node3D>>);
    /// Another thing fired it.
    #[signal]
    fn fired(by: Option<Gd<Node3D>>);
    /// Another thing removed it.
    #[signal]
    fn removed(by: Option<Gd<Node3D>>);
    /// A door, a lift or a train left a stop.
    #[signal]
    fn departed();
    /// It came to rest at a stop. The one that it begins at is 0.
    #[signal]
    fn arrived(stop: i64);
    /// A visitor stepped on this jump pad.
    #[signal]
    fn threw(visitor: Option<Gd<Node3D>>);
    /// It did a visitor so much damage in this physics frame.
    #[signal]
    fn hurt(visitor: Option<Gd<Node3D>>, damage: f32);
    /// It burnt or crushed a visitor. What comes of that is up to the game.
    #[signal]
    fn killed(visitor: Option<Gd<Node3D>>);

    #[func]
    fn set_kind(&mut self, kind: GString) {
        self.kind = kind;
        self.base_mut().notify_property_list_changed();
        self.base_mut().update_configuration_warnings();
    }

    /// Sets it off as a player's touch would, whatever its key.
    #[func(gd_self)]
    fn activate(thing: Gd<Self>) {
        if let Some(mut level) = SetpieceLevel::running(&thing) {
            level.bind_mut().activate(Some(thing.upcast()));
        }
    }

    /// Puts a locked door on the map, as when a player has tried it. It is for a door that this [member describes].
    #[func(gd_self)]
    fn mark_tried(thing: Gd<Self>) {
        if let Some(mut level) = SetpieceLevel::running(&thing) {
            level.bind_mut().mark_tried(Some(thing.upcast()));
        }
    }

    /// Whether it has been set off or removed.
    #[func(gd_self)]
    fn is_done(thing: Gd<Self>) -> bool {
        Self::level(&thing).is_some_and(|mut level| level.bind_mut().is_done(Some(thing.upcast())))
    }

    #[func(gd_self)]
    fn _join_level(thing: Gd<Self>) {
        SetpieceLevel::running(&thing);
    }
}

impl SetpieceLevel {
    /// The level that runs a thing. If there is none, the thing's scene is given one.
    fn running(thing: &Gd<SetpieceThing>) -> Option<Gd<Self>> {
        if nodes::is_editor() || !thing.is_inside_tree() {
            return None;
        }
        SetpieceThing::level(thing).or_else(|| Self::add_implicit(nodes::scene_root(thing.clone().upcast())))
    }
}

#[godot_api]
impl INode3D for SetpieceThing {
    fn ready(&mut self) {
        if nodes::is_editor() {
            return;
        }
        if let Some(mut subject) = self.described() {
            scene::note_home(&mut subject);
        }
        self.base_mut().call_deferred("_join_level", &[]);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if !self.has(&property.property_name.to_string()) {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let kind = self.known_kind();
        let has_targets = self.targets.iter_shared().any(|path| !path.is_empty());
        let goes_nowhere = self.travel == Vector3::ZERO && self.path.is_empty();
        let is_bare = self.base().get_child_count() == 0 && self.described().is_none();
        let lost = self.references().find(|(_, path)| self.base().get_node_or_null(path).is_none());
        warnings([
            warn_if(kind.is_none(), "Its kind is not one of those in the list."),
            warn_if(
                kind.is_some_and(Kind::is_solid) && is_bare,
                "It has no shape. Add a mesh or a collider as its child, or set Describes.",
            ),
            warn_if(
                kind == Some(Kind::Teleporter) && !has_targets,
                "A teleporter needs a target to lead to.",
            ),
            warn_if(
                matches!(kind, Some(Kind::Lift | Kind::Train)) && goes_nowhere,
                "It needs a Travel or a Path.",
            ),
            warn_if(
                kind == Some(Kind::JumpPad) && !has_targets && self.velocity == Vector3::ZERO,
                "A jump pad needs a Velocity, or a target to aim at.",
            ),
            lost.map(|(_, path)| format!("The path \"{path}\" leads to no node.")),
        ])
    }
}
