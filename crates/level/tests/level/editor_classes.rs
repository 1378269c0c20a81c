//! `setpiece.fgd` offers an editor all that the reader of maps reads, and nothing else.

use std::collections::BTreeSet;

use setpiece_level::audit::Rules;

use crate::quake::Corridor;

const FGD: &str = include_str!("../../setpiece.fgd");
/// The reader of Quake's own classes.
const READER: [&str; 3] = [
    include_str!("../../src/read/quake/classes.rs"),
    include_str!("../../src/read/quake/movers.rs"),
    include_str!("../../src/read/quake/mod.rs"),
];
const CLASS_PREFIXES: [&str; 9] =
    ["func_", "trigger_", "info_", "item_", "weapon_", "monster_", "misc_", "target_", "path_"];

/// Each class of the FGD that can be placed, and whether it has brushes.
fn offered_classes() -> Vec<(&'static str, bool)> {
    let headers =
        FGD.lines().filter(|line| line.starts_with("@PointClass") || line.starts_with("@SolidClass"));
    let name = |header: &'static str| header.split(" = ").nth(1).unwrap().split(' ').next().unwrap();
    headers.map(|header| (name(header), header.starts_with("@SolidClass"))).collect()
}

/// The words that have a type in brackets after them.
fn offered_keys() -> BTreeSet<&'static str> {
    let types = [
        "(string)",
        "(integer)",
        "(float)",
        "(flags)",
        "(choices)",
        "(target_source)",
        "(target_destination)",
    ];
    FGD.split_whitespace().filter_map(|word| types.iter().find_map(|end| word.strip_suffix(end))).collect()
}

/// Each string in the reader's code, with the code before it. The list of classes that it passes over is left out.
fn strings_in_the_reader() -> Vec<(String, String)> {
    let mut code = READER.concat();
    let decor = code.find("const DECOR").unwrap();
    code.replace_range(decor..decor + code[decor..].find("];\n").unwrap(), "");
    let parts: Vec<&str> = code.split('"').collect();
    parts.chunks_exact(2).map(|pair| (pair[0].to_owned(), pair[1].to_owned())).collect()
}

#[test]
fn every_class_that_is_read_is_offered() {
    // The first is only warned of, the second begins several classes, and the others are names that only rules use.
    let no_classes = ["misc_external_map", "item_artifact", "item_weapon_spikes", "func_door (unlinked)"];
    let in_the_reader = strings_in_the_reader().into_iter().map(|(_, string)| string);
    let in_the_rules = Rules::QUAKE.lines().map(|line| line.split(' ').next().unwrap().replace("_big", ""));
    let is_a_class = |word: &String| {
        CLASS_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
            && !word.ends_with('_')
            && !no_classes.contains(&word.as_str())
            && word != "monster_sight"
    };
    let read: BTreeSet<String> = in_the_reader.chain(in_the_rules).filter(is_a_class).collect();
    assert!(read.contains("func_door_secret") && read.contains("monster_shambler"));
    let offered = offered_classes();
    let missing: Vec<_> =
        read.iter().filter(|class| !offered.iter().any(|(name, _)| name == class)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_keys_that_are_offered_are_those_that_are_read() {
    let mut read = BTreeSet::new();
    for (before, key) in strings_in_the_reader() {
        if before.ends_with(".names(") {
            read.extend(["", "2", "3", "4"].map(|number| format!("{key}{number}")));
        }
        let lookups = [".text(", ".number(", ".get(", ".triple(", "travel(first, ", "travel(forward, "];
        // Keys that begin with an underscore are the editor's own.
        if lookups.iter().any(|lookup| before.ends_with(lookup))
            && !key.starts_with('_')
            && key != "classname"
        {
            read.insert(key);
        }
    }
    assert_eq!(offered_keys(), read.iter().map(String::as_str).collect());
}

#[test]
fn every_class_that_is_offered_is_known() {
    let mut corridor = Corridor::new(20.0);
    for (class, has_brushes) in offered_classes() {
        corridor = if has_brushes {
            corridor.across(class, [9.0, 10.0, 0.0, 1.0], "angle=90")
        } else {
            corridor.point(class, [9.0, 1.0, 0.0], "key=red")
        };
    }
    assert_eq!(corridor.level().warnings, [""; 0]);
}
