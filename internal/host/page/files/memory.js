// Views of the Go program's memory. They are made anew whenever it grows.

let memory, buffer, views;

export function useMemory(m) { memory = m; }

export function heap() {
	if (buffer !== memory.buffer) {
		buffer = memory.buffer;
		views = { u8: new Uint8Array(buffer), i32: new Int32Array(buffer), f32: new Float32Array(buffer), f64: new Float64Array(buffer) };
	}
	return views;
}

const decoder = new TextDecoder();

export const bytesAt = (start, length) => heap().u8.subarray(start, start + length);
export const textAt = (start, length) => decoder.decode(bytesAt(start, length));
