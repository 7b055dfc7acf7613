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
	vec4 texel = texture(tex0, uvLayer);
	if (uvLayer.z > 254.0) texel = vec4(0, 0, 0, 1);
	pixel = tint * texel.a;
	pixel.rgb += texel.r * 0.7 * max(tint.r, max(tint.g, tint.b));
}
#endif
