//! A hand whose motion is known, and the same as a headset would see it. The benchmark and the command's tests use it too.

use glam::{Quat, Vec3, vec3};
use setpiece::{
    Side,
    capture::{Frame, JOINTS, Joints, Take, joint, placement},
    world::Placement,
};

/// A right hand that waves, while its fingers close and open in turn so many times a second.
pub fn truth(t: f32, hertz: f32) -> Joints {
    let wrist = Placement {
        position: vec3(0.15 * (t * 3.0).sin(), 1.2, -0.3),
        rotation: Quat::from_rotation_z(0.6 * (t * 2.0).sin()),
    };
    let mut joints = [joint(wrist); JOINTS];
    joints[0] =
        joint(Placement { position: wrist.position + wrist.rotation * vec3(0.0, 0.0, -0.05), ..wrist });
    for (digit, (first, count)) in [(2, 4), (6, 5), (11, 5), (16, 5), (21, 5)].into_iter().enumerate() {
        let curl = 0.55 - 0.55 * (t * hertz * std::f32::consts::TAU - digit as f32 * 0.5).cos();
        let splay =
            if digit == 0 { Quat::from_rotation_y(0.8) * Quat::from_rotation_z(1.0) } else { Quat::IDENTITY };
        let (mut at, mut turn) = (
            wrist.position + wrist.rotation * vec3(digit as f32 * 0.02 - 0.04, 0.0, -0.02),
            wrist.rotation * splay,
        );
        for (index, length) in [0.07, 0.04, 0.025, 0.02, 0.0][5 - count..].iter().enumerate() {
            turn *= Quat::from_rotation_x(if index == 0 || index == count - 1 { 0.0 } else { -curl });
            joints[first + index] = joint(Placement { position: at, rotation: turn });
            at += turn * Vec3::NEG_Z * *length;
        }
    }
    joints
}

/// Ten seconds at 72 frames a second. Noise is so many metres and ten times as many radians on each axis, half the
/// quaternions are negated, and 0.15 s of every two are lost.
pub fn seen(hertz: f32, noise: f32) -> Take {
    let (mut random, mut take) = (fastrand::Rng::with_seed(7), Take::default());
    for t in (0..720_u16).map(|frame| f32::from(frame) / 72.0) {
        let noisy = truth(t, hertz).map(|own| {
            let [shift, twist] = [1.0, 10.0].map(|more| {
                Vec3::from([0; 3].map(|_| (0..12).map(|_| random.f32() - 0.5).sum::<f32>())) * noise * more
            });
            let (own, sign) = (placement(&own), if random.bool() { 1.0 } else { -1.0 });
            joint(Placement {
                position: own.position + shift,
                rotation: own.rotation * Quat::from_scaled_axis(twist) * sign,
            })
        });
        take.frames.push(Frame {
            t,
            left: None,
            right: (!(1.0..1.15).contains(&(t % 2.0))).then(|| noisy.into()),
        });
    }
    take
}

/// The root mean square of the error in millimetres and in degrees, over the frames that pass a test.
pub fn error(take: &Take, hertz: f32, counts: impl Fn(f32) -> bool) -> [f32; 2] {
    let frames = take
        .frames
        .iter()
        .filter(|frame| counts(frame.t))
        .filter_map(|frame| Some((frame.hand(Side::Right)?, truth(frame.t, hertz))));
    let errors = Vec::from_iter(frames.flat_map(|(own, truth)| own.iter().zip(truth)).map(|(own, truth)| {
        let [own, truth] = [placement(own), placement(&truth)];
        [
            own.position.distance(truth.position) * 1.0e3,
            2.0 * (own.rotation * truth.rotation.inverse()).xyz().length().asin().to_degrees(),
        ]
    }));
    [0, 1].map(|kind| (errors.iter().map(|own| own[kind].powi(2)).sum::<f32>() / errors.len() as f32).sqrt())
}
