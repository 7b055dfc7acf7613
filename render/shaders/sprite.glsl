varies vec3 uvLayer;
varies vec4 tint;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 texcoord;
layout(location = 2) in vec4 color;

void main() {
	uvLayer = texcoord;
	tint = color;
	gl_Position = toClip * vec4(position, 1);
}
#else
uniform sampler2DArray tex0;

void main() {
	// The first six are masks. A game's own are pictures, whose rows run from the top.
	bool own = uvLayer.z > 5.5 && uvLayer.z < 254.0;
	vec4 texel = texture(tex0, own ? vec3(1.0 - uvLayer.xy, uvLayer.z) : uvLayer);
	if (uvLayer.z > 254.0) texel = vec4(0, 0, 0, 1);
	pixel = tint * texel.a;
	pixel.rgb += texel.r * 0.7 * max(tint.r, max(tint.g, tint.b));
	if (own) pixel = tint * texel;
}
#endif
