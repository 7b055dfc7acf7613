// The canvas, pointer lock and full screen: the page's half of render/platform_js.go.

import { fail } from "./cover.js";
import { nextFrame } from "./frames.js";
import { pollGamepads } from "./gamepad.js";
import { useContext } from "./gpu.js";
import { clipboard, drain, listen, tap } from "./input.js";

const hint = document.getElementById("hint");
let canvas, context, listening, exact;

// A browser grants these only just after a click or a key, so each is asked for again until then.
let wantsLock = false, wantsFullscreen = false;
let usesGamepad = false, freed = false;

function lock() {
	// Not every system has raw motion. A refusal leaves the hint up.
	canvas.requestPointerLock({ unadjustedMovement: true })?.catch(() => wantsLock && canvas.requestPointerLock()).catch(() => {});
}

function enterFullscreen() {
	if (!wantsFullscreen || document.fullscreenElement || !navigator.userActivation?.isActive) return;
	// The keyboard's lock gives the game Escape and Ctrl+W.
	document.documentElement.requestFullscreen?.().then(() => navigator.keyboard?.lock()).catch(() => {});
}

function claimsClick() {
	usesGamepad = false;
	enterFullscreen();
	const claimed = wantsLock && !document.pointerLockElement;
	if (claimed) lock();
	return claimed;
}

function lockChanged() {
	if (document.pointerLockElement) {
		if (!wantsLock) free();
	} else if (freed) {
		freed = false;
	} else if (wantsLock) {
		tap("escape"); // the browser has kept the key to itself
	}
}

function free() {
	freed = true;
	document.exitPointerLock();
}

// A canvas of exactly the screen's pixels keeps text sharp at any ratio.
const observer = new ResizeObserver(([entry]) => { exact = entry.devicePixelContentBoxSize?.[0]; });

function fit() {
	// An emulated ratio is missing from the exact size.
	const side = (units, pixels) => Math.max(1, Math.abs(pixels - units * devicePixelRatio) < 2 ? pixels : Math.round(units * devicePixelRatio));
	const width = side(innerWidth, exact?.inlineSize), height = side(innerHeight, exact?.blockSize);
	if (canvas.width !== width) canvas.width = width;
	if (canvas.height !== height) canvas.height = height;
}

export const display = {
	open(title, antialias, keyNames) {
		canvas = document.createElement("canvas");
		context = canvas.getContext("webgl2", { alpha: false, antialias, powerPreference: "high-performance" });
		if (!context) {
			fail("webgl");
			return false;
		}
		useContext(context);
		document.title = title;
		document.getElementById("stage").prepend(canvas);
		observer.observe(canvas);
		fit();

		listening = new AbortController();
		const { signal } = listening;
		listen(keyNames.split(" "), claimsClick, signal);
		document.addEventListener("pointerlockchange", lockChanged, { signal });
		document.addEventListener("fullscreenchange", () => { wantsFullscreen = !!document.fullscreenElement; }, { signal });
		return true;
	},
	close() {
		listening?.abort();
		display.capture(false);
		observer.disconnect();
		context?.getExtension("WEBGL_lose_context")?.loseContext();
		canvas.remove();
	},
	// poll returns the number of events, or -1 if nothing can be drawn any more.
	poll(events, room) {
		if (context.isContextLost()) {
			fail("context");
			return -1;
		}
		fit();
		if (!document.hidden && pollGamepads(wantsLock)) usesGamepad = true;
		const hidden = !wantsLock || !!document.pointerLockElement || usesGamepad;
		if (hint.hidden !== hidden) hint.hidden = hidden;
		return drain(events, room);
	},
	awaitsClick: () => !hint.hidden,
	width: () => canvas.width,
	height: () => canvas.height,
	scale: () => devicePixelRatio,
	visible: () => !document.hidden,
	nextFrame,
	capture(on) {
		if (wantsLock === !!on) return;
		wantsLock = !!on;
		if (on && navigator.userActivation?.isActive) lock();
		if (!on && document.pointerLockElement) free();
	},
	clipboard: () => clipboard,
	fullscreen: () => wantsFullscreen,
	setFullscreen(on) {
		wantsFullscreen = !!on;
		enterFullscreen();
		if (!on && document.fullscreenElement) document.exitFullscreen();
	},
	download(name, bytes) {
		const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([bytes])) });
		link.click();
		setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
	},
};
