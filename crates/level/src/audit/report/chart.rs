//! The player's stock of each type of ammo, along a route.

use glam::Vec2;

use super::Badges;
use crate::{
    audit::{Audit, Finding, FindingKind, Route, Stretch},
    plan::{round_down, text},
};

const WIDTH: f32 = 1000.0;
/// The left and right ends of the route, in pixels.
const ENDS: [f32; 2] = [110.0, 965.0];
/// Room for the names of steps, and for the findings that are not about one type of ammo.
const TOP: f32 = 80.0;
const ROW: f32 = 62.0;
const ROW_GAP: f32 = 20.0;

pub fn draw(level: usize, audit: &Audit, route: &Route, findings: &[Finding]) -> String {
    let length = route.length_m.max(1.0);
    let x = |metres: f32| ENDS[0] + (ENDS[1] - ENDS[0]) * metres / length;
    let used: Vec<_> = route
        .stock
        .iter()
        .filter(|(name, stock)| stock.iter().any(|held| held.1 > 0) || audit.ammo[*name].pickups > 0)
        .collect();
    let foot = |row: usize| TOP + (row + 1) as f32 * (ROW + ROW_GAP) - ROW_GAP;
    let bottom = foot(used.len().max(1) - 1);
    let band = |class: &str, stretch: &Stretch, foot: f32| {
        let (left, width) = (x(stretch.from_m), (x(stretch.to_m) - x(stretch.from_m)).max(3.0));
        format!(
            r#"<rect class="{class}" x="{left:.1}" y="{}" width="{width:.1}" height="{ROW}"/>"#,
            foot - ROW
        )
    };
    let mut svg = format!(
        r#"<svg class="chart" viewBox="0 0 {WIDTH} {}" role="img" aria-label="Ammo along the route">"#,
        bottom + 28.0
    );
    for (row, (name, stock)) in used.iter().enumerate() {
        let (foot, most) = (foot(row), stock.iter().map(|held| held.1).max().unwrap_or(0).max(1));
        svg += &format!(
            r#"<rect class="row" x="{}" y="{}" width="{}" height="{ROW}"/>"#,
            ENDS[0],
            foot - ROW,
            ENDS[1] - ENDS[0]
        );
        let dry = findings
            .iter()
            .filter(|finding| finding.kind == FindingKind::DrySpell && finding.about == **name);
        svg.extend(dry.filter_map(|finding| finding.stretch).map(|stretch| band("dry", &stretch, foot)));
        svg.extend(route.starved.iter().map(|stretch| band("out", stretch, foot)));
        let stair = |&(at, held): &(f32, u32)| {
            format!("H{:.1}V{:.1}", x(at), foot - (ROW - 4.0) * held as f32 / most as f32)
        };
        svg += &format!(
            r#"<path class="stock" d="M{0} {foot}{1}H{2}V{foot}"/><text class="name" x="4" y="{3}">{4}</text><text class="scale" x="{5}" y="{6}">{most}</text><text class="scale" x="{5}" y="{foot}">0</text>"#,
            ENDS[0],
            stock.iter().map(stair).collect::<String>(),
            ENDS[1],
            foot - ROW / 2.0 + 5.0,
            text(name),
            ENDS[0] - 6.0,
            foot - ROW + 10.0
        );
        let supplies = route.dry[*name].iter().skip(1).map(|dry| x(dry.from_m));
        svg.extend(supplies.map(|x| format!(r#"<circle class="supply" cx="{x:.1}" cy="{foot}" r="3.5"/>"#)));
    }
    let tick = round_down(length / 5.0);
    for metres in (0..=(length / tick) as u32).map(|i| i as f32 * tick) {
        svg += &format!(
            r#"<text class="tick" x="{:.1}" y="{}">{} m</text>"#,
            x(metres),
            bottom + 20.0,
            (metres * 10.0).round() / 10.0
        );
    }
    // Names go on two lines, and one that finds room on neither is left to its tooltip.
    let mut free_from = [0.0_f32; 2];
    for step in route.steps.iter().filter(|step| step.kind != "pickup") {
        let words = step.label();
        let (x, half) = (x(step.at_m), words.chars().count() as f32 * 3.6 + 4.0);
        svg += &format!(
            r#"<path class="step" d="M{x:.1} 32V{bottom}"><title>{} {}</title></path>"#,
            step.kind,
            text(&step.name)
        );
        if let Some(line) = (0..2).find(|&line| x - half >= free_from[line]) {
            free_from[line] = x + half;
            svg +=
                &format!(r#"<text class="tick" x="{x:.1}" y="{}">{}</text>"#, 28 - 15 * line, text(&words));
        }
    }
    let mut badges = Badges::new("chart", level, Vec2::new(ENDS[0], 48.0), Vec2::new(ENDS[1], bottom));
    let mut pins = String::new();
    for (index, finding) in findings.iter().enumerate() {
        let row = used
            .iter()
            .position(|(name, _)| finding.kind == FindingKind::DrySpell && finding.about == **name);
        let at = Vec2::new(x(finding.at_m), row.map_or(TOP, |row| foot(row) - ROW + 34.0));
        let (stalk, pin) = badges.add(index, finding, at);
        svg += &stalk;
        pins += &pin;
    }
    svg + &pins + "</svg>"
}
