// Mottled plaster or dressed stone in world space, with a painted band along the foot.
shader_type spatial;

#include "patterns.gdshaderinc"

uniform vec3 color_a : source_color;
uniform vec3 color_b : source_color;
uniform vec3 band_color : source_color;
uniform float band_height = -100.0;

varying vec3 point;
varying vec3 facing;

void vertex() {
	point = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = normalize(MODEL_NORMAL_MATRIX * NORMAL);
}

void fragment() {
	vec2 p = flatten(point, facing);
	float mottle = 0.55 * noise(p * vec2(0.9, 0.5)) + 0.3 * noise(p * 3.1) + 0.15 * noise(p * 14.0);
	vec3 color = mix(color_a, color_b, smoothstep(0.25, 0.75, mottle));
	float pixel = fwidth(point.y) + 0.0001;
	float band = clamp((band_height - point.y) / pixel + 0.5, 0.0, 1.0);
	band = max(band, joint(abs(point.y - band_height - 0.09), 0.02, pixel));
	ALBEDO = mix(color, band_color * (0.9 + 0.2 * mottle), band) * foot_shade(point, facing);
	ROUGHNESS = 0.95;
	SPECULAR = 0.1;
}
