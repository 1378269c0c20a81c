//! The pause, which is Bevy's own: while `Time<Virtual>` is paused no mechanic acts, sounds or shows, and the cursor is free.

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};

use crate::schedule::{AddInTurn, SetpieceSystems, Turn};

/// Whether this frame is paused. It is read once, so the press that ends a pause does nothing in the game.
#[derive(Resource, Debug, Default)]
pub struct Pause {
    pub is_paused: bool,
}

/// Frees the cursor for as long as something needs it, and then puts it back as it was.
#[derive(Resource, Debug, Default)]
pub struct CursorLoan {
    /// Set it in each frame in which the cursor is to be free.
    pub is_wanted: bool,
    is_lent: bool,
    /// Whether it was visible, and how it was held, in the last frame before the loan.
    before: Option<(bool, CursorGrabMode)>,
}

/// A run condition for what acts with no regard to the time that has passed.
pub fn is_playing(pause: Res<Pause>) -> bool {
    !pause.is_paused
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Pause>()
        .init_resource::<CursorLoan>()
        .add_in_turn(SetpieceSystems::Reset, Turn::Pause, read)
        .add_in_turn(SetpieceSystems::Draw, Turn::Cursor, lend_cursor);
}

fn read(time: Res<Time<Virtual>>, mut pause: ResMut<Pause>) {
    if pause.is_paused != time.is_paused() {
        pause.is_paused = time.is_paused();
    }
}

fn lend_cursor(
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
    time: Res<Time<Virtual>>,
    mut loan: ResMut<CursorLoan>,
) {
    let is_wanted = std::mem::take(&mut loan.is_wanted) || time.is_paused();
    let now = (cursor.visible, cursor.grab_mode);
    let wanted = match (std::mem::replace(&mut loan.is_lent, is_wanted), is_wanted) {
        (false, true) => (true, CursorGrabMode::None),
        // A game that has taken the cursor itself keeps it.
        (true, false) if cursor.visible => loan.before.unwrap_or(now),
        _ => now,
    };
    if wanted != now {
        cursor.visible = wanted.0;
        cursor.grab_mode = wanted.1;
    }
    if !is_wanted {
        loan.before = Some(wanted);
    }
}
