//! Hands achievements to Steam, whenever it is running.

use bevy::prelude::*;
use steamworks::Client;

use super::Achievements;

/// Seconds between tries.
const RETRY: f32 = 5.0;

#[derive(Default)]
pub struct Steam {
    client: Option<Client>,
    /// Seconds until the next try.
    wait: f32,
    /// Whether the client has unlocks that it has not been told to upload. It does that by itself as a game ends.
    has_news: bool,
}

pub fn send(mut own: ResMut<Achievements>, time: Res<Time<Real>>, mut steam: Local<Steam>) {
    let Steam { client, wait, has_news } = &mut *steam;
    client.iter().for_each(Client::run_callbacks);
    *wait -= time.delta_secs();
    if *wait > 0.0 {
        return;
    }
    let mut has_tried = false;
    *wait = RETRY;
    own.send(|id| {
        if client.is_none() && !std::mem::replace(&mut has_tried, true) {
            *client =
                Client::init().inspect_err(|error| info_once!("achievements wait for Steam: {error}")).ok();
        }
        // The steamworks crate panics at a name with a NUL in it.
        let stats = client.as_ref().filter(|_| !id.contains('\0')).map(Client::user_stats);
        let is_set = stats.is_some_and(|stats| stats.achievement(id).set().is_ok());
        *has_news |= is_set;
        is_set
    });
    // Steam limits how often it uploads, so all go at once.
    if *has_news && let Some(client) = client {
        *has_news = client.user_stats().store_stats().is_err();
    }
}
