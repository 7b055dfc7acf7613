// Draws the lines that the game's own fonts cannot: the page's half of render/internal/glyphs/shaper_js.go.

let context, font, direction;
const families = [];

// A canvas forgets its settings whenever its size changes, so they are set for each use.
function prepared(width = 1, height = 1) {
	context ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
	Object.assign(context.canvas, { width, height });
	return Object.assign(context, { font, direction, textAlign: "left", fillStyle: "white" });
}

export const text = {
	// addFont takes the game's fonts in order. The browser's own stand in for one that it cannot read.
	addFont(file) {
		const family = `hindsight-${families.length}`;
		const face = new FontFace(family, file);
		face.loaded.catch(() => {});
		document.fonts.add(face);
		families.push(family);
	},
	choose(index, pixels, rightToLeft) {
		font = `${pixels}px ${[families[index], ...families, "sans-serif"].join(", ")}`;
		direction = rightToLeft ? "rtl" : "ltr";
	},
	advance: line => Math.round(prepared().measureText(line).width),
	// draw returns a byte of cover for each pixel. An emoji's colours become shades, and black keeps a quarter.
	draw(line, x, y, width, height) {
		prepared(width, height).fillText(line, x, y);
		const rgba = context.getImageData(0, 0, width, height).data;
		const mask = new Uint8Array(width * height);
		for (let i = 0; i < mask.length; i++) {
			const shade = (rgba[4 * i] + rgba[4 * i + 1] + rgba[4 * i + 2] + 255) / 4;
			mask[i] = shade * rgba[4 * i + 3] / 255;
		}
		return mask;
	},
};
