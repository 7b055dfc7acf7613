package view

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	maxEffects = 256
	maxDebris  = 128
	markLife   = 12 * time.Second
	debrisLife = 2500 * time.Millisecond
	// Debris falls at debrisGravity units a second squared, and keeps debrisBounce of its speed off a wall.
	debrisGravity = 800
	debrisBounce  = 0.45
	// tracerSpeed, in units a second, is only for the look: the bullet has already hit.
	tracerSpeed = 7000
)

type effectKind uint8

const (
	tracer effectKind = iota
	railTrail
	blast
	warp
)

// effect is drawn from its age alone. key is that of the event that made it, so that it can be withdrawn.
type effect struct {
	kind     effectKind
	key      uint64
	from, to vec
	radius   float64
	color    render.Color
	born     moment
	life     time.Duration
}

type mark struct {
	key          uint64
	at, normal   vec
	radius, turn float64
	born         moment
}

// fragment is a piece of a robot.
type fragment struct {
	at, velocity, size vec
	tumble             float64
	style              render.Style
	born               moment
}

// push appends, dropping the oldest beyond a limit.
func push[T any](list []T, item T, limit int) []T {
	if len(list) >= limit {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}

func (v *stage) show(e effect) {
	e.born = v.now()
	v.effects = push(v.effects, e, maxEffects)
}

func (v *stage) scorch(key uint64, at, normal vec, radius float64) {
	v.marks = push(v.marks, mark{key, at, normal, radius, v.random.Range(0, 360), v.now()}, render.MaxMarks)
}

func (v *stage) sparks(at, normal vec, color render.Color, count int) {
	v.particles.Emit(render.Burst{
		Sprite: render.SpriteGlow, Count: count, Position: at.Add(normal), Velocity: normal.Scale(110), Speed: 170, Gravity: 600,
		Life: 300 * time.Millisecond, Radius: 1.1, Color: color.Mix(white, 0.4), EndColor: color, Streak: 25 * time.Millisecond,
	})
}

func (v *stage) explode(key uint64, at vec) {
	v.show(effect{kind: blast, key: key, from: at, radius: 110, color: flame, life: 380 * time.Millisecond})
	v.particles.Emit(render.Burst{
		Sprite: render.SpriteSmoke, Count: 9, Position: at, Scatter: 22, Speed: 90, Velocity: vec{Z: 40}, Drag: 2,
		Life: 1200 * time.Millisecond, Radius: 18, Growth: 30,
		Color: render.RGB(0xff9a40).Fade(0.8), EndColor: render.RGB(0x26262b).Fade(0.7),
	})
	v.particles.Emit(render.Burst{
		Sprite: render.SpriteGlow, Count: 12, Position: at, Scatter: 14, Speed: 210, Drag: 5,
		Life: 420 * time.Millisecond, Radius: 22, Growth: 16, Color: amber, EndColor: blood,
	})
	v.particles.Emit(render.Burst{
		Sprite: render.SpriteGlow, Count: 36, Position: at, Speed: 560, Gravity: 600, Drag: 1.5,
		Life: 700 * time.Millisecond, Radius: 1.6, Color: amber.Mix(white, 0.5), EndColor: flame, Streak: 35 * time.Millisecond,
	})
}

// shatter breaks a robot that has died.
func (v *stage) shatter(a *actor) {
	v.playFrom(a, sounds().death, 1, 0)
	if a.entity == v.subject {
		return
	}

	const fragments = 7
	styles := [...]render.Style{paint(a.color), paint(white), gunmetal}
	for i := range fragments {
		scatter := vec{X: v.random.Range(-1, 1), Y: v.random.Range(-1, 1), Z: v.random.Range(-0.5, 1.5)}
		v.debris = push(v.debris, fragment{
			at:       a.pose.Origin.AddScaled(scatter, 10),
			velocity: a.pose.Velocity.Scale(0.5).AddScaled(scatter, 190),
			size:     vec{X: v.random.Range(3, 6), Y: v.random.Range(2, 5), Z: v.random.Range(1, 2)},
			tumble:   v.random.Range(0, 360),
			style:    styles[i%len(styles)],
			born:     v.now(),
		}, maxDebris)
	}
	v.show(effect{kind: blast, from: a.pose.Origin, radius: 60, color: a.color, life: 300 * time.Millisecond})
	v.sparks(a.pose.Origin, vec{Z: 1}, a.color, 30)
}

func (v *stage) ageEffects() {
	v.particles.Advance(v.Elapsed)
	v.effects = slices.DeleteFunc(v.effects, func(e effect) bool { return v.left(e.born, e.life) == 0 })
	v.marks = slices.DeleteFunc(v.marks, func(m mark) bool { return v.left(m.born, markLife) == 0 })
	v.debris = slices.DeleteFunc(v.debris, func(d fragment) bool { return v.left(d.born, debrisLife) == 0 })
	for i := range v.debris {
		v.moveFragment(&v.debris[i])
	}
}

func (v *stage) moveFragment(d *fragment) {
	seconds := v.Elapsed.Seconds()
	d.velocity.Z -= debrisGravity * seconds
	to := d.at.AddScaled(d.velocity, seconds)
	hit := v.Trace(physics.Sweep{From: d.at, To: to, Box: physics.Box{}.Grow(2), Layers: physics.LayerSolid})

	d.tumble += 3 * d.at.Dist(hit.End)
	d.at = hit.End
	if hit.Fraction < 1 {
		reflected := d.velocity.AddScaled(hit.Normal, -2*d.velocity.Dot(hit.Normal))
		d.velocity = reflected.Scale(debrisBounce)
	}
}

func (v *stage) drawEffects(f *render.Frame) {
	for _, m := range v.marks {
		f.Decal(render.SpriteScorch, m.at, m.normal, m.radius, m.turn, night.Fade(0.85*min(3*v.left(m.born, markLife), 1)))
	}
	for _, d := range v.debris {
		f.Push(d.at, physics.Angles{Pitch: d.tumble, Yaw: 0.7 * d.tumble})
		f.Box(vec{}, d.size.Scale(min(4*v.left(d.born, debrisLife), 1)), d.style)
		f.Pop()
	}
	f.Particles(&v.particles)

	for i := range v.effects {
		e := &v.effects[i]
		left := v.left(e.born, e.life)
		switch e.kind {
		case tracer:
			drawTracer(f, e, left)
		case railTrail:
			drawRail(f, e, left)
		case blast:
			drawBlast(f, e, left)
		case warp:
			drawWarp(f, e, left)
		}
	}
}

// drawTracer slides a streak from the muzzle to the target.
func drawTracer(f *render.Frame, e *effect, left float64) {
	const headStartUnits, streakUnits = 90, 220
	length := max(e.from.Dist(e.to), 1)
	headUnits := headStartUnits + (1-left)*length
	tail := e.from.Lerp(e.to, max(headUnits-streakUnits, 0)/length)
	head := e.from.Lerp(e.to, min(headUnits/length, 1))
	f.Beam(tail, head, e.radius, e.color)
}

func drawBlast(f *render.Frame, e *effect, left float64) {
	f.Billboard(render.SpriteGlow, e.from, e.radius*(1-0.5*left), 0, e.color.Mix(white, 0.4*left).Fade(left))
	f.Billboard(render.SpriteRing, e.from, e.radius*(1-left*left), 0, e.color.Fade(0.6*left))
	f.Light(e.from, 3.2*e.radius, render.Color{R: e.color.R, G: e.color.G, B: e.color.B, A: float32(2 * left)})
}

// drawWarp is a column of light, with a ring on the floor.
func drawWarp(f *render.Frame, e *effect, left float64) {
	f.Beam(e.from.Add(vec{Z: -24}), e.from.Add(vec{Z: 40 + 50*(1-left)}), 44*left, e.color.Fade(0.7*left))
	f.Decal(render.SpriteRing, e.from.Add(vec{Z: -23}), vec{Z: 1}, 20+30*(1-left), 0, e.color.Fade(left))
	f.Light(e.from, 180, e.color.Fade(left))
}

// drawRail is a white core in a coil that widens as it fades.
func drawRail(f *render.Frame, e *effect, left float64) {
	const stepUnits, stepDegrees, mostSteps = 6, 36, 400
	path := [...]vec{e.from, e.from.Lerp(e.to, min(60/max(e.from.Dist(e.to), 1), 1))}
	f.Trail(path[:], 2+3*left, e.color.Fade(left))
	f.Beam(path[1], e.to, 2+3*left, e.color.Fade(left))
	f.Light(e.to.Lerp(e.from, 0.02), 180, e.color.Fade(left))

	forward, right, up := physics.AnglesOf(e.to.Sub(e.from)).Axes()
	last := e.from
	for i := range min(int(e.from.Dist(e.to)/stepUnits), mostSteps) {
		sin, cos := math.Sincos(float64(i) * stepDegrees * math.Pi / 180)
		radius := (7 - 4*left) * min(float64(i)/16, 1)
		next := e.from.AddScaled(forward, float64(i)*stepUnits).AddScaled(right, radius*cos).AddScaled(up, radius*sin)
		f.Beam(last, next, 1.3, e.color.Fade(0.9*left))
		last = next
	}
}
