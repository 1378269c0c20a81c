use glam::{Vec3, vec3};
use setpiece::ik::Limb;

/// Bones of 0.5 and 0.4 m.
const ARM: [Vec3; 3] = [Vec3::ZERO, vec3(0.3, -0.4, 0.0), vec3(0.7, -0.4, 0.0)];

#[test]
fn the_turns_put_the_hand_on_any_target_within_reach() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1000 {
        let way = (vec3(random.f32(), random.f32(), random.f32()) - 0.5).normalize();
        let target = way * (0.11 + 0.77 * random.f32());
        let reach = Limb::default().step(ARM, target, Vec3::Z, 0.0);
        let elbow = reach.turns[0] * ARM[1];
        assert!((elbow + reach.turns[1] * (ARM[2] - ARM[1])).distance(target) < 1e-3);
        assert!(elbow.reject_from(target).z > 0.0 && elbow.distance(reach.elbow) < 1e-3);
    }
}

#[test]
fn elbow_never_flips() {
    let sweeps = [
        ("past full reach", vec3(0.3, 0.0, 0.0), vec3(1.3, 0.0, 0.0)),
        ("through the pole's axis", vec3(0.5, 0.0, 0.6), vec3(-0.5, 0.0, 0.6)),
        ("through its opposite", vec3(0.0, 0.5, -0.6), vec3(0.0, -0.5, -0.6)),
        ("behind the arm's own pose", vec3(-0.2, 0.6, 0.0), vec3(-0.8, -0.1, 0.0)),
    ];
    for (name, from, to) in sweeps {
        let mut limb = Limb::default();
        let reaches: Vec<_> = (0..=240)
            .map(|i| limb.step(ARM, from.lerp(to, i as f32 / 240.0), Vec3::Z, 1.0 / 240.0))
            .collect();
        for pair in reaches.windows(2) {
            assert!(pair[0].elbow.distance(pair[1].elbow) < 0.025, "{name}: {pair:?}");
            assert!(pair[0].turns[0].angle_between(pair[1].turns[0]) < 0.15, "{name}: {pair:?}");
        }
    }
}

#[test]
fn a_limb_of_no_length_or_a_target_at_the_shoulder_gives_finite_turns() {
    for (joints, target, pole) in
        [([Vec3::ZERO; 3], Vec3::X, Vec3::Y), (ARM, Vec3::ZERO, Vec3::ZERO), (ARM, Vec3::Z, Vec3::Z)]
    {
        assert!(
            Limb::default().step(joints, target, pole, 0.1).turns.iter().all(|turn| turn.is_normalized())
        );
    }
}

#[test]
fn a_chain_of_any_shape_reaches_its_target_with_its_first_knee_to_the_pole() {
    let zigzag = [Vec3::ZERO, vec3(0.3, 0.4, 0.0), vec3(0.6, 0.0, 0.0), vec3(1.0, 0.3, 0.0)];
    let arc = [Vec3::ZERO, vec3(0.3, 0.4, 0.0), vec3(0.8, 0.4, 0.0), vec3(1.1, 0.0, 0.0)];
    let straight = [0.0, 0.3, 0.6, 0.9, 1.2, 1.5].map(|along| Vec3::NEG_Y * along);
    let two = [Vec3::ZERO, vec3(0.45, 0.6, 0.0), vec3(0.9, 0.0, 0.0)];
    let (mut random, mut turns) = (fastrand::Rng::with_seed(6), Vec::new());
    for joints in [&zigzag[..], &arc, &straight, &two] {
        for _ in 0..300 {
            let way = (vec3(random.f32(), random.f32(), random.f32()) - 0.5).normalize();
            // Each is 1.5 m long.
            let target = way * (0.65 + 0.8 * random.f32());
            Limb::default().step_chain(joints, target, Vec3::Z, 0.0, &mut turns);
            let bones =
                Vec::from_iter(joints.windows(2).zip(&turns).map(|(ends, turn)| *turn * (ends[1] - ends[0])));
            assert!(bones.iter().sum::<Vec3>().distance(target) < 2e-3, "{joints:?} misses {target}");
            assert!(bones[0].reject_from(target).z > 0.0);
        }
    }
}
