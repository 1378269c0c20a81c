// Grass with a ragged edge, for a 1 m plane that is scaled to size.
shader_type spatial;

#include "patterns.gdshaderinc"

uniform vec3 color_a : source_color;
uniform vec3 color_b : source_color;

varying vec3 point;
varying vec2 size;

void vertex() {
	point = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	size = vec2(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[2].xyz));
}

void fragment() {
	float patches = noise(point.xz * 0.8);
	float tufts = noise(point.xz * 9.0);
	float inside = 1.5 - length(max((abs(UV - 0.5) - 0.5) * size + 1.5, 0.0)) - 0.5 * patches - 0.15 * tufts;
	if (inside < 0.0) {
		discard;
	}
	ALBEDO = mix(color_a, color_b, 0.65 * patches + 0.35 * tufts) * (0.8 + 0.2 * smoothstep(0.0, 0.25, inside));
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
