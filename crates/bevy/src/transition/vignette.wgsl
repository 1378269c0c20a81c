// Darkens each eye from its edges in. It goes by angle, so both eyes agree whatever their lenses.

#import bevy_pbr::mesh_view_bindings::view

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> closed: vec4<f32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) way: vec3<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>) -> Corner {
    let clip = vec4(position.xy, 1.0, 1.0);
    return Corner(clip, (view.view_from_clip * clip).xyz);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let edge = 1.0 - 1.3 * closed.x;
    let angle = atan(length(in.way.xy) / abs(in.way.z));
    return vec4(0.0, 0.0, 0.0, smoothstep(edge, edge + 0.3, angle) * min(closed.x * 4.0, 1.0));
}
