// The automap's floor. Colours are mixed as sRGB, in which fades look even. The core's `FloorLook` explains the uniforms.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled, shadows_disabled;

const int STOREYS = 7;

uniform vec4 colours[5];
uniform vec4 revealed_colours[STOREYS];
uniform vec4 explored_colours[STOREYS];
uniform float focus_bottom;
uniform float focus_top;
uniform float wall_height;
uniform float fade_below;
uniform float fade_above;
// How far inside the reveal radius and the explore radius each vertex has been.
uniform sampler2DArray fog_values : filter_nearest;

const int GROUND = 0;
const int SIDE = 4;
const int OUTLINE = 5;
const int STEP = 6;
// The fog value at the edge of a radius.
const float EDGE = 0.5;
// Metres over which floor fades: under the focus, and up to its top, just over which the next storey may have its floor.
const float FADE_DEPTH = 0.4;
// Floor that is out of focus is tested as if it were ten times as far off, so that it never hides floor that is in focus.
const float PUSHED_BACK = 0.1;

varying vec3 world;
varying vec2 fog;
varying float floor_height;
varying flat int part;

// From 0 for floor that is in focus, to 1.
float out_of_focus(float height) {
	return smoothstep(0.0, FADE_DEPTH, max(focus_bottom - height, height - focus_top + FADE_DEPTH));
}

// UV holds the vertex's place in a layer of the fog, and then its layer times eight plus its part.
// CUSTOM0 holds what the core's `FloorMesh` has for a line or a wall.
void vertex() {
	int width = textureSize(fog_values, 0).x;
	int place = int(UV.x);
	part = int(UV.y) % 8;
	fog = texelFetch(fog_values, ivec3(place % width, place / width, int(UV.y) / 8), 0).xy;
	floor_height = VERTEX.y + (part == SIDE ? max(CUSTOM0.w, 0.0) : 0.0);
	if (part == OUTLINE || (part == SIDE && CUSTOM0.w < 0.0)) {
		VERTEX.y += wall_height * (1.0 - out_of_focus(VERTEX.y));
	}
	world = VERTEX;
	if (part >= OUTLINE) {
		// A line is as wide on screen at any distance, and is drawn a little nearer than its floor.
		vec3 to_eye = CAMERA_POSITION_WORLD - VERTEX;
		float pixel = 2.0 * length(to_eye) / (abs(PROJECTION_MATRIX[1][1]) * VIEWPORT_SIZE.y);
		float pixels = (part == OUTLINE ? 0.75 : 0.45) * max(1.0, VIEWPORT_SIZE.y / 720.0);
		VERTEX += normalize(cross(CUSTOM0.xyz, to_eye)) * CUSTOM0.w * pixel * pixels + to_eye * 0.008;
	}
}

vec3 to_linear(vec3 srgb) {
	return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, step(srgb, vec3(0.04045)));
}

void fragment() {
	vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
	float away = out_of_focus(floor_height);
	float faded = away * (floor_height > focus_bottom ? fade_above : fade_below);
	if (fog.x < EDGE || faded >= 0.999) {
		discard;
	}

	int storey = 0;
	while (storey + 1 < STOREYS && floor_height >= revealed_colours[storey].w) {
		storey += 1;
	}
	vec3 background = colours[0].rgb;
	vec3 ink = colours[1].rgb;
	float explored = smoothstep(EDGE - 0.04, EDGE + 0.04, fog.y);
	vec3 colour = mix(revealed_colours[storey].rgb, explored_colours[storey].rgb, explored);
	if (part == OUTLINE) {
		colour = mix(mix(colour, ink, 0.45 + 0.5 * explored), explored_colours[storey].rgb, away);
	} else if (part == STEP) {
		colour = mix(colour, ink, 0.25 * (1.0 - away));
	} else if (part == SIDE) {
		// A wall is dark at its foot, and its two directions are shaded apart.
		float rise = clamp((world.y - floor_height) / wall_height, 0.0, 1.0);
		colour = mix(background, colour, 0.4 + 0.28 * rise + 0.16 * abs(normal.x));
	} else {
		if (part != GROUND) {
			// Water, lifts and hazards are rippled, since a storey may have their hue.
			float ripple = smoothstep(0.3, 0.7, sin(4.0 * world.z + sin(3.0 * world.x)));
			colour = mix(background, colours[1 + part].rgb, (0.42 + 0.5 * explored) * (1.0 - 0.3 * ripple));
		}
		// Slopes are darker, and show each half metre of height.
		float slope = smoothstep(0.02, 0.45, length(normal.xz));
		colour = mix(colour, background, slope * (0.1 + 0.08 * step(0.5, fract(world.y))));
	}
	// Explored floor is flattened to revealed as it fades, so that none of it is brighter than the floor in focus.
	vec3 flattened = mix(colour, revealed_colours[storey].rgb, part == OUTLINE ? 0.0 : 0.6 * away);
	float at_the_edge = 0.8 - 0.8 * smoothstep(EDGE, EDGE + 0.2, fog.x);
	vec3 srgb = mix(flattened, background, max(faded, at_the_edge));
	ALBEDO = OUTPUT_IS_SRGB ? srgb : to_linear(srgb);
	DEPTH = FRAGCOORD.z * (away > 0.5 ? PUSHED_BACK : 1.0);
}
