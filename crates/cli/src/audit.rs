//! `setpiece audit`.

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Args, builder::PossibleValuesParser};
use serde_json::{Value, json};
use setpiece_level::{
    Output, WalkGraph,
    audit::{self, Campaign, Finding, FindingKind, Rules},
    write_file,
};

use crate::{Outcome, flags, terminal};

/// The most causes that are printed under one finding.
const SHOWN_CAUSES: usize = 4;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  setpiece audit e1m1.map e1m2.map --report audit.html\n  setpiece audit cellars.glb --rules rules.toml --deny all"
)]
pub struct Audit {
    /// One level, or a campaign's in order: the inventory is carried over
    #[arg(value_name = "LEVEL", required_unless_present = "print_rules")]
    levels: Vec<PathBuf>,
    /// Print Quake's rules, as a starting point for your own
    #[arg(long, exclusive = true)]
    print_rules: bool,
    /// Write a page with the map, the route, a chart of the ammo, and the findings
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Exit with 1 on findings of this kind that the rules do not accept; may be given several times
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kinds())]
    deny: Vec<String>,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    flags: flags::LevelFlags,
}

fn kinds() -> PossibleValuesParser {
    FindingKind::ALL.iter().map(|kind| kind.name()).chain(["all"]).into()
}

impl Audit {
    fn denies(&self, kind: FindingKind) -> bool {
        self.deny.iter().any(|name| name == "all" || name == kind.name())
    }

    pub fn run(&self) -> Outcome {
        if self.print_rules {
            return terminal::print(Rules::QUAKE.trim_end()).map(|()| ExitCode::SUCCESS);
        }
        if let Some(report) = &self.report {
            self.force.check(report, Output::Report, &self.flags.inputs(&self.levels))?;
        }
        let rules = self.flags.rules()?;
        let (mut campaign, mut audits) = (Campaign::new(rules), Vec::new());
        for (index, path) in self.levels.iter().enumerate() {
            if self.levels.len() > 1 && std::io::stderr().is_terminal() {
                terminal::tell(&format!("[{}/{}] {}", index + 1, self.levels.len(), path.display()));
            }
            let (level, options) = self.flags.read(path)?;
            let graph = flags::in_level(path, WalkGraph::new(&level, &options))?;
            let audit = campaign.audit(&graph, path, self.levels.get(index + 1).map(PathBuf::as_path));
            flags::warn(path, &audit.warnings);
            audits.push(audit);
        }
        if let Some(path) = &self.report {
            write_file(path, audit::report_html(&audits).as_bytes())?;
        }
        terminal::print(&if self.flags.json {
            crate::json(json!({ "levels": audits }))
        } else {
            let wrote = self.report.iter().map(|path| format!("wrote {}", path.display()));
            audits.iter().map(summary).chain(wrote).collect::<Vec<_>>().join("\n\n")
        })?;
        let is_denied = |finding: &Finding| {
            finding.accepted.is_none()
                && FindingKind::ALL.iter().any(|&kind| finding.is(kind) && self.denies(kind))
        };
        let all = audits.iter().flat_map(|audit| audit.findings.iter().map(move |finding| (audit, finding)));
        let denied: Vec<_> = all.filter(|(_, finding)| is_denied(finding)).collect();
        let Some((audit, first)) = denied.first() else { return Ok(ExitCode::SUCCESS) };
        terminal::tell(&format!(
            "\nerror: findings that --deny names: {}. To accept the first, add this to a --rules file:\n\n{}",
            denied.len(),
            acceptance(&audit.file, first)
        ));
        Ok(ExitCode::from(1))
    }
}

/// JSON's strings and arrays are TOML's too.
fn acceptance(file: &str, finding: &Finding) -> String {
    let level = Value::from(flags::title(Path::new(file)));
    let (about, near) = (Value::from(&*finding.about), json!(finding.position.round().as_ivec3()));
    format!("[[accept]]\nkind = \"{}\"\nabout = {about}\nlevel = {level}\nnear = {near}", finding.kind.name())
}

fn summary(audit: &audit::Audit) -> String {
    let verdict = if audit.completable { "completable" } else { "NOT completable" };
    let played = match &audit.play {
        Some(play) if audit.played => format!("to the exit, in {:.0} s", play.seconds),
        Some(play) => format!("NOT to the exit: stopped after {:.0} s", play.seconds),
        None => "NOT at all, for want of a route".into(),
    };
    let mut steps: Vec<(String, usize)> = Vec::new();
    for step in audit.route.steps.iter().filter(|step| step.kind != "pickup") {
        let words = step.label();
        match steps.last_mut().filter(|(last, _)| *last == words) {
            Some((_, count)) => *count += 1,
            None => steps.push((words, 1)),
        }
    }
    let steps: String = steps
        .iter()
        .map(|(words, count)| if *count > 1 { format!(" > {words} x{count}") } else { format!(" > {words}") })
        .collect();
    let width = audit.ammo.keys().map(|name| name.chars().count()).fold(8, usize::max);
    let mut lines = vec![
        format!("{}: {verdict} on {}", audit.file, audit.skill.name()),
        format!("  route     {:.0} m: start{steps}", audit.route.length_m),
        format!("  played    {played}"),
        format!("  thorough  {:.0} m", audit.thorough_route.length_m),
        format!("  pickups   {} of {} reachable", audit.pickups.reachable, audit.pickups.total),
        String::new(),
        format!("  {:width$}  boxes  amount  in weapons  dropped  longest dry  left", "ammo"),
    ];
    for (name, ammo) in &audit.ammo {
        lines.push(format!(
            "  {name:width$}  {:5}  {:6}  {:10}  {:7}  {:9.0} m  {:4}",
            ammo.pickups, ammo.amount, ammo.in_weapons, ammo.in_drops, ammo.longest_dry_m, ammo.left
        ));
    }
    lines.push(String::new());
    if audit.players.iter().any(|player| player.monsters > 0) {
        lines.push("  player              monsters  ammo".into());
        for player in &audit.players {
            let ammo = if player.runs_dry { "runs dry" } else { "enough" };
            lines.push(format!("  {:18}  {:8}  {ammo}", player.name, player.monsters));
        }
        lines.push(String::new());
    }
    if audit.findings.is_empty() {
        lines.push("  no findings".into());
    }
    for finding in &audit.findings {
        let [x, y, z] = finding.position.round().as_ivec3().to_array();
        let accepted = if finding.accepted.is_some() { " (accepted)" } else { "" };
        lines.push(format!(
            "  {:11}  {:4.0} m  {:13}  {}{accepted}",
            finding.kind.name(),
            finding.at_m,
            format!("{x},{y},{z}"),
            finding.message
        ));
        for cause in finding.causes.iter().take(SHOWN_CAUSES) {
            lines.push(format!("  {:11}  {cause}", ""));
        }
        if finding.causes.len() > SHOWN_CAUSES {
            lines.push(format!(
                "  {:11}  and {} more, which --json and --report list",
                "",
                finding.causes.len() - SHOWN_CAUSES
            ));
        }
    }
    lines.iter().map(|line| terminal::line(line)).collect::<Vec<_>>().join("\n")
}
