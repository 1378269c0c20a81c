//! Who wants what outlined, and how far each outline has faded in.

use crate::world::SurfaceId;

/// One thing's outline.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The thing.
    pub thing: SurfaceId,
    /// From 0, unseen, to 1.
    pub strength: f32,
    /// From 0, in the colour of hovering, to 1, in that of selection.
    pub selection: f32,
}

/// Each owner, such as a puzzle, may hover over one thing. Only one thing is selected among them all.
/// An owner can take back only its own wishes, so none can put out another's outline.
#[derive(Debug, Clone, Default)]
pub struct Outlines {
    /// Each is an owner and a thing.
    hovers: Vec<[SurfaceId; 2]>,
    selection: Option<[SurfaceId; 2]>,
    shown: Vec<Outline>,
}

impl Outlines {
    /// Says what an owner hovers over now.
    pub fn hover(&mut self, owner: SurfaceId, thing: Option<SurfaceId>) {
        self.hovers.retain(|[own, _]| *own != owner);
        self.hovers.extend(thing.map(|thing| [owner, thing]));
    }

    /// Selects a thing, in place of any other; or gives up the selection, if it is this owner's.
    pub fn select(&mut self, owner: SurfaceId, thing: Option<SurfaceId>) {
        self.selection =
            thing.map(|thing| [owner, thing]).or(self.selection.filter(|[own, _]| *own != owner));
    }

    /// Whether any owner hovers over a thing.
    pub fn is_hovered(&self, thing: SurfaceId) -> bool {
        self.hovers.iter().any(|[_, own]| *own == thing)
    }

    /// What is selected.
    pub fn selected(&self) -> Option<SurfaceId> {
        self.selection.map(|[_, thing]| thing)
    }

    /// Forgets the wishes of owners, and for things, that are gone.
    pub fn retain(&mut self, exists: impl Fn(SurfaceId) -> bool) {
        self.hovers.retain(|pair| pair.iter().all(|&id| exists(id)));
        self.selection = self.selection.filter(|pair| pair.iter().all(|&id| exists(id)));
    }

    /// Fades them by a share of a whole fade. One that has faded out is given once more, with no strength.
    pub fn step(&mut self, share: f32) -> &[Outline] {
        let selected = self.selected();
        let wanted = || self.hovers.iter().map(|[_, thing]| *thing).chain(selected);
        self.shown.retain(|outline| outline.strength > 0.0);
        for thing in wanted() {
            if self.shown.iter().all(|outline| outline.thing != thing) {
                self.shown.push(Outline {
                    thing,
                    strength: 0.0,
                    selection: f32::from(selected == Some(thing)),
                });
            }
        }
        let fade = |value: f32, is_on: bool| {
            (value + share.max(0.0) * if is_on { 1.0 } else { -1.0 }).clamp(0.0, 1.0)
        };
        for Outline { thing, strength, selection } in &mut self.shown {
            *strength = fade(*strength, wanted().any(|own| own == *thing));
            *selection = fade(*selection, selected == Some(*thing));
        }
        &self.shown
    }
}
