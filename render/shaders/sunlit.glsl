// The rest of surface.glsl for SUNLIT: glTF's materials, lit in linear space. With SHADOWS the sun casts them, with ROOFS
// those block the sky, and with MAPS the material has more images than its colour.
#if defined(FRAGMENT) && defined(SUNLIT)
uniform sampler2DShadow tex5, tex6; // the sun's four cascades, and the roofs from above
#ifdef MAPS
uniform sampler2D tex1, tex2, tex3, tex4; // metal and roughness, normal, occlusion, emission
#endif

// White that faces the sun gives back SUN times the sun's colour, and white under open sky SKY times the ambient one.
const float SUN = 1.35, SKY = 1.15;
// Indoors, this much of the sky's light is left.
const float INDOORS = 0.34;

vec3 toLinear(vec3 c) { return c * (c * (c * 0.305306 + 0.682171) + 0.012523); }

vec3 toDisplay(vec3 c) { return min(12.92 * c, max(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 0.04)); }

// toneMap leaves all but bright colours as they are, and bends those towards white.
vec3 toneMap(vec3 c) {
	const float knee = 0.75;
	float peak = max(max(c.r, c.g), max(c.b, knee));
	float bent = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
	return mix(vec3(bent), c * bent / peak, 1.0 / (1.0 + 0.2 * (peak - bent)));
}

// openSky is 1 outdoors and 0 under a roof. It looks up from some points in front of the surface.
float openSky(vec3 p, vec3 n) {
#ifdef ROOFS
	const float reach = 22.0;
	vec2 ahead = n.xy * (reach + 10.0);
	vec3 middle = p + vec3(ahead, n.z * (n.z > 0.0 ? 18.0 : 12.0) - 4.0) - roofs.xyz;
	// The points rise with a slope, so that it is not its own roof. They never sink with it, as that would bury them.
	vec2 slope = -n.xy / max(n.z, 0.3) * smoothstep(0.0, 0.3, n.z);
	float open = 0.0;
	for (int i = 0; i < ROOFS; i++) {
		float turn = 6.2832 * float(i) / float(ROOFS) + 0.4;
		vec2 aside = vec2(cos(turn), sin(turn)) * reach * (i % 2 == 0 ? 1.0 : 0.55);
		vec3 at = vec3((middle.xy + aside) * roofs.w, -(middle.z + max(dot(slope, ahead + aside), 0.0)) * layerOrigin.w);
		open += texture(tex6, at * 0.5 + 0.5);
	}
	open /= float(ROOFS);
	float edge = max(abs(middle.x), abs(middle.y)) * roofs.w;
	return mix(open * open, 1.0, smoothstep(0.8, 1.0, edge));
#else
	return 1.0;
#endif
}

#ifdef SHADOWS
// sunlit is 1 in the sun and 0 in shadow, by the finest cascade that holds the point.
float sunlit(vec3 p, vec3 n) {
	mat3 toSun = mat3(sunRight.xyz, sunUp.xyz, sun.xyz);
	vec3 seen = p * toSun;
	float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698)));
	int index = 3;
	for (int i = 2; i >= 0; i--) {
		vec2 apart = abs(seen.xy - cascades[i].xy) * cascades[i].w;
		if (max(apart.x, apart.y) < 0.96 - 0.08 * dither) index = i;
	}
	vec4 cascade = cascades[index];
	float texelUnits = 4.0 * sunRight.w / cascade.w;
	seen += (n * 1.9 * texelUnits) * toSun - cascade.xyz;
	vec2 within = seen.xy * cascade.w;
	vec2 at = within * 0.25 + 0.25 + 0.5 * vec2(index & 1, index >> 1);
	float depth = 0.5 - 0.5 * (seen.z + 0.8 * texelUnits) * sunUp.w;
	float light = 0.0;
	for (int i = 0; i < 4; i++) {
		vec2 aside = vec2(i & 1, i >> 1) - 0.5;
		light += textureLod(tex5, vec3(at + (aside * 1.3 + 0.3 * vec2(aside.y, -aside.x)) * sunRight.w, depth), 0.0);
	}
	return mix(light / 4.0, 1.0, smoothstep(0.75, 0.96, max(abs(within.x), abs(within.y))) * step(2.5, float(index)));
}
#endif

#ifdef MAPS
// bumped works out its own tangents, from how the texture lies on the screen.
vec3 bumped(vec3 n) {
	vec3 bump = (texture(tex2, uv).xyz * 2.0 - 1.0) * vec3(material.zz, 1);
	vec3 acrossX = cross(dFdy(world), n), acrossY = cross(n, dFdx(world));
	float hand = sign(dot(acrossX, dFdx(world)));
	vec3 u = (acrossX * dFdx(uv).x + acrossY * dFdy(uv).x) * hand, v = (acrossX * dFdx(uv).y + acrossY * dFdy(uv).y) * hand;
	return normalize(u * inversesqrt(dot(u, u) + 1e-30) * bump.x - v * inversesqrt(dot(v, v) + 1e-30) * bump.y + n * bump.z);
}
#endif

#ifdef RIPPLES
vec3 rippled(vec3 p, vec3 n) {
	vec2 tilt = vec2(0);
	vec2 heading = vec2(0.011, 0.004);
	for (int i = 0; i < 5; i++) {
		tilt += normalize(heading) * cos(dot(p.xy + tilt * 40.0, heading) + eye.w * 0.6283 * float(i + 2));
		heading = mat2(-0.9, 1.3, -1.3, -0.9) * heading;
	}
	return normalize(n + vec3(tilt * 0.035 / (1.0 + distance(world, eye.xyz) * 0.0005), 0));
}
#endif

// highlight is the GGX lobe, times pi.
float highlight(vec3 n, vec3 view, float roughness, float facingSun) {
	float width = roughness * roughness;
	float aligned = max(dot(n, normalize(view + sun.xyz)), 0.0), head = max(dot(n, view), 1e-3);
	float spread = width / (aligned * aligned * (width * width - 1.0) + 1.0);
	return spread * spread * 0.5 / mix(2.0 * facingSun * head, facingSun + head, width);
}

void main() {
	vec3 smoothed;
	vec4 base = baseColor(smoothed);
	vec3 n = smoothed, p = world + layerOrigin.xyz;
	vec3 albedo = toLinear(base.rgb), glow = emission.rgb;
	float metal = material.x, roughness = material.y * (1.0 - 0.7 * finish.y), occlusion = 1.0;
#ifdef MAPS
	vec4 finishTexel = texture(tex1, uv);
	metal *= finishTexel.b;
	roughness *= finishTexel.g;
	occlusion = mix(1.0, texture(tex3, uv).r, material.w);
	glow *= toLinear(texture(tex4, uv).rgb);
	n = bumped(n);
#endif
#ifdef RIPPLES
	n = rippled(p, n);
#endif
	roughness = max(roughness, 0.07);

	vec3 view = mix(normalize(eye.xyz - world), -forward.xyz, forward.w);
	float head = clamp(dot(n, view), 0.0, 1.0), facingSun = max(dot(n, sun.xyz), 0.0);
	float open = openSky(p, smoothed);
#ifdef SHADOWS
	vec3 direct = toLinear(sunlight.rgb) * SUN * facingSun * sunlit(p, smoothed);
#else
	vec3 direct = toLinear(sunlight.rgb) * SUN * facingSun * open;
#endif

	// What faces down is lit by the ground, and a room by what comes in at its doors, so neither is as blue as the sky.
	vec3 overhead = toLinear(ambient.rgb) * SKY;
	vec3 ground = 0.3 * (overhead + toLinear(sunlight.rgb) * SUN * max(sun.z, 0.0));
	vec3 shade = mix(INDOORS * vec3(1.25, 1.0, 0.75) * (0.7 + 0.45 * n.x * n.x + 0.2 * n.z + 0.45 * head), vec3(1), open) * occlusion;
	vec3 around = mix(ground, overhead, 0.5 + 0.5 * n.z) * shade;

	vec3 mirrored = reflect(-view, n);
	float low = 1.0 - abs(mirrored.z);
	vec3 sky = toLinear(mix(zenith.rgb, horizon.rgb, low * low * low));
	sky = mix(ground, mix(sky, overhead, roughness), smoothstep(-0.05 - roughness, 0.05 + roughness, mirrored.z));
	vec3 tinted = mix(vec3(0.04), albedo, metal);
	float grazing = pow(1.0 - head, 5.0);
	float escapes = 1.0 - 0.5 * roughness * roughness * roughness; // a rough surface traps some of what it reflects
	vec3 reflected = mix(tinted, max(vec3(1.0 - roughness), tinted), grazing) * escapes;
	vec3 shine = reflected * sky * shade + tinted * direct * highlight(n, view, roughness, facingSun);

	vec3 c = albedo * (1.0 - metal) * (direct + around * (1.0 - reflected)) + albedo * dynamicLight(world, n) + glow;
	// Glass and water reflect as much as if they were opaque.
	float opacity = mix(base.a, 1.0, coverage.y * reflected.g * (1.0 - metal) * min(base.a * 8.0, 1.0));
	c = toDisplay(toneMap(c * base.a / max(opacity, 1e-3) + shine / mix(1.0, max(opacity, 0.05), coverage.y)));
	c = mix(c * (1.0 + ambient.w) / (1.0 + ambient.w * c), base.rgb, max(finish.x, emission.w));
	pixel = vec4(mix(fog.rgb, c, clarity(world)), 1) * opacity;
}
#endif
