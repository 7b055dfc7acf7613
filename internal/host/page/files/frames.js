// Wakes the program for each frame: with the display, or from a worker while the tab is hidden and gets no frames.

const metronome = new Worker("./metronome.js");
let waiting, requested = false, due = 0, periodMillis = 0;

function wake() {
	const resume = waiting;
	waiting = undefined;
	resume?.();
}

function request() {
	if (requested) return;
	requested = true;
	requestAnimationFrame(now => {
		requested = false;
		if (now < due - 1) return request();
		due = Math.max(due + periodMillis, now);
		wake();
	});
}

const follow = () => metronome.postMessage(document.hidden);
metronome.onmessage = () => document.hidden && wake();
document.addEventListener("visibilitychange", follow);
follow();

// nextFrame calls resume once. Frames average at least so many milliseconds apart.
export function nextFrame(resume, millis) {
	[waiting, periodMillis] = [resume, millis];
	request();
}
