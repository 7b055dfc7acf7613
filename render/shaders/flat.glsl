varies vec2 uv;
varies vec4 tint;

#ifdef VERTEX
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texcoord;
layout(location = 2) in vec4 color;

void main() {
	uv = texcoord;
	tint = color;
	gl_Position = vec4(position / vec2(right.w, up.w) * vec2(2, -2) + vec2(-1, 1), 0, 1);
}
#else
uniform sampler2D tex0;
uniform vec4 fromRed; // 1 in each channel that takes the red one: all for the glyphs, else none

void main() {
	// Staying half a texel inside stops a repeating image bleeding at its edges.
	vec2 margin = 0.5 / vec2(textureSize(tex0, 0));
	vec4 texel = texture(tex0, clamp(uv, margin, 1.0 - margin));
	pixel = mix(texel, texel.rrrr, fromRed) * tint;
}
#endif
