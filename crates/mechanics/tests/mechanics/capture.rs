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
