//! Who holds a player's camera, and who gets their presses.

use crate::{
    curves::{elapsed, ramp},
    gaze::View,
    world::SurfaceId,
};

/// A place for the camera that something other than the player asks for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    /// What asks for it: a cutscene, a puzzle or a transition.
    pub owner: SurfaceId,
    /// Its aspect is not used.
    pub view: View,
    /// Seconds in which the camera comes to it.
    pub blend_in: f32,
    /// Seconds in which the camera goes back to the player.
    pub blend_out: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Blend {
    from: View,
    gone: f32,
    seconds: f32,
}

/// Blends one player's camera between their own view and the shot that holds it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Director {
    shot: Option<Shot>,
    blend: Option<Blend>,
    drawn: Option<View>,
}

impl Director {
    /// The view to draw. Of several shots, pass the newest.
    pub fn step(&mut self, players_view: View, shot: Option<Shot>, seconds: f32) -> View {
        let earlier = std::mem::replace(&mut self.shot, shot);
        let blend_seconds = match (earlier, shot) {
            (Some(earlier), Some(shot)) if earlier.owner == shot.owner => None,
            (_, Some(shot)) => Some(shot.blend_in),
            (Some(earlier), None) => Some(earlier.blend_out),
            (None, None) => None,
        };
        if let Some(seconds) = blend_seconds {
            self.blend = Some(Blend { from: self.drawn.unwrap_or(players_view), gone: 0.0, seconds });
        }
        let mut view = shot.map_or(players_view, |shot| View { aspect: players_view.aspect, ..shot.view });
        if let Some(blend) = &mut self.blend {
            blend.gone += elapsed(seconds);
            if blend.gone < blend.seconds {
                view = blend.from.mix(&view, ramp(0.0, blend.seconds, blend.gone));
            } else {
                self.blend = None;
            }
        }
        self.drawn = Some(view);
        view
    }

    /// Whether the camera is the player's own again.
    pub fn is_players(&self) -> bool {
        self.shot.is_none() && self.blend.is_none()
    }
}

/// Decides who gets one player's presses in one frame. Start each frame with a new one.
///
/// A pause has them all, and so does an open map. Otherwise the first mechanic to ask has the press, so ask in this order:
/// a conversation that is shown, the focus, an inspection, a cutscene, an assembly.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PressGate {
    /// Whether the game is paused.
    pub is_paused: bool,
    /// Whether something that fills the screen has all of the player's input.
    pub is_captured: bool,
    is_taken: bool,
}

impl PressGate {
    /// Whether mechanics may read the player's input at all.
    pub fn is_open(&self) -> bool {
        !self.is_paused && !self.is_captured
    }

    /// Whether a press that was made is the asker's.
    pub fn take(&mut self) -> bool {
        self.is_open() && self.take_in_menu()
    }

    /// The same for a menu, which works in a pause.
    pub fn take_in_menu(&mut self) -> bool {
        !std::mem::replace(&mut self.is_taken, true)
    }
}
