//! `setpiece bake`.

use std::{path::PathBuf, process::ExitCode, time::Instant};

use clap::Args;
use serde_json::{Value, json};
use setpiece::automap::{Automap, Marker};
use setpiece_level::{Kind, Level, Output, WalkGraph, WalkOptions, automap_to_glb, plan_svg, write_file};

use crate::{
    Outcome, flags, picture,
    storey_pictures::{Pending, StoreyPictureFlags},
    terminal,
};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  setpiece bake town.glb -o town.map.glb --picture town.png\n  setpiece bake e1m1.map --skill hard --json\n  setpiece bake town.glb --storey-pictures maps/town.png --pixels-per-metre 8"
)]
pub struct Bake {
    /// A .glb, .gltf, .obj or .map file
    level: PathBuf,
    /// Write the map as glTF
    #[arg(short, long, value_name = "OUT.glb")]
    output: Option<PathBuf>,
    /// Draw a plan of each storey
    #[arg(long, value_name = "OUT.png|OUT.svg", value_parser = picture::path)]
    picture: Option<PathBuf>,
    /// Show in the picture the floor that was dropped, and why
    #[arg(long, requires = "picture", conflicts_with = "navmesh")]
    show_dropped: bool,
    #[command(flatten)]
    storeys: StoreyPictureFlags,
    /// The input is already a navmesh: weld it, keep what is connected, and simplify
    #[arg(long)]
    navmesh: bool,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    flags: flags::LevelFlags,
}

impl Bake {
    pub fn run(&self) -> Outcome {
        if let Some(output) = &self.output {
            self.force.check(output, Output::Automap, &self.flags.inputs([&self.level]))?;
        }
        if let Some(picture) = &self.picture {
            self.force.check(picture, Output::Picture, &self.flags.inputs([&self.level]))?;
        }
        flags::keep_apart(self.output.as_deref(), self.picture.as_deref())?;
        let began = Instant::now();
        let (level, options) = self.flags.read(&self.level)?;
        let read = began.elapsed();
        let graph = (!self.navmesh).then(|| WalkGraph::new(&level, &options)).transpose();
        let graph = flags::in_level(&self.level, graph)?;
        let step = options.walker.unwrap_or(level.walker).step;
        let baked = match &graph {
            Some(graph) => graph.bake(),
            None => flags::in_level(&self.level, level.bake_navmesh(&options.starts, step))?,
        };
        let (map, bake) = (&baked.map, began.elapsed() - read);
        flags::warn(&self.level, &baked.warnings);
        let storey_files = self.storey_files(&level, &options, map)?;
        for file in &storey_files {
            write_file(&file.path, &file.bytes)?;
        }
        if let Some(path) = &self.output {
            write_file(path, &automap_to_glb(map))?;
        }
        picture::write(self.picture.as_deref(), || {
            let dropped =
                graph.as_ref().filter(|_| self.show_dropped).map(WalkGraph::dropped).unwrap_or_default();
            plan_svg(map, &flags::title(&self.level), &dropped)
        })?;
        let [read, bake, write] =
            [read, bake, began.elapsed() - read - bake].map(|time| time.as_secs_f32() * 1.0e3);
        let (vertices, triangles) = counts(map);
        let text = if self.flags.json {
            let marker =
                |pin: &Marker| json!({ "kind": pin.kind, "name": pin.name, "position": pin.position });
            let markers: Vec<Value> = map.markers.iter().map(marker).collect();
            crate::json(json!({
                "vertices": vertices, "triangles": triangles, "storeys": map.storeys.len(),
                "area_m2": map.area(), "dropped_area_m2": baked.dropped_area,
                "start": map.start, "markers": markers, "warnings": baked.warnings,
                "timings_ms": { "read": read, "bake": bake, "write": write },
            }))
        } else {
            let mut lines = vec![
                format!("{}, baked in {bake:.0} ms", self.level.display()),
                format!("  floor    {:.0} m² ({:.0} m² dropped)", map.area(), baked.dropped_area),
                format!("  storeys  {}", map.storeys.len()),
                format!("  mesh     {vertices} vertices, {triangles} triangles"),
                format!("  start    {:.2},{:.2},{:.2}", map.start.x, map.start.y, map.start.z),
                format!("  markers  {}", map.markers.len()),
            ];
            let storey_paths = storey_files.iter().map(|file| &file.path);
            let written: Vec<&PathBuf> =
                self.output.iter().chain(&self.picture).chain(storey_paths).collect();
            lines.extend(written.iter().map(|path| format!("  wrote    {}", path.display())));
            if written.is_empty() {
                lines.push("Add -o MAP.glb or --picture PLAN.png to keep it.".into());
            }
            lines.join("\n")
        };
        terminal::print(&text)?;
        Ok(ExitCode::SUCCESS)
    }

    /// The files of `--storey-pictures`. They are all checked before any output is written.
    fn storey_files(&self, level: &Level, options: &WalkOptions, map: &Automap) -> Outcome<Vec<Pending>> {
        if !self.storeys.are_wanted() {
            return Ok(Vec::new());
        }
        let files = if !level.things.iter().any(|thing| thing.kind == Kind::Secret) {
            self.storeys.files(map)?
        } else if self.navmesh {
            return flags::in_level(
                &self.level,
                Err("a navmesh does not tell which floor is secret: leave out --navmesh"),
            );
        } else {
            self.storeys.files(&flags::in_level(&self.level, level.bake_without_secrets(options))?)?
        };
        for file in &files {
            self.force.check(&file.path, file.kind, &self.flags.inputs([&self.level]))?;
            flags::keep_apart(Some(&file.path), self.output.as_deref())?;
            flags::keep_apart(Some(&file.path), self.picture.as_deref())?;
        }
        Ok(files)
    }
}

fn counts(map: &Automap) -> (usize, usize) {
    map.walkable().fold((0, 0), |(vertices, triangles), floor| {
        (vertices + floor.positions.len(), triangles + floor.triangles.len())
    })
}
