package model

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// sample is one clip at one time, and its part in a pose.
type sample struct {
	columns  [][3]int32 // nil for the rest pose
	from, to []float32
	fraction float64
	// weights has its share below the upper body, and on it.
	weights [2]float64
}

// mix is all that a figure is playing. Each play of either layer can be a gait, which is three clips at a time.
type mix struct {
	samples [2 * 3 * len(components.Layer{})]sample
	count   int
}

// ticksOld is negative for a play that has yet to start. It is right while that is within a year or so.
func ticksOld(p *components.Play, at netsync.Time) float64 {
	return float64(int32(at.Tick())-p.StartTick) + float64(at.Fraction())
}

func secondsInto(p *components.Play, ticks float64, tickRate int) float64 {
	return p.FromSeconds + float64(ticks*(1+p.Haste))/float64(max(tickRate, 1))
}

// newestFirst lists the plays in use. At most three of them show at any time.
func newestFirst(layer *components.Layer, waiting *components.Play) (plays [len(components.Layer{}) + 1]*components.Play, count int) {
	if waiting.FadeTicks > 0 {
		plays[0] = waiting
		count++
	}
	for i := range layer {
		if p := &layer[i]; p.StartTick != 0 || *p != (components.Play{}) {
			at := count
			for ; at > 0 && p.StartTick-plays[at-1].StartTick > 0; at-- {
				plays[at] = plays[at-1]
			}
			plays[at] = p
			count++
		}
	}
	return plays, count
}

// fade rises smoothly from 0 to 1.
func fade(ticks float64, p *components.Play) float64 {
	if ticks < 0 {
		return 0
	} else if ticks >= float64(p.FadeTicks) {
		return 1
	}
	t := ticks / float64(p.FadeTicks)
	return float64(t * t * (3 - float64(2*t)))
}

// mix works out the samples. velocity is along the entity's own axes.
func (f *Figure) mix(m *mix, velocity physics.Vec3) {
	bodyShare := 1.0 // of the upper body
	plays, count := newestFirst(&f.Animation.Upper, &f.Animation.NextUpper)
	for i, left := 0, 1.0; i < count && left > 0; i++ {
		p := plays[i]
		c := f.Model.clip(plays[i].Clip)
		ticks := ticksOld(p, f.At)
		weight := float64(left * fade(ticks, p))
		seconds := secondsInto(p, ticks, f.TickRate)
		left -= weight
		if c == nil {
			continue
		}
		if c.once && p.Haste > -1 { // a clip that plays once fades out as it ends
			weight = float64(weight * fade((c.Seconds-seconds)*float64(f.TickRate)/(1+p.Haste), p))
		} else if c.once && p.Haste < -1 {
			weight = float64(weight * fade(-seconds*float64(f.TickRate)/(1+p.Haste), p))
		}
		bodyShare -= weight
		m.play(c, seconds, velocity, [2]float64{0, weight})
	}

	plays, count = newestFirst(&f.Animation.Body, &f.Animation.NextBody)
	left := 1.0
	for i := 0; i < count && left > 0; i++ {
		ticks := ticksOld(plays[i], f.At)
		weight := left
		if i < count-1 {
			weight = float64(left * fade(ticks, plays[i]))
		}
		left -= weight
		seconds := secondsInto(plays[i], max(ticks, 0), f.TickRate)
		m.play(f.Model.clip(plays[i].Clip), seconds, velocity, [2]float64{weight, float64(weight * bodyShare)})
	}
	m.add(nil, 0, [2]float64{left, float64(left * bodyShare)}, 1)
}

func (m *mix) play(c *clip, seconds float64, velocity physics.Vec3, weights [2]float64) {
	if c == nil || c.gait == nil {
		m.add(c, seconds, weights, 1)
		return
	}

	g := c.gait
	pace := min(physics.Vec2{X: velocity.X, Y: velocity.Y}.Len()/g.unitsPerSecond, 1)
	m.add(g.still, seconds, weights, 1-pace)
	if pace == 0 {
		return
	}

	along := g.forward
	across := g.left
	phase := 0.0
	if velocity.X < 0 {
		along = g.back
	}
	if velocity.Y < 0 {
		across = g.right
	}
	if c.Seconds > 0 {
		phase = c.within(seconds) / c.Seconds
	}

	sideways := math.Abs(velocity.Y) / (math.Abs(velocity.X) + math.Abs(velocity.Y))
	m.add(along, float64(phase*along.Seconds), weights, float64(pace*(1-sideways)))
	m.add(across, float64(phase*across.Seconds), weights, float64(pace*sideways))
}

// add takes a nil clip for the rest pose.
func (m *mix) add(c *clip, seconds float64, weights [2]float64, share float64) {
	weights = [2]float64{float64(weights[0] * share), float64(weights[1] * share)}
	if !(weights[0] > 0 || weights[1] > 0) || m.count == len(m.samples) {
		return
	}

	s := &m.samples[m.count]
	s.weights = weights
	m.count++
	if c != nil {
		s.columns = c.columns
		s.from, s.to, s.fraction = c.around(c.within(seconds))
	}
}

// vector mixes a joint's translation or scale.
func (m *mix) vector(index, bodyPart int, path gltf.Path, rest physics.Vec3) (sum physics.Vec3) {
	for i := range m.samples[:m.count] {
		s := &m.samples[i]
		v := rest
		if s.columns != nil && s.columns[index][path] != none {
			at := s.columns[index][path]
			v = vector(s.from[at:]).Lerp(vector(s.to[at:]), s.fraction)
		}
		sum = sum.AddScaled(v, s.weights[bodyPart])
	}
	return sum
}

// rotation mixes a joint's rotation. The result is not normalised.
func (m *mix) rotation(index int, j *joint) (sum physics.Quat) {
	for i := range m.samples[:m.count] {
		s := &m.samples[i]
		q := j.rotation
		weight := s.weights[j.bodyPart]
		if weight == 0 {
			continue
		}
		if s.columns != nil && s.columns[index][gltf.Rotation] != none {
			at := s.columns[index][gltf.Rotation]
			a := (*[4]float32)(s.from[at:])
			b := (*[4]float32)(s.to[at:])
			t := s.fraction
			q = physics.Quat{X: between(a[0], b[0], t), Y: between(a[1], b[1], t), Z: between(a[2], b[2], t), W: between(a[3], b[3], t)}
		}
		if dot(sum, q) < 0 {
			weight = -weight
		}
		sum = physics.Quat{
			X: sum.X + float64(q.X*weight),
			Y: sum.Y + float64(q.Y*weight),
			Z: sum.Z + float64(q.Z*weight),
			W: sum.W + float64(q.W*weight),
		}
	}
	return sum
}

func between(a, b float32, t float64) float64 { return float64(a) + float64((float64(b)-float64(a))*t) }
