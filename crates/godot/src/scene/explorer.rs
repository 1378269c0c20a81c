//! The size of a player's body, and the limits that a level is walked with for them.

use godot::classes::{Camera3D, CharacterBody3D, PhysicsBody3D};
use setpiece::{
    player::PlayerConfig,
    world::{Bounds, Capsule},
};
use setpiece_level::Walker;

use crate::{
    level::SetpieceVisitor, player::SetpiecePlayer, shell::prelude::*, vault::SetpieceVault, world::shapes,
};

/// The upright capsule that fills a body's shapes.
#[derive(Clone, Copy)]
pub struct Build {
    pub radius: f32,
    pub height: f32,
    /// The longest side of the box around its shapes.
    pub span: f32,
    /// From the body's origin to its lowest point, in the world's axes.
    pub to_feet: Vec3,
}

impl Build {
    /// None for a node that is no body, or has no shape.
    pub fn of(node: &Gd<Node3D>) -> Option<Self> {
        let body = node.clone().try_cast::<PhysicsBody3D>().ok()?;
        // The box around a body would swell as it turns, so it is measured unturned.
        let (scale, rotation, _) = nodes::global_transform(node).to_scale_rotation_translation();
        let mut corners = Vec::new();
        let mut ray_tips = Vec::new();
        for &owner in body.get_shape_owners().as_slice() {
            let owner = owner as u32;
            if body.is_shape_owner_disabled(owner) {
                continue;
            }
            let transform = Affine3A::from_scale(scale) * body.shape_owner_get_transform(owner).to_core();
            for index in 0..body.shape_owner_get_shape_count(owner) {
                let outline =
                    body.shape_owner_get_shape(owner, index).map(shapes::outline).unwrap_or_default();
                let list = if outline.len() == 1 { &mut ray_tips } else { &mut corners };
                list.extend(outline.into_iter().map(|corner| transform.transform_point3(corner)));
            }
        }
        let mut bounds = Bounds::around(corners);
        // A body that is held up by rays stands on their tips, and is no wider for them.
        bounds.min.y = ray_tips.iter().map(|tip| tip.y).fold(bounds.min.y, f32::min);
        let size = bounds.size();
        if !size.is_finite() || size.min_element() <= 0.0 {
            return None;
        }
        let radius = (size.x.max(size.z) / 2.0).min(size.y / 2.0);
        Some(Self {
            radius,
            height: size.y,
            span: size.max_element(),
            to_feet: rotation * bounds.centre().with_y(bounds.min.y),
        })
    }

    /// Its build, or else that of the default character with its feet at the origin.
    pub fn or_usual(node: &Gd<Node3D>) -> Self {
        let usual = PlayerConfig::default().character;
        Self::of(node).unwrap_or(Self {
            radius: usual.radius,
            height: usual.height,
            span: usual.height,
            to_feet: Vec3::ZERO,
        })
    }

    pub fn feet(&self, node: &Node3D) -> Vec3 {
        node.get_global_position().to_core() + self.to_feet
    }

    pub fn capsule(&self, node: &Node3D) -> Capsule {
        Capsule::upright(self.feet(node), self.radius, self.height)
    }
}

/// The body that a node is, or is carried by.
pub fn body_of(node: Gd<Node>) -> Option<Gd<CharacterBody3D>> {
    nodes::at_or_above(node)
}

/// The first body in a scene that has the signs of being the player's.
pub fn find_player(root: Gd<Node>) -> Option<Gd<CharacterBody3D>> {
    let is_player = |body: &Gd<CharacterBody3D>| {
        body.clone().try_cast::<SetpiecePlayer>().is_ok()
            || nodes::child_of::<SetpieceVisitor>(body).is_some()
            || nodes::child_of::<SetpieceVault>(body).is_some()
            || !nodes::at_or_below::<Camera3D>(body.clone().upcast()).is_empty()
    };
    nodes::at_or_below(root).into_iter().find(is_player)
}

/// The limits of a body. Those of a game's own are the default character's, but for its size, its slope and its vault.
/// A config takes the place of all but the vault.
pub fn walker_of(body: Option<&Gd<CharacterBody3D>>, config: Option<PlayerConfig>) -> Walker {
    let mut player = PlayerConfig::default();
    player.character.crouch_height = player.character.height;
    if let Some(ready_made) = body.and_then(|body| body.clone().try_cast::<SetpiecePlayer>().ok()) {
        player = ready_made.bind().wanted_config();
    } else if let Some(body) = body {
        let build = Build::or_usual(&body.clone().upcast());
        player.character.radius = build.radius;
        player.character.height = build.height;
        player.character.crouch_height = build.height;
        player.character.slope = body.get_floor_max_angle();
        player.vault = nodes::child_of::<SetpieceVault>(body).map(|vault| vault.bind().wanted_style(build));
    }
    if let Some(config) = config {
        player = PlayerConfig { vault: player.vault, ..config };
    }
    Walker::of(&player)
}
