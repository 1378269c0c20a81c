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
