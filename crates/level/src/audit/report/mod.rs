//! Audits as one HTML page that needs no other file.

mod badges;
mod chart;
mod replay;
mod track;

use glam::{Vec2, Vec3};

use self::badges::Badges;
use super::{Audit, Cause, Finding, Route};
use crate::plan::{self, Key, Panel, text};

/// The route's entry in the plan's legend. The colour is that of `.route` in the style sheet.
const ROUTE_KEY: Key = ("Planned route", "#c81e3c", "M-9-1.2H9V1.2H-9Z");

/// The page for some audits, in their order.
pub fn report_html(audits: &[Audit]) -> String {
    let names: Vec<String> = audits.iter().map(name).collect();
    let link = |(level, name): (usize, &String)| format!(r##"<a href="#level-{level}">{name}</a>"##);
    let links: String = names.iter().enumerate().filter(|_| audits.len() > 1).map(link).collect();
    format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Audit of {}</title><link rel="icon" href="data:,"><style>{}</style></head>
<body><nav>{links}</nav>
{}<script>{}{}</script></body></html>
"#,
        names.join(", "),
        include_str!("style.css"),
        audits.iter().enumerate().map(|(level, audit)| section(level, audit)).collect::<String>(),
        include_str!("select.js"),
        include_str!("replay.js"),
    )
}

fn name(audit: &Audit) -> String {
    text(&std::path::Path::new(&audit.file).file_name().unwrap_or_default().to_string_lossy())
}

fn verdict(audit: &Audit) -> String {
    match &audit.play {
        Some(play) if audit.played => {
            format!(r#"<b class="good">Played to the exit in {:.1} s</b>"#, play.seconds)
        }
        Some(play) => format!(r#"<b class="bad">The bot was stopped after {:.1} s</b>"#, play.seconds),
        None => r#"<b class="bad">Not completable</b>"#.into(),
    }
}

/// The plan with the routes and the findings on it, and the bot's run where it made one.
fn map(level: usize, audit: &Audit) -> String {
    let mut controls = String::new();
    let mut pieces = Vec::new();
    let mut keys = vec![ROUTE_KEY];
    if let Some(play) = audit.play.as_ref().filter(|play| !play.recording.track.is_empty()) {
        controls = replay::controls(play);
        pieces = track::pieces(&play.recording.track, &audit.map);
        keys.push(replay::KEY);
    }
    let visited = pieces.iter().flat_map(|piece| &piece.points).map(|&(_, feet)| feet);
    let plan = plan::draw_around(&audit.map, visited, None, &audit.unreached, &keys, |panel| {
        [routes(level, audit, panel), replay::overlay(&pieces, panel), badges(level, audit, panel)].concat()
    });
    controls + &plan
}

fn section(level: usize, audit: &Audit) -> String {
    let verdict = verdict(audit);
    let noun = if audit.findings.len() == 1 { "finding" } else { "findings" };
    let mut findings: String =
        audit.findings.iter().enumerate().map(|(index, finding)| entry(level, index, finding)).collect();
    if findings.is_empty() {
        findings = "<li>None.</li>".into();
    }
    let step = |step: &super::Step| {
        format!("<li><span>{:.0} m</span> {} <b>{}</b></li>", step.at_m, step.kind, text(&step.name))
    };
    let warnings: String =
        audit.warnings.iter().map(|warning| format!(r#"<p class="warning">{}</p>"#, text(warning))).collect();
    format!(
        r#"<section id="level-{level}"><header><h1>{}</h1>
<p>{verdict} on {} · {} of {} pickups reachable · {} {noun}</p>{warnings}</header>
<aside><h2>Findings</h2><ol class="findings">{findings}</ol><h2>Players</h2>{}<h2>Route</h2><ol class="steps">{}</ol></aside>
<main><p class="switch"><label><input type="radio" name="route-{level}" checked> The route, {:.0} m</label>
<label><input type="radio" name="route-{level}" class="be-thorough"> The thorough route, {:.0} m</label></p>
<h2>Ammo along the route</h2><div class="direct">{}</div><div class="thorough">{}</div>
<p class="key">The line is what the player holds. Dots are supplies on the way, amber is a dry spell, and red is where there is no ammo to fight with.</p>
<h2>Map</h2><div class="plan">{}</div>
<p class="key">Choose a finding to ring its causes, and to cross what it cuts off.</p></main></section>
"#,
        name(audit),
        audit.skill.name(),
        audit.pickups.reachable,
        audit.pickups.total,
        audit.findings.len(),
        players(audit),
        audit.route.steps.iter().map(step).collect::<String>(),
        audit.route.length_m,
        audit.thorough_route.length_m,
        chart::draw(level, audit, &audit.route, &audit.findings),
        chart::draw(level, audit, &audit.thorough_route, &[]),
        map(level, audit),
    )
}

fn players(audit: &Audit) -> String {
    let mut table = String::from("<table><tr><th>Player</th><th>Monsters</th><th>Ammo</th></tr>");
    for player in &audit.players {
        let ammo = if player.runs_dry { r#"<b class="bad">runs dry</b>"# } else { "enough" };
        table += &format!("<tr><td>{}</td><td>{}</td><td>{ammo}</td></tr>", player.name, player.monsters);
    }
    table + "</table>"
}

fn entry(level: usize, index: usize, finding: &Finding) -> String {
    let accepted = finding.accepted.as_ref().map(|why| format!("<em>Accepted. {}</em>", text(why)));
    let item = |cause: &Cause| {
        let words = cause.to_string();
        let (what, place) = words.rsplit_once(", at ").unwrap_or_default();
        format!("<li>{}, at&nbsp;<span>{place}</span></li>", with_names(what))
    };
    let causes =
        format!(r#"<ul class="causes">{}</ul>"#, finding.causes.iter().map(item).collect::<String>());
    let behind = match finding.behind.len() {
        0 => String::new(),
        count => format!(
            r#"<details><summary>Cut off: {count}</summary><ul class="causes">{}</ul></details>"#,
            finding.behind.iter().map(|lost| item(&lost.place)).collect::<String>()
        ),
    };
    format!(
        r##"<li id="finding-{level}-{index}" data-finding="{level}-{index}" class="{}"><i>{}</i><b>{}</b> at {:.0} m<p>{}</p>{}{causes}{behind}<small>{} · <a href="#map-{level}-{index}">map</a> · <a href="#chart-{level}-{index}">chart</a></small></li>"##,
        class(finding),
        index + 1,
        finding.kind.name(),
        finding.at_m,
        with_names(&finding.message).replace(" m ", "&nbsp;m ").replace(" m,", "&nbsp;m,"),
        accepted.unwrap_or_default(),
        crate::metres(finding.position),
    )
}

/// Words as text, with the names that they have between backticks as code.
fn with_names(words: &str) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => text(part),
        _ => format!("<code>{}</code>", text(part)),
    };
    words.split('`').enumerate().map(part).collect()
}

fn class(finding: &Finding) -> &'static str {
    if finding.accepted.is_some() { "accepted" } else { finding.kind.name() }
}

/// The straight parts of a route, each with the metres at which it begins.
fn lines(route: &Route) -> impl Iterator<Item = (f32, [Vec3; 2])> {
    let walked = (1..route.points.len())
        .filter(|&end| route.ways[end] != super::Way::Teleport)
        .map(|end| [route.points[end - 1], route.points[end]]);
    walked.scan(0.0, |at, line| Some((std::mem::replace(at, *at + line[0].distance(line[1])), line)))
}

/// The part of a route between two distances that lies in a storey.
fn path(panel: &Panel, route: &Route, from: f32, to: f32) -> String {
    let part = |(at, [a, b]): (f32, [Vec3; 2])| {
        let shares = [from, to].map(|metres| ((metres - at) / a.distance(b)).clamp(0.0, 1.0));
        plan::clip(shares.map(|share| a.lerp(b, share)), panel.heights).filter(|_| shares[0] < shares[1])
    };
    lines(route).filter_map(part).map(|line| panel.path(line)).collect()
}

fn routes(level: usize, audit: &Audit, panel: &Panel) -> String {
    let mut svg = String::new();
    for (index, stretch) in
        audit.findings.iter().enumerate().filter_map(|(index, finding)| Some((index, finding.stretch?)))
    {
        let data = path(panel, &audit.route, stretch.from_m, stretch.to_m);
        svg += &format!(r#"<path class="stretch" data-finding="{level}-{index}" d="{data}"/>"#);
    }
    for (class, route) in [("direct", &audit.route), ("thorough", &audit.thorough_route)] {
        svg +=
            &format!(r#"<g class="{class}"><path class="route" d="{}"/>"#, path(panel, route, 0.0, f32::MAX));
        for (_, [a, b]) in lines(route).filter(|(_, [a, b])| panel.shows(a.midpoint(*b).y)) {
            let [a, b] = [a, b].map(|end| panel.project(end));
            if a.distance(b) > 30.0 {
                let (Vec2 { x, y }, turn) = (a.midpoint(b), (b - a).to_angle().to_degrees());
                svg += &format!(
                    r#"<path class="route" d="M-4-4L2 0L-4 4" transform="translate({x:.1} {y:.1}) rotate({turn:.0})"/>"#
                );
            }
        }
        svg += "</g>";
    }
    svg
}

/// The findings' pins, and for the chosen one a ring at each cause and a cross at each thing that it cuts off.
fn badges(level: usize, audit: &Audit, panel: &Panel) -> String {
    let place = |position: Vec3| panel.nearest(panel.project(position));
    let mut badges = Badges::new("map", level, panel.nearest(Vec2::MIN), panel.nearest(Vec2::MAX));
    let (mut under, mut pins) = (String::new(), String::new());
    for (index, finding) in audit.findings.iter().enumerate() {
        under += &format!(r#"<g class="marks {}" data-finding="{level}-{index}">"#, class(finding));
        for cause in finding.causes.iter().filter(|cause| panel.shows(cause.position.y)) {
            let Vec2 { x, y } = place(cause.position);
            under += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="9"/>"#);
        }
        for lost in finding.behind.iter().filter(|lost| panel.shows(lost.place.position.y)) {
            let Vec2 { x, y } = place(lost.place.position);
            under += &format!(r#"<path d="M{x:.1} {y:.1}m-4-4l8 8m0-8l-8 8"/>"#);
        }
        under += "</g>";
        if panel.shows(finding.position.y) {
            let (stalk, pin) = badges.add(index, finding, place(finding.position));
            under += &stalk;
            pins += &pin;
        }
    }
    under + &pins
}
