// An evening sky with streaks of cloud and three ranges of hills.
shader_type sky;

#include "patterns.gdshaderinc"

uniform vec3 zenith : source_color;
uniform vec3 horizon : source_color;
uniform vec3 cloud : source_color;
uniform vec3 far_hills : source_color;
uniform vec3 near_hills : source_color;

void sky() {
	vec3 color = mix(zenith, horizon, exp(-4.5 * max(EYEDIR.y - 0.12, 0.0)));
	vec2 p = EYEDIR.xz / (abs(EYEDIR.y) + 0.2) * vec2(1.1, 2.4);
	float cover = 0.6 * noise(p + 4.0) + 0.28 * noise(p * 2.7) + 0.12 * noise(p * 7.0);
	color = mix(color, cloud, 0.85 * smoothstep(0.54, 0.74, cover));
	float to_sun = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	color += LIGHT0_COLOR * (0.25 * pow(to_sun, 16.0) + smoothstep(0.9990, 0.9994, to_sun));
	for (int i = 0; i < 3; i++) {
		float range = float(i);
		vec2 q = EYEDIR.xz * (3.0 + range) + range * 11.0;
		float crest = 0.07 - 0.05 * range + 0.1 * noise(q) + 0.015 * noise(q * 5.0);
		vec3 hill = mix(far_hills, near_hills, range * 0.5);
		hill = mix(hill, horizon, clamp((crest - EYEDIR.y) * 2.0, 0.0, 0.2));
		color = mix(color, hill, smoothstep(-0.001, 0.001, crest - EYEDIR.y));
	}
	COLOR = color;
}
