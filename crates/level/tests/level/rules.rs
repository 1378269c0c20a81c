//! Rules files.

use setpiece_level::audit::{Audit, FindingKind, Rules};

use crate::{
    quake::{Corridor, assert_findings, audit_level},
    scenes::assert_says,
};

const VERSION_1: &str = include_str!("fixtures/rules-1.toml");

fn hunt() -> Corridor {
    let armed = Corridor::new(60.0).put("item_quiver", 10.0).put("weapon_double_bow", 30.0);
    armed.put("monster_wolf", 40.0).put("monster_wolf", 57.0)
}

/// The hunter is a good shot, and is low with two arrows.
fn audit_hunt(rules: &str) -> Audit {
    audit_level(&hunt().level(), &format!("poor_aim = 1\nlow_stock = 0.2\n{rules}"))
}

#[test]
fn rules_of_version_1_audit_another_game() {
    let audit = audit_hunt(VERSION_1);
    assert_eq!(audit.ammo.keys().collect::<Vec<_>>(), ["arrows"]);
    // The first wolf takes 8 arrows from the bow, and the second 4 from the double bow.
    let stock: Vec<u32> = audit.route.stock["arrows"].iter().map(|(_, arrows)| *arrows).collect();
    assert_eq!(stock, [4, 12, 5, 2]);
    assert_findings(&audit, &[(FindingKind::DrySpell, "arrows", 10.0)]);
    assert_eq!(audit.findings[0].accepted.as_deref(), Some("The wolves are meant to be feared."));
}

#[test]
fn an_acceptance_covers_only_its_own_finding() {
    for (accepted, other) in
        [("test.map", "other.map"), ("[10, 0, 0]", "[30, 0, 0]"), ("\"dry-spell\"", "\"starved\"")]
    {
        assert_eq!(audit_hunt(&VERSION_1.replace(accepted, other)).findings[0].accepted, None);
    }
}

#[test]
fn a_slip_is_named_with_its_line() {
    let slips = [
        ("accuracy = 0.5", "acuracy = 0.5", ["line 2", "`acuracy`"]),
        ("accuracy = 0.5", "accuracy = 70", ["line 2", "from 0.01 to 1"]),
        ("{ arrows = 10 }", "{ arows = 10 }", ["line 23", "did you mean `arrows`"]),
        ("[\"bow\"]", "[\"bwo\"]", ["line 11", "did you mean `bow`"]),
        ("health = 40", "health = -1", ["line 27", "`health`"]),
        ("version = 1", "version = 2", ["line 1", "version 2"]),
    ];
    for (right, wrong, says) in slips {
        assert_says(
            Rules::from_toml(&VERSION_1.replace(right, wrong), "bow.toml").unwrap_err(),
            &["bow.toml", says[0], says[1]],
        );
    }
}
