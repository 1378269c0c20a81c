//! Hide-and-seek: a voice calls from one of some spots, and the player searches for it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{ConfigError, curves::ramp, random::Dice};

/// The pace of the game.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct SeekConfig {
    /// Seconds from the start to the first round, in which the greeting is spoken, 0 to 600.
    pub greeting: f32,
    /// Seconds between rounds, 0 to 600.
    pub rest: f32,
    /// The least and most seconds between lures, 0.1 to 600. For a player who is quite lost they are halved.
    pub lure: [f32; 2],
    /// Seconds without getting nearer after which the lure begins to help, and after which it helps all it can.
    pub lost: [f32; 2],
    /// Seconds in which a cover slides away, 0.01 to 60.
    pub slide: f32,
    /// Seconds that an empty spot stays open, 0 to 600.
    pub linger: f32,
}

impl Default for SeekConfig {
    fn default() -> Self {
        Self { greeting: 4.0, rest: 1.5, lure: [3.5, 6.5], lost: [12.0, 35.0], slide: 1.1, linger: 2.5 }
    }
}

impl SeekConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        let fields = [
            ("greeting", self.greeting, 0.0..=600.0),
            ("rest", self.rest, 0.0..=600.0),
            ("lure", self.lure[0], 0.1..=600.0),
            ("lure", self.lure[1], self.lure[0]..=600.0),
            ("lost", self.lost[0], 0.0..=3600.0),
            ("lost", self.lost[1], self.lost[0]..=3600.0),
            ("slide", self.slide, 0.01..=60.0),
            ("linger", self.linger, 0.0..=600.0),
        ];
        fields.into_iter().try_for_each(|(field, value, range)| ConfigError::check(field, value, range))
    }
}

/// How far the game has got. Spots are named by their indices.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Phase {
    /// For the player to come in.
    #[default]
    Waiting,
    /// With the seconds until the next round.
    Counting(f32),
    /// The voice calls.
    Hiding {
        /// From this spot.
        spot: usize,
        /// Seconds until it does again.
        until_lure: f32,
        /// Seconds since the player was last nearer than ever.
        lost: f32,
        /// Metres that they were away then.
        nearest: f32,
    },
    /// This spot is open, and its keepsake waits to be inspected.
    Found(usize),
    /// Every round is played.
    Over,
}

/// What happened.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// This round began, counting from 0.
    Round(usize),
    /// The voice calls from this spot, with so much help, from 0 to 1.
    Lure(usize, f32),
    /// This spot's cover began to slide, away or back.
    Scrape(usize),
    /// This spot has the keepsake.
    Found(usize),
    /// This spot is empty.
    Empty(usize),
    /// The last keepsake has been inspected.
    Over,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Spot {
    /// From 0, shut, to 1.
    slid: f32,
    cover: Cover,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Cover {
    #[default]
    Shut,
    /// With the seconds that it will stay open.
    Empty(f32),
    /// It held a keepsake, and stays open.
    Used,
}

/// One game.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Seek {
    phase: Phase,
    dice: Dice,
    spots: Vec<Spot>,
    /// The spot of each round that has been found.
    finds: Vec<usize>,
    #[serde(skip)]
    events: Vec<Event>,
    /// How many of them a step has already handed over.
    #[serde(skip)]
    told: usize,
}

impl Seek {
    /// The seed decides the spots and the timing.
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice(seed), ..Self::default() }
    }

    /// Starts it. False if it has started already.
    pub fn begin(&mut self, config: &SeekConfig) -> bool {
        let is_waiting = self.phase == Phase::Waiting;
        if is_waiting {
            self.phase = Phase::Counting(config.greeting);
        }
        is_waiting
    }

    /// Whether a spot's cover can be moved now.
    pub fn can_search(&self, spot: usize) -> bool {
        matches!(self.phase, Phase::Hiding { .. }) && self.spots.get(spot) == Some(&Spot::default())
    }

    /// Slides a spot's cover away, if it can be.
    pub fn search(&mut self, config: &SeekConfig, spot: usize) {
        if !self.can_search(spot) {
            return;
        }
        let is_right = matches!(self.phase, Phase::Hiding { spot: own, .. } if own == spot);
        self.spots[spot].cover =
            if is_right { Cover::Used } else { Cover::Empty(config.slide + config.linger) };
        self.events
            .extend([Event::Scrape(spot), if is_right { Event::Found(spot) } else { Event::Empty(spot) }]);
        if is_right {
            self.phase = Phase::Found(spot);
            self.finds.push(spot);
        }
    }

    /// Says that a round's keepsake has been inspected, which ends that round.
    pub fn inspected(&mut self, config: &SeekConfig, round: usize) {
        if matches!(self.phase, Phase::Found(_)) && round + 1 == self.finds.len() {
            self.phase = Phase::Counting(config.rest);
        }
    }

    /// Plays so many rounds among some spots, or one for each spot if that is fewer.
    /// Gives all that has happened since the last step.
    pub fn step(
        &mut self,
        config: &SeekConfig,
        spots: &[Vec3],
        rounds: usize,
        player: Vec3,
        seconds: f32,
    ) -> &[Event] {
        let seconds = seconds.max(0.0);
        self.events.drain(..self.told);
        self.mend(config, spots.len(), rounds);
        for (index, spot) in self.spots.iter_mut().enumerate() {
            if let Cover::Empty(left) = spot.cover {
                spot.cover = if left > seconds { Cover::Empty(left - seconds) } else { Cover::Shut };
                self.events.extend((spot.cover == Cover::Shut).then_some(Event::Scrape(index)));
            }
            spot.slid = (spot.slid
                + seconds / config.slide * if spot.cover == Cover::Shut { -1.0 } else { 1.0 })
            .clamp(0.0, 1.0);
        }
        self.phase = match self.phase {
            Phase::Counting(_) if self.finds.len() >= rounds.min(spots.len()) => {
                self.events.push(Event::Over);
                Phase::Over
            }
            Phase::Counting(left) if left > seconds => Phase::Counting(left - seconds),
            Phase::Counting(_) => self.hide(),
            Phase::Hiding { spot, mut until_lure, lost, nearest } => {
                let distance = player.distance(spots[spot]);
                // Getting nearer eases the help off; it does not end it.
                let (lost, nearest) = if distance < nearest - 1.0 {
                    (lost * 0.75, distance)
                } else {
                    (lost + seconds, nearest)
                };
                let help = ramp(config.lost[0], config.lost[1], lost);
                until_lure -= seconds * (1.0 + help);
                if until_lure <= 0.0 {
                    until_lure =
                        until_lure.max(-config.lure[0]) + self.dice.between(config.lure[0], config.lure[1]);
                    self.events.push(Event::Lure(spot, help));
                }
                Phase::Hiding { spot, until_lure, lost, nearest }
            }
            other => other,
        };
        self.told = self.events.len();
        &self.events
    }

    /// Keeps it playable with any spots, rounds and pace, for a saved game may have had others.
    fn mend(&mut self, config: &SeekConfig, spots: usize, rounds: usize) {
        self.spots.resize(spots, Spot::default());
        for (index, spot) in self.spots.iter_mut().enumerate() {
            spot.cover = match spot.cover {
                _ if self.finds.contains(&index) => Cover::Used,
                Cover::Empty(left) => Cover::Empty(left.min(config.slide + config.linger)),
                Cover::Shut | Cover::Used => Cover::Shut,
            };
        }
        let has_keepsake = self.finds.len() <= rounds && self.finds.last().is_some_and(|&spot| spot < spots);
        match &mut self.phase {
            Phase::Counting(left) => *left = left.min(config.greeting.max(config.rest)),
            Phase::Hiding { spot, until_lure, .. } if *spot < spots && !self.finds.contains(spot) => {
                *until_lure = until_lure.min(config.lure[1]);
            }
            Phase::Found(_) if has_keepsake => {}
            Phase::Hiding { .. } | Phase::Found(_) => self.phase = Phase::Counting(0.0),
            Phase::Waiting | Phase::Over => {}
        }
    }

    /// Never in a spot that the player can see into.
    fn hide(&mut self) -> Phase {
        let shut = || (0..self.spots.len()).filter(|&spot| self.spots[spot] == Spot::default());
        let mut dice = self.dice;
        let Some(spot) = shut().nth(dice.pick(shut().count())) else { return Phase::Counting(0.0) };
        self.dice = dice;
        self.events.push(Event::Round(self.finds.len()));
        Phase::Hiding { spot, until_lure: 0.0, lost: 0.0, nearest: f32::MAX }
    }

    /// How far the game has got.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The spot of each round whose keepsake has been found.
    pub fn finds(&self) -> &[usize] {
        &self.finds
    }

    /// How far along its curve a spot's cover is, eased, from 0 to 1.
    pub fn opening(&self, spot: usize) -> f32 {
        self.spots.get(spot).map_or(0.0, |spot| ramp(0.0, 1.0, spot.slid))
    }
}
