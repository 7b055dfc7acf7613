// Queues the keyboard and the mouse for render/platform_js.go, which takes them once a frame.

import { heap } from "./memory.js";

// The kinds of event. Each has two numbers.
const RELEASE = 0, PRESS = 1, REPEAT = 2, RUNE = 3, MOTION = 4, CURSOR = 5, SCROLL = 6;
const MAX_EVENTS = 1024;

const BUTTONS = ["mouse1", "mouse3", "mouse2", "mouse4", "mouse5"];

// The codes whose name in package render is not the code itself, in lower case and without its prefix.
const RENAMED = {
	BracketLeft: "leftbracket", BracketRight: "rightbracket", Quote: "apostrophe", Backquote: "grave", IntlBackslash: "iso",
	ShiftLeft: "shift", ShiftRight: "rightshift", ControlLeft: "ctrl", ControlRight: "rightctrl",
	AltLeft: "alt", AltRight: "rightalt", MetaLeft: "super", MetaRight: "rightsuper",
	NumpadAdd: "padplus", NumpadSubtract: "padminus", NumpadMultiply: "padstar", NumpadDivide: "padslash", NumpadDecimal: "padperiod",
};
const nameOf = code => RENAMED[code] ?? code.replace(/^(Key|Digit|Arrow)/, "").replace("Numpad", "pad").toLowerCase();

let keyNames = [];
const queue = [], held = new Set();
export let clipboard = "";

function push(kind, a, b = 0) {
	if (queue.length < 3 * MAX_EVENTS || kind === RELEASE) queue.push(kind, a, b);
}

export function setKey(name, down) {
	const key = keyNames.indexOf(name);
	if (key < 0 || !down && !held.has(name)) return;
	push(!down ? RELEASE : held.has(name) ? REPEAT : PRESS, key);
	down ? held.add(name) : held.delete(name);
}

export function tap(name) {
	setKey(name, true);
	setKey(name, false);
}

// move joins a run of motions into one, as a mouse may report 8,000 times a second.
export function move(x, y) {
	const last = queue.length - 3;
	if (queue[last] !== MOTION) return push(MOTION, x, y);
	queue[last + 1] += x;
	queue[last + 2] += y;
}

// drain writes events into Go's memory, and returns their number.
export function drain(start, room) {
	const taken = queue.splice(0, 3 * room);
	heap().f64.set(taken, start / 8);
	return taken.length / 3;
}

// listen takes the names of render's keys in their order. claims reports whether a click was the page's, not the game's.
export function listen(names, claims, signal) {
	keyNames = names;
	const on = (type, listener) => addEventListener(type, listener, { signal, passive: false });

	on("keydown", e => {
		setKey(nameOf(e.code), true);
		const shortcut = (e.ctrlKey || e.metaKey) && !e.getModifierState("AltGraph");
		if ([...e.key].length === 1 && !shortcut) push(RUNE, e.key.codePointAt(0));
		// The browser keeps its shortcuts while the mouse is free, and pasting always.
		const browsers = shortcut && e.code === "KeyV" || !document.pointerLockElement && (shortcut || e.code === "F5");
		if (!browsers) e.preventDefault();
	});
	on("keyup", e => setKey(nameOf(e.code), false));
	on("paste", e => { clipboard = e.clipboardData.getData("text/plain"); });
	on("blur", () => held.forEach(name => setKey(name, false)));
	// Crouching while walking forward is Ctrl+W, which no page can keep from the browser.
	on("beforeunload", e => { if (document.pointerLockElement && held.has("ctrl")) e.preventDefault(); });

	on("mousedown", e => {
		if (!document.pointerLockElement) push(CURSOR, e.clientX, e.clientY);
		if (!claims()) setKey(BUTTONS[e.button], true);
	});
	on("mouseup", e => {
		setKey(BUTTONS[e.button], false);
		e.preventDefault(); // the side buttons would leave the page
	});
	on("mousemove", e => document.pointerLockElement ? move(e.movementX, e.movementY) : push(CURSOR, e.clientX, e.clientY));
	on("contextmenu", e => e.preventDefault());
	on("wheel", e => {
		const notch = [100, 3, 1][e.deltaMode]; // in pixels, lines or pages
		push(SCROLL, Math.max(-1, Math.min(-e.deltaY / notch, 1)));
		e.preventDefault();
	});
}
