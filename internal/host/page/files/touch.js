// Touch controls. Like a gamepad they act as keys and the mouse, so they work in every game.

import { move, point, setKey, tap } from "./input.js";
import { forgetTyped, raiseKeyboard } from "./typing.js";

const element = id => document.getElementById(id);

const MAIN_BUTTONS = 4; // the rest are behind "More"
const STICK_SIDE_SHARE = 0.4; // of the screen's width, from the left
const STICK_RADIUS_PIXELS = 50, STICK_DEAD_PIXELS = 12;
const SECTOR_SINE = Math.sin(Math.PI / 8); // which gives the stick eight equal directions
const COUNTS_PER_PIXEL = 5; // of mouse motion
const TAP_SLOP_PIXELS = 10, SCROLL_STEP_PIXELS = 24;

// mode is what the game does with input: "look" or "cursor" in play, and "menu" or "wait" otherwise.
let mode = "wait";
// The controls show from the start on a phone, and elsewhere from the first touch.
let shown = false, touched = false;
let layout = "", stickKeys = null;

// Each finger has a gesture, with drag(x, y) and end(lifted). lifted is false if the gesture was cut short.
const gestures = new Map();

export const usesTouch = () => shown;
export const isTouched = () => shown && touched;

function showControls(on) {
	shown = on;
	element("stage").classList.toggle("touched", on);
	element("touch").hidden = !on;
}

// setTouchActions takes the JSON of touchLayout in game/window/touch_js.go.
export function setTouchActions(json) {
	if (json === layout) return;
	layout = json;
	const { stick, buttons } = JSON.parse(json);
	stickKeys = stick;
	element("stick").hidden = !stick;
	const made = (buttons ?? []).map(({ label, key }) => {
		const button = document.createElement("div");
		button.setAttribute("role", "button");
		button.textContent = label;
		button.dataset.key = key;
		return button;
	});
	element("main-actions").replaceChildren(...made.slice(0, MAIN_BUTTONS));
	element("more-actions").replaceChildren(...made.slice(MAIN_BUTTONS));
	element("more").hidden = made.length <= MAIN_BUTTONS;
}

export function setTouchMode(next) {
	mode = next;
	gestures.forEach(gesture => gesture.end(false));
	gestures.clear();
	element("touch").classList.toggle("playing", mode === "look" || mode === "cursor");
	element("escape").textContent = mode === "menu" ? "Back" : "Menu";
	element("more-actions").hidden = true;
}

// The stick centres itself where the thumb lands.
function steer(startX, startY) {
	const { forward, left, back, right } = stickKeys;
	let before = [];
	const hold = keys => {
		before.filter(key => !keys.includes(key)).forEach(key => setKey(key, false));
		keys.filter(key => !before.includes(key)).forEach(key => setKey(key, true));
		before = keys;
	};
	Object.assign(element("stick").style, { left: `${startX}px`, top: `${startY}px` });
	return {
		drag(x, y) {
			const across = x - startX, down = y - startY, pixels = Math.hypot(across, down);
			const least = Math.max(pixels * SECTOR_SINE, STICK_DEAD_PIXELS);
			const keys = [];
			if (Math.abs(across) > least) keys.push(across < 0 ? left : right);
			if (Math.abs(down) > least) keys.push(down < 0 ? forward : back);
			hold(keys);
			const share = Math.min(STICK_RADIUS_PIXELS / pixels, 1);
			element("knob").style.translate = `${across * share}px ${down * share}px`;
		},
		end() {
			hold([]);
			Object.assign(element("stick").style, { left: "", top: "" });
			element("knob").style.translate = "";
		},
	};
}

function look(lastX, lastY) {
	return {
		drag(x, y) {
			if (mode === "look") move((x - lastX) * COUNTS_PER_PIXEL, (y - lastY) * COUNTS_PER_PIXEL);
			[lastX, lastY] = [x, y];
		},
		end() {},
	};
}

// A finger on a button also looks, so that one thumb can fire and aim.
function press(button, x, y) {
	setKey(button.dataset.key, true);
	button.classList.add("held");
	return {
		drag: look(x, y).drag,
		end() {
			setKey(button.dataset.key, false);
			button.classList.remove("held");
		},
	};
}

// With a free cursor, a finger is the mouse with its button down.
function holdCursor(x, y) {
	point(x, y);
	setKey("mouse1", true);
	return { drag: point, end: () => setKey("mouse1", false) };
}

// In a menu a tap clicks, a drag up or down is the wheel, and a drag sideways moves a slider.
function workMenu(startX, startY) {
	let slider, scrolledY;
	return {
		drag(x, y) {
			const across = Math.abs(x - startX), down = Math.abs(y - startY);
			const undecided = !slider && scrolledY === undefined;
			if (undecided && Math.max(across, down) > TAP_SLOP_PIXELS) {
				if (across > down) slider = holdCursor(startX, startY);
				else scrolledY = startY;
			}
			slider?.drag(x, startY);
			while (scrolledY !== undefined && Math.abs(y - scrolledY) >= SCROLL_STEP_PIXELS) {
				tap(y < scrolledY ? "wheeldown" : "wheelup");
				scrolledY += Math.sign(y - scrolledY) * SCROLL_STEP_PIXELS;
			}
		},
		end(lifted) {
			slider?.end();
			if (!lifted || slider || scrolledY !== undefined) return;
			forgetTyped();
			holdCursor(startX, startY).end();
		},
	};
}

// begin returns the gesture of a new finger, if it has one.
function begin(target, x, y) {
	if (target.id === "escape") return tap("escape");
	if (target.id === "more") return void element("more-actions").toggleAttribute("hidden");
	if (target.dataset.key) return press(target, x, y);
	if (mode === "menu") return workMenu(x, y);
	if (mode === "wait") return undefined;
	if (stickKeys && x < innerWidth * STICK_SIDE_SHARE) return steer(x, y);
	return mode === "look" ? look(x, y) : holdCursor(x, y);
}

// listenToTouches calls afterTouch when a finger lifts, which is when a browser grants full screen.
export function listenToTouches(afterTouch, signal) {
	const stage = element("stage");
	showControls(matchMedia("(pointer: coarse)").matches);
	const onEachFinger = (type, listener) => stage.addEventListener(type, e => {
		if (e.target.id === "typing") return;
		if (e.cancelable) e.preventDefault(); // or the browser would follow it with a click
		for (const finger of e.changedTouches) listener(finger);
	}, { signal, passive: false });
	const finish = (finger, lifted) => {
		gestures.get(finger.identifier)?.end(lifted);
		gestures.delete(finger.identifier);
	};

	onEachFinger("touchstart", finger => {
		touched = true;
		showControls(true);
		const gesture = begin(finger.target, finger.clientX, finger.clientY);
		if (gesture) gestures.set(finger.identifier, gesture);
	});
	onEachFinger("touchmove", finger => gestures.get(finger.identifier)?.drag(finger.clientX, finger.clientY));
	onEachFinger("touchcancel", finger => finish(finger, false));
	onEachFinger("touchend", finger => {
		finish(finger, true);
		raiseKeyboard();
		afterTouch();
	});
	// A laptop may have both.
	stage.addEventListener("mousedown", e => e.target.id === "typing" || showControls(false), { signal });
}
