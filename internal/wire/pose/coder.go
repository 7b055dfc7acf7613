package pose

import (
	"math"
	"math/bits"

	"github.com/hindsight/hindsight/internal/wire/bitio"
)

// Words is the start of a components.Published as the schema quantises it.
type Words struct{ Velocity, Origin, Angles triple }

// State is what this package codes of an entity.
type State struct {
	Words
	Course
}

// Span is the time from a baseline to the state that is coded against it.
type Span struct {
	// Tick is the state's. Ticks is zero if the baseline is too old for its velocity to say anything.
	Tick, Ticks int64
	TickRate    int
}

// originStepsPerSpeedStep is how far one step of velocity goes in a second.
const originStepsPerSpeedStep = 32

// travelled returns the origin that the mean of two velocities leads to.
func (s Span) travelled(base *Words, velocity triple) (origin triple) {
	if s.Ticks == 0 {
		return base.Origin
	}
	per := 2 * int64(s.TickRate)
	for i := range origin {
		way := (int64(base.Velocity[i]) + int64(velocity[i])) * originStepsPerSpeedStep * s.Ticks
		half := per / 2
		if way < 0 {
			half = -half
		}
		origin[i] = base.Origin[i] + int32((way+half)/per)
	}
	return origin
}

// turned returns the baseline's velocity, turned as its heading has: that is how walkers and vehicles go.
func turned(base *Words, angles triple) triple {
	yaw := wrapped(minus(angles, base.Angles), angleBits)[1]
	if yaw == 0 || angles[2] != 0 || base.Velocity[0]|base.Velocity[1] == 0 {
		return base.Velocity
	}
	return stepsOf(vectorOf(base.Velocity, 1).RotateZ(float64(float64(yaw)*degreesPerStep)), 1)
}

// orders returns the Golomb orders of a change of angles, of velocity and of origin.
func (s Span) orders() (angles, velocity, origin int) {
	if s.Ticks == 0 {
		const anglesOrder, velocityOrder, originOrder = 7, 4, 8
		return anglesOrder, velocityOrder, originOrder
	}
	age := bits.Len64(uint64(s.Ticks * 60 / int64(s.TickRate))) // 1 for a sixtieth of a second, and one more for each doubling
	return age + 1, age, max(age-3, 0)
}

// guesses holds two predictions of three words. Where there is only one, first equals second.
type guesses struct {
	first, second triple
	// hasChoice is set if the stream says which was taken.
	hasChoice               bool
	firstOrder, secondOrder int
	bits                    int // that the words wrap at
}

func (s Span) guessAngles(base *State) guesses {
	order, _, _ := s.orders()
	g := guesses{first: base.Angles, second: base.Angles, secondOrder: order, bits: angleBits}
	if anchor := &base.Anchors[ofAngles]; anchor.Kind != none {
		g.first = wrapped(stepsOf(anchor.at(s.Tick), 1), angleBits)
		g.hasChoice = true
	}
	return g
}

func (s Span) guessVelocity(base *State, angles triple) guesses {
	_, order, _ := s.orders()
	g := guesses{first: base.Velocity, second: base.Velocity, firstOrder: max(order-2, 0), secondOrder: order, bits: 32}
	if base.Anchors[ofOrigin].Kind == none {
		g.first = turned(&base.Words, angles)
	}
	g.hasChoice = g.first != g.second
	if angles[2] != 0 { // what tumbles is seldom steered
		g.secondOrder = g.firstOrder
	}
	return g
}

func (s Span) guessOrigin(base *State, velocity triple) guesses {
	_, _, order := s.orders()
	g := guesses{second: s.travelled(&base.Words, velocity), secondOrder: order, bits: 32}
	g.first = g.second
	if base.Anchors[ofOrigin].Kind != none {
		g.first = stepsOf(base.Anchors[ofOrigin].at(s.Tick), 1)
		g.hasChoice = true
	}
	return g
}

// write codes three words as 0 for the first guess itself, or 1, which guess if there are two, and the difference.
func (g *guesses) write(w *bitio.Writer, value triple) {
	if !w.Bool(value != g.first) {
		return
	}

	var off, first triple
	difference(&off, &value, &g.second, g.bits)
	if g.hasChoice {
		difference(&first, &value, &g.first, g.bits)
		if !w.Bool(cost(&first, g.firstOrder) > cost(&off, g.secondOrder)) {
			writeSparse(w, first, g.firstOrder)
			return
		}
	}
	writeSparse(w, off, g.secondOrder)
}

// difference is wrapped(minus(a, b), bits), without the copies.
func difference(into, a, b *triple, bits int) {
	spare := uint(32-bits) & 31
	into[0] = (a[0] - b[0]) << spare >> spare
	into[1] = (a[1] - b[1]) << spare >> spare
	into[2] = (a[2] - b[2]) << spare >> spare
}

func (g *guesses) read(r *bitio.Reader) triple {
	if !r.Bool() {
		return g.first
	}
	guess := g.second
	order := g.secondOrder
	if g.hasChoice && !r.Bool() {
		guess = g.first
		order = g.firstOrder
	}
	return wrapped(plus(guess, readSparse(r, order)), g.bits)
}

func magnitude(change int32) uint64 { return uint64(max(int64(change), -int64(change)) - 1) }

func cost(off *triple, order int) (count int) {
	for _, change := range off {
		if change != 0 {
			count += 2*bits.Len64(magnitude(change)+1<<(order&63)) - order
		}
	}
	return count
}

func writeSparse(w *bitio.Writer, off triple, order int) {
	for _, change := range off {
		if change == 0 {
			w.Exact(0, 1)
		} else {
			w.Prefixed(uint64(uint32(change)>>31)<<1|1, 2, magnitude(change), order)
		}
	}
}

func readSparse(r *bitio.Reader, order int) (off triple) {
	for i := range off {
		if !r.Bool() {
			continue
		}
		negative := r.Bool()
		off[i] = int32(r.Bounded(order, math.MaxInt32) + 1)
		if negative {
			off[i] = -off[i]
		}
	}
	return off
}

// Write codes a state against a baseline, and whether more of the entity has changed and is to follow. An entity
// that holds its course takes one bit.
func (s Span) Write(w *bitio.Writer, base, state *State, more bool) {
	angles := s.guessAngles(base)
	velocity := s.guessVelocity(base, state.Angles)
	origin := s.guessOrigin(base, state.Velocity)
	anchored := base.Anchors != state.Anchors
	if origin.hasChoice && !w.Bool(more || anchored || state.Words != Words{velocity.first, origin.first, angles.first}) {
		return
	}

	angles.write(w, state.Angles)
	velocity.write(w, state.Velocity)
	origin.write(w, state.Origin)
	if !w.Bool(more || anchored) || !w.Bool(anchored) {
		return
	}

	w.Bool(more)
	for place := range state.Anchors {
		if anchor := &state.Anchors[place]; w.Bool(*anchor != base.Anchors[place]) {
			s.writeAnchor(w, place, anchor, &state.Words)
		}
	}
}

// Read decodes what Write wrote.
func (s Span) Read(r *bitio.Reader, base, state *State) (more bool) {
	angles := s.guessAngles(base)
	state.Course = base.Course
	if base.Anchors[ofOrigin].Kind != none && !r.Bool() {
		state.Words = Words{base.Velocity, s.guessOrigin(base, base.Velocity).first, angles.first}
		return false
	}

	state.Angles = angles.read(r)
	velocity := s.guessVelocity(base, state.Angles)
	state.Velocity = velocity.read(r)
	origin := s.guessOrigin(base, state.Velocity)
	state.Origin = origin.read(r)

	more = r.Bool()
	if !more || !r.Bool() {
		return more
	}
	more = r.Bool()
	for place := range state.Anchors {
		if r.Bool() {
			state.Anchors[place] = s.readAnchor(r, place, &state.Words)
		}
	}
	return more
}
