//! Mechanics from a level's custom properties. Add [`PropertiesPlugin`], and spawn a glTF scene.
//!
//! A property whose name is a component's gives its node that component: yours, Bevy's, Avian's or Setpiece's.

mod solid;
mod value;

use bevy::{gltf::GltfExtras, prelude::*, world_serialization::WorldInstanceReady};
use serde_json::{Map, Value};

pub use self::solid::Solid;
use self::value::{Words, component};

/// Reads the properties of each scene as it is spawned.
pub struct PropertiesPlugin;

/// Triggered on a scene's root once its nodes have their components.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Furnished {
    /// The root.
    pub entity: Entity,
    /// Each property that was left out, with its file, node and cause. They are logged too.
    pub faults: Vec<String>,
}

crate::base::plugin!(PropertiesPlugin, build);

fn build(app: &mut App) {
    crate::base::need_assets(app);
    app.add_observer(solid::harden).add_observer(|ready: On<WorldInstanceReady>, mut commands: Commands| {
        commands.run_system_cached_with(furnish, ready.entity);
    });
}

fn furnish(In(root): In<Entity>, world: &mut World) {
    let nodes = Vec::from_iter(world.query::<&Children>().query(world).iter_descendants(root));
    let named = nodes
        .iter()
        .filter(|&&node| world.get::<Mesh3d>(node).is_none())
        .filter_map(|&node| Some((node, world.get::<Name>(node)?.to_string())));
    let (names, assets, registry) = (
        Vec::from_iter(named),
        world.resource::<AssetServer>().clone(),
        world.resource::<AppTypeRegistry>().clone(),
    );
    let file = world
        .get::<WorldAssetRoot>(root)
        .and_then(|own| own.0.path())
        .map_or("the scene".into(), |path| path.without_label().to_string());
    let (registry, mut faults) = (registry.read(), Vec::new());
    for (node, name) in &names {
        let extras = world
            .get::<GltfExtras>(*node)
            .and_then(|own| serde_json::from_str::<Map<String, Value>>(&own.value).ok());
        let mut properties = Vec::from_iter(
            extras.into_iter().flatten().filter(|(key, _)| key.starts_with(char::is_uppercase)),
        );
        // A collider comes last, so that a body which a mechanic asks for is not made static.
        properties.sort_by_key(|(key, _)| key == "Solid");
        for (key, value) in properties {
            let kind = registry.get_with_short_type_path(&key).or_else(|| {
                registry.iter().find(|own| {
                    own.type_info().type_path_table().short_path() == key
                        && own.contains::<ReflectComponent>()
                })
            });
            let made = kind
                .and_then(|kind| Some((kind, kind.data::<ReflectComponent>()?)))
                .ok_or("no component has that name".to_owned());
            match made.and_then(|(kind, own)| {
                Ok((own, component(kind, &value, &registry, &mut Words { names: &names, assets: &assets })?))
            }) {
                Ok((own, value)) => own.insert(&mut world.entity_mut(*node), &*value, &registry),
                Err(cause) => faults.push(format!("{file}: node `{name}`: `{key}`: {cause}")),
            }
        }
    }
    drop(registry);
    faults.iter().for_each(|fault| error!("{fault}"));
    world.trigger(Furnished { entity: root, faults });
}
