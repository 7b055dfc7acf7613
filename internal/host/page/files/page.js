// Loads the game, and runs it with the flags that the link asks for.

import "./wasm_exec.js";
import { askName, fail, hasAskedName, lose, password, progress, uncover } from "./cover.js";
import { display } from "./display.js";
import { gpu } from "./gpu.js";
import { useMemory } from "./memory.js";
import { net, offer } from "./net.js";
import { site, tab } from "./storage.js";
import { text } from "./text.js";

// A link can set these flags and no others, so it cannot run commands in a player's name.
const FLAGS = ["name", "autoplay", "rtt", "jitter", "loss", "burst", "kbps", "queue", "seed"], SOLO_FLAGS = ["map", "bots"];

// download unpacks the program here if the host is not a game's server, and so may compress nothing.
async function download(served) {
	const response = await fetch(served ? "game.wasm" : "game.wasm.gz", { cache: "no-cache" });
	if (!response.ok) throw new Error(`${response.url}: status ${response.status}`);
	const total = Number(response.headers.get("Unpacked-Length") ?? response.headers.get("Content-Length")), chunks = [];
	for (let reader = response.body.getReader(), bytes = 0, chunk; !(chunk = await reader.read()).done;) {
		chunks.push(chunk.value);
		if (total) progress((bytes += chunk.value.length) / total);
	}
	const packed = chunks[0][0] === 0x1f; // unless the browser has unpacked it
	const stream = new Blob(chunks).stream();
	return new Response(packed ? stream.pipeThrough(new DecompressionStream("gzip")) : stream, { headers: { "Content-Type": "application/wasm" } });
}

function flags(served) {
	const query = new URLSearchParams(location.search), solo = query.has("solo") || !served;
	const given = [...FLAGS, ...solo ? SOLO_FLAGS : []].filter(name => query.has(name)).map(name => `--${name}=${query.get(name)}`);
	return solo ? given : [...given, `--connect=${hindsight.server}`, `--password=${password}`];
}

// The console's last line explains an exit that the program did not.
let lastLine = "";
const write = fs.writeSync;
fs.writeSync = (fd, bytes) => {
	lastLine = new TextDecoder().decode(bytes).trim().split("\n")[0] || lastLine;
	return write(fd, bytes);
};

const REJOIN_ITEM = "hindsight rejoin " + location.pathname;

// What Go calls by name. It adds report(), which returns the counts of --json.
globalThis.hindsight = {
	gpu, display, net, text, uncover, lose, askName, hasAskedName,
	load: site.load,
	keep: site.keep,
	rejoinKey: tab.load(REJOIN_ITEM) ?? "", // Go replaces it at each welcome
	server: `${location.hostname}:${location.port || (location.protocol === "https:" ? 443 : 80)}`,
};

// The key is in storage only between two loads. A duplicate of the tab gets a copy of the storage, and would take the player.
const forgetRejoinKey = () => tab.keep(REJOIN_ITEM, "");
forgetRejoinKey();
addEventListener("pageshow", forgetRejoinKey);
addEventListener("pagehide", () => tab.keep(REJOIN_ITEM, hindsight.rejoinKey));

const failing = cause => error => {
	fail(cause, String(error?.message));
	throw error;
};

const go = new Go();
Object.assign(go.importObject, { gpu, display, net });
const served = await offer().catch(failing("unreachable"));
if (!served) hindsight.server = ""; // the menu then offers no Join
const { instance } = await download(served).then(program => WebAssembly.instantiateStreaming(program, go.importObject)).catch(failing("download"));
useMemory(instance.exports.mem);
go.argv = ["game", ...flags(served)];
go.env = { XDG_CONFIG_HOME: "/" };
go.exit = status => {
	go._resume = () => {}; // timers and sound still call the program, and each call would throw
	go._scheduledTimeouts.clear(); // Go's glue resumes for as long as a timer is listed, which would now be for ever
	const badFlag = status === 2 && lastLine.includes("--help");
	if (status === 0) fail("quit");
	else fail(badFlag ? "link" : "other", lastLine);
};
// An exception in a later frame unwinds the program, which cannot go on.
const resume = go._resume.bind(go);
go._resume = () => {
	try {
		resume();
	} catch (error) {
		failing("other")(error);
	}
};
await go.run(instance).catch(failing("other"));
