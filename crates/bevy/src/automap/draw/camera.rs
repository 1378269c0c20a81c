//! The camera that looks at the map.

use bevy::{
    asset::RenderAssetUsages,
    camera::RenderTarget,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    ecs::system::SystemParam,
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat, TextureUsages},
};
use setpiece::automap::{Framing, Mode, View};

use super::{colour, layer_of};
use crate::{
    automap::{ActiveMap, AutomapDisplay, controls::Steering, explorers::Explorers},
    config::or_default,
    overlay::Panels,
    seat::{PerSeat, PerSeatMut, Seat, Seated},
};

#[derive(Component)]
pub struct MapCamera;

/// What a player's map shows in this frame.
#[derive(Resource, Default)]
pub struct Sight {
    view: View,
    /// None while there is nothing to see.
    pub framing: Option<Framing>,
    pub camera: Option<Entity>,
}

impl Seated for Sight {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

fn spawn(seat: Seat, images: &mut Assets<Image>, commands: &mut Commands) -> Entity {
    let mut image = Image::new_uninit(
        default(),
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    );
    image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    let camera = (
        MapCamera,
        Camera3d::default(),
        Camera { order: -100 - isize::from(seat.0), is_active: false, ..default() },
        RenderTarget::Image(images.add(image).into()),
        layer_of(seat),
        Tonemapping::None,
        DebandDither::Disabled,
        bevy::light::cluster::ClusterConfig::Single,
    );
    commands.spawn(camera).id()
}

#[derive(SystemParam)]
pub struct Subjects<'w, 's> {
    explorers: Explorers<'w, 's>,
    displays: PerSeat<'w, AutomapDisplay>,
    steerings: PerSeat<'w, Steering>,
    maps: PerSeat<'w, ActiveMap>,
    panels: Res<'w, Panels>,
    time: Res<'w, Time<Real>>,
}

impl Subjects<'_, '_> {
    fn frame(&self, seat: Seat, view: &mut View) -> Option<Framing> {
        let display = self.displays.get(seat);
        if !display.open {
            *view = View::default();
        }
        let found = self.explorers.of(seat).filter(|_| self.panels.map && display.mode != Mode::Disabled)?;
        let fog = &self.maps.get(seat).fog;
        if !display.open {
            return (display.minimap_size > 0.0)
                .then(|| Framing::corner(fog, found.head, display.minimap_metres));
        }
        let config = or_default(&found.explorer.view);
        Some(Framing::open(
            fog,
            found.head,
            view,
            &config,
            &self.steerings.get(seat).input,
            self.time.delta_secs(),
        ))
    }
}

pub fn aim(
    subjects: Subjects,
    others: Query<&Camera, Without<MapCamera>>,
    mut cameras: Query<(&mut Camera, &mut Projection), With<MapCamera>>,
    mut sights: PerSeatMut<Sight>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    for seat in sights.seats() {
        let sight = sights.get_mut(seat).into_inner();
        sight.framing = subjects.frame(seat, &mut sight.view);
        let Some(entity) = sight.camera.filter(|&camera| cameras.contains(camera)) else {
            sight.camera = sight.framing.map(|_| spawn(seat, &mut images, &mut commands));
            continue;
        };
        let Ok((mut camera, mut projection)) = cameras.get_mut(entity) else { continue };
        // With no other camera at work, nothing shows its picture.
        camera.is_active = sight.framing.is_some() && others.iter().any(|other| other.is_active);
        let Some(framing) = sight.framing else { continue };
        let place =
            Transform::from_translation(framing.camera.position).with_rotation(framing.camera.rotation);
        commands.entity(entity).try_insert(place);
        camera.clear_color = colour(subjects.displays.get(seat).palette.background).into();
        if !matches!(&*projection, Projection::Perspective(lens) if lens.fov == framing.field) {
            *projection = PerspectiveProjection { fov: framing.field, ..default() }.into();
        }
    }
}
