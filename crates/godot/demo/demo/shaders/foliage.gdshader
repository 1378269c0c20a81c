// Turns a smooth primitive into a faceted clump of leaves, with optional blossom.
shader_type spatial;

#include "patterns.gdshaderinc"

uniform vec3 color_a : source_color;
uniform vec3 color_b : source_color;
uniform vec3 blossom : source_color;
uniform float blossom_share : hint_range(0.0, 1.0) = 0.0;
uniform float lumpiness = 0.3;

varying vec3 point;
varying vec3 facing;

void vertex() {
	point = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = normalize(MODEL_NORMAL_MATRIX * NORMAL);
	VERTEX *= 1.0 + lumpiness * (noise(point.xz * 4.0 + point.y * 7.0) - 0.5);
}

void fragment() {
	vec3 facet = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL = normalize(NORMAL + facet * sign(dot(facet, VIEW)));
	vec2 p = flatten(point, facing) * 11.0;
	p = vec2(p.x + p.y, p.y - p.x) * 0.7;
	float leaf = smoothstep(0.4, 0.6, noise(p * 0.9));
	vec3 color = mix(color_a, color_b, 0.35 + 0.35 * facing.y + 0.3 * leaf);
	vec2 cell = floor(p);
	vec2 middle = 0.3 + 0.4 * vec2(hash(cell + 5.0), hash(cell + 9.0));
	bool flower = hash(cell) < blossom_share && distance(p - cell, middle) < 0.3;
	ALBEDO = flower ? blossom : color;
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
