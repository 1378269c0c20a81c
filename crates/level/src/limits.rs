//! How much a file may ask for. `docs/levels.md` lists these.

use std::cell::Cell;

pub struct Limit {
    pub most: usize,
    of: &'static str,
}

pub const BYTES: Limit = Limit { most: 1 << 29, of: "bytes" };
pub const TRIANGLES: Limit = Limit { most: 10_000_000, of: "triangles" };
pub const INSTANCES: Limit = Limit { most: 1_000_000, of: "instances of one node" };
pub const ITEMS: Limit = Limit { most: 20_000_000, of: "items in one accessor" };
/// Each takes far more memory once it is parsed than it does in the file.
pub const VALUES: Limit = Limit { most: 4_000_000, of: "values in its JSON" };
pub const TOKENS: Limit = Limit { most: 4_000_000, of: "words in an FGD" };
pub const ENTITIES: Limit = Limit { most: 100_000, of: "entities" };
/// Many nodes may share one accessor, and each reads it again.
pub const READINGS: Limit = Limit { most: 100_000_000, of: "items for its nodes to read" };
/// The work for a level, a brush or a face grows with the square of these three.
pub const THINGS: Limit = Limit { most: 20_000, of: "things" };
pub const FACES: Limit = Limit { most: 256, of: "faces on one brush" };
pub const CORNERS: Limit = Limit { most: 10_000, of: "corners on one face" };

impl Limit {
    pub fn check(&self, count: usize) -> Result<(), String> {
        if count <= self.most {
            Ok(())
        } else {
            Err(format!("it has more than the limit of {} {}", self.most, self.of))
        }
    }

    /// Adds to a running count, and checks that.
    pub fn spend(&self, spent: &Cell<usize>, more: usize) -> Result<(), String> {
        spent.set(spent.get().saturating_add(more));
        self.check(spent.get())
    }
}
