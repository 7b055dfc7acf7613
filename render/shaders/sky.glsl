// Fills the screen, or with SURFACE defined, a level's sky faces.
varies vec3 ray;

#if defined(VERTEX) && defined(SURFACE)
layout(location = 0) in vec3 position;
uniform vec4 offset, turn;

vec3 turned(vec3 v) { return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v); }

void main() {
	ray = turned(position) + offset.xyz - eye.xyz;
	gl_Position = toClip * vec4(turned(position) + offset.xyz, 1);
}
#elif defined(VERTEX)
void main() {
	vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
	ray = forward.xyz + (1.0 - forward.w) * (corner.x * right.xyz + corner.y * up.xyz);
	gl_Position = vec4(corner, 1, 1);
}
#else
uniform sampler2D tex0;

// onBox returns where a direction meets six faces that lie three to a row.
vec2 onBox(vec3 d) {
	vec3 a = abs(d), s = sign(d);
	vec4 face = vec4(-d.y, d.x * s.z, a.z, 4.5 - 0.5 * s.z); // right, down, depth, index
	if (a.x >= max(a.y, a.z)) face = vec4(-d.y * s.x, -d.z, a.x, 0.5 - 0.5 * s.x);
	else if (a.y >= a.z) face = vec4(d.x * s.y, -d.z, a.y, 2.5 - 0.5 * s.y);
	float row = step(2.5, face.w);
	return (clamp(face.xy / face.z * 0.5 + 0.5, 0.001, 0.999) + vec2(face.w - 3.0 * row, row)) / vec2(3, 2);
}

void main() {
	vec3 d = normalize(ray);
	if (zenith.w > 0.5) {
		vec2 at = zenith.w > 1.5 ? onBox(d) : d.xy / (abs(d.z) + 0.45) + eye.w * vec2(0.006, 0.002);
		pixel = vec4(shoulder(textureLod(tex0, at, 0.0).rgb), 1);
		return;
	}
	float height = abs(d.z), low = 1.0 - height;
	vec3 c = mix(d.z > 0.0 ? zenith.rgb : nadir.rgb, horizon.rgb, low * low * low * low);
	float near = max(dot(d, sun.xyz), 0.0);

	// The same clouds lie below, for maps that float.
	vec2 uv = d.xy / (height + 0.18) * 0.17 + eye.w * vec2(0.003, 0.001) + step(d.z, 0.0) * 0.37;
	float density = texture(tex0, uv).r;
	float lit = clamp(0.6 + 7.0 * (density - texture(tex0, uv + sun.xy * 0.014).r), 0.0, 1.0);
	float cover = smoothstep(0.0, 0.24, density - 0.75 + 0.55 * sun.w) * smoothstep(0.0, 0.22, height);
	vec3 cloud = mix(mix(zenith.rgb, horizon.rgb, 0.5), mix(horizon.rgb, sunlight.rgb, 0.45), lit);
	if (d.z < 0.0) cloud = mix(cloud, nadir.rgb, 0.45);

	c += sunlight.rgb * smoothstep(0.9990, 0.9996, near);
	c = mix(c, cloud, cover * 0.85);
	c += sunlight.rgb * (0.16 * pow(near, 8.0) + 0.4 * pow(near, 160.0));
	float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
	pixel = vec4(shoulder(c) + dither / 255.0, 1);
}
#endif
