// A glow over a mesh, which is strongest at its rim.
shader_type spatial;
render_mode unshaded, blend_mix, depth_draw_never, shadows_disabled, fog_disabled;

uniform vec4 colour : source_color;

void fragment() {
	float rim = 1.0 - abs(dot(NORMAL, VIEW));
	ALBEDO = colour.rgb;
	ALPHA = colour.a * (0.14 + 0.7 * rim * rim);
}
