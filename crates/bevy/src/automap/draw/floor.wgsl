// The automap's floor. Colours are mixed as sRGB, in which fades look even. `FloorLook` explains the uniforms.

#import bevy_pbr::mesh_view_bindings::view

const STOREYS = 7u;

struct Look {
    colours: array<vec4<f32>, 5>,
    revealed: array<vec4<f32>, STOREYS>,
    explored: array<vec4<f32>, STOREYS>,
    focus_bottom: f32,
    focus_top: f32,
    wall_height: f32,
    fade_below: f32,
    fade_above: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> look: Look;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var fog_values: texture_2d<f32>;

const GROUND = 0u;
const SIDE = 4u;
const OUTLINE = 5u;
const STEP = 6u;
// The fog value at the edge of a radius.
const EDGE = 0.5;
// Metres over which floor fades: under the focus, and up to its top, just over which the next storey may have its floor.
const FADE_DEPTH = 0.4;
// Floor that is out of focus is tested as if it were ten times as far off, so that it never hides floor that is in focus.
const PUSHED_BACK = 0.1;

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) fog: vec2<f32>,
    @location(2) floor_height: f32,
    @location(3) @interpolate(flat) part: u32,
}

struct Pixel {
    @location(0) colour: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

// From 0 for floor that is in focus, to 1.
fn out_of_focus(height: f32) -> f32 {
    return smoothstep(0.0, FADE_DEPTH, max(look.focus_bottom - height, height - look.focus_top + FADE_DEPTH));
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(1) packed: u32, @location(2) line: vec4<f32>) -> Fragment {
    var out: Fragment;
    let index = packed / 8u;
    let width = textureDimensions(fog_values).x;
    out.part = packed % 8u;
    out.fog = textureLoad(fog_values, vec2(index % width, index / width), 0).xy;
    out.floor_height = position.y + select(0.0, max(line.w, 0.0), out.part == SIDE);
    out.world = position;
    if out.part == OUTLINE || (out.part == SIDE && line.w < 0.0) {
        out.world.y += look.wall_height * (1.0 - out_of_focus(position.y));
    }
    var moved = out.world;
    if out.part >= OUTLINE {
        // A line is as wide on screen at any distance, and is drawn a little nearer than its floor.
        let to_eye = view.world_position - moved;
        let pixel = 2.0 * length(to_eye) / (view.clip_from_view[1][1] * view.viewport.w);
        let pixels = select(0.45, 0.75, out.part == OUTLINE) * max(1.0, view.viewport.w / 720.0);
        moved += normalize(cross(line.xyz, to_eye)) * line.w * pixel * pixels + to_eye * 0.008;
    }
    out.clip = view.clip_from_world * vec4(moved, 1.0);
    return out;
}

@fragment
fn fragment(in: Fragment) -> Pixel {
    let normal = normalize(cross(dpdx(in.world), dpdy(in.world)));
    let away = out_of_focus(in.floor_height);
    let faded = away * select(look.fade_below, look.fade_above, in.floor_height > look.focus_bottom);
    if in.fog.x < EDGE || faded >= 0.999 {
        discard;
    }

    var storey = 0u;
    while storey + 1u < STOREYS && in.floor_height >= look.revealed[storey].w {
        storey += 1u;
    }
    let background = look.colours[0].rgb;
    let ink = look.colours[1].rgb;
    let explored = smoothstep(EDGE - 0.04, EDGE + 0.04, in.fog.y);
    var colour = mix(look.revealed[storey].rgb, look.explored[storey].rgb, explored);
    if in.part == OUTLINE {
        colour = mix(mix(colour, ink, 0.45 + 0.5 * explored), look.explored[storey].rgb, away);
    } else if in.part == STEP {
        colour = mix(colour, ink, 0.25 * (1.0 - away));
    } else if in.part == SIDE {
        // A wall is dark at its foot, and its two directions are shaded apart.
        let rise = clamp((in.world.y - in.floor_height) / look.wall_height, 0.0, 1.0);
        colour = mix(background, colour, 0.4 + 0.28 * rise + 0.16 * abs(normal.x));
    } else {
        if in.part != GROUND {
            // Water, lifts and hazards are rippled, since a storey may have their hue.
            let ripple = smoothstep(0.3, 0.7, sin(4.0 * in.world.z + sin(3.0 * in.world.x)));
            colour = mix(background, look.colours[1u + in.part].rgb, (0.42 + 0.5 * explored) * (1.0 - 0.3 * ripple));
        }
        // Slopes are darker, and show each half metre of height.
        let slope = smoothstep(0.02, 0.45, length(normal.xz));
        colour = mix(colour, background, slope * (0.1 + 0.08 * step(0.5, fract(in.world.y))));
    }
    // Explored floor is flattened to revealed as it fades, so that none of it is brighter than the floor in focus.
    let flattened = mix(colour, look.revealed[storey].rgb, select(0.6 * away, 0.0, in.part == OUTLINE));
    let at_the_edge = 0.8 - 0.8 * smoothstep(EDGE, EDGE + 0.2, in.fog.x);
    let srgb = mix(flattened, background, max(faded, at_the_edge));
    let linear = select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
    return Pixel(vec4(linear, 1.0), in.clip.z * select(1.0, PUSHED_BACK, away > 0.5));
}
