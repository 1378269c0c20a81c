//! Draws the map's floor into a texture, in a world of its own.

use std::collections::BTreeSet;

use glam::Vec4;
use godot::classes::{
    ArrayMesh, Camera3D, Environment, Image, MeshInstance3D, ShaderMaterial, SubViewport, Texture2D,
    Texture2DArray,
    environment::BgMode,
    image::Format,
    mesh::{ArrayCustomFormat, ArrayFormat, ArrayType, PrimitiveType},
    node::PhysicsInterpolationMode,
    sub_viewport::UpdateMode,
    viewport::Msaa,
};
use setpiece::automap::{Exploration, FloorLook, FloorMesh, Framing, Palette};

use crate::shell::{prelude::*, visuals};

/// Godot uploads a whole layer of a texture or nothing, so the fog's values are in layers of this many a side.
const LAYER_SIDE: usize = 128;
const LAYER_VALUES: usize = LAYER_SIDE * LAYER_SIDE;
/// Metres that the map's camera sees.
const FAR: f32 = 20_000.0;

pub struct Picture {
    viewport: NodeRef<SubViewport>,
    camera: NodeRef<Camera3D>,
    floor: NodeRef<MeshInstance3D>,
    environment: Gd<Environment>,
    material: Gd<ShaderMaterial>,
    fog: Gd<Texture2DArray>,
    /// That of the map whose floor it has.
    edition: Option<u32>,
}

impl Picture {
    pub fn spawn(parent: &mut Node) -> Self {
        let mut environment = Environment::new_gd();
        environment.set_background(BgMode::COLOR);
        let mut camera = Camera3D::new_alloc();
        camera.set_environment(&environment);
        camera.set_far(FAR);
        let material = visuals::material_of(include_str!("floor.gdshader"));
        let mut floor = MeshInstance3D::new_alloc();
        floor.set_material_override(&material);
        let mut viewport = SubViewport::new_alloc();
        viewport.set_use_own_world_3d(true);
        viewport.set_msaa_3d(Msaa::MSAA_4X);
        viewport.set_positional_shadow_atlas_size(0);
        viewport.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        viewport.add_child(&camera);
        viewport.add_child(&floor);
        nodes::add_internal(parent, &viewport);
        Self {
            viewport: NodeRef::new(&viewport),
            camera: NodeRef::new(&camera),
            floor: NodeRef::new(&floor),
            environment,
            material,
            fog: Texture2DArray::new_gd(),
            edition: None,
        }
    }

    pub fn texture(&self) -> Option<Gd<Texture2D>> {
        Some(self.viewport.in_tree()?.get_texture()?.upcast())
    }

    /// Has the next frame drawn, at a size in pixels.
    pub fn draw(
        &mut self,
        exploration: &mut Exploration,
        framing: &Framing,
        palette: &Palette,
        size: Vector2,
    ) {
        let (Some(mut viewport), Some(mut camera)) = (self.viewport.get(), self.camera.get()) else { return };
        if self.edition != Some(exploration.edition()) {
            self.edition = Some(exploration.edition());
            self.rebuild(exploration);
        }
        self.upload_fog(exploration);
        viewport.set_size(size.to_vector2i().coord_max(Vector2i::splat(2)));
        viewport.set_update_mode(UpdateMode::ONCE);
        camera.set_transform(framing.camera.to_engine());
        camera.set_fov(framing.field.to_degrees());
        camera.set_near(if framing.is_first_person { 0.1 } else { 1.0 });
        self.environment.set_bg_color(palette.background.to_engine());
        self.set_look(&FloorLook::new(exploration.map(), framing, palette));
    }

    fn set_look(&mut self, look: &FloorLook) {
        let packed = |colours: &[Vec4]| {
            colours
                .iter()
                .map(|colour| Vector4::from_array(colour.to_array()))
                .collect::<PackedVector4Array>()
        };
        let uniforms = [
            ("colours", packed(&look.colours).to_variant()),
            ("revealed_colours", packed(&look.revealed).to_variant()),
            ("explored_colours", packed(&look.explored).to_variant()),
            ("focus_bottom", look.focus_bottom.to_variant()),
            ("focus_top", look.focus_top.to_variant()),
            ("wall_height", look.wall_height.to_variant()),
            ("fade_below", look.fade_below.to_variant()),
            ("fade_above", look.fade_above.to_variant()),
        ];
        for (name, value) in uniforms {
            self.material.set_shader_parameter(name, &value);
        }
    }

    fn rebuild(&mut self, exploration: &Exploration) {
        let Some(mut instance) = self.floor.get() else { return };
        let floor = FloorMesh::new(exploration.map(), exploration.fog.lattice());
        instance.set_visible(!floor.indices.is_empty());
        if floor.indices.is_empty() {
            return;
        }
        instance.set_mesh(&mesh_of(&floor));
        let layers: Array<Gd<Image>> =
            exploration.fog.values().chunks(LAYER_VALUES).filter_map(image_of).collect();
        self.fog = Texture2DArray::new_gd();
        self.fog.create_from_images(&layers);
        self.material.set_shader_parameter("fog_values", &self.fog.to_variant());
    }

    fn upload_fog(&mut self, exploration: &mut Exploration) {
        let mut changed = BTreeSet::new();
        exploration.fog.take_changes(|range, _| {
            changed.extend(range.start / LAYER_VALUES..range.end.div_ceil(LAYER_VALUES))
        });
        for layer in
            changed.into_iter().filter(|&layer| layer < self.fog.get_layers() as usize).collect::<Vec<_>>()
        {
            if let Some(image) = exploration.fog.values().chunks(LAYER_VALUES).nth(layer).and_then(image_of) {
                self.fog.update_layer(&image, layer as i32);
            }
        }
    }
}

fn image_of(values: &[[u8; 2]]) -> Option<Gd<Image>> {
    let mut bytes = PackedByteArray::from(values.as_flattened());
    bytes.resize(LAYER_VALUES * 2);
    Image::create_from_data(LAYER_SIDE as i32, LAYER_SIDE as i32, false, Format::RG8, &bytes)
}

/// The shader says what each attribute holds.
fn mesh_of(floor: &FloorMesh) -> Gd<ArrayMesh> {
    let uv_of = |&packed: &u32| {
        let vertex = packed as usize / 8;
        Vector2::new((vertex % LAYER_VALUES) as f32, (vertex / LAYER_VALUES * 8 + packed as usize % 8) as f32)
    };
    let positions: PackedVector3Array = floor.positions.iter().map(|position| position.to_engine()).collect();
    let uvs: PackedVector2Array = floor.fog.iter().map(uv_of).collect();
    let lines: PackedFloat32Array = floor.lines.iter().flat_map(|line| line.to_array()).collect();
    let indices: PackedInt32Array = floor.indices.iter().map(|&index| index as i32).collect();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &positions.to_variant());
    arrays.set(ArrayType::TEX_UV.ord() as usize, &uvs.to_variant());
    arrays.set(ArrayType::CUSTOM0.ord() as usize, &lines.to_variant());
    arrays.set(ArrayType::INDEX.ord() as usize, &indices.to_variant());
    let format = (ArrayCustomFormat::RGBA_FLOAT.ord() as u64) << ArrayFormat::CUSTOM0_SHIFT.ord();
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays)
        .flags(ArrayFormat::from_ord(format))
        .done();
    mesh
}
