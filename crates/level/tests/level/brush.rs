//! A box as a Quake brush, from metres with Y up. The benchmarks use it too.

use crate::blocks::Corner;

pub fn brush([x0, y0, z0]: Corner, [x1, y1, z1]: Corner, texture: &str) -> String {
    let [min, max] = [[x0, -z1, y0], [x1, -z0, y1]].map(|corner| glam::Vec3::from(corner) * 32.0);
    let face = |(corner, first, second): (glam::Vec3, usize, usize)| {
        let points = [corner, corner + glam::Vec3::AXES[first], corner + glam::Vec3::AXES[second]];
        format!("{}{texture} 0 0 0 1 1\n", points.map(|p| format!("( {} {} {} ) ", p.x, p.y, p.z)).concat())
    };
    let faces = [(min, 1, 2), (min, 2, 0), (min, 0, 1), (max, 1, 0), (max, 0, 2), (max, 2, 1)];
    format!("{{\n{}}}\n", faces.map(face).concat())
}
