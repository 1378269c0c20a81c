// The automap's floor. Colours are mixed as sRGB, in which fades look even.

#import bevy_pbr::mesh_view_bindings::view

struct Look {
    colours: array<vec4<f32>, 7>,
    focus: vec3<f32>,
    clearing: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> look: Look;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var fog_values: texture_2d<f32>;

const GROUND = 0u;
const SIDE = 4u;
const OUTLINE = 5u;
const STEP = 6u;
// The fog value at the edge of a radius.
const EDGE = 0.5;

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) fog: vec2<f32>,
    @location(2) @interpolate(flat) part: u32,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(1) packed: u32, @location(2) line: vec4<f32>) -> Fragment {
    var out: Fragment;
    let index = packed / 8u;
    let width = textureDimensions(fog_values).x;
    out.world = position;
    out.part = packed % 8u;
    out.fog = textureLoad(fog_values, vec2(index % width, index / width), 0).xy;
    var moved = position;
    if out.part >= OUTLINE {
        // A line is as wide on screen at any distance, and is drawn a little nearer than its floor.
        let to_eye = view.world_position - position;
        let pixel = 2.0 * length(to_eye) / (view.clip_from_view[1][1] * view.viewport.w);
        let pixels = select(0.45, 0.75, out.part == OUTLINE) * max(1.0, view.viewport.w / 720.0);
        moved += normalize(cross(line.xyz, to_eye)) * line.w * pixel * pixels + to_eye * 0.008;
    }
    out.clip = view.clip_from_world * vec4(moved, 1.0);
    return out;
}

// A 4 by 4 Bayer matrix.
fn dither(pixel: vec2<u32>) -> f32 {
    let mixed = pixel.x ^ pixel.y;
    let rank = (mixed & 1u) << 3u | (pixel.y & 1u) << 2u | (mixed & 2u) | (pixel.y & 2u) >> 1u;
    return (f32(rank) + 0.5) / 16.0;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let normal = normalize(cross(dpdx(in.world), dpdy(in.world)));
    let above = in.world.y - look.focus.y;
    let sight = normalize(look.focus - view.world_position);
    let aside = length(cross(in.world - look.focus, sight));
    let in_the_way = smoothstep(1.8, 2.8, above) * (1.0 - smoothstep(0.6, 1.0, aside / max(look.clearing, 0.001)));
    if in.fog.x < EDGE || (in.part != OUTLINE && in_the_way > dither(vec2<u32>(in.clip.xy))) {
        discard;
    }

    let background = look.colours[0].rgb;
    let explored = smoothstep(EDGE - 0.04, EDGE + 0.04, in.fog.y);
    var colour = mix(look.colours[1].rgb, look.colours[2].rgb, explored);
    if in.part >= OUTLINE {
        colour = mix(colour, look.colours[3].rgb, select(0.25, 0.45, in.part == OUTLINE) + 0.5 * explored * f32(in.part == OUTLINE));
    } else if in.part == SIDE {
        colour = mix(background, colour, 0.5 + 0.15 * abs(normal.x));
    } else {
        if in.part != GROUND {
            colour = mix(background, look.colours[3u + in.part].rgb, 0.42 + 0.5 * explored);
        }
        // Slopes are darker, and show each half metre of height.
        let slope = smoothstep(0.02, 0.45, length(normal.xz));
        colour = mix(colour, background, slope * (0.1 + 0.08 * step(0.5, fract(in.world.y))));
    }
    let other_storey = 0.36 * smoothstep(1.0, 4.0, abs(above)) + 0.38 * (1.0 - exp(-max(abs(above) - 4.0, 0.0) / 4.0));
    let fade = max(max(other_storey, 0.6 * in_the_way), 0.8 - 0.8 * smoothstep(EDGE, EDGE + 0.2, in.fog.x));
    let srgb = mix(colour, background, fade);
    return vec4(select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045)), 1.0);
}
