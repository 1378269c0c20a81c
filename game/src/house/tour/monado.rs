//! Stands in for a headset's wearer, through the port that Monado's `remote` driver opens on this machine.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use bevy::{
    camera::{ManualTextureViewHandle, RenderTarget},
    prelude::*,
};
use bevy_setpiece::{capture::Capture, character::Aim, xr::bevy_mod_openxr::render::XR_TEXTURE_INDEX};
use serde_json::json;
use setpiece::curves::turn_between;

use super::{Done, bot::Bot, hands::Hand, sleep::Drawing};

const ADDRESS: &str = "127.0.0.1:4242";
const EYES: Vec3 = vec3(0.0, 1.65, 0.0);
/// Bytes in a packet, and where in it the head and each controller begin.
const PACKET: usize = 376;
const HEAD: usize = 104;
const CONTROLLERS: [usize; 2] = [136, 256];
/// Within a controller.
const CURLS: usize = 52;
const TRIGGER: usize = 72;
const STICK: usize = 84;
const HAS_FINGERS: usize = 104;
const IS_ACTIVE: usize = 105;

pub struct Monado {
    stream: TcpStream,
    packet: [u8; PACKET],
    stick: Vec2,
    /// How far the fingers are curled, if they are tracked.
    curl: Option<f32>,
}

pub fn eyes() -> [(&'static str, RenderTarget); 2] {
    [("-left", 0), ("-right", 1)]
        .map(|(name, eye)| (name, RenderTarget::TextureView(ManualTextureViewHandle(XR_TEXTURE_INDEX + eye))))
}

fn fault(error: std::io::Error) -> String {
    format!("a tour in a headset needs Monado, with P_OVERRIDE_ACTIVE_CONFIG=remote: {ADDRESS}: {error}")
}

impl Monado {
    pub fn connect() -> Result<Self, String> {
        let (mut stream, mut packet) = (TcpStream::connect(ADDRESS).map_err(fault)?, [0; PACKET]);
        stream
            .set_nodelay(true)
            .and_then(|()| (0..2).try_for_each(|_| stream.read_exact(&mut packet)))
            .map_err(fault)?;
        Ok(Self { stream, packet, stick: Vec2::ZERO, curl: None })
    }

    fn put(&mut self, at: usize, numbers: &[f32]) {
        self.packet[at..]
            .iter_mut()
            .zip(numbers.iter().flat_map(|own| own.to_le_bytes()))
            .for_each(|(to, byte)| *to = byte);
    }

    fn put_pose(&mut self, at: usize, pose: Isometry3d) {
        self.put(at, &pose.rotation.to_array());
        self.put(at + 16, &(EYES + Vec3::from(pose.translation)).to_array());
    }

    pub fn send(&mut self, pitch: f32, hands: [Hand; 2]) -> Done {
        self.put_pose(HEAD, Isometry3d::from_rotation(Quat::from_rotation_x(pitch.max(-1.5))));
        for (at, hand) in CONTROLLERS.into_iter().zip(hands) {
            self.put_pose(at, hand.pose);
            self.put(at + CURLS, &[self.curl.unwrap_or(0.0); 5]);
            self.put(at + TRIGGER, &[hand.trigger.into()]);
            (self.packet[at + HAS_FINGERS], self.packet[at + IS_ACTIVE]) = (self.curl.is_some().into(), 1);
        }
        self.put(CONTROLLERS[1] + STICK, &self.stick.to_array());
        self.stream.write_all(&self.packet).map_err(fault)
    }
}

impl Bot {
    fn wear(&mut self, seconds: f32, change: impl FnOnce(&mut Monado)) -> Done {
        self.pair.as_mut().and_then(|pair| pair.headset.as_mut()).map(change);
        self.idle(seconds)
    }

    /// In a headset it also teleports, turns, and leaves a take of its fingers closing.
    pub fn try_the_headset(&mut self) -> Done {
        let Some(pair) = self.pair.as_mut().filter(|pair| pair.headset.is_some()) else { return Ok(()) };
        (pair.pitch, pair.hands[1].pose.rotation) = (-0.4, Quat::from_rotation_x(-0.9));
        let (from, yaw) = (self.head(), |own: &Self| own.find::<Aim>().map_or(0.0, |aim| aim.yaw));
        // A headset's pipelines are compiled in the background, and need some frames.
        self.app.world_mut().resource_mut::<Drawing>().is_on = true;
        self.wear(0.3, |own| own.stick = Vec2::Y)?;
        self.picture("teleporting")?;
        self.wear(0.3, |own| own.stick = Vec2::ZERO)?;
        let (gone, faced) = (self.head().distance(from), yaw(self));
        [Vec2::X, Vec2::ZERO].into_iter().try_for_each(|stick| self.wear(0.3, |own| own.stick = stick))?;
        self.note(json!({ "event": "locomotion", "teleported_m": gone, "turned_degrees": turn_between(faced, yaw(self)).to_degrees() }))?;

        self.wear(0.3, |own| own.curl = Some(0.0))?;
        let capture = self.app.world_mut().spawn(Capture::default()).id();
        (0..=20_u8).try_for_each(|step| self.wear(0.0, |own| own.curl = Some(f32::from(step) / 20.0)))?;
        let take = self.app.world_mut().entity_mut(capture).take::<Capture>().unwrap_or_default().take;
        self.wear(0.3, |own| own.curl = None)?;
        let path = self.folder.join("fingers.take.json");
        std::fs::write(&path, json!(take).to_string()).map_err(|error| format!("{}: {error}", path.display()))
    }
}
