// What the page itself says: progress, notices and failures. All of it is set as text, never as markup.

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

// The password lasts as long as the tab, and never enters the address. Storage throws where the player has blocked it.
const passwordKey = "hindsight password " + location.pathname;

export function password() {
	try { return sessionStorage.getItem(passwordKey) ?? ""; } catch { return ""; }
}

element("cover").onsubmit = e => {
	e.preventDefault();
	try {
		if (!element("password").hidden) sessionStorage.setItem(passwordKey, element("password").value);
		location.reload();
	} catch {
		element("detail").textContent = "Allow this site to store data, or it cannot send the password.";
	}
};

export function progress(share) { element("progress").value = share; }

let failed = false;

export function uncover() { element("cover").hidden = !failed; }

// fail covers the game for good. Only the first failure counts, as it causes the rest.
export function fail(cause, detail = "") {
	if (failed) return;
	failed = true;
	if (cause === "password" && !password()) cause = "needsPassword";
	element("cover").dataset.cause = cause;
	element("sentence").textContent = SENTENCES[cause] ?? SENTENCES.other;
	element("detail").textContent = detail;
	element("again").textContent = BUTTONS[cause] ?? "Try again";
	element("password").hidden = cause !== "password" && cause !== "needsPassword";
	element("solo").hidden = ["webgl", "context", "download", "quit"].includes(cause);
	element("progress").hidden = true;
	element("cover").hidden = element("choices").hidden = false;
	element("password").focus();
}

// notice shows a line over the game, or with "" none.
export function notice(text) { Object.assign(element("notice"), { textContent: text, hidden: !text }); }
