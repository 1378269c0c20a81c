//! Whether there is room for a thing that has grown, and what must move for it.

use glam::Vec3;

/// Metres of overlap that are let pass.
const TOLERANCE: f32 = 5e-4;
const ROUNDS: usize = 400;

/// Two things that touch, or nearly do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contact {
    /// The index of a thing that can be moved.
    pub body: usize,
    /// The other's index. None if nothing moves it.
    pub other: Option<usize>,
    /// From the other towards the body.
    pub normal: Vec3,
    /// Metres by which they overlap. A gap is negative.
    pub depth: f32,
}

/// Finds how far each body must move for none to overlap. False if they cannot, within `most` metres each,
/// or if a contact names a body that `moves` has no place for.
pub fn make_room(contacts: &[Contact], most: f32, moves: &mut [Vec3]) -> bool {
    moves.fill(Vec3::ZERO);
    if contacts.iter().any(|contact| contact.body.max(contact.other.unwrap_or(0)) >= moves.len()) {
        return false;
    }
    let is_settled = (0..ROUNDS).any(|_| {
        let mut worst = 0.0_f32;
        for &Contact { body, other, normal, depth } in contacts {
            let left =
                (depth - normal.dot(moves[body] - other.map_or(Vec3::ZERO, |other| moves[other]))).max(0.0);
            let push = normal * left / if other.is_some() { 2.0 } else { 1.0 };
            moves[body] += push;
            other.into_iter().for_each(|other| moves[other] -= push);
            worst = worst.max(left);
        }
        worst < TOLERANCE
    });
    is_settled && moves.iter().all(|own| own.length() <= most)
}
