// The canvas, pointer lock and full screen: the page's half of render/platform_js.go.

import { covered, fail } from "./cover.js";
import { nextFrame } from "./frames.js";
import { pollGamepads } from "./gamepad.js";
import { useContext } from "./gpu.js";
import { clipboard, drain, listen, tap } from "./input.js";
import { isTouched, listenToTouches, setTouchActions, setTouchMode, usesTouch } from "./touch.js";
import { composes, setTyping } from "./typing.js";

const hint = document.getElementById("hint");
let canvas, context, listening, exact;

// A browser grants these only just after a click or a key, so each is asked for again until then.
let wantsLock = false, wantsFullscreen = false;
let usesGamepad = false, freed = false;

// Where the page may not take the mouse at all, the free mouse turns the view.
let everLocked = false, lockless = false;

const hasControls = () => !!document.pointerLockElement || lockless || usesGamepad || isTouched();
const looking = () => !!document.pointerLockElement || lockless && wantsLock;

async function lock() {
	try {
		await canvas.requestPointerLock({ unadjustedMovement: true });
	} catch {
		if (wantsLock) await canvas.requestPointerLock(); // not every system has raw motion
	}
}

function enterFullscreen() {
	if (!wantsFullscreen || document.fullscreenElement || !navigator.userActivation?.isActive) return;
	// The keyboard's lock gives the game Escape and Ctrl+W.
	document.documentElement.requestFullscreen?.().then(() => navigator.keyboard?.lock()).catch(() => {});
}

function claimsClick() {
	usesGamepad = false;
	enterFullscreen();
	if (!wantsLock || document.pointerLockElement) return false;
	// A browser that has granted the lock before refuses it only for a moment, and the hint stays up.
	lock().catch(() => { lockless = !everLocked; });
	return !lockless;
}

function lockChanged() {
	if (document.pointerLockElement) {
		everLocked = true;
		lockless = false;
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
		listen(keyNames.split(" "), { claimsClick, looking, composes }, signal);
		listenToTouches(enterFullscreen, signal);
		if (usesTouch()) hint.textContent = "Tap to play";
		document.addEventListener("pointerlockchange", lockChanged, { signal });
		document.addEventListener("fullscreenchange", () => { wantsFullscreen = !!document.fullscreenElement; }, { signal });
		return true;
	},
	close() {
		listening?.abort();
		display.capture(false);
		setTyping(false);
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
		const hidden = !wantsLock || hasControls();
		if (hint.hidden !== hidden) hint.hidden = hidden;
		return drain(events, room);
	},
	awaitsClick: () => !hint.hidden,
	hasControls, usesTouch, setTouchActions, setTouchMode, setTyping,
	width: () => canvas.width,
	height: () => canvas.height,
	scale: () => devicePixelRatio,
	visible: () => !document.hidden && !covered(),
	nextFrame,
	capture(on) {
		if (wantsLock === !!on) return;
		wantsLock = !!on;
		if (on && navigator.userActivation?.isActive && !usesTouch()) lock().catch(() => {});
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
