use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3, vec3};
use setpiece::{
    automap::{View, ViewConfig, ViewInput},
    world::Placement,
};

const PLAYER: Placement = Placement { position: vec3(3.0, 1.6, -7.0), rotation: Quat::IDENTITY };

/// Where the camera is a while after one input, at some frame rate.
fn after(view: &mut View, input: ViewInput, seconds: f32, frames: u32) -> Placement {
    let (config, mut input) = (ViewConfig::default(), Some(input));
    let frame = |_| view.step(&config, &input.take().unwrap_or_default(), PLAYER, seconds / frames as f32);
    (0..frames).map(frame).reduce(|_, last| last).unwrap()
}

#[test]
fn the_view_tumbles_zooms_and_rises_and_then_recentres() {
    let mut view = View::default();
    let home = after(&mut view, ViewInput::default(), 1.0, 1);
    let input = ViewInput { tumble: Vec2::Y * 9.0, zoom: 1.0, rise: 4.0, ..ViewInput::default() };
    let eye = after(&mut view, input, 2.0, 60);
    assert!(eye.position.distance(PLAYER.position + Vec3::Y * (4.0 + 21.0)) < 0.01, "{eye:?}");
    assert!(eye.rotation.angle_between(Quat::from_rotation_x(-FRAC_PI_2)) < 0.01);
    let back = after(&mut view, ViewInput { recentre: true, ..ViewInput::default() }, 2.0, 60);
    assert!(back.position.distance(home.position) < 0.01);
}

#[test]
fn the_view_moves_alike_at_any_frame_rate() {
    let input = ViewInput { tumble: Vec2::ONE, pan: Vec2::ONE, ..ViewInput::default() };
    let [slow, fast] = [3, 15].map(|frames| after(&mut View::default(), input, 0.1, frames).position);
    assert!(slow.distance(fast) < 1e-3);
}

#[test]
fn the_first_person_view_is_from_the_players_own_eyes() {
    let input = ViewInput { toggle_first_person: true, ..ViewInput::default() };
    assert_eq!(after(&mut View::default(), input, 1.0, 1), PLAYER);
}
