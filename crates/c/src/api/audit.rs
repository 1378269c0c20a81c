//! The audit
//!
//! An audit finds the route through a level, has a bot play it, follows the ammo along it, and lists what a designer
//! should look at. It never changes. Its texts give lengths in metres with Y up, as the `setpiece` command does.

use std::sync::Arc;

use setpiece_level::{
    audit::{Audit, Campaign, Finding, FindingKind, report_html},
    play::Recording,
    write_file,
};

use super::{player::SpPlayerInput, prelude::*};
use crate::boundary::threads::on_every_core;

/// The bot plays at this many steps a second.
pub const SP_BOT_STEPS_PER_SECOND: u32 = 64;

const _: () = assert!(SP_BOT_STEPS_PER_SECOND as f32 * setpiece_level::play::STEP == 1.0);

/// The verdict on a level.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpAuditInfo {
    /// What was skipped or guessed, one to a line. The audit owns the text.
    pub warnings: *const c_char,
    /// Where the bot's feet began.
    pub start: SpVec3,
    pub route_length: f32,
    /// How many steps the bot played. It is zero when there was no route to play.
    pub step_count: u32,
    pub pickup_count: u32,
    pub reachable_pickup_count: u32,
    /// Whether a route leads to an exit.
    pub is_completable: Bool,
    /// Whether the bot got from the start to an exit with a player's inputs alone.
    pub was_played: Bool,
}

/// The sorts of finding.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum SpFindingKind {
    /// A kind that this header has no name for.
    Other,
    /// A long way with a weapon and no supply for it.
    DrySpell,
    /// Monsters that there is no ammo for.
    Starved,
    /// A large fight with no ammo near it or after it.
    NoResupply,
    /// A thing that no way leads to.
    Unreachable,
    /// A way to be unable to finish.
    SoftLock,
    /// A node that an engine will warp.
    Shear,
    /// A route that the bot could not finish.
    Unplayed,
    /// A place from which the player can neither finish nor die.
    Trap,
    /// A target that matches nothing, a door that nothing opens, or a key that opens nothing.
    Wiring,
}

/// Something that a designer should look at. The audit owns the texts.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpFinding {
    /// What is wrong, in words.
    pub message: *const c_char,
    /// The ammo, class, key or node that it concerns.
    pub about: *const c_char,
    /// The things and meshes that it comes of, one to a line, each with its line or its node's path.
    pub causes: *const c_char,
    pub kind: SpFindingKind,
    pub position: SpVec3,
    /// Whether the rules list it as accepted.
    pub is_accepted: Bool,
}

struct FinishedAudit {
    frame: Frame,
    audit: Audit,
    strings: Strings,
}

impl Object for FinishedAudit {
    const NAME: &str = "audit";
}

impl SpAudit {
    fn get(self) -> Result<Arc<FinishedAudit>> {
        registry::find(self.id)
    }
}

impl FinishedAudit {
    fn recording(&self) -> Option<&Recording> {
        Some(&self.audit.play.as_ref()?.recording)
    }

    fn step_count(&self) -> usize {
        self.recording().map_or(0, |recording| recording.controls.len())
    }

    fn finding_out(&self, finding: &Finding) -> SpFinding {
        let causes: Vec<String> = finding.causes.iter().map(ToString::to_string).collect();
        SpFinding {
            message: self.strings.pointer_to(&finding.message),
            about: self.strings.pointer_to(&finding.about),
            causes: self.strings.pointer_to(&causes.join("\n")),
            kind: match finding.kind {
                FindingKind::DrySpell => SpFindingKind::DrySpell,
                FindingKind::Starved => SpFindingKind::Starved,
                FindingKind::NoResupply => SpFindingKind::NoResupply,
                FindingKind::Unreachable => SpFindingKind::Unreachable,
                FindingKind::SoftLock => SpFindingKind::SoftLock,
                FindingKind::Shear => SpFindingKind::Shear,
                FindingKind::Unplayed => SpFindingKind::Unplayed,
                FindingKind::Trap => SpFindingKind::Trap,
                FindingKind::Wiring => SpFindingKind::Wiring,
                _ => SpFindingKind::Other,
            },
            position: self.frame.vector_out(finding.position),
            is_accepted: finding.accepted.is_some().into(),
        }
    }
}

/// Audits a level by the rules that it was read with, on every core.
///
/// You own the audit, and end it with `sp_audit_destroy`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_audit_run(level: SpLevel, audit: Out<SpAudit>) -> SpResult {
    call(|| {
        let output = audit.check("audit")?;
        let loaded = level.get()?;
        let audit =
            on_every_core(|| Ok(Campaign::new(&loaded.rules).audit(&loaded.walk()?, &loaded.path, None)))?;
        let finished = FinishedAudit { frame: loaded.frame, audit, strings: Strings::default() };
        output.write(SpAudit { id: registry::insert(finished)? });
        Ok(())
    })
}

/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_audit_get_info(audit: SpAudit, info: Out<SpAuditInfo>, size: usize) -> SpResult {
    call(|| {
        let finished = audit.get()?;
        let FinishedAudit { frame, audit, strings } = &*finished;
        let start = match finished.recording() {
            Some(recording) => recording.start,
            None => audit.route.points.first().copied().unwrap_or_default(),
        };
        info.check_sized("info", size)?.write(SpAuditInfo {
            warnings: strings.pointer_to(&audit.warnings.join("\n")),
            start: frame.vector_out(start),
            route_length: frame.length_out(audit.route.length_m),
            step_count: finished.step_count() as u32,
            pickup_count: audit.pickups.total as u32,
            reachable_pickup_count: audit.pickups.reachable as u32,
            is_completable: audit.completable.into(),
            was_played: audit.played.into(),
        });
        Ok(())
    })
}

/// Copies out the findings, in the order that the route meets them. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_audit_get_findings(
    audit: SpAudit,
    findings: Out<SpFinding>,
    item_size: usize,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        let finished = audit.get()?;
        let all = finished.audit.findings.iter().map(|finding| finished.finding_out(finding));
        findings.write_sized_array("findings", item_size, capacity, count, all)
    })
}

/// Copies out the corners of the route, at the feet. Where no exit can be reached, it is the way to every pickup.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_audit_get_route(
    audit: SpAudit,
    points: Out<SpVec3>,
    capacity: usize,
    count: Out<usize>,
) -> SpResult {
    call(|| {
        let finished = audit.get()?;
        let all = finished.audit.route.points.iter().map(|&point| finished.frame.vector_out(point));
        points.write_array("points", capacity, count, all)
    })
}

/// Gives what the bot did in one of its steps, to play the route again with the level's own player. `feet` is where
/// that player is now: if it is off the bot's track, the input leans back towards it. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_audit_get_input(
    audit: SpAudit,
    step: u32,
    feet: SpVec3,
    input: Out<SpPlayerInput>,
    size: usize,
) -> SpResult {
    call(|| {
        let finished = audit.get()?;
        let step = index_in("step", step, finished.step_count())?;
        let feet = finished.frame.vector_in("feet", feet)?;
        let control = finished.recording().and_then(|recording| recording.control(step, feet));
        input
            .check_sized("input", size)?
            .write(SpPlayerInput::of(&finished.frame, control.unwrap_or_default()));
        Ok(())
    })
}

/// Writes an HTML page with the map, the route, a chart of the ammo, and the findings. It replaces any file that is
/// at the path. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_audit_write_report(audit: SpAudit, path: Text) -> SpResult {
    call(|| {
        let path = path.read("path")?;
        let page = report_html(std::slice::from_ref(&audit.get()?.audit));
        // Naming a temporary file leaves memory with its thread for good, so that is not the host's thread.
        on_every_core(|| write_file(path, page.as_bytes()).map_err(Error::data))
    })
}

/// Ends an audit. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sp_audit_destroy(audit: SpAudit) -> SpResult {
    call(|| registry::remove::<FinishedAudit>(audit.id))
}
