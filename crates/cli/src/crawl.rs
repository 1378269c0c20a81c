//! `setpiece crawl`.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, ValueEnum};
use glam::Vec3;
use serde_json::{Value, json};
use setpiece::crawler::{Crawler, CrawlerConfig};
use setpiece_level::{
    Level, Output, WalkOptions,
    crawl::{self, CrawlOptions},
    write_file,
};

use crate::{
    Outcome,
    coverage::{self, CoverageFlags},
    flags, picture, terminal,
};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  setpiece crawl cave.glb --from 0,0,0 --to 12,4,-30 --picture way.png\n  setpiece crawl cave.glb --from 0,0,0 --seconds 60 --trace roam.jsonl\n  setpiece crawl cave.glb --from 0,0,0 --deny unreachable --picture missed.png\n  setpiece crawl cave.glb --from 0,0,0 --seconds 0 --crumbs cave.crumbs"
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
    /// The farthest that it leaps, or 0 for never [default: 15 times its radius]
    #[arg(long, value_name = "M", value_parser = |text: &str| within(text, 0.0, 1000.0), allow_hyphen_values = true)]
    leap: Option<f32>,
    /// Bake its crumbs, for a game to load in place of laying them
    #[arg(long, value_name = "OUT.crumbs")]
    crumbs: Option<PathBuf>,
    /// Write one line of JSON for each step
    #[arg(long, value_name = "OUT.jsonl")]
    trace: Option<PathBuf>,
    /// Draw its way on the level's plan, with the crumbs or with the floor that it cannot get to
    #[arg(long, value_name = "OUT.png|OUT.svg", value_parser = picture::path)]
    picture: Option<PathBuf>,
    /// Exit with 1 on this; may be given several times
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    deny: Vec<Denied>,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    flags: flags::LevelFlags,
    #[command(flatten)]
    coverage: CoverageFlags,
}

/// What may fail a build.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Denied {
    /// Floor that a player can reach and the crawler cannot. It turns on --coverage
    Unreachable,
    /// The crawler does not arrive at --to
    NotArrived,
    /// Both
    All,
}

fn within(text: &str, least: f32, most: f32) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("write a number from {least} to {most}"))
}

impl Crawl {
    pub fn run(&self) -> Outcome {
        if self.deny.contains(&Denied::NotArrived) && self.to.is_none() {
            return Err("--deny not-arrived needs a goal: pass --to X,Y,Z".into());
        }
        if let Some(picture) = &self.picture {
            self.force.check(picture, Output::Picture, &self.flags.inputs([&self.level]))?;
        }
        if let Some(trace) = &self.trace {
            self.force.check(trace, Output::Trace, &self.flags.inputs([&self.level]))?;
        }
        if let Some(crumbs) = &self.crumbs {
            self.force.check(crumbs, Output::Crumbs, &self.flags.inputs([&self.level]))?;
        }
        flags::keep_apart(self.crumbs.as_deref(), self.trace.as_deref())?;
        flags::keep_apart(self.crumbs.as_deref(), self.picture.as_deref())?;
        flags::keep_apart(self.trace.as_deref(), self.picture.as_deref())?;
        let (level, walking) = self.flags.read(&self.level)?;
        let usual = CrawlerConfig::default();
        let mut config = usual.scaled(self.body_radius / usual.radius);
        if let Some(range) = self.leap {
            config.leap.range = range;
        }
        let mut coverage = None;
        if self.coverage.are_given() || self.denies(Denied::Unreachable) {
            let options = self.coverage.options(self.from, &walking);
            let found = flags::in_level(&self.level, level.crawl_coverage(&config, &options))?;
            flags::warn(&self.level, &found.warnings);
            coverage = Some(found);
        }
        let crawl = self.crawl(&level, &config, &walking)?;
        if let Some(path) = &self.crumbs {
            let crumbs = flags::in_level(&self.level, level.bake_crumbs(&config, self.from, walking.crop))?;
            write_file(path, &crumbs.to_bytes())?;
        }

        let title = flags::title(&self.level);
        picture::write(self.picture.as_deref(), || match &coverage {
            // Minutes of roaming would hide the floor.
            Some(coverage) => coverage.svg(&title, self.to.map(|_| &crawl)),
            None => crawl.svg(&level, &walking, &title),
        })?;
        if self.flags.json {
            let mut answer = crawl_json(&crawl, &config);
            if let Some(coverage) = &coverage {
                answer["coverage"] = coverage::to_json(coverage);
            }
            terminal::print(&crate::json(answer))?;
        } else {
            // How it roamed is beside the point of a coverage.
            if coverage.is_none() || self.to.is_some() || self.trace.is_some() {
                terminal::print(&self.crawl_text(&crawl))?;
            }
            if let Some(coverage) = &coverage {
                terminal::print(&format!("{}: {}", self.level.display(), coverage::to_text(coverage)))?;
            }
        }

        let mut denials = Vec::new();
        if self.denies(Denied::Unreachable) {
            denials.extend(coverage.as_ref().and_then(coverage::denial));
        }
        if self.denies(Denied::NotArrived) && self.to.is_some() && !crawl.arrived {
            denials.push("the crawler did not arrive".into());
        }
        for denial in &denials {
            terminal::tell(&format!("error: {denial}"));
        }
        Ok(if denials.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(1) })
    }

    fn denies(&self, kind: Denied) -> bool {
        self.deny.contains(&kind) || self.deny.contains(&Denied::All)
    }

    /// Runs the crawler, and writes its trace.
    fn crawl(&self, level: &Level, config: &CrawlerConfig, walking: &WalkOptions) -> Outcome<crawl::Crawl> {
        let mut options = CrawlOptions::new(self.from);
        options.to = self.to;
        options.seconds = self.seconds;
        options.seed = self.seed;
        options.crop = walking.crop;
        let mut trace = String::new();
        let watch = |seconds: f32, crawler: &Crawler| {
            if self.trace.is_some() {
                trace += &(crate::json(line(seconds, crawler)) + "\n");
            }
        };
        let crawl = flags::in_level(&self.level, level.crawl(config, &options, watch))?;
        flags::warn(&self.level, &crawl.warnings);
        if let Some(path) = &self.trace {
            write_file(path, trace.as_bytes())?;
        }
        Ok(crawl)
    }

    fn crawl_text(&self, crawl: &crawl::Crawl) -> String {
        let outcome = match self.to {
            None => "roamed for",
            Some(_) if crawl.arrived => "arrived in",
            Some(_) => "had not arrived after",
        };
        format!(
            "{}: the crawler {outcome} {:.1} s, and ate {} crumbs of the {} laid",
            self.level.display(),
            crawl.seconds,
            crawl.crawler.crumbs_eaten(),
            crawl.crumbs.all().len()
        )
    }
}

fn crawl_json(crawl: &crawl::Crawl, config: &CrawlerConfig) -> Value {
    json!({
        "arrived": crawl.arrived, "seconds": crawl.seconds, "crumbs": crawl.crumbs.all().len(),
        "crumbs_eaten": crawl.crawler.crumbs_eaten(), "body_radius": config.radius, "position": crawl.crawler.position(),
    })
}

fn line(seconds: f32, crawler: &Crawler) -> Value {
    let feet =
        crawler.feet().iter().map(|foot| json!({ "position": foot.position, "planted": foot.is_planted() }));
    json!({
        "t": seconds, "position": crawler.position(), "up": crawler.rotation() * Vec3::Y, "state": crawler.mood(),
        "posture": crawler.posture(),        "feet": feet.collect::<Value>(),
    })
}
