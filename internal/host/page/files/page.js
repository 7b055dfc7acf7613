// Loads the game, and runs it with the flags that the link asks for.

import { fail, password, progress, uncover } from "./cover.js";
import { display } from "./display.js";
import { gpu } from "./gpu.js";
import { useMemory } from "./memory.js";
import { net, offer } from "./net.js";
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
	return solo ? given : [...given, `--connect=${hindsight.server}`, `--password=${password()}`];
}

// The console's last line explains an exit that the program did not.
let lastLine = "";
const write = fs.writeSync;
fs.writeSync = (fd, bytes) => {
	lastLine = new TextDecoder().decode(bytes).trim().split("\n")[0] || lastLine;
	return write(fd, bytes);
};

// What Go calls by name. It adds report(), which returns the counts of --json.
globalThis.hindsight = {
	gpu, display, net, text, fail, uncover,
	// Storage throws where the player has blocked it.
	load(name) { try { return localStorage.getItem(name); } catch { return null; } },
	keep(name, text) { try { localStorage.setItem(name, text); return true; } catch { return false; } },
	server: `${location.hostname}:${location.port || (location.protocol === "https:" ? 443 : 80)}`,
};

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
go.exit = status => status === 0 ? fail("quit") : fail(status === 2 && lastLine.includes("--help") ? "link" : "other", lastLine);
await go.run(instance).catch(failing("other"));
