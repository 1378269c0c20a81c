// Boards with grain: upright on walls, and along X on floors.
shader_type spatial;

#include "patterns.gdshaderinc"

uniform vec3 color_a : source_color;
uniform vec3 color_b : source_color;
uniform float board_width = 0.22;
uniform float joint_width = 0.012;
// Turn this off for things that move, so that the boards move with them.
uniform bool world_space = true;

varying vec3 point;
varying vec3 facing;

void vertex() {
	point = world_space ? (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz : VERTEX;
	facing = world_space ? normalize(MODEL_NORMAL_MATRIX * NORMAL) : NORMAL;
}

void fragment() {
	vec2 p = flatten(point, facing);
	p = abs(facing.y) > 0.75 ? p.yx : p;
	float across = p.x / board_width;
	float board = hash(vec2(floor(across), 3.0));
	float grain = noise(vec2(p.x * 30.0, p.y * 1.8 + board * 40.0));
	float gap = joint((0.5 - abs(fract(across) - 0.5)) * board_width, joint_width * 0.5, fwidth(p.x) + 0.0001);
	ALBEDO = mix(color_a, color_b, 0.6 * board + 0.4 * grain) * (1.0 - 0.5 * gap);
	ROUGHNESS = 0.8;
	SPECULAR = 0.2;
}
