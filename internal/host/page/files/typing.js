// Text from an input method or a keyboard on the screen. Both work only in a real field, so one has the focus while the
// game takes text. Each change to that field goes to the game as backspaces and characters.

import { tap, type } from "./input.js";

const field = document.getElementById("typing");

// The field always starts with this, because Backspace in an empty field raises no event on a phone.
const PADDING = " ";
const COMPOSING_KEY_CODE = 229;

let sent = []; // the field's characters, as the game last heard of them

export function forgetTyped() {
	field.value = PADDING;
	sent = [PADDING];
}

field.addEventListener("input", () => {
	const now = [...field.value];
	let common = 0;
	while (common < sent.length && sent[common] === now[common]) common++;
	sent.slice(common).forEach(() => tap("backspace"));
	now.slice(common).forEach(type);
	sent = now;
	if (now.length === 0) forgetTyped();
});

// composes reports whether a key is for the field. Any other goes straight to the game, whose text then differs from the field's.
export function composes(e) {
	if (field.hidden) return false;
	const edits = [...e.key].length === 1 || e.key === "Backspace";
	const onScreen = !!field.closest(".touched") && edits && !e.ctrlKey && !e.metaKey;
	if (e.isComposing || e.keyCode === COMPOSING_KEY_CODE || onScreen) return true;
	forgetTyped();
	return false;
}

export function setTyping(on) {
	field.hidden = !on;
	forgetTyped();
	if (on) field.focus({ preventScroll: true });
	else field.blur();
}

// raiseKeyboard is for the end of a touch: an iPhone opens its keyboard at no other time.
export function raiseKeyboard() {
	if (field.hidden) return;
	field.blur();
	field.focus({ preventScroll: true });
}
