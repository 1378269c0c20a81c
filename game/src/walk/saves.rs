//! Keeps the fog of each level in a folder, from one run to the next.

use std::path::{Path, PathBuf};

use bevy::{prelude::*, time::common_conditions::on_real_timer};
use bevy_setpiece::automap::{ActiveMap, Save};

#[derive(Resource)]
struct SaveFile(PathBuf);

/// Restores a level's save, if it has one, and keeps it up to date. One that cannot be read is not written over.
pub fn keep(app: &mut App, folder: &Path, level: &str) -> Result<(), String> {
    let path = folder.join(format!("{level}.automap.json"));
    let mut restore = || -> Result<(), Box<dyn std::error::Error>> {
        let save: Save = serde_json::from_slice(&std::fs::read(&path)?)?;
        Ok(app.world_mut().resource_mut::<ActiveMap>().restore(&save)?)
    };
    if path.exists() {
        restore().map_err(|error| format!("{}: {error}", path.display()))?;
    }
    let is_due = on_message::<AppExit>.or_eager(on_real_timer(std::time::Duration::from_secs(5)));
    app.insert_resource(SaveFile(path))
        .add_systems(Last, write.run_if(is_due).after(bevy::window::ExitSystems));
    Ok(())
}

fn write(file: Res<SaveFile>, active: Res<ActiveMap>) {
    let bytes = serde_json::to_vec(&active.save()).expect("a save is plain data");
    setpiece_level::write_file(&file.0, &bytes).unwrap_or_else(|error| eprintln!("warning: {error}"));
}
