//! Puts a player who is burnt, crushed or lost back on the last safe floor.

use bevy::prelude::*;
use bevy_setpiece::{
    automap::ActiveMap,
    character::CharacterState,
    entity_of,
    level::{LevelEvent, LevelReady, Levels},
};

use super::{hud::Notice, player::Player, stage::Stage};

/// Metres under the level's lowest point at which the player has fallen out of it.
const ABYSS: f32 = 20.0;
/// Metres between the places that are noted as safe.
const STRIDE: f32 = 1.5;

#[derive(Resource, Default)]
struct SafeFloor {
    last: Vec3,
    /// The one before, which is well back from any edge.
    earlier: Vec3,
    /// The height under which the player is lost.
    lowest: f32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<SafeFloor>().add_observer(begin).add_systems(Update, rescue);
}

fn begin(_: On<LevelReady>, stage: Res<Stage>, mut safe: ResMut<SafeFloor>) {
    let start = stage.start().translation;
    let corners = stage.level.triangles.iter().flat_map(|triangle| triangle.corners);
    let lowest = corners.map(|corner| corner.y).fold(start.y, f32::min) - ABYSS;
    *safe = SafeFloor { last: start, earlier: start, lowest };
}

fn rescue(
    player: Single<(&CharacterState, &mut Transform), With<Player>>,
    mut events: MessageReader<LevelEvent>,
    levels: Levels,
    mut safe: ResMut<SafeFloor>,
    mut map: ResMut<ActiveMap>,
    mut notices: MessageWriter<Notice>,
) {
    let (state, mut transform) = player.into_inner();
    let feet = state.feet();
    let deaths = events.read().filter(|event| matches!(event, LevelEvent::Killed { .. })).count();
    let has_fallen = state.velocity().y < 0.0 && feet.y < safe.lowest;
    if deaths > 0 || has_fallen {
        safe.last = safe.earlier;
        transform.translation = safe.earlier;
        map.fog.teleport();
        notices.write(Notice("Back on safe ground".into()));
        return;
    }
    let is_on_fixed_floor =
        state.ground().is_some_and(|floor| levels.thing(entity_of(floor.surface)).is_none());
    if is_on_fixed_floor && feet.distance(safe.last) > STRIDE {
        safe.earlier = safe.last;
        safe.last = feet;
    }
}
