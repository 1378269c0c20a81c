// Rising flames for the mouth of the kiln.
shader_type spatial;
render_mode unshaded;

#include "patterns.gdshaderinc"

uniform vec3 color_a : source_color;
uniform vec3 color_b : source_color;
uniform vec3 color_c : source_color;

varying vec3 point;
varying vec3 facing;

void vertex() {
	point = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = normalize(MODEL_NORMAL_MATRIX * NORMAL);
}

void fragment() {
	float lick = noise(vec2((point.x + point.z) * 7.0, point.y * 2.5 - TIME * 2.0));
	float heat = 1.15 - point.y * 0.7 + (lick - 0.5) * 0.6;
	ALBEDO = mix(mix(color_a, color_b, smoothstep(0.0, 0.5, heat)), color_c, smoothstep(0.5, 1.0, heat));
}
