package gamepacket

// windowPackets is how far a packet may be overtaken.
const windowPackets = 256

// window remembers which counters have arrived. They start at one.
type window struct {
	newest uint64
	seen   [windowPackets / 64]uint64
}

func (w *window) oldest() uint64 { return max(w.newest, windowPackets) - windowPackets + 1 }

func (w *window) fresh(counter uint64) bool {
	return counter > w.newest || counter >= w.oldest() && w.seen[counter%windowPackets/64]>>(counter%64)&1 == 0
}

func (w *window) add(counter uint64) {
	for skipped := w.newest + 1; skipped < min(counter, w.newest+1+windowPackets); skipped++ {
		w.seen[skipped%windowPackets/64] &^= 1 << (skipped % 64)
	}
	w.seen[counter%windowPackets/64] |= 1 << (counter % 64)
	w.newest = max(w.newest, counter)
}
