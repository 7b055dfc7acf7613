// A gamepad plays as the keyboard and mouse do, so it works in every game and follows the player's bindings.

import { move, setKey } from "./input.js";

// By their places in the standard layout: A, B, X, Y, the bumpers, the triggers, back, start, the sticks and the cross.
const BUTTONS = [
	"space", "ctrl", "enter", "e", "wheeldown", "wheelup", "mouse2", "mouse1", "tab", "escape", "shift", "q", "up", "down", "left", "right",
];
const WALK_THRESHOLD = 0.35, LOOK_DEAD_ZONE = 0.12;
const COUNTS_PER_SECOND = 4000; // of mouse motion, with the right stick all the way over

let before = new Set(), polledAt = 0;

// connected has none where the browser lacks gamepads, or a Permissions-Policy forbids them.
function connected() {
	try {
		return navigator.getGamepads();
	} catch {
		return [];
	}
}

export function pollGamepads(looking) {
	const now = performance.now(), seconds = Math.min(now - polledAt, 100) / 1000, down = new Set();
	polledAt = now;
	for (const pad of connected()) {
		if (pad?.mapping !== "standard") continue;
		const [x, y, lookX, lookY] = pad.axes;
		BUTTONS.forEach((name, i) => pad.buttons[i]?.pressed && down.add(name));
		if (Math.abs(x) > WALK_THRESHOLD) down.add(x < 0 ? "a" : "d");
		if (Math.abs(y) > WALK_THRESHOLD) down.add(y < 0 ? "w" : "s");
		const tilt = Math.hypot(lookX, lookY);
		if (looking && tilt > LOOK_DEAD_ZONE) {
			// The square gives fine aim near the middle.
			const counts = COUNTS_PER_SECOND * seconds * ((Math.min(tilt, 1) - LOOK_DEAD_ZONE) / (1 - LOOK_DEAD_ZONE)) ** 2;
			move(counts * lookX / tilt, counts * lookY / tilt);
		}
	}
	for (const name of before) if (!down.has(name)) setKey(name, false);
	for (const name of down) if (!before.has(name)) setKey(name, true);
	before = down;
	return down.size > 0;
}
