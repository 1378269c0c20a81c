//! Reading, baking and auditing, and the mechanics that need a world to run in.
//! With `SETPIECE_LEVELS` set, other people's levels too.

mod ammo;
mod baking;
mod blocks;
mod brush;
mod character;
mod conformance;
mod corpus;
mod crawler_body;
mod crawler_mind;
mod damage;
mod gltf;
mod loaders;
mod logic;
mod map_files;
mod measure;
mod meshes;
mod platforms;
mod quake;
mod real;
mod rules;
mod scenes;
mod text_formats;
mod trials;
mod vault_motion;
mod vault_random;
mod vault_sensor;
mod ways;

#[test]
fn triangles_conform_to_the_world_trait() {
    let mut world = setpiece_level::Collision::default();
    let surfaces = conformance::BOXES
        .map(|(min, max)| world.add(blocks::block(min, max).into_iter().map(setpiece_level::Triangle::new)));
    world.move_to(
        surfaces[1],
        setpiece::world::Placement { position: -conformance::VELOCITY, ..Default::default() },
        0.0,
    );
    world.move_to(surfaces[1], Default::default(), 1.0);
    conformance::check(&world, surfaces);
}
