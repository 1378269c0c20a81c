//! The bodies and joints of a hand. At no rotation its palm faces down, and its fingers point along -Z.

use glam::{EulerRot, Quat, Vec3, vec3};

use crate::{ConfigError, Side, curves::ramp, world::Placement};

/// An adult's, in metres.
const PALM: Vec3 = vec3(0.086, 0.026, 0.095);
const FINGER_RADIUS: f32 = 0.0098;
/// The middle and the radius of the space that the fingers close on.
const CUP: Vec3 = vec3(0.0, -PALM.y / 2.0 - 0.01, -0.025);
const CUP_RADIUS: f32 = 0.05;
/// Radians that a joint bends backward, and beyond its bend in a fist.
const BACKWARD_BEND: f32 = 0.35;
const EXTRA_BEND: f32 = 0.1;

struct Finger {
    root: Vec3,
    yaw: f32,
    roll: f32,
    /// Each one's length, and its joint's bend in a fist.
    bones: &'static [(f32, f32)],
}

/// The right hand's, from the thumb.
const FINGERS: [Finger; 5] = [
    Finger { root: vec3(-0.04, -0.008, 0.015), yaw: 0.85, roll: 1.0, bones: &[(0.046, 0.9), (0.034, 1.0)] },
    Finger {
        root: vec3(-0.032, 0.0, -0.047),
        yaw: 0.08,
        roll: 0.0,
        bones: &[(0.04, 1.35), (0.025, 1.5), (0.02, 1.0)],
    },
    Finger {
        root: vec3(-0.011, 0.0, -0.049),
        yaw: 0.0,
        roll: 0.0,
        bones: &[(0.044, 1.35), (0.028, 1.5), (0.021, 1.0)],
    },
    Finger {
        root: vec3(0.011, 0.0, -0.047),
        yaw: -0.06,
        roll: 0.0,
        bones: &[(0.041, 1.35), (0.026, 1.5), (0.02, 1.0)],
    },
    Finger {
        root: vec3(0.032, 0.0, -0.044),
        yaw: -0.16,
        roll: 0.0,
        bones: &[(0.032, 1.35), (0.02, 1.5), (0.018, 1.0)],
    },
];

/// The shape of one hand.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Anatomy {
    /// Which hand it is.
    pub side: Side,
    /// One is an adult's. From 0.5 to 10.
    pub size: f32,
}

/// How hard a body is to move and to turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weight {
    /// Kilograms.
    pub mass: f32,
    /// About each axis, in kg m².
    pub inertia: f32,
}

/// One bone of a finger: a capsule along its own Z, on a hinge about -X.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Phalanx {
    /// Its hinge, in the frame of the palm or of the bone before it.
    pub hinge: Placement,
    /// From its middle back to its hinge.
    pub to_hinge: Vec3,
    /// Radians that its hinge is bent in a fist.
    pub fist_angle: f32,
    /// Whether it is its finger's first, and so hangs from the palm.
    pub is_root: bool,
}

impl Phalanx {
    /// The least and the most radians that its hinge bends.
    pub fn limits(&self) -> [f32; 2] {
        [-BACKWARD_BEND, self.fist_angle + EXTRA_BEND]
    }

    /// Where it is, for the place of what it hangs from and a share of a fist.
    pub fn placement(&self, parent: Placement, curl: f32) -> Placement {
        let rotation = parent.rotation * self.hinge.rotation * Quat::from_rotation_x(-self.fist_angle * curl);
        Placement {
            position: parent.transform_point(self.hinge.position) - rotation * self.to_hinge,
            rotation,
        }
    }
}

impl Default for Anatomy {
    fn default() -> Self {
        Self { side: Side::Right, size: 1.0 }
    }
}

impl Anatomy {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("size", self.size, 0.5..=10.0)
    }

    /// The sides of the box that is its palm.
    pub fn palm(&self) -> Vec3 {
        PALM * self.size
    }

    /// The palm's weight, with its share of the arm's.
    pub fn palm_weight(&self) -> Weight {
        Weight { mass: 0.7 * self.size, inertia: 3.0e-3 * self.size.powi(3) }
    }

    /// A bone's weight. It is far more than in life, since joints between unlike masses stretch.
    pub fn phalanx_weight(&self) -> Weight {
        Weight { mass: 0.05 * self.size, inertia: 1.5e-4 * self.size.powi(3) }
    }

    /// Metres.
    pub fn finger_radius(&self) -> f32 {
        FINGER_RADIUS * self.size
    }

    /// The middle and the radius of the ball in which it takes hold of things.
    pub fn cup(&self, palm: Placement) -> (Vec3, f32) {
        (palm.transform_point(CUP * self.size), CUP_RADIUS * self.size)
    }

    /// Its fourteen bones, each finger's from the palm out.
    pub fn phalanges(&self) -> Vec<Phalanx> {
        let mirror = self.side.sign();
        let mut phalanges = Vec::new();
        for finger in &FINGERS {
            let mut hinge = Placement {
                position: finger.root * vec3(mirror, 1.0, 1.0) * self.size,
                rotation: Quat::from_euler(EulerRot::YXZ, finger.yaw * mirror, 0.0, finger.roll * mirror),
            };
            for (index, &(length, fist_angle)) in finger.bones.iter().enumerate() {
                let to_hinge = Vec3::Z * length * self.size / 2.0;
                phalanges.push(Phalanx { hinge, to_hinge, fist_angle, is_root: index == 0 });
                hinge = Placement { position: -to_hinge, rotation: Quat::IDENTITY };
            }
        }
        phalanges
    }

    /// Moves a point of a unit ball on to the palm as it is drawn: squared off, and narrowed to a wrist.
    pub fn palm_point(&self, on_ball: Vec3) -> Vec3 {
        let boxy = on_ball / on_ball.abs().powf(4.0).element_sum().powf(0.25);
        let wrist = ramp(0.0, 1.0, boxy.z);
        boxy * vec3(1.0 - 0.38 * wrist, 1.1 + 0.3 * wrist, 1.1 + 0.45 * wrist) * self.palm() * 0.52
    }
}
