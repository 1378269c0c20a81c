// Courses of blocks in world space: bricks, flagstones and glazed tiles.
shader_type spatial;

#include "patterns.gdshaderinc"

uniform vec3 color_a : source_color;
uniform vec3 color_b : source_color;
uniform vec3 mortar : source_color;
uniform vec2 block_size = vec2(0.4, 0.15);
uniform float joint_width = 0.02;
uniform float stagger = 0.5;
// At 0 the blocks are alike; at 1 their lengths vary and their edges are worn.
uniform float rustic : hint_range(0.0, 1.0) = 0.0;
uniform float roughness : hint_range(0.0, 1.0) = 0.9;
// Above 0, the courses wrap round the mesh's Y axis, as on a cylinder of this radius.
uniform float wrap_radius = 0.0;

varying vec3 point;
varying vec3 facing;

void vertex() {
	point = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = normalize(MODEL_NORMAL_MATRIX * NORMAL);
}

void fragment() {
	vec2 p = flatten(point, facing);
	if (wrap_radius > 0.0) {
		vec2 out_from_axis = point.xz - NODE_POSITION_WORLD.xz;
		p = vec2(atan(out_from_axis.x, out_from_axis.y) * wrap_radius, point.y);
	}
	vec2 pixel = fwidth(p) + 0.0001;
	float grain = noise(p * 5.0);
	float stain = noise(p * 0.45);
	vec2 q = (p + 0.037 + (grain - 0.5) * 0.035 * rustic) / block_size;
	float row = floor(q.y);
	q.x += row * stagger + rustic * 0.3 * sin(q.x * 1.9 + row * 4.7);
	vec2 edge = (0.5 - abs(fract(q) - 0.5)) * block_size;
	vec3 color = mix(color_a, color_b, hash(floor(q)));
	color *= 0.87 + 0.06 * grain + 0.12 * stain;
	color *= 0.93 + 0.07 * smoothstep(0.0, joint_width * 3.0, min(edge.x, edge.y));
	float gap = max(joint(edge.x, joint_width * 0.5, pixel.x), joint(edge.y, joint_width * 0.5, pixel.y));
	ALBEDO = mix(color, mortar, gap) * foot_shade(point, facing);
	ROUGHNESS = mix(roughness, 1.0, gap);
	SPECULAR = 0.2;
}
