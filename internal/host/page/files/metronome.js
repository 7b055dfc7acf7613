// A worker, whose timer keeps its rate in a hidden tab.

let timer;
onmessage = ({ data: on }) => {
	clearInterval(timer);
	if (on) timer = setInterval(() => postMessage(0), 1000 / 60);
};
