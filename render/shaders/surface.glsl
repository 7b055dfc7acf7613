// Everything that has a shape and is no part of a Quake map. One of SOLID, SKINNED, SCENERY and TERRAIN says where its
// vertices come from. One of DEPTH, PLAIN and SUNLIT says how it is shaded. With CUTOUT it has holes.
varies vec3 world, facing;
varies vec2 uv;
varies vec4 tint;
varies vec2 finish; // glow, gloss

#ifdef TERRAIN
uniform vec4 grid; // its least corner, and the width of a cell
#endif

#ifdef VERTEX
// The cofactors keep a normal upright under any scale.
void place(vec3 position, vec3 normal, vec4 x, vec4 y, vec4 z) {
	world = vec4(position, 1) * mat3x4(x, y, z);
	mat3 cofactors = mat3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
	facing = normal * cofactors * sign(dot(x.xyz, cofactors[0]));
	facing /= max(length(facing), 1e-20);
	gl_Position = toClip * vec4(world, 1);
}

#if defined(SKINNED)
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in vec3 vertexColor;
layout(location = 4) in uvec4 bone;
layout(location = 5) in vec4 weight;
layout(location = 6) in vec4 color;
layout(location = 7) in vec3 style; // glow, gloss, its first row
layout(std140) uniform Bones {
	vec4 boneRows[1024]; // three for each
};

vec4 mixedRow(int row) {
	ivec4 at = ivec4(bone) * 3 + row + int(style.z);
	return boneRows[at.x] * weight.x + boneRows[at.y] * weight.y + boneRows[at.z] * weight.z + boneRows[at.w] * weight.w;
}

void main() {
	place(position, normal, mixedRow(0), mixedRow(1), mixedRow(2));
	uv = texcoord;
	tint = color * vec4(vertexColor, 1);
	finish = style.xy;
}
#elif defined(SCENERY)
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 texcoords;
layout(location = 3) in uvec4 vertexColor;
layout(location = 4) in vec4 rowX;
layout(location = 5) in vec4 rowY;
layout(location = 6) in vec4 rowZ;

void main() {
	place(position, normal, rowX, rowY, rowZ);
	uv = texcoords.xy;
	tint = vec4(vertexColor) / 255.0;
	finish = vec2(0);
}
#elif defined(TERRAIN)
layout(location = 0) in vec3 corner; // column, row, 1 on the skirt's hem
layout(location = 1) in vec4 square; // column, row, cells between vertices, the skirt's depth
uniform sampler2D tex1;

void main() {
	ivec2 at = min(ivec2(square.xy + corner.xy * square.z), textureSize(tex1, 0) - 1);
	uvec4 bytes = uvec4(texelFetch(tex1, at, 0) * 255.0 + 0.5);
	float height = uintBitsToFloat(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
	uv = vec2(at);
	world = vec3(grid.xy + uv * grid.z, height - corner.z * square.w);
	facing = vec3(0, 0, 1);
	tint = vec4(1);
	finish = vec2(0);
	gl_Position = toClip * vec4(world, 1);
}
#else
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
#ifdef DEPTH
	if (style.x >= 1.0) gl_Position = vec4(2, 2, 2, 1); // what is all glow casts no shadow
#endif
}
#endif

#else // the fragment shader
uniform vec4 paint;     // the material's colour, in display space
uniform vec4 material;  // metal, roughness, the normal map's scale, the occlusion map's strength
uniform vec4 emission;  // linear; w: 1 if it is unlit
uniform vec4 coverage;  // the opacity under which it has holes, 1 if the texture's opacity blends

#ifdef TERRAIN
uniform sampler2DArray tex0;
uniform sampler2D tex2, tex3, tex4; // its shape, the covers' weights, noise
uniform vec4 repeats;               // 1 over the width of each cover

vec4 baseColor(out vec3 n) {
	vec2 at = (uv + 0.5) / vec2(textureSize(tex2, 0));
#ifdef CUTOUT
	if (texelFetch(tex2, ivec2(uv), 0).b < 0.5) discard;
#endif
	n.xy = texture(tex2, at).rg * 2.0 - 1.0;
	n.z = sqrt(max(1.0 - dot(n.xy, n.xy), 0.0));
	vec2 plan = world.xy + world.z * vec2(0.6, -0.45); // so that a cliff is not streaked
	float broad = texture(tex4, world.xy * 0.00013).r, fine = texture(tex4, plan * 0.0017).r;

	// Noise frays the edges between covers, which would otherwise follow the grid.
	vec4 weights = texture(tex3, at) * max(1.0 + (fine - 0.5) * vec4(-4, 4, 3, -2), 0.05);
	weights *= weights * weights;
	weights /= max(dot(weights, vec4(1)), 1e-6);
	vec3 c = texture(tex0, vec3(plan * repeats.x, 0)).rgb * weights.x + texture(tex0, vec3(plan * repeats.y, 1)).rgb * weights.y +
		texture(tex0, vec3(plan * repeats.z, 2)).rgb * weights.z + texture(tex0, vec3(plan * repeats.w, 3)).rgb * weights.w;
	return vec4(c * (1.0 + (broad - 0.5) * vec3(0.75, 0.45, 0.3) + (fine - 0.5) * 0.3), 1);
}
#else
uniform sampler2D tex0;

// baseColor is in display space, and its opacity is not multiplied in.
vec4 baseColor(out vec3 n) {
	vec4 texel = texture(tex0, uv);
#ifdef CUTOUT
	if (texel.a < coverage.x) discard;
#endif
#if defined(SCENERY)
	vec3 face = normalize(cross(dFdx(world), dFdy(world)));
	n = dot(facing, facing) < 0.01 ? face : normalize(dot(facing, face) < 0.0 ? -facing : facing);
#elif defined(SKINNED)
	n = normalize(gl_FrontFacing ? facing : -facing);
#else
	n = normalize(facing);
#endif
	return vec4(texel.rgb / max(texel.a, 1e-3), mix(1.0, texel.a, coverage.y)) * tint * paint;
}
#endif

#if defined(DEPTH)
void main() {
#ifdef CUTOUT
	vec3 n;
	baseColor(n);
#endif
	pixel = vec4(0);
}
#elif defined(PLAIN)
void main() {
	vec3 n;
	vec4 base = baseColor(n);
	vec3 view = mix(normalize(eye.xyz - world), -forward.xyz, forward.w);
	float head = max(dot(n, view), 0.0);
	float edge = (1.0 - head) * (1.0 - head) * (1.0 - head);
	// Some light comes from the viewer, so no side of a figure is lost in shade.
	vec3 light = ambient.rgb * (0.72 + 0.22 * n.z) + sunlight.rgb * 0.45 * max(dot(n, sun.xyz), 0.0) + 0.2 * head;
	vec3 c = base.rgb * (light + dynamicLight(world, n));
	float highlight = pow(max(dot(n, normalize(view + sun.xyz)), 0.0), 40.0);
	c += finish.y * (sunlight.rgb * 0.6 * highlight + ambient.rgb * 0.45 * edge);
	c = mix(shoulder(c), base.rgb, max(finish.x, emission.w));
	pixel = vec4(mix(fog.rgb, c, clarity(world)), 1) * base.a;
}
#endif
#endif
