// Package pose codes published poses, which are most of what a server sends. It loses nothing: each is coded as its
// difference from a guess that both ends can make, from the baseline alone.
package pose

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

// Course predicts an entity's pose. The server makes one while the entity moves or turns steadily. It is more precise
// than the pose, so it rounds to exactly the pose for hundreds of ticks. Nothing but the coding depends on it.
type Course struct {
	_       struct{}  `net:"others"`
	Anchors [2]Anchor // of the origin, and of the angles
}

// Anchor is a value at a tick and its rate of change, in fractions of the pose's steps. The zero Anchor is none.
type Anchor struct {
	Kind     Kind
	Tick     int32 // its low bits
	At, Rate triple
}

// Kind says how an anchor is extrapolated.
type Kind = int32

const (
	none Kind = iota
	// straight adds the rate to each of the three values.
	straight
	// spinning turns angles about the rate, as an axis in the world.
	spinning
)

// The places of the anchors.
const (
	ofOrigin = iota
	ofAngles
)

// An anchor's value has atBits of fraction below one step. Its rate, in steps a tick, has rateBits.
const (
	atBits, rateBits = 4, 11
	angleBits        = 11
	degreesPerStep   = 360.0 / (1 << angleBits)
)

type triple = [3]int32

func vectorOf(t triple, unit float64) physics.Vec3 {
	return physics.Vec3{X: float64(t[0]), Y: float64(t[1]), Z: float64(t[2])}.Scale(unit)
}

// stepsOf is safe for any value, as a course may come from a dishonest server.
func stepsOf(v physics.Vec3, perUnit float64) triple {
	const limit = 1 << 52
	round := func(value float64) int32 {
		return int32(int64(math.RoundToEven(min(max(float64(value*perUnit), -limit), limit))))
	}
	return triple{round(v.X), round(v.Y), round(v.Z)}
}

func turnOf(steps physics.Vec3) physics.Quat {
	degrees := steps.Scale(degreesPerStep)
	return physics.Angles{Pitch: degrees.X, Yaw: degrees.Y, Roll: degrees.Z}.Quat()
}

// at returns the anchor's value at a tick, in steps.
func (a *Anchor) at(tick int64) physics.Vec3 {
	from := vectorOf(a.At, 1.0/(1<<atBits))
	way := vectorOf(a.Rate, float64(int32(tick)-a.Tick)/(1<<rateBits))
	if a.Kind != spinning {
		return from.Add(way)
	}
	angles := physics.QuatAbout(way.Scale(degreesPerStep)).Mul(turnOf(from)).Angles()
	return physics.Vec3{X: angles.Pitch, Y: angles.Yaw, Z: angles.Roll}.Scale(1 / degreesPerStep)
}

func wrapped(t triple, bits int) triple {
	spare := uint(32-bits) & 31
	return triple{t[0] << spare >> spare, t[1] << spare >> spare, t[2] << spare >> spare}
}

func plus(a, b triple) triple  { return triple{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func minus(a, b triple) triple { return triple{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
