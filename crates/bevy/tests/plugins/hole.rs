//! A hole, in rendered pixels. It needs a renderer, which may be a software one.

use std::sync::mpsc;

use bevy::{
    camera::RenderTarget,
    core_pipeline::{prepass::DepthPrepass, tonemapping::Tonemapping},
    light::CascadeShadowConfigBuilder,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    winit::WinitPlugin,
};
use bevy_setpiece::hole::{Hole, HolePlugin};

#[test]
fn a_hole_shows_what_is_beneath_lets_light_in_and_keeps_the_floor_s_shadows_in_both_eyes() {
    let (mut app, renderer) =
        (App::new(), RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    let plugins = DefaultPlugins
        .set(renderer)
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    app.add_plugins((plugins, HolePlugin))
        .insert_resource(GlobalAmbientLight { brightness: 150.0, ..default() });
    app.finish();
    app.cleanup();
    let world = app.world_mut();
    let mut slab = |size: Vec3, middle: Vec3, [red, green, blue]: [f32; 3]| {
        let paint = StandardMaterial { reflectance: 0.0, ..Color::linear_rgb(red, green, blue).into() };
        let look = (
            Mesh3d(world.add_asset(Cuboid::from_size(size))),
            MeshMaterial3d::<StandardMaterial>(world.add_asset(paint)),
        );
        world.spawn((look, Transform::from_translation(middle))).id()
    };
    // A red floor over a green one; a blue bar just over the hole; and a shade that hangs behind the cameras.
    let surface = Some(slab(vec3(8.0, 0.04, 8.0), Vec3::Y * -0.02, [1.0, 0.0, 0.0]));
    slab(vec3(8.0, 0.1, 8.0), Vec3::Y * -0.85, [0.0, 1.0, 0.0]);
    slab(vec3(0.6, 0.02, 0.2), vec3(0.0, 0.015, -0.45), [0.0, 0.0, 1.0]);
    slab(vec3(0.6, 0.1, 0.6), vec3(1.3, 3.0, 0.0), [1.0; 3]);
    world.spawn(Hole { surface, half_size: Vec2::splat(0.8), lining: None, ..default() });
    let square = Hole { surface, half_size: Vec2::splat(0.3), is_round: false, lining: None, ..default() };
    world.spawn((square, Transform::from_xyz(-1.3, 0.0, 1.3)));
    let sun = DirectionalLight { illuminance: 2500.0, shadow_maps_enabled: true, ..default() };
    let cascades = CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 5.0, ..default() };
    world.spawn((sun, cascades.build(), Transform::default().looking_to(Vec3::NEG_Y, Vec3::Z)));
    let eyes = [-0.15, 0.15].map(|x| {
        let image = world.add_asset(Image::new_target_texture(256, 256, TextureFormat::Rgba8UnormSrgb, None));
        let (lens, place) = (
            PerspectiveProjection { fov: 1.6, ..default() },
            Transform::from_xyz(x, 2.0, 0.0).looking_to(Vec3::NEG_Y, Vec3::NEG_Z),
        );
        let eye = (
            Camera3d::default(),
            Projection::from(lens),
            Tonemapping::None,
            Msaa::Off,
            RenderTarget::from(image.clone()),
            place,
        );
        let mut eye = world.spawn(eye);
        (x > 0.0).then(|| eye.insert(DepthPrepass));
        (eye.id(), image)
    });

    for (eye, image) in eyes {
        let (sender, taken) = mpsc::channel();
        (0..40).for_each(|_| app.update());
        app.world_mut()
            .spawn(Screenshot::image(image))
            .observe(move |own: On<ScreenshotCaptured>| _ = sender.send(own.image.clone()));
        let picture = crate::wait(&mut app, |_| taken.try_recv().ok());
        let (camera, place) = app.world().entity(eye).components::<(&Camera, &GlobalTransform)>();
        // Which of red, green and blue is there, and whether the sun is on it.
        let seen = |point: [f32; 3]| {
            let pixel = camera.world_to_viewport(place, point.into()).unwrap().as_uvec2();
            let colour = picture.get_color_at(pixel.x, pixel.y).unwrap().to_linear().to_vec3();
            (["red", "green", "blue"][colour.max_position()], colour.max_element() > 0.45)
        };
        assert_eq!(seen([0.0, -0.8, 0.3]), ("green", true), "light comes in");
        assert_eq!(seen([0.0, -0.8, 0.98]), ("green", false), "the floor shades what is under it");
        assert_eq!(seen([-1.3, 0.0, 0.0]), ("red", true), "the floor is whole beside the hole");
        assert_eq!(seen([0.65, 0.0, 0.65]), ("red", true), "the hole is round");
        assert_eq!(seen([-1.53, 0.0, 1.53]).0, "green", "the other has corners");
        assert_eq!(seen([1.3, 0.0, 0.0]), ("red", false), "the floor takes a shadow");
        assert_eq!(seen([0.0, 0.025, -0.45]), ("blue", true), "what stands over the hole shows");
    }
}
