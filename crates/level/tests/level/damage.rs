//! Files that are cut short, spliced, or given wild numbers are read or refused, and never panic.

use crate::{loaders::LOADERS, scenes::assert_says};

const WILD: [&str; 10] =
    ["0", "-1", "1e39", "1e-40", "nan", "inf", "4294967295", "18446744073709551615", "999", "\"\""];

fn damaged(sample: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let (mut bytes, at) = (sample.to_vec(), random.usize(..sample.len()));
    let digit = (at..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).unwrap_or(at);
    let end =
        (digit..bytes.len()).find(|&at| !bytes[at].is_ascii_digit() && bytes[at] != b'.').unwrap_or(digit);
    match random.u8(..6) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.u8(..),
        2 => _ = bytes.splice(at..at, sample[random.usize(..sample.len())..].iter().copied().take(40)),
        _ => _ = bytes.splice(digit..end, WILD[random.usize(..WILD.len())].bytes()),
    }
    bytes
}

#[test]
fn no_damage_makes_a_loader_panic() {
    for (name, sample, load) in LOADERS {
        assert!(load(sample), "the sample {name} is refused");
        let outcomes = (0..400).map(|seed| {
            let bytes = damaged(sample, &mut fastrand::Rng::with_seed(seed));
            std::panic::catch_unwind(|| load(&bytes)).unwrap_or_else(|_| panic!("{name}, with seed {seed}"))
        });
        assert!(
            outcomes.filter(|is_taken| !is_taken).count() > 40,
            "too little damage to the {name} is noticed"
        );
    }
}

#[test]
fn a_crowd_a_brush_or_a_face_past_its_limit_is_named() {
    let read = |text: String, name| {
        setpiece_level::Level::from_bytes(text.as_bytes(), name, Default::default()).unwrap_err()
    };
    assert_says(read(format!("v 0 0 0\nf{}", " 1".repeat(10_001)), "a.obj"), &["line 2", "10000 corners"]);
    let crowd =
        |class: &str, count| read(format!("{{\n\"classname\" \"{class}\"\n}}\n").repeat(count), "a.map");
    assert_says(crowd("light", 100_001), &["line 300003", "100000 entities"]);
    assert_says(crowd("monster_dog", 20_001), &["20000 things"]);
    let faces = "( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) stone 0 0 0 1 1\n".repeat(257);
    assert_says(
        read(format!("{{\n\"classname\" \"worldspawn\"\n{{\n{faces}}}\n}}"), "a.map"),
        &["line", "256 faces"],
    );
}
