use glam::{Affine3A, Quat, Vec3, vec3};
use setpiece::{Side, capture::*};

use crate::mime::{error, seen, truth};

#[test]
fn cleaning_halves_the_noise_bridges_gaps_and_holds_bone_lengths() {
    let (raw, is_lost) = (seen(1.0, 0.002), |t: f32| (1.0..1.15).contains(&(t % 2.0)));
    let clean = raw.cleaned(&CleanConfig::default());
    let ([mm, degrees], [clean_mm, clean_degrees]) =
        (error(&raw, 1.0, |_| true), error(&clean, 1.0, |t| !is_lost(t)));
    assert!(
        (mm - 2.0 * 3_f32.sqrt()).abs() < 0.1 && clean_mm < mm / 2.0 && clean_degrees < degrees / 2.0,
        "{clean_mm} {clean_degrees}"
    );
    assert!(error(&clean, 1.0, is_lost)[0] < 6.0);
    for joints in clean.frames.iter().map(|frame| frame.hand(Side::Right).unwrap()) {
        let length = |joints: &Joints| Vec3::from_slice(&joints[7]).distance(Vec3::from_slice(&joints[8]));
        assert!(
            (length(joints) - 0.04).abs() < 5e-4
                && (length(joints) - length(clean.frames[0].hand(Side::Right).unwrap())).abs() < 1e-5
        );
    }
    let short = raw.cleaned(&CleanConfig { gap: 0.1, smoothing: 0.0 });
    assert!(
        short.check().is_ok()
            && short
                .frames
                .iter()
                .all(|frame| frame.left.is_none() && frame.right.is_none() == is_lost(frame.t))
    );
}

#[test]
fn cleaning_does_not_lag() {
    // A frame's lag would be over 4 mm at the wrist's mean speed alone.
    assert!(error(&seen(1.0, 0.0).cleaned(&CleanConfig::default()), 1.0, |t| t % 2.0 < 0.9)[0] < 0.5);
}

#[test]
fn a_rig_with_any_names_axes_and_size_points_its_fingers_as_the_take_does() {
    let styles: [fn(&str, usize) -> String; 3] = [
        |digit, n| format!("mixamorig:RightHand{digit}{n}"),
        |digit, n| format!("f_{digit}.0{n}.R"),
        |digit, n| format!("{digit}_0{n}"),
    ];
    for (style, seed) in styles.into_iter().zip(1..) {
        let (mut random, lying) = (
            fastrand::Rng::with_seed(seed),
            Affine3A::from_rotation_translation(Quat::from_rotation_y(1.0), Vec3::ONE),
        );
        let mut place = |at: Vec3| {
            lying
                * Affine3A::from_rotation_translation(
                    Quat::from_scaled_axis(vec3(random.f32(), random.f32(), random.f32()) * 3.0),
                    at,
                )
        };
        let mut bones = vec![Bone { name: "wrist".into(), parent: None, place: place(Vec3::ZERO) }];
        for (x, digit) in [(-2.0, "Thumb"), (-1.0, "Index"), (0.0, "Middle"), (1.0, "Ring"), (2.0, "Pinky")] {
            for n in 1..=4 {
                let parent = Some(if n == 1 { 0 } else { bones.len() - 1 });
                bones.push(Bone {
                    name: style(digit, n),
                    parent,
                    place: place(vec3(x, 0.0, -3.0 - n as f32)),
                });
            }
        }
        let (own, joints) = (Retarget::new(&bones, Side::Right).unwrap(), truth(0.4, 1.0));
        let mut posed = vec![own.place(&joints)];
        for (index, bone) in bones.iter().enumerate().skip(1) {
            let (_, rest, at) =
                (bones[bone.parent.unwrap()].place.inverse() * bone.place).to_scale_rotation_translation();
            let turn = own.pose(&joints).find(|(own, _)| *own == index).map_or(rest, |(_, turn)| turn);
            posed.push(posed[bone.parent.unwrap()] * Affine3A::from_rotation_translation(turn, at));
        }
        for (bone, joint) in [(1, 2), (3, 4), (5, 7), (6, 8), (7, 9), (19, 24)] {
            let wanted =
                (Vec3::from_slice(&joints[joint + 1]) - Vec3::from_slice(&joints[joint])).normalize();
            assert!(
                Vec3::from(posed[bone + 1].translation - posed[bone].translation).distance(wanted) < 1e-3,
                "{}",
                bones[bone].name
            );
        }
        // The knuckles run from the index to the little finger along the wrist's +X.
        let across = Vec3::from(posed[17].translation - posed[5].translation) / 3.0;
        assert!(across.distance(placement(&joints[1]).rotation * Vec3::X) < 1e-3);
        assert_eq!(Retarget::new(&bones, Side::Left).is_ok(), seed == 3);
    }
}

#[test]
fn the_bones_that_carry_the_skin_are_moved_and_props_are_not() {
    let bone =
        |name: &str, parent, at| Bone { name: name.into(), parent, place: Affine3A::from_translation(at) };
    let mut bones = vec![
        bone("scene", None, Vec3::ZERO),
        bone("Ring", Some(0), Vec3::Y),
        bone("hand.R", Some(0), Vec3::ZERO),
    ];
    let mut add_fingers = |prefix: &str| {
        for (x, digit) in [(-1.0, "index"), (0.0, "middle"), (1.0, "ring")] {
            for joint in 1..=3 {
                let parent = if joint == 1 { 2 } else { bones.len() - 1 };
                let name = format!("{prefix}-f_{digit}.0{joint}.R");
                bones.push(bone(&name, Some(parent), vec3(x, 0.0, -3.0 - joint as f32)));
            }
        }
        let joints = truth(0.4, 1.0);
        Vec::from_iter(Retarget::new(&bones, Side::Right).unwrap().pose(&joints).map(|(bone, _)| bone))
    };
    assert_eq!(add_fingers("ORG"), Vec::from_iter(3..12));
    assert_eq!(add_fingers("DEF"), Vec::from_iter(12..21));
}

/// How a rig names one hand. `*` is the digit's word, and each bone hangs from the one before it.
struct Convention {
    rig: &'static str,
    digits: [&'static str; 5],
    /// A bone that is marked `+` is one of the three that move, and one that is marked `^` is in the palm.
    thumb: &'static str,
    finger: &'static str,
}

const LOWER: [&str; 5] = ["thumb", "index", "middle", "ring", "pinky"];
const CAPITAL: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const SHORT: [&str; 5] = ["Thumb", "Index", "Mid", "Ring", "Pinky"];

const fn alike(rig: &'static str, digits: [&'static str; 5], bones: &'static str) -> Convention {
    Convention { rig, digits, thumb: bones, finger: bones }
}

const CONVENTIONS: [Convention; 14] = [
    alike(
        "Mixamo",
        CAPITAL,
        "+mixamorig:LeftHand*1 +mixamorig:LeftHand*2 +mixamorig:LeftHand*3 mixamorig:LeftHand*4",
    ),
    alike("VRM", CAPITAL, "+J_Bip_L_*1 +J_Bip_L_*2 +J_Bip_L_*3 J_Bip_L_*3_end"),
    alike("Character Creator", SHORT, "+CC_Base_L_*1 +CC_Base_L_*2 +CC_Base_L_*3"),
    alike("Daz", SHORT, "+l*1 +l*2 +l*3"),
    alike("anatomy", LOWER, "+*_proximal.L +*_middle.L +*_distal.L *_tip.L"),
    alike("plain words", LOWER, "+L_*_base +L_*_middle +L_*_tip"),
    alike("from zero", CAPITAL, "+L*finger0 +L*finger1 +L*finger2 L*finger3"),
    Convention {
        rig: "SteamVR",
        digits: LOWER,
        thumb: "+finger_*_0_l +finger_*_1_l +finger_*_2_l finger_*_l_end",
        finger: "^finger_*_meta_l +finger_*_0_l +finger_*_1_l +finger_*_2_l finger_*_l_end",
    },
    Convention {
        rig: "Unreal",
        digits: LOWER,
        thumb: "+*_01_l +*_02_l +*_03_l",
        finger: "^*_metacarpal_l +*_01_l +*_02_l +*_03_l",
    },
    Convention {
        rig: "Godot",
        digits: CAPITAL,
        thumb: "+Left*Metacarpal +Left*Proximal +Left*Distal Left*Tip",
        finger: "^Left*Metacarpal +Left*Proximal +Left*Intermediate +Left*Distal Left*Tip",
    },
    Convention {
        rig: "WebXR",
        digits: LOWER,
        thumb: "+*-metacarpal +*-phalanx-proximal +*-phalanx-distal *-tip",
        finger: "^*-finger-metacarpal +*-finger-phalanx-proximal +*-finger-phalanx-intermediate +*-finger-phalanx-distal",
    },
    Convention {
        rig: "Meta",
        digits: LOWER,
        thumb: "^b_l_*0 +b_l_*1 +b_l_*2 +b_l_*3 b_l_*_null",
        finger: "^b_l_*0 +b_l_*1 +b_l_*2 +b_l_*3 b_l_*_null",
    },
    Convention {
        rig: "Leap",
        digits: LOWER,
        thumb: "+L_*_meta +L_*_a +L_*_b L_*_end",
        finger: "^L_*_meta +L_*_a +L_*_b +L_*_c L_*_end",
    },
    Convention {
        rig: "Auto-Rig Pro",
        digits: LOWER,
        thumb: "+*1.l +*2.l +*3.l",
        finger: "^*1_base.l +*1.l +*2.l +*3.l",
    },
];

fn add_bone(bones: &mut Vec<Bone>, name: &str, parent: usize, position: Vec3) -> usize {
    bones.push(Bone { name: name.into(), parent: Some(parent), place: Affine3A::from_translation(position) });
    bones.len() - 1
}

/// Adds a hand of an adult's size under a wrist at the origin, and gives the bones that should move.
fn add_hand(bones: &mut Vec<Bone>, wrist: usize, convention: &Convention) -> Vec<usize> {
    let mut phalanges = Vec::new();
    for (digit, word) in convention.digits.into_iter().enumerate() {
        let x = 0.02 * (2.0 - digit as f32);
        let mut parent = wrist;
        let mut z = -0.09;
        for marked in if digit == 0 { convention.thumb } else { convention.finger }.split(' ') {
            let name = marked.trim_start_matches(['+', '^']).replace('*', word);
            if marked.starts_with('^') {
                parent = add_bone(bones, &name, parent, vec3(x / 2.0, 0.0, -0.03));
                continue;
            }
            parent = add_bone(bones, &name, parent, vec3(x, 0.0, z));
            z -= 0.035;
            if marked.starts_with('+') {
                phalanges.push(parent);
            }
        }
    }
    phalanges
}

#[test]
fn finger_names_of_common_rigs() {
    let moved = |bones: &[Bone]| {
        let retarget = Retarget::new(bones, Side::Left)?;
        let moved: Vec<usize> = retarget.pose(&truth(0.4, 1.0)).map(|(bone, _)| bone).collect();
        Ok::<_, RetargetError>((retarget.wrist(), moved))
    };
    for convention in &CONVENTIONS {
        let mut bones = vec![Bone { name: "hips".into(), parent: None, place: Affine3A::IDENTITY }];
        // Other chains have a finger's word in their names, and come first.
        for chain in ["hair_middle_", "ear_ring_", "CC_Base_L_IndexToe"] {
            let mut parent = 0;
            for link in 1..=3 {
                parent = add_bone(&mut bones, &format!("{chain}{link}"), parent, Vec3::Y);
            }
        }
        let arm = add_bone(&mut bones, "forearm", 0, Vec3::Z * 0.3);
        let wrist = add_bone(&mut bones, "wrist", arm, Vec3::ZERO);
        add_bone(&mut bones, "wedding_ring", wrist, Vec3::ZERO);
        let phalanges = add_hand(&mut bones, wrist, convention);
        assert_eq!(moved(&bones), Ok((wrist, phalanges.clone())), "{}", convention.rig);

        // Corrective bones hang from each phalanx.
        for &phalanx in &phalanges {
            let name = format!("{}_half_bulge", bones[phalanx].name);
            add_bone(&mut bones, &name, phalanx, Vec3::NEG_Z * 0.2);
        }
        assert_eq!(moved(&bones), Ok((wrist, phalanges)), "{} with correctives", convention.rig);

        add_hand(&mut bones, wrist, convention);
        assert!(moved(&bones).unwrap_err().to_string().contains("the same finger"), "{}", convention.rig);
    }
    let mut numbered = vec![Bone { name: "Bip01 L Hand".into(), parent: None, place: Affine3A::IDENTITY }];
    add_hand(&mut numbered, 0, &alike("Biped", ["0", "1", "2", "3", "4"], "+Finger* +Finger*1 +Finger*2"));
    assert!(moved(&numbered).unwrap_err().to_string().contains("no left hand"));
}
