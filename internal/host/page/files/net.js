// WebTransport, and WebSocket where that fails: the page's half of netsync/transport/browser. This file moves bytes
// and notes when they came. Go divides them into frames.

import { fail, notice } from "./cover.js";
import { bytesAt, heap } from "./memory.js";

const OFFER_VERSION = 1;
const NOTHING = 0, DATAGRAM = 1, STREAM = 2, END = 3; // what receive can return
const DIAL_MILLIS = 5000, CLOSE_MILLIS = 2000;
const MAX_DATAGRAMS_OUT = 32, MAX_QUEUED_BYTES = 8 << 20;

// offer returns how to reach this page's server, or null if the page lies on a host that has none.
export async function offer() {
	const response = await fetch("join", { cache: "no-store", signal: AbortSignal.timeout(4 * DIAL_MILLIS) });
	if (response.status >= 500) throw new Error(`the server answered with status ${response.status}`);
	const body = await response.json().catch(() => null);
	return body?.hindsight ? body : null;
}

// inTime waits in short steps, so that a stall of the page's own is not held against the server.
function inTime(promise, millis) {
	const step = 250;
	return new Promise((resolve, reject) => {
		const timer = setInterval(() => (millis -= step) <= 0 && settle(reject)(new Error("no answer")), step);
		const settle = how => result => {
			clearInterval(timer);
			how(result);
		};
		promise.then(settle(resolve), settle(reject));
	});
}

class Connection {
	arrivals = [];
	queuedBytes = 0;

	// stayAwake holds a lock until the connection is hung up. Chrome does not freeze a hidden tab that holds one.
	stayAwake() {
		const hungUp = new Promise(resolve => { this.maySleep = resolve; });
		navigator.locks?.request("hindsight match", { mode: "shared" }, () => hungUp).catch(() => {});
	}

	arrive(kind, bytes = new Uint8Array()) {
		if (this.queuedBytes > MAX_QUEUED_BYTES) kind = END; // Go has stopped reading
		if (this.arrivals.at(-1)?.kind === END) return;
		this.arrivals.push({ kind, bytes: kind === END ? new Uint8Array() : bytes, at: performance.now() });
		this.queuedBytes += bytes.length;
	}
}

class Transport extends Connection {
	async open({ host, port, hashes }) {
		const serverCertificateHashes = hashes.map(hash => ({ algorithm: "sha-256", value: Uint8Array.from(atob(hash), c => c.charCodeAt(0)) }));
		this.session = new WebTransport(`https://${host}:${port}/`, { serverCertificateHashes, congestionControl: "low-latency" });
		this.session.closed.catch(() => {}); // the end of the stream says as much
		await this.session.ready;
		const { datagrams } = this.session, stream = await this.session.createBidirectionalStream();
		datagrams.incomingHighWaterMark = datagrams.incomingMaxBufferedDatagrams = 256;
		datagrams.outgoingMaxAge = 100;
		this.datagrams = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
		this.stream = stream.writable.getWriter();
		this.datagramsOut = this.backlog = 0;
		this.read(datagrams.readable, DATAGRAM);
		this.read(stream.readable, STREAM).then(() => this.arrive(END));
	}

	async read(readable, kind) {
		try {
			for (let reader = readable.getReader(), chunk; !(chunk = await reader.read()).done;) this.arrive(kind, chunk.value);
		} catch { /* the session has ended */ }
	}

	sendDatagram(bytes) {
		if (this.datagramsOut === MAX_DATAGRAMS_OUT) return;
		const sent = () => this.datagramsOut--;
		this.datagramsOut++;
		this.datagrams.write(bytes.slice()).then(sent, sent);
	}

	send(bytes) {
		const { length } = bytes, sent = () => this.backlog -= length;
		this.backlog += length;
		this.stream.write(bytes.slice()).then(sent, sent);
	}

	close() { this.session?.close(); }
}

class Socket extends Connection {
	open() {
		return new Promise((resolve, reject) => {
			this.socket = new WebSocket(new URL("join", location.href).href.replace(/^http/, "ws"));
			this.socket.binaryType = "arraybuffer";
			this.socket.onopen = resolve;
			this.socket.onmessage = e => this.arrive(STREAM, new Uint8Array(e.data));
			this.socket.onclose = () => {
				this.arrive(END);
				reject(new Error("the WebSocket was refused"));
			};
		});
	}

	get backlog() { return this.socket.bufferedAmount; }
	send(bytes) { if (this.socket.readyState === WebSocket.OPEN) this.socket.send(bytes.slice()); }
	close() { this.socket?.close(1000); }
}

const connections = new Map();
let lastID = 0;

async function opened(connection, offered, millis) {
	try {
		await inTime(connection.open(offered), millis);
		connection.idleMillis = offered.idleMillis ?? 0;
		return connection;
	} catch (error) {
		connection.close();
		throw error;
	}
}

async function connect() {
	const offered = await offer();
	if (!offered) throw new Error("this page has no server");
	if (offered.hindsight !== OFFER_VERSION) {
		fail("version");
		throw new Error("the server is of another version");
	}
	let why = isSecureContext ? "this browser has no WebTransport" : "this link is plain http";
	if (globalThis.WebTransport) {
		// For WebTransport a browser tries only one address of localhost, which is ::1.
		const hosts = location.hostname === "localhost" ? ["127.0.0.1", "localhost"] : [location.hostname];
		for (const host of hosts) {
			try {
				return [await opened(new Transport(), { ...offered, host }, DIAL_MILLIS), ""];
			} catch {
				why = "UDP does not get through";
			}
		}
	}
	return [await opened(new Socket(), offered, 4 * DIAL_MILLIS), `On TCP, as ${why}: a lost packet will cause a stutter.`];
}

export const net = {
	// dial calls done with a connection's number, whether it is the fallback and the server's idle timeout, or with 0 and
	// the failure.
	dial(done) {
		connect().then(([connection, warning]) => {
			connections.set(++lastID, connection);
			connection.stayAwake();
			notice(warning);
			done(lastID, connection instanceof Socket, connection.idleMillis);
		}, error => done(0, String(error?.message)));
	},
	// receive moves the next arrival, or as much of it as there is room for, and notes its length and age in milliseconds.
	receive(id, into, room, notes) {
		const connection = connections.get(id), next = connection.arrivals[0];
		if (!next) return NOTHING;
		const part = next.bytes.subarray(0, room);
		heap().u8.set(part, into);
		heap().f64[notes / 8] = part.length;
		heap().f64[notes / 8 + 1] = performance.now() - next.at;
		connection.queuedBytes -= part.length;
		if (next.bytes.length > room) next.bytes = next.bytes.subarray(room);
		else connection.arrivals.shift();
		return next.kind;
	},
	sendDatagram(id, start, length) { connections.get(id).sendDatagram(bytesAt(start, length)); },
	send(id, start, length) { connections.get(id).send(bytesAt(start, length)); },
	backlog: id => connections.get(id).backlog,
	// hangUp leaves the last bytes time to arrive, if they are to linger.
	hangUp(id, linger) {
		const connection = connections.get(id);
		connections.delete(id);
		connection.maySleep();
		notice("");
		setTimeout(() => connection.close(), linger ? CLOSE_MILLIS : 0);
	},
};

// A page that goes away says so, or its player would stand in the match until the server gave up on it.
addEventListener("pagehide", () => connections.forEach(connection => connection.close()));
