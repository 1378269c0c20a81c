//! Gives a few voices to the most audible of many sources.

use super::Order;

/// How much louder a source must be to take a voice from another.
const LOYALTY: f32 = 1.25;

/// A number of voices, and who has each.
#[derive(Debug, Clone)]
pub struct Pool {
    orders: Vec<Option<Order>>,
    /// Where the search for a free voice begins, so that the one freed last has time to fall silent.
    next: usize,
    /// Each with its claim, and the voice that it has.
    asking: Vec<(f32, Order, Option<usize>)>,
}

impl Pool {
    /// With so many voices.
    pub fn new(voices: usize) -> Self {
        Self { orders: vec![None; voices], next: 0, asking: Vec::new() }
    }

    /// What each voice should play.
    pub fn orders(&self) -> &[Option<Order>] {
        &self.orders
    }

    /// Takes the orders of all the sources that can be heard. A source keeps the voice that it has.
    pub fn step(&mut self, orders: impl IntoIterator<Item = Order>) {
        let count = self.orders.len();
        self.asking.clear();
        self.asking.extend(orders.into_iter().map(|order| {
            let voice =
                self.orders.iter().position(|own| own.as_ref().is_some_and(|own| own.play == order.play));
            (order.gain * if voice.is_some() { LOYALTY } else { 1.0 }, order, voice)
        }));
        if self.asking.len() > count {
            self.asking.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
            self.asking.truncate(count);
        }
        self.orders.fill(None);
        self.asking.sort_unstable_by_key(|(_, _, voice)| voice.is_none());
        for &(_, order, voice) in &self.asking {
            let voice = voice.unwrap_or_else(|| {
                let free =
                    (0..count).map(|on| (self.next + on) % count).find(|&voice| self.orders[voice].is_none());
                self.next = free.unwrap_or(0) + 1;
                self.next - 1
            });
            self.orders[voice] = Some(order);
        }
    }
}
