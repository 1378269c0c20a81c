//! `setpiece crawl`.

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use glam::Vec3;
use serde_json::{Value, json};
use setpiece::crawler::{Crawler, CrawlerConfig};
use setpiece_level::{Output, crawl::CrawlOptions, write_file};

use crate::{Outcome, flags, picture, terminal};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  setpiece crawl cave.glb --from 0,0,0 --to 12,4,-30 --picture way.png\n  setpiece crawl cave.glb --from 0,0,0 --seconds 60 --trace roam.jsonl"
)]
pub struct Crawl {
    /// A .glb, .gltf, .obj or .map file
    level: PathBuf,
    /// Where the crawler is let go: on a floor, beside any surface, or in the air
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::point, allow_hyphen_values = true)]
    from: Vec3,
    /// Send it here, and stop once it is within 1 m with nothing between [default: let it roam]
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::point, allow_hyphen_values = true)]
    to: Option<Vec3>,
    /// The most simulated time, up to an hour
    #[arg(long, value_name = "N", default_value_t = 300.0, value_parser = |text: &str| within(text, 0.0, 3600.0), allow_hyphen_values = true)]
    seconds: f32,
    /// Decides where it roams
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The radius of its body. Its legs and its crumbs are scaled to match
    #[arg(long, value_name = "M", default_value_t = CrawlerConfig::default().radius, value_parser = |text: &str| within(text, 0.05, 4.0), allow_hyphen_values = true)]
    body_radius: f32,
    /// Write one line of JSON for each step
    #[arg(long, value_name = "OUT.jsonl")]
    trace: Option<PathBuf>,
    /// Draw the crumbs and its way on the level's plan
    #[arg(long, value_name = "OUT.png|OUT.svg", value_parser = picture::path)]
    picture: Option<PathBuf>,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    flags: flags::LevelFlags,
}

fn within(text: &str, least: f32, most: f32) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("write a number from {least} to {most}"))
}

impl Crawl {
    pub fn run(&self) -> Outcome {
        if let Some(picture) = &self.picture {
            self.force.check(picture, Output::Picture, &self.flags.inputs([&self.level]))?;
        }
        if let Some(trace) = &self.trace {
            self.force.check(trace, Output::Trace, &self.flags.inputs([&self.level]))?;
        }
        flags::keep_apart(self.trace.as_deref(), self.picture.as_deref())?;
        let (level, walking) = self.flags.read(&self.level)?;
        let usual = CrawlerConfig::default();
        let config = usual.scaled(self.body_radius / usual.radius);
        let mut options = CrawlOptions::new(self.from);
        (options.to, options.seconds, options.seed, options.crop) =
            (self.to, self.seconds, self.seed, walking.crop);
        let mut trace = String::new();
        let watch = |seconds: f32, crawler: &Crawler| {
            if self.trace.is_some() {
                trace += &(crate::json(line(seconds, crawler)) + "\n");
            }
        };
        let crawl = flags::in_level(&self.level, level.crawl(&config, &options, watch))?;
        flags::warn(&self.level, &crawl.warnings);
        if let Some(path) = &self.trace {
            write_file(path, trace.as_bytes())?;
        }
        picture::write(self.picture.as_deref(), || crawl.svg(&level, &walking, &flags::title(&self.level)))?;
        let (seconds, crumbs, eaten) =
            (crawl.seconds, crawl.crumbs.all().len(), crawl.crawler.crumbs_eaten());
        let outcome = match self.to {
            None => "roamed for",
            Some(_) if crawl.arrived => "arrived in",
            Some(_) => "had not arrived after",
        };
        terminal::print(&match self.flags.json {
            true => crate::json(json!({
                "arrived": crawl.arrived, "seconds": seconds, "crumbs": crumbs, "crumbs_eaten": eaten,
                "body_radius": config.radius, "position": crawl.crawler.position(),
            })),
            false => format!(
                "{}: the crawler {outcome} {seconds:.1} s, and ate {eaten} crumbs of the {crumbs} laid",
                self.level.display()
            ),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn line(seconds: f32, crawler: &Crawler) -> Value {
    let feet =
        crawler.feet().iter().map(|foot| json!({ "position": foot.position, "planted": foot.is_planted() }));
    json!({
        "t": seconds, "position": crawler.position(), "up": crawler.rotation() * Vec3::Y, "state": crawler.mood(),
        "feet": feet.collect::<Value>(),
    })
}
