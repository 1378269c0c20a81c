//! Bakes and audits a scene, for the editor's dock and for a build machine.

mod editor;
mod overlays;
mod work;

use std::sync::{Arc, atomic::Ordering};

use godot::classes::{ArrayMesh, FileAccess};
use setpiece_level::{
    audit::{Finding, FindingKind, Rules, report_html},
    automap_to_glb,
};

use self::work::{Order, Progress, Results, STAGES};
use crate::{
    automap::{SetpieceAutomap, config::SetpieceBakedMap},
    scene::{self, Build, NodePaths, Scan, Scope},
    shell::{
        job::{Broken, Job},
        prelude::*,
    },
};

/// Bakes a scene's map, plays its route with a bot, and lists what is wrong with it.
///
/// The Setpiece dock and `addons/setpiece/audit.gd` are built on this. Call [method start], and then [method poll] in each frame, or [method wait].
///
/// The level is walked with the size and the moves of the scene's player, and from where they stand if no thing is a `start`.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct SetpieceAudit {
    /// The path of a TOML file with the game's weapons, monsters and accepted findings. With none, Quake's are used.
    #[var]
    rules_file: GString,
    /// `easy`, `normal` or `hard`.
    #[var]
    #[init(val = "normal".into())]
    skill: GString,

    job: Option<Job<Result<Results, String>>>,
    progress: Arc<Progress>,
    paths: NodePaths,
    results: Option<Results>,
    error: String,
}

impl SetpieceAudit {
    fn rules(&self) -> Result<Rules, String> {
        if self.rules_file.is_empty() {
            return Ok(Rules::default());
        }
        if !FileAccess::file_exists(&self.rules_file) {
            return Err(format!("{}: there is no such file", self.rules_file));
        }
        let path = godot::classes::ProjectSettings::singleton().globalize_path(&self.rules_file);
        Rules::read(path.to_string()).map_err(|error| error.to_string())
    }

    fn order(&mut self, root: Option<Gd<Node>>) -> Result<Order, String> {
        let root = root.filter(|root| root.is_inside_tree()).ok_or("the scene must be in the tree")?;
        let automap = nodes::at_or_below::<SetpieceAutomap>(root.clone()).into_iter().next();
        let (mask, config) = automap.map_or((u32::MAX, None), |automap| automap.bind().bake_settings());
        let scan = Scan::new(root.clone(), Scope::Whole { mask }, &mut Default::default());
        if !scan.has_solids() {
            return Err("the scene has no static collider. Give its meshes collision, or turn on Use Collision for CSG".into());
        }
        self.paths = scan.paths();
        let player = scene::find_player(root.clone());
        let feet = |body: Gd<Node3D>| Build::or_usual(&body).feet(&body);
        let file = root.get_scene_file_path();
        Ok(Order {
            scan,
            file: if file.is_empty() { root.get_name().to_string() } else { file.to_string() },
            rules: self.rules()?,
            skill: self.skill.to_string().parse()?,
            walker: scene::walker_of(player.as_ref(), config),
            player: player.map(Gd::upcast).map(feet),
            progress: self.progress.clone(),
        })
    }

    fn finish(&mut self, result: Result<Result<Results, String>, Broken>) {
        self.job = None;
        match result {
            Ok(Ok(results)) => self.results = Some(results),
            Ok(Err(cause)) => self.error = cause,
            Err(Broken) => self.error = "it broke off".into(),
        }
    }

    fn describe(&self, finding: &Finding) -> VarDictionary {
        let causes = finding.causes.iter().filter_map(|cause| self.paths.find(cause.node.as_deref()?));
        let kinds = FindingKind::ALL.iter().filter(|&&kind| finding.is(kind));
        let mut entry = VarDictionary::new();
        entry.set("kind", &GString::from(finding.kind.name()));
        entry.set("kinds", &kinds.map(|kind| GString::from(kind.name())).collect::<PackedStringArray>());
        entry.set("message", &GString::from(&finding.message));
        entry.set("position", finding.position.to_engine());
        entry.set("nodes", &causes.collect::<Array<Gd<Node>>>());
        entry.set("is_accepted", finding.accepted.is_some());
        entry
    }
}

impl Drop for SetpieceAudit {
    fn drop(&mut self) {
        self.cancel();
    }
}

#[godot_api]
impl SetpieceAudit {
    /// The name of every kind of finding.
    #[func]
    fn get_finding_kinds() -> PackedStringArray {
        FindingKind::ALL.iter().map(|kind| GString::from(kind.name())).collect()
    }

    /// Reads a scene that is in the tree, and begins the work on another thread. If it returns false, [method get_error] says why.
    #[func]
    fn start(&mut self, scene: Option<Gd<Node>>) -> bool {
        self.cancel();
        self.progress = Arc::default();
        self.results = None;
        self.error.clear();
        match self.order(scene) {
            Ok(order) => self.job = Some(Job::start(|| order.run())),
            Err(cause) => self.error = cause,
        }
        self.job.is_some()
    }

    /// Whether the work is over, for good or ill.
    #[func]
    fn poll(&mut self) -> bool {
        if let Some(result) = self.job.as_mut().and_then(|job| job.poll(0.0)) {
            self.finish(result);
        }
        self.job.is_none()
    }

    /// Waits for the work to end, and says whether it gave results.
    #[func]
    fn wait(&mut self) -> bool {
        if let Some(result) = self.job.as_mut().map(Job::wait) {
            self.finish(result);
        }
        self.results.is_some()
    }

    /// Gives the work up.
    #[func]
    fn cancel(&mut self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
        self.job = None;
    }

    /// What the work is doing now, in words.
    #[func]
    fn get_stage(&self) -> GString {
        STAGES[self.progress.stage.load(Ordering::Relaxed).min(STAGES.len() - 1)].into()
    }

    /// The share of its stages that are done, from 0 to 1.
    #[func]
    fn get_progress(&self) -> f32 {
        if self.results.is_some() {
            1.0
        } else {
            self.progress.stage.load(Ordering::Relaxed) as f32 / STAGES.len() as f32
        }
    }

    /// Why there are no results, or an empty string.
    #[func]
    fn get_error(&self) -> GString {
        GString::from(&self.error)
    }

    /// The verdict: `area` in square metres, `has_exit`, `completable`, `played`, `route_length` in metres, `play_time` in seconds, `vaultable_walls`, `near_misses` and `warnings`. It is empty until there are results.
    #[func]
    fn get_summary(&self) -> VarDictionary {
        let mut summary = VarDictionary::new();
        let Some(Results { map, audit, has_exit, walls, .. }) = &self.results else { return summary };
        let vaultable = walls.iter().filter(|wall| wall.refusal().is_none()).count();
        summary.set("area", map.area());
        summary.set("has_exit", *has_exit);
        summary.set("completable", audit.completable);
        summary.set("played", audit.played);
        summary.set("route_length", audit.route.length_m);
        summary.set("play_time", audit.play.as_ref().map_or(0.0, |play| play.seconds));
        summary.set("vaultable_walls", vaultable as i64);
        summary.set("near_misses", (walls.len() - vaultable) as i64);
        summary.set("warnings", &audit.warnings.iter().map(GString::from).collect::<PackedStringArray>());
        summary
    }

    /// What a designer should look at. Each has a `kind`, all the `kinds` that it counts as, a `message`, a `position`, the `nodes` at fault with the chief one first, and whether it `is_accepted` by the rules.
    #[func]
    fn get_findings(&self) -> Array<VarDictionary> {
        self.results
            .iter()
            .flat_map(|results| &results.audit.findings)
            .map(|finding| self.describe(finding))
            .collect()
    }

    /// A mesh in the world's frame for `reachable`, `dropped`, `route` or `vaults`. It is null if there is nothing to show.
    #[func]
    fn get_overlay(&self, overlay: GString) -> Option<Gd<ArrayMesh>> {
        overlays::mesh_of(self.results.as_ref()?, &overlay.to_string())
    }

    /// The map, to save and to give to [member SetpieceAutomap.baked_map].
    #[func]
    fn get_map(&self) -> Option<Gd<SetpieceBakedMap>> {
        let data = automap_to_glb(&self.results.as_ref()?.map).into();
        Some(Gd::from_object(SetpieceBakedMap { data }))
    }

    /// A web page with the map, the route, a chart of the ammo and the findings.
    #[func]
    fn get_report(&self) -> GString {
        self.results
            .as_ref()
            .map(|results| GString::from(&report_html(std::slice::from_ref(&results.audit))))
            .unwrap_or_default()
    }

    /// The audit as `setpiece audit --json` gives it for one level.
    #[func]
    fn get_json(&self) -> GString {
        let json = self.results.as_ref().and_then(|results| serde_json::to_string(&results.audit).ok());
        GString::from(&json.unwrap_or_default())
    }
}
