// Noise and projections that the demo's surfaces share.

float hash(vec2 p) {
	vec3 q = fract(p.xyx * vec3(0.1379, 0.1731, 0.1163));
	q += dot(q, q.zxy + 27.41);
	return fract((q.x + q.z) * q.y);
}

float noise(vec2 p) {
	vec2 cell = floor(p);
	vec2 f = smoothstep(0.0, 1.0, p - cell);
	return mix(
			mix(hash(cell), hash(cell + vec2(1.0, 0.0)), f.x),
			mix(hash(cell + vec2(0.0, 1.0)), hash(cell + vec2(1.0)), f.x),
			f.y);
}

// Flattens a point onto the axis plane nearest its surface. On a wall, y is up.
vec2 flatten(vec3 point, vec3 normal) {
	vec3 n = abs(normal);
	if (n.y > 0.75) {
		return point.xz;
	}
	return n.x > n.z + 0.01 ? point.zy : point.xy;
}

// How much of a pixel lies in a joint. It fades with distance, and so does not shimmer.
float joint(float from_middle, float half_width, float pixel) {
	float cover = clamp((half_width - from_middle) / pixel + 0.5, 0.0, 1.0);
	return cover * min(1.0, 2.5 * half_width / pixel);
}

// Darkens the foot of a wall, since the Compatibility renderer may have no ambient occlusion.
float foot_shade(vec3 point, vec3 normal) {
	return mix(0.78 + 0.22 * smoothstep(0.0, 0.9, point.y), 1.0, abs(normal.y));
}
