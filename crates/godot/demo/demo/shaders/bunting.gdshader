// Cuts a subdivided strip into a sagging string of flags.
shader_type spatial;
render_mode cull_disabled;

uniform vec3 color_a : source_color;
uniform vec3 color_b : source_color;
uniform vec3 color_c : source_color;
uniform float flags = 26.0;
uniform float sag = 0.7;

void vertex() {
	VERTEX.y -= sag * 4.0 * UV.x * (1.0 - UV.x);
	VERTEX.z += 0.06 * UV.y * sin(TIME * 2.0 + UV.x * 30.0);
}

void fragment() {
	if (UV.y > 0.06 && abs(fract(UV.x * flags) - 0.5) > 0.38 * (1.0 - UV.y)) {
		discard;
	}
	int flag = int(UV.x * flags) % 3;
	ALBEDO = flag == 0 ? color_a : (flag == 1 ? color_b : color_c);
	BACKLIGHT = ALBEDO * 0.5;
}
