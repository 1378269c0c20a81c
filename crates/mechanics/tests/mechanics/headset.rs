use glam::{Quat, Vec2, Vec3, vec3};
use setpiece::{
    capture::{JOINTS, Joints, joint},
    character::CharacterConfig,
    teleport::{FloatingPanel, Footing, FootingInput},
    tracking::Gesture,
    world::Placement,
};

use crate::walls::{Walls, block};

fn head(x: f32, yaw: f32) -> Placement {
    Placement { position: vec3(x, 1.6, 0.0), rotation: Quat::from_rotation_y(yaw) }
}

#[test]
fn recentring_does_not_move_the_body() {
    let world = Walls(block([9.0, 0.0, -9.0], [10.0, 3.0, 9.0]));
    let mut footing = Footing::default();
    let step = |footing: &mut Footing, head: Placement| {
        let input = FootingInput { head, feet: Vec3::ZERO, yaw: 0.8, is_grounded: true };
        footing.step(&CharacterConfig::default(), &input, &world)
    };
    step(&mut footing, head(0.4, 0.8));

    // The runtime moves the space's origin under the head, and turns it the way that the head faces.
    let mut unwarned = footing;
    assert!(step(&mut unwarned, head(0.0, 0.0)).stride.length() > 0.39, "0.4 m could be a stride");
    footing.recentre();
    let stand = step(&mut footing, head(0.0, 0.0));
    assert_eq!(stand.stride, Vec3::ZERO);
    assert!(stand.space.position.length() < 1e-6 && (stand.look.yaw - 0.8).abs() < 1e-6, "{stand:?}");
}

#[test]
fn a_panel_stays_in_the_world_while_it_is_read_and_follows_a_head_that_turns_away() {
    let mut panel = FloatingPanel::default();
    let mut after =
        |head: Placement, frames: u32| (0..frames).map(|_| panel.step(head, 0.01)).last().unwrap();
    let first = after(head(0.0, 0.0), 1);
    assert_eq!(after(head(0.2, 0.4), 200), first);
    let turned = after(head(0.0, 1.5), 200);
    assert!(turned.rotation.angle_between(Quat::from_rotation_y(1.5)) < 0.06, "{turned:?}");
    assert_eq!(after(head(5.0, 1.5), 1).position.x, 5.0, "after a teleport it is there at once");
    let tilted = Placement { rotation: Quat::from_rotation_z(0.5), ..head(9.0, 0.0) };
    assert!(after(tilted, 1).rotation.angle_between(Quat::IDENTITY) < 1e-3);
}

/// A hand with its thumb's tip at the origin, and two fingertips so many metres from that.
fn hand(index_gap: f32, middle_gap: f32, roll: f32) -> Joints {
    let at = |position: Vec3| joint(Placement { position, rotation: Quat::from_rotation_z(roll) });
    let mut joints = [at(Vec3::ZERO); JOINTS];
    joints[10] = at(Vec3::X * index_gap);
    joints[15] = at(Vec3::Y * middle_gap);
    joints
}

#[test]
fn a_bare_hand_has_a_trigger_a_button_and_a_stick() {
    let mut gesture = Gesture::Open;
    let frames = [
        (hand(0.03, 0.08, 0.0), Gesture::Open),
        (hand(0.01, 0.08, 0.0), Gesture::Pinch),
        // Carrying a thing and turning it over does not teleport.
        (hand(0.03, 0.08, 3.0), Gesture::Pinch),
        (hand(0.05, 0.08, 3.0), Gesture::Open),
        (hand(0.01, 0.08, 3.0), Gesture::PalmUpPinch),
        (hand(0.01, 0.08, 0.0), Gesture::PalmUpPinch),
        (hand(0.06, 0.01, 0.0), Gesture::MiddlePinch),
    ];
    for (number, (joints, wanted)) in frames.into_iter().enumerate() {
        gesture = gesture.next(&joints, 1.0);
        assert_eq!(gesture, wanted, "frame {number}");
    }
    assert_eq!([Gesture::PalmUpPinch.stick(), Gesture::Pinch.stick()], [Vec2::Y, Vec2::ZERO]);
}
