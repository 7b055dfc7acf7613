package pose

import (
	"testing"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/physics"
)

func roundTrip(t *testing.T, s Span, base, state *State, more bool) (bits int) {
	t.Helper()
	var w bitio.Writer
	s.Write(&w, base, state, more)
	var read State
	r := bitio.NewReader(w.AppendTo(nil))
	if gotMore := s.Read(&r, base, &read); r.Err() != nil || r.Position() != w.Len() || read != *state || gotMore != more {
		t.Fatalf("%+v against %+v reads as %+v (%v)", *state, *base, read, r.Err())
	}
	return w.Len()
}

func TestAnyStateSurvivesAgainstAnyBaseline(t *testing.T) {
	r := physics.NewRand(1, 0)
	some := func(wrapBits int) (v triple) {
		for i := range v {
			v[i] = int32(r.IntN(1<<30)*4) >> r.IntN(33)
		}
		return wrapped(v, wrapBits)
	}
	state := func() (s State) {
		s.Words = Words{some(32), some(32), some(angleBits)}
		for place, wrapBits := range []int{32, angleBits + atBits} {
			if kind := Kind(r.IntN(3)); kind != none {
				s.Anchors[place] = Anchor{kind, some(32)[0], some(wrapBits), some(32)}
			}
		}
		return s
	}
	for i := range 20_000 {
		base, next := state(), state()
		if i%2 == 0 {
			next.Course = base.Course
		}
		roundTrip(t, Span{int64(r.IntN(1 << 30)), int64(r.IntN(61)), 60}, &base, &next, i%3 == 0)
	}
}

// meanBits follows a motion for ten seconds, coded against the tick before.
func meanBits(t *testing.T, at func(seconds float64) (physics.Vec3, physics.Angles)) float64 {
	var tracker Tracker
	var base, state State
	total := 0
	for tick := range int64(600) {
		origin, angles := at(float64(tick) / 60)
		ahead, _ := at(float64(tick+1) / 60)
		turn := physics.Vec3{X: angles.Pitch, Y: angles.Yaw, Z: angles.Roll}
		state.Words = Words{stepsOf(ahead.Sub(origin), 60.0/4), stepsOf(origin, 8), wrapped(stepsOf(turn, 1/degreesPerStep), angleBits)}
		if tick%LookSnapshots == 0 {
			tracker.Look(&state.Course, origin, angles, tick, LookSnapshots)
		}
		total = total + roundTrip(t, Span{tick, 1, 60}, &base, &state, false)
		base = state
	}
	return float64(total) / 600
}

func TestASteadyMotionCostsAFewBits(t *testing.T) {
	for name, turn := range map[string]physics.Vec3{"sliding": {}, "turning": {Z: 100}, "tumbling": {X: 40, Y: -25, Z: 30}} {
		bits := meanBits(t, func(seconds float64) (physics.Vec3, physics.Angles) {
			return physics.Vec3{X: 31.7, Y: -113.3, Z: 7.1}.Scale(seconds), physics.QuatAbout(turn.Scale(seconds)).Angles()
		})
		if bits > 4 {
			t.Errorf("%s takes %.1f bits a pose", name, bits)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte{0xff, 0x7f, 0x35, 0x91, 0xee, 0x44, 0x13, 0xf7, 0xff, 0x55, 0x21})
	f.Fuzz(func(t *testing.T, data []byte) {
		var base, state State
		for r := bitio.NewReader(data); r.Err() == nil; base = state {
			(Span{1000, 3, 60}).Read(&r, &base, &state)
			if state.Angles != wrapped(state.Angles, angleBits) {
				t.Fatalf("the angles %v are out of range", state.Angles)
			}
		}
	})
}
