// What the page remembers. Where the player has blocked storage, the browser throws, and nothing is remembered.

function store(open) {
	return {
		load(name) {
			try {
				return open().getItem(name);
			} catch {
				return null;
			}
		},
		// keep reports whether it could.
		keep(name, text) {
			try {
				open().setItem(name, text);
				return true;
			} catch {
				return false;
			}
		},
	};
}

export const site = store(() => localStorage);

// This lasts until the tab closes.
export const tab = store(() => sessionStorage);
