// Starts the page. This is no module, so it runs, and can say what is wrong, even where modules do not load.
"use strict";

{
	const refreshed = new Set();

	// refresh brings the browser's copy of a file up to date, and those of the scripts that it names. A static host lets
	// browsers keep files for hours, and an old script does not fit a new program.
	const refresh = async name => {
		if (refreshed.has(name)) return;
		refreshed.add(name);
		const response = await fetch(name, { cache: "no-cache" });
		if (!response.ok) throw new Error(`${response.url}: status ${response.status}`);
		const text = await response.text();
		const neverStale = response.headers.get("Cache-Control")?.includes("no-cache");
		if (neverStale) return;
		await Promise.all([...text.matchAll(/"\.\/(\w+\.js)"/g)].map(([, script]) => refresh(script)));
	};

	const explain = error => {
		const element = id => document.getElementById(id);
		if (element("cover").dataset.cause) return; // the page has its own words for it
		const sandboxed = origin === "null";
		element("cover").dataset.cause = sandboxed ? "sandbox" : "download";
		element("sentence").textContent = sandboxed
			? "This game cannot run inside this frame, or from a file. Open its link in a tab of its own."
			: "The game could not be loaded. Check your connection, and reload the page.";
		element("detail").textContent = String(error?.message);
		element("progress").hidden = true;
		element("cover").hidden = false;
	};

	Promise.all(["page.js", "page.css"].map(refresh)).then(() => import("./page.js")).catch(explain);
}
