//! Hands achievements to Steam, whenever it is running.

use bevy::prelude::*;
use steamworks::Client;

use super::Achievements;

/// Seconds between tries.
const RETRY: f32 = 5.0;

pub fn send(
    mut own: ResMut<Achievements>,
    time: Res<Time<Real>>,
    (mut client, mut wait): (Local<Option<Client>>, Local<f32>),
) {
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
        client
            .as_ref()
            .map(Client::user_stats)
            .is_some_and(|stats| stats.achievement(id).set().and_then(|()| stats.store_stats()).is_ok())
    });
}
