// Barrel tiles that run down the slope, whichever way the roof faces.
shader_type spatial;

#include "patterns.gdshaderinc"

uniform vec3 color_a : source_color;
uniform vec3 color_b : source_color;
uniform vec2 tile_size = vec2(0.3, 0.45);

varying vec3 point;
varying vec3 facing;

void vertex() {
	point = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = normalize(MODEL_NORMAL_MATRIX * NORMAL);
}

void fragment() {
	bool slopes_along_x = abs(facing.x) > abs(facing.z);
	vec2 p = slopes_along_x ? point.zx * vec2(1.0, sign(facing.x)) : point.xz * vec2(1.0, sign(facing.z));
	vec2 q = (p + 0.013) / tile_size;
	float barrel = sin(fract(q.x) * PI);
	q.y -= 0.2 * barrel;
	float detail = 1.0 - smoothstep(0.25, 0.8, max(fwidth(q.x), fwidth(q.y)));
	float shade = (0.6 + 0.4 * barrel) * (0.7 + 0.3 * smoothstep(0.0, 0.3, fract(q.y)));
	ALBEDO = mix(color_a, color_b, hash(floor(q))) * mix(0.82, shade, detail);
	ROUGHNESS = 0.8;
	SPECULAR = 0.2;
}
