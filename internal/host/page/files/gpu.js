// The WebGL2 driver of render/internal/gpu. Each function does what its namesake in opengl.go does.

import { bytesAt, heap, textAt } from "./memory.js";

const DEPTH = 1, BLEND = 2, CULL = 4, DECAL = 8; // gpu.Mode
const BYTES4 = 5; // gpu.Attribute

let gl, multiDraw, anisotropy, mode;

// Go knows an object by its place here. 0 is none.
let objects, vacant;

// What is bound, so that binding it again costs no call.
let inUse, vertexArray, activeUnit, textures;

function keep(object) {
	if (!object) return 0;
	const id = vacant.pop() ?? objects.length;
	objects[id] = object;
	return id;
}

function forget(id) {
	const object = objects[id];
	if (object) vacant.push(id);
	objects[id] = null;
	return object;
}

export function useContext(context) {
	[gl, objects, vacant, mode] = [context, [null], [], 0];
	[inUse, vertexArray, activeUnit, textures] = [null, null, 0, []];
	multiDraw = gl.getExtension("WEBGL_multi_draw");
	anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
	gl.depthFunc(gl.LEQUAL);
	gl.polygonOffset(-1, -2);
	gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
}

function fill(target, buffer, data, bytes, usage) {
	gl.bindBuffer(target, objects[buffer]);
	if (bytes > 0) gl.bufferData(target, heap().u8, usage, data, bytes); // a length of 0 would mean all of memory
}

function toggle(capability, part, wanted) {
	if ((mode ^ wanted) & part) wanted & part ? gl.enable(capability) : gl.disable(capability);
}

export const gpu = {
	// link returns a program, or the driver's complaint.
	link(vertex, fragment) {
		const program = gl.createProgram();
		for (const [kind, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
			const shader = gl.createShader(kind);
			gl.shaderSource(shader, source);
			gl.compileShader(shader);
			if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) return String(gl.getShaderInfoLog(shader));
			gl.attachShader(program, shader);
			gl.deleteShader(shader);
		}
		gl.linkProgram(program);
		return gl.getProgramParameter(program, gl.LINK_STATUS) ? keep(program) : String(gl.getProgramInfoLog(program));
	},
	rendererName() {
		const name = gl.getParameter(gl.RENDERER);
		const debug = name === "WebKit WebGL" && gl.getExtension("WEBGL_debug_renderer_info");
		return String(debug ? gl.getParameter(debug.UNMASKED_RENDERER_WEBGL) : name);
	},
	lastError: () => gl.getError(),

	useProgram(id) { if (inUse !== objects[id]) gl.useProgram(inUse = objects[id]); },
	bindBlock(program, name, nameBytes, point) {
		const block = gl.getUniformBlockIndex(objects[program], textAt(name, nameBytes));
		if (block !== gl.INVALID_INDEX) gl.uniformBlockBinding(objects[program], block, point);
	},
	findUniform: (program, name, nameBytes) => keep(gl.getUniformLocation(objects[program], textAt(name, nameBytes))),
	setSampler(uniform, unit) { gl.uniform1i(objects[uniform], unit); },
	setVec4(uniform, x, y, z, w) { gl.uniform4f(objects[uniform], x, y, z, w); },
	newBlock(point, bytes) {
		const buffer = gl.createBuffer();
		gl.bindBufferBase(gl.UNIFORM_BUFFER, point, buffer);
		gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.STREAM_DRAW);
		return keep(buffer);
	},
	updateBlock(buffer, _whole, data, bytes) {
		gl.bindBuffer(gl.UNIFORM_BUFFER, objects[buffer]);
		if (bytes > 0) gl.bufferSubData(gl.UNIFORM_BUFFER, 0, heap().u8, data, bytes);
	},

	setMode(wanted) {
		toggle(gl.DEPTH_TEST, DEPTH, wanted);
		toggle(gl.BLEND, BLEND, wanted);
		toggle(gl.CULL_FACE, CULL, wanted);
		toggle(gl.POLYGON_OFFSET_FILL, DECAL, wanted);
		gl.depthMask(!(wanted & BLEND));
		mode = wanted;
	},
	clearColor(width, height, r, g, b) {
		gl.bindFramebuffer(gl.FRAMEBUFFER, null);
		gl.viewport(0, 0, width, height);
		gl.clearColor(r, g, b, 1);
		gl.clear(gl.COLOR_BUFFER_BIT);
	},
	clearDepth() { gl.clear(gl.DEPTH_BUFFER_BIT); },
	newDepthTarget(texture, side) {
		gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, side, side);
		gpu.setSampling(gl.TEXTURE_2D, false, false, false);
		gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
		const target = gl.createFramebuffer();
		gl.bindFramebuffer(gl.FRAMEBUFFER, target);
		gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, objects[texture], 0);
		return keep(target);
	},
	drawTo(target, x, y, side) {
		gl.bindFramebuffer(gl.FRAMEBUFFER, objects[target]);
		gl.viewport(x, y, side, side);
	},
	freeTarget(id) { gl.deleteFramebuffer(forget(id)); },
	readPixels(width, height, rgba) { gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, heap().u8, rgba); },

	newBuffer: () => keep(gl.createBuffer()),
	newVertexArray: () => keep(gl.createVertexArray()),
	newTexture: () => keep(gl.createTexture()),
	freeBuffer(id) { gl.deleteBuffer(forget(id)); },
	freeVertexArray(id) { gl.deleteVertexArray(forget(id)); },
	freeTexture(id) { gl.deleteTexture(forget(id)); },

	bindVertexArray(id) { if (vertexArray !== objects[id]) gl.bindVertexArray(vertexArray = objects[id]); },
	setAttribute(buffer, location, attribute, stride, offset, divisor) {
		gl.bindBuffer(gl.ARRAY_BUFFER, objects[buffer]);
		gl.enableVertexAttribArray(location);
		if (attribute === BYTES4) gl.vertexAttribIPointer(location, 4, gl.UNSIGNED_BYTE, stride, offset);
		else gl.vertexAttribPointer(location, attribute, gl.FLOAT, false, stride, offset);
		gl.vertexAttribDivisor(location, divisor);
	},
	fillVertices(buffer, data, bytes, usage) { fill(gl.ARRAY_BUFFER, buffer, data, bytes, usage); },
	fillIndices(buffer, data, bytes) { fill(gl.ELEMENT_ARRAY_BUFFER, buffer, data, bytes, gl.STATIC_DRAW); },
	drawVertices(first, count) { gl.drawArrays(gl.TRIANGLES, first, count); },
	drawIndexed(first, count, instances) { gl.drawElementsInstanced(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first, instances); },
	drawRanges(counts, offsets, n) {
		const { i32 } = heap();
		if (multiDraw) return multiDraw.multiDrawElementsWEBGL(gl.TRIANGLES, i32, counts / 4, gl.UNSIGNED_INT, i32, offsets / 4, n);
		for (let i = 0; i < n; i++) gl.drawElements(gl.TRIANGLES, i32[counts / 4 + i], gl.UNSIGNED_INT, i32[offsets / 4 + i]);
	},

	maxTextureSide: () => gl.getParameter(gl.MAX_TEXTURE_SIZE),
	bindTexture(unit, target, id) {
		if (activeUnit !== unit) gl.activeTexture(gl.TEXTURE0 + (activeUnit = unit));
		if (textures[unit] !== objects[id]) gl.bindTexture(target, textures[unit] = objects[id]);
	},
	fillTexture(width, height, rgba) {
		gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytesAt(rgba, 4 * width * height));
	},
	reserveLayers(size, layers) {
		gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGBA8, size, size, layers, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
	},
	fillLayer(size, layer, rgba) {
		gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, layer, size, size, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytesAt(rgba, 4 * size * size));
	},
	reserveMask(size) { gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, size, size, 0, gl.RED, gl.UNSIGNED_BYTE, null); },
	fillMask(size, top, rows, mask) {
		gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, top, size, rows, gl.RED, gl.UNSIGNED_BYTE, bytesAt(mask, size * rows));
	},
	setSampling(target, repeat, mipmaps, cheaply) {
		let shrink = gl.LINEAR;
		if (mipmaps) {
			gl.generateMipmap(target);
			shrink = cheaply ? gl.LINEAR_MIPMAP_NEAREST : gl.LINEAR_MIPMAP_LINEAR;
			if (anisotropy && !cheaply) {
				const most = gl.getParameter(anisotropy.MAX_TEXTURE_MAX_ANISOTROPY_EXT);
				gl.texParameterf(target, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, Math.min(8, most));
			}
		}
		gl.texParameteri(target, gl.TEXTURE_WRAP_S, repeat ? gl.REPEAT : gl.CLAMP_TO_EDGE);
		gl.texParameteri(target, gl.TEXTURE_WRAP_T, repeat ? gl.REPEAT : gl.CLAMP_TO_EDGE);
		gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, shrink);
		gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.LINEAR);
	},
};
