//! Compiles a Quake map with the `qbsp` of ericw-tools 2, and reads which points of it are open space.
//! Nothing here uses Setpiece's own reader or geometry.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    process::Command,
};

use glam::Vec3;

const FLAGS: [&str; 10] = [
    // The outside of a map that leaks is not filled, and would pass for open space.
    "-leaktest",
    // Solid detail brushes stay in the tree, and those that a player walks through are left out.
    "-omitdetailillusionary",
    // One format serves maps of any size.
    "-bsp2",
    // Only the tree for points is read, so the players' hulls and the work on faces are skipped.
    "-noclip",
    "-nomerge",
    "-nosubdivide",
    "-tjunc",
    "none",
    "-quiet",
    "-nolog",
];

const UNITS_PER_METRE: f32 = 32.0;
const CONTENTS_SOLID: i32 = -2;
const CONTENTS_SKY: i32 = -6;

/// One of the file's tables: its place in the header, and the 32-bit words in each of its records.
struct Lump {
    index: usize,
    record_words: usize,
}

const PLANES: Lump = Lump { index: 1, record_words: 5 };
const NODES: Lump = Lump { index: 5, record_words: 11 };
const LEAVES: Lump = Lump { index: 10, record_words: 11 };

/// The tree of a compiled map's world, without its doors, lifts and other brush entities.
#[derive(Debug)]
pub struct Bsp {
    /// The first is the world's root.
    nodes: Vec<Node>,
    leaf_contents: Vec<i32>,
}

#[derive(Debug)]
struct Node {
    normal: Vec3,
    distance: f32,
    /// A child is a node's index, or the bitwise complement of a leaf's.
    front: i32,
    back: i32,
}

impl Bsp {
    /// Compiles the text of a map with the command in `SETPIECE_QBSP`, or takes the result of an earlier run.
    /// The error is what the compiler printed.
    pub fn compile(map: &[u8]) -> Result<Self, String> {
        let command = std::env::var("SETPIECE_QBSP").expect("SETPIECE_QBSP holds the compiler's command");
        let mut hasher = DefaultHasher::new();
        (map, &command, FLAGS).hash(&mut hasher);
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bsp");
        let cached = cache.join(format!("{:016x}.bsp", hasher.finish()));
        if !cached.exists() {
            // The compiler writes beside its input. Only a whole result is moved into the cache.
            fs::create_dir_all(&cache).unwrap();
            let folder = tempfile::tempdir_in(&cache).unwrap();
            fs::write(folder.path().join("level.map"), map).unwrap();
            let mut words = command.split_whitespace();
            let output = Command::new(words.next().expect("SETPIECE_QBSP names a program"))
                .args(words)
                .args(FLAGS)
                .arg("level.map")
                .current_dir(folder.path())
                .output()
                .unwrap_or_else(|error| panic!("cannot run `{command}`: {error}"));
            if !output.status.success() {
                return Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned());
            }
            fs::rename(folder.path().join("level.bsp"), &cached).unwrap();
        }
        Ok(Self::parse(&fs::read(cached).unwrap()))
    }

    fn parse(file: &[u8]) -> Self {
        assert!(file.starts_with(b"BSP2"), "the compiler wrote another format");
        let planes = records(file, PLANES);
        let mut nodes = Vec::new();
        for record in records(file, NODES) {
            let plane = &planes[record[0] as usize];
            let [x, y, z, distance] = [0, 1, 2, 3].map(|word| f32::from_bits(plane[word]));
            nodes.push(Node {
                normal: Vec3::new(x, y, z),
                distance,
                front: record[1].cast_signed(),
                back: record[2].cast_signed(),
            });
        }
        let leaf_contents = records(file, LEAVES).iter().map(|record| record[0].cast_signed()).collect();
        Self { nodes, leaf_contents }
    }

    /// Whether a point, in metres with Y up, is in air or liquid inside the level. The compiler makes all that
    /// is outside the level solid.
    pub fn is_open(&self, point: Vec3) -> bool {
        let in_map = Vec3::new(point.x, -point.z, point.y) * UNITS_PER_METRE;
        let mut child = 0;
        while child >= 0 {
            let node = &self.nodes[child as usize];
            child = if node.normal.dot(in_map) >= node.distance { node.front } else { node.back };
        }
        !matches!(self.leaf_contents[!child as usize], CONTENTS_SOLID | CONTENTS_SKY)
    }
}

/// After the format's name, the header holds each lump's offset and length in bytes.
fn records(file: &[u8], lump: Lump) -> Vec<Vec<u32>> {
    let words = |start: usize, length: usize| -> Vec<u32> {
        file[start..start + length].as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    };
    let entry = words(4 + 8 * lump.index, 8);
    words(entry[0] as usize, entry[1] as usize).chunks_exact(lump.record_words).map(<[u32]>::to_vec).collect()
}
