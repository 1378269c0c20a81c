//! A model that the player puts together on a turntable.

mod config;
mod model;
mod seat;

use godot::classes::{InputEvent, Theme};
use setpiece::{
    assembly::{Assembly, AssemblyInput, Event, Pick, Zone},
    world::Placement,
};
use setpiece_level::Masks;

use self::{
    config::SetpieceAssemblyConfig,
    model::{Layout, Model},
    seat::Seat,
};
use crate::{
    attention::{ENGAGING, SetpieceInteractable},
    shell::{
        actions,
        card::Card,
        convert::placement_of,
        prelude::*,
        saved,
        settings::{self, fault_of, warn_if, warnings},
        visuals::Highlight,
        words,
    },
};

/// The glow on what the pointer is on, and on the part that is selected.
const HOVERED: Color = Color::from_rgb(1.0, 1.0, 1.0);
const SELECTED: Color = Color::from_rgb(1.0, 0.75, 0.25);

/// Makes a puzzle of any scene that has separate parts.
///
/// Put this node on a bench, and the model under it. When the game runs, the parts lie on the bench, and each one's place in the model is its slot. The player uses it, drags to turn the model, clicks a part, and clicks a slot. Identical parts fit each other's slots.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct SetpieceAssembly {
    base: Base<Node3D>,
    /// The model to take apart. With none it is the first `Node3D` under this node.
    #[export]
    model: NodeRef<Node3D>,
    /// The names of the loose parts. With none they are the nodes whose metadata `setpiece` is `part`, or else every mesh but the largest.
    #[export]
    loose: PackedStringArray,
    /// The length of the model's longest side. With 0 it keeps its own.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    size: f32,
    /// Where the parts lie, as rectangles in this node's X and Z. With none they lie to either side of the model.
    #[export]
    zones: Array<Rect2>,
    /// Decides how they are scattered.
    #[export]
    seed: i64,
    /// The feel of the turntable, and of a part's flight.
    #[export]
    config: ConfigRef<SetpieceAssemblyConfig>,
    /// Whether the player can walk up and use it. If not, call [method enter].
    #[export]
    #[init(val = true)]
    is_usable: bool,
    /// The theme of its hints.
    #[export]
    theme: Option<Gd<Theme>>,

    built: Option<Model>,
    has_failed: bool,
    /// It may have been loaded before the model was taken apart.
    puzzle: Option<Assembly>,
    seat: Option<Seat>,
    /// Radians that the player has raised the camera, and seconds for the ghosts' pulse.
    tilt: f32,
    time: f32,
    handle: NodeRef<SetpieceInteractable>,
    /// What is hovered over and what is selected, each with its glow.
    glows: [(Option<Pick>, Highlight); 2],
    card: Card,
    complaints: Complaints,
}

impl SetpieceAssembly {
    fn found_model(&self) -> Option<Gd<Node3D>> {
        self.model
            .in_tree()
            .or_else(|| self.base().get_children().iter_shared().find_map(|child| child.try_cast().ok()))
    }

    fn layout(&self) -> Layout {
        let zone_of = |rect: Rect2| Zone {
            placement: Placement {
                position: Vec3::new(rect.center().x, 0.0, rect.center().y),
                ..Placement::default()
            },
            half_size: rect.size.abs().to_core() / 2.0,
        };
        Layout {
            loose: self.loose.as_slice().iter().map(GString::to_string).collect(),
            size: (self.size > 0.0).then_some(self.size),
            zones: self.zones.iter_shared().filter(|rect| rect.is_finite()).map(zone_of).collect(),
            seed: self.seed as u64,
        }
    }

    /// Takes the model apart, once there is one.
    fn build(&mut self) {
        let is_due =
            self.built.is_none() && !self.has_failed && self.base().is_inside_tree() && !nodes::is_editor();
        let Some(root) = self.found_model().filter(|_| is_due) else { return };
        let mut node = self.to_node();
        let model = match Model::take_apart(&root, &mut node, self.layout()) {
            Ok(model) => model,
            Err(cause) => {
                self.has_failed = true;
                self.emit_later("failed", &[cause.to_variant()]);
                return settings::report(&node, &format!("its model cannot be a puzzle: {cause}"));
            }
        };
        for part in model.scatter.crowded.iter().filter_map(|&part| model.pieces[part].node.get()) {
            godot_warn!(
                "{}: there is no room for the part {}: make the zones larger",
                settings::describe(&node),
                part.get_name()
            );
        }
        let mut handle = SetpieceInteractable::new_alloc();
        handle.bind_mut().prompt = GString::from(&words::english("put-together"));
        handle.bind_mut().size = model.size.to_engine();
        handle.set_position(Vector3::UP * model.size.y / 2.0);
        handle.connect("interacted", &node.callable("enter").unbind(1));
        nodes::add_internal(&mut node, &handle);
        self.handle = NodeRef::new(&handle);
        self.built = Some(model);
        self.fit_puzzle();
    }

    /// A state that was saved with another model begins again.
    fn fit_puzzle(&mut self) {
        if let Some(model) = &self.built
            && !self.puzzle.as_ref().is_some_and(|puzzle| puzzle.fits(model.parts.len()))
        {
            self.puzzle = Some(Assembly::new(&model.scatter.places));
        }
    }

    fn part_node(&self, index: usize) -> Variant {
        self.built.as_ref().and_then(|model| model.pieces[index].node.get()).to_variant()
    }

    fn report(&self, event: Event) {
        match event {
            Event::Selected(part) => self.emit_later("part_selected", &[self.part_node(part)]),
            Event::Refused(part, _) => self.emit_later("part_refused", &[self.part_node(part)]),
            Event::Sound(part) => self.emit_later("part_sounded", &[self.part_node(part)]),
            Event::Placed(part, _) => self.emit_later("part_placed", &[self.part_node(part)]),
            Event::Finished => self.emit_later("finished", &[]),
            _ => {}
        }
    }

    /// Steps the puzzle with the player's pointer. It gives the events, and what the pointer is on.
    fn play(&mut self, base: Placement, seconds: f32) -> (Vec<Event>, Option<Pick>) {
        let config = self.complaints.valid(&self.to_node(), self.config.read());
        let screen =
            self.base().get_viewport().map_or(Vector2::ONE, |viewport| viewport.get_visible_rect().size);
        let (Some(model), Some(puzzle)) = (&mut self.built, &mut self.puzzle) else {
            return (Vec::new(), None);
        };
        let mut input = AssemblyInput {
            parts: &model.parts,
            surfaces: &model.surfaces,
            base,
            ..AssemblyInput::default()
        };
        if let Some(seat) = self.seat.as_mut().filter(|seat| !seat.is_leaving) {
            seat.bench.step(puzzle, &seat.sticks(), seconds, &mut self.tilt, &mut input);
            input.is_down = seat.press();
            let picked = model.pick(seat.view.eye, &seat.bench.rays(&seat.view, screen.to_core()));
            input.pick = picked.filter(|&pick| puzzle.can_pick(pick) && !puzzle.is_dragged());
        }
        let hovered = input.pick;
        // The slots are in a part's way only to the pointer.
        let slots: Vec<_> = (0..model.parts.len()).map(model::surface_of_slot).collect();
        let events =
            puzzle.step(&config, &input, seconds, &model.solids.view(Masks::all(1), &slots)).to_vec();
        let mut bench = Default::default();
        if let Some(seat) = &mut self.seat {
            for &event in &events {
                seat.bench.hear(event);
            }
            bench = seat.bench;
        }
        self.time = (self.time + seconds) % std::f32::consts::TAU;
        model.pose(puzzle, &config, &bench, base, self.time);
        (events, hovered)
    }

    fn show(&mut self, hovered: Option<Pick>) {
        let (Some(model), Some(puzzle)) = (&self.built, &self.puzzle) else { return };
        let is_seated = self.is_entered();
        let selected = puzzle.selected().map(Pick::Part).filter(|_| is_seated);
        let wanted = [hovered.filter(|&pick| Some(pick) != selected), selected];
        if self.glows.iter().zip(wanted).any(|((shown, _), wanted)| *shown != wanted) {
            // Both go out first, since one part may pass from one glow to the other.
            for (_, glow) in &mut self.glows {
                glow.clear();
            }
            for ((shown, glow), (pick, colour)) in
                self.glows.iter_mut().zip(wanted.into_iter().zip([HOVERED, SELECTED]))
            {
                *shown = pick;
                glow.show(&pick.map(|pick| model.meshes_of(pick)).unwrap_or_default(), colour);
            }
        }
        if let Some(mut handle) = self.handle.get() {
            handle.bind_mut().enabled = self.is_usable && !puzzle.is_finished();
        }
        let hints = (is_seated && !puzzle.is_finished()).then(|| Seat::hints(selected.is_some()));
        self.card.show(&mut self.to_node(), self.theme.as_ref(), hints);
    }

    fn stand_up(&mut self) {
        if self.seat.take().is_some() {
            self.base_mut().remove_from_group(ENGAGING);
            self.emit_later("left", &[]);
        }
    }

    fn pick(&mut self, node: Option<Gd<Node3D>>, kind: fn(usize) -> Pick) -> bool {
        self.build();
        let index = self.built.as_ref().zip(node).and_then(|(model, node)| model.index_of(&node));
        let (Some(index), Some(puzzle)) = (index, &mut self.puzzle) else { return false };
        puzzle.pick(kind(index));
        true
    }
}

#[godot_api]
impl SetpieceAssembly {
    /// The player sat down at it.
    #[signal]
    fn entered();
    /// They have left, and their own camera is current again.
    #[signal]
    fn left();
    /// They picked a part.
    #[signal]
    fn part_selected(part: Option<Gd<Node3D>>);
    /// The part does not fit the slot that they tried.
    #[signal]
    fn part_refused(part: Option<Gd<Node3D>>);
    /// It is time for the sound of a part going in.
    #[signal]
    fn part_sounded(part: Option<Gd<Node3D>>);
    /// A part is in its slot.
    #[signal]
    fn part_placed(part: Option<Gd<Node3D>>);
    /// Every part is.
    #[signal]
    fn finished();
    /// The model cannot be a puzzle.
    #[signal]
    fn failed(reason: GString);

    /// Takes the player to the bench.
    #[func]
    fn enter(&mut self) {
        self.build();
        if self.built.is_none() || self.is_entered() || !self.base().is_inside_tree() {
            return;
        }
        self.stand_up();
        actions::define_missing();
        let seat = Seat::take(&mut self.base_mut());
        self.seat = Some(seat);
        self.base_mut().add_to_group(ENGAGING);
        self.emit_later("entered", &[]);
    }

    /// Takes them away again. What has been placed stays.
    #[func]
    fn leave(&mut self) {
        if let (Some(seat), Some(puzzle)) = (&mut self.seat, &mut self.puzzle) {
            seat.leave();
            puzzle.let_go();
        }
    }

    /// Whether the player is at the bench.
    #[func]
    fn is_entered(&self) -> bool {
        self.seat.as_ref().is_some_and(|seat| !seat.is_leaving)
    }

    /// Whether every part is placed.
    #[func]
    fn is_finished(&self) -> bool {
        self.puzzle.as_ref().is_some_and(Assembly::is_finished)
    }

    /// The nodes of the loose parts, placed or not.
    #[func]
    fn get_parts(&mut self) -> Array<Gd<Node3D>> {
        self.build();
        self.built.iter().flat_map(|model| &model.pieces).filter_map(|piece| piece.node.get()).collect()
    }

    /// Selects a part in the next frame, as a click on it does. It returns false for a node that is no loose part.
    #[func]
    fn pick_part(&mut self, part: Option<Gd<Node3D>>) -> bool {
        self.pick(part, Pick::Part)
    }

    /// Tries the selected part in the slot that a part was modelled in, as a click on that slot does.
    #[func]
    fn pick_slot(&mut self, of_part: Option<Gd<Node3D>>) -> bool {
        self.pick(of_part, Pick::Slot)
    }

    /// Where each part is, for your game's save.
    #[func]
    fn save_state(&self) -> VarDictionary {
        saved::save(&self.base(), &self.puzzle)
    }

    /// Puts back what [method save_state] gave. If it cannot, it prints why, changes nothing and returns false.
    #[func]
    fn load_state(&mut self, state: VarDictionary) -> bool {
        let Some(puzzle) = saved::load(&self.base(), &state) else { return false };
        self.puzzle = puzzle;
        self.fit_puzzle();
        true
    }
}

#[godot_api]
impl INode3D for SetpieceAssembly {
    fn enter_tree(&mut self) {
        if !nodes::is_editor() {
            nodes::set_usual_priority(&mut self.base_mut(), nodes::VIEWER_PRIORITY);
        }
    }

    fn exit_tree(&mut self) {
        self.stand_up();
    }

    fn process(&mut self, seconds: f32) {
        self.build();
        let Some(bounds) = self.built.as_ref().map(|model| model.bounds) else { return };
        let base = placement_of(self.base_mut().get_global_transform_interpolated().to_core());
        if self.seat.as_mut().is_some_and(|seat| !seat.follow(base, bounds, self.tilt, seconds)) {
            self.stand_up();
        }
        let (events, hovered) = self.play(base, seconds);
        for event in events {
            self.report(event);
        }
        if self.seat.as_ref().is_some_and(|seat| seat.bench.is_done()) {
            self.leave();
        }
        self.show(hovered);
    }

    /// It takes the mouse before the game's own controller can.
    fn input(&mut self, event: Gd<InputEvent>) {
        let (true, Some(mut viewport)) = (self.is_entered(), self.base().get_viewport()) else { return };
        let screen = viewport.get_visible_rect().size;
        if actions::BACK.is_pressed_by(&event) {
            self.leave();
        } else if !self.seat.as_mut().is_some_and(|seat| seat.take_mouse(&event, screen)) {
            return;
        }
        viewport.set_input_as_handled();
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let model = self.found_model().filter(|model| model.is_inside_tree());
        let fault = model.as_ref().and_then(|model| model::check(model, &self.layout().loose).err());
        warnings([
            fault_of(&self.config.read()),
            warn_if(model.is_none(), "It has no model. Add a scene with separate parts as its child."),
            fault.map(|cause| format!("Its model cannot be a puzzle: {cause}.")),
        ])
    }
}
