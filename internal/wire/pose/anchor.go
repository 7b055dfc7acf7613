package pose

import (
	"math"

	"github.com/hindsight/hindsight/internal/wire/bitio"
)

// An anchor is coded after the pose that it leads to, which says roughly where it starts and how fast it goes.

const (
	atOrder = 2
	// A rate is within half a step of the velocity, and a spin mostly under a turn a second.
	originRateOrder, angleRateOrder = 8, 13
)

func (s Span) expectedRate(place int, now *Words) (rate triple, order int) {
	if place == ofAngles {
		return rate, angleRateOrder
	}
	return stepsOf(vectorOf(now.Velocity, originStepsPerSpeedStep/float64(s.TickRate)), 1<<rateBits), originRateOrder
}

// expectedAt runs the pose back to the anchor's tick, and returns the bits at which the value wraps.
func (s Span) expectedAt(place int, a *Anchor, now *Words) (at triple, wrapBits int) {
	value := now.Origin
	wrapBits = 32
	if place == ofAngles {
		value = now.Angles
		wrapBits = angleBits + atBits
	}
	back := Anchor{a.Kind, int32(s.Tick), triple{value[0] << atBits, value[1] << atBits, value[2] << atBits}, a.Rate}
	return wrapped(stepsOf(back.at(int64(a.Tick)), 1<<atBits), wrapBits), wrapBits
}

func (s Span) writeAnchor(w *bitio.Writer, place int, a *Anchor, now *Words) {
	if !w.Bool(a.Kind != none) {
		return
	}
	w.Bool(a.Kind == spinning)
	w.Uint(uint64(uint32(int32(s.Tick)-a.Tick)), 0)
	rate, order := s.expectedRate(place, now)
	writeSparse(w, minus(a.Rate, rate), order)
	at, wrapBits := s.expectedAt(place, a, now)
	writeSparse(w, wrapped(minus(a.At, at), wrapBits), atOrder)
}

func (s Span) readAnchor(r *bitio.Reader, place int, now *Words) (a Anchor) {
	if !r.Bool() {
		return a
	}
	a.Kind = straight
	if r.Bool() {
		a.Kind = spinning
	}
	a.Tick = int32(s.Tick) - int32(r.Bounded(0, math.MaxUint32))
	rate, order := s.expectedRate(place, now)
	a.Rate = plus(rate, readSparse(r, order))
	at, wrapBits := s.expectedAt(place, &a, now)
	a.At = wrapped(plus(at, readSparse(r, atOrder)), wrapBits)
	return a
}
