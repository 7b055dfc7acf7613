// Shared by every shader. These colours are in display space.
layout(std140) uniform Scene {
	mat4 toClip;
	vec4 eye;     // w: seconds
	vec4 forward; // w: 1 if orthographic
	vec4 right;   // to the screen's edge at depth 1; w: pixels wide
	vec4 up;      // likewise; w: pixels high
	vec4 sun;     // w: cloud cover
	vec4 sunlight;
	vec4 ambient; // w: the lift of dark tones
	vec4 zenith;  // w: 0 for generated clouds, 1 for a picture overhead, 2 for a box
	vec4 horizon;
	vec4 nadir;
	vec4 fog;     // w: density
	vec4 sunRight, sunUp; // the axes of the shadow maps; sunRight.w: a texel of theirs; sunUp.w: 1 over their half depth
	vec4 cascades[4];     // the middle of each along those axes and the sun's; w: 1 over its half width
	vec4 roofs;           // the middle of the map of roofs; w: 1 over its half width
	vec4 layerOrigin;     // in the world; w: 1 over the half depth of the map of roofs
	ivec4 lightCount;
	vec4 lights[32]; // position and radius, then colour
};

vec3 dynamicLight(vec3 p, vec3 n) {
	vec3 sum = vec3(0);
	for (int i = 0; i < lightCount.x; i++) {
		vec3 d = (lights[2*i].xyz - p) / lights[2*i].w;
		float squared = dot(d, d) + 1e-6;
		float reach = max(1.0 - squared, 0.0);
		sum += lights[2*i+1].rgb * (reach * reach * clamp(dot(n, d) * inversesqrt(squared) + 0.3, 0.0, 1.0));
	}
	return sum * 1.5;
}

// clarity is 1 where there is no fog, and falls towards 0.
float clarity(vec3 p) {
	return exp2(-distance(p, eye.xyz) * fog.w);
}

// shoulder bends bright values towards 1 instead of cutting them off.
vec3 shoulder(vec3 c) {
	c *= (1.0 + ambient.w) / (1.0 + ambient.w * c);
	vec3 over = clamp(c - 0.8, 0.0, 0.4);
	return min(c, 1.2) - over * over * 1.25;
}
