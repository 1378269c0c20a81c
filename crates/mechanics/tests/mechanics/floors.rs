//! Maps made by hand. The benchmark uses them too.

use glam::Vec3;
use setpiece::automap::{Automap, Floor};

/// Two triangles.
pub fn rectangle([x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> Floor {
    let corners = [[x0, z0], [x0, z1], [x1, z1], [x1, z0]];
    Floor::new(corners.map(|[x, z]| Vec3::new(x, y, z)).to_vec(), vec![[0, 1, 2], [0, 2, 3]])
}

/// A square of so many m² around the origin.
pub fn field(area: f32) -> Automap {
    let half = area.sqrt() / 2.0;
    Automap::new(vec![rectangle([-half; 2], [half; 2], 0.0)])
}
