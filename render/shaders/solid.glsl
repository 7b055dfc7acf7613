varies vec3 world, facing;
varies vec2 uv;
flat varies vec4 tint;
flat varies vec2 finish; // glow, gloss
#ifdef SKINNED
varies vec3 shade;
#endif

#if defined(VERTEX) && defined(SKINNED)
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in vec3 vertexColor;
layout(location = 4) in uvec4 bone;
layout(location = 5) in vec4 weight;
layout(std140) uniform Bones {
	vec4 boneRows[768]; // three for each
};
uniform vec4 color;
uniform vec4 style; // glow, gloss

vec4 mixedRow(int row) {
	ivec4 at = ivec4(bone) * 3 + row;
	return boneRows[at.x] * weight.x + boneRows[at.y] * weight.y + boneRows[at.z] * weight.z + boneRows[at.w] * weight.w;
}

void main() {
	vec4 x = mixedRow(0), y = mixedRow(1), z = mixedRow(2);
	world = vec4(position, 1) * mat3x4(x, y, z);
	// The cofactors keep a normal upright under any scale.
	mat3 cofactors = mat3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
	facing = normalize(normal * cofactors) * sign(dot(x.xyz, cofactors[0]));
	uv = texcoord;
	shade = vertexColor;
	tint = color;
	finish = style.xy;
	gl_Position = toClip * vec4(world, 1);
}
#elif defined(VERTEX)
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in vec4 rowX;
layout(location = 4) in vec4 rowY;
layout(location = 5) in vec4 rowZ;
layout(location = 6) in vec4 color;
layout(location = 7) in vec4 style; // glow, gloss, taper, bevel

void main() {
	vec3 squared = max(rowX.xyz * rowX.xyz + rowY.xyz * rowY.xyz + rowZ.xyz * rowZ.xyz, 1e-8);
	vec3 p = mix(position, normal, min(style.w * inversesqrt(squared), 1.0));
	p.xy *= 1.0 + (style.z - 1.0) * p.z;
	vec3 n = normal;
	n.z += (1.0 - style.z) * length(n.xy);
	n /= squared;
	world = vec4(p, 1) * mat3x4(rowX, rowY, rowZ);
	facing = normalize(vec4(n, 0) * mat3x4(rowX, rowY, rowZ));
	uv = texcoord;
	tint = color;
	finish = style.xy;
	gl_Position = toClip * vec4(world, 1);
}
#else
uniform sampler2D tex0;

void main() {
	vec4 texel = texture(tex0, uv);
	if (texel.a < 0.5) discard;
	vec3 base = texel.rgb / texel.a * tint.rgb;
	vec3 n = normalize(facing);
#ifdef SKINNED
	base *= shade;
	if (!gl_FrontFacing) n = -n;
#endif
	vec3 view = mix(normalize(eye.xyz - world), -forward.xyz, forward.w);
	float head = max(dot(n, view), 0.0);
	float edge = (1.0 - head) * (1.0 - head) * (1.0 - head);
	// Some light comes from the viewer, so no side of a figure is lost in shade.
	vec3 light = ambient.rgb * (0.72 + 0.22 * n.z) + sunlight.rgb * 0.45 * max(dot(n, sun.xyz), 0.0) + 0.2 * head;
	vec3 c = base * (light + dynamicLight(world, n));
	float highlight = pow(max(dot(n, normalize(view + sun.xyz)), 0.0), 40.0);
	c += finish.y * (sunlight.rgb * 0.6 * highlight + ambient.rgb * 0.45 * edge);
	c = mix(shoulder(c), base, finish.x);
	pixel = vec4(mix(fog.rgb, c, clarity(world)), 1) * tint.a;
}
#endif
