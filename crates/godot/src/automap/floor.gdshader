// The automap's floor. Colours are mixed as sRGB, in which fades look even.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled, shadows_disabled;

// Background, revealed, explored, outline, water, lift and hazard.
uniform vec3 colours[7];
// The point that is looked at, and the metres around the line of sight in which floor overhead is dithered away.
uniform vec3 focus;
uniform float clearing;
// How far inside the reveal radius and the explore radius each vertex has been.
uniform sampler2DArray fog_values : filter_nearest;

const int GROUND = 0;
const int SIDE = 4;
const int OUTLINE = 5;
const int STEP = 6;
// The fog value at the edge of a radius.
const float EDGE = 0.5;

varying vec3 world;
varying vec2 fog;
varying flat int part;

// UV holds the vertex's place in a layer of the fog, and then its layer times eight plus its part.
// CUSTOM0 holds a line's direction, and the side that the vertex moves out to.
void vertex() {
	int width = textureSize(fog_values, 0).x;
	int place = int(UV.x);
	part = int(UV.y) % 8;
	fog = texelFetch(fog_values, ivec3(place % width, place / width, int(UV.y) / 8), 0).xy;
	world = VERTEX;
	if (part >= OUTLINE) {
		// A line is as wide on screen at any distance, and is drawn a little nearer than its floor.
		vec3 to_eye = CAMERA_POSITION_WORLD - VERTEX;
		float pixel = 2.0 * length(to_eye) / (abs(PROJECTION_MATRIX[1][1]) * VIEWPORT_SIZE.y);
		float pixels = (part == OUTLINE ? 0.75 : 0.45) * max(1.0, VIEWPORT_SIZE.y / 720.0);
		VERTEX += normalize(cross(CUSTOM0.xyz, to_eye)) * CUSTOM0.w * pixel * pixels + to_eye * 0.008;
	}
}

// A 4 by 4 Bayer matrix.
float dither(ivec2 pixel) {
	int mixed = pixel.x ^ pixel.y;
	int rank = ((mixed & 1) << 3) | ((pixel.y & 1) << 2) | (mixed & 2) | ((pixel.y & 2) >> 1);
	return (float(rank) + 0.5) / 16.0;
}

vec3 to_linear(vec3 srgb) {
	return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, step(srgb, vec3(0.04045)));
}

void fragment() {
	vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
	float above = world.y - focus.y;
	vec3 sight = normalize(focus - CAMERA_POSITION_WORLD);
	float aside = length(cross(world - focus, sight));
	float in_the_way = smoothstep(1.8, 2.8, above) * (1.0 - smoothstep(0.6, 1.0, aside / max(clearing, 0.001)));
	if (fog.x < EDGE || (part != OUTLINE && in_the_way > dither(ivec2(FRAGCOORD.xy)))) {
		discard;
	}

	vec3 background = colours[0];
	float explored = smoothstep(EDGE - 0.04, EDGE + 0.04, fog.y);
	vec3 colour = mix(colours[1], colours[2], explored);
	if (part == OUTLINE) {
		colour = mix(colour, colours[3], 0.45 + 0.5 * explored);
	} else if (part == STEP) {
		colour = mix(colour, colours[3], 0.25);
	} else if (part == SIDE) {
		colour = mix(background, colour, 0.5 + 0.15 * abs(normal.x));
	} else {
		if (part != GROUND) {
			colour = mix(background, colours[3 + part], 0.42 + 0.5 * explored);
		}
		// Slopes are darker, and show each half metre of height.
		float slope = smoothstep(0.02, 0.45, length(normal.xz));
		colour = mix(colour, background, slope * (0.1 + 0.08 * step(0.5, fract(world.y))));
	}
	float other_storey = 0.36 * smoothstep(1.0, 4.0, abs(above)) + 0.38 * (1.0 - exp(-max(abs(above) - 4.0, 0.0) / 4.0));
	float fade = max(max(other_storey, 0.6 * in_the_way), 0.8 - 0.8 * smoothstep(EDGE, EDGE + 0.2, fog.x));
	vec3 srgb = mix(colour, background, fade);
	ALBEDO = OUTPUT_IS_SRGB ? srgb : to_linear(srgb);
}
