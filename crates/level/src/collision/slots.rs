//! Storage whose slots are reused, with ids that go stale when their value is removed.

use setpiece::world::SurfaceId;

/// An id's low 32 bits are its slot's index, and its high 32 bits count the values that the slot held before.
/// So the ids are 0, 1, 2 and so on until something is removed.
#[derive(Clone)]
pub struct Slots<T> {
    slots: Vec<Slot<T>>,
    vacant: Vec<u32>,
}

#[derive(Clone)]
struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, value: T) -> SurfaceId {
        let index = match self.vacant.pop() {
            Some(index) => index as usize,
            None => {
                self.slots.push(Slot { generation: 0, value: None });
                self.slots.len() - 1
            }
        };
        let slot = &mut self.slots[index];
        slot.value = Some(value);
        SurfaceId(u64::from(slot.generation) << u32::BITS | index as u64)
    }

    pub fn remove(&mut self, id: SurfaceId) -> Option<T> {
        let index = self.index_of(id)?;
        let slot = &mut self.slots[index];
        let value = slot.value.take()?;
        slot.generation = slot.generation.wrapping_add(1);
        self.vacant.push(index as u32);
        Some(value)
    }

    pub fn get(&self, id: SurfaceId) -> Option<&T> {
        self.slots[self.index_of(id)?].value.as_ref()
    }

    pub fn get_mut(&mut self, id: SurfaceId) -> Option<&mut T> {
        let index = self.index_of(id)?;
        self.slots[index].value.as_mut()
    }

    /// The slot that an id names, unless the id is stale or was never given.
    fn index_of(&self, id: SurfaceId) -> Option<usize> {
        let index = id.0 as u32 as usize;
        let generation = (id.0 >> u32::BITS) as u32;
        (self.slots.get(index)?.generation == generation).then_some(index)
    }
}
