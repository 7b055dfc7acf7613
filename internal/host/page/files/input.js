// Queues the keyboard and the mouse for render/platform_js.go, which takes them once a frame.

import { covered } from "./cover.js";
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

export function type(character) { push(RUNE, character.codePointAt(0)); }
export function point(x, y) { push(CURSOR, x, y); }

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

// listen takes the names of render's keys in their order, and three questions: whether a click was the page's and not the
// game's, whether the mouse turns the view, and whether a key belongs to an input method.
export function listen(names, { claimsClick, looking, composes }, signal) {
	keyNames = names;
	const always = (type, listener) => addEventListener(type, listener, { signal, passive: false });
	const on = (type, listener) => always(type, e => covered() || listener(e));
	const keyOf = e => nameOf(e.code || e.key); // a keyboard on the screen has no codes

	on("keydown", e => {
		if (composes(e)) return;
		setKey(keyOf(e), true);
		const shortcut = (e.ctrlKey || e.metaKey) && !e.getModifierState("AltGraph");
		if ([...e.key].length === 1 && !shortcut) type(e.key);
		// The browser keeps its shortcuts while the mouse is free, and pasting always.
		const browsers = shortcut && e.code === "KeyV" || !document.pointerLockElement && (shortcut || e.code === "F5");
		if (!browsers) e.preventDefault();
	});
	on("keypress", e => composes(e) || e.preventDefault()); // or a field with the focus would type it a second time
	always("keyup", e => setKey(keyOf(e), false));
	on("paste", e => {
		clipboard = e.clipboardData.getData("text/plain");
		if (!e.target.closest?.(".touched")) e.preventDefault(); // the game pastes for itself, on Ctrl+V
	});
	always("blur", () => held.forEach(name => setKey(name, false)));
	// Crouching while walking forward is Ctrl+W, which no page can keep from the browser.
	on("beforeunload", e => { if (document.pointerLockElement && held.has("ctrl")) e.preventDefault(); });

	on("mousedown", e => {
		if (e.target.id === "typing") return;
		if (document.activeElement.id === "typing") e.preventDefault(); // which keeps the focus there
		if (!looking()) point(e.clientX, e.clientY);
		if (!claimsClick()) setKey(BUTTONS[e.button], true);
	});
	always("mouseup", e => {
		setKey(BUTTONS[e.button], false);
		e.preventDefault(); // the side buttons would leave the page
	});
	on("mousemove", e => looking() ? move(e.movementX, e.movementY) : point(e.clientX, e.clientY));
	on("contextmenu", e => e.preventDefault());
	on("wheel", e => {
		const notch = [100, 3, 1][e.deltaMode]; // in pixels, lines or pages
		push(SCROLL, Math.max(-1, Math.min(-e.deltaY / notch, 1)));
		e.preventDefault();
	});
}
