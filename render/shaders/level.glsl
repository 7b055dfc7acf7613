// One of OPAQUE, CUTOUT and TRANSLUCENT is defined.
varies vec3 world, facing, vertexLight;
varies vec2 textureUV;
centroid varies vec2 lightUV; // so multisampled edges never read a neighbour in the atlas
varies vec2 layerMotion;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 texcoords;
layout(location = 3) in vec3 light;
layout(location = 4) in vec4 material; // layer, scroll, motion
uniform vec4 offset, turn;

vec3 turned(vec3 v) { return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v); }

void main() {
	world = turned(position) + offset.xyz;
	facing = turned(normal);
	vertexLight = 2.0 * light;
	textureUV = texcoords.xy + fract(material.yz * eye.w);
	lightUV = texcoords.zw;
	layerMotion = material.xw;
	gl_Position = toClip * vec4(world, 1);
}
#else
uniform sampler2DArray tex0;
uniform sampler2D tex1;

// wave is a cheap sine with a period of 1.
vec2 wave(vec2 x) {
	x = fract(x) * 2.0 - 1.0;
	return 4.0 * x * (1.0 - abs(x));
}

void main() {
	vec2 uv = textureUV + max(layerMotion.y, 0.0) * 0.035 * wave(textureUV.yx + eye.w * vec2(0.17, 0.21));
	vec4 texel = texture(tex0, vec3(uv, layerMotion.x));
	vec3 light = texture(tex1, lightUV).rgb * vertexLight + dynamicLight(world, facing);
#if defined(OPAQUE)
	float pulse = min(layerMotion.y, 0.0) * fract(eye.w * 1.25 - 1.6 * length(uv - 0.5));
	light = mix(light, vec3(1.0 - 0.3 * min(layerMotion.y, 0.0) + 0.65 * pulse), texel.a);
	texel.a = 1.0;
#elif defined(CUTOUT)
	if (texel.a < 0.5) discard;
	texel.a = 1.0;
#endif
	pixel = vec4(mix(fog.rgb * texel.a, shoulder(texel.rgb * light), clarity(world)), texel.a);
}
#endif
