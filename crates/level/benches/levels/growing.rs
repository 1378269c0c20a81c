//! What a level of ten times the area costs.

use crate::{
    apart::{self, Job},
    brush::brush,
};

/// Metres along the side of a room.
const SIDE: f32 = 8.0;

pub fn run() {
    let folder = tempfile::TempDir::new().unwrap();
    let levels = [(10, 5), (25, 20)].map(|(wide, deep)| {
        let path = folder.path().join(format!("{wide}.map"));
        std::fs::write(&path, rooms(wide, deep)).unwrap();
        path
    });
    println!("\n{:<32}{:>16}{:>16}{:>16}", "Growing, ms | MB", "50 rooms", "500 rooms", "times");
    for job in [Job::Bake, Job::Audit] {
        // They take turns, so that a machine whose speed drifts is as slow for each.
        let rounds = [(); 3].map(|()| levels.each_ref().map(|path| apart::measure(job, path, &[])));
        let least = |level: usize, figure: usize| {
            rounds.map(|round| round[level][figure]).into_iter().fold(f32::MAX, f32::min)
        };
        let [small, large] = [0, 1].map(|level| [least(level, 0), least(level, 1)]);
        let times = format!("{:.1} | {:.1}", large[0] / small[0], large[1] / small[1]);
        let [small, large] = [small, large].map(|[time, peak]| format!("{time:.0} | {peak:.0}"));
        println!("{:<32}{small:>16}{large:>16}{times:>16}", format!("{job:?}"));
    }
}

/// A grid of rooms, each with a doorway in every inner wall, a crate, a monster and a box of shells.
fn rooms(wide: u16, deep: u16) -> String {
    let point = |class: &str, [x, y, z]: [f32; 3]| {
        format!("{{\n\"classname\" \"{class}\"\n\"origin\" \"{} {} {}\"\n}}\n", x * 32.0, -z * 32.0, y * 32.0)
    };
    let [x1, z1] = [wide, deep].map(|count| f32::from(count) * SIDE);
    let mut boxes = vec![
        ([-1.0, -1.0, -1.0], [x1 + 1.0, 0.0, z1 + 1.0]),
        ([-1.0, 4.0, -1.0], [x1 + 1.0, 5.0, z1 + 1.0]),
        ([-1.0, 0.0, -1.0], [0.0, 4.0, z1 + 1.0]),
        ([x1, 0.0, -1.0], [x1 + 1.0, 4.0, z1 + 1.0]),
        ([0.0, 0.0, -1.0], [x1, 4.0, 0.0]),
        ([0.0, 0.0, z1], [x1, 4.0, z1 + 1.0]),
    ];
    let mut things = point("info_player_start", [4.0, 0.75, 4.0]);
    for room in 0..wide * deep {
        let [x, z] = [room % wide, room / wide].map(|index| f32::from(index) * SIDE);
        boxes.extend([
            ([x, 0.0, z], [x + 5.5, 4.0, z + 0.5]),
            ([x, 0.0, z + 0.5], [x + 0.5, 4.0, z + 5.5]),
            ([x + 0.5, 0.0, z + 0.5], [x + 2.0, 1.0, z + 2.0]),
        ]);
        things += &(point("monster_army", [x + 6.0, 0.75, z + 6.0])
            + &point("item_shells", [x + 4.0, 0.0, z + 2.0]));
    }
    let world = String::from_iter(boxes.into_iter().map(|(min, max)| brush(min, max, "stone")));
    let exit = brush([x1 - 1.0, 0.0, z1 - 1.0], [x1, 4.0, z1], "trigger");
    format!(
        "{{\n\"classname\" \"worldspawn\"\n{world}}}\n{things}{{\n\"classname\" \"trigger_changelevel\"\n\"map\" \"end\"\n{exit}}}\n"
    )
}
