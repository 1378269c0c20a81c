// The standard material, less what is inside a hole. The same test runs for depth and for shadows.

#ifdef PREPASS_PIPELINE
#import bevy_pbr::{prepass_io::VertexOutput, pbr_prepass_functions}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#endif
#else
#import bevy_pbr::{
    forward_io::VertexOutput,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
}
#endif

struct Mask {
    holes: array<mat4x4<f32>, 8>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> mask: Mask;

fn cut(point: vec3<f32>) {
    var inside = 0.0;
    for (var index = 0; index < 8; index++) {
        let hole = mask.holes[index];
        let at = abs((hole * vec4(point, 1.0)).xyz);
        inside += step(at.y, 1.0) * dot(vec2(hole[0].w, hole[1].w), step(vec2(max(at.x, at.z), length(at.xz)), vec2(1.0)));
    }
    // Mesa 22's software renderer crashes on a discard inside the loop.
    if inside > 0.5 {
        discard;
    }
}

#ifdef PREPASS_PIPELINE
#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: VertexOutput) -> FragmentOutput {
    pbr_prepass_functions::prepass_alpha_discard(in);
    cut(in.world_position.xyz);
    var out: FragmentOutput;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.unclipped_depth;
#endif
#ifdef NORMAL_PREPASS
    out.normal = vec4(normalize(in.world_normal) * 0.5 + 0.5, 1.0);
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.motion_vector = pbr_prepass_functions::calculate_motion_vector(in.world_position, in.previous_world_position);
#endif
    return out;
}
#else
@fragment
fn fragment(in: VertexOutput) {
    pbr_prepass_functions::prepass_alpha_discard(in);
    cut(in.world_position.xyz);
}
#endif
#else
@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var surface = pbr_input_from_standard_material(in, is_front);
    var colour = alpha_discard(surface.material, surface.material.base_color);
    surface.material.base_color = colour;
    if (surface.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        colour = apply_pbr_lighting(surface);
    }
    cut(in.world_position.xyz);
    return main_pass_post_lighting_processing(surface, colour);
}
#endif
