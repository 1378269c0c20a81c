//! Brings a saved game of the cellars from an earlier version up to date.

use std::collections::BTreeMap;

use bevy_setpiece::{automap::Save, save::Snapshot};
use serde_json::{Value, json};
use setpiece::{
    automap::Progress,
    logic::{Kind, ThingState},
};

use super::{FILE, level};

/// Until version 3 the map was kept beside the snapshot, and not in it.
pub fn upgrade_snapshot(
    snapshot: &Snapshot,
    map: Option<&Save>,
    version: u32,
) -> serde_json::Result<Snapshot> {
    let mut snapshot = serde_json::to_value(snapshot)?;
    if version == 1 {
        join_things(&mut snapshot, map)?;
    }
    if let Some(map) = map {
        // A level with no name stands for the next one to be mapped.
        snapshot["players"]["maps"] = json!({ "": [{ "": map }] });
    }
    serde_json::from_value(snapshot)
}

/// Makes one `level` state of a snapshot's `gate` and `pickup` states. Only the map knew which notes had been read.
fn join_things(snapshot: &mut Value, map: Option<&Save>) -> serde_json::Result<()> {
    let mut take = |kind: &str| {
        let states = snapshot["states"].as_object_mut().and_then(|states| states.remove(kind));
        states.unwrap_or(json!({}))
    };
    let gates: BTreeMap<String, bool> = serde_json::from_value(take("gate"))?;
    let pickups: BTreeMap<String, u32> = serde_json::from_value(take("pickup"))?;
    let markers: BTreeMap<String, Progress> = match serde_json::to_value(map)?.get_mut("progress") {
        Some(progress) => serde_json::from_value(Value::take(progress))?,
        None => BTreeMap::new(),
    };

    let set_off = ThingState { times_set_off: 1, ..ThingState::default() };
    let mut things = BTreeMap::new();
    for (gate, is_open) in gates {
        if is_open {
            things.insert(gate, ThingState { from: 1, to: 1, goal: 1, ..set_off });
        }
    }
    for (pickup, count) in pickups {
        if count == 0 {
            things.insert(pickup, ThingState { is_gone: true, ..set_off });
        }
    }
    let level = level();
    for (thing, marker) in level.things.iter().zip(level.marker_ids()) {
        let is_finished = marker.is_some_and(|marker| markers.get(&marker) == Some(&Progress::Finished));
        // A note's class is the name of its node.
        if thing.kind == Kind::Note && is_finished {
            things.insert(thing.class.clone(), set_off);
        }
    }
    snapshot["states"]["level"] = json!({ FILE: { "things": things } });
    Ok(())
}
