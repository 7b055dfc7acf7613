// What the page itself says: progress, notices and failures. All of it is set as text, never as markup.

import { site, tab } from "./storage.js";

const element = id => document.getElementById(id);

// By the name of a transport.Reason, or of a failure of the page's own.
const SENTENCES = {
	webgl: "This game needs WebGL2. Turn on hardware acceleration in your browser's settings, or use a recent Chrome or Firefox.",
	context: "The browser took the graphics card away from this page. Close other heavy tabs, and try again.",
	download: "The game could not be loaded. Check your connection, and try again in a recent Chrome or Firefox.",
	unreachable: "The server does not answer. Check your connection, or ask the host whether it is still running.",
	full: "The server is full. Wait for someone to leave, and try again.",
	needsPassword: "This server has a password. Ask the host for it.",
	password: "That password is wrong. Check it with the host, and type it again.",
	banned: "You are banned from this server.",
	version: "This page and its server are of different versions. Reload it; if that does not help, ask the host to build the page again.",
	kicked: "You were removed from the match. You may join again.",
	shutdown: "The server has shut down. Try again once the host has restarted it.",
	refused: "The server cannot take you now. Try again in a while.",
	flood: "This page sent the server too much, too quickly. Try again.",
	link: "This link has a mistake in it. Remove the part from its question mark on, or ask for it again.",
	quit: "You have left the game.",
	other: "The game has stopped. Try again, and if it stops again, show the host this page.",
};
const BUTTONS = { version: "Reload", quit: "Play again", needsPassword: "Join", password: "Join" };

const PASSWORD_ITEM = "hindsight password " + location.pathname;
const ASKED_NAME_ITEM = "hindsight asked for a name " + location.pathname;
const PROBE_MILLIS = 5000;

// The password lasts as long as the tab, and never enters the address.
export let password = tab.load(PASSWORD_ITEM) ?? "";

function setPassword(text) {
	password = text;
	tab.keep(PASSWORD_ITEM, text);
}

// What the cover's button and its link do at present.
let onButton, onSolo;

// A click, unlike a form's submission, is allowed in every frame. Enter in a field clicks the button.
element("again").onclick = e => {
	e.preventDefault();
	onButton?.();
};
element("solo").onclick = e => {
	e.preventDefault();
	onSolo?.();
};

// whenReachable leaves this page only once its host answers. Otherwise the browser would show an error page of its own.
async function whenReachable(leave) {
	element("detail").textContent = "Trying…";
	try {
		const response = await fetch(location.pathname, { cache: "no-store", signal: AbortSignal.timeout(PROBE_MILLIS) });
		if (!response.ok) throw new Error(`status ${response.status}`);
		leave();
	} catch {
		element("detail").textContent = "The server does not answer yet. Try again in a while.";
	}
}

export function progress(share) { element("progress").value = share; }

export const covered = () => !element("cover").hidden;

let ended = false;

export function uncover() {
	if (ended) return;
	delete element("cover").dataset.cause;
	onButton = onSolo = undefined;
	element("cover").hidden = true;
}

// show covers the game. field is the one to type in, if any.
function show({ sentence, detail, button, field, solo }) {
	element("sentence").textContent = sentence;
	element("detail").textContent = detail;
	element("again").textContent = button;
	element("name").hidden = field !== "name";
	element("password").hidden = field !== "password";
	element("password").value = "";
	element("solo").hidden = !solo;
	element("progress").hidden = true;
	element("choices").hidden = false;
	element("cover").hidden = false;
	if (field) element(field).focus();
}

function explain(cause, detail) {
	element("cover").dataset.cause = cause;
	show({
		sentence: SENTENCES[cause] ?? SENTENCES.other,
		detail,
		button: BUTTONS[cause] ?? "Try again",
		field: ["password", "needsPassword"].includes(cause) ? "password" : undefined,
		solo: !["webgl", "context", "download", "quit"].includes(cause),
	});
}

// fail covers a game that has ended or never began. Only the first failure counts, as it causes the rest.
export function fail(cause, detail = "") {
	if (ended) return;
	ended = true;
	explain(cause, detail);
	onButton = () => whenReachable(() => location.reload());
	onSolo = () => whenReachable(() => location.assign(element("solo").href));
}

// lose covers a game that has lost its server and still runs. It calls choose once, with whether to play against bots,
// and the password to try again with. Neither choice needs the page to load again.
export function lose(cause, detail, choose) {
	if (ended) return;
	if (cause === "password" && !password) [cause, detail] = ["needsPassword", ""];
	// A lockout is a refusal. To send the same password after it would use up the next guess.
	if (cause === "password" || cause === "refused") setPassword("");
	explain(cause, detail);

	const resume = solo => {
		if (!element("password").hidden) setPassword(element("password").value);
		uncover();
		choose(solo, password);
	};
	onButton = cause === "version" ? () => whenReachable(() => location.reload()) : () => resume(false);
	onSolo = () => resume(true);
}

export const hasAskedName = () => !!site.load(ASKED_NAME_ITEM);

// askName calls answer once, with what was typed. complaint says what was wrong with the answer before.
export function askName(complaint, answer) {
	show({ sentence: "What should other players call you?", detail: complaint, button: "Join", field: "name" });
	onButton = () => {
		site.keep(ASKED_NAME_ITEM, "yes");
		uncover();
		answer(element("name").value.trim());
	};
}

// notice shows a line over the game, or with "" none.
export function notice(text) { Object.assign(element("notice"), { textContent: text, hidden: !text }); }
